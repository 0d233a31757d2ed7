// Has the rasteriser find an upright image's texels. That is exact, because each pixel's centre falls on a texel's
// centre. llvmpipe is slow to work out gl_FragCoord and to use texelFetch.

// `places` is where a pixel lies in the source (xy) and in the backdrop (zw), as fractions of their sizes.
#if PRIMITIVE == PRIMITIVE_POINT
VARYING vec4 firstPlaces;
VARYING vec4 placesAcross;
#define places (firstPlaces + placesAcross * gl_PointCoord.xyxy)
#elif defined(VERTEX_STAGE)
noperspective out vec4 places;
#else
noperspective in vec4 places;
#endif

#ifdef VERTEX_STAGE

vec4 placesAt(vec2 position) {
    vec2 texel = position + vec2(ivec2(commandSourceX(), commandSourceY()) - topLeft());
    vec2 backdropSize = vec2(METHOD == METHOD_BACKDROP ? textureSize(backdrop, 0) : ivec2(1));
    return vec4(texel / vec2(textureSize(sources[0], 0)), position / backdropSize);
}

void passPlaces(vec2 position) {
#if PRIMITIVE == PRIMITIVE_POINT
    // gl_PointCoord starts at the greater y.
    firstPlaces = placesAt(vec2(commandLeft(), commandBottom()));
    placesAcross = placesAt(vec2(commandRight(), commandTop())) - firstPlaces;
#else
    places = placesAt(position);
#endif
}

#endif

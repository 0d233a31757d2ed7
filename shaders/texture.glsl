// Reads a command's rectangle of an image.

PASSED ivec4 source;   // The rectangle's place in its texture, and its size.
PASSED ivec4 texturing;  // The texture's number among the sources, the least alpha, the mask colour, and the tint.
#if CHOSEN(OPTION_PLAIN)
PASSED vec3 maskFraction;
#endif
#if ANY_HAS(FLAG_EFFECT)
PASSED int effect;  // Its blend in the low byte, and its level above that.
PASSED ivec4 effectColours;
PASSED ivec4 effectSlopes[2];
#endif

#ifdef SETS_UP

void setUpTexture() {
    source = ivec4(commandSourceX(), commandSourceY(), commandSourceWidth(), commandSourceHeight());
    texturing = ivec4(commandSourceNumber(), commandLeastAlpha(), commandMaskColour(), commandTint());
#if CHOSEN(OPTION_PLAIN)
    maskFraction = vec3(channels(texturing.z).xyz) / 255.0;
#endif
#if ANY_HAS(FLAG_EFFECT)
    effect = commandEffect();
    effectColours = cornerColours();
    findSideSlopes(effectColours, source.w, effectSlopes);
#endif
}

#endif
#ifndef VERTEX_STAGE

// GLSL allows only a constant index.
#define TRY_SOURCE(number) if (texturing.x == number) return texelFetch(sources[number], place, 0)

vec4 fetched(ivec2 place) {
#if CHOSEN(OPTION_INTERPOLATED)
    return texture(sources[0], places.xy);
#else
    place += source.xy;
#if CHOSEN(OPTION_MANY_SOURCES)
    TRY_SOURCE(1); TRY_SOURCE(2); TRY_SOURCE(3); TRY_SOURCE(4); TRY_SOURCE(5); TRY_SOURCE(6); TRY_SOURCE(7);
#endif
    return texelFetch(sources[0], place, 0);
#endif
}

#if CHOSEN(OPTION_PLAIN)

bool textureColour(ivec2 nearest, ivec2 fine, out vec4 colour) {
    colour = fetched(nearest);
    vec3 fromMask = abs(colour.xyz - maskFraction);
    return !HAS(FLAG_MASKED) || fromMask.x + fromMask.y + fromMask.z > 0.5 / 255.0;
}

#else

ivec4 texel(ivec2 place) {
    return integers(fetched(place)) | ivec4(0, 0, 0, texturing.y);
}

ivec2 confined(ivec2 place) {
    return clamp(place, ivec2(0), source.zw - 1);
}

bool isMasked(ivec4 colour) {
    return HAS(FLAG_MASKED) && colour.xyz == channels(texturing.z).xyz;
}

// A masked texel must not bleed into the picture, so the nearest one stands in for it.
ivec4 neighbour(ivec2 place, ivec4 nearest) {
    ivec4 colour = texel(confined(place));
    return isMasked(colour) ? nearest : colour;
}

// `fine` is in 256ths of a texel, from the centre of the first.
ivec4 filtered(ivec2 fine, ivec4 nearest) {
    ivec2 place = fine >> 8;
    ivec2 share = fine & 255;
    ivec4 above = neighbour(place, nearest) * (256 - share.x) + neighbour(place + ivec2(1, 0), nearest) * share.x;
    ivec4 below = neighbour(place + ivec2(0, 1), nearest) * (256 - share.x) + neighbour(place + 1, nearest) * share.x;
    return (above * (256 - share.y) + below * share.y + 32768) >> 16;
}

#if ANY_HAS(FLAG_EFFECT)

ivec4 withEffect(ivec4 colour, ivec2 place) {
    int blend = effect & 255;
    ivec4 first = channels(effectColours[0]);
    if (blend == BLEND_BACKING) return mixed(first, ivec4(colour.xyz, 255), weightOf(colour.a));
    if (blend == BLEND_REPLACE) {
        return colour.xyz == channels(effectColours[1]).xyz ? ivec4(first.xyz, colour.a) : colour;
    }
    ivec4 other = shadedInBox(effectColours, effectSlopes, place, source.zw);
    return ivec4(combined(blend, colour, other, weightOf(effect >> 8), ivec4(255)).xyz, colour.a);
}

#define IS_BACKED (HAS(FLAG_EFFECT) && (effect & 255) == BLEND_BACKING)
#else
#define IS_BACKED false
#define withEffect(colour, place) (colour)
#endif

// Gives the colour at a place, and tells whether it shows.
bool textureColour(ivec2 nearest, ivec2 fine, out ivec4 colour) {
    colour = texel(nearest);
    bool shows = !isMasked(colour);
    if (HAS(FLAG_BILINEAR)) colour = filtered(fine, colour);
    if (HAS(FLAG_CUTOUT) && colour.a < (IS_BACKED ? 1 : 128)) shows = false;
    if (HAS(FLAG_TINTED)) colour = over255(colour * channels(texturing.w));
    if (HAS(FLAG_EFFECT)) colour = withEffect(colour, nearest);
    return shows;
}

#endif
#endif

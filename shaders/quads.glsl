// Draws a quad, or one of llvmpipe's other primitives, for each list entry from batch.x on.

#ifdef VERTEX_STAGE

void main() {
    current = indexOf(listEntry(batch.x + primitiveNumber()));
    setUp(commandLevel());
#if PRIMITIVE == PRIMITIVE_POINT
    gl_PointSize = float(extent().x);
    vec2 position = vec2(topLeft() + bottomRight()) * 0.5;
#else
    vec2 position = place(quadCorner());
#endif
#if CHOSEN(OPTION_INTERPOLATED)
    passPlaces(position);
#endif
    moveTo(position, depthOfCommand(current));
}

#else

#if CHOSEN(OPTION_INTERPOLATED)
#define backdropAt(pixel) texture(backdrop, places.zw)
#else
#define backdropAt(pixel) texelFetch(backdrop, pixel, 0)
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    Colour colour;
    if (!shade(pixel, colour)) discard;
#if METHOD == METHOD_FETCH
    target = stored(written(loaded(target), colour));
#elif METHOD == METHOD_BACKDROP
    // This never happens. Without a discard, llvmpipe would skip the commands under this one, which FEEDBACK reads.
    if (ink.x == 0) discard;
    target = stored(written(loaded(backdropAt(pixel)), colour));
#else
    target = stored(withoutOld(colour));
#endif
}

#endif

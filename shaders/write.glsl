// What a pixel holds once a colour is drawn on it in the command's ink mode.

#if CHOSEN(OPTION_PLAIN)

#define withoutOld(colour) (colour)

vec4 written(vec4 old, vec4 colour) {
    if (!HAS(FLAG_TRANSLUCENT)) return colour;
    // As mixed() gives: the sum is a number of 256ths of a level, and floats err by far less than half of one.
    float weight = colour.a > 254.5 / 255.0 ? 255.0 : colour.a * (255.0 * 255.0 / 256.0);
    return floor(old * 255.0 + (colour - old) * weight + 1.0 / 512.0) * (1.0 / 255.0);
}

#else

// The colour to write, or to hand to the blending unit.
ivec4 withoutOld(ivec4 colour) {
    return HAS(FLAG_TRANSLUCENT) ? ivec4(colour.xyz, 255) * weightOf(colour.a) >> 8 : colour;
}

ivec4 written(ivec4 old, ivec4 colour) {
    int blend = BLEND;
    int weight = ink.y;
    if (blend == BLEND_ADD || blend == BLEND_SUBTRACT) {
        colour = withoutOld(colour);
    } else if (HAS(FLAG_TRANSLUCENT)) {
        weight = weightOf(colour.a * (blend == BLEND_ALPHA ? weight : blend == BLEND_HALF ? 128 : 256) >> 8);
        blend = BLEND_ALPHA;
        colour.a = 255;
    }
    if (IS_REDUCED) weight = weight < 16 ? 0 : weight > 240 ? 256 : weight;
    return quantized(combined(blend, old, quantized(colour), weight, KEPT_BITS));
}

#endif

// Boxes and shade boxes, which cover all of their bounds.

PASSED ivec4 boxColours;
PASSED ivec4 boxBounds;  // Its top left, and its size.
PASSED ivec4 boxSlopes[2];  // Down its left side, and its right.

#ifdef SETS_UP

void setUpBox() {
    boxColours = cornerColours();
    boxBounds = ivec4(topLeft(), extent());
    if (HAS(SHAPE_SHADE_BOX)) findSideSlopes(boxColours, boxBounds.w, boxSlopes);
}

#endif
#ifndef VERTEX_STAGE

bool shadeBox(ivec2 pixel, out ivec4 colour) {
    pixel -= boxBounds.xy;
    pixel.x = pairedStep(pixel.x, boxBounds.z);
    colour = channels(boxColours[0]);
    if (HAS(SHAPE_SHADE_BOX)) colour = shadedInBox(boxColours, boxSlopes, pixel, boxBounds.zw);
    return true;
}

#endif

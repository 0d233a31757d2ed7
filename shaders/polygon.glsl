// Flat, shaded and textured triangles and quads. Each edge is stepped down its rows, and a pixel is inside if an
// odd number of edges cross its row at or left of it. It takes its values from the nearest edge on each side.

#if ANY_HAS(SHAPE_QUAD)
#define CORNERS 4
#define EACH_EDGE(action) action(0); action(1); action(2); action(3)
#else
#define CORNERS 3
#define EACH_EDGE(action) action(0); action(1); action(2)
#endif

PASSED ivec4 edges[CORNERS];  // The x and y of its top, its rows, and the slope of its x: in a FAR command, in pixels.
PASSED ivec4 edgeFirsts[CORNERS];  // Its values at the top, in 16.16.
PASSED ivec4 edgeSlopes[CORNERS];

#ifdef SETS_UP

ivec3 corners[CORNERS];  // x, y, and the colour or texel.

ivec4 valuesAt(ivec3 corner) {
    return (HAS(FLAG_TEXTURED) ? ivec4(corner.z & 0xFFFF, corner.z >> 16, 0, 0) : channels(corner.z)) << 16;
}

// The values at a corner, which go on from those that the edge above it has reached, if there is one.
ivec4 reached(ivec3 above, ivec4 valuesAbove, ivec3 corner) {
    int rows = max(corner.y - above.y, 1);
    return above.y < corner.y ? stepped(valuesAbove, valuesAt(corner), rows, rows) : valuesAt(corner);
}

// The corners go round the polygon: the edge joins b and c.
void setUpEdge(ivec3 a, ivec3 b, ivec3 c, ivec3 d, out ivec4 edge, out ivec4 first, out ivec4 slope) {
    bool falls = b.y < c.y;
    ivec3 top = falls ? b : c, bottom = falls ? c : b, above = falls ? a : d, aboveThat = falls ? d : a;
    int steps = max(bottom.y - top.y, 1), run = bottom.x - top.x;
    edge = ivec4(top.xy, bottom.y - top.y, HAS(FLAG_FAR) ? run : divided(ivec4(run << 16), steps).x);
    first = valuesAt(top);
    slope = ivec4(0);
    if (!HAS(FLAG_SHADED | FLAG_TEXTURED)) return;
    first = reached(above, CORNERS == 4 ? reached(aboveThat, valuesAt(aboveThat), above) : valuesAt(above), top);
    slope = slopeOf(valuesAt(bottom) - first, steps);
}

#define CORNER(index) (HAS(SHAPE_QUAD) ? corners[(index + CORNERS) % CORNERS] : corners[(index + 3) % 3])
#define AROUND_EDGE(i) CORNER(i - 1), CORNER(i), CORNER(i + 1), CORNER(i + 2)
#define SET_UP_EDGE(i) setUpEdge(AROUND_EDGE(i), edges[i], edgeFirsts[i], edgeSlopes[i])

void setUpPolygon() {
    corners[0] = ivec3(topLeft() + point1(), commandColour());
    corners[1] = ivec3(topLeft() + point2(), commandColour2());
    corners[2] = ivec3(topLeft() + point3(), commandColour3());
#if CORNERS == 4
    corners[3] = ivec3(topLeft() + point4(), commandColour4());
#endif
    EACH_EDGE(SET_UP_EDGE);
    if (CORNERS == 4 && !HAS(SHAPE_QUAD)) edges[CORNERS - 1].z = 0;
}

#endif
#ifdef VERTEX_STAGE

// The polygon itself, enlarged about its middle; unless it is not convex, would be clipped, or fills its bounds.
vec2 placePolygon(ivec2 corner) {
    vec4 xs = vec4(commandX1(), commandX2(), commandX3(), commandX4());
    vec4 ys = vec4(commandY1(), commandY2(), commandY3(), commandY4());
    // A triangle's fourth corner is its third, so its third edge is left out.
    vec4 counted = vec4(1, 1, CORNERS - 3, 1);
    vec2 middle = vec2(dot(xs, counted), dot(ys, counted)) / float(CORNERS);
    vec4 runs = xs.yzwx - xs, rises = ys.yzwx - ys;
    // Twice the signed area between each edge and the middle.
    vec4 areas = runs * (middle.y - ys) - rises * (middle.x - xs);
    float doubleArea = dot(areas, vec4(1));
    // None of these is negative if the polygon is convex.
    vec4 turns = (runs * rises.yzwx - rises * runs.yzwx) * sign(doubleArea);
    // One over the distance from the middle to each edge.
    vec4 nearness = sqrt(runs * runs + rises * rises) / max(abs(areas), 0.001);

    // A pixel is drawn if its top right corner is inside, give or take the error of stepping.
    vec2 size = vec2(extent());
    float growth = 1.0 + (MARGIN + size.y / 65536.0) * max(max(nearness.x, nearness.y), max(nearness.z, nearness.w));
    vec2 shift = vec2(topLeft()) + vec2(-0.5, 0.5) + middle * (1.0 - growth);
    bool fits = doubleArea != 0.0 && all(greaterThanEqual(turns, vec4(0)))
        && all(greaterThan(shift, vec2(viewport.xy)))
        && all(lessThan(shift + size * growth, vec2(viewport.xy + viewport.zw)))
        && abs(doubleArea) * growth * growth < 2.0 * size.x * size.y;
    int index = corner.y == 0 ? corner.x : 3 - corner.x;
    return fits ? shift + growth * vec2(xs[index], ys[index]) : boundsCorner(corner);
}

#else

// Where an edge crosses its row k, rounded toward zero.
int crossing(ivec4 edge, int k) {
    int whole = edge.w * k >> 16;
    bool hasFraction = (edge.w * k & 0xFFFF) != 0;
    if (HAS(FLAG_FAR)) {
        int rows = max(edge.z, 1);
        if (rows < FAR_EXTENT && abs(edge.w) < FAR_EXTENT) {
            int moved = divided(ivec4(edge.w << 16), rows).x * k;
            whole = moved >> 16;
            hasFraction = (moved & 0xFFFF) != 0;
        } else {
            whole = scaled(ivec4(edge.w), k, rows).x;
            hasFraction = edge.w * k - whole * rows > (rows - 1) >> 16;
        }
    }
    int x = edge.x + whole;
    return x + int(x < 0 && hasFraction);
}

struct Side {
    int x;
    ivec4 values;
};

void meetEdge(ivec2 pixel, ivec4 edge, ivec4 first, ivec4 slope, inout Side left, inout Side right, inout bool inside) {
    int k = pixel.y - edge.y;
    bool crosses = uint(k) < uint(edge.z);
    int x = crossing(edge, k);
    Side side = Side(x, first + changeAfter(slope, k, max(edge.z, 1)));
    if (crosses && x <= pixel.x) inside = !inside;
    if (crosses && x <= pixel.x && x >= left.x) left = side;
    if (crosses && x > pixel.x && x < right.x) right = side;
}

#define MEET_EDGE(i) meetEdge(pixel, edges[i], edgeFirsts[i], edgeSlopes[i], left, right, inside)

bool shadePolygon(ivec2 pixel, out ivec4 colour) {
    Side left = Side(-(1 << 26), ivec4(0)), right = Side(1 << 26, ivec4(0));
    bool inside = false;
    EACH_EDGE(MEET_EDGE);
    colour = edgeFirsts[0] >> 16;
    if (!inside) return false;
    if (!HAS(FLAG_SHADED | FLAG_TEXTURED)) return true;
    // A shaded row is a strip between whole colours.
    int kept = HAS(FLAG_SHADED) ? ~0xFFFF : ~0;
    int width = right.x - left.x;
    int k = pairedStep(pixel.x - left.x, width);
    return colourOfValues(stepped(left.values & kept, right.values & kept, k, width), colour);
}

#endif

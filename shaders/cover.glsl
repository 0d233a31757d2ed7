// The methods that cover the whole clip rectangle with one quad.

// A copy of `batch`, since llvmpipe reads uniforms slowly. METHOD_MOVE gives how far to move. METHOD_TILES gives
// where the directory of tiles starts in the lists, and a tile's side as a power of 2.
VARYING ivec2 arguments;
VARYING ivec2 grid;  // The directory's entry for the tile at 0,0 of the target, and the tiles to a row.

#ifdef VERTEX_STAGE

void main() {
    arguments = batch;
    ivec4 tiles = (clip - ivec4(0, 0, 1, 1)) >> (METHOD == METHOD_TILES ? batch.y : 0);
    grid.y = tiles.z - tiles.x + 1;
    grid.x = batch.x - tiles.y * grid.y - tiles.x;
    moveTo(uprightCorner(quadCorner(), clip.xy, clip.zw), 0.5);
}

#elif METHOD == METHOD_TILES

uniform sampler2D depths;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 tile = pixel >> arguments.y;
    int directory = grid.x + tile.y * grid.y + tile.x;
    int beyond = listEntry(directory + 1);
    Colour result = loaded(texelFetch(backdrop, pixel, 0));
    // The opaque commands are drawn already, and the latest here hides all before it.
    int firstShown = 0;
#if CHOSEN(OPTION_READS_DEPTHS)
    firstShown = commandOfDepth(texelFetch(depths, pixel, 0).x);
#endif
    for (int place = listEntry(directory); place < beyond; place++) {
        int entry = listEntry(place);
        current = indexOf(entry);
        if (current < firstShown || !isWithin(pixel - topLeft(), extent())) continue;
        setUp(entry >> INDEX_BITS);
        Colour colour;
        if (shade(pixel, colour)) result = written(result, colour);
    }
    target = stored(result);
}

#elif METHOD == METHOD_MOVE

void main() {
    target = stored(loaded(texelFetch(sources[0], ivec2(gl_FragCoord.xy) - arguments, 0)));
}

#else

void main() {
    target = stored(quantized(ivec4(255)));
}

#endif

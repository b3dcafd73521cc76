/* One tile of a wide grid, advanced several generations at once.
 *
 * The tile is copied to a window that fits the cache, with a halo of its neighbours' cells: half
 * a word to each side, and a row above and below for each generation. Every tick spoils one more
 * ring of the halo, and when the halo is used up the tile is copied to the grid's other buffer.
 * So memory is crossed once for many generations, tiles need not wait for each other, and only
 * the copying knows that the grid wraps or how wide it is.
 */
#pragma once

#include "dense.h"

enum {
    HALO_CELLS = 32,
    /* Under HALO_CELLS, and a multiple of Life's common periods: 2, 3, 5, 6, 15 and 30. A tile
     * that holds only those looks unchanged after a pass, and is skipped from then on. */
    MAX_DEPTH = 30,
};

/* Where a tile changed: anywhere, and within a halo of each side. */
enum { ANYWHERE = 1, NORTH = 2, SOUTH = 4, WEST = 8, EAST = 16 };

struct tile {
    size_t word, words, row, rows;
    unsigned changes; /* by the last pass */
    /* Its hash after each of that pass's last `hashed` ticks, counting back from the end. */
    size_t hashed;
    uint64_t hashes[MAX_DEPTH];
};

/* How many words of scratch tile_advance needs. */
size_t tile_scratch_words(const struct dense *dense, const struct tile *tile);

/* Writes the tile, `depth` generations on, from dense->now to dense->next. The last `hashed`
 * generations are hashed in the window, where that costs a fraction of a tick. */
void tile_advance(const struct dense *dense, struct tile *tile, size_t depth, size_t hashed,
                  uint64_t *scratch);

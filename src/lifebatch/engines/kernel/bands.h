/* Many ticks of a window under a rule that counts, with no shift for any neighbour.
 *
 * In a row of packed cells, a third of a tick's work is shifting words to line each cell up with
 * those beside it. So the window is first turned. It is cut into 64 bands, one for each bit of a
 * word, and into as many strips as a vector has lanes. One vector then holds the cell at the same
 * place in every piece:
 *
 *                lane 0   lane 1
 *              +--------+--------+
 *      bit 0   |  x     |  x     |      The cells marked x share a vector, and each of their
 *              +--------+--------+      eight neighbours shares another.
 *      bit 1   |  x     |  x     |
 *              +--------+--------+
 *
 * Only at a piece's rim does a neighbour lie in another bit or lane. Turning the window there and
 * back costs a few ticks, which a deep pass repays. As in kernel.h, errors creep in from the
 * window's own edges, a cell each tick.
 */
#pragma once

#include "kernel.h"

enum {
    MAX_LANES = 8,  /* A window for bands is at least so many words wide. */
    NO_BORDER = -1,
};

struct bands {
    uint64_t *cells; /* The result moves up by `depth` rows, as with tick_window. */
    size_t stride, rows, columns, depth;
    /* These rows and columns are killed after each tick, as they lie just past a dead edge. */
    ptrdiff_t dead_rows[2], dead_columns[2];
    uint64_t *scratch; /* It starts on a cache line, and has bands_scratch_words. */
};

static inline size_t band_rows(size_t rows) { return ceiling(rows, 64); }

static inline size_t bands_scratch_words(size_t stride, size_t rows, size_t depth)
{
    return band_rows(rows) * (64 * stride + MAX_LANES * (depth + 2));
}

void tick_bands_512(const struct rule *rule, const struct bands *job);

/* A bounded grid, wrapped or with dead edges. For other joins, see skew.h and twisted.h.
 *
 * A grid up to 64 cells wide is one strip, stepped a generation at a time. A wider one is cut
 * into tiles (tile.h). A pass advances every tile by the same depth, on as many threads as the
 * work repays, and skips a tile if nothing in or near it changed in the pass before.
 */
#pragma once

#include "../kernel/kernel.h"
#include "skew.h"

struct dense {
    size_t width, height, words; /* `words` is the length of a row */
    bool wrap;
    struct skew skew;
    struct rule rule;
    const struct kernel *kernel;
    size_t threads;
    const struct kernel *band_kernel; /* It may be changed between calls, for a faster one. */

    uint64_t ticks; /* generations run so far */
    uint64_t *now, *next;
    struct tile *tiles, **due;
    size_t tiles_across, tiles_down;
    size_t last_depth; /* of the pass that set the tiles' `changes`; SIZE_MAX after a load */
    uint64_t *scratch;
    size_t scratch_words; /* for each thread */
    struct twisted *twisted; /* NULL unless it has joins, and then there are no tiles */
};

struct join;

/* Whether the grid has tiles whose halos pass its skewed join only once, if it has such a join. */
bool skew_fits(const struct dense *dense);

/* Takes the fields down to `band_kernel` from `settings`. Any joins overrule `wrap`.
 * Returns NULL if memory runs out. */
struct dense *dense_new(const struct dense *settings, const struct join *joins, size_t join_count);
void dense_free(struct dense *dense);

void dense_load(struct dense *dense, const void *rows);

void dense_advance(struct dense *dense, size_t generations);

/* Advances by `count` strides, and gives a 64-bit hash of the cells after each. On one grid,
 * equal cells give equal hashes. */
void dense_fingerprints(struct dense *dense, size_t stride, size_t count, void *hashes);

/* Advances by `rows` strides, with a count after each. Returns false if memory runs out. */
bool dense_tally(struct dense *dense, size_t stride, size_t rows, struct count *counts);

/* dense_border.c: advances by up to `most` generations, and says how many. It stops short only if a live
 * cell is on the border, so that the next generation might not be the plane's. */
size_t dense_advance_inside(struct dense *dense, size_t most);

/* dense_each.c: advances each of `count` boards of the grid's size, in place. A cell is a byte, 0 or 1. */
void dense_advance_each(struct dense *dense, uint8_t *boards, size_t count, size_t generations);

/* dense_cycle.c: for a small grid, finds the first generation that comes again, and stays there. If none
 * is found within `limit` generations, the cells are left as they were and the period is 0. */
struct cycle {
    size_t start, period;
};
struct cycle dense_find_cycle(struct dense *dense, size_t limit);

/* A sum, so that a grid's hash does not depend on the order in which its parts are taken. Each
 * part gives a `place` for its first word, such that no two words share one. */
static inline uint64_t hash_words(const uint64_t *words, size_t count, size_t place)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash += scrambled(words[i] + (place + i + 1) * 0xA0761D6478BD642Fu);
    return hash;
}

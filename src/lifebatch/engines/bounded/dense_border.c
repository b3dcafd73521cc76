/* A grid that watches its own border. dense.h declares it.
 *
 * While its outermost cells are all dead, a grid ticks exactly as the plane does. Life spreads by
 * at most a cell a generation, so a dead margin of n cells vouches for the next n generations, and
 * the margin need only be measured again after those.
 */
#include "dense.h"

/* The fewest dead cells between a live one and an edge, or SIZE_MAX if none is alive. */
static size_t margin_of(const struct dense *dense)
{
    size_t margin = SIZE_MAX;
    for (size_t y = 0; y < dense->height; y++) {
        const uint64_t *row = dense->now + y * dense->words;
        size_t first = 0;
        while (first < dense->words && !row[first])
            first++;
        if (first == dense->words)
            continue;
        size_t last = dense->words - 1;
        while (!row[last])
            last--;
        size_t west = 64 * first + (size_t)__builtin_ctzll(row[first]);
        size_t east = dense->width - 64 * (last + 1) + (size_t)__builtin_clzll(row[last]);
        margin = smaller(margin, smaller(west, east));
        margin = smaller(margin, smaller(y, dense->height - 1 - y));
    }
    return margin;
}

size_t dense_advance_inside(struct dense *dense, size_t most)
{
    if (dense->rule.births_from_nothing)
        return 0;
    size_t done = 0;
    while (done < most) {
        size_t generations = smaller(margin_of(dense), most - done);
        if (!generations)
            break;
        dense_advance(dense, generations);
        done += generations;
    }
    return done;
}

/* A grid whose edges are joined in any way: twisted, shifted, or to a neighbouring edge.
 *
 * It serves where a tile's halo (skew.h) will not do: an asymmetric rule steps a mirror image
 * differently, and the corners of a sphere or a cross-surface have no halo that is true. So the
 * grid takes one generation at a time, inside a ring of cells that is filled before each from a
 * table of joins. That is what a join means, so it suits every rule.
 *
 * For the ticks the cells are cut into strips, one word wide, which lie end to end and so are
 * stepped by one call of the kernel. A strip owns 62 columns, and repeats its neighbours' nearest:
 *
 *     r r r r s      s r r r r . .      r  the ring
 *     r o o o s      s o o o r . .      o  the strip's own cells
 *     r o o o s      s o o o r . .      s  a seam, copied from the next strip
 *     r r r r s      s r r r r . .      .  past the ring, and never seen
 *
 * A tick spoils the ring and the seams, and both are made again before the next.
 */
#pragma once

#include "dense.h"

/* A place one step past an edge, and the cell of the grid that is seen there. */
struct join {
    int64_t x, y, seen_x, seen_y;
};

/* Whether a join stays within the ring of a grid, and sees a cell of that grid. */
bool join_fits(const struct dense *dense, struct join join);

/* `joins` covers the whole ring, corners included. Returns NULL if memory runs out. */
struct twisted *twisted_new(const struct dense *dense, const struct join *joins, size_t count);
void twisted_free(struct twisted *twisted);

/* Advances dense->now in place. */
void twisted_advance(const struct dense *dense, size_t generations);

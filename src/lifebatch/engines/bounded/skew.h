/* A wrapped grid with one pair of its edges joined askew: shifted along them, mirrored, or both.
 * That is a shifted torus or a Klein bottle.
 *
 * What lies past such a join is the grid again, moved. So a tile's halo can be copied from there,
 * and the grid is stepped as any other. Under a mirror that holds only if the rule looks the same
 * in it, which engines/bounded/twisted_edges.py sees to. All other joins are left to twisted.h.
 */
#pragma once

#include "../kernel/kernel.h"

struct skew {
    /* The top and bottom edges lie along x. */
    enum { NO_SKEW, ALONG_X, ALONG_Y } axis;
    bool is_mirrored;
    size_t shift; /* less than the length of the edges */
};

enum side { BEFORE, AFTER }; /* past the top or left edge; past the bottom or right */

/* The place along the far edge that is seen from a place along this one. */
static inline size_t seen_past(struct skew skew, enum side side, size_t place, size_t length)
{
    if (skew.is_mirrored)
        return (2 * length - 1 - skew.shift - place) % length;
    return (side == AFTER ? place + skew.shift : place + length - skew.shift) % length;
}

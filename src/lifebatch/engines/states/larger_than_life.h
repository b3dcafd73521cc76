/* One generation of a tile of Larger than Life. larger_than_life.py explains it. */
#pragma once

#include "../kernel/kernel.h"

enum { MAX_RANGE = 500, MAX_TILE_SIDE = 1 << 16 };

struct larger_than_life {
    const uint8_t *around; /* the tile, with `range` cells more on every side */
    size_t width, height, range, row_bytes;
    const int64_t *widths;
    bool is_square;
    const uint8_t *outcomes;
    uint32_t least; /* no cell lives with a lower count */
    uint16_t *totals; /* a ring of rows: the live cells left of each column, modulo 2^16 */
    size_t ring, stride;
    uint32_t *counts;
};

/* The cells of a byte, up to and including each. */
extern uint16_t totals_of_byte[256][8];

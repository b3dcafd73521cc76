/* Many boards through one grid, each as a byte for a cell. dense.h declares it.
 *
 * NumPy packs short rows several times more slowly than they are stepped, so it is done here,
 * eight cells to a multiplication.
 */
#include "dense.h"

static const uint64_t LOWEST_BITS = 0x0101010101010101u; /* of each byte */

/* The multiplication takes the lowest bit of byte i to bit 56 + i, with no carries. */
static uint64_t bits_of(uint64_t bytes) { return (bytes & LOWEST_BITS) * 0x0102040810204080u >> 56; }

/* Byte i keeps bit i of its copy, and the addition carries that to the byte's highest bit. */
static uint64_t bytes_of(uint64_t bits)
{
    uint64_t kept = (bits & 0xFF) * LOWEST_BITS & 0x8040201008040201u;
    return (kept + 0x7F * LOWEST_BITS) >> 7 & LOWEST_BITS;
}

static uint64_t packed(const uint8_t *cells, size_t count)
{
    uint64_t word = 0;
    size_t x = 0;
    for (; x + 8 <= count; x += 8) {
        uint64_t bytes;
        memcpy(&bytes, cells + x, 8);
        word |= bits_of(bytes) << x;
    }
    for (; x < count; x++)
        word |= (uint64_t)(cells[x] & 1) << x;
    return word;
}

static void unpack(uint64_t word, uint8_t *cells, size_t count)
{
    size_t x = 0;
    for (; x + 8 <= count; x += 8) {
        uint64_t bytes = bytes_of(word >> x);
        memcpy(cells + x, &bytes, 8);
    }
    for (; x < count; x++)
        cells[x] = word >> x & 1;
}

void dense_advance_each(struct dense *dense, uint8_t *boards, size_t count, size_t generations)
{
    size_t width = dense->width, height = dense->height;
    for (size_t i = 0; i < count; i++) {
        uint8_t *board = boards + i * width * height;
        uint64_t *word = dense->now;
        for (size_t y = 0; y < height; y++)
            for (size_t x = 0; x < width; x += 64)
                *word++ = packed(board + y * width + x, smaller(64, width - x));
        dense->last_depth = SIZE_MAX;
        dense_advance(dense, generations);
        word = dense->now;
        for (size_t y = 0; y < height; y++)
            for (size_t x = 0; x < width; x += 64)
                unpack(*word++, board + y * width + x, smaller(64, width - x));
    }
}

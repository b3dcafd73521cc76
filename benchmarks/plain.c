/* The plainest fast Life that we know, as a baseline: B3/S23 on a square torus, one thread.
 *
 * A row is `words` words, and bit b of word i is column b * words + i. So a cell's neighbours in
 * its row have the same bit of the words beside it, and only a row's two ends need a shift. Each
 * row has a vector of spare words after it, and the grid has a spare row above and below.
 * Build it with LANES defined as the words in a vector. The side is a multiple of 512.
 */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { BLOCK_ROWS = 16 }; /* A column of vectors this tall stays in the nearest cache. */

typedef uint64_t vector __attribute__((vector_size(8 * LANES), aligned(8)));

struct sum {
    vector ones, twos;
};

static inline struct sum added(vector a, vector b, vector c)
{
    return (struct sum){a ^ b ^ c, (a & b) | ((a ^ b) & c)};
}

static inline vector at(const uint64_t *word) { return *(const vector *)word; }

static inline struct sum across(const uint64_t *word)
{
    return added(at(word - 1), at(word + 1), at(word));
}

/* A cell lives if its 3x3 block totals 3, or 4 with the cell itself. */
static inline vector next(struct sum a, struct sum b, struct sum c, vector cell)
{
    struct sum pair_ones = {a.ones ^ b.ones, a.ones & b.ones};
    struct sum pair_twos = added(a.twos, b.twos, pair_ones.twos);
    vector ones = pair_ones.ones ^ c.ones;
    struct sum twos = added(pair_twos.ones, c.twos, pair_ones.ones & c.ones);
    vector fours = pair_twos.twos ^ twos.twos;
    return (ones & twos.ones & ~fours) | (cell & fours & ~(ones | twos.ones));
}

static void join_edges(uint64_t *grid, size_t words, size_t stride, size_t side)
{
    for (uint64_t *row = grid; row < grid + side * stride; row += stride) {
        row[-1] = row[words - 1] << 1 | row[words - 1] >> 63;
        row[words] = row[0] >> 1 | row[0] << 63;
    }
    memcpy(grid - stride - 1, grid + (side - 1) * stride - 1, 8 * (words + 2));
    memcpy(grid + side * stride - 1, grid - 1, 8 * (words + 2));
}

static void tick(const uint64_t *now, uint64_t *later, size_t words, size_t stride, size_t side)
{
    for (size_t top = 0; top < side; top += BLOCK_ROWS)
        for (size_t x = 0; x < words; x += LANES) {
            const uint64_t *in = now + top * stride + x;
            uint64_t *out = later + top * stride + x;
            struct sum above = across(in - stride);
            struct sum upper = across(in);
            for (int y = 0; y < BLOCK_ROWS; y += 2) {
                struct sum lower = across(in + stride);
                struct sum below = across(in + 2 * stride);
                vector first = next(upper, lower, above, at(in));
                vector second = next(upper, lower, below, at(in + stride));
                *(vector *)out = first;
                *(vector *)(out + stride) = second;
                above = lower;
                upper = below;
                in += 2 * stride;
                out += 2 * stride;
            }
        }
}

/* After an even number of generations, the cells are in `grid` again. */
void evolve(uint64_t *grid, uint64_t *spare, size_t side, size_t generations)
{
    size_t words = side / 64;
    size_t stride = words + LANES;
    uint64_t *buffers[] = {grid, spare};
    for (size_t generation = 0; generation < generations; generation++) {
        uint64_t *now = buffers[generation % 2];
        join_edges(now, words, stride, side);
        tick(now, buffers[1 - generation % 2], words, stride, side);
    }
}

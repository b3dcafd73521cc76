/* The loops of larger_than_life.h, which the compiler vectorises for each kernel. */
#include "larger_than_life.h"

typedef uint16_t eight __attribute__((vector_size(16)));

TARGET static uint16_t *totals_of(const struct larger_than_life *job, size_t row)
{
    return job->totals + row % job->ring * job->stride;
}

TARGET static void total_row(const struct larger_than_life *job, size_t row)
{
    const uint8_t *cells = job->around + row * job->row_bytes;
    uint16_t *totals = totals_of(job, row) + 1, before = 0;
    for (size_t i = 0, bytes = job->row_bytes; i < bytes; i++) {
        uint8_t byte = cells[i];
        eight sums;
        memcpy(&sums, totals_of_byte[byte], sizeof sums);
        sums += before;
        memcpy(totals + 8 * i, &sums, sizeof sums);
        before = (uint16_t)(before + totals_of_byte[byte][7]);
    }
}

/* Adds what a row has within `half` of each column. */
TARGET static void count_row(const struct larger_than_life *job, size_t row, size_t half)
{
    const uint16_t *left = totals_of(job, row) + job->range - half, *right = left + 2 * half + 1;
    uint32_t *counts = job->counts;
    for (size_t x = 0, width = job->width; x < width; x++)
        counts[x] += (uint16_t)(right[x] - left[x]);
}

/* Moves a square neighbourhood down, so that it ends at `row`. */
TARGET static void slide_to(const struct larger_than_life *job, size_t row)
{
    const uint16_t *in = totals_of(job, row), *out = totals_of(job, row + 1);
    uint32_t *counts = job->counts;
    for (size_t x = 0, width = job->width, side = 2 * job->range + 1; x < width; x++)
        counts[x] += (uint32_t)(int16_t)(in[x + side] - in[x] - out[x + side] + out[x]);
}

/* A row's counts run on to a multiple of 64, and those past its end are 0. */
TARGET static void decide_row(const struct larger_than_life *job, size_t y, uint64_t *result)
{
    const uint16_t *middle = totals_of(job, y + job->range) + job->range;
    for (size_t x = 0; x < job->width; x += 64) {
        const uint32_t *counts = job->counts + x;
        uint32_t highest = 0, cases[64];
        uint64_t word = 0;
        for (size_t i = 0; i < 64; i++)
            highest = counts[i] > highest ? counts[i] : highest;
        if (highest >= job->least) {
            for (size_t i = 0; i < 64; i++)
                cases[i] = 2 * counts[i] + ((middle[x + i + 1] ^ middle[x + i]) & 1u);
            for (size_t i = 0; i < 64; i += 8) {
                uint64_t byte = 0;
                for (size_t bit = 8; bit--;)
                    byte = 2 * byte + job->outcomes[cases[i + bit]];
                word |= byte << i;
            }
        }
        *result++ = word & ~0ull >> (64 - smaller(64, job->width - x));
    }
}

TARGET static void tick_larger_than_life(const struct larger_than_life *job, uint64_t *result)
{
    size_t side = 2 * job->range + 1;
    for (size_t row = 0; row < job->height + side - 1; row++) {
        total_row(job, row);
        if (job->is_square)
            slide_to(job, row); /* at first the ring's empty rows are the ones that leave */
        if (row < side - 1)
            continue;
        size_t y = row - (side - 1);
        if (!job->is_square) {
            memset(job->counts, 0, job->width * sizeof *job->counts);
            for (size_t i = 0; i < side; i++)
                count_row(job, y + i, (size_t)job->widths[i]);
        }
        decide_row(job, y, result + y * ((job->width + 63) / 64));
    }
}

/* The stepping loops, as the rest of the C sees them.
 *
 * A row of cells is an array of 64-bit words: bit b of word i is column 64 * i + b. Both loops
 * make row j of their result from rows j, j + 1 and j + 2 of their input, so a block of rows
 * loses its top and bottom row at each tick, and may be stepped in place.
 *
 * The loops work on whole vectors and pairs of rows, and so run a little past what was asked.
 * Callers leave SPARE_ROWS rows after the last, and a word before the first.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "rows are copied as bytes, which needs a little-endian machine"
#endif

enum {
    MAX_WINDOW_WORDS = 40, /* the widest row that tick_window takes */
    SPARE_ROWS = 4,
    TERMS = 20,
    DEAD_WIRE = 9, /* wires 0 to 8 are the neighbourhood in reading order */
    ALIVE_WIRE = 10,
    FIRST_TOTAL = 11,
    FIRST_GATE = 15,
    MAX_WIRES = 164,
};

/* A rule, as engines/kernel/circuit.py compiles it. That file explains the terms and the gates. */
struct rule {
    enum logic { LIFE, COUNT_TO_SEVEN, COUNT_TO_NINE, GATES } logic;
    bool births_from_nothing, reads_total;
    uint32_t terms;
    size_t gate_count, output;
    struct gate {
        uint8_t select, if_set, if_clear;
    } gates[MAX_WIRES - FIRST_GATE];
};

struct count {
    int64_t population, births;
};

struct bands;
struct larger_than_life;

struct kernel {
    const char *name;
    size_t lanes; /* words in a vector */

    /* Steps `words` words, a multiple of `lanes`, of each row in place. Past its ends a row sees
     * whatever lies next to it in memory, so errors creep in from there, a cell each tick. */
    void (*tick_window)(const struct rule *rule, uint64_t *cells, size_t stride, size_t words,
                        size_t rows);

    /* Steps rows of a single word. With `wrap`, column `width - 1` is next to column 0. */
    void (*tick_strip)(const struct rule *rule, const uint64_t *in, uint64_t *out, size_t rows,
                       unsigned width, bool wrap);

    /* Hashes each column of words, under its mask, into `hashes`, which start at 0. Empty rows
     * at the top make no difference. `stride` is a multiple of `lanes`. */
    void (*hash_columns)(const uint64_t *cells, size_t stride, size_t rows, const uint64_t *masks,
                         uint64_t *hashes);

    /* Counts the cells, and those of them that are not in `seen`, which then becomes a copy. */
    struct count (*count_words)(const uint64_t *cells, uint64_t *seen, size_t words);

    /* Larger than Life: larger_than_life.h. */
    void (*tick_larger_than_life)(const struct larger_than_life *job, uint64_t *result);

    const struct patch_kernel *patches; /* for the plane: sparse.h */

    /* Many ticks at once, under a rule that counts: bands.h. */
    void (*tick_bands)(const struct rule *rule, const struct bands *job);
};

extern const struct kernel kernel_scalar, kernel_128, kernel_avx2, kernel_avx512vl, kernel_avx512;
extern const struct patch_kernel patches_generic, patches_avx2, patches_avx512;

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t larger(size_t a, size_t b) { return a > b ? a : b; }

/* How many units it takes to hold a count. */
static inline size_t ceiling(size_t count, size_t unit) { return (count + unit - 1) / unit; }

/* Reverses the bytes, and then swaps the nibbles, the pairs and the bits within each. */
static inline uint64_t mirrored(uint64_t word)
{
    word = __builtin_bswap64(word);
    word = (word >> 4 & 0x0F0F0F0F0F0F0F0F) | (word & 0x0F0F0F0F0F0F0F0F) << 4;
    word = (word >> 2 & 0x3333333333333333) | (word & 0x3333333333333333) << 2;
    return (word >> 1 & 0x5555555555555555) | (word & 0x5555555555555555) << 1;
}

/* Spreads every bit of a word over the whole of it. */
static inline uint64_t scrambled(uint64_t word)
{
    unsigned __int128 product = (unsigned __int128)word * (word ^ 0xD6E8FEB86659FD93u);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The stepping loops, once for every vector width. The file that includes this one defines
 * KERNEL, KERNEL_NAME, LANES, PATCHES and TARGET. kernel.h explains the layout.
 */
#include "kernel.h"

typedef uint64_t vector __attribute__((vector_size(8 * LANES)));
typedef vector unaligned_vector __attribute__((aligned(8), may_alias));

#include "adders.h"
#include "../states/larger_than_life_body.h"

#ifndef TICK_BANDS
#include "bands_body.h"
#define TICK_BANDS tick_bands
#endif

/* Two steps that some processors take in one instruction. A shift brings in a bit from the next
 * word; a sum stands for the shift up since more of a core's units can add than can shift. */
#ifndef SHIFTED_UP
#define SHIFTED_UP(word, lower_word) (((word) + (word)) | (lower_word) >> 63)
#define SHIFTED_DOWN(word, higher_word) ((word) >> 1 | (higher_word) << 63)
#endif

INLINE vector load(const uint64_t *words) { return *(const unaligned_vector *)words; }
INLINE void store(uint64_t *words, vector cells) { *(unaligned_vector *)words = cells; }

INLINE struct row window_row(const uint64_t *words)
{
    vector centre = load(words);
    return (struct row){SHIFTED_UP(centre, load(words - 1)), centre,
                        SHIFTED_DOWN(centre, load(words + 1))};
}

INLINE struct row strip_row(const uint64_t *words, unsigned width, bool wrap)
{
    vector centre = load(words);
    struct row row = {centre + centre, centre, centre >> 1};
    if (wrap) {
        row.west |= centre >> (width - 1);
        row.east |= centre << (width - 1);
    }
    return row;
}

/* Rules that count take two rows at a time, keeping the last two sums for the next pair. */
INLINE void count_window(enum logic logic, const struct rule *rule, uint64_t *cells,
                         size_t stride, size_t words, size_t rows)
{
    vector terms[TERMS];
    struct sum kept[MAX_WINDOW_WORDS / LANES][2];
    spread_terms(rule, terms);
    for (size_t x = 0; x < words; x += LANES)
        for (int y = 0; y < 2; y++)
            kept[x / LANES][y] = row_sum(window_row(cells + y * stride + x));

    for (size_t y = 0; y < rows; y += 2) {
        uint64_t *at = cells + y * stride;
        for (struct sum(*sums)[2] = kept; sums < kept + words / LANES; sums++, at += LANES) {
            struct row lower = window_row(at + 2 * stride);
            struct sum first = (*sums)[0], second = (*sums)[1], third = row_sum(lower);
            store(at, next_cells(logic, terms, second, third, first, load(at + stride)));
            struct sum fourth = row_sum(window_row(at + 3 * stride));
            store(at + stride, next_cells(logic, terms, second, third, fourth, lower.centre));
            (*sums)[0] = third;
            (*sums)[1] = fourth;
        }
    }
}

INLINE void count_strip(enum logic logic, const struct rule *rule, const uint64_t *in,
                        uint64_t *out, size_t rows, unsigned width, bool wrap)
{
    vector terms[TERMS];
    spread_terms(rule, terms);
    for (size_t y = 0; y < rows; y += LANES) {
        struct sum sums[3];
        for (int i = 0; i < 3; i++)
            sums[i] = row_sum(strip_row(in + y + i, width, wrap));
        vector next = next_cells(logic, terms, sums[0], sums[1], sums[2], load(in + y + 1));
        store(out + y, next & UINT64_MAX >> (64 - width));
    }
}

/* Any other rule is a list of gates. */

enum { BATCH = MAX_WINDOW_WORDS / LANES };
#include "gates.h"

struct batch {
    size_t count;
    uint64_t *destination[BATCH];
    wire wires[MAX_WIRES];
};

/* Kept out of TARGET, where GCC would use 512-bit stores, which slow the core for a while after. */
__attribute__((noinline)) static void start_batch(struct batch *batch)
{
    batch->count = 0;
    for (size_t i = 0; i < BATCH; i++) {
        for (int input = 0; input < FIRST_GATE; input++)
            batch->wires[input][i] = (vector){0};
        batch->wires[ALIVE_WIRE][i] = ~(vector){0};
    }
}

INLINE void add_rows(const struct rule *rule, struct batch *batch, struct row above,
                     struct row middle, struct row below, uint64_t *destination)
{
    set_inputs(rule->reads_total, batch->wires, batch->count, above, middle, below);
    batch->destination[batch->count++] = destination;
}

INLINE void run_batch(const struct rule *rule, struct batch *batch, uint64_t mask)
{
    run_gates(rule, batch->wires);
    for (size_t i = 0; i < batch->count; i++)
        store(batch->destination[i], batch->wires[rule->output][i] & mask);
    batch->count = 0;
}

TARGET static void gate_window(const struct rule *rule, uint64_t *cells, size_t stride,
                               size_t words, size_t rows)
{
    struct batch batch;
    start_batch(&batch);
    for (size_t y = 0; y < rows; y++) {
        for (size_t x = 0; x < words; x += LANES) {
            uint64_t *at = cells + y * stride + x;
            add_rows(rule, &batch, window_row(at), window_row(at + stride),
                     window_row(at + 2 * stride), at);
        }
        /* A row is never split, since its second part needs its first unchanged. */
        if (y + 1 == rows || batch.count + words / LANES > BATCH)
            run_batch(rule, &batch, UINT64_MAX);
    }
}

TARGET static void gate_strip(const struct rule *rule, const uint64_t *in, uint64_t *out,
                              size_t rows, unsigned width, bool wrap)
{
    struct batch batch;
    start_batch(&batch);
    for (size_t y = 0; y < rows; y += LANES) {
        add_rows(rule, &batch, strip_row(in + y, width, wrap), strip_row(in + y + 1, width, wrap),
                 strip_row(in + y + 2, width, wrap), out + y);
        if (y + LANES >= rows || batch.count == BATCH)
            run_batch(rule, &batch, UINT64_MAX >> (64 - width));
    }
}

/* Each call below has constant arguments, so each becomes a loop with no branches in it. */

TARGET static void tick_window(const struct rule *rule, uint64_t *cells, size_t stride,
                               size_t words, size_t rows)
{
    if (rule->logic == LIFE)
        count_window(LIFE, rule, cells, stride, words, rows);
    else if (rule->logic == COUNT_TO_SEVEN)
        count_window(COUNT_TO_SEVEN, rule, cells, stride, words, rows);
    else if (rule->logic == COUNT_TO_NINE)
        count_window(COUNT_TO_NINE, rule, cells, stride, words, rows);
    else
        gate_window(rule, cells, stride, words, rows);
}

TARGET static void tick_strip(const struct rule *rule, const uint64_t *in, uint64_t *out,
                              size_t rows, unsigned width, bool wrap)
{
    if (rule->logic == LIFE && wrap)
        count_strip(LIFE, rule, in, out, rows, width, true);
    else if (rule->logic == LIFE)
        count_strip(LIFE, rule, in, out, rows, width, false);
    else if (rule->logic != GATES)
        count_strip(COUNT_TO_NINE, rule, in, out, rows, width, wrap);
    else
        gate_strip(rule, in, out, rows, width, wrap);
}

/* The mixing is Marsaglia's xorshift, since vectors have no cheap multiplication. */
TARGET static void hash_columns(const uint64_t *cells, size_t stride, size_t rows,
                                const uint64_t *masks, uint64_t *hashes)
{
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < stride; x += LANES) {
            vector hash = load(hashes + x) + (load(cells + y * stride + x) & load(masks + x));
            hash ^= hash << 7;
            store(hashes + x, hash ^ hash >> 9);
        }
}

TARGET static struct count count_words(const uint64_t *cells, uint64_t *seen, size_t words)
{
    struct count count = {0, 0};
    for (size_t i = 0; i < words; i++) {
        count.population += __builtin_popcountll(cells[i]);
        count.births += __builtin_popcountll(cells[i] & ~seen[i]);
        seen[i] = cells[i];
    }
    return count;
}

const struct kernel KERNEL = {KERNEL_NAME,  LANES,       tick_window, tick_strip,
                              hash_columns, count_words, tick_larger_than_life, &PATCHES, TICK_BANDS};

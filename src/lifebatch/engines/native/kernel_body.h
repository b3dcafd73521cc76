/* The stepping loops, once for every vector width. The file that includes this one defines
 * KERNEL, KERNEL_NAME, LANES and TARGET. Each bit of a vector is a cell, so one logical operation
 * is a gate for all of them. kernel.h explains the layout.
 */
#include "kernel.h"

typedef uint64_t vector __attribute__((vector_size(8 * LANES)));
typedef vector unaligned_vector __attribute__((aligned(8), may_alias));

#define INLINE TARGET static inline __attribute__((always_inline))

/* Four steps that some processors take in one instruction. A shift brings in a bit from the next
 * word; a sum stands for the shift up since more of a core's units can add than can shift. */
#ifndef PARITY
#define SHIFTED_UP(word, lower_word) (((word) + (word)) | (lower_word) >> 63)
#define SHIFTED_DOWN(word, higher_word) ((word) >> 1 | (higher_word) << 63)
#define PARITY(a, b, c) ((a) ^ (b) ^ (c))
#define MAJORITY(a, b, c) (((a) & (b)) | (((a) ^ (b)) & (c)))
#endif

INLINE vector load(const uint64_t *words) { return *(const unaligned_vector *)words; }
INLINE void store(uint64_t *words, vector cells) { *(unaligned_vector *)words = cells; }

/* Cells of a row, and in the same bit places their neighbours in that row. */
struct row {
    vector west, centre, east;
};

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

/* Rules that count: add each row's three cells, then the three rows. */

struct sum {
    vector ones, twos;
};

INLINE struct sum half_adder(vector a, vector b) { return (struct sum){a ^ b, a & b}; }

INLINE struct sum full_adder(vector a, vector b, vector c)
{
    return (struct sum){PARITY(a, b, c), MAJORITY(a, b, c)};
}

INLINE struct sum row_sum(struct row row) { return full_adder(row.west, row.centre, row.east); }

/* In B3/S23 a cell lives if its 3x3 block totals 3, or 4 with the cell itself. Those are the
 * totals whose half, rounded up, is 2. What depends on `a` and `b` alone is computed once for the
 * two rows that both touch, which leaves twelve operations a row. */
INLINE vector life(struct sum a, struct sum b, struct sum c, vector cell)
{
    struct sum ones = half_adder(a.ones, b.ones);
    vector a_differs = a.twos ^ ones.twos, b_differs = b.twos ^ ones.twos;
    vector odd_twos = a_differs ^ b.twos, one_or_two_twos = a_differs | b_differs;

    vector round_up = ones.ones | c.ones;
    vector half_is_odd = odd_twos ^ c.twos ^ round_up;
    vector half_is_two = (one_or_two_twos ^ (c.twos & round_up)) & ~half_is_odd;
    return half_is_two & ((ones.ones ^ c.ones) | cell);
}

/* term[0] ^ term[1] x ^ term[2] y ^ term[3] x y */
INLINE vector polynomial(const vector *term, vector x, vector y)
{
    return term[0] ^ (term[1] & x) ^ ((term[2] ^ (term[3] & x)) & y);
}

INLINE vector next_cells(enum logic logic, const vector *terms, struct sum a, struct sum b,
                         struct sum c, vector cell)
{
    if (logic == LIFE)
        return life(a, b, c, cell);
    struct sum pair_ones = half_adder(a.ones, b.ones);
    struct sum pair_twos = full_adder(a.twos, b.twos, pair_ones.twos);
    struct sum ones = half_adder(pair_ones.ones, c.ones);
    struct sum twos = full_adder(pair_twos.ones, c.twos, ones.twos);
    struct sum fours = half_adder(pair_twos.twos, twos.twos);

    vector low_terms[4];
    for (int i = 0; i < 4; i++)
        low_terms[i] = polynomial(terms + 4 * i, cell, ones.ones);
    vector next = polynomial(low_terms, twos.ones, fours.ones);
    if (logic == COUNT_TO_NINE)
        next ^= polynomial(terms + 16, cell, ones.ones) & fours.twos;
    return next;
}

INLINE void spread_terms(const struct rule *rule, vector *terms)
{
    for (int i = 0; i < TERMS; i++)
        terms[i] = (vector){0} - (uint64_t)(rule->terms >> i & 1);
}

/* Two rows at a time, keeping the sums of the last two for the next pair. */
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

/* Any other rule: a list of gates, each run over a batch of vectors to pay for reading it. */

enum { BATCH = MAX_WINDOW_WORDS / LANES };

struct batch {
    size_t count;
    uint64_t *destination[BATCH];
    vector wires[MAX_WIRES][BATCH];
};

/* Kept out of TARGET, where GCC would use 512-bit stores, which slow the core for a while after. */
__attribute__((noinline)) static void start_batch(struct batch *batch)
{
    batch->count = 0;
    for (size_t i = 0; i < BATCH; i++) {
        for (int wire = 0; wire < FIRST_GATE - 1; wire++)
            batch->wires[wire][i] = (vector){0};
        batch->wires[FIRST_GATE - 1][i] = ~(vector){0};
    }
}

INLINE void add_row(struct batch *batch, int y, struct row row)
{
    batch->wires[3 * y][batch->count] = row.west;
    batch->wires[3 * y + 1][batch->count] = row.centre;
    batch->wires[3 * y + 2][batch->count] = row.east;
}

INLINE void run_batch(const struct rule *rule, struct batch *batch, uint64_t mask)
{
    for (size_t g = 0; g < rule->gate_count; g++) {
        const vector *select = batch->wires[rule->gates[g].select];
        const vector *if_set = batch->wires[rule->gates[g].if_set];
        const vector *if_clear = batch->wires[rule->gates[g].if_clear];
        vector *output = batch->wires[FIRST_GATE + g];
        for (size_t i = 0; i < BATCH; i++)
            output[i] = if_clear[i] ^ (select[i] & (if_set[i] ^ if_clear[i]));
    }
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
            for (int i = 0; i < 3; i++)
                add_row(&batch, i, window_row(cells + (y + i) * stride + x));
            batch.destination[batch.count++] = cells + y * stride + x;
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
        for (int i = 0; i < 3; i++)
            add_row(&batch, i, strip_row(in + y + i, width, wrap));
        batch.destination[batch.count++] = out + y;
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

const struct kernel KERNEL = {KERNEL_NAME, LANES, tick_window, tick_strip, hash_columns};

/* The logic of rules that count. Each bit of a vector is a cell, so one logical operation is a gate
 * for all of them. The file that includes this one defines `vector` and TARGET.
 */
#define INLINE TARGET static inline __attribute__((always_inline))

#ifdef HAS_THREE_WAY_GATES
/* Compilers do not find these for themselves. 0x96 and 0xE8 are truth tables. */
#include <immintrin.h>
#if LANES == 8
#define GATE(table, a, b, c) \
    (vector) _mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), table)
#else
#define GATE(table, a, b, c) \
    (vector) _mm256_ternarylogic_epi64((__m256i)(a), (__m256i)(b), (__m256i)(c), table)
#endif
#define PARITY(a, b, c) GATE(0x96, a, b, c)
#define MAJORITY(a, b, c) GATE(0xE8, a, b, c)
#else
#define PARITY(a, b, c) ((a) ^ (b) ^ (c))
#define MAJORITY(a, b, c) (((a) & (b)) | (((a) ^ (b)) & (c)))
#endif

/* Cells of a row, and in the same bit places their neighbours in that row. */
struct row {
    vector west, centre, east;
};

/* Add each row's three cells, then the three rows. */

struct sum {
    vector ones, twos;
};

INLINE struct sum half_adder(vector a, vector b) { return (struct sum){a ^ b, a & b}; }

INLINE struct sum full_adder(vector a, vector b, vector c)
{
    return (struct sum){PARITY(a, b, c), MAJORITY(a, b, c)};
}

INLINE struct sum row_sum(struct row row) { return full_adder(row.west, row.centre, row.east); }

/* In B3/S23 a cell lives if its 3x3 block totals 3, or 4 with the cell itself. */
#ifdef HAS_THREE_WAY_GATES
/* The last three gates were found by trying every table. */
INLINE vector life(struct sum a, struct sum b, struct sum c, vector cell)
{
    struct sum ones = full_adder(a.ones, b.ones, c.ones), twos = full_adder(a.twos, b.twos, c.twos);
    vector just_one = GATE(0x16, twos.twos, ones.twos, ones.ones);
    vector not_three_or_four = GATE(0x9E, just_one, twos.twos, twos.ones);
    return GATE(0x0E, not_three_or_four, cell, ones.ones);
}
#else
/* Those are the totals whose half, rounded up, is 2. What depends on `a` and `b` alone is computed
 * once for the two rows that both touch, which leaves twelve operations a row. */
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
#endif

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
        terms[i] = rule->terms >> i & 1 ? ~(vector){0} : (vector){0};
}

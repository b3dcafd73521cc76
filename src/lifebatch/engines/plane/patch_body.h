/* The loops that step patches, once for every vector set. The file that includes this one defines
 * PATCHES and TARGET. sparse.h explains the layout.
 */
#include "sparse.h"

typedef uint32_t vector __attribute__((vector_size(32), may_alias));

#include "../kernel/adders.h"

#ifdef __clang__
#define LANES_OF(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define LANES_OF(a, b, ...) __builtin_shuffle(a, b, (vector){__VA_ARGS__})
#endif
#define FROM_ABOVE(a) LANES_OF(a, a, 7, 0, 1, 2, 3, 4, 5, 6)
#define FROM_BELOW(a) LANES_OF(a, a, 1, 2, 3, 4, 5, 6, 7, 0)
#define EACH_VECTOR _Pragma("GCC unroll 4") for (int k = 0; k < 4; k++)
#define VECTORS(square) ((vector *)(square)->rows)

static const vector OWN = {0, OWN_COLUMNS, OWN_COLUMNS, OWN_COLUMNS,
                           OWN_COLUMNS, OWN_COLUMNS, OWN_COLUMNS, 0};

#ifdef HAS_AVX
#include <immintrin.h>
#define WITH_LANE(lane, a, b) (vector) _mm256_blend_epi32((__m256i)(a), (__m256i)(b), 1 << lane)
INLINE unsigned busy_lanes(vector cells) { return ~_mm256_movemask_ps((__m256)(cells == 0)) & 0xFF; }
#else
#define LANE(lane) (vector){lane ? 0 : ~0u, 0, 0, 0, 0, 0, 0, lane ? ~0u : 0}
#define WITH_LANE(lane, a, b) (((a) & ~LANE(lane)) | ((b) & LANE(lane)))
INLINE unsigned busy_lanes(vector cells)
{
    unsigned lanes = 0;
    for (int lane = 1; lane < 7; lane++)
        lanes |= (cells[lane] != 0) << lane;
    return lanes;
}
#endif

INLINE void gather(const struct patch *patch, unsigned now, vector window[4])
{
#define NEAR(direction) VECTORS(&patch->near[direction]->buffers[now])[k]
#define COLUMN(above, middle, below) WITH_LANE(7, WITH_LANE(0, middle, NEAR(above)), NEAR(below))
    EACH_VECTOR window[k] = COLUMN(NW, NEAR(W), SW) >> SIDE | COLUMN(NE, NEAR(E), SE) << SIDE |
                            COLUMN(N, VECTORS(&patch->buffers[now])[k], S);
}

enum { BATCH = 4 };
#include "../kernel/gates.h"

INLINE struct row patch_row(vector cells) { return (struct row){cells + cells, cells, cells >> 1}; }

INLINE void tick_gates(const struct rule *rule, vector window[4])
{
    wire wires[MAX_WIRES];
    EACH_VECTOR {
        vector above = k ? window[(k + 3) % 4] : FROM_ABOVE(window[3]);
        vector below = k < 3 ? window[(k + 1) % 4] : FROM_BELOW(window[0]);
        set_inputs(rule->reads_total, wires, k, patch_row(above), patch_row(window[k]),
                   patch_row(below));
        wires[DEAD_WIRE][k] = (vector){0};
        wires[ALIVE_WIRE][k] = ~(vector){0};
    }
    run_gates(rule, wires);
    EACH_VECTOR window[k] = wires[rule->output][k];
}

INLINE void tick(enum logic logic, const struct rule *rule, const vector *terms, vector window[4])
{
    if (logic == GATES) {
        tick_gates(rule, window);
        return;
    }
    struct sum sums[4];
    EACH_VECTOR sums[k] = row_sum(patch_row(window[k]));
    struct sum above = {FROM_ABOVE(sums[3].ones), FROM_ABOVE(sums[3].twos)};
    struct sum below = {FROM_BELOW(sums[0].ones), FROM_BELOW(sums[0].twos)};
    window[0] = next_cells(logic, terms, sums[0], sums[1], above, window[0]);
    window[1] = next_cells(logic, terms, sums[0], sums[1], sums[2], window[1]);
    window[2] = next_cells(logic, terms, sums[2], sums[3], sums[1], window[2]);
    window[3] = next_cells(logic, terms, sums[2], sums[3], below, window[3]);
}

/* Stores a stepped window in the patch's other buffer, and notes what it has woken. */
INLINE void finish_pass(struct patch *patch, unsigned now, const vector window[4])
{
    vector changes = {0};
    EACH_VECTOR {
        vector own = window[k] & OWN_COLUMNS;
        changes |= own ^ VECTORS(&patch->buffers[now])[k];
        VECTORS(&patch->buffers[!now])[k] = LANES_OF(own, own, 6, 1, 2, 3, 4, 5, 6, 1);
    }
    changes &= OWN;
    unsigned any = busy_lanes(changes);
    patch->has_changed = any;
    patch->woken =
        (uint8_t)directions_of(any, busy_lanes(changes << SIDE), busy_lanes(changes >> SIDE));
}

INLINE void pass_by(enum logic logic, struct sparse *sparse)
{
    vector terms[TERMS];
    if (logic == COUNT_TO_NINE)
        spread_terms(&sparse->rule, terms);
    unsigned now = sparse->passes & 1;
    /* No branch in here depends on the cells, so the processor overlaps one patch with the next. */
    for (struct patch **due = sparse->due, **end = due + sparse->due_count; due < end; due++) {
        struct patch *patch = *due;
        vector window[4];
        gather(patch, now, window);
        EACH_VECTOR tick(logic, &sparse->rule, terms, window);
        finish_pass(patch, now, window);
    }
}

/* Four numbers, whose sum is a count. */
typedef uint64_t shares __attribute__((vector_size(32)));

INLINE uint64_t sum_of(shares parts) { return parts[0] + parts[1] + parts[2] + parts[3]; }

/* Counts cells that all lie under OWN. */
#ifdef HAS_AVX
INLINE shares counted(const vector cells[4])
{
    __m256i per_nibble =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    vector per_byte = {0};
    EACH_VECTOR {
        per_byte += (vector)_mm256_shuffle_epi8(per_nibble, (__m256i)(cells[k] & 0x0F0F0F0F));
        per_byte += (vector)_mm256_shuffle_epi8(per_nibble, (__m256i)(cells[k] >> 4 & 0x0F0F0F0F));
    }
    return (shares)_mm256_sad_epu8((__m256i)per_byte, _mm256_setzero_si256());
}
#else
INLINE shares counted(const vector cells[4])
{
    vector per_byte = {0};
    EACH_VECTOR {
        vector per_pair = cells[k] - (cells[k] >> 1 & 0x55555555);
        vector per_nibble = (per_pair & 0x33333333) + (per_pair >> 2 & 0x33333333);
        per_byte += (per_nibble + (per_nibble >> 4)) & 0x0F0F0F0F;
    }
    shares sums = (shares)per_byte;
    for (int bits = 8; bits < 64; bits *= 2)
        sums += sums >> bits;
    return sums & 0xFF; /* Two lanes have 192 cells, so no byte has overflowed. */
}
#endif

/* The patch's own cells in a window, and those of them that an earlier window lacks. */
INLINE void count_own(const vector window[4], const vector before[4], shares *population,
                      shares *births)
{
    vector own[4], born[4];
    EACH_VECTOR own[k] = window[k] & OWN;
    EACH_VECTOR born[k] = own[k] & ~before[k];
    *population = counted(own);
    *births = counted(born);
}

/* Steps a window through a pass. The ticks' counts lie side by side, 16 bits each, so that the
 * shares are added up once for all of them. */
INLINE struct pass_counts counted_ticks(enum logic logic, const struct rule *rule,
                                        const vector *terms, vector window[4])
{
    shares populations = {0}, births = {0};
    _Pragma("GCC unroll 4") for (int done = 0; done < PASS; done++) {
        vector before[4];
        EACH_VECTOR before[k] = window[k];
        tick(logic, rule, terms, window);
        shares population, born;
        count_own(window, before, &population, &born);
        populations |= population << 16 * done;
        births |= born << 16 * done;
    }
    uint64_t sums[] = {sum_of(populations), sum_of(births)};
    struct pass_counts counts;
    memcpy(&counts, sums, sizeof counts);
    return counts;
}

enum { FETCHED_AHEAD = 4, CACHE_LINE = 64 };

/* Asks the cache for the part of a patch that a counted pass uses. */
INLINE void fetch(const struct patch *patch)
{
    for (size_t offset = 0; offset < offsetof(struct patch, seen); offset += CACHE_LINE)
        __builtin_prefetch((const char *)patch + offset);
}

INLINE void counted_pass_by(enum logic logic, const struct sparse *sparse, struct patch **patches,
                            size_t count, struct count totals[PASS])
{
    vector terms[TERMS];
    if (logic == COUNT_TO_NINE)
        spread_terms(&sparse->rule, terms);
    unsigned now = sparse->passes & 1;
    for (size_t i = 0; i < count; i++) {
        if (i + FETCHED_AHEAD < count)
            fetch(patches[i + FETCHED_AHEAD]);
        struct patch *patch = patches[i];
        vector window[4];
        gather(patch, now, window);
        struct pass_counts counts = counted_ticks(logic, &sparse->rule, terms, window);
        finish_pass(patch, now, window);
        for (int t = 0; t < PASS; t++) {
            totals[t].population += counts.populations[t] - patch->counts.populations[t];
            totals[t].births += counts.births[t] - patch->counts.births[t];
        }
        patch->counts = counts;
    }
}

INLINE void look_by(enum logic logic, const struct sparse *sparse, const struct patch *patch,
                    unsigned ticks, struct square cells[])
{
    vector terms[TERMS], window[4];
    if (logic == COUNT_TO_NINE)
        spread_terms(&sparse->rule, terms);
    gather(patch, sparse->passes & 1, window);
    for (unsigned done = 0;; done++) {
        EACH_VECTOR VECTORS(&cells[done])[k] = window[k] & OWN;
        if (done == ticks)
            return;
        tick(logic, &sparse->rule, terms, window);
    }
}

INLINE void tick_by(enum logic logic, const struct rule *rule, struct square *cells, unsigned ticks)
{
    vector terms[TERMS], window[4];
    if (logic == COUNT_TO_NINE)
        spread_terms(rule, terms);
    EACH_VECTOR window[k] = VECTORS(cells)[k];
    while (ticks--)
        tick(logic, rule, terms, window);
    EACH_VECTOR VECTORS(cells)[k] = window[k];
}

/* Each call has a constant logic, so each becomes a loop with no branches in it. */
#define BY_LOGIC(rule, work, ...)    \
    if ((rule).logic == LIFE)        \
        work(LIFE, __VA_ARGS__);     \
    else if ((rule).logic == GATES)  \
        work(GATES, __VA_ARGS__);    \
    else                             \
        work(COUNT_TO_NINE, __VA_ARGS__)

TARGET static void pass(struct sparse *sparse) { BY_LOGIC(sparse->rule, pass_by, sparse); }

TARGET static void look_ahead(const struct sparse *sparse, const struct patch *patch,
                              unsigned ticks, struct square cells[])
{
    BY_LOGIC(sparse->rule, look_by, sparse, patch, ticks, cells);
}

TARGET static void counted_pass(const struct sparse *sparse, struct patch **patches, size_t count,
                                struct count totals[PASS])
{
    BY_LOGIC(sparse->rule, counted_pass_by, sparse, patches, count, totals);
}

TARGET static void tick_square(const struct rule *rule, struct square *cells, unsigned ticks)
{
    BY_LOGIC(*rule, tick_by, rule, cells, ticks);
}

TARGET static struct count count(const struct square *cells, const struct square *before)
{
    shares population, births;
    count_own(VECTORS(cells), VECTORS(before), &population, &births);
    return (struct count){(int64_t)sum_of(population), (int64_t)sum_of(births)};
}

const struct patch_kernel PATCHES = {pass, look_ahead, counted_pass, tick_square, count};

/* Reading the map of patches: its cells, and its counts. sparse.h declares these. */
#include "sparse.h"

void join_bounds(struct bounds *bounds, struct bounds other)
{
    bounds->left = other.left < bounds->left ? other.left : bounds->left;
    bounds->top = other.top < bounds->top ? other.top : bounds->top;
    bounds->right = other.right > bounds->right ? other.right : bounds->right;
    bounds->bottom = other.bottom > bounds->bottom ? other.bottom : bounds->bottom;
}

static bool holds(const struct bounds *bounds, const struct patch *patch)
{
    return patch->x >= bounds->left && patch->x + SIDE - 1 <= bounds->right &&
           patch->y >= bounds->top && patch->y + SIDE - 1 <= bounds->bottom;
}

/* The cells must not be blank. */
static struct bounds bounds_of(const struct patch *patch, struct square *cells)
{
    uint32_t columns = 0, rows = 0;
    for (unsigned y = 0; y < SIDE; y++) {
        columns |= *own_row(cells, y) >> PASS;
        rows |= (*own_row(cells, y) != 0) << y;
    }
    return (struct bounds){patch->x + __builtin_ctz(columns), patch->y + __builtin_ctz(rows),
                           patch->x + 31 - __builtin_clz(columns),
                           patch->y + 31 - __builtin_clz(rows)};
}

static struct look look_within(struct sparse *sparse, struct bounds known)
{
    struct look look = {.bounds = known};
    for (size_t i = 0; i < sparse->count; i++) {
        struct patch *patch = sparse->all[i];
        struct square cells[PASS];
        sparse->kernel->look_ahead(sparse, patch, sparse->phase, cells);
        struct count count = sparse->kernel->count(&cells[sparse->phase], &patch->seen);
        patch->seen = cells[sparse->phase];
        look.count.population += count.population;
        look.count.births += count.births;
        look.patches += count.population > 0;
        if (count.population && !holds(&look.bounds, patch))
            join_bounds(&look.bounds, bounds_of(patch, &patch->seen));
    }
    return look;
}

struct look sparse_look(struct sparse *sparse) { return look_within(sparse, NO_BOUNDS); }

void sparse_paint(struct sparse *sparse, struct bounds bounds, uint64_t *words)
{
    int64_t stride = (bounds.right - bounds.left) / 64 + 1;
    for (size_t i = 0; i < sparse->count; i++) {
        struct patch *patch = sparse->all[i];
        for (unsigned y = 0; y < SIDE; y++) {
            uint64_t cells = *own_row(&patch->seen, y) >> PASS;
            if (!cells)
                continue;
            int64_t x = patch->x + __builtin_ctzll(cells) - bounds.left;
            uint64_t *word = words + (patch->y + y - bounds.top) * stride + x / 64;
            cells >>= __builtin_ctzll(cells);
            word[0] |= cells << x % 64;
            if (cells >> (63 - x % 64) >> 1)
                word[1] |= cells >> (64 - x % 64);
        }
    }
}

static int in_reading_order(const void *first, const void *second)
{
    const struct patch *a = *(struct patch *const *)first, *b = *(struct patch *const *)second;
    return compare_places(a->x, a->y, b->x, b->y);
}

size_t sparse_runs(struct sparse *sparse, int64_t *runs)
{
    struct patch **busy = sparse->due_next; /* which is free between passes */
    size_t busy_count = 0, count = 0;
    for (size_t i = 0; i < sparse->count; i++)
        if (!is_blank(&sparse->all[i]->seen))
            busy[busy_count++] = sparse->all[i];
    if (runs && busy_count)
        qsort(busy, busy_count, sizeof *busy, in_reading_order);
    for (size_t first = 0, end = 0; first < busy_count; first = end) {
        while (end < busy_count && busy[end]->y == busy[first]->y)
            end++;
        for (unsigned y = 0; y < SIDE; y++)
            for (size_t i = first; i < end; i++)
                for (uint32_t row = *own_row(&busy[i]->seen, y); row; count++) {
                    int start = __builtin_ctz(row), length = __builtin_ctz(~(row >> start));
                    row &= row + (1u << start); /* The carry clears the run. */
                    if (runs) {
                        *runs++ = busy[i]->x + start - PASS;
                        *runs++ = busy[i]->y + y;
                        *runs++ = length;
                    }
                }
    }
    return count;
}

/* The four generations of the coming pass. A sleeping patch repeats the counts that it has. */
struct ahead {
    struct count totals[PASS];
    struct bounds bounds[PASS]; /* of what may lie outside the rows so far */
};

static void widen_bounds(const struct sparse *sparse, const struct patch *patch,
                         struct ahead *ahead)
{
    struct square cells[PASS + 1];
    sparse->kernel->look_ahead(sparse, patch, PASS, cells);
    for (int tick = 0; tick < PASS; tick++)
        if (patch->counts.populations[tick])
            join_bounds(&ahead->bounds[tick], bounds_of(patch, &cells[tick + 1]));
}

static void count_ahead(struct sparse *sparse, struct ahead *ahead, bool afresh,
                        const struct bounds *known)
{
    struct patch **patches = afresh ? sparse->all : sparse->due;
    size_t count = afresh ? sparse->count : sparse->due_count;
    if (afresh) {
        *ahead = (struct ahead){0};
        for (size_t i = 0; i < count; i++)
            patches[i]->counts = (struct pass_counts){0};
    }
    sparse->kernel->counted_pass(sparse, patches, count, ahead->totals);
    for (int tick = 0; tick < PASS; tick++)
        ahead->bounds[tick] = *known;
    for (size_t i = 0; i < count; i++)
        if (!holds(known, patches[i]))
            widen_bounds(sparse, patches[i], ahead);
    sparse->work += 2 * count;
    sparse->is_ahead = true;
}

size_t sparse_tally(struct sparse *sparse, uint64_t stride, size_t rows, uint64_t deadline,
                    size_t crowded, struct count *counts, struct bounds *bounds)
{
    struct ahead ahead = {0};
    size_t row = 0;
    *bounds = NO_BOUNDS;
    sparse->is_watching = stride > 1;
    if (sparse->is_watching)
        sparse_look(sparse);
    for (; row < rows && (!row || (sparse->work < deadline && sparse->count < crowded)); row++) {
        if (stride == 1) {
            /* Until every phase has been a row, the bounds of the sleepers are not all known. */
            if (!row || !sparse->phase)
                count_ahead(sparse, &ahead, row < PASS, bounds);
            counts[row] = ahead.totals[sparse->phase];
            join_bounds(bounds, ahead.bounds[sparse->phase]);
        }
        if (sparse_advance(sparse, stride, UINT64_MAX) < stride)
            break;
        if (stride > 1) {
            struct look look = look_within(sparse, *bounds);
            counts[row] = look.count;
            *bounds = look.bounds;
            sparse->work += sparse->count;
        }
    }
    sparse->is_watching = false;
    sparse->is_ahead = false;
    return row;
}

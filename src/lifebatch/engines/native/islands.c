/* The parts of a pattern that have left each other alone. sparse.h declares these. */
#include <stdlib.h>
#include <string.h>

#include "sparse.h"

enum { CALM_PERIOD = 12, CONFIRMATIONS = 3, REACH = 2 };

static int64_t sample(struct sparse *sparse, uint64_t since_pass)
{
    int64_t population = 0;
    for (size_t i = 0; i < sparse->count; i++) {
        struct patch *patch = sparse->all[i];
        const struct square *cells = &patch->buffers[sparse->passes & 1];
        if (patch->due_in >= since_pass)
            patch->sampled = (uint16_t)sparse->kernel->count(cells, cells).population;
        population += patch->sampled;
    }
    return population;
}

bool sparse_calm(struct sparse *sparse, uint64_t generations, uint64_t deadline)
{
    int64_t before = sample(sparse, 0);
    for (int equals = 0; equals < CONFIRMATIONS && sparse->due_count;) {
        uint64_t stride = CALM_PERIOD * (equals ? 1 : 3), since = sparse->passes; /* sampling costs */
        if (stride > generations || sparse->work >= deadline)
            return false;
        if (sparse_advance(sparse, stride, UINT64_MAX) < stride)
            return false;
        generations -= stride;
        int64_t population = sample(sparse, since);
        equals = population == before ? equals + 1 : 0;
        before = population;
    }
    return true;
}

uint64_t sparse_sweep(struct sparse *sparse, bool is_new, uint64_t passes, uint64_t deadline)
{
    if (is_new && sparse->phase)
        sparse_advance(sparse, PASS - sparse->phase, UINT64_MAX);
    sparse->is_watching = true;
    uint64_t done = 0;
    for (; done < passes && !sparse->is_full && sparse->work < deadline; done++, is_new = false) {
        for (size_t i = is_new ? sparse->count : sparse->due_count; i--;) {
            struct patch *patch = is_new ? sparse->all[i] : sparse->due[i];
            struct square cells[PASS + 1];
            sparse->kernel->look_ahead(sparse, patch, PASS, cells);
            if (is_new)
                patch->start = patch->seen = cells[0];
            for (int tick = 1; tick <= PASS; tick++)
                for (int k = 0; k < 4; k++)
                    for (int lane = 0; lane < 8; lane++)
                        patch->seen.rows[k][lane] |= cells[tick].rows[k][lane];
            sparse->work++;
        }
        sparse_advance(sparse, PASS, UINT64_MAX);
    }
    return done;
}

/* Some cells of a row of a patch. */
struct piece {
    struct patch *patch;
    int y;
    uint32_t cells;
};

struct flood {
    struct piece *pieces;
    size_t count, capacity;
    struct cell *cells[2]; /* at the beginning of the sweep, and now */
    size_t cell_capacity;
};

/* Moves what it finds from `seen` to the flood. */
static bool absorb(struct flood *flood, struct patch *patch, int y, uint32_t mask)
{
    uint32_t *row = own_row(&patch->seen, (unsigned)y), cells = *row & mask;
    if (!cells)
        return true;
    if (flood->count == flood->capacity) {
        size_t capacity = larger(64, 2 * flood->capacity);
        struct piece *pieces = realloc(flood->pieces, capacity * sizeof *pieces);
        if (!pieces)
            return false;
        flood->pieces = pieces;
        flood->capacity = capacity;
    }
    *row ^= cells;
    flood->pieces[flood->count++] = (struct piece){patch, y, cells};
    return true;
}

static bool spread(struct flood *flood)
{
    bool fits = true;
    for (size_t i = 0; fits && i < flood->count; i++) {
        struct piece piece = flood->pieces[i];
        uint32_t near = piece.cells | piece.cells << 1 | piece.cells >> 1;
        near |= near << 1 | near >> 1;
        for (int y = piece.y - REACH; y <= piece.y + REACH; y++) {
            struct patch **around = piece.patch->near;
            struct patch *middle = y < 0 ? around[N] : y >= SIDE ? around[S] : piece.patch;
            int row = y < 0 ? y + SIDE : y >= SIDE ? y - SIDE : y;
            fits &= absorb(flood, middle, row, near);
            if (near & ~OWN_COLUMNS) {
                fits &= absorb(flood, around[y < 0 ? NW : y >= SIDE ? SW : W], row, near << SIDE);
                fits &= absorb(flood, around[y < 0 ? NE : y >= SIDE ? SE : E], row, near >> SIDE);
            }
        }
    }
    return fits;
}

static int in_reading_order(const void *first, const void *second)
{
    const struct cell *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

static void sort_cells(struct cell *cells, size_t count)
{
    if (count > 32) {
        qsort(cells, count, sizeof *cells, in_reading_order);
        return;
    }
    for (size_t i = 1; i < count; i++) { /* they are nearly in order already */
        struct cell cell = cells[i];
        size_t j = i;
        for (; j && in_reading_order(&cells[j - 1], &cell) > 0; j--)
            cells[j] = cells[j - 1];
        cells[j] = cell;
    }
}

/* Lists the flood's cells from their corner, which it gives from the first piece's patch. */
static size_t list_cells(const struct sparse *sparse, struct flood *flood, bool now,
                         struct cell *corner)
{
    const struct patch *origin = flood->pieces[0].patch;
    struct cell *cells = flood->cells[now];
    size_t count = 0;
    *corner = (struct cell){INT32_MAX, INT32_MAX};
    for (struct piece *piece = flood->pieces; piece < flood->pieces + flood->count; piece++) {
        struct patch *patch = piece->patch;
        struct square *square = now ? &patch->buffers[sparse->passes & 1] : &patch->start;
        for (uint32_t row = *own_row(square, (unsigned)piece->y) & piece->cells; row; row &= row - 1) {
            struct cell cell = {(int32_t)(patch->x - origin->x) + __builtin_ctz(row) - PASS,
                                (int32_t)(patch->y - origin->y) + piece->y};
            corner->x = cell.x < corner->x ? cell.x : corner->x;
            corner->y = cell.y < corner->y ? cell.y : corner->y;
            cells[count++] = cell;
        }
    }
    for (size_t i = 0; i < count; i++)
        cells[i] = (struct cell){cells[i].x - corner->x, cells[i].y - corner->y};
    sort_cells(cells, count);
    return count;
}

static bool give(const struct sparse *sparse, struct flood *flood, bool must_repeat,
                 take_island *take, void *context)
{
    if (flood->cell_capacity < SIDE * flood->count) {
        flood->cell_capacity = SIDE * flood->capacity;
        free(flood->cells[0]);
        if (!(flood->cells[0] = malloc(2 * flood->cell_capacity * sizeof(struct cell))))
            return false;
        flood->cells[1] = flood->cells[0] + flood->cell_capacity;
    }
    struct cell corner, moved;
    size_t count = list_cells(sparse, flood, false, &corner);
    if (must_repeat && (list_cells(sparse, flood, true, &moved) != count ||
                        memcmp(flood->cells[0], flood->cells[1], count * sizeof(struct cell))))
        return false;
    const struct patch *origin = flood->pieces[0].patch;
    return take(context, origin->x + corner.x, origin->y + corner.y, flood->cells[0], count);
}

bool sparse_islands(struct sparse *sparse, bool must_repeat, take_island *take, void *context)
{
    struct flood flood = {0};
    bool going = true;
    sparse->is_watching = false;
    for (size_t i = 0; going && i < sparse->count; i++) {
        struct patch *patch = sparse->all[i];
        for (int y = is_blank(&patch->seen) ? SIDE : 0; y < SIDE; y++)
            for (uint32_t row; going && (row = *own_row(&patch->seen, (unsigned)y));) {
                flood.count = 0;
                going = absorb(&flood, patch, y, row & -row) && spread(&flood) &&
                        give(sparse, &flood, must_repeat, take, context);
            }
    }
    free(flood.pieces);
    free(flood.cells[0]);
    return going;
}

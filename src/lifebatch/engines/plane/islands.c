/* The parts of a pattern that have left each other alone. sparse.h declares these. */
#include "sparse.h"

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
            if (is_new) {
                patch->start = cells[0];
                patch->seen = cells[0];
            }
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

/* Makes room for `more`, in one of the lists of `islands`. */
#define RESERVE(list, count, capacity, more) \
    ((count) + (more) <= (capacity) || enlarge(&(list), &(capacity), (count) + (more), sizeof *(list)))

static bool enlarge(void *list_address, size_t *capacity, size_t needed, size_t size)
{
    void *list;
    memcpy(&list, list_address, sizeof list);
    if (!(list = realloc(list, (2 * needed + 64) * size)))
        return false;
    memcpy(list_address, &list, sizeof list);
    *capacity = 2 * needed + 64;
    return true;
}

/* Moves what it finds from `seen` to the pieces. */
static inline void absorb(struct islands *islands, struct patch *patch, int y, uint32_t mask)
{
    uint32_t *row = own_row(&patch->seen, (unsigned)y), cells = *row & mask;
    *row ^= cells;
    islands->pieces[islands->piece_count] = (struct piece){patch, y, cells};
    islands->piece_count += cells != 0;
}

/* One piece reaches five rows, in each of up to three patches. */
static bool make_room_for_neighbours(struct islands *islands)
{
    return RESERVE(islands->pieces, islands->piece_count, islands->piece_capacity, 16);
}

/* Gathers the pieces of the island that has one cell. Returns false if memory runs out. */
static bool flood(struct islands *islands, struct patch *patch, int top, uint32_t first)
{
    islands->piece_count = 0;
    if (!make_room_for_neighbours(islands))
        return false;
    absorb(islands, patch, top, first);
    for (size_t i = 0; i < islands->piece_count; i++) {
        if (!make_room_for_neighbours(islands))
            return false;
        struct piece piece = islands->pieces[i];
        uint32_t near = piece.cells | piece.cells << 1 | piece.cells >> 1;
        near |= near << 1 | near >> 1;
        for (int y = piece.y - ISLAND_REACH; y <= piece.y + ISLAND_REACH; y++) {
            struct patch **around = piece.patch->near;
            int row = y < 0 ? y + SIDE : y >= SIDE ? y - SIDE : y;
            absorb(islands, y < 0 ? around[N] : y >= SIDE ? around[S] : piece.patch, row, near);
            if (near & ~OWN_COLUMNS) {
                absorb(islands, around[y < 0 ? NW : y >= SIDE ? SW : W], row, near << SIDE);
                absorb(islands, around[y < 0 ? NE : y >= SIDE ? SE : E], row, near >> SIDE);
            }
        }
    }
    return true;
}

static int in_reading_order(const void *first, const void *second)
{
    const struct cell *a = first, *b = second;
    return compare_places(a->x, a->y, b->x, b->y);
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

/* Lists the pieces' cells from their corner, which it gives from the first piece's patch. */
static size_t list_cells(const struct sparse *sparse, const struct islands *islands, bool now,
                         struct cell *cells, struct cell *corner)
{
    const struct patch *origin = islands->pieces[0].patch;
    size_t count = 0;
    *corner = (struct cell){INT32_MAX, INT32_MAX};
    for (struct piece *piece = islands->pieces; piece < islands->pieces + islands->piece_count; piece++) {
        struct patch *patch = piece->patch;
        struct square *square = now ? present_cells(sparse, patch) : &patch->start;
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

/* Adds the island that the pieces make. */
static bool add_island(struct sparse *sparse, struct islands *islands, bool must_repeat)
{
    size_t most_cells = 2 * SIDE * islands->piece_count; /* at the sweep's start, and now */
    if (!RESERVE(islands->cells, islands->cell_count, islands->cell_capacity, most_cells) ||
        !RESERVE(islands->list, islands->count, islands->capacity, 1)) {
        sparse->is_full = true;
        return false;
    }
    struct cell *cells = islands->cells + islands->cell_count;
    struct cell corner;
    size_t count = list_cells(sparse, islands, false, cells, &corner);
    struct cell moved = corner;
    if (must_repeat && (list_cells(sparse, islands, true, cells + count, &moved) != count ||
                        memcmp(cells, cells + count, count * sizeof *cells)))
        return false;
    struct bounds swept = NO_BOUNDS;
    for (struct piece *piece = islands->pieces; piece < islands->pieces + islands->piece_count; piece++) {
        int64_t x = piece->patch->x - PASS, y = piece->patch->y + piece->y;
        join_bounds(&swept, (struct bounds){x + __builtin_ctz(piece->cells), y,
                                            x + 31 - __builtin_clz(piece->cells), y});
    }
    const struct patch *origin = islands->pieces[0].patch;
    islands->list[islands->count++] = (struct island){
        .x = origin->x + corner.x,
        .y = origin->y + corner.y,
        .first = islands->cell_count,
        .count = count,
        .swept = swept,
        .dx = moved.x - corner.x,
        .dy = moved.y - corner.y,
    };
    islands->cell_count += count;
    return true;
}

bool sparse_islands(struct sparse *sparse, bool must_repeat, struct islands *islands)
{
    sparse->is_watching = false;
    islands->count = islands->cell_count = 0;
    for (size_t i = 0; i < sparse->count; i++) {
        struct patch *patch = sparse->all[i];
        if (is_blank(&patch->seen))
            continue;
        for (int y = 0; y < SIDE; y++)
            for (uint32_t row; (row = *own_row(&patch->seen, (unsigned)y));) {
                sparse->is_full |= !flood(islands, patch, y, row & -row);
                if (sparse->is_full || !add_island(sparse, islands, must_repeat))
                    return false;
            }
    }
    return true;
}

void islands_free(struct islands *islands)
{
    free(islands->list);
    free(islands->cells);
    free(islands->pieces);
}

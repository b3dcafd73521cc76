/* One generation: the cells that are due are written, and each tile tells those beside it. */
#include "rule_table.h"

static uint32_t own_columns(const struct record *record) { return (2u << record->width) - 2; }

static bool make_room(struct list *list, size_t count)
{
    if (count <= list->room)
        return true;
    size_t room = count + count / 4;
    uint32_t *items = realloc(list->items, room * sizeof *items);
    if (items)
        *list = (struct list){items, list->count, room};
    return items;
}

/* Keeps up with the tiles that Python has made. */
static bool adopt_tiles(struct rule_table *table, const struct loan *loan)
{
    if (loan->tiles > table->tile_room) {
        size_t room = loan->tiles + loan->tiles / 2;
        if (!make_room(&table->awake, room) || !make_room(&table->disturbed, room))
            return false;
        struct marks *marks = realloc(table->marks, room * sizeof *marks);
        if (!marks)
            return false;
        table->marks = marks;
        uint64_t *news = realloc(table->news, room * TILE_SPAN * sizeof *news);
        if (!news)
            return false;
        table->news = news;
        table->tile_room = room;
    }
    for (; table->tiles < loan->tiles; table->tiles++) {
        table->marks[table->tiles] = (struct marks){0};
        memset(news_of(table, table->tiles), 0, TILE_SPAN * sizeof *table->news);
    }
    return true;
}

static void wake(struct rule_table *table, uint32_t tile)
{
    if (!table->marks[tile].is_awake)
        table->awake.items[table->awake.count++] = tile;
    table->marks[tile].is_awake = true;
}

/* Which columns of a row can see a changed cell in the row that is `dy` from it. */
struct sight {
    uint32_t west, middle, east; /* all of the bits, or none */
};

static struct sight sight_at(const struct rule_table *table, int dy)
{
    uint32_t sees[3] = {0};
    for (int place = 0; place < table->places; place++) {
        int dx = table->distances[place] - dy * TILE_SPAN;
        if (abs(dx) <= 1)
            sees[dx + 1] = UINT32_MAX;
    }
    return (struct sight){sees[0], sees[1], sees[2]};
}

static uint32_t seeing(struct sight sight, uint32_t changed)
{
    return (changed << 1 & sight.west) | (changed & sight.middle) | (changed >> 1 & sight.east);
}

/* Turns the news into marks of the cells that are due, and puts each tile with none to sleep. */
static void mark_due_cells(struct rule_table *table, const struct loan *loan)
{
    struct sight above = sight_at(table, -1), level = sight_at(table, 0), below = sight_at(table, 1);
    uint32_t empty_may_change = table->has_births ? UINT32_MAX : 0;
    size_t still_awake = 0;
    for (size_t i = 0; i < table->awake.count; i++) {
        uint32_t tile = table->awake.items[i], changed[TILE_SPAN];
        struct marks *marks = &table->marks[tile];
        const struct record *record = &loan->records[tile];
        uint64_t *news = news_of(table, tile);
        for (int row = 0; row < TILE_SPAN; row++) {
            changed[row] = (uint32_t)news[row];
            marks->live[row] ^= (uint32_t)(news[row] >> FLIPPED);
            news[row] = 0;
        }
        uint32_t also = own_columns(record) & empty_may_change;
        uint32_t any_due = 0;
        for (int row = 1, height = record->height; row <= height; row++) {
            uint32_t near = seeing(above, changed[row - 1]) | seeing(level, changed[row]) |
                            seeing(below, changed[row + 1]);
            marks->due[row] = near & (marks->live[row] | also);
            any_due |= marks->due[row];
        }
        if (!marks->is_disturbed)
            table->disturbed.items[table->disturbed.count++] = tile;
        marks->is_disturbed = true;
        marks->is_awake = any_due != 0;
        if (marks->is_awake)
            table->awake.items[still_awake++] = tile;
    }
    table->awake.count = still_awake;
}

bool rule_table_start(struct rule_table *table, const struct loan *loan)
{
    rule_table_prepare_memos(table);
    if (!adopt_tiles(table, loan))
        return false;
    for (uint32_t tile = 1; tile < loan->tiles; tile++) {
        struct marks *marks = &table->marks[tile];
        const struct record *record = &loan->records[tile];
        for (int row = 1; row <= record->height; row++)
            for (int column = 1; column <= record->width; column++)
                marks->live[row] |= (uint32_t)(loan->cells[address_of(tile, column, row)] != 0) << column;
        for (int row = 0; row < TILE_SPAN; row++)
            news_of(table, tile)[row] = UINT32_MAX;
        wake(table, tile);
    }
    mark_due_cells(table, loan);
    return true;
}

/* Three bits, for the directions west, straight on and east of a row with these changes. */
static unsigned spills_of(uint32_t changed, const struct record *record)
{
    return (changed >> 1 & 1) | (unsigned)(changed != 0) << 1 | (changed >> record->width & 1) << 2;
}

/* Finds the directions in which a tile's changes are seen, and has a tile made in each. */
static bool find_spills(struct rule_table *table, struct loan *loan, uint32_t tile)
{
    const struct record *record = &loan->records[tile];
    const uint64_t *news = news_of(table, tile);
    uint64_t any_row = 0;
    for (int row = 0; row < TILE_SPAN; row++)
        any_row |= news[row];
    unsigned north = spills_of((uint32_t)news[1], record);
    unsigned sides = spills_of((uint32_t)any_row, record) & 5;
    unsigned south = spills_of((uint32_t)news[record->height], record);
    table->marks[tile].spills = (uint16_t)(north | sides << 3 | south << 6);
    for (unsigned spills = table->marks[tile].spills; spills; spills &= spills - 1) {
        int direction = __builtin_ctz(spills);
        if (loan->records[tile].beside[direction] == UNLINKED && !loan->link(loan, tile, direction))
            return false;
    }
    return true;
}

static void write_cells(struct rule_table *table, const struct loan *loan)
{
    const struct list visited = table->visited;
    const uint32_t *next = table->next.items;
    uint8_t *cells = loan->cells;
    for (size_t i = 0; i < visited.count; i++)
        cells[visited.items[i]] = (uint8_t)next[i];
}

/* Along one axis: the cells of a tile that are seen from the next, and where they lie in its rim. */
struct edge {
    int from, to, count;
};

static struct edge edge_towards(int step, int size, int size_beside)
{
    if (step < 0)
        return (struct edge){1, size_beside + 1, 1};
    return step > 0 ? (struct edge){size, 0, 1} : (struct edge){1, 1, size};
}

/* Copies an edge or a corner, and the news of it, into the rim of the tile that lies that way. */
static void spill(struct rule_table *table, const struct loan *loan, uint32_t tile, int direction)
{
    const struct record *record = &loan->records[tile];
    if (record->beside[direction] == DEAD_EDGE)
        return;
    uint32_t beside = (uint32_t)record->beside[direction];
    struct edge across = edge_towards(direction % 3 - 1, record->width, loan->records[beside].width);
    struct edge down = edge_towards(direction / 3 - 1, record->height, loan->records[beside].height);
    const uint8_t *cells = loan->cells + address_of(tile, across.from, down.from);
    uint8_t *rim = loan->cells + address_of(beside, across.to, down.to);
    const uint64_t *news = news_of(table, tile) + down.from;
    uint64_t *news_beside = news_of(table, beside) + down.to;
    if (across.count > 1) {
        memcpy(rim, cells, (size_t)across.count);
        *news_beside |= *news & own_columns(record);
    } else {
        for (int row = 0; row < down.count; row++)
            rim[row * TILE_SPAN] = cells[row * TILE_SPAN];
        for (int row = 0; row < down.count; row++)
            news_beside[row] |= (news[row] >> across.from & 1) << across.to;
    }
    wake(table, beside);
}

bool rule_table_tick(struct rule_table *table, struct loan *loan)
{
    size_t awake = table->awake.count;
    if (!make_room(&table->visited, awake * TILE_AREA) || !make_room(&table->next, awake * TILE_AREA))
        return false;
    if (!rule_table_find_next(table, loan))
        return false;
    for (size_t i = 0; i < awake; i++)
        if (!find_spills(table, loan, table->awake.items[i]))
            return false;
    if (!adopt_tiles(table, loan))
        return false;

    rule_table_update_fingerprint(table, loan);
    write_cells(table, loan);
    for (size_t i = 0; i < awake; i++) {
        uint32_t tile = table->awake.items[i];
        for (unsigned spills = table->marks[tile].spills; spills; spills &= spills - 1)
            spill(table, loan, tile, __builtin_ctz(spills));
    }
    table->work += rule_table_work(table);
    table->ticks++;
    mark_due_cells(table, loan);
    return true;
}

void rule_table_free(struct rule_table *table)
{
    free(table->marks);
    free(table->news);
    free(table->visited.items);
    free(table->next.items);
    free(table->awake.items);
    free(table->disturbed.items);
    free(table);
}

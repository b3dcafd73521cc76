/* What is asked of the cells between generations: their fingerprint, their counts and their bounds. */
#include "rule_table.h"

/* The fingerprint is the sum of each cell's state times this, so a change can be added to it. */
static uint64_t weight_of(const struct loan *loan, uint32_t address)
{
    const struct record *record = &loan->records[address / TILE_AREA];
    uint64_t mixed = (uint64_t)record->x * 0x9e3779b97f4a7c15u + (uint64_t)record->y * TILE_AREA;
    mixed = (mixed + address % TILE_AREA + 1) * 0xd6e8feb86659fd93u;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93u;
    return mixed ^ mixed >> 32;
}

void rule_table_update_fingerprint(struct rule_table *table, const struct loan *loan)
{
    if (!table->has_fingerprint)
        return;
    uint64_t difference = 0;
    for (size_t i = 0; i < table->visited.count; i++) {
        uint32_t address = table->visited.items[i];
        difference += ((uint64_t)table->next.items[i] - loan->cells[address]) * weight_of(loan, address);
    }
    table->fingerprint += difference;
}

uint64_t rule_table_fingerprint(struct rule_table *table, const struct loan *loan)
{
    for (size_t tile = 1; !table->has_fingerprint && tile < table->tiles; tile++)
        for (int row = 0; row < TILE_SPAN; row++)
            for (uint32_t bits = table->marks[tile].live[row]; bits; bits &= bits - 1) {
                uint32_t address = address_of(tile, __builtin_ctz(bits), row);
                table->fingerprint += loan->cells[address] * weight_of(loan, address);
            }
    table->has_fingerprint = true;
    return table->fingerprint;
}

static void add_to_bounds(struct bounds *bounds, const struct record *record, const uint32_t *live)
{
    if (record->x >= bounds->left && record->x + record->width - 1 <= bounds->right &&
        record->y >= bounds->top && record->y + record->height - 1 <= bounds->bottom)
        return;
    uint32_t columns = 0, rows = 0;
    for (int row = 0; row < TILE_SPAN; row++) {
        columns |= live[row];
        rows |= (uint32_t)(live[row] != 0) << row;
    }
    int64_t x = record->x - 1, y = record->y - 1; /* of the rim's corner */
    if (rows)
        join_bounds(bounds, (struct bounds){x + __builtin_ctz(columns), y + __builtin_ctz(rows),
                                            x + 31 - __builtin_clz(columns), y + 31 - __builtin_clz(rows)});
}

/* This needs no instruction for counting, and the compiler does several rows at once. */
static int64_t count_only_in(const uint32_t *rows, const uint32_t *others)
{
    uint32_t total = 0;
    for (int row = 0; row < TILE_SPAN; row++) {
        uint32_t bits = rows[row] & ~others[row];
        bits -= bits >> 1 & 0x55555555;
        bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
        bits = (bits + (bits >> 4)) & 0x0f0f0f0f;
        total += (bits + (bits >> 8)) & 0x00ff00ff;
    }
    return (total & 0xffff) + (total >> 16);
}

int64_t rule_table_look(struct rule_table *table, const struct loan *loan, bool restarts_bounds)
{
    if (restarts_bounds) {
        table->bounds = NO_BOUNDS;
        /* The newest tiles are mostly the furthest out, and then the others need no search. */
        for (size_t tile = table->tiles - 1; tile > 0; tile--)
            add_to_bounds(&table->bounds, &loan->records[tile], table->marks[tile].live);
    }
    int64_t births = 0, deaths = 0;
    for (size_t i = 0; i < table->disturbed.count; i++) {
        uint32_t tile = table->disturbed.items[i];
        struct marks *marks = &table->marks[tile];
        marks->is_disturbed = false;
        if (!memcmp(marks->live, marks->seen, sizeof marks->seen))
            continue;
        births += count_only_in(marks->live, marks->seen);
        deaths += count_only_in(marks->seen, marks->live);
        memcpy(marks->seen, marks->live, sizeof marks->seen);
        add_to_bounds(&table->bounds, &loan->records[tile], marks->live);
    }
    table->disturbed.count = 0;
    table->population += births - deaths;
    return births;
}

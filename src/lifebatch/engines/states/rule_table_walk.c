/* The next state of each cell that is due.
 *
 * A walk is a chain of look-ups, each waiting for the one before. A pattern that was designed meets
 * few neighbourhoods, over and over, so the outcomes of recent walks are kept in a hash table.
 */
#include "rule_table.h"

/* Each word starts a byte too far west. A byte too far east could lie past the last tile. */
static struct block block_round(const uint8_t *cell)
{
    uint32_t above, level, below;
    memcpy(&above, cell - 2 - TILE_SPAN, sizeof above);
    memcpy(&level, cell - 2, sizeof level);
    memcpy(&below, cell - 2 + TILE_SPAN, sizeof below);
    return (struct block){above | (uint64_t)below << 32, level};
}

static struct memo *memo_for(struct rule_table *table, struct block block)
{
    /* A shift of half a byte more keeps the low bits of the three rows' states apart. */
    uint64_t folded = block.outer + ((uint64_t)block.level << 20);
    return &table->memos[folded * 0x9e3779b97f4a7c15u >> (64 - MEMO_BITS)];
}

void rule_table_prepare_memos(struct rule_table *table)
{
    uint8_t rows[3 * TILE_SPAN] = {0}, *cell = rows + TILE_SPAN + TILE_SPAN / 2;
    for (int place = 0; place < table->places; place++)
        cell[table->distances[place]] = UINT8_MAX;
    table->mask = block_round(cell);
    /* An unused memo is all zeros, and so would pass for that of an empty block. */
    memo_for(table, (struct block){0})->outer = UINT64_MAX;
}

/* Returns the cell's next state, or -1 if Python was asked for it and failed. */
static int walk(const struct rule_table *table, struct loan *loan, const uint8_t *cell)
{
    size_t node = table->root;
    for (int place = 0; place < table->places; place++)
        node = loan->links[node + cell[table->distances[place]]];
    if (node)
        return (int)node - 1;
    uint8_t neighbourhood[MOST_PLACES];
    for (int place = 0; place < table->places; place++)
        neighbourhood[place] = cell[table->distances[place]];
    return loan->outcome(loan, neighbourhood, table->places);
}

/* Returns NULL if the cell needs a walk and that fails. */
static const struct memo *recall(struct rule_table *table, struct loan *loan, struct block mask,
                                 const uint8_t *cell)
{
    struct block block = block_round(cell);
    block.outer &= mask.outer;
    block.level &= mask.level;
    struct memo *memo = memo_for(table, block);
    if (__builtin_expect(memo->outer == block.outer && memo->level == block.level, true))
        return memo;
    int state = walk(table, loan, cell);
    if (state < 0)
        return NULL;
    *memo = (struct memo){block.outer, block.level, (uint8_t)state, state != *cell, !state != !*cell};
    return memo;
}

/* It takes two rows at a time, which halves the number of loops whose ends cannot be foreseen. */
static bool visit_tile(struct rule_table *table, struct loan *loan, uint32_t tile)
{
    const struct block mask = table->mask;
    const uint8_t *cells = loan->cells;
    const uint32_t *due = table->marks[tile].due;
    uint64_t *news = news_of(table, tile);
    uint32_t *visited = table->visited.items, *next = table->next.items;
    size_t count = table->visited.count;
    for (int row = 1; row < TILE_SPAN - 1; row += 2) {
        uint64_t changed = 0, flipped = 0;
        for (uint64_t bits = due[row] | (uint64_t)due[row + 1] << TILE_SPAN; bits; bits &= bits - 1) {
            int bit = __builtin_ctzll(bits);
            uint32_t address = address_of(tile, bit, row);
            const struct memo *memo = recall(table, loan, mask, cells + address);
            if (!memo)
                return false;
            visited[count] = address;
            next[count++] = memo->next;
            changed |= (uint64_t)memo->changes << bit;
            flipped |= (uint64_t)memo->flips << bit;
        }
        news[row] = (uint32_t)changed | flipped << FLIPPED;
        news[row + 1] = changed >> TILE_SPAN | (flipped >> TILE_SPAN) << FLIPPED;
    }
    table->visited.count = count;
    return true;
}

/* It can be called again, if a generation fails. */
bool rule_table_find_next(struct rule_table *table, struct loan *loan)
{
    table->visited.count = 0;
    for (size_t i = 0; i < table->awake.count; i++)
        if (!visit_tile(table, loan, table->awake.items[i]))
            return false;
    return true;
}

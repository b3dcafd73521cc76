/* The next state of each cell that is due.
 *
 * A walk is a chain of look-ups, each waiting for the one before. A pattern that was designed meets
 * few neighbourhoods, over and over, so the outcomes of recent walks are kept in a hash table.
 */
#include "changes.h"

#include <string.h>

/* Each word starts a byte too far west. A byte too far east could lie past the last tile. */
static struct block block_round(const uint8_t *cell)
{
    uint32_t above, level, below;
    memcpy(&above, cell - 2 - TILE_SPAN, sizeof above);
    memcpy(&level, cell - 2, sizeof level);
    memcpy(&below, cell - 2 + TILE_SPAN, sizeof below);
    return (struct block){above | (uint64_t)below << 32, level};
}

static struct memo *memo_for(struct changes *changes, struct block block)
{
    /* A shift of half a byte more keeps the low bits of the three rows' states apart. */
    uint64_t folded = block.outer + ((uint64_t)block.level << 20);
    return &changes->memos[folded * 0x9e3779b97f4a7c15u >> (64 - MEMO_BITS)];
}

void changes_prepare_memos(struct changes *changes)
{
    uint8_t rows[3 * TILE_SPAN] = {0}, *cell = rows + TILE_SPAN + TILE_SPAN / 2;
    for (int place = 0; place < changes->places; place++)
        cell[changes->distances[place]] = UINT8_MAX;
    changes->mask = block_round(cell);
    /* An unused memo is all zeros, and so would pass for that of an empty block. */
    memo_for(changes, (struct block){0})->outer = UINT64_MAX;
}

/* Returns the cell's next state, or -1 if Python was asked for it and failed. */
static int walk(const struct changes *changes, struct loan *loan, const uint8_t *cell)
{
    size_t node = changes->root;
    for (int place = 0; place < changes->places; place++)
        node = loan->links[node + cell[changes->distances[place]]];
    if (node)
        return (int)node - 1;
    uint8_t neighbourhood[MOST_PLACES];
    for (int place = 0; place < changes->places; place++)
        neighbourhood[place] = cell[changes->distances[place]];
    return loan->outcome(loan, neighbourhood, changes->places);
}

bool changes_find_next(struct changes *changes, struct loan *loan)
{
    const struct block mask = changes->mask;
    const struct list due = changes->due;
    const uint8_t *cells = loan->cells;
    uint32_t *next = changes->next.items;
    uint64_t *news = changes->news;
    for (size_t i = 0; i < due.count; i++) {
        uint32_t address = due.items[i];
        const uint8_t *cell = cells + address;
        struct block block = block_round(cell);
        block.outer &= mask.outer;
        block.level &= mask.level;
        struct memo *memo = memo_for(changes, block);
        if (__builtin_expect(memo->outer != block.outer || memo->level != block.level, false)) {
            int state = walk(changes, loan, cell);
            if (state < 0)
                return false;
            *memo = (struct memo){block.outer, block.level, (uint8_t)state, state != *cell, !state != !*cell};
        }
        next[i] = memo->next;
        /* To mark twice does no harm, so a generation that fails later can be tried again. */
        uint64_t marks = memo->changes | (uint64_t)memo->flips << FLIPPED;
        news[address / TILE_SPAN] |= marks << address % TILE_SPAN;
    }
    return true;
}

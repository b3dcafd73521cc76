/* A rule table, stepped only near what changed.
 *
 * A cell whose neighbourhood is as it was a generation ago will do as it did then, which was to
 * stay. So a generation visits only the cells that are due, and then marks every cell that can see
 * one that changed. engines/states/tiles.py explains where the cells lie, and core/rules/diagram.py how a
 * walk finds a cell's next state. Python owns both, and is asked when either must grow.
 *
 * Beside its bytes, a row of a tile has a word of bits for the cells that changed and another for
 * those that live. Shifting the first gives the cells that are due, a row at a time and in order.
 * The second gives the counts. A list with a mark for each cell would be simpler, but each entry
 * would wait for the one before, and that was over twice as slow.
 *
 * Nothing is written until all that can fail has been done, so a failure leaves the generation whole.
 */
#pragma once

#include "../plane/sparse.h"

enum { TILE_SPAN = 32, TILE_AREA = TILE_SPAN * TILE_SPAN, MOST_PLACES = 9 };
enum { UNLINKED = 0, DEAD_EDGE = -1 };
enum { MEMO_BITS = 14 }; /* Golly's patterns are no faster with more. */
enum { FLIPPED = 32 }; /* how far up a row's news has the cells that were born or killed */

struct record {
    int64_t x, y;
    int32_t width, height;
    int32_t beside[9]; /* in reading order, with the tile itself in the middle */
};

/* What Python lends for one call. Either function may fail, and `link` may move the tiles. */
struct loan {
    uint8_t *cells;
    const struct record *records;
    size_t tiles;
    const uint32_t *links;
    bool (*link)(struct loan *loan, uint32_t tile, int direction);
    int (*outcome)(struct loan *loan, const uint8_t *neighbourhood, int count); /* or -1 */
};

static inline uint32_t address_of(size_t tile, int column, int row)
{
    return (uint32_t)(tile * TILE_AREA + (size_t)(row * TILE_SPAN + column));
}

/* In all masks, bit x of word y is for the byte at column x and row y of the tile. */
struct marks {
    uint32_t live[TILE_SPAN];    /* without the rim */
    uint32_t due[TILE_SPAN];     /* to be visited in the next generation */
    uint32_t seen[TILE_SPAN];    /* live at the last look */
    uint16_t spills;             /* a bit for each direction in which a change must be copied */
    bool is_awake, is_disturbed; /* whether it is on those lists */
};

struct list {
    uint32_t *items;
    size_t count, room;
};

/* The bytes round a cell, as words: the rows above and below it, and its own. */
struct block {
    uint64_t outer;
    uint32_t level;
};

/* What became of a cell in some block. It starts as a block does, and uses what would be padding. */
struct memo {
    uint64_t outer;
    uint32_t level;
    uint8_t next;
    bool changes, flips;
};

struct rule_table {
    int places, distances[MOST_PLACES];
    uint32_t root;
    bool has_births;      /* If not, no empty cell is ever due. */
    uint64_t ticks, work; /* `work` counts the cells visited */

    size_t tiles, tile_room;
    struct marks *marks;   /* for each tile */
    uint64_t *news;        /* for each row: the cells that changed, then those born or killed */
    struct list visited;   /* the addresses of the cells that were due */
    struct list next;      /* the next state of each of those */
    struct list awake;     /* the tiles that have a cell that is due */
    struct list disturbed; /* the tiles that have been awake since the last look */

    bool has_fingerprint; /* It is kept up only once it has been asked for. */
    uint64_t fingerprint;
    int64_t population; /* at the last look */
    struct bounds bounds; /* of the looks so far */

    struct block mask; /* the bytes of a block that the rule reads */
    struct memo memos[1 << MEMO_BITS];
};

static inline uint64_t *news_of(const struct rule_table *table, size_t tile)
{
    return table->news + tile * TILE_SPAN;
}

/* What a generation now costs, in cells visited. */
static inline size_t rule_table_work(const struct rule_table *table)
{
    return table->awake.count ? table->visited.count + TILE_SPAN * table->awake.count : 0;
}

/* Makes every cell due. It and a tick return false if memory or the loan fails. */
bool rule_table_start(struct rule_table *table, const struct loan *loan);
bool rule_table_tick(struct rule_table *table, struct loan *loan);
void rule_table_free(struct rule_table *table);

/* The parts that have files of their own. The second fills `visited`, `next` and `news`. */
void rule_table_prepare_memos(struct rule_table *table);
bool rule_table_find_next(struct rule_table *table, struct loan *loan);
void rule_table_update_fingerprint(struct rule_table *table, const struct loan *loan);

uint64_t rule_table_fingerprint(struct rule_table *table, const struct loan *loan);

/* Brings `population` and `bounds` up to date, and returns the births since the look before. */
int64_t rule_table_look(struct rule_table *table, const struct loan *loan, bool restarts_bounds);

/* The unbounded plane as a map of small patches, whose cost follows the cells that are changing.
 *
 * A patch is 24x24 cells. With a halo of 4 from its neighbours it makes a 32x32 window, which is
 * stepped 4 generations, a pass, without leaving the registers. A patch is due only if its window
 * changed in the pass before, so still lifes and blinkers sleep, and so does empty space.
 *
 * - The map stands at a whole number of passes. The generations between, which `phase` counts, are
 *   worked out by whatever looks at them.
 * - A patch that is not due is the same in both its buffers.
 * - A patch that is absent is empty in every phase.
 */
#pragma once

#include "../kernel/kernel.h"

enum { SIDE = 24, PASS = 4, OWN_COLUMNS = 0x0FFFFFF0 };
enum {
    LAP = 12,         /* generations: a multiple of the period of nearly all that Life leaves */
    MOST_LAPS = 512,  /* in the longest period that is looked for */
    ISLAND_REACH = 2, /* Two cells further apart than this have no neighbour in common. */
};

/* Row r of a window is lane r / 4 of vector r % 4, so the rows above and below are mostly in the
 * same lane of another vector. A patch's own cells are in lanes 1 to 6, under OWN_COLUMNS. */
struct square {
    _Alignas(32) uint32_t rows[4][8];
};

/* The neighbours, in reading order. */
enum { NW, N, NE, W, E, SW, S, SE, DIRECTIONS };

static inline int opposite(int direction) { return SE - direction; }

/* A patch's cells after each tick of a pass. */
struct pass_counts {
    uint16_t populations[PASS], births[PASS];
};

struct patch {
    /* In these two, lanes 0 and 7 repeat lanes 6 and 1: where the neighbours will want them. */
    struct square buffers[2];
    struct patch *near[DIRECTIONS + 1]; /* the last is itself */
    uint64_t due_in; /* the last pass that it was listed for */
    uint8_t absent, woken; /* a bit for each direction; `woken` by its last pass */
    bool has_changed;
    int64_t x, y;           /* of its top left cell */
    struct pass_counts counts; /* of its last pass, while each generation is being tallied */
    uint16_t sampled;          /* its population, while waiting for calm */
    struct square seen;        /* by the last look, or at any time in a sweep */
    struct square start;       /* at the beginning of a sweep */
};

struct bounds {
    int64_t left, top, right, bottom; /* all inside it; left > right if it is empty */
};
#define NO_BOUNDS ((struct bounds){INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN})

struct sparse {
    struct patch nothing; /* stands for each absent neighbour */
    struct rule rule;
    const struct patch_kernel *kernel;
    uint64_t passes, ticks, work; /* `work` counts patches stepped */
    unsigned phase;
    bool is_full;     /* a patch that it needs would not fit, so it cannot go on */
    bool is_watching; /* `seen` is in use, and must outlive a collection */
    bool is_ahead;    /* a tally has already stepped the patches that are due */

    struct patch **all, **due, **due_next; /* each has room for `capacity` and one */
    size_t count, due_count;
    size_t allocated; /* past `count`, `all` holds spare patches */
    size_t capacity, most, collect_at;
    struct patch **index; /* open addressing, by place */
    size_t slots;
};

struct patch_kernel {
    /* Steps those that are due into their other buffers, and notes what each has woken. */
    void (*pass)(struct sparse *sparse);
    /* A patch's own cells at the map's pass, and at each of the next `ticks` generations. */
    void (*look_ahead)(const struct sparse *sparse, const struct patch *patch, unsigned ticks,
                       struct square cells[]);
    /* Does for some patches what `pass` would, renews their `counts`, and adds the change in
     * those to the `totals` of each tick. */
    void (*counted_pass)(const struct sparse *sparse, struct patch **patches, size_t count,
                         struct count totals[PASS]);
    /* Steps a window that is no patch's, for HashLife. Each tick spoils one more ring of cells. */
    void (*tick_square)(const struct rule *rule, struct square *cells, unsigned ticks);
    struct count (*count)(const struct square *cells, const struct square *before);
};

/* A patch's cells at the map's pass. */
static inline struct square *present_cells(const struct sparse *sparse, struct patch *patch)
{
    return &patch->buffers[sparse->passes & 1];
}

/* Compares two places in reading order, as qsort wants. */
static inline int compare_places(int64_t x, int64_t y, int64_t other_x, int64_t other_y)
{
    if (y != other_y)
        return (y > other_y) - (y < other_y);
    return (x > other_x) - (x < other_x);
}

static inline uint32_t *own_row(struct square *square, unsigned y)
{
    return &square->rows[y % 4][1 + y / 4];
}

static inline bool is_blank(const struct square *square)
{
    uint32_t any = 0;
    for (int k = 0; k < 4; k++)
        for (int lane = 0; lane < 8; lane++)
            any |= square->rows[k][lane];
    return !any;
}

/* Which neighbours have these cells in their halos. Each mask has a bit for each lane with a cell:
 * anywhere, in the first four columns, and in the last four. */
static inline unsigned directions_of(unsigned any, unsigned west, unsigned east)
{
    unsigned north = (west >> 1 & 1) | (any & 2) | (east & 2) << 1;
    unsigned south = (west >> 6 & 1) | (any >> 5 & 2) | (east >> 4 & 4);
    return north << NW | (west != 0) << W | (east != 0) << E | south << SW;
}

/* sparse.c: the map */

struct sparse *sparse_new(const struct rule *rule, const struct kernel *kernel, size_t max_bytes);
void sparse_free(struct sparse *sparse);

/* To load: clear, add the cells, and touch each patch that has changed. `cells` is up to 64 of a
 * row, from x,y on. sparse_add returns the last patch that it changed. */
void sparse_clear(struct sparse *sparse);
struct patch *sparse_add(struct sparse *sparse, int64_t x, int64_t y, uint64_t cells);
void sparse_touch(struct sparse *sparse, struct patch *patch);
void sparse_touch_all(struct sparse *sparse);

/* Takes a cell out of what the last look saw. Returns false if it was not there. */
bool sparse_cross_off(struct sparse *sparse, int64_t x, int64_t y);

/* Stops early once it is full, or once `work` reaches `deadline`. Returns the generations run. */
uint64_t sparse_advance(struct sparse *sparse, uint64_t generations, uint64_t deadline);

/* sparse_query.c: what it holds */

void join_bounds(struct bounds *bounds, struct bounds other);

struct look {
    struct count count; /* births are against the look before */
    struct bounds bounds;
    size_t patches; /* that are not empty */
};

/* Sets each patch's `seen` to the present generation. */
struct look sparse_look(struct sparse *sparse);

/* What the last look saw: as the packed rows of its bounds, or as runs in reading order, each an x,
 * a y and a length. With no `runs`, only counts them. */
void sparse_paint(struct sparse *sparse, struct bounds bounds, uint64_t *words);
size_t sparse_runs(struct sparse *sparse, int64_t *runs);

/* A count after each stride, and the bounds of them all. Returns how many it made, which is fewer
 * than `rows` once `work` reaches `deadline` or the patches number `crowded`. */
size_t sparse_tally(struct sparse *sparse, uint64_t stride, size_t rows, uint64_t deadline,
                    size_t crowded, struct count *counts, struct bounds *bounds);

/* islands.c: its parts */

/* Runs whole passes, noting every cell that lives. Returns how many, which is fewer once `work`
 * reaches `deadline`. With `is_new`, it first goes on to a whole pass, and a sweep begins there. */
uint64_t sparse_sweep(struct sparse *sparse, bool is_new, uint64_t passes, uint64_t deadline);

struct cell {
    int32_t x, y;
};

/* Starts as all zeros. */
struct islands {
    struct island {
        int64_t x, y;        /* its corner, when the sweep began */
        size_t first, count; /* its `cells` then, from that corner, in reading order */
        struct bounds swept;
        int dx, dy; /* how far the corner has moved */
    } *list;
    struct cell *cells;
    struct piece *pieces; /* scratch */
    size_t count, cell_count, piece_count, capacity, cell_capacity, piece_capacity;
    int window; /* the generations of the sweep, which only sparse_settle notes */
};

/* Ends a sweep. Cells of it that lie within 2 of each other are one island, so no island has had any
 * effect on another. Returns false if memory runs out, which sets `is_full`, or if `must_repeat` and
 * some island is not now the same shape. */
bool sparse_islands(struct sparse *sparse, bool must_repeat, struct islands *islands);
void islands_free(struct islands *islands);

/* lifespan.c: since when it has been those parts */

/* The cells at a whole pass. */
struct moment {
    uint64_t ticks;
    struct scrap *scraps;
    size_t count, capacity;
};

/* Starts as all zeros, and then `first` and `before_change` are set to the first generation. */
struct history {
    struct moment first;
    struct moment before_change; /* the last sample whose population the next one did not have */
    struct moment latest;
    uint64_t steady_for; /* generations since the last sample unlike the one a window later */
};

/* An island in each generation of its own period, from the corner that it has in the first. */
struct film {
    struct phase {
        const struct cell *cells;
        size_t count;
    } *phases;
    int period;
};

/* If memory runs out, the first sets `is_full` and the second returns false. */
void sparse_remember(struct sparse *sparse, struct moment *moment);
bool moment_add(struct moment *moment, int64_t x, int64_t y, const struct square *cells);
void history_free(struct history *history);

/* Takes a map that sparse_settle has just settled back to its lifespan. Each island has a film. */
void sparse_go_to_lifespan(struct sparse *sparse, const struct history *history,
                           const struct islands *islands, const struct film *films);

/* settle.c: runs until it is islands that come again in some laps and whose paths never meet, and
 * gives them as they were that window ago. Returns false if it runs out of generations or of budget.
 * `history` is NULL unless the lifespan will be wanted. */
bool sparse_settle(struct sparse *sparse, uint64_t generations, uint64_t deadline,
                   struct islands *islands, struct history *history);

/* The lifespan of a pattern that settle.c has just settled. sparse.h declares these.
 *
 * Run backwards, each on its own, the islands give a guess at every earlier generation, and the
 * lifespan is the generation after the last wrong guess. analysis/settling/lifespan.py says more, and has
 * the general way, which runs the pattern again from its start.
 *
 * Here that run is spared. Guesses that are whole laps apart have the same population. So when two
 * of settle.c's samples differ, the guess at one of them is wrong, and the lifespan is later than
 * the first. It keeps the cells of the last such sample, and only what follows is compared.
 *
 *     samples    |     |     |     |     |     | | | |
 *     population 93    120   87    74    66    66 ...
 *                                  ^ kept   ^ lifespan ^ islands
 */
#include "sparse.h"

/* A square's bytes, since realloc does not align memory as a square must be. */
struct scrap {
    int64_t x, y;
    char cells[sizeof(struct square)];
};

bool moment_add(struct moment *moment, int64_t x, int64_t y, const struct square *cells)
{
    if (moment->count == moment->capacity) {
        size_t capacity = larger(64, 2 * moment->capacity);
        struct scrap *scraps = realloc(moment->scraps, capacity * sizeof *scraps);
        if (!scraps)
            return false;
        moment->scraps = scraps;
        moment->capacity = capacity;
    }
    struct scrap *scrap = &moment->scraps[moment->count++];
    scrap->x = x;
    scrap->y = y;
    memcpy(scrap->cells, cells, sizeof *cells);
    return true;
}

void sparse_remember(struct sparse *sparse, struct moment *moment)
{
    moment->ticks = sparse->ticks;
    moment->count = 0;
    for (size_t i = 0; i < sparse->count; i++) {
        struct patch *patch = sparse->all[i];
        const struct square *cells = present_cells(sparse, patch);
        if (!is_blank(cells) && !moment_add(moment, patch->x, patch->y, cells))
            sparse->is_full = true;
    }
}

void history_free(struct history *history)
{
    free(history->before_change.scraps);
    free(history->latest.scraps);
}

static void go_back_to(struct sparse *sparse, const struct moment *moment)
{
    sparse_clear(sparse);
    sparse->ticks = moment->ticks;
    for (size_t i = 0; i < moment->count; i++) {
        const struct scrap *scrap = &moment->scraps[i];
        struct square cells;
        memcpy(&cells, scrap->cells, sizeof cells);
        for (unsigned y = 0; y < SIDE; y++)
            if (*own_row(&cells, y))
                sparse_add(sparse, scrap->x, scrap->y + y, *own_row(&cells, y) >> PASS);
    }
    sparse_touch_all(sparse);
}

static struct bounds swept_in(const struct island *island, int64_t lap)
{
    struct bounds swept = island->swept;
    int64_t dx = lap * island->dx;
    int64_t dy = lap * island->dy;
    return (struct bounds){swept.left + dx, swept.top + dy, swept.right + dx, swept.bottom + dy};
}

static bool are_in_reach(struct bounds a, struct bounds b)
{
    return a.left <= b.right + ISLAND_REACH && b.left <= a.right + ISLAND_REACH &&
           a.top <= b.bottom + ISLAND_REACH && b.top <= a.bottom + ISLAND_REACH;
}

/* Islands that keep pace were seen to stay apart for a lap, and so they do in every lap. */
static bool may_meet(const struct islands *islands, int64_t lap)
{
    const struct island *end = islands->list + islands->count;
    for (const struct island *ship = islands->list; ship < end; ship++) {
        if (!ship->dx && !ship->dy)
            continue;
        for (const struct island *other = islands->list; other < end; other++) {
            bool keeps_pace = ship->dx == other->dx && ship->dy == other->dy;
            if (!keeps_pace && are_in_reach(swept_in(ship, lap), swept_in(other, lap)))
                return true;
        }
    }
    return false;
}

/* Whether the map holds the islands as they are in one phase of a lap, and nothing else. */
static bool is_guess_right(struct sparse *sparse, const struct islands *islands,
                           const struct film *films, int64_t lap, int phase)
{
    size_t population = 0;
    for (size_t i = 0; i < islands->count; i++)
        population += films[i].phases[phase].count;
    if (population != (size_t)sparse_look(sparse).count.population)
        return false;
    for (size_t i = 0; i < islands->count; i++) {
        const struct island *island = &islands->list[i];
        const struct phase *guess = &films[i].phases[phase];
        int64_t x = island->x + lap * island->dx;
        int64_t y = island->y + lap * island->dy;
        for (size_t k = 0; k < guess->count; k++)
            if (!sparse_cross_off(sparse, x + guess->cells[k].x, y + guess->cells[k].y))
                return false;
    }
    return true;
}

void sparse_go_to_lifespan(struct sparse *sparse, const struct history *history,
                           const struct islands *islands, const struct film *films)
{
    const struct moment *start = &history->before_change;
    int64_t laps = (int64_t)((sparse->ticks - LAP - start->ticks) / LAP);
    uint64_t generation = start->ticks;
    uint64_t lifespan = generation;
    bool must_be_right = false;
    go_back_to(sparse, start);
    for (int64_t lap = -laps; lap < 0 && !sparse->is_full; lap++) {
        bool are_apart = !may_meet(islands, lap);
        for (int phase = 0; phase < LAP; phase++, generation++) {
            if (!must_be_right) {
                sparse_advance(sparse, generation - sparse->ticks, UINT64_MAX);
                if (!is_guess_right(sparse, islands, films, lap, phase))
                    lifespan = generation + 1;
            }
            /* While the islands are apart, a right guess is followed by a right one. */
            must_be_right = are_apart && lifespan <= generation;
        }
    }
    if (sparse->is_full)
        return;
    if (sparse->ticks > lifespan)
        go_back_to(sparse, start);
    sparse_advance(sparse, lifespan - sparse->ticks, UINT64_MAX);
}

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
 *
 * If the islands took several laps to come again, the same holds of samples that far apart. No cells
 * were kept of those, so the run is made again, but with nothing compared until then.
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
    free(history->first.scraps);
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

static struct bounds swept_in(const struct island *island, int64_t sweep)
{
    struct bounds swept = island->swept;
    int64_t dx = sweep * island->dx;
    int64_t dy = sweep * island->dy;
    return (struct bounds){swept.left + dx, swept.top + dy, swept.right + dx, swept.bottom + dy};
}

static bool are_in_reach(struct bounds a, struct bounds b)
{
    return a.left <= b.right + ISLAND_REACH && b.left <= a.right + ISLAND_REACH &&
           a.top <= b.bottom + ISLAND_REACH && b.top <= a.bottom + ISLAND_REACH;
}

/* Islands that keep pace were seen to stay apart for a sweep, and so they do in every one. */
static bool may_meet(const struct islands *islands, int64_t sweep)
{
    const struct island *end = islands->list + islands->count;
    for (const struct island *ship = islands->list; ship < end; ship++) {
        if (!ship->dx && !ship->dy)
            continue;
        for (const struct island *other = islands->list; other < end; other++) {
            bool keeps_pace = ship->dx == other->dx && ship->dy == other->dy;
            if (!keeps_pace && are_in_reach(swept_in(ship, sweep), swept_in(other, sweep)))
                return true;
        }
    }
    return false;
}

static int64_t rounded_down(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0);
}

static const struct phase *phase_at(const struct film *film, int64_t elapsed)
{
    return &film->phases[elapsed - film->period * rounded_down(elapsed, film->period)];
}

/* Whether the map holds the islands as they are some time after their sweep began, and no more. */
static bool is_guess_right(struct sparse *sparse, const struct islands *islands,
                           const struct film *films, int64_t elapsed)
{
    size_t population = 0;
    for (size_t i = 0; i < islands->count; i++)
        population += phase_at(&films[i], elapsed)->count;
    if (population != (size_t)sparse_look(sparse).count.population)
        return false;
    for (size_t i = 0; i < islands->count; i++) {
        const struct island *island = &islands->list[i];
        const struct phase *guess = phase_at(&films[i], elapsed);
        int64_t whole_periods = films[i].period * rounded_down(elapsed, films[i].period);
        int64_t x = island->x + island->dx * whole_periods / islands->window;
        int64_t y = island->y + island->dy * whole_periods / islands->window;
        for (size_t k = 0; k < guess->count; k++)
            if (!sparse_cross_off(sparse, x + guess->cells[k].x, y + guess->cells[k].y))
                return false;
    }
    return true;
}

void sparse_go_to_lifespan(struct sparse *sparse, const struct history *history,
                           const struct islands *islands, const struct film *films)
{
    int window = islands->window;
    uint64_t swept_from = sparse->ticks - (uint64_t)window;
    const struct moment *start = window == LAP ? &history->before_change : &history->first;
    uint64_t lifespan = start->ticks;
    if (window > LAP && sparse->ticks - start->ticks > history->steady_for)
        lifespan = sparse->ticks - history->steady_for;
    bool must_be_right = false;
    go_back_to(sparse, start);
    int64_t elapsed = -(int64_t)(swept_from - lifespan);
    for (int64_t sweep = rounded_down(elapsed, window); sweep < 0 && !sparse->is_full; sweep++) {
        bool are_apart = !may_meet(islands, sweep);
        for (; elapsed < (sweep + 1) * window; elapsed++) {
            uint64_t generation = swept_from + (uint64_t)elapsed;
            if (!must_be_right) {
                sparse_advance(sparse, generation - sparse->ticks, UINT64_MAX);
                if (!is_guess_right(sparse, islands, films, elapsed))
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

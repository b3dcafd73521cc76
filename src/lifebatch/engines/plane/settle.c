/* The quick way to a soup's end, for when all that it leaves has a period that divides 12.
 * sparse.h declares it, and analysis/settling/search.py has the general way.
 */
#include "sparse.h"

enum {
    CONFIRMATIONS = 3, /* equal populations, before it is worth looking for a proof */
    GLIDER_CELLS = 5,
    MOST_ESCAPED = 64,
    LEAD = 16 + 2 * (SIDE - 1), /* over the corner of another patch, along a diagonal */
};

/* In B3/S23 nothing advances along a diagonal faster than a glider. One that leads everything else
 * on its own diagonal is therefore never touched, and is set aside until the run ends. */
struct escaped {
    size_t count;
    struct glider {
        struct square cells;
        struct patch *patch;
        int64_t x, y;
        int dx, dy, progress; /* from the corner of its patch that it flies away from, at least */
        uint64_t ticks;
    } gliders[MOST_ESCAPED];
};

struct place {
    int64_t x, y;
};

static int64_t sample(struct sparse *sparse, uint64_t since_pass)
{
    int64_t population = 0;
    for (size_t i = 0; i < sparse->count; i++) {
        struct patch *patch = sparse->all[i];
        const struct square *cells = present_cells(sparse, patch);
        if (patch->due_in >= since_pass)
            patch->sampled = (uint16_t)sparse->kernel->count(cells, cells).population;
        population += patch->sampled;
    }
    return population;
}

static bool is_lone_glider(struct sparse *sparse, struct patch *patch, struct glider *glider)
{
    for (int d = 0; d < DIRECTIONS; d++)
        if (patch->near[d]->sampled)
            return false;
    struct square cells[PASS + 1];
    sparse->kernel->look_ahead(sparse, patch, PASS, cells);
    if (sparse->kernel->count(&cells[PASS], &cells[PASS]).population != GLIDER_CELLS)
        return false;
    unsigned top = 0, later_top = 0;
    while (!*own_row(&cells[0], top))
        top++;
    while (!*own_row(&cells[PASS], later_top))
        later_top++;
    /* A pass moves a glider one cell along a diagonal, so each of its rows comes again, shifted. */
    int dx = *own_row(&cells[PASS], later_top) > *own_row(&cells[0], top) ? 1 : -1;
    int found = 0;
    for (unsigned y = 0; y < 3 && larger(top, later_top) + y < SIDE; y++) {
        uint32_t row = *own_row(&cells[0], top + y);
        if (*own_row(&cells[PASS], later_top + y) == (dx > 0 ? row << 1 : row >> 1))
            found += __builtin_popcount(row);
    }
    int dy = (int)(later_top - top);
    int x = __builtin_ctz(*own_row(&cells[0], top)) - PASS;
    int progress = (dx > 0 ? x : SIDE - 1 - x) + (dy > 0 ? (int)top : SIDE - 1 - (int)top) - 4;
    *glider = (struct glider){cells[0], patch, patch->x, patch->y, dx, dy, progress, sparse->ticks};
    return found == GLIDER_CELLS && (dy == 1 || dy == -1);
}

/* Others that fly the same way do not count: each is either far behind it, or as safe as it is. */
static bool leads(const struct sparse *sparse, const struct glider *glider,
                  const struct glider *others, const struct glider *end)
{
    for (size_t i = 0; i < sparse->count; i++) {
        const struct patch *patch = sparse->all[i];
        int64_t ahead = glider->dx * (glider->x - patch->x) + glider->dy * (glider->y - patch->y);
        if (!patch->sampled || ahead + glider->progress >= LEAD)
            continue;
        const struct glider *other = others;
        while (other < end && other->patch != patch)
            other++;
        if (other == end || other->dx != glider->dx || other->dy != glider->dy)
            return false;
    }
    return true;
}

static void set_gliders_aside(struct sparse *sparse, struct escaped *escaped)
{
    struct glider *first = escaped->gliders + escaped->count, *end = first;
    for (size_t i = 0; i < sparse->due_count && end < escaped->gliders + MOST_ESCAPED; i++)
        if (sparse->due[i]->sampled == GLIDER_CELLS && is_lone_glider(sparse, sparse->due[i], end))
            end++;
    bool is_free[MOST_ESCAPED];
    for (struct glider *glider = first; glider < end; glider++)
        is_free[glider - first] = leads(sparse, glider, first, end);
    for (struct glider *glider = first; glider < end; glider++)
        if (is_free[glider - first]) {
            memset(present_cells(sparse, glider->patch), 0, sizeof(struct square));
            sparse_touch(sparse, glider->patch);
            escaped->gliders[escaped->count++] = *glider;
        }
}

/* Where the corner of its square has flown to by now. */
static struct place place_of(const struct sparse *sparse, const struct glider *glider)
{
    int64_t steps = (int64_t)(sparse->ticks - glider->ticks) / PASS;
    return (struct place){glider->x + glider->dx * steps, glider->y + glider->dy * steps};
}

static void put_gliders_back(struct sparse *sparse, struct escaped *escaped)
{
    while (escaped->count) {
        struct glider *glider = &escaped->gliders[--escaped->count];
        struct place place = place_of(sparse, glider);
        int64_t left = place.x - PASS, top = place.y;
        struct patch *patches[GLIDER_CELLS];
        int count = 0;
        for (unsigned y = 0; y < SIDE; y++)
            for (uint32_t row = *own_row(&glider->cells, y); row; row &= row - 1)
                patches[count++] = sparse_add(sparse, left + __builtin_ctz(row), top + y, 1);
        for (int i = 0; i < count && !sparse->is_full; i++)
            if (!i || patches[i] != patches[i - 1])
                sparse_touch(sparse, patches[i]);
    }
}

static void remember(struct sparse *sparse, const struct escaped *escaped, struct moment *moment)
{
    sparse_remember(sparse, moment);
    for (size_t i = 0; i < escaped->count; i++) {
        const struct glider *glider = &escaped->gliders[i];
        struct place place = place_of(sparse, glider);
        if (!moment_add(moment, place.x, place.y, &glider->cells))
            sparse->is_full = true;
    }
}

/* The two change places, so that the older one's memory is used again. */
static void note_change(struct history *history)
{
    struct moment older = history->before_change;
    history->before_change = history->latest;
    history->latest = older;
}

/* Runs until the population seems to repeat, which is not before `earliest`, or until `last`. */
static bool calm(struct sparse *sparse, uint64_t earliest, uint64_t last, uint64_t deadline,
                 struct history *history)
{
    struct escaped escaped;
    escaped.count = 0;
    int64_t before = sample(sparse, 0);
    int equals = 0;
    while ((equals < CONFIRMATIONS || sparse->ticks < earliest) && sparse->due_count) {
        /* A sample is dear, so they are few while the population is still changing. */
        uint64_t stride = equals ? LAP : 3 * LAP;
        uint64_t since = sparse->passes;
        if (sparse->ticks + stride > last || sparse->work >= deadline || sparse->is_full)
            break;
        if (history)
            remember(sparse, &escaped, &history->latest);
        sparse_advance(sparse, stride, UINT64_MAX);
        int64_t population = sample(sparse, since) + GLIDER_CELLS * (int64_t)escaped.count;
        equals = population == before ? equals + 1 : 0;
        before = population;
        if (history && !equals)
            note_change(history);
        if (sparse->rule.logic == LIFE && !equals)
            set_gliders_aside(sparse, &escaped);
    }
    bool is_calm = !sparse->due_count || (equals >= CONFIRMATIONS && sparse->ticks >= earliest);
    put_gliders_back(sparse, &escaped);
    return is_calm && !sparse->is_full;
}

/* Narrows the laps in which one span, moving by `speed` a lap, is within reach of another. */
static void narrow(double laps[2], double low, double high, double other_low, double other_high,
                   int speed)
{
    double least = other_low - high - ISLAND_REACH, most = other_high - low + ISLAND_REACH;
    if (!speed) {
        laps[1] = least <= 0 && 0 <= most ? laps[1] : -1;
        return;
    }
    double entry = (speed > 0 ? least : most) / speed, exit = (speed > 0 ? most : least) / speed;
    laps[0] = entry > laps[0] ? entry : laps[0];
    laps[1] = exit < laps[1] ? exit : laps[1];
}

/* The last lap of some encounter that is still to come, or 0 if there is none. */
static double laps_to_wait(const struct islands *islands)
{
    const struct island *end = islands->list + islands->count;
    for (const struct island *a = islands->list; a < end; a++) {
        if (!a->dx && !a->dy)
            continue;
        for (const struct island *b = islands->list; b < end; b++) {
            if (a->dx == b->dx && a->dy == b->dy)
                continue;
            double laps[2] = {1, 1e30};
            narrow(laps, a->swept.left - a->x, a->swept.right - a->x, b->swept.left - a->x,
                   b->swept.right - a->x, a->dx - b->dx);
            narrow(laps, a->swept.top - a->y, a->swept.bottom - a->y, b->swept.top - a->y,
                   b->swept.bottom - a->y, a->dy - b->dy);
            if (laps[0] <= laps[1])
                return laps[1];
        }
    }
    return 0;
}

/* Past this, a double could not tell a near miss from a hit. */
static const int64_t HORIZON = INT64_C(1) << 40;

static bool is_near(int64_t place) { return -HORIZON <= place && place < HORIZON; }

static bool is_near_home(const struct sparse *sparse)
{
    for (size_t i = 0; i < sparse->count; i++)
        if (!is_near(sparse->all[i]->x) || !is_near(sparse->all[i]->y))
            return false;
    return true;
}

bool sparse_settle(struct sparse *sparse, uint64_t generations, uint64_t deadline,
                   struct islands *islands, struct history *history)
{
    if (generations < PASS + LAP || !is_near_home(sparse))
        return false;
    uint64_t first = sparse->ticks, earliest = 0, last = first + generations - LAP;
    sparse_advance(sparse, (PASS - sparse->phase) % PASS, UINT64_MAX);
    while (sparse->ticks <= last && calm(sparse, earliest, last, deadline, history)) {
        sparse_sweep(sparse, true, LAP / PASS, UINT64_MAX);
        /* The next try is after the islands have met, or else when the run is an eighth older. */
        double wait = LAP + (double)(sparse->ticks - first) / 8;
        if (sparse_islands(sparse, true, islands)) {
            wait = LAP * laps_to_wait(islands);
            if (wait == 0)
                return true;
        }
        earliest = wait < (double)generations ? sparse->ticks + (uint64_t)wait : last + 1;
        if (!sparse->due_count)
            break;
    }
    return false;
}

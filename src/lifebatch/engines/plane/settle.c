/* The quick way to a soup's end, for when all that it leaves comes again in a few laps.
 * sparse.h declares it, and analysis/settling/search.py has the general way.
 *
 * The population is sampled a lap apart, and the samples suggest how many laps that is. A sweep of
 * so many then proves it, or fails to.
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

/* The latest samples of the population. Both arrays are indexed by a number of laps. */
struct rhythm {
    unsigned most_laps, count;
    uint32_t ago[MOST_LAPS + 1];
    uint32_t equals[MOST_LAPS + 1]; /* samples in a row that equalled the one so long before */
};

static void record(struct rhythm *rhythm, int64_t population)
{
    if (rhythm->count <= rhythm->most_laps)
        rhythm->equals[rhythm->count++] = 0;
    memmove(rhythm->ago + 1, rhythm->ago, (rhythm->count - 1) * sizeof *rhythm->ago);
    uint32_t now = (uint32_t)population;
    rhythm->ago[0] = now;
    for (size_t laps = 1, count = rhythm->count; laps < count; laps++)
        rhythm->equals[laps] = rhythm->ago[laps] == now ? rhythm->equals[laps] + 1 : 0;
}

static uint32_t equals_at(const struct rhythm *rhythm, unsigned laps)
{
    return laps < rhythm->count ? rhythm->equals[laps] : 0;
}

/* The period of the population that has held for longest, or 0 if none is confirmed. */
static unsigned likeliest_laps(const struct rhythm *rhythm)
{
    unsigned likeliest = 0;
    uint32_t longest = CONFIRMATIONS - 1;
    for (unsigned laps = 1; laps < rhythm->count; laps++)
        if (rhythm->equals[laps] > longest) {
            longest = rhythm->equals[laps];
            likeliest = laps;
        }
    return likeliest;
}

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

/* Runs until the population seems to repeat, which is not before `earliest`, or until `last`.
 * Returns its period in laps, or 0 if it has none. */
static unsigned calm(struct sparse *sparse, uint64_t earliest, uint64_t last, uint64_t deadline,
                     struct rhythm *rhythm, struct history *history)
{
    struct escaped escaped;
    escaped.count = 0;
    bool is_life = sparse->rule.logic == LIFE;
    unsigned laps = 0;
    while (!laps && sparse->due_count) {
        /* A sample is dear beside Life's passes, so they are few while the population changes. */
        uint64_t stride = is_life && !equals_at(rhythm, 1) ? 3 * LAP : LAP;
        uint64_t since = sparse->passes;
        if (sparse->ticks + stride > last || sparse->work >= deadline || sparse->is_full)
            break;
        if (history)
            remember(sparse, &escaped, &history->latest);
        sparse_advance(sparse, stride, UINT64_MAX);
        record(rhythm, sample(sparse, since) + GLIDER_CELLS * (int64_t)escaped.count);
        bool has_changed = !equals_at(rhythm, 1);
        if (history && has_changed)
            note_change(history);
        if (is_life && has_changed)
            set_gliders_aside(sparse, &escaped);
        if (sparse->ticks >= earliest)
            laps = likeliest_laps(rhythm);
    }
    if (!sparse->due_count)
        laps = 1;
    put_gliders_back(sparse, &escaped);
    return sparse->is_full ? 0 : laps;
}

/* Sweeps for some laps. It gives up as soon as the population leaves its `period`, or if there are
 * no generations or no budget left for another lap. */
static bool sweep(struct sparse *sparse, unsigned laps, unsigned period, uint64_t last,
                  uint64_t deadline, struct rhythm *rhythm)
{
    for (unsigned lap = 0; lap < laps; lap++) {
        if (lap && (!equals_at(rhythm, period) || sparse->ticks > last || sparse->work >= deadline)) {
            sparse->is_watching = false;
            return false;
        }
        sparse_sweep(sparse, !lap, LAP / PASS, UINT64_MAX);
        record(rhythm, sample(sparse, 0));
    }
    return !sparse->is_full;
}

/* An object may take several of its population's periods to come again, as one that turns does. So
 * every second try is for a multiple: 1, 1, 2, 1, 3, 1, 4 and so on. */
static unsigned laps_to_try(const struct rhythm *rhythm, unsigned period, unsigned failures)
{
    unsigned laps = failures % 2 ? period : period * (1 + failures / 2);
    return laps <= rhythm->most_laps ? laps : period;
}

/* Narrows the sweeps in which one span, moving by `speed` a sweep, is within reach of another. */
static void narrow(double sweeps[2], double low, double high, double other_low, double other_high,
                   int speed)
{
    double least = other_low - high - ISLAND_REACH, most = other_high - low + ISLAND_REACH;
    if (!speed) {
        sweeps[1] = least <= 0 && 0 <= most ? sweeps[1] : -1;
        return;
    }
    double entry = (speed > 0 ? least : most) / speed, exit = (speed > 0 ? most : least) / speed;
    sweeps[0] = entry > sweeps[0] ? entry : sweeps[0];
    sweeps[1] = exit < sweeps[1] ? exit : sweeps[1];
}

/* The last sweep of some encounter that is still to come, or 0 if there is none. */
static double sweeps_to_wait(const struct islands *islands)
{
    const struct island *end = islands->list + islands->count;
    for (const struct island *a = islands->list; a < end; a++) {
        if (!a->dx && !a->dy)
            continue;
        for (const struct island *b = islands->list; b < end; b++) {
            if (a->dx == b->dx && a->dy == b->dy)
                continue;
            double sweeps[2] = {1, 1e30};
            narrow(sweeps, a->swept.left - a->x, a->swept.right - a->x, b->swept.left - a->x,
                   b->swept.right - a->x, a->dx - b->dx);
            narrow(sweeps, a->swept.top - a->y, a->swept.bottom - a->y, b->swept.top - a->y,
                   b->swept.bottom - a->y, a->dy - b->dy);
            if (sweeps[0] <= sweeps[1])
                return sweeps[1];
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
    /* Longer periods are so rare in Life's ash that looking for them would cost more than it saved. */
    struct rhythm rhythm;
    rhythm.most_laps = sparse->rule.logic == LIFE ? 1 : MOST_LAPS;
    rhythm.count = 0;
    record(&rhythm, sample(sparse, 0));
    unsigned failures = 0;
    while (sparse->ticks <= last) {
        unsigned period = calm(sparse, earliest, last, deadline, &rhythm, history);
        if (!period)
            break;
        bool is_asleep = !sparse->due_count;
        unsigned laps = is_asleep ? 1 : laps_to_try(&rhythm, period, failures);
        if (!sweep(sparse, laps, period, last, deadline, &rhythm))
            continue;
        /* The next try is after the islands have met, or else when the run is an eighth older. */
        double wait = LAP + (double)(sparse->ticks - first) / 8;
        if (sparse_islands(sparse, true, islands)) {
            islands->window = LAP * laps;
            wait = islands->window * sweeps_to_wait(islands);
            if (wait == 0) {
                if (history)
                    history->steady_for = LAP * ((uint64_t)equals_at(&rhythm, laps) + laps);
                return true;
            }
        } else {
            failures++;
        }
        earliest = wait < (double)generations ? sparse->ticks + (uint64_t)wait : last + 1;
        if (is_asleep)
            break;
    }
    return false;
}

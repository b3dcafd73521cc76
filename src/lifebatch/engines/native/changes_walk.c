/* The next state of each cell that is due. */
#include "changes.h"

enum { BATCH = 1024 };

/* Some of the due cells, few enough to stay in the cache. */
struct batch {
    const uint32_t *due;
    uint32_t *next;
    size_t count;
};

static int ask_for_outcome(const struct changes *changes, struct loan *loan, const uint8_t *cell)
{
    uint8_t neighbourhood[MOST_PLACES];
    for (int place = 0; place < changes->places; place++)
        neighbourhood[place] = cell[changes->distances[place]];
    return loan->outcome(loan, neighbourhood, changes->places);
}

/* Gives each cell its fate, and lists those that have none. Returns how many it listed.
 * They are gathered as bits first, since a branch for each cell would often be guessed wrongly. */
static size_t apply_fates(const struct changes *changes, const uint8_t *cells, struct batch batch,
                          uint32_t *undecided)
{
    size_t listed = 0;
    for (size_t first = 0; first < batch.count; first += 64) {
        uint64_t bits = 0;
        for (size_t i = first + 64 < batch.count ? first + 64 : batch.count; i-- > first;) {
            uint32_t fate = changes->fates[cells[batch.due[i]]];
            batch.next[i] = fate;
            bits = bits << 1 | fate / NO_FATE;
        }
        for (; bits; bits &= bits - 1)
            undecided[listed++] = (uint32_t)first + (uint32_t)__builtin_ctzll(bits);
    }
    return listed;
}

/* Each step of a walk waits for the one before, so a batch of walks go forward side by side. */
static bool walk(const struct changes *changes, struct loan *loan, struct batch batch)
{
    uint32_t undecided[BATCH], addresses[BATCH], nodes[BATCH];
    const uint8_t *cells = loan->cells;
    const uint32_t *links = loan->links;
    size_t count = apply_fates(changes, cells, batch, undecided);
    ptrdiff_t first = changes->distances[0];
    for (size_t i = 0; i < count; i++) {
        addresses[i] = batch.due[undecided[i]];
        nodes[i] = links[changes->root + (cells + addresses[i])[first]];
    }
    for (int place = 1; place < changes->places; place += 2) { /* There is an even number left. */
        ptrdiff_t one = changes->distances[place], other = changes->distances[place + 1];
        for (size_t i = 0; i < count; i++) {
            const uint8_t *cell = cells + addresses[i];
            nodes[i] = links[(size_t)links[(size_t)nodes[i] + cell[one]] + cell[other]];
        }
    }
    for (size_t i = 0; i < count; i++) {
        int state = nodes[i] ? (int)nodes[i] - 1 : ask_for_outcome(changes, loan, cells + addresses[i]);
        if (state < 0)
            return false;
        batch.next[undecided[i]] = (uint32_t)state;
    }
    return true;
}

/* To mark twice does no harm, so a generation that fails after this can be tried again. */
static void mark_news(uint64_t *news, const uint8_t *cells, struct batch batch)
{
    for (size_t i = 0; i < batch.count; i++) {
        uint32_t address = batch.due[i], before = cells[address], after = batch.next[i];
        uint64_t changed = before != after, flipped = !before != !after;
        news[address / TILE_SPAN] |= (changed | flipped << FLIPPED) << address % TILE_SPAN;
    }
}

bool changes_find_next(struct changes *changes, struct loan *loan)
{
    for (size_t first = 0; first < changes->due.count; first += BATCH) {
        size_t left = changes->due.count - first;
        struct batch batch = {changes->due.items + first, changes->next.items + first, left < BATCH ? left : BATCH};
        if (!walk(changes, loan, batch))
            return false;
        mark_news(changes->news, loan->cells, batch);
    }
    return true;
}

/* The cycle of a small grid, whose history is cheap to keep whole. dense.h declares it.
 *
 * Every 16th generation is kept. The first of those to equal an earlier one shows that the cycle
 * began within the 16 before that one, and that its period divides the distance between them.
 */
#include "dense.h"

enum { STRIDE = 16, MOST_KEPT = 1024 };

static void tick_copy(struct dense *dense, char *cells, size_t bytes)
{
    dense_load(dense, cells);
    dense_advance(dense, 1);
    memcpy(cells, dense->now, bytes);
}

/* The grid is at the kept generation `later`, which equals the kept generation `earlier`. */
static struct cycle measure(struct dense *dense, char *kept, size_t earlier, size_t later)
{
    size_t bytes = 8 * dense->words * dense->height;
    struct cycle cycle = {0, 0};
    do {
        dense_advance(dense, 1);
        cycle.period++;
    } while (memcmp(dense->now, kept + earlier * bytes, bytes));
    if (!earlier)
        return cycle;

    /* Two runs, a whole number of periods apart, go on until they agree. */
    char *ahead = kept + later * bytes, *behind = kept + (earlier - 1) * bytes;
    memcpy(ahead, ahead - bytes, bytes);
    for (cycle.start = (earlier - 1) * STRIDE; memcmp(behind, ahead, bytes); cycle.start++) {
        tick_copy(dense, behind, bytes);
        tick_copy(dense, ahead, bytes);
    }
    return cycle;
}

struct cycle dense_find_cycle(struct dense *dense, size_t limit)
{
    size_t words = dense->words * dense->height, bytes = 8 * words, capacity = 0;
    uint64_t hashes[MOST_KEPT];
    char *kept = NULL;
    struct cycle cycle = {0, 0};
    for (size_t count = 0; count < MOST_KEPT && count * STRIDE <= limit; count++) {
        if (count == capacity) {
            capacity = larger(32, 2 * capacity);
            char *more = realloc(kept, capacity * bytes);
            if (!more)
                break;
            kept = more;
        }
        if (count)
            dense_advance(dense, STRIDE);
        memcpy(kept + count * bytes, dense->now, bytes);
        hashes[count] = hash_words(dense->now, words, 0);
        size_t earlier = 0;
        while (hashes[earlier] != hashes[count] || memcmp(kept + earlier * bytes, dense->now, bytes))
            earlier++;
        if (earlier < count) {
            cycle = measure(dense, kept, earlier, count);
            break;
        }
    }
    if (kept && !cycle.period)
        dense_load(dense, kept);
    free(kept);
    return cycle;
}

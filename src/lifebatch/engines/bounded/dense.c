#include "dense.h"

#include "threads.h"
#include "tile.h"
#include "twisted.h"

enum {
    TILE_WORDS = 35,           /* with its halo, nine 256-bit vectors */
    WINDOW_WORDS = 20 * 1024,  /* 160 KiB: a window stays in the level 2 cache */
    WORK_PER_THREAD = 250000,  /* word-ticks of B3/S23 that repay starting a thread */
    COPYING_TICKS = 4,         /* what gathering and scattering a tile costs, in ticks */
    TOTAL_COST = 7,            /* what adding up the 3x3 total costs, in gates, as in circuit.py */
    LEAD_WORDS = 8,            /* room before a buffer for a strip's row above the first */
};

static size_t tile_count(const struct dense *dense)
{
    return dense->tiles_across * dense->tiles_down;
}

static size_t tick_cost(const struct rule *rule)
{
    if (rule->logic != GATES)
        return rule->logic == LIFE ? 1 : 2;
    size_t adding = rule->reads_total ? TOTAL_COST : 0;
    return 2 + (rule->gate_count + adding) / 4;
}

static size_t threads_worth_starting(const struct dense *dense, size_t words, size_t depth)
{
    size_t work = words * (depth * tick_cost(&dense->rule) + COPYING_TICKS);
    return larger(1, smaller(dense->threads, work / WORK_PER_THREAD));
}

/* Tiles are about equal, and wider and taller than a halo, so only neighbours affect each other. */
static bool cut_tiles(struct dense *dense)
{
    /* With the word of its halo, a tile's row is then a multiple of four words. */
    size_t words = ceiling(dense->words, ceiling(dense->words, TILE_WORDS)) | 3;
    size_t across = larger(1, ceiling(dense->words - 1, words));
    size_t down = ceiling(dense->height, WINDOW_WORDS / (words + 1));
    size_t sharers = ceiling(dense->threads, across);
    down = smaller(ceiling(down, sharers) * sharers, larger(1, dense->height / (4 * MAX_DEPTH)));
    dense->tiles_across = across;
    dense->tiles_down = down;

    dense->tiles = calloc(across * down, sizeof *dense->tiles);
    dense->due = calloc(across * down, sizeof *dense->due);
    if (!dense->tiles || !dense->due)
        return false;
    for (size_t i = 0; i < across * down; i++) {
        struct tile *tile = &dense->tiles[i];
        tile->word = i % across * words;
        tile->words = i % across + 1 < across ? words : dense->words - tile->word;
        tile->row = i / across * dense->height / down;
        tile->rows = (i / across + 1) * dense->height / down - tile->row;
        dense->scratch_words = larger(dense->scratch_words, tile_scratch_words(dense, tile));
    }
    dense->scratch = aligned_memory(8 * dense->threads * dense->scratch_words);
    return dense->scratch != NULL;
}

static uint64_t *new_buffer(const struct dense *dense)
{
    uint64_t *buffer = calloc(LEAD_WORDS + dense->words * dense->height + 2 * SPARE_ROWS, 8);
    return buffer ? buffer + LEAD_WORDS : NULL;
}

static bool prepare_to_step(struct dense *dense, const struct join *joins, size_t join_count)
{
    if (!join_count)
        return dense->words == 1 || cut_tiles(dense);
    dense->twisted = twisted_new(dense, joins, join_count);
    return dense->twisted != NULL;
}

bool skew_fits(const struct dense *dense)
{
    if (dense->skew.axis == NO_SKEW)
        return true;
    size_t length = dense->skew.axis == ALONG_X ? dense->width : dense->height;
    bool has_room = dense->width > 64 && dense->height >= MAX_DEPTH;
    return dense->wrap && has_room && dense->skew.shift < length;
}

struct dense *dense_new(const struct dense *settings, const struct join *joins, size_t join_count)
{
    struct dense *dense = malloc(sizeof *dense);
    if (!dense)
        return NULL;
    *dense = *settings;
    dense->words = ceiling(dense->width, 64);
    dense->threads = smaller(dense->threads, MAX_THREADS);
    dense->threads = threads_worth_starting(dense, dense->words * dense->height, MAX_DEPTH);
    dense->now = new_buffer(dense);
    dense->next = new_buffer(dense);
    if (dense->now && dense->next && prepare_to_step(dense, joins, join_count))
        return dense;
    dense_free(dense);
    return NULL;
}

void dense_free(struct dense *dense)
{
    free(dense->now ? dense->now - LEAD_WORDS : NULL);
    free(dense->next ? dense->next - LEAD_WORDS : NULL);
    free(dense->tiles);
    free(dense->due);
    twisted_free(dense->twisted);
    aligned_free(dense->scratch);
    free(dense);
}

void dense_load(struct dense *dense, const void *rows)
{
    memcpy(dense->now, rows, 8 * dense->words * dense->height);
    dense->last_depth = SIZE_MAX;
}

static void swap_buffers(struct dense *dense)
{
    uint64_t *old = dense->now;
    dense->now = dense->next;
    dense->next = old;
}

static void tick_strip(struct dense *dense)
{
    uint64_t *rows = dense->now;
    rows[-1] = dense->wrap ? rows[dense->height - 1] : 0;
    rows[dense->height] = dense->wrap ? rows[0] : 0;
    dense->kernel->tick_strip(&dense->rule, rows - 1, dense->next, dense->height,
                              (unsigned)dense->width, dense->wrap);
    swap_buffers(dense);
}

/* If a tile and its halo are as they were a pass ago, the next pass of the same depth will
 * take it through the same states, and the other buffer already holds the last. */
static bool may_change(const struct dense *dense, size_t index, size_t depth)
{
    if (depth != dense->last_depth)
        return true;
    size_t across = dense->tiles_across, down = dense->tiles_down;
    static const unsigned facing_row[] = {SOUTH, 0, NORTH}, facing_column[] = {EAST, 0, WEST};
    for (size_t j = 0; j < 3; j++)
        for (size_t i = 0; i < 3; i++) {
            size_t y = (index / across + down + j - 1) % down;
            size_t x = (index + across + i - 1) % across;
            unsigned facing = ANYWHERE | facing_row[j] | facing_column[i];
            if ((dense->tiles[y * across + x].changes & facing) == facing)
                return true;
        }
    return false;
}

/* The sides of a tile that lie on a skewed join. */
static unsigned skewed_sides(const struct dense *dense, const struct tile *tile)
{
    if (dense->skew.axis == ALONG_X)
        return (tile->row ? 0 : NORTH) | (tile->row + tile->rows < dense->height ? 0 : SOUTH);
    if (dense->skew.axis == ALONG_Y)
        return (tile->word ? 0 : WEST) | (tile->word + tile->words < dense->words ? 0 : EAST);
    return 0;
}

/* Past a skewed join a tile may see any of the tiles along it, so they wake together. */
static bool changed_by_skew(const struct dense *dense)
{
    for (size_t i = 0; i < tile_count(dense); i++)
        if (dense->tiles[i].changes & skewed_sides(dense, &dense->tiles[i]))
            return true;
    return false;
}

struct pass {
    struct dense *dense;
    size_t depth, hashed, due_count;
    atomic_size_t workers, tiles_taken;
};

static void work_on_pass(void *shared)
{
    struct pass *pass = shared;
    struct dense *dense = pass->dense;
    uint64_t *scratch = dense->scratch + pass->workers++ * dense->scratch_words;
    for (size_t i; (i = pass->tiles_taken++) < pass->due_count;)
        tile_advance(dense, dense->due[i], pass->depth, pass->hashed, scratch);
}

static void run_pass(struct dense *dense, struct thread_pool *pool, size_t depth, size_t hashed)
{
    struct pass pass = {.dense = dense, .depth = depth, .hashed = hashed};
    size_t words = 0;
    bool is_skew_awake = changed_by_skew(dense);
    for (size_t i = 0; i < tile_count(dense); i++) {
        struct tile *tile = &dense->tiles[i];
        bool is_woken = is_skew_awake && skewed_sides(dense, tile);
        if (tile->hashed < hashed || is_woken || may_change(dense, i, depth)) {
            dense->due[pass.due_count++] = tile;
            words += tile->words * tile->rows;
        }
    }

    size_t threads = smaller(threads_worth_starting(dense, words, depth), pass.due_count);
    threads_run(pool, threads, work_on_pass, &pass);
    dense->last_depth = depth;
    swap_buffers(dense);
}

/* Hashes the last `hashed` generations, which one pass must cover. */
static void advance(struct dense *dense, struct thread_pool *pool, size_t generations, size_t hashed)
{
    dense->ticks += generations;
    if (dense->twisted) {
        twisted_advance(dense, generations);
        return;
    }
    if (!dense->tiles) {
        while (generations--)
            tick_strip(dense);
        return;
    }
    for (; generations > MAX_DEPTH; generations -= MAX_DEPTH)
        run_pass(dense, pool, MAX_DEPTH, 0);
    run_pass(dense, pool, generations, hashed);
}

static uint64_t hash_of_grid(const struct dense *dense, size_t generations_ago)
{
    if (!dense->tiles)
        return hash_words(dense->now, dense->words * dense->height, 0);
    uint64_t hash = 0;
    for (size_t i = 0; i < tile_count(dense); i++)
        hash += dense->tiles[i].hashes[generations_ago];
    return hash;
}

void dense_advance(struct dense *dense, size_t generations)
{
    if (!dense->tiles) { /* a strip needs no threads, and may be advanced a tick at a time */
        advance(dense, NULL, generations, 0);
        return;
    }
    struct thread_pool pool = {0};
    advance(dense, &pool, generations, 0);
    threads_dismiss(&pool);
}

void dense_fingerprints(struct dense *dense, size_t stride, size_t count, void *hashes)
{
    struct thread_pool pool = {0};
    for (size_t done = 0; done < count;) {
        size_t hashed = stride == 1 && dense->tiles ? smaller(count - done, MAX_DEPTH) : 1;
        advance(dense, &pool, stride * hashed, hashed);
        while (hashed--) {
            uint64_t hash = hash_of_grid(dense, hashed);
            memcpy((char *)hashes + 8 * done++, &hash, 8);
        }
    }
    threads_dismiss(&pool);
}

bool dense_tally(struct dense *dense, size_t stride, size_t rows, struct count *counts)
{
    size_t words = dense->words * dense->height;
    uint64_t *seen = malloc(8 * words);
    if (!seen)
        return false;
    memcpy(seen, dense->now, 8 * words);
    struct thread_pool pool = {0};
    for (size_t row = 0; row < rows; row++) {
        advance(dense, &pool, stride, 0);
        counts[row] = dense->kernel->count_words(dense->now, seen, words);
    }
    threads_dismiss(&pool);
    free(seen);
    return true;
}

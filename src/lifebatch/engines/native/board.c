#include "board.h"

#include <stdlib.h>
#include <string.h>

#include "crew.h"
#include "tile.h"

enum {
    TILE_WORDS = 35,           /* with its halo, nine 256-bit vectors */
    WINDOW_WORDS = 20 * 1024,  /* 160 KiB: a window stays in the level 2 cache */
    WORK_PER_THREAD = 250000,  /* word-ticks of B3/S23 that repay starting a thread */
    COPYING_TICKS = 4,         /* what gathering and scattering a tile costs, in ticks */
    LEAD_WORDS = 8,            /* room before a buffer for a strip's row above the first */
};

static size_t ceiling(size_t count, size_t unit) { return (count + unit - 1) / unit; }
static size_t tile_count(const struct board *board)
{
    return board->tiles_across * board->tiles_down;
}

static size_t tick_cost(const struct rule *rule)
{
    return rule->kind == LIFE ? 1 : rule->kind == GATES ? 2 + rule->gate_count / 4 : 2;
}

static size_t threads_worth_starting(const struct board *board, size_t words, size_t depth)
{
    size_t work = words * (depth * tick_cost(&board->rule) + COPYING_TICKS);
    return larger(1, smaller(board->threads, work / WORK_PER_THREAD));
}

/* Tiles are about equal, and wider and taller than a halo, so only neighbours affect each other. */
static bool cut_tiles(struct board *board)
{
    size_t words = ceiling(board->words, ceiling(board->words, TILE_WORDS)) | 3;
    size_t across = board->tiles_across = larger(1, ceiling(board->words - 1, words));
    size_t down = ceiling(board->height, WINDOW_WORDS / (words + 1));
    size_t sharers = ceiling(board->threads, across);
    down = smaller(ceiling(down, sharers) * sharers, larger(1, board->height / (4 * MAX_DEPTH)));
    board->tiles_down = down;

    board->tiles = calloc(across * down, sizeof *board->tiles);
    board->due = calloc(across * down, sizeof *board->due);
    if (!board->tiles || !board->due)
        return false;
    for (size_t i = 0; i < across * down; i++) {
        struct tile *tile = &board->tiles[i];
        tile->word = i % across * words;
        tile->words = i % across + 1 < across ? words : board->words - tile->word;
        tile->row = i / across * board->height / down;
        tile->rows = (i / across + 1) * board->height / down - tile->row;
        board->scratch_words = larger(board->scratch_words, tile_scratch_words(board, tile));
    }
    board->scratch = aligned_alloc(64, 8 * board->threads * board->scratch_words);
    return board->scratch != NULL;
}

static uint64_t *new_buffer(const struct board *board)
{
    uint64_t *buffer = calloc(LEAD_WORDS + board->words * board->height + 2 * SPARE_ROWS, 8);
    return buffer ? buffer + LEAD_WORDS : NULL;
}

struct board *board_new(const struct board *settings)
{
    struct board *board = malloc(sizeof *board);
    if (!board)
        return NULL;
    *board = *settings;
    board->words = ceiling(board->width, 64);
    board->threads = smaller(board->threads, MAX_THREADS);
    board->threads = threads_worth_starting(board, board->words * board->height, MAX_DEPTH);
    board->now = new_buffer(board);
    board->next = new_buffer(board);
    if (board->now && board->next && (board->words == 1 || cut_tiles(board)))
        return board;
    board_free(board);
    return NULL;
}

void board_free(struct board *board)
{
    free(board->now ? board->now - LEAD_WORDS : NULL);
    free(board->next ? board->next - LEAD_WORDS : NULL);
    free(board->tiles);
    free(board->due);
    free(board->scratch);
    free(board);
}

void board_load(struct board *board, const void *rows)
{
    memcpy(board->now, rows, 8 * board->words * board->height);
    board->last_depth = SIZE_MAX;
}

static void swap_buffers(struct board *board)
{
    uint64_t *old = board->now;
    board->now = board->next;
    board->next = old;
}

static void tick_strip(struct board *board)
{
    uint64_t *rows = board->now;
    rows[-1] = board->wrap ? rows[board->height - 1] : 0;
    rows[board->height] = board->wrap ? rows[0] : 0;
    board->kernel->tick_strip(&board->rule, rows - 1, board->next, board->height,
                              (unsigned)board->width, board->wrap);
    swap_buffers(board);
}

/* If a tile and its halo are as they were a pass ago, the next pass of the same depth will
 * take it through the same states, and the other buffer already holds the last. */
static bool may_change(const struct board *board, size_t index, size_t depth)
{
    if (depth != board->last_depth)
        return true;
    size_t across = board->tiles_across, down = board->tiles_down;
    static const unsigned facing_row[] = {SOUTH, 0, NORTH}, facing_column[] = {EAST, 0, WEST};
    for (size_t j = 0; j < 3; j++)
        for (size_t i = 0; i < 3; i++) {
            size_t y = (index / across + down + j - 1) % down;
            size_t x = (index + across + i - 1) % across;
            unsigned facing = ANYWHERE | facing_row[j] | facing_column[i];
            if ((board->tiles[y * across + x].changes & facing) == facing)
                return true;
        }
    return false;
}

struct pass {
    struct board *board;
    size_t depth, hashed, due_count;
    atomic_size_t workers, tiles_taken;
};

static void work_on_pass(void *shared)
{
    struct pass *pass = shared;
    struct board *board = pass->board;
    uint64_t *scratch = board->scratch + pass->workers++ * board->scratch_words;
    for (size_t i; (i = pass->tiles_taken++) < pass->due_count;)
        tile_advance(board, board->due[i], pass->depth, pass->hashed, scratch);
}

static void run_pass(struct board *board, struct crew *crew, size_t depth, size_t hashed)
{
    struct pass pass = {.board = board, .depth = depth, .hashed = hashed};
    size_t words = 0;
    for (size_t i = 0; i < tile_count(board); i++)
        if (board->tiles[i].hashed < hashed || may_change(board, i, depth)) {
            board->due[pass.due_count++] = &board->tiles[i];
            words += board->tiles[i].words * board->tiles[i].rows;
        }

    size_t threads = smaller(threads_worth_starting(board, words, depth), pass.due_count);
    crew_run(crew, threads, work_on_pass, &pass);
    board->last_depth = depth;
    swap_buffers(board);
}

/* Hashes the last `hashed` generations, which one pass must cover. */
static void advance(struct board *board, struct crew *crew, size_t generations, size_t hashed)
{
    if (!board->tiles) {
        while (generations--)
            tick_strip(board);
        return;
    }
    for (; generations > MAX_DEPTH; generations -= MAX_DEPTH)
        run_pass(board, crew, MAX_DEPTH, 0);
    run_pass(board, crew, generations, hashed);
}

static uint64_t hash_of_board(const struct board *board, size_t generations_ago)
{
    if (!board->tiles)
        return hash_words(board->now, board->height, 0);
    uint64_t hash = 0;
    for (size_t i = 0; i < tile_count(board); i++)
        hash += board->tiles[i].hashes[generations_ago];
    return hash;
}

void board_advance(struct board *board, size_t generations)
{
    struct crew crew = {0};
    advance(board, &crew, generations, 0);
    crew_dismiss(&crew);
}

void board_trace(struct board *board, size_t stride, size_t count, void *hashes)
{
    struct crew crew = {0};
    for (size_t done = 0; done < count;) {
        size_t hashed = stride == 1 && board->tiles ? smaller(count - done, MAX_DEPTH) : 1;
        advance(board, &crew, stride * hashed, hashed);
        while (hashed--)
            memcpy((char *)hashes + 8 * done++, &(uint64_t){hash_of_board(board, hashed)}, 8);
    }
    crew_dismiss(&crew);
}

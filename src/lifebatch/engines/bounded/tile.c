#include "tile.h"

#include "../kernel/bands.h"

enum {
    LEAD_WORDS = 8, /* the word before the first row, rounded up to a cache line */
    TURNING_TICKS = 5, /* what turning a window into bands and back costs, in ticks of bands */
};

struct window {
    uint64_t *cells;
    size_t stride, rows;
    size_t east_edge; /* the bit just past the tile's last cell */
    bool at_west_edge, at_east_edge;
};

/* Half-open ranges of rows and of words. */
struct area {
    size_t top, bottom, left, right;
};

static size_t rounded_up(size_t count, size_t unit) { return ceiling(count, unit) * unit; }

static size_t window_stride(const struct dense *dense, const struct tile *tile)
{
    return rounded_up(tile->words + 1, dense->kernel->lanes);
}

static size_t window_words(const struct dense *dense, const struct tile *tile)
{
    size_t rows = tile->rows + 2 * MAX_DEPTH + SPARE_ROWS;
    return rounded_up(LEAD_WORDS + rows * window_stride(dense, tile), LEAD_WORDS);
}

size_t tile_scratch_words(const struct dense *dense, const struct tile *tile)
{
    size_t rows = tile->rows + 2 * MAX_DEPTH;
    size_t for_bands = bands_scratch_words(window_stride(dense, tile), rows, MAX_DEPTH);
    return window_words(dense, tile) + for_bands;
}

/* The 32 cells from a column on. */
static uint64_t halo_at(const uint64_t *row, size_t column)
{
    uint64_t cells = row[column / 64] >> column % 64;
    if (column % 64 > 64 - HALO_CELLS)
        cells |= row[column / 64 + 1] << (64 - column % 64);
    return (uint32_t)cells;
}

/* The row that goes on from row `y`, past the left or the right edge. */
static const uint64_t *row_past(const struct dense *dense, enum side side, size_t y)
{
    if (dense->skew.axis == ALONG_Y)
        y = seen_past(dense->skew, side, y, dense->height);
    return dense->now + y * dense->words;
}

static void gather_row(const struct dense *dense, const struct tile *tile,
                       const struct window *window, size_t y, uint64_t *line)
{
    const uint64_t *row = dense->now + y * dense->words;
    size_t first = 64 * tile->word, edge = window->east_edge;
    uint32_t west = 0;
    uint64_t east = 0;
    if (!window->at_west_edge)
        west = (uint32_t)halo_at(row, first - HALO_CELLS);
    else if (dense->wrap)
        west = (uint32_t)halo_at(row_past(dense, BEFORE, y), dense->width - HALO_CELLS);
    if (!window->at_east_edge)
        east = halo_at(row, first + 64 * tile->words);
    else if (dense->wrap)
        east = halo_at(row_past(dense, AFTER, y), 0);

    memcpy(line, &west, sizeof west);
    memcpy((char *)line + sizeof west, row + tile->word, 8 * tile->words);
    line[edge / 64] |= east << edge % 64;
    if (edge % 64 > 64 - HALO_CELLS)
        line[edge / 64 + 1] |= east >> (64 - edge % 64);
}

/* As halo_at, but it goes on from the row's end to its start. */
static uint64_t wrapped_halo_at(const uint64_t *row, size_t column, size_t width)
{
    size_t to_end = width - column;
    if (to_end >= HALO_CELLS)
        return halo_at(row, column);
    uint64_t ends = halo_at(row, width - HALO_CELLS) | halo_at(row, 0) << HALO_CELLS;
    return (uint32_t)(ends >> (HALO_CELLS - to_end));
}

/* Row `y` as it is seen past a skewed top or bottom edge, a halo's width at a time. */
static void gather_skewed_row(const struct dense *dense, const struct tile *tile,
                              const struct window *window, enum side side, size_t y, uint64_t *line)
{
    const uint64_t *row = dense->now + y * dense->words;
    size_t width = dense->width;
    bool is_mirrored = dense->skew.is_mirrored;
    for (size_t bit = 0; bit < window->east_edge + HALO_CELLS; bit += HALO_CELLS) {
        size_t first = 64 * tile->word + bit + width - HALO_CELLS;
        /* In a mirror, the piece's last cell sees the leftmost. */
        size_t x = (is_mirrored ? first + HALO_CELLS - 1 : first) % width;
        uint64_t cells = wrapped_halo_at(row, seen_past(dense->skew, side, x, width), width);
        if (is_mirrored)
            cells = mirrored(cells) >> (64 - HALO_CELLS);
        line[bit / 64] |= cells << bit % 64;
    }
}

static void gather(const struct dense *dense, const struct tile *tile, const struct window *window,
                   size_t depth)
{
    size_t words = LEAD_WORDS + (window->rows + SPARE_ROWS) * window->stride;
    memset(window->cells - LEAD_WORDS, 0, 8 * words);
    size_t y = (tile->row + depth * dense->height - depth) % dense->height;
    for (size_t j = 0; j < window->rows; j++, y = y + 1 < dense->height ? y + 1 : 0) {
        uint64_t *line = window->cells + j * window->stride;
        bool is_past_edge = tile->row + j != y + depth;
        if (is_past_edge && dense->skew.axis == ALONG_X)
            gather_skewed_row(dense, tile, window, j < depth ? BEFORE : AFTER, y, line);
        else if (dense->wrap || !is_past_edge)
            gather_row(dense, tile, window, y, line);
    }
}

static void scatter(const struct dense *dense, struct tile *tile, const struct window *window)
{
    size_t bytes = 8 * tile->words, edge = window->east_edge;
    size_t last_two = bytes - 16; /* the very last word may hold less than a halo */
    unsigned changes = 0;
    for (size_t j = 0; j < tile->rows; j++) {
        uint64_t *line = window->cells + j * window->stride;
        line[edge / 64] &= ~(UINT64_MAX << edge % 64);
        if (edge / 64 < tile->words)
            line[tile->words] = 0;
        const char *cells = (const char *)line + HALO_CELLS / 8;
        size_t at = (tile->row + j) * dense->words + tile->word;
        const char *before = (const char *)(dense->now + at);
        unsigned row_sides = j < MAX_DEPTH ? NORTH : 0;
        row_sides |= j + MAX_DEPTH >= tile->rows ? SOUTH : 0;
        unsigned unseen = (ANYWHERE | WEST | EAST | row_sides) & ~changes;
        if (unseen && memcmp(cells, before, bytes)) {
            changes |= ANYWHERE | row_sides | (memcmp(cells, before, 8) ? WEST : 0);
            changes |= memcmp(cells + last_two, before + last_two, 16) ? EAST : 0;
        }
        memcpy(dense->next + at, cells, bytes);
    }
    tile->changes = changes;
}

static bool is_empty(const struct window *window, struct area area)
{
    for (size_t j = area.top; j < area.bottom; j++) {
        uint64_t any = 0;
        for (size_t i = area.left; i < area.right; i++)
            any |= window->cells[j * window->stride + i];
        if (any)
            return false;
    }
    return true;
}

/* The part of the window that holds its live cells, with a vector's worth of columns at a time. */
static struct area occupied(const struct window *window, size_t lanes)
{
    struct area a = {0, window->rows, 0, window->stride};
    while (a.top < a.bottom && is_empty(window, (struct area){a.top, a.top + 1, 0, a.right}))
        a.top++;
    if (a.top == a.bottom)
        return a;
    while (is_empty(window, (struct area){a.bottom - 1, a.bottom, 0, a.right}))
        a.bottom--;
    /* A vector is dropped only if the next word is empty too, as cells spread from there. */
    while (a.right - a.left > lanes &&
           is_empty(window, (struct area){a.top, a.bottom, a.left, a.left + lanes + 1}))
        a.left += lanes;
    while (a.right - a.left > lanes &&
           is_empty(window, (struct area){a.top, a.bottom, a.right - lanes - 1, a.right}))
        a.right -= lanes;
    return a;
}

/* Kills the cells just past a dead edge. Whatever grows beyond them is then never seen. */
static void clear_border(const struct dense *dense, const struct window *window, struct area live,
                         ptrdiff_t first_y)
{
    size_t edge = window->east_edge;
    for (size_t j = live.top; j < live.bottom; j++) {
        uint64_t *line = window->cells + j * window->stride;
        ptrdiff_t y = first_y + (ptrdiff_t)j;
        if (y == -1 || y == (ptrdiff_t)dense->height)
            memset(line, 0, 8 * window->stride);
        line[0] &= ~((uint64_t)window->at_west_edge << (HALO_CELLS - 1));
        line[edge / 64] &= ~((uint64_t)window->at_east_edge << edge % 64);
    }
}

/* Of the tile's own cells, which start `halo_rows` down. Rows above `live` are empty. */
static uint64_t hash_of_window(const struct dense *dense, const struct tile *tile,
                               const struct window *window, struct area live, size_t halo_rows)
{
    uint64_t masks[MAX_WINDOW_WORDS] = {0}, hashes[MAX_WINDOW_WORDS] = {0};
    size_t edge = window->east_edge;
    memset(masks, 0xFF, edge / 64 * 8);
    masks[edge / 64] = ~(UINT64_MAX << edge % 64);
    masks[0] &= UINT64_MAX << HALO_CELLS;

    size_t bottom = halo_rows + tile->rows, top = smaller(larger(live.top, halo_rows), bottom);
    dense->kernel->hash_columns(window->cells + top * window->stride, window->stride, bottom - top,
                                masks, hashes);
    return hash_words(hashes, window->stride, (size_t)(tile - dense->tiles) * MAX_WINDOW_WORDS);
}

static void advance_rows(const struct dense *dense, struct tile *tile, const struct window *window,
                         struct area live, size_t depth, size_t hashed)
{
    for (size_t tick = 0; tick <= depth; tick++) {
        if (tick && live.top < live.bottom) {
            /* Cells spread a row each way, and the tick moves every row up by one. */
            live.top -= smaller(live.top, 2);
            live.bottom = smaller(live.bottom, window->rows - 2 * tick);
            uint64_t *corner = window->cells + live.top * window->stride + live.left;
            dense->kernel->tick_window(&dense->rule, corner, window->stride, live.right - live.left,
                                       live.bottom - live.top);
            if (!dense->wrap)
                clear_border(dense, window, live, (ptrdiff_t)(tile->row + tick - depth));
        }
        if (depth - tick < hashed)
            tile->hashes[depth - tick] = hash_of_window(dense, tile, window, live, depth - tick);
    }
}

/* A word of bands takes two thirds of the time of a word of a row, but every word is stepped. */
static bool bands_are_faster(const struct dense *dense, const struct window *window,
                             struct area live, size_t depth)
{
    if (dense->rule.logic == GATES || window->stride < MAX_LANES)
        return false;
    size_t row_words = (live.bottom - live.top) * (live.right - live.left);
    size_t band_words = 64 * band_rows(window->rows) * window->stride;
    return 2 * band_words * (depth + TURNING_TICKS) < 3 * row_words * depth;
}

static void advance_bands(const struct dense *dense, const struct tile *tile,
                          const struct window *window, size_t depth, uint64_t *scratch)
{
    struct bands job = {
        .cells = window->cells,
        .stride = window->stride,
        .rows = window->rows,
        .columns = window->east_edge + HALO_CELLS,
        .depth = depth,
        .dead_rows = {NO_BORDER, NO_BORDER},
        .dead_columns = {NO_BORDER, NO_BORDER},
        .scratch = scratch,
    };
    if (!dense->wrap) {
        if (tile->row == 0)
            job.dead_rows[0] = (ptrdiff_t)depth - 1;
        if (tile->row + tile->rows == dense->height)
            job.dead_rows[1] = (ptrdiff_t)(depth + tile->rows);
        if (window->at_west_edge)
            job.dead_columns[0] = HALO_CELLS - 1;
        if (window->at_east_edge)
            job.dead_columns[1] = (ptrdiff_t)window->east_edge;
    }
    dense->band_kernel->tick_bands(&dense->rule, &job);
}

void tile_advance(const struct dense *dense, struct tile *tile, size_t depth, size_t hashed,
                  uint64_t *scratch)
{
    struct window window = {
        .cells = scratch + LEAD_WORDS,
        .stride = window_stride(dense, tile),
        .rows = tile->rows + 2 * depth,
        .east_edge = HALO_CELLS + smaller(64 * tile->words, dense->width - 64 * tile->word),
        .at_west_edge = tile->word == 0,
        .at_east_edge = tile->word + tile->words == dense->words,
    };
    gather(dense, tile, &window, depth);

    struct area whole = {0, window.rows, 0, window.stride};
    struct area live = whole;
    if (!dense->rule.births_from_nothing)
        live = occupied(&window, dense->kernel->lanes);
    if (hashed <= 1 && bands_are_faster(dense, &window, live, depth)) {
        advance_bands(dense, tile, &window, depth, scratch + window_words(dense, tile));
        if (hashed)
            tile->hashes[0] = hash_of_window(dense, tile, &window, whole, 0);
    } else {
        advance_rows(dense, tile, &window, live, depth, hashed);
    }
    tile->hashed = hashed;
    scatter(dense, tile, &window);
}

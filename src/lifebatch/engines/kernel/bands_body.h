/* The loops of bands.h, once for every vector width. The file that includes this one has defined
 * LANES and `vector`, and has included adders.h.
 */
#include "bands.h"

#define UNROLLED _Pragma("GCC unroll 8")

/* One piece of the window, a column after another. Each vector holds that cell of every piece. */
struct piece {
    vector *cells;
    size_t width, height;
};

/* Three of the six steps that turn a square of 64 by 64 bits about its diagonal. Each exchanges
 * the corners of smaller squares, which have sides of 4, 2 and 1 times `unit`. */
INLINE void exchange_corners(vector *eight, unsigned unit)
{
    UNROLLED for (unsigned apart = 4; apart; apart /= 2) {
        unsigned side = apart * unit;
        uint64_t low_bits = UINT64_MAX / (((uint64_t)1 << side) + 1);
        UNROLLED for (unsigned i = 0; i < 8; i++) {
            if (i & apart)
                continue;
            vector difference = (eight[i] >> side ^ eight[i + apart]) & low_bits;
            eight[i + apart] ^= difference;
            eight[i] ^= difference << side;
        }
    }
}

/* Bit i of the j-th vector written is bit j of the i-th vector read. */
INLINE void transpose(const vector *in, size_t in_step, vector *out, size_t out_step)
{
    vector halfway[64], eight[8];
    for (size_t group = 0; group < 8; group++) {
        UNROLLED for (size_t i = 0; i < 8; i++)
            eight[i] = in[(group + 8 * i) * in_step];
        exchange_corners(eight, 8);
        UNROLLED for (size_t i = 0; i < 8; i++)
            halfway[group + 8 * i] = eight[i];
    }
    for (size_t group = 0; group < 8; group++) {
        UNROLLED for (size_t i = 0; i < 8; i++)
            eight[i] = halfway[8 * group + i];
        exchange_corners(eight, 1);
        UNROLLED for (size_t i = 0; i < 8; i++)
            out[(8 * group + i) * out_step] = eight[i];
    }
}

/* A piece is turned 64 columns at a time. The last 64 may overlap those before. */
INLINE size_t square_start(struct piece piece, size_t x) { return smaller(x, piece.width - 64); }

INLINE char *window_bytes(const struct bands *job, size_t x, size_t y)
{
    return (char *)(job->cells + y * job->stride) + x / 8;
}

TARGET static void turn_in(const struct bands *job, struct piece piece)
{
    for (size_t row = 0; row < piece.height; row++)
        for (size_t column = 0; column < piece.width; column += 64) {
            size_t x = square_start(piece, column);
            vector square[64];
            for (size_t band = 0; band < 64; band++) {
                /* Any row will do for those past the window's last. */
                size_t y = smaller(band * piece.height + row, job->rows - 1);
                const char *bytes = window_bytes(job, x, y);
                vector cells = {0};
                UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
                    uint64_t word;
                    memcpy(&word, bytes + lane * (piece.width / 8), 8);
                    cells[lane] = word;
                }
                square[band] = cells;
            }
            transpose(square, 1, piece.cells + x * piece.height + row, piece.height);
        }
}

TARGET static void turn_out(struct bands job, struct piece piece)
{
    for (size_t row = 0; row < piece.height; row++)
        for (size_t column = 0; column < piece.width; column += 64) {
            size_t x = square_start(piece, column);
            vector square[64];
            transpose(piece.cells + x * piece.height + row, piece.height, square, 1);
            for (size_t band = 0; band < 64; band++) {
                size_t y = band * piece.height + row;
                if (y < job.depth || y >= job.rows - job.depth)
                    continue;
                char *bytes = window_bytes(&job, x, y - job.depth);
                UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
                    uint64_t word = square[band][lane];
                    memcpy(bytes + lane * (piece.width / 8), &word, 8);
                }
            }
        }
}

/* Puts a column on each side of the piece: the nearest of the piece in the next lane. */
INLINE void join_strips(struct piece piece)
{
    char *first = (char *)piece.cells;
    size_t column_bytes = piece.height * sizeof(vector);
    char *last = first + (piece.width - 1) * column_bytes;
    memcpy(first - column_bytes, last - 8, column_bytes);
    memcpy(last + column_bytes, first + 8, column_bytes);
}

INLINE struct sum sum_across(const vector *west, size_t height)
{
    return row_sum((struct row){west[0], west[height], west[2 * height]});
}

/* Each new column takes the place of the old one to its west, which is not needed again. */
INLINE void tick_column(enum logic logic, const vector *terms, vector *west, size_t height)
{
    const vector *centre = west + height;
    struct sum top = sum_across(west, height);
    struct sum bottom = sum_across(west + height - 1, height);
    struct sum above = {bottom.ones << 1, bottom.twos << 1};
    struct sum below = {top.ones >> 1, top.twos >> 1};

    struct sum upper = top;
    size_t y = 0;
    for (; y + 2 < height; y += 2) {
        struct sum lower = sum_across(west + y + 1, height);
        west[y] = next_cells(logic, terms, upper, lower, above, centre[y]);
        struct sum next = sum_across(west + y + 2, height);
        west[y + 1] = next_cells(logic, terms, upper, lower, next, centre[y + 1]);
        above = lower;
        upper = next;
    }
    if (y + 2 == height) {
        west[y] = next_cells(logic, terms, upper, bottom, above, centre[y]);
        west[y + 1] = next_cells(logic, terms, upper, bottom, below, centre[y + 1]);
    } else {
        west[y] = next_cells(logic, terms, upper, above, below, centre[y]);
    }
}

INLINE void kill_border(const struct bands *job, struct piece piece)
{
    for (int side = 0; side < 2; side++) {
        if (job->dead_rows[side] != NO_BORDER) {
            size_t y = (size_t)job->dead_rows[side];
            vector *row = piece.cells + y % piece.height;
            uint64_t other_bands = ~((uint64_t)1 << y / piece.height);
            for (size_t x = 0; x < piece.width; x++)
                row[x * piece.height] &= other_bands;
        }
        if (job->dead_columns[side] != NO_BORDER) {
            size_t x = (size_t)job->dead_columns[side];
            vector *column = piece.cells + x % piece.width * piece.height;
            for (size_t y = 0; y < piece.height; y++)
                column[y][x / piece.width] = 0;
        }
    }
}

INLINE void count_bands(enum logic logic, const struct rule *rule, const struct bands *job)
{
    vector terms[TERMS];
    spread_terms(rule, terms);
    /* A strip starts on a byte, so that it can be copied as bytes. */
    size_t strip_bytes = (job->columns + 8 * LANES - 1) / (8 * LANES);
    struct piece piece = {.width = larger(64, 8 * strip_bytes), .height = band_rows(job->rows)};
    piece.cells = (vector *)job->scratch + (job->depth + 1) * piece.height;

    turn_in(job, piece);
    for (size_t tick = 0; tick < job->depth; tick++) {
        join_strips(piece);
        piece.cells -= piece.height;
        for (size_t x = 0; x < piece.width; x++)
            tick_column(logic, terms, piece.cells + x * piece.height, piece.height);
        kill_border(job, piece);
    }
    turn_out(*job, piece);
}

TARGET static void tick_bands(const struct rule *rule, const struct bands *job)
{
    if (rule->logic == LIFE)
        count_bands(LIFE, rule, job);
    else if (rule->logic == COUNT_TO_SEVEN)
        count_bands(COUNT_TO_SEVEN, rule, job);
    else
        count_bands(COUNT_TO_NINE, rule, job);
}

#include "twisted.h"

#include <stdlib.h>

enum { OWN_COLUMNS = 62 };
static const uint64_t OWN_BITS = UINT64_MAX >> 2 << 1;

/* A join, as two bits of the strips. */
struct link {
    size_t to, from;
};

struct twisted {
    size_t strips, rows; /* a strip's rows include the ring's two */
    uint64_t *now, *next;
    size_t link_count;
    struct link links[];
};

bool join_fits(const struct dense *dense, struct join join)
{
    int64_t width = (int64_t)dense->width;
    int64_t height = (int64_t)dense->height;
    return join.x >= -1 && join.x <= width && join.y >= -1 && join.y <= height &&
           join.seen_x >= 0 && join.seen_x < width && join.seen_y >= 0 && join.seen_y < height;
}

/* The ring's sides belong to the first strip and the last. */
static size_t bit_of(const struct twisted *twisted, int64_t x, int64_t y)
{
    size_t strip = x < 0 ? 0 : smaller((size_t)x / OWN_COLUMNS, twisted->strips - 1);
    size_t word = strip * twisted->rows + (size_t)(y + 1);
    return 64 * word + (size_t)(x + 1) - strip * OWN_COLUMNS;
}

struct twisted *twisted_new(const struct dense *dense, const struct join *joins, size_t count)
{
    struct twisted *twisted = malloc(sizeof *twisted + count * sizeof(struct link));
    if (!twisted)
        return NULL;
    twisted->strips = (dense->width + OWN_COLUMNS - 1) / OWN_COLUMNS;
    twisted->rows = dense->height + 2;
    twisted->link_count = count;
    for (size_t i = 0; i < count; i++) {
        twisted->links[i].to = bit_of(twisted, joins[i].x, joins[i].y);
        twisted->links[i].from = bit_of(twisted, joins[i].seen_x, joins[i].seen_y);
    }
    size_t words = twisted->strips * twisted->rows + 2 * SPARE_ROWS;
    twisted->now = calloc(words, 8);
    twisted->next = calloc(words, 8);
    if (twisted->now && twisted->next)
        return twisted;
    twisted_free(twisted);
    return NULL;
}

void twisted_free(struct twisted *twisted)
{
    if (!twisted)
        return;
    free(twisted->now);
    free(twisted->next);
    free(twisted);
}

static void cut_row(const struct dense *dense, size_t y)
{
    const struct twisted *twisted = dense->twisted;
    const uint64_t *row = dense->now + y * dense->words;
    for (size_t strip = 0; strip < twisted->strips; strip++) {
        size_t word = strip * OWN_COLUMNS / 64;
        size_t bit = strip * OWN_COLUMNS % 64;
        uint64_t cells = row[word] >> bit;
        if (bit && word + 1 < dense->words)
            cells |= row[word + 1] << (64 - bit);
        twisted->now[strip * twisted->rows + y + 1] = cells << 1;
    }
}

static void mend_row(const struct dense *dense, size_t y)
{
    const struct twisted *twisted = dense->twisted;
    uint64_t *row = dense->now + y * dense->words;
    for (size_t strip = 0; strip < twisted->strips; strip++) {
        size_t word = strip * OWN_COLUMNS / 64;
        size_t bit = strip * OWN_COLUMNS % 64;
        uint64_t cells = (twisted->now[strip * twisted->rows + y + 1] & OWN_BITS) >> 1;
        row[word] = bit ? row[word] | cells << bit : cells;
        if (bit && word + 1 < dense->words)
            row[word + 1] = cells >> (64 - bit);
    }
    row[dense->words - 1] &= UINT64_MAX >> (64 * dense->words - dense->width);
}

static void fill_ring(const struct twisted *twisted)
{
    uint64_t *cells = twisted->now;
    const struct link *end = twisted->links + twisted->link_count;
    for (const struct link *link = twisted->links; link < end; link++) {
        uint64_t seen = cells[link->from / 64] >> link->from % 64 & 1;
        uint64_t others = cells[link->to / 64] & ~(UINT64_C(1) << link->to % 64);
        cells[link->to / 64] = others | seen << link->to % 64;
    }
}

typedef uint64_t row_pair __attribute__((vector_size(16), aligned(8), may_alias));

/* Gives each of two neighbouring strips the other's nearest column. */
static void sew(uint64_t *west, uint64_t *east, size_t rows)
{
    const uint64_t first_bit = 1;
    const uint64_t last_bit = first_bit << 63;
    for (size_t y = 0; y < rows; y += 2) {
        /* An odd number of rows ends with a pair that overlaps the one before. */
        size_t top = smaller(y, rows - 2);
        row_pair *left = (row_pair *)(west + top);
        row_pair *right = (row_pair *)(east + top);
        *left = (*left & ~last_bit) | (*right << OWN_COLUMNS & last_bit);
        *right = (*right & ~first_bit) | (*left >> OWN_COLUMNS & first_bit);
    }
}

static void tick(const struct dense *dense)
{
    struct twisted *twisted = dense->twisted;
    uint64_t *cells = twisted->now;
    size_t rows = twisted->rows;
    fill_ring(twisted);
    for (size_t strip = 1; strip < twisted->strips; strip++)
        sew(cells + (strip - 1) * rows, cells + strip * rows, rows);
    dense->kernel->tick_strip(&dense->rule, cells, twisted->next + 1, twisted->strips * rows - 2,
                              64, false);
    twisted->now = twisted->next;
    twisted->next = cells;
}

void twisted_advance(const struct dense *dense, size_t generations)
{
    if (!generations)
        return;
    for (size_t y = 0; y < dense->height; y++)
        cut_row(dense, y);
    while (generations--)
        tick(dense);
    for (size_t y = 0; y < dense->height; y++)
        mend_row(dense, y);
}

#include "twisted.h"

enum { OWN_COLUMNS = 62 };
static const uint64_t OWN_BITS = UINT64_MAX >> 2 << 1;

/* Joins that are made in one stroke. A word of the strips is perhaps mirrored, and then rotated
 * up, and gives the bits under a mask to another word. */
struct link {
    size_t to, from;
    uint64_t mask;
    unsigned rotation;
    bool is_mirrored;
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

static struct link link_of(size_t to_bit, size_t from_bit, bool is_mirrored)
{
    size_t place = is_mirrored ? 63 - from_bit % 64 : from_bit % 64;
    return (struct link){.to = to_bit / 64,
                         .from = from_bit / 64,
                         .mask = UINT64_C(1) << to_bit % 64,
                         .rotation = (to_bit - place) % 64,
                         .is_mirrored = is_mirrored};
}

static bool move_alike(const struct link *a, const struct link *b)
{
    return a->to == b->to && a->from == b->from && a->rotation == b->rotation &&
           a->is_mirrored == b->is_mirrored;
}

/* Along the top and the bottom, dozens of joins in a row share a link. */
static void make_links(struct twisted *twisted, const struct join *joins, size_t count)
{
    struct link *last = NULL;
    size_t last_from_bit = 0;
    twisted->link_count = 0;
    for (const struct join *join = joins; join < joins + count; join++) {
        size_t to_bit = bit_of(twisted, join->x, join->y);
        size_t from_bit = bit_of(twisted, join->seen_x, join->seen_y);
        bool goes_back = from_bit + 1 == last_from_bit;
        bool stays_in_word = last && last->to == to_bit / 64;
        struct link link = link_of(to_bit, from_bit, goes_back && stays_in_word);
        if (last && move_alike(last, &link)) {
            last->mask |= link.mask;
        } else {
            last = &twisted->links[twisted->link_count++];
            *last = link;
        }
        last_from_bit = from_bit;
    }
}

struct twisted *twisted_new(const struct dense *dense, const struct join *joins, size_t count)
{
    struct twisted *twisted = malloc(sizeof *twisted + count * sizeof(struct link));
    if (!twisted)
        return NULL;
    twisted->strips = ceiling(dense->width, OWN_COLUMNS);
    twisted->rows = dense->height + 2;
    make_links(twisted, joins, count);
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
        uint64_t seen = link->is_mirrored ? mirrored(cells[link->from]) : cells[link->from];
        seen = seen << link->rotation | seen >> -link->rotation % 64;
        cells[link->to] ^= (cells[link->to] ^ seen) & link->mask;
    }
}

/* Gives each of two neighbouring strips the other's nearest column. */
static void sew(uint64_t *restrict west, uint64_t *restrict east, size_t rows)
{
    const uint64_t first_bit = 1;
    const uint64_t last_bit = first_bit << 63;
    for (size_t y = 0; y < rows; y++) {
        uint64_t left = west[y];
        uint64_t right = east[y];
        west[y] = (left & ~last_bit) | (right << OWN_COLUMNS & last_bit);
        east[y] = (right & ~first_bit) | (left >> OWN_COLUMNS & first_bit);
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

/* One generation of a tile of Larger than Life. engines/wide.py explains it, and has its twin. */
#include "module.h"

enum { MAX_RANGE = 500, MAX_WIDTH = 1 << 16 };

struct job {
    const uint8_t *around; /* the tile, with `range` cells more on every side */
    size_t width, height, range, row_bytes;
    const int64_t *widths;
    const uint8_t *outcomes;
    uint16_t *totals; /* a ring of rows: the live cells left of each column, modulo 2^16 */
    size_t ring, stride;
    uint32_t *counts;
};

typedef uint16_t eight __attribute__((vector_size(16)));
static eight totals_of_byte[256];

void wide_prepare(void)
{
    for (unsigned byte = 0; byte < 256; byte++)
        for (unsigned bit = 0; bit < 8; bit++)
            totals_of_byte[byte][bit] = (uint16_t)__builtin_popcount(byte & ((2u << bit) - 1));
}

static uint16_t *totals_of(const struct job *job, size_t row)
{
    return job->totals + row % job->ring * job->stride;
}

static void total_row(const struct job *job, size_t row)
{
    const uint8_t *cells = job->around + row * job->row_bytes;
    uint16_t *totals = totals_of(job, row) + 1, before = 0;
    for (size_t i = 0, bytes = job->row_bytes; i < bytes; i++) {
        uint8_t byte = cells[i];
        eight sums = totals_of_byte[byte] + before;
        memcpy(totals + 8 * i, &sums, sizeof sums);
        before = (uint16_t)(before + totals_of_byte[byte][7]);
    }
}

/* Adds what a row has within `half` of each column. */
static void add_row(const struct job *job, size_t row, size_t half)
{
    const uint16_t *left = totals_of(job, row) + job->range - half, *right = left + 2 * half + 1;
    uint32_t *counts = job->counts;
    for (size_t x = 0, width = job->width; x < width; x++)
        counts[x] += (uint16_t)(right[x] - left[x]);
}

/* Moves a square neighbourhood down, so that it ends at `row`. */
static void slide_to(const struct job *job, size_t row)
{
    const uint16_t *in = totals_of(job, row), *out = totals_of(job, row + 1);
    uint32_t *counts = job->counts;
    for (size_t x = 0, width = job->width, side = 2 * job->range + 1; x < width; x++)
        counts[x] += (uint32_t)(int16_t)(in[x + side] - in[x] - out[x + side] + out[x]);
}

static void decide_row(const struct job *job, size_t y, uint64_t *result)
{
    const uint16_t *middle = totals_of(job, y + job->range) + job->range;
    for (size_t x = 0; x < job->width; x += 64) {
        uint32_t cases[64] = {0}, any = 0;
        size_t count = smaller(64, job->width - x);
        for (size_t i = 0; i < count; i++)
            any |= cases[i] = 2 * job->counts[x + i] + (uint16_t)(middle[x + i + 1] - middle[x + i]);
        uint64_t word = 0;
        if (any || job->outcomes[0])
            for (size_t i = 0; i < 64; i += 8) {
                uint64_t byte = 0;
                for (size_t bit = 8; bit--;)
                    byte = 2 * byte + job->outcomes[cases[i + bit]];
                word |= byte << i;
            }
        *result++ = word & ~0ull >> (64 - count);
    }
}

static void run(const struct job *job, bool is_square, uint64_t *result)
{
    size_t side = 2 * job->range + 1;
    for (size_t row = 0; row < job->height + side - 1; row++) {
        total_row(job, row);
        if (is_square)
            slide_to(job, row); /* at first the ring's empty rows are the ones that leave */
        if (row < side - 1)
            continue;
        size_t y = row - (side - 1);
        if (!is_square) {
            memset(job->counts, 0, job->width * sizeof *job->counts);
            for (size_t i = 0; i < side; i++)
                add_row(job, y + i, (size_t)job->widths[i]);
        }
        decide_row(job, y, result + y * ((job->width + 63) / 64));
    }
}

static PyObject *stepped(Py_buffer *around, size_t width, Py_buffer *widths, Py_buffer *outcomes)
{
    size_t side = (size_t)widths->len / sizeof(int64_t), cells = 0;
    struct job job = {.around = around->buf, .width = width, .range = side / 2,
                      .widths = widths->buf, .outcomes = outcomes->buf, .ring = side + 1};
    bool sound = side % 2 && job.range <= MAX_RANGE && width && width <= MAX_WIDTH;
    for (size_t i = 0; sound && i < side; i++) {
        sound = (size_t)job.widths[i] <= job.range;
        cells += 2 * (size_t)job.widths[i] + 1;
    }
    job.row_bytes = (width + side - 1 + 63) / 64 * 8;
    if (!sound || (size_t)outcomes->len < 2 * cells + 2 || (size_t)around->len / job.row_bytes < side)
        return fail("impossible tile"), NULL;
    job.height = (size_t)around->len / job.row_bytes - (side - 1);
    job.stride = 8 * job.row_bytes + 8;
    job.totals = calloc(job.ring * job.stride, sizeof *job.totals);
    job.counts = calloc(width, sizeof *job.counts);
    Py_ssize_t size = (Py_ssize_t)((width + 63) / 64 * 8 * job.height);
    PyObject *result =
        job.totals && job.counts ? PyBytes_FromStringAndSize(NULL, size) : PyErr_NoMemory();
    if (result) {
        uint64_t *rows = (uint64_t *)PyBytes_AsString(result);
        PyThreadState *thread = PyEval_SaveThread();
        run(&job, cells == side * side, rows);
        PyEval_RestoreThread(thread);
    }
    free(job.totals);
    free(job.counts);
    return result;
}

FUNCTION(wide_step)
{
    Py_buffer around, widths, outcomes;
    Py_ssize_t width;
    if (!PyArg_ParseTuple(args, "y*ny*y*", &around, &width, &widths, &outcomes))
        return NULL;
    PyObject *result = stepped(&around, (size_t)width, &widths, &outcomes);
    PyBuffer_Release(&around);
    PyBuffer_Release(&widths);
    PyBuffer_Release(&outcomes);
    return result;
}

PyMethodDef wide_methods[] = {METHOD(wide_step), {0}};

/* Larger than Life, which keeps nothing between calls. */
#include "../native/module.h"

#include "larger_than_life.h"

uint16_t totals_of_byte[256][8];

void larger_than_life_prepare(void)
{
    for (unsigned byte = 0; byte < 256; byte++)
        for (unsigned bit = 0; bit < 8; bit++)
            totals_of_byte[byte][bit] = (uint16_t)__builtin_popcount(byte & ((2u << bit) - 1));
}

static PyObject *stepped(const struct kernel *kernel, Py_buffer *around, size_t width,
                         Py_buffer *widths, Py_buffer *outcomes)
{
    size_t side = (size_t)widths->len / sizeof(int64_t), cells = 0;
    struct larger_than_life job = {.around = around->buf, .width = width, .range = side / 2,
                       .widths = widths->buf, .outcomes = outcomes->buf, .ring = side + 1};
    bool sound = side % 2 && job.range <= MAX_RANGE && width && width <= MAX_TILE_SIDE;
    for (size_t i = 0; sound && i < side; i++) {
        sound = (size_t)job.widths[i] <= job.range;
        cells += 2 * (size_t)job.widths[i] + 1;
    }
    job.row_bytes = 8 * ceiling(width + side - 1, 64);
    sound = sound && (size_t)outcomes->len >= 2 * cells + 2;
    if (!sound || (size_t)around->len / job.row_bytes < side)
        return fail("impossible tile"), NULL;
    job.height = (size_t)around->len / job.row_bytes - (side - 1);
    job.is_square = cells == side * side;
    while (job.least <= cells && !job.outcomes[2 * job.least] && !job.outcomes[2 * job.least + 1])
        job.least++;
    job.stride = 8 * job.row_bytes + 128;
    job.totals = calloc(job.ring * job.stride, sizeof *job.totals);
    job.counts = calloc(width + 64, sizeof *job.counts);
    Py_ssize_t size = (Py_ssize_t)(8 * ceiling(width, 64) * job.height);
    PyObject *result =
        job.totals && job.counts ? PyBytes_FromStringAndSize(NULL, size) : PyErr_NoMemory();
    if (result) {
        uint64_t *rows = (uint64_t *)PyBytes_AsString(result);
        PyThreadState *thread = PyEval_SaveThread();
        kernel->tick_larger_than_life(&job, rows);
        PyEval_RestoreThread(thread);
    }
    free(job.totals);
    free(job.counts);
    return result;
}

FUNCTION(larger_than_life_step)
{
    Py_buffer around, widths, outcomes;
    Py_ssize_t width;
    const struct kernel *kernel;
    if (!PyArg_ParseTuple(args, "O&y*ny*y*", as_kernel, &kernel, &around, &width, &widths, &outcomes))
        return NULL;
    PyObject *result = stepped(kernel, &around, (size_t)width, &widths, &outcomes);
    PyBuffer_Release(&around);
    PyBuffer_Release(&widths);
    PyBuffer_Release(&outcomes);
    return result;
}

PyMethodDef larger_than_life_methods[] = {METHOD(larger_than_life_step), {0}};

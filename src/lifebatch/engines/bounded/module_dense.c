/* The bounded grid. Python keeps each call short, so none needs to watch for signals. */
#include "../native/module.h"

#include "dense.h"
#include "twisted.h"

static const char DENSE[] = "lifebatch.dense";

static int as_dense(PyObject *capsule, struct call *call) { return as_idle(capsule, DENSE, call); }

static void drop_dense(PyObject *capsule) { dense_free(PyCapsule_GetPointer(capsule, DENSE)); }

/* From None, or from joins.Skew. */
static int as_skew(PyObject *given, struct skew *skew)
{
    if (given == Py_None)
        return 1;
    int is_along_x, is_mirrored;
    Py_ssize_t shift;
    if (!PyArg_ParseTuple(given, "ppn", &is_along_x, &is_mirrored, &shift))
        return 0;
    *skew = (struct skew){is_along_x ? ALONG_X : ALONG_Y, is_mirrored, (size_t)shift};
    return 1;
}

FUNCTION(dense_new)
{
    struct dense settings = {0};
    Py_ssize_t width, height, threads;
    int wrap;
    const struct join *joins = NULL;
    Py_ssize_t join_bytes = 0;
    if (!PyArg_ParseTuple(args, "O&O&nnpn|y#O&", as_rule, &settings.rule, as_kernel,
                          &settings.kernel, &width, &height, &wrap, &threads, &joins, &join_bytes,
                          as_skew, &settings.skew))
        return NULL;
    if (width < 1 || height < 1 || width > PY_SSIZE_T_MAX / 64 / height || threads < 1)
        return fail("impossible grid"), NULL;
    settings.width = (size_t)width;
    settings.height = (size_t)height;
    settings.wrap = wrap;
    settings.threads = (size_t)threads;
    settings.band_kernel = settings.kernel;
    if (!skew_fits(&settings))
        return fail("the skew does not fit the grid"), NULL;
    size_t join_count = (size_t)join_bytes / sizeof *joins;
    for (size_t i = 0; i < join_count; i++)
        if (!join_fits(&settings, joins[i]))
            return fail("a join is off the grid"), NULL;
    struct dense *dense = dense_new(&settings, joins, join_count);
    return dense ? PyCapsule_New(dense, DENSE, drop_dense) : PyErr_NoMemory();
}

FUNCTION(dense_use_bands_of)
{
    struct call call;
    const struct kernel *kernel;
    if (!PyArg_ParseTuple(args, "O&O&", as_dense, &call, as_kernel, &kernel))
        return NULL;
    call.dense->band_kernel = kernel;
    return Py_NewRef(Py_None);
}

static Py_ssize_t dense_bytes(const struct dense *dense)
{
    return (Py_ssize_t)(8 * dense->words * dense->height);
}

FUNCTION(dense_load)
{
    struct call call;
    Py_buffer rows;
    if (!PyArg_ParseTuple(args, "O&y*", as_dense, &call, &rows))
        return NULL;
    bool fits = rows.len == dense_bytes(call.dense);
    if (fits)
        dense_load(call.dense, rows.buf);
    PyBuffer_Release(&rows);
    if (!fits)
        return fail("the rows are not the grid's size"), NULL;
    return Py_NewRef(Py_None);
}

GETTER(dense_save, as_dense,
       PyBytes_FromStringAndSize((const char *)call.dense->now, dense_bytes(call.dense)))

GETTER(dense_ticks, as_dense, PyLong_FromUnsignedLongLong(call.dense->ticks))

FUNCTION(dense_advance)
{
    struct call call;
    unsigned int generations;
    if (!PyArg_ParseTuple(args, "O&I", as_dense, &call, &generations))
        return NULL;
    release_gil(&call);
    dense_advance(call.dense, generations);
    take_gil(&call);
    return Py_NewRef(Py_None);
}

FUNCTION(dense_advance_inside)
{
    struct call call;
    unsigned int most;
    if (!PyArg_ParseTuple(args, "O&I", as_dense, &call, &most))
        return NULL;
    release_gil(&call);
    size_t done = dense_advance_inside(call.dense, most);
    take_gil(&call);
    return PyLong_FromSize_t(done);
}

FUNCTION(dense_advance_each)
{
    struct call call;
    Py_buffer boards;
    unsigned int generations;
    if (!PyArg_ParseTuple(args, "O&w*I", as_dense, &call, &boards, &generations))
        return NULL;
    size_t count = (size_t)boards.len / (call.dense->width * call.dense->height);
    release_gil(&call);
    dense_advance_each(call.dense, boards.buf, count, generations);
    take_gil(&call);
    PyBuffer_Release(&boards);
    return Py_NewRef(Py_None);
}

FUNCTION(dense_fingerprints)
{
    struct call call;
    unsigned int stride, count;
    if (!PyArg_ParseTuple(args, "O&II", as_dense, &call, &stride, &count))
        return NULL;
    PyObject *result = PyBytes_FromStringAndSize(NULL, 8 * (Py_ssize_t)count);
    if (!result)
        return NULL;
    char *hashes = PyBytes_AsString(result);
    release_gil(&call);
    dense_fingerprints(call.dense, stride, count, hashes);
    take_gil(&call);
    return result;
}

FUNCTION(dense_tally)
{
    struct call call;
    unsigned int stride, rows;
    if (!PyArg_ParseTuple(args, "O&II", as_dense, &call, &stride, &rows))
        return NULL;
    PyObject *result = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(rows * sizeof(struct count)));
    if (!result)
        return NULL;
    struct count *counts = (struct count *)PyBytes_AsString(result);
    release_gil(&call);
    bool done = dense_tally(call.dense, stride, rows, counts);
    take_gil(&call);
    if (done)
        return result;
    Py_DECREF(result);
    return PyErr_NoMemory();
}

FUNCTION(dense_find_cycle)
{
    struct call call;
    unsigned long long limit;
    if (!PyArg_ParseTuple(args, "O&K", as_dense, &call, &limit))
        return NULL;
    release_gil(&call);
    struct cycle cycle = dense_find_cycle(call.dense, limit);
    take_gil(&call);
    return Py_BuildValue("nn", (Py_ssize_t)cycle.start, (Py_ssize_t)cycle.period);
}

PyMethodDef dense_methods[] = {
    METHOD(dense_new),   METHOD(dense_load),    METHOD(dense_save),
    METHOD(dense_ticks), METHOD(dense_advance), METHOD(dense_fingerprints),
    METHOD(dense_tally), METHOD(dense_find_cycle), METHOD(dense_use_bands_of),
    METHOD(dense_advance_inside), METHOD(dense_advance_each), {0},
};

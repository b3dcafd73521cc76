/* The map of patches. Python gives each call a budget, so none needs to watch for signals. */
#include "module.h"

#include "sparse.h"

static const char SPARSE[] = "lifebatch.sparse";
static const int64_t REACH = INT64_MAX / 4 * 3; /* well past Python's limit, and short of overflow */

static int as_sparse(PyObject *capsule, struct call *call) { return as_idle(capsule, SPARSE, call); }

static void drop_sparse(PyObject *capsule) { sparse_free(PyCapsule_GetPointer(capsule, SPARSE)); }

static bool in_reach(int64_t place) { return -REACH < place && place < REACH; }

/* As x, y, width and height, where the last two may need all 64 bits. */
static PyObject *box_of(struct bounds b)
{
    if (b.left > b.right)
        return Py_BuildValue("iiii", 0, 0, 0, 0);
    return Py_BuildValue("LLKK", (long long)b.left, (long long)b.top,
                         (unsigned long long)b.right - (unsigned long long)b.left + 1,
                         (unsigned long long)b.bottom - (unsigned long long)b.top + 1);
}

FUNCTION(sparse_new)
{
    struct rule rule = {0};
    const struct kernel *kernel;
    unsigned long long max_bytes;
    if (!PyArg_ParseTuple(args, "O&O&K", as_rule, &rule, as_kernel, &kernel, &max_bytes))
        return NULL;
    struct sparse *sparse = sparse_new(&rule, kernel, max_bytes);
    return sparse ? PyCapsule_New(sparse, SPARSE, drop_sparse) : PyErr_NoMemory();
}

FUNCTION(sparse_clear)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_sparse, &call))
        return NULL;
    sparse_clear(call.sparse);
    return Py_NewRef(Py_None);
}

FUNCTION(sparse_add_rows)
{
    struct call call;
    Py_buffer rows;
    long long x, y;
    Py_ssize_t width;
    if (!PyArg_ParseTuple(args, "O&y*LLn", as_sparse, &call, &rows, &x, &y, &width))
        return NULL;
    bool is_sound = in_reach(x) && in_reach(y) && width > 0;
    for (Py_ssize_t i = 0; is_sound && i < rows.len / 8 && !call.sparse->is_full; i++) {
        uint64_t cells;
        memcpy(&cells, (char *)rows.buf + 8 * i, 8);
        if (cells)
            sparse_add(call.sparse, x + 64 * (i % width), y + i / width, cells);
    }
    PyBuffer_Release(&rows);
    return is_sound ? PyBool_FromLong(!call.sparse->is_full) : (fail("misplaced rows"), NULL);
}

FUNCTION(sparse_add_runs)
{
    struct call call;
    Py_buffer runs;
    if (!PyArg_ParseTuple(args, "O&y*", as_sparse, &call, &runs))
        return NULL;
    int64_t run[3]; /* x, y and length */
    bool is_sound = true;
    for (Py_ssize_t i = 0; is_sound && i < runs.len / (Py_ssize_t)sizeof run; i++) {
        memcpy(run, (char *)runs.buf + i * sizeof run, sizeof run);
        is_sound = in_reach(run[0]) && in_reach(run[1]);
        for (; is_sound && run[2] > 0 && !call.sparse->is_full; run[0] += 64, run[2] -= 64)
            sparse_add(call.sparse, run[0], run[1], UINT64_MAX >> (run[2] < 64 ? 64 - run[2] : 0));
    }
    PyBuffer_Release(&runs);
    return is_sound ? PyBool_FromLong(!call.sparse->is_full) : (fail("misplaced runs"), NULL);
}

FUNCTION(sparse_wake)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_sparse, &call))
        return NULL;
    sparse_wake(call.sparse);
    return PyBool_FromLong(!call.sparse->is_full);
}

FUNCTION(sparse_state)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_sparse, &call))
        return NULL;
    const struct sparse *sparse = call.sparse;
    return Py_BuildValue("KKnnn", (unsigned long long)sparse->ticks,
                         (unsigned long long)sparse->work, (Py_ssize_t)sparse->count,
                         (Py_ssize_t)sparse->due_count, (Py_ssize_t)sparse->most);
}

FUNCTION(sparse_advance)
{
    struct call call;
    unsigned long long generations, budget;
    if (!PyArg_ParseTuple(args, "O&KK", as_sparse, &call, &generations, &budget))
        return NULL;
    release_gil(&call);
    uint64_t done = sparse_advance(call.sparse, generations, call.sparse->work + budget);
    take_gil(&call);
    return PyLong_FromUnsignedLongLong(done);
}

FUNCTION(sparse_population)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_sparse, &call))
        return NULL;
    return PyLong_FromLongLong(sparse_look(call.sparse).count.population);
}

/* The cells, as the packed rows of their bounds if those are mostly in use, or else as runs. */
FUNCTION(sparse_save)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_sparse, &call))
        return NULL;
    struct look look = sparse_look(call.sparse);
    struct bounds b = look.bounds;
    uint64_t width = ((uint64_t)b.right - (uint64_t)b.left) / 64 + 1;
    uint64_t height = (uint64_t)b.bottom - (uint64_t)b.top + 1;
    bool is_packed = look.patches && (double)width * (double)height <= 2048 + 64. * look.patches;
    size_t bytes = 8 * (is_packed ? width * height : 3 * sparse_runs(call.sparse, NULL));
    PyObject *cells = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)bytes);
    if (!cells)
        return NULL;
    void *numbers = memset(PyBytes_AsString(cells), 0, bytes);
    if (is_packed)
        sparse_paint(call.sparse, b, numbers);
    else
        sparse_runs(call.sparse, numbers);
    return Py_BuildValue("NNN", cells, PyBool_FromLong(is_packed), box_of(b));
}

FUNCTION(sparse_tally)
{
    struct call call;
    unsigned long long stride, budget, crowded;
    unsigned int rows;
    if (!PyArg_ParseTuple(args, "O&KIKK", as_sparse, &call, &stride, &rows, &budget, &crowded))
        return NULL;
    struct count *counts = malloc((rows + 1ul) * sizeof *counts);
    if (!counts)
        return PyErr_NoMemory();
    struct bounds bounds;
    uint64_t deadline = call.sparse->work + budget, before = call.sparse->ticks;
    release_gil(&call);
    size_t made = sparse_tally(call.sparse, stride, rows, deadline, crowded, counts, &bounds);
    take_gil(&call);
    PyObject *result = !made || call.sparse->ticks - before != made * stride
                           ? PyErr_NoMemory()
                           : Py_BuildValue("y#N", (char *)counts,
                                           (Py_ssize_t)(made * sizeof *counts), box_of(bounds));
    free(counts);
    return result;
}

FUNCTION(sparse_calm)
{
    struct call call;
    unsigned long long generations, budget;
    if (!PyArg_ParseTuple(args, "O&KK", as_sparse, &call, &generations, &budget))
        return NULL;
    unsigned long long before = call.sparse->ticks;
    release_gil(&call);
    bool is_calm = sparse_calm(call.sparse, generations, call.sparse->work + budget);
    take_gil(&call);
    return Py_BuildValue("KN", call.sparse->ticks - before, PyBool_FromLong(is_calm));
}

FUNCTION(sparse_sweep)
{
    struct call call;
    int is_new;
    unsigned long long passes, budget;
    if (!PyArg_ParseTuple(args, "O&pKK", as_sparse, &call, &is_new, &passes, &budget))
        return NULL;
    release_gil(&call);
    uint64_t done = sparse_sweep(call.sparse, is_new, passes, call.sparse->work + budget);
    take_gil(&call);
    return call.sparse->is_full ? PyErr_NoMemory() : PyLong_FromUnsignedLongLong(done);
}

static bool append_island(void *list, int64_t x, int64_t y, const struct cell *cells, size_t count)
{
    PyObject *island = Py_BuildValue("y#LL", (const char *)cells, (Py_ssize_t)(count * sizeof *cells),
                                     (long long)x, (long long)y);
    bool appended = island && !PyList_Append(list, island);
    Py_XDECREF(island);
    return appended;
}

FUNCTION(sparse_islands)
{
    struct call call;
    int must_repeat;
    if (!PyArg_ParseTuple(args, "O&p", as_sparse, &call, &must_repeat))
        return NULL;
    PyObject *islands = PyList_New(0);
    if (!islands || sparse_islands(call.sparse, must_repeat, append_island, islands))
        return islands;
    Py_DECREF(islands);
    return PyErr_Occurred() ? NULL : must_repeat ? Py_NewRef(Py_None) : PyErr_NoMemory();
}

PyMethodDef sparse_methods[] = {
    METHOD(sparse_new),      METHOD(sparse_clear),      METHOD(sparse_add_rows),
    METHOD(sparse_add_runs), METHOD(sparse_wake),       METHOD(sparse_state),
    METHOD(sparse_advance),  METHOD(sparse_population), METHOD(sparse_save),
    METHOD(sparse_tally),    METHOD(sparse_calm),       METHOD(sparse_sweep),
    METHOD(sparse_islands),  {0},
};

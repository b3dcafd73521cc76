/* The map of patches. Python gives each call a budget, so none needs to watch for signals. */
#include "../native/module.h"

#include "sparse.h"

static const char SPARSE[] = "lifebatch.sparse";
static const int64_t REACH = INT64_MAX / 4 * 3; /* well past Python's limit, and short of overflow */

static int as_sparse(PyObject *capsule, struct call *call) { return as_idle(capsule, SPARSE, call); }

static void drop_sparse(PyObject *capsule) { sparse_free(PyCapsule_GetPointer(capsule, SPARSE)); }

static bool in_reach(int64_t place) { return -REACH < place && place < REACH; }

PyObject *box_of(struct bounds b)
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

static PyObject *loaded(struct sparse *sparse)
{
    sparse_touch_all(sparse);
    if (PyErr_Occurred())
        return NULL;
    return sparse->is_full ? PyErr_NoMemory() : Py_NewRef(Py_None);
}

FUNCTION(sparse_load_rows)
{
    struct call call;
    Py_buffer rows;
    long long x, y;
    Py_ssize_t width;
    if (!PyArg_ParseTuple(args, "O&y*LLn", as_sparse, &call, &rows, &x, &y, &width))
        return NULL;
    sparse_clear(call.sparse);
    bool going = (in_reach(x) && in_reach(y) && width > 0) || fail("misplaced rows");
    for (Py_ssize_t i = 0; going && i < rows.len / 8; i++) {
        uint64_t cells;
        memcpy(&cells, (char *)rows.buf + 8 * i, 8);
        if (cells)
            sparse_add(call.sparse, x + 64 * (i % width), y + i / width, cells);
        going = !call.sparse->is_full && ((i + 1) % 0x10000 || !PyErr_CheckSignals());
    }
    PyBuffer_Release(&rows);
    return loaded(call.sparse);
}

static void add_runs(struct sparse *sparse, const char *runs, Py_ssize_t bytes)
{
    struct {
        int64_t x, y, length;
    } run;
    for (; bytes >= (Py_ssize_t)sizeof run; runs += sizeof run, bytes -= sizeof run) {
        memcpy(&run, runs, sizeof run);
        if (!in_reach(run.x) || !in_reach(run.y)) {
            fail("misplaced runs");
            return;
        }
        for (; run.length > 0 && !sparse->is_full; run.x += 64, run.length -= 64)
            sparse_add(sparse, run.x, run.y, UINT64_MAX >> (run.length < 64 ? 64 - run.length : 0));
    }
}

FUNCTION(sparse_load_runs)
{
    struct call call;
    PyObject *chunks, *chunk;
    if (!PyArg_ParseTuple(args, "O&O", as_sparse, &call, &chunks))
        return NULL;
    if (!PyIter_Check(chunks))
        return fail("the runs come from an iterator"), NULL;
    sparse_clear(call.sparse);
    while (!call.sparse->is_full && !PyErr_Occurred() && (chunk = PyIter_Next(chunks))) {
        char *runs;
        Py_ssize_t bytes;
        if (!PyBytes_AsStringAndSize(chunk, &runs, &bytes))
            add_runs(call.sparse, runs, bytes);
        Py_DECREF(chunk);
    }
    return loaded(call.sparse);
}

GETTER(sparse_state, as_sparse,
       Py_BuildValue("KKnnn", (unsigned long long)call.sparse->ticks,
                     (unsigned long long)call.sparse->work, (Py_ssize_t)call.sparse->count,
                     (Py_ssize_t)call.sparse->due_count, (Py_ssize_t)call.sparse->most))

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

GETTER(sparse_population, as_sparse, PyLong_FromLongLong(sparse_look(call.sparse).count.population))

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
    struct count *counts = malloc(((size_t)rows + 1) * sizeof *counts);
    if (!counts)
        return PyErr_NoMemory();
    struct bounds bounds;
    uint64_t deadline = call.sparse->work + budget, before = call.sparse->ticks;
    release_gil(&call);
    size_t made = sparse_tally(call.sparse, stride, rows, deadline, crowded, counts, &bounds);
    take_gil(&call);
    bool ran_out = !made || call.sparse->ticks - before != made * stride;
    Py_ssize_t bytes = (Py_ssize_t)(made * sizeof *counts);
    PyObject *result =
        ran_out ? PyErr_NoMemory() : Py_BuildValue("y#N", (char *)counts, bytes, box_of(bounds));
    free(counts);
    return result;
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

/* A list of each one's cells and corner, or None if none were found. Frees them. */
static PyObject *list_of(const struct sparse *sparse, struct islands *islands, bool found)
{
    PyObject *list;
    if (sparse->is_full)
        list = PyErr_NoMemory();
    else
        list = found ? PyList_New((Py_ssize_t)islands->count) : Py_NewRef(Py_None);
    for (size_t i = 0; list && found && i < islands->count; i++) {
        const struct island *island = &islands->list[i];
        PyObject *entry = Py_BuildValue("y#LL", (const char *)(islands->cells + island->first),
                                        (Py_ssize_t)(island->count * sizeof(struct cell)),
                                        (long long)island->x, (long long)island->y);
        if (!entry || PyList_SetItem(list, (Py_ssize_t)i, entry))
            Py_CLEAR(list);
    }
    islands_free(islands);
    return list;
}

FUNCTION(sparse_islands)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_sparse, &call))
        return NULL;
    struct islands islands = {0};
    return list_of(call.sparse, &islands, sparse_islands(call.sparse, false, &islands));
}

FUNCTION(sparse_settle)
{
    struct call call;
    unsigned long long generations, budget;
    if (!PyArg_ParseTuple(args, "O&KK", as_sparse, &call, &generations, &budget))
        return NULL;
    struct islands islands = {0};
    unsigned long long before = call.sparse->ticks;
    release_gil(&call);
    bool found = sparse_settle(call.sparse, generations, call.sparse->work + budget, &islands, NULL);
    take_gil(&call);
    /* Python is given the islands where they are now. */
    for (size_t i = 0; found && i < islands.count; i++) {
        islands.list[i].x += islands.list[i].dx;
        islands.list[i].y += islands.list[i].dy;
    }
    return Py_BuildValue("KN", call.sparse->ticks - before, list_of(call.sparse, &islands, found));
}

/* The film points into the tuple's bytes, so the tuple must outlive it. */
static bool read_film(PyObject *phases, struct film *film)
{
    Py_ssize_t period = PyTuple_Size(phases);
    if (period < 1 || period > LAP * MOST_LAPS)
        return fail("a film is a tuple of one period"), false;
    film->period = (int)period;
    if (!(film->phases = malloc((size_t)period * sizeof *film->phases)))
        return PyErr_NoMemory(), false;
    for (int i = 0; i < period; i++) {
        PyObject *phase = PyTuple_GetItem(phases, i);
        char *cells;
        Py_ssize_t bytes;
        if (!phase || PyBytes_AsStringAndSize(phase, &cells, &bytes))
            return false;
        film->phases[i] = (struct phase){(struct cell *)cells, (size_t)bytes / sizeof(struct cell)};
    }
    return true;
}

/* Asks Python for each island's film. Returns a list that keeps their cells alive. */
static PyObject *ask_for_films(PyObject *film_of, const struct islands *islands, struct film *films)
{
    PyObject *answers = PyList_New((Py_ssize_t)islands->count);
    for (size_t i = 0; answers && i < islands->count; i++) {
        const struct island *island = &islands->list[i];
        PyObject *phases = PyObject_CallFunction(film_of, "y#", (char *)(islands->cells + island->first),
                                                 (Py_ssize_t)(island->count * sizeof(struct cell)));
        if (!phases || PyList_SetItem(answers, (Py_ssize_t)i, phases) || !read_film(phases, &films[i]))
            Py_CLEAR(answers);
    }
    return answers;
}

/* Returns false if it has set an exception. */
static bool go_to_lifespan(struct call *call, const struct history *history,
                           const struct islands *islands, PyObject *film_of)
{
    struct film *films = calloc(islands->count + 1, sizeof *films);
    PyObject *answers = films ? ask_for_films(film_of, islands, films) : PyErr_NoMemory();
    bool has_films = answers != NULL;
    if (has_films) {
        release_gil(call);
        sparse_go_to_lifespan(call->sparse, history, islands, films);
        take_gil(call);
        Py_DECREF(answers);
    }
    for (size_t i = 0; films && i < islands->count; i++)
        free(films[i].phases);
    free(films);
    return has_films;
}

FUNCTION(sparse_lifespan)
{
    struct call call;
    unsigned long long generations, budget;
    PyObject *film_of;
    if (!PyArg_ParseTuple(args, "O&KKO", as_sparse, &call, &generations, &budget, &film_of))
        return NULL;
    struct sparse *sparse = call.sparse;
    if (sparse->phase)
        return fail("a lifespan is counted from cells that were just loaded"), NULL;
    struct islands islands = {0};
    struct history history = {0};
    unsigned long long before = sparse->ticks;
    release_gil(&call);
    sparse_remember(sparse, &history.first);
    sparse_remember(sparse, &history.before_change);
    bool found = sparse_settle(sparse, generations, sparse->work + budget, &islands, &history);
    take_gil(&call);
    bool has_failed = found && !go_to_lifespan(&call, &history, &islands, film_of);
    history_free(&history);
    if (has_failed) {
        islands_free(&islands);
        return NULL;
    }
    return Py_BuildValue("KN", sparse->ticks - before, list_of(sparse, &islands, found));
}

PyMethodDef sparse_methods[] = {
    METHOD(sparse_new),   METHOD(sparse_load_rows), METHOD(sparse_load_runs),
    METHOD(sparse_state), METHOD(sparse_advance),   METHOD(sparse_population),
    METHOD(sparse_save),  METHOD(sparse_tally),     METHOD(sparse_sweep),
    METHOD(sparse_islands), METHOD(sparse_settle),  METHOD(sparse_lifespan),
    {0},
};

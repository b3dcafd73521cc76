/* HashLife. One step may be long, so it watches for signals. */
#include "../native/module.h"

#include "hashlife.h"

static const char UNIVERSE[] = "lifebatch.universe";

static bool signal_raised(void *context)
{
    struct call *call = context;
    PyEval_RestoreThread(call->thread);
    bool raised = PyErr_CheckSignals() != 0;
    call->thread = PyEval_SaveThread();
    return raised;
}

static int as_universe(PyObject *capsule, struct call *call)
{
    if (!as_idle(capsule, UNIVERSE, call))
        return 0;
    call->universe->store.interrupted = signal_raised;
    call->universe->store.context = call;
    return 1;
}

static void drop_universe(PyObject *capsule)
{
    struct universe *universe = PyCapsule_GetPointer(capsule, UNIVERSE);
    universe_free(universe);
    free(universe);
}

static bool succeeded(struct call *call, enum outcome outcome)
{
    take_gil(call);
    if (outcome == OUT_OF_MEMORY)
        PyErr_NoMemory();
    else if (outcome == MALFORMED)
        fail("malformed or oversized tree");
    return outcome == DONE;
}

FUNCTION(universe_new)
{
    struct universe settings = {.level = LEAF_LEVEL + 1};
    unsigned long long max_bytes;
    if (!PyArg_ParseTuple(args, "O&O&K", as_rule, &settings.rule, as_kernel, &settings.kernel,
                          &max_bytes))
        return NULL;
    struct universe *universe = NULL;
    if (!store_init(&settings.store, max_bytes) || !(universe = malloc(sizeof settings))) {
        universe_free(&settings);
        return PyErr_NoMemory();
    }
    *universe = settings;
    return PyCapsule_New(universe, UNIVERSE, drop_universe);
}

FUNCTION(universe_load)
{
    struct call call;
    PyObject *arrays;
    if (!PyArg_ParseTuple(args, "O&O!", as_universe, &call, &PyTuple_Type, &arrays))
        return NULL;
    if (PyTuple_Size(arrays) > MAX_LEVEL - LEAF_LEVEL)
        return fail("the tree is too deep"), NULL;
    struct layers layers = {.depth = (int)PyTuple_Size(arrays)};
    for (int i = 0; i < layers.depth; i++) {
        char *nodes;
        Py_ssize_t size;
        if (PyBytes_AsStringAndSize(PyTuple_GetItem(arrays, i), &nodes, &size))
            return NULL;
        layers.layer[i] = (struct layer){(size_t)size / layer_node_bytes(i), nodes};
    }
    release_gil(&call);
    return succeeded(&call, universe_load(call.universe, &layers)) ? Py_NewRef(Py_None) : NULL;
}

FUNCTION(universe_save)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_universe, &call))
        return NULL;
    struct layers layers = {0};
    release_gil(&call);
    bool saved = succeeded(&call, universe_save(call.universe, &layers));
    PyObject *arrays = saved ? PyTuple_New(layers.depth) : NULL;
    for (int i = 0; i < layers.depth; i++) {
        Py_ssize_t size = (Py_ssize_t)(layers.layer[i].count * layer_node_bytes(i));
        PyObject *array = arrays ? PyBytes_FromStringAndSize(layers.layer[i].nodes, size) : NULL;
        if (array)
            PyTuple_SetItem(arrays, i, array);
        else
            Py_CLEAR(arrays);
        free(layers.layer[i].nodes);
    }
    return arrays;
}

FUNCTION(universe_ticks)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_universe, &call))
        return NULL;
    return PyLong_FromUnsignedLongLong(call.universe->ticks);
}

FUNCTION(universe_bytes)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_universe, &call))
        return NULL;
    return PyLong_FromSize_t(store_bytes(&call.universe->store));
}

FUNCTION(universe_advance)
{
    struct call call;
    unsigned long long ticks, budget;
    if (!PyArg_ParseTuple(args, "O&KK", as_universe, &call, &ticks, &budget))
        return NULL;
    if (__builtin_popcountll(ticks) != 1)
        return fail("a step is a power of two"), NULL;
    struct store *store = &call.universe->store;
    unsigned long long before = store->work;
    store->deadline = budget ? before + budget : 0;
    release_gil(&call);
    enum outcome outcome = universe_advance(call.universe, ticks);
    store->deadline = 0;
    if (!succeeded(&call, outcome == OVER_BUDGET ? DONE : outcome))
        return NULL;
    return Py_BuildValue("KKi", outcome == DONE ? ticks : 0, store->work - before,
                         call.universe->level);
}

PyMethodDef universe_methods[] = {
    METHOD(universe_new),   METHOD(universe_load),    METHOD(universe_save),
    METHOD(universe_ticks), METHOD(universe_advance), METHOD(universe_bytes),
    {0},
};

/* HashLife. One step may be long, so it watches for signals. */
#include "../native/module.h"

#include "hashlife.h"

static const char HASHLIFE[] = "lifebatch.hashlife";

static bool signal_raised(void *context)
{
    struct call *call = context;
    PyEval_RestoreThread(call->thread);
    bool raised = PyErr_CheckSignals() != 0;
    call->thread = PyEval_SaveThread();
    return raised;
}

static int as_hashlife(PyObject *capsule, struct call *call)
{
    if (!as_idle(capsule, HASHLIFE, call))
        return 0;
    call->hashlife->store.interrupted = signal_raised;
    call->hashlife->store.context = call;
    return 1;
}

static void drop_hashlife(PyObject *capsule)
{
    struct hashlife *hashlife = PyCapsule_GetPointer(capsule, HASHLIFE);
    hashlife_free(hashlife);
    free(hashlife);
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

FUNCTION(hashlife_new)
{
    struct hashlife settings = {.level = LEAF_LEVEL + 1};
    unsigned long long max_bytes;
    if (!PyArg_ParseTuple(args, "O&O&K", as_rule, &settings.rule, as_kernel, &settings.kernel,
                          &max_bytes))
        return NULL;
    struct hashlife *hashlife = NULL;
    if (!store_init(&settings.store, max_bytes) || !(hashlife = malloc(sizeof settings))) {
        hashlife_free(&settings);
        return PyErr_NoMemory();
    }
    *hashlife = settings;
    return PyCapsule_New(hashlife, HASHLIFE, drop_hashlife);
}

FUNCTION(hashlife_load)
{
    struct call call;
    PyObject *arrays;
    if (!PyArg_ParseTuple(args, "O&O!", as_hashlife, &call, &PyTuple_Type, &arrays))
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
    return succeeded(&call, hashlife_load(call.hashlife, &layers)) ? Py_NewRef(Py_None) : NULL;
}

FUNCTION(hashlife_save)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_hashlife, &call))
        return NULL;
    struct layers layers = {0};
    release_gil(&call);
    bool saved = succeeded(&call, hashlife_save(call.hashlife, &layers));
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

GETTER(hashlife_ticks, as_hashlife, PyLong_FromUnsignedLongLong(call.hashlife->ticks))

GETTER(hashlife_bytes, as_hashlife, PyLong_FromSize_t(store_bytes(&call.hashlife->store)))

FUNCTION(hashlife_advance)
{
    struct call call;
    unsigned long long ticks, budget;
    if (!PyArg_ParseTuple(args, "O&KK", as_hashlife, &call, &ticks, &budget))
        return NULL;
    if (__builtin_popcountll(ticks) != 1)
        return fail("a step is a power of two"), NULL;
    struct store *store = &call.hashlife->store;
    unsigned long long before = store->work;
    store->deadline = budget ? before + budget : 0;
    release_gil(&call);
    enum outcome outcome = hashlife_advance(call.hashlife, ticks);
    store->deadline = 0;
    if (!succeeded(&call, outcome == OVER_BUDGET ? DONE : outcome))
        return NULL;
    return Py_BuildValue("KKi", outcome == DONE ? ticks : 0, store->work - before,
                         call.hashlife->level);
}

PyMethodDef hashlife_methods[] = {
    METHOD(hashlife_new),   METHOD(hashlife_load),    METHOD(hashlife_save),
    METHOD(hashlife_ticks), METHOD(hashlife_advance), METHOD(hashlife_bytes),
    {0},
};

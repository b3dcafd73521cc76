/* HashLife. One step may be long, so it watches for signals. */
#include "../native/module.h"

#include "hashlife.h"

static const char HASHLIFE[] = "lifebatch.hashlife";

/* A call that may have to ask a rule table's `Diagram`, whose links it borrows. */
struct leap {
    struct call call; /* first, so that a pointer to it is a pointer to all of this */
    PyObject *diagram;
};

static bool signal_raised(void *context)
{
    struct call *call = context;
    PyEval_RestoreThread(call->thread);
    bool raised = PyErr_CheckSignals() != 0;
    call->thread = PyEval_SaveThread();
    return raised;
}

static int ask_diagram(void *context, const uint8_t *neighbourhood, int count)
{
    struct leap *leap = context;
    return outcome_from(&leap->call, leap->diagram, neighbourhood, count);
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

static PyObject *new_hashlife(const struct leaf_rule *rule, size_t max_bytes)
{
    struct hashlife settings = {.rule = *rule, .level = LOWEST_ROOT};
    struct hashlife *hashlife = NULL;
    if (!store_init(&settings.store, leaf_level_of(rule), max_bytes) ||
        !(hashlife = malloc(sizeof settings))) {
        hashlife_free(&settings);
        return PyErr_NoMemory();
    }
    *hashlife = settings;
    return PyCapsule_New(hashlife, HASHLIFE, drop_hashlife);
}

FUNCTION(hashlife_of_circuit)
{
    struct leaf_rule rule = {.kind = TWO_STATES};
    unsigned long long max_bytes;
    if (!PyArg_ParseTuple(args, "O&O&K", as_rule, &rule.two_states.circuit, as_kernel,
                          &rule.two_states.kernel, &max_bytes))
        return NULL;
    return new_hashlife(&rule, max_bytes);
}

FUNCTION(hashlife_of_generations)
{
    struct leaf_rule rule = {.kind = GENERATIONS};
    const char *lives;
    Py_ssize_t size;
    unsigned long long max_bytes;
    if (!PyArg_ParseTuple(args, "y#iK", &lives, &size, &rule.generations.states, &max_bytes))
        return NULL;
    if (size != NEIGHBOURHOODS)
        return fail("impossible rule"), NULL;
    memcpy(rule.generations.lives, lives, NEIGHBOURHOODS);
    return new_hashlife(&rule, max_bytes);
}

FUNCTION(hashlife_of_diagram)
{
    struct leaf_rule rule = {.kind = DIAGRAM, .diagram.outcome = ask_diagram};
    const char *offsets;
    Py_ssize_t size;
    unsigned long long max_bytes;
    if (!PyArg_ParseTuple(args, "y#IK", &offsets, &size, &rule.diagram.root, &max_bytes))
        return NULL;
    if ((size_t)size > sizeof rule.diagram.offsets)
        return fail("impossible rule"), NULL;
    memcpy(rule.diagram.offsets, offsets, (size_t)size);
    rule.diagram.places = (int)size / 2;
    return new_hashlife(&rule, max_bytes);
}

FUNCTION(hashlife_load)
{
    struct call call;
    PyObject *arrays;
    if (!PyArg_ParseTuple(args, "O&O!", as_hashlife, &call, &PyTuple_Type, &arrays))
        return NULL;
    if (PyTuple_Size(arrays) > MAX_LEVEL - BIT_LEAF_LEVEL)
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
    struct leap leap;
    unsigned long long ticks, budget;
    if (!PyArg_ParseTuple(args, "O&KKO", as_hashlife, &leap.call, &ticks, &budget, &leap.diagram))
        return NULL;
    if (__builtin_popcountll(ticks) != 1)
        return fail("a step is a power of two"), NULL;
    struct hashlife *hashlife = leap.call.hashlife;
    Py_buffer links = {0};
    if (hashlife->rule.kind == DIAGRAM) {
        if (!borrow_array(leap.diagram, "links", &links))
            return NULL;
        hashlife->rule.diagram.links = links.buf;
    }
    struct store *store = &hashlife->store;
    unsigned long long before = store->work;
    store->deadline = budget ? before + budget : 0;
    release_gil(&leap.call);
    enum outcome outcome = hashlife_advance(hashlife, ticks);
    store->deadline = 0;
    bool has_answer = succeeded(&leap.call, outcome == OVER_BUDGET ? DONE : outcome);
    PyBuffer_Release(&links);
    if (!has_answer)
        return NULL;
    return Py_BuildValue("KKi", outcome == DONE ? ticks : 0, store->work - before, hashlife->level);
}

PyMethodDef hashlife_methods[] = {
    METHOD(hashlife_of_circuit), METHOD(hashlife_of_generations), METHOD(hashlife_of_diagram),
    METHOD(hashlife_load),       METHOD(hashlife_save),           METHOD(hashlife_ticks),
    METHOD(hashlife_advance),    METHOD(hashlife_bytes),          {0},
};

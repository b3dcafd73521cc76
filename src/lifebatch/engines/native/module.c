/* The Python module, on the stable ABI. compiled.pyi lists its functions. */
#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include <stdlib.h>
#include <string.h>

#include "dense.h"
#include "universe.h"

static const char DENSE[] = "lifebatch.dense", UNIVERSE[] = "lifebatch.universe";

static const struct kernel *kernels[4]; /* those that this processor runs, fastest first */
static int kernel_count;

static int fail(const char *message)
{
    PyErr_SetString(PyExc_ValueError, message);
    return 0;
}

/* Converters for PyArg_ParseTuple. */

static int as_kernel(PyObject *name, const struct kernel **kernel)
{
    for (int i = 0; PyUnicode_Check(name) && i < kernel_count; i++)
        if (!PyUnicode_CompareWithASCIIString(name, kernels[i]->name)) {
            *kernel = kernels[i];
            return 1;
        }
    return fail("unknown vector set");
}

static int as_rule(PyObject *circuit, struct rule *rule)
{
    unsigned char logic, output;
    int births_from_nothing;
    const uint8_t *gates;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(circuit, "bpIy#b", &logic, &births_from_nothing, &rule->terms, &gates,
                          &size, &output))
        return 0;
    bool sound = logic <= GATES && (size_t)size <= sizeof rule->gates && size % 3 == 0 &&
                 output < FIRST_GATE + size / 3;
    for (Py_ssize_t i = 0; sound && i < size; i++)
        sound = gates[i] < FIRST_GATE + i / 3;
    if (!sound)
        return fail("malformed circuit");
    rule->logic = logic;
    rule->births_from_nothing = births_from_nothing;
    rule->gate_count = (size_t)size / 3;
    rule->output = output;
    memcpy(rule->gates, gates, (size_t)size);
    return 1;
}

/* A capsule's context is set while its engine works without the GIL. */
static void *idle_engine(PyObject *capsule, const char *name)
{
    void *engine = PyCapsule_GetPointer(capsule, name);
    if (!engine || !PyCapsule_GetContext(capsule))
        return engine;
    PyErr_SetString(PyExc_RuntimeError, "a World is in use by another thread");
    return NULL;
}

struct call {
    PyObject *capsule;
    union {
        struct dense *dense;
        struct universe *universe;
    };
    PyThreadState *thread;
};

static int as_dense(PyObject *capsule, struct call *call)
{
    call->capsule = capsule;
    return (call->dense = idle_engine(capsule, DENSE)) != NULL;
}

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
    call->capsule = capsule;
    if (!(call->universe = idle_engine(capsule, UNIVERSE)))
        return 0;
    call->universe->store.interrupted = signal_raised;
    call->universe->store.context = call;
    return 1;
}

static void release_gil(struct call *call)
{
    PyCapsule_SetContext(call->capsule, call);
    call->thread = PyEval_SaveThread();
}

static void take_gil(struct call *call)
{
    PyEval_RestoreThread(call->thread);
    PyCapsule_SetContext(call->capsule, NULL);
}

#define FUNCTION(name) static PyObject *py_##name(PyObject *Py_UNUSED(module), PyObject *args)

FUNCTION(vector_sets)
{
    (void)args;
    PyObject *names = PyList_New(kernel_count);
    for (int i = 0; names && i < kernel_count; i++)
        PyList_SetItem(names, i, PyUnicode_FromString(kernels[i]->name));
    return names;
}

/* The grid. Python keeps each call short, so none needs to watch for signals. */

static void drop_dense(PyObject *capsule) { dense_free(PyCapsule_GetPointer(capsule, DENSE)); }

FUNCTION(dense_new)
{
    struct dense settings = {0};
    Py_ssize_t width, height, threads;
    int wrap;
    if (!PyArg_ParseTuple(args, "O&O&nnpn", as_rule, &settings.rule, as_kernel, &settings.kernel,
                          &width, &height, &wrap, &threads))
        return NULL;
    if (width < 1 || height < 1 || width > PY_SSIZE_T_MAX / 64 / height || threads < 1)
        return fail("impossible dense"), NULL;
    settings.width = (size_t)width;
    settings.height = (size_t)height;
    settings.wrap = wrap;
    settings.threads = (size_t)threads;
    struct dense *dense = dense_new(&settings);
    return dense ? PyCapsule_New(dense, DENSE, drop_dense) : PyErr_NoMemory();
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
    return fits ? Py_NewRef(Py_None) : (fail("the rows are not the dense's size"), NULL);
}

FUNCTION(dense_save)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_dense, &call))
        return NULL;
    return PyBytes_FromStringAndSize((const char *)call.dense->now, dense_bytes(call.dense));
}

FUNCTION(dense_ticks)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_dense, &call))
        return NULL;
    return PyLong_FromUnsignedLongLong(call.dense->ticks);
}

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

FUNCTION(dense_trace)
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
    dense_trace(call.dense, stride, count, hashes);
    take_gil(&call);
    return result;
}

/* The universe. */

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

FUNCTION(universe_advance)
{
    struct call call;
    unsigned long long ticks;
    if (!PyArg_ParseTuple(args, "O&K", as_universe, &call, &ticks))
        return NULL;
    if (__builtin_popcountll(ticks) != 1)
        return fail("a step is a power of two"), NULL;
    release_gil(&call);
    bool advanced = succeeded(&call, universe_advance(call.universe, ticks));
    return advanced ? PyLong_FromLong(call.universe->level) : NULL;
}

#define METHOD(name) {#name, py_##name, METH_VARARGS, NULL}

static PyMethodDef methods[] = {
    METHOD(vector_sets),   METHOD(dense_new),     METHOD(dense_load),
    METHOD(dense_save),    METHOD(dense_advance), METHOD(dense_trace),
    METHOD(universe_new),  METHOD(universe_load), METHOD(universe_save),
    METHOD(universe_advance), METHOD(dense_ticks), METHOD(universe_ticks), {0},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "compiled",
                                        .m_methods = methods};

PyMODINIT_FUNC PyInit_compiled(void)
{
    kernel_count = 0;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2"))
        kernels[kernel_count++] = &kernel_avx512;
    if (__builtin_cpu_supports("avx2"))
        kernels[kernel_count++] = &kernel_avx2;
#endif
    kernels[kernel_count++] = &kernel_128;
    kernels[kernel_count++] = &kernel_scalar;
    return PyModule_Create(&definition);
}

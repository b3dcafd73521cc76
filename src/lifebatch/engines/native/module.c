/* The Python module, on the stable ABI. compiled.pyi lists its functions. */
#include "module.h"

#include "system.h"

static const struct kernel *kernels[5]; /* those that this processor runs, fastest first */
static int kernel_count;

int fail(const char *message)
{
    PyErr_SetString(PyExc_ValueError, message);
    return 0;
}

int as_kernel(PyObject *name, const struct kernel **kernel)
{
    for (int i = 0; PyUnicode_Check(name) && i < kernel_count; i++)
        if (!PyUnicode_CompareWithASCIIString(name, kernels[i]->name)) {
            *kernel = kernels[i];
            return 1;
        }
    return fail("unknown vector set");
}

int as_rule(PyObject *circuit, struct rule *rule)
{
    unsigned char logic, output;
    int births_from_nothing, reads_total;
    const uint8_t *gates;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(circuit, "bpIy#bp", &logic, &births_from_nothing, &rule->terms, &gates,
                          &size, &output, &reads_total))
        return 0;
    bool sound = logic <= GATES && (size_t)size <= sizeof rule->gates && size % 3 == 0 &&
                 output < FIRST_GATE + size / 3;
    for (Py_ssize_t i = 0; sound && i < size; i++)
        sound = gates[i] < FIRST_GATE + i / 3;
    if (!sound)
        return fail("malformed circuit");
    rule->logic = logic;
    rule->births_from_nothing = births_from_nothing;
    rule->reads_total = reads_total;
    rule->gate_count = (size_t)size / 3;
    rule->output = output;
    memcpy(rule->gates, gates, (size_t)size);
    return 1;
}

/* A capsule's context is set while its engine works without the GIL. */
int as_idle(PyObject *capsule, const char *name, struct call *call)
{
    call->capsule = capsule;
    if (!(call->engine = PyCapsule_GetPointer(capsule, name)))
        return 0;
    if (!PyCapsule_GetContext(capsule))
        return 1;
    PyErr_SetString(PyExc_RuntimeError, "a World is in use by another thread");
    return 0;
}

bool borrow_array(PyObject *owner, const char *name, Py_buffer *view)
{
    PyBuffer_Release(view);
    PyObject *array = PyObject_GetAttrString(owner, name);
    bool is_borrowed = array && !PyObject_GetBuffer(array, view, PyBUF_WRITABLE);
    Py_XDECREF(array);
    return is_borrowed;
}

int outcome_from(struct call *call, PyObject *diagram, const uint8_t *neighbourhood, int count)
{
    PyEval_RestoreThread(call->thread);
    PyObject *answer = PyObject_CallMethod(diagram, "outcome", "y#", neighbourhood, (Py_ssize_t)count);
    int state = answer ? (int)PyLong_AsLong(answer) : -1;
    Py_XDECREF(answer);
    call->thread = PyEval_SaveThread();
    return state;
}

void release_gil(struct call *call)
{
    PyCapsule_SetContext(call->capsule, call);
    call->thread = PyEval_SaveThread();
}

void take_gil(struct call *call)
{
    PyEval_RestoreThread(call->thread);
    PyCapsule_SetContext(call->capsule, NULL);
}

FUNCTION(vector_sets)
{
    (void)args;
    PyObject *names = PyList_New(kernel_count);
    for (int i = 0; names && i < kernel_count; i++)
        PyList_SetItem(names, i, PyUnicode_FromString(kernels[i]->name));
    return names;
}

static PyMethodDef methods[] = {METHOD(vector_sets), {0}};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "compiled",
                                        .m_methods = methods};

PyMODINIT_FUNC PyInit_compiled(void)
{
    kernel_count = 0;
#if defined(__x86_64__)
    struct processor processor = this_processor();
    if (processor.avx512vbmi2)
        kernels[kernel_count++] = &kernel_avx512;
    if (processor.avx512vl)
        kernels[kernel_count++] = &kernel_avx512vl;
    if (processor.avx2)
        kernels[kernel_count++] = &kernel_avx2;
#endif
    kernels[kernel_count++] = &kernel_128;
    kernels[kernel_count++] = &kernel_scalar;
    larger_than_life_prepare();
    PyObject *module = PyModule_Create(&definition);
    PyMethodDef *parts[] = {rule_table_methods, dense_methods, sparse_methods, hashlife_methods,
                            larger_than_life_methods};
    for (size_t i = 0; module && i < sizeof parts / sizeof *parts; i++)
        if (PyModule_AddFunctions(module, parts[i]))
            Py_CLEAR(module);
    return module;
}

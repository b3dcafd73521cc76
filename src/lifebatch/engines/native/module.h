/* What the parts of the Python module share. There is a part, module_*.c, for each engine. */
#pragma once

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include "../kernel/kernel.h"

#define FUNCTION(name) static PyObject *py_##name(PyObject *Py_UNUSED(module), PyObject *args)
#define METHOD(name) {#name, py_##name, METH_VARARGS, NULL}

/* A function that takes only an engine. `answer` finds that engine in `call`. */
#define GETTER(name, as_engine, answer)                                          \
    FUNCTION(name)                                                               \
    {                                                                            \
        struct call call;                                                        \
        return PyArg_ParseTuple(args, "O&", as_engine, &call) ? (answer) : NULL; \
    }

extern PyMethodDef rule_table_methods[], dense_methods[], sparse_methods[], hashlife_methods[],
    larger_than_life_methods[];

void larger_than_life_prepare(void);

struct call {
    PyObject *capsule;
    union {
        void *engine;
        struct rule_table *table;
        struct dense *dense;
        struct sparse *sparse;
        struct hashlife *hashlife;
    };
    PyThreadState *thread;
};

/* Sets a ValueError, and returns 0. */
int fail(const char *message);

/* As x, y, width and height, where the last two may need all 64 bits. */
struct bounds;
PyObject *box_of(struct bounds bounds);

/* Converters for PyArg_ParseTuple. */
int as_kernel(PyObject *name, const struct kernel **kernel);
int as_rule(PyObject *circuit, struct rule *rule);
int as_idle(PyObject *capsule, const char *name, struct call *call);

void release_gil(struct call *call);
void take_gil(struct call *call);

/* Views an array that is an attribute, in place of whatever `view` held. */
bool borrow_array(PyObject *owner, const char *name, Py_buffer *view);

/* Takes the GIL for a moment, to ask a `Diagram` for a cell's next state. Returns -1 on failure. */
int outcome_from(struct call *call, PyObject *diagram, const uint8_t *neighbourhood, int count);

/* Rule tables. Each call borrows the arrays of a Tiles, and perhaps of a Diagram. */
#include "../native/module.h"

#include "rule_table.h"

static const char CHANGES[] = "lifebatch.changes";

struct borrowing {
    struct loan loan; /* first, so that a pointer to it is a pointer to all of this */
    struct call call;
    PyObject *tiles, *diagram;
    Py_buffer cells, records, links;
};

static int as_changes(PyObject *capsule, struct call *call) { return as_idle(capsule, CHANGES, call); }

static void drop_changes(PyObject *capsule) { changes_free(PyCapsule_GetPointer(capsule, CHANGES)); }

static bool borrow_array(PyObject *owner, const char *name, Py_buffer *view)
{
    PyBuffer_Release(view);
    PyObject *array = PyObject_GetAttrString(owner, name);
    bool is_borrowed = array && !PyObject_GetBuffer(array, view, PyBUF_WRITABLE);
    Py_XDECREF(array);
    return is_borrowed;
}

static bool borrow_tiles(struct borrowing *borrowed)
{
    PyObject *count = PyObject_GetAttrString(borrowed->tiles, "count");
    size_t tiles = count ? PyLong_AsSize_t(count) : 0;
    Py_XDECREF(count);
    if (PyErr_Occurred() || !borrow_array(borrowed->tiles, "cells", &borrowed->cells) ||
        !borrow_array(borrowed->tiles, "records", &borrowed->records))
        return false;
    if (!tiles || (size_t)borrowed->cells.len / TILE_AREA < tiles ||
        (size_t)borrowed->records.len / sizeof(struct record) < tiles)
        return fail("impossible tiles");
    borrowed->loan.cells = borrowed->cells.buf;
    borrowed->loan.records = borrowed->records.buf;
    borrowed->loan.tiles = tiles;
    return true;
}

/* Returns the result, for the caller to return in turn. */
static PyObject *give_back(struct borrowing *borrowed, PyObject *result)
{
    PyBuffer_Release(&borrowed->cells);
    PyBuffer_Release(&borrowed->records);
    PyBuffer_Release(&borrowed->links);
    return result;
}

/* These two take the GIL for a moment, and leave the engine marked as busy. */
static bool ask_to_link(struct loan *loan, uint32_t tile, int direction)
{
    struct borrowing *borrowed = (struct borrowing *)loan;
    PyEval_RestoreThread(borrowed->call.thread);
    PyObject *answer = PyObject_CallMethod(borrowed->tiles, "link", "Ii", tile, direction);
    bool is_linked = answer && borrow_tiles(borrowed);
    Py_XDECREF(answer);
    borrowed->call.thread = PyEval_SaveThread();
    return is_linked;
}

static int ask_for_outcome(struct loan *loan, const uint8_t *neighbourhood, int count)
{
    struct borrowing *borrowed = (struct borrowing *)loan;
    PyEval_RestoreThread(borrowed->call.thread);
    PyObject *answer =
        PyObject_CallMethod(borrowed->diagram, "outcome", "y#", neighbourhood, (Py_ssize_t)count);
    int state = answer ? (int)PyLong_AsLong(answer) : -1;
    Py_XDECREF(answer);
    borrowed->call.thread = PyEval_SaveThread();
    return state;
}

FUNCTION(changes_new)
{
    struct borrowing borrowed = {0};
    const signed char *distances;
    Py_ssize_t places;
    unsigned int root;
    int has_births;
    unsigned long long ticks;
    if (!PyArg_ParseTuple(args, "Oy#IpK", &borrowed.tiles, &distances, &places, &root, &has_births, &ticks))
        return NULL;
    if (places > MOST_PLACES)
        return fail("impossible rule"), NULL;
    if (!borrow_tiles(&borrowed))
        return give_back(&borrowed, NULL);
    struct changes *changes = calloc(1, sizeof *changes);
    if (!changes)
        return give_back(&borrowed, PyErr_NoMemory());
    changes->places = (int)places;
    for (Py_ssize_t place = 0; place < places; place++)
        changes->distances[place] = distances[place];
    changes->root = root;
    changes->has_births = has_births;
    changes->ticks = ticks;
    PyObject *capsule = changes_start(changes, &borrowed.loan)
                            ? PyCapsule_New(changes, CHANGES, drop_changes)
                            : PyErr_NoMemory();
    if (!capsule)
        changes_free(changes);
    return give_back(&borrowed, capsule);
}

FUNCTION(changes_ticks)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_changes, &call))
        return NULL;
    return PyLong_FromUnsignedLongLong(call.changes->ticks);
}

FUNCTION(changes_fingerprint)
{
    struct borrowing borrowed = {0};
    if (!PyArg_ParseTuple(args, "O&O", as_changes, &borrowed.call, &borrowed.tiles))
        return NULL;
    if (!borrow_tiles(&borrowed))
        return give_back(&borrowed, NULL);
    uint64_t fingerprint = changes_fingerprint(borrowed.call.changes, &borrowed.loan);
    return give_back(&borrowed, PyLong_FromUnsignedLongLong(fingerprint));
}

FUNCTION(changes_advance)
{
    struct borrowing borrowed = {.loan = {.link = ask_to_link, .outcome = ask_for_outcome}};
    unsigned long long most, budget, done = 0;
    if (!PyArg_ParseTuple(args, "O&OOKK", as_changes, &borrowed.call, &borrowed.tiles,
                          &borrowed.diagram, &most, &budget))
        return NULL;
    if (!borrow_tiles(&borrowed) || !borrow_array(borrowed.diagram, "links", &borrowed.links))
        return give_back(&borrowed, NULL);
    borrowed.loan.links = borrowed.links.buf;
    struct changes *changes = borrowed.call.changes;
    uint64_t deadline = changes->work + budget;
    bool is_going = true;
    release_gil(&borrowed.call);
    while (is_going && done < most && changes->awake.count && changes->work < deadline) {
        is_going = changes_tick(changes, &borrowed.loan);
        done++;
    }
    if (is_going && !changes->awake.count) { /* Nothing will ever change again. */
        changes->ticks += most - done;
        done = most;
    }
    take_gil(&borrowed.call);
    if (!is_going)
        return give_back(&borrowed, PyErr_Occurred() ? NULL : PyErr_NoMemory());
    return give_back(&borrowed, PyLong_FromUnsignedLongLong(done));
}

FUNCTION(changes_look)
{
    struct borrowing borrowed = {0};
    int restarts_bounds;
    if (!PyArg_ParseTuple(args, "O&Op", as_changes, &borrowed.call, &borrowed.tiles, &restarts_bounds))
        return NULL;
    if (!borrow_tiles(&borrowed))
        return give_back(&borrowed, NULL);
    struct changes *changes = borrowed.call.changes;
    long long births = changes_look(changes, &borrowed.loan, restarts_bounds);
    return give_back(&borrowed, Py_BuildValue("LL", (long long)changes->population, births));
}

FUNCTION(changes_bounds)
{
    struct call call;
    if (!PyArg_ParseTuple(args, "O&", as_changes, &call))
        return NULL;
    return box_of(call.changes->bounds);
}

PyMethodDef changes_methods[] = {
    METHOD(changes_new),  METHOD(changes_ticks),  METHOD(changes_fingerprint), METHOD(changes_advance),
    METHOD(changes_look), METHOD(changes_bounds), {0},
};

/* Rule tables. Each call borrows the arrays of a Tiles, and perhaps of a Diagram. */
#include "../native/module.h"

#include "rule_table.h"

static const char RULE_TABLE[] = "lifebatch.rule_table";

struct borrowing {
    struct loan loan; /* first, so that a pointer to it is a pointer to all of this */
    struct call call;
    PyObject *tiles, *diagram;
    Py_buffer cells, records, links;
};

static int as_table(PyObject *capsule, struct call *call) { return as_idle(capsule, RULE_TABLE, call); }

static void drop_table(PyObject *capsule) { rule_table_free(PyCapsule_GetPointer(capsule, RULE_TABLE)); }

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
    return outcome_from(&borrowed->call, borrowed->diagram, neighbourhood, count);
}

FUNCTION(rule_table_new)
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
    struct rule_table *table = calloc(1, sizeof *table);
    if (!table)
        return give_back(&borrowed, PyErr_NoMemory());
    table->places = (int)places;
    for (Py_ssize_t place = 0; place < places; place++)
        table->distances[place] = distances[place];
    table->root = root;
    table->has_births = has_births;
    table->ticks = ticks;
    PyObject *capsule = rule_table_start(table, &borrowed.loan)
                            ? PyCapsule_New(table, RULE_TABLE, drop_table)
                            : PyErr_NoMemory();
    if (!capsule)
        rule_table_free(table);
    return give_back(&borrowed, capsule);
}

GETTER(rule_table_ticks, as_table, PyLong_FromUnsignedLongLong(call.table->ticks))

GETTER(rule_table_work, as_table, PyLong_FromSize_t(rule_table_work(call.table)))

FUNCTION(rule_table_fingerprint)
{
    struct borrowing borrowed = {0};
    if (!PyArg_ParseTuple(args, "O&O", as_table, &borrowed.call, &borrowed.tiles))
        return NULL;
    if (!borrow_tiles(&borrowed))
        return give_back(&borrowed, NULL);
    uint64_t fingerprint = rule_table_fingerprint(borrowed.call.table, &borrowed.loan);
    return give_back(&borrowed, PyLong_FromUnsignedLongLong(fingerprint));
}

FUNCTION(rule_table_advance)
{
    struct borrowing borrowed = {.loan = {.link = ask_to_link, .outcome = ask_for_outcome}};
    unsigned long long most, budget, done = 0;
    if (!PyArg_ParseTuple(args, "O&OOKK", as_table, &borrowed.call, &borrowed.tiles,
                          &borrowed.diagram, &most, &budget))
        return NULL;
    if (!borrow_tiles(&borrowed) || !borrow_array(borrowed.diagram, "links", &borrowed.links))
        return give_back(&borrowed, NULL);
    borrowed.loan.links = borrowed.links.buf;
    struct rule_table *table = borrowed.call.table;
    uint64_t deadline = table->work + budget;
    bool is_going = true;
    release_gil(&borrowed.call);
    while (is_going && done < most && table->awake.count && table->work < deadline) {
        is_going = rule_table_tick(table, &borrowed.loan);
        done++;
    }
    if (is_going && !table->awake.count) { /* Nothing will ever change again. */
        table->ticks += most - done;
        done = most;
    }
    take_gil(&borrowed.call);
    if (!is_going)
        return give_back(&borrowed, PyErr_Occurred() ? NULL : PyErr_NoMemory());
    return give_back(&borrowed, PyLong_FromUnsignedLongLong(done));
}

FUNCTION(rule_table_look)
{
    struct borrowing borrowed = {0};
    int restarts_bounds;
    if (!PyArg_ParseTuple(args, "O&Op", as_table, &borrowed.call, &borrowed.tiles, &restarts_bounds))
        return NULL;
    if (!borrow_tiles(&borrowed))
        return give_back(&borrowed, NULL);
    struct rule_table *table = borrowed.call.table;
    long long births = rule_table_look(table, &borrowed.loan, restarts_bounds);
    return give_back(&borrowed, Py_BuildValue("LL", (long long)table->population, births));
}

GETTER(rule_table_bounds, as_table, box_of(call.table->bounds))

PyMethodDef rule_table_methods[] = {
    METHOD(rule_table_new),     METHOD(rule_table_ticks), METHOD(rule_table_fingerprint),
    METHOD(rule_table_advance), METHOD(rule_table_look),  METHOD(rule_table_bounds),
    METHOD(rule_table_work),    {0},
};

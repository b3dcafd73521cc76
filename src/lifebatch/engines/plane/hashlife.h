/* The unbounded plane, by Bill Gosper's HashLife.
 *
 * A square of side 2^n decides its own central square of side 2^(n-1) for up to 2^(n-2)
 * generations, since nothing travels faster than a cell a tick. That future is found from the
 * futures of smaller squares, and remembered in the node. As each distinct square is stored once
 * (nodes.h), what repeats in space or in time is computed once.
 *
 * Nearly all the time goes on waiting for memory, as each lookup needs the one before. So futures
 * are found for a batch of squares together, a stage at a time, and their waits overlap.
 *
 * The root is centred on a fixed point, and is the smallest such square that holds every cell.
 */
#pragma once

#include "leaves.h"

enum { LOWEST_ROOT = BIT_LEAF_LEVEL + 1 };

/* A tree as arrays, from the leaves up. A leaf is a `union node`. A branch is four 32-bit
 * numbers that count from 1 into the layer below, or are 0. The top layer is the root alone. */
struct layers {
    int depth;
    struct layer {
        size_t count;
        void *nodes;
    } layer[MAX_LEVEL];
};

static inline size_t layer_node_bytes(int layer)
{
    return layer ? 4 * sizeof(node_id) : sizeof(union node);
}

struct hashlife {
    struct leaf_rule rule;
    struct store store;
    uint64_t ticks;   /* generations run so far */
    int level;        /* of the root */
    node_id *numbers; /* scratch for hashlife_save, all 0 between calls */
    size_t numbers_capacity;
};

enum outcome hashlife_load(struct hashlife *hashlife, const struct layers *layers);

/* Advances by a power of two. */
enum outcome hashlife_advance(struct hashlife *hashlife, uint64_t ticks);

/* The same cells always give the same layers. The caller frees each, whatever the outcome. */
enum outcome hashlife_save(struct hashlife *hashlife, struct layers *layers);

void hashlife_free(struct hashlife *hashlife);

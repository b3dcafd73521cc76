/* HashLife's store of quadtree nodes: each distinct square of cells is kept once.
 *
 * A node of level n is a square of side 2^n. The lowest level is the leaves (leaves.h); a higher
 * node has four children. Nodes are named by their place in one array, which may move as it grows,
 * so no pointer to a node outlives a call that makes one. Node 0 is the empty square of any level.
 *
 * When the store is full and may not grow, it frees every node that is not under the root or one
 * of those `held`. A node just made is therefore held until something else refers to it.
 *
 * Running out of memory or of budget, and an interruption, end the work with a longjmp to
 * `escape`. The store stays usable, with its root as it was.
 */
#pragma once

#include <setjmp.h>

#include "../kernel/kernel.h"

enum { MAX_LEVEL = 80 };
enum outcome { DONE, OUT_OF_MEMORY, INTERRUPTED, OVER_BUDGET, MALFORMED };

typedef uint32_t node_id;

union node {
    uint16_t rows[16];    /* a leaf of bits */
    uint8_t states[4][4]; /* a leaf of states, whose other bytes are 0 */
    struct {
        node_id child[4];     /* north-west, north-east, south-west, south-east */
        node_id future;       /* the centre, `future_ticks` generations on */
        uint64_t future_ticks; /* 0 if there is no future yet */
    };
    node_id next_free;
};

struct store {
    int leaf_level;
    union node *nodes;
    uint8_t *levels; /* 0 for a free node */
    size_t used, capacity, max_capacity;
    node_id first_free;

    uint64_t *index; /* open addressing: a hash above a node's id, or 0 */
    size_t slots;
    bool index_is_whole;

    node_id root;
    node_id *held;
    size_t held_count, held_capacity;

    jmp_buf escape;
    bool (*interrupted)(void *context);
    void *context;
    uint64_t work, deadline; /* in calls of poll_interrupt; a deadline of 0 is none */
};

bool store_init(struct store *store, int leaf_level, size_t max_bytes);
void store_free(struct store *store);
size_t store_bytes(const struct store *store);

/* Call first in each piece of work, after setjmp. */
void store_begin(struct store *store);

/* Each returns its node, already held. */
node_id leaf_of(struct store *store, const union node *cells);
node_id branch_of(struct store *store, int level, const node_id child[4]);

/* Several at once. A lookup is nearly all waiting for memory, and this way the waits overlap. */
enum { MAX_BRANCHES = 80 };
void branches_of(struct store *store, int level, int count, node_id children[][4], node_id *found);

void store_hold_more(struct store *store);

static inline node_id hold(struct store *store, node_id node)
{
    if (store->held_count == store->held_capacity)
        store_hold_more(store);
    return store->held[store->held_count++] = node;
}

/* Long loops call this at each turn, so that a signal is seen within milliseconds. */
static inline void poll_interrupt(struct store *store)
{
    if (++store->work % 0x4000 == 0 && store->interrupted(store->context))
        longjmp(store->escape, INTERRUPTED);
}

/* The part of HashLife that knows a rule: what a leaf holds, and what becomes of four of them.
 *
 * With two states a leaf is 16x16 bits. With more it is 4x4 bytes, a state in each. Either way,
 * four leaves decide the one in their middle for as many generations as half a leaf's side.
 */
#pragma once

#include "nodes.h"

enum { BIT_LEAF_LEVEL = 4, STATE_LEAF_LEVEL = 2, NEIGHBOURHOODS = 512, MOST_PLACES_READ = 9 };

struct leaf_rule {
    enum { TWO_STATES, GENERATIONS, DIAGRAM } kind;
    union {
        struct {
            struct rule circuit;
            const struct kernel *kernel;
        } two_states;
        struct {
            /* By the cells in state 1, in reading order from the highest bit. */
            uint8_t lives[NEIGHBOURHOODS];
            int states;
        } generations;
        struct diagram { /* core/rules/diagram.py explains it, and owns the links. */
            const uint32_t *links;
            uint32_t root;
            int places;
            int8_t offsets[MOST_PLACES_READ][2]; /* the x and y of each place */
            /* For a walk that meets an unknown link. It is given the store's context. */
            int (*outcome)(void *context, const uint8_t *neighbourhood, int count); /* or -1 */
        } diagram;
    };
};

static inline int leaf_level_of(const struct leaf_rule *rule)
{
    return rule->kind == TWO_STATES ? BIT_LEAF_LEVEL : STATE_LEAF_LEVEL;
}

/* The leaf in the middle of four, `ticks` generations on. It is held. */
node_id leaf_future(struct store *store, const struct leaf_rule *rule, const node_id leaf[4],
                    unsigned ticks);

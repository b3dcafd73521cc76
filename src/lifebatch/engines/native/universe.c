#include "universe.h"

#include <stdlib.h>
#include <string.h>

enum { LOWEST_BRANCH = LEAF_LEVEL + 1 };

static node_id child_of(const struct universe *universe, node_id node, int quadrant)
{
    return universe->store.nodes[node].child[quadrant];
}

/* The centre of four leaves, up to eight generations on, by the dense kernel. */
static node_id leaf_future(struct universe *universe, const node_id leaf[4], uint64_t ticks)
{
    const union node *nodes = universe->store.nodes;
    uint64_t rows[2 * LEAF_SIDE + 2 * SPARE_ROWS] = {0};
    for (int half = 0; half < 2; half++)
        for (int y = 0; y < LEAF_SIDE; y++)
            rows[half * LEAF_SIDE + y] =
                nodes[leaf[2 * half]].rows[y] | (uint32_t)nodes[leaf[2 * half + 1]].rows[y] << 16;

    uint64_t *first = rows + LEAF_SIDE / 2 - ticks;
    const struct kernel *kernel = universe->kernel;
    while (ticks--)
        kernel->tick_strip(&universe->rule, first, first, LEAF_SIDE + 2 * ticks, 64, false);
    uint16_t centre[LEAF_SIDE];
    for (int y = 0; y < LEAF_SIDE; y++)
        centre[y] = (uint16_t)(first[y] >> LEAF_SIDE / 2);
    return leaf_of(&universe->store, centre);
}

/* The node in the middle of four of the same level. */
static node_id centre_of(struct universe *universe, int level, const node_id block[4])
{
    if (level == LEAF_LEVEL)
        return leaf_future(universe, block, 0);
    node_id inner[4];
    for (int i = 0; i < 4; i++)
        inner[i] = child_of(universe, block[i], 3 - i);
    return branch_of(&universe->store, level, inner);
}

/* The 2x2 block at one of the places, in reading order, that it can take in a square of nodes. */
static void block_at(const node_id *square, int side, int place, node_id block[4])
{
    for (int i = 0; i < 4; i++)
        block[i] = square[(place / (side - 1) + i / 2) * side + place % (side - 1) + i % 2];
}

static node_id future_of(struct universe *universe, int level, node_id node, uint64_t ticks);

/* The futures of a node's nine overlapping quarters. Those at the corners are its children. */
static void nine_futures(struct universe *universe, int level, node_id node,
                         const node_id sixteen[16], uint64_t ticks, node_id nine[9])
{
    static const int others[5] = {1, 3, 4, 5, 7}, corners[4] = {0, 2, 6, 8};
    node_id blocks[5][4], found[5];
    for (int i = 0; i < 5; i++)
        block_at(sixteen, 4, others[i], blocks[i]);
    branches_of(&universe->store, level - 1, 5, blocks, found);
    for (int i = 0; i < 5; i++)
        nine[others[i]] = found[i];
    for (int i = 0; i < 4; i++)
        nine[corners[i]] = child_of(universe, node, i);
    for (int i = 0; i < 9; i++)
        nine[i] = future_of(universe, level - 1, nine[i], ticks);
}

/* Nine overlapping squares make a 3x3 grid, and the four squares of that make the centre. A full
 * step spends half its time on each stage; a shorter one spends it all on the second. */
static node_id branch_future(struct universe *universe, int level, node_id node, uint64_t ticks)
{
    node_id sixteen[16], nine[9], four[4], blocks[4][4];
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++) {
            node_id child = child_of(universe, node, y / 2 * 2 + x / 2);
            sixteen[4 * y + x] = child_of(universe, child, y % 2 * 2 + x % 2);
        }

    if (__builtin_ctzll(ticks) == level - 2) {
        ticks /= 2;
        nine_futures(universe, level, node, sixteen, ticks, nine);
    } else {
        for (int i = 0; i < 9; i++) {
            block_at(sixteen, 4, i, blocks[0]);
            nine[i] = centre_of(universe, level - 2, blocks[0]);
        }
    }

    for (int i = 0; i < 4; i++)
        block_at(nine, 3, i, blocks[i]);
    branches_of(&universe->store, level - 1, 4, blocks, four);
    for (int i = 0; i < 4; i++)
        four[i] = future_of(universe, level - 1, four[i], ticks);
    return branch_of(&universe->store, level - 1, four);
}

/* The centre of a held node, `ticks` generations on. It is returned held. */
static node_id future_of(struct universe *universe, int level, node_id node, uint64_t ticks)
{
    struct store *store = &universe->store;
    if (node && store->nodes[node].future_ticks != ticks) {
        poll_interrupt(store);
        size_t held_before = store->held_count;
        node_id future = level == LOWEST_BRANCH
                             ? leaf_future(universe, store->nodes[node].child, ticks)
                             : branch_future(universe, level, node, ticks);
        store->nodes[node].future = future;
        store->nodes[node].future_ticks = ticks;
        store->held_count = held_before;
    }
    return hold(store, store->nodes[node].future);
}

/* Replaces a node's children with those of the node twice as wide that has it in the middle. */
static void add_border(struct universe *universe, int level, node_id block[4])
{
    for (int i = 0; i < 4; i++) {
        node_id corner[4] = {0};
        corner[3 - i] = block[i];
        block[i] = branch_of(&universe->store, level, corner);
    }
}

static bool has_empty_border(const struct universe *universe, node_id node)
{
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (j != 3 - i && child_of(universe, child_of(universe, node, i), j))
                return false;
    return true;
}

static void set_root(struct universe *universe, int level, node_id root)
{
    while (level > LOWEST_BRANCH && has_empty_border(universe, root))
        root = centre_of(universe, --level, universe->store.nodes[root].child);
    universe->store.root = root;
    universe->level = level;
}

static enum outcome advance(struct universe *universe, uint64_t ticks)
{
    struct store *store = &universe->store;
    int level = universe->level;
    node_id block[4];
    memcpy(block, store->nodes[store->root].child, sizeof block);
    /* The cells must start in the middle of the centre, with room to spread at full speed. */
    int needed = (int)larger((size_t)level + 2, (size_t)__builtin_ctzll(ticks) + 3);
    if (needed >= MAX_LEVEL)
        return MALFORMED;
    for (; level < needed; level++)
        add_border(universe, level, block);
    node_id padded = branch_of(store, level, block);
    set_root(universe, level - 1, future_of(universe, level, padded, ticks));
    universe->ticks += ticks;
    return DONE;
}

static enum outcome load(struct universe *universe, const struct layers *layers)
{
    struct store *store = &universe->store;
    if (layers->depth < 2 || layers->layer[layers->depth - 1].count > 1)
        return MALFORMED;
    /* Each layer's nodes are held in order, so `held` is also the map from numbers to nodes. */
    size_t below = 0, below_count = 0;
    for (int i = 0; i < layers->depth; i++) {
        const struct layer *layer = &layers->layer[i];
        size_t start = store->held_count;
        for (size_t n = 0; n < layer->count; n++) {
            poll_interrupt(store);
            union node node;
            memcpy(&node, (char *)layer->nodes + n * layer_node_bytes(i), layer_node_bytes(i));
            for (int j = 0; i && j < 4; j++) {
                if (node.child[j] > below_count)
                    return MALFORMED;
                node.child[j] = node.child[j] ? store->held[below + node.child[j] - 1] : 0;
            }
            if (!(i ? branch_of(store, LEAF_LEVEL + i, node.child) : leaf_of(store, node.rows)))
                hold(store, 0);
        }
        below = start;
        below_count = layer->count;
    }
    set_root(universe, LEAF_LEVEL + layers->depth - 1, below_count ? store->held[below] : 0);
    return DONE;
}

/* Goes down a level at a time, numbering nodes as they are first met. `held` is the queue. */
static enum outcome save(struct universe *universe, struct layers *layers)
{
    struct store *store = &universe->store;
    if (universe->numbers_capacity != store->capacity) {
        free(universe->numbers);
        universe->numbers = calloc(store->capacity, sizeof(node_id));
        if (!universe->numbers)
            return OUT_OF_MEMORY;
    }
    universe->numbers_capacity = 0; /* until `numbers` is clean again */
    layers->depth = universe->level - LEAF_LEVEL + 1;
    if (store->root)
        hold(store, store->root);
    size_t next = 0;
    for (int i = layers->depth - 1; i >= 0; i--) {
        size_t end = store->held_count, bytes = layer_node_bytes(i);
        char *out = layers->layer[i].nodes = malloc((end - next) * bytes + 1);
        if (!out)
            return OUT_OF_MEMORY;
        for (layers->layer[i].count = end - next; next < end; next++, out += bytes) {
            poll_interrupt(store);
            union node node = store->nodes[store->held[next]];
            universe->numbers[store->held[next]] = 0;
            for (int j = 0; i && j < 4; j++) {
                node_id *number = &universe->numbers[node.child[j]];
                if (node.child[j] && !*number) {
                    hold(store, node.child[j]);
                    *number = (node_id)(store->held_count - end);
                }
                node.child[j] = *number;
            }
            memcpy(out, &node, bytes);
        }
    }
    universe->numbers_capacity = store->capacity;
    return DONE;
}

/* A macro, because setjmp must be called by the function that stays on the stack. */
#define GUARDED(work)                          \
    switch (setjmp(universe->store.escape)) {  \
    case DONE:                                 \
        store_begin(&universe->store);         \
        return work;                           \
    case INTERRUPTED:                          \
        return INTERRUPTED;                    \
    case OVER_BUDGET:                          \
        return OVER_BUDGET;                    \
    default:                                   \
        return OUT_OF_MEMORY;                  \
    }

enum outcome universe_load(struct universe *universe, const struct layers *layers)
{
    GUARDED(load(universe, layers))
}

enum outcome universe_advance(struct universe *universe, uint64_t ticks)
{
    GUARDED(advance(universe, ticks))
}

enum outcome universe_save(struct universe *universe, struct layers *layers)
{
    GUARDED(save(universe, layers))
}

void universe_free(struct universe *universe)
{
    store_free(&universe->store);
    free(universe->numbers);
}

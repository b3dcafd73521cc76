#include "hashlife.h"

enum {
    MAX_BATCH = MAX_BRANCHES / 5, /* A square's first stage looks up five branches. */
    NODES_PER_BATCHED_SQUARE = 1 << 12,
};

/* A helper with large arrays stays a function, which keeps them off the stack of the recursion. */
#define OWN_FRAME __attribute__((noinline))

static node_id child_of(const struct hashlife *hashlife, node_id node, int quadrant)
{
    return hashlife->store.nodes[node].child[quadrant];
}

/* The node in the middle of four of the same level. */
static node_id centre_of(struct hashlife *hashlife, int level, const node_id block[4])
{
    if (level == hashlife->store.leaf_level)
        return leaf_future(&hashlife->store, &hashlife->rule, block, 0);
    node_id inner[4];
    for (int i = 0; i < 4; i++)
        inner[i] = child_of(hashlife, block[i], 3 - i);
    return branch_of(&hashlife->store, level, inner);
}

/* The 2x2 block at one of the places, in reading order, that it can take in a square of nodes. */
static void block_at(const node_id *square, int side, int place, node_id block[4])
{
    for (int i = 0; i < 4; i++)
        block[i] = square[(place / (side - 1) + i / 2) * side + place % (side - 1) + i % 2];
}

static void grandchildren_of(const struct hashlife *hashlife, node_id node, node_id sixteen[16])
{
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++) {
            node_id child = child_of(hashlife, node, y / 2 * 2 + x / 2);
            sixteen[4 * y + x] = child_of(hashlife, child, y % 2 * 2 + x % 2);
        }
}

/* Each node's nine overlapping quarters. Those at the corners are its children. */
OWN_FRAME static void quarters_of(struct hashlife *hashlife, int level, int count,
                                  const node_id *nodes, node_id *nines)
{
    static const int others[5] = {1, 3, 4, 5, 7}, corners[4] = {0, 2, 6, 8};
    node_id sixteen[16], blocks[MAX_BRANCHES][4], found[MAX_BRANCHES];
    for (int n = 0; n < count; n++) {
        grandchildren_of(hashlife, nodes[n], sixteen);
        for (int i = 0; i < 5; i++)
            block_at(sixteen, 4, others[i], blocks[5 * n + i]);
    }
    branches_of(&hashlife->store, level - 1, 5 * count, blocks, found);
    for (int n = 0; n < count; n++) {
        for (int i = 0; i < 5; i++)
            nines[9 * n + others[i]] = found[5 * n + i];
        for (int i = 0; i < 4; i++)
            nines[9 * n + corners[i]] = child_of(hashlife, nodes[n], i);
    }
}

/* The centres of a node's nine overlapping quarters, as they are now. */
static void centres_of_quarters(struct hashlife *hashlife, int level, node_id node, node_id nine[9])
{
    node_id sixteen[16], block[4];
    grandchildren_of(hashlife, node, sixteen);
    for (int i = 0; i < 9; i++) {
        block_at(sixteen, 4, i, block);
        nine[i] = centre_of(hashlife, level - 2, block);
    }
}

/* The four overlapping squares, of this level, in each 3x3 grid of nodes. */
OWN_FRAME static void squares_of(struct hashlife *hashlife, int level, int count,
                                 const node_id *nines, node_id *fours)
{
    node_id blocks[MAX_BRANCHES][4];
    for (int n = 0; n < count; n++)
        for (int i = 0; i < 4; i++)
            block_at(nines + 9 * n, 3, i, blocks[4 * n + i]);
    branches_of(&hashlife->store, level, 4 * count, blocks, fours);
}

static void to_futures(struct hashlife *hashlife, int level, int count, node_id *nodes,
                       uint64_t ticks);

/* Nine overlapping squares make a 3x3 grid, and the four squares of that make the centre. A full
 * step spends half its time on each stage; a shorter one spends it all on the second. */
static void branch_futures(struct hashlife *hashlife, int level, int count, const node_id *nodes,
                           uint64_t ticks, node_id *futures)
{
    node_id nines[9 * MAX_BATCH], fours[4 * MAX_BATCH];
    if (__builtin_ctzll(ticks) == level - 2) {
        ticks /= 2;
        quarters_of(hashlife, level, count, nodes, nines);
        to_futures(hashlife, level - 1, 9 * count, nines, ticks);
    } else {
        for (int n = 0; n < count; n++)
            centres_of_quarters(hashlife, level, nodes[n], nines + 9 * n);
    }
    squares_of(hashlife, level - 1, count, nines, fours);
    to_futures(hashlife, level - 1, 4 * count, fours, ticks);
    branches_of(&hashlife->store, level - 1, count, (node_id(*)[4])fours, futures);
}

/* Works out the futures of a batch of distinct held nodes, and leaves each in its node. */
static void learn(struct hashlife *hashlife, int level, int count, const node_id *nodes,
                  uint64_t ticks)
{
    struct store *store = &hashlife->store;
    if (store->deadline && store->work > store->deadline)
        longjmp(store->escape, OVER_BUDGET);
    for (int n = 0; n < count; n++)
        poll_interrupt(store);
    size_t held_before = store->held_count;
    node_id futures[MAX_BATCH];
    if (level == store->leaf_level + 1)
        for (int n = 0; n < count; n++)
            futures[n] =
                leaf_future(store, &hashlife->rule, store->nodes[nodes[n]].child, (unsigned)ticks);
    else
        branch_futures(hashlife, level, count, nodes, ticks, futures);
    for (int n = 0; n < count; n++) {
        store->nodes[nodes[n]].future = futures[n];
        store->nodes[nodes[n]].future_ticks = ticks;
    }
    store->held_count = held_before;
}

static bool is_among(node_id node, const node_id *nodes, int count)
{
    for (int n = 0; n < count; n++)
        if (nodes[n] == node)
            return true;
    return false;
}

/* Replaces each held node with its centre, `ticks` generations on, which is held too. */
static void to_futures(struct hashlife *hashlife, int level, int count, node_id *nodes,
                       uint64_t ticks)
{
    struct store *store = &hashlife->store;
    /* What a batch is working on cannot be collected, so a small store takes small batches. */
    int most = (int)smaller(MAX_BATCH, 1 + store->capacity / NODES_PER_BATCHED_SQUARE);
    for (int next = 0; next < count;) {
        node_id batch[MAX_BATCH];
        int waiting[MAX_BATCH], waiting_count = 0, batch_count = 0;
        for (; next < count && waiting_count < most; next++) {
            const union node *node = &store->nodes[nodes[next]];
            if (!nodes[next] || node->future_ticks == ticks) {
                nodes[next] = hold(store, node->future);
                continue;
            }
            waiting[waiting_count++] = next;
            if (!is_among(nodes[next], batch, batch_count))
                batch[batch_count++] = nodes[next];
            for (int i = 0; i < 4; i++)
                __builtin_prefetch(&store->nodes[node->child[i]]);
        }
        if (batch_count)
            learn(hashlife, level, batch_count, batch, ticks);
        for (int i = 0; i < waiting_count; i++)
            nodes[waiting[i]] = hold(store, store->nodes[nodes[waiting[i]]].future);
    }
}

/* Replaces a node's children with those of the node twice as wide that has it in the middle. */
static void add_border(struct hashlife *hashlife, int level, node_id block[4])
{
    for (int i = 0; i < 4; i++) {
        node_id corner[4] = {0};
        corner[3 - i] = block[i];
        block[i] = branch_of(&hashlife->store, level, corner);
    }
}

static bool has_empty_border(const struct hashlife *hashlife, node_id node)
{
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (j != 3 - i && child_of(hashlife, child_of(hashlife, node, i), j))
                return false;
    return true;
}

static void set_root(struct hashlife *hashlife, int level, node_id root)
{
    while (level > LOWEST_ROOT && has_empty_border(hashlife, root))
        root = centre_of(hashlife, --level, hashlife->store.nodes[root].child);
    hashlife->store.root = root;
    hashlife->level = level;
}

static enum outcome advance(struct hashlife *hashlife, uint64_t ticks)
{
    struct store *store = &hashlife->store;
    int level = hashlife->level;
    node_id block[4];
    memcpy(block, store->nodes[store->root].child, sizeof block);
    /* The cells must start in the middle of the centre, with room to spread at full speed. */
    int needed = (int)larger((size_t)level + 2, (size_t)__builtin_ctzll(ticks) + 3);
    if (needed >= MAX_LEVEL)
        return MALFORMED;
    for (; level < needed; level++)
        add_border(hashlife, level, block);
    node_id root = branch_of(store, level, block);
    to_futures(hashlife, level, 1, &root, ticks);
    set_root(hashlife, level - 1, root);
    hashlife->ticks += ticks;
    return DONE;
}

static enum outcome load(struct hashlife *hashlife, const struct layers *layers)
{
    struct store *store = &hashlife->store;
    int root_level = store->leaf_level + layers->depth - 1;
    if (root_level < LOWEST_ROOT || layers->layer[layers->depth - 1].count > 1)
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
            if (!(i ? branch_of(store, store->leaf_level + i, node.child) : leaf_of(store, &node)))
                hold(store, 0);
        }
        below = start;
        below_count = layer->count;
    }
    set_root(hashlife, root_level, below_count ? store->held[below] : 0);
    return DONE;
}

/* Goes down a level at a time, numbering nodes as they are first met. `held` is the queue. */
static enum outcome save(struct hashlife *hashlife, struct layers *layers)
{
    struct store *store = &hashlife->store;
    if (hashlife->numbers_capacity != store->capacity) {
        free(hashlife->numbers);
        hashlife->numbers = calloc(store->capacity, sizeof(node_id));
        if (!hashlife->numbers)
            return OUT_OF_MEMORY;
    }
    hashlife->numbers_capacity = 0; /* until `numbers` is clean again */
    layers->depth = hashlife->level - store->leaf_level + 1;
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
            hashlife->numbers[store->held[next]] = 0;
            for (int j = 0; i && j < 4; j++) {
                node_id *number = &hashlife->numbers[node.child[j]];
                if (node.child[j] && !*number) {
                    hold(store, node.child[j]);
                    *number = (node_id)(store->held_count - end);
                }
                node.child[j] = *number;
            }
            memcpy(out, &node, bytes);
        }
    }
    hashlife->numbers_capacity = store->capacity;
    return DONE;
}

/* A macro, because setjmp must be called by the function that stays on the stack. */
#define GUARDED(work)                          \
    switch (setjmp(hashlife->store.escape)) {  \
    case DONE:                                 \
        store_begin(&hashlife->store);         \
        return work;                           \
    case INTERRUPTED:                          \
        return INTERRUPTED;                    \
    case OVER_BUDGET:                          \
        return OVER_BUDGET;                    \
    default:                                   \
        return OUT_OF_MEMORY;                  \
    }

enum outcome hashlife_load(struct hashlife *hashlife, const struct layers *layers)
{
    GUARDED(load(hashlife, layers))
}

enum outcome hashlife_advance(struct hashlife *hashlife, uint64_t ticks)
{
    GUARDED(advance(hashlife, ticks))
}

enum outcome hashlife_save(struct hashlife *hashlife, struct layers *layers)
{
    GUARDED(save(hashlife, layers))
}

void hashlife_free(struct hashlife *hashlife)
{
    store_free(&hashlife->store);
    free(hashlife->numbers);
}

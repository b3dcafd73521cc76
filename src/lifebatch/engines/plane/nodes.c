#include "nodes.h"

#include "../native/system.h"

enum {
    FIRST_CAPACITY = 1024,
    MARK = 0x80,
    FORESIGHT = 16, /* how many nodes ahead the index is fetched while it is rebuilt */
    /* The node, its level, a slot and a half of the index, and its number while it is saved. */
    BYTES_PER_NODE = sizeof(union node) + 1 + 12 + 4,
};

/* The lowest bit tells leaves from branches, so that one is never compared with the other. */
static uint32_t hash_of(const void *key, bool is_leaf)
{
    uint64_t words[4], hash = 0;
    memcpy(words, key, is_leaf ? 32 : 16);
    for (int i = 0; i < (is_leaf ? 4 : 2); i++)
        hash = (hash ^ hash >> 29 ^ words[i]) * 0x9E3779B97F4A7C15u;
    return (uint32_t)(scrambled(hash) & ~1u) | is_leaf;
}

static size_t first_slot(const struct store *store, uint32_t hash)
{
    return (size_t)((uint64_t)hash * store->slots >> 32);
}

static size_t next_slot(const struct store *store, size_t slot)
{
    return slot + 1 < store->slots ? slot + 1 : 0;
}

static void add_to_index(struct store *store, uint32_t hash, node_id node)
{
    size_t slot = first_slot(store, hash);
    while (store->index[slot])
        slot = next_slot(store, slot);
    store->index[slot] = (uint64_t)hash << 32 | node;
}

/* Indexes every node in use, and lists the others as free. */
static void rebuild_index(struct store *store)
{
    store->index_is_whole = false;
    free(store->index);
    store->slots = store->capacity / 2 * 3;
    if (!(store->index = calloc(store->slots, sizeof *store->index)))
        longjmp(store->escape, OUT_OF_MEMORY);
    prefer_huge_pages(store->index, store->slots * sizeof *store->index);
    store->first_free = 0;
    for (node_id id = (node_id)store->used - 1; id > 0; id--) {
        poll_interrupt(store);
        if (id > FORESIGHT) {
            bool is_leaf = (store->levels[id - FORESIGHT] & ~MARK) == store->leaf_level;
            uint32_t hash = hash_of(&store->nodes[id - FORESIGHT], is_leaf);
            __builtin_prefetch(&store->index[first_slot(store, hash)]);
        }
        int level = store->levels[id] &= ~MARK;
        if (level) {
            add_to_index(store, hash_of(&store->nodes[id], level == store->leaf_level), id);
        } else {
            store->nodes[id].next_free = store->first_free;
            store->first_free = id;
        }
    }
    store->index_is_whole = true;
}

static bool resize(struct store *store, size_t capacity)
{
    union node *nodes = realloc(store->nodes, capacity * sizeof *nodes);
    if (nodes)
        store->nodes = nodes;
    uint8_t *levels = nodes ? realloc(store->levels, capacity) : NULL;
    if (!levels)
        return false;
    prefer_huge_pages(nodes, capacity * sizeof *nodes);
    store->levels = levels;
    store->capacity = capacity;
    return true;
}

/* Returns how many nodes it newly marked. */
static size_t mark(struct store *store, node_id id, bool keep_futures)
{
    if (!id || store->levels[id] & MARK)
        return 0;
    poll_interrupt(store);
    size_t marked = 1;
    union node *node = &store->nodes[id];
    if (store->levels[id] > store->leaf_level) {
        for (int i = 0; i < 4; i++)
            marked += mark(store, node->child[i], keep_futures);
        if (!keep_futures)
            node->future_ticks = 0;
        if (node->future_ticks)
            marked += mark(store, node->future, true);
    }
    store->levels[id] |= MARK;
    return marked;
}

static size_t mark_all(struct store *store, bool keep_futures)
{
    for (size_t id = 0; id < store->used; id++)
        store->levels[id] &= ~MARK;
    size_t marked = mark(store, store->root, keep_futures);
    for (size_t i = 0; i < store->held_count; i++)
        marked += mark(store, store->held[i], keep_futures);
    return marked;
}

static void collect_garbage(struct store *store)
{
    store->index_is_whole = false;
    size_t kept = mark_all(store, true);
    if (kept > store->capacity / 2)
        kept = mark_all(store, false);
    /* With less room than this, nearly all the time would go on collecting. */
    if (kept > store->capacity / 8 * 7)
        longjmp(store->escape, OUT_OF_MEMORY);
    for (size_t id = 0; id < store->used; id++)
        if (!(store->levels[id] & MARK))
            store->levels[id] = 0;
}

static node_id unused_node(struct store *store)
{
    if (!store->first_free && store->used == store->capacity) {
        size_t wanted = smaller(4 * store->capacity, store->max_capacity);
        if (wanted == store->capacity || !resize(store, wanted))
            collect_garbage(store);
        rebuild_index(store);
    }
    node_id id = store->first_free;
    if (!id)
        return (node_id)store->used++;
    store->first_free = store->nodes[id].next_free;
    return id;
}

static inline node_id find_or_add(struct store *store, int level, const void *key, size_t size,
                                  uint32_t hash)
{
    static const union node empty;
    if (!memcmp(key, &empty, size))
        return 0;
    for (size_t slot = first_slot(store, hash); store->index[slot]; slot = next_slot(store, slot)) {
        uint64_t entry = store->index[slot];
        if (entry >> 32 == hash && !memcmp(&store->nodes[(node_id)entry], key, size))
            return hold(store, (node_id)entry);
    }
    node_id id = unused_node(store);
    store->nodes[id] = empty;
    memcpy(&store->nodes[id], key, size);
    store->levels[id] = (uint8_t)level;
    add_to_index(store, hash, id);
    return hold(store, id);
}

node_id leaf_of(struct store *store, const union node *cells)
{
    return find_or_add(store, store->leaf_level, cells, sizeof *cells, hash_of(cells, true));
}

node_id branch_of(struct store *store, int level, const node_id child[4])
{
    return find_or_add(store, level, child, 4 * sizeof *child, hash_of(child, false));
}

void branches_of(struct store *store, int level, int count, node_id children[][4], node_id *found)
{
    uint32_t hashes[MAX_BRANCHES];
    for (int i = 0; i < count; i++) {
        hashes[i] = hash_of(children[i], false);
        __builtin_prefetch(&store->index[first_slot(store, hashes[i])]);
    }
    for (int i = 0; i < count; i++) {
        size_t slot = first_slot(store, hashes[i]);
        while (store->index[slot] && store->index[slot] >> 32 != hashes[i])
            slot = next_slot(store, slot);
        __builtin_prefetch(&store->nodes[(node_id)store->index[slot]]);
    }
    for (int i = 0; i < count; i++)
        found[i] = find_or_add(store, level, children[i], sizeof children[i], hashes[i]);
}

void store_hold_more(struct store *store)
{
    size_t capacity = larger(FIRST_CAPACITY, 2 * store->held_capacity);
    node_id *held = realloc(store->held, capacity * sizeof *held);
    if (!held)
        longjmp(store->escape, OUT_OF_MEMORY);
    store->held = held;
    store->held_capacity = capacity;
}

void store_begin(struct store *store)
{
    store->held_count = 0;
    if (!store->index_is_whole)
        rebuild_index(store);
}

bool store_init(struct store *store, int leaf_level, size_t max_bytes)
{
    store->leaf_level = leaf_level;
    store->max_capacity = smaller(larger(max_bytes / BYTES_PER_NODE, 16), INT32_MAX);
    if (!resize(store, smaller(FIRST_CAPACITY, store->max_capacity)))
        return false;
    memset(store->nodes, 0, sizeof *store->nodes);
    store->levels[0] = 0;
    store->used = 1;
    return true;
}

size_t store_bytes(const struct store *store) { return store->capacity * BYTES_PER_NODE; }

void store_free(struct store *store)
{
    free(store->nodes);
    free(store->levels);
    free(store->index);
    free(store->held);
}

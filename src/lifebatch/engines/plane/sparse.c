#include "sparse.h"

#include "../native/system.h"

enum {
    FEWEST_SLOTS = 256,
    FIRST_COLLECTION = 128,
    /* With what malloc keeps, its place in three lists that may be half empty, and its slots. */
    BYTES_PER_PATCH = sizeof(struct patch) + 32 + 3 * 16 + 32,
};

static const int RIGHT[] = {-1, 0, 1, -1, 1, -1, 0, 1}, DOWN[] = {-1, -1, -1, 0, 0, 1, 1, 1};

static struct patch **slot_for(const struct sparse *sparse, int64_t x, int64_t y)
{
    size_t slot = ((uint64_t)x * 0x9E3779B97F4A7C15u + (uint64_t)y * 0xC2B2AE3D27D4EB4Fu) >> 32;
    for (;; slot++) {
        struct patch **found = &sparse->index[slot & (sparse->slots - 1)];
        if (!*found || ((*found)->x == x && (*found)->y == y))
            return found;
    }
}

static int64_t corner_of(int64_t place) { return place - (place % SIDE + SIDE) % SIDE; }

/* If there is no memory for the size that it should be, the index keeps the size that it has. */
static void rebuild_index(struct sparse *sparse)
{
    size_t slots = FEWEST_SLOTS;
    while (slots < 3 * sparse->count)
        slots *= 2;
    struct patch **index = realloc(sparse->index, slots * sizeof *index);
    if (index) {
        sparse->index = index;
        sparse->slots = slots;
    }
    if (sparse->index)
        memset(sparse->index, 0, sparse->slots * sizeof *index);
    for (size_t i = 0; i < sparse->count; i++)
        *slot_for(sparse, sparse->all[i]->x, sparse->all[i]->y) = sparse->all[i];
}

static bool make_room(struct sparse *sparse)
{
    if (2 * sparse->count >= sparse->slots)
        rebuild_index(sparse);
    if (sparse->count == sparse->most || 2 * sparse->count >= sparse->slots)
        return false;
    if (sparse->count < sparse->allocated)
        return true;
    if (sparse->allocated == sparse->capacity) {
        size_t capacity = larger(16, 2 * sparse->capacity);
        struct patch ***lists[] = {&sparse->all, &sparse->due, &sparse->due_next};
        for (int i = 0; i < 3; i++) {
            struct patch **list = realloc(*lists[i], (capacity + 1) * sizeof *list);
            if (!list)
                return false;
            *lists[i] = list;
        }
        sparse->capacity = capacity;
    }
    struct patch *patch = aligned_memory(sizeof *patch);
    if (patch)
        sparse->all[sparse->allocated++] = patch;
    return patch != NULL;
}

/* Empty, and due. */
static struct patch *new_patch(struct sparse *sparse, int64_t x, int64_t y)
{
    if (sparse->is_full || !make_room(sparse)) {
        sparse->is_full = true;
        return NULL;
    }
    struct patch *patch = sparse->all[sparse->count++];
    *patch = (struct patch){.x = x, .y = y, .due_in = sparse->passes, .near[DIRECTIONS] = patch};
    *slot_for(sparse, x, y) = sparse->due[sparse->due_count++] = patch;
    for (int d = 0; d < DIRECTIONS; d++) {
        struct patch *near = *slot_for(sparse, x + SIDE * RIGHT[d], y + SIDE * DOWN[d]);
        patch->near[d] = near ? near : &sparse->nothing;
        patch->absent |= !near << d;
        if (near) {
            near->near[opposite(d)] = patch;
            near->absent &= ~(1 << opposite(d));
        }
    }
    return patch;
}

static void add_neighbours(struct sparse *sparse, struct patch *patch, unsigned directions)
{
    for (int d = 0; d < DIRECTIONS; d++)
        if ((directions & patch->absent) >> d & 1)
            new_patch(sparse, patch->x + SIDE * RIGHT[d], patch->y + SIDE * DOWN[d]);
}

static bool is_needed(const struct sparse *sparse, const struct patch *patch)
{
    if (patch->due_in == sparse->passes || !is_blank(&patch->buffers[0]))
        return true;
    if (sparse->is_watching && !is_blank(&patch->seen))
        return true;
    struct square cells[PASS]; /* a blinker next door may reach in between passes */
    sparse->kernel->look_ahead(sparse, patch, PASS - 1, cells);
    return !is_blank(&cells[1]) || !is_blank(&cells[2]) || !is_blank(&cells[3]);
}

static void collect_garbage(struct sparse *sparse)
{
    for (size_t i = sparse->count; i--;) {
        struct patch *patch = sparse->all[i];
        if (is_needed(sparse, patch))
            continue;
        for (int d = 0; d < DIRECTIONS; d++) {
            patch->near[d]->near[opposite(d)] = &sparse->nothing;
            patch->near[d]->absent |= 1 << opposite(d);
        }
        sparse->all[i] = sparse->all[--sparse->count];
        sparse->all[sparse->count] = patch;
    }
    rebuild_index(sparse);
    size_t room = sparse->most - sparse->count;
    sparse->collect_at = sparse->count + smaller(FIRST_COLLECTION + sparse->count / 2, room / 2 + 1);
}

static void run_pass(struct sparse *sparse)
{
    sparse->work += sparse->due_count + 1;
    if (!sparse->is_ahead)
        sparse->kernel->pass(sparse);
    sparse->is_ahead = false;
    struct patch **done = sparse->due, **due = sparse->due_next;
    size_t done_count = sparse->due_count, count = 0;
    uint64_t pass = ++sparse->passes;
    unsigned lacking = 0;
    for (size_t i = 0; i < done_count; i++) {
        struct patch *patch = due[count] = done[i];
        count += patch->has_changed;
        patch->due_in = patch->has_changed ? pass : patch->due_in;
        lacking |= patch->woken & patch->absent;
    }
    /* Four at a time, padded with the patch itself, since a branch for each would be mispredicted. */
    for (size_t i = count; i--;) {
        unsigned woken = due[i]->woken & ~due[i]->absent;
        do
            for (int k = 0; k < 4; k++, woken &= woken - 1) {
                struct patch *near = due[count] = due[i]->near[__builtin_ctz(woken | 1 << DIRECTIONS)];
                count += near->due_in != pass;
                near->due_in = pass;
            }
        while (woken);
    }
    sparse->due = due;
    sparse->due_next = done;
    sparse->due_count = count;
    for (size_t i = 0; lacking && i < done_count; i++) /* the lists may move as they grow */
        if (sparse->due_next[i]->woken & sparse->due_next[i]->absent)
            add_neighbours(sparse, sparse->due_next[i], sparse->due_next[i]->woken);
    if (sparse->count >= sparse->collect_at)
        collect_garbage(sparse);
}

uint64_t sparse_advance(struct sparse *sparse, uint64_t generations, uint64_t deadline)
{
    uint64_t left = generations;
    while (!sparse->is_full && left) {
        if (left < PASS - sparse->phase || !sparse->due_count) {
            sparse->phase = (sparse->phase + left) % PASS;
            left = 0;
            break;
        }
        run_pass(sparse);
        left -= PASS - sparse->phase;
        sparse->phase = 0;
        if (sparse->work >= deadline)
            break;
    }
    sparse->ticks += generations - left;
    return generations - left;
}

void sparse_clear(struct sparse *sparse)
{
    sparse->count = sparse->due_count = sparse->phase = 0;
    sparse->is_full = false;
    sparse->collect_at = smaller(FIRST_COLLECTION, sparse->most / 2);
    rebuild_index(sparse);
}

struct patch *sparse_add(struct sparse *sparse, int64_t x, int64_t y, uint64_t cells)
{
    int64_t left = corner_of(x), top = corner_of(y);
    struct patch *patch = NULL;
    for (int64_t skip = x - left; cells; cells >>= SIDE - skip, skip = 0, left += SIDE) {
        uint32_t row = (uint32_t)(cells << (skip + PASS)) & OWN_COLUMNS;
        if (row && ((patch = *slot_for(sparse, left, top)) || (patch = new_patch(sparse, left, top))))
            *own_row(present_cells(sparse, patch), (unsigned)(y - top)) |= row;
    }
    return patch;
}

void sparse_touch(struct sparse *sparse, struct patch *patch)
{
    unsigned any = 0, west = 0, east = 0;
    for (int k = 0; k < 4; k++) {
        uint32_t *rows = present_cells(sparse, patch)->rows[k];
        for (int lane = 1; lane < 7; lane++) {
            any |= (rows[lane] != 0) << lane;
            west |= (rows[lane] << SIDE != 0) << lane;
            east |= (rows[lane] >> SIDE != 0) << lane;
        }
        rows[0] = rows[6];
        rows[7] = rows[1];
    }
    add_neighbours(sparse, patch, directions_of(any, west, east));
    for (int d = 0; d <= DIRECTIONS; d++) {
        struct patch *near = patch->near[d];
        if (near != &sparse->nothing && near->due_in != sparse->passes) {
            near->due_in = sparse->passes;
            sparse->due[sparse->due_count++] = near;
        }
    }
}

void sparse_touch_all(struct sparse *sparse)
{
    for (size_t i = sparse->count; i--;)
        sparse_touch(sparse, sparse->all[i]);
}

bool sparse_cross_off(struct sparse *sparse, int64_t x, int64_t y)
{
    struct patch *patch = *slot_for(sparse, corner_of(x), corner_of(y));
    if (!patch)
        return false;
    uint32_t *row = own_row(&patch->seen, (unsigned)(y - patch->y));
    uint32_t cell = (uint32_t)1 << (x - patch->x + PASS);
    bool was_seen = *row & cell;
    *row &= ~cell;
    return was_seen;
}

struct sparse *sparse_new(const struct rule *rule, const struct kernel *kernel, size_t max_bytes)
{
    struct sparse *sparse = aligned_memory(sizeof *sparse);
    if (!sparse)
        return NULL;
    *sparse = (struct sparse){.rule = *rule, .kernel = kernel->patches};
    sparse->most = max_bytes / BYTES_PER_PATCH;
    sparse_clear(sparse);
    if (sparse->index)
        return sparse;
    aligned_free(sparse);
    return NULL;
}

void sparse_free(struct sparse *sparse)
{
    for (size_t i = 0; i < sparse->allocated; i++)
        aligned_free(sparse->all[i]);
    free(sparse->all);
    free(sparse->due);
    free(sparse->due_next);
    free(sparse->index);
    aligned_free(sparse);
}

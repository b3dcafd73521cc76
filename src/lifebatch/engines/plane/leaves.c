#include "leaves.h"

#include "sparse.h"

enum { BIT_SIDE = 1 << BIT_LEAF_LEVEL, STATE_SIDE = 1 << STATE_LEAF_LEVEL, SPAN = 2 * STATE_SIDE };

/* Four leaves of states, side by side. */
struct states {
    uint8_t at[SPAN][SPAN];
};

/* By the kernel that steps patches. */
static void bits_future(const union node *nodes, const struct leaf_rule *rule,
                        const node_id leaf[4], unsigned ticks, union node *centre)
{
    struct square cells;
    for (int y = 0; y < 2 * BIT_SIDE; y++) {
        const node_id *pair = leaf + y / BIT_SIDE * 2;
        uint32_t west = nodes[pair[0]].rows[y % BIT_SIDE];
        uint32_t east = nodes[pair[1]].rows[y % BIT_SIDE];
        cells.rows[y % 4][y / 4] = west | east << BIT_SIDE;
    }
    rule->two_states.kernel->patches->tick_square(&rule->two_states.circuit, &cells, ticks);
    for (int y = 0; y < BIT_SIDE; y++)
        centre->rows[y] = (uint16_t)(cells.rows[y % 4][(y + BIT_SIDE / 2) / 4] >> BIT_SIDE / 2);
}

/* This and the next step the cells that are at least `margin` from each side. */
static void tick_generations(const struct leaf_rule *rule, const struct states *now, int margin,
                             struct states *next)
{
    unsigned in_state_one[SPAN] = {0}; /* a row in each, with the west in the highest bit */
    for (int y = 0; y < SPAN; y++)
        for (int x = 0; x < SPAN; x++)
            in_state_one[y] = in_state_one[y] << 1 | (now->at[y][x] == 1);
    for (int y = margin; y < SPAN - margin; y++)
        for (int x = margin; x < SPAN - margin; x++) {
            unsigned neighbourhood = 0;
            for (int row = y - 1; row <= y + 1; row++)
                neighbourhood = neighbourhood << 3 | (in_state_one[row] >> (SPAN - 2 - x) & 7);
            int state = now->at[y][x];
            int aged = state && state + 1 < rule->generations.states ? state + 1 : 0;
            bool lives = state <= 1 && rule->generations.lives[neighbourhood];
            next->at[y][x] = (uint8_t)(lives ? 1 : aged);
        }
}

static uint8_t state_at(const struct states *cells, int x, int y, const int8_t offset[2])
{
    return cells->at[y + offset[1]][x + offset[0]];
}

static uint8_t learnt_outcome(struct store *store, const struct diagram *diagram,
                              const struct states *now, int x, int y)
{
    uint8_t neighbourhood[MOST_PLACES_READ];
    for (int place = 0; place < diagram->places; place++)
        neighbourhood[place] = state_at(now, x, y, diagram->offsets[place]);
    int state = diagram->outcome(store->context, neighbourhood, diagram->places);
    if (state < 0)
        longjmp(store->escape, INTERRUPTED);
    return (uint8_t)state;
}

static void tick_diagram(struct store *store, const struct diagram *diagram,
                         const struct states *now, int margin, struct states *next)
{
    for (int y = margin; y < SPAN - margin; y++) {
        /* A row's walks go side by side, since each step of one waits for the step before. */
        uint32_t nodes[SPAN];
        for (int x = 0; x < SPAN; x++)
            nodes[x] = diagram->root;
        for (int place = 0; place < diagram->places; place++)
            for (int x = margin; x < SPAN - margin; x++)
                nodes[x] = diagram->links[nodes[x] + state_at(now, x, y, diagram->offsets[place])];
        for (int x = margin; x < SPAN - margin; x++)
            next->at[y][x] =
                nodes[x] ? (uint8_t)(nodes[x] - 1) : learnt_outcome(store, diagram, now, x, y);
    }
}

static void states_future(struct store *store, const struct leaf_rule *rule, const node_id leaf[4],
                          unsigned ticks, union node *centre)
{
    struct states cells;
    for (int i = 0; i < 4; i++)
        for (int y = 0; y < STATE_SIDE; y++)
            memcpy(&cells.at[i / 2 * STATE_SIDE + y][i % 2 * STATE_SIDE],
                   store->nodes[leaf[i]].states[y], STATE_SIDE);
    for (; ticks; ticks--) {
        const struct states before = cells;
        int margin = STATE_SIDE / 2 - ((int)ticks - 1); /* Each later tick needs a ring more. */
        if (rule->kind == GENERATIONS)
            tick_generations(rule, &before, margin, &cells);
        else
            tick_diagram(store, &rule->diagram, &before, margin, &cells);
    }
    for (int y = 0; y < STATE_SIDE; y++)
        memcpy(centre->states[y], &cells.at[y + STATE_SIDE / 2][STATE_SIDE / 2], STATE_SIDE);
}

node_id leaf_future(struct store *store, const struct leaf_rule *rule, const node_id leaf[4],
                    unsigned ticks)
{
    union node centre = {0};
    if (rule->kind == TWO_STATES)
        bits_future(store->nodes, rule, leaf, ticks, &centre);
    else
        states_future(store, rule, leaf, ticks, &centre);
    return leaf_of(store, &centre);
}

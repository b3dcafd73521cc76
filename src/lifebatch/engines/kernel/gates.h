/* The logic of rules that do not only count, which engines/kernel/circuit.py explains. The gates are read
 * from a list, so each is run over a batch of vectors to pay for reading it. The file that includes
 * this one has included adders.h, and defines BATCH.
 */
typedef vector wire[BATCH];

#define EACH_PLACE _Pragma("GCC unroll 10") for (size_t i = 0; i < BATCH; i++)

INLINE vector choice(vector select, vector if_set, vector if_clear)
{
    return if_clear ^ (select & (if_set ^ if_clear));
}

/* Sets place `i` of the wires that the gates start from, but for the two constants. */
INLINE void set_inputs(bool reads_total, wire *wires, size_t i, struct row above,
                       struct row middle, struct row below)
{
    struct row rows[3] = {above, middle, below};
    for (int y = 0; y < 3; y++) {
        wires[3 * y][i] = rows[y].west;
        wires[3 * y + 1][i] = rows[y].centre;
        wires[3 * y + 2][i] = rows[y].east;
    }
    if (!reads_total)
        return;
    struct sum a = row_sum(above), b = row_sum(middle), c = row_sum(below);
    struct sum ones = full_adder(a.ones, b.ones, c.ones);
    struct sum row_twos = full_adder(a.twos, b.twos, c.twos);
    struct sum twos = half_adder(row_twos.ones, ones.twos);
    struct sum fours = half_adder(row_twos.twos, twos.twos);
    wires[FIRST_TOTAL][i] = ones.ones;
    wires[FIRST_TOTAL + 1][i] = twos.ones;
    wires[FIRST_TOTAL + 2][i] = fours.ones;
    wires[FIRST_TOTAL + 3][i] = fours.twos;
}

INLINE void run_gates(const struct rule *rule, wire *wires)
{
    size_t count = rule->gate_count;
    for (size_t g = 0; g < count; g++) {
        struct gate gate = rule->gates[g];
        const vector *select = wires[gate.select];
        const vector *if_set = wires[gate.if_set];
        const vector *if_clear = wires[gate.if_clear];
        vector *restrict output = wires[FIRST_GATE + g];
        /* A gate with a constant for a choice takes fewer loads, and loads set the pace. */
        if (gate.if_clear == DEAD_WIRE)
            EACH_PLACE output[i] = select[i] & if_set[i];
        else if (gate.if_set == DEAD_WIRE)
            EACH_PLACE output[i] = ~select[i] & if_clear[i];
        else if (gate.if_set == ALIVE_WIRE)
            EACH_PLACE output[i] = select[i] | if_clear[i];
        else
            EACH_PLACE output[i] = choice(select[i], if_set[i], if_clear[i]);
    }
}

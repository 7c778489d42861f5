/* A tape that is pruned on the host keeps the sign and the domain of the whole one, at every point of the
 * region. The models are rich in choices and in partly undefined or overflowing operands, and some regions
 * are unbounded. Most numbers are multiples of 1/4, so that points meet the zeros, ties and poles exactly. */
#include "geometry/eval/evaluate.h"
#include "geometry/tape/prune.h"
#include "svna/config.h"
#include "tests/support/check.h"

enum { OPERATIONS = 24, MOST_VALUES = 3 + 4 * OPERATIONS, PRUNINGS = 3, POINTS = 20 };

static double random_quarter(uint64_t *state) {
    return (random_below(state, 17) - 8) / 4.0;
}

static zs_node_id random_model(zs_graph *graph, uint64_t *state) {
    static const zs_op ops[] = {ZS_OP_MIN,        ZS_OP_MIN,        ZS_OP_MAX,           ZS_OP_MAX,
                                ZS_OP_SMOOTH_MIN, ZS_OP_SMOOTH_MAX, ZS_OP_SELECT,        ZS_OP_MIN_DEFINED,
                                ZS_OP_EXTEND,     ZS_OP_NONSTRICT,  ZS_OP_POSITIVE_PART, ZS_OP_NEG,
                                ZS_OP_ABS,        ZS_OP_ADD,        ZS_OP_SUB,           ZS_OP_MUL,
                                ZS_OP_DIV,        ZS_OP_SQRT,       ZS_OP_FLOOR};
    zs_node_id nodes[3 + OPERATIONS] = {0, 1, 2};
    for (int count = 3; count < 3 + OPERATIONS; count++) {
        const zs_op op = ops[random_below(state, sizeof ops / sizeof *ops)];
        zs_node_id in[3];
        for (int k = 0; k < 3; k++) {
            const double number = random_quarter(state) * (random_below(state, 16) ? 1 : 0x1p1020);
            in[k] =
                random_below(state, 3) ? nodes[random_below(state, count)] : zs_graph_number(graph, number);
        }
        in[random_below(state, op == ZS_OP_SELECT ? 3 : zs_op_operands(op) > 1 ? 2 : 1)] = nodes[count - 1];
        nodes[count] = zs_graph_apply(graph, op, in);
        MUST(graph->status);
        if (!graph->nodes[nodes[count]].axes) nodes[count] = zs_graph_axis(count % 3);
    }
    return nodes[2 + OPERATIONS];
}

static zs_enclosure enclose(const zs_graph *graph, const zs_tape *tape, const zs_enclosure box[3],
                            zs_enclosure *values) {
    for (int k = 0; k < 3; k++) values[k] = box[k];
    for (uint32_t i = 0; i < tape->constant_count; i++)
        values[3 + i] = graph->nodes[tape->constants[i]].value;
    ZS_TAPE_RUN(tape, values, zs_step_interval, graph);
    return values[tape->result];
}

/* A bit for each outcome that the enclosure allows: undefined, negative, zero and positive. */
static unsigned outcomes(zs_enclosure f) {
    if (f.flags & SVNA_NOWHERE_DEFINED) return 1;
    const unsigned signs = (f.lo < 0 ? 2u : 0) | (f.lo <= 0 && f.hi >= 0 ? 4u : 0) | (f.hi > 0 ? 8u : 0);
    return signs | (f.flags & SVNA_MAYBE_UNDEFINED ? 1 : 0);
}

static double random_within(uint64_t *state, zs_enclosure side) {
    const double a = random_quarter(state) * (random_below(state, 16) ? 1 : 0x1p600);
    return fmin(fmax(a, side.lo), side.hi);
}

/* Prunes again and again, on ever smaller regions. Returns how many of the prunings dropped something. */
static int test_model(const zs_graph *graph, const zs_tape *whole, long number, uint64_t *state) {
    zs_instruction code[PRUNINGS][OPERATIONS];
    zs_enclosure box[3], point[3], values[MOST_VALUES];
    zs_prune_note notes[MOST_VALUES] = {0};
    zs_tape tape = *whole;
    int shortened = 0;
    for (int k = 0; k < 3; k++) box[k] = (zs_enclosure){-INFINITY, INFINITY, 0};
    for (int round = 0; round < PRUNINGS; round++) {
        for (int k = 0; k < 3; k++)
            *(random_below(state, 2) ? &box[k].lo : &box[k].hi) = random_within(state, box[k]);
        (void)enclose(graph, &tape, box, values);
        for (uint32_t i = 0; i < zs_tape_value_count(&tape); i++) notes[i].value = values[i];
        zs_tape pruned = {.code = code[round]};
        zs_tape_prune(&pruned, &tape, notes);
        shortened += pruned.length < tape.length;
        tape = pruned;
        for (int i = 0; i < POINTS; i++) {
            for (int k = 0; k < 3; k++) point[k] = zs_point(random_within(state, box[k]));
            const unsigned before = outcomes(enclose(graph, whole, point, values));
            CHECK(before & outcomes(enclose(graph, &tape, point, values)), "case %ld at %a, %a, %a", number,
                  point[0].lo, point[1].lo, point[2].lo);
        }
    }
    return shortened;
}

int main(void) {
    uint64_t state = test_seed();
    const long cases = test_cases(5000);
    long shortened = 0;
    for (long n = 0; n < cases; n++) {
        zs_graph graph;
        zs_graph_init(&graph);
        const zs_node_id root = random_model(&graph, &state);
        zs_tape whole;
        MUST(zs_tape_build(&whole, &graph, root));
        shortened += test_model(&graph, &whole, n, &state);
        zs_tape_release(&whole);
        zs_graph_release(&graph);
    }
    CHECK(shortened >= cases / 2, "only %ld tapes were shortened", shortened);
    return test_result();
}

/* The traits in each row of svna/operations.h, against what the operation's enclosures do. Boxes have their
 * ends at multiples of 1/4, so that they meet the kinks, jumps and poles. */
#include <string.h>

#include "geometry/algebra/algebra.h"
#include "geometry/eval/equation.h"
#include "geometry/tape/route.h"
#include "tests/support/check.h"

#include "geometry/eval/prune_rules.inl"

enum { BOXES = 4000, POINTS = 300 };

static double random_quarter(uint64_t *state) {
    return (random_below(state, 25) - 12) / 4.0;
}

static zs_enclosure enclose(zs_op op, const zs_enclosure x[3], int integer) {
    return zs_graph_enclose_with_jumps(NULL, op, x, integer);
}

/* The traits that one box gives evidence of. */
static unsigned traits_on_box(zs_op op, uint64_t *state) {
    zs_enclosure x[3];
    for (int k = 0; k < 3; k++) {
        const double lo = random_quarter(state);
        const unsigned flags = random_below(state, 8) ? 0 : SVNA_MAYBE_UNDEFINED;
        x[k] = (zs_enclosure){lo, lo + random_below(state, 5) / 4.0, flags};
    }
    const int integer = random_below(state, 7) - 3;
    const zs_enclosure z = enclose(op, x, integer);
    unsigned seen = 0;
    if (z.flags & SVNA_MAYBE_JUMPS && !(z.flags & SVNA_NOWHERE_DEFINED)) {
        /* At a pole it is undefined, so a quotient such as 0 / x is neither. */
        if (z.flags & SVNA_MAYBE_UNDEFINED && isinf(zs_width(z))) seen |= SVNA_POLES;
        if (!(z.flags & SVNA_MAYBE_UNDEFINED) || (isfinite(zs_width(z)) && zs_width(z) > 0))
            seen |= SVNA_JUMPS;
        CHECK(zs_op_has(op, SVNA_POLES | SVNA_JUMPS), "%s may break", zs_op_name(op));
    }
    if (zs_op_has(op, SVNA_NONZERO) && !z.flags)
        CHECK(z.lo > 0 || z.hi < 0, "%s may be 0 from %g to %g", zs_op_name(op), x[0].lo, x[0].hi);

    /* Pruning also drops a sum with 0, and the two operations that only mark a value. */
    const bool is_exempt = zs_op_is_arithmetic(op) || op == ZS_OP_EXTEND || op == ZS_OP_NONSTRICT;
    if (!is_exempt && svna_f64_rule_on(op, x, 0, z, z).alone >= 0) seen |= SVNA_CHOICE;

    x[random_below(state, zs_op_operands(op))].flags = SVNA_MAYBE_UNDEFINED | SVNA_NOWHERE_DEFINED;
    return enclose(op, x, integer).flags & SVNA_NOWHERE_DEFINED ? seen : seen | SVNA_FILLS;
}

/* A row has these traits if and only if the operation shows them. */
static void test_shown_traits(zs_op op, uint64_t *state) {
    unsigned seen = 0;
    for (int i = 0; i < BOXES; i++) seen |= traits_on_box(op, state);
    static const unsigned shown[] = {SVNA_POLES, SVNA_JUMPS, SVNA_CHOICE, SVNA_FILLS};
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++)
        CHECK(zs_op_has(op, shown[i]) == ((seen & shown[i]) != 0), "%s: trait %#x", zs_op_name(op), shown[i]);
}

/* At each multiple of 1/2, and on the whole of the open interval that follows it. */
static void test_stairs(zs_op op) {
    CHECK(zs_op_operands(op) == 1 && zs_op_has(op, SVNA_STAIRS), "%s", zs_op_name(op));
    for (int halves = -200; halves < 200; halves++) {
        const double a = halves / 2.0;
        const zs_enclosure parts[2] = {zs_point(a),
                                       {nextafter(a, INFINITY), nextafter(a + 0.5, -INFINITY), 0}};
        for (int i = 0; i < 2; i++) {
            const zs_enclosure z = enclose(op, (zs_enclosure[3]){parts[i]}, 0);
            CHECK(z.lo == z.hi && z.lo == floor(z.lo), "%s is no stair at %g", zs_op_name(op), a);
            if (zs_op_has(op, SVNA_ROUNDS))
                CHECK(parts[i].hi - 1 <= z.lo && z.lo <= parts[i].lo + 1, "%s strays at %g", zs_op_name(op),
                      a);
        }
    }
}

/* Wherever the formula for a partial derivative is defined, the slopes on a tiny box close in on it. At a
 * kink they would hold both sides. */
static void test_smooth(zs_op op, int axis, uint64_t *state) {
    zs_graph graph;
    zs_graph_init(&graph);
    const zs_node_id f = zs_graph_operation(&graph, op, (zs_node_id[]){0, 1, 2}, op == ZS_OP_POWI ? -3 : 0);
    const zs_node_id derivative = zs_graph_derivative(&graph, f, zs_graph_axis(axis));
    MUST(graph.status);
    zs_equation equations[2];
    MUST(zs_equation_lay_out(&equations[0], &graph, f, &(zs_settings){0}));
    MUST(zs_equation_lay_out(&equations[1], &graph, derivative, &(zs_settings){0}));
    int tried = 0;
    for (int i = 0; i < POINTS; i++) {
        zs_box box;
        for (int k = 0; k < 3; k++) {
            const double a = random_quarter(state);
            box.side[k] = (zs_enclosure){a - 0x1p-40, a + 0x1p-40, 0};
        }
        const svna_f64_slopes z = zs_equation_slopes(&equations[0], &box);
        const zs_enclosure formula = zs_equation_range(&equations[1], &box);
        if (z.f.flags || formula.flags) continue;
        tried++;
        CHECK(zs_width(svna_f64_interval_hull(z.d[axis], formula)) <= 1e-6 * fmax(zs_magnitude(formula), 1),
              "%s is not smooth at %g %g %g", zs_op_name(op), box.side[0].lo, box.side[1].lo, box.side[2].lo);
    }
    CHECK(tried > 20, "%s was tried %d times", zs_op_name(op), tried);
    for (int i = 0; i < 2; i++) zs_equation_release_layout(&equations[i]);
    zs_graph_release(&graph);
}

int main(void) {
    uint64_t state = test_seed();
#define CHECK_DATA(code, name, shape, ...)                                                                   \
    CHECK(zs_op_has(ZS_OP_##code, SVNA_DATA) == !strcmp(#shape, "DATA"), #name);
    ZS_OPS(CHECK_DATA)
    for (int op = 0; op < ZS_OP_COUNT; op++) {
        CHECK(zs_op_is_choice(op) == zs_op_has(op, SVNA_CHOICE), "%s", zs_op_name(op));
        if (zs_op_has(op, SVNA_DATA)) continue;
        test_shown_traits(op, &state);
        if (zs_op_has(op, SVNA_STAIRS | SVNA_ROUNDS)) test_stairs(op);
        for (int axis = 0; axis < zs_op_operands(op) && zs_op_has(op, SVNA_SMOOTH); axis++)
            test_smooth(op, axis, &state);
    }
    return test_result();
}

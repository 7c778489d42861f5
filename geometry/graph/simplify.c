/* The identities applied as a graph is built. Each keeps the real function and where it is defined, which
 * is why x - x and 0 x stay as they are. */
#include <math.h>
#include <stdlib.h>

#include "geometry/exact/constants.h"
#include "geometry/graph/graph.h"
#include "svna/config.h"

static bool is_operation(const zs_graph *graph, zs_node_id id, zs_op op) {
    return zs_node_is(&graph->nodes[id], op);
}

static bool is_double(const zs_graph *graph, zs_node_id id) {
    return graph->nodes[id].kind == ZS_NODE_NUMBER && !graph->nodes[id].text;
}

zs_node_id zs_graph_unary(zs_graph *graph, zs_op op, zs_node_id a) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    if (op == ZS_OP_NEG && is_operation(graph, a, ZS_OP_NEG)) return graph->nodes[a].in[0];
    const zs_enclosure range = graph->nodes[a].range;
    if (op == ZS_OP_EXTEND && !(range.flags & SVNA_MAYBE_UNDEFINED)) return a;
    if (op == ZS_OP_NONSTRICT && (is_operation(graph, a, ZS_OP_NONSTRICT) || range.lo > 0)) return a;
    if (op == ZS_OP_SQR || op == ZS_OP_ABS || op == ZS_OP_COS)
        while (is_operation(graph, a, ZS_OP_NEG) || is_operation(graph, a, ZS_OP_ABS))
            a = graph->nodes[a].in[0];
    return zs_graph_operation(graph, op, &a, 0);
}

static zs_node_id as_given(zs_graph *graph, zs_op op, zs_node_id a, zs_node_id b) {
    return zs_graph_operation(graph, op, (zs_node_id[]){a, b}, 0);
}

static zs_node_id commutative(zs_graph *graph, zs_op op, zs_node_id a, zs_node_id b) {
    return as_given(graph, op, a < b ? a : b, a < b ? b : a);
}

static zs_node_id sum(zs_graph *graph, zs_node_id a, zs_node_id b, bool subtract) {
    if (is_operation(graph, b, ZS_OP_NEG)) {
        b = graph->nodes[b].in[0];
        subtract = !subtract;
    }
    if (zs_graph_is_number(graph, b, 0)) return a;
    if (zs_graph_is_number(graph, a, 0)) return subtract ? zs_graph_unary(graph, ZS_OP_NEG, b) : b;
    if (subtract) return as_given(graph, ZS_OP_SUB, a, b);
    if (is_operation(graph, a, ZS_OP_NEG)) return as_given(graph, ZS_OP_SUB, b, graph->nodes[a].in[0]);
    return commutative(graph, ZS_OP_ADD, a, b);
}

static zs_node_id product(zs_graph *graph, zs_node_id a, zs_node_id b) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    if (a == b) return zs_graph_unary(graph, ZS_OP_SQR, a);
    if (zs_graph_is_number(graph, a, 1)) return b;
    if (zs_graph_is_number(graph, b, 1)) return a;
    if (zs_graph_is_number(graph, a, -1)) return zs_graph_unary(graph, ZS_OP_NEG, b);
    if (zs_graph_is_number(graph, b, -1)) return zs_graph_unary(graph, ZS_OP_NEG, a);
    return commutative(graph, ZS_OP_MUL, a, b);
}

zs_node_id zs_graph_times_reciprocal(zs_graph *graph, zs_node_id a, zs_node_id b) {
    return product(graph, a, as_given(graph, ZS_OP_DIV, zs_graph_number(graph, 1), b));
}

/* Dividing by a power of two is multiplying by one, with no rounding either way. */
static zs_node_id quotient(zs_graph *graph, zs_node_id a, zs_node_id b) {
    int exponent = 0;
    const bool exact =
        is_double(graph, b) && fabs(frexp(graph->nodes[b].value.lo, &exponent)) == 0.5 && abs(exponent) < 100;
    return exact ? zs_graph_times_reciprocal(graph, a, b) : as_given(graph, ZS_OP_DIV, a, b);
}

static zs_node_id power(zs_graph *graph, zs_node_id a, zs_node_id b) {
    const double n = graph->nodes[b].value.lo;
    if (graph->nodes[a].range.lo < 0) zs_constant_mark_near_integer(graph, b);
    if (!is_double(graph, b)) return as_given(graph, ZS_OP_POW, a, b);
    if (n == 1) return a;
    if (n == 2) return zs_graph_unary(graph, ZS_OP_SQR, a);
    if (n == 0.5) return zs_graph_unary(graph, ZS_OP_SQRT, a);
    if (fabs(n) <= 0x1p30 && n == (int32_t)n) return zs_graph_operation(graph, ZS_OP_POWI, &a, (int32_t)n);
    return as_given(graph, ZS_OP_POW, a, b);
}

zs_node_id zs_graph_binary(zs_graph *graph, zs_op op, zs_node_id a, zs_node_id b) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    if (op == ZS_OP_ADD || op == ZS_OP_SUB) return sum(graph, a, b, op == ZS_OP_SUB);
    if (op == ZS_OP_MUL) return product(graph, a, b);
    if (op == ZS_OP_DIV) return quotient(graph, a, b);
    if (op == ZS_OP_POW) return power(graph, a, b);
    if (op == ZS_OP_MIN || op == ZS_OP_MAX || op == ZS_OP_MIN_DEFINED)
        return a == b ? a : commutative(graph, op, a, b);
    if (op == ZS_OP_HYPOT) return commutative(graph, op, a, b);
    return as_given(graph, op, a, b);
}

/* A condition that is settled for all points and parameters leaves one branch. */
static zs_node_id selection(zs_graph *graph, const zs_node_id *operands) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const zs_enclosure condition = graph->nodes[operands[0]].range;
    if (operands[1] == operands[2] || (condition.hi < 0 && !condition.flags)) return operands[1];
    if (condition.lo >= 0 || condition.flags & SVNA_NOWHERE_DEFINED) return operands[2];
    return zs_graph_operation(graph, ZS_OP_SELECT, operands, 0);
}

zs_node_id zs_graph_apply(zs_graph *graph, zs_op op, const zs_node_id *operands) {
    if (op == ZS_OP_SELECT) return selection(graph, operands);
    if (zs_op_operands(op) == 1) return zs_graph_unary(graph, op, operands[0]);
    if (zs_op_operands(op) == 2) return zs_graph_binary(graph, op, operands[0], operands[1]);
    return zs_graph_operation(graph, op, operands, 0);
}

zs_node_id zs_graph_reapply(zs_graph *graph, zs_op op, const zs_node_id *operands, int32_t integer) {
    if (op == ZS_OP_POWI || zs_op_has(op, SVNA_DATA) || integer)
        return zs_graph_operation(graph, op, operands, integer);
    return zs_graph_apply(graph, op, operands);
}

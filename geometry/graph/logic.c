#include "geometry/graph/logic.h"

#include "geometry/algebra/algebra.h"
#include "geometry/shapes/build.h"
#include "svna/config.h"

enum { MOST_DEPTH = 8 };

static bool is_partial(const zs_graph *graph, zs_node_id id) {
    return graph->status == ZS_OK && graph->nodes[id].range.flags & SVNA_MAYBE_UNDEFINED;
}

/* ---- Comparisons. Where a function keeps a constant value on a region, as 0.1 floor(x) and max(x, 0.3) do,
 * comparing it with that value must give exactly 0. So the constant is taken inside, to meet the other one in
 * exact arithmetic. Other such regions are left to algebra/plateaus.c. ---- */

/* The index of the constant operand of a binary operation, or -1. */
static int constant_operand(const zs_graph *graph, const zs_node *node) {
    if (node->kind != ZS_NODE_OPERATION || zs_op_operands(node->op) != 2) return -1;
    return !graph->nodes[node->in[1]].axes ? 1 : !graph->nodes[node->in[0]].axes ? 0 : -1;
}

static bool is_plain_factor(const zs_node *node) {
    return !node->range.flags && (node->range.lo > 0 || node->range.hi < 0);
}

/* Builds a - c with the constant c moved inside a. Returns ZS_NO_NODE if a has no operation that is constant
 * on a region. */
static zs_node_id minus_constant(zs_graph *graph, zs_node_id a, zs_node_id c, int depth);

static zs_node_id minus_constant_or_plain(zs_graph *graph, zs_node_id a, zs_node_id c, int depth) {
    const zs_node_id difference = minus_constant(graph, a, c, depth);
    return difference != ZS_NO_NODE ? difference : SUB(a, c);
}

/* The same for an operation whose result is always one of its operands from the first on. */
static zs_node_id each_minus_constant(zs_graph *graph, zs_node node, int first, zs_node_id c, int depth) {
    const int count = zs_op_operands(node.op);
    bool has_constant = false;
    for (int k = first; k < count; k++) has_constant |= !graph->nodes[node.in[k]].axes;
    if (!has_constant && node.op != ZS_OP_SELECT) return ZS_NO_NODE;
    for (int k = first; k < count; k++) node.in[k] = minus_constant_or_plain(graph, node.in[k], c, depth);
    return zs_graph_apply(graph, node.op, node.in);
}

static zs_node_id minus_constant(zs_graph *graph, zs_node_id a, zs_node_id c, int depth) {
    if (graph->status != ZS_OK || !depth--) return ZS_NO_NODE;
    const zs_node node = graph->nodes[a];
    if (node.kind != ZS_NODE_OPERATION || !node.axes) return ZS_NO_NODE;
    if (zs_op_has(node.op, SVNA_STAIRS | SVNA_DATA) || node.op == ZS_OP_POSITIVE_PART ||
        node.op == ZS_OP_SMOOTHSTEP)
        return SUB(a, c);
    if (node.op == ZS_OP_MIN || node.op == ZS_OP_MAX || node.op == ZS_OP_CLAMP || node.op == ZS_OP_SELECT)
        return each_minus_constant(graph, node, node.op == ZS_OP_SELECT, c, depth);
    const int which = constant_operand(graph, &node);
    if (which < 0) return ZS_NO_NODE;
    const zs_node_id k = node.in[which], rest = node.in[!which];
    if (node.op == ZS_OP_ADD) return minus_constant(graph, rest, SUB(c, k), depth);
    if (node.op == ZS_OP_SUB && which == 1) return minus_constant(graph, rest, ADD(c, k), depth);
    const bool scales = node.op == ZS_OP_MUL || (node.op == ZS_OP_DIV && which == 1);
    if (node.op != ZS_OP_SUB && !(scales && is_plain_factor(&graph->nodes[k]))) return ZS_NO_NODE;
    const zs_node_id level = node.op == ZS_OP_SUB ? SUB(k, c) : node.op == ZS_OP_MUL ? DIV(c, k) : MUL(c, k);
    const zs_node_id inner = minus_constant(graph, rest, level, depth);
    if (inner == ZS_NO_NODE) return ZS_NO_NODE;
    return node.op == ZS_OP_SUB ? NEG(inner) : zs_graph_binary(graph, node.op, inner, k);
}

/* A quick test, which makes no nodes, of whether minus_constant may succeed. */
static bool may_have_plateau(const zs_graph *graph, zs_node_id a) {
    for (int depth = 0; depth < MOST_DEPTH; depth++) {
        const zs_node *node = &graph->nodes[a];
        if (node->kind != ZS_NODE_OPERATION || !node->axes) return false;
        const int which = constant_operand(graph, node);
        const bool linear = (node->op >= ZS_OP_ADD && node->op <= ZS_OP_MUL) || node->op == ZS_OP_DIV;
        if (!linear || which < 0) return !linear;
        a = node->in[!which];
    }
    return false;
}

static zs_node_id difference(zs_graph *graph, zs_node_id a, zs_node_id b) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    if (!graph->nodes[b].axes && may_have_plateau(graph, a))
        return minus_constant_or_plain(graph, a, b, MOST_DEPTH);
    if (graph->nodes[a].axes || !may_have_plateau(graph, b)) return SUB(a, b);
    const zs_node_id turned = minus_constant(graph, b, a, MOST_DEPTH);
    return turned != ZS_NO_NODE ? NEG(turned) : SUB(a, b);
}

/* The function that is negative just where a value holds. */
static zs_node_id condition_of(zs_graph *graph, zs_value a) {
    return a.sense == ZS_SENSE_EQUATION ? UNARY(NONSTRICT, ABS(a.node)) : a.node;
}

zs_value zs_logic_compare(zs_graph *graph, zs_comparison comparison, zs_node_id a, zs_node_id b) {
    const bool turned = comparison == ZS_GREATER || comparison == ZS_GREATER_EQUAL;
    const zs_node_id lesser = turned ? b : a, greater = turned ? a : b;
    const zs_node_id d = zs_graph_level_plateaus(graph, lesser, greater, difference(graph, lesser, greater));
    if (comparison == ZS_EQUAL) return (zs_value){d, ZS_SENSE_EQUATION};
    if (comparison == ZS_UNEQUAL) return (zs_value){NEG(ABS(d)), ZS_SENSE_INEQUALITY};
    const bool strict = comparison == ZS_LESS || comparison == ZS_GREATER;
    return (zs_value){strict ? d : UNARY(NONSTRICT, d), ZS_SENSE_INEQUALITY};
}

/* ---- Joining. ---- */

/* The lesser of those operands that are defined, in the cheapest operations that their domains allow. */
static zs_node_id union_of(zs_graph *graph, zs_node_id a, zs_node_id b) {
    if (is_partial(graph, a) && is_partial(graph, b)) return BINARY(MIN_DEFINED, a, b);
    return LEAST(UNARY(EXTEND, a), UNARY(EXTEND, b));
}

/* Where an operand is undefined, EXTEND makes it too large to blend with the other. The last term is 0 where
 * either is defined, and undefined elsewhere. */
zs_node_id zs_graph_smooth_union(zs_graph *graph, zs_node_id a, zs_node_id b, zs_node_id k) {
    const zs_node_id blend = TERNARY(SMOOTH_MIN, UNARY(EXTEND, a), UNARY(EXTEND, b), k);
    if (!is_partial(graph, a) || !is_partial(graph, b)) return blend;
    return ADD(blend, MUL(NUMBER(0), BINARY(MIN_DEFINED, a, b)));
}

/* An equation between functions that move in steps holds on regions, and has no curve. */
static zs_value as_region(zs_graph *graph, zs_value a) {
    const bool is_region = a.sense == ZS_SENSE_EQUATION && zs_graph_is_stepped(graph, a.node);
    return is_region ? (zs_value){condition_of(graph, a), ZS_SENSE_INEQUALITY} : a;
}

/* An equation with a condition is the same equation, undefined where the condition fails. */
zs_value zs_logic_and(zs_graph *graph, zs_value a, zs_value b) {
    a = as_region(graph, a);
    b = as_region(graph, b);
    if (a.sense != ZS_SENSE_EQUATION && b.sense != ZS_SENSE_EQUATION)
        return (zs_value){GREATEST(a.node, b.node), zs_sense_of_solid(a.sense, b.sense)};
    if (a.sense == b.sense) return (zs_value){HYPOT(a.node, b.node), ZS_SENSE_EQUATION};
    const zs_value equation = a.sense == ZS_SENSE_EQUATION ? a : b;
    const zs_node_id condition = a.sense == ZS_SENSE_EQUATION ? b.node : a.node;
    return (zs_value){TERNARY(SELECT, condition, equation.node, zs_graph_undefined(graph)), equation.sense};
}

/* A function with the zeros of an equation and its signs around them, and defined everywhere. */
static zs_node_id factor_of(zs_graph *graph, zs_node_id equation) {
    return is_partial(graph, equation) ? LEAST(UNARY(EXTEND, equation), NUMBER(1)) : equation;
}

/* Two equations are multiplied, so that the result still changes sign across each curve. */
zs_value zs_logic_or(zs_graph *graph, zs_value a, zs_value b) {
    const bool regions = zs_graph_is_stepped(graph, a.node) && zs_graph_is_stepped(graph, b.node);
    const bool curves = a.sense == ZS_SENSE_EQUATION && b.sense == ZS_SENSE_EQUATION && !regions;
    if (curves && a.node == b.node) return a;
    if (curves) return (zs_value){MUL(factor_of(graph, a.node), factor_of(graph, b.node)), a.sense};
    const zs_node_id first = condition_of(graph, a);
    return (zs_value){union_of(graph, first, condition_of(graph, b)), zs_sense_of_solid(a.sense, b.sense)};
}

/* Where a is 0 it does not hold, so its complement does. */
zs_value zs_logic_not(zs_graph *graph, zs_value a) {
    const zs_node_id outside = NEG(UNARY(EXTEND, condition_of(graph, a)));
    if (a.sense == ZS_SENSE_SHAPE) return (zs_value){outside, ZS_SENSE_SHAPE};
    return (zs_value){UNARY(NONSTRICT, outside), zs_sense_of_solid(a.sense, a.sense)};
}

zs_value zs_logic_select(zs_graph *graph, zs_value condition, zs_value a, zs_value b) {
    const zs_node_id test = condition_of(graph, condition);
    if (a.sense == b.sense) return (zs_value){TERNARY(SELECT, test, a.node, b.node), a.sense};
    return (zs_value){TERNARY(SELECT, test, condition_of(graph, a), condition_of(graph, b)),
                      zs_sense_of_solid(a.sense, b.sense)};
}

/* svna's gamma functions take only positive numbers. Below 0, gamma(a) = pi / (sinpi(a) gamma(1 - a)), and
 * lgamma(a) is log |gamma(a)|. */
static zs_node_id gamma_on_both_sides(zs_graph *graph, zs_op op, zs_node_id a) {
    const zs_node_id size = ABS(a), pi = zs_graph_pi(graph), ratio = DIV(pi, UNARY(SINPI, a));
    const zs_node_id mirrored = zs_graph_unary(graph, op, ADD(size, NUMBER(1)));
    const zs_node_id below =
        op == ZS_OP_TGAMMA ? DIV(ratio, mirrored) : SUB(UNARY(LOG, ABS(ratio)), mirrored);
    return TERNARY(SELECT, a, below, zs_graph_unary(graph, op, size));
}

zs_value zs_value_apply(zs_graph *graph, zs_op op, const zs_value *operands) {
    if (op == ZS_OP_SELECT) return zs_logic_select(graph, operands[0], operands[1], operands[2]);
    zs_node_id nodes[3] = {0};
    for (int k = 0; k < zs_op_operands(op); k++) nodes[k] = operands[k].node;
    const bool reflects = (op == ZS_OP_TGAMMA || op == ZS_OP_LGAMMA) && graph->status == ZS_OK &&
                          graph->nodes[nodes[0]].range.lo < 0;
    return (zs_value){reflects ? gamma_on_both_sides(graph, op, nodes[0]) : zs_graph_apply(graph, op, nodes),
                      zs_sense_of_arithmetic(operands, (uint32_t)zs_op_operands(op))};
}

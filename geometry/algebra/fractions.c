/* Terms with the same poles, as in tan(x) - 1 / cos(x). Their enclosures hold every number there. As one
 * quotient they have a plain pole, or a 0 / 0 with a limit. */
#include "geometry/algebra/algebra.h"
#include "geometry/graph_copy.h"
#include "geometry/shapes/build.h"

enum { MOST_DEPTH = 8 };

/* The denominator is ZS_NO_NODE for a term that is no quotient. */
typedef struct fraction {
    zs_node_id numerator, denominator;
} fraction;

static fraction fraction_of(zs_graph *graph, zs_node_id term, int depth) {
    const fraction whole = {term, ZS_NO_NODE};
    if (graph->status != ZS_OK || depth == MOST_DEPTH) return whole;
    const zs_node node = graph->nodes[term];
    if (node.kind != ZS_NODE_OPERATION || !node.axes || !node.range.flags) return whole;
    if (node.op == ZS_OP_RCP) return (fraction){NUMBER(1), node.in[0]};
    if (node.op == ZS_OP_DIV && graph->nodes[node.in[1]].axes) return (fraction){node.in[0], node.in[1]};
    if (node.op == ZS_OP_TAN || node.op == ZS_OP_COT) {
        const zs_node_id sine = UNARY(SIN, node.in[0]), cosine = UNARY(COS, node.in[0]);
        return node.op == ZS_OP_TAN ? (fraction){sine, cosine} : (fraction){cosine, sine};
    }
    const int factors = node.op == ZS_OP_MUL ? 2 : node.op == ZS_OP_NEG || node.op == ZS_OP_DIV;
    for (int k = 0; k < factors; k++) {
        const fraction inner = fraction_of(graph, node.in[k], depth + 1);
        if (inner.denominator == ZS_NO_NODE) continue;
        zs_node_id operands[3] = {node.in[0], node.in[1]};
        operands[k] = inner.numerator;
        return (fraction){zs_graph_apply(graph, node.op, operands), inner.denominator};
    }
    return whole;
}

static bool is_sum(const zs_node *node) {
    return zs_node_is(node, ZS_OP_ADD) || zs_node_is(node, ZS_OP_SUB);
}

/* A sum with a fraction added to its term of the same denominator, or ZS_NO_NODE if it has none. */
static zs_node_id merge(zs_graph *graph, zs_node_id sum, fraction added, int depth) {
    if (graph->status != ZS_OK || depth == MOST_DEPTH) return ZS_NO_NODE;
    zs_node node = graph->nodes[sum];
    if (!is_sum(&node)) {
        const fraction own = fraction_of(graph, sum, 0);
        return own.denominator == added.denominator
                   ? DIV(ADD(own.numerator, added.numerator), own.denominator)
                   : ZS_NO_NODE;
    }
    for (int k = 0; k < 2 && node.range.flags; k++) {
        if (k == 1 && node.op == ZS_OP_SUB) added.numerator = NEG(added.numerator);
        const zs_node_id merged = merge(graph, node.in[k], added, depth + 1);
        if (merged == ZS_NO_NODE) continue;
        node.in[k] = merged;
        return zs_graph_apply(graph, node.op, node.in);
    }
    return ZS_NO_NODE;
}

static zs_node_id join(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    const zs_node node = graph->nodes[rebuilt];
    (void)old;
    (void)context;
    if (!is_sum(&node) || node.has_nonstrict) return rebuilt;
    fraction last = fraction_of(graph, node.in[1], 0);
    if (last.denominator == ZS_NO_NODE) return rebuilt;
    if (node.op == ZS_OP_SUB) last.numerator = NEG(last.numerator);
    const zs_node_id merged = merge(graph, node.in[0], last, 0);
    return merged == ZS_NO_NODE ? rebuilt : merged;
}

zs_node_id zs_graph_join_fractions(zs_graph *graph, zs_node_id root) {
    return zs_graph_rewrite(graph, root, join, NULL);
}

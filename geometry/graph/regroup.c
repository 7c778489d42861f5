/* Orders the terms of each sum by the axes that they depend on.
 *
 * Among the 8 children of a cell, a term in x alone takes 2 values and a term in x and y takes 4. Adding the
 * terms of few axes first leaves the fewest additions to be done 8 times. Real addition is associative and a
 * sum is defined where all its terms are, so the function stays the same. Terms in one axis stay as written.
 *
 * A long chain of min, or of max, becomes a balanced tree, whose levels a GPU prunes side by side. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "geometry/tape/tape.h"

typedef struct term {
    zs_node_id node; /* ZS_NO_NODE for an empty sum */
    bool negative;
} term;

typedef struct regrouping {
    zs_graph *graph;
    uint8_t *uses;
    bool *absorbed;    /* part of a larger sum or chain, and never built by itself */
    zs_node_id *image; /* each node in the regrouped expression */
    term *stack;
} regrouping;

static bool is_wide_sum(const zs_node *node) {
    return node->kind == ZS_NODE_OPERATION && __builtin_popcount(node->axes) >= 2 &&
           zs_op_is_additive(node->op);
}

static void accumulate(zs_graph *graph, term *sum, term next) {
    if (next.node == ZS_NO_NODE) return;
    if (sum->node == ZS_NO_NODE) {
        *sum = next;
    } else if (sum->negative == next.negative) {
        sum->node = zs_graph_binary(graph, ZS_OP_ADD, sum->node, next.node);
    } else {
        const zs_node_id plus = next.negative ? sum->node : next.node;
        const zs_node_id minus = next.negative ? next.node : sum->node;
        *sum = (term){zs_graph_binary(graph, ZS_OP_SUB, plus, minus), false};
    }
}

/* Adds each term of the sum `top`, from left to right, to the group for its axes. The groups start empty,
 * and its stack starts at `base`. */
static void collect(const regrouping *r, term top, term groups[8], term *base, bool spread);

/* A constant times a sum of terms in one axis each, such as 10 (x^2 + y^2 + z^2), is spread over them. */
static bool spread_factor(const regrouping *r, term t, term groups[8], term *base) {
    const zs_node node = r->graph->nodes[t.node];
    if (!zs_node_is(&node, ZS_OP_MUL) || r->uses[t.node] != 1) return false;
    const int k = r->graph->nodes[node.in[0]].axes != 0;
    const zs_node_id factor = node.in[k], sum = node.in[!k];
    if (r->graph->nodes[factor].axes || r->uses[sum] != 1 || !is_wide_sum(&r->graph->nodes[sum]))
        return false;
    term inner[8];
    collect(r, (term){sum, t.negative}, inner, base, false);
    for (unsigned axes = 0; axes < 8; axes++)
        if (inner[axes].node != ZS_NO_NODE && __builtin_popcount(axes) != 1) return false;
    for (int axes = 1; axes < 8; axes *= 2) {
        if (inner[axes].node == ZS_NO_NODE) continue;
        inner[axes].node = zs_graph_binary(r->graph, ZS_OP_MUL, r->image[factor], inner[axes].node);
        accumulate(r->graph, &groups[axes], inner[axes]);
    }
    return true;
}

static void collect(const regrouping *r, term top, term groups[8], term *base, bool spread) {
    for (int axes = 0; axes < 8; axes++) groups[axes] = (term){ZS_NO_NODE, false};
    size_t depth = 0;
    base[depth++] = top;
    while (depth) {
        const term t = base[--depth];
        const zs_node node = r->graph->nodes[t.node];
        if (t.node == top.node || r->absorbed[t.node]) {
            if (node.op != ZS_OP_NEG)
                base[depth++] = (term){node.in[1], t.negative != (node.op == ZS_OP_SUB)};
            base[depth++] = (term){node.in[0], t.negative != (node.op == ZS_OP_NEG)};
        } else if (!spread || !spread_factor(r, t, groups, base + depth)) {
            accumulate(r->graph, &groups[node.axes], (term){r->image[t.node], t.negative});
        }
    }
}

static zs_node_id regroup_sum(const regrouping *r, zs_node_id id) {
    term groups[8];
    collect(r, (term){id, false}, groups, r->stack, true);
    /* Each group joins the first group of more axes that includes its own, and the rest join the last. */
    static const unsigned order[8] = {0, 1, 2, 4, 3, 5, 6, 7};
    for (int i = 0; i < 7; i++) {
        unsigned into = 7;
        for (int j = 6; j > i; j--)
            if (groups[order[j]].node != ZS_NO_NODE && (order[j] & order[i]) == order[i]) into = order[j];
        /* With no such group, the small ones still meet each other before the large. */
        for (int j = i + 1; j < 4 && into == 7; j++)
            if (groups[order[j]].node != ZS_NO_NODE) into = order[j];
        term sum = groups[order[i]];
        accumulate(r->graph, &sum, groups[into]);
        groups[into] = sum;
    }
    return groups[7].negative ? zs_graph_unary(r->graph, ZS_OP_NEG, groups[7].node) : groups[7].node;
}

static bool is_extremum(const zs_node *node) {
    return node->kind == ZS_NODE_OPERATION && node->axes &&
           (node->op == ZS_OP_MIN || node->op == ZS_OP_MAX || node->op == ZS_OP_MIN_DEFINED);
}

/* Rebuilds a chain of one extremum as a balanced tree. In r->stack, the nodes to visit grow up from the start
 * and the operands grow down from the end. */
static zs_node_id balance(const regrouping *r, zs_node_id id) {
    const zs_op op = r->graph->nodes[id].op;
    term *const end = r->stack + id + 3, *operands = end;
    size_t depth = 0;
    r->stack[depth++].node = id;
    while (depth) {
        const zs_node_id next = r->stack[--depth].node;
        if (next == id || r->absorbed[next])
            for (int k = 0; k < 2; k++) r->stack[depth++].node = r->graph->nodes[next].in[k];
        else
            (--operands)->node = r->image[next];
    }
    for (size_t count = (size_t)(end - operands); count > 1; count = (count + 1) / 2)
        for (size_t i = 0; i < count; i += 2) {
            const zs_node_id a = operands[i].node;
            operands[i / 2].node = i + 1 < count ? zs_graph_binary(r->graph, op, a, operands[i + 1].node) : a;
        }
    return operands->node;
}

/* A constant divisor becomes a factor, which is cheaper and keeps a polynomial one. */
static bool is_plain_divisor(const zs_node *node) {
    return !node->axes &&
           (node->has_parameters || (fabs(node->value.lo) > 0x1p-100 && fabs(node->value.hi) < 0x1p100));
}

/* A factor that can be multiplied by another such without leaving the range of f32. */
static bool is_plain_factor(const zs_node *node) {
    return !node->axes && !node->value.flags && fabs(node->value.lo) > 0x1p-20 &&
           fabs(node->value.hi) < 0x1p20;
}

/* Splits a negation, or a product with such a factor, into the factor and the rest. */
static bool take_factor(zs_graph *graph, zs_node_id id, zs_node_id *factor, zs_node_id *rest) {
    const zs_node node = graph->nodes[id];
    if (node.kind != ZS_NODE_OPERATION || !node.axes) return false;
    if (node.op == ZS_OP_NEG) {
        *rest = node.in[0];
        *factor = zs_graph_number(graph, -1);
        return true;
    }
    const int k = !graph->nodes[node.in[1]].axes;
    *factor = node.in[k];
    *rest = node.in[!k];
    return node.op == ZS_OP_MUL && is_plain_factor(&graph->nodes[*factor]);
}

/* a (b x) is (a b) x. */
static zs_node_id join_factors(zs_graph *graph, zs_node_id id) {
    zs_node_id outer, inner, rest;
    if (id == ZS_NO_NODE || !take_factor(graph, id, &outer, &rest) ||
        !take_factor(graph, rest, &inner, &rest))
        return id;
    return zs_graph_binary(graph, ZS_OP_MUL, zs_graph_binary(graph, ZS_OP_MUL, outer, inner), rest);
}

/* log(exp(a) + exp(b)) is a common way to blend two shapes, and is much tighter as one operation. */
static zs_node_id join_exponentials(const regrouping *r, const zs_node *logarithm) {
    const zs_node *nodes = r->graph->nodes, *sum = &nodes[logarithm->in[0]];
    if (logarithm->op != ZS_OP_LOG || !zs_node_is(sum, ZS_OP_ADD)) return ZS_NO_NODE;
    const zs_node *a = &nodes[sum->in[0]], *b = &nodes[sum->in[1]];
    if (!zs_node_is(a, ZS_OP_EXP) || !zs_node_is(b, ZS_OP_EXP)) return ZS_NO_NODE;
    return zs_graph_binary(r->graph, ZS_OP_LOGADDEXP, r->image[a->in[0]], r->image[b->in[0]]);
}

static zs_node_id rebuild(const regrouping *r, zs_node_id id) {
    const zs_node node = r->graph->nodes[id];
    if (is_wide_sum(&node)) return regroup_sum(r, id);
    if (is_extremum(&node)) return balance(r, id);
    if (node.kind != ZS_NODE_OPERATION || !node.axes) return id;
    const zs_node_id blend = join_exponentials(r, &node);
    if (blend != ZS_NO_NODE) return blend;
    const zs_node_id operands[3] = {r->image[node.in[0]], r->image[node.in[1]], r->image[node.in[2]]};
    if (node.op == ZS_OP_DIV && is_plain_divisor(&r->graph->nodes[operands[1]]))
        return zs_graph_times_reciprocal(r->graph, operands[0], operands[1]);
    return zs_graph_reapply(r->graph, node.op, operands, node.integer);
}

zs_node_id zs_graph_regroup(zs_graph *graph, zs_node_id root) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const size_t count = (size_t)root + 1;
    const regrouping r = {graph, zs_graph_count_uses(graph, root), calloc(count, sizeof(bool)),
                          calloc(count, sizeof(zs_node_id)), calloc(count + 2, sizeof(term))};
    if (!r.uses || !r.absorbed || !r.image || !r.stack) graph->status = ZS_FAIL_MEMORY();
    for (zs_node_id id = 0; id <= root && graph->status == ZS_OK; id++) {
        const zs_node *node = &graph->nodes[id];
        for (int k = 0; k < 2 && r.uses[id] && (is_wide_sum(node) || is_extremum(node)); k++) {
            const zs_node *part = &graph->nodes[node->in[k]];
            const bool continues =
                is_wide_sum(node) ? is_wide_sum(part) : is_extremum(part) && part->op == node->op;
            r.absorbed[node->in[k]] = continues && r.uses[node->in[k]] == 1;
        }
    }
    for (zs_node_id id = 0; id <= root && graph->status == ZS_OK; id++)
        if (r.uses[id] && !r.absorbed[id]) r.image[id] = join_factors(graph, rebuild(&r, id));
    const zs_node_id result = graph->status == ZS_OK ? r.image[root] : ZS_NO_NODE;
    free(r.uses);
    free(r.absorbed);
    free(r.image);
    free(r.stack);
    return result;
}

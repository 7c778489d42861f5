/* Encloses quotients and differences of two functions that vanish together, by Taylor's theorem. An exact
 * expansion shows that they vanish. The intermediate point of the remainder term is an unknown constant in a
 * range, so an enclosure covers every choice of it. */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/algebra/algebra.h"
#include "geometry/algebra/expansion.h"
#include "geometry/graph/copy.h"
#include "geometry/shapes/build.h"

enum { MOST_ORDER = 4, MOST_SMALL_STEPS = 4 };
#define SMALL_STEP 0x1p-7

/* The place where a variable has that value. */
typedef struct anchor {
    zs_node_id variable, value;
} anchor;

static bool vanishes(zs_expander *expander, zs_node_id node, anchor at) {
    if (node == ZS_NO_NODE || expander->graph->count > ZS_MOST_ALGEBRA_NODES) return false;
    const zs_expansion *there =
        zs_expand(expander, zs_graph_substitute(expander->graph, node, at.variable, at.value));
    return there && !there->count;
}

/* The node somewhere between the anchor and the variable's own value. */
static zs_node_id at_intermediate_point(zs_graph *graph, zs_node_id node, anchor at, zs_node_id tag) {
    const zs_node_id point =
        ADD(at.value, MUL(zs_graph_unknown(graph, 0, 1, tag), SUB(at.variable, at.value)));
    return zs_graph_substitute(graph, node, at.variable, point);
}

zs_node_id zs_graph_defined_with(zs_graph *graph, zs_node_id a, zs_node_id b) {
    const bool partial = graph->status == ZS_OK && graph->nodes[b].range.flags;
    return partial ? ADD(a, MUL(NUMBER(0), b)) : a;
}

/* The Taylor series of a function F that is 0 at the anchor, as are its first n - 1 derivatives. With d the
 * offset from the anchor, F = d^n / n! (leading + rest) if F is smooth all the way. `rest` is undefined where
 * F may not be smooth. */
typedef struct series {
    int order;          /* n; 0 if there is no such series */
    zs_node_id leading; /* the n-th derivative at the anchor */
    zs_node_id rest;    /* d / (n + 1) times the next, somewhere on the way */
} series;

/* The series of a node that vanishes at the anchor. It stops at most_order, even if more derivatives
 * vanish. */
static series series_of(zs_expander *expander, zs_node_id node, anchor at, int most_order) {
    zs_graph *graph = expander->graph;
    zs_node_id derivative = zs_graph_derivative(graph, node, at.variable);
    int order = 1;
    for (; order < most_order && vanishes(expander, derivative, at); order++)
        derivative = zs_graph_derivative(graph, derivative, at.variable);
    const zs_node_id next =
        derivative == ZS_NO_NODE ? derivative : zs_graph_derivative(graph, derivative, at.variable);
    if (next == ZS_NO_NODE) return (series){0};
    const zs_node_id leading = zs_graph_substitute(graph, derivative, at.variable, at.value);
    return (series){order, leading,
                    MUL(DIV(SUB(at.variable, at.value), NUMBER(order + 1)),
                        at_intermediate_point(graph, zs_graph_defined_with(graph, next, node), at, node))};
}

/* ---- 0 / 0. ---- */

typedef struct quotient {
    zs_expander expander;
    zs_node_id numerator, denominator;
    anchor anchors[ZS_MOST_LIMITS];
    zs_node_id *limits;
    int count;
} quotient;

/* Where both series have one order, the factors d^n / n! cancel. */
static void try_anchor(quotient *q, zs_node_id variable, zs_node_id value) {
    zs_graph *graph = q->expander.graph;
    const anchor at = {variable, value};
    if (q->count == ZS_MOST_LIMITS || !vanishes(&q->expander, q->denominator, at) ||
        !vanishes(&q->expander, q->numerator, at))
        return;
    for (int i = 0; i < q->count; i++)
        if (vanishes(&q->expander, SUB(q->anchors[i].variable, q->anchors[i].value), at)) return;
    const series bottom = series_of(&q->expander, q->denominator, at, MOST_ORDER);
    const series top = bottom.order ? series_of(&q->expander, q->numerator, at, bottom.order) : bottom;
    if (!bottom.order || top.order != bottom.order) return;
    q->limits[q->count] = DIV(ADD(top.leading, top.rest), ADD(bottom.leading, bottom.rest));
    q->anchors[q->count++] = at;
}

/* Where a sum is linear in an axis, the value of that at which it is 0. */
static void try_solving(quotient *q, zs_node_id sum) {
    zs_graph *graph = q->expander.graph;
    for (zs_node_id axis = 0; axis < 3 && graph->status == ZS_OK; axis++) {
        const zs_node_id slope =
            graph->nodes[sum].axes >> axis & 1 ? zs_graph_derivative(graph, sum, axis) : ZS_NO_NODE;
        if (slope == ZS_NO_NODE || graph->nodes[slope].axes >> axis & 1) continue;
        const zs_expansion *rest = zs_expand(&q->expander, zs_graph_substitute(graph, sum, axis, NUMBER(0)));
        if (rest) try_anchor(q, axis, NEG(DIV(zs_expansion_node(graph, rest), slope)));
    }
}

static void try_node(quotient *q, zs_node_id id) {
    zs_graph *graph = q->expander.graph;
    const zs_node node = graph->nodes[id];
    if (!node.axes || node.range.lo > 0 || node.range.hi < 0) return;
    try_anchor(q, id, NUMBER(0));
    if (!zs_node_is_sum(&node)) return;
    for (int k = 0; k < 2 && graph->status == ZS_OK; k++)
        if (!graph->nodes[node.in[!k]].axes)
            try_anchor(q, node.in[k], node.op == ZS_OP_ADD ? NEG(node.in[!k]) : node.in[!k]);
    try_solving(q, id);
}

int zs_graph_find_limits(zs_graph *graph, zs_node_id numerator, zs_node_id denominator,
                         zs_node_id limits[ZS_MOST_LIMITS]) {
    quotient q = {{.graph = graph, .atoms = ZS_ATOMS_NORMALISED}, numerator, denominator, .limits = limits};
    const zs_node_id last = numerator > denominator ? numerator : denominator;
    for (zs_node_id id = 0; id <= last && graph->status == ZS_OK; id++) try_node(&q, id);
    /* The factors of an expanded polynomial are no nodes, but are mostly these. */
    for (zs_node_id axis = 0; axis < 3 && graph->status == ZS_OK; axis++) {
        const unsigned axes = graph->nodes[denominator].axes;
        for (int n = -4; n <= 4 && axes >> axis & 1; n++) try_anchor(&q, axis, NUMBER(n));
        for (zs_node_id other = 0; other < axis && axes >> axis & 1; other++) {
            try_anchor(&q, axis, other);
            try_anchor(&q, axis, NEG(other));
        }
    }
    zs_expander_release(&q.expander);
    return graph->status == ZS_OK ? q.count : 0;
}

/* ---- Differences over a small step. ---- */

typedef struct differences {
    zs_expander expander;
    zs_node_id step;
    zs_node_id *without; /* each node with a step of 0 */
} differences;

static zs_node_id note_without_step(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    const differences *d = context;
    return d->without[old] = old == d->step ? NUMBER(0) : rebuilt;
}

/* The SELECT takes the series only where it is proven to hold, its rest is below 1, and the step is still
 * small. */
static zs_node_id expand_difference(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    differences *d = context;
    const zs_node node = graph->nodes[old];
    if (!node.axes || d->without[old] == old || !zs_node_is_sum(&node)) return rebuilt;
    const zs_expansion *without = zs_expand(&d->expander, d->without[old]);
    if (!without || without->count) return rebuilt;
    const series s = series_of(&d->expander, old, (anchor){d->step, NUMBER(0)}, MOST_ORDER);
    if (!s.order) return rebuilt;
    zs_node_id test = SUB(ABS(s.rest), NUMBER(1)), value = ADD(s.leading, s.rest);
    if (graph->status == ZS_OK && graph->nodes[d->step].has_parameters)
        test = GREATEST(test, SUB(ABS(d->step), NUMBER(2 * SMALL_STEP)));
    for (int n = 1; n <= s.order; n++) value = MUL(value, DIV(d->step, NUMBER(n)));
    return TERNARY(SELECT, test, value, rebuilt);
}

/* The first small constant from `first` to `last`, or ZS_NO_NODE. */
static zs_node_id find_step(const zs_graph *graph, zs_node_id first, zs_node_id last) {
    for (zs_node_id id = first; id <= last; id++) {
        const double size = zs_magnitude(graph->nodes[id].value);
        if (!graph->nodes[id].axes && size > 0 && size <= SMALL_STEP) return id;
    }
    return ZS_NO_NODE;
}

zs_node_id zs_graph_expand_differences(zs_graph *graph, zs_node_id root) {
    const zs_node_id last = root;
    differences d = {.expander = {.graph = graph, .atoms = ZS_ATOMS_NORMALISED}, .step = 2};
    for (int i = 0; i < MOST_SMALL_STEPS && graph->status == ZS_OK && graph->count <= ZS_MOST_ALGEBRA_NODES;
         i++) {
        d.step = find_step(graph, d.step + 1, last);
        if (d.step == ZS_NO_NODE) break;
        d.without = calloc((size_t)root + 1, sizeof *d.without);
        if (!d.without) graph->status = ZS_FAIL_MEMORY();
        (void)zs_graph_rewrite(graph, root, note_without_step, &d);
        root = zs_graph_rewrite(graph, root, expand_difference, &d);
        free(d.without);
        if (root != last) break;
    }
    zs_expander_release(&d.expander);
    return graph->status == ZS_OK ? root : ZS_NO_NODE;
}

/* Quotients and differences of two things that vanish together, by Taylor's theorem. That they vanish is
 * shown by an exact expansion. The point of the remainder is a constant that is only known to lie in a range,
 * so an enclosure takes in every point of it. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "geometry/algebra/algebra.h"
#include "geometry/algebra/expansion.h"
#include "geometry/graph_copy.h"
#include "geometry/shapes/build.h"

enum { MOST_ORDER = 4, MOST_NODES = 1 << 14, MOST_SMALL_STEPS = 4 };

/* The place where a variable has that value. */
typedef struct anchor {
    zs_node_id variable, value;
} anchor;

static bool vanishes(zs_expander *expander, zs_node_id node, anchor at) {
    if (node == ZS_NO_NODE || expander->graph->count > MOST_NODES) return false;
    const zs_expansion *there =
        zs_expand(expander, zs_graph_substitute(expander->graph, node, at.variable, at.value));
    return there && !there->count;
}

/* The node somewhere between the anchor and the variable's own value. */
static zs_node_id on_the_way(zs_graph *graph, zs_node_id node, anchor at, zs_node_id tag) {
    const zs_node_id point =
        ADD(at.value, MUL(zs_graph_unknown(graph, 0, 1, tag), SUB(at.variable, at.value)));
    return zs_graph_substitute(graph, node, at.variable, point);
}

/* The value a, undefined also where b is. */
static zs_node_id only_with(zs_graph *graph, zs_node_id a, zs_node_id b) {
    const bool partial = graph->status == ZS_OK && graph->nodes[b].range.flags;
    return partial ? ADD(a, MUL(NUMBER(0), b)) : a;
}

/* ---- 0 / 0. ---- */

typedef struct quotient {
    zs_expander expander;
    zs_node_id numerator, denominator;
    anchor anchors[ZS_MOST_LIMITS];
    zs_node_id *limits;
    int count;
} quotient;

/* Given:  the numerator N, the denominator D and their first n - 1 derivatives are 0 at the anchor. Both are
 * smooth on the way from there to the point, and the n-th derivative of D is not 0 on it. Bound:  by Cauchy's
 * mean value theorem, N / D is the quotient of the n-th derivatives somewhere on the way. */
static void try_anchor(quotient *q, zs_node_id variable, zs_node_id value) {
    zs_graph *graph = q->expander.graph;
    const anchor at = {variable, value};
    zs_node_id top = q->numerator, bottom = q->denominator;
    if (q->count == ZS_MOST_LIMITS || !vanishes(&q->expander, bottom, at)) return;
    for (int i = 0; i < q->count; i++)
        if (vanishes(&q->expander, SUB(q->anchors[i].variable, q->anchors[i].value), at)) return;
    for (int order = 1; order <= MOST_ORDER && vanishes(&q->expander, top, at); order++) {
        top = zs_graph_derivative(graph, top, variable);
        bottom = zs_graph_derivative(graph, bottom, variable);
        if (top == ZS_NO_NODE || bottom == ZS_NO_NODE) return;
        if (vanishes(&q->expander, bottom, at)) continue;
        const zs_node_id limit = DIV(top, bottom);
        q->limits[q->count] =
            on_the_way(graph, only_with(graph, limit, ADD(q->numerator, q->denominator)), at, 0);
        q->anchors[q->count++] = at;
        return;
    }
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
    if (zs_node_is(&node, ZS_OP_ADD) || zs_node_is(&node, ZS_OP_SUB)) try_solving(q, id);
}

int zs_graph_find_limits(zs_graph *graph, zs_node_id numerator, zs_node_id denominator,
                         zs_node_id limits[ZS_MOST_LIMITS]) {
    quotient q = {.expander = {.graph = graph, .atoms = ZS_ATOMS_NORMALISED},
                  .numerator = numerator,
                  .denominator = denominator,
                  .limits = limits};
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

/* Given:  a sum S of the step h, whose first n - 1 derivatives by h are 0 at h = 0, as it is itself.
 * Bound:  S = h^n / n! (S_n(0) + h S_(n+1)(t h) / (n + 1)) for some t from 0 to 1, if S is smooth for all of
 * them. The choice takes that formula alone only where it is shown to be, with the last term below 1. */
static zs_node_id expand_difference(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    differences *d = context;
    const zs_node node = graph->nodes[old];
    if (!node.axes || d->without[old] == old ||
        !(zs_node_is(&node, ZS_OP_ADD) || zs_node_is(&node, ZS_OP_SUB)))
        return rebuilt;
    const zs_expansion *without = zs_expand(&d->expander, d->without[old]);
    if (!without || without->count) return rebuilt;
    const anchor at = {d->step, NUMBER(0)};
    zs_node_id leading = zs_graph_derivative(graph, old, d->step), factor = d->step;
    int order = 1;
    while (order < MOST_ORDER && vanishes(&d->expander, leading, at)) {
        leading = zs_graph_derivative(graph, leading, d->step);
        factor = MUL(factor, DIV(d->step, NUMBER(++order)));
    }
    const zs_node_id next = leading == ZS_NO_NODE ? leading : zs_graph_derivative(graph, leading, d->step);
    if (next == ZS_NO_NODE) return rebuilt;
    const zs_node_id rest =
        MUL(DIV(d->step, NUMBER(order + 1)), on_the_way(graph, only_with(graph, next, old), at, old));
    zs_node_id choice[3] = {SUB(ABS(rest), NUMBER(1)), ZS_NO_NODE, rebuilt};
    choice[1] = MUL(factor, ADD(zs_graph_substitute(graph, leading, at.variable, at.value), rest));
    return TERNARY(SELECT, choice);
}

/* The first small constant from `first` to `last`, or ZS_NO_NODE. */
static zs_node_id find_step(const zs_graph *graph, zs_node_id first, zs_node_id last) {
    for (zs_node_id id = first; id <= last; id++) {
        const zs_node *node = &graph->nodes[id];
        const double size = fmax(fabs(node->value.lo), fabs(node->value.hi));
        if (!node->axes && !node->has_parameters && size > 0 && size <= 0x1p-7) return id;
    }
    return ZS_NO_NODE;
}

zs_node_id zs_graph_expand_differences(zs_graph *graph, zs_node_id root) {
    const zs_node_id last = root;
    differences d = {.expander = {.graph = graph, .atoms = ZS_ATOMS_NORMALISED}, .step = 2};
    for (int i = 0; i < MOST_SMALL_STEPS && graph->status == ZS_OK && graph->count <= MOST_NODES; i++) {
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

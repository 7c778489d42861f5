/* Bounds remainders such as x - floor(x) and x - 2 round(x / 2), whose terms are unbounded although their sum
 * is not. Procedural noise applies easing curves to such remainders, and interpolates with the results. A
 * cell across a jump sees the whole ranges of those however small it is, so they are bounded tightly too. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "geometry/algebra/algebra.h"
#include "geometry/algebra/expansion.h"
#include "geometry/graph/copy.h"
#include "geometry/shapes/build.h"

enum { SLICES = 1024, MOST_CURVES = 1024 };

/* What the rounding adds to its operand, or the range of any other atom. */
static zs_enclosure range_of_atom(const zs_node *atom) {
    if (atom->kind != ZS_NODE_OPERATION || !zs_op_has(atom->op, SVNA_ROUNDS)) return atom->range;
    const double most = atom->op == ZS_OP_ROUND || atom->op == ZS_OP_RINT ? 0.5 : 1;
    return (zs_enclosure){atom->op == ZS_OP_CEIL ? 0 : -most, atom->op == ZS_OP_FLOOR ? 0 : most, 0};
}

/* A rounding that was too large to expand is one summand, and stands for itself. */
static zs_enclosure range_of(const zs_expander *expander, const zs_expansion *e) {
    zs_enclosure sum = {0, 0, 0};
    for (const zs_summand *s = e->summands; s < e->summands + e->count; s++) {
        const double near = mpq_get_d(s->coefficient); /* rounded towards 0 */
        zs_enclosure term = {nextafter(near, -INFINITY), nextafter(near, INFINITY), 0};
        for (int k = 0; k < ZS_MOST_FACTORS && s->monomial.factors[k].power; k++) {
            const zs_node_id id = s->monomial.factors[k].atom;
            const zs_node *atom = &expander->graph->nodes[id];
            const zs_enclosure x[3] = {expander->known[id]->count > 1 ? range_of_atom(atom) : atom->range};
            term = zs_enclose_binary(ZS_OP_MUL, term,
                                     zs_op_enclose(ZS_OP_POWI, x, s->monomial.factors[k].power));
        }
        sum = zs_enclose_binary(ZS_OP_ADD, sum, term);
    }
    return sum;
}

/* Whether x is narrower by enough to be worth a CLAMP operation. */
static bool is_narrower(zs_enclosure x, zs_enclosure than) {
    return x.hi - x.lo < 0.9 * (than.hi - than.lo);
}

static zs_node_id clamped(zs_graph *graph, zs_node_id node, zs_enclosure range) {
    return TERNARY(CLAMP, node, NUMBER(range.lo), NUMBER(range.hi));
}

/* ---- Blends. ---- */

static bool is_difference(const zs_graph *graph, zs_node_id id, zs_node_id subtrahend) {
    return zs_node_is(&graph->nodes[id], ZS_OP_SUB) && graph->nodes[id].in[1] == subtrahend;
}

/* a + t (b - a) and (1 - t) a + t b are lerp(a, b, t), whose interval counts a and t once. */
static zs_node_id as_blend(zs_graph *graph, zs_node_id id) {
    const zs_node_id one = NUMBER(1);
    if (graph->status != ZS_OK || !zs_node_is(&graph->nodes[id], ZS_OP_ADD)) return id;
    for (int i = 0; i < 8; i++) {
        const zs_node_id first = graph->nodes[id].in[i & 1];
        const zs_node a = graph->nodes[first], b = graph->nodes[graph->nodes[id].in[!(i & 1)]];
        const zs_node_id t = b.in[i >> 1 & 1], other = b.in[!(i >> 1 & 1)], rest = a.in[i >> 2];
        if (!zs_node_is(&b, ZS_OP_MUL) || !zs_is_bounded(graph->nodes[t].range)) continue;
        if (is_difference(graph, other, first)) return TERNARY(LERP, first, graph->nodes[other].in[0], t);
        if (zs_node_is(&a, ZS_OP_MUL) && is_difference(graph, rest, t) && graph->nodes[rest].in[0] == one)
            return TERNARY(LERP, a.in[!(i >> 2)], other, t);
    }
    return id;
}

/* ---- Curves are functions of one remainder alone. They are enclosed on many slices of its range. ---- */

typedef struct curve {
    zs_node_id remainder;
    zs_enclosure slices[SLICES];
} curve;

typedef struct search {
    zs_expander expander;
    bool *rounded;  /* for each node, whether it is arithmetic on a rounding */
    curve **curves; /* for each node that is one */
    int curve_count;
} search;

/* NULL past the limit or without memory, which only leaves a range wider. */
static curve *new_curve(search *s, zs_node_id id, zs_node_id remainder) {
    curve *c = s->curves[id] = s->curve_count++ < MOST_CURVES ? malloc(sizeof *c) : NULL;
    if (c) c->remainder = remainder;
    return c;
}

static void slice(search *s, zs_node_id remainder, zs_enclosure range) {
    curve *c = new_curve(s, remainder, remainder);
    for (int i = 0; c && i < SLICES; i++) {
        const double end = fmin(range.lo + (range.hi - range.lo) * (i + 1) / SLICES, range.hi);
        c->slices[i] = (zs_enclosure){i ? c->slices[i - 1].hi : range.lo, i + 1 < SLICES ? end : range.hi, 0};
    }
}

/* The range of a polynomial in curves of one remainder, and an unbounded one for any other node. */
static zs_enclosure follow_curve(search *s, zs_node_id id) {
    const zs_node *nodes = s->expander.graph->nodes, *node = &nodes[id];
    const curve *a = s->curves[node->in[0]], *b = s->curves[node->in[1]];
    const bool alone = a && b ? a->remainder == b->remainder
                              : (a && !nodes[node->in[1]].axes) || (b && !nodes[node->in[0]].axes);
    curve *c = alone && zs_op_is_arithmetic(node->op) ? new_curve(s, id, (a ? a : b)->remainder) : NULL;
    zs_enclosure hull = {INFINITY, -INFINITY, 0};
    for (int i = 0; c && i < SLICES; i++) {
        const zs_enclosure operands[3] = {a ? a->slices[i] : nodes[node->in[0]].range,
                                          b ? b->slices[i] : nodes[node->in[1]].range};
        const zs_enclosure z = c->slices[i] = zs_op_enclose(node->op, operands, node->integer);
        hull = (zs_enclosure){fmin(hull.lo, z.lo), fmax(hull.hi, z.hi), hull.flags | z.flags};
    }
    return hull;
}

static zs_node_id bound(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    search *s = context;
    const zs_node node = graph->nodes[old];
    const zs_enclosure plain = graph->nodes[rebuilt].range;
    if (node.kind != ZS_NODE_OPERATION || !node.axes) return rebuilt;
    if (node.op == ZS_OP_FRACT) slice(s, old, (zs_enclosure){0, 1, 0});
    const zs_enclosure close = follow_curve(s, old);
    if (zs_is_bounded(close) && !close.flags)
        return is_narrower(close, plain) ? clamped(graph, rebuilt, close) : rebuilt;

    s->rounded[old] = zs_op_has(node.op, SVNA_STAIRS) ||
                      (zs_op_is_arithmetic(node.op) && (s->rounded[node.in[0]] || s->rounded[node.in[1]]));
    if (!s->rounded[old] || !zs_node_is_sum(&node)) return as_blend(graph, rebuilt);
    const zs_expansion *sum = zs_expand(&s->expander, old);
    const zs_enclosure range = sum ? range_of(&s->expander, sum) : node.range;
    if (!zs_is_bounded(range) || range.flags)
        return zs_is_bounded(plain) ? as_blend(graph, rebuilt) : rebuilt;
    if (!is_narrower(range, plain)) return as_blend(graph, rebuilt);
    if (!s->curves[old]) slice(s, old, range);
    return clamped(graph, rebuilt, range);
}

zs_node_id zs_graph_bound_remainders(zs_graph *graph, zs_node_id root) {
    const uint32_t count = graph->count;
    search s = {.expander = {.graph = graph, .atoms = ZS_ATOMS_WITH_OFFSETS}};
    s.rounded = calloc(count, sizeof *s.rounded);
    s.curves = (curve **)calloc(count, sizeof(curve *));
    if (!s.rounded || !s.curves) graph->status = ZS_FAIL_MEMORY();
    const zs_node_id result = zs_graph_rewrite(graph, root, bound, &s);
    zs_expander_release(&s.expander);
    for (uint32_t i = 0; s.curves && i < count; i++) free(s.curves[i]);
    free((void *)s.curves);
    free(s.rounded);
    return result;
}

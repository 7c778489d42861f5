/* Puts terms over one denominator where a pole meets another, as in tan(x) - 1 / cos(x), or meets a zero, as
 * in x cot(x). The enclosure of such a sum or product holds every number there. As one quotient it has a
 * plain pole, or a 0 / 0 with a limit. */
#include "geometry/algebra/algebra.h"
#include "geometry/graph/copy.h"
#include "geometry/shapes/build.h"
#include "svna/config.h"

enum { MOST_DEPTH = 6, MOST_DIVISORS = 4, MOST_POWER = 8 };

/* A numerator over a product of powers. For a term that is no quotient, count is 0. */
typedef struct fraction {
    zs_node_id numerator;
    int count;
    struct divisor {
        zs_node_id base;
        int power;
    } divisors[MOST_DIVISORS];
} fraction;

static int power_in(const fraction *f, zs_node_id base) {
    for (int i = 0; i < f->count; i++)
        if (f->divisors[i].base == base) return f->divisors[i].power;
    return 0;
}

/* Divides by a power. False if there is no room for it. */
static bool divide(zs_graph *graph, fraction *f, zs_node_id base, int power) {
    if (graph->status != ZS_OK || power > MOST_POWER) return false;
    const zs_node node = graph->nodes[base];
    const int exponent = zs_node_exponent(&node);
    if (exponent > 1 && exponent <= MOST_POWER) return divide(graph, f, node.in[0], exponent * power);
    int i = 0;
    while (i < f->count && f->divisors[i].base != base) i++;
    if (i == MOST_DIVISORS) return false;
    if (i == f->count) f->divisors[f->count++] = (struct divisor){base, 0};
    f->divisors[i].power += power;
    return true;
}

static bool divide_as(zs_graph *graph, fraction *f, const fraction *other, int times) {
    for (int i = 0; i < other->count; i++)
        if (!divide(graph, f, other->divisors[i].base, times * other->divisors[i].power)) return false;
    return true;
}

static bool has_pole(const zs_node *node) {
    return node->kind == ZS_NODE_OPERATION && node->axes && node->range.flags & SVNA_MAYBE_UNDEFINED;
}

static fraction fraction_of(zs_graph *graph, zs_node_id term, int depth) {
    const fraction whole = {.numerator = term};
    if (graph->status != ZS_OK || depth == MOST_DEPTH || !has_pole(&graph->nodes[term])) return whole;
    const zs_node node = graph->nodes[term];
    const int exponent = zs_node_exponent(&node);
    fraction f = {.numerator = NUMBER(1)};
    if (exponent < 0) return exponent >= -MOST_POWER && divide(graph, &f, node.in[0], -exponent) ? f : whole;
    if (node.op == ZS_OP_TAN || node.op == ZS_OP_COT) {
        const zs_node_id sine = UNARY(SIN, node.in[0]), cosine = UNARY(COS, node.in[0]);
        return node.op == ZS_OP_TAN ? (fraction){sine, 1, {{cosine, 1}}} : (fraction){cosine, 1, {{sine, 1}}};
    }
    if (!(exponent > 1 && exponent <= MOST_POWER) && node.op != ZS_OP_NEG && node.op != ZS_OP_MUL &&
        node.op != ZS_OP_DIV)
        return whole;
    const fraction first = fraction_of(graph, node.in[0], depth + 1);
    const fraction second = node.op == ZS_OP_MUL ? fraction_of(graph, node.in[1], depth + 1)
                                                 : (fraction){.numerator = node.in[1]};
    if (!divide_as(graph, &f, &first, exponent) || !divide_as(graph, &f, &second, 1)) return whole;
    if (node.op == ZS_OP_DIV && graph->nodes[node.in[1]].axes) {
        f.numerator = first.numerator;
        return divide(graph, &f, node.in[1], 1) ? f : whole;
    }
    f.numerator = zs_graph_reapply(
        graph, node.op, (zs_node_id[]){first.numerator, second.numerator, first.numerator}, node.integer);
    return f;
}

/* The numerator that a fraction has over another's denominator, which is a multiple of its own. */
static zs_node_id numerator_over(zs_graph *graph, const fraction *f, const fraction *common) {
    zs_node_id product = f->numerator;
    for (int i = 0; i < common->count; i++) {
        const int lacking = common->divisors[i].power - power_in(f, common->divisors[i].base);
        if (lacking) product = MUL(product, BINARY(POW, common->divisors[i].base, NUMBER(lacking)));
    }
    return product;
}

static zs_node_id node_of(zs_graph *graph, const fraction *f) {
    const fraction one = {.numerator = NUMBER(1)};
    return DIV(f->numerator, numerator_over(graph, &one, f));
}

/* ---- Whether it is worth it. A wrong guess here costs only time or tightness. ---- */

static bool may_vanish_at(zs_graph *graph, zs_node_id node, zs_node_id place) {
    for (int axis = 0; axis < 3; axis++) node = zs_graph_substitute(graph, node, zs_graph_axis(axis), place);
    return graph->status == ZS_OK && graph->nodes[node].value.lo <= 0 && graph->nodes[node].value.hi >= 0;
}

/* It tries a few places with every coordinate the same: small integers, and multiples of pi / 2. */
static bool share_a_zero(zs_graph *graph, zs_node_id a, zs_node_id b) {
    if (graph->status != ZS_OK || graph->count > ZS_MOST_ALGEBRA_NODES ||
        graph->nodes[a].axes != graph->nodes[b].axes)
        return false;
    if (graph->nodes[a].range.lo > 0 || graph->nodes[b].range.lo > 0) return false;
    for (int n = -2; n <= 7 && a != b; n++) {
        const zs_node_id place =
            n <= 4 ? NUMBER(n) : MUL(zs_graph_pi(graph), NUMBER(n == 7 ? -0.5 : (n - 4) / 2.0));
        if (may_vanish_at(graph, a, place) && may_vanish_at(graph, b, place)) return true;
    }
    return a == b;
}

static bool has_pole_at_zero_of(zs_graph *graph, const fraction *f, zs_node_id node) {
    for (int i = 0; i < f->count; i++)
        if (share_a_zero(graph, f->divisors[i].base, node)) return true;
    return false;
}

/* ---- Joining. ---- */

/* ZS_NO_NODE unless the two have a pole in common. */
static zs_node_id add_fractions(zs_graph *graph, const fraction *a, const fraction *b) {
    fraction common = *a;
    bool meet = false;
    for (int i = 0; i < b->count; i++) {
        const int lacking = b->divisors[i].power - power_in(a, b->divisors[i].base);
        meet = meet || has_pole_at_zero_of(graph, a, b->divisors[i].base);
        if (lacking > 0 && !divide(graph, &common, b->divisors[i].base, lacking)) return ZS_NO_NODE;
    }
    if (!meet) return ZS_NO_NODE;
    common.numerator = ADD(numerator_over(graph, a, &common), numerator_over(graph, b, &common));
    return node_of(graph, &common);
}

/* A sum with a fraction added to its term of the same pole, or ZS_NO_NODE if it has none. */
static zs_node_id merge(zs_graph *graph, zs_node_id sum, fraction added, int depth) {
    if (graph->status != ZS_OK || depth == MOST_DEPTH || !has_pole(&graph->nodes[sum])) return ZS_NO_NODE;
    zs_node node = graph->nodes[sum];
    if (!zs_node_is_sum(&node)) {
        const fraction own = fraction_of(graph, sum, 0);
        return add_fractions(graph, &own, &added);
    }
    for (int k = 0; k < 2; k++) {
        if (k == 1 && node.op == ZS_OP_SUB) added.numerator = NEG(added.numerator);
        const zs_node_id merged = merge(graph, node.in[k], added, depth + 1);
        if (merged == ZS_NO_NODE) continue;
        node.in[k] = merged;
        return zs_graph_apply(graph, node.op, node.in);
    }
    return ZS_NO_NODE;
}

static zs_node_id join_sum(zs_graph *graph, zs_node sum) {
    fraction last = fraction_of(graph, sum.in[1], 0);
    if (!last.count) return ZS_NO_NODE;
    if (sum.op == ZS_OP_SUB) last.numerator = NEG(last.numerator);
    return merge(graph, sum.in[0], last, 0);
}

static zs_node_id join_product(zs_graph *graph, zs_node_id product) {
    const zs_node node = graph->nodes[product];
    const fraction factors[2] = {fraction_of(graph, node.in[0], 0), fraction_of(graph, node.in[1], 0)};
    if (!has_pole_at_zero_of(graph, &factors[0], factors[1].numerator) &&
        !has_pole_at_zero_of(graph, &factors[1], factors[0].numerator))
        return ZS_NO_NODE;
    const fraction whole = fraction_of(graph, product, 0);
    return node_of(graph, &whole);
}

/* A power of a positive base is the exponential of a product, in which a pole may meet a zero. An example is
 * (1 + x)^(1/x). */
static zs_node_id join_power(zs_graph *graph, zs_node_id power) {
    const zs_node node = graph->nodes[power];
    if (!graph->nodes[node.in[0]].axes || !has_pole(&graph->nodes[node.in[1]])) return ZS_NO_NODE;
    const zs_node_id product = MUL(node.in[1], UNARY(LOG, node.in[0]));
    if (graph->status != ZS_OK || !zs_node_is(&graph->nodes[product], ZS_OP_MUL)) return ZS_NO_NODE;
    const zs_node_id joined = join_product(graph, product);
    if (joined == ZS_NO_NODE) return joined;
    return TERNARY(SELECT, NEG(node.in[0]), UNARY(EXP, joined), power);
}

static zs_node_id join(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    const zs_node node = graph->nodes[rebuilt];
    (void)old;
    (void)context;
    if (!has_pole(&node) || node.has_nonstrict) return rebuilt;
    const zs_node_id joined = zs_node_is_sum(&node)  ? join_sum(graph, node)
                              : node.op == ZS_OP_MUL ? join_product(graph, rebuilt)
                              : node.op == ZS_OP_POW ? join_power(graph, rebuilt)
                                                     : ZS_NO_NODE;
    return joined == ZS_NO_NODE ? rebuilt : joined;
}

zs_node_id zs_graph_join_fractions(zs_graph *graph, zs_node_id root) {
    return zs_graph_rewrite(graph, root, join, NULL);
}

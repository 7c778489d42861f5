/* Every step here is an identity of real numbers that keeps the domain, worked out on enclosures. */
#include "geometry/data/blobs/match.h"

enum { MOST_STEPS = 64, MOST_DEPTH = 4 };

/* The sum of weight (node - centre)^2 over different nodes. */
typedef struct squares {
    int count;
    struct square {
        zs_node_id node;
        zs_enclosure weight, centre;
    } items[3];
} squares;

/* slope node + shift */
typedef struct line {
    zs_node_id node;
    zs_enclosure slope, shift;
} line;

static zs_enclosure apply(zs_op op, zs_enclosure a) {
    return zs_op_enclose(op, (zs_enclosure[3]){a}, 0);
}

static bool add_to(zs_sum *sum, zs_graph *graph, zs_node_id node, zs_enclosure factor) {
    return zs_sum_add(sum, graph, node, factor, NULL, sum->steps + MOST_STEPS);
}

/* Takes constant shifts and factors from an expression. A sum of two variables stays whole, so the turned
 * coordinates of a rotation do. */
static line line_of(const zs_graph *graph, zs_node_id id) {
    line l = {id, zs_point(1), zs_point(0)};
    for (int step = 0; step < MOST_STEPS && zs_node_is_linear(graph, &graph->nodes[l.node]); step++) {
        const zs_node *node = &graph->nodes[l.node];
        const int constant = node->op == ZS_OP_NEG || !graph->nodes[node->in[1]].axes;
        const zs_node *other = &graph->nodes[node->in[constant]];
        if (node->op != ZS_OP_NEG && other->axes) break;
        if (zs_node_is_sum(node))
            l.shift = zs_enclose_binary(node->op == ZS_OP_SUB && constant ? ZS_OP_SUB : ZS_OP_ADD, l.shift,
                                        zs_enclose_product(l.slope, other->value));
        else if (node->op != ZS_OP_NEG)
            l.slope = zs_enclose_binary(node->op, l.slope, other->value);
        if (node->op == ZS_OP_NEG || (node->op == ZS_OP_SUB && !constant))
            l.slope = apply(ZS_OP_NEG, l.slope);
        l.node = node->in[!constant];
    }
    return l;
}

static bool is_length(const zs_node *node) {
    return zs_node_is(node, ZS_OP_HYPOT) || zs_node_is(node, ZS_OP_HYPOT3);
}

static bool add_quadratic(squares *s, zs_graph *graph, zs_term term, zs_sum *scratch);

/* Adds factor times the square of the node. Under a root there must be only squares, with positive weights,
 * so that it is defined everywhere. That takes the scratch, and is not done if there is none. */
static bool add_square(squares *s, zs_graph *graph, zs_node_id id, zs_enclosure factor, zs_sum *scratch,
                       int depth) {
    if (zs_graph_is_number(graph, id, 0)) return true;
    const line l = line_of(graph, id);
    const zs_node *node = &graph->nodes[l.node];
    const zs_enclosure weight = zs_enclose_product(factor, apply(ZS_OP_SQR, l.slope));
    if (!node->axes || !(weight.lo > 0) || depth > MOST_DEPTH) return false;
    const bool is_bare = l.shift.lo == 0 && l.shift.hi == 0;
    if (is_bare && is_length(node)) {
        for (int k = 0; k < zs_op_operands(node->op); k++)
            if (!add_square(s, graph, node->in[k], weight, scratch, depth + 1)) return false;
        return true;
    }
    if (is_bare && scratch && zs_node_is(node, ZS_OP_SQRT)) {
        zs_sum_clear(scratch);
        bool matches = add_to(scratch, graph, node->in[0], weight) && zs_magnitude(scratch->constant) == 0;
        for (uint32_t i = 0; i < scratch->terms.count && matches; i++)
            matches = add_quadratic(s, graph, scratch->terms.items[i], NULL);
        return matches;
    }
    if (s->count == 3) return false;
    int place = s->count++;
    for (; place && s->items[place - 1].node >= l.node; place--) {
        if (s->items[place - 1].node == l.node) return false;
        s->items[place] = s->items[place - 1];
    }
    s->items[place] =
        (struct square){l.node, weight, zs_enclose_binary(ZS_OP_DIV, apply(ZS_OP_NEG, l.shift), l.slope)};
    return true;
}

/* The term must be a square, which may be written (k d) d or (d / k) d. */
static bool add_quadratic(squares *s, zs_graph *graph, zs_term term, zs_sum *scratch) {
    const zs_node *node = &graph->nodes[term.node];
    if (zs_node_is(node, ZS_OP_SQR)) return add_square(s, graph, node->in[0], term.factor, scratch, 0);
    if (!zs_node_is(node, ZS_OP_MUL)) return false;
    const zs_node_id d = node->in[0]; /* The earlier operand comes first. */
    const zs_node *other = &graph->nodes[node->in[1]];
    if (!zs_node_is_linear(graph, other) || zs_node_is_sum(other)) return false;
    const int constant = other->in[0] == d;
    if (other->in[!constant] != d) return false;
    const zs_enclosure factor =
        other->op == ZS_OP_NEG
            ? apply(ZS_OP_NEG, term.factor)
            : zs_enclose_binary(other->op, term.factor, graph->nodes[other->in[constant]].value);
    return add_square(s, graph, d, factor, scratch, 0);
}

/* Adds minus the exponent of a product of exponentials to the sum, and takes its factors into *weight. */
static bool add_exponents(zs_sum *sum, zs_graph *graph, zs_node_id id, zs_enclosure *weight, int depth) {
    const line l = line_of(graph, id);
    const zs_node *node = &graph->nodes[l.node];
    if (zs_magnitude(l.shift) != 0 || depth > MOST_DEPTH) return false;
    *weight = zs_enclose_product(*weight, l.slope);
    if (zs_node_is(node, ZS_OP_EXP)) return add_to(sum, graph, node->in[0], zs_point(-1));
    return zs_node_is(node, ZS_OP_MUL) && add_exponents(sum, graph, node->in[0], weight, depth + 1) &&
           add_exponents(sum, graph, node->in[1], weight, depth + 1);
}

/* The t of max(t, 0)^3, or ZS_NO_NODE. */
static zs_node_id cubed_positive_part(const zs_graph *graph, const zs_node *node) {
    if (zs_node_exponent(node) != 3) return ZS_NO_NODE;
    const zs_node *base = &graph->nodes[node->in[0]];
    if (zs_node_is(base, ZS_OP_POSITIVE_PART)) return base->in[0];
    for (int k = 0; k < 2 && zs_node_is(base, ZS_OP_MAX); k++)
        if (zs_graph_is_number(graph, base->in[k], 0)) return base->in[!k];
    return ZS_NO_NODE;
}

bool zs_match_blob(zs_blob_match *match, zs_graph *graph, zs_term term, zs_sum scratch[2]) {
    zs_sum *sum = &scratch[0];
    zs_enclosure weight = term.factor, unit = zs_point(1);
    const zs_node_id cubed = cubed_positive_part(graph, &graph->nodes[term.node]);
    zs_sum_clear(sum);
    if (cubed != ZS_NO_NODE) { /* max(a - q, 0)^3 is a^3 max(1 - q / a, 0)^3. */
        if (!add_to(sum, graph, cubed, zs_point(-1)) || !(sum->constant.hi < 0)) return false;
        unit = apply(ZS_OP_NEG, sum->constant);
        weight = zs_enclose_product(weight, zs_enclose_product(unit, apply(ZS_OP_SQR, unit)));
        match->kernel = ZS_BLOB_COMPACT;
    } else {
        if (!add_exponents(sum, graph, term.node, &weight, 0) || !sum->terms.count) return false;
        if (zs_magnitude(sum->constant) != 0)
            weight = zs_enclose_product(weight, apply(ZS_OP_EXP, apply(ZS_OP_NEG, sum->constant)));
        const zs_node *first = &graph->nodes[sum->terms.items[0].node];
        const bool is_distance = sum->terms.count == 1 && (is_length(first) || zs_node_is(first, ZS_OP_SQRT));
        match->kernel = is_distance ? ZS_BLOB_EXPONENTIAL : ZS_BLOB_GAUSSIAN;
    }
    squares s = {0};
    for (const zs_term *t = sum->terms.items; t < sum->terms.items + sum->terms.count; t++) {
        const bool matches = match->kernel == ZS_BLOB_EXPONENTIAL
                                 ? t->factor.lo > 0 && add_square(&s, graph, t->node,
                                                                  apply(ZS_OP_SQR, t->factor), &scratch[1], 0)
                                 : add_quadratic(&s, graph, *t, &scratch[1]);
        if (!matches) return false;
    }
    if (!s.count) return false;
    match->blob.weight = weight;
    for (int k = 0; k < 3; k++) {
        const struct square *square = &s.items[k < s.count ? k : 0];
        match->coordinates[k] = k < s.count ? square->node : ZS_NO_NODE;
        match->blob.centre[k] = k < s.count ? square->centre : zs_point(0);
        match->blob.scale[k] = apply(ZS_OP_SQRT, zs_enclose_binary(ZS_OP_DIV, square->weight, unit));
    }
    return zs_blob_is_usable(&match->blob);
}

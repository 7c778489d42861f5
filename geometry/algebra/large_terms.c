/* Rewrites sums in which large terms cancel, such as (x + 1e9)^2 - 2e9 x - 1e18 and sqrt(x + 1) - sqrt(x).
 * Their rounding errors would swamp what is left. */
#include <math.h>

#include "geometry/algebra/algebra.h"
#include "geometry/algebra/expansion.h"
#include "geometry/graph/copy.h"
#include "geometry/shapes/build.h"

#define LARGE 0x1p30
#define LEAST_GAIN 0x1p12

/* The magnitude of the constant term of an expansion. */
static double constant_term(const zs_expansion *sum) {
    for (uint32_t i = 0; i < sum->count; i++)
        if (!sum->summands[i].monomial.factors[0].power) return fabs(mpq_get_d(sum->summands[i].coefficient));
    return 0;
}

/* A guess at the largest term of an expansion, with every atom as large as a coordinate. */
static double largest_term(const zs_expansion *sum, double magnitude) {
    double largest = 0;
    for (const zs_summand *s = sum->summands; s < sum->summands + sum->count; s++) {
        double term = fabs(mpq_get_d(s->coefficient));
        for (int k = 0; k < ZS_MOST_FACTORS; k++)
            term *= pow(fmax(magnitude, 1), s->monomial.factors[k].power);
        largest = fmax(largest, term);
    }
    return largest;
}

typedef struct cancelling {
    zs_expander expander;
    double magnitude;
} cancelling;

/* Multiplies a sum out if an operand has a large constant term, and that leaves only far smaller terms. */
static zs_node_id multiply_out(zs_graph *graph, cancelling *c, zs_node_id sum) {
    const zs_expansion *operand = zs_expand(&c->expander, graph->nodes[sum].in[1]);
    if (!operand || constant_term(operand) < LARGE) return sum;
    const zs_expansion *all = zs_expand(&c->expander, sum);
    if (!all || LEAST_GAIN * largest_term(all, c->magnitude) > constant_term(operand)) return sum;
    return zs_graph_defined_with(graph, zs_expansion_node(graph, all), sum);
}

zs_node_id zs_graph_square(zs_graph *graph, zs_node_id id) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const zs_node node = graph->nodes[id];
    if (!zs_node_is_root(&node)) return UNARY(SQR, id);
    if (node.op == ZS_OP_SQRT) return node.in[0];
    zs_node_id sum = UNARY(SQR, node.in[0]);
    for (int k = 1; k < zs_op_operands(node.op); k++) sum = ADD(sum, UNARY(SQR, node.in[k]));
    return sum;
}

/* Lengths in 3D are left out, because a model may have thousands. */
static bool is_root(const zs_node *node) {
    return node->axes && zs_node_is_root(node) && node->op != ZS_OP_HYPOT3;
}

/* a - b is (a^2 - b^2) / (a + b) where both are positive. That serves if one is a root, and the squares
 * cancel. */
static zs_node_id rationalise(zs_graph *graph, cancelling *c, zs_node_id sum) {
    const zs_node node = graph->nodes[sum];
    const bool first_is_root = is_root(&graph->nodes[node.in[0]]);
    if (!first_is_root && !is_root(&graph->nodes[node.in[1]])) return sum;
    const zs_node_id root = node.in[!first_is_root], square = zs_graph_square(graph, root);
    const zs_node_id other = node.op == ZS_OP_ADD ? NEG(node.in[first_is_root]) : node.in[first_is_root];
    const zs_expansion *large = zs_expand(&c->expander, square);
    if (!large || largest_term(large, c->magnitude) < LEAST_GAIN) return sum;
    const zs_expansion *rest = zs_expand(&c->expander, SUB(square, zs_graph_square(graph, other)));
    if (!rest || LEAST_GAIN * largest_term(rest, c->magnitude) > largest_term(large, c->magnitude))
        return sum;
    const zs_node_id quotient = DIV(zs_expansion_node(graph, rest), ADD(root, other));
    return TERNARY(SELECT, NEG(other), node.op == ZS_OP_SUB && !first_is_root ? NEG(quotient) : quotient,
                   sum);
}

static zs_node_id cancel(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    const zs_node node = graph->nodes[rebuilt];
    (void)old;
    if (!node.axes || node.has_nonstrict || !zs_node_is_sum(&node)) return rebuilt;
    const zs_node_id rationalised = rationalise(graph, context, rebuilt);
    return rationalised != rebuilt ? rationalised : multiply_out(graph, context, rebuilt);
}

zs_node_id zs_graph_cancel_large_terms(zs_graph *graph, zs_node_id root, double magnitude) {
    double largest = magnitude;
    for (zs_node_id id = 0; id <= root && graph->status == ZS_OK; id++)
        if (!graph->nodes[id].axes) largest = fmax(largest, fabs(graph->nodes[id].value.lo));
    if (largest < 16 * sqrt(LEAST_GAIN)) return root;
    cancelling c = {{.graph = graph, .atoms = ZS_ATOMS_NORMALISED}, magnitude};
    root = zs_graph_rewrite(graph, root, cancel, &c);
    zs_expander_release(&c.expander);
    return root;
}

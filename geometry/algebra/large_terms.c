/* Large terms that cancel, as in (x + 1e9)^2 - 2e9 x - 1e18, whose rounding errors would swamp what is left.
 */
#include <math.h>

#include "geometry/algebra/algebra.h"
#include "geometry/algebra/expansion.h"
#include "geometry/graph_copy.h"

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

/* A sum is multiplied out if an operand has a large constant term, and that leaves only far smaller terms. */
static zs_node_id cancel(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    cancelling *c = context;
    const zs_node node = graph->nodes[rebuilt];
    (void)old;
    if (!node.axes || node.has_nonstrict || !(zs_node_is(&node, ZS_OP_ADD) || zs_node_is(&node, ZS_OP_SUB)))
        return rebuilt;
    const zs_expansion *operand = zs_expand(&c->expander, node.in[1]);
    if (!operand || constant_term(operand) < LARGE) return rebuilt;
    const zs_expansion *sum = zs_expand(&c->expander, rebuilt);
    if (!sum || LEAST_GAIN * largest_term(sum, c->magnitude) > constant_term(operand)) return rebuilt;
    return zs_graph_defined_with(graph, zs_expansion_node(graph, sum), rebuilt);
}

zs_node_id zs_graph_cancel_large_terms(zs_graph *graph, zs_node_id root, double magnitude) {
    bool may_be_large = false;
    for (zs_node_id id = 0; id <= root && graph->status == ZS_OK; id++)
        may_be_large |= !graph->nodes[id].axes && fabs(graph->nodes[id].value.lo) >= sqrt(LARGE);
    if (!may_be_large) return root;
    cancelling c = {{.graph = graph, .atoms = ZS_ATOMS_NORMALISED}, magnitude};
    root = zs_graph_rewrite(graph, root, cancel, &c);
    zs_expander_release(&c.expander);
    return root;
}

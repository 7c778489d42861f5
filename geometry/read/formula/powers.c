#include "geometry/read/formula/powers.h"

#include <math.h>

#include "geometry/exact/constants.h"
#include "geometry/shapes/build.h"

enum { MOST_PARTS = 64 }; /* of an exponent that is looked into */

/* Whether a constant is arithmetic on integers alone. Sets *divides if there is a quotient in it. */
static bool is_of_integers(const zs_graph *graph, zs_node_id id, int *parts, bool *divides) {
    const zs_node *node = &graph->nodes[id];
    if (++*parts > MOST_PARTS) return false;
    if (node->value.lo == node->value.hi && node->value.lo == floor(node->value.lo) &&
        !zs_node_is(node, ZS_OP_DIV))
        return true;
    if (node->kind == ZS_NODE_PARAMETER) return is_of_integers(graph, node->in[0], parts, divides);
    if (node->kind != ZS_NODE_OPERATION || (node->op > ZS_OP_DIV && node->op != ZS_OP_RCP)) return false;
    *divides |= node->op >= ZS_OP_DIV || node->integer < 0;
    for (int k = 0; k < zs_op_operands(node->op); k++)
        if (!is_of_integers(graph, node->in[k], parts, divides)) return false;
    return true;
}

/* The sign of the root follows the parameters, so it is a constant of its own. */
static zs_node_id root_by_parameters(zs_graph *graph, zs_node_id base, zs_node_id exponent) {
    const zs_node_id minus_one = NUMBER(-1), one = NUMBER(1);
    const zs_node_id sign =
        zs_graph_operation(graph, ZS_OP_POW, (zs_node_id[]){minus_one, exponent}, ZS_REAL_ROOT);
    return MUL(BINARY(POW, ABS(base), exponent), TERNARY(SELECT, base, sign, one));
}

/* For an exponent p / q with q odd. No formula has a jump where the root has none. */
static zs_node_id odd_root(zs_graph *graph, zs_node_id base, zs_node_id exponent, int32_t p, int32_t q) {
    if (p % 2 == 0) return BINARY(POW, ABS(base), exponent);
    if (q == 3) return BINARY(POW, UNARY(CBRT, base), NUMBER(p));
    const zs_node_id size = p < 0 ? NEG(exponent) : exponent;
    const zs_node_id root = SUB(BINARY(POW, UNARY(POSITIVE_PART, base), size),
                                BINARY(POW, UNARY(POSITIVE_PART, NEG(base)), size));
    return p < 0 ? DIV(NUMBER(1), root) : root;
}

zs_node_id zs_text_power(zs_graph *graph, zs_node_id base, zs_node_id exponent) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const zs_node a = graph->nodes[base], b = graph->nodes[exponent];
    if (zs_node_is(&a, ZS_OP_EXP) && zs_graph_is_number(graph, a.in[0], 1)) return UNARY(EXP, exponent);
    int parts = 0;
    bool divides = false;
    if (!b.axes && a.range.lo < 0 && is_of_integers(graph, exponent, &parts, &divides) && divides) {
        if (b.has_parameters) return root_by_parameters(graph, base, exponent);
        int32_t p = 0, q = 0;
        if (zs_constant_ratio(graph, exponent, &p, &q) && q % 2) return odd_root(graph, base, exponent, p, q);
    }
    return BINARY(POW, base, exponent);
}

zs_node_id zs_text_root(zs_graph *graph, zs_node_id degree, zs_node_id radicand) {
    return zs_text_power(graph, radicand, DIV(NUMBER(1), degree));
}

zs_node_id zs_text_logarithm(zs_graph *graph, zs_node_id base, zs_node_id operand) {
    if (zs_graph_is_number(graph, base, 2)) return UNARY(LOG2, operand);
    if (zs_graph_is_number(graph, base, 10)) return UNARY(LOG10, operand);
    return DIV(UNARY(LOG, operand), UNARY(LOG, base));
}

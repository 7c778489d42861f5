/* Taking nonstrict out of a function: see logic.h. */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/graph/logic.h"

/* Whether an operation on analytic functions is analytic in all of space. */
static bool keeps_analytic(const zs_node *node) {
    const bool smooth = zs_op_is_arithmetic(node->op) || node->op == ZS_OP_SIN || node->op == ZS_OP_COS ||
                        node->op == ZS_OP_EXP;
    return smooth && !node->range.flags;
}

/* Encloses each analytic node at one point, for any values of the parameters, and flags the others. An
 * analytic function that is not 0 at some point is 0 on no region. */
static void probe(const zs_graph *graph, zs_node_id root, const uint8_t *uses, zs_enclosure *values) {
    static const double point[3] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    for (zs_node_id id = 0; id <= root; id++) {
        const zs_node *node = &graph->nodes[id];
        const zs_enclosure operands[3] = {values[node->in[0]], values[node->in[1]], values[node->in[2]]};
        if (id < 3) /* the axes */
            values[id] = zs_point(point[id]);
        else if (!node->axes)
            values[id] = node->range;
        else if (uses[id] && keeps_analytic(node))
            values[id] = zs_op_enclose(node->op, operands, node->integer);
        else
            values[id] = (zs_enclosure){0, 0, 1};
    }
}

/* Removes each nonstrict, or unless `everywhere` is set, only those whose operand is shown to be 0 on no
 * region. */
static zs_node_id without_nonstrict(zs_graph *graph, zs_node_id root, bool everywhere) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    if (!graph->nodes[root].has_nonstrict) return root;
    uint8_t *uses = zs_graph_count_uses(graph, root);
    zs_node_id *image = calloc((size_t)root + 1, sizeof *image);
    zs_enclosure *probed = everywhere ? NULL : calloc((size_t)root + 1, sizeof *probed);
    if (!uses || !image || (!everywhere && !probed)) graph->status = ZS_FAIL_MEMORY();
    if (probed && graph->status == ZS_OK) probe(graph, root, uses, probed);
    for (zs_node_id id = 0; id <= root && graph->status == ZS_OK; id++) {
        const zs_node node = graph->nodes[id];
        image[id] = id;
        if (!uses[id] || !node.has_nonstrict) continue;
        const zs_node_id operands[3] = {node.op == ZS_OP_SELECT ? node.in[0] : image[node.in[0]],
                                        image[node.in[1]], image[node.in[2]]};
        const zs_enclosure *at = probed ? &probed[node.in[0]] : NULL;
        const bool goes = node.op == ZS_OP_NONSTRICT && (!at || (!at->flags && (at->lo > 0 || at->hi < 0)));
        image[id] = goes ? operands[0] : zs_graph_reapply(graph, node.op, operands, node.integer);
    }
    const zs_node_id result = graph->status == ZS_OK ? image[root] : ZS_NO_NODE;
    free(uses);
    free(image);
    free(probed);
    return result;
}

zs_node_id zs_graph_plain_value(zs_graph *graph, zs_node_id root) {
    return without_nonstrict(graph, root, true);
}

/* max(d, 0) <= 0 holds where d <= 0, and d has a gradient on both sides of the boundary. */
static zs_node_id without_plateau(zs_graph *graph, zs_node_id root) {
    if (graph->status != ZS_OK || !zs_node_is(&graph->nodes[root], ZS_OP_NONSTRICT)) return root;
    const zs_node side = graph->nodes[graph->nodes[root].in[0]];
    for (int k = 0; k < 2; k++)
        if (zs_node_is(&side, ZS_OP_POSITIVE_PART) ||
            (zs_node_is(&side, ZS_OP_MAX) && zs_graph_is_number(graph, side.in[!k], 0)))
            return zs_graph_unary(graph, ZS_OP_NONSTRICT, side.in[k]);
    return root;
}

zs_node_id zs_graph_solid(zs_graph *graph, zs_node_id root) {
    return without_nonstrict(graph, without_plateau(graph, root), false);
}

/* Shapes made from the values of others. */
#include "geometry/shapes/build.h"

/* op(op(a, b), c) and so on, with the shapes after the first turned inside out if `cut`. A smooth op takes
 * the last argument as its third operand. */
static zs_node_id fold(zs_graph *graph, const zs_shape_call *call, zs_op op, bool cut) {
    const bool smooth = zs_op_operands(op) == 3;
    const zs_node_id blend = ARGUMENT(call->count - 1);
    if (smooth && graph->nodes[blend].axes)
        return zs_shape_refuse(graph, call, "the last argument is blend, which cannot depend on x, y or z");
    if (smooth && graph->nodes[blend].value.hi < 0)
        return zs_shape_refuse(graph, call, "blend must not be negative");
    zs_node_id result = ARGUMENT(0);
    for (uint32_t i = 1; i < call->count - smooth; i++)
        result =
            zs_graph_apply(graph, op, (zs_node_id[]){result, cut ? NEG(ARGUMENT(i)) : ARGUMENT(i), blend});
    return result;
}

ZS_BUILDER(union) {
    return fold(graph, call, ZS_OP_MIN, false);
}

ZS_BUILDER(intersection) {
    return fold(graph, call, ZS_OP_MAX, false);
}

ZS_BUILDER(difference) {
    return fold(graph, call, ZS_OP_MAX, true);
}

ZS_BUILDER(smooth_union) {
    return fold(graph, call, ZS_OP_SMOOTH_MIN, false);
}

ZS_BUILDER(smooth_intersection) {
    return fold(graph, call, ZS_OP_SMOOTH_MAX, false);
}

ZS_BUILDER(smooth_difference) {
    return fold(graph, call, ZS_OP_SMOOTH_MAX, true);
}

ZS_BUILDER(offset) {
    return SUB(ARGUMENT(0), ARGUMENT(1));
}

ZS_BUILDER(shell) {
    return GREATEST(ARGUMENT(0), SUB(NEG(ARGUMENT(0)), ARGUMENT(1)));
}

ZS_BUILDER(morph) {
    return TERNARY(LERP, call->arguments);
}

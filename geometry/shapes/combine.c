/* Shapes made from the values of others. */
#include "geometry/shapes/build.h"

/* A shape by itself is a solid too. */
static zs_value first_shape(const zs_shape_call *call) {
    const zs_value first = call->arguments[0];
    return (zs_value){first.node, zs_sense_as_shape(first.sense)};
}

ZS_BUILDER(combination) {
    zs_value result = first_shape(call);
    for (uint32_t i = 1; i < call->count; i++) {
        zs_value next = call->arguments[i];
        if (call->code == ZS_SHAPE_difference) next = zs_logic_not(graph, next);
        result = call->code == ZS_SHAPE_union ? zs_logic_or(graph, result, next)
                                              : zs_logic_and(graph, result, next);
    }
    *call->sense = result.sense;
    return result.node;
}

/* From left to right. The last argument is the distance of the blend. */
ZS_BUILDER(blend) {
    const zs_node_id distance = ARGUMENT(call->count - 1);
    if (graph->nodes[distance].axes)
        return zs_shape_refuse(graph, call, "the last argument is blend, which cannot depend on x, y or z");
    if (graph->nodes[distance].value.hi < 0)
        return zs_shape_refuse(graph, call, "blend must not be negative");
    zs_value result = first_shape(call);
    for (uint32_t i = 1; i < call->count - 1; i++) {
        zs_value next = call->arguments[i];
        if (call->code == ZS_SHAPE_smooth_difference) next = zs_logic_not(graph, next);
        result.node = call->code == ZS_SHAPE_smooth_union
                          ? zs_graph_smooth_union(graph, result.node, next.node, distance)
                          : TERNARY(SMOOTH_MAX, result.node, next.node, distance);
        result.sense = zs_sense_of_solid(result.sense, next.sense);
    }
    *call->sense = result.sense;
    return result.node;
}

ZS_BUILDER(offset) {
    return SUB(ARGUMENT(0), ARGUMENT(1));
}

ZS_BUILDER(shell) {
    return GREATEST(ARGUMENT(0), SUB(NEG(ARGUMENT(0)), ARGUMENT(1)));
}

ZS_BUILDER(morph) {
    *call->sense = zs_sense_of_solid(call->arguments[0].sense, call->arguments[1].sense);
    return zs_value_apply(graph, ZS_OP_LERP, call->arguments).node;
}

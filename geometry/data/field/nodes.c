/* Fields in a graph. SAMPLE takes grid coordinates, so origin and spacing are ordinary arithmetic. */
#include <math.h>

#include "geometry/data/field/field.h"

static zs_node_id with_number(zs_graph *graph, zs_op op, zs_node_id a, double b) {
    return zs_graph_binary(graph, op, a, zs_graph_number(graph, b));
}

/* Along an axis of one sample, a coordinate matters only where it is undefined. x, y and z never are, so a
 * flat image is a 2D model. */
static zs_node_id grid_coordinate(zs_graph *graph, const zs_field_info *info, int axis, zs_node_id p) {
    if (info->counts[axis] == 1) return p <= zs_graph_axis(2) ? zs_graph_number(graph, 0) : p;
    return with_number(graph, ZS_OP_DIV, with_number(graph, ZS_OP_SUB, p, info->origin[axis]),
                       info->spacing[axis]);
}

zs_node_id zs_graph_sample(zs_graph *graph, const zs_field *field, const zs_node_id p[3]) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    zs_node_id coordinates[3];
    for (int axis = 0; axis < 3; axis++)
        coordinates[axis] = grid_coordinate(graph, &field->info, axis, p[axis]);
    return zs_graph_operation(graph, ZS_OP_SAMPLE, coordinates, zs_graph_enrol_field(graph, field));
}

/* The greatest of |p - middle| - half the length, over the axes. */
zs_node_id zs_graph_field_box(zs_graph *graph, const zs_field *field, const zs_node_id p[3]) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const zs_field_info *info = &field->info;
    zs_node_id box = ZS_NO_NODE;
    for (int axis = 0; axis < 3; axis++) {
        if (info->counts[axis] == 1) continue;
        const zs_node_id half = with_number(graph, ZS_OP_MUL, zs_graph_number(graph, info->spacing[axis]),
                                            0.5 * field->data.last[axis]);
        const zs_node_id middle = with_number(graph, ZS_OP_ADD, half, info->origin[axis]);
        const zs_node_id away =
            zs_graph_unary(graph, ZS_OP_ABS, zs_graph_binary(graph, ZS_OP_SUB, p[axis], middle));
        const zs_node_id slab =
            zs_graph_binary(graph, ZS_OP_SUB, away, zs_graph_unary(graph, ZS_OP_ABS, half));
        box = box == ZS_NO_NODE ? slab : zs_graph_binary(graph, ZS_OP_MAX, box, slab);
    }
    return box == ZS_NO_NODE ? zs_graph_number(graph, -1) : box;
}

/* Samples that all lie within 2^-6 of their size would leave f32 fewer digits than cells need. */
bool zs_graph_fields_suit_f32(const zs_graph *graph) {
    for (uint32_t i = 0; i < graph->field_count; i++) {
        const zs_field_info *info = &graph->fields[i]->info;
        const double size = fmax(fabs(info->least), fabs(info->greatest));
        if (size > 0x1p80 || (size != 0 && size < 0x1p-80) || info->greatest - info->least < 0x1p-6 * size)
            return false;
    }
    return true;
}

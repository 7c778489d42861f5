/* Fields in a graph. SAMPLE takes grid coordinates, so origin and spacing are ordinary arithmetic. */
#include <math.h>

#include "geometry/data/field/field.h"
#include "geometry/shapes/build.h"

/* Along an axis of one sample, a coordinate matters only where it is undefined. x, y and z never are, so a
 * flat image is a 2D model. */
static zs_node_id grid_coordinate(zs_graph *graph, const zs_field_info *info, int axis, zs_node_id p) {
    if (info->counts[axis] == 1) return p <= zs_graph_axis(2) ? NUMBER(0) : p;
    return DIV(SUB(p, NUMBER(info->origin[axis])), NUMBER(info->spacing[axis]));
}

zs_node_id zs_graph_sample(zs_graph *graph, const zs_field *field, const zs_node_id p[3]) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    zs_node_id coordinates[3];
    for (int axis = 0; axis < 3; axis++)
        coordinates[axis] = grid_coordinate(graph, &field->info, axis, p[axis]);
    return zs_graph_data_at(graph, &field->data, coordinates);
}

/* The greatest of |p - middle| - half the length, over the axes. */
zs_node_id zs_graph_field_box(zs_graph *graph, const zs_field *field, const zs_node_id p[3]) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const zs_field_info *info = &field->info;
    zs_node_id box = ZS_NO_NODE;
    for (int axis = 0; axis < 3; axis++) {
        if (info->counts[axis] == 1) continue;
        const zs_node_id half =
            MUL(NUMBER(info->spacing[axis]), NUMBER(0.5 * (double)(info->counts[axis] - 1)));
        const zs_node_id slab = SUB(ABS(SUB(p[axis], ADD(half, NUMBER(info->origin[axis])))), ABS(half));
        box = box == ZS_NO_NODE ? slab : GREATEST(box, slab);
    }
    return box == ZS_NO_NODE ? NUMBER(-1) : box;
}

/* Fields in a graph. SAMPLE takes the block's grid coordinates and gives the block's value, so the placement
 * and the scale of the values are ordinary arithmetic. */
#include <math.h>

#include "geometry/data/field/field.h"
#include "geometry/shapes/build.h"

/* The axis of space along which an axis of the grid runs, or -1 if any axis of the grid is oblique. */
static int axis_in_space(const zs_field_info *info, int axis) {
    int found = -1, parts = 0;
    for (int i = 0; i < 9; i++) {
        if (info->steps[i / 3][i % 3] == 0) continue;
        parts++;
        if (i / 3 == axis) found = i % 3;
    }
    return parts == 3 ? found : -1;
}

/* A row of the inverse of the steps' matrix, by Cramer's rule, as exact constants. */
static void inverse_row(zs_graph *graph, const zs_field_info *info, int axis, zs_node_id row[3]) {
    zs_node_id steps[3][3];
    for (int i = 0; i < 9; i++) steps[i / 3][i % 3] = NUMBER(info->steps[(axis + i / 3) % 3][i % 3]);
    for (int k = 0; k < 3; k++) {
        const zs_node_id first = zs_times(graph, steps[1][(k + 1) % 3], steps[2][(k + 2) % 3]);
        row[k] = zs_minus(graph, first, zs_times(graph, steps[1][(k + 2) % 3], steps[2][(k + 1) % 3]));
    }
    const zs_node_id determinant = zs_shape_dot(graph, row, steps[0]);
    for (int k = 0; k < 3; k++)
        if (!zs_graph_is_number(graph, row[k], 0)) row[k] = DIV(row[k], determinant);
}

/* Along an axis of one sample, a coordinate matters only where it is undefined. x, y and z never are, so a
 * flat image is a 2D model. */
static zs_node_id grid_coordinate(zs_graph *graph, const zs_field_info *info, int axis,
                                  const zs_node_id p[3]) {
    const int along = axis_in_space(info, axis);
    const bool is_flat = info->counts[axis] == 1;
    if (along >= 0 && is_flat) return p[along] <= AXIS_Z ? NUMBER(0) : p[along];
    if (along >= 0) return DIV(SUB(p[along], NUMBER(info->origin[along])), NUMBER(info->steps[axis][along]));
    zs_node_id row[3], from_origin[3];
    inverse_row(graph, info, axis, row);
    for (int k = 0; k < 3; k++)
        from_origin[k] = is_flat && p[k] <= AXIS_Z ? NUMBER(0) : SUB(p[k], NUMBER(info->origin[k]));
    return zs_shape_dot(graph, row, from_origin);
}

zs_node_id zs_graph_sample(zs_graph *graph, const zs_field *field, const zs_node_id p[3]) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    zs_node_id coordinates[3];
    for (int s = 0; s < 3; s++) coordinates[s] = grid_coordinate(graph, &field->info, field->order[s], p);
    zs_node_id value = zs_graph_data_at(graph, &field->data, coordinates);
    if (field->slope != 1) value = MUL(value, NUMBER(field->slope));
    return field->intercept != 0 ? ADD(value, NUMBER(field->intercept)) : value;
}

/* The distance from the plane midway between two opposite faces, less half the distance between them. */
static zs_node_id slab(zs_graph *graph, const zs_field_info *info, int axis, const zs_node_id p[3]) {
    const int along = axis_in_space(info, axis);
    const double middle = 0.5 * (double)(info->counts[axis] - 1);
    if (along >= 0) {
        const zs_node_id half = MUL(NUMBER(info->steps[axis][along]), NUMBER(middle));
        return SUB(ABS(SUB(p[along], ADD(half, NUMBER(info->origin[along])))), ABS(half));
    }
    zs_node_id row[3];
    inverse_row(graph, info, axis, row);
    return DIV(SUB(ABS(SUB(grid_coordinate(graph, info, axis, p), NUMBER(middle))), NUMBER(middle)),
               HYPOT(HYPOT(row[0], row[1]), row[2]));
}

zs_node_id zs_graph_field_box(zs_graph *graph, const zs_field *field, const zs_node_id p[3]) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    zs_node_id box = ZS_NO_NODE;
    for (int axis = 0; axis < 3; axis++) {
        if (field->info.counts[axis] == 1) continue;
        const zs_node_id one = slab(graph, &field->info, axis, p);
        box = box == ZS_NO_NODE ? one : GREATEST(box, one);
    }
    return box == ZS_NO_NODE ? NUMBER(-1) : box;
}

zs_node_id zs_graph_grid_of(zs_graph *graph, zs_node_id sample) {
    const zs_field_data *data = zs_field_block(zs_node_field(graph, sample));
    zs_node_id grid = ZS_NO_NODE;
    for (int a = 0; a < 3 && graph->status == ZS_OK; a++) {
        const zs_node_id coordinate = graph->nodes[sample].in[a];
        if (!data->last[a] || !graph->nodes[coordinate].axes) continue;
        const zs_node_id middle = NUMBER(0.5 * data->last[a]),
                         one = SUB(ABS(SUB(coordinate, middle)), middle);
        grid = grid == ZS_NO_NODE ? one : GREATEST(grid, one);
    }
    return grid == ZS_NO_NODE ? NUMBER(-1) : grid;
}

bool zs_field_is_oblique(const zs_field *field) {
    return axis_in_space(&field->info, 0) < 0;
}

const zs_field *zs_node_field(const zs_graph *graph, zs_node_id node) {
    if (!zs_node_is(&graph->nodes[node], ZS_OP_SAMPLE)) return NULL;
    const zs_data *data = graph->data[graph->nodes[node].integer];
    return data->view.kind == &zs_field_kind ? (const zs_field *)data : NULL;
}

bool zs_graph_has_fields(const zs_graph *graph) {
    for (uint32_t i = 0; i < graph->data_count; i++)
        if (graph->data[i]->view.kind == &zs_field_kind) return true;
    return false;
}

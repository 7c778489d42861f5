/* Writes an outline as the same polygon would be, so that the adaptive mesher finds its walls as planes. */
#include "geometry/data/outline/outline.h"
#include "geometry/data/structure.h"
#include "geometry/shapes/polygon.h"

static zs_node_id spell_rings(zs_graph *graph, const zs_outline_data *data, const zs_node_id p[2],
                              zs_value *coordinates, zs_ring_vertex *vertices, zs_ring *rings,
                              zs_node_id *sides) {
    const zs_outline_edge *edges = ZS_OUTLINE_EDGES(data);
    uint32_t count = 0;
    for (uint32_t i = 0; i < data->edge_count; i++) {
        for (size_t k = 0; k < 2; k++) coordinates[2 * (size_t)i + k].node = NUMBER(edges[i].from[k]);
        vertices[i] = (zs_ring_vertex){edges[i].from[0], edges[i].from[1], i};
        if (edges[i].ring == i) rings[count++] = (zs_ring){vertices + i, 0};
        rings[count - 1].count++;
    }
    zs_rings_normalise(rings, count);
    const zs_shape_call call = {
        .signature = "an outline", .arguments = coordinates, .count = 2 * data->edge_count};
    return graph->status == ZS_OK ? zs_polygon_distance(graph, &call, p, rings, count, sides) : ZS_NO_NODE;
}

/* An outline is undefined where its third coordinate is, although it does not use that. */
static zs_node_id spell(zs_graph *graph, const zs_data *item, const zs_node_id p[3], uint32_t *room) {
    (void)room;
    const zs_outline_data *data = item->view.block;
    zs_value *coordinates = calloc(2 * (size_t)data->edge_count, sizeof *coordinates);
    zs_ring_vertex *vertices = calloc(data->edge_count, sizeof *vertices);
    zs_ring *rings = calloc(data->edge_count, sizeof *rings);
    zs_node_id *sides = calloc(data->edge_count, sizeof *sides);
    const zs_node_id distance = coordinates && vertices && rings && sides
                                    ? spell_rings(graph, data, p, coordinates, vertices, rings, sides)
                                    : zs_graph_fail(graph, ZS_FAIL_MEMORY());
    free(coordinates);
    free(vertices);
    free(rings);
    free(sides);
    return graph->nodes[p[2]].axes ? ADD(distance, MUL(p[2], NUMBER(0))) : distance;
}

const zs_data_structure zs_outline_structure = {.is_drawn = true, .spell = spell};

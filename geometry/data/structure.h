/* What a kind of data can tell the meshers of its creases and its detail. Each function may be NULL. */
#ifndef ZS_GEOMETRY_DATA_STRUCTURE_H
#define ZS_GEOMETRY_DATA_STRUCTURE_H

#include "base/array.h"
#include "geometry/data/data.h"

/* Triangles, whose corners run counter-clockwise from outside. Corners that agree to rounding are one point.
 * Each is within `error` of the true one. */
typedef struct zs_facets {
    ZS_ARRAY(double) coordinates;
    ZS_ARRAY(uint32_t) corners;
    double error;
} zs_facets;

typedef struct zs_data_structure {
    /* It is a shape as people draw them, which is meshed as a formula is. Other data is bulk, and its default
     * mesh has a smaller budget. */
    bool is_drawn;

    /* Writes f at the point p as a graph's nodes, to a few roundings of f64, or declines with ZS_NO_NODE.
     * Bulk data takes its parts from *room, and declines if they are more. */
    zs_node_id (*spell)(zs_graph *graph, const zs_data *data, const zs_node_id p[3], uint32_t *room);

    /* If the item has so much detail that a uniform mesh should be the default, a size of cell that resolves
     * it. Otherwise 0. */
    double (*cell)(const zs_data *data);

    /* A kind has both of these if f is the signed distance to triangles. The first appends those to empty
     * arrays, which the caller frees, also on failure. The second lists all that can be nearest to a point of
     * the box, and returns their number, or 0 if it gives up. Of a single point, it lists one. A number past
     * the last triangle stands for that. */
    zs_status (*facets)(const zs_data *data, zs_facets *out);
    uint32_t (*list_nearest)(const zs_data *data, const double centre[3], const double half[3],
                             uint32_t *facets, uint32_t room);
} zs_data_structure;

static inline zs_data_structure zs_structure_of(const zs_data *data) {
    return data->view.kind->structure ? *data->view.kind->structure : (zs_data_structure){0};
}

/* Adds nodes in which items are spelt, up to that many parts, and returns the root of the same function. */
zs_node_id zs_graph_spell_data(zs_graph *graph, zs_node_id root, uint32_t room);

/* The least `cell` of the items under root, in the model's units, or 0. */
zs_status zs_graph_find_cell(const zs_graph *graph, zs_node_id root, double *cell);

#endif

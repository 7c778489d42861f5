/* The formula of a polygon, which outlines share. */
#ifndef ZS_GEOMETRY_SHAPES_POLYGON_H
#define ZS_GEOMETRY_SHAPES_POLYGON_H

#include "geometry/shapes/build.h"
#include "geometry/shapes/rings.h"

/* The signed distance from the point p to normalised, simple rings. Vertex i is the call's arguments 2 i and
 * 2 i + 1. `sides` is scratch, with room for each edge. */
zs_node_id zs_polygon_distance(zs_graph *graph, const zs_shape_call *call, const zs_node_id p[2],
                               const zs_ring *rings, uint32_t count, zs_node_id *sides);

#endif

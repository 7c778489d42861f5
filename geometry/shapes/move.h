/* Moves a shape, by substituting other coordinates for x, y and z.
 *
 * Copying a shape at every move would take time quadratic in the depth of nesting. So a move is first
 * recorded as one node of kind ZS_NODE_MOVED. Once the model is whole, a single pass from the root applies
 * them all. */
#ifndef ZS_GEOMETRY_SHAPES_MOVE_H
#define ZS_GEOMETRY_SHAPES_MOVE_H

#include "geometry/graph/graph.h"

/* Takes a point p to rows p + offset. The entries may themselves depend on x, y and z. */
typedef struct zs_map {
    zs_node_id rows[3][3], offset[3];
} zs_map;

/* The expression whose value at p is that of shape at map(p). No row of the map may be all zero. */
zs_node_id zs_graph_move(zs_graph *graph, zs_node_id shape, const zs_map *map);

/* The same function as root, in axes, constants and operations alone. */
zs_node_id zs_graph_make_moves(zs_graph *graph, zs_node_id root);

#endif

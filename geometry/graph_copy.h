/* Using one model in another. */
#ifndef ZS_GEOMETRY_GRAPH_COPY_H
#define ZS_GEOMETRY_GRAPH_COPY_H

#include "geometry/graph.h"

/* Copies the expression under a model's root in `from`, with p in the place of x, y and z. */
zs_node_id zs_graph_copy(zs_graph *graph, const zs_graph *from, zs_node_id root, const zs_node_id p[3]);

#endif

/* Copies of expressions, in another graph or with changes. */
#ifndef ZS_GEOMETRY_GRAPH_COPY_H
#define ZS_GEOMETRY_GRAPH_COPY_H

#include "geometry/exact/constants.h"

/* Copies the expression under a model's root from the graph `from`. Unless p is NULL, it replaces x, y and z.
 * Unless settings is NULL, each parameter is replaced by its value. */
zs_node_id zs_graph_copy(zs_graph *graph, const zs_graph *from, zs_node_id root, const zs_node_id p[3],
                         const zs_settings *settings);

/* Returns the replacement for the node `old`. `rebuilt` is old's operation on the replacements of its
 * operands. */
typedef zs_node_id zs_rewriter(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context);

/* Calls the rewriter on each node under root, operands first, and returns the root's replacement. */
zs_node_id zs_graph_rewrite(zs_graph *graph, zs_node_id root, zs_rewriter *rewriter, void *context);

#endif

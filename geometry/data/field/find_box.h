/* Finding a box for a model with fields. A field keeps its last value beyond its grid, so a solid that
 * touches the grid's faces has no end. The grid then bounds the field's share of the box. */
#ifndef ZS_GEOMETRY_DATA_FIELD_FIND_BOX_H
#define ZS_GEOMETRY_DATA_FIELD_FIND_BOX_H

#include "geometry/graph/graph.h"
#include "zerosieve/find_box.h"

/* Does the work of zs_find_box for the solid under root. `set` only words its message. */
typedef zs_status zs_box_search(const zs_graph *graph, zs_node_id root, int dimension, zs_set set,
                                double lo[3], double hi[3], bool *empty);

/* Such a search, which is `search` itself for a graph without fields. */
zs_status zs_find_box_with_fields(zs_box_search *search, const zs_graph *graph, zs_node_id root,
                                  int dimension, zs_set set, double lo[3], double hi[3], bool *empty);

#endif

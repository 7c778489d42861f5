/* The winding of a screw thread. It has no data, but as a kind of data it can choose for each box a branch of
 * the angle about the axis, where a formula's atan2 would jump. */
#ifndef ZS_GEOMETRY_DATA_HELIX_HELIX_H
#define ZS_GEOMETRY_DATA_HELIX_HELIX_H

#include "geometry/graph/graph.h"

/* How far along z the point is from the right-handed helicoid that has the pitch 1 and holds the positive x
 * axis. That is from 0 to 1/2. Within 1/8 of the z axis it fades to 0, so it is continuous everywhere. */
zs_node_id zs_graph_helix(zs_graph *graph, const zs_node_id p[3]);

#endif

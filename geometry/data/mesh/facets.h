/* The `facets` of geometry/data/structure.h, for a mesh. */
#ifndef ZS_GEOMETRY_DATA_MESH_FACETS_H
#define ZS_GEOMETRY_DATA_MESH_FACETS_H

#include "geometry/data/structure.h"

zs_status zs_mesh_facets(const zs_data *data, zs_facets *out);

#endif

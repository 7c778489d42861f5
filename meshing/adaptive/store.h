/* Fills in a zs_mesh from the adaptive mesher's results. These need ZS_BACKEND_SCOPE. */
#ifndef ZS_MESHING_ADAPTIVE_STORE_H
#define ZS_MESHING_ADAPTIVE_STORE_H

#include "meshing/adaptive/clip.h"
#include "meshing/edit/surface.h"

/* Sets the mesh's grid to the octree's, its statistics, and the leaves without a proof as its unresolved
 * cells. */
zs_status zs_mesh_store_leaves(zs_mesh *mesh, const zs_octree *tree, const zs_patch *patches);

/* Sets the arrays, with normals, and the figures of the solid. Afterwards the surface can only be released.
 */
zs_status zs_mesh_store_surface(zs_mesh *mesh, zs_surface *surface);

#endif

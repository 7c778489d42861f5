/* Fills in a zs_mesh from the adaptive mesher's results. These need ZS_BACKEND_SCOPE. */
#ifndef ZS_MESHING_ADAPTIVE_STORE_H
#define ZS_MESHING_ADAPTIVE_STORE_H

#include "meshing/adaptive/plan.h"
#include "meshing/edit/surface.h"

/* Sets the mesh's grid to the octree's, its statistics, and the leaves without a proof as its unresolved
 * cells. */
zs_status zs_mesh_store_leaves(zs_mesh *mesh, const zs_adaptive_plan *plan);

/* Sets the arrays, with normals, and the figures of the solid. Afterwards the surface can only be released.
 */
zs_status zs_mesh_store_surface(zs_mesh *mesh, const zs_adaptive_plan *plan, zs_surface *surface);

/* The last resort: a uniform mesh, which is sound on any model, and whose tolerance is nowhere proven. If the
 * plan is too detailed, it claims none, and may be turned down if it has stray cells. */
zs_adaptive_attempt zs_mesh_store_uniform;

/* In topology.c. Tells whether a closed surface is proven to have the true one's parts, holes and cavities.
 */
zs_status zs_surface_prove_topology(const zs_surface *s, const zs_components *components, zs_engine *engine,
                                    bool *is_proven);

#endif

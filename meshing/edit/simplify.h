#ifndef ZS_MESHING_EDIT_SIMPLIFY_H
#define ZS_MESHING_EDIT_SIMPLIFY_H

#include "meshing/edit/surface.h"

/* Takes out vertices, while every point of the result and of the full mesh is within `distance` of the other.
 */
zs_status zs_surface_simplify(zs_surface *surface, double distance);

#endif

#ifndef ZS_MESHING_EDIT_SHARPEN_H
#define ZS_MESHING_EDIT_SHARPEN_H

#include "meshing/edit/surface.h"

/* Gives a surface that has normals the creases and corners of the engine's model. */
zs_status zs_surface_sharpen(zs_surface *surface, zs_engine *engine);

#endif

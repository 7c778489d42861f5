/* The steps that rework a finished mesh on the host. They need ZS_FPENV_SCOPE and ZS_BACKEND_SCOPE. After a
 * failure the mesh is fit only to be destroyed. */
#ifndef ZS_MESHING_EDIT_EDIT_H
#define ZS_MESHING_EDIT_EDIT_H

#include "meshing/uniform/mesher.h"

zs_status zs_mesh_check_edits(const zs_engine *engine, const zs_mesh_options *options);

/* Takes the steps that the options ask for, and adds their time to the mesh's. */
zs_status zs_mesh_edit(zs_mesh *mesh, zs_engine *engine, const zs_mesh_options *options);

#endif

/* The choice between the adaptive mesher, a field's voxels and a uniform grid, for meshes and contours alike.
 */
#ifndef ZS_MESHING_CHOICE_H
#define ZS_MESHING_CHOICE_H

#include "engine/engine.h"
#include "geometry/data/field/threshold.h"
#include "zerosieve/mesh.h"

typedef struct zs_mesher_choice {
    bool adaptive;
    double tolerance;    /* It is 0 for the adaptive mesher's default. */
    zs_threshold voxels; /* If it has a field, its voxels take the adaptive mesher's place. */
} zs_mesher_choice;

/* Checks the options that bear on the choice, and makes it. A contour passes its own tolerance in them. */
zs_status zs_choose_mesher(zs_mesher_choice *choice, const zs_engine *engine, const zs_mesh_options *options);

#endif

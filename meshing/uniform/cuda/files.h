/* The mesher's kernels that call f. */
#ifndef ZS_MESHING_UNIFORM_CUDA_FILES_H
#define ZS_MESHING_UNIFORM_CUDA_FILES_H

#include "engine/backend/codegen/source.h"

extern const zs_kernel_file zs_corners_file, zs_own_corners_file, zs_settle_file, zs_place_file,
    zs_refine_file, zs_shade_file, zs_prove_file, zs_census_file;

#endif

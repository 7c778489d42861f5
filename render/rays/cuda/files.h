/* The ray tracer's kernels that NVRTC compiles against f. */
#ifndef ZS_RENDER_RAYS_CUDA_FILES_H
#define ZS_RENDER_RAYS_CUDA_FILES_H

#include "engine/backend/codegen/source.h"

extern const zs_kernel_file zs_march_box_file, zs_walk_file, zs_march_tree_file, zs_normals_file,
    zs_leaves_file;

#endif

#include "render/rays/cuda/files.h"

extern const char *const zs_ray_kernel_files[];

#define KERNEL(name, inputs)                                                                                 \
    { "render/rays/cuda/kernels/" name, zs_ray_kernel_files, 1, inputs }

const zs_kernel_file zs_march_box_file = KERNEL("march_box.cu", ZS_ON_SEGMENTS);
const zs_kernel_file zs_walk_file = KERNEL("walk.cu", ZS_ON_SEGMENTS);
const zs_kernel_file zs_march_tree_file = KERNEL("march_tree.cu", ZS_ON_SEGMENTS);
const zs_kernel_file zs_normals_file = KERNEL("normals.cu", ZS_AT_POINTS);
const zs_kernel_file zs_leaves_file = KERNEL("leaves.cu", ZS_ON_CELLS);

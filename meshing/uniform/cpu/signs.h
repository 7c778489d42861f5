/* The signs of corners, on the CPU. */
#ifndef ZS_MESHING_UNIFORM_CPU_SIGNS_H
#define ZS_MESHING_UNIFORM_CPU_SIGNS_H

#include "meshing/uniform/mesher.h"

/* The `sign` of zs_mesher_ops. */
zs_status zs_cpu_sign_corners(zs_backend *backend, const zs_batch *quick, const zs_batch *careful,
                              const zs_tree *tree, const zs_blocks *blocks);

#endif

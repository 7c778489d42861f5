/* The proof of a mesh's topology, on the CPU. */
#ifndef ZS_MESHING_UNIFORM_CPU_PROVE_H
#define ZS_MESHING_UNIFORM_CPU_PROVE_H

#include "meshing/uniform/mesher.h"

/* The `prove` of zs_mesher_ops. */
zs_status zs_cpu_prove(zs_backend *backend, const zs_batch *batch, const zs_tree *tree,
                       const zs_blocks *blocks, const zs_proof *proof);

#endif

/* The mesher's kernels that do not depend on f. Each call queues work and returns a cudaError_t. */
#ifndef ZS_MESHING_UNIFORM_CUDA_MARCH_H
#define ZS_MESHING_UNIFORM_CUDA_MARCH_H

#include <cuda_runtime_api.h>

#include "meshing/uniform/share.h"
#include "zerosieve/core.h"

ZS_LINKAGE int zs_march_link(cudaStream_t stream, const zs_tree_level *level, const uint32_t *parent_links,
                             uint32_t *links);

ZS_LINKAGE int zs_march_share(cudaStream_t stream, const zs_blocks *blocks, const zs_tree *tree,
                              uint32_t *negative);

/* Fills in the records, and the tiles with one more for the total. As with CUB, a call without scratch only
 * sets *scratch_size. */
ZS_LINKAGE int zs_march_count(cudaStream_t stream, const zs_blocks *blocks, void *scratch,
                              size_t *scratch_size);

/* Raises *torn if a block was not whole. */
ZS_LINKAGE int zs_march_emit(cudaStream_t stream, const zs_blocks *blocks, uint32_t *sites, unsigned stride,
                             uint32_t *triangles, int *torn);

#endif

/* Launches engine/backend/gpu/emit_tile.inl. */
#include "engine/backend/cuda/compiled.h"
#include "meshing/uniform/kernels/jobs.h"

namespace {

typedef uint16_t zs_short_note;
typedef uint4 zs_quad;
#define ZS_GROUP_INLINE __device__ __forceinline__
#define ZS_READ_QUAD __ldg
#define zs_group_sync __syncthreads
#include "engine/backend/gpu/emit_tile.inl"

__global__ void __launch_bounds__(ZS_TILE, 8) emit_tiles(const zs_emit_job job) {
    __shared__ zs_tile_notes notes;
    zs_emit_tile(&job, &notes, blockIdx.x, threadIdx.x);
}

} // namespace

int zs_tuned_emit_blocks(cudaStream_t stream, const zs_emit_job *job) {
    emit_tiles<<<zs_tiles_for(job->blocks.count), ZS_TILE, 0, stream>>>(*job);
    return cudaGetLastError();
}

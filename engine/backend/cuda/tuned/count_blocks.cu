/* Replaces the portable count_blocks, with one thread block for each tile of mesh blocks. */
#include <cub/block/block_scan.cuh>

#include "engine/backend/cuda/compiled.h"
#include "meshing/uniform/kernels/jobs.h"

namespace {

/* The three counts are packed into 16 bits each, so that one scan sums them all. */
__global__ void __launch_bounds__(ZS_TILE) count_tiles(const zs_blocks blocks) {
    using scan = cub::BlockScan<uint64_t, ZS_TILE, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ scan::TempStorage scratch;
    const uint32_t block = blockIdx.x * ZS_TILE + threadIdx.x;
    zs_block_record record = {};
    uint64_t own = 0, before, all;
    if (block < blocks.count) {
        record = zs_block_count(&blocks, block);
        own = record.first_vertex | (uint64_t)record.first_triangle << 16 |
              (uint64_t)zs_block_active_cells(&blocks, block) << 32;
    }
    scan(scratch).ExclusiveSum(own, before, all);
    record.first_vertex = (uint16_t)before;
    record.first_triangle = (uint16_t)(before >> 16);
    if (block < blocks.count) blocks.records[block] = record;
    if (threadIdx.x == 0) blocks.tiles[blockIdx.x] = {all & 0xffff, all >> 16 & 0xffff, all >> 32};
}

} // namespace

int zs_tuned_count_blocks(cudaStream_t stream, const zs_blocks *blocks, unsigned tiles) {
    count_tiles<<<tiles, ZS_TILE, 0, stream>>>(*blocks);
    return cudaGetLastError();
}

#include "meshing/uniform/cuda/march.h"

#include <cub/block/block_scan.cuh>
#include <cub/device/device_scan.cuh>

namespace {

struct add_tallies {
    __host__ __device__ zs_tally operator()(const zs_tally &a, const zs_tally &b) const {
        return {a.vertices + b.vertices, a.triangles + b.triangles, a.cells + b.cells};
    }
};

__global__ void __launch_bounds__(ZS_TILE)
    link_children(const zs_tree_level level, const uint32_t *parent_links, uint32_t *links) {
    const uint32_t parent = blockIdx.x * ZS_TILE + threadIdx.x;
    if (parent < level.parents) zs_link_children(&level, parent_links, parent, links);
}

__global__ void __launch_bounds__(ZS_TILE)
    share_corners(const zs_blocks blocks, const zs_tree *tree, uint32_t *negative) {
    const uint32_t block = blockIdx.x * ZS_TILE + threadIdx.x;
    if (block < blocks.count) negative[block] = zs_shared_corners(&blocks, tree, block);
}

/* Leaves each tile's own tally in its entry. The three counts ride in 16 bits each of one sum. */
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
    record.first_vertex = (uint16_t)before, record.first_triangle = (uint16_t)(before >> 16);
    if (block < blocks.count) blocks.records[block] = record;
    if (threadIdx.x == 0) blocks.tiles[blockIdx.x] = {all & 0xffff, all >> 16 & 0xffff, all >> 32};
}

} // namespace

int zs_march_link(cudaStream_t stream, const zs_tree_level *level, const uint32_t *parent_links,
                  uint32_t *links) {
    link_children<<<zs_tiles_for(level->parents), ZS_TILE, 0, stream>>>(*level, parent_links, links);
    return cudaGetLastError();
}

int zs_march_share(cudaStream_t stream, const zs_blocks *blocks, const zs_tree *tree, uint32_t *negative) {
    share_corners<<<zs_tiles_for(blocks->count), ZS_TILE, 0, stream>>>(*blocks, tree, negative);
    return cudaGetLastError();
}

int zs_march_count(cudaStream_t stream, const zs_blocks *blocks, void *scratch, size_t *scratch_size) {
    const int entries = (int)zs_tiles_for(blocks->count) + 1; /* the last tile is empty */
    if (scratch) count_tiles<<<entries, ZS_TILE, 0, stream>>>(*blocks);
    const cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess) return error;
    return cub::DeviceScan::ExclusiveScan(scratch, *scratch_size, blocks->tiles, blocks->tiles, add_tallies{},
                                          zs_tally{}, entries, stream);
}

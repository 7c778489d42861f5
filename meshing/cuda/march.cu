#include "meshing/cuda/march.h"

#include <cub/block/block_scan.cuh>
#include <cub/device/device_scan.cuh>

namespace {

/* A tile's output is gathered in shared memory and written side by side, if it has no more words than this.
 */
constexpr unsigned staged_sites = 3 * 6 * ZS_TILE, staged_indices = 3 * 11 * ZS_TILE;

unsigned tiles_for(uint32_t count) {
    return (count + ZS_TILE - 1) / ZS_TILE;
}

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

__global__ void __launch_bounds__(ZS_TILE)
    emit_tiles(const zs_blocks blocks, uint32_t *sites, unsigned stride, uint32_t *indices, int *torn) {
    __shared__ uint32_t site_stage[staged_sites], index_stage[staged_indices];
    const zs_tally start = blocks.tiles[blockIdx.x], end = blocks.tiles[blockIdx.x + 1];
    const unsigned site_words = (unsigned)(end.vertices - start.vertices) * stride;
    const unsigned index_words = (unsigned)(end.triangles - start.triangles) * 3;
    const bool stage_sites = stride == 3 && site_words <= staged_sites,
               stage_indices = index_words <= staged_indices;
    sites += start.vertices * stride, indices += start.triangles * 3;

    const uint32_t block = blockIdx.x * ZS_TILE + threadIdx.x;
    if (block < blocks.count) {
        const zs_block_record record = blocks.records[block];
        if (!zs_block_emit(&blocks, block, (stage_sites ? site_stage : sites) + record.first_vertex * stride,
                           stride, (stage_indices ? index_stage : indices) + record.first_triangle * 3))
            *torn = 1;
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; stage_sites && i < site_words; i += ZS_TILE) sites[i] = site_stage[i];
    for (unsigned i = threadIdx.x; stage_indices && i < index_words; i += ZS_TILE)
        indices[i] = index_stage[i];
}

} // namespace

int zs_march_link(cudaStream_t stream, const zs_tree_level *level, const uint32_t *parent_links,
                  uint32_t *links) {
    link_children<<<tiles_for(level->parents), ZS_TILE, 0, stream>>>(*level, parent_links, links);
    return cudaGetLastError();
}

int zs_march_share(cudaStream_t stream, const zs_blocks *blocks, const zs_tree *tree, uint32_t *negative) {
    share_corners<<<tiles_for(blocks->count), ZS_TILE, 0, stream>>>(*blocks, tree, negative);
    return cudaGetLastError();
}

int zs_march_count(cudaStream_t stream, const zs_blocks *blocks, void *scratch, size_t *scratch_size) {
    const int entries = (int)tiles_for(blocks->count) + 1; /* the last tile is empty */
    if (scratch) count_tiles<<<entries, ZS_TILE, 0, stream>>>(*blocks);
    const cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess) return error;
    return cub::DeviceScan::ExclusiveScan(scratch, *scratch_size, blocks->tiles, blocks->tiles, add_tallies{},
                                          zs_tally{}, entries, stream);
}

int zs_march_emit(cudaStream_t stream, const zs_blocks *blocks, uint32_t *sites, unsigned stride,
                  uint32_t *triangles, int *torn) {
    emit_tiles<<<tiles_for(blocks->count), ZS_TILE, 0, stream>>>(*blocks, sites, stride, triangles, torn);
    return cudaGetLastError();
}

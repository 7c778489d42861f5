/* Prefix sums and stream compaction, which turn masks of children into lists of cells. */
#include "engine/backend/cuda/compiled.h"

#include <cub/block/block_scan.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "engine/backend/cuda/kernels/warp.h"
#include "engine/kernels/lattice.h"

namespace {

constexpr int warps = 4, groups_per_warp = 4, short_tile = 1024;

struct children_in_group {
    const uint8_t *masks;
    uint64_t count;

    __host__ __device__ uint64_t operator()(uint64_t group) const {
        unsigned children = 0;
        if (32 * group + 32 <= count) {
            const ulonglong2 *words = reinterpret_cast<const ulonglong2 *>(masks) + 2 * group;
            const ulonglong2 a = words[0], b = words[1];
            return zs_popcount(a.x) + zs_popcount(a.y) + zs_popcount(b.x) + zs_popcount(b.y);
        }
        for (uint64_t i = 32 * group; i < count; i++) children += zs_popcount(masks[i]);
        return children;
    }
};

struct mix {
    __host__ __device__ uint64_t operator()(uint64_t key) const {
        return zs_cell_mix(key);
    }
};

struct triple {
    uint64_t n[3];
};

struct add_triples {
    __host__ __device__ triple operator()(const triple &a, const triple &b) const {
        return {{a.n[0] + b.n[0], a.n[1] + b.n[1], a.n[2] + b.n[2]}};
    }
};

constexpr unsigned warp_stage = 256; /* The keys that a warp stages in shared memory. */

/* A warp writes the children of 32 parents with coalesced stores. Each lane passes its parent's mask and key,
 * shifted to make room for the child's bits. Returns how many children the warp wrote, and sets *place to the
 * index of the lane's first child among them. */
__device__ __forceinline__ unsigned list_in_warp(uint64_t key, unsigned mask, int dimension, uint64_t *stage,
                                                 uint64_t *__restrict__ children, unsigned *place) {
    const unsigned lane = threadIdx.x % 32, own = __popc(mask);
    const unsigned through = zs_warp_inclusive_sum(own), size = __shfl_sync(~0u, through, 31);
    uint64_t *next = stage + (*place = through - own);
#pragma unroll
    for (unsigned child = 0; child < 8; child++)
        if (child < 1u << dimension && mask >> child & 1) *next++ = key | child;
    __syncwarp();
    children += lane;
#pragma unroll
    for (unsigned i = 0; i < warp_stage; i += 32) {
        if (i >= 32u << dimension || (i == 160 && size <= i)) break;
        if (i + lane < size) children[i] = stage[i + lane];
    }
    __syncwarp();
    return size;
}

/* A warp issues the loads for all its groups before it processes the first, which hides their latency. */
__global__ void __launch_bounds__(32 * warps)
    expand(const uint64_t *__restrict__ parents, const uint8_t *__restrict__ masks, uint64_t count,
           const uint64_t *__restrict__ starts, int dimension, uint64_t *__restrict__ children,
           uint32_t *__restrict__ first) {
    __shared__ uint64_t stage[warps][warp_stage];
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const uint64_t first_group = ((uint64_t)blockIdx.x * warps + warp) * groups_per_warp;
    if (32 * first_group >= count) return;
    uint64_t key[groups_per_warp], start = starts[first_group];
    unsigned mask[groups_per_warp];
#pragma unroll
    for (int g = 0; g < groups_per_warp; g++) {
        const uint64_t parent = 32 * (first_group + g) + lane;
        key[g] = parent < count ? parents[parent] << dimension : 0;
        mask[g] = parent < count ? masks[parent] : 0;
    }
#pragma unroll
    for (int g = 0; g < groups_per_warp; g++) {
        const uint64_t parent = 32 * (first_group + g) + lane;
        unsigned place;
        const unsigned written =
            list_in_warp(key[g], mask[g], dimension, stage[warp], children + start, &place);
        if (first && parent < count) first[parent] = (uint32_t)start + place;
        start += written;
    }
}

/* Each block counts the children before its tile for itself, and carries that in the scan's high half. */
__global__ void __launch_bounds__(short_tile)
    expand_short(const uint64_t *__restrict__ parents, const uint8_t *__restrict__ masks, unsigned count,
                 int dimension, uint64_t *__restrict__ children, uint32_t *__restrict__ first,
                 uint64_t *total) {
    using scan = cub::BlockScan<uint64_t, short_tile, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ scan::TempStorage scratch;
    const unsigned parent = blockIdx.x * short_tile + threadIdx.x, mask = parent < count ? masks[parent] : 0;
    const uint64_t key = parent < count ? parents[parent] << dimension : 0;
    uint64_t earlier = 0, before, all;
    for (unsigned group = threadIdx.x; group < blockIdx.x * (short_tile / 32); group += short_tile)
        earlier += children_in_group{masks, count}(group);
    scan(scratch).ExclusiveSum(earlier << 32 | zs_popcount(mask), before, all);
    uint32_t place = (uint32_t)(all >> 32) + (uint32_t)before;
    if (first && parent < count) first[parent] = place;
    for (unsigned rest = mask; rest; rest &= rest - 1) children[place++] = key | zs_lowest_bit(rest);
    if (parent + 1 == count) *total = place;
}

} // namespace

int zs_compact_load(void) {
    cudaFuncAttributes attributes;
    const cudaError_t error = cudaFuncGetAttributes(&attributes, expand);
    return error == cudaSuccess ? cudaFuncGetAttributes(&attributes, expand_short) : error;
}

int zs_compact_scan(cudaStream_t stream, const uint8_t *masks, uint64_t count, uint64_t *starts,
                    void *scratch, size_t *scratch_size) {
    const uint64_t groups = (count + 31) / 32 + 1;
    if (groups > INT32_MAX) return cudaErrorInvalidValue;
    const auto sizes = thrust::make_transform_iterator(thrust::counting_iterator<uint64_t>(0),
                                                       children_in_group{masks, count});
    return cub::DeviceScan::ExclusiveSum(scratch, *scratch_size, sizes, starts, (int)groups, stream);
}

int zs_compact_scan_triples(cudaStream_t stream, void *entries, uint64_t count, void *scratch,
                            size_t *scratch_size) {
    if (count > INT32_MAX) return cudaErrorInvalidValue;
    triple *triples = static_cast<triple *>(entries);
    return cub::DeviceScan::ExclusiveScan(scratch, *scratch_size, triples, triples, add_triples{}, triple{},
                                          (int)count, stream);
}

int zs_compact_expand(cudaStream_t stream, const uint64_t *parents, const uint8_t *masks, uint64_t count,
                      const uint64_t *starts, int dimension, uint64_t *children, uint32_t *first) {
    const unsigned blocks = (unsigned)(count / (32 * warps * groups_per_warp) + 1);
    expand<<<blocks, 32 * warps, 0, stream>>>(parents, masks, count, starts, dimension, children, first);
    return cudaGetLastError();
}

int zs_compact_short(cudaStream_t stream, const uint64_t *parents, const uint8_t *masks, unsigned count,
                     int dimension, uint64_t *children, uint32_t *first, uint64_t *total) {
    expand_short<<<(count + short_tile - 1) / short_tile, short_tile, 0, stream>>>(
        parents, masks, count, dimension, children, first, total);
    return cudaGetLastError();
}

int zs_compact_digest(cudaStream_t stream, const uint64_t *cells, uint64_t count, uint64_t *digest,
                      void *scratch, size_t *scratch_size) {
    return cub::DeviceReduce::Sum(scratch, *scratch_size, thrust::make_transform_iterator(cells, mix{}),
                                  digest, count, stream);
}

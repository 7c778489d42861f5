#include "engine/cuda/compact.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/warp/warp_scan.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "engine/lattice.h"

namespace {

constexpr int warps = 4, groups_a_warp = 4;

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

/* A lane notes its parent's children in shared memory, as lane and child in one byte, and then the warp
 * writes the keys side by side. A warp asks for all its groups before it starts on the first. */
__global__ void __launch_bounds__(32 * warps)
    expand(const uint64_t *__restrict__ parents, const uint8_t *__restrict__ masks, uint64_t count,
           const uint64_t *__restrict__ starts, int dimension, uint64_t *__restrict__ children,
           uint32_t *__restrict__ first, uint64_t *total) {
    __shared__ uint8_t notes[warps][256];
    __shared__ cub::WarpScan<unsigned>::TempStorage scratch[warps];
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const uint64_t first_group = ((uint64_t)blockIdx.x * warps + warp) * groups_a_warp,
                   groups = (count + 31) / 32;
    if (blockIdx.x == 0 && threadIdx.x == 0) *total = starts[groups];

    uint64_t key[groups_a_warp];
    unsigned mask[groups_a_warp];
#pragma unroll
    for (int g = 0; g < groups_a_warp; g++) {
        const uint64_t parent = 32 * (first_group + g) + lane;
        key[g] = parent < count ? __ldcs(parents + parent) << dimension : 0;
        mask[g] = parent < count ? masks[parent] : 0;
    }
    uint64_t start = starts[min(first_group, groups)];
#pragma unroll
    for (int g = 0; g < groups_a_warp; g++) {
        unsigned place, size;
        cub::WarpScan<unsigned>(scratch[warp]).ExclusiveSum(__popc(mask[g]), place, size);
        const uint64_t parent = 32 * (first_group + g) + lane;
        if (first && parent < count) first[parent] = (uint32_t)start + place;
#pragma unroll
        for (unsigned child = 0; child < 8; child++)
            if (mask[g] >> child & 1) notes[warp][place++] = (uint8_t)(lane << 3 | child);
        __syncwarp();
        for (unsigned i = lane; i - lane < size; i += 32) {
            const unsigned note = i < size ? notes[warp][i] : 0;
            const uint64_t child = __shfl_sync(~0u, key[g], note >> 3) | (note & 7);
            if (i < size) children[start + i] = child;
        }
        __syncwarp();
        start += size;
    }
}

} // namespace

int zs_compact_load(void) {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, expand);
}

int zs_compact_scan(cudaStream_t stream, const uint8_t *masks, uint64_t count, uint64_t *starts,
                    void *scratch, size_t *scratch_size) {
    const uint64_t groups = (count + 31) / 32 + 1;
    if (groups > INT32_MAX) return cudaErrorInvalidValue;
    const auto sizes = thrust::make_transform_iterator(thrust::counting_iterator<uint64_t>(0),
                                                       children_in_group{masks, count});
    return cub::DeviceScan::ExclusiveSum(scratch, *scratch_size, sizes, starts, (int)groups, stream);
}

int zs_compact_expand(cudaStream_t stream, const uint64_t *parents, const uint8_t *masks, uint64_t count,
                      const uint64_t *starts, int dimension, uint64_t *children, uint32_t *first,
                      uint64_t *total) {
    const unsigned blocks = (unsigned)(count / (32 * warps * groups_a_warp) + 1);
    expand<<<blocks, 32 * warps, 0, stream>>>(parents, masks, count, starts, dimension, children, first,
                                              total);
    return cudaGetLastError();
}

int zs_compact_digest(cudaStream_t stream, const uint64_t *cells, uint64_t count, uint64_t *digest,
                      void *scratch, size_t *scratch_size) {
    return cub::DeviceReduce::Sum(scratch, *scratch_size, thrust::make_transform_iterator(cells, mix{}),
                                  digest, count, stream);
}

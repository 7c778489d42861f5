/* Warp-level primitives, for both NVRTC and nvcc. All lanes of the warp must call them. */
#ifndef ZS_ENGINE_BACKEND_CUDA_KERNELS_WARP_H
#define ZS_ENGINE_BACKEND_CUDA_KERNELS_WARP_H

/* Tells the compiler that all lanes have the same value, so that it can use a uniform register. */
__device__ __forceinline__ unsigned zs_warp_uniform(unsigned value) {
    return __shfl_sync(~0u, value, 0);
}

/* Returns the inclusive prefix sum over the lanes. */
__device__ __forceinline__ unsigned zs_warp_inclusive_sum(unsigned value) {
#pragma unroll
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        const unsigned below = __shfl_up_sync(~0u, value, distance);
        if (threadIdx.x % 32 >= distance) value += below;
    }
    return value;
}

__device__ __forceinline__ int zs_warp_max(int value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(~0u, value);
#else
    for (int distance = 16; distance; distance /= 2)
        value = max(value, __shfl_xor_sync(~0u, value, distance));
    return value;
#endif
}

__device__ __forceinline__ unsigned zs_warp_sum(unsigned value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(~0u, value);
#else
    return __shfl_sync(~0u, zs_warp_inclusive_sum(value), 31);
#endif
}

#endif

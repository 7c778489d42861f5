/* Runs plain kernels on a GPU, with one thread per item. */
#include "engine/backend/cuda/compiled.h"

namespace {

constexpr int RUN = ZS_CUDA_RUN_LENGTH;
#define LANES(a, b, c, d) a, b

struct alignas(8 * RUN) run {
    double lanes[RUN];
    __host__ __device__ double &operator[](int lane) {
        return lanes[lane];
    }
};

#define LANE_BY_LANE(op)                                                                                     \
    __host__ __device__ __forceinline__ run operator op(run a, run b) {                                      \
        for (int lane = 0; lane < RUN; lane++) a[lane] = a[lane] op b[lane];                                 \
        return a;                                                                                            \
    }
LANE_BY_LANE(+)
LANE_BY_LANE(-)
LANE_BY_LANE(*)
LANE_BY_LANE(/)

ZS_INLINE run if_positive(run test, run a, run b) {
    for (int lane = 0; lane < RUN; lane++) a[lane] = test[lane] > 0 ? a[lane] : b[lane];
    return a;
}

ZS_INLINE void fetch_soon(const double *, int) {}

#include "engine/backend/plain_bodies.inl"

constexpr int warp_size = 32;

/* Reduces over the block. Only thread 0 gets the result. */
__device__ zs_reduction block_total(zs_reduction total) {
    __shared__ zs_reduction warps[ZS_PLAIN_THREADS / warp_size];
    for (int distance = warp_size / 2; distance; distance /= 2) {
        const auto from = [&](double value) { return __shfl_down_sync(~0u, value, distance); };
        zs_reduction_add(&total,
                         {{from(total.sum[0]), from(total.sum[1])}, from(total.least), from(total.most)});
    }
    if (threadIdx.x % warp_size == 0) warps[threadIdx.x / warp_size] = total;
    __syncthreads();
    if (threadIdx.x == 0)
        for (int warp = 1; warp < ZS_PLAIN_THREADS / warp_size; warp++) zs_reduction_add(&total, warps[warp]);
    return total;
}

/* From CUDA 11.7, __grid_constant__ lets a kernel take its argument's address without a copy per thread. */
#if CUDART_VERSION < 11070
#define __grid_constant__
#endif

/* This kernel reduces the per-block totals of an earlier launch. */
ZS_KERNEL(fold, zs_fold_job) {
    zs_reduction_add(total, job->totals[item]);
}
#define ALL_KERNELS(X) ZS_PLAIN_KERNELS(X) X(fold, zs_fold_job, ZS_REDUCES)

#define DEFINE_KERNEL(name, type, traits)                                                                    \
    template <int dimension>                                                                                 \
    __global__ void __launch_bounds__(ZS_PLAIN_THREADS)                                                      \
        name##_kernel(const __grid_constant__ type job, uint64_t items, zs_reduction *totals) {              \
        const uint64_t item = (uint64_t)blockIdx.x * ZS_PLAIN_THREADS + threadIdx.x;                         \
        zs_reduction total = zs_reduction_empty();                                                           \
        if (item < items) zs_kernel_##name(&job, dimension, item, &total);                                   \
        if (!((traits)&ZS_REDUCES)) return;                                                                  \
        total = block_total(total);                                                                          \
        if (threadIdx.x == 0) totals[blockIdx.x] = total;                                                    \
    }
ALL_KERNELS(DEFINE_KERNEL)

#define BOTH_DIMENSIONS(name, type, traits)                                                                  \
    {(const void *)name##_kernel<((traits)&ZS_BY_DIMENSION ? 2 : 3)>, (const void *)name##_kernel<3>},
const void *const kernels[][2] = {ALL_KERNELS(BOTH_DIMENSIONS)};

} // namespace

const void *zs_plain_kernel(int kernel, int dimension) {
    return kernels[kernel][dimension != 2];
}

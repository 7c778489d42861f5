#include "solver/runner_cuda.h"

namespace {

constexpr int RUN = ZS_GPU_RUN;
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

#include "solver/kernels/all.inl"

constexpr int warp_size = 32;

/* Thread 0 gets the block's sum. */
__device__ zs_tally block_total(zs_tally tally) {
    __shared__ zs_tally warps[ZS_GPU_PIECE / warp_size];
    for (int reach = warp_size / 2; reach; reach /= 2) {
        const auto from = [&](double value) { return __shfl_down_sync(~0u, value, reach); };
        zs_tally_add(&tally, {{from(tally.sum[0]), from(tally.sum[1])}, from(tally.least), from(tally.most)});
    }
    if (threadIdx.x % warp_size == 0) warps[threadIdx.x / warp_size] = tally;
    __syncthreads();
    if (threadIdx.x == 0)
        for (int warp = 1; warp < ZS_GPU_PIECE / warp_size; warp++) zs_tally_add(&tally, warps[warp]);
    return tally;
}

/* It lets a kernel point to its argument without making a copy for each thread. */
#if CUDART_VERSION < 11070
#define __grid_constant__
#endif

#define DEFINE_KERNEL(name, type, has_tally)                                                                 \
    template <int dimension>                                                                                 \
    __global__ void __launch_bounds__(ZS_GPU_PIECE)                                                          \
        name##_kernel(const __grid_constant__ type job, uint64_t items, zs_tally *tallies) {                 \
        const uint64_t item = (uint64_t)blockIdx.x * ZS_GPU_PIECE + threadIdx.x;                             \
        zs_tally tally = zs_tally_empty();                                                                   \
        if (item < items) zs_kernel_##name(&job, dimension, item, &tally);                                   \
        if (has_tally) tally = block_total(tally);                                                           \
        if (has_tally && threadIdx.x == 0) tallies[blockIdx.x] = tally;                                      \
    }
ZS_SOLVER_KERNELS(DEFINE_KERNEL)

#define BOTH_DIMENSIONS(name, type, has_tally)                                                               \
    {(const void *)name##_kernel<2>, (const void *)name##_kernel<3>},
const void *const kernels[][2] = {ZS_SOLVER_KERNELS(BOTH_DIMENSIONS)};

} // namespace

int zs_solver_cuda_load(int dimension) {
    for (const auto &kernel : kernels) {
        cudaFuncAttributes attributes;
        if (const cudaError_t error = cudaFuncGetAttributes(&attributes, kernel[dimension - 2])) return error;
    }
    return cudaSuccess;
}

int zs_solver_cuda_run(cudaStream_t stream, zs_solver_kernel kernel, int dimension, const void *job,
                       uint64_t items, zs_tally *tallies) {
    void *arguments[] = {const_cast<void *>(job), &items, &tallies};
    const unsigned blocks = (unsigned)((items + ZS_GPU_PIECE - 1) / ZS_GPU_PIECE);
    return cudaLaunchKernel(kernels[kernel][dimension - 2], blocks, ZS_GPU_PIECE, arguments, 0, stream);
}

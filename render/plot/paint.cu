#include "render/plot/paint.h"

namespace {

constexpr unsigned block_threads = 256;

/* A thread for each byte of each cell. Cells below the raster's level write one value to the same byte. */
__global__ void __launch_bounds__(block_threads) paint_cells(const zs_paint_job job) {
    const uint64_t thread = (uint64_t)blockIdx.x * block_threads + threadIdx.x;
    const int bits = job.above * job.dimension;
    if (thread >> bits >= job.count) return;
    const uint64_t key = job.keys[thread >> bits];
    const uint32_t within = (uint32_t)thread & ((1u << bits) - 1);
    const uint32_t column = zs_paint_start(&job, key, 0) + (within & ((1u << job.above) - 1));
    const uint32_t row = zs_paint_start(&job, key, 1) + (within >> job.above);
    if (column < job.columns && row < job.rows) job.raster[(size_t)row * job.columns + column] = job.value;
}

} // namespace

int zs_cuda_paint(cudaStream_t stream, const zs_paint_job *job) {
    const uint64_t threads = job->count << job->above * job->dimension;
    paint_cells<<<(unsigned)((threads + block_threads - 1) / block_threads), block_threads, 0, stream>>>(
        *job);
    return cudaGetLastError();
}

/* The first of two kernels that replace the portable march_tree. It finishes the rays that the tree's stored
 * leaves decide without running the tape. Each tile gets a mask of the rays left for march_tree.cu. */
#define ZS_ASKS_segment
#include "engine/backend/cuda/kernels/answer.cu"
#include "engine/backend/gpu/tiles.h"
#include "render/rays/kernels/march_rays.inl"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_pass pass, zs_pixel size, uint32_t *__restrict__ left) {
    const unsigned tile = (unsigned)(zs_thread_index() / 32);
    zs_pixel pixel;
    SV(ray) ray;
    zs_ray_counts counts = {};
    unsigned outcome = ZS_MISSED;
    if (zs_tile_pixel(size, tile, threadIdx.x % 32, &pixel) &&
        SV(ray_cast)(&ray, &pass, pixel.x, pixel.y, true)) {
        outcome = SV(ray_seek)(&ray, &pass, true);
        if (outcome != ZS_MARCHING) SV(ray_finish)(&ray, &pass, outcome, &counts);
    }
    const unsigned mask = __ballot_sync(~0u, outcome == ZS_MARCHING);
    if (threadIdx.x % 32 == 0) left[tile] = mask;
    zs_ray_counts_commit(&pass, &counts, 0);
}

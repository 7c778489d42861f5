/* The rays that a tree settles by its leaves alone. Each tile gets a mask of those that are left for
 * march_tree.cu. */
#include "render/rays/cuda/kernels/ray.cu"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_pass pass, uint32_t *__restrict__ left) {
    const unsigned tile = (unsigned)(zs_thread_index() / 32);
    int x, y;
    SV(ray) ray;
    zs_ray_tally tally = {};
    unsigned outcome = ZS_MISSED;
    if (zs_tile_pixel(&pass, tile, threadIdx.x % 32, &x, &y) && SV(ray_cast)(&ray, &pass, x, y, true)) {
        outcome = SV(ray_seek)(&ray, &pass, true);
        if (outcome != ZS_MARCHING) SV(ray_finish)(&ray, &pass, outcome, &tally);
    }
    const unsigned mask = __ballot_sync(~0u, outcome == ZS_MARCHING);
    if (threadIdx.x % 32 == 0) left[tile] = mask;
    zs_add_tallies(pass, tally);
}

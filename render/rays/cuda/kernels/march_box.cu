/* Rays that search the whole of their way through the box, one to a thread. */
#include "render/rays/cuda/kernels/ray.cu"

extern "C" __global__ void __launch_bounds__(ZS_THREADS) zs_kernel(const zs_pass pass) {
    int x, y;
    SV(ray) ray;
    zs_ray_tally tally = {};
    if (zs_tile_pixel(&pass, (unsigned)(zs_thread_index() / 32), threadIdx.x % 32, &x, &y) &&
        SV(ray_cast)(&ray, &pass, x, y, false)) {
        unsigned outcome = SV(ray_seek)(&ray, &pass, false);
#pragma unroll 1
        while (outcome == ZS_MARCHING) {
            const SV(reading) reading = zs_read_next(pass, ray, zs_whole_program());
            outcome = SV(ray_take)(&ray, &pass, &reading);
            if (outcome == ZS_MARCHING) outcome = SV(ray_seek)(&ray, &pass, false);
        }
        SV(ray_finish)(&ray, &pass, outcome, &tally);
    }
    zs_add_tallies(pass, tally);
}

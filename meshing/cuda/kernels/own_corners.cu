/* As corners.cu, for a sparing batch: f is enclosed only at zs_wanted_corners. A warp takes `share` blocks.
 */
#include "engine/cuda/kernels/tasks.cu"
#include "meshing/share.h"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, const zs_blocks blocks,
              const zs_tree *__restrict__ tree, unsigned share, uint32_t *__restrict__ doubtful,
              int *any_doubt) {
    __shared__ uint32_t below[ZS_THREADS], open[ZS_THREADS];
    const unsigned lane = threadIdx.x % 32, warp_start = threadIdx.x - lane;
    const uint64_t first = zs_thread_index() / 32 * share;
    const bool mine = lane < share && first + lane < blocks.count;
    uint32_t known = 0;
    uint32_t wanted = 0;
    if (mine) {
        const uint32_t block = (uint32_t)first + lane;
        const uint32_t length = zs_program_at(regions, blocks.keys[block], zs_parent_level(&frame)).length;
        wanted = zs_wanted_corners(&blocks, tree, block, length, &known);
    }
    below[threadIdx.x] = known, open[threadIdx.x] = 0;
    __syncwarp();
    zs_spread_tasks(wanted, [&](unsigned owner, unsigned corner) {
        const uint64_t key = blocks.keys[first + owner];
        const unsigned along[3] = {corner % 3, corner / 3 % 3, corner / 9};
        zs_inputs in;
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            const uint32_t index = 2 * (uint32_t)zs_parent_index(key, 3, axis) + along[axis];
            in[axis][0] = ZS_KIND(_from)(
                SV(corner_operand)(SV(frame_axis)(&frame, axis), SV(corner_offset)(&frame, index), 0));
        }
        zs_evaluate(zs_program_at(regions, key, zs_parent_level(&frame)), in, [&](int, const zs_number &f) {
            const SV(interval) range = ZS_KIND(_range)(f);
            if (SV(interval_is_inside)(range))
                atomicOr(&below[warp_start + owner], 1u << corner);
            else if (!SV(interval_is_positive)(range))
                atomicOr(&open[warp_start + owner], 1u << corner);
        });
    });
    if (!mine) return;
    blocks.negative[first + lane] = below[threadIdx.x];
    doubtful[first + lane] = open[threadIdx.x];
    if (open[threadIdx.x]) *any_doubt = 1;
}

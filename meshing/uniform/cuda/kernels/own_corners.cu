/* As corners.cu, for a sparing batch: f is enclosed only at zs_wanted_corners. A warp takes `share` blocks.
 */
#include "engine/backend/cuda/kernels/tasks.cu"
#include "meshing/uniform/share.h"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, const zs_blocks blocks,
              const zs_tree *__restrict__ tree, unsigned share, uint32_t *__restrict__ doubtful,
              int *any_doubt) {
    ZS_ITEM_WORDS(uint32_t, below);
    ZS_ITEM_WORDS(uint32_t, open);
    const zs_portion portion(share, blocks.count);
    const uint32_t first = (uint32_t)portion.first;
    const auto wanted = [&](unsigned item) {
        const uint32_t length =
            zs_program_at(regions, blocks.keys[first + item], zs_parent_level(&frame)).length;
        open[item] = 0;
        return zs_wanted_corners(&blocks, tree, first + item, length, &below[item]);
    };
    zs_spread_tasks(portion, wanted, [&](unsigned owner, unsigned corner) {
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
            if (SV(interval_is_deep)(range, frame.shallow))
                atomicOr(&below[owner], 1u << corner);
            else if (!SV(interval_is_positive)(range))
                atomicOr(&open[owner], 1u << corner);
        });
    });
    ZS_IF_OWN(item, portion) {
        blocks.negative[first + item] = below[item], doubtful[first + item] = open[item];
        if (open[item]) *any_doubt = 1;
    }
}

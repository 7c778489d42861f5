/* Settles the doubtful corners of each block. */
#include "meshing/uniform/tree.h"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, const zs_tree *__restrict__ tree,
              const uint64_t *__restrict__ blocks, uint64_t count, uint32_t *__restrict__ negative,
              const uint32_t *__restrict__ doubtful, float *slack) {
    const uint64_t block = zs_thread_index();
    if (block >= count) return;
    for (uint32_t rest = doubtful[block]; rest; rest &= rest - 1) {
        uint32_t corner[3];
        if (!zs_block_corner(tree, blocks[block], zs_lowest_bit(rest), corner)) continue;
        SV(interval) at, beside;
#pragma unroll 1
        for (int nudged = 0; nudged <= ZS_NUDGES; nudged++) {
            zs_inputs in;
#pragma unroll
            for (int axis = 0; axis < 3; axis++)
                in[axis][0] = ZS_KIND(_from)(
                    SV(corner_operand)(SV(frame_axis)(&frame, axis), SV(corner_offset)(&frame, corner[axis]),
                                       nudged ? zs_nudge(tree, axis, corner[axis], nudged - 1) : 0));
            zs_evaluate(zs_program_at(regions, blocks[block], zs_parent_level(&frame)), in,
                        [&](int, const zs_number &f) { beside = ZS_KIND(_range)(f); });
            if (!nudged) at = beside, at.hi = (SV(real))zs_doubt_shallow(&frame, at.hi);
            if (nudged ? zs_nudge_tells(beside.lo, beside.hi, beside.flags)
                       : zs_sign_is_proven(at.lo, at.hi, at.flags))
                break;
        }
        if (slack)
            slack[block] =
                max(slack[block],
                    zs_corner_slack(at.lo, at.hi, at.flags,
                                    zs_program_at(regions, blocks[block], zs_parent_level(&frame)).reach));
        if (zs_corner_is_negative(tree, corner, at.lo, at.hi, at.flags, beside.hi, beside.flags))
            negative[block] |= 1u << zs_lowest_bit(rest);
    }
}

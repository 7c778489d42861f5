/* Turns each site into its vertex, in place. */
#include "meshing/block.h"
#include "meshing/vertex.inl"

/* The key of the block that owns a corner. */
ZS_INLINE uint64_t owner_of(const zs_frame &frame, const uint32_t corner[3]) {
    uint64_t key = 0;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t index = min(corner[axis], (uint32_t)frame.last[axis]) / 2;
        for (int bit = 0; index >> bit; bit++) key |= (index >> bit & 1) << (3 * bit + axis);
    }
    return key;
}

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, uint32_t *sites, uint64_t count, double margin,
              int doubles, uint8_t *undefined) {
    const uint64_t vertex = zs_thread_index();
    if (vertex >= count) return;
    uint32_t *site = sites + vertex * (doubles ? 6 : 3);
    const uint32_t along = site[0] >> ZS_AXIS_SHIFT,
                   corner[3] = {site[0] & ((1u << ZS_AXIS_SHIFT) - 1), site[1], site[2]};
    SV(real) from[3], to[3], f_from = 0, f_to = 0;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        from[axis] = SV(corner_position)(&frame, axis, corner[axis]);
        to[axis] = SV(corner_position)(&frame, axis, corner[axis] + (axis == along));
    }
    const zs_program program = regions.seed
                                   ? zs_program_at(regions, owner_of(frame, corner), zs_parent_level(&frame))
                                   : zs_whole_program();
    zs_inputs ends[2];
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis][0] = ZS_KIND(_from)(SV(af1_number)(from[axis]));
        ends[1][axis][0] = ZS_KIND(_from)(SV(af1_number)(to[axis]));
    }
    zs_evaluate_each<2>(program, ends,
                        [&](int, const zs_number &f) { f_from = f_to, f_to = ZS_KIND(_value)(f); });
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const SV(real) position =
            axis == along % ZS_ON_CORNER
                ? SV(vertex_between)(from[axis], to[axis], f_from, f_to, (SV(real))margin)
                : from[axis];
        if (doubles)
            site[2 * axis] = __double2loint(position), site[2 * axis + 1] = __double2hiint(position);
        else
            site[axis] = __float_as_uint((float)position);
    }
    if (undefined) undefined[vertex] = !SV(is_number)(f_from) || !SV(is_number)(f_to);
}

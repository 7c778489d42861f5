/* A reading of each child of each parent. */
#include "engine/kernels/reading.h"
#include "engine/kernels/reading.inl"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, const uint64_t *__restrict__ parents,
              uint64_t count, SV(reading) *__restrict__ readings) {
    const uint64_t leaf = zs_thread_index();
    if (leaf / 8 >= count) return;
    const uint64_t key = parents[leaf / 8];
    zs_inputs in;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const SV(real) offset = SV(parent_offset)(&frame, 3, zs_parent_index(key, 3, axis));
        in[axis][0] =
            ZS_KIND(_from)(SV(child_operand)(SV(frame_axis)(&frame, axis), axis, offset, leaf >> axis & 1));
    }
    zs_evaluate(zs_program_at(regions, key, zs_parent_level(&frame)), in, [&](int, const zs_number &f) {
        const SV(form) form = ZS_KIND(_affine)(f, 7);
        readings[leaf] = {
            form.centre, {form.slope[0], form.slope[1], form.slope[2]}, form.err, ZS_KIND(_facts)(f)};
    });
}

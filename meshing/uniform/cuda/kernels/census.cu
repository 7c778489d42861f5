/* The census of a list of cells. A warp takes 32 cells in each of `rounds` rounds, which make one run. */
#include "meshing/measure/census.h"

#include "engine/kernels/fill.inl"

ZS_INLINE zs_fill fill_of(const zs_frame &frame, zs_regions regions, const zs_cuts &cuts, uint64_t key,
                          unsigned cut) {
    const uint64_t parent = key >> ZS_DIMENSION;
    zs_inputs in;
#pragma unroll
    for (int axis = 0; axis < ZS_DIMENSION; axis++) {
        const SV(real) offset =
            SV(parent_offset)(&frame, ZS_DIMENSION, zs_parent_index(parent, ZS_DIMENSION, axis));
        in[axis][0] =
            SV(child_operand)(SV(frame_axis)(&frame, axis), axis, offset, (unsigned)key >> axis & 1);
    }
    zs_fill fill = {0, ZS_FULL};
    zs_evaluate(zs_program_at(regions, parent, zs_parent_level(&frame)), in, [&](int, const zs_number &f) {
        const SV(interval) bounds = SV(af1_fill)(f, ZS_DIMENSION, &cuts, cut);
        fill.lo = (uint32_t)bounds.lo, fill.hi = (uint32_t)bounds.hi;
    });
    return fill;
}

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, const zs_census_rules rules,
              const uint64_t *__restrict__ cells, uint64_t count, unsigned rounds, zs_census *census) {
    const unsigned lane = threadIdx.x % 32;
    const uint64_t first = (zs_thread_index() - lane) * rounds, end = min(count, first + 32 * rounds);
    zs_run run = {{0}, {0}};
#pragma unroll 1
    for (uint64_t i = first + lane; i < end; i += 32) {
        const uint64_t key = cells[i];
        uint64_t index[3];
        const unsigned cut = zs_census_place(&rules, ZS_DIMENSION, key, index);
        zs_fill fill = rules.fill;
        if (rules.evaluates) fill = fill_of(frame, regions, rules.cuts, key, cut);
        zs_census_count(census, &run, ZS_DIMENSION, index, cut, fill);
    }
#pragma unroll
    for (int distance = 16; distance; distance /= 2) {
#pragma unroll
        for (int i = 0; i < ZS_SUMS; i++) run.sums[i] += __shfl_xor_sync(~0u, run.sums[i], distance);
#pragma unroll
        for (int i = 0; i < 6; i++)
            run.reach[i] = zs_greater(run.reach[i], __shfl_xor_sync(~0u, run.reach[i], distance));
    }
    if (lane == 0) zs_census_add(census, 0, &run);
}

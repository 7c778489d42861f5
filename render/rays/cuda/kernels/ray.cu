/* What the kernels that march have in common. */
#include "render/rays/cuda/kernels/tiles.h"
#include "render/rays/march.inl"

ZS_INLINE SV(reading) zs_read_next(const zs_pass &pass, const SV(ray) & ray, zs_program program) {
    const SV(segment) segment = SV(next_segment)(&ray);
    zs_inputs in;
#pragma unroll
    for (int k = 0; k < 3; k++)
        in[k][0] = ZS_KIND(_from)(SV(segment_operand)(SV(frame_axis)(&pass.frame, k), segment.centre[k],
                                                      segment.radius[k], (SV(real))pass.slack[k]));
    SV(reading) reading;
    zs_evaluate(program, in, [&](int, const zs_number &f) {
        const SV(form) form = ZS_KIND(_affine)(f, 1);
        reading = {form.centre, {form.slope[0], 0, 0}, form.err, ZS_KIND(_facts)(f)};
    });
    return reading;
}

/* The whole warp calls this. */
ZS_INLINE void zs_add_tallies(const zs_pass &pass, zs_ray_tally own) {
    if (own.exhausted) atomicAdd(&pass.tally->exhausted, own.exhausted);
    if (own.suspects) atomicAdd(&pass.tally->suspects, own.suspects);
    if (own.touches) atomicAdd(&pass.tally->touches, own.touches);
    if (!__any_sync(~0u, own.steps)) return;
    unsigned long long both = own.steps << 8 | own.hits; /* a warp finishes at most 32 rays */
#pragma unroll
    for (unsigned distance = 16; distance; distance /= 2) both += __shfl_down_sync(~0u, both, distance);
    if (threadIdx.x % 32) return;
    atomicAdd(&pass.tally->steps, both >> 8);
    if (both & 0xff) atomicAdd(&pass.tally->hits, both & 0xff);
}

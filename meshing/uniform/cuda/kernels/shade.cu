/* Turns each site that refine.cu left into its vertex's normal, in place. */
#include "meshing/uniform/cuda/kernels/edge.cu"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, const void *__restrict__ vertices,
              uint64_t count, int doubles, double error, uint32_t *__restrict__ normals) {
    const uint64_t vertex = zs_thread_index();
    if (vertex >= count) return;
    const zs_site site = zs_site_from(normals + 3 * vertex);
    zs_inputs in;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t at = 3 * vertex + axis;
        in[axis][0] = SV(point_operand)(
            axis, doubles ? (SV(real))((const double *)vertices)[at] : ((const float *)vertices)[at],
            (SV(real))error);
    }
    zs_evaluate(zs_program_for(frame, regions, site), in, [&](int, const zs_number &f) {
        SV(real) n[3];
#pragma unroll
        for (int axis = 0; axis < 3; axis++) n[axis] = f.symbols >> axis & 1 ? f.d[axis] : 0;
        SV(normal_from)(&frame, site, SV(normalise)(n), n);
#pragma unroll
        for (int axis = 0; axis < 3; axis++) normals[3 * vertex + axis] = __float_as_uint((float)n[axis]);
    });
}

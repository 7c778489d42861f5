/* Turns each site into its vertex, in place, from f at the ends of its edge. */
#include "meshing/uniform/cuda/kernels/edge.cu"

/* An interpreter's thread takes two neighbours, which mostly have one program and so share the reading of it.
 */
#ifdef ZS_SLOTS
enum { EACH = 2 };
#else
enum { EACH = 1 };
#endif

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, uint32_t *sites, uint64_t count, double margin,
              int doubles, uint8_t *undefined) {
    const uint64_t first = zs_thread_index() * EACH;
    if (first >= count) return;
    const unsigned stride = doubles ? 6 : 3;
    zs_site own[EACH];
    zs_inputs ends[2 * EACH];
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        own[i] = zs_site_from(sites + min(first + i, count - 1) * stride);
        const zs_edge edge(frame, own[i]);
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            ends[2 * i][axis][0] = ZS_KIND(_from)(SV(af1_number)(edge.from[axis]));
            ends[2 * i + 1][axis][0] = ZS_KIND(_from)(SV(af1_number)(edge.to[axis]));
        }
    }
    SV(real) f[2 * EACH] = {};
    zs_program program = zs_program_for(frame, regions, own[0]);
#pragma unroll 1
    for (int pass = 0; pass < EACH; pass++) {
        zs_evaluate_each<2 * EACH>(program, ends, [&](int n, const zs_number &value) {
#pragma unroll
            for (int k = 0; k < 2 * EACH; k++) f[k] = k == n && k >= 2 * pass ? ZS_KIND(_value)(value) : f[k];
        });
        const zs_program last = zs_program_for(frame, regions, own[EACH - 1]);
        if (zs_same_program(&last, &program)) break;
        program = last;
    }
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        if (first + i >= count) break;
        zs_edge(frame, own[i])
            .store(own[i], SV(crossing)(f[2 * i], f[2 * i + 1]), margin, doubles,
                   sites + (first + i) * stride);
        if (undefined) undefined[first + i] = !SV(is_number)(f[2 * i]) || !SV(is_number)(f[2 * i + 1]);
    }
}

/* Turns each site into its vertex, in place, from f at the ends of its edge. */
#include "meshing/cuda/kernels/edge.cu"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, uint32_t *sites, uint64_t count, double margin,
              int doubles, uint8_t *undefined) {
    const uint64_t vertex = zs_thread_index();
    if (vertex >= count) return;
    uint32_t *words = sites + vertex * (doubles ? 6 : 3);
    const zs_site site = zs_site_from(words);
    const zs_edge edge(frame, site);
    zs_inputs ends[2];
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis][0] = ZS_KIND(_from)(SV(af1_number)(edge.from[axis]));
        ends[1][axis][0] = ZS_KIND(_from)(SV(af1_number)(edge.to[axis]));
    }
    SV(real) f_from = 0, f_to = 0;
    zs_evaluate_each<2>(zs_program_for(frame, regions, site), ends,
                        [&](int, const zs_number &f) { f_from = f_to, f_to = ZS_KIND(_value)(f); });
    edge.store(site, SV(crossing)(f_from, f_to), margin, doubles, words);
    if (undefined) undefined[vertex] = !SV(is_number)(f_from) || !SV(is_number)(f_to);
}

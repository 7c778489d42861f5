/* As place.cu, but searching each edge for its root. Unless normals is NULL, the sites are left there. */
#include "meshing/uniform/cuda/kernels/edge.cu"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, uint32_t *sites, uint64_t count, double margin,
              int doubles, uint8_t *undefined, uint32_t *normals) {
    const uint64_t vertex = zs_thread_index();
    if (vertex >= count) return;
    uint32_t *words = sites + vertex * (doubles ? 6 : 3);
    zs_site site = zs_site_from(words);
    const zs_edge edge(frame, site);
    const zs_program program = zs_program_for(frame, regions, site);
    SV(search) search = {};
    /* The two ends come first, in the same loop, so that the tape is compiled once. */
#pragma unroll 1
    for (int pass = 0; pass < 2 || !SV(search_is_done)(&search); pass++) {
        const SV(real) t = SV(search_next)(&search);
        zs_inputs in;
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            SV(real) position = pass == 1 ? edge.to[axis] : edge.from[axis];
            if (pass > 1 && axis == site.along)
                position = SV(point_between)(position, edge.to[axis], t, 0);
            else if (search.aside)
                position = SV(add)(position, SV(search_offset)(&frame, site, axis));
            in[axis][0] = ZS_KIND(_from)(SV(af1_number)(position));
        }
        zs_evaluate(program, in, [&](int, const zs_number &number) {
            const SV(real) f = ZS_KIND(_value)(number);
            if (pass == 0)
                search.bracket.f_lo = f;
            else if (pass == 1)
                search = SV(search_start)(site, search.bracket.f_lo, f);
            else
                SV(search_learn)(&search, site, t, f);
        });
    }
    const SV(real) share = SV(search_result)(&search, &site);
    edge.store(site, share, margin, doubles, words);
    if (undefined) undefined[vertex] = site.undefined;
    if (normals) zs_site_store(site, normals + 3 * vertex);
}

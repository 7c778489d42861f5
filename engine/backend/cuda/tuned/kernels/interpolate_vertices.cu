/* Replaces the portable interpolate_vertices. It runs the tape on both ends of an edge at once. An
 * interpreter thread takes two neighbouring vertices, which usually share the decoding of one program. */
#include "engine/backend/cuda/kernels/answer.cu"
#include "meshing/uniform/kernels/place_vertices.inl"

#ifdef ZS_SLOTS
enum { EACH = 2 };
#else
enum { EACH = 1 };
#endif

extern "C" __global__ void __launch_bounds__(ZS_THREADS) zs_kernel(const zs_vertex_job job, uint64_t count) {
    const uint64_t first = zs_thread_index() * EACH;
    if (first >= count) return;
    zs_site own[EACH];
    zs_inputs ends[2 * EACH];
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        own[i] = zs_site_from(zs_vertex_storage(&job, min(first + i, count - 1)));
        const SV(edge) edge = SV(edge_of)(&job, first + i, own[i]);
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            ends[2 * i][axis][0] = ZS_KIND(_from)(SV(af1_number)(edge.from.at[axis]));
            ends[2 * i + 1][axis][0] = ZS_KIND(_from)(SV(af1_number)(edge.to.at[axis]));
        }
    }
    SV(real) f[2 * EACH] = {};
    zs_program program = zs_program_for(job.context, SV(site_owner)(&job.context, own[0]));
#pragma unroll 1
    for (int pass = 0; pass < EACH; pass++) {
        zs_evaluate_each<2 * EACH>(program, ends, [&](int n, const zs_number &value) {
#pragma unroll
            for (int k = 0; k < 2 * EACH; k++) f[k] = k == n && k >= 2 * pass ? ZS_KIND(_value)(value) : f[k];
        });
        const zs_program last = zs_program_for(job.context, SV(site_owner)(&job.context, own[EACH - 1]));
        if (zs_same_program(&last, &program)) break;
        program = last;
    }
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        if (first + i >= count) break;
        const SV(edge) edge = SV(edge_of)(&job, first + i, own[i]);
        SV(store_interpolated)(&job, &edge, f[2 * i], f[2 * i + 1]);
    }
}

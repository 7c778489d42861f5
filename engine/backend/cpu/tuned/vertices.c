/* Replaces the kernels that place vertices and compute their normals. It stores the root searches as a
 * structure of arrays, so that the steps between runs of the interpreter are vectorised too. */
#define SVNA_NEVER_CONTRACTED /* The whole library is built without contraction. */
#include <string.h>

#include "base/error.h"
#include "engine/backend/cpu/cpu.h"
#include "meshing/uniform/kernels/jobs.h"
#include "svna/svna.h"

enum { BATCH = 256 };

typedef struct zs_placer {
    const zs_vertex_job *placement;
    bool refined; /* The vertices are found by a search along their edges. */
    zs_host_job job;
    void (*run)(const struct zs_placer *placer, const zs_evaluator *evaluator, uint64_t first, size_t count);
    zs_buffer positions; /* Every corner's coordinate along x, then y, then z, in the method's precision. */
    size_t stride;       /* The number of entries for each axis in `positions`. */
} zs_placer;

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "engine/backend/cpu/tuned/vertices.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "engine/backend/cpu/tuned/vertices.inl"

/* Processes the vertices of a range of blocks, which consists of whole tiles. */
static void place_range(void *context, uint64_t begin, uint64_t end, int worker) {
    const zs_placer *placer = context;
    const zs_blocks *blocks = &placer->placement->blocks;
    zs_evaluator evaluator = zs_host_evaluator(&placer->job, worker);
    for (uint64_t next; begin < end; begin = next) {
        next = zs_host_program_for(&evaluator, &placer->placement->context, begin, end);
        const uint64_t last =
            next < end ? zs_first_vertex(blocks, (uint32_t)next) : blocks->tiles[zs_tiles_for(end)].vertices;
        for (uint64_t first = zs_first_vertex(blocks, (uint32_t)begin); first < last; first += BATCH)
            placer->run(placer, &evaluator, first, last - first < BATCH ? last - first : BATCH);
    }
}

zs_status zs_cpu_place_vertices(zs_backend *backend, const zs_launch *launch) {
    const zs_vertex_job *job = launch->job;
    const bool is_f64 = launch->method.precision == ZS_PRECISION_F64;
    zs_placer placer = {.placement = job,
                        .refined = launch->kernel == ZS_KERNEL_search_vertices,
                        .run = is_f64 ? svna_f64_compute_normals : svna_f32_compute_normals,
                        .stride = job->context.frame.side + 1};
    ZS_TRY(zs_host_prepare(backend, launch->method, &placer.job));
    if (launch->kernel != ZS_KERNEL_vertex_normals) {
        placer.run = is_f64 ? svna_f64_place_vertices : svna_f32_place_vertices;
        ZS_TRY(zs_memory_take(backend, 3 * placer.stride, sizeof(double), &placer.positions));
        (is_f64 ? svna_f64_list_positions : svna_f32_list_positions)(&placer);
    }
    const zs_status status =
        zs_host_run(backend, job->blocks.count, (uint64_t)8 * ZS_TILE, place_range, &placer);
    zs_memory_give(backend, &placer.positions);
    return status;
}

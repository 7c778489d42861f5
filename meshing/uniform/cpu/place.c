#define SVNA_NEVER_CONTRACTED /* as all of the library is built */
#include "meshing/uniform/cpu/place.h"

#include <string.h>

#include "base/error.h"
#include "svna/svna.h"

enum { RUN = 256 };

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "meshing/uniform/cpu/place.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "meshing/uniform/cpu/place.inl"

static bool in_f64(const zs_placer *placer) {
    return placer->placement->values.method.precision == ZS_PRECISION_F64;
}

zs_status zs_placer_init(zs_placer *placer, zs_backend *backend, const zs_placement *placement) {
    *placer = (zs_placer){.placement = placement, .stride = placement->values.frame.side + 1};
    ZS_TRY(zs_cpu_prepare(backend, placement->values.method, &placer->job));
    ZS_TRY(zs_memory_take(backend, 3 * placer->stride, sizeof(double), &placer->positions));
    (in_f64(placer) ? svna_f64_list_positions : svna_f32_list_positions)(placer);
    return ZS_OK;
}

void zs_placer_run(const zs_placer *placer, const zs_blocks *blocks, uint64_t begin, uint64_t end,
                   int worker) {
    const zs_batch *batch = &placer->placement->values;
    void (*const place)(const zs_placer *, const zs_evaluator *, uint64_t, size_t) =
        batch->method.kind == ZS_KIND_SLOPE ? (in_f64(placer) ? svna_f64_shade_run : svna_f32_shade_run)
                                            : (in_f64(placer) ? svna_f64_place_run : svna_f32_place_run);
    zs_evaluator evaluator = zs_cpu_evaluator(&placer->job, worker);
    for (uint64_t next; begin < end; begin = next) {
        next = zs_cpu_take_program(&evaluator, batch, begin, end);
        const uint64_t last =
            next < end ? zs_first_vertex(blocks, (uint32_t)next) : blocks->tiles[zs_tiles_for(end)].vertices;
        for (uint64_t first = zs_first_vertex(blocks, (uint32_t)begin); first < last; first += RUN)
            place(placer, &evaluator, first, last - first < RUN ? last - first : RUN);
    }
}

void zs_placer_release(zs_placer *placer, zs_backend *backend) {
    zs_memory_give(backend, &placer->positions);
}

#include "meshing/cpu/place.h"

#include <string.h>

#include "base/error.h"
#include "svna/svna.h"

enum { RUN = 256 };

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "meshing/cpu/place.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "meshing/cpu/place.inl"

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

void zs_placer_run(const zs_placer *placer, const zs_evaluator *evaluator, uint64_t begin, uint64_t end) {
    for (uint64_t first = begin; first < end; first += RUN) {
        const size_t count = end - first < RUN ? end - first : RUN;
        (in_f64(placer) ? svna_f64_place_run : svna_f32_place_run)(placer, evaluator, first, count);
    }
}

void zs_placer_release(zs_placer *placer, zs_backend *backend) {
    zs_memory_give(backend, &placer->positions);
}

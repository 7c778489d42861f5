/* A census on the GPU. */
#include "base/error.h"
#include "engine/backend/cuda/gpu.h"
#include "meshing/uniform/cuda/files.h"
#include "meshing/measure/totals.h"

/* Long runs save atomic sums, and short ones spread a short list over the card. */
static unsigned round_count(uint64_t cells) {
    const uint64_t rounds = (cells >> 18) + 1, most = ZS_RUN_CELLS / 32;
    return (unsigned)(rounds < most ? rounds : most);
}

static zs_status count_into(zs_backend *backend, const zs_batch *cells, const zs_census_rules *rules,
                            zs_census *on_device, zs_census *census) {
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_census_file, cells->method, &kernel));
    ZS_TRY(zs_cuda_check(cudaMemsetAsync(on_device, 0, sizeof *on_device, zs_cuda_of(backend)->stream),
                         "clearing sums"));
    const unsigned rounds = round_count(cells->count);
    const uint64_t run = 32 * (uint64_t)rounds, warps = (cells->count + run - 1) / run;
    const void *const arguments[] = {&cells->frame, &cells->regions, rules,     &cells->parents,
                                     &cells->count, &rounds,         &on_device};
    ZS_TRY(zs_kernel_launch(backend, kernel, 32 * warps,
                            (zs_effort){rules->evaluates ? rounds : 0, cells->regions}, arguments));
    return backend->ops->download(backend, census, on_device, sizeof *census);
}

zs_status zs_cuda_census(zs_backend *backend, const zs_batch *cells, const zs_census_rules *rules,
                         zs_census *census) {
    zs_buffer on_device = {0};
    ZS_TRY(zs_memory_take(backend, 1, sizeof *census, &on_device));
    const zs_status status = count_into(backend, cells, rules, on_device.data, census);
    zs_memory_give(backend, &on_device);
    return status;
}

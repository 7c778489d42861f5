#include "render/plot/paint.h"

#include <string.h>

#include "engine/backend/backend.h"
#ifdef ZS_HAVE_CUDA
#include "engine/backend/cuda/gpu.h"
#endif

static void paint_on_host(const zs_paint_job *job) {
    const uint32_t side = 1u << job->above;
    for (uint64_t i = 0; i < job->count; i++) {
        const uint32_t column = zs_paint_start(job, job->keys[i], 0),
                       first = zs_paint_start(job, job->keys[i], 1);
        if (column >= job->columns) continue;
        const uint32_t width = job->columns - column < side ? job->columns - column : side;
        for (uint32_t row = first; row < first + side && row < job->rows; row++)
            memset(job->raster + (size_t)row * job->columns + column, job->value, width);
    }
}

zs_status zs_paint_cells(zs_backend *backend, const zs_paint_job *job) {
#ifdef ZS_HAVE_CUDA
    if (backend->device == ZS_DEVICE_CUDA)
        return zs_cuda_check(zs_cuda_paint(zs_cuda_of(backend)->stream, job), "painting cells");
#endif
    (void)backend;
    paint_on_host(job);
    return ZS_OK;
}

zs_status zs_paint_all(zs_backend *backend, uint8_t *raster, size_t size, uint8_t value) {
#ifdef ZS_HAVE_CUDA
    if (backend->device == ZS_DEVICE_CUDA)
        return zs_cuda_check(cudaMemsetAsync(raster, value, size, zs_cuda_of(backend)->stream),
                             "clearing a picture");
#endif
    (void)backend;
    memset(raster, value, size);
    return ZS_OK;
}

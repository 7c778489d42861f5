/* Painting a list of cells into a raster of bytes, on either device. */
#ifndef ZS_RENDER_PLOT_PAINT_H
#define ZS_RENDER_PLOT_PAINT_H

#include "engine/kernels/lattice.h"
#include "zerosieve/core.h"

typedef struct zs_paint_job {
    const uint64_t *keys;
    uint64_t count;
    int dimension;
    int above, below; /* how many levels the cells lie above the raster's, or below; one of the two is 0 */
    uint32_t columns, rows;
    uint8_t *raster;
    uint8_t value;
} zs_paint_job;

/* The first column or row that a cell meets. */
ZS_INLINE uint32_t zs_paint_start(const zs_paint_job *job, uint64_t key, int axis) {
    return (uint32_t)(zs_parent_index(key, job->dimension, axis) >> job->below << job->above);
}

struct zs_backend;

/* The work may still be running when these return. The list must not be empty. */
zs_status zs_paint_cells(struct zs_backend *backend, const zs_paint_job *job);
zs_status zs_paint_all(struct zs_backend *backend, uint8_t *raster, size_t size, uint8_t value);

#ifdef ZS_HAVE_CUDA
#include <cuda_runtime_api.h>

/* Queues the work, and returns a cudaError_t. */
ZS_LINKAGE int zs_cuda_paint(cudaStream_t stream, const zs_paint_job *job);
#endif

#endif

/* The job of the kernel that paints a list of cells into a raster of bytes. */
#ifndef ZS_RENDER_PLOT_KERNELS_PAINT_H
#define ZS_RENDER_PLOT_KERNELS_PAINT_H

#include "engine/kernels/kernel.h"

typedef struct zs_paint_job {
    const uint64_t *keys;
    int dimension;
    int above, below; /* How many levels the cells lie above or below the raster's level. One of them is 0. */
    uint32_t columns, rows;
    uint8_t *raster;
    uint8_t value;
} zs_paint_job;

/* A work item paints a span of up to 32 bytes in one row of a cell. This is log2 of the span's length. */
ZS_INLINE int zs_paint_span_bits(const zs_paint_job *job) {
    return job->above < 5 ? job->above : 5;
}

/* log2 of the number of spans in a cell. */
ZS_INLINE int zs_paint_cell_bits(const zs_paint_job *job) {
    return job->above * job->dimension - zs_paint_span_bits(job);
}

#endif

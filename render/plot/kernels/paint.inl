/* The kernel that paints cells into a raster. */
#include "render/plot/kernels/paint.h"

/* The first column or row that a cell meets. */
ZS_INLINE uint32_t zs_paint_start(const zs_paint_job *job, uint64_t key, int axis) {
    return (uint32_t)(zs_parent_index(key, job->dimension, axis) >> job->below << job->above);
}

ZS_KERNEL(paint, zs_paint_job) {
    const int cell_bits = zs_paint_cell_bits(job), span_bits = zs_paint_span_bits(job);
    const uint64_t key = job->keys[item >> cell_bits];
    const uint32_t within = ((uint32_t)item & ((1u << cell_bits) - 1)) << span_bits;
    const uint32_t column = zs_paint_start(job, key, 0) + (within & ((1u << job->above) - 1));
    const uint32_t row = zs_paint_start(job, key, 1) + (within >> job->above);
    if (column >= job->columns || row >= job->rows) return;
    uint8_t *bytes = job->raster + (uint64_t)row * job->columns + column;
    if (job->below) { /* Several cells lie in one byte. */
        zs_store_shared_byte(bytes, job->value);
        return;
    }
    const uint32_t room = job->columns - column, length = room < 1u << span_bits ? room : 1u << span_bits;
    for (uint32_t i = 0; i < length; i++) bytes[i] = job->value;
}

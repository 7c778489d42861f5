/* The interpreter's entry point for the fraction of a cell that the solid fills, one cell per lane. */
#include "engine/kernels/fill.inl"

static __attribute__((HOT)) void K(fills)(const zs_evaluator *e, const zs_frame *frame, const zs_cuts *cuts,
                                          const zs_cell *parents, const uint8_t *children, size_t count,
                                          zs_fill *fills) {
    zs_stencil stencil = *e->points;
    for (size_t done = 0, size; done < count; done += size) {
        size = fit_points(&stencil, count - done < MOST_PARENTS ? count - done : MOST_PARENTS);
        flag_array child = {0};
        const NUMBER *result =
            K(run_cells)(e, frame, &stencil, parents + done, children + done, size, &child);
        const uint8_t *order = K(result_order)(e, &stencil);
        lane_array lo, hi;
        for (int v = 0; v < stencil.vectors; v++) {
            const NUMBER f = K(load)(&result[order[v]], K(symbols)(result));
            const SV(interval) fill = K(fill)(f, e->dimension, cuts, child.vectors[v] >> 3);
            lo.vectors[v] = fill.lo;
            hi.vectors[v] = fill.hi;
        }
        for (size_t i = 0; i < size; i++)
            fills[done + i] = (zs_fill){(uint32_t)(int32_t)lo.lanes[i], (uint32_t)(int32_t)hi.lanes[i]};
    }
}

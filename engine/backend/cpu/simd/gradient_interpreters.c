/* The interpreters for gradients. The build compiles this file for each instruction set and precision, and
 * defines LANE_BITS and the name of the TABLE. */
#include "engine/backend/cpu/simd/prelude.h"

#include "engine/kernels/gradients.inl"
#include "geometry/data/gradient.inl"

#define INLINE_COMMON HAS_FMA
#define SPECIALISE 0
#define OPS SVNA_OPS
#define LACKING(X)

/* Defines load and store, as slots.inl does for the other kinds. */
#define SLOTS(kind, part, zero)                                                                              \
    SVNA_INLINE lane_##kind lane_##kind##_load(const lane_##kind *from, unsigned symbols) {                  \
        lane_##kind x = {.f = lane_##part##_load(&from->f, 0), .symbols = symbols};                          \
        SVNA_UNROLL for (int k = 0; k < 3; k++) x.d[k] =                                                     \
            symbols >> k & 1 ? lane_##part##_load(&from->d[k], 0) : zero;                                    \
        return x;                                                                                            \
    }                                                                                                        \
    SVNA_INLINE void lane_##kind##_store(lane_##kind *to, lane_##kind x) {                                   \
        lane_##part##_store(&to->f, x.f);                                                                    \
        to->symbols = x.symbols;                                                                             \
        SVNA_UNROLL for (int k = 0; k < 3; k++) if (x.symbols >> k & 1)                                      \
            lane_##part##_store(&to->d[k], x.d[k]);                                                          \
    }
SLOTS(slope, value, SVNA_K(0))
SLOTS(slopes, interval, lane_interval_of(SVNA_K(0), SVNA_K(0)))

#define NUMBER lane_slope
#include "engine/backend/cpu/simd/run.inl"

static __attribute__((HOT)) void find_gradients(const zs_evaluator *e, void *const coordinates[3],
                                                size_t count, double error) {
    zs_stencil stencil = *e->points;
    for (size_t done = 0, size; done < count; done += size) {
        size = fit_points(&stencil, count - done);
        lane_array column;
        for (int axis = 0; axis < 3; axis++) {
            load_column(&stencil, (const lane_scalar *)coordinates[axis] + done, size, &column);
            for (int v = 0; v < stencil.vectors; v++)
                lane_slope_store(lane_slope_slot(e, (uint32_t)axis) + v,
                                 lane_point_operand(axis, column.vectors[v], (lane_scalar)error));
        }
        const lane_slope *result = lane_slope_run(e, &stencil);
        const uint8_t *order = lane_slope_result_order(e, &stencil);
        for (int axis = 0; axis < 3; axis++) {
            for (int v = 0; v < stencil.vectors; v++)
                column.vectors[v] = result->symbols >> axis & 1 ? result[order[v]].d[axis] : SVNA_K(0);
            memcpy((lane_scalar *)coordinates[axis] + done, column.lanes, size * sizeof(lane_scalar));
        }
    }
}

#undef NUMBER
#define NUMBER lane_slopes
#include "engine/backend/cpu/simd/run.inl"

static __attribute__((HOT)) void bound_parts(const zs_evaluator *e, const zs_frame *frame,
                                             const zs_cell *parents, const uint16_t *parts, size_t count,
                                             zs_part_bounds *bounds) {
    zs_stencil stencil = *e->points;
    for (size_t done = 0, size; done < count; done += size) {
        size = fit_points(&stencil, count - done < MOST_PARENTS ? count - done : MOST_PARENTS);
        lane_array offsets[3];
        load_parents(e, &stencil, frame, parents + done, size, offsets);
        flag_array part = {0};
        for (size_t i = 0; i < size; i++) part.lanes[i] = parts[done + i];
        for (int axis = 0; axis < 3; axis++)
            for (int v = 0; v < stencil.vectors; v++)
                lane_slopes_store(lane_slopes_slot(e, (uint32_t)axis) + v,
                                  lane_part_operand(lane_frame_axis(frame, axis), axis,
                                                    offsets[axis].vectors[v], part.vectors[v]));
        const lane_slopes *result = lane_slopes_run(e, &stencil);
        const uint8_t *order = lane_slopes_result_order(e, &stencil);
        for (size_t i = 0; i < size; i++) {
            const lane_slopes *f = &result[order[i / LANES]];
            zs_part_bounds *to = &bounds[done + i];
            to->exact_range = e->program.exact_range;
            to->f = lane_enclosure(f->f, i % LANES);
            for (int axis = 0; axis < 3; axis++) {
                const bool varies = f->symbols >> axis & 1;
                to->lo[axis] = varies ? f->d[axis].lo[i % LANES] : 0;
                to->hi[axis] = varies ? f->d[axis].hi[i % LANES] : 0;
            }
        }
    }
}

const zs_interpreter TABLE[] = {
    [ZS_KIND_SLOPE] = {.number_size = sizeof(lane_slope), .gradients = find_gradients},
    [ZS_KIND_SLOPES] = {.number_size = sizeof(lane_slopes), .bound_parts = bound_parts},
};

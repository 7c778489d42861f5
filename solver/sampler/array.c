/* Quantities that are arrays, with a value for each cell of the grid or of one face of the box. */
#include <inttypes.h>
#include <string.h>

#include "solver/sampler/sources.h"

zs_status zs_sampler_open_array(zs_sampler *sampler) {
    const uint32_t *cells = sampler->spacing.cells;
    const uint64_t all = (uint64_t)cells[0] * cells[1] * cells[2];
    const bool on_face = sampler->place >= 0 && sampler->place < ZS_BOUNDARY_SURFACE;
    const uint64_t layer = on_face ? all / cells[sampler->place / 2] : all;
    memcpy(sampler->counts, cells, sizeof sampler->counts);
    if (sampler->quantity.count == all) return ZS_OK;
    if (!on_face || sampler->quantity.count != layer)
        return ZS_FAIL(ZS_BAD_INPUT, "%s is an array of %zu values, but the %s has %" PRIu64 " cells",
                       sampler->name, sampler->quantity.count, on_face ? "face" : "grid", layer);
    sampler->counts[sampler->place / 2] = 1;
    return ZS_OK;
}

/* A NaN takes the mean of its neighbours, so that a solution, with NaN in slivers, can be used as data. */
static double value_at(const zs_sampler *sampler, uint64_t index) {
    const double *values = sampler->quantity.data;
    if (!isnan(values[index])) return values[index];
    double sum = 0, count = 0;
    for (unsigned beside = 0; beside < 27; beside++) {
        uint64_t at = 0, stride = 1;
        bool exists = true;
        for (unsigned axis = 0, steps = beside; axis < 3; stride *= sampler->counts[axis++], steps /= 3) {
            const uint64_t along = index / stride % sampler->counts[axis] + steps % 3 - 1;
            exists = exists && along < sampler->counts[axis];
            at += along * stride;
        }
        if (exists && !isnan(values[at])) {
            sum += values[at];
            count++;
        }
    }
    return count > 0 ? sum / count : NAN;
}

/* In the solid, each cell has its own value. On a boundary, the values are interpolated or extrapolated
 * linearly from the centres. */
double zs_sampler_look_up(const zs_sampler *sampler, const double *point) {
    const zs_spacing *spacing = &sampler->spacing;
    const bool linear = sampler->place != ZS_IN_THE_SOLID;
    uint64_t first = 0, strides[3] = {0}, stride = 1;
    double onward[3] = {0};
    for (int axis = 0; axis < sampler->dimension; stride *= sampler->counts[axis++]) {
        if (sampler->counts[axis] == 1) continue;
        const double along = (point[axis] - spacing->lo[axis]) / spacing->step[axis] - (linear ? 0.5 : 0);
        const uint32_t cell = (uint32_t)fmin(fmax(along, 0), sampler->counts[axis] - 1 - linear);
        first += cell * stride;
        strides[axis] = stride;
        const double from = zs_cell_point(spacing, axis, cell, 0.5);
        if (linear)
            onward[axis] = (point[axis] - from) / (zs_cell_point(spacing, axis, cell + 1, 0.5) - from);
    }
    double sum = 0;
    for (unsigned corner = 0; corner < (linear ? 8u : 1u); corner++) {
        double weight = 1;
        uint64_t offset = 0;
        for (int axis = 0; axis < 3; axis++) {
            weight *= corner >> axis & 1 ? onward[axis] : 1 - onward[axis];
            offset += (corner >> axis & 1) * strides[axis];
        }
        if (weight != 0) sum += weight * value_at(sampler, first + offset);
    }
    return sum;
}

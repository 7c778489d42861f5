/* Cuts cells at a Dirichlet surface, after Gibou, Fedkiw, Cheng and Kang (2002). A cell whose centre is
 * inside is whole. A link that meets the surface ends there and becomes a sink. The centres of the sides are
 * tested too, which finds some gaps that lie between two cell centres. */
#include "solver/cutter.h"

/* Finds the neighbour on that side. Beyond the box it returns false, and gives the cell itself. */
static bool step_to(const zs_cutter *cutter, const uint32_t cell[3], int side, uint32_t next[3]) {
    const zs_brick_matrix *matrix = &cutter->solver->domain.matrix;
    const int axis = side / 2;
    const uint32_t last = matrix->cells[axis] - 1;
    for (int k = 0; k < 3; k++) next[k] = cell[k];
    const bool wraps = cell[axis] == (side & 1 ? last : 0);
    if (wraps && !(matrix->periodic >> axis & 1)) return false;
    next[axis] = wraps ? last - cell[axis] : side & 1 ? cell[axis] + 1 : cell[axis] - 1;
    return true;
}

static void place_points(void *context, uint64_t begin, uint64_t end, ZS_UNUSED int worker) {
    zs_cutter *cutter = context;
    const size_t dimension = (size_t)cutter->dimension, each = (size_t)cutter->points_each;
    for (uint64_t i = begin; i < end; i++) {
        const uint32_t *cell = cutter->cells[i];
        double *points = cutter->points + i * each * dimension;
        for (size_t axis = 0; axis < dimension; axis++) {
            const double centre = zs_cutter_coordinate(cutter, (int)axis, cell[axis], 1);
            for (size_t n = 0; n < each; n++) points[n * dimension + axis] = centre;
        }
        for (size_t side = 0; side < 2 * dimension; side++) {
            const int axis = (int)side / 2;
            uint32_t next[3];
            step_to(cutter, cell, (int)side, next);
            points[(1 + side) * dimension + axis] =
                zs_cutter_coordinate(cutter, axis, cell[axis], side & 1 ? 2 : 0);
            points[(1 + 2 * dimension + side) * dimension + axis] =
                zs_cutter_coordinate(cutter, axis, next[axis], 1);
        }
    }
}

/* Each cell searches its own half of a link, also for a neighbour whose link ends there. */
static void list_crossings(zs_cutter *cutter) {
    const uint32_t sides = 2 * (uint32_t)cutter->dimension;
    uint32_t count = 0;
    for (uint32_t i = 0; i < cutter->count; i++) {
        const uint32_t centre = i * (uint32_t)cutter->points_each;
        const double *f = cutter->values + centre;
        cutter->first_crossing[i] = count;
        for (uint32_t side = 0; side < sides; side++)
            if (f[0] < 0 && !(f[1 + side] < 0))
                cutter->crossings[count++] = (zs_crossing){.inside = centre, .outside = centre + 1 + side};
            else if (!(f[0] < 0) && f[1 + side] < 0 && f[1 + sides + side] < 0)
                cutter->crossings[count++] = (zs_crossing){.inside = centre + 1 + side, .outside = centre};
    }
    cutter->first_crossing[cutter->count] = count;
}

static double area_across(const zs_spacing *spacing, const uint32_t cell[3], int axis) {
    const int a = (axis + 1) % 3, b = (axis + 2) % 3;
    return zs_cell_width(spacing, a, cell[a]) * zs_cell_width(spacing, b, cell[b]);
}

static zs_facet facet_at(const zs_cutter *cutter, uint64_t index, const zs_crossing *c) {
    const zs_spacing *spacing = &cutter->solver->domain.spacing;
    const uint32_t *cell = cutter->cells[index], centre = (uint32_t)index * (uint32_t)cutter->points_each;
    const bool is_own = c->inside == centre;
    const int side = (int)((is_own ? c->outside : c->inside) - centre - 1), axis = side / 2;
    uint32_t owner[3] = {cell[0], cell[1], cell[2]};
    if (!is_own) step_to(cutter, cell, side, owner);
    zs_facet facet = {.slot = zs_cutter_slot(cutter, owner), .phase = is_own ? side : side ^ 1};
    if (facet.slot == UINT64_MAX) return facet;
    const double halves = c->t * zs_cell_width(spacing, axis, cell[axis]) +
                          (is_own ? 0 : zs_cell_width(spacing, axis, owner[axis]));
    facet.area = area_across(spacing, cell, axis) / spacing->step[axis];
    facet.distance = 0.5 * halves * spacing->step[axis];
    facet.normal[axis] = facet.phase & 1 ? 1 : -1;
    for (int k = 0; k < ZS_AXES(cutter->dimension); k++) {
        const double from = cutter->points[(size_t)c->inside * cutter->dimension + k],
                     to = cutter->points[(size_t)c->outside * cutter->dimension + k];
        facet.point[k] = from + c->t * (to - from);
        facet.within[k] = zs_cell_point(spacing, k, owner[k], 0.5);
    }
    return facet;
}

static void fill_results(void *context, uint64_t begin, uint64_t end, ZS_UNUSED int worker) {
    zs_cutter *cutter = context;
    const zs_spacing *spacing = &cutter->solver->domain.spacing;
    for (uint64_t i = begin; i < end; i++) {
        const uint32_t *cell = cutter->cells[i], first = cutter->first_crossing[i],
                       count = cutter->first_crossing[i + 1] - first;
        const double *f = cutter->values + i * (uint64_t)cutter->points_each;
        zs_cut_result *result = &cutter->results[i];
        for (uint32_t k = 0; k < count; k++)
            result->facets[k] = facet_at(cutter, i, &cutter->crossings[first + k]);
        for (uint32_t k = count; k < ZS_CUT_FACETS; k++) result->facets[k].area = 0;
        result->cell = (zs_cut_cell){.centre_inside = f[0] < 0};
        if (!result->cell.centre_inside) continue;
        result->cell.slot = zs_cutter_slot(cutter, cell);
        result->cell.volume = area_across(spacing, cell, 0) * zs_cell_width(spacing, 0, cell[0]);
        for (int side = 0; side < 2 * cutter->dimension; side++)
            result->cell.open[side] = f[1 + side] < 0 ? area_across(spacing, cell, side / 2) : 0;
        for (int k = 0; k < cutter->dimension; k++)
            result->within[k] = zs_cell_point(spacing, k, cell[k], 0.5);
    }
}

zs_status zs_cut_links(zs_cutter *cutter) {
    /* A cell's points are its centre, the centres of its sides, and those of its neighbours. */
    cutter->points_each = 1 + 4 * cutter->dimension;
    return zs_cutter_run(cutter, place_points, list_crossings, fill_results);
}

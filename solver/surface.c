/* Adds the active cells to the domain: their geometry, then the quantities in them and on their facets. */
#include <string.h>

#include "base/heartbeat.h"
#include "solver/cutter.h"

enum { MOST_FACETS = ZS_CUT_BATCH * ZS_CUT_FACETS };

typedef struct batch {
    zs_cutter cutter;
    zs_cut_cell cells[ZS_CUT_BATCH];
    const zs_facet *facets[MOST_FACETS];
    zs_patch patches[MOST_FACETS];
    double points[MOST_FACETS * 3], normals[MOST_FACETS * 3], within[MOST_FACETS * 3];
    double values[MOST_FACETS], transfers[MOST_FACETS], conductivities[MOST_FACETS];
    void *sent; /* room on the device for the cells, and then the patches */
} batch;

uint64_t zs_cutter_slot(const zs_cutter *cutter, const uint32_t cell[3]) {
    const zs_solver_grid *grid = cutter->solver->grids;
    const zs_brick_cell pos = zs_pos_find(grid->keys, grid->matrix.count, cutter->dimension, cell);
    return pos.brick < grid->matrix.count && grid->stored_at[pos.brick] != ZS_NO_INDEX
               ? zs_slot_of(cutter->dimension, pos)
               : UINT64_MAX;
}

static zs_status add_cells(batch *b) {
    zs_solver *solver = b->cutter.solver;
    const size_t each = (size_t)solver->dimension;
    size_t count = 0;
    for (uint32_t i = 0; i < b->cutter.count; i++) {
        const zs_cut_result *result = &b->cutter.results[i];
        if (!(result->cell.volume > 0)) continue;
        memcpy(b->within + count * each, result->within, each * sizeof(double));
        b->cells[count++] = result->cell;
    }
    ZS_TRY(zs_sampler_evaluate(&solver->source, b->within, NULL, count, b->values));
    ZS_TRY(zs_sampler_evaluate(&solver->conductivity, b->within, NULL, count, b->conductivities));
    for (size_t i = 0; i < count; i++) {
        b->cells[i].conductivity = b->conductivities[i];
        b->cells[i].source = b->values[i] * b->cells[i].volume;
        solver->sources += b->cells[i].source;
    }
    zs_runner_upload(&solver->runner, b->sent, b->cells, count * sizeof *b->cells);
    zs_run_add_cut_cells(&solver->runner, &(zs_surface_job){.domain = solver->domain, .cells = b->sent},
                         count);
    return solver->runner.status;
}

/* A link that ends on the surface does not give its normal, so that is found by central differences of f.
 * Where those are zero or not finite, the link's direction is kept. */
static zs_status find_normals(batch *b, size_t count) {
    zs_cutter *cutter = &b->cutter;
    const size_t each = (size_t)cutter->dimension;
    const double *steps = cutter->solver->domain.spacing.step;
    for (size_t i = 0; i < count * 2 * each; i++) {
        const size_t side = i % (2 * each);
        memcpy(cutter->trials + i * each, b->points + i / (2 * each) * each, each * sizeof(double));
        cutter->trials[i * each + side / 2] += (side & 1 ? 0x1p-8 : -0x1p-8) * steps[side / 2];
    }
    ZS_TRY(zs_engine_evaluate_solid(cutter->solver->shape, cutter->trials, count * 2 * each,
                                    cutter->trial_values));
    for (size_t i = 0; i < count; i++) {
        const double *f = cutter->trial_values + i * 2 * each;
        double slope[3] = {0};
        for (size_t k = 0; k < each; k++) slope[k] = (f[2 * k + 1] - f[2 * k]) / steps[k];
        const double length = hypot(hypot(slope[0], slope[1]), slope[2]);
        for (size_t k = 0; k < each && length > 0 && isfinite(length); k++)
            b->normals[i * each + k] = slope[k] / length;
    }
    return ZS_OK;
}

static zs_status sample_facets(batch *b, size_t *count) {
    zs_solver *solver = b->cutter.solver;
    zs_border *border = &solver->borders[ZS_BOUNDARY_SURFACE];
    const size_t each = (size_t)solver->dimension;
    for (uint32_t i = 0; i < b->cutter.count; i++)
        for (int k = 0; k < ZS_CUT_FACETS; k++) {
            const zs_facet *facet = &b->cutter.results[i].facets[k];
            if (!(facet->area > 0)) continue;
            for (size_t axis = 0, at = *count * each; axis < each; axis++, at++) {
                b->points[at] = facet->point[axis];
                b->normals[at] = facet->normal[axis];
                b->within[at] = facet->within[axis];
            }
            b->facets[(*count)++] = facet;
        }
    if (border->kind == ZS_CONDITION_DIRICHLET &&
        (border->value.degree || border->value.quantity.kind == ZS_QUANTITY_CALLBACK))
        ZS_TRY(find_normals(b, *count));
    ZS_TRY(zs_sampler_evaluate(&border->value, b->points, b->normals, *count, b->values));
    ZS_TRY(zs_sampler_evaluate(&border->transfer, b->points, b->normals, *count, b->transfers));
    return zs_sampler_evaluate(&solver->conductivity, b->within, NULL, *count, b->conductivities);
}

static zs_status add_patches(batch *b) {
    zs_solver *solver = b->cutter.solver;
    const bool dirichlet = solver->borders[ZS_BOUNDARY_SURFACE].kind == ZS_CONDITION_DIRICHLET;
    size_t facets = 0, count = 0;
    ZS_TRY(sample_facets(b, &facets));
    for (size_t i = 0; i < facets; i++) {
        const zs_facet *facet = b->facets[i];
        const zs_exchange exchange = zs_exchange_of(dirichlet, facet->area, facet->distance,
                                                    b->conductivities[i], b->transfers[i], b->values[i]);
        if (dirichlet || !count || b->patches[count - 1].slot != facet->slot)
            b->patches[count++] = (zs_patch){.slot = facet->slot, .phase = facet->phase};
        zs_patch *patch = &b->patches[count - 1];
        for (int axis = 0; axis < 3; axis++)
            patch->sinks[axis] += exchange.sink * facet->normal[axis] * facet->normal[axis];
        patch->supply += exchange.supply;
        solver->has_surface = true;
        solver->has_flux_surface |= exchange.sink == 0;
        solver->surface_sinks += exchange.sink;
        solver->surface_supply += exchange.supply;
        solver->surface_sizes[zs_pos_of(solver->dimension, facet->slot).brick] += fabs(exchange.supply);
        solver->info.areas[ZS_BOUNDARY_SURFACE] += dirichlet ? NAN : facet->area * zs_cell_volume(solver);
    }
    zs_runner_upload(&solver->runner, b->sent, b->patches, count * sizeof *b->patches);
    zs_surface_job job = {.domain = solver->domain, .patches = b->sent};
    for (; job.phase < (dirichlet ? 2 * solver->dimension : 1); job.phase++)
        zs_run_add_patches(&solver->runner, &job, count);
    return solver->runner.status;
}

static zs_status add_batch(batch *b, const zs_cell *cells, uint64_t count) {
    zs_cutter *cutter = &b->cutter;
    const zs_solver *solver = cutter->solver;
    cutter->count = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t at[3];
        zs_cell_coordinates(cells[i], solver->dimension, at);
        bool in_the_box = true;
        for (int axis = 0; axis < 3; axis++) {
            cutter->cells[cutter->count][axis] = (uint32_t)at[axis];
            in_the_box &= at[axis] < solver->info.counts[axis];
        }
        cutter->count += in_the_box;
    }
    ZS_TRY(solver->borders[ZS_BOUNDARY_SURFACE].kind == ZS_CONDITION_DIRICHLET ? zs_cut_links(cutter)
                                                                               : zs_cut_volumes(cutter));
    ZS_TRY(add_cells(b));
    ZS_TRY(add_patches(b));
    return zs_heartbeat();
}

zs_status zs_solver_cut(zs_solver *solver) {
    static const double generic[3] = {0.831, 0.577, 0.673};
    if (!solver->active_count) return ZS_OK;
    solver->surface_sizes = calloc(solver->domain.matrix.count, sizeof *solver->surface_sizes);
    batch *b = solver->surface_sizes ? malloc(sizeof *b) : NULL;
    if (!b) return ZS_FAIL_MEMORY();
    b->cutter.solver = solver;
    b->cutter.dimension = solver->dimension;
    const double ulp = solver->shape->options.precision == ZS_PRECISION_F32 ? 0x1p-23 : 0x1p-52;
    for (int axis = 0; axis < ZS_AXES(solver->dimension); axis++) {
        const double step = solver->info.spacing[axis],
                     seen = 16 * ulp * zs_grid_magnitude(&solver->engine->grid, axis);
        b->cutter.nudges[axis] = generic[axis] * fmin(fmax(0x1p-26 * step, seen), step / 64);
    }
    const uint64_t total = solver->active_count, most = total < ZS_CUT_BATCH ? total : ZS_CUT_BATCH;
    b->sent = zs_runner_take(&solver->runner, most, ZS_CUT_FACETS * sizeof(zs_patch));
    zs_status status = solver->runner.status;
    for (uint64_t done = 0; done < total && status == ZS_OK; done += most)
        status = add_batch(b, solver->active + done, total - done < most ? total - done : most);
    zs_runner_give(&solver->runner, b->sent);
    free(b);
    return status;
}

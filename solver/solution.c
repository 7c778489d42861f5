/* Solving from start to end, and reading the result. */
#include "solver/solution.h"

#include <inttypes.h>
#include <string.h>

#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "solver/solver.h"

/* The surface's flux is not stored. The equations conserve heat, so it is what balances the other fluxes. */
static void find_inflows(zs_solver *solver) {
    double entered = solver->sources, *inflows = solver->info.inflows;
    for (int face = 0; face < 2 * solver->dimension; face++) {
        zs_border *border = &solver->borders[face];
        border->job.u = solver->grids->u;
        entered += inflows[face] = zs_run_face_flow(&solver->runner, &border->job, border->items).sum[0];
    }
    inflows[ZS_BOUNDARY_SURFACE] = solver->surface_sinks > 0 ? -entered : solver->surface_supply;
    for (int place = 0; place < ZS_BOUNDARIES; place++) inflows[place] *= zs_cell_volume(solver);
}

static zs_reduction range_of(zs_solver *solver, double *vector, bool centres_only) {
    const zs_parts_job job = {solver->domain, .vector = vector, .centres_only = centres_only};
    return zs_run_value_range(&solver->runner, &job,
                              zs_slots_in(&solver->runner, solver->domain.matrix.count));
}

static zs_status summarise(zs_solver *solver) {
    zs_solution_info *info = &solver->info;
    const zs_solver_grid *grid = solver->grids;
    if (solver->options.exact) {
        zs_solver_sample(solver, &solver->exact, ZS_AS_EXACT, grid->b);
        ZS_TRY(zs_solver_remove_means(solver, grid->b, true));
        const zs_reduction errors = range_of(solver, grid->b, true);
        if (errors.sum[0] > 0) info->max_error = fmax(-errors.least, errors.most) + 0;
    }
    const zs_reduction range = range_of(solver, grid->u, false);
    zs_run_hide_slivers(&solver->runner, &(zs_parts_job){solver->domain, .vector = grid->u},
                        zs_slots_in(&solver->runner, grid->matrix.stored));
    ZS_TRY(solver->runner.status);
    if (range.sum[0] == 0)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "there is nothing to solve on: the solid is smaller than a cell of level %d",
                       info->level);
    info->least = range.least;
    info->greatest = range.most;
    info->mean = range.sum[1] / range.sum[0];
    return solver->runner.backend->ops->finish(solver->runner.backend);
}

static zs_status solve(zs_solver *solver, const zs_solve_options *options) {
    const zs_backend *backend = solver->engine->backend;
    ZS_TRY(zs_engine_set_on_jumps(solver->engine, true));
    const double start = zs_backend_work_ms(backend);
    ZS_TRY(zs_solver_prepare(solver, options));
    solver->info.assembly_ms = zs_backend_work_ms(backend) - start;
    ZS_TRY(zs_solver_iterate(solver));
    find_inflows(solver);
    ZS_TRY(zs_solver_remove_means(solver, solver->grids->u, false));
    solver->info.ms = zs_backend_work_ms(backend) - start;
    return summarise(solver);
}

static void take_over(zs_solution *solution, zs_solver *solver) {
    zs_solver_grid *grid = solver->grids;
    *solution = (zs_solution){.info = solver->info,
                              .spacing = solver->domain.spacing,
                              .backend = solver->engine->backend,
                              .shape = solver->shape,
                              .bricks = grid->matrix.count,
                              .keys = grid->keys,
                              .inputs = solver->inputs,
                              .device_keys = zs_runner_detach(&solver->runner, grid->matrix.keys),
                              .u = zs_runner_detach(&solver->runner, grid->u)};
    solution->info.residuals = solver->residuals.items;
    solution->caption = zs_caption_of("approximate solution", solution->info.level, ZS_ROUNDING_NATIVE);
    memcpy(solution->stats, solver->stats, sizeof solution->stats);
    solution->backend->references++;
    solver->shape = NULL;
    solver->residuals.items = NULL;
    grid->keys = NULL;
    solver->inputs = (zs_input_files){0};
}

zs_status zs_solution_create(zs_solution **out, zs_engine *engine, const zs_solve_options *options) {
    if (out) *out = NULL;
    if (!out || !engine) return ZS_FAIL(ZS_BAD_INPUT, "zs_solution_create was given NULL");
    ZS_FPENV_SCOPE;
    ZS_BACKEND_SCOPE(engine->backend);
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, engine->grid.level,
                       engine->grid.level);
    zs_solver *solver = calloc(1, sizeof *solver);
    if (!solver) return ZS_FAIL_MEMORY();
    solver->engine = engine;
    zs_status status = zs_engine_clear_on_jumps(engine, solve(solver, options));
    if (status == ZS_OK && !(*out = malloc(sizeof **out))) status = ZS_FAIL_MEMORY();
    if (status == ZS_OK) take_over(*out, solver);
    zs_solver_release(solver);
    free(solver);
    return status;
}

void zs_solution_destroy(zs_solution *solution) {
    if (!solution) return;
    zs_memory_give(solution->backend, &solution->u);
    zs_memory_give(solution->backend, &solution->device_keys);
    zs_backend_drop(solution->backend);
    zs_engine_destroy(solution->shape);
    zs_input_files_release(&solution->inputs);
    free(solution->keys);
    free(solution->copy);
    free((void *)solution->info.residuals);
    free((void *)solution->picture.pixels);
    free(solution);
}

const zs_solution_info *zs_solution_get_info(const zs_solution *solution) {
    return solution ? &solution->info : NULL;
}

const zs_level_stats *zs_solution_level_stats(const zs_solution *solution, int level) {
    return solution && level >= 0 && level <= solution->info.level ? &solution->stats[level] : NULL;
}

zs_status zs_solution_fetch(zs_solution *solution) {
    const size_t bytes =
        (size_t)solution->bricks * (size_t)zs_brick_cells(solution->info.dimension) * sizeof(double);
    const void *host = NULL;
    ZS_TRY(zs_memory_on_host(solution->backend, solution->u, bytes, &solution->copy, &host));
    solution->host_u = host;
    return ZS_OK;
}

static zs_status read_window(zs_solution *solution, const uint64_t first[3], const uint64_t counts[3],
                             double *values, bool to_host) {
    if (!solution || !values || !first != !counts)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "the solution, the room for its values, or one of first and counts is NULL");
    const bool on_gpu = !solution->backend->can.host_memory;
    if (!to_host && !solution->backend->can.lends_memory)
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "the solution was not made on CUDA, so it is not in GPU memory that you can use");
    zs_window_job job = {solution->device_keys.data, solution->bricks, .u = solution->u.data,
                         .values = values};
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t all = solution->info.counts[axis];
        job.first[axis] = first ? first[axis] : 0;
        job.counts[axis] = counts ? counts[axis] : all;
        cells *= (double)job.counts[axis];
        if (job.first[axis] > all || job.counts[axis] > all - job.first[axis])
            return ZS_FAIL(ZS_BAD_INPUT,
                           "%" PRIu64 " cells from cell %" PRIu64 " on reach past the %" PRIu64 " along %c",
                           job.counts[axis], job.first[axis], all, 'x' + axis);
    }
    if (cells > 0x1p38) return ZS_FAIL(ZS_LIMIT, "%.3g cells are too many to read at once", cells);
    ZS_BACKEND_SCOPE(solution->backend);
    zs_runner runner = {.backend = solution->backend, .dimension = solution->backend->dimension};
    if (to_host && on_gpu) job.values = zs_runner_take(&runner, (uint64_t)cells, sizeof *values);
    zs_run_read_window(&runner, &job, (uint64_t)cells);
    if (to_host && on_gpu) zs_runner_download(&runner, values, job.values, (size_t)cells * sizeof *values);
    if (runner.status == ZS_OK) runner.status = solution->backend->ops->finish(solution->backend);
    zs_runner_release(&runner);
    return runner.status;
}

zs_status zs_solution_read(zs_solution *solution, const uint64_t first[3], const uint64_t counts[3],
                           double *values) {
    return read_window(solution, first, counts, values, true);
}

zs_status zs_solution_read_device(zs_solution *solution, const uint64_t first[3], const uint64_t counts[3],
                                  double *values) {
    return read_window(solution, first, counts, values, false);
}

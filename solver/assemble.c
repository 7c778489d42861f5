/* Assembles the finest grid's equations: the cells proven inside, then the surface, then the box's faces. */
#include "solver/solver.h"

/* Samples per batch: as many as stay in a CPU's caches, or as fill a GPU. */
enum { CPU_BATCH = 1 << 17, GPU_BATCH = 1 << 22 };

static bool is_large(const zs_solver *solver) {
    return zs_slots_in(&solver->runner, solver->domain.matrix.count) >= 1 << 24;
}

static zs_samples take_samples(zs_runner *runner, uint64_t count) {
    zs_samples samples = {.points =
                              zs_runner_take(runner, count * (uint64_t)runner->dimension, sizeof(double))};
    samples.values = zs_runner_take(runner, count, sizeof(double));
    samples.wanted = zs_runner_take(runner, count, 1);
    return samples;
}

static void give_samples(zs_runner *runner, zs_samples samples) {
    zs_runner_give(runner, samples.points);
    zs_runner_give(runner, samples.values);
    zs_runner_give(runner, samples.wanted);
}

double zs_solver_sample(zs_solver *solver, zs_sampler *sampler, zs_use use, double *to) {
    zs_runner *runner = &solver->runner;
    const uint64_t slots = zs_slots_in(runner, solver->domain.matrix.count);
    zs_centres_job job = {.domain = solver->domain,
                          .number = sampler->quantity.number,
                          .use = use,
                          .to = to,
                          .u = solver->grids->u};
    if (zs_sampler_is_constant(sampler)) return zs_run_store_samples(runner, &job, slots).sum[0];
    const uint64_t most = runner->backend->can.host_memory ? CPU_BATCH : GPU_BATCH,
                   batch = slots < most ? slots : most;
    job.samples = take_samples(runner, batch);
    double sum = 0;
    for (; job.first < slots; job.first += batch) {
        const uint64_t count = slots - job.first < batch ? slots - job.first : batch;
        zs_run_centre_points(runner, &job, count);
        zs_sampler_run(sampler, runner, job.samples, count, is_large(solver));
        sum += zs_run_store_samples(runner, &job, count).sum[0];
    }
    give_samples(runner, job.samples);
    return sum;
}

/* Uploads the list of the bricks on a face of the box. Returns how many cells they have on that face. */
static uint64_t send_face_bricks(zs_solver *solver, int face, const uint32_t **sent) {
    const zs_solver_grid *grid = solver->grids;
    const int dimension = solver->dimension;
    uint32_t layer[3] = {0}, all[3] = {0}, count = 0, *bricks = malloc(grid->matrix.stored * sizeof *bricks);
    if (!bricks) {
        if (solver->runner.status == ZS_OK) solver->runner.status = ZS_FAIL_MEMORY();
        return 0;
    }
    layer[face / 2] = face & 1 ? (grid->matrix.cells[face / 2] - 1) >> zs_brick_bits(dimension) : 0;
    all[face / 2] = dimension == 3 ? (1u << 21) - 1 : UINT32_MAX;
    const uint64_t wanted = zs_key_at(dimension, layer), mask = zs_key_at(dimension, all);
    for (uint32_t i = 0; i < grid->matrix.count; i++)
        if ((grid->keys[i] & mask) == wanted) bricks[count++] = i;
    *sent = zs_runner_send(&solver->runner, bricks, count, sizeof *bricks);
    free(bricks);
    return zs_slots_in(&solver->runner, count) >> zs_brick_bits(dimension);
}

static void add_face(zs_solver *solver, int face) {
    zs_runner *runner = &solver->runner;
    zs_border *border = &solver->borders[face];
    zs_face_job *job = &border->job;
    if (border->kind == ZS_CONDITION_PERIODIC) return;
    *job = (zs_face_job){
        .domain = solver->domain, .face = face, .dirichlet = border->kind == ZS_CONDITION_DIRICHLET};
    const uint64_t items = border->items = send_face_bricks(solver, face, &job->bricks);
    job->exchanges = zs_runner_take(runner, items, sizeof *job->exchanges);
    job->samples = take_samples(runner, items);
    zs_run_face_points(runner, job, items);
    zs_sampler_run(&border->value, runner, job->samples, items, is_large(solver));
    if (border->kind == ZS_CONDITION_ROBIN) {
        zs_samples transfers = job->samples;
        job->transfers = transfers.values = zs_runner_take(runner, items, sizeof(double));
        zs_sampler_run(&border->transfer, runner, transfers, items, is_large(solver));
    }
    const zs_reduction sums = zs_run_apply_face(runner, job, items);
    solver->info.areas[face] = sums.sum[0] * zs_cell_volume(solver);
    solver->sinks += sums.sum[1];
    give_samples(runner, job->samples);
    zs_runner_give(runner, job->transfers);
}

static void make_domain(zs_solver *solver) {
    zs_runner *runner = &solver->runner;
    zs_solver_grid *grid = solver->grids;
    zs_solver_domain *domain = &solver->domain;
    const bool constant = zs_sampler_is_constant(&solver->conductivity);
    domain->conductivity = constant ? solver->conductivity.quantity.number : 1;
    for (int axis = 0; axis < solver->dimension; axis++)
        grid->matrix.weights[axis] =
            domain->conductivity / (domain->spacing.step[axis] * domain->spacing.step[axis]);
    zs_solver_grid_allocate(grid, runner);
    solver->grid_count = 1;
    domain->matrix = grid->matrix;
    domain->b = grid->b;
    domain->volumes = zs_runner_take(runner, zs_slots_in(runner, grid->matrix.stored), sizeof(double));
    if (!constant) domain->conductivities = zs_runner_vector(runner, grid->matrix.count);
    zs_run_start_cells(runner, domain, zs_slots_in(runner, grid->matrix.stored));
}

zs_status zs_solver_assemble(zs_solver *solver) {
    zs_runner *runner = &solver->runner;
    zs_solver_domain *domain = &solver->domain;
    make_domain(solver);
    if (domain->conductivities)
        zs_solver_sample(solver, &solver->conductivity, ZS_AS_CONDUCTIVITY, domain->conductivities);
    solver->sources = zs_solver_sample(solver, &solver->source, ZS_AS_SOURCE, domain->b);
    ZS_TRY(runner->status);
    ZS_TRY(zs_solver_cut(solver));
    for (int face = 0; face < 2 * solver->dimension; face++) add_face(solver, face);
    const uint64_t stored = zs_slots_in(runner, domain->matrix.stored);
    zs_run_make_links(runner, domain, stored);
    const zs_reduction rows = zs_run_drop_isolated(runner, domain, stored);
    zs_runner_give(runner, domain->conductivities);
    domain->conductivities = NULL;
    ZS_TRY(runner->status);
    solver->info.unknowns = (uint64_t)rows.sum[0] + zs_slots_in(runner, domain->matrix.count) - stored;
    if (!solver->info.unknowns)
        return ZS_FAIL(
            ZS_BAD_INPUT,
            "there is nothing to solve on: the solid is empty, or thinner than the cells of level %d",
            solver->info.level);
    if (!(rows.sum[1] < 1e200) || domain->matrix.uniform_diagonal < 1e-200)
        return ZS_FAIL(
            ZS_LIMIT,
            "the conductivity or a transfer coefficient is too large or too small for f64; use other units");
    return ZS_OK;
}

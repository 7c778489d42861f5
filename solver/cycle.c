/* V-cycles, full multigrid and conjugate gradients, and when to stop. */
#include "base/heartbeat.h"
#include "solver/solver.h"

enum { PATIENCE = 10 /* cycles without progress */, FEW_BRICKS = 64 };
#define MOST_ROUNDING 1e-4 /* as a relative residual */

static uint64_t runs_of(const zs_solver *solver, int depth) {
    return zs_slots_in(&solver->runner, solver->grids[depth].matrix.count) /
           (uint64_t)solver->runner.backend->can.run_length;
}

void zs_solver_smooth(zs_solver *solver, int depth, double *u, const double *b, int sweeps) {
    /* Over-relaxing smooths better, and the more so the more axes are halved (Yavneh, 1996). */
    static const double relaxations[] = {1, 1.05, 1.17, 1.26};
    const zs_brick_matrix *matrix = &solver->grids[depth].matrix;
    zs_sweep_job job = {*matrix, .u = u, .b = b,
                        .relaxation = relaxations[__builtin_popcount(matrix->halved)]};
    for (int half = 0; half < 2 * sweeps; half++) {
        job.colour = half % 2;
        zs_run_relax(&solver->runner, &job, runs_of(solver, depth) / 2);
    }
}

/* Restricts into the next coarser grid's b, or interpolates from its u. */
static void transfer(zs_solver *solver, zs_kernel_id kernel, int depth, double *u, const double *b,
                     bool is_solution) {
    const zs_solver_grid *fine = &solver->grids[depth], *coarse = fine + 1;
    const zs_transfer_job job = {
        fine->matrix, coarse->matrix, u, kernel == ZS_KERNEL_restriction ? coarse->b : coarse->u, b,
        is_solution};
    const uint64_t runs = runs_of(solver, depth) >> __builtin_popcount(fine->matrix.halved | 1);
    zs_runner_launch(&solver->runner, (zs_launch){.kernel = kernel, .job = &job, .items = runs});
}

static void solve_coarsest(zs_solver *solver) {
    zs_runner *runner = &solver->runner;
    zs_network *network = solver->network;
    const zs_solver_grid *grid = &solver->grids[solver->grid_count - 1];
    zs_runner_download(runner, network->vector, grid->b, network->slot_count * sizeof(double));
    if (runner->status == ZS_OK) runner->status = zs_network_solve(network);
    zs_runner_upload(runner, grid->u, network->vector, network->slot_count * sizeof(double));
}

static void clear(zs_solver *solver, int depth, double *vector) {
    zs_runner_fill(&solver->runner, vector, zs_slots_in(&solver->runner, solver->grids[depth].matrix.count),
                   0);
}

static void v_cycle(zs_solver *solver, int depth, double *u, const double *b) {
    const zs_solver_grid *coarse = &solver->grids[depth + 1];
    /* Sweeps before and after the correction. A sweep smooths less if only one axis is halved. A small grid
     * is mostly boundary, where interpolation is worst, and extra sweeps on it cost almost nothing. */
    const zs_brick_matrix *matrix = &solver->grids[depth].matrix;
    const int sweeps = __builtin_popcount(matrix->halved) == 1 || matrix->count <= FEW_BRICKS ? 3 : 2;
    zs_solver_smooth(solver, depth, u, b, sweeps);
    transfer(solver, ZS_KERNEL_restriction, depth, u, b, false);
    if (depth + 2 == solver->grid_count) {
        solve_coarsest(solver);
    } else {
        clear(solver, depth + 1, coarse->u);
        /* Each grid misplaces the boundary a little. A second visit from the finest grid keeps these errors
         * from adding up. */
        for (int visit = 0; visit < (depth ? 1 : 2); visit++)
            v_cycle(solver, depth + 1, coarse->u, coarse->b);
    }
    transfer(solver, ZS_KERNEL_interpolate, depth, u, b, false);
    zs_solver_smooth(solver, depth, u, b, sweeps);
}

/* Full multigrid: each grid starts from the solution of the next coarser one. */
static void full_cycle(zs_solver *solver) {
    zs_solver_grid *grids = solver->grids;
    for (int depth = 0; depth + 1 < solver->grid_count; depth++)
        transfer(solver, ZS_KERNEL_restriction, depth, NULL, grids[depth].b, true);
    solve_coarsest(solver);
    for (int depth = solver->grid_count - 1; depth--;) {
        transfer(solver, ZS_KERNEL_interpolate, depth, grids[depth].u, grids[depth].b, true);
        v_cycle(solver, depth, grids[depth].u, grids[depth].b);
    }
}

/* Flexible conjugate gradients (Notay, 2000), since a cycle is neither symmetric nor quite linear. The
 * residual is worked out afresh after each step, so the one that is tested is the true one. */
typedef struct krylov {
    double *residual, *correction, *direction, *product;
    double energy; /* p . A p of the last direction; 0 before the first */
} krylov;

static void krylov_step(zs_solver *solver, krylov *k) {
    zs_runner *runner = &solver->runner;
    const uint64_t runs = runs_of(solver, 0);
    clear(solver, 0, k->correction);
    v_cycle(solver, 0, k->correction, k->residual);
    const double beta =
        k->energy > 0
            ? -zs_run_dot(runner, &(zs_vector_job){.to = k->correction, .from = k->product}, runs).sum[0] /
                  k->energy
            : 0;
    zs_run_combine(runner, &(zs_vector_job){k->direction, k->correction, beta, 1}, runs);
    const zs_reduction sums = zs_run_product(
        runner, &(zs_sweep_job){solver->grids->matrix, k->direction, k->product, .b = k->residual}, runs);
    k->energy = sums.sum[0];
    if (k->energy != 0)
        zs_run_combine(runner, &(zs_vector_job){solver->grids->u, k->direction, 1, sums.sum[1] / k->energy},
                       runs);
}

static double residual_norm(zs_solver *solver, double *out) {
    const zs_solver_grid *grid = solver->grids;
    const zs_reduction norms = zs_run_residual(
        &solver->runner, &(zs_sweep_job){grid->matrix, grid->u, out, .b = grid->b}, runs_of(solver, 0));
    if (isnan(norms.sum[0]) || (norms.most > 0 && norms.sum[1] == 0)) return NAN;
    return solver->options.norm == ZS_NORM_L1   ? norms.sum[0]
           : solver->options.norm == ZS_NORM_L2 ? sqrt(norms.sum[1])
                                                : norms.most;
}

/* A small residual is not enough: where u is far from 0 or k varies much, b is large beside the heat that
 * flows, so that heat must balance too. With the default tolerance, the solve is also done once only rounding
 * error is left, since the residual that rounding leaves grows with the grid. */
static bool is_done(zs_solver *solver, double before) {
    const double residual = solver->info.residual, tolerance = solver->options.tolerance;
    const bool stalled = solver->may_stall && residual > before / 2 && residual < MOST_ROUNDING;
    if (!(residual <= tolerance || stalled)) return false;
    const zs_solver_grid *grid = solver->grids;
    const zs_reduction heat = zs_run_balance(
        &solver->runner, &(zs_sweep_job){grid->matrix, grid->u, .b = grid->b}, runs_of(solver, 0));
    return heat.sum[0] <= (residual <= tolerance ? sqrt(tolerance) * heat.sum[1] : 0);
}

static zs_status check_progress(const zs_solver *solver, double best, int best_cycle) {
    const zs_solution_info *info = &solver->info;
    const double tolerance = solver->options.tolerance;
    const char *advice =
        info->method == ZS_SOLVE_CONJUGATE_GRADIENTS ? "" : "; conjugate gradients may do better";
    if (!(info->residual < 1e12))
        return ZS_FAIL(ZS_LIMIT,
                       "the solver did not converge: the relative residual grew to %.3g in %d cycles%s",
                       info->residual, info->cycles, advice);
    const bool stalls = info->cycles - best_cycle >= PATIENCE && best < MOST_ROUNDING,
               ends = (uint64_t)info->cycles >= solver->options.max_cycles;
    if ((stalls || ends) && info->residual <= tolerance)
        return ZS_FAIL(
            ZS_LIMIT,
            "the solver did not converge: the relative residual is %.3g, but after %d cycles the heat "
            "that enters the cells does not yet balance what leaves%s",
            info->residual, info->cycles, advice);
    if (stalls)
        return ZS_FAIL(ZS_LIMIT,
                       "the solver did not converge to the tolerance of %.3g: the relative residual stalls "
                       "at %.3g after %d cycles, "
                       "most likely at the rounding error of u; give a larger tolerance",
                       tolerance, best, best_cycle);
    if (ends)
        return ZS_FAIL(ZS_LIMIT,
                       "the solver did not converge to the tolerance of %.3g: the relative residual is %.3g "
                       "at the limit of %d cycle%s%s",
                       tolerance, info->residual, info->cycles, info->cycles == 1 ? "" : "s", advice);
    const double share = fmin(fmax(log(info->residual) / log(tolerance), 0), 1);
    return zs_heartbeat_report((zs_progress){info->level, info->level, (uint64_t)(1000 * share), 1000});
}

zs_status zs_solver_iterate(zs_solver *solver) {
    zs_runner *runner = &solver->runner;
    zs_solution_info *info = &solver->info;
    const zs_solver_grid *grid = solver->grids;
    const bool simple = !solver->has_surface && zs_sampler_is_constant(&solver->conductivity);
    info->method = solver->options.method != ZS_SOLVE_AUTO ? solver->options.method
                   : simple                                ? ZS_SOLVE_FULL_MULTIGRID
                                                           : ZS_SOLVE_CONJUGATE_GRADIENTS;
    krylov k = {0};
    if (info->method == ZS_SOLVE_CONJUGATE_GRADIENTS) {
        k.residual = zs_runner_vector(runner, grid->matrix.count);
        k.correction = zs_runner_vector(runner, grid->matrix.count);
        k.direction = zs_runner_vector(runner, grid->matrix.count);
        k.product = zs_runner_vector(runner, grid->matrix.count);
    }
    const double first = residual_norm(solver, k.residual);
    ZS_TRY(runner->status);
    if (!isfinite(first))
        return ZS_FAIL(
            ZS_LIMIT,
            "the source or the boundary values are too large or too small for f64; use other units");
    double best = 1;
    for (int best_cycle = 0; first > 0;) {
        if (info->cycles == 0 && info->method != ZS_SOLVE_V_CYCLES)
            full_cycle(solver);
        else if (k.residual)
            krylov_step(solver, &k);
        else
            v_cycle(solver, 0, grid->u, grid->b);
        const double before = info->cycles ? info->residual : 1;
        info->residual = residual_norm(solver, k.residual) / first;
        info->cycles++;
        const bool done = is_done(solver, before);
        ZS_TRY(runner->status);
        ZS_TRY(ZS_PUSH(solver->residuals, info->residual));
        if (done) break;
        if (info->residual < 0.8 * best) {
            best = info->residual;
            best_cycle = info->cycles;
        }
        ZS_TRY(check_progress(solver, best, best_cycle));
    }
    zs_runner_give(runner, k.residual);
    zs_runner_give(runner, k.correction);
    zs_runner_give(runner, k.direction);
    zs_runner_give(runner, k.product);
    return ZS_OK;
}

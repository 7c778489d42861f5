/* smoother_speed [LEVEL [cpu|cuda]]: the solver's sweeps on a whole cube, beside a plain copy of one of its
 * vectors.
 *
 * An over-relaxed red-black sweep must move four vectors: it reads u for each colour, reads b and writes u.
 * The coefficients along the box's faces and the table of bricks are not counted. The copy moves two. */
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/fpenv.h"
#include "solver/solver.h"
#ifdef ZS_HAVE_CUDA
#include "engine/backend/cuda/gpu.h"
#endif

enum { TRIALS = 11, TURNS = 4 };

static zs_status copy(zs_solver *solver, double *to, const double *from, size_t bytes) {
#ifdef ZS_HAVE_CUDA
    zs_backend *backend = solver->engine->backend;
    if (backend->device == ZS_DEVICE_CUDA)
        return zs_cuda_check(
            cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, zs_cuda_of(backend)->stream),
            "copying");
#endif
    (void)solver;
    memcpy(to, from, bytes);
    return ZS_OK;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static zs_status measure(zs_solver *solver) {
    zs_backend *backend = solver->engine->backend;
    const zs_solver_grid *grid = solver->grids;
    const size_t bytes = solver->info.unknowns * sizeof(double);
    double *spare = zs_runner_vector(&solver->runner, grid->matrix.count), times[2][TRIALS];
    ZS_TRY(solver->runner.status);
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        ZS_TRY(backend->ops->finish(backend));
        const double start = zs_now_ms();
        if (trial % 2) zs_solver_smooth(solver, 0, grid->u, grid->b, TURNS);
        for (int turn = 0; turn < TURNS && trial % 2 == 0; turn++)
            ZS_TRY(copy(solver, spare, grid->u, bytes));
        ZS_TRY(backend->ops->finish(backend));
        times[trial % 2][trial / 2] = (zs_now_ms() - start) / TURNS;
    }
    for (int k = 0; k < 2; k++) qsort(times[k], TRIALS, sizeof(double), compare_times);
    const double copy_ms = times[0][TRIALS / 2], sweep_ms = times[1][TRIALS / 2];
    printf("%s, level %d, medians of %d\ncopy   %8.3f ms %8.1f GB/s\nsweep  %8.3f ms %8.1f GB/s, %.1f%% of "
           "the copy's\n",
           backend->name, solver->info.level, TRIALS, copy_ms, 2e-6 * (double)bytes / copy_ms, sweep_ms,
           4e-6 * (double)bytes / sweep_ms, 200 * copy_ms / sweep_ms);
    return solver->runner.status;
}

/* It solves first, so that the vectors hold real numbers. */
static zs_status run(zs_solver *solver) {
    ZS_FPENV_SCOPE;
    ZS_BACKEND_SCOPE(solver->engine->backend);
    zs_solve_options options = zs_default_solve_options();
    options.source = zs_quantity_number(1);
    zs_status status = zs_solver_prepare(solver, &options);
    if (status == ZS_OK) status = zs_solver_iterate(solver);
    if (status == ZS_OK) status = measure(solver);
    zs_solver_release(solver);
    return status;
}

int main(int argc, char **argv) {
    zs_options options = zs_default_options();
    options.dimension = 3, options.level = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 9;
    options.device = argc > 2 && strcmp(argv[2], "cpu") == 0 ? ZS_DEVICE_CPU : ZS_DEVICE_CUDA;
    static zs_solver solver;
    zs_model *model = NULL;
    zs_status status = zs_model_parse(&model, "-1", 2, NULL);
    if (status == ZS_OK) status = zs_engine_create(&solver.engine, model, &options);
    if (status == ZS_OK) status = run(&solver);
    if (status != ZS_OK) (void)fprintf(stderr, "%s\n", zs_error_message());
    zs_engine_destroy(solver.engine);
    zs_model_destroy(model);
    return status != ZS_OK;
}

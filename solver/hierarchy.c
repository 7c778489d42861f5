/* Builds the coarser grids. They are bricks on the device while they are large and keep the solid's shape,
 * and from there on a network on the host. */
#include "solver/solver.h"

enum {
    SMALL_GRID = 1024,         /* cells */
    LARGEST_NETWORK = 1 << 21, /* the most cells that move to the host to keep separate parts apart */
    CELLS_FOR_EACH_JOIN = 200  /* a coarser grid may join separate parts in one cell out of this many */
};

void zs_solver_grid_allocate(zs_solver_grid *grid, zs_runner *runner) {
    zs_brick_matrix *matrix = &grid->matrix;
    const uint64_t stored = zs_slots_in(runner, matrix->stored), axes = (uint64_t)runner->dimension;
    matrix->uniform_diagonal = 2 * (matrix->weights[0] + matrix->weights[1] + matrix->weights[2]);
    matrix->uniform_inverse = 1 / matrix->uniform_diagonal;
    grid->u = zs_runner_vector(runner, matrix->count);
    grid->b = zs_runner_vector(runner, matrix->count);
    matrix->keys = zs_runner_send(runner, grid->keys, matrix->count, sizeof *grid->keys);
    matrix->bricks = zs_runner_take(runner, matrix->count, sizeof *matrix->bricks);
    matrix->stored_bricks = zs_runner_take(runner, matrix->stored, sizeof *matrix->stored_bricks);
    matrix->links = zs_runner_take(runner, stored * 2 * axes, sizeof(double));
    matrix->sinks = zs_runner_take(runner, stored * axes, sizeof(double));
    matrix->diagonals = zs_runner_take(runner, stored, sizeof(double));
    matrix->shares = zs_runner_take(runner, stored, sizeof(double));
    const zs_matrix_job job = {
        .matrix = *matrix,
        .stored_at = zs_runner_send(runner, grid->stored_at, matrix->count, sizeof *grid->stored_at)};
    zs_run_find_neighbours(runner, &job, matrix->count);
    zs_runner_give(runner, job.stored_at);
}

static void release_grid(zs_solver_grid *grid, zs_runner *runner) {
    const zs_brick_matrix *s = &grid->matrix;
    const void *const buffers[] = {grid->u,  grid->b,  s->keys,      s->bricks, s->stored_bricks,
                                   s->links, s->sinks, s->diagonals, s->shares};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) zs_runner_give(runner, buffers[i]);
    free(grid->keys);
    free(grid->stored_at);
    *grid = (zs_solver_grid){0};
}

static uint64_t parent_key(int dimension, unsigned halved, uint64_t key) {
    if (halved == (1u << dimension) - 1) return key >> dimension;
    uint32_t at[3] = {0};
    for (int axis = 0; axis < dimension; axis++)
        at[axis] = zs_key_along(dimension, key, axis) >> (halved >> axis & 1);
    return zs_key_at(dimension, at);
}

/* A coarse brick is uniform if all of its children exist and are uniform. */
static zs_status list_parents(const zs_solver_grid *fine, zs_solver_grid *coarse, int dimension) {
    const uint32_t count = fine->matrix.count, family = 1u << __builtin_popcount(fine->matrix.halved);
    uint64_t *keys = coarse->keys = malloc(count * sizeof *keys);
    if (!keys || !(coarse->stored_at = malloc(count * sizeof *coarse->stored_at))) return ZS_FAIL_MEMORY();
    bool sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = parent_key(dimension, fine->matrix.halved, fine->keys[i]) << 1 |
                  (fine->stored_at[i] == ZS_NO_INDEX);
        sorted &= i == 0 || keys[i - 1] >> 1 <= keys[i] >> 1;
    }
    if (!sorted) qsort(keys, count, sizeof *keys, zs_keys_compare);
    zs_brick_matrix *matrix = &coarse->matrix;
    for (uint32_t i = 0; i < count; matrix->count++) {
        const uint64_t key = keys[i] >> 1;
        uint32_t uniform = 0;
        while (i < count && keys[i] >> 1 == key) uniform += keys[i++] & 1;
        keys[matrix->count] = key;
        coarse->stored_at[matrix->count] = uniform == family ? ZS_NO_INDEX : matrix->stored++;
    }
    return ZS_OK;
}

/* Builds the next coarser grid, or a copy if no axis is halved. Returns the counts of the coarsen kernel. */
static zs_reduction add_grid(zs_solver *solver, unsigned halved) {
    zs_runner *runner = &solver->runner;
    zs_solver_grid *fine = &solver->grids[solver->grid_count - 1], *coarse = fine + 1;
    fine->matrix.halved = halved;
    coarse->matrix = fine->matrix;
    coarse->matrix.count = coarse->matrix.stored = coarse->matrix.halved = 0;
    zs_halve(coarse->matrix.cells, coarse->matrix.weights, halved);
    if (runner->status == ZS_OK) runner->status = list_parents(fine, coarse, solver->dimension);
    if (runner->status != ZS_OK) return zs_reduction_empty();
    zs_solver_grid_allocate(coarse, runner);
    const zs_matrix_job down = {.matrix = fine->matrix, .other = coarse->matrix},
                        up = {.matrix = coarse->matrix, .other = fine->matrix};
    zs_run_set_diagonals(runner, &down, zs_slots_in(runner, fine->matrix.stored));
    zs_run_find_uneven(runner, &down, zs_slots_in(runner, fine->matrix.stored));
    zs_run_find_parents(runner, &down, fine->matrix.count);
    zs_reduction sums = zs_run_coarsen(runner, &up, zs_slots_in(runner, coarse->matrix.stored));
    sums.sum[0] += (double)zs_slots_in(runner, coarse->matrix.count - coarse->matrix.stored);
    return sums;
}

/* A periodic axis wraps from brick to brick, so it must end at the end of a brick. */
static unsigned axes_to_halve(const zs_brick_matrix *matrix, int dimension) {
    const unsigned halved = zs_axes_to_halve(matrix->cells, matrix->weights);
    for (int axis = 0; axis < dimension; axis++)
        if ((halved & matrix->periodic) >> axis & 1 && matrix->cells[axis] % (2u << zs_brick_bits(dimension)))
            return 0;
    return halved;
}

static zs_status make_network(zs_solver *solver) {
    zs_runner *runner = &solver->runner;
    const zs_solver_grid *grid = &solver->grids[solver->grid_count - 1];
    const uint64_t stored = zs_slots_in(runner, grid->matrix.stored), axes = (uint64_t)solver->dimension;
    zs_brick_matrix host = grid->matrix;
    host.keys = grid->keys;
    host.bricks = zs_runner_fetch(runner, host.bricks, host.count, sizeof *host.bricks);
    host.links = zs_runner_fetch(runner, host.links, stored * 2 * axes, sizeof(double));
    host.sinks = zs_runner_fetch(runner, host.sinks, stored * axes, sizeof(double));
    if (runner->status == ZS_OK)
        runner->status = zs_network_create(&solver->network, &host, solver->dimension);
    free(host.bricks);
    free(host.links);
    free(host.sinks);
    return runner->status;
}

zs_status zs_solver_coarsen(zs_solver *solver) {
    zs_runner *runner = &solver->runner;
    for (double cells = (double)solver->info.unknowns;
         cells > SMALL_GRID && solver->grid_count < ZS_MOST_GRIDS;) {
        zs_solver_grid *fine = &solver->grids[solver->grid_count - 1];
        const unsigned halved = axes_to_halve(&fine->matrix, solver->dimension);
        if (!halved) break;
        const zs_reduction coarse = add_grid(solver, halved);
        ZS_TRY(runner->status);
        if (coarse.sum[1] * CELLS_FOR_EACH_JOIN > coarse.sum[0] && cells <= LARGEST_NETWORK) {
            release_grid(fine + 1, runner);
            break;
        }
        if (solver->grid_count++ > 1) {
            zs_runner_give(runner, fine->matrix.sinks);
            fine->matrix.sinks = NULL;
        }
        cells = coarse.sum[0];
    }
    /* The finest grid needs one below it, however small it is. */
    if (solver->grid_count == 1) {
        add_grid(solver, 0);
        solver->grid_count++;
    }
    zs_runner_give(runner, solver->grids->matrix.sinks);
    solver->grids->matrix.sinks = NULL;
    ZS_TRY(runner->status);
    return make_network(solver);
}

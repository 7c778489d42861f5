/* Builds the coarser grids. They are bricks on the device while they are large and keep the solid's shape,
 * and from there on a network on the host. */
#include "solver/solver.h"

enum {
    SMALL_GRID = 1024,         /* cells */
    LARGEST_NETWORK = 1 << 21, /* the most cells that move to the host to keep separate parts apart */
    CELLS_FOR_EACH_JOIN = 200  /* a coarser grid may join separate parts in one cell out of this many */
};

void zs_solver_grid_allocate(zs_rung *grid, zs_runner *runner) {
    zs_brick_matrix *stage = &grid->stage;
    const uint64_t stored = zs_slots_in(runner, stage->stored), axes = (uint64_t)runner->dimension;
    stage->uniform_diagonal = 2 * (stage->weights[0] + stage->weights[1] + stage->weights[2]);
    stage->uniform_inverse = 1 / stage->uniform_diagonal;
    grid->u = zs_runner_vector(runner, stage->count);
    grid->b = zs_runner_vector(runner, stage->count);
    stage->keys = zs_runner_send(runner, grid->keys, stage->count, sizeof *grid->keys);
    stage->bricks = zs_runner_take(runner, stage->count, sizeof *stage->bricks);
    stage->stored_bricks = zs_runner_take(runner, stage->stored, sizeof *stage->stored_bricks);
    stage->links = zs_runner_take(runner, stored * 2 * axes, sizeof(double));
    stage->sinks = zs_runner_take(runner, stored * axes, sizeof(double));
    stage->diagonals = zs_runner_take(runner, stored, sizeof(double));
    stage->shares = zs_runner_take(runner, stored, sizeof(double));
    const zs_matrix_job job = {
        .stage = *stage,
        .stored_at = zs_runner_send(runner, grid->stored_at, stage->count, sizeof *grid->stored_at)};
    zs_run_find_neighbours(runner, &job, stage->count);
    zs_runner_give(runner, job.stored_at);
}

static void release_grid(zs_rung *grid, zs_runner *runner) {
    const zs_brick_matrix *s = &grid->stage;
    const void *const buffers[] = {grid->u,  grid->b,  s->keys,      s->bricks, s->stored_bricks,
                                   s->links, s->sinks, s->diagonals, s->shares};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) zs_runner_give(runner, buffers[i]);
    free(grid->keys);
    free(grid->stored_at);
    *grid = (zs_rung){0};
}

static uint64_t parent_key(int dimension, unsigned halved, uint64_t key) {
    if (halved == (1u << dimension) - 1) return key >> dimension;
    uint32_t at[3] = {0};
    for (int axis = 0; axis < dimension; axis++)
        at[axis] = zs_key_along(dimension, key, axis) >> (halved >> axis & 1);
    return zs_key_at(dimension, at);
}

/* A coarse brick is uniform if all of its children exist and are uniform. */
static zs_status list_parents(const zs_rung *fine, zs_rung *coarse, int dimension) {
    const uint32_t count = fine->stage.count, family = 1u << __builtin_popcount(fine->stage.halved);
    uint64_t *keys = coarse->keys = malloc(count * sizeof *keys);
    if (!keys || !(coarse->stored_at = malloc(count * sizeof *coarse->stored_at))) return ZS_FAIL_MEMORY();
    bool sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = parent_key(dimension, fine->stage.halved, fine->keys[i]) << 1 |
                  (fine->stored_at[i] == ZS_NO_INDEX);
        sorted &= i == 0 || keys[i - 1] >> 1 <= keys[i] >> 1;
    }
    if (!sorted) qsort(keys, count, sizeof *keys, zs_keys_compare);
    zs_brick_matrix *stage = &coarse->stage;
    for (uint32_t i = 0; i < count; stage->count++) {
        const uint64_t key = keys[i] >> 1;
        uint32_t uniform = 0;
        while (i < count && keys[i] >> 1 == key) uniform += keys[i++] & 1;
        keys[stage->count] = key;
        coarse->stored_at[stage->count] = uniform == family ? ZS_NO_INDEX : stage->stored++;
    }
    return ZS_OK;
}

/* Builds the next coarser grid, or a copy if no axis is halved. Returns the counts of the coarsen kernel. */
static zs_reduction add_grid(zs_solver *solver, unsigned halved) {
    zs_runner *runner = &solver->runner;
    zs_rung *fine = &solver->rungs[solver->grid_count - 1], *coarse = fine + 1;
    fine->stage.halved = halved;
    coarse->stage = fine->stage;
    coarse->stage.count = coarse->stage.stored = coarse->stage.halved = 0;
    zs_halve(coarse->stage.cells, coarse->stage.weights, halved);
    if (runner->status == ZS_OK) runner->status = list_parents(fine, coarse, solver->dimension);
    if (runner->status != ZS_OK) return zs_reduction_empty();
    zs_solver_grid_allocate(coarse, runner);
    const zs_matrix_job down = {.stage = fine->stage, .other = coarse->stage},
                        up = {.stage = coarse->stage, .other = fine->stage};
    zs_run_set_diagonals(runner, &down, zs_slots_in(runner, fine->stage.stored));
    zs_run_find_uneven(runner, &down, zs_slots_in(runner, fine->stage.stored));
    zs_run_find_parents(runner, &down, fine->stage.count);
    zs_reduction sums = zs_run_coarsen(runner, &up, zs_slots_in(runner, coarse->stage.stored));
    sums.sum[0] += (double)zs_slots_in(runner, coarse->stage.count - coarse->stage.stored);
    return sums;
}

/* A periodic axis wraps from brick to brick, so it must end at the end of a brick. */
static unsigned axes_to_halve(const zs_brick_matrix *stage, int dimension) {
    const unsigned halved = zs_axes_to_halve(stage->cells, stage->weights);
    for (int axis = 0; axis < dimension; axis++)
        if ((halved & stage->periodic) >> axis & 1 && stage->cells[axis] % (2u << zs_brick_bits(dimension)))
            return 0;
    return halved;
}

static zs_status make_network(zs_solver *solver) {
    zs_runner *runner = &solver->runner;
    const zs_rung *grid = &solver->rungs[solver->grid_count - 1];
    const uint64_t stored = zs_slots_in(runner, grid->stage.stored), axes = (uint64_t)solver->dimension;
    zs_brick_matrix host = grid->stage;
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
        zs_rung *fine = &solver->rungs[solver->grid_count - 1];
        const unsigned halved = axes_to_halve(&fine->stage, solver->dimension);
        if (!halved) break;
        const zs_reduction coarse = add_grid(solver, halved);
        ZS_TRY(runner->status);
        if (coarse.sum[1] * CELLS_FOR_EACH_JOIN > coarse.sum[0] && cells <= LARGEST_NETWORK) {
            release_grid(fine + 1, runner);
            break;
        }
        if (solver->grid_count++ > 1) {
            zs_runner_give(runner, fine->stage.sinks);
            fine->stage.sinks = NULL;
        }
        cells = coarse.sum[0];
    }
    /* The finest grid needs one below it, however small it is. */
    if (solver->grid_count == 1) {
        add_grid(solver, 0);
        solver->grid_count++;
    }
    zs_runner_give(runner, solver->rungs->stage.sinks);
    solver->rungs->stage.sinks = NULL;
    ZS_TRY(runner->status);
    return make_network(solver);
}

/* The coarser grids. They are bricks on the device for as long as they are large and keep the solid's shape,
 * and from there on a network on the host. */
#include "solver/solver.h"

enum {
    SMALL_GRID = 1024,         /* cells */
    LARGEST_NETWORK = 1 << 21, /* that is worth it to keep apart what a coarser grid would join */
    CELLS_FOR_EACH_JOIN = 200  /* fewer joins do no harm */
};

void zs_rung_allocate(zs_rung *rung, zs_runner *runner) {
    zs_stage *stage = &rung->stage;
    const uint64_t stored = zs_slots_in(runner, stage->stored), axes = (uint64_t)runner->dimension;
    stage->plain_diagonal = 2 * (stage->weights[0] + stage->weights[1] + stage->weights[2]);
    stage->plain_inverse = 1 / stage->plain_diagonal;
    rung->u = zs_runner_vector(runner, stage->count);
    rung->b = zs_runner_vector(runner, stage->count);
    stage->keys = zs_runner_send(runner, rung->keys, stage->count, sizeof *rung->keys);
    stage->bricks = zs_runner_take(runner, stage->count, sizeof *stage->bricks);
    stage->owners = zs_runner_take(runner, stage->stored, sizeof *stage->owners);
    stage->links = zs_runner_take(runner, stored * 2 * axes, sizeof(double));
    stage->sinks = zs_runner_take(runner, stored * axes, sizeof(double));
    stage->diagonals = zs_runner_take(runner, stored, sizeof(double));
    stage->shares = zs_runner_take(runner, stored, sizeof(double));
    const zs_stage_job job = {.stage = *stage,
                              .owns = zs_runner_send(runner, rung->owns, stage->count, sizeof *rung->owns)};
    zs_run_connect(runner, &job, stage->count);
    zs_runner_give(runner, job.owns);
}

static void release_rung(zs_rung *rung, zs_runner *runner) {
    const zs_stage *s = &rung->stage;
    const void *const buffers[] = {rung->u,  rung->b,  s->keys,      s->bricks, s->owners,
                                   s->links, s->sinks, s->diagonals, s->shares};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) zs_runner_give(runner, buffers[i]);
    free(rung->keys);
    free(rung->owns);
    *rung = (zs_rung){0};
}

static uint64_t parent_key(int dimension, unsigned halved, uint64_t key) {
    if (halved == (1u << dimension) - 1) return key >> dimension;
    uint32_t at[3] = {0};
    for (int axis = 0; axis < dimension; axis++)
        at[axis] = zs_key_along(dimension, key, axis) >> (halved >> axis & 1);
    return zs_key_at(dimension, at);
}

/* A coarse brick is plain if it has all its children, and they are. */
static zs_status list_parents(const zs_rung *fine, zs_rung *coarse, int dimension) {
    const uint32_t count = fine->stage.count, family = 1u << __builtin_popcount(fine->stage.halved);
    uint64_t *keys = coarse->keys = malloc(count * sizeof *keys);
    if (!keys || !(coarse->owns = malloc(count * sizeof *coarse->owns))) return ZS_FAIL_MEMORY();
    bool sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] =
            parent_key(dimension, fine->stage.halved, fine->keys[i]) << 1 | (fine->owns[i] == ZS_NO_INDEX);
        sorted &= i == 0 || keys[i - 1] >> 1 <= keys[i] >> 1;
    }
    if (!sorted) qsort(keys, count, sizeof *keys, zs_keys_compare);
    zs_stage *stage = &coarse->stage;
    for (uint32_t i = 0; i < count; stage->count++) {
        const uint64_t key = keys[i] >> 1;
        uint32_t plain = 0;
        while (i < count && keys[i] >> 1 == key) plain += keys[i++] & 1;
        keys[stage->count] = key;
        coarse->owns[stage->count] = plain == family ? ZS_NO_INDEX : stage->stored++;
    }
    return ZS_OK;
}

/* Makes the rung after the last, and tallies its cells and its joins. With no axis halved it is a copy. */
static zs_reduction add_rung(zs_solver *solver, unsigned halved) {
    zs_runner *runner = &solver->runner;
    zs_rung *fine = &solver->rungs[solver->rung_count - 1], *coarse = fine + 1;
    fine->stage.halved = halved;
    coarse->stage = fine->stage;
    coarse->stage.count = coarse->stage.stored = coarse->stage.halved = 0;
    zs_halve(coarse->stage.cells, coarse->stage.weights, halved);
    if (runner->status == ZS_OK) runner->status = list_parents(fine, coarse, solver->dimension);
    if (runner->status != ZS_OK) return zs_reduction_empty();
    zs_rung_allocate(coarse, runner);
    const zs_stage_job down = {.stage = fine->stage, .other = coarse->stage},
                       up = {.stage = coarse->stage, .other = fine->stage};
    zs_run_settle(runner, &down, zs_slots_in(runner, fine->stage.stored));
    zs_run_compare(runner, &down, zs_slots_in(runner, fine->stage.stored));
    zs_run_adopt(runner, &down, fine->stage.count);
    zs_reduction tally = zs_run_coarsen(runner, &up, zs_slots_in(runner, coarse->stage.stored));
    tally.sum[0] += (double)zs_slots_in(runner, coarse->stage.count - coarse->stage.stored);
    return tally;
}

/* A periodic axis wraps from brick to brick, so it must end where one does. */
static unsigned axes_to_halve(const zs_stage *stage, int dimension) {
    const unsigned halved = zs_axes_to_halve(stage->cells, stage->weights);
    for (int axis = 0; axis < dimension; axis++)
        if ((halved & stage->periodic) >> axis & 1 && stage->cells[axis] % (2u << zs_brick_bits(dimension)))
            return 0;
    return halved;
}

static zs_status make_network(zs_solver *solver) {
    zs_runner *runner = &solver->runner;
    const zs_rung *rung = &solver->rungs[solver->rung_count - 1];
    const uint64_t stored = zs_slots_in(runner, rung->stage.stored), axes = (uint64_t)solver->dimension;
    zs_stage host = rung->stage;
    host.keys = rung->keys;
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
         cells > SMALL_GRID && solver->rung_count < ZS_MOST_RUNGS;) {
        zs_rung *fine = &solver->rungs[solver->rung_count - 1];
        const unsigned halved = axes_to_halve(&fine->stage, solver->dimension);
        if (!halved) break;
        const zs_reduction coarse = add_rung(solver, halved);
        ZS_TRY(runner->status);
        if (coarse.sum[1] * CELLS_FOR_EACH_JOIN > coarse.sum[0] && cells <= LARGEST_NETWORK) {
            release_rung(fine + 1, runner);
            break;
        }
        if (solver->rung_count++ > 1) {
            zs_runner_give(runner, fine->stage.sinks);
            fine->stage.sinks = NULL;
        }
        cells = coarse.sum[0];
    }
    /* The finest grid needs one below it, however small it is. */
    if (solver->rung_count == 1) {
        add_rung(solver, 0);
        solver->rung_count++;
    }
    zs_runner_give(runner, solver->rungs->stage.sinks);
    solver->rungs->stage.sinks = NULL;
    ZS_TRY(runner->status);
    return make_network(solver);
}

/* Handles floating parts: connected parts that have only Neumann and periodic conditions. Each has a solution
 * only if its b adds up to 0, and that solution is unique only up to a constant. */
#include <stdio.h>

#include "base/heartbeat.h"
#include "meshing/sets.h"
#include "solver/solver.h"

/* Union-find labels. The members are the stored cells, then the bricks, of which only uniform ones count. */
typedef struct labels {
    zs_solver *solver;
    zs_brick_matrix matrix; /* only its bricks are copied to the host */
    uint32_t stored_cells;
    uint8_t *marks;
    uint32_t *sets;
} labels;

static uint32_t member_at(const labels *l, zs_brick_cell pos) {
    if (zs_is_uniform(&l->matrix, pos)) return l->stored_cells + pos.brick;
    return (uint32_t)zs_place_of(&l->matrix, l->solver->dimension, pos, 1, 0);
}

static void join_onward(labels *l, zs_brick_cell pos, int axis) {
    const zs_brick_cell next = zs_pos_beside(&l->matrix, l->solver->dimension, pos, 2 * axis + 1);
    if (next.brick < l->matrix.count) zs_sets_join(l->sets, member_at(l, pos), member_at(l, next));
}

static void join_brick(labels *l, uint32_t brick) {
    const int dimension = l->solver->dimension, cells = zs_brick_cells(dimension),
              side = zs_brick_side(dimension);
    const zs_brick *b = &l->matrix.bricks[brick];
    for (int i = 0; i < cells && b->stored_at != ZS_NO_INDEX; i++) {
        const unsigned mark = l->marks[(size_t)b->stored_at * cells + i];
        for (int axis = 0; axis < dimension; axis++)
            if (mark >> axis & 1) join_onward(l, zs_pos_of(dimension, (uint64_t)brick * cells + i), axis);
    }
    for (int axis = 0; axis < dimension && b->stored_at == ZS_NO_INDEX; axis++) {
        const uint32_t next = b->beside[2 * axis + 1];
        const int layer =
            next < l->matrix.count && l->matrix.bricks[next].stored_at != ZS_NO_INDEX ? cells / side : 1;
        for (int i = 0; i < layer; i++) {
            zs_brick_cell pos = zs_layer_pos(dimension, axis, side - 1, (uint64_t)i);
            pos.brick = brick;
            join_onward(l, pos, axis);
        }
    }
}

/* Replaces each member's label by the number of its floating part, or ZS_NO_INDEX. A set's least member is a
 * stored cell, since uniform bricks are surrounded by stored ones. */
static zs_status number_parts(labels *l) {
    const uint32_t members = l->stored_cells + l->matrix.count;
    for (uint32_t i = 0; i < members; i++) l->sets[i] = l->sets[l->sets[i]];
    for (uint32_t i = 0; i < l->stored_cells; i++) l->marks[l->sets[i]] |= l->marks[i] & ZS_MARK_SINK;
    for (uint32_t i = 0; i < members; i++) {
        const bool floats =
            i < l->stored_cells && (l->marks[i] & (ZS_MARK_PRESENT | ZS_MARK_SINK)) == ZS_MARK_PRESENT;
        if (l->sets[i] != i) {
            l->sets[i] = l->sets[l->sets[i]];
            continue;
        }
        l->sets[i] = floats ? l->solver->floating.count : ZS_NO_INDEX;
        if (floats) ZS_TRY(ZS_PUSH(l->solver->floating, (zs_floating_part){.brick = ZS_NO_INDEX}));
    }
    return ZS_OK;
}

static zs_status add_fragment(zs_solver *solver, uint32_t brick, uint32_t part) {
    if (part == ZS_NO_INDEX || solver->floating.items[part].brick == brick) return ZS_OK;
    solver->floating.items[part].brick = brick;
    return ZS_PUSH(solver->fragments, ((zs_fragment){.brick = brick, .part = part}));
}

static zs_status label(labels *l) {
    zs_solver *solver = l->solver;
    const size_t cells = (size_t)zs_brick_cells(solver->dimension);
    if (!(l->sets = zs_sets_create(l->stored_cells + l->matrix.count))) return ZS_FAIL_MEMORY();
    for (uint32_t brick = 0; brick < l->matrix.count; brick++) {
        join_brick(l, brick);
        ZS_TRY(zs_heartbeat_at(brick));
    }
    ZS_TRY(number_parts(l));
    for (uint32_t brick = 0; brick < l->matrix.count && solver->floating.count; brick++) {
        const uint32_t stored_at = l->matrix.bricks[brick].stored_at;
        if (stored_at == ZS_NO_INDEX) ZS_TRY(add_fragment(solver, brick, l->sets[l->stored_cells + brick]));
        for (size_t i = 0; i < cells && stored_at != ZS_NO_INDEX; i++)
            ZS_TRY(add_fragment(solver, brick, l->sets[stored_at * cells + i]));
    }
    if (solver->floating.count)
        solver->parts.parts = zs_runner_send(&solver->runner, l->sets, l->stored_cells, sizeof *l->sets);
    return solver->runner.status;
}

static zs_status find_by_labels(zs_solver *solver) {
    zs_runner *runner = &solver->runner;
    labels l = {.solver = solver, .matrix = solver->domain.matrix};
    const uint64_t stored = zs_slots_in(runner, l.matrix.stored);
    if (stored + l.matrix.count >= UINT32_MAX)
        return ZS_FAIL(ZS_LIMIT, "there are too many cells to find the solid's parts");
    const zs_matrix_job job = {.matrix = l.matrix, .marks = zs_runner_take(runner, stored, 1)};
    zs_run_mark_links(runner, &job, stored);
    l.stored_cells = (uint32_t)stored;
    l.marks = zs_runner_fetch(runner, job.marks, stored, 1);
    l.matrix.bricks = zs_runner_fetch(runner, l.matrix.bricks, l.matrix.count, sizeof(zs_brick));
    zs_runner_give(runner, job.marks);
    if (runner->status == ZS_OK) runner->status = label(&l);
    free(l.marks);
    free(l.matrix.bricks);
    free(l.sets);
    return runner->status;
}

/* A part other than the whole box touches the surface, so it can float only if some surface has no sink. */
static zs_status find_parts(zs_solver *solver) {
    if (solver->has_flux_surface) return find_by_labels(solver);
    if (solver->has_surface || solver->sinks > 0) return ZS_OK;
    ZS_TRY(ZS_PUSH(solver->floating, (zs_floating_part){.brick = ZS_NO_INDEX}));
    for (uint32_t brick = 0; brick < solver->domain.matrix.count; brick++)
        ZS_TRY(add_fragment(solver, brick, 0));
    return ZS_OK;
}

/* ---- Sums over them. ---- */

static zs_status sum_parts(zs_solver *solver, const zs_parts_job *job) {
    zs_run_sum_fragments(&solver->runner, job, solver->fragments.count);
    zs_runner_download(&solver->runner, solver->fragments.items, job->fragments,
                       solver->fragments.count * sizeof(zs_fragment));
    for (uint32_t i = 0; i < solver->floating.count; i++)
        solver->floating.items[i] = (zs_floating_part){.brick = solver->floating.items[i].brick};
    for (uint32_t i = 0; i < solver->fragments.count; i++) {
        const zs_fragment *fragment = &solver->fragments.items[i];
        zs_floating_part *part = &solver->floating.items[fragment->part];
        part->sum += fragment->sum;
        part->magnitude += fragment->magnitude;
        part->volume += fragment->volume;
        part->largest = fmax(part->largest, fragment->largest);
        if (solver->surface_sizes) part->surface_size += solver->surface_sizes[fragment->brick];
    }
    return solver->runner.status;
}

/* A part smaller than a cell, such as the tip of a wedge that the grid separates from the rest. */
static bool is_tiny(const zs_floating_part *part) {
    return part->volume < 1;
}

static zs_status subtract_means(zs_solver *solver, const zs_parts_job *job) {
    for (uint32_t i = 0; i < solver->fragments.count; i++) {
        const zs_floating_part *part = &solver->floating.items[solver->fragments.items[i].part];
        solver->fragments.items[i].shift = is_tiny(part) && !job->extensive ? NAN : part->sum / part->volume;
    }
    zs_runner_upload(&solver->runner, job->fragments, solver->fragments.items,
                     solver->fragments.count * sizeof(zs_fragment));
    zs_run_shift_fragments(&solver->runner, job, zs_slots_in(&solver->runner, solver->fragments.count));
    return solver->runner.status;
}

/* Data that balance exactly still miss by the discretisation error. That may be of first order, as at a jump:
 * one cell over the width of the part, or of the piece of boundary that has most of the data. In a thin part,
 * source and flux cancel within each cell, so the magnitude of the surface's flux counts too. */
static zs_status check_balance(zs_solver *solver, const zs_floating_part *part) {
    const double magnitude = fmax(part->magnitude, part->surface_size);
    const double share = part->sum == 0 ? 0 : fabs(part->sum) / magnitude;
    const double allowed =
        fmin(0.25, fmax(pow(part->volume, -1.0 / solver->dimension),
                        pow(2 * part->largest / magnitude, 1.0 / (solver->dimension - 1))));
    solver->info.floating_parts++;
    solver->info.imbalance = fmax(solver->info.imbalance, share);
    if (!(share > allowed)) return ZS_OK;
    char name[128] = "the solid";
    double near[3] = {0};
    for (int axis = 0; axis < solver->dimension; axis++) {
        const uint32_t cell = zs_cell_along(solver->grids->keys, solver->dimension,
                                            (zs_brick_cell){.brick = part->brick}, axis);
        near[axis] = fmin(zs_cell_point(&solver->domain.spacing, axis,
                                        cell + (uint32_t)zs_brick_side(solver->dimension) / 2, 0),
                          solver->info.hi[axis]);
    }
    if (solver->floating.count > 1 || solver->sinks + solver->surface_sinks > 0)
        (void)snprintf(name, sizeof name,
                       solver->dimension == 3 ? "the part near (%.3g, %.3g, %.3g)"
                                              : "the part near (%.3g, %.3g)",
                       near[0], near[1], near[2]);
    return ZS_FAIL(ZS_BAD_INPUT,
                   "the problem is incompatible, and has no steady solution: %s has only Neumann or periodic "
                   "conditions, so its source and "
                   "the flux into it must add up to 0, but they add up to %.4g, which is %.3g%% of their "
                   "magnitude (the cells' own error "
                   "could explain %.2g%%); balance them, or add a Dirichlet or Robin condition",
                   name, part->sum * zs_cell_volume(solver), 100 * share, 100 * allowed);
}

zs_status zs_solver_balance(zs_solver *solver) {
    solver->parts.domain = solver->domain;
    ZS_TRY(find_parts(solver));
    if (!solver->floating.count) return ZS_OK;
    solver->parts.fragments = zs_runner_send(&solver->runner, solver->fragments.items,
                                             solver->fragments.count, sizeof(zs_fragment));
    zs_parts_job job = solver->parts;
    job.vector = solver->domain.b;
    job.extensive = true;
    ZS_TRY(sum_parts(solver, &job));
    for (uint32_t i = 0; i < solver->floating.count; i++) {
        if (!is_tiny(&solver->floating.items[i])) ZS_TRY(check_balance(solver, &solver->floating.items[i]));
        solver->sources -= solver->floating.items[i].sum;
    }
    return subtract_means(solver, &job);
}

zs_status zs_solver_remove_means(zs_solver *solver, double *vector, bool centres_only) {
    if (!solver->floating.count) return solver->runner.status;
    zs_parts_job job = solver->parts;
    job.vector = vector;
    job.centres_only = centres_only;
    ZS_TRY(sum_parts(solver, &job));
    return subtract_means(solver, &job);
}

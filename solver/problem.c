/* Checks the caller's options, and prepares a solver to iterate. */
#include <stdio.h>

#include "base/fpenv.h"
#include "engine/precision/double_word/double_word.h"
#include "solver/solver.h"

enum { DEFAULT_CYCLES = 200, MOST_CYCLES = 1000000, DEEPEST_LEVEL = 30 };

static const char *const boundary_names[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax", "the surface"};

static zs_status find_spacing(const zs_engine *engine, zs_spacing *spacing) {
    const zs_grid *grid = &engine->grid;
    if (grid->dimension < 2)
        return ZS_FAIL(ZS_UNSUPPORTED, "the solver works in 2D and 3D; give the box two or three ranges");
    if (grid->level > DEEPEST_LEVEL || zs_grid_resolution(grid, grid->level) < 0x1p-36)
        return ZS_FAIL(
            ZS_LIMIT,
            "the cells of level %d are too small to solve on: the limits are level %d, and 2^-36 of their "
            "distance from the origin",
            grid->level, DEEPEST_LEVEL);
    zs_frame frame;
    zs_grid_frame(grid, grid->level, ZS_PRECISION_F64, ZS_ROUNDING_EMULATED, &frame);
    *spacing = (zs_spacing){.cells = {1, 1, 1}, .last = {1, 1, 1}};
    for (int axis = 0; axis < grid->dimension; axis++) {
        spacing->lo[axis] = zs_enclosure_middle(grid->lo[axis]);
        spacing->step[axis] = ldexp(zs_enclosure_middle(grid->root[axis]), -grid->level);
        if (!(spacing->step[axis] > 1e-60 && spacing->step[axis] < 1e60))
            return ZS_FAIL(ZS_LIMIT, "the solver needs cells from 1e-60 to 1e60 wide, not %g",
                           spacing->step[axis]);
        const double cells = zs_enclosure_middle(grid->side[axis]) / spacing->step[axis], rounding = 1e-5;
        spacing->cells[axis] = (uint32_t)fmin(fmax(ceil(cells - rounding), 1), (double)frame.last[axis] + 1);
        const double last = cells - (spacing->cells[axis] - 1);
        if (grid->padded && last < 1 - 1e-9) spacing->last[axis] = last;
    }
    return ZS_OK;
}

zs_status zs_solve_grid(const zs_engine *engine, uint64_t counts[3]) {
    if (counts) counts[0] = counts[1] = counts[2] = 0;
    if (!engine || !counts) return ZS_FAIL(ZS_BAD_INPUT, "zs_solve_grid was given NULL");
    ZS_FPENV_SCOPE;
    zs_spacing spacing;
    ZS_TRY(find_spacing(engine, &spacing));
    for (int axis = 0; axis < 3; axis++) counts[axis] = spacing.cells[axis];
    return ZS_OK;
}

static zs_status check_options(zs_solve_options *options) {
    if ((unsigned)options->norm > ZS_NORM_MAX || (unsigned)options->method > ZS_SOLVE_CONJUGATE_GRADIENTS)
        return ZS_FAIL(ZS_BAD_INPUT, "the solver's norm or method has none of its known values");
    if (options->tolerance == 0) options->tolerance = 1e-8;
    if (!(options->tolerance > 0 && options->tolerance < 1))
        return ZS_FAIL(ZS_BAD_INPUT, "the tolerance is a relative residual between 0 and 1, not %g",
                       options->tolerance);
    if (!options->max_cycles) options->max_cycles = DEFAULT_CYCLES;
    if (options->max_cycles > MOST_CYCLES) options->max_cycles = MOST_CYCLES;
    for (int place = 0; place <= ZS_BOUNDARIES; place++) {
        const zs_condition *given = place < ZS_BOUNDARIES ? &options->conditions[place] : &options->otherwise;
        if ((unsigned)given->kind > ZS_CONDITION_PERIODIC)
            return ZS_FAIL(ZS_BAD_INPUT, "a condition has none of the known kinds");
        if (given->kind == ZS_CONDITION_PERIODIC && place >= ZS_BOUNDARY_SURFACE)
            return ZS_FAIL(ZS_BAD_INPUT, "only a face of the box can be periodic, by a condition of its own");
    }
    return ZS_OK;
}

static zs_status find_periodic_axes(zs_solver *solver) {
    const zs_spacing *spacing = &solver->domain.spacing;
    for (int face = 0; face < ZS_BOUNDARY_SURFACE; face++) {
        const zs_condition_kind kind = solver->options.conditions[face].kind,
                                opposite = solver->options.conditions[face ^ 1].kind;
        const int axis = face / 2, side = zs_brick_side(solver->dimension);
        if (kind != ZS_CONDITION_NONE && axis >= solver->dimension)
            return ZS_FAIL(ZS_BAD_INPUT, "%s has a condition, but the problem is 2D", boundary_names[face]);
        if (kind != ZS_CONDITION_PERIODIC) continue;
        if (opposite != ZS_CONDITION_NONE && opposite != kind)
            return ZS_FAIL(ZS_BAD_INPUT, "%s is periodic, so %s cannot have another condition",
                           boundary_names[face], boundary_names[face ^ 1]);
        if (spacing->cells[axis] % (uint32_t)side || spacing->last[axis] != 1)
            return ZS_FAIL(ZS_UNSUPPORTED,
                           "a periodic axis needs a multiple of %d whole cells, and %c has %.6g; give a "
                           "level of %d or more, and no cell size",
                           side, 'x' + axis, spacing->cells[axis] - 1 + spacing->last[axis],
                           zs_brick_bits(solver->dimension));
        solver->grids[0].matrix.periodic |= 1u << axis;
    }
    return ZS_OK;
}

static zs_status open_sampler(zs_solver *solver, zs_sampler *sampler, zs_quantity quantity, const char *noun,
                              int place, zs_rule rule) {
    *sampler =
        (zs_sampler){.quantity = quantity, .rule = rule, .place = place, .spacing = solver->domain.spacing};
    (void)snprintf(sampler->name, sizeof sampler->name, "the %s%s%s", noun, place < 0 ? "" : " on ",
                   place < 0 ? "" : boundary_names[place]);
    ZS_TRY(zs_sampler_open(sampler, solver->engine));
    return sampler->host ? zs_input_files_merge(&solver->inputs, &sampler->host->backend->model->inputs)
                         : ZS_OK;
}

static zs_status open_border(zs_solver *solver, int place) {
    static const char *const nouns[] = {NULL, "Dirichlet value", "Neumann value", "Robin value"};
    zs_border *border = &solver->borders[place];
    zs_condition condition = solver->options.conditions[place];
    if (place < ZS_BOUNDARY_SURFACE && place / 2 >= solver->dimension) return ZS_OK;
    if (solver->grids[0].matrix.periodic >> place / 2 & 1) {
        border->kind = ZS_CONDITION_PERIODIC;
        return ZS_OK;
    }
    if (condition.kind == ZS_CONDITION_NONE) condition = solver->options.otherwise;
    if (condition.kind == ZS_CONDITION_NONE) condition = (zs_condition){.kind = ZS_CONDITION_DIRICHLET};
    border->kind = condition.kind;
    ZS_TRY(open_sampler(solver, &border->value, condition.value, nouns[condition.kind], place, ZS_FINITE));
    if (condition.kind != ZS_CONDITION_ROBIN) return ZS_OK;
    return open_sampler(solver, &border->transfer, condition.transfer, "transfer coefficient", place,
                        ZS_NOT_NEGATIVE);
}

static zs_status open_solver(zs_solver *solver, const zs_solve_options *options) {
    const zs_engine *engine = solver->engine;
    const zs_spacing *spacing = &solver->domain.spacing;
    zs_solution_info *info = &solver->info;
    solver->dimension = engine->grid.dimension;
    solver->options = zs_default_solve_options();
    ZS_TAKE_OPTIONS(&solver->options, options, zs_solve_options);
    options = &solver->options;
    solver->may_stall = options->tolerance == 0;
    ZS_TRY(check_options(&solver->options));
    ZS_TRY(zs_input_files_merge(&solver->inputs, &engine->backend->model->inputs));
    ZS_TRY(zs_refuse_double_word(NULL, engine->options.precision, "solutions"));
    ZS_TRY(find_spacing(engine, &solver->domain.spacing));
    ZS_TRY(find_periodic_axes(solver));
    *info = (zs_solution_info){.dimension = solver->dimension, .level = engine->grid.level, .max_error = NAN};
    for (int axis = 0; axis < 3; axis++) {
        info->counts[axis] = solver->grids[0].matrix.cells[axis] = spacing->cells[axis];
        info->lo[axis] = spacing->lo[axis];
        info->spacing[axis] = spacing->step[axis];
        if (axis < solver->dimension) info->hi[axis] = zs_enclosure_middle(engine->grid.hi[axis]);
    }

    ZS_TRY(open_sampler(solver, &solver->source, options->source, "source", ZS_IN_THE_SOLID, ZS_FINITE));
    ZS_TRY(open_sampler(solver, &solver->conductivity, options->conductivity, "conductivity", ZS_IN_THE_SOLID,
                        ZS_POSITIVE));
    if (options->exact)
        ZS_TRY(open_sampler(solver, &solver->exact, *options->exact, "exact solution", ZS_IN_THE_SOLID,
                            ZS_FINITE));
    for (int place = ZS_BOUNDARIES; place--;) ZS_TRY(open_border(solver, place));
    ZS_TRY(zs_shape_open(&solver->shape, engine));
    solver->runner = (zs_runner){.backend = engine->backend, .dimension = engine->backend->dimension};
    return ZS_OK;
}

zs_status zs_solver_prepare(zs_solver *solver, const zs_solve_options *options) {
    ZS_TRY(open_solver(solver, options));
    ZS_TRY(zs_solver_lay_out(solver));
    ZS_TRY(zs_solver_assemble(solver));
    ZS_TRY(zs_solver_balance(solver));
    return zs_solver_coarsen(solver);
}

void zs_solver_release(zs_solver *solver) {
    if (solver->runner.backend) zs_runner_release(&solver->runner);
    zs_engine_destroy(solver->shape);
    zs_input_files_release(&solver->inputs);
    zs_sampler_release(&solver->source);
    zs_sampler_release(&solver->conductivity);
    zs_sampler_release(&solver->exact);
    for (int place = 0; place < ZS_BOUNDARIES; place++) {
        zs_sampler_release(&solver->borders[place].value);
        zs_sampler_release(&solver->borders[place].transfer);
    }
    for (int depth = 0; depth < ZS_MOST_GRIDS; depth++) {
        free(solver->grids[depth].keys);
        free(solver->grids[depth].stored_at);
    }
    zs_network_destroy(solver->network);
    free(solver->surface_sizes);
    free(solver->active);
    free(solver->floating.items);
    free(solver->fragments.items);
    free(solver->residuals.items);
}

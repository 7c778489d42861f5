/* One solve from the inside. Its steps come in the order of this file, and need ZS_FPENV_SCOPE and
 * ZS_BACKEND_SCOPE. The solver owns what they allocate, also on failure. */
#ifndef ZS_SOLVER_SOLVER_H
#define ZS_SOLVER_SOLVER_H

#include "solver/network.h"
#include "solver/sampler/sampler.h"

enum { ZS_MOST_RUNGS = 64 };

/* A grid, with the host's copies of its keys and of each brick's `own`, and the vectors of a cycle. */
typedef struct zs_rung {
    zs_stage stage;
    uint64_t *keys;
    uint32_t *owns;
    double *u, *b;
} zs_rung;

typedef struct zs_border {
    zs_condition_kind kind;
    zs_sampler value, transfer;
    zs_face_job job; /* of a face, as is the number of its items */
    uint64_t items;
} zs_border;

/* A connected part of the solid that no boundary ties to a value. */
typedef struct zs_floating_part {
    double sum, magnitude, largest, volume, surface_size;
    uint32_t brick; /* one that it meets */
} zs_floating_part;

typedef struct zs_solver {
    zs_engine *engine;
    zs_solve_options options;
    bool may_stall; /* the tolerance is the default */
    zs_runner runner;
    int dimension;
    zs_engine *shape; /* see zs_shape_open */
    zs_sampler source, conductivity, exact;
    zs_border borders[ZS_BOUNDARIES];

    zs_body body;    /* its stage is a copy of the first rung's */
    zs_cell *active; /* on the host */
    uint64_t active_count;
    zs_rung rungs[ZS_MOST_RUNGS];
    int rung_count;
    zs_network *network; /* of the last rung */

    /* What assembly met. Sums are in the units of b. */
    bool has_surface, has_loose_surface; /* a piece of it that has no sink */
    double sinks, sources, surface_sinks, surface_supply;
    double *surface_sizes; /* on the host, if there is a surface: for each brick, its supplies' magnitude */

    ZS_ARRAY(zs_floating_part) floating;
    ZS_ARRAY(zs_fragment) fragments; /* of those */
    zs_parts_job parts;

    ZS_ARRAY(double) residuals;
    zs_solution_info info;
    zs_input_files inputs; /* for the solution */
    zs_level_stats stats[ZS_LEVELS];
} zs_solver;

static inline double zs_cell_volume(const zs_solver *solver) {
    return solver->info.spacing[0] * solver->info.spacing[1] *
           (solver->dimension == 3 ? solver->info.spacing[2] : 1);
}

/* problem.c: for a solver that has only its engine, checks the options and takes every step before the last.
 */
zs_status zs_solver_prepare(zs_solver *solver, const zs_solve_options *options);
void zs_solver_release(zs_solver *solver);

/* layout.c: descends, and makes the first rung's bricks, the body's states and the list of active cells. */
zs_status zs_solver_lay_out(zs_solver *solver);

/* assemble.c: the first rung's links and sinks, and b. It calls the next. */
zs_status zs_solver_assemble(zs_solver *solver);

/* surface.c: adds the active cells to the body. */
zs_status zs_solver_cut(zs_solver *solver);

/* parts.c: finds the floating parts, and takes from their b what keeps it from adding up to 0. */
zs_status zs_solver_balance(zs_solver *solver);

/* hierarchy.c: the other rungs, and the network. */
zs_status zs_solver_coarsen(zs_solver *solver);

/* cycle.c: brings the first rung's u to the tolerance. */
zs_status zs_solver_iterate(zs_solver *solver);

/* ---- What the steps share. ---- */

/* hierarchy.c: gives a rung that has its keys, owns, counts and weights all that it needs on the device. */
void zs_rung_allocate(zs_rung *rung, zs_runner *runner);

/* assemble.c: sets a vector from a quantity at the cells' centres, and returns its sum. */
double zs_solver_sample(zs_solver *solver, zs_sampler *sampler, zs_use use, double *to);

/* parts.c: gives each floating part a mean of 0 in that vector, or NaN if it is smaller than a cell. */
zs_status zs_solver_centre(zs_solver *solver, double *vector, bool centres_only);

/* cycle.c: red-black sweeps. */
void zs_solver_smooth(zs_solver *solver, int depth, double *u, const double *b, int sweeps);

#endif

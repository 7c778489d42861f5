/* The state of one solve. Its steps are declared here in the order in which they run, and they need
 * ZS_FPENV_SCOPE and ZS_BACKEND_SCOPE. The solver owns what they allocate, also on failure. */
#ifndef ZS_SOLVER_SOLVER_H
#define ZS_SOLVER_SOLVER_H

#include "solver/network.h"
#include "solver/sampler.h"

enum { ZS_MOST_GRIDS = 64 };

/* One grid of the hierarchy. `keys` and `stored_at` are host copies, while u and b are on the device. */
typedef struct zs_solver_grid {
    zs_brick_matrix matrix;
    uint64_t *keys;
    uint32_t *stored_at;
    double *u, *b;
} zs_solver_grid;

typedef struct zs_border {
    zs_condition_kind kind;
    zs_sampler value, transfer;
    zs_face_job job; /* only for a face of the box, as is `items` */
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
    bool may_stall; /* the tolerance is the default, so stalling at rounding error counts as converged */
    zs_runner runner;
    int dimension;
    zs_engine *shape; /* see zs_shape_open */
    zs_sampler source, conductivity, exact;
    zs_border borders[ZS_BOUNDARIES];

    zs_solver_domain domain; /* its matrix is a copy of the finest grid's */
    zs_cell *active;         /* on the host */
    uint64_t active_count;
    zs_solver_grid grids[ZS_MOST_GRIDS]; /* finest first */
    int grid_count;
    zs_network *network; /* solves the coarsest grid */

    /* What assembly found. Sums are in the units of b. */
    bool has_surface, has_flux_surface; /* the second says that some piece of the surface has no sink */
    double sinks, sources, surface_sinks, surface_supply;
    double *surface_sizes; /* on the host: each brick's sum of |supply|; NULL if no cell is active */

    ZS_ARRAY(zs_floating_part) floating;
    ZS_ARRAY(zs_fragment) fragments; /* the floating parts, split by brick */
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

/* problem.c: checks the options and runs every step but the last. Only the solver's engine must be set. */
zs_status zs_solver_prepare(zs_solver *solver, const zs_solve_options *options);
void zs_solver_release(zs_solver *solver);

/* layout.c: descends, and makes the finest grid's bricks, the cells' states and the list of active cells. */
zs_status zs_solver_lay_out(zs_solver *solver);

/* assemble.c: computes the finest grid's links, sinks and b. It calls zs_solver_cut. */
zs_status zs_solver_assemble(zs_solver *solver);

/* surface.c: adds the active cells to the domain. */
zs_status zs_solver_cut(zs_solver *solver);

/* parts.c: finds the floating parts, and shifts b on each so that it adds up to 0. */
zs_status zs_solver_balance(zs_solver *solver);

/* hierarchy.c: builds the coarser grids and the network. */
zs_status zs_solver_coarsen(zs_solver *solver);

/* cycle.c: iterates until u on the finest grid meets the tolerance. */
zs_status zs_solver_iterate(zs_solver *solver);

/* ---- What the steps share. ---- */

/* hierarchy.c: allocates the device arrays of a grid whose keys, stored_at, counts and weights are set. */
void zs_solver_grid_allocate(zs_solver_grid *grid, zs_runner *runner);

/* assemble.c: sets a vector from a quantity at the cells' centres, and returns its sum. */
double zs_solver_sample(zs_solver *solver, zs_sampler *sampler, zs_use use, double *to);

/* parts.c: gives each floating part a mean of 0 in that vector, or NaN if it is smaller than a cell. */
zs_status zs_solver_remove_means(zs_solver *solver, double *vector, bool centres_only);

/* cycle.c: red-black sweeps. */
void zs_solver_smooth(zs_solver *solver, int depth, double *u, const double *b, int sweeps);

#endif

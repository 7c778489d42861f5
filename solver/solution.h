/* The private structure of a solution: the finest grid's bricks, and u, which is NaN where undefined. */
#ifndef ZS_SOLVER_SOLUTION_H
#define ZS_SOLVER_SOLUTION_H

#include "base/caption.h"
#include "engine/engine.h"
#include "solver/kernels/bricks.h"
#include "zerosieve/solve.h"

struct zs_solution {
    zs_solution_info info;
    zs_level_stats stats[ZS_LEVELS];
    zs_spacing spacing;
    zs_backend *backend; /* the solution holds a reference to it */
    zs_engine *shape;    /* see zs_shape_open */
    uint32_t bricks;
    uint64_t *keys;
    zs_buffer device_keys, u;
    const double *host_u; /* NULL before zs_solution_fetch */
    void *copy;           /* owns host_u when u is on a GPU */
    zs_picture picture;   /* the solution owns its pixels */
    zs_caption caption;
    zs_input_files inputs; /* the files that the shape and the quantities were read from */
};

/* Makes u readable on the host. */
zs_status zs_solution_fetch(zs_solution *solution);

/* sample.c: returns u at a point, or NaN, and sets its gradient. Call zs_solution_fetch first. */
double zs_solution_at(const zs_solution *solution, const double *point, double gradient[3]);

#endif

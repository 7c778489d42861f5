/* A solution from the inside: the finest grid's bricks, and u with NaN wherever it has no value. */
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
    zs_backend *backend; /* with a reference */
    zs_engine *shape;    /* see zs_shape_open */
    uint32_t bricks;
    uint64_t *keys;
    zs_buffer device_keys, u;
    const double *host_u; /* NULL before zs_solution_fetch */
    void *copy;
    zs_picture picture; /* it owns the pixels */
    zs_caption caption;
    zs_input_files inputs; /* of the shape's model and of every quantity's */
};

/* Makes u readable on the host. */
zs_status zs_solution_fetch(zs_solution *solution);

/* sample.c, after that. u at a point, or NaN; gradient gets three numbers. */
double zs_solution_at(const zs_solution *solution, const double *point, double gradient[3]);

#endif

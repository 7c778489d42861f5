/* A sampler evaluates a quantity of any kind at points. */
#ifndef ZS_SOLVER_SAMPLER_H
#define ZS_SOLVER_SAMPLER_H

#include "engine/engine.h"
#include "solver/runner.h"
#include "zerosieve/solve.h"

enum { ZS_IN_THE_SOLID = -1 };

/* A sampler that is all zero gives the number 0. */
typedef struct zs_sampler {
    zs_quantity quantity; /* a formula is stored as a model, and a constant model as a number */
    char name[64];        /* for messages */
    zs_rule rule;
    int place; /* a zs_boundary, or ZS_IN_THE_SOLID */
    int dimension;
    zs_spacing spacing;
    uint32_t counts[3];       /* an array's size along each axis */
    zs_engine *host, *device; /* a model's evaluators; the second is opened only for large work on a GPU */
    zs_node_id normal[3];     /* the parameters nx, ny and nz */
    int degree;               /* the model's degree in the normal; 2 stands for anything but 0 and 1 */
} zs_sampler;

/* The caller sets the quantity, name, rule, place and spacing first. Release the sampler also on failure. */
zs_status zs_sampler_open(zs_sampler *sampler, const zs_engine *engine);
void zs_sampler_release(zs_sampler *sampler);

/* Opens an engine that evaluates `engine`'s f at its current parameters. It runs on the host, unless the
 * model has only CUDA source. */
zs_status zs_shape_open(zs_engine **out, const zs_engine *engine);

static inline bool zs_sampler_is_constant(const zs_sampler *sampler) {
    return sampler->quantity.kind == ZS_QUANTITY_NUMBER;
}

/* Arrays are on the host. `normals` is NULL in the solid. A value that breaks the rule is ZS_BAD_INPUT. */
zs_status zs_sampler_evaluate(zs_sampler *sampler, const double *points, const double *normals, size_t count,
                              double *values);

/* Evaluates samples in device memory, in the solid or on a face of the box. Unwanted values are still finite.
 * A model is compiled for a GPU only if `large` is set, because small jobs are done sooner on the host. */
void zs_sampler_run(zs_sampler *sampler, zs_runner *runner, zs_samples samples, size_t count, bool large);

#endif

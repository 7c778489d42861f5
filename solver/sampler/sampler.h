/* A quantity of any kind, or f itself, as values at points. */
#ifndef ZS_SOLVER_SAMPLER_SAMPLER_H
#define ZS_SOLVER_SAMPLER_SAMPLER_H

#include "engine/engine.h"
#include "solver/runner.h"
#include "zerosieve/solve.h"

enum { ZS_IN_THE_SOLID = -1 };

/* All zero is the number 0. */
typedef struct zs_sampler {
    zs_quantity quantity; /* a formula has become a model, and a model that is constant a number */
    char name[64];        /* for messages */
    zs_rule rule;
    int place; /* a zs_boundary, or ZS_IN_THE_SOLID */
    int dimension;
    zs_spacing spacing;
    uint32_t counts[3];       /* of an array */
    zs_engine *host, *device; /* of a model; the second is made for large work on a GPU */
    zs_node_id normal[3];
    int degree; /* of the model in the normal; 2 stands for anything but 0 and 1 */
} zs_sampler;

/* Fills in the rest of a sampler that has its quantity, name, rule, place and spacing. Release it on failure
 * too. */
zs_status zs_sampler_open(zs_sampler *sampler, const zs_engine *engine);
void zs_sampler_release(zs_sampler *sampler);

/* An engine that evaluates another's f at its present parameters, on the host unless it only has CUDA source.
 */
zs_status zs_shape_open(zs_engine **out, const zs_engine *engine);

static inline bool zs_sampler_is_constant(const zs_sampler *sampler) {
    return sampler->quantity.kind == ZS_QUANTITY_NUMBER;
}

/* In host memory. normals is NULL in the solid. A value that breaks the rule is ZS_BAD_INPUT. */
zs_status zs_sampler_evaluate(zs_sampler *sampler, const double *points, const double *normals, size_t count,
                              double *values);

/* The same in the runner's memory, in the solid or on a face of the box. Values that are not wanted are still
 * finite. With `large`, a GPU compiles a model for itself, which takes longer than little work on the host
 * does. */
void zs_sampler_run(zs_sampler *sampler, zs_runner *runner, zs_samples samples, size_t count, bool large);

#endif

/* The kinds of quantity that a sampler reads: models in model.c, and arrays in array.c. */
#ifndef ZS_SOLVER_SAMPLER_SOURCES_H
#define ZS_SOLVER_SAMPLER_SOURCES_H

#include "solver/sampler/sampler.h"

zs_status zs_sampler_open_model(zs_sampler *sampler, const zs_model *model, const zs_engine *engine);
zs_status zs_sampler_open_formula(zs_sampler *sampler, const char *text, const zs_engine *engine);
/* The points, normals and values are in host memory. */
zs_status zs_sampler_evaluate_model(zs_sampler *sampler, const double *points, const double *normals,
                                    size_t count, double *values);
/* Evaluates in the back end's memory, on an engine whose work is ordered with the back end's. */
zs_status zs_sampler_run_model(zs_sampler *sampler, zs_backend *backend, zs_samples samples, size_t count);

zs_status zs_sampler_open_array(zs_sampler *sampler);
double zs_sampler_look_up(const zs_sampler *sampler, const double *point);

/* A component of the outward normal of the sampler's face of the box. It is 0 in the solid. */
static inline double zs_sampler_face_normal(const zs_sampler *sampler, int axis) {
    return sampler->place < 0 || axis != sampler->place / 2 ? 0 : sampler->place & 1 ? 1 : -1;
}

#endif

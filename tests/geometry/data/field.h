/* What the tests of sampled fields share. */
#ifndef ZS_TESTS_GEOMETRY_DATA_FIELD_H
#define ZS_TESTS_GEOMETRY_DATA_FIELD_H

#include "tests/support/support.h"

/* A function's values on count^3 points from -1 to 1, as doubles or rounded to floats. */
static inline zs_field *field_of(double (*f)(double x, double y, double z), size_t count, bool floats) {
    zs_field_options options = zs_default_field_options();
    options.type = ZS_SAMPLE_F64;
    const double step = 2 / (double)(count - 1);
    for (int axis = 0; axis < 3; axis++)
        options.counts[axis] = count, options.origin[axis] = -1, options.spacing[axis] = step;
    double *samples = calloc(count * count * count, sizeof *samples), *next = samples;
    if (!samples) exit(1);
    for (size_t k = 0; k < count; k++)
        for (size_t j = 0; j < count; j++)
            for (size_t i = 0; i < count; i++) {
                const double v = f((double)i * step - 1, (double)j * step - 1, (double)k * step - 1);
                *next++ = floats ? (float)v : v;
            }
    zs_field *field = NULL;
    MUST(zs_field_create(&field, samples, &options));
    free(samples);
    return field;
}

static inline double ball_distance(double x, double y, double z) {
    return sqrt(x * x + y * y + z * z) - 0.7;
}

static inline zs_expr field_itself(zs_expr x, zs_expr y, zs_expr z, void *field) {
    return zs_sample(field, x, y, z);
}

static inline zs_model *traced(zs_function function, void *user) {
    zs_model *model = NULL;
    MUST(zs_model_trace(&model, function, user));
    return model;
}

static inline zs_engine *engine_tracing(zs_function function, void *user, zs_options options) {
    zs_model *model = traced(function, user);
    zs_engine *engine = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    zs_model_destroy(model);
    return engine;
}

#endif

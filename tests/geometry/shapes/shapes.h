/* What the tests of the shape library share. */
#ifndef ZS_TESTS_GEOMETRY_SHAPES_SHAPES_H
#define ZS_TESTS_GEOMETRY_SHAPES_SHAPES_H

#include "tests/support/support.h"

/* For value_at. */
static inline zs_engine *evaluator_of(const char *formula) {
    zs_options options = options_for("-1:1,-1:1,-1:1", 0);
    options.threads = 1;
    return engine_of(formula, options);
}

static inline double value_at(zs_engine *engine, double x, double y, double z) {
    double value;
    MUST(zs_engine_evaluate(engine, (double[]){x, y, z}, 1, &value));
    return value;
}

/* The signed distance to a polygon: the nearest edge, and the parity of a ray's crossings. */
static inline double polygon_distance(const double *xy, size_t count, double x, double y) {
    double least = INFINITY;
    bool inside = false;
    for (size_t i = 0; i < count; i++) {
        const double *a = xy + 2 * i, *b = xy + 2 * ((i + 1) % count), dx = b[0] - a[0], dy = b[1] - a[1];
        const double t = fmin(fmax(((x - a[0]) * dx + (y - a[1]) * dy) / (dx * dx + dy * dy), 0), 1);
        least = fmin(least, hypot(a[0] + t * dx - x, a[1] + t * dy - y));
        if ((a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / dy * dx) inside = !inside;
    }
    return inside ? -least : least;
}

#endif

/* For storing numbers in less precision than they have, with bounds on what is lost. */
#ifndef ZS_GEOMETRY_DATA_NARROW_H
#define ZS_GEOMETRY_DATA_NARROW_H

#include <float.h>

#include "geometry/graph/graph.h"

/* The least float that is not below a. */
static inline float zs_float_above(double a) {
    const float nearest = (float)a;
    return nearest < a ? nextafterf(nearest, INFINITY) : nearest;
}

static inline float zs_float_below(double a) {
    return -zs_float_above(-a);
}

/* How far the number that x encloses may be from `stored`, to within one rounding. */
static inline double zs_error_of(zs_enclosure x, double stored) {
    return fmax(x.hi - stored, stored - x.lo);
}

#endif

/* For storing numbers in less precision than they have, with bounds on what is lost. */
#ifndef ZS_GEOMETRY_DATA_NARROW_H
#define ZS_GEOMETRY_DATA_NARROW_H

#include <float.h>

#include "geometry/graph/graph.h"
#include "svna/convert.h"

#include "geometry/data/narrow.inl"

/* How far the number that x encloses may be from `stored`, to within one rounding. */
static inline double zs_error_of(zs_enclosure x, double stored) {
    return fmax(x.hi - stored, stored - x.lo);
}

#endif

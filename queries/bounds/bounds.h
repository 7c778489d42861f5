/* What the ways of bounding f on a box share. */
#ifndef ZS_QUERIES_BOUNDS_BOUNDS_H
#define ZS_QUERIES_BOUNDS_BOUNDS_H

#include "engine/engine.h"

/* Encloses f's range on the box to within tolerance, on the CPU; with ZS_LIMIT, as nearly as it could. */
zs_status zs_engine_extremes(zs_engine *engine, zs_method method, double tolerance, zs_enclosure *range);

/* An enclosure as zs_bound gives it. */
void zs_bound_report(zs_enclosure range, double *lo, double *hi, zs_defined *defined);

#endif

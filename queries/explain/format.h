/* Rounds doubles to a narrower format, whose numbers are all representable as doubles. */
#ifndef ZS_QUERIES_EXPLAIN_FORMAT_H
#define ZS_QUERIES_EXPLAIN_FORMAT_H

#include "zerosieve/explain.h"

zs_status zs_format_check(zs_float_format format);

/* Returns the least number of the format that is not below a. That may be infinite. a must not be NaN. */
double zs_format_up(zs_float_format format, double a);

static inline double zs_format_down(zs_float_format format, double a) {
    return -zs_format_up(format, -a);
}

#endif

/* Intervals whose ends are multiples of powers of t, for values at points that run off to infinity.
 *
 * Every bound holds for all real t >= T = 2^start >= 1, wherever the value is defined. With degree 0 at both
 * ends it is a plain interval. The ends have degrees of their own so that x^4 - x^2 + y^2 is seen to grow
 * near the y axis, where x^4 is only known to lie between 0 and a multiple of t^4. */
#ifndef ZS_GEOMETRY_FIND_BOX_GROWTH_H
#define ZS_GEOMETRY_FIND_BOX_GROWTH_H

#include <stdbool.h>

#include "geometry/graph/graph.h"

/* factor t^degree. An infinite factor is no bound. Where the factor is 0 or infinite, the degree is 0. */
typedef struct zs_term {
    double factor, degree;
} zs_term;

typedef struct zs_growth {
    zs_term lo, hi;
    unsigned flags; /* svna's, on where it is defined */
} zs_growth;

static inline zs_growth zs_growth_plain(zs_enclosure x) {
    return (zs_growth){{x.lo, 0}, {x.hi, 0}, x.flags};
}

static inline bool zs_growth_is_plain(const zs_growth *x) {
    return x->lo.degree == 0 && x->hi.degree == 0;
}

/* From lo t^degree to hi t^degree, for finite lo <= hi. */
static inline zs_growth zs_growth_of(double lo, double hi, double degree) {
    return (zs_growth){{lo, lo != 0 ? degree : 0}, {hi, hi != 0 ? degree : 0}, 0};
}

/* All its values, for all t. */
zs_enclosure zs_growth_range(zs_growth x, int start);

/* Encloses each of the two. */
zs_growth zs_growth_hull(zs_growth a, zs_growth b, int start);

/* Encloses an operation. One with no rule of its own gets the interval of its operands' ranges. */
zs_growth zs_growth_apply(const zs_graph *graph, zs_op op, const zs_growth *const in[3], int integer,
                          int start);

#endif

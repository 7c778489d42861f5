/* Taylor models of the second order, in three symbols e[k] that range over [-1, 1].
 *
 * A model encloses a function v if, wherever v is defined, v lies in `range` and
 *     |v - centre - sum of slope[k] e[k] - sum of square[k] e[k]^2 - sum of cross[k] e[k+1] e[k+2]| <= err.
 * For a smooth v on a box of size h, err falls as h^3. So the model tells how v curves, which an affine form
 * can only bound. Where an operation is not smooth, or has no rule here, svna's affine form stands in.
 *
 * Each operation also widens err and range by far more than a rounding. So a model also encloses what
 * evaluating the same operations at a point in f64 gives, unless one of them overflows. */
#ifndef ZS_GEOMETRY_EVAL_TAYLOR_H
#define ZS_GEOMETRY_EVAL_TAYLOR_H

#include "geometry/graph/graph.h"

typedef struct zs_taylor {
    double centre, slope[3], square[3], cross[3], err;
    zs_enclosure range; /* with all of svna's flags */
} zs_taylor;

/* Any function with values in x. */
void zs_taylor_constant(zs_taylor *z, zs_enclosure x);

/* Any function within err of centre + the sum of slope[k] e[k]. */
void zs_taylor_linear(zs_taylor *z, double centre, const double slope[3], double err);

/* Adds the knowledge that the function has its values in `range`, and that range's flags. */
void zs_taylor_narrow(zs_taylor *z, zs_enclosure range);

/* Sets z to a x + b y. z may be either operand. */
void zs_taylor_combine(zs_taylor *z, double a, const zs_taylor *x, double b, const zs_taylor *y);

/* Any operation. z must not be an operand. Only an operation with data needs the graph. */
void zs_taylor_apply(zs_taylor *z, const zs_graph *graph, zs_op op, const zs_taylor *const x[3], int integer);

/* Encloses the function where each symbol is within half[k] of centre[k], which must keep it in [-1, 1]. */
zs_enclosure zs_taylor_range_within(const zs_taylor *x, const double centre[3], const double half[3]);

/* About how many additions take as long as the operation. */
unsigned zs_taylor_cost(zs_op op);

/* The largest size of the quadratic terms, apart from rounding. */
static inline double zs_taylor_bend(const zs_taylor *x) {
    return fabs(x->square[0]) + fabs(x->square[1]) + fabs(x->square[2]) + fabs(x->cross[0]) +
           fabs(x->cross[1]) + fabs(x->cross[2]);
}

#endif

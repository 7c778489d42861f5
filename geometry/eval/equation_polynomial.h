/* The polynomials within an equation in one unknown, as equation_polynomial.c and equation_precise.c share
 * them.
 *
 * Each value of the tape is split into a polynomial and a rest. Sums split term by term, and products of
 * polynomials are polynomials. Any other value is all rest. */
#ifndef ZS_GEOMETRY_EVAL_EQUATION_POLYNOMIAL_H
#define ZS_GEOMETRY_EVAL_EQUATION_POLYNOMIAL_H

#include "geometry/eval/equation.h"

typedef enum zs_split { ZS_ALL_POLYNOMIAL, ZS_SUM_WITH_REST, ZS_ALL_REST } zs_split;

/* One for each value of the tape. The coefficients follow in the same allocation. */
typedef struct zs_polynomial {
    zs_split split;
    int degree;      /* at least the true one */
    bool is_summed;  /* it has terms that could cancel */
    bool is_maximal; /* it is worth expanding, and is f or an operand of a ZS_ALL_REST value */
    bool is_needed;  /* it is maximal, or part of a maximal value */
    size_t first;    /* the place of its coefficients among those of all values */
    zs_enclosure *c;
    svna_f64_slopes rest; /* on the last box */
} zs_polynomial;

/* Sets the coefficients of a maximal value about that centre. The precision must have been raised. */
void zs_precise_shift(zs_equation *equation, uint32_t value, double centre);

#endif

/* What the tests know of one operation. Each name in svna/operations.h needs a `row_NAME` of this type, in
 * its family's svna_rows_*.h. Only the exact function and `smooth` must be given. */
#ifndef ZS_TESTS_SVNA_SVNA_ROW_H
#define ZS_TESTS_SVNA_SVNA_ROW_H

#include "svna/config.h"

#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

/* A row with this period is also tried at the floats nearest to its multiples. */
#define ROW_HALF_PI 1.5707963267948966

enum {
    ROW_MAYBE = SVNA_MAYBE_UNDEFINED,
    ROW_NOWHERE = SVNA_MAYBE_UNDEFINED | SVNA_NOWHERE_DEFINED,
    ROW_JUMPS = SVNA_MAYBE_JUMPS,
    ROW_POLE = ROW_MAYBE | ROW_JUMPS
};

/* Operands in one precision, 32 or 64; n is the operand of an INTEGER operation. */
typedef struct row_point {
    int bits, n;
    double x[3];
} row_point;

typedef struct row_box {
    int bits, n;
    double lo[3], hi[3];
} row_box;

typedef struct row_range {
    double lo, hi; /* exact, and rounded outward */
    unsigned int flags;
    int steps; /* how many floats beyond them an end may lie */
} row_range;

/* Chosen operands, and what both the interval and the af1 must give. */
typedef struct row_edge {
    double x[3][2]; /* an INTEGER operation's int is x[1][0] */
    unsigned int flags;
    double z[2];
    int steps; /* how many floats beyond z an end may lie */
} row_edge;

/* A point with no kink or jump within 1/32. On a box of radius r around it the tangent plane misses by
 * curvature r^2 / 2, for the sum of the sizes of the second derivatives, which the test works out. */
typedef struct row_smooth {
    double x[3];   /* an INTEGER operation's int is x[1] */
    double excess; /* how many times that the error term may be: 0.5 for a chord, more for a composite */
} row_smooth;

typedef struct row {
    /* The exact function: the one of the operation's shape. It rounds correctly in the given mode, to z's
     * precision, and returns MPFR's ternary value. It is undefined where it gives NaN or raises MPFR's
     * divide-by-zero flag. At an infinite operand it gives the limit, or NaN if there is none. */
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*ternary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*integer)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t);
    int takes_undefined; /* it is handed an undefined operand, as NaN, and may then be defined */

    /* The relative error allowed to value_NAME, in u. value_u_at replaces it, and gives infinity where
     * nothing is promised. */
    double value_u;
    double (*value_u_at)(const row_point *p);

    /* interval_NAME is compared with the exact range, on boxes where the function is defined at the corners
     * and where operands are nearest to zero. `range` is handed the hull of those values, with no flags and
     * range_steps. It corrects them for peaks, poles and jumps, or returns 0 to pass the box over. */
    int range_steps;
    int (*range)(const row_box *box, row_range *z);
    double within[2]; /* bounds that no interval passes, if they are not both zero */

    /* Random operands often lie at or beside these, their negatives, and the multiples of `period`. */
    struct {
        const double *at;
        int count;
    } special;
    double period;

    struct {
        const row_edge *at;
        int count;
    } edges;
    struct {
        const row_smooth *at;
        int count;
    } smooth;
    double rounding_u; /* the rounding in a smooth case's error term, in u of max(|result|, 1); 32 if zero */

    /* A UNARY operation in double precision, NaN where undefined. With it, every f32 is swept. */
    double (*sweep)(double);
} row;

#define ROW_LIST(type, ...)                                                                                  \
    { (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type) }
#define ROW_SPECIAL(...) .special = ROW_LIST(double, __VA_ARGS__)
#define ROW_EDGES(...) .edges = ROW_LIST(row_edge, __VA_ARGS__)
#define ROW_SMOOTH(...) .smooth = ROW_LIST(row_smooth, __VA_ARGS__)

/* The exact function as MPFR has it, infinite at a pole. */
static inline int row_call(const row *r, mpfr_ptr z, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, int n,
                           mpfr_rnd_t mode) {
    if (r->unary) return r->unary(z, a, mode);
    if (r->binary) return r->binary(z, a, b, mode);
    if (r->ternary) return r->ternary(z, a, b, c, mode);
    return r->integer(z, a, n, mode);
}

static inline int row_operands(const row *r) {
    return r->ternary ? 3 : r->binary ? 2 : 1;
}

/* z = the operation, or NaN where it is undefined. Returns the ternary value. Operands that it
 * does not take may be NULL, and z is none of them. */
static inline int row_exact(const row *r, mpfr_ptr z, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, int n,
                            mpfr_rnd_t mode) {
    const int count = row_operands(r);
    if (r->takes_undefined ||
        (!mpfr_nan_p(a) && (count < 2 || !mpfr_nan_p(b)) && (count < 3 || !mpfr_nan_p(c)))) {
        mpfr_clear_divby0();
        const int ternary = row_call(r, z, a, b, c, n, mode);
        if (!mpfr_divby0_p()) return ternary;
    }
    mpfr_set_nan(z);
    return 0;
}

/* The same at a point. */
static inline int row_exact_at(const row *r, mpfr_ptr z, const row_point *p, mpfr_rnd_t mode) {
    MPFR_DECL_INIT(a, 64);
    MPFR_DECL_INIT(b, 64);
    MPFR_DECL_INIT(c, 64);
    mpfr_set_d(a, p->x[0], MPFR_RNDN), mpfr_set_d(b, p->x[1], MPFR_RNDN), mpfr_set_d(c, p->x[2], MPFR_RNDN);
    return row_exact(r, z, a, b, c, p->n, mode);
}

static inline double row_value_u(const row *r, const row_point *p) {
    return r->value_u_at ? r->value_u_at(p) : r->value_u;
}

/* Whether [lo, hi] holds a point (quarter + k every) pi/2, for a whole k. */
static inline int row_holds_quarter(double lo, double hi, int quarter, int every) {
    MPFR_DECL_INIT(half_pi, 1280);
    MPFR_DECL_INIT(first, 1280);
    mpfr_const_pi(half_pi, MPFR_RNDN);
    mpfr_div_2ui(half_pi, half_pi, 1, MPFR_RNDN);
    mpfr_d_div(first, lo, half_pi, MPFR_RNDN);
    mpfr_sub_si(first, first, quarter, MPFR_RNDN);
    mpfr_div_si(first, first, every, MPFR_RNDN);
    mpfr_ceil(first, first);
    mpfr_mul_si(first, first, every, MPFR_RNDN);
    mpfr_add_si(first, first, quarter, MPFR_RNDN);
    mpfr_mul(first, first, half_pi, MPFR_RNDN);
    return mpfr_cmp_d(first, hi) <= 0;
}

#endif

/* The rows of the step functions and the remainders. */
#ifndef ZS_TESTS_SVNA_ROWS_SVNA_ROWS_STAIRS_H
#define ZS_TESTS_SVNA_ROWS_SVNA_ROWS_STAIRS_H

#include "tests/svna/svna_rational.h"
#include "tests/svna/svna_row.h"

static int stairs_range(const row_box *box, row_range *z) {
    (void)box;
    z->flags = z->lo < z->hi ? ROW_JUMPS : 0;
    return 1;
}

static int exact_sign(mpfr_ptr z, mpfr_srcptr a, mpfr_rnd_t mode) {
    return mpfr_set_si(z, (mpfr_sgn(a) > 0) - (mpfr_sgn(a) < 0), mode);
}

static double sweep_sign(double a) {
    return isnan(a) ? a : (a > 0) - (a < 0);
}

static const row row_sign = {
    .unary = exact_sign,
    .range = stairs_range,
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{0, 2}}, ROW_JUMPS, {0, 1}, 0},
              {{{-INFINITY, -3}}, 0, {-1, -1}, 0}),
    ROW_SMOOTH({{-1.5}, 0}),
    .sweep = sweep_sign,
};

/* Floats stop having halves, and then odd numbers, at the special points. */
#define ROW_STAIRS(exact, swept)                                                                             \
    .unary = (exact), .range = stairs_range, .period = 0.5, ROW_SPECIAL(0x1p23, 0x1p24, 0x1p52, 0x1p53),     \
    ROW_SMOOTH({{1.25}, 0}, {{-0.25}, 0}), .sweep = (swept)

static const row row_floor = {
    ROW_STAIRS(mpfr_rint_floor, floor),
    ROW_EDGES({{{1, 1.5}}, 0, {1, 1}, 0}, {{{-0.5, 0}}, ROW_JUMPS, {-1, 0}, 0},
              {{{2.5, INFINITY}}, ROW_JUMPS, {2, INFINITY}, 0}),
};

static const row row_ceil = {
    ROW_STAIRS(mpfr_rint_ceil, ceil),
    ROW_EDGES({{{0.5, 1}}, 0, {1, 1}, 0}, {{{-1, 2.5}}, ROW_JUMPS, {-1, 3}, 0}),
};

static const row row_trunc = {
    ROW_STAIRS(mpfr_rint_trunc, trunc),
    ROW_EDGES({{{-0.75, 0.75}}, 0, {0, 0}, 0}, {{{-2.5, 1}}, ROW_JUMPS, {-2, 1}, 0}),
};

static const row row_round = {
    ROW_STAIRS(mpfr_rint_round, round),
    ROW_EDGES({{{2.5, 3.25}}, 0, {3, 3}, 0}, {{{-0.5, 0.5}}, ROW_JUMPS, {-1, 1}, 0}),
};

static const row row_rint = {
    ROW_STAIRS(mpfr_rint_roundeven, rint),
    ROW_EDGES({{{1.5, 2.5}}, 0, {2, 2}, 0}, {{{2.5, 3.5}}, ROW_JUMPS, {2, 4}, 0}),
};

/* ---- Remainders. ---- */

static int mod_formula(mpq_ptr a, mpq_ptr b, mpq_ptr n) {
    if (!mpq_sgn(b)) return 0;
    mpq_abs(b, b), mpq_div(n, a, b);
    mpz_fdiv_q(mpq_numref(n), mpq_numref(n), mpq_denref(n)), mpz_set_ui(mpq_denref(n), 1);
    mpq_mul(b, b, n), mpq_sub(a, a, b);
    return 1;
}

static int exact_mod(mpfr_ptr z, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
    return rational_round(z, mod_formula, NULL, a, b, b, mode);
}

static int exact_fract(mpfr_ptr z, mpfr_srcptr a, mpfr_rnd_t mode) {
    MPFR_DECL_INIT(one, 2);
    mpfr_set_ui(one, 1, mode);
    return mpfr_inf_p(a) ? mpfr_sub(z, a, a, mode) : exact_mod(z, a, one, mode);
}

static int fract_range(const row_box *box, row_range *z) {
    if (floor(box->lo[0]) < floor(box->hi[0])) *z = (row_range){0, 1, ROW_JUMPS, 0};
    return 1;
}

static double sweep_fract(double a) {
    return a - floor(a);
}

static const row row_fract = {
    .unary = exact_fract,
    .value_u = 1,
    .range = fract_range,
    .within = {0, 1},
    .period = 1,
    ROW_EDGES({{{-2, -1.25}}, 0, {0, 0.75}, 0}, {{{0.5, 1}}, ROW_JUMPS, {0, 1}, 0},
              {{{0x1p100, 0x1p100}}, 0, {0, 0}, 0}),
    ROW_SMOOTH({{1.25}, 0}, {{-0.25}, 0}),
    .sweep = sweep_fract,
};

/* Enough to tell any quotient of doubles from the nearest half. */
enum { QUOTIENT_BITS = 2304 };

/* Also finds the least size of the whole quotient over the box. */
static int has_one_quotient(const row_box *box, mpfr_rnd_t rounding, mpfr_ptr least) {
    MPFR_DECL_INIT(lo, QUOTIENT_BITS);
    MPFR_DECL_INIT(hi, QUOTIENT_BITS);
    MPFR_DECL_INIT(n, QUOTIENT_BITS);
    mpfr_set_nan(lo), mpfr_set_nan(hi);
    for (int corner = 0; corner < 4; corner++) {
        const double a = corner & 1 ? box->hi[0] : box->lo[0], b = fabs(corner & 2 ? box->hi[1] : box->lo[1]);
        mpfr_set_d(n, a, MPFR_RNDN);
        isinf(b) ? mpfr_div_2ui(n, n, 3000, MPFR_RNDN) : mpfr_div_d(n, n, b, MPFR_RNDN);
        mpfr_rint(n, n, rounding);
        mpfr_min(lo, lo, n, MPFR_RNDN), mpfr_max(hi, hi, n, MPFR_RNDN);
    }
    mpfr_set_zero(least, 1);
    if (mpfr_sgn(lo) > 0) mpfr_set(least, lo, MPFR_RNDN);
    if (mpfr_sgn(hi) < 0) mpfr_neg(least, hi, MPFR_RNDN);
    return mpfr_equal_p(lo, hi);
}

/* Past the corners' values, the range reaches those on both sides of the first jump, at the largest |b| that
 * meets it. */
static int sawtooth_range(const row_box *box, row_range *z, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(jump, 128);
    if (has_one_quotient(box, rounding, jump)) return 1;
    const double a_lo = box->lo[0], a_hi = box->hi[0];
    mpfr_add_d(jump, jump, rounding == MPFR_RNDN ? 0.5 : rounding == MPFR_RNDZ || a_lo >= 0, MPFR_RNDN);
    mpfr_d_div(jump, fmax(-a_lo, a_hi), jump, MPFR_RNDU);
    const double b = fmax(-box->lo[1], box->hi[1]);
    if (mpfr_cmp_d(jump, b) > 0) mpfr_set_d(jump, b, MPFR_RNDN);
    if (rounding == MPFR_RNDN) mpfr_div_2ui(jump, jump, 1, MPFR_RNDN);
    double tooth = box->bits == 32 ? mpfr_get_flt(jump, MPFR_RNDU) : mpfr_get_d(jump, MPFR_RNDU);
    const double lo = rounding == MPFR_RNDN   ? -tooth
                      : rounding == MPFR_RNDD ? 0
                                              : fmax(-tooth, fmin(a_lo, 0));
    if (rounding == MPFR_RNDZ) tooth = fmin(tooth, fmax(a_hi, 0));
    *z = (row_range){fmin(z->lo, lo), fmax(z->hi, tooth), ROW_JUMPS, box->lo[1] < box->hi[1] ? 2 : 0};
    return 1;
}

static int fmod_range(const row_box *box, row_range *z) {
    return sawtooth_range(box, z, MPFR_RNDZ);
}

static int mod_range(const row_box *box, row_range *z) {
    return sawtooth_range(box, z, MPFR_RNDD);
}

static int remainder_range(const row_box *box, row_range *z) {
    return sawtooth_range(box, z, MPFR_RNDN);
}

/* 2^100 is 1 more than a multiple of 3, and 2^101 is 2 more. */
static const row row_fmod = {
    .binary = mpfr_fmod,
    .range = fmod_range,
    .period = 0.5,
    ROW_EDGES({{{-5, -4}, {3, 3}}, 0, {-2, -1}, 0}, {{{-0.5, 7}, {-2, -2}}, ROW_JUMPS, {-0.5, 2}, 0},
              {{{0x1p100, 0x1p100}, {3, 3}}, 0, {1, 1}, 0}, {{{-1, 1}, {2, INFINITY}}, 0, {-1, 1}, 0},
              {{{6, 6}, {1, 4}}, ROW_JUMPS, {0, 3}, 0}, {{{1, 5}, {-2, 1}}, ROW_POLE, {0, 2}, 0},
              {{{1, 2}, {0, 0}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{5, 2}, 0}, {{-5, -2}, 0}, {{1, 2}, 0}),
};

static const row row_mod = {
    .binary = exact_mod,
    .value_u = 1,
    .range = mod_range,
    .within = {0, INFINITY},
    .period = 0.5,
    ROW_EDGES({{{-6, -4}, {-3, -3}}, 0, {0, 2}, 0}, {{{-0.5, 0}, {2, 2}}, ROW_JUMPS, {0, 2}, 0},
              {{{-0x1p100, -0x1p100}, {3, 3}}, 0, {2, 2}, 0},
              {{{-1, -1}, {2, INFINITY}}, 0, {1, INFINITY}, 0}, {{{-1, 5}, {-2, 1}}, ROW_POLE, {0, 2}, 0},
              {{{1, 2}, {0, 0}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{5, 2}, 0}, {{-5, -2}, 0}, {{-1, 2}, 0}),
};

static const row row_remainder = {
    .binary = mpfr_remainder,
    .range = remainder_range,
    .period = 0.5,
    ROW_EDGES({{{3, 5}, {2, 2}}, 0, {-1, 1}, 0}, {{{1, 2}, {2, 2}}, ROW_JUMPS, {-1, 1}, 0},
              {{{0x1p101, 0x1p101}, {-3, -3}}, 0, {-1, -1}, 0}, {{{1, 5}, {0, 4}}, ROW_POLE, {-2, 2}, 0},
              {{{1, 2}, {0, 0}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{5.5, 2}, 0}, {{-4.5, -2}, 0}),
};

#endif

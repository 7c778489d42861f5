/* The rows of SVNA_SPECIAL_OPS. */
#ifndef ZS_TESTS_SVNA_ROWS_SVNA_ROWS_SPECIAL_H
#define ZS_TESTS_SVNA_ROWS_SVNA_ROWS_SPECIAL_H

#include "tests/svna/svna_row.h"

/* ---- The error function ---- */

static const row row_erf = {
    .unary = mpfr_erf,
    .value_u = 4.4,
    .range_steps = 2 * 5,
    .within = {-1, 1},
    .sweep = erf,
    ROW_SPECIAL(1, 0.7071067811865476, 3.9, 5.9),
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{0, INFINITY}}, 0, {0, 1}, 0}, {{{-INFINITY, 50}}, 0, {-1, 1}, 0}),
    ROW_SMOOTH({{0.75}, 0.51}, {{-1}, 0.51}, {{2}, 0.51}),
};

static const row row_erfc = {
    .unary = mpfr_erfc,
    .value_u = 9.42,
    .range_steps = 2 * 10,
    .within = {0, 2},
    .sweep = erfc,
    ROW_SPECIAL(3, 9.19, 10, 10.2, 15, 20, 26.54, 27.2, 27.3),
    ROW_EDGES({{{0, 0}}, 0, {1, 1}, 0}, {{{0, INFINITY}}, 0, {0, 1}, 0}, {{{-INFINITY, 0}}, 0, {1, 2}, 0}),
    ROW_SMOOTH({{0.75}, 0.51}, {{-1}, 0.51}, {{2}, 0.51}),
};

/* erfc(-x / sqrt(2)) / 2. The argument is bracketed ever more finely, until both ends round alike. */
static int exact_normcdf(mpfr_ptr z, mpfr_srcptr x, mpfr_rnd_t mode) {
    mpfr_t argument, other;
    mpfr_inits2(mpfr_get_prec(z), argument, other, (mpfr_ptr)0);
    int ternary = 0;
    for (mpfr_prec_t bits = mpfr_get_prec(z) + 64, settled = 0; !settled; bits *= 2) {
        mpfr_set_prec(argument, bits);
        mpfr_set_d(argument, 0.5, MPFR_RNDN), mpfr_sqrt(argument, argument, MPFR_RNDZ);
        mpfr_mul(argument, argument, x, MPFR_RNDZ), mpfr_neg(argument, argument, MPFR_RNDN);
        ternary = mpfr_erfc(z, argument, mode);
        if (!mpfr_regular_p(argument)) break;
        for (int i = 0; i < 4; i++) (mpfr_sgn(argument) > 0 ? mpfr_nextabove : mpfr_nextbelow)(argument);
        settled = (mpfr_erfc(other, argument, mode) > 0) == (ternary > 0) && mpfr_equal_p(z, other);
    }
    mpfr_clears(argument, other, (mpfr_ptr)0);
    const int halved = mpfr_div_2ui(z, z, 1, mode);
    return halved ? halved : ternary;
}

static double normcdf_double(double x) {
    return erfc(-x * sqrt(0.5)) / 2;
}

static const row row_normcdf = {
    .unary = exact_normcdf,
    .value_u = 10.34,
    .range_steps = 2 * 11,
    .within = {0, 1},
    .sweep = normcdf_double,
    ROW_SPECIAL(1, 12.95, 14.1, 14.4, 20, 30, 37.52, 38.4, 38.6),
    ROW_EDGES({{{0, 0}}, 0, {0.5, 0.5}, 0}, {{{0, INFINITY}}, 0, {0.5, 1}, 0},
              {{{-INFINITY, 0}}, 0, {0, 0.5}, 0}),
    ROW_SMOOTH({{1}, 0.51}, {{-2}, 0.51}),
};

/* ---- The gamma function. Where svna answers "anything", the tests ask what they ask of "undefined". ---- */

static int exact_tgamma(mpfr_ptr z, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_sgn(x) > 0 ? mpfr_gamma(z, x, mode) : (mpfr_set_nan(z), 0);
}

static int exact_lgamma(mpfr_ptr z, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_sgn(x) > 0 ? mpfr_lngamma(z, x, mode) : (mpfr_set_nan(z), 0);
}

/* Takes in the least value, given as the f64 just below it. */
static int gamma_range(const row_box *box, row_range *z, double least) {
    if (box->lo[0] > 1.4616321449683623 || box->hi[0] < 1.4616321449683623) return 1;
    const float near = (float)least;
    z->lo = box->bits == 64 ? least : near > least ? nextafterf(near, -INFINITY) : near;
    return 1;
}

static int tgamma_range(const row_box *box, row_range *z) {
    return gamma_range(box, z, 0x1.c56dc82a74aeep-1);
}

static double tgamma_double(double x) {
    return x > 0 ? tgamma(fmin(x, 100)) : NAN;
}

static const row row_tgamma = {
    .unary = exact_tgamma,
    .value_u = 5.14,
    .range_steps = 2 * 6,
    .range = tgamma_range,
    .sweep = tgamma_double,
    ROW_SPECIAL(1, 1.4616321449683623, 2, 3, 14, 15, 23, 24, 35.04009, 36, 100.5, 171.6243769563027, 172),
    ROW_EDGES({{{1, 1}}, 0, {1, 1}, 0}, {{{2, 5}}, 0, {1, 24}, 0},
              {{{14, 14}}, 0, {6227020800, 6227020800}, 0}, {{{3, INFINITY}}, 0, {2, INFINITY}, 0},
              {{{0, 1}}, ROW_POLE, {-INFINITY, INFINITY}, 0},
              {{{-2.75, -2.25}}, ROW_POLE, {-INFINITY, INFINITY}, 0}),
    ROW_SMOOTH({{0.75}, 0.6}, {{1.5}, 0.6}, {{5}, 0.6}),
};

static int lgamma_range(const row_box *box, row_range *z) {
    return gamma_range(box, z, -0x1.f19b9bcc38a42p-4);
}

/* lgamma itself writes a global, which threads would share. From 100 on, Stirling's series is within 1e-13.
 */
static double lgamma_double(double x) {
    if (!(x > 0) || isinf(x)) return x > 0 ? x : NAN;
    if (x < 100) return (double)logl(tgammal(x));
    return (x - 0.5) * log(x) - x + log(4 * ROW_HALF_PI) / 2 + (1 - 1 / (30 * x * x)) / (12 * x);
}

static const row row_lgamma = {
    .unary = exact_lgamma,
    .value_u = 9.12,
    .range_steps = 2 * 10,
    .range = lgamma_range,
    .sweep = lgamma_double,
    ROW_SPECIAL(0.5, 1, 1.4616321449683623, 2, 3, 8, 4.085e36, 2.5599833278516383e305),
    ROW_EDGES({{{1, 1}}, 0, {0, 0}, 0}, {{{2, INFINITY}}, 0, {0, INFINITY}, 0},
              {{{0, 1}}, ROW_POLE, {-INFINITY, INFINITY}, 0},
              {{{-2, -2}}, ROW_POLE, {-INFINITY, INFINITY}, 0}),
    ROW_SMOOTH({{0.75}, 0.55}, {{2}, 0.55}, {{8}, 0.55}),
};

#endif

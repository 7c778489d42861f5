/* The rows of SVNA_EXPONENTIAL_OPS. */
#ifndef ZS_TESTS_SVNA_ROWS_SVNA_ROWS_EXPONENTIAL_H
#define ZS_TESTS_SVNA_ROWS_SVNA_ROWS_EXPONENTIAL_H

#include "tests/svna/svna_row.h"

/* The clamp only keeps libm off its slow paths: f32 has long since run out. */
static double sweep_exp(double a) {
    return exp(a < -200 ? -200 : a > 200 ? 200 : a);
}

/* A kernel errs by up to n floats, and its interval then steps n. */
static const row row_exp = {
    .unary = mpfr_exp,
    .value_u = 1.98,
    .range_steps = 2 * 2,
    .period = 0.34657359027997264 /* log(2) / 2 */,
    .sweep = sweep_exp,
    ROW_EDGES({{{0, 0}}, 0, {1, 1}, 0}, {{{-INFINITY, 0}}, 0, {0, 1}, 0}, {{{0, 800}}, 0, {1, INFINITY}, 0}),
    ROW_SMOOTH({{1}, 0.5}),
};

static double sweep_log(double a) {
    return a > 0 ? log(a) : NAN;
}

static const row row_log = {
    .unary = mpfr_log,
    .value_u = 2.95,
    .range_steps = 2 * 3,
    ROW_SPECIAL(0.25, 0.5, 1, 2, 4, 0.3535533905932738, 0.7071067811865476, 1.4142135623730951,
                2.8284271247461903),
    .sweep = sweep_log,
    ROW_EDGES({{{1, 1}}, 0, {0, 0}, 0}, {{{1, INFINITY}}, 0, {0, INFINITY}, 0},
              {{{0, 1}}, ROW_MAYBE, {-INFINITY, 0}, 0},
              {{{-INFINITY, INFINITY}}, ROW_MAYBE, {-INFINITY, INFINITY}, 0},
              {{{-1, 0}}, ROW_NOWHERE, {0}, 0}, {{{-2, -1}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{1}, 0.5}, {{0.5}, 0.5}),
};

/* ---- Other bases, and near 1. ---- */

static double sweep_exp2(double a) {
    return exp2(a < -200 ? -200 : a > 200 ? 200 : a);
}

static const row row_exp2 = {
    .unary = mpfr_exp2,
    .value_u = 1.98,
    .range_steps = 2 * 2,
    .period = 0.5,
    ROW_SPECIAL(126, 127, 128, 149, 150, 151, 1022, 1023, 1024, 1074, 1075, 1076),
    .sweep = sweep_exp2,
    ROW_EDGES({{{-149, 127}}, 0, {0x1p-149, 0x1p127}, 0}, {{{-INFINITY, 3}}, 0, {0, 8}, 0},
              {{{0, 1024}}, 0, {1, INFINITY}, 0}),
    ROW_SMOOTH({{1.25}, 0.5}, {{-3}, 0.5}),
};

static double sweep_exp10(double a) {
    return pow(10, a < -60 ? -60 : a > 60 ? 60 : a);
}

static const row row_exp10 = {
    .unary = mpfr_exp10,
    .value_u = 1.98,
    .range_steps = 2 * 2,
    .period = 0.1505149978319906 /* log10(2) / 2 */,
    ROW_SPECIAL(6, 7, 15, 16, 38.53183944498959, 44.85346935393, 308.25471555991675, 323.3062153431158, 400),
    .sweep = sweep_exp10,
    ROW_EDGES({{{0, 6}}, 0, {1, 1e6}, 0}, {{{-INFINITY, 2}}, 0, {0, 100}, 0},
              {{{3, 400}}, 0, {1000, INFINITY}, 0}),
    ROW_SMOOTH({{0.75}, 0.5}),
};

static double sweep_expm1(double a) {
    return expm1(a > 200 ? 200 : a);
}

static const row row_expm1 = {
    .unary = mpfr_expm1,
    .value_u = 2.2,
    .range_steps = 2 * 3,
    .within = {-1, INFINITY},
    .period = 0.34657359027997264,
    .sweep = sweep_expm1,
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{-INFINITY, 0}}, 0, {-1, 0}, 0}, {{{0, 800}}, 0, {0, INFINITY}, 0}),
    ROW_SMOOTH({{0}, 0.5}, {{-2}, 0.5}),
};

static double sweep_log2(double a) {
    return a > 0 ? log2(a) : NAN;
}

static const row row_log2 = {
    .unary = mpfr_log2,
    .value_u = 1.01,
    .range_steps = 2 * 2,
    ROW_SPECIAL(0.5, 1, 2, 0.7071067811865476, 1.4142135623730951),
    .sweep = sweep_log2,
    ROW_EDGES({{{0x1p-149, 0x1p127}}, 0, {-149, 127}, 0}, {{{1, INFINITY}}, 0, {0, INFINITY}, 0},
              {{{-1, 8}}, ROW_MAYBE, {-INFINITY, 3}, 0}, {{{-1, 0}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{1}, 0.5}, {{3}, 0.5}),
};

static double sweep_log10(double a) {
    return a > 0 ? log10(a) : NAN;
}

static const row row_log10 = {
    .unary = mpfr_log10,
    .value_u = 1.01,
    .range_steps = 2 * 2,
    ROW_SPECIAL(0.1, 1, 10, 1e6, 1e15, 0.7071067811865476, 1.4142135623730951),
    .sweep = sweep_log10,
    ROW_EDGES({{{10, 1e6}}, 0, {1, 6}, 0}, {{{1, INFINITY}}, 0, {0, INFINITY}, 0},
              {{{0, 1000}}, ROW_MAYBE, {-INFINITY, 3}, 0}, {{{-1, 0}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{1}, 0.5}, {{3}, 0.5}),
};

static double sweep_log1p(double a) {
    return a > -1 ? log1p(a) : NAN;
}

static const row row_log1p = {
    .unary = mpfr_log1p,
    .value_u = 1.01,
    .range_steps = 2 * 2,
    ROW_SPECIAL(1, 0.2928932188134524, 0.41421356237309515, 0x1p-24, 0x1p-53),
    .sweep = sweep_log1p,
    ROW_EDGES({{{0, INFINITY}}, 0, {0, INFINITY}, 0}, {{{-1, 0}}, ROW_MAYBE, {-INFINITY, 0}, 0},
              {{{-2, -1}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{0}, 0.5}, {{-0.5}, 0.5}),
};

/* ---- Hyperbolic functions. ---- */

static double sweep_sinh(double a) {
    return sinh(a < -200 ? -200 : a > 200 ? 200 : a);
}

static const row row_sinh = {
    .unary = mpfr_sinh,
    .value_u = 2.2,
    .range_steps = 2 * 3,
    .period = 0.34657359027997264,
    ROW_SPECIAL(89.41598629223294, 710.4758600739439),
    .sweep = sweep_sinh,
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{-INFINITY, 0}}, 0, {-INFINITY, 0}, 0},
              {{{0, 800}}, 0, {0, INFINITY}, 0}),
    ROW_SMOOTH({{1}, 0.5}, {{-2}, 0.5}),
};

static double sweep_cosh(double a) {
    return cosh(a < -200 ? -200 : a > 200 ? 200 : a);
}

static const row row_cosh = {
    .unary = mpfr_cosh,
    .value_u = 2.2,
    .range_steps = 2 * 3,
    .within = {1, INFINITY},
    .period = 0.34657359027997264,
    ROW_SPECIAL(89.41598629223294, 710.4758600739439),
    .sweep = sweep_cosh,
    ROW_EDGES({{{0, 0}}, 0, {1, 1}, 0}, {{{-INFINITY, 2}}, 0, {1, INFINITY}, 0}),
    ROW_SMOOTH({{0}, 0.5}, {{-2}, 0.5}),
};

static const row row_tanh = {
    .unary = mpfr_tanh,
    .value_u = 2.2,
    .range_steps = 2 * 3,
    .within = {-1, 1},
    .period = 0.17328679513998632,
    .sweep = tanh,
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{-INFINITY, 0}}, 0, {-1, 0}, 0}, {{{-800, 800}}, 0, {-1, 1}, 0}),
    ROW_SMOOTH({{0.75}, 0.5}, {{-2}, 0.5}),
};

static const row row_asinh = {
    .unary = mpfr_asinh,
    .value_u = 1.01,
    .range_steps = 2 * 2,
    ROW_SPECIAL(0.3535533905932738, 0x1p-12, 0x1p-26, 0x1p30, 0x1p60),
    .sweep = asinh,
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{-INFINITY, 0}}, 0, {-INFINITY, 0}, 0}),
    ROW_SMOOTH({{0.75}, 0.5}, {{-2}, 0.5}),
};

static double sweep_acosh(double a) {
    return a >= 1 ? acosh(a) : NAN;
}

static const row row_acosh = {
    .unary = mpfr_acosh,
    .value_u = 1.01,
    .range_steps = 2 * 2,
    .within = {0, INFINITY},
    ROW_SPECIAL(1, 1.0606601717798212, 0x1p30, 0x1p60),
    .sweep = sweep_acosh,
    ROW_EDGES({{{1, INFINITY}}, 0, {0, INFINITY}, 0}, {{{-2, 1}}, ROW_MAYBE, {0, 0}, 0},
              {{{-2, 0.5}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{2}, 0.5}),
};

static double sweep_atanh(double a) {
    return fabs(a) < 1 ? atanh(a) : NAN;
}

static const row row_atanh = {
    .unary = mpfr_atanh,
    .value_u = 1.01,
    .range_steps = 2 * 2,
    ROW_SPECIAL(1, 0.1715728752538099, 0.5),
    .sweep = sweep_atanh,
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{0, 1}}, ROW_MAYBE, {0, INFINITY}, 0},
              {{{-INFINITY, 0}}, ROW_MAYBE, {-INFINITY, 0}, 0}, {{{1, 2}}, ROW_NOWHERE, {0}, 0},
              {{{-2, -1}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{0.5}, 0.5}, {{-0.4375}, 0.5}),
};

/* ---- Roots. ---- */

static double sweep_rsqrt(double a) {
    return a > 0 ? 1 / sqrt(a) : NAN;
}

static const row row_rsqrt = {
    .unary = mpfr_rec_sqrt,
    .value_u = 2,
    .range_steps = 3,
    .sweep = sweep_rsqrt,
    ROW_EDGES({{{0.25, 16}}, 0, {0.25, 2}, 0}, {{{4, INFINITY}}, 0, {0, 0.5}, 0},
              {{{-1, 4}}, ROW_POLE, {0.5, INFINITY}, 0}, {{{-1, 0}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{1}, 0.5}),
};

static const row row_cbrt = {
    .unary = mpfr_cbrt,
    .value_u = 1.01,
    .range_steps = 2 * 2,
    ROW_SPECIAL(0.125, 8, 27, 0.3535533905932738, 2.8284271247461903),
    .sweep = cbrt,
    ROW_EDGES({{{-27, 8}}, 0, {-3, 2}, 0}, {{{0, 0x1p-147}}, 0, {0, 0x1p-49}, 0}, {{{0, 0}}, 0, {0, 0}, 0},
              {{{15.625, INFINITY}}, 0, {2.5, INFINITY}, 0}),
    ROW_SMOOTH({{1}, 0.5}, {{-3}, 0.5}),
};

/* The root at four times the precision is exact, or too far from any tie for a second rounding to matter. */
static int exact_rcbrt(mpfr_ptr z, mpfr_srcptr a, mpfr_rnd_t mode) {
    mpfr_t root;
    mpfr_init2(root, 4 * mpfr_get_prec(z) + mpfr_min_prec(a));
    mpfr_cbrt(root, a, MPFR_RNDN);
    const int ternary = mpfr_ui_div(z, 1, root, mode);
    mpfr_clear(root);
    return ternary;
}

static double sweep_rcbrt(double a) {
    return a == 0 ? NAN : 1 / cbrt(a);
}

static const row row_rcbrt = {
    .unary = exact_rcbrt,
    .value_u = 1.01,
    .range_steps = 2 * 2,
    ROW_SPECIAL(0.125, 8, 27, 0.3535533905932738, 2.8284271247461903),
    .sweep = sweep_rcbrt,
    ROW_EDGES({{{0.125, 64}}, 0, {0.25, 2}, 0}, {{{-INFINITY, -8}}, 0, {-0.5, 0}, 0},
              {{{-0.0, 8}}, ROW_POLE, {0.5, INFINITY}, 0}, {{{-8, 0}}, ROW_POLE, {-INFINITY, -0.5}, 0},
              {{{-1, 1}}, ROW_POLE, {-INFINITY, INFINITY}, 0}, {{{0, 0}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{1}, 0.5}, {{-3}, 0.5}),
};

/* ---- pow. ---- */

/* max(a, b) + S, with each part rounded the same way at more than twice the precision. A bound that is not
 * the nearest is still on the right side, and the result is never exact unless an operand is infinite. */
static int exact_logaddexp(mpfr_ptr z, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
    if (mpfr_inf_p(a) || mpfr_inf_p(b)) return mpfr_max(z, a, b, mode);
    mpfr_srcptr most = mpfr_less_p(a, b) ? b : a, least = most == a ? b : a;
    const mpfr_rnd_t way = mode == MPFR_RNDU ? MPFR_RNDU : MPFR_RNDD;
    const mpfr_flags_t flags = mpfr_flags_save();
    mpfr_t bulge;
    mpfr_init2(bulge, mpfr_get_prec(z) + 128);
    mpfr_sub(bulge, least, most, way), mpfr_exp(bulge, bulge, way), mpfr_log1p(bulge, bulge, way);
    mpfr_flags_restore(flags, MPFR_FLAGS_ALL);
    const int ternary = mpfr_add(z, most, bulge, mode);
    mpfr_clear(bulge);
    return ternary ? ternary : way == MPFR_RNDU ? 1 : -1;
}

/* The bulge's error, with that of rounding the distance, in u of the result. */
static double bulge_share(int bits, double a, double b) {
    const double distance = fmin(fabs(a - b), 800), bulge = log1p(exp(-distance));
    return (12 + distance) * (bulge + (bits == 32 ? FLT_MIN : DBL_MIN)) / fabs(fmax(a, b) + bulge);
}

static double logaddexp_value_u(const row_point *p) {
    const double share = bulge_share(p->bits, p->x[0], p->x[1]);
    return share < 0x1p20 ? 1.01 + share : INFINITY;
}

static int logaddexp_range(const row_box *box, row_range *z) {
    const double share =
        fmax(bulge_share(box->bits, box->lo[0], box->lo[1]), bulge_share(box->bits, box->hi[0], box->hi[1]));
    z->steps += share < 4096 ? (int)ceil(3 * share) : 0;
    return share < 4096;
}

static const row row_logaddexp = {
    .binary = exact_logaddexp,
    .value_u_at = logaddexp_value_u,
    .range_steps = 1,
    .range = logaddexp_range,
    ROW_SPECIAL(0.6931471805599453, 16.635532333438686, 36.7368005696771, 88, 710),
    ROW_EDGES({{{-INFINITY, INFINITY}, {2, 3}}, 0, {2, INFINITY}, 0},
              {{{1000, 2000}, {-INFINITY, 0}}, 0, {1000, 2000}, 1},
              {{{-4096, -2048}, {-1024, -1000}}, 0, {-1024, -1000}, 1}),
    ROW_SMOOTH({{1, 1.25}, 0.6}, {{-1, 2}, 0.6}, {{3, 1}, 0.7}),
    .rounding_u = 64,
};

/* Corners give the range, and there are no flags, for a positive base or one integer exponent off its pole.
 * The edge cases hold the rest. */
static int pow_range(const row_box *box, row_range *z) {
    (void)z;
    return box->lo[0] > 0 || (box->lo[1] == box->hi[1] && box->lo[1] == floor(box->lo[1]));
}

static const row row_pow = {
    .binary = mpfr_pow,
    .value_u = 2.52,
    .range_steps = 2 * 3,
    .range = pow_range,
    ROW_SPECIAL(1, 2, 3, 0.7071067811865476, 1.4142135623730951, 255, 2047),
    ROW_EDGES({{{4, 16}, {0.5, 0.5}}, 0, {2, 4}, 6}, {{{1, 1}, {-INFINITY, INFINITY}}, 0, {1, 1}, 0},
              {{{0, 1}, {0.5, 2}}, 0, {0, 1}, 0}, {{{0, 0}, {0, 0}}, 0, {1, 1}, 0},
              {{{0, 0}, {1, 2}}, 0, {0, 0}, 0}, {{{0, 0}, {0, 1}}, ROW_JUMPS, {0, 1}, 0},
              {{{0, 0}, {-1, 1}}, ROW_POLE, {0, 1}, 0}, {{{0, 0}, {-1, 0}}, ROW_POLE, {1, 1}, 0},
              {{{0, 0}, {-2, -1}}, ROW_NOWHERE, {0}, 0}, {{{0, 1}, {-1, -1}}, ROW_POLE, {1, INFINITY}, 0},
              {{{-1, 1}, {0, 0}}, 0, {1, 1}, 0}, {{{-1, 1}, {0.5, 0.5}}, ROW_MAYBE, {0, 1}, 0},
              {{{-1, 0}, {0.5, 0.5}}, ROW_MAYBE, {0, 0}, 0}, {{{-3, -2}, {2, 2}}, 0, {4, 9}, 6},
              {{{-3, -2}, {3, 3}}, 0, {-27, -8}, 6}, {{{-1, -1}, {1.5, 3.5}}, ROW_MAYBE, {-1, 1}, 0},
              {{{-3, -2}, {2.25, 2.75}}, ROW_NOWHERE, {0}, 0}, {{{-2, 1}, {3, 3}}, 0, {-8, 1}, 6},
              {{{-3, -2}, {1.5, 2.5}}, ROW_MAYBE, {4, 9}, 6},
              {{{-1, 0}, {-1, -1}}, ROW_POLE, {-INFINITY, -1}, 0},
              {{{2, 2}, {-120, 120}}, 0, {0x1p-120, 0x1p120}, 6}),
    ROW_SMOOTH({{2, 1.5}, 1}),
};

#endif

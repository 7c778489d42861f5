/* The rows of SVNA_CIRCULAR_OPS. */
#ifndef ZS_TESTS_SVNA_ROWS_SVNA_ROWS_CIRCULAR_H
#define ZS_TESTS_SVNA_ROWS_SVNA_ROWS_CIRCULAR_H

#include "tests/svna/svna_row.h"

static int sin_range(const row_box *box, row_range *z) {
    if (row_holds_quarter(box->lo[0], box->hi[0], 1, 4)) z->hi = 1;
    if (row_holds_quarter(box->lo[0], box->hi[0], 3, 4)) z->lo = -1;
    return 1;
}

static const row row_sin = {
    .unary = mpfr_sin,
    .value_u = 3.8,
    .range_steps = 2 * 4,
    .range = sin_range,
    .within = {-1, 1},
    .period = ROW_HALF_PI,
    .sweep = sin,
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{0, 3}}, 0, {0, 1}, 0}, {{{-3, -0.0}}, 0, {-1, 0}, 0},
              {{{-INFINITY, 0}}, 0, {-1, 1}, 0}),
    ROW_SMOOTH({{1}, 0.5}, {{-2}, 0.5}),
};

static int cos_range(const row_box *box, row_range *z) {
    if (row_holds_quarter(box->lo[0], box->hi[0], 0, 4)) z->hi = 1;
    if (row_holds_quarter(box->lo[0], box->hi[0], 2, 4)) z->lo = -1;
    return 1;
}

static const row row_cos = {
    .unary = mpfr_cos,
    .value_u = 3.8,
    .range_steps = 2 * 4,
    .range = cos_range,
    .within = {-1, 1},
    .period = ROW_HALF_PI,
    .sweep = cos,
    ROW_EDGES({{{0, 0}}, 0, {1, 1}, 0}, {{{0, -0.0}}, 0, {1, 1}, 0}, {{{0, 4}}, 0, {-1, 1}, 0}),
    ROW_SMOOTH({{0}, 0.5}, {{2.5}, 0.5}),
};

/* ---- tan and cot ---- */

/* MPFR takes milliseconds over a tiny x. There tan(x) / x - 1 and 1 - x cot(x) lie well between x^2 / 4 and
 * x^2 / 2. Returns the ternary value if both bounds round alike, and otherwise 0. */
static int tiny_tangent(mpfr_ptr z, mpfr_srcptr x, int is_cot, mpfr_rnd_t mode) {
    if (!mpfr_regular_p(x) || mpfr_get_exp(x) > -100 || mpfr_get_exp(x) < -1900) return 0;
    MPFR_DECL_INIT(excess, 32);
    mpfr_t bound, other;
    mpfr_init2(bound, 32 - 2 * mpfr_get_exp(x)), mpfr_init2(other, mpfr_get_prec(z));
    int ternary[2];
    for (int i = 0; i < 2; i++) {
        mpfr_sqr(excess, x, MPFR_RNDN), mpfr_div_si(excess, excess, (is_cot ? -2 : 2) * (i + 1L), MPFR_RNDN);
        mpfr_add_ui(bound, excess, 1, MPFR_RNDN);
        ternary[i] = (is_cot ? mpfr_div : mpfr_mul)(i ? other : z, bound, x, mode);
    }
    const int alike = ternary[0] * ternary[1] > 0 && mpfr_equal_p(z, other);
    mpfr_clears(bound, other, (mpfr_ptr)0);
    return alike ? ternary[0] : 0;
}

static int exact_tan(mpfr_ptr z, mpfr_srcptr x, mpfr_rnd_t mode) {
    const int ternary = tiny_tangent(z, x, 0, mode);
    return ternary ? ternary : mpfr_tan(z, x, mode);
}

static int exact_cot(mpfr_ptr z, mpfr_srcptr x, mpfr_rnd_t mode) {
    const int ternary = tiny_tangent(z, x, 1, mode);
    return ternary ? ternary : mpfr_cot(z, x, mode);
}

static int pole_range(const row_box *box, row_range *z, int quarter) {
    if (row_holds_quarter(box->lo[0], box->hi[0], quarter, 2))
        *z = (row_range){-INFINITY, INFINITY, ROW_POLE, 0};
    return 1;
}

static int tan_range(const row_box *box, row_range *z) {
    return pole_range(box, z, 1);
}

static const row row_tan = {
    .unary = exact_tan,
    .value_u = 8.06,
    .range_steps = 2 * 9,
    .range = tan_range,
    .period = ROW_HALF_PI,
    .sweep = tan,
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{1, 2}}, ROW_POLE, {-INFINITY, INFINITY}, 0},
              {{{1.5, 4.75}}, ROW_POLE, {-INFINITY, INFINITY}, 0},
              {{{0, INFINITY}}, ROW_POLE, {-INFINITY, INFINITY}, 0}),
    ROW_SMOOTH({{0.5}, 0.51}, {{-1}, 0.51}, {{4}, 0.51}),
};

static int cot_range(const row_box *box, row_range *z) {
    return pole_range(box, z, 0);
}

static double cot_double(double x) {
    return x ? 1 / tan(x) : NAN;
}

static const row row_cot = {
    .unary = exact_cot,
    .value_u = 8.06,
    .range_steps = 2 * 9,
    .range = cot_range,
    .period = ROW_HALF_PI,
    .sweep = cot_double,
    ROW_EDGES({{{0, 0}}, ROW_NOWHERE, {0}, 0}, {{{-1, 1}}, ROW_POLE, {-INFINITY, INFINITY}, 0},
              {{{0, 0x1p-30}}, ROW_POLE, {0x1p30, INFINITY}, 18},
              {{{-0x1p-30, 0}}, ROW_POLE, {-INFINITY, -0x1p30}, 18},
              {{{0, 3.5}}, ROW_POLE, {-INFINITY, INFINITY}, 0},
              {{{-3.5, 0}}, ROW_POLE, {-INFINITY, INFINITY}, 0}),
    ROW_SMOOTH({{1}, 0.51}, {{-0.75}, 0.51}),
};

/* ---- sinpi and cospi ---- */

/* Whether the box holds offset + 2 k, for a whole k. */
static int holds_half_turns(const row_box *box, double offset) {
    if (box->hi[0] - box->lo[0] > 2) return 1;
    const double lo = fmod(box->lo[0], 2), hi = fmod(box->hi[0], 2);
    const double laps = (box->hi[0] - hi) - (box->lo[0] - lo);
    for (int k = -4; k <= 4; k += 2)
        if (lo <= offset + k && offset + k - laps <= hi) return 1;
    return 0;
}

static int sinpi_range(const row_box *box, row_range *z) {
    if (holds_half_turns(box, 0.5)) z->hi = 1;
    if (holds_half_turns(box, 1.5)) z->lo = -1;
    return 1;
}

static double sinpi_double(double x) {
    x = remainder(x, 2);
    return sin(2 * ROW_HALF_PI * (fabs(x) > 0.5 ? copysign(1, x) - x : x));
}

static const row row_sinpi = {
    .unary = mpfr_sinpi,
    .value_u = 3.8,
    .range_steps = 2 * 4,
    .range = sinpi_range,
    .within = {-1, 1},
    .period = 0.25,
    .sweep = sinpi_double,
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{0.5, 0.5}}, 0, {1, 1}, 0}, {{{-1000.5, -1000.5}}, 0, {-1, -1}, 0},
              {{{0, 1}}, 0, {0, 1}, 0}, {{{7, 8}}, 0, {-1, 0}, 0}, {{{0x1p100, 0x1p100}}, 0, {0, 0}, 0},
              {{{0, INFINITY}}, 0, {-1, 1}, 0}),
    ROW_SMOOTH({{0.375}, 0.51}, {{-0.5}, 0.51}),
};

static int cospi_range(const row_box *box, row_range *z) {
    if (holds_half_turns(box, 0)) z->hi = 1;
    if (holds_half_turns(box, 1)) z->lo = -1;
    return 1;
}

static double cospi_double(double x) {
    return sin(2 * ROW_HALF_PI * (0.5 - fabs(remainder(x, 2))));
}

static const row row_cospi = {
    .unary = mpfr_cospi,
    .value_u = 3.8,
    .range_steps = 2 * 4,
    .range = cospi_range,
    .within = {-1, 1},
    .period = 0.25,
    .sweep = cospi_double,
    ROW_EDGES({{{0, 0}}, 0, {1, 1}, 0}, {{{0.5, 0.5}}, 0, {0, 0}, 0},
              {{{0x1p23 + 1, 0x1p23 + 1}}, 0, {-1, -1}, 0}, {{{-0.5, 0.5}}, 0, {0, 1}, 0},
              {{{0x1p100, 0x1p100}}, 0, {1, 1}, 0}, {{{-INFINITY, 0}}, 0, {-1, 1}, 0}),
    ROW_SMOOTH({{0}, 0.51}, {{0.875}, 0.51}),
};

/* ---- The inverse functions ---- */

/* The least f32 above pi/2, which is above the least f64 too. */
#define ABOVE_HALF_PI 0x1.921fb6p0

static const row row_asin = {
    .unary = mpfr_asin,
    .value_u = 6,
    .range_steps = 2 * 7,
    .within = {-ABOVE_HALF_PI, ABOVE_HALF_PI},
    .sweep = asin,
    ROW_SPECIAL(1, 0.7071067811865476, 0.7, 0.75, 0.99),
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{0, 2}}, ROW_MAYBE, {0, ROW_HALF_PI}, 1},
              {{{-INFINITY, 0}}, ROW_MAYBE, {-ROW_HALF_PI, 0}, 1}, {{{1.5, 2}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{0.5}, 0.51}, {{-0.625}, 0.51}),
};

static const row row_acos = {
    .unary = mpfr_acos,
    .value_u = 6,
    .range_steps = 2 * 7,
    .within = {0, 2 * ABOVE_HALF_PI},
    .sweep = acos,
    ROW_SPECIAL(1, 0.7071067811865476, 0.7, 0.75, 0.99),
    ROW_EDGES({{{1, 1}}, 0, {0, 0}, 0}, {{{1, 2}}, ROW_MAYBE, {0, 0}, 0},
              {{{-1, 1}}, 0, {0, 2 * ROW_HALF_PI}, 1}, {{{-3, -2}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{0.5}, 0.51}, {{-0.625}, 0.51}),
};

static const row row_atan = {
    .unary = mpfr_atan,
    .value_u = 4.91,
    .range_steps = 2 * 5,
    .within = {-ABOVE_HALF_PI, ABOVE_HALF_PI},
    .sweep = atan,
    ROW_SPECIAL(1, 0.5773502691896258),
    ROW_EDGES({{{0, 0}}, 0, {0, 0}, 0}, {{{0, INFINITY}}, 0, {0, ROW_HALF_PI}, 1}),
    ROW_SMOOTH({{0.5}, 0.51}, {{-3}, 0.51}),
};

/* A real zero has no sign. */
static int exact_atan2(mpfr_ptr z, mpfr_srcptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
    MPFR_DECL_INIT(zero, 2);
    mpfr_set_zero(zero, 1);
    return mpfr_atan2(z, mpfr_zero_p(y) ? zero : y, mpfr_zero_p(x) ? zero : x, mode);
}

static int atan2_range(const row_box *box, row_range *z) {
    if (box->lo[0] > 0 || box->hi[0] < 0 || box->lo[1] > 0) return 1;
    if (box->lo[0] < 0 && box->lo[1] < 0) z->lo = -z->hi;
    if (box->lo[0] < 0 || box->hi[1] >= 0) z->flags = ROW_JUMPS;
    return 1;
}

static const row row_atan2 = {
    .binary = exact_atan2,
    .value_u = 4.91,
    .range_steps = 2 * 5,
    .range = atan2_range,
    .within = {-2 * ABOVE_HALF_PI, 2 * ABOVE_HALF_PI},
    ROW_EDGES({{{0, 0}, {0, 0}}, ROW_JUMPS, {0, 0}, 0}, {{{0, 0}, {1, 2}}, 0, {0, 0}, 0},
              {{{-0.0, -0.0}, {-2, -1}}, 0, {2 * ROW_HALF_PI, 2 * ROW_HALF_PI}, 10},
              {{{-1, 0}, {-2, -1}}, ROW_JUMPS, {-2 * ROW_HALF_PI, 2 * ROW_HALF_PI}, 1},
              {{{0, 1}, {-1, 1}}, ROW_JUMPS, {0, 2 * ROW_HALF_PI}, 1},
              {{{1, INFINITY}, {-INFINITY, INFINITY}}, 0, {0, 2 * ROW_HALF_PI}, 1}),
    ROW_SMOOTH({{1, 1}, 1.01}, {{0, 2}, 1.01}, {{-1, -2}, 1.01}),
};

#undef ABOVE_HALF_PI

#endif

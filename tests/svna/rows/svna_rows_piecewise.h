/* The rows of SVNA_PIECEWISE_OPS; those of the functions that jump are in svna_rows_stairs.h. */
#ifndef ZS_TESTS_SVNA_ROWS_SVNA_ROWS_PIECEWISE_H
#define ZS_TESTS_SVNA_ROWS_SVNA_ROWS_PIECEWISE_H

#include "tests/svna/svna_rational.h"
#include "tests/svna/svna_row.h"
#include "tests/svna/rows/svna_rows_stairs.h"

#include <float.h>

static int exact_rcp(mpfr_ptr z, mpfr_srcptr a, mpfr_rnd_t mode) {
    return mpfr_ui_div(z, 1, a, mode);
}

static const row row_rcp = {
    .unary = exact_rcp,
    .value_u = 1,
    ROW_EDGES({{{-1, 1}}, ROW_POLE, {-INFINITY, INFINITY}, 0}, {{{0, 4}}, ROW_POLE, {0.25, INFINITY}, 0},
              {{{0, 0}}, ROW_NOWHERE, {0}, 0}, {{{-4, -2}}, 0, {-0.5, -0.25}, 0}),
    ROW_SMOOTH({{1}, 0.5}, {{-2}, 0.5}),
};

static const row row_fma = {
    .ternary = mpfr_fma,
    .value_u = 1,
    .range_steps = 1,
    ROW_EDGES({{{2, 3}, {-1, 4}, {1, 2}}, 0, {-2, 14}, 0},
              {{{0, 0}, {-INFINITY, INFINITY}, {1, 2}}, 0, {1, 2}, 0}),
    ROW_SMOOTH({{1.5, -2, 1}, 1}),
};

static int exact_positive_part(mpfr_ptr z, mpfr_srcptr a, mpfr_rnd_t mode) {
    return mpfr_sgn(a) > 0 ? mpfr_set(z, a, mode) : mpfr_set_ui(z, 0, mode);
}

static const row row_positive_part = {
    .unary = exact_positive_part,
    ROW_EDGES({{{-1, 2}}, 0, {0, 2}, 0}, {{{-INFINITY, -1}}, 0, {0, 0}, 0}),
    ROW_SMOOTH({{1.5}, 0}, {{-1.5}, 0}),
};

static int exact_clamp(mpfr_ptr z, mpfr_srcptr a, mpfr_srcptr lo, mpfr_srcptr hi, mpfr_rnd_t mode) {
    return mpfr_min(z, mpfr_less_p(a, lo) ? lo : a, hi, mode);
}

static const row row_clamp = {
    .ternary = exact_clamp,
    ROW_EDGES({{{-INFINITY, INFINITY}, {0, 0}, {1, 1}}, 0, {0, 1}, 0},
              {{{0, 5}, {3, 3}, {2, 2}}, 0, {2, 2}, 0}),
    ROW_SMOOTH({{0.5, 0, 1}, 0}, {{-1, 0, 1}, 0}, {{2, 0, 1}, 0}),
};

/* ---- Lengths. ---- */

static int sum_of_squares(mpq_ptr a, mpq_ptr b, mpq_ptr c) {
    mpq_mul(a, a, a), mpq_mul(b, b, b), mpq_mul(c, c, c);
    mpq_add(a, a, b), mpq_add(a, a, c);
    return 1;
}

static int exact_hypot3(mpfr_ptr z, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, mpfr_rnd_t mode) {
    return rational_round(z, sum_of_squares, mpfr_sqrt, a, b, c, mode);
}

static int exact_rnorm3d(mpfr_ptr z, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, mpfr_rnd_t mode) {
    return rational_round(z, sum_of_squares, mpfr_rec_sqrt, a, b, c, mode);
}

static int exact_rhypot(mpfr_ptr z, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
    MPFR_DECL_INIT(zero, 2);
    mpfr_set_zero(zero, 1);
    return exact_rnorm3d(z, a, b, zero, mode);
}

static const row row_hypot3 = {
    .ternary = exact_hypot3,
    .value_u = 2.5,
    .range_steps = 5,
    ROW_EDGES({{{-1, 1}, {0, 2}, {-2, 0}}, 0, {0, 3}, 0},
              {{{2, INFINITY}, {3, 3}, {6, 6}}, 0, {7, INFINITY}, 0}),
    ROW_SMOOTH({{1, 2, -2}, 1.1}),
};

static const row row_rhypot = {
    .binary = exact_rhypot,
    .value_u = 3,
    .range_steps = 6,
    ROW_EDGES({{{-2, 2}, {0, 0}}, ROW_POLE, {0.5, INFINITY}, 0}, {{{0, 0}, {0, 0}}, ROW_NOWHERE, {0}, 0},
              {{{-1, INFINITY}, {4, 4}}, 0, {0, 0.25}, 0}),
    ROW_SMOOTH({{0.75, 1}, 1.1}),
};

static const row row_rnorm3d = {
    .ternary = exact_rnorm3d,
    .value_u = 3.5,
    .range_steps = 7,
    ROW_EDGES({{{0, 0}, {0, 0}, {-4, 1}}, ROW_POLE, {0.25, INFINITY}, 0},
              {{{0, 0}, {0, 0}, {0, 0}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{1, 2, -2}, 1.1}),
};

/* ---- Blends. Where their terms cancel, errors are relative to the size of a term. ---- */

static double size_over(int bits, double size, double result) {
    return (size + (bits == 32 ? FLT_MIN : DBL_MIN)) / fabs(result);
}

static double cancelled_value_u(const row_point *p, const row *r, double size) {
    MPFR_DECL_INIT(z, 64);
    row_exact_at(r, z, p, MPFR_RNDN);
    const double ratio = size_over(p->bits, size, mpfr_get_d(z, MPFR_RNDZ));
    return ratio < 0x1p20 ? 2 + 2 * ratio : INFINITY;
}

static int cancelled_range(const row_box *box, row_range *z, double size) {
    const double ratio = size_over(box->bits, size, fmin(fabs(z->lo), fabs(z->hi)));
    if (!(ratio < 256)) return 0;
    z->steps += (int)ceil(4 * ratio);
    return 1;
}

static double finite_size(const row_box *box, int k) {
    return fmax(isinf(box->lo[k]) ? 0 : fabs(box->lo[k]), isinf(box->hi[k]) ? 0 : fabs(box->hi[k]));
}

static int lerp_formula(mpq_ptr a, mpq_ptr b, mpq_ptr t) {
    mpq_sub(b, b, a), mpq_mul(b, b, t), mpq_add(a, a, b);
    return 1;
}

static int exact_lerp(mpfr_ptr z, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr t, mpfr_rnd_t mode) {
    return rational_round(z, lerp_formula, NULL, a, b, t, mode);
}

static double lerp_value_u(const row_point *p) {
    return cancelled_value_u(p, &(row){.ternary = exact_lerp}, fmax(fabs(p->x[0]), fabs(p->x[1])));
}

static int lerp_range(const row_box *box, row_range *z) {
    return cancelled_range(box, z, fmax(finite_size(box, 0), finite_size(box, 1)));
}

static const row row_lerp = {
    .ternary = exact_lerp,
    .value_u_at = lerp_value_u,
    .range_steps = 5,
    .range = lerp_range,
    ROW_EDGES({{{0x1p-40, 1}, {-INFINITY, INFINITY}, {0, 0}}, 0, {0x1p-40, 1}, 0},
              {{{-INFINITY, INFINITY}, {0x1p-40, 1}, {1, 1}}, 0, {0x1p-40, 1}, 0},
              {{{3, 3}, {3, 3}, {-INFINITY, INFINITY}}, 0, {3, 3}, 0},
              {{{0, 1}, {0x1p-40, 0x1p40}, {0, 1}}, 0, {0, 0x1p40}, 0},
              {{{0, 1}, {2, 3}, {-1, 2}}, 0, {-3, 6}, 0}),
    ROW_SMOOTH({{1, -2, 0.25}, 1}, {{1, 2, 3}, 1}),
};

static int smoothstep_formula(mpq_ptr from, mpq_ptr to, mpq_ptr t) {
    if (mpq_equal(from, to)) return 0;
    mpq_sub(to, to, from), mpq_sub(t, t, from), mpq_div(t, t, to);
    if (mpq_sgn(t) < 0) mpq_set_ui(t, 0, 1);
    if (mpq_cmp_ui(t, 1, 1) > 0) mpq_set_ui(t, 1, 1);
    mpq_set_ui(from, 3, 1), mpq_sub(from, from, t), mpq_sub(from, from, t);
    mpq_mul(from, from, t), mpq_mul(from, from, t);
    return 1;
}

static int exact_smoothstep(mpfr_ptr z, mpfr_srcptr from, mpfr_srcptr to, mpfr_srcptr a, mpfr_rnd_t mode) {
    return rational_round(z, smoothstep_formula, NULL, from, to, a, mode);
}

static int smoothstep_range(const row_box *box, row_range *z) {
    if (box->hi[0] < box->lo[1] || box->hi[1] < box->lo[0]) return 1;
    *z = (row_range){0, 1, ROW_POLE, 0};
    return box->lo[0] < box->hi[1] && box->lo[1] < box->hi[0];
}

static const row row_smoothstep = {
    .ternary = exact_smoothstep,
    .value_u = 9,
    .range_steps = 18,
    .range = smoothstep_range,
    .within = {0, 1},
    ROW_EDGES(
        {{{0, 0}, {1, 1}, {-INFINITY, INFINITY}}, 0, {0, 1}, 0}, {{{0, 0}, {2, 2}, {1, 2}}, 0, {0.5, 1}, 0},
        {{{2, 2}, {0, 0}, {1, 3}}, 0, {0, 0.5}, 0}, {{{0, 1}, {2, 3}, {-5, 0}}, 0, {0, 0}, 0},
        {{{0, 1}, {2, 3}, {3, 9}}, 0, {1, 1}, 0}, {{{0, 1}, {1, 2}, {2, 3}}, ROW_POLE, {1, 1}, 0},
        {{{0, 2}, {1, 3}, {5, 5}}, ROW_POLE, {0, 1}, 0}, {{{1, 1}, {1, 1}, {0, 2}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{0, 2, 0.5}, 1.7}, {{2, 0, 0.5}, 1.7}, {{0, 2, 1}, 1.7}, {{0, 1, 2}, 0}, {{0, 1, -2}, 0}),
};

static int smooth_min_formula(mpq_ptr a, mpq_ptr b, mpq_ptr k) {
    if (mpq_sgn(k) < 0) return 0;
    if (mpq_cmp(a, b) > 0) mpq_swap(a, b);
    mpq_sub(b, a, b), mpq_add(b, b, k);
    if (mpq_sgn(b) > 0) mpq_mul(b, b, b), mpq_div(b, b, k), mpq_div_2exp(b, b, 2), mpq_sub(a, a, b);
    return 1;
}

static int smooth_max_formula(mpq_ptr a, mpq_ptr b, mpq_ptr k) {
    mpq_neg(a, a), mpq_neg(b, b);
    const int defined = smooth_min_formula(a, b, k);
    mpq_neg(a, a);
    return defined;
}

static int exact_smooth_min(mpfr_ptr z, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr k, mpfr_rnd_t mode) {
    return rational_round(z, smooth_min_formula, NULL, a, b, k, mode);
}

static int exact_smooth_max(mpfr_ptr z, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr k, mpfr_rnd_t mode) {
    return rational_round(z, smooth_max_formula, NULL, a, b, k, mode);
}

static double smooth_min_value_u(const row_point *p) {
    return cancelled_value_u(p, &(row){.ternary = exact_smooth_min}, p->x[2]);
}

static double smooth_max_value_u(const row_point *p) {
    return cancelled_value_u(p, &(row){.ternary = exact_smooth_max}, p->x[2]);
}

static int blend_range(const row_box *box, row_range *z) {
    return cancelled_range(box, z, finite_size(box, 2));
}

static const row row_smooth_min = {
    .ternary = exact_smooth_min,
    .value_u_at = smooth_min_value_u,
    .range_steps = 2,
    .range = blend_range,
    ROW_EDGES({{{-1, 1}, {0, 2}, {0, 0}}, 0, {-1, 1}, 0}, {{{0, 1}, {2, 3}, {1, 2}}, 0, {0, 1}, 0},
              {{{0, 0}, {0, 0}, {4, 8}}, 0, {-2, -1}, 5}, {{{1, 1}, {1, 1}, {-1, 0}}, ROW_MAYBE, {1, 1}, 0},
              {{{0, 1}, {0, 1}, {0, INFINITY}}, 0, {-INFINITY, 1}, 0},
              {{{0, 1}, {0, 1}, {-2, -1}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{1, 1, 1}, 0.5}, {{1, 1.5, 1}, 0.5}, {{0.25, -0.5, 2}, 0.5}, {{1, 3, 1}, 0}, {{3, 1, 1}, 0}),
};

static const row row_smooth_max = {
    .ternary = exact_smooth_max,
    .value_u_at = smooth_max_value_u,
    .range_steps = 2,
    .range = blend_range,
    ROW_EDGES({{{-1, 1}, {0, 2}, {0, 0}}, 0, {0, 2}, 0}, {{{0, 0}, {0, 0}, {4, 8}}, 0, {1, 2}, 5},
              {{{0, 1}, {0, 1}, {-2, -1}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{1, 1, 1}, 0.5}, {{1, 1.5, 1}, 0.5}, {{1, 3, 1}, 0}),
};

#endif

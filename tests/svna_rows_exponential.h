/* The rows of SVNA_EXPONENTIAL_OPS. */
#ifndef ZS_TESTS_SVNA_ROWS_EXPONENTIAL_H
#define ZS_TESTS_SVNA_ROWS_EXPONENTIAL_H

#include "tests/svna_row.h"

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

static double pow_value_u(const row_point *p) {
    return 2 + (p->x[0] ? 4 * fabs(p->x[1] * log(fabs(p->x[0]))) : 0);
}

/* Its ranges are held to the edge cases alone. */
static int pow_range(const row_box *box, row_range *z) {
    (void)box, (void)z;
    return 0;
}

static const row row_pow = {
    .binary = mpfr_pow,
    .value_u_at = pow_value_u,
    .range = pow_range,
    ROW_EDGES({{{4, 16}, {0.5, 0.5}}, 0, {2, 4}, 24}, {{{1, 1}, {-INFINITY, INFINITY}}, 0, {1, 1}, 0},
              {{{0, 1}, {0.5, 2}}, 0, {0, 1}, 0}, {{{0, 0}, {0, 0}}, 0, {1, 1}, 0},
              {{{0, 0}, {1, 2}}, 0, {0, 0}, 0}, {{{0, 0}, {0, 1}}, ROW_JUMPS, {0, 1}, 0},
              {{{0, 0}, {-1, 1}}, ROW_POLE, {0, 1}, 0}, {{{0, 0}, {-1, 0}}, ROW_POLE, {1, 1}, 0},
              {{{0, 0}, {-2, -1}}, ROW_NOWHERE, {0}, 0}, {{{0, 1}, {-1, -1}}, ROW_POLE, {1, INFINITY}, 0},
              {{{-1, 1}, {0, 0}}, 0, {1, 1}, 0}, {{{-1, 1}, {0.5, 0.5}}, ROW_MAYBE, {0, 1}, 0},
              {{{-1, 0}, {0.5, 0.5}}, ROW_MAYBE, {0, 0}, 0}, {{{-3, -2}, {2, 2}}, 0, {4, 9}, 32},
              {{{-3, -2}, {3, 3}}, 0, {-27, -8}, 48}, {{{-1, -1}, {1.5, 3.5}}, ROW_MAYBE, {-1, 1}, 0},
              {{{-3, -2}, {2.25, 2.75}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{2, 1.5}, 1}),
};

#endif

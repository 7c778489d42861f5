/* The rows of SVNA_POLYNOMIAL_OPS and SVNA_ALGEBRAIC_OPS. */
#ifndef ZS_TESTS_SVNA_ROWS_SVNA_ROWS_ALGEBRAIC_H
#define ZS_TESTS_SVNA_ROWS_SVNA_ROWS_ALGEBRAIC_H

#include "tests/svna/svna_row.h"

static const row row_neg = {
    .unary = mpfr_neg,
    .value_u = 1,
    ROW_SMOOTH({{1.5}, 0}),
};

static const row row_add = {
    .binary = mpfr_add,
    .value_u = 1,
    ROW_SMOOTH({{1.5, -2}, 0}),
};

static const row row_sub = {
    .binary = mpfr_sub,
    .value_u = 1,
    ROW_SMOOTH({{1.5, -2}, 0}),
};

static const row row_mul = {
    .binary = mpfr_mul,
    .value_u = 1,
    ROW_EDGES({{{0, 0}, {-INFINITY, INFINITY}}, 0, {0, 0}, 0},
              {{{0, 1}, {1, INFINITY}}, 0, {0, INFINITY}, 0}),
    ROW_SMOOTH({{1.5, -2}, 1}),
};

static const row row_sqr = {
    .unary = mpfr_sqr,
    .value_u = 1,
    ROW_SMOOTH({{-1.5}, 0.5}),
};

static double powi_value_u(const row_point *p) {
    return 2 * abs(p->n);
}

static int powi_range(const row_box *box, row_range *z) {
    z->steps = 4 * abs(box->n);
    return 1;
}

static const row row_powi = {
    .integer = mpfr_pow_si,
    .value_u_at = powi_value_u,
    .range = powi_range,
    ROW_EDGES({{{0, 0}, {0}}, 0, {1, 1}, 0}, {{{-2, 1}, {3}}, 0, {-8, 1}, 0}, {{{-2, 1}, {4}}, 0, {0, 16}, 0},
              {{{-2, 1}, {-2}}, ROW_POLE, {0.25, INFINITY}, 0},
              {{{-2, 1}, {-3}}, ROW_POLE, {-INFINITY, INFINITY}, 0},
              {{{-2, 0}, {-3}}, ROW_POLE, {-INFINITY, -0.125}, 0}, {{{0, 0}, {-1}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{-1.5, 3}, 1}, {{1.5, 4}, 0.5}, {{-1, -1}, 0.5}, {{1, -2}, 1}),
};

static const row row_div = {
    .binary = mpfr_div,
    .value_u = 1,
    ROW_EDGES({{{1, 2}, {-1, 1}}, ROW_POLE, {-INFINITY, INFINITY}, 0},
              {{{1, 2}, {0, 4}}, ROW_POLE, {0.25, INFINITY}, 0},
              {{{1, 2}, {-4, 0}}, ROW_POLE, {-INFINITY, -0.25}, 0},
              {{{-1, 1}, {0, 1}}, ROW_POLE, {-INFINITY, INFINITY}, 0},
              {{{0, 1}, {-0.0, 1}}, ROW_POLE, {0, INFINITY}, 0}, {{{1, 2}, {0, 0}}, ROW_NOWHERE, {0}, 0},
              {{{1, INFINITY}, {1, INFINITY}}, 0, {0, INFINITY}, 0}),
    ROW_SMOOTH({{1.5, -1}, 1}),
};

static const row row_sqrt = {
    .unary = mpfr_sqrt,
    .value_u = 1,
    ROW_EDGES({{{0, 4}}, 0, {0, 2}, 0}, {{{-0.0, -0.0}}, 0, {0, 0}, 0}, {{{-4, 4}}, ROW_MAYBE, {0, 2}, 0},
              {{{-4, 0}}, ROW_MAYBE, {0, 0}, 0}, {{{-4, -1}}, ROW_NOWHERE, {0}, 0}),
    ROW_SMOOTH({{1}, 0.5}),
};

static const row row_abs = {
    .unary = mpfr_abs,
    .value_u = 1,
    ROW_EDGES({{{-1, 1}}, 0, {0, 1}, 0}),
    ROW_SMOOTH({{-1.5}, 0}),
};

static const row row_min = {
    .binary = mpfr_min,
    .value_u = 1,
    ROW_SMOOTH({{1.5, -2}, 0}),
};

static const row row_max = {
    .binary = mpfr_max,
    .value_u = 1,
    ROW_SMOOTH({{1.5, -2}, 0}),
};

static const row row_hypot = {
    .binary = mpfr_hypot,
    .value_u = 2,
    .range_steps = 4,
    ROW_EDGES({{{-3, 3}, {0, 4}}, 0, {0, 5}, 0}),
    ROW_SMOOTH({{0.75, 1}, 1.011}),
};

#endif

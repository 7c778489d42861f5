/* The rows of SVNA_CIRCULAR_OPS. */
#ifndef ZS_TESTS_SVNA_ROWS_CIRCULAR_H
#define ZS_TESTS_SVNA_ROWS_CIRCULAR_H

#include "tests/svna_row.h"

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

#endif

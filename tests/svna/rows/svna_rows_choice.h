/* The rows of SVNA_CHOICE_OPS. */
#ifndef ZS_TESTS_SVNA_ROWS_SVNA_ROWS_CHOICE_H
#define ZS_TESTS_SVNA_ROWS_SVNA_ROWS_CHOICE_H

#include "tests/svna/svna_row.h"

static int exact_select(mpfr_ptr z, mpfr_srcptr c, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
    return mpfr_set(z, !mpfr_nan_p(c) && mpfr_sgn(c) < 0 ? a : b, mode);
}

static int select_range(const row_box *box, row_range *z) {
    if (box->lo[0] < 0 && box->hi[0] >= 0) z->flags = ROW_JUMPS;
    return 1;
}

static const row row_select = {
    .ternary = exact_select,
    .takes_undefined = 1,
    .range = select_range,
    ROW_EDGES({{{-2, -1}, {1, 2}, {5, 6}}, 0, {1, 2}, 0}, {{{0, 1}, {1, 2}, {5, 6}}, 0, {5, 6}, 0},
              {{{-1, 0}, {1, 2}, {5, 6}}, ROW_JUMPS, {1, 6}, 0}),
    ROW_SMOOTH({{-1, 2, 3}, 0}, {{1, 2, 3}, 0}),
};

static int exact_extend(mpfr_ptr z, mpfr_srcptr a, mpfr_rnd_t mode) {
    return mpfr_nan_p(a) ? mpfr_set_ui_2exp(z, 1, 2000, mode) : mpfr_set(z, a, mode);
}

static const row row_extend = {
    .unary = exact_extend,
    .takes_undefined = 1,
    ROW_EDGES({{{-1, 2}}, 0, {-1, 2}, 0}),
    ROW_SMOOTH({{1.5}, 0}),
};

/* MPFR's min passes over a NaN. */
static const row row_min_defined = {
    .binary = mpfr_min,
    .takes_undefined = 1,
    ROW_EDGES({{{-1, 2}, {0, 1}}, 0, {-1, 1}, 0}),
    ROW_SMOOTH({{1, 2}, 0}, {{2, -1}, 0}),
};

static int exact_nonstrict(mpfr_ptr z, mpfr_srcptr a, mpfr_rnd_t mode) {
    const int moves = mpfr_sgn(a) <= 0 && mpfr_cmp_d(a, -SVNA_NONSTRICT_STEP) > 0;
    return moves ? mpfr_set_d(z, -SVNA_NONSTRICT_STEP, mode) : mpfr_set(z, a, mode);
}

static int nonstrict_range(const row_box *box, row_range *z) {
    if (box->lo[0] <= 0 && box->hi[0] > 0) z->flags = ROW_JUMPS;
    return 1;
}

static const row row_nonstrict = {
    .unary = exact_nonstrict,
    .range = nonstrict_range,
    ROW_SPECIAL(SVNA_NONSTRICT_STEP),
    ROW_EDGES({{{0, 0}}, 0, {-SVNA_NONSTRICT_STEP, -SVNA_NONSTRICT_STEP}, 0}, {{{-2, -1}}, 0, {-2, -1}, 0},
              {{{0, 1}}, ROW_JUMPS, {-SVNA_NONSTRICT_STEP, 1}, 0}),
    ROW_SMOOTH({{1.5}, 0}, {{-1.5}, 0}),
};

#endif

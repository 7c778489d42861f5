/* Computes a grid's coordinate frames: the positions of its cells in each precision, with error bounds. */
#include "engine/grid.h"

#include <float.h>
#include <math.h>

#include "engine/precision/double_word/double_word.h"
#include "svna/svna.h"

static float float_up(double a) {
    const float f = a > FLT_MAX ? INFINITY : a < -FLT_MAX ? -FLT_MAX : (float)a;
    return f < a ? nextafterf(f, INFINITY) : f;
}

/* Rounds the midpoint of x to that precision. Returns 0 if the result would not be finite. */
static double nearest(zs_enclosure x, zs_precision precision) {
    const double middle = zs_enclosure_middle(x);
    if (precision == ZS_PRECISION_F64) return isfinite(middle) ? middle : 0;
    return fabs(middle) <= FLT_MAX ? (float)middle : 0;
}

static double distance_up(zs_enclosure x, double from) {
    return fmax(svna_f64_sub_up(x.hi, from), svna_f64_sub_up(from, x.lo));
}

zs_constant64 zs_constant64_from(zs_enclosure value) {
    const double centre = nearest(value, ZS_PRECISION_F64);
    return (zs_constant64){centre, distance_up(value, centre), value.lo, value.hi, value.flags};
}

zs_constant32 zs_constant32_from(zs_enclosure value) {
    const double centre = nearest(value, ZS_PRECISION_F32);
    return (zs_constant32){(float)centre, float_up(distance_up(value, centre)), -float_up(-value.lo),
                           float_up(value.hi), value.flags};
}

static zs_enclosure scaled(zs_enclosure x, int exponent) {
    return zs_enclose_binary(ZS_OP_MUL, x, zs_point(ldexp(1, exponent)));
}

/* Returns the largest power of two that divides a, or infinity for 0. */
static double lowest_bit(double a) {
    if (a == 0) return INFINITY;
    int exponent = 0;
    const uint64_t digits = (uint64_t)ldexp(frexp(fabs(a), &exponent), 53);
    return ldexp(1, exponent - 53 + __builtin_ctzll(digits));
}

/* Given:  the true positions M + n H, with |M - mid| <= dm and |H - half| <= dh. A back end computes fl(mid +
 *         m half), where m is n after at most three roundings: |m - n| <= 3 u |m|, and m = n while 2^L fits
 *         in the significand.
 * Bound:  the two differ by at most dm + |n| dh + |m - n| half + u (|mid| + |m| half) + eta. One more dh
 *         covers a cell's radius. The factor 1 + 2^-20 covers |n| and the rounded steps against |m| and the
 *         rounding of the bound itself, here and where it is used; the least normal number covers every
 *         underflow.
 * Exact:  if mid and half are exact, all positions are multiples of their lowest bit q. Those up to 2^p q in
 *         magnitude are representable, and then there is no error at all. */
static zs_axis64 place_axis(const zs_grid *grid, int axis, int level, zs_precision precision) {
    const bool wide = precision == ZS_PRECISION_F64;
    const int digits = wide ? DBL_MANT_DIG : FLT_MANT_DIG;
    const zs_enclosure true_mid = zs_enclose_binary(ZS_OP_ADD, grid->lo[axis], scaled(grid->root[axis], -1));
    const zs_enclosure true_half = scaled(grid->root[axis], -level - 1);
    zs_axis64 a = {.mid = nearest(true_mid, precision), .half = fabs(nearest(true_half, precision))};
    const double dm = distance_up(true_mid, a.mid), dh = distance_up(true_half, a.half);
    const double extent = svna_f64_add_up(fabs(a.mid), ldexp(a.half, level));
    if (!(extent + dm + dh < (wide ? DBL_MAX : FLT_MAX) / 4)) return (zs_axis64){.err = INFINITY};
    if (dm == 0 && dh == 0 && extent <= ldexp(fmin(lowest_bit(a.mid), lowest_bit(a.half)), digits)) return a;
    const double u = ldexp(1, -digits), margin = 1 + 0x1p-20;
    a.err = (dm + dh + u * fabs(a.mid)) * margin + (wide ? DBL_MIN : FLT_MIN);
    a.err_slope = (dh + (level < digits ? 1 : 4) * u * a.half) * margin + 2 * DBL_TRUE_MIN;
    return a;
}

/* Returns the number of cells along the axis that may overlap the box in more than a face. */
static uint64_t cells_along(const zs_grid *grid, int axis, int level) {
    const uint64_t all = axis < grid->dimension ? (uint64_t)1 << level : 1;
    if (!grid->padded || all == 1) return all;
    const double length = grid->side[axis].hi;
    const double cells = ceil(ldexp(svna_f64_div_up(length, grid->root[axis].lo), level));
    return cells < (double)all ? (uint64_t)cells : all;
}

double zs_grid_cells(const zs_grid *grid, int level) {
    double cells = 1;
    for (int axis = 0; axis < grid->dimension; axis++) cells *= (double)cells_along(grid, axis, level);
    return cells;
}

void zs_grid_frame(const zs_grid *grid, int level, zs_precision precision, zs_rounding rounding,
                   zs_frame *frame) {
    /* Level 0 is clipped too, because the root is the only child of an imaginary parent. */
    *frame = (zs_frame){.side = (uint64_t)1 << level, .clipped = grid->padded || level == 0};
    for (int axis = 0; axis < grid->dimension; axis++) {
        const uint64_t cells = cells_along(grid, axis, level);
        frame->last[axis] = cells - 1;
        if (zs_is_double_word(precision)) {
            zs_double_word_axis(grid, axis, level, precision, frame);
            continue;
        }
        zs_axis64 a = place_axis(grid, axis, level, precision);
        if (rounding == ZS_ROUNDING_IGNORE && isfinite(a.err)) a.err = a.err_slope = 0;
        a.start_offset = -(double)frame->side;
        a.end_offset = 2 * (double)cells - (double)frame->side;
        a.start = zs_constant64_from(grid->lo[axis]);
        a.end = zs_constant64_from(grid->hi[axis]);
        if (precision == ZS_PRECISION_F64)
            frame->axes.f64[axis] = a;
        else
            frame->axes.f32[axis] = (zs_axis32){(float)a.mid,
                                                (float)a.half,
                                                float_up(a.err),
                                                float_up(a.err_slope),
                                                (float)a.start_offset,
                                                (float)a.end_offset,
                                                zs_constant32_from(grid->lo[axis]),
                                                zs_constant32_from(grid->hi[axis])};
    }
}

double zs_grid_magnitude(const zs_grid *grid, int axis) {
    return fmax(fabs(grid->lo[axis].lo), fabs(grid->hi[axis].hi));
}

double zs_grid_uncut_resolution(const zs_grid *grid, int level) {
    double least = INFINITY;
    for (int axis = 0; axis < grid->dimension; axis++)
        least = fmin(least, ldexp(grid->root[axis].lo, -level) / zs_grid_magnitude(grid, axis));
    return least;
}

double zs_grid_last_length(const zs_grid *grid, int axis, int level) {
    const double cell = ldexp(grid->root[axis].lo, -level); /* A padded root's sides are exact. */
    if (!grid->padded) return cell;
    const double before = svna_f64_mul_up(cell, (double)(cells_along(grid, axis, level) - 1));
    return svna_f64_sub_down(grid->side[axis].lo, before);
}

double zs_grid_resolution(const zs_grid *grid, int level) {
    double least = zs_grid_uncut_resolution(grid, level);
    for (int axis = 0; axis < grid->dimension; axis++)
        least = fmin(least, zs_grid_last_length(grid, axis, level) / zs_grid_magnitude(grid, axis));
    return least;
}

void zs_cell_coordinates(zs_cell cell, int dimension, uint64_t coordinates[3]) {
    const int bits = dimension < 1 ? 1 : dimension > 3 ? 3 : dimension;
    for (int axis = 0; axis < 3; axis++)
        coordinates[axis] =
            axis < bits ? zs_parent_index(cell >> bits, bits, axis) << 1 | (cell >> axis & 1) : 0;
}

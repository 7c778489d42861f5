/* Accumulates the totals and derives the brackets from them, all in f64 interval arithmetic. */
#include "meshing/measure/totals.h"

#include <math.h>

static zs_enclosure between(double lo, double hi) {
    return (zs_enclosure){lo, hi, 0};
}

static zs_enclosure plus(zs_enclosure a, zs_enclosure b) {
    return zs_enclose_binary(ZS_OP_ADD, a, b);
}

static zs_enclosure minus(zs_enclosure a, zs_enclosure b) {
    return zs_enclose_binary(ZS_OP_SUB, a, b);
}

static zs_enclosure times(zs_enclosure a, zs_enclosure b) {
    return zs_enclose_binary(ZS_OP_MUL, a, b);
}

static zs_enclosure over(zs_enclosure a, zs_enclosure b) {
    return zs_enclose_binary(ZS_OP_DIV, a, b);
}

static zs_enclosure clamp(zs_enclosure a, zs_enclosure range) {
    return between(fmin(fmax(a.lo, range.lo), range.hi), fmin(fmax(a.hi, range.lo), range.hi));
}

static zs_enclosure whole_number(uint64_t n) {
    return plus(zs_point((double)(n >> 32) * 0x1p32), zs_point((double)(uint32_t)n));
}

static zs_enclosure from_halves(zs_enclosure low, zs_enclosure high) {
    return plus(low, times(high, zs_point(0x1p32)));
}

/* Carrying first makes the rounding depend on the sum alone, and not on how it was split into runs. */
static zs_enclosure sum_of(const uint64_t halves[2]) {
    return from_halves(whole_number((uint32_t)halves[0]), whole_number(halves[1] + (halves[0] >> 32)));
}

/* The box's side as a fraction of a padded root. Its exact value is not known, so cells are cut at this
 * enclosure's low end. But the last cell may start past that, as far as the high end plus a rounding (see
 * grid.c). */
static zs_enclosure padded_side(const zs_grid *grid, int axis) {
    return over(minus(grid->hi[axis], grid->lo[axis]), grid->root[axis]);
}

/* The fraction of the last cell along the axis that is in the box. */
static zs_enclosure last_part(const zs_grid *grid, const zs_frame *frame, int axis) {
    const zs_enclosure cells = times(zs_point(padded_side(grid, axis).lo), zs_point((double)frame->side));
    return clamp(minus(cells, whole_number(frame->last[axis])), between(0, 1));
}

void zs_find_cuts(zs_fill_job *job, const zs_grid *grid, const zs_batch *cells) {
    for (int axis = 0; axis < 3; axis++) {
        const bool cut = grid->padded && axis < grid->dimension;
        const zs_enclosure part = cut ? last_part(grid, &cells->frame, axis) : zs_point(1);
        const zs_constant32 narrow = zs_constant32_from(part);
        const zs_constant64 wide = zs_constant64_from(part);
        const bool is_wide = cells->method.precision == ZS_PRECISION_F64;
        job->cut_index[axis] = part.lo < 1 ? cells->frame.last[axis] : UINT64_MAX;
        job->context.cuts.part[axis] = is_wide ? wide.centre : narrow.centre;
        job->context.cuts.part_err[axis] = is_wide ? wide.err : narrow.err;
    }
}

/* The sum over cells of a weight times the position of the cell's middle, in units of a cell's side. */
static zs_enclosure moment_of(const uint64_t (*moments)[2], int dimension, int axis, zs_enclosure weight,
                              zs_enclosure half) {
    const zs_enclosure low = sum_of(moments[axis]);
    return plus(dimension == 1 ? from_halves(low, sum_of(moments[1])) : low, times(weight, half));
}

static void add_sums(zs_totals *totals, const zs_grid *grid, const zs_frame *frame, unsigned cut,
                     const uint64_t (*sums)[2]) {
    const int dimension = grid->dimension;
    const zs_enclosure side = zs_point(1 / (double)frame->side);
    zs_enclosure unit = zs_point(1.0 / ZS_FULL), parts[3];
    for (int axis = 0; axis < dimension; axis++) {
        parts[axis] = cut >> axis & 1 ? last_part(grid, frame, axis) : zs_point(1);
        unit = times(unit, times(parts[axis], side));
    }
    const zs_enclosure sure = sum_of(sums[ZS_SURE]), doubt = sum_of(sums[ZS_DOUBT]);
    totals->sure = plus(totals->sure, times(sure, unit));
    totals->doubt = plus(totals->doubt, times(doubt, unit));
    for (int axis = 0; axis < dimension; axis++) {
        const zs_enclosure half = times(parts[axis], zs_point(0.5));
        const zs_enclosure terms[] = {moment_of(sums + ZS_SURE_MOMENT, dimension, axis, sure, half),
                                      moment_of(sums + ZS_DOUBT_MOMENT, dimension, axis, doubt, half),
                                      times(sum_of(sums[ZS_OFFSET]), half)};
        zs_enclosure *const into[] = {totals->sure_moment, totals->doubt_moment, totals->moment_error};
        for (int i = 0; i < 3; i++) into[i][axis] = plus(into[i][axis], times(terms[i], times(unit, side)));
    }
}

void zs_totals_add(zs_totals *totals, const zs_grid *grid, const zs_frame *frame,
                   const zs_list_sums *list_sums) {
    if (!list_sums->extremes[3]) return;
    for (unsigned cut = 0; cut < (grid->padded ? 1u << grid->dimension : 1); cut++)
        add_sums(totals, grid, frame, cut, list_sums->sums[cut]);
    for (int axis = 0; axis < grid->dimension; axis++) {
        const double lo = whole_number(~list_sums->extremes[3 + axis]).lo / (double)frame->side,
                     hi = whole_number(list_sums->extremes[axis] + 1).hi / (double)frame->side;
        zs_enclosure *extent = &totals->extent[axis];
        *extent = totals->occupied ? between(fmin(extent->lo, lo), fmax(extent->hi, hi)) : between(lo, hi);
    }
    totals->occupied = true;
}

void zs_totals_merge(zs_totals *totals, const zs_totals *other) {
    if (!other->occupied) return;
    totals->sure = plus(totals->sure, other->sure);
    totals->doubt = plus(totals->doubt, other->doubt);
    for (int axis = 0; axis < 3; axis++) {
        totals->sure_moment[axis] = plus(totals->sure_moment[axis], other->sure_moment[axis]);
        totals->doubt_moment[axis] = plus(totals->doubt_moment[axis], other->doubt_moment[axis]);
        totals->moment_error[axis] = plus(totals->moment_error[axis], other->moment_error[axis]);
        const zs_enclosure a = totals->extent[axis], b = other->extent[axis];
        totals->extent[axis] = totals->occupied ? between(fmin(a.lo, b.lo), fmax(a.hi, b.hi)) : b;
    }
    totals->occupied = true;
}

/* The cut cells differ from the true box within a thin skin at each high face: see padded_side. This returns
 * plus or minus the volume of those skins within the extent. */
static zs_enclosure skin_volume(const zs_totals *totals, const zs_grid *grid) {
    zs_enclosure sum = zs_point(0);
    for (int axis = 0; grid->padded && axis < grid->dimension; axis++) {
        const zs_enclosure side = padded_side(grid, axis);
        if (totals->extent[axis].hi <= side.lo) continue;
        zs_enclosure skin = minus(times(side, zs_point(1 + 0x1p-51)), side);
        for (int other = 0; other < grid->dimension; other++)
            if (other != axis) skin = times(skin, minus(totals->extent[other], totals->extent[other]));
        sum = plus(sum, skin);
    }
    return between(-sum.hi, sum.hi);
}

/* Given:    cell i has its middle at x_i in the extent [a, b], and holds the volume s_i + t_i, where s_i is
 *           sure and t_i is from 0 to the doubt d_i.
 * Bound:    about any p in [a, b], the solid's moment is the sum of (s_i + t_i) (x_i - p), give or take the
 *           moment error and the skin, whose arm is at most 1. A convex function is below its chord, so the
 *           sum of t_i (x_i - p) is at most (b - p) / (b - a) times that of d_i (x_i - a); and likewise
 *           below. With p near the centre, the doubt in the volume then costs nothing more. */
static zs_enclosure centre_along(const zs_totals *totals, int axis, zs_enclosure volume, zs_enclosure skin) {
    const zs_enclosure extent = totals->extent[axis], a = zs_point(extent.lo), b = zs_point(extent.hi);
    if (!(volume.lo > 0 && totals->sure.lo > 0)) return extent;
    const zs_enclosure sure = totals->sure_moment[axis], doubt = totals->doubt_moment[axis];
    const zs_enclosure p = clamp(zs_point(sure.lo / totals->sure.lo), extent);
    const zs_enclosure above = times(minus(b, p), minus(doubt, times(a, totals->doubt)));
    const zs_enclosure below = times(minus(a, p), minus(times(b, totals->doubt), doubt));
    const zs_enclosure moment_error = between(-totals->moment_error[axis].hi, totals->moment_error[axis].hi);
    const zs_enclosure unsure =
        plus(over(between(below.lo, above.hi), minus(b, a)), plus(moment_error, skin));
    const zs_enclosure moment = plus(minus(sure, times(p, totals->sure)), unsure);
    return clamp(plus(p, over(moment, volume)), extent);
}

/* Adding 0 turns -0 into +0. */
static zs_bracket bracket_of(zs_enclosure a) {
    return (zs_bracket){a.lo + 0.0, a.hi + 0.0};
}

void zs_totals_bracket(const zs_totals *totals, const zs_grid *grid, zs_bracket *volume,
                       zs_bracket centre[3]) {
    const zs_enclosure skin = skin_volume(totals, grid);
    const zs_enclosure share =
        clamp(plus(plus(totals->sure, between(0, totals->doubt.hi)), skin), between(0, 1));
    zs_enclosure scaled = share;
    for (int axis = 0; axis < grid->dimension; axis++) scaled = times(scaled, grid->root[axis]);
    *volume = bracket_of(scaled);
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = axis < grid->dimension ? (zs_bracket){INFINITY, -INFINITY} : (zs_bracket){0, 0};
        if (axis >= grid->dimension || volume->hi == 0) continue;
        const zs_enclosure offset = times(centre_along(totals, axis, share, skin), grid->root[axis]);
        centre[axis] =
            bracket_of(clamp(plus(grid->lo[axis], offset), between(grid->lo[axis].lo, grid->hi[axis].hi)));
    }
}

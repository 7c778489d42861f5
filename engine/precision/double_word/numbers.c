/* Converts constants and grid axes from zs_fine enclosures to each double-word precision. */
#include <math.h>

#include "engine/precision/double_word/double_word.h"
#include "svna/words.h"
#include "geometry/eval/fine_interval.h"

/* Rounds x up to f32x2. The remainder after the first float is rounded up, and so is their sum. */
static svna_f32x2_real floats_above(svna_f64x2_real x) {
    const double whole = svna_f64x2_above(x);
    const float first = zs_constant32_from(zs_point(whole)).hi;
    if (!isfinite(first)) return svna_f32x2_of(first);
    const float nearest = fabs(whole) <= svna_f32_largest() ? (float)whole : first;
    const double rest = svna_f64x2_above(svna_f64x2_sub_up(x, svna_f64x2_of(nearest)));
    const float second = zs_constant32_from(zs_point(rest)).hi;
    return svna_f32x2_add_up(svna_f32x2_of(nearest), svna_f32x2_of(second));
}

static svna_f32x2_interval in_floats(zs_fine fine) {
    const svna_f64x2_interval x = zs_fine_interval(fine);
    return (svna_f32x2_interval){svna_f32x2_neg(floats_above(svna_f64x2_neg(x.lo))), floats_above(x.hi),
                                 x.flags};
}

size_t zs_double_word_af1_size(zs_precision precision) {
    return precision == ZS_PRECISION_F32X2 ? sizeof(svna_f32x2_af1) : sizeof(svna_f64x2_af1);
}

void zs_double_word_constants(zs_precision precision, const zs_fine *values, size_t count, void *constants) {
    for (size_t i = 0; i < count; i++)
        if (precision == ZS_PRECISION_F32X2)
            ((svna_f32x2_af1 *)constants)[i] = svna_f32x2_af1_constant(in_floats(values[i]));
        else
            ((svna_f64x2_af1 *)constants)[i] = svna_f64x2_af1_constant(zs_fine_interval(values[i]));
}

#define PLACE_AXIS(bits, convert)                                                                            \
    do {                                                                                                     \
        const svna_f##bits##x2_interval lo = convert(grid->fine_lo[axis]),                                   \
                                        hi = convert(grid->fine_hi[axis]);                                   \
        const svna_f##bits##x2_ball s = svna_f##bits##x2_interval_ball(lo),                                  \
                                    h = svna_f##bits##x2_interval_ball(convert(half));                       \
        frame->axes.f##bits##x2[axis] = (zs_axis##bits##x2){{s.mid.hi, s.mid.lo}, s.err,                     \
                                                            {h.mid.hi, h.mid.lo}, h.err,                     \
                                                            {lo.lo.hi, lo.lo.lo}, {hi.hi.hi, hi.hi.lo}};     \
    } while (0)

void zs_double_word_axis(const zs_grid *grid, int axis, int level, zs_precision precision, zs_frame *frame) {
    const double share = ldexp(1, -level - 1);
    const zs_fine half = zs_fine_binary(ZS_OP_MUL, grid->fine_root[axis], zs_fine_from(zs_point(share)));
    if (precision == ZS_PRECISION_F32X2)
        PLACE_AXIS(32, in_floats);
    else
        PLACE_AXIS(64, zs_fine_interval);
}

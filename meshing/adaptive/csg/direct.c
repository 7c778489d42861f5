/* Encloses a direct callback by a Taylor model, which has what the callback's form or interval says. */
#include "zerosieve/direct.h"

#include "meshing/adaptive/csg/steps.h"

static svna_f64_interval interval_in_f64(svna_f64_interval x) {
    return x;
}

static svna_f32_interval interval_in_f32(svna_f64_interval x) {
    const float lo = (float)x.lo, hi = (float)x.hi;
    return (svna_f32_interval){(double)lo > x.lo ? nextafterf(lo, -INFINITY) : lo,
                               (double)hi < x.hi ? nextafterf(hi, INFINITY) : hi, 0};
}

/* The error of each argument's form pays for the rounding of its coefficients to `real`. */
#define CALL(bits, real)                                                                                     \
    static void call_##bits(zs_taylor *z, const zs_direct *direct, const zs_taylor *const x[3],              \
                            const zs_enclosure ranges[3]) {                                                  \
        svna_##bits##_af1 in[3], out = {{0, {0}, INFINITY, 7}, {0, 0, 0}};                                   \
        for (int i = 0; i < 3; i++) {                                                                        \
            in[i] = (svna_##bits##_af1){{(real)x[i]->centre, {0}, 0, 7}, interval_in_##bits(ranges[i])};     \
            double err = x[i]->err + fabs((double)in[i].form.centre - x[i]->centre);                         \
            for (int k = 0; k < 3; k++) {                                                                    \
                in[i].form.slope[k] = (real)x[i]->slope[k];                                                  \
                err += fabs((double)in[i].form.slope[k] - x[i]->slope[k]);                                   \
            }                                                                                                \
            in[i].form.err = interval_in_##bits(zs_point(err * (1 + 0x1p-48))).hi;                           \
        }                                                                                                    \
        if (direct->forms == ZS_FORMS_AF1)                                                                   \
            out = direct->bits##_af1(in[0], in[1], in[2], direct->user);                                     \
        else                                                                                                 \
            out.bounds = direct->bits##_interval(in[0].bounds, in[1].bounds, in[2].bounds, direct->user);    \
        const real *slope = out.form.slope;                                                                  \
        zs_taylor_linear(z, out.form.centre, (const double[3]){slope[0], slope[1], slope[2]}, out.form.err); \
        zs_taylor_narrow(z, (zs_enclosure){out.bounds.lo, out.bounds.hi, out.bounds.flags});                 \
    }

CALL(f32, float)
CALL(f64, double)

void zs_direct_enclose(zs_taylor *z, const zs_csg *f, const zs_taylor *const x[3]) {
    zs_enclosure ranges[3];
    for (int k = 0; k < 3; k++) /* The callback is promised arguments within the box. */
        ranges[k] = (zs_enclosure){fmin(fmax(x[k]->range.lo, f->box.lo.at[k]), f->box.hi.at[k]),
                                   fmax(fmin(x[k]->range.hi, f->box.hi.at[k]), f->box.lo.at[k]), 0};
    (f->direct->precision == ZS_PRECISION_F32 ? call_f32 : call_f64)(z, f->direct, x, ranges);
}

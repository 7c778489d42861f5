/* Automatic derivatives against difference quotients in MPFR, for every operation. */
#define SVNA_SHARE_CODE
#ifndef SVNA_NO_FORCED_INLINE
#define SVNA_NO_FORCED_INLINE
#endif
#include "geometry/data/field/field.h"
#include "geometry/graph/graph.h"
#include "svna/svna.h"
#include "tests/geometry/data/field.h"
#include "tests/svna/svna_reference.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "tests/geometry/eval/gradient.inl"
#undef SV
#undef SVNA_BITS
#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "tests/geometry/eval/gradient.inl"

enum { PRECISION = 320, SIDE = 7 };

static const zs_data_view *field;
static double samples[SIDE][SIDE][SIDE];

static void enclose(zs_op op, const row_box *box, zs_enclosure out[4]) {
    (box->bits == 32 ? svna_f32_enclose : svna_f64_enclose)(op, box, field, out);
}

static double rounded(int bits, double a) {
    return bits == 32 ? (float)a : a;
}

static void exact_sample(mpfr_ptr z, const row_point *p) {
    MPFR_DECL_INIT(term, PRECISION);
    MPFR_DECL_INIT(weight, PRECISION);
    mpfr_set_zero(z, 1);
    for (int corner = 0; corner < 8; corner++) {
        int at[3];
        mpfr_set_ui(term, 1, MPFR_RNDN);
        for (int k = 0; k < 3; k++) {
            const double a = fmin(fmax(p->x[k], 0), SIDE - 1);
            at[k] = (int)fmin(a, SIDE - 2) + (corner >> k & 1);
            mpfr_set_d(weight, a, MPFR_RNDN), mpfr_sub_si(weight, weight, at[k], MPFR_RNDN);
            mpfr_abs(weight, weight, MPFR_RNDN), mpfr_ui_sub(weight, 1, weight, MPFR_RNDN);
            mpfr_mul(term, term, weight, MPFR_RNDN);
        }
        mpfr_mul_d(term, term, samples[at[2]][at[1]][at[0]], MPFR_RNDN), mpfr_add(z, z, term, MPFR_RNDN);
    }
}

static void exact(zs_op op, mpfr_ptr z, const row_point *p) {
    if (op == ZS_OP_SAMPLE)
        exact_sample(z, p);
    else
        row_exact_at(svna_rows[op], z, p, MPFR_RNDN);
}

/* Whether the quotient from p to p with x[axis] = to is within d, but for MPFR's own rounding. */
static bool holds_quotient(zs_op op, row_point p, int axis, double to, zs_enclosure d) {
    MPFR_DECL_INIT(a, PRECISION);
    MPFR_DECL_INIT(b, PRECISION);
    MPFR_DECL_INIT(run, PRECISION);
    mpfr_set_d(run, to, MPFR_RNDN), mpfr_sub_d(run, run, p.x[axis], MPFR_RNDN);
    exact(op, a, &p);
    p.x[axis] = to;
    exact(op, b, &p);
    if (mpfr_inf_p(a) || mpfr_inf_p(b)) return true;
    mpfr_sub(b, b, a, MPFR_RNDN), mpfr_div(b, b, run, MPFR_RNDN);
    mpfr_div(a, a, run, MPFR_RNDN), mpfr_abs(a, a, MPFR_RNDN), mpfr_div_2ui(a, a, PRECISION - 8, MPFR_RNDN);
    mpfr_add(run, b, a, MPFR_RNDN), mpfr_sub(b, b, a, MPFR_RNDN);
    return !mpfr_nan_p(b) && mpfr_cmp_d(run, d.lo) >= 0 && mpfr_cmp_d(b, d.hi) <= 0;
}

static row_box random_box(uint64_t *state, zs_op op, int bits) {
    row_box box = {bits, random_below(state, 13) - 5, {0}, {0}};
    for (int k = 0; k < 3; k++) {
        double a = op == ZS_OP_SAMPLE ? random_between(state, -1, SIDE) : random_between(state, -3, 3);
        const int style = random_below(state, 8);
        if (style < 3) a = round(2 * a) / 2;
        if (style == 3) a = ldexp(a, random_below(state, 46) - 40);
        if (style == 4 && k) a = box.lo[k - 1];
        const double width =
            random_below(state, 6) ? ldexp(1, 2 - random_below(state, 1 << random_below(state, 7))) : 0;
        const double b = random_below(state, 2) ? a + width : a - width;
        box.lo[k] = rounded(bits, fmin(a, b)), box.hi[k] = rounded(bits, fmax(a, b));
    }
    return box;
}

static double random_within(uint64_t *state, const row_box *box, int k) {
    const int style = random_below(state, 3);
    return style == 0   ? box->lo[k]
           : style == 1 ? box->hi[k]
                        : fmin(random_between(state, box->lo[k], box->hi[k]), box->hi[k]);
}

static void test_mean_values(zs_op op, int bits, uint64_t *state) {
    long tried = 0;
    /* Few boxes lie within a small domain, so a short run goes on until enough have. */
    for (long i = 0; i < test_cases(op == ZS_OP_SAMPLE ? 3000 : 300) || (tried < 20 && i < 3000); i++) {
        const row_box box = random_box(state, op, bits);
        zs_enclosure z[4];
        enclose(op, &box, z);
        for (int k = 0; k < 3; k++) {
            CHECK(z[k].lo <= z[k].hi && z[k].lo < INFINITY && z[k].hi > -INFINITY, "%s", zs_op_name(op));
            CHECK(z[k].flags || (z[k].lo == 0 && z[k].hi == 0), "%s has an unlisted partial", zs_op_name(op));
        }
        for (int k = 0; k < zs_op_operands(op) && !z[3].flags; k++) {
            row_point p = {bits, box.n, {0}};
            for (int j = 0; j < 3; j++) p.x[j] = random_within(state, &box, j);
            double to = random_within(state, &box, k);
            if (to == p.x[k] && fabs(to) > 0x1p-100)
                to = nextafter(to, to < box.hi[k] ? box.hi[k] : box.lo[k]);
            if (to == p.x[k]) continue;
            tried++;
            CHECK(holds_quotient(op, p, k, to, z[k]), "%s f%d by %d at %a %a %a (%d) to %a: [%a, %a]",
                  zs_op_name(op), bits, k, p.x[0], p.x[1], p.x[2], p.n, to, z[k].lo, z[k].hi);
        }
    }
    CHECK(tried > 10, "%s was tried %ld times", zs_op_name(op), tried);
}

/* At a smooth point the enclosure is narrow, and the approximation agrees with it. */
static void check_smooth(zs_op op, int bits, const double x[3]) {
    const double radius = bits == 32 ? 0x1p-18 : 0x1p-40;
    row_point p = {bits, (int)x[1], {0}};
    row_box box = {bits, p.n, {0}, {0}};
    for (int k = 0; k < 3; k++) {
        p.x[k] = rounded(bits, x[k]);
        box.lo[k] = rounded(bits, p.x[k] - radius), box.hi[k] = rounded(bits, p.x[k] + radius);
    }
    if (op == ZS_OP_POW && x[0] < 0) box.lo[1] = box.hi[1] = x[1];
    zs_enclosure z[4];
    double near[4];
    enclose(op, &box, z);
    (bits == 32 ? svna_f32_approximate : svna_f64_approximate)(op, &p, field, near);
    for (int k = 0; k < 4; k++) {
        if (k == 1 && box.lo[1] == box.hi[1]) continue;
        const double allowed = 256 * radius * fmax(fabs(near[k]), fmax(fabs(near[3]), 1));
        CHECK(fabs(z[k].lo - near[k]) <= allowed && fabs(z[k].hi - near[k]) <= allowed,
              "%s f%d, part %d at %g %g %g: %.17g and [%.17g, %.17g]", zs_op_name(op), bits, k, x[0], x[1],
              x[2], near[k], z[k].lo, z[k].hi);
    }
}

static void test_kinks(int bits) {
    static const struct {
        zs_op op;
        double lo[3], hi[3], d[2]; /* the partial by the first operand */
    } cases[] = {
        {ZS_OP_ABS, {0}, {1}, {-1, 1}},
        {ZS_OP_ABS, {-2}, {-1}, {-1, -1}},
        {ZS_OP_MIN, {0, 1}, {1, 2}, {0, 1}},
        {ZS_OP_MIN, {0, 1.5}, {1, 2}, {1, 1}},
        {ZS_OP_MAX, {0, 1.5}, {1, 2}, {0, 0}},
        {ZS_OP_CLAMP, {0, 0, 2}, {1, 0, 2}, {0, 1}},
        {ZS_OP_SQR, {-1}, {2}, {-2, 4}},
        {ZS_OP_SQRT, {0}, {1}, {0.5, INFINITY}},
        {ZS_OP_HYPOT, {0, 0}, {1, 1}, {-1, 1}},
        {ZS_OP_HYPOT, {3, 3}, {4, 4}, {0.6, 0.8}},
        {ZS_OP_HYPOT3, {0, 0, 4}, {3, 1, 5}, {0, 0.6}},
        {ZS_OP_SMOOTH_MIN, {0, 0, 2}, {1, 0, 2}, {0.25, 0.5}},
        {ZS_OP_SMOOTH_MIN, {0, 2, 0}, {1, 3, 0}, {1, 1}},
        {ZS_OP_SMOOTH_MIN, {0, 1, 0}, {1, 3, 0}, {0, 1}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        row_box box = {bits, 0, {0}, {0}};
        row_point corner = {bits, 0, {0}};
        for (int k = 0; k < 3; k++) corner.x[k] = box.lo[k] = cases[i].lo[k], box.hi[k] = cases[i].hi[k];
        zs_enclosure z[4];
        double near[4];
        enclose(cases[i].op, &box, z);
        (bits == 32 ? svna_f32_approximate : svna_f64_approximate)(cases[i].op, &corner, field, near);
        const double *d = cases[i].d;
        CHECK(z[0].lo <= d[0] && z[0].lo > d[0] - 1e-6 && z[0].hi >= d[1] && z[0].hi <= d[1] + 1e-6,
              "case %zu: [%g, %g]", i, z[0].lo, z[0].hi);
        CHECK(z[0].lo <= near[0] && near[0] <= z[0].hi, "case %zu: %g", i, near[0]);
    }
}

/* The distance to a box has three kinks on each face, which cancel if they are settled alike. */
static void test_faces(void) {
    const svna_f64_slope zero = svna_f64_slope_constant(0), one = svna_f64_slope_constant(1);
    for (int side = -1; side <= 1; side += 2) {
        const svna_f64_slope a = svna_f64_slope_sub(svna_f64_slope_abs(svna_f64_slope_input(side, 0)), one);
        const svna_f64_slope b = svna_f64_slope_sub(svna_f64_slope_abs(svna_f64_slope_input(0, 1)), one);
        const svna_f64_slope z =
            svna_f64_slope_add(svna_f64_slope_hypot(svna_f64_slope_max(zero, a), svna_f64_slope_max(b, zero)),
                               svna_f64_slope_min(zero, svna_f64_slope_max(a, b)));
        CHECK(z.f == 0 && z.d[0] == side && z.d[1] == 0, "%g %g", z.d[0], z.d[1]);
    }
}

int main(void) {
    uint64_t state = test_seed();
    zs_field_options options = zs_default_field_options();
    options.type = ZS_SAMPLE_F64, options.counts[0] = options.counts[1] = options.counts[2] = SIDE;
    for (int i = 0; i < SIDE * SIDE * SIDE; i++)
        samples[i / SIDE / SIDE][i / SIDE % SIDE][i % SIDE] = random_between(&state, -1, 1);
    zs_field *made = NULL;
    MUST(zs_field_create(&made, samples, &options));
    field = &made->data.view;
    for (int bits = 32; bits <= 64; bits += 32) {
        for (zs_op op = 0; (int)op < ZS_OP_COUNT; op++) test_mean_values(op, bits, &state);
        for (zs_op op = 0; op < ZS_OP_SAMPLE; op++)
            for (int i = 0; i < svna_rows[op]->smooth.count; i++)
                check_smooth(op, bits, svna_rows[op]->smooth.at[i].x);
        check_smooth(ZS_OP_SAMPLE, bits, (const double[]){1.25, 4.5, 2.75});
        check_smooth(ZS_OP_SAMPLE, bits, (const double[]){-3, 4.5, 20});
        test_kinks(bits);
    }
    test_faces();
    zs_field_destroy(made);
    return test_result();
}

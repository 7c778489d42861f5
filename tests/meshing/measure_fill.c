/* The fill of a cell, against the sum over the cube's corners in exact rationals. */
#include <gmp.h>

#include "engine/kernels/fill.h"
#include "svna/svna.h"
#include "tests/support/support.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "engine/kernels/fill.inl"
#undef SV
#undef SVNA_BITS
#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "engine/kernels/fill.inl"

/* The fraction of [-1, 1]^3 in which the sum of slope[k] e[k] is below height. */
static void exact_fraction(mpq_t fraction, mpq_t slopes[3], const mpq_t height) {
    mpq_t kept[3], depth, power;
    mpq_inits(kept[0], kept[1], kept[2], depth, power, NULL);
    int n = 0;
    for (int k = 0; k < 3; k++)
        if (mpq_sgn(slopes[k])) mpq_abs(kept[n++], slopes[k]);
    mpq_set_ui(fraction, 0, 1);
    for (int corner = 0; corner < 1 << n; corner++) {
        mpq_set(depth, height);
        for (int k = 0; k < n; k++) (corner >> k & 1 ? mpq_sub : mpq_add)(depth, depth, kept[k]);
        if (mpq_sgn(depth) <= 0) continue;
        mpq_set_si(power, zs_popcount(corner) % 2 ? -1 : 1, n == 3 ? 48 : n == 2 ? 8 : n + 1);
        for (int k = 0; k < n; k++) mpq_mul(power, power, depth), mpq_div(power, power, kept[k]);
        mpq_add(fraction, fraction, power);
    }
    mpq_clears(kept[0], kept[1], kept[2], depth, power, NULL);
}

/* A form, and the part of each axis that counts. All are exact in the precision under test. */
typedef struct plane {
    double centre, slope[3], err, part[3];
} plane;

/* The fraction of the part in which centre + shift + the sum of slope[k] e[k] is negative. */
static double fraction_below(const plane *p, double shift) {
    mpq_t slopes[3], height, term, fraction;
    mpq_inits(slopes[0], slopes[1], slopes[2], height, term, fraction, NULL);
    mpq_set_d(height, -p->centre), mpq_set_d(term, shift), mpq_sub(height, height, term);
    for (int k = 0; k < 3; k++) {
        mpq_set_d(slopes[k], p->slope[k]), mpq_add(height, height, slopes[k]);
        mpq_set_d(term, p->part[k]), mpq_mul(slopes[k], slopes[k], term), mpq_sub(height, height, slopes[k]);
    }
    exact_fraction(fraction, slopes, height);
    const double nearly = mpq_get_d(fraction);
    mpq_clears(slopes[0], slopes[1], slopes[2], height, term, fraction, NULL);
    return nearly;
}

static double in_precision(double a, bool wide) {
    return wide ? a : (float)a;
}

static plane random_plane(uint64_t *state, bool wide, bool cut) {
    const int range = wide ? 1070 : 148;
    const int exponent = random_below(state, 4) ? 0 : random_below(state, 2 * range - 50) - range;
    plane p = {0};
    double corner = 0;
    for (int k = 0; k < 3; k++) {
        const int kind = random_below(state, 8);
        const int drop = kind == 0 ? random_below(state, range) : kind == 1 ? random_below(state, 60) : 0;
        const double slope = kind == 2 ? 0 : kind == 3 ? 1 : random_between(state, -1, 1);
        p.slope[k] = in_precision(ldexp(slope, exponent - drop), wide);
        p.part[k] = cut && random_below(state, 2) ? in_precision(random_between(state, 0, 1), wide) : 1;
        corner += random_below(state, 2) ? p.slope[k] : -p.slope[k];
    }
    /* The formula changes where the plane passes a corner. */
    const double offset = ldexp(random_between(state, -3, 3), exponent);
    p.centre = in_precision(
        random_below(state, 2) ? offset : corner + ldexp(offset, -random_below(state, 60)), wide);
    p.err = random_below(state, 2) ? 0 : in_precision(ldexp(1, exponent - random_below(state, 30)), wide);
    return p;
}

#define FILL_IN(bits, T)                                                                                     \
    static zs_fill fill_f##bits(const plane *p, unsigned flags) {                                            \
        const svna_f##bits##_af1 f = {                                                                       \
            {(T)p->centre, {(T)p->slope[0], (T)p->slope[1], (T)p->slope[2]}, (T)p->err, 7},                  \
            {-INFINITY, INFINITY, flags}};                                                                   \
        const zs_cuts cuts = {{p->part[0], p->part[1], p->part[2]}, {0}};                                    \
        const unsigned cut = (p->part[0] < 1) | (p->part[1] < 1) << 1 | (p->part[2] < 1) << 2;               \
        const svna_f##bits##_interval fill = svna_f##bits##_af1_fill(f, 3, &cuts, cut);                      \
        return (zs_fill){(uint32_t)fill.lo, (uint32_t)fill.hi};                                              \
    }
FILL_IN(32, float)
FILL_IN(64, double)

#define PLANE "%a + (%a, %a, %a) +- %a"
#define FIELDS(p) (p).centre, (p).slope[0], (p).slope[1], (p).slope[2], (p).err

/* In units of u. */
static double plane_error(const plane *p, bool wide) {
    const double x = fabs(p->slope[0]), y = fabs(p->slope[1]), z = fabs(p->slope[2]);
    const double a = fmax(fmax(x, y), z), b = fmax(fmin(fmax(x, y), z), fmin(x, y)), c = fmin(fmin(x, y), z);
    if (a < (wide ? 0x1p-1022 : 0x1p-126)) return 0;
    const double found = wide ? svna_f64_cube_under_plane(a, b, c, -p->centre)
                              : svna_f32_cube_under_plane((float)a, (float)b, (float)c, (float)-p->centre);
    return ldexp(fabs(found - fraction_below(p, 0)), wide ? 53 : 24);
}

static void test_random(bool wide) {
    uint64_t state = test_seed();
    double worst = 0;
    for (long i = 0; i < test_cases(20000); i++) {
        const bool cut = i % 4 == 0;
        const plane p = random_plane(&state, wide, cut);
        const zs_fill fill = (wide ? fill_f64 : fill_f32)(&p, 0);
        const double lo = fraction_below(&p, p.err) * ZS_FULL, hi = fraction_below(&p, -p.err) * ZS_FULL;
        CHECK(fill.lo <= lo && hi <= fill.hi && fill.hi <= ZS_FULL, PLANE ": [%u, %u]", FIELDS(p), fill.lo,
              fill.hi);
        if (cut) continue;
        /* Closing the error term widens it by 56 u of itself. */
        const double steepest = fmax(fmax(fabs(p.slope[0]), fabs(p.slope[1])), fabs(p.slope[2]));
        const double spare = 1 + ldexp(40 + 40 * p.err / steepest, wide ? -29 : 0);
        if (steepest > (wide ? 0x1p-950 : 0x1p-90))
            CHECK(lo - fill.lo <= spare && fill.hi - hi <= spare, PLANE " is loose: [%u, %u]", FIELDS(p),
                  fill.lo, fill.hi);
        const double error = plane_error(&p, wide);
        CHECK(error <= 20, PLANE " is off by %g", FIELDS(p), error);
        worst = fmax(worst, error);
    }
    printf("f%d: the worst plane is off by %.2f u\n", wide ? 64 : 32, worst);
}

static void test_unknown(zs_fill (*fill_of)(const plane *, unsigned), double largest) {
    const plane planes[] = {{0, {0}, 0, {1, 1, 1}},
                            {NAN, {1, 1, 1}, 0, {1, 1, 1}},
                            {0, {1, NAN, 1}, 0, {1, 1, 1}},
                            {0, {1, 1, INFINITY}, 0, {1, 1, 1}},
                            {0, {largest, largest, 1}, 0, {1, 1, 1}},
                            {largest, {largest, 1, 1}, largest, {1, 1, 1}},
                            {1, {1, 1, 1}, INFINITY, {1, 1, 1}}};
    for (size_t i = 0; i < COUNT(planes); i++) {
        const zs_fill fill = fill_of(&planes[i], 0);
        CHECK(fill.lo == 0 && fill.hi == ZS_FULL, PLANE ": [%u, %u]", FIELDS(planes[i]), fill.lo, fill.hi);
    }
    const zs_fill fill = fill_of(&(plane){0, {1, 2, 3}, 0, {1, 1, 1}}, SVNA_MAYBE_UNDEFINED);
    CHECK(fill.lo == 0 && fill.hi >= ZS_FULL / 2 && fill.hi < ZS_FULL / 2 + 50, "[%u, %u]", fill.lo, fill.hi);
}

int main(void) {
    test_random(false), test_random(true);
    test_unknown(fill_f32, 0x1.fffffep127), test_unknown(fill_f64, 0x1.fffffffffffffp1023);
    return test_result();
}

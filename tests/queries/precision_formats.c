/* Narrow formats: their rounding against MPFR's, and their bounds against exact values. */
#include <float.h>

#include "queries/explain/format.h"
#include "tests/support/random_model.h"

/* MPFR's own emulation of an IEEE format. */
static double reference(zs_float_format format, double a, mpfr_rnd_t direction) {
    const mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax(), top = 1 << (format.exponent_bits - 1);
    mpfr_t x;
    mpfr_init2(x, format.fraction_bits + 1);
    int inexact = mpfr_set_d(x, a, direction);
    mpfr_set_emin(3 - top - format.fraction_bits), mpfr_set_emax(top);
    inexact = mpfr_check_range(x, inexact, direction);
    mpfr_subnormalize(x, inexact, direction);
    mpfr_set_emin(emin), mpfr_set_emax(emax);
    const double rounded = mpfr_get_d(x, direction);
    mpfr_clear(x);
    return rounded;
}

static void check_rounding(zs_float_format format, double a) {
    const double near[] = {
        a, -a, nextafter(a, 0), nextafter(a, INFINITY), -nextafter(a, 0), -nextafter(a, INFINITY)};
    for (size_t i = 0; i < COUNT(near); i++)
        CHECK(zs_format_up(format, near[i]) == reference(format, near[i], MPFR_RNDU) &&
                  zs_format_down(format, near[i]) == reference(format, near[i], MPFR_RNDD),
              "e%dm%d, %a", format.exponent_bits, format.fraction_bits, near[i]);
}

static void test_rounding(uint64_t *state) {
    for (int e = 2; e <= 11; e++)
        for (int m = 1; m <= 52; m++) {
            const zs_float_format format = {e, m};
            const int top = 1 << (e - 1), least = 2 - top - m;
            const double edges[] = {0,
                                    DBL_TRUE_MIN,
                                    DBL_MIN,
                                    DBL_MAX,
                                    INFINITY,
                                    1,
                                    ldexp(1, least),
                                    ldexp(1, least - 1),
                                    ldexp(3, least - 1),
                                    ldexp(1, 2 - top),
                                    ldexp(2 - ldexp(1, -m), top - 1),
                                    ldexp(1, top)};
            for (size_t i = 0; i < COUNT(edges); i++) check_rounding(format, edges[i]);
            for (long i = 0; i < test_cases(20); i++) {
                const int exponent =
                    i % 2 ? least - 3 + random_below(state, m + 6) : random_below(state, 2 * top + 3) - top;
                const double a = ldexp(random_between(state, 1, 2), exponent);
                check_rounding(format, a), check_rounding(format, zs_format_up(format, a));
            }
        }
}

static zs_bracket bound_of(const char *formula, const char *box, zs_float_format format, zs_forms forms) {
    zs_model *model = model_of(formula);
    zs_options options = options_for(box, 0);
    options.forms = forms;
    zs_bracket b;
    zs_defined defined;
    MUST(zs_bound_in_format(model, &options, format, &b.lo, &b.hi, &defined));
    zs_model_destroy(model);
    return b;
}

static void check_bound(const char *formula, const char *box, zs_float_format format, double lo, double hi) {
    const zs_bracket b = bound_of(formula, box, format, ZS_FORMS_INTERVAL);
    CHECK(b.lo == lo && b.hi == hi, "%s: [%a, %a]", formula, b.lo, b.hi);
}

static void test_known_bounds(void) {
    const zs_float_format f16 = {5, 10}, bf16 = {8, 7};
    check_bound("x", "0.1:0.1", f16, 0x1.998p-4, 0x1.99cp-4);
    check_bound("x+0.1", "0:0", bf16, 0x1.98p-4, 0x1.9ap-4);
    check_bound("(x+1000)-1000", "1:2", bf16, 0, 4);
    check_bound("(x+1000)-1000", "1:2", f16, 1, 2);
    check_bound("x*x", "256:300", f16, 65504, INFINITY);
    check_bound("x*x", "2^-13:2^-13", f16, 0, 0x1p-24);
    check_bound("x*x*2^15", "3*2^-12:3*2^-12", f16, 9 * 0x1p-9, 9 * 0x1p-9);
    check_bound("sqrt(x)", "2:2", (zs_float_format){8, 23}, 0x1.6a09e6p0, 0x1.6a09e8p0);

    const zs_bracket af1 = bound_of("exp(x)-exp(x)", "0:1", f16, ZS_FORMS_AF1),
                     aa = bound_of("exp(x)-exp(x)", "0:1", f16, ZS_FORMS_AA);
    CHECK(af1.hi > 0.1 && af1.hi < 0.5 && aa.hi < 1e-6, "forms give %g and %g", af1.hi, aa.hi);
}

static void test_refusals(void) {
    static const zs_float_format bad[] = {{0, 0}, {1, 10}, {12, 10}, {8, 0}, {8, 53}, {-8, 7}};
    zs_model *model = model_of("x");
    double lo, hi;
    zs_defined defined;
    for (size_t i = 0; i < COUNT(bad); i++)
        CHECK(zs_bound_in_format(model, NULL, bad[i], &lo, &hi, &defined) == ZS_BAD_INPUT &&
                  lo == -INFINITY && hi == INFINITY,
              "format %zu", i);
    CHECK(zs_bound_in_format(NULL, NULL, (zs_float_format){8, 7}, &lo, &hi, &defined) == ZS_BAD_INPUT,
          "NULL");
    zs_model_destroy(model);
}

/* Returns whether the bound is finite. */
static bool check_random_model(uint64_t *state, long turn) {
    const random_model m = make_random_model(state, 3, turn % 4 == 0);
    const zs_float_format format = {2 + random_below(state, 10), 1 + random_below(state, turn % 2 ? 52 : 12)};
    zs_options options = zs_default_options();
    options.forms = (zs_forms)(turn % 3), options.dimension = 3;
    for (int k = 0; k < 3; k++) {
        options.lo[k] = random_between(state, -3, 3);
        options.hi[k] = options.lo[k] + (random_below(state, 5) ? ldexp(1, -random_below(state, 20)) : 0);
    }
    zs_model *model = NULL;
    double lo, hi;
    zs_defined defined;
    MUST(zs_model_trace(&model, trace_random_model, (void *)&m));
    MUST(zs_bound_in_format(model, &options, format, &lo, &hi, &defined));
    zs_model_destroy(model);
    CHECK(lo == reference(format, lo, MPFR_RNDD) && hi == reference(format, hi, MPFR_RNDU), "case %ld", turn);
    mpfr_t point[3], f;
    mpfr_inits2((mpfr_prec_t)3 * EXACT_BITS, point[0], point[1], point[2], f, (mpfr_ptr)NULL);
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 3; k++) {
            const double within = fmin(random_between(state, options.lo[k], options.hi[k]), options.hi[k]);
            mpfr_set_d(point[k],
                       !i                       ? within
                       : random_below(state, 2) ? options.lo[k]
                                                : options.hi[k],
                       MPFR_RNDN);
        }
        const exact_outcome outcome = evaluate_exactly(&m, point, f);
        if (outcome == EXACT_UNDEFINED) CHECK(defined != ZS_DEFINED_EVERYWHERE, "case %ld", turn);
        if (outcome == EXACT_VALUE)
            CHECK(mpfr_cmp_d(f, lo) >= 0 && mpfr_cmp_d(f, hi) <= 0, "case %ld, e%dm%d: %a is not in [%a, %a]",
                  turn, format.exponent_bits, format.fraction_bits, mpfr_get_d(f, MPFR_RNDN), lo, hi);
    }
    mpfr_clears(point[0], point[1], point[2], f, (mpfr_ptr)NULL);
    return isfinite(lo) && isfinite(hi);
}

int main(void) {
    uint64_t state = test_seed();
    test_rounding(&state);
    test_known_bounds();
    test_refusals();
    long finite = 0;
    for (long turn = 0; turn < test_cases(2000); turn++) finite += check_random_model(&state, turn);
    CHECK(finite > test_cases(1000), "only %ld bounds are finite", finite);
    return test_result();
}

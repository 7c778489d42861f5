/* Literals against MPFR, and zs_constant_parse. */
#include <fenv.h>
#include <math.h>
#include <mpfr.h>

#include "geometry/read/number.h"
#include "tests/geometry/read/read.h"

static double rounded(const char *text, mpfr_rnd_t direction) {
    mpfr_t value;
    mpfr_init2(value, 53);
    mpfr_strtofr(value, text, NULL, 0, direction);
    const double result = mpfr_get_d(value, direction);
    mpfr_clear(value);
    return result;
}

static void check_literal(const char *text) {
    if (!CHECK(zs_number_length(text) == strlen(text), "%.80s", text)) return;
    double lo, hi;
    zs_number_enclose(zs_span_of(text), &lo, &hi);
    /* The reader uses MPFR too, so the C library gives a second opinion. */
    const double nearest = strtod(text, NULL);
    CHECK(nearest == lo || nearest == hi, "%.80s gives [%a, %a], without %a", text, lo, hi, nearest);
    CHECK(lo == rounded(text, MPFR_RNDD) && hi == rounded(text, MPFR_RNDU), "%.80s gives [%a, %a]", text, lo,
          hi);
}

static void test_edges(void) {
    static const char *const literals[] = {"0",
                                           "0.0e999999999999999999999",
                                           "00.00",
                                           "1",
                                           "1.",
                                           ".5",
                                           "0.1",
                                           "1e22",
                                           "1e23",
                                           "9007199254740993",
                                           "1.7976931348623157e308",
                                           "1.7976931348623159e308",
                                           "1e309",
                                           "1e400",
                                           "1e-400",
                                           "4.9e-324",
                                           "5e-324",
                                           "1e-324",
                                           "1e-325",
                                           "2.2250738585072011e-308",
                                           "2.2250738585072014e-308",
                                           "1e999999999999999999999999",
                                           "1e-999999999999999999999999",
                                           "0x1p-1074",
                                           "0x1p-1075",
                                           "0x1.8p-1074",
                                           "0x1.fffffffffffffp1023",
                                           "0x1.fffffffffffff1p1023",
                                           "0x1p1024",
                                           "0x.8",
                                           "0XAB.CDP+3",
                                           "0x0p0",
                                           "0x1p99999999999999999999",
                                           "0x1.00000000000000000000000000001"};
    for (size_t i = 0; i < COUNT(literals); i++) check_literal(literals[i]);

    static const struct {
        const char *text;
        size_t length;
    } prefixes[] = {{".", 0},  {"e5", 0},    {"2e", 1},   {"2e+x", 1},  {"2e-1x", 4},
                    {"0x", 1}, {"0x.p1", 1}, {"0x1p", 3}, {"1.2.3", 3}, {"-1", 0}};
    for (size_t i = 0; i < COUNT(prefixes); i++)
        CHECK(zs_number_length(prefixes[i].text) == prefixes[i].length, "%s", prefixes[i].text);
}

static void test_random_digits(uint64_t *state) {
    buffer text = {0};
    for (long n = test_cases(30000); n > 0; n--) {
        const bool hex = n % 4 == 0;
        const int digits = 1 + random_below(state, n % 50 < 2 ? 1200 : 25),
                  point = random_below(state, digits);
        text.length = 0;
        append(&text, "%s", hex ? "0x" : "");
        for (int i = 0; i < digits; i++)
            append(&text, "%s%x", i == point ? "." : "",
                   n % 3 && i % 7 ? 0 : random_below(state, hex ? 16 : 10));
        if (hex) append(&text, "p%d", random_below(state, 2300) - 1150 - 4 * point);
        if (!hex && n % 5) append(&text, "e%d", random_below(state, 700) - 350 - point);
        check_literal(text.text);
    }
    free(text.text);
}

/* A double written in full, and its neighbours a thousand digits away. */
static void test_near_doubles(uint64_t *state) {
    mpfr_t value;
    mpfr_init2(value, 8000);
    for (long n = test_cases(1500); n > 0; n--) {
        const uint64_t bits = 1 + random_bits(state) % (n % 3 ? 0x7FEFFFFFFFFFFFFFu : (uint64_t)1 << 54);
        double exact;
        memcpy(&exact, &bits, sizeof exact);
        for (int side = -1; side <= 1; side++) {
            mpfr_set_d(value, exact, MPFR_RNDN);
            if (side < 0) mpfr_nextbelow(value);
            if (side > 0) mpfr_nextabove(value);
            char text[1100];
            mpfr_snprintf(text, sizeof text, "%.1000R*e", side < 0 ? MPFR_RNDD : MPFR_RNDU, value);
            check_literal(text);
        }
    }
    mpfr_clear(value);
}

static void test_many_zeros(void) {
    buffer text = {0};
    append(&text, "0.");
    for (int i = 0; i < 10000; i++) append(&text, "%0100d", 0);
    append(&text, "25e1000001");
    double lo, hi;
    MUST(zs_constant_parse(text.text, &lo, &hi));
    CHECK(lo == 2.5 && hi == 2.5, "[%a, %a]", lo, hi);
    free(text.text);
}

static void test_constants(void) {
    static const struct {
        const char *text;
        double value;
    } good[] = {{"-pi", -M_PI},    {"2*pi/3", 2 * M_PI / 3}, {"0x1.8p-3", 0.1875}, {"0.6-1e-20", 0.6},
                {" −2^2 ", -4},    {"2^3^2", 512},           {"2^-1*4", 2},        {"8/4/2", 1},
                {"1-2-3", -4},     {"10⁻³", 0.001},          {"e", M_E},           {"τ", 2 * M_PI},
                {"90°", M_PI / 2}, {"√2", M_SQRT2},          {"¾", 0.75},          {"hypot(2,3,6)", 7},
                {"min(3,1,2)", 1}, {"ln(2)", M_LN2}};
    double lo, hi;
    for (size_t i = 0; i < COUNT(good); i++) {
        MUST(zs_constant_parse(good[i].text, &lo, &hi));
        CHECK(lo <= good[i].value && good[i].value <= hi && hi - lo <= 1e-13 * fabs(good[i].value),
              "%s gives [%a, %a]", good[i].text, lo, hi);
    }
    static const char *const bad[][2] = {{"", "a number is missing"},
                                         {"2x", "cannot use x"},
                                         {"0*Z", "cannot use Z"},
                                         {"1/0", "undefined"},
                                         {"sqrt(-1)", "is undefined"},
                                         {"1/(0.1-0.1)", "is undefined"},
                                         {"1/(sin(1)^2+cos(1)^2-1)", "may be undefined"},
                                         {"1e400", "not finite"},
                                         {"1=2", "one expression"},
                                         {"1;2", "one expression"},
                                         {"inf", "unknown name"},
                                         {"0,5", "decimal comma"}};
    for (size_t i = 0; i < COUNT(bad); i++) {
        check_failure(zs_constant_parse(bad[i][0], &lo, &hi), ZS_BAD_INPUT, bad[i][1]);
        CHECK(lo == 0 && hi == 0, "%s", bad[i][0]);
    }
    check_failure(zs_constant_parse(NULL, &lo, &hi), ZS_BAD_INPUT, "NULL");
}

static void test_rounding_mode(void) {
    double lo[2], hi[2];
    MUST(zs_constant_parse("0.1/3+pi", &lo[0], &hi[0]));
    fesetround(FE_UPWARD);
    MUST(zs_constant_parse("0.1/3+pi", &lo[1], &hi[1]));
    CHECK(fegetround() == FE_UPWARD, "the caller's mode is kept");
    fesetround(FE_TONEAREST);
    CHECK(lo[0] == lo[1] && hi[0] == hi[1], "[%a, %a]", lo[1], hi[1]);
}

int main(void) {
    uint64_t state = test_seed();
    test_edges();
    test_random_digits(&state);
    test_near_doubles(&state);
    test_many_zeros();
    test_constants();
    test_rounding_mode();
    mpfr_free_cache();
    return test_result();
}

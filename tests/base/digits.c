/* base/digits.h against the C library's conversions. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "base/digits.h"
#include "tests/support/check.h"

static int significant_digits(const char *text) {
    int count = 0, zeros = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++)
        if (*text == '0')
            zeros++;
        else if (*text != '.')
            count += zeros + 1, zeros = 0;
    return count;
}

/* Whether one digit fewer would lie well inside the numbers that round to value, which are within reach. */
static bool could_be_shorter(const char *text, double value, long double reach) {
    char shorter[40];
    const int digits = significant_digits(text);
    if (digits < 2) return false;
    snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value);
    return fabsl(strtold(shorter, NULL) - value) < 0.99L * reach;
}

static void check_float(float value) {
    char text[ZS_FLOAT_TEXT + 1];
    for (int scientific = 0; scientific < 2 && isfinite(value); scientific++) {
        *(scientific ? zs_put_scientific : zs_put_float)(text, value) = '\0';
        CHECK(strtof(text, NULL) == value && (float)strtod(text, NULL) == value &&
                  (*text == '-') == !!signbit(value) && (!scientific || strchr(text, 'e')) &&
                  !could_be_shorter(text, value, fabsl(value - nextafterf(value, 0)) / 2),
              "%a as %s", value, text);
    }
}

static void check_double(double value) {
    char text[ZS_NUMBER_TEXT + 1];
    if (!isfinite(value)) return;
    *zs_put_double(text, value) = '\0';
    CHECK(strtod(text, NULL) == value &&
              !could_be_shorter(text, value, fabsl(value - nextafter(value, 0)) / 2),
          "%a as %s", value, text);
    *zs_put_decimal(text, zs_shortest_decimal(value), -4, 16) = '\0';
    CHECK(strtod(text, NULL) == value &&
              !could_be_shorter(text, value, fabsl(value - nextafter(value, 0)) / 2),
          "%a as the decimal %s", value, text);
}

/* 1e23 and 9.5e21 lie halfway between two doubles, and only the even one may be printed so. */
static void check_decimals(void) {
    static const char *const texts[] = {"0",      "-0",  "0.0001", "1e-5",   "-1.5e-7",
                                        "100000", "1e6", "1e23",   "9.5e21", "1.0000000000000001e23",
                                        "5e-324"};
    char text[ZS_NUMBER_TEXT + 1];
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        *zs_put_decimal(text, zs_shortest_decimal(strtod(texts[i], NULL)), -4, 5) = '\0';
        CHECK(strcmp(text, texts[i]) == 0, "%s as %s", texts[i], text);
    }
}

static void check_layouts(void) {
    static const char *const texts[] = {"0",      "-0",      "1",         "-1.5",    "0.1",     "100",
                                        "0.0001", "1.0e-05", "120000000", "1.0e+09", "1.25e+20"};
    char text[ZS_NUMBER_TEXT + 1];
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        *zs_put_float(text, strtof(texts[i], NULL)) = '\0';
        CHECK(strcmp(text, texts[i]) == 0, "the float %s as %s", texts[i], text);
        *zs_put_double(text, strtod(texts[i], NULL)) = '\0';
        CHECK(strcmp(text, texts[i]) == 0, "the double %s as %s", texts[i], text);
    }
}

int main(void) {
    check_layouts();
    check_decimals();
    check_float(FLT_MAX), check_double(DBL_MAX);
    check_float(0x1.5c87fap-84f); /* whose shortest digits, read as a double, round to its neighbour */
    for (int exponent = -1074; exponent < 1024; exponent++) {
        const double power = ldexp(1, exponent);
        check_double(power), check_double(nextafter(power, 0)), check_double(-nextafter(power, INFINITY));
        if (exponent < 128) check_float((float)power), check_float(nextafterf((float)power, 0));
    }
    uint64_t state = test_seed();
    for (long i = 0; i < test_cases(30000); i++) {
        const uint64_t bits = random_bits(&state), integer = bits >> random_below(&state, 64);
        float narrow;
        double broad;
        memcpy(&narrow, &bits, sizeof narrow), memcpy(&broad, &bits, sizeof broad);
        check_float(narrow), check_double(broad);
        broad = random_below(&state, 20000) / pow(10, random_below(&state, 8));
        check_float((float)broad), check_double(broad);
        char ours[ZS_NUMBER_TEXT], theirs[ZS_NUMBER_TEXT];
        *zs_put_integer(ours, integer) = '\0';
        snprintf(theirs, sizeof theirs, "%" PRIu64, integer);
        CHECK(strcmp(ours, theirs) == 0, "%s as %s", theirs, ours);
    }
    return test_result();
}

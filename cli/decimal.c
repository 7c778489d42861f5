#include "cli/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No double has more than 767 significant digits, so printf has nothing to round at EXACT_DIGITS.
 * A step of the 18th digit is less than half the gap between doubles, so that many always read back. */
enum { EXACT_DIGITS = 768, MOST_DIGITS = 18 };

/* The number significand * 10^exponent, with a sign. */
typedef struct decimal {
    bool negative;
    uint64_t significand;
    int exponent;
} decimal;

/* With an exponent only where the plain form would be long. */
static number_text lay_out(decimal d) {
    static const char zeros[] = "000000000000000";
    for (; d.significand % 10 == 0; d.significand /= 10) d.exponent++;
    char digits[24];
    const int count = snprintf(digits, sizeof digits, "%" PRIu64, d.significand), whole = count + d.exponent;
    const char *sign = d.negative ? "-" : "";
    number_text out;
    if (whole > 16 || whole < -4)
        (void)snprintf(out.text, sizeof out.text, "%s%c%s%se%d", sign, digits[0], count > 1 ? "." : "",
                       digits + 1, whole - 1);
    else if (whole >= count)
        (void)snprintf(out.text, sizeof out.text, "%s%s%.*s", sign, digits, d.exponent, zeros);
    else if (whole > 0)
        (void)snprintf(out.text, sizeof out.text, "%s%.*s.%.18s", sign, whole, digits, digits + whole);
    else
        (void)snprintf(out.text, sizeof out.text, "%s0.%.*s%s", sign, -whole, zeros, digits);
    return out;
}

/* Cuts the exact expansion after one digit, then two, and so on. Cutting rounds toward zero; the other way
 * adds one to the last digit kept, unless all that was cut is zero. */
number_text decimal_of(double value, direction toward) {
    if (isnan(value)) return (number_text){"nan"};
    if (isinf(value)) return value > 0 ? (number_text){"inf"} : (number_text){"-inf"};
    if (value == 0) return (number_text){"0"};

    char exact[EXACT_DIGITS + 16];
    (void)snprintf(exact, sizeof exact, "%.*e", EXACT_DIGITS - 1, fabs(value));
    const int leading_exponent = (int)strtol(exact + EXACT_DIGITS + 2, NULL, 10);
    exact[1] = exact[0]; /* over the point */
    const char *digits = exact + 1;

    const bool away = toward == (value < 0 ? ROUND_DOWN : ROUND_UP);
    uint64_t kept = 0;
    for (int count = 1;; count++) {
        kept = 10 * kept + (uint64_t)(digits[count - 1] - '0');
        const bool inexact = strspn(digits + count, "0") < (size_t)(EXACT_DIGITS - count);
        const bool raise = toward == ROUND_NEAREST ? digits[count] >= '5' : away && inexact;
        const number_text out = lay_out((decimal){value < 0, kept + raise, leading_exponent - count + 1});
        if (count == MOST_DIGITS || strtod(out.text, NULL) == value) return out;
    }
}

number_text grouped(uint64_t count) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    number_text out = {""};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) out.text[at++] = ',';
        out.text[at++] = digits[i];
    }
    return out;
}

number_text size_text(uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes / 1024;
    int unit = 0;
    for (; size >= 1000 && unit < 3; unit++) size /= 1024;
    number_text out;
    (void)snprintf(out.text, sizeof out.text, "%.1f %s", size, units[unit]);
    return out;
}

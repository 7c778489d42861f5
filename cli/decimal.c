#include "cli/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/digits.h"

/* A step of the 18th digit is less than half the gap between doubles, so that many always read back. */
enum { MOST_DIGITS = 18 };

/* MPFR rounds the value that way to one digit, then to two, and so on, until the result reads back. */
static zs_decimal rounded_decimal(double value, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(exact, 53);
    mpfr_set_d(exact, value, MPFR_RNDN);
    char text[32];
    int places = 0;
    for (;; places++) {
        (void)mpfr_snprintf(text, sizeof text, "%.*R*e", places, rounding, exact);
        if (places + 1 == MOST_DIGITS || strtod(text, NULL) == value) break;
    }
    zs_decimal d = {.negative = value < 0};
    const char *at = text + d.negative;
    for (; *at != 'e'; at++)
        if (*at != '.') d.digits = 10 * d.digits + (uint64_t)(*at - '0');
    d.exponent = (int)strtol(at + 1, NULL, 10) - places;
    return d;
}

number_text decimal_of(double value, direction toward) {
    if (isnan(value)) return (number_text){"nan"};
    if (isinf(value)) return value > 0 ? (number_text){"inf"} : (number_text){"-inf"};
    if (value == 0) return (number_text){"0"};
    const zs_decimal d = toward == ROUND_NEAREST
                             ? zs_shortest_decimal(value)
                             : rounded_decimal(value, toward == ROUND_UP ? MPFR_RNDU : MPFR_RNDD);
    number_text out;
    *zs_put_decimal(out.text, d, -5, 15) = '\0';
    return out;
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

/* Validates narrow floating-point formats, and rounds to them. */
#include "queries/explain/format.h"

#include <math.h>

#include "base/error.h"

zs_status zs_format_check(zs_float_format format) {
    if (format.exponent_bits >= 2 && format.exponent_bits <= 11 && format.fraction_bits >= 1 &&
        format.fraction_bits <= 52)
        return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT,
                   "a format has 2 to 11 bits of exponent and 1 to 52 of fraction, not %d and %d",
                   format.exponent_bits, format.fraction_bits);
}

/* Near a, the format's numbers are the multiples of 2^last_place. Dividing by that is exact, since it either
 * scales a up or leaves at least 1. Scaling the integer back is exact too, unless it overflows. */
double zs_format_up(zs_float_format format, double a) {
    if (a == 0 || !isfinite(a)) return a;
    const int max_exponent = (1 << (format.exponent_bits - 1)) - 1, min_exponent = 1 - max_exponent;
    const int last_place = (ilogb(a) > min_exponent ? ilogb(a) : min_exponent) - format.fraction_bits;
    const double largest = ldexp(2 - ldexp(1, -format.fraction_bits), max_exponent);
    const double up = ldexp(ceil(ldexp(a, -last_place)), last_place);
    return up > largest ? INFINITY : fmax(up, -largest);
}

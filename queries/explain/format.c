#define SVNA_ONLY_BITS 64
#define SVNA_ONLY_CORE
#include "queries/explain/format.h"

#include "base/error.h"
#include "svna/svna.h"

enum { FRACTION_BITS = 52, BIAS = 1023 };

zs_status zs_format_check(zs_float_format format) {
    if (format.exponent_bits >= 2 && format.exponent_bits <= 11 && format.fraction_bits >= 1 &&
        format.fraction_bits <= FRACTION_BITS)
        return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT,
                   "a format has 2 to 11 bits of exponent and 1 to 52 of fraction, not %d and %d",
                   format.exponent_bits, format.fraction_bits);
}

static uint64_t power_of_two(int exponent) {
    return (uint64_t)(exponent + BIAS) << FRACTION_BITS;
}

/* The bits of magnitudes are ordered as the magnitudes are. Within one binade of the doubles, the format's
 * numbers are those whose last `dropped` bits are 0, and a carry out of the fraction gives the next power of
 * two. The doubles' subnormals are spaced as their first binade is. With more than 52 bits to drop, the
 * binade lies below the format's least subnormal. Only integers are used, so nothing is rounded on the way.
 */
double zs_format_up(zs_float_format format, double a) {
    const uint64_t infinity = power_of_two(BIAS + 1), size = svna_f64_to_bits(a) << 1 >> 1;
    if (size == 0 || size >= infinity) return a;
    const int greatest = (1 << (format.exponent_bits - 1)) - 1, least = 1 - greatest,
              spare = FRACTION_BITS - format.fraction_bits;
    const int biased = (int)(size >> FRACTION_BITS), exponent = (biased ? biased : 1) - BIAS;
    const int dropped = spare + (exponent < least ? least - exponent : 0);
    const uint64_t largest = power_of_two(greatest + 1) - ((uint64_t)1 << spare);
    uint64_t inward = 0, outward = 0;
    if (size > largest) {
        inward = largest;
        outward = infinity;
    } else if (dropped > FRACTION_BITS) {
        outward = power_of_two(least - format.fraction_bits);
    } else {
        inward = size >> dropped << dropped;
        outward = inward == size ? size : inward + ((uint64_t)1 << dropped);
    }
    return a > 0 ? svna_f64_from_bits(outward) : -svna_f64_from_bits(inward);
}

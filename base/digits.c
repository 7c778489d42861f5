/* The numbers that round to a given one form an interval. Scaled by a power of ten it holds a few integers,
 * which lose their last digit for as long as one of them ends in zero: the method of Adams, "Ryu: fast
 * float-to-string conversion", 2018, here with a margin in place of its exact tests. */
#include "base/digits.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

__extension__ typedef unsigned __int128 wide;

enum { LEAST_POWER = -300, POWERS = 630, POWER_BITS = 124 };

/* 10^k is significand 2^exponent. A step from 10^0 loses at most 2^-122 of it, so all lose under 2^-113. */
typedef struct power {
    wide significand;
    int exponent;
} power;

static power powers[POWERS];

static power normalised(wide significand, int exponent) {
    for (; significand >> POWER_BITS; exponent++) significand >>= 1;
    return (power){significand, exponent};
}

static void list_powers(void) {
    power *one = &powers[-LEAST_POWER];
    *one = (power){(wide)1 << (POWER_BITS - 1), 1 - POWER_BITS};
    for (power *p = one; p + 1 < powers + POWERS; p++) p[1] = normalised(p->significand * 10, p->exponent);
    for (power *p = one; p > powers; p--) p[-1] = normalised((p->significand << 4) / 10, p->exponent - 4);
}

static wide scaled(uint64_t count, wide significand) {
    return (wide)count * (uint64_t)(significand >> 64) + ((wide)count * (uint64_t)significand >> 64);
}

/* Given: the bits of a finite IEEE number, and the widths of its fields.
 * Bound: after scaling, a unit in the last place is from 10 to 100, so the interval is at least 7 wide and
 *        its ends are below 2^60. They are computed to within 2^-50, and moved inward by 2^-20. That also
 *        covers the rounding to a double of a float's ends, which are below 2^31.
 * With `outward` the ends are moved outward instead, so the result may lie on one or just beyond it. */
static inline zs_decimal shortest(uint64_t bits, int fraction_bits, int exponent_bits, bool outward) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, list_powers);
    const uint64_t hidden = (uint64_t)1 << fraction_bits, fraction = bits & (hidden - 1);
    const int field = (int)(bits >> fraction_bits) & ((1 << exponent_bits) - 1);
    zs_decimal d = {.negative = bits >> (fraction_bits + exponent_bits)};
    if (!field && !fraction) return d;

    const int last_place = (field ? field : 1) + 1 - (1 << (exponent_bits - 1)) - fraction_bits;
    d.exponent = (last_place * 78913 + (400 << 18)) / (1 << 18) - 401; /* 78913 / 2^18 is log10(2) */
    const power *p = &powers[-d.exponent - LEAST_POWER];
    const int point = 2 - last_place - p->exponent - 64;
    const uint64_t quarters = 4 * (field ? hidden + fraction : fraction),
                   below = field > 1 && !fraction ? 1 : 2;
    const wide margin = (wide)(outward ? -1 : 1) << (point - 20);
    uint64_t lo = (uint64_t)((scaled(quarters - below, p->significand) + margin) >> point) + 1;
    uint64_t hi = (uint64_t)((scaled(quarters + 2, p->significand) - margin) >> point);
    uint64_t twice = (uint64_t)(scaled(quarters, p->significand) >> (point - 1));
    for (; (lo + 9) / 10 <= hi / 10; d.exponent++) {
        lo = (lo + 9) / 10;
        hi /= 10;
        twice /= 10;
    }
    const uint64_t nearest = (twice + 1) / 2;
    d.digits = nearest < lo ? lo : nearest > hi ? hi : nearest;
    return d;
}

static int digit_count(uint64_t value) {
    int count = 1;
    for (; value >= 10000; value /= 10000) count += 4;
    return count + (value >= 10) + (value >= 100) + (value >= 1000);
}

/* The last `count` digits of value. Returns the rest. */
static uint64_t put_digits(char *at, uint64_t value, int count) {
    for (; count >= 2; count -= 2, value /= 100) {
        const unsigned pair = (unsigned)(value % 100);
        at[count - 2] = (char)('0' + pair / 10);
        at[count - 1] = (char)('0' + pair % 10);
    }
    if (count) {
        at[0] = (char)('0' + value % 10);
        value /= 10;
    }
    return value;
}

char *zs_put_integer(char *at, uint64_t value) {
    const int count = digit_count(value);
    put_digits(at, value, count);
    return at + count;
}

/* With so many digits before the point and after it, zeros included. */
static char *put_fixed(char *at, uint64_t digits, int before, int after) {
    at[before] = '.';
    put_digits(at, put_digits(at + before + 1, digits, after), before);
    return at + before + 1 + after;
}

/* Without a sign or an exponent. count is the number of d's digits. */
static inline char *put_plain(char *at, zs_decimal d, int count) {
    const int whole = count + d.exponent;
    if (d.exponent < 0) return put_fixed(at, d.digits, whole > 0 ? whole : 1, -d.exponent);
    put_digits(at, d.digits, count);
    put_digits(at + count, 0, d.exponent);
    return at + whole;
}

static char *put_for_file(char *at, zs_decimal d, bool scientific) {
    if (d.negative) *at++ = '-';
    const int count = digit_count(d.digits), whole = count + d.exponent;
    if (!scientific && whole > -4 && whole < 10) return put_plain(at, d, count);
    at = count > 1 ? put_fixed(at, d.digits, 1, count - 1) : put_fixed(at, 10 * d.digits, 1, 1);
    const unsigned size = (unsigned)(whole > 0 ? whole - 1 : 1 - whole);
    return zs_put_integer(
        zs_put_text(at, whole > 0 ? (size < 10 ? "e+0" : "e+") : (size < 10 ? "e-0" : "e-")), size);
}

static zs_decimal shortest_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return shortest(bits, 23, 8, false);
}

char *zs_put_float(char *at, float value) {
    return put_for_file(at, shortest_float(value), false);
}

char *zs_put_scientific(char *at, float value) {
    return put_for_file(at, shortest_float(value), true);
}

static zs_decimal shortest_double(double value, bool outward) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return shortest(bits, 52, 11, outward);
}

char *zs_put_double(char *at, double value) {
    return put_for_file(at, shortest_double(value, false), false);
}

/* strtod decides whether a decimal at the interval's end reads back. Its text has no point, so the locale
 * does not matter. */
zs_decimal zs_shortest_decimal(double value) {
    const zs_decimal d = shortest_double(value, true);
    char text[32];
    (void)snprintf(text, sizeof text, "%llue%d", (unsigned long long)d.digits, d.exponent);
    return strtod(text, NULL) == (d.negative ? -value : value) ? d : shortest_double(value, false);
}

char *zs_put_decimal(char *at, zs_decimal d, int least_power, int most_power) {
    if (d.negative) *at++ = '-';
    const int count = digit_count(d.digits), leading = count + d.exponent - 1;
    if (leading >= least_power && leading <= most_power) return put_plain(at, d, count);
    at = count > 1 ? put_fixed(at, d.digits, 1, count - 1) : zs_put_integer(at, d.digits);
    return zs_put_integer(zs_put_text(at, leading < 0 ? "e-" : "e"), (unsigned)abs(leading));
}

/* IEEE 754 binary64 in integer arithmetic, for a device that has no f64. Numbers are passed as their bits.
 * Results are rounded to nearest even, and subnormals are kept. A NaN's payload is not. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_KERNELS_SOFT_F64_INL
#define ZS_ENGINE_BACKEND_VULKAN_KERNELS_SOFT_F64_INL

#include <stdbool.h>
#include <stdint.h>

#define ZS_SOFT_SIGN 0x8000000000000000u
#define ZS_SOFT_INFINITY 0x7ff0000000000000u
#define ZS_SOFT_NAN 0x7ff8000000000000u
#define ZS_SOFT_ONE 0x3ff0000000000000u

/* The number digits 2^exponent. Where digits were dropped, the lowest bit is set: it is "sticky". */
typedef struct zs_soft {
    uint64_t digits;
    int exponent;
} zs_soft;

typedef struct zs_soft_wide {
    uint64_t high, low;
} zs_soft_wide;

static inline uint64_t zs_soft_size(uint64_t a) {
    return a & ~ZS_SOFT_SIGN;
}

static inline bool zs_soft_unordered(uint64_t a, uint64_t b) {
    return (zs_soft_size(a) > ZS_SOFT_INFINITY) | (zs_soft_size(b) > ZS_SOFT_INFINITY);
}

/* Splits a size in the format with that many bits of fraction and that bias. */
static inline zs_soft zs_soft_split(uint64_t size, int fraction, int bias) {
    const int field = (int)(size >> fraction), above_least = field ? field - 1 : 0;
    const zs_soft z = {size - ((uint64_t)above_least << fraction), above_least + 1 - bias - fraction};
    return z;
}

/* Brings the leading digit to bit 63. Zero stays zero. */
static inline zs_soft zs_soft_normalise(zs_soft a) {
    const int shift = __builtin_clzll(a.digits | 1);
    const zs_soft z = {a.digits << shift, a.exponent - shift};
    return z;
}

static inline zs_soft zs_soft_unpack(uint64_t a) {
    return zs_soft_normalise(zs_soft_split(zs_soft_size(a), 52, 1023));
}

/* Shifts right by any count from 0 up, and keeps a sticky bit. */
static inline uint64_t zs_soft_shift(uint64_t digits, int count) {
    count = count < 63 ? count : 63;
    return digits >> count | (digits >> count << count != digits);
}

/* The inverse of zs_soft_split. A sticky bit must lie at least two places below the last one that is kept.
 * The leading digit, and a carry out of it, add to the exponent's field. */
static inline uint64_t zs_soft_round(zs_soft a, int fraction, int bias) {
    a = zs_soft_normalise(a);
    const int above_least = a.exponent + 62 + bias;
    const uint64_t digits = zs_soft_shift(a.digits, 61 - fraction + (above_least < 0 ? -above_least : 0));
    const uint64_t rounded = (digits + 1 + (digits >> 2 & 1)) >> 2;
    if (above_least >= 2 * bias && a.digits) return (uint64_t)(2 * bias + 1) << fraction;
    return rounded + ((uint64_t)(above_least > 0 && a.digits ? above_least : 0) << fraction);
}

static inline uint64_t zs_soft_pack(uint64_t digits, int exponent) {
    const zs_soft a = {digits, exponent};
    return zs_soft_round(a, 52, 1023);
}

/* ---- Arithmetic. ---- */

/* Digits are dropped only from an operand so much the smaller that one leading digit cancels at most. */
static inline uint64_t zs_soft_add(uint64_t a, uint64_t b) {
    const bool swap = zs_soft_size(a) < zs_soft_size(b), opposite = (a ^ b) >> 63;
    const uint64_t large = swap ? b : a, small = swap ? a : b;
    const zs_soft x = zs_soft_split(zs_soft_size(large), 52, 1023);
    const zs_soft y = zs_soft_split(zs_soft_size(small), 52, 1023);
    const uint64_t aligned = zs_soft_shift(y.digits << 10, x.exponent - y.exponent);
    const uint64_t sum = (x.digits << 10) + (opposite ? 0 - aligned : aligned);
    const uint64_t z = zs_soft_pack(sum, x.exponent - 10) | ((sum ? large : a & b) & ZS_SOFT_SIGN);
    if (zs_soft_size(large) < ZS_SOFT_INFINITY) return z;
    return (a ^ b) == ZS_SOFT_SIGN ? ZS_SOFT_NAN : large;
}

static inline zs_soft_wide zs_soft_product(uint64_t a, uint64_t b) {
    const uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    const uint64_t first = a1 * b0 + (a0 * b0 >> 32), second = a0 * b1 + (uint32_t)first;
    const zs_soft_wide z = {a1 * b1 + (first >> 32) + (second >> 32), a * b};
    return z;
}

/* The product where a factor is infinite or NaN, and otherwise zero. It has no sign. */
static inline uint64_t zs_soft_unbounded_product(uint64_t a, uint64_t b) {
    const uint64_t x = zs_soft_size(a), y = zs_soft_size(b), large = x < y ? y : x;
    return large < ZS_SOFT_INFINITY ? 0 : x && y ? large : ZS_SOFT_NAN;
}

static inline uint64_t zs_soft_mul(uint64_t a, uint64_t b) {
    const zs_soft x = zs_soft_unpack(a), y = zs_soft_unpack(b);
    const zs_soft_wide p = zs_soft_product(x.digits, y.digits);
    const uint64_t z = zs_soft_pack(p.high | (p.low != 0), x.exponent + y.exponent + 64);
    const uint64_t unbounded = zs_soft_unbounded_product(a, b);
    return (unbounded ? unbounded : z) | ((a ^ b) & ZS_SOFT_SIGN);
}

static inline zs_soft_wide zs_soft_shift_wide(zs_soft_wide a, int count) {
    const zs_soft_wide far = {0, a.high | (a.low != 0)};
    a = count < 64 ? a : far;
    count = count < 64 ? count : count < 127 ? count - 64 : 63;
    const zs_soft_wide z = {a.high >> count, a.high << 1 << (63 - count) | zs_soft_shift(a.low, count)};
    return z;
}

static inline zs_soft_wide zs_soft_negate_if(bool negate, zs_soft_wide a) {
    const zs_soft_wide z = {negate ? ~a.high + !a.low : a.high, negate ? 0 - a.low : a.low};
    return z;
}

/* Both terms are placed below 2^126, with 20 or more zeros at their ends. So as in a sum, digits are dropped
 * only where few can cancel. */
static inline uint64_t zs_soft_fma(uint64_t a, uint64_t b, uint64_t c) {
    const zs_soft x = zs_soft_unpack(a), y = zs_soft_unpack(b), w = zs_soft_unpack(c);
    const zs_soft_wide p = zs_soft_product(x.digits >> 1, y.digits >> 1), q = {w.digits >> 2, 0};
    const int of_p = x.exponent + y.exponent + 2, of_q = w.exponent - 62;
    const bool p_leads = !q.high || (p.high && of_p >= of_q);
    const uint64_t sign = (a ^ b) & ZS_SOFT_SIGN, other_sign = c & ZS_SOFT_SIGN;
    const zs_soft_wide large = p_leads ? p : q;
    const zs_soft_wide small = zs_soft_negate_if(
        sign != other_sign, zs_soft_shift_wide(p_leads ? q : p, of_p < of_q ? of_q - of_p : of_p - of_q));
    zs_soft_wide sum = {large.high + small.high, large.low + small.low};
    sum.high += sum.low < small.low;
    const uint64_t turned = sum.high & ZS_SOFT_SIGN;
    sum = zs_soft_negate_if(turned, sum);

    const int excess = 64 - __builtin_clzll(sum.high | 1);
    uint64_t z = zs_soft_pack(zs_soft_shift_wide(sum, excess).low, (p_leads ? of_p : of_q) + excess);
    z |= sum.high | sum.low ? (p_leads ? sign : other_sign) ^ turned : sign & other_sign;
    const uint64_t unbounded = zs_soft_unbounded_product(a, b);
    if (!unbounded) return zs_soft_size(c) < ZS_SOFT_INFINITY ? z : c;
    return zs_soft_size(c) < ZS_SOFT_INFINITY || c == (ZS_SOFT_INFINITY | sign) ? unbounded | sign
                                                                                : ZS_SOFT_NAN;
}

static inline uint64_t zs_soft_div(uint64_t a, uint64_t b) {
    const zs_soft x = zs_soft_unpack(a), y = zs_soft_unpack(b);
    const uint64_t divisor = y.digits >> 2, top = zs_soft_size(a), bottom = zs_soft_size(b);
    uint64_t rest = x.digits >> 2, quotient = 0;
    for (int i = 0; i < 56; i++) {
        const bool fits = rest >= divisor;
        quotient = 2 * quotient + fits;
        rest = 2 * (rest - (fits ? divisor : 0));
    }
    uint64_t z = zs_soft_pack(quotient | (rest != 0), x.exponent - y.exponent - 55);
    const bool infinite = top == ZS_SOFT_INFINITY || !bottom, zero = bottom == ZS_SOFT_INFINITY || !top;
    z = infinite ? ZS_SOFT_INFINITY : zero ? 0 : z;
    return zs_soft_unordered(a, b) || (infinite && zero) ? ZS_SOFT_NAN : z | ((a ^ b) & ZS_SOFT_SIGN);
}

/* Each turn brings down two digits of the operand, and gives one of the root. */
static inline uint64_t zs_soft_sqrt(uint64_t a) {
    const zs_soft x = zs_soft_unpack(a);
    const int odd = x.exponent & 1;
    uint64_t digits = x.digits >> odd, rest = 0, root = 0;
    for (int i = 0; i < 55; i++, digits <<= 2) {
        rest = 4 * rest + (digits >> 62);
        const bool fits = rest > 4 * root;
        rest -= fits ? 4 * root + 1 : 0;
        root = 2 * root + fits;
    }
    const uint64_t z = zs_soft_pack(root | (rest != 0), (x.exponent + odd) / 2 - 23);
    return a > ZS_SOFT_SIGN ? ZS_SOFT_NAN : a >= ZS_SOFT_INFINITY ? a : z;
}

/* ---- Comparisons and conversions. ---- */

/* An integer in the same order as a. Both zeros give 0. */
static inline int64_t zs_soft_rank(uint64_t a) {
    return a >> 63 ? -(int64_t)zs_soft_size(a) : (int64_t)a;
}

static inline bool zs_soft_less(uint64_t a, uint64_t b) {
    return !zs_soft_unordered(a, b) & (zs_soft_rank(a) < zs_soft_rank(b));
}

static inline bool zs_soft_equal(uint64_t a, uint64_t b) {
    return !zs_soft_unordered(a, b) & (zs_soft_rank(a) == zs_soft_rank(b));
}

static inline uint64_t zs_soft_floor(uint64_t a) {
    const int exponent = (int)(zs_soft_size(a) >> 52) - 1023;
    if (exponent < 0) return a > ZS_SOFT_SIGN ? ZS_SOFT_SIGN | ZS_SOFT_ONE : a & ZS_SOFT_SIGN;
    const uint64_t fraction = (uint64_t)0xfffffffffffff >> (exponent < 52 ? exponent : 52);
    return (a + (a >> 63 ? fraction : 0)) & ~fraction;
}

static inline uint64_t zs_soft_from_f32(uint32_t a) {
    const uint32_t size = a & 0x7fffffffu;
    const zs_soft x = zs_soft_normalise(zs_soft_split(size, 23, 127));
    const uint64_t z = size > 0x7f800000u    ? ZS_SOFT_NAN
                       : size == 0x7f800000u ? ZS_SOFT_INFINITY
                       : size                ? (x.digits >> 11) + ((uint64_t)(x.exponent + 1085) << 52)
                                             : 0;
    return z | (uint64_t)(a >> 31) << 63;
}

static inline uint32_t zs_soft_to_f32(uint64_t a) {
    const uint32_t z = (uint32_t)zs_soft_round(zs_soft_split(zs_soft_size(a), 52, 1023), 23, 127);
    return (zs_soft_size(a) > ZS_SOFT_INFINITY ? 0x7fc00000u : z) | (uint32_t)(a >> 63) << 31;
}

static inline uint64_t zs_soft_from_u64(uint64_t a) {
    return zs_soft_pack(a, 0);
}

/* This makes no comparison, because Mesa 22's software device gets an absolute value in 64 bits wrong. */
static inline uint64_t zs_soft_from_i64(int64_t a) {
    const uint64_t bits = (uint64_t)a, sign = bits >> 63;
    return zs_soft_pack((bits ^ (0 - sign)) + sign, 0) | (bits & ZS_SOFT_SIGN);
}

/* Truncates. A size from 2^63 up to 2^64 wraps, so this converts to unsigned integers too. Any other that is
 * out of range gives some integer. */
static inline int64_t zs_soft_to_i64(uint64_t a) {
    const int exponent = (int)(zs_soft_size(a) >> 52) - 1023;
    const uint64_t size = exponent < 0 ? 0 : (a << 11 | ZS_SOFT_SIGN) >> (exponent < 63 ? 63 - exponent : 0);
    return (int64_t)(a >> 63 ? 0 - size : size);
}

#endif

/* A literal is D 5^f 2^t for integers D, f and t. We compute the integer part of D 5^f, scaled to have more
 * bits than a double, and note whether anything was dropped. Its leading bits are then the lower bound, and
 * the upper bound is the same double or the next. */
#include "geometry/read/number.h"

/* A double has at most 767 significant decimal digits. So none lies strictly between two neighbouring
 * numbers of 800 digits, and later digits matter only by being zero or not. */
enum { DECIMAL_DIGITS = 800, HEX_DIGITS = 48 };

/* 10^800 < 2^2658. After the checks of range, f > -1125, and the dividend needs 162 + 1125 * 7/3 < 2800 bits.
 */
enum { LIMBS = 88 };

#define LARGEST_DOUBLE_BITS 0x7FEFFFFFFFFFFFFFu

typedef struct big {
    uint32_t limbs[LIMBS]; /* least significant first, and the last is not zero */
    int count;
    bool inexact; /* the true value lies strictly between this integer and the next */
} big;

static void big_multiply_add(big *n, uint32_t factor, uint32_t term) {
    uint64_t carry = term;
    for (int i = 0; i < n->count; i++, carry >>= 32) {
        carry += (uint64_t)n->limbs[i] * factor;
        n->limbs[i] = (uint32_t)carry;
    }
    if (carry) n->limbs[n->count++] = (uint32_t)carry;
}

static void big_divide(big *n, uint32_t divisor) {
    uint64_t rest = 0;
    for (int i = n->count - 1; i >= 0; i--) {
        rest = rest << 32 | n->limbs[i];
        n->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    if (n->count && !n->limbs[n->count - 1]) n->count--;
    n->inexact |= rest != 0;
}

static int big_bits(const big *n) {
    return n->count ? 32 * n->count - __builtin_clz(n->limbs[n->count - 1]) : 0;
}

/* Applies n = n * base^exponent, or rounds n / base^-exponent down, in steps that fit a limb. */
static void big_scale(big *n, uint32_t base, int64_t exponent) {
    for (int64_t left = exponent < 0 ? -exponent : exponent; left > 0;) {
        uint32_t step = 1;
        for (; left > 0 && step <= UINT32_MAX / base; left--) step *= base;
        if (exponent < 0)
            big_divide(n, step);
        else
            big_multiply_add(n, step, 0);
    }
}

/* The bits of the largest double at or below n 2^twos, for n > 0. Sets n->inexact if it is below. */
static uint64_t round_down(big *n, int64_t twos) {
    const int64_t top = big_bits(n) + twos; /* the value is in [2^(top-1), 2^top) */
    if (top > 1024 || top <= -1074) {
        n->inexact = true;
        return top > 0 ? LARGEST_DOUBLE_BITS : 0;
    }
    const int64_t last = top - 53 > -1074 ? top - 53 : -1074; /* the weight of the double's last bit */
    big_scale(n, 2, twos - last);
    uint64_t significand = 0;
    for (int i = n->count - 1; i >= 0; i--) significand = significand << 32 | n->limbs[i];
    /* The leading bit of a normal number carries into the exponent field. */
    return ((uint64_t)(last + 1074) << 52) + significand;
}

/* The value of a digit, or 16 for any other character. */
static uint32_t digit_value(char c) {
    if (zs_is_digit(c)) return (uint32_t)(c - '0');
    return zs_lower(c) >= 'a' && zs_lower(c) <= 'f' ? (uint32_t)(zs_lower(c) - 'a' + 10) : 16;
}

static size_t length_in_base(const char *text, uint32_t base, char exponent_mark) {
    size_t i = 0;
    while (digit_value(text[i]) < base) i++;
    if (text[i] == '.' && (i > 0 || digit_value(text[1]) < base))
        for (i++; digit_value(text[i]) < base;) i++;
    if (i == 0 || zs_lower(text[i]) != exponent_mark) return i;
    size_t end = i + 1 + (text[i + 1] == '+' || text[i + 1] == '-');
    if (!zs_is_digit(text[end])) return i;
    while (zs_is_digit(text[end])) end++;
    return end;
}

size_t zs_number_length(const char *text) {
    const size_t hex = text[0] == '0' && zs_lower(text[1]) == 'x' ? length_in_base(text + 2, 16, 'p') : 0;
    return hex ? 2 + hex : length_in_base(text, 10, 'e');
}

/* Saturates far beyond what the digits of any text could cancel. */
static int64_t read_exponent(const char *text, const char *end) {
    const bool negative = *text == '-';
    int64_t value = 0;
    for (; text < end; text++)
        if (zs_is_digit(*text) && value < (int64_t)1 << 50) value = 10 * value + (*text - '0');
    return negative ? -value : value;
}

typedef enum extent { IN_RANGE, ZERO_OR_TINY, HUGE_NUMBER } extent;

/* Makes the literal n 2^twos. n starts at zero, and has at least `bits` bits if anything is dropped. */
static extent read_scaled(zs_span literal, int bits, big *n, int64_t *twos) {
    const bool hex = literal.length > 2 && zs_lower(literal.text[1]) == 'x';
    const uint32_t base = hex ? 16 : 10;
    const char *text = literal.text + (hex ? 2 : 0), *end = literal.text + literal.length;
    int64_t digits = 0, scale = 0; /* the digits read so far are n base^scale */
    for (bool fraction = false; text < end && (*text == '.' || digit_value(*text) < base); text++) {
        if (*text == '.') {
            fraction = true;
        } else if (digits < (hex ? HEX_DIGITS : DECIMAL_DIGITS)) {
            big_multiply_add(n, base, digit_value(*text));
            digits += n->count > 0;
            scale -= fraction;
        } else {
            n->inexact |= *text != '0';
            scale += !fraction;
        }
    }
    if (!digits) return ZERO_OR_TINY;
    const int64_t exponent = text < end ? read_exponent(text + 1, end) : 0;
    if (hex) return *twos = 4 * scale + exponent, IN_RANGE;

    const int64_t tens = scale + exponent;
    if (digits + tens > 309 || digits + tens < -324) {
        n->inexact = true;
        return tens + digits > 0 ? HUGE_NUMBER : ZERO_OR_TINY;
    }
    /* 5 < 2^(7/3), so this leaves the quotient at least that many bits. */
    const int64_t missing = tens < 0 ? bits + 2 + -tens * 7 / 3 - big_bits(n) : 0,
                  shift = missing > 0 ? missing : 0;
    big_scale(n, 2, shift);
    big_scale(n, 5, tens);
    return *twos = tens - shift, IN_RANGE;
}

void zs_number_enclose(zs_span literal, double *lo, double *hi) {
    big n = {.count = 0};
    int64_t twos = 0;
    const extent where = read_scaled(literal, 63, &n, &twos);
    const uint64_t below = where == IN_RANGE      ? round_down(&n, twos)
                           : where == HUGE_NUMBER ? LARGEST_DOUBLE_BITS
                                                  : 0;
    const uint64_t above = below + n.inexact;
    memcpy(lo, &below, sizeof *lo);
    memcpy(hi, &above, sizeof *hi);
}

zs_node_id zs_number_node(zs_graph *graph, zs_span literal) {
    double lo, hi;
    zs_number_enclose(literal, &lo, &hi);
    return zs_graph_literal(graph, literal.text, literal.length, lo, hi);
}

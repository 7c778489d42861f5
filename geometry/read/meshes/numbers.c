/* The numbers in a mesh file's text. They are most of that text, and strtod would take most of the time, so
 * it gets only those that one exact operation cannot convert. */
#include <math.h>
#include <stdlib.h>

#include "geometry/read/meshes/stream.h"

enum { MOST_DIGITS = 19, MOST_POWER = 22 };

size_t zs_integer_prefix(zs_span word, int64_t *value) {
    const int64_t most = (int64_t)1 << 40;
    const size_t first = word.length && (word.text[0] == '-' || word.text[0] == '+');
    size_t i = first;
    int64_t size = 0;
    for (; i < word.length && zs_is_digit(word.text[i]); i++) {
        size = 10 * size + (word.text[i] - '0');
        if (size > most) size = most;
    }
    *value = first && word.text[0] == '-' ? -size : size;
    return i > first ? i : 0;
}

/* The double nearest to digits * 10^power, or false. */
static bool convert_exactly(uint64_t digits, int64_t power, double *number) {
    static const double tens[MOST_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (power < -MOST_POWER || power > MOST_POWER) return false;
    if (digits >> 53 == 0) {
        /* Both operands are exact, so the one rounding is the right one (Clinger, 1990). */
        *number = power < 0 ? (double)digits / tens[-power] : (double)digits * tens[power];
        return true;
    }
    if (power > 0) return false;
    /* With k = -power, the number is digits / 5^k / 2^k, and 5^k < 2^52. The quotient of digits * 2^64 by 5^k
     * has over 64 bits. So a remainder can be noted in its last bit, and it then rounds as the exact quotient
     * does. Scaling by powers of 2 is exact. */
    const double twos = (double)(1 << -power);
    const uint64_t fives = (uint64_t)(tens[-power] / twos);
    const unsigned __int128 dividend = (unsigned __int128)digits << 64, quotient = dividend / fives;
    *number = (double)(quotient | (quotient * fives != dividend)) * 0x1p-64 / twos;
    return true;
}

static double convert_slowly(const zs_stream *s, const char *at, const char *end) {
    char text[ZS_STREAM_WORD], *out = text;
    for (; at < end; at++) *out++ = (char)(*at == ',' ? '.' : zs_lower(*at) == 'd' ? 'e' : *at);
    *out = 0;
    return strtod_l(text, NULL, s->c_locale);
}

static const char *add_digits(const char *at, const char *end, uint64_t *digits) {
    uint64_t sum = *digits;
    for (; at < end && zs_is_digit(*at); at++) sum = 10 * sum + (uint64_t)(*at - '0');
    *digits = sum;
    return at;
}

/* Exporters that follow the user's locale write a decimal comma, and Fortran writes 1.5D+00. */
zs_status zs_stream_number(zs_stream *s, zs_span word, double *number) {
    const char *end = word.text + word.length;
    const bool negative = word.length && *word.text == '-';
    const char *start = word.text + (negative || (word.length && *word.text == '+'));
    uint64_t digits = 0;
    const char *at = add_digits(start, end, &digits);
    int64_t count = at - start, power = 0;
    char mark = 0;
    if (at < end && (*at == '.' || *at == ',')) {
        mark = *at++;
        const char *fraction = at;
        at = add_digits(fraction, end, &digits);
        count += at - fraction;
        power = fraction - at;
    }
    if (at < end && (zs_lower(*at) == 'e' || zs_lower(*at) == 'd')) {
        int64_t exponent;
        const size_t length = zs_integer_prefix((zs_span){at + 1, (size_t)(end - at - 1)}, &exponent);
        if (length) at += 1 + length;
        power += exponent;
    }
    if (!count || at != end || word.length >= ZS_STREAM_WORD)
        return zs_stream_unexpected(s, word, "a finite number");
    if (mark && mark != s->decimal_mark) {
        if (s->decimal_mark)
            return zs_stream_fail(s, ZS_BAD_INPUT, "'%s' has a decimal %s, unlike the numbers before it",
                                  zs_show(word).text, mark == ',' ? "comma" : "point");
        s->decimal_mark = mark;
    }
    for (at = start; count > MOST_DIGITS && at < end && (*at == '0' || *at == mark); at++)
        count -= *at == '0';
    if (count > MOST_DIGITS || !convert_exactly(digits, power, number))
        *number = convert_slowly(s, start, end);
    if (negative) *number = -*number;
    return isfinite(*number) ? ZS_OK : zs_stream_unexpected(s, word, "a finite number");
}

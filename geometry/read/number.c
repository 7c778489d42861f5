/* A literal is cut into its digits and its exponent here, and MPFR rounds their product down. The text is not
 * simply handed to MPFR, which is slower on short literals and takes more than linear time on long ones. */
#include "geometry/read/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <mpfr.h>
#include <stdio.h>

/* A double has at most 767 significant decimal digits. So none lies strictly between two neighbouring
 * numbers of 800 digits, and later digits matter only by being zero or not. */
enum { MOST_DIGITS = 800 };

/* An unsigned long holds this many decimal digits, and also this power of ten. */
enum { WORD_DIGITS = sizeof(unsigned long) >= 8 ? 19 : 9 };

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

/* A literal as an integer times a power of ten, or of two if it is hexadecimal. */
typedef struct scaled_integer {
    char digits[MOST_DIGITS + 32]; /* with no leading zero, and with room for the exponent after them */
    int count;
    unsigned long word; /* the integer itself, if it has at most WORD_DIGITS decimal digits */
    int64_t exponent;
    bool truncated; /* a digit other than zero was dropped */
} scaled_integer;

static void split(scaled_integer *n, const char *text, const char *end, uint32_t base) {
    int64_t scale = 0; /* the digits read so far are n base^scale */
    n->count = 0;
    n->word = 0;
    n->truncated = false;
    for (bool fraction = false; text < end && (*text == '.' || digit_value(*text) < base); text++) {
        if (*text == '.') {
            fraction = true;
        } else if (n->count < MOST_DIGITS) {
            if (n->count || *text != '0') n->digits[n->count++] = *text;
            n->word = 10 * n->word + digit_value(*text);
            scale -= fraction;
        } else {
            n->truncated |= *text != '0';
            scale += !fraction;
        }
    }
    n->exponent = (base == 16 ? 4 * scale : scale) + (text < end ? read_exponent(text + 1, end) : 0);
}

void zs_number_enclose(zs_span literal, double *lo, double *hi) {
    const bool hex = literal.length > 2 && zs_lower(literal.text[1]) == 'x';
    scaled_integer n;
    split(&n, literal.text + (hex ? 2 : 0), literal.text + literal.length, hex ? 16 : 10);
    MPFR_DECL_INIT(value, DBL_MANT_DIG);
    bool inexact = false;
    if (!n.count) {
        *lo = 0;
    } else if (!hex && n.count <= WORD_DIGITS && imaxabs(n.exponent) <= WORD_DIGITS) {
        unsigned long power = 1;
        for (intmax_t i = imaxabs(n.exponent); i > 0; i--) power *= 10;
        MPFR_DECL_INIT(integer, 64);
        mpfr_set_ui(integer, n.word, MPFR_RNDD);
        inexact = (n.exponent < 0 ? mpfr_div_ui : mpfr_mul_ui)(value, integer, power, MPFR_RNDD) != 0;
        *lo = mpfr_get_d(value, MPFR_RNDD);
    } else {
        (void)snprintf(n.digits + n.count, sizeof n.digits - (size_t)n.count, "%c%" PRId64, hex ? 'p' : 'e',
                       n.exponent);
        inexact = mpfr_strtofr(value, n.digits, NULL, hex ? 16 : 10, MPFR_RNDD) != 0 || n.truncated;
        /* Outside the range of normal doubles this rounds down again, which gives what rounding once does. */
        *lo = mpfr_get_d(value, MPFR_RNDD);
        inexact |= mpfr_cmp_d(value, *lo) != 0;
    }
    *hi = inexact ? nextafter(*lo, INFINITY) : *lo;
}

zs_node_id zs_number_node(zs_graph *graph, zs_span literal) {
    double lo, hi;
    zs_number_enclose(literal, &lo, &hi);
    return zs_graph_literal(graph, literal.text, literal.length, lo, hi);
}

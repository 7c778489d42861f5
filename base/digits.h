/* Numbers as text, quickly and whatever the locale. Each call writes at `at`, adds no zero byte, and returns
 * the end. The program uses these too, so digits.c must not call the rest of the library. */
#ifndef ZS_BASE_DIGITS_H
#define ZS_BASE_DIGITS_H

#include <string.h>

#include "zerosieve/core.h"

/* The most characters of a float, and of any number. */
enum { ZS_FLOAT_TEXT = 15, ZS_NUMBER_TEXT = 24 };

char *zs_put_integer(char *at, uint64_t value);

/* The fewest digits that read back as the same finite number, however a reader breaks ties, and for a float
 * also by way of a double. An exponent appears only where the plain form would be long. */
char *zs_put_float(char *at, float value);
char *zs_put_double(char *at, double value);

/* The same digits, always as in 1.0e+00. */
char *zs_put_scientific(char *at, float value);

/* The number digits * 10^exponent, with a sign. */
typedef struct zs_decimal {
    uint64_t digits;
    int exponent;
    bool negative;
} zs_decimal;

/* For people to read: the fewest digits that read back as a finite value if ties go to even, as for 1e23. */
zs_decimal zs_shortest_decimal(double value);

/* In plain form if the first digit's power of ten is within those limits, and otherwise as in 1.5e-7. */
char *zs_put_decimal(char *at, zs_decimal d, int least_power, int most_power);

static inline char *zs_put_text(char *at, const char *text) {
    const size_t length = strlen(text);
    return (char *)memcpy(at, text, length) + length; /* NOLINT(bugprone-not-null-terminated-result) */
}

#endif

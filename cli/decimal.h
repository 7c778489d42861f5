/* Numbers as text. */
#ifndef ZS_CLI_DECIMAL_H
#define ZS_CLI_DECIMAL_H

#include <stdint.h>

/* Returned by value, so that printf("%s", decimal_of(x, ROUND_UP).text) needs no buffer. */
typedef struct number_text {
    char text[48];
} number_text;

typedef enum direction { ROUND_DOWN = -1, ROUND_NEAREST = 0, ROUND_UP = 1 } direction;

/* The shortest decimal that reads back as value and, for ROUND_DOWN or ROUND_UP, is exactly at most or at
 * least value. It is a JSON number, or else "inf", "-inf" or "nan". */
number_text decimal_of(double value, direction toward);

/* 1,289,914 */
number_text grouped(uint64_t count);

/* 12.3 MiB */
number_text size_text(uint64_t bytes);

#endif

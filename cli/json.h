/* Prints one JSON value on standard output, on one line. key is NULL for the outermost value and in arrays.
 */
#ifndef ZS_CLI_JSON_H
#define ZS_CLI_JSON_H

#include <stdbool.h>
#include <stdint.h>

#include "cli/decimal.h"

void json_begin_object(const char *key);
void json_end_object(void);
void json_begin_array(const char *key);
void json_end_array(void);

/* Bytes that are not UTF-8 become U+FFFD. */
void json_string(const char *key, const char *text);
void json_integer(const char *key, uint64_t value);
void json_bool(const char *key, bool value);
void json_null(const char *key);

/* An infinity becomes the string "inf" or "-inf". */
void json_number(const char *key, double value, direction toward);

void json_vector(const char *key, const double *values, int count);

/* A time, to a tenth of a microsecond. */
void json_ms(const char *key, double ms);

#endif

#include "cli/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistr.h>

static int depth;
static bool after_value;

static void begin_value(const char *key) {
    if (after_value) printf(", ");
    if (key) printf("\"%s\": ", key);
    after_value = true;
}

static void open_bracket(const char *key, char bracket) {
    begin_value(key);
    putchar(bracket);
    depth++;
    after_value = false;
}

static void close_bracket(char bracket) {
    putchar(bracket);
    after_value = --depth > 0;
    if (depth == 0) putchar('\n');
}

void json_begin_object(const char *key) {
    open_bracket(key, '{');
}

void json_end_object(void) {
    close_bracket('}');
}

void json_begin_array(const char *key) {
    open_bracket(key, '[');
}

void json_end_array(void) {
    close_bracket(']');
}

void json_string(const char *key, const char *text) {
    begin_value(key);
    putchar('"');
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const int length = u8_strmblen(at);
        if (length < 0)
            printf("\\ufffd");
        else if (*at < ' ')
            printf("\\u%04x", *at);
        else if (*at == '"' || *at == '\\')
            printf("\\%c", *at);
        else
            printf("%.*s", length, (const char *)at);
        at += length < 0 ? 1 : length;
    }
    putchar('"');
}

void json_integer(const char *key, uint64_t value) {
    begin_value(key);
    printf("%" PRIu64, value);
}

void json_bool(const char *key, bool value) {
    begin_value(key);
    printf("%s", value ? "true" : "false");
}

void json_null(const char *key) {
    begin_value(key);
    printf("null");
}

void json_number(const char *key, double value, direction toward) {
    begin_value(key);
    printf(isfinite(value) ? "%s" : "\"%s\"", decimal_of(value, toward).text);
}

void json_ms(const char *key, double ms) {
    begin_value(key);
    printf("%.4f", ms);
}

void json_vector(const char *key, const double *values, int count) {
    json_begin_array(key);
    for (int k = 0; k < count; k++) json_number(NULL, values[k], ROUND_NEAREST);
    json_end_array();
}

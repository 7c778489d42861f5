/* Characters and words of UTF-8 text. Nothing here depends on the locale. */
#ifndef ZS_GEOMETRY_READ_TEXT_H
#define ZS_GEOMETRY_READ_TEXT_H

#include <string.h>

#include "base/spelling.h"
#include "base/utf8.h"
#include "zerosieve/core.h"

/* Borrowed bytes, with no terminator. */
typedef struct zs_span {
    const char *text;
    size_t length;
} zs_span;

static inline zs_span zs_span_of(const char *text) {
    return (zs_span){text, strlen(text)};
}

static inline bool zs_span_equals(zs_span a, zs_span b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.text, b.text, a.length) == 0);
}

/* Whether span is exactly one of the words, which end with NULL. */
static inline bool zs_span_is_among(zs_span span, const char *const *words) {
    while (*words && !zs_span_equals(span, zs_span_of(*words))) words++;
    return *words != NULL;
}

/* Whether span is word, with ASCII letters in either case. */
bool zs_span_matches(zs_span span, const char *word);

static inline bool zs_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool zs_is_ascii_letter(char c) {
    return zs_lower(c) >= 'a' && zs_lower(c) <= 'z';
}

/* Copies any bytes as valid UTF-8 for a message. Control characters become '?', bytes that are not UTF-8
 * become U+FFFD, and "..." replaces what does not fit. */
void zs_text_show(char *out, size_t size, zs_span text);

/* The same for one word, to be used as an argument: zs_show(name).text. */
typedef struct zs_shown {
    char text[72];
} zs_shown;
zs_shown zs_show(zs_span word);

#endif

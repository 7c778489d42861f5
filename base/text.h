/* A string that grows. Running out of memory is sticky, so one check at the end is enough. */
#ifndef ZS_BASE_TEXT_H
#define ZS_BASE_TEXT_H

#include "zerosieve/core.h"

typedef struct zs_text {
    char *data; /* ends in a zero; the owner frees it */
    size_t length, capacity;
    bool failed;
} zs_text;

void zs_text_append(zs_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif

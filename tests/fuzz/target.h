/* What the libFuzzer targets ask of any input. */
#ifndef ZS_TESTS_FUZZ_TARGET_H
#define ZS_TESTS_FUZZ_TARGET_H

#include <stdlib.h>

#include "geometry/read/text.h"
#include "zerosieve/model.h"

/* A message is valid UTF-8, and has no control character but the line break. */
static inline void require_clean_message(void) {
    const zs_span message = zs_span_of(zs_error_message());
    if (!message.length) abort();
    for (size_t i = 0; i < message.length;) {
        int c;
        const size_t size = zs_utf8_read(message.text + i, message.length - i, &c);
        if (c == ZS_NOT_UTF8 || (c < 0x20 && c != '\n') || (c >= 0x7F && c < 0xA0)) abort();
        i += size;
    }
}

/* The engine reads each end of a declared box as a constant, so each must be one. */
static inline void require_readable_box(const char *box) {
    char *copy = box ? strdup(box) : NULL, *start = copy;
    int depth = 0;
    for (char *next = copy; start; next++) {
        depth += (*next == '(') - (*next == ')');
        if (*next && (depth || !strchr(":,", *next))) continue;
        const bool last = !*next;
        *next = 0;
        double lo, hi;
        if (zs_constant_parse(start, &lo, &hi) != ZS_OK) abort();
        start = last ? NULL : next + 1;
    }
    free(copy);
}

static inline void try_model(const uint8_t *data, size_t size, const zs_read_options *options) {
    zs_model *model;
    const zs_status status = zs_model_parse(&model, (const char *)data, size, options);
    if (!model != (status != ZS_OK)) abort();
    if (!model) require_clean_message();
    require_readable_box(zs_model_box(model));
    zs_model_destroy(model);
}

#endif

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[2048];

void zs_error_set(const char *format, ...) {
    char text[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}

const char *zs_error_message(void) {
    return message;
}

const char *zs_version(void) {
    return ZS_VERSION;
}

zs_status zs_options_merge(void *defaults, const void *given, const char *type_name) {
    if (!given) return ZS_OK;
    const size_t ours = *(const size_t *)defaults, theirs = *(const size_t *)given;
    if (theirs <= sizeof(size_t) || theirs > ours)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "this %s did not start from its zs_default function, or is from a later release",
                       type_name);
    memcpy((char *)defaults + sizeof(size_t), (const char *)given + sizeof(size_t), theirs - sizeof(size_t));
    return ZS_OK;
}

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

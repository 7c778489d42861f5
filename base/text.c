#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void zs_text_append(zs_text *text, const char *format, ...) {
    while (!text->failed) {
        const size_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        const int length = vsnprintf(room ? text->data + text->length : NULL, room, format, arguments);
        va_end(arguments);
        if (length >= 0 && (size_t)length < room) {
            text->length += (size_t)length;
            return;
        }
        const size_t capacity = 2 * (text->length + (size_t)length) + 256;
        char *data = length >= 0 ? realloc(text->data, capacity) : NULL;
        text->failed = !data;
        if (data) *text = (zs_text){.data = data, .length = text->length, .capacity = capacity};
    }
}

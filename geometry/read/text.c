#include "geometry/read/text.h"

bool zs_span_matches(zs_span span, const char *word) {
    for (size_t i = 0; i < span.length; i++)
        if (!word[i] || zs_lower(span.text[i]) != zs_lower(word[i])) return false;
    return !word[span.length];
}

/* Terminal controls, line separators and changes of writing direction. */
static bool is_control(int c) {
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

void zs_text_show(char *out, size_t size, zs_span text) {
    size_t used = 0;
    for (size_t i = 0; i < text.length;) {
        if (used + 4 + sizeof "..." > size) {
            memcpy(out + used, "...", sizeof "...");
            return;
        }
        int c;
        i += zs_utf8_read(text.text + i, text.length - i, &c);
        used += zs_utf8_write(out + used, c == ZS_NOT_UTF8 ? 0xFFFD : is_control(c) ? '?' : c);
    }
    out[used] = 0;
}

zs_shown zs_show(zs_span word) {
    zs_shown shown;
    zs_text_show(shown.text, sizeof shown.text, word);
    return shown;
}

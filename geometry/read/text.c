#include "geometry/read/text.h"

bool zs_span_matches(zs_span span, const char *word) {
    for (size_t i = 0; i < span.length; i++)
        if (!word[i] || zs_lower(span.text[i]) != zs_lower(word[i])) return false;
    return !word[span.length];
}

size_t zs_utf8_read(const char *text, size_t length, uint32_t *character) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint32_t first = (unsigned char)text[0];
    *character = first < 0x80 ? first : ZS_BAD_CHARACTER;
    if (first < 0xC2 || first > 0xF4) return 1;
    const size_t size = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    if (size > length) return 1;
    uint32_t code = first & (0x7Fu >> size);
    for (size_t i = 1; i < size; i++) {
        if (!zs_utf8_continues(text[i])) return 1;
        code = code << 6 | ((unsigned char)text[i] & 0x3Fu);
    }
    if (code < least[size] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return 1;
    *character = code;
    return size;
}

size_t zs_utf8_write(char *out, uint32_t character) {
    static const uint32_t marks[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t size = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, character >>= 6) out[i] = (char)(0x80 | (character & 0x3F));
    out[0] = (char)(marks[size] | character);
    return size;
}

/* Terminal controls, line separators and changes of writing direction. */
static bool is_control(uint32_t c) {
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
        uint32_t c;
        i += zs_utf8_read(text.text + i, text.length - i, &c);
        used += zs_utf8_write(out + used, is_control(c) ? '?' : c);
    }
    out[used] = 0;
}

zs_shown zs_show(zs_span word) {
    zs_shown shown;
    zs_text_show(shown.text, sizeof shown.text, word);
    return shown;
}

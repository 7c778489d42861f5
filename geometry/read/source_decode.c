/* From the bytes that editors and clipboards produce to the one form of text that the readers see. */
#include "geometry/read/source.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

enum { INVISIBLE = 0 };

/* Runs of characters that all stand for one other. */
static const struct {
    uint32_t first, last, plain;
} look_alikes[] = {
    {0x0085, 0x0085, '\n'},      {0x00A0, 0x00A0, ' '},       {0x00AD, 0x00AD, INVISIBLE},
    {0x00B7, 0x00B7, '*'},       {0x00D7, 0x00D7, '*'},       {0x00F7, 0x00F7, '/'},
    {0x02C6, 0x02C6, '^'},       {0x2000, 0x200A, ' '},       {0x200B, 0x200F, INVISIBLE},
    {0x2010, 0x2015, '-'},       {0x2022, 0x2022, '*'},       {0x2028, 0x2029, '\n'},
    {0x202A, 0x202E, INVISIBLE}, {0x202F, 0x202F, ' '},       {0x2044, 0x2044, '/'},
    {0x205F, 0x205F, ' '},       {0x2060, 0x2061, INVISIBLE}, {0x2062, 0x2062, ' '},
    {0x2066, 0x2069, INVISIBLE}, {0x210E, 0x210E, 'h'},       {0x212F, 0x212F, 'e'},
    {0x2147, 0x2147, 'e'},       {0x2212, 0x2212, '-'},       {0x2215, 0x2215, '/'},
    {0x2217, 0x2217, '*'},       {0x2219, 0x2219, '*'},       {0x2223, 0x2223, '|'},
    {0x22C5, 0x22C5, '*'},       {0x2A7D, 0x2A7D, 0x2264},    {0x2A7E, 0x2A7E, 0x2265},
    {0x3000, 0x3000, ' '},       {0xFE00, 0xFE0F, INVISIBLE}, {0xFE63, 0xFE63, '-'},
    {0xFEFF, 0xFEFF, INVISIBLE}, {0x1D6D1, 0x1D6D1, 0x03C0},  {0x1D70B, 0x1D70B, 0x03C0},
};

static uint32_t plain_character(uint32_t c) {
    if (c < 0x80) return c == '\t' || c == '\f' || c == '\v' ? ' ' : c;
    if (c >= 0xFF01 && c <= 0xFF5E) return c - 0xFF01 + '!'; /* full-width forms */
    if (c >= 0x1D400 && c <= 0x1D6A3) {                      /* the bold and italic alphabets of equations */
        const uint32_t letter = (c - 0x1D400) % 52;
        return letter < 26 ? 'A' + letter : 'a' + letter - 26;
    }
    for (size_t i = 0; i < sizeof look_alikes / sizeof *look_alikes && c >= look_alikes[i].first; i++)
        if (c <= look_alikes[i].last) return look_alikes[i].plain;
    return c;
}

/* A byte that is not UTF-8 may be a mathematical sign of Latin-1 or Windows-1252. */
static uint32_t legacy_character(char byte) {
    if (byte == '\x96') return '-';
    return strchr("\xA0\xB0\xB2\xB3\xB7\xB9\xBC\xBD\xBE\xD7\xF7", byte) ? (unsigned char)byte
                                                                        : ZS_BAD_CHARACTER;
}

/* DOS ends a file with Ctrl-Z. Padding repeats it, and other editors add a line break after it. */
static size_t before_end_mark(const char *bytes, size_t length) {
    for (size_t i = length; i > 0 && bytes[i - 1] && strchr("\x1A\r\n \t", bytes[i - 1]); i--)
        if (bytes[i - 1] == '\x1A') length = i - 1;
    return length;
}

static zs_status copy_plain(zs_source *source, const char *bytes, size_t length) {
    length = before_end_mark(bytes, length);
    size_t size = length + 1, used = 0;
    for (size_t i = 0; i < length; i++) size += (unsigned char)bytes[i] < 0x80 ? 0 : 2;
    source->text = malloc(size);
    if (!source->text) return ZS_FAIL_MEMORY();

    for (size_t i = 0; i < length;) {
        if (bytes[i] >= ' ' && bytes[i] <= '~') {
            source->text[used++] = bytes[i++];
            continue;
        }
        uint32_t c;
        const size_t taken = zs_utf8_read(bytes + i, length - i, &c);
        if (c == 0) return ZS_FAIL_AT(source, ZS_NOWHERE, "this is not text: it has a zero byte");
        if (c == ZS_BAD_CHARACTER && taken == 1) c = legacy_character(bytes[i]);
        i += taken;
        if (c == '\r') {
            size_t next = i; /* a file converted twice ends its lines in CR CR LF */
            if (next < length && bytes[next] == '\r') next++;
            if (next < length && bytes[next] == '\n') i = next + 1;
            c = '\n';
        }
        c = plain_character(c);
        if (c != INVISIBLE) used += zs_utf8_write(source->text + used, c);
    }
    source->text[used] = 0;
    source->length = (zs_place)used;
    return ZS_OK;
}

static bool starts_with(const char *bytes, size_t length, const char *mark, size_t size) {
    return length >= size && memcmp(bytes, mark, size) == 0;
}

/* The iconv name of the encoding, or NULL for UTF-8. */
static const char *wide_encoding(const char *bytes, size_t length) {
    if (starts_with(bytes, length, "\xFF\xFE\0\0", 4)) return "UTF-32LE";
    if (starts_with(bytes, length, "\0\0\xFE\xFF", 4)) return "UTF-32BE";
    if (starts_with(bytes, length, "\xFF\xFE", 2)) return "UTF-16LE";
    if (starts_with(bytes, length, "\xFE\xFF", 2)) return "UTF-16BE";
    if (length % 2) return NULL;
    /* With no mark, the zero bytes of ASCII characters tell: UTF-32 has one at the same end of every
     * character. In UTF-16 a stray zero or two is not enough, unless the text is very short. */
    size_t zeros[4] = {0};
    for (size_t i = 0; i < length; i++) zeros[i % 4] += !bytes[i];
    if (4 * zeros[3] == length && zeros[2] > 2 * zeros[0]) return "UTF-32LE";
    if (4 * zeros[0] == length && zeros[1] > 2 * zeros[3]) return "UTF-32BE";
    const size_t even = zeros[0] + zeros[2], odd = zeros[1] + zeros[3], few = length < 24 ? length / 6 : 4;
    if (odd > few && odd > 2 * even) return "UTF-16LE";
    if (even > few && even > 2 * odd) return "UTF-16BE";
    return NULL;
}

static zs_status copy_wide(zs_source *source, const char *bytes, size_t length, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        if (errno == ENOMEM) return ZS_FAIL_MEMORY();
        zs_source_error(source, ZS_NOWHERE, "this system cannot decode %s; save the text as UTF-8", encoding);
        return ZS_UNSUPPORTED;
    }
    size_t unread = length, room = length / 2 * 3 + 1;
    char *utf8 = malloc(room), *in = (char *)bytes, *out = utf8;
    zs_status status;
    if (!utf8)
        status = ZS_FAIL_MEMORY();
    else if (iconv(converter, &in, &unread, &out, &room) == (size_t)-1)
        status = ZS_FAIL_AT(source, ZS_NOWHERE, "the text starts as %s, but is damaged or cut at byte %zu",
                            encoding, length - unread);
    else
        status = copy_plain(source, utf8, (size_t)(out - utf8));
    free(utf8);
    (void)iconv_close(converter);
    return status;
}

zs_status zs_source_decode(zs_source *source, const char *bytes, size_t length, const char *name) {
    *source = (zs_source){.name = name};
    if (length > ZS_MAX_TEXT)
        return ZS_LIMIT_AT(source, ZS_NOWHERE, "the text is longer than the limit of %zu MiB",
                           ZS_MAX_TEXT >> 20);
    const char *encoding = wide_encoding(bytes, length);
    return encoding ? copy_wide(source, bytes, length, encoding) : copy_plain(source, bytes, length);
}

void zs_source_release(zs_source *source) {
    free(source->text);
    *source = (zs_source){0};
}

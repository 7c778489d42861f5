/* From the bytes that editors and clipboards produce to the one form of text that the readers see. */
#include "geometry/read/source.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

enum { INVISIBLE = 0 };

/* Replaces each byte that is not UTF-8. Valid UTF-8 never has this byte. */
#define UNDECODED '\xFF'

/* Runs of characters that all stand for one other. It never takes more bytes than they do. */
static const struct {
    int first, last, plain;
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

static int plain_character(int c) {
    if (c < 0x80) return c == '\t' || c == '\f' || c == '\v' ? ' ' : c;
    if (c >= 0xFF01 && c <= 0xFF5E) return c - 0xFF01 + '!'; /* full-width forms */
    if (c >= 0x1D400 && c <= 0x1D6A3) {                      /* the bold and italic alphabets of equations */
        const int letter = (c - 0x1D400) % 52;
        return letter < 26 ? 'A' + letter : 'a' + letter - 26;
    }
    for (size_t i = 0; i < sizeof look_alikes / sizeof *look_alikes && c >= look_alikes[i].first; i++)
        if (c <= look_alikes[i].last) return look_alikes[i].plain;
    return c;
}

/* DOS ends a file with Ctrl-Z. Padding repeats it, and other editors add a line break after it. */
static size_t before_end_mark(const char *bytes, size_t length) {
    for (size_t i = length; i > 0 && bytes[i - 1] && strchr("\x1A\r\n \t", bytes[i - 1]); i--)
        if (bytes[i - 1] == '\x1A') length = i - 1;
    return length;
}

static zs_status copy_plain(zs_source *source, const char *bytes, size_t length) {
    length = before_end_mark(bytes, length);
    source->text = malloc(length + 1);
    if (!source->text) return ZS_FAIL_MEMORY();

    size_t used = 0;
    for (size_t i = 0; i < length;) {
        if (bytes[i] >= ' ' && bytes[i] <= '~') {
            source->text[used++] = bytes[i++];
            continue;
        }
        int c;
        i += zs_utf8_read(bytes + i, length - i, &c);
        if (c == 0)
            return ZS_FAIL_AT(source, ZS_NOWHERE,
                              "this is not text: it has a zero byte; if it is UTF-16 or UTF-32 with no "
                              "byte-order mark, convert it with 'iconv -f UTF-16LE -t UTF-8 OLD > NEW', or "
                              "the same from UTF-16BE, UTF-32LE or UTF-32BE");
        if (c == '\r') {
            size_t next = i; /* a file converted twice ends its lines in CR CR LF */
            if (next < length && bytes[next] == '\r') next++;
            if (next < length && bytes[next] == '\n') i = next + 1;
            c = '\n';
        }
        c = plain_character(c);
        if (c == ZS_NOT_UTF8)
            source->text[used++] = UNDECODED;
        else if (c != INVISIBLE)
            used += zs_utf8_write(source->text + used, c);
    }
    source->text[used] = 0;
    source->length = (zs_place)used;
    return ZS_OK;
}

static bool starts_with(const char *bytes, size_t length, const char *mark, size_t size) {
    return length >= size && memcmp(bytes, mark, size) == 0;
}

/* The iconv name of the encoding that a byte-order mark declares, or NULL for UTF-8. */
static const char *declared_encoding(const char *bytes, size_t length) {
    if (starts_with(bytes, length, "\xFF\xFE\0\0", 4)) return "UTF-32LE";
    if (starts_with(bytes, length, "\0\0\xFE\xFF", 4)) return "UTF-32BE";
    if (starts_with(bytes, length, "\xFF\xFE", 2)) return "UTF-16LE";
    if (starts_with(bytes, length, "\xFE\xFF", 2)) return "UTF-16BE";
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
    const char *encoding = declared_encoding(bytes, length);
    return encoding ? copy_wide(source, bytes, length, encoding) : copy_plain(source, bytes, length);
}

zs_status zs_source_check_decoded(const zs_source *source, zs_place start, zs_place end) {
    const char *found = memchr(source->text + start, UNDECODED, end - start);
    if (!found) return ZS_OK;
    return ZS_FAIL_AT(source, (zs_place)(found - source->text),
                      "this character is not valid UTF-8; save the text as UTF-8, or convert it from its "
                      "encoding, as in 'iconv -f WINDOWS-1252 -t UTF-8 OLD > NEW'");
}

/* The bytes, words and numbers of a mesh file, read through a small window, and errors that name the place.
 */
#ifndef ZS_GEOMETRY_READ_MESHES_STREAM_H
#define ZS_GEOMETRY_READ_MESHES_STREAM_H

#include <locale.h>
#include <stdio.h>

#include "base/error.h"
#include "geometry/read/text.h"

/* A word of ZS_STREAM_WORD bytes or more is no number, and may come in pieces. */
enum { ZS_STREAM_WORD = 1024, ZS_STREAM_WINDOW = 1 << 16 };

typedef struct zs_stream {
    FILE *file;
    uint64_t size, fetched; /* the file's bytes, and how many of them have entered the window */
    char *window;           /* of ZS_STREAM_WINDOW + 1 bytes */
    const char *at, *end;   /* the unread part of the window; *end is zero */
    zs_status status;       /* After a fault or a cancellation, the file seems to end. */

    const char *name;
    const char *part; /* the member of an archive that is being read, or NULL */
    uint64_t line;    /* It counts from 1. While it is 0, messages give the byte instead. */

    bool has_comments; /* As in OBJ, '#' starts a comment, and a backslash at a line's end continues it. */
    char decimal_mark; /* the point or comma of the numbers so far, or 0 */
    locale_t c_locale;
} zs_stream;

/* These fail with the file's name and the present place, or with the name alone. An earlier fault of the
 * stream is the real cause, so it takes precedence. */
zs_status zs_stream_fail(const zs_stream *s, zs_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
zs_status zs_stream_fail_file(const zs_stream *s, zs_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails because word, which may be empty, stands where `what` should. */
zs_status zs_stream_unexpected(const zs_stream *s, zs_span word, const char *what);

void zs_stream_refill(zs_stream *s);

/* Goes to that byte, or to the end if it is past that, and fills the window. */
void zs_stream_seek(zs_stream *s, uint64_t offset);

/* Brings the next count bytes into the window, if the file has that many. */
static inline bool zs_stream_has(zs_stream *s, size_t count) {
    if ((size_t)(s->end - s->at) < count && s->fetched < s->size) zs_stream_refill(s);
    return (size_t)(s->end - s->at) >= count;
}

static inline uint64_t zs_stream_left(const zs_stream *s) {
    return s->size - s->fetched + (uint64_t)(s->end - s->at);
}

/* An unsigned integer of up to 8 bytes. */
static inline uint64_t zs_bytes_value(const char *bytes, unsigned size, bool big_endian) {
    uint64_t value = 0;
    for (unsigned k = 0; k < size; k++)
        value |= (uint64_t)(unsigned char)bytes[k] << 8 * (big_endian ? size - 1 - k : k);
    return value;
}

static inline float zs_float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Reads the rest of the file for as long as it has only zeros and blanks. True if that is all of it. */
bool zs_stream_skip_padding(zs_stream *s);

/* The next word of this line, or of the file. It is empty if there is none, and is valid until the next
 * read. */
zs_span zs_stream_word_in_line(zs_stream *s);
zs_span zs_stream_word(zs_stream *s);

/* Goes to the start of the next line. False at the end of the file. */
bool zs_stream_next_line(zs_stream *s);

/* The double nearest to a decimal number, which must be finite. */
zs_status zs_stream_number(zs_stream *s, zs_span word, double *number);

/* Returns the length of the integer that word starts with, or 0. One beyond 2^40 in size is cut to that. */
size_t zs_integer_prefix(zs_span word, int64_t *value);

#endif

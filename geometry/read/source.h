/* The text that a reader reads, and errors that point into it. */
#ifndef ZS_GEOMETRY_READ_SOURCE_H
#define ZS_GEOMETRY_READ_SOURCE_H

#include "base/error.h"
#include "geometry/read/text.h"

/* In bytes before decoding. Decoding adds at most a half, so a place fits 32 bits. */
#define ZS_MAX_TEXT ((size_t)256 << 20)

/* An offset into a source's text. */
typedef uint32_t zs_place;
#define ZS_NOWHERE UINT32_MAX

/* UTF-8 with a zero after it and none inside. Lines end in '\n', every blank is ' ', invisible characters are
 * gone, and look-alikes such as the typeset minus have become their ASCII forms. A byte that was not UTF-8
 * is left undecoded, since a comment may have it. */
typedef struct zs_source {
    char *text;
    zs_place length;
    const char *name;   /* borrowed; may be NULL */
    const char *folder; /* as in zs_read_options */
    bool has_time;      /* see ZS_READ_TIME */
} zs_source;

/* Copies UTF-8, or the UTF-16 or UTF-32 that a byte-order mark declares. Free source->text even after a
 * failure. */
zs_status zs_source_decode(zs_source *source, const char *bytes, size_t length, const char *name);

/* Fails at the first undecoded byte from start to end, and says how to convert the text. A reader calls this
 * for the text outside comments. */
zs_status zs_source_check_decoded(const zs_source *source, zs_place start, zs_place end);

static inline zs_span zs_source_span(const zs_source *source, zs_place start, zs_place end) {
    return (zs_span){source->text + start, end - start};
}

/* Counts from 1, in time proportional to place. */
unsigned zs_source_line(const zs_source *source, zs_place place);

/* Sets the thread's message: name:line:column, the cause, and the line with a caret under place.
 * ZS_NOWHERE gives the name and the cause alone. The arguments may include zs_error_message(). */
void zs_source_error(const zs_source *source, zs_place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define ZS_FAIL_AT(source, place, ...) (zs_source_error(source, place, __VA_ARGS__), ZS_BAD_INPUT)
#define ZS_LIMIT_AT(source, place, ...) (zs_source_error(source, place, __VA_ARGS__), ZS_LIMIT)

/* Adds a place to the message of a failure that came without one. Yields status, which may be ZS_OK. */
static inline zs_status zs_source_locate(const zs_source *source, zs_place place, zs_status status) {
    if (status != ZS_OK) zs_source_error(source, place, "%s", zs_error_message());
    return status;
}

#endif

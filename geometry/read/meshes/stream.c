#include "geometry/read/meshes/stream.h"

#include <errno.h>
#include <stdarg.h>

#include "base/heartbeat.h"

static zs_status fail(const zs_stream *s, zs_status status, const char *place, const char *format,
                      va_list arguments) {
    if (s->status != ZS_OK) return s->status;
    char name[640], part[256], cause[640];
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    zs_text_show(name, sizeof name, zs_span_of(s->name));
    zs_text_show(part, sizeof part, zs_span_of(s->part ? s->part : ""));
    return ZS_FAIL(status, "%s%s%s%s: %s", name, *part ? ": " : "", part, place, cause);
}

zs_status zs_stream_fail(const zs_stream *s, zs_status status, const char *format, ...) {
    char place[40];
    (void)snprintf(place, sizeof place, s->line ? ":%llu" : ": byte %llu",
                   (unsigned long long)(s->line ? s->line : s->size - zs_stream_left(s)));
    va_list arguments;
    va_start(arguments, format);
    status = fail(s, status, place, format, arguments);
    va_end(arguments);
    return status;
}

zs_status zs_stream_fail_file(const zs_stream *s, zs_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    status = fail(s, status, "", format, arguments);
    va_end(arguments);
    return status;
}

zs_status zs_stream_unexpected(const zs_stream *s, zs_span word, const char *what) {
    if (word.length)
        return zs_stream_fail(s, ZS_BAD_INPUT, "'%s' is where %s should be", zs_show(word).text, what);
    return zs_stream_fail(s, ZS_BAD_INPUT, "the %s ends where %s should be",
                          s->part             ? "attribute"
                          : zs_stream_left(s) ? "line"
                                              : "file",
                          what);
}

static void stop(zs_stream *s, zs_status status) {
    s->status = status;
    s->fetched = s->size;
    s->at = s->end;
}

void zs_stream_refill(zs_stream *s) {
    const size_t kept = (size_t)(s->end - s->at), room = ZS_STREAM_WINDOW - kept;
    const size_t wanted = s->size - s->fetched < room ? (size_t)(s->size - s->fetched) : room;
    memmove(s->window, s->at, kept);
    const size_t got = fread(s->window + kept, 1, wanted, s->file);
    s->window[kept + got] = 0;
    s->fetched += got;
    s->at = s->window;
    s->end = s->window + kept + got;
    const zs_status status =
        got == wanted ? zs_heartbeat()
                      : zs_stream_fail_file(s, ZS_IO_ERROR, "cannot be read: %s",
                                            ferror(s->file) ? strerror(errno) : "it has become shorter");
    if (status != ZS_OK) stop(s, status);
}

void zs_stream_seek(zs_stream *s, uint64_t offset) {
    if (s->status != ZS_OK) return;
    s->fetched = offset < s->size ? offset : s->size;
    s->at = s->end;
    if (fseeko(s->file, (off_t)s->fetched, SEEK_SET) == 0)
        zs_stream_refill(s);
    else
        stop(s, zs_stream_fail_file(s, ZS_IO_ERROR, "cannot be read: %s", strerror(errno)));
}

/* DOS ends a file with Ctrl-Z. */
static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1A';
}

static bool is_break(char c) {
    return c == '\n' || c == '\r';
}

bool zs_stream_skip_padding(zs_stream *s) {
    while (zs_stream_has(s, 1) && (!*s->at || is_blank(*s->at) || is_break(*s->at))) s->at++;
    return !zs_stream_left(s);
}

/* A line ends in LF, CR or CR LF, or in CR CR LF if the file was converted twice. */
static void pass_break(zs_stream *s) {
    if (!zs_stream_has(s, 3) && s->at == s->end) return;
    const char *at = s->at;
    s->at += at[0] != '\r' ? 1 : at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 1;
    s->line++;
}

/* The line break after the backslash at `at`, if only blanks lie between them. */
static const char *continuation(const char *at) {
    for (at++; is_blank(*at);) at++;
    return is_break(*at) ? at : NULL;
}

zs_span zs_stream_word_in_line(zs_stream *s) {
    for (;;) {
        const char *at = s->at;
        while (is_blank(*at)) at++;
        s->at = at;
        if (s->end - at < 2 * (ptrdiff_t)ZS_STREAM_WORD && s->fetched < s->size) {
            zs_stream_refill(s);
        } else if (*at == '\\' && s->has_comments && (at = continuation(at))) {
            s->at = at;
            pass_break(s);
        } else {
            break;
        }
    }
    const char *start = s->at, *at = start;
    for (;; at++) {
        while ((unsigned char)*at > '#' && *at != '\\') at++;
        if (!*at || is_blank(*at) || is_break(*at)) break;
        /* A '#' after a point is no comment, but Microsoft's 1.#INF. */
        const bool ends = *at == '#' ? at == start || at[-1] != '.' : *at == '\\' && continuation(at);
        if (ends && s->has_comments) break;
    }
    s->at = at;
    return (zs_span){start, (size_t)(s->at - start)};
}

bool zs_stream_next_line(zs_stream *s) {
    while (!is_break(*s->at)) {
        s->at += strcspn(s->at, "\r\n");
        if (*s->at) break;
        if (s->at == s->end && zs_stream_has(s, 1)) continue;
        /* Some programs write the zero that ends their string. Elsewhere it means that data was lost. */
        if (zs_stream_left(s) > 1)
            stop(s, zs_stream_fail(s, ZS_BAD_INPUT,
                                   "there is a zero byte, so the file is damaged or is not text"));
        s->at = s->end;
        return false;
    }
    pass_break(s);
    return true;
}

zs_span zs_stream_word(zs_stream *s) {
    for (;;) {
        const zs_span word = zs_stream_word_in_line(s);
        if (word.length || !zs_stream_next_line(s)) return word;
    }
}

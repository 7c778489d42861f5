/* Messages that point at a place in a source. */
#include "geometry/read/source.h"

#include <stdarg.h>
#include <stdio.h>

/* How many characters of a long line are quoted, and how many of them come before the caret. */
enum { QUOTED = 90, QUOTED_BEFORE = 60 };

unsigned zs_source_line(const zs_source *source, zs_place place) {
    unsigned line = 1;
    for (zs_place i = 0; i < place; i++) line += source->text[i] == '\n';
    return line;
}

static unsigned column_of(const zs_source *source, zs_place place) {
    unsigned column = 1;
    for (zs_place i = place; i > 0 && source->text[i - 1] != '\n'; i--)
        column += !zs_utf8_continues(source->text[i - 1]);
    return column;
}

static void quote_line(char *out, size_t size, const zs_source *source, zs_place place) {
    const char *text = source->text;
    zs_place start = place, end = place;
    int before = 0;
    while (start > 0 && text[start - 1] != '\n' && before < QUOTED_BEFORE)
        before += !zs_utf8_continues(text[--start]);
    for (int count = before; text[end] && text[end] != '\n' && count < QUOTED; count++)
        for (end++; zs_utf8_continues(text[end]);) end++;

    const bool cut_start = start > 0 && text[start - 1] != '\n', cut_end = text[end] && text[end] != '\n';
    char line[4 * QUOTED + 8];
    zs_text_show(line, sizeof line, zs_source_span(source, start, end));
    (void)snprintf(out, size, "    %s%s%s\n    %*s^", cut_start ? "..." : "", line, cut_end ? "..." : "",
                   before + (cut_start ? 3 : 0), "");
}

void zs_source_error(const zs_source *source, zs_place place, const char *format, ...) {
    char cause[640], name[640], quote[640];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    zs_text_show(name, sizeof name, zs_span_of(source->name ? source->name : ""));
    if (place == ZS_NOWHERE) {
        zs_error_set("%s%s%s", name, *name ? ": " : "", cause);
        return;
    }
    const unsigned line = zs_source_line(source, place), column = column_of(source, place);
    quote_line(quote, sizeof quote, source, place);
    if (*name)
        zs_error_set("%s:%u:%u: %s\n%s", name, line, column, cause, quote);
    else
        zs_error_set("line %u, column %u: %s\n%s", line, column, cause, quote);
}

/* STL, binary and text. Normals and colours are passed over: the order of a facet's corners gives its side.
 */
#include "geometry/read/meshes/reader.h"

zs_status zs_soup_read_binary_stl(zs_soup_reader *r) {
    zs_stream *s = &r->stream;
    uint64_t count = zs_bytes_value(s->at + ZS_STL_HEADER - 4, 4, false);
    s->at += ZS_STL_HEADER - 4;
    const uint64_t room = (s->size - ZS_STL_HEADER) / ZS_STL_RECORD;
    if (!count && s->size == ZS_STL_HEADER + room * ZS_STL_RECORD)
        count = room; /* it was written to a pipe */
    if (count > room)
        return zs_stream_fail(s, ZS_BAD_INPUT,
                              "the header counts %llu triangles, but the file has room for %llu; it is cut "
                              "short, or is not STL",
                              (unsigned long long)count, (unsigned long long)room);
    if (count > ZS_SOUP_MAX_TRIANGLES) return zs_soup_fail_limit(r, "triangles", ZS_SOUP_MAX_TRIANGLES);
    s->at += 4;
    for (uint32_t i = 0; i < count; i++) {
        if (!zs_stream_has(s, ZS_STL_RECORD)) return s->status;
        s->at += 12;
        for (int corner = 0; corner < 3; corner++, s->at += 12) {
            double point[3];
            for (size_t k = 0; k < 3; k++)
                point[k] = zs_float_of_bits((uint32_t)zs_bytes_value(s->at + 4 * k, 4, false));
            ZS_TRY(zs_soup_add_vertex(r, point));
        }
        s->at += 2;
        ZS_TRY(zs_soup_add_triangle(r, 3 * i, 3 * i + 1, 3 * i + 2));
    }
    /* What is too short for a triangle cannot be one that the count has missed. */
    if (room == count || zs_stream_skip_padding(s)) return ZS_OK;
    return zs_stream_fail(s, ZS_BAD_INPUT, "the file goes on after the %llu triangles that its header counts",
                          (unsigned long long)count);
}

/* The keyword has only lower-case letters, so this can be quicker than zs_span_matches. */
static inline bool is(zs_span word, const char *keyword) {
    if (word.length != strlen(keyword)) return false;
    int difference = 0;
    for (size_t i = 0; i < word.length; i++) difference |= (word.text[i] | 0x20) ^ keyword[i];
    return !difference;
}

static inline bool starts_with(zs_span word, const char *keyword) {
    return word.length >= strlen(keyword) && is((zs_span){word.text, strlen(keyword)}, keyword);
}

/* Whether word starts "endloop" or the like, which some programs write as two words. */
static inline bool ends(zs_stream *s, zs_span *word, const char *what) {
    if (!starts_with(*word, "end")) return false;
    if (word->length > 3) return starts_with((zs_span){word->text + 3, word->length - 3}, what);
    *word = zs_stream_word(s);
    return is(*word, what);
}

static zs_status read_facet(zs_soup_reader *r) {
    zs_stream *s = &r->stream;
    zs_span word = zs_stream_word(s);
    /* The normal may be missing, or have any spelling of NaN. */
    for (int i = 0; i < 4 && word.length && !starts_with(word, "outer"); i++) word = zs_stream_word(s);
    if (is(word, "outer")) {
        if (!is(word = zs_stream_word(s), "loop")) return zs_stream_unexpected(s, word, "'loop'");
    } else if (!is(word, "outerloop")) {
        return zs_stream_unexpected(s, word, "'outer loop'");
    }
    while (is(word = zs_stream_word(s), "vertex")) {
        double point[3];
        for (int k = 0; k < 3; k++) ZS_TRY(zs_stream_number(s, zs_stream_word(s), &point[k]));
        ZS_TRY(zs_soup_add_corner(r, zs_soup_vertex_count(r->soup)));
        ZS_TRY(zs_soup_add_vertex(r, point));
    }
    if (r->corner_count < 3) return zs_stream_unexpected(s, word, "'vertex'");
    if (!ends(s, &word, "loop")) return zs_stream_unexpected(s, word, "'endloop'");
    word = zs_stream_word(s);
    if (!ends(s, &word, "facet")) return zs_stream_unexpected(s, word, "'endfacet'");
    return zs_soup_end_face(r);
}

/* Passes over a solid's name, and returns the next word. The name takes the rest of the line, unless the
 * whole file is on that line. It may be padded with zeros. */
static zs_span pass_name(zs_stream *s, const char *next_keyword) {
    for (;;) {
        const zs_span word = zs_stream_word_in_line(s);
        if (!word.length && (*s->at || s->at == s->end)) return zs_stream_word(s);
        if (!word.length) s->at++;
        if (!is(word, next_keyword)) continue;
        /* This is the name's own word, unless a facet follows in the line. */
        const zs_span rest = {s->at, strcspn(s->at, "\r\n")};
        for (size_t i = 0; i < rest.length && i < ZS_STREAM_WORD; i++)
            if (starts_with((zs_span){rest.text + i, rest.length - i}, "vertex")) return word;
    }
}

zs_status zs_soup_read_text_stl(zs_soup_reader *r) {
    zs_stream *s = &r->stream;
    zs_span word = zs_stream_word(s);
    do {
        if (!starts_with(word, "solid")) return zs_stream_unexpected(s, word, "'solid'");
        for (word = pass_name(s, "facet"); !ends(s, &word, "solid"); word = zs_stream_word(s)) {
            if (is(word, "color")) /* from Materialise Magics */
                zs_stream_next_line(s);
            else if (is(word, "facet"))
                ZS_TRY(read_facet(r));
            else
                return zs_stream_unexpected(s, word, "'facet' or 'endsolid'");
        }
        word = pass_name(s, "solid");
    } while (word.length);
    return ZS_OK;
}

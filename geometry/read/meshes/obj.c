/* Wavefront OBJ: its vertices, faces and lines. Statements about looks and groups are passed over. */
#include "geometry/read/meshes/reader.h"

typedef struct obj {
    zs_soup_reader *r;
    int64_t highest; /* the highest vertex number so far, which may be that of a later vertex */
    uint64_t highest_line;
} obj;

/* A weight or a colour may follow the coordinates. The weight matters only to rational curves. */
static zs_status read_vertex(zs_soup_reader *r) {
    double point[3];
    for (int k = 0; k < 3; k++)
        ZS_TRY(zs_stream_number(&r->stream, zs_stream_word_in_line(&r->stream), &point[k]));
    return zs_soup_add_vertex(r, point);
}

/* From v, v/vt, v//vn or v/vt/vn. The first vertex is 1, and the latest is -1. */
static zs_status read_index(obj *o, zs_span word, uint32_t *vertex) {
    const zs_stream *s = &o->r->stream;
    const uint32_t count = zs_soup_vertex_count(o->r->soup);
    int64_t number;
    const size_t length = zs_integer_prefix(word, &number);
    if (!length || (length < word.length && word.text[length] != '/'))
        return zs_stream_unexpected(s, word, "the number of a vertex");
    if (!number) return zs_stream_fail(s, ZS_BAD_INPUT, "there is no vertex 0; OBJ counts from 1");
    if (number < -(int64_t)count || number > ZS_SOUP_MAX_VERTICES)
        return zs_stream_fail(s, ZS_BAD_INPUT, "there is no vertex %s; the file has %u so far",
                              zs_show((zs_span){word.text, length}).text, count);
    if (number > o->highest) {
        o->highest = number;
        o->highest_line = s->line;
    }
    *vertex = (uint32_t)(number < 0 ? count + number : number - 1);
    return ZS_OK;
}

static zs_status read_element(obj *o, bool is_face) {
    zs_stream *s = &o->r->stream;
    uint32_t count = 0, vertex = 0;
    zs_span word;
    for (; (word = zs_stream_word_in_line(s)).length; count++) {
        const uint32_t previous = vertex;
        ZS_TRY(read_index(o, word, &vertex));
        if (is_face)
            ZS_TRY(zs_soup_add_corner(o->r, vertex));
        else if (count)
            ZS_TRY(zs_soup_add_segment(o->r, previous, vertex));
    }
    /* Some programs write degenerate faces with too few corners, but at the very end one means a cut file. */
    if (count < (is_face ? 3 : 2) && !zs_stream_left(s))
        return zs_stream_unexpected(s, word, "the number of a vertex");
    return zs_soup_end_face(o->r);
}

static zs_status read_statement(obj *o, zs_span keyword) {
    zs_stream *s = &o->r->stream;
    const int letter = keyword.length == 1 ? zs_lower(*keyword.text) : 0;
    if (letter == 'v') return read_vertex(o->r);
    if (letter == 'f' || letter == 'l') return read_element(o, letter == 'f');
    if (zs_span_matches(keyword, "fo")) return read_element(o, true);
    if (zs_span_matches(keyword, "surf"))
        return zs_stream_fail(s, ZS_BAD_INPUT,
                              "free-form surfaces cannot be read; export the model as polygons");
    if (zs_is_ascii_letter(*keyword.text) && keyword.length < ZS_STREAM_WORD) return ZS_OK;
    return zs_stream_unexpected(s, keyword, "a keyword of OBJ");
}

zs_status zs_soup_read_obj(zs_soup_reader *r) {
    zs_stream *s = &r->stream;
    obj o = {.r = r};
    s->has_comments = true;
    for (zs_span keyword; (keyword = zs_stream_word(s)).length;) {
        ZS_TRY(read_statement(&o, keyword));
        while (zs_stream_word_in_line(s).length) continue;
    }
    const uint32_t count = zs_soup_vertex_count(r->soup);
    if (!count) return zs_stream_fail_file(s, ZS_BAD_INPUT, "no line gives a vertex, as 'v 0 0 0' would");
    if (o.highest <= count) return ZS_OK;
    s->line = o.highest_line;
    return zs_stream_fail(s, ZS_BAD_INPUT, "there is no vertex %lld; the file has %u", (long long)o.highest,
                          count);
}

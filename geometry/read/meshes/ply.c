/* PLY, as text and in both byte orders. The header lists elements, each a table with typed properties. The
 * vertices, faces, triangle strips and edges are read, and everything else is passed over. */
#include "geometry/read/meshes/reader.h"

enum { MOST_DECLARATIONS = 10000 };

typedef struct type {
    const char *name, *other_name;
    unsigned size;
    bool floating;
    uint64_t sign; /* the top bit of a signed integer, or 0 */
} type;

static const type types[] = {{"char", "int8", 1, false, 0x80},
                             {"uchar", "uint8", 1, false, 0},
                             {"short", "int16", 2, false, 0x8000},
                             {"ushort", "uint16", 2, false, 0},
                             {"int", "int32", 4, false, 0x80000000},
                             {"uint", "uint32", 4, false, 0},
                             {"int64", "int64", 8, false, 0x8000000000000000},
                             {"uint64", "uint64", 8, false, 0},
                             {"float", "float32", 4, true, 0},
                             {"double", "float64", 8, true, 0}};

typedef enum element_kind { VERTEX, FACE, STRIPS, EDGE, OTHER } element_kind;

/* The properties that each kind must have. The one of faces and of strips is a list. */
static const struct {
    const char *name, *properties[4];
} kinds[OTHER + 1] = {[VERTEX] = {"vertex", {"x", "y", "z"}},
                      [FACE] = {"face", {"vertex_indices"}},
                      [STRIPS] = {"tristrips", {"vertex_indices"}},
                      [EDGE] = {"edge", {"vertex1", "vertex2"}}};

typedef struct property {
    const type *type, *count_type; /* Only a list has the second. */
    int slot;                      /* its place among the properties of its kind, or -1 */
} property;

typedef struct element {
    element_kind kind;
    zs_shown name;
    uint64_t rows, line;
    uint32_t first, end; /* of its properties */
    unsigned slots;      /* a bit for each that a property fills */
} element;

typedef struct ply {
    zs_soup_reader *r;
    zs_stream *s;
    bool binary, big_endian;
    ZS_ARRAY(element) elements;
    ZS_ARRAY(property) properties;
    const element *vertices; /* NULL if there are none */
} ply;

static zs_status read_type(zs_stream *s, zs_span word, const type **out) {
    for (*out = types; *out < types + sizeof types / sizeof *types; ++*out)
        if (zs_span_matches(word, (*out)->name) || zs_span_matches(word, (*out)->other_name)) return ZS_OK;
    return zs_stream_unexpected(s, word, "a type such as float");
}

static zs_status declare_element(ply *p) {
    zs_span word = zs_stream_word_in_line(p->s);
    element e = {
        .name = zs_show(word), .line = p->s->line, .first = p->properties.count, .end = p->properties.count};
    while (e.kind != OTHER && !zs_span_matches(word, kinds[e.kind].name)) e.kind++;
    int64_t rows;
    word = zs_stream_word_in_line(p->s);
    if (!word.length || zs_integer_prefix(word, &rows) != word.length || rows < 0)
        return zs_stream_unexpected(p->s, word, "a count");
    e.rows = (uint64_t)rows;
    return ZS_PUSH(p->elements, e);
}

static zs_status declare_property(ply *p) {
    element *e = &p->elements.items[p->elements.count - 1];
    property added = {.slot = -1};
    zs_span word = zs_stream_word_in_line(p->s);
    if (zs_span_matches(word, "list")) {
        ZS_TRY(read_type(p->s, zs_stream_word_in_line(p->s), &added.count_type));
        word = zs_stream_word_in_line(p->s);
    }
    ZS_TRY(read_type(p->s, word, &added.type));
    word = zs_stream_word_in_line(p->s);
    if (zs_span_matches(word, "vertex_index")) word = zs_span_of("vertex_indices");
    const bool wants_list = e->kind == FACE || e->kind == STRIPS;
    for (int k = 0; kinds[e->kind].properties[k] && wants_list == (added.count_type != NULL); k++)
        if (zs_span_matches(word, kinds[e->kind].properties[k]) && !(e->slots >> k & 1)) {
            added.slot = k;
            e->slots |= 1u << k;
        }
    e->end++;
    return ZS_PUSH(p->properties, added);
}

static zs_status read_header(ply *p) {
    zs_stream *s = p->s;
    zs_span word = zs_stream_word(s);
    if (!zs_span_matches(word, "ply")) return zs_stream_unexpected(s, word, "'ply'");
    const bool ends_lines_in_cr = s->at[0] == '\r' && s->at[1] != '\n' && s->at[1] != '\r';
    bool has_format = false;
    for (zs_stream_next_line(s); !zs_span_matches(word = zs_stream_word(s), "end_header");
         zs_stream_next_line(s)) {
        if (p->elements.count + p->properties.count > MOST_DECLARATIONS)
            return zs_soup_fail_limit(p->r, "elements and properties", MOST_DECLARATIONS);
        if (zs_span_matches(word, "format")) {
            word = zs_stream_word_in_line(s);
            p->big_endian = zs_span_matches(word, "binary_big_endian");
            p->binary = p->big_endian || zs_span_matches(word, "binary_little_endian");
            has_format = p->binary || zs_span_matches(word, "ascii");
            if (!has_format)
                return zs_stream_unexpected(s, word, "ascii, binary_little_endian or binary_big_endian");
        } else if (zs_span_matches(word, "element")) {
            ZS_TRY(declare_element(p));
        } else if (zs_span_matches(word, "property") && p->elements.count) {
            ZS_TRY(declare_property(p));
        } else if (!zs_span_matches(word, "comment") && !zs_span_matches(word, "obj_info")) {
            return zs_stream_unexpected(s, word, "'element' or 'end_header'");
        }
    }
    if (!has_format) return zs_stream_fail(s, ZS_BAD_INPUT, "the header has no line for the format");
    if (p->binary && ends_lines_in_cr && *s->at == '\r')
        s->at++; /* An LF after it is data. */
    else
        zs_stream_next_line(s);
    return ZS_OK;
}

/* Finds what the header alone shows to be wrong. A value in text takes at least a digit and a blank. */
static zs_status check_header(ply *p) {
    zs_stream place = *p->s;
    uint64_t room = zs_stream_left(p->s) + !p->binary;
    for (uint32_t i = 0; i < p->elements.count; i++) {
        element *e = &p->elements.items[i];
        place.line = e->line;
        if (e->kind == EDGE && e->slots != 3) e->kind = OTHER;
        if (!e->rows) continue;
        for (int k = 0; kinds[e->kind].properties[k]; k++)
            if (!(e->slots >> k & 1))
                return zs_stream_fail(&place, ZS_BAD_INPUT, "the element '%s' lacks the property '%s'",
                                      e->name.text, kinds[e->kind].properties[k]);
        if (e->kind == VERTEX && p->vertices)
            return zs_stream_fail(&place, ZS_BAD_INPUT, "this is a second element 'vertex'");
        if (e->kind == VERTEX) p->vertices = e;
        uint64_t row = 0;
        for (uint32_t k = e->first; k < e->end; k++) {
            const property *q = &p->properties.items[k];
            row += p->binary ? (q->count_type ? q->count_type : q->type)->size : 2;
        }
        if (e->rows * row > room)
            return zs_stream_fail(
                &place, ZS_BAD_INPUT,
                "the file is too short for this many of '%s'; it is cut, or the count is wrong",
                e->name.text);
        room -= e->rows * row;
        if (e->kind == VERTEX && e->rows > ZS_SOUP_MAX_VERTICES)
            return zs_soup_fail_limit(p->r, "vertices", ZS_SOUP_MAX_VERTICES);
    }
    return ZS_OK;
}

static zs_status cut_short(const ply *p) {
    return zs_stream_fail(p->s, ZS_BAD_INPUT, "the file ends before all that its header counts");
}

static inline zs_status read_value(ply *p, const type *t, double *value) {
    zs_stream *s = p->s;
    if (!p->binary) return zs_stream_number(s, zs_stream_word(s), value);
    if (!zs_stream_has(s, t->size)) return cut_short(p);
    const uint64_t bits = t->size == 4
                              ? zs_bytes_value(s->at, 4, p->big_endian) /* the usual size, unrolled */
                              : zs_bytes_value(s->at, t->size, p->big_endian);

    s->at += t->size;
    if (!t->floating)
        *value = bits & t->sign ? -(double)(2 * t->sign - bits) : (double)bits;
    else if (t->size == 4)
        *value = zs_float_of_bits((uint32_t)bits);
    else
        memcpy(value, &bits, sizeof *value);
    return ZS_OK;
}

static zs_status skip_value(ply *p, const type *t) {
    if (p->binary ? !zs_stream_has(p->s, t->size) : !zs_stream_word(p->s).length) return cut_short(p);
    if (p->binary) p->s->at += t->size;
    return ZS_OK;
}

static bool is_count_below(double value, double limit) {
    return value >= 0 && value < limit && value == (double)(int64_t)value;
}

static zs_status check_index(const ply *p, double index) {
    const uint32_t count = p->vertices ? (uint32_t)p->vertices->rows : 0;
    if (is_count_below(index, count)) return ZS_OK;
    if (!is_count_below(fabs(index), 0x1p53))
        return zs_stream_fail(p->s, ZS_BAD_INPUT, "the index of a vertex is not a whole number");
    return zs_stream_fail(p->s, ZS_BAD_INPUT, "there is no vertex %lld; the file has %u, counted from 0",
                          (long long)index, count);
}

static zs_status read_face(ply *p, const type *t, uint64_t count) {
    for (; count; count--) {
        double index = 0;
        ZS_TRY(read_value(p, t, &index));
        ZS_TRY(check_index(p, index));
        ZS_TRY(zs_soup_add_corner(p->r, (uint32_t)index));
    }
    return zs_soup_end_face(p->r);
}

/* -1 starts a new strip. Every second triangle of a strip is turned, so that all face the same way. */
static zs_status read_strips(ply *p, const type *t, uint64_t count) {
    uint32_t last[2] = {0};
    for (uint64_t length = 0; count; count--) {
        double index = 0;
        ZS_TRY(read_value(p, t, &index));
        if (index == -1) {
            length = 0;
            continue;
        }
        ZS_TRY(check_index(p, index));
        if (length >= 2) ZS_TRY(zs_soup_add_triangle(p->r, last[0], last[1], (uint32_t)index));
        last[length++ % 2] = (uint32_t)index;
    }
    return ZS_OK;
}

static zs_status read_list(ply *p, const element *e, const property *q) {
    double length = 0;
    ZS_TRY(read_value(p, q->count_type, &length));
    if (!is_count_below(length, 0x1p53))
        return zs_stream_fail(p->s, ZS_BAD_INPUT, "the length of a list is not a count");
    uint64_t count = (uint64_t)length;
    if (count > zs_stream_left(p->s)) return cut_short(p);
    if (q->slot >= 0) return (e->kind == FACE ? read_face : read_strips)(p, q->type, count);
    for (; count; count--) ZS_TRY(skip_value(p, q->type));
    return ZS_OK;
}

static zs_status read_row(ply *p, const element *e) {
    double values[3] = {0};
    for (const property *q = p->properties.items + e->first; q < p->properties.items + e->end; q++)
        ZS_TRY(q->count_type ? read_list(p, e, q)
               : q->slot < 0 ? skip_value(p, q->type)
                             : read_value(p, q->type, &values[q->slot]));
    if (e->kind == VERTEX) return zs_soup_add_vertex(p->r, values);
    if (e->kind != EDGE) return ZS_OK;
    ZS_TRY(check_index(p, values[0]));
    ZS_TRY(check_index(p, values[1]));
    return zs_soup_add_segment(p->r, (uint32_t)values[0], (uint32_t)values[1]);
}

static zs_status read_file(ply *p) {
    ZS_TRY(read_header(p));
    ZS_TRY(check_header(p));
    if (p->binary) p->s->line = 0;
    for (uint32_t i = 0; i < p->elements.count; i++) {
        const element *e = &p->elements.items[i];
        for (uint64_t row = 0; row < e->rows && e->first < e->end; row++) ZS_TRY(read_row(p, e));
    }
    if (p->binary ? zs_stream_skip_padding(p->s) : !zs_stream_word(p->s).length) return ZS_OK;
    return zs_stream_fail(p->s, ZS_BAD_INPUT, "the file goes on after all that its header counts");
}

zs_status zs_soup_read_ply(zs_soup_reader *r) {
    ply p = {.r = r, .s = &r->stream};
    const zs_status status = read_file(&p);
    free(p.elements.items);
    free(p.properties.items);
    return status;
}

/* Fields from NumPy's .npy files, after the description of numpy.lib.format. The header is a Python
 * dictionary with the keys descr, fortran_order and shape. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "geometry/data/field/stream.h"

enum { MOST_HEADER = 10000 }; /* NumPy's own limit. */

typedef struct header {
    char text[MOST_HEADER + 1];
    const char *at;
    size_t start; /* of the text in the file */
    zs_field_options options;
    bool swapped, fortran_order, is_bool;
} header;

static zs_status fail(const header *h, const char *cause) {
    return ZS_FAIL(ZS_BAD_INPUT, "at byte %zu, %s", h->start + (size_t)(h->at - h->text), cause);
}

/* Passes over white space, and then over the word if it comes next. */
static bool take(header *h, const char *word) {
    h->at += strspn(h->at, " \t\r\n");
    if (strncmp(h->at, word, strlen(word)) != 0) return false;
    h->at += strlen(word);
    return true;
}

static bool take_quote(header *h) {
    return take(h, "'") || take(h, "\"");
}

static zs_status read_type(header *h) {
    static const struct {
        const char *code;
        zs_sample_type type;
    } types[] = {{"b1", ZS_SAMPLE_U8},  {"u1", ZS_SAMPLE_U8},  {"i1", ZS_SAMPLE_I8},  {"u2", ZS_SAMPLE_U16},
                 {"i2", ZS_SAMPLE_I16}, {"u4", ZS_SAMPLE_U32}, {"i4", ZS_SAMPLE_I32}, {"u8", ZS_SAMPLE_U64},
                 {"i8", ZS_SAMPLE_I64}, {"f2", ZS_SAMPLE_F16}, {"f4", ZS_SAMPLE_F32}, {"f8", ZS_SAMPLE_F64}};
    const bool is_plain = take_quote(h);
    h->swapped = *h->at == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '<' : '>');
    if (*h->at && strchr("<>|=", *h->at)) h->at++;
    for (size_t i = 0; is_plain && i < sizeof types / sizeof *types; i++) {
        h->options.type = types[i].type;
        h->is_bool = types[i].code[0] == 'b';
        if (take(h, types[i].code) && take_quote(h)) return ZS_OK;
    }
    return fail(h, "its type is not bool, or a real number of up to 64 bits");
}

static zs_status read_order(header *h) {
    h->fortran_order = take(h, "True");
    return h->fortran_order || take(h, "False") ? ZS_OK : fail(h, "True or False should follow");
}

/* Passes over the comma after an item, which the last one need not have. */
static zs_status end_item(header *h, char closer) {
    return take(h, ",") || *h->at == closer ? ZS_OK : fail(h, "a comma should follow");
}

/* Beyond three axes, those of length 1 are dropped, from the first on. Arrays from networks have such axes
 * for a batch and a channel. */
static zs_status read_shape(header *h) {
    if (!take(h, "(")) return fail(h, "a shape in brackets should follow");
    size_t counts[4];
    int axes = 0;
    while (!take(h, ")")) {
        const size_t digits = strspn(h->at, "0123456789");
        if (!digits || digits > 18) return fail(h, "a count of samples should follow");
        counts[axes++] = (size_t)strtoull(h->at, NULL, 10);
        for (int a = 0; a < 4 && axes == 4; a++)
            if (counts[a] == 1) memmove(counts + a, counts + a + 1, (size_t)(--axes - a) * sizeof *counts);
        if (axes == 4) return fail(h, "it has more than 3 axes that are longer than 1");
        h->at += digits;
        (void)take(h, "L"); /* as Python 2 wrote it */
        ZS_TRY(end_item(h, ')'));
    }
    memcpy(h->options.counts, counts, (size_t)axes * sizeof *counts);
    return axes ? ZS_OK : fail(h, "it holds one number, and no array");
}

static zs_status read_dictionary(header *h) {
    static const struct {
        const char *key;
        zs_status (*read)(header *h);
    } entries[] = {{"descr", read_type}, {"fortran_order", read_order}, {"shape", read_shape}};
    if (!take(h, "{")) return fail(h, "its header should start with {");
    for (unsigned seen = 0; seen != 7;) {
        unsigned i = take_quote(h) ? 0 : 3;
        while (i < 3 && (seen >> i & 1 || !take(h, entries[i].key))) i++;
        if (i == 3 || !take_quote(h) || !take(h, ":"))
            return fail(h, "its header should give descr, fortran_order and shape, each once");
        ZS_TRY(entries[i].read(h));
        ZS_TRY(end_item(h, '}'));
        seen |= 1u << i;
    }
    return take(h, "}") && take(h, "") && !*h->at ? ZS_OK : fail(h, "its header should end with }");
}

static zs_status read_header(zs_stream *s, header *h) {
    unsigned char start[12] = {0};
    ZS_TRY(zs_stream_read(s, start, 8, "its header"));
    if (memcmp(start, "\x93NUMPY", 6) != 0)
        return ZS_FAIL(ZS_BAD_INPUT, "it is not a .npy file, which has NUMPY after its first byte");
    if (start[6] < 1 || start[6] > 3 || start[7])
        return ZS_FAIL(ZS_BAD_INPUT, "at byte 6, its format is %d.%d, and only 1.0, 2.0 and 3.0 are known",
                       start[6], start[7]);
    ZS_TRY(zs_stream_read(s, start + 8, start[6] == 1 ? 2 : 4, "its header"));
    size_t length = 0;
    for (int i = 11; i >= 8; i--) length = length << 8 | start[i];
    if (length > MOST_HEADER)
        return ZS_FAIL(ZS_LIMIT, "at byte 8, its header has %zu bytes, and the limit is %d", length,
                       MOST_HEADER);
    h->start = s->offset;
    h->at = h->text;
    ZS_TRY(zs_stream_read(s, h->text, length, "its header"));
    return read_dictionary(h);
}

zs_status zs_read_npy(zs_stream *s, zs_field **out, const char *array) {
    header h = {.options = zs_default_field_options()};
    ZS_TRY(read_header(s, &h));
    if (array) return ZS_FAIL(ZS_BAD_INPUT, "it has only one array, so name none");
    ZS_TRY(zs_field_check(&h.options, NULL));
    int64_t strides[3] = {0, 0, (int64_t)zs_sample_size(h.options.type)};
    for (int a = 1; a >= 0; a--) strides[a] = strides[a + 1] * (int64_t)h.options.counts[a + 1];
    s->holds_bools = h.is_bool;
    return zs_stream_read_field(s, out, &h.options, h.fortran_order ? NULL : strides, NULL, h.swapped);
}

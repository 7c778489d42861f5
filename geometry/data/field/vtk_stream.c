#include "geometry/data/field/vtk_stream.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

#include "base/error.h"
#include "geometry/data/field/field.h"

zs_status zs_vtk_fail(const zs_vtk_stream *s, const char *format, ...) {
    if (ferror(s->file)) return ZS_FAIL(ZS_IO_ERROR, "reading failed part-way");
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return ZS_FAIL(ZS_BAD_INPUT, "at %s %llu, %s", s->binary ? "byte" : "line",
                   (unsigned long long)(s->binary ? s->at.offset : s->at.line), cause);
}

zs_status zs_vtk_seek(zs_vtk_stream *s, zs_vtk_place place) {
    s->at = place;
    return fseeko(s->file, (off_t)place.offset, SEEK_SET) ? ZS_FAIL(ZS_IO_ERROR, "reading failed part-way")
                                                          : ZS_OK;
}

static int next_byte(zs_vtk_stream *s) {
    const int c = s->at.offset < s->size ? getc_unlocked(s->file) : EOF;
    s->at.offset += c != EOF;
    s->at.line += c == s->line_end;
    return c;
}

/* A file that was converted twice ends its lines in CR CR LF. */
zs_status zs_vtk_find_line_end(zs_vtk_stream *s) {
    int c = next_byte(s);
    while (c != '\r' && c != '\n' && c != EOF) c = next_byte(s);
    while (c == '\r') c = next_byte(s);
    s->line_end = c == '\n' ? '\n' : '\r';
    return zs_vtk_seek(s, (zs_vtk_place){0, 1});
}

/* A word that is too long is cut, and ends in a mark that no number or keyword has. */
static bool read_word(zs_vtk_stream *s, bool in_line) {
    int c = next_byte(s);
    while (isspace_l(c, s->numbers) && !(in_line && c == s->line_end)) c = next_byte(s);
    size_t length = 0;
    for (; c != EOF && !isspace_l(c, s->numbers) && length < ZS_VTK_WORD - 1; c = next_byte(s))
        s->word[length++] = (char)(c ? c : '?');
    s->word[length] = '\0';
    if (length == ZS_VTK_WORD - 1) s->word[length - 1] = '?';
    if (c == s->line_end) {
        (void)ungetc(c, s->file);
        s->at.offset--;
        s->at.line--;
    }
    return length > 0;
}

bool zs_vtk_word(zs_vtk_stream *s) {
    return read_word(s, false);
}

bool zs_vtk_word_in_line(zs_vtk_stream *s) {
    return read_word(s, true);
}

void zs_vtk_end_line(zs_vtk_stream *s) {
    for (int c = 0; c != s->line_end && c != EOF;) c = next_byte(s);
}

bool zs_vtk_is(const zs_vtk_stream *s, const char *keyword) {
    return strcasecmp_l(s->word, keyword, s->numbers) == 0;
}

static bool word_as_number(const zs_vtk_stream *s, bool narrow, double *number) {
    char *end = NULL;
    *number = narrow ? strtof_l(s->word, &end, s->numbers) : strtod_l(s->word, &end, s->numbers);
    return s->word[0] && !*end;
}

bool zs_vtk_is_number(const zs_vtk_stream *s) {
    return word_as_number(s, false, &(double){0});
}

static zs_status unexpected(const zs_vtk_stream *s, const char *what) {
    if (!s->word[0]) return zs_vtk_fail(s, "the file ends where %s should be", what);
    return zs_vtk_fail(s, "'%s' is where %s should be", ZS_VTK_SHOWN(s->word), what);
}

zs_status zs_vtk_number(zs_vtk_stream *s, const char *what, double *number) {
    zs_vtk_word(s);
    return word_as_number(s, false, number) ? ZS_OK : unexpected(s, what);
}

zs_status zs_vtk_count(zs_vtk_stream *s, const char *what, uint64_t *count) {
    double number = 0;
    ZS_TRY(zs_vtk_number(s, what, &number));
    if (!(number >= 0 && number < 0x1p53 && number == floor(number))) return unexpected(s, what);
    *count = (uint64_t)number;
    return ZS_OK;
}

zs_status zs_vtk_type(zs_vtk_stream *s, zs_vtk_array *array) {
    /* Each row ends with NULL. VTK looks only at how a type begins, so it also takes float32 and the like. */
    static const char *const names[][5] = {
        [ZS_SAMPLE_F32] = {"float", "float32"},
        [ZS_SAMPLE_F64] = {"double", "float64"},
        [ZS_SAMPLE_U8] = {"unsigned_char"},
        [ZS_SAMPLE_I8] = {"char", "signed_char", "int8"},
        [ZS_SAMPLE_U16] = {"unsigned_short"},
        [ZS_SAMPLE_I16] = {"short", "int16"},
        [ZS_SAMPLE_U32] = {"unsigned_int"},
        [ZS_SAMPLE_I32] = {"int", "vtkIdType", "integer", "int32"},
        [ZS_SAMPLE_U64] = {"unsigned_long", "vtktypeuint64", "unsigned_long_long"},
        [ZS_SAMPLE_I64] = {"long", "vtktypeint64", "int64", "long_long"}};
    zs_vtk_word(s);
    array->type = ZS_SAMPLE_U8;
    array->encoding = zs_vtk_is(s, "bit")                                     ? ZS_VTK_BITS
                      : zs_vtk_is(s, "string") || zs_vtk_is(s, "utf8_string") ? ZS_VTK_STRINGS
                      : zs_vtk_is(s, "variant")                               ? ZS_VTK_VARIANTS
                                                                              : ZS_VTK_NUMBERS;
    if (array->encoding != ZS_VTK_NUMBERS) return ZS_OK;
    for (array->type = ZS_SAMPLE_F32; array->type <= ZS_SAMPLE_I64; array->type++)
        for (const char *const *name = names[array->type]; *name; name++)
            if (zs_vtk_is(s, *name)) return ZS_OK;
    return unexpected(s, "a type such as float");
}

static zs_status cut_short(const zs_vtk_stream *s, const zs_vtk_array *array) {
    return zs_vtk_fail(s, "the file is too short for the %.0f values of '%s'",
                       (double)array->tuples * (double)array->components, ZS_VTK_SHOWN(array->name));
}

static zs_status skip_bytes(zs_vtk_stream *s, const zs_vtk_array *array, uint64_t bytes) {
    if (bytes > s->size - s->at.offset) return cut_short(s, array);
    return zs_vtk_seek(s, (zs_vtk_place){s->at.offset + bytes, s->at.line});
}

/* In text a string is a line. In binary it follows its length, whose top two bits say if that has 1, 2, 4 or
 * 8 bytes. */
static zs_status skip_string(zs_vtk_stream *s, const zs_vtk_array *array) {
    if (s->at.offset == s->size) return cut_short(s, array);
    if (!s->binary) {
        zs_vtk_end_line(s);
        return ZS_OK;
    }
    const unsigned first = (unsigned char)next_byte(s);
    uint64_t length = first & 0x3f;
    for (int more = (8 >> (first >> 6)) - 1; more > 0; more--)
        length = length << 8 | (unsigned char)next_byte(s);
    return skip_bytes(s, array, length);
}

static uint64_t binary_size(const zs_vtk_array *array) {
    const uint64_t count = array->tuples * array->components;
    return array->encoding == ZS_VTK_BITS ? (count + 7) / 8 : count * zs_sample_size(array->type);
}

/* An empty string leaves nothing after its type. */
static zs_status skip_variant(zs_vtk_stream *s) {
    enum { VTK_STRING = 13 };
    uint64_t type = 0;
    ZS_TRY(zs_vtk_count(s, "the number of a variant's type", &type));
    read_word(s, type == VTK_STRING);
    return ZS_OK;
}

/* Numbers in text may begin on the header's own line. Anything else there is passed over. */
static zs_status find_values(zs_vtk_stream *s, const zs_vtk_array *array) {
    const zs_vtk_place header_end = s->at;
    const bool are_words = array->encoding == ZS_VTK_VARIANTS || (!s->binary && zs_vtk_has_numbers(array));
    const bool begin_here = are_words && zs_vtk_word_in_line(s) && (zs_vtk_is_number(s) || !array->tuples);
    ZS_TRY(zs_vtk_seek(s, header_end));
    if (!begin_here) zs_vtk_end_line(s);
    return ZS_OK;
}

zs_status zs_vtk_skip_array(zs_vtk_stream *s, zs_vtk_array *array) {
    ZS_TRY(find_values(s, array));
    array->start = s->at;
    const double room = (double)(s->size - s->at.offset) * (s->binary ? 8 : 1);
    if ((double)array->tuples * (double)array->components > room) return cut_short(s, array);
    if (s->binary && zs_vtk_has_numbers(array)) return skip_bytes(s, array, binary_size(array));
    for (uint64_t left = array->tuples * array->components; left; left--) {
        if (array->encoding == ZS_VTK_STRINGS)
            ZS_TRY(skip_string(s, array));
        else if (array->encoding == ZS_VTK_VARIANTS)
            ZS_TRY(skip_variant(s));
        else if (!zs_vtk_word(s))
            return cut_short(s, array);
    }
    return ZS_OK;
}

/* A float is the float nearest to its text, as in VTK. */
static zs_status read_text(zs_vtk_stream *s, const zs_vtk_array *array, double *samples) {
    const bool integers = array->type != ZS_SAMPLE_F32 && array->type != ZS_SAMPLE_F64;
    for (double *v = samples; v < samples + array->tuples; v++) {
        zs_vtk_word(s);
        if (!word_as_number(s, array->type == ZS_SAMPLE_F32, v)) return unexpected(s, "a number");
        if (array->encoding == ZS_VTK_COLOURS) *v = round(255 * *v);
        if (integers && !(fabs(*v) < 0x1p53 && *v == floor(*v)))
            return unexpected(s, "an integer below 2^53");
    }
    return ZS_OK;
}

static zs_status read_binary(zs_vtk_stream *s, const zs_vtk_array *array, unsigned char *samples) {
    const size_t bytes = binary_size(array), size = zs_sample_size(array->type);
    if (fread(samples, 1, bytes, s->file) != bytes) return cut_short(s, array);
    if (array->encoding == ZS_VTK_BITS)
        for (size_t i = array->tuples; i-- > 0;) samples[i] = samples[i / 8] >> (7 - i % 8) & 1;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    for (unsigned char *sample = samples; size > 1 && sample < samples + bytes; sample += size)
        for (size_t k = 0; k < size / 2; k++) {
            const unsigned char byte = sample[k];
            sample[k] = sample[size - 1 - k];
            sample[size - 1 - k] = byte;
        }
#endif
    return ZS_OK;
}

zs_status zs_vtk_read_array(zs_vtk_stream *s, const zs_vtk_array *array, void **samples,
                            zs_sample_type *type) {
    *type = s->binary ? array->type : ZS_SAMPLE_F64;
    if (!(*samples = calloc(array->tuples, zs_sample_size(*type)))) return ZS_FAIL_MEMORY();
    ZS_TRY(zs_vtk_seek(s, array->start));
    return s->binary ? read_binary(s, array, *samples) : read_text(s, array, *samples);
}

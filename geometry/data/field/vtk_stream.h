/* The words and the arrays of a legacy VTK file. Keywords are text; arrays are text or big-endian binary. */
#ifndef ZS_GEOMETRY_DATA_FIELD_VTK_STREAM_H
#define ZS_GEOMETRY_DATA_FIELD_VTK_STREAM_H

#include <locale.h>
#include <stdio.h>

#include "geometry/read/text.h"
#include "zerosieve/field.h"

enum { ZS_VTK_WORD = 1024 };

typedef struct zs_vtk_place {
    uint64_t offset, line;
} zs_vtk_place;

typedef struct zs_vtk_stream {
    FILE *file; /* it must be able to seek */
    uint64_t size;
    locale_t numbers; /* the C locale */
    bool binary;
    char line_end; /* LF, which a CR may come before, or CR alone */
    zs_vtk_place at;
    char word[ZS_VTK_WORD]; /* the last one read, with '?' for a zero byte */
} zs_vtk_stream;

typedef enum zs_vtk_encoding {
    ZS_VTK_NUMBERS,
    ZS_VTK_BITS,
    ZS_VTK_COLOURS, /* bytes, which text gives as fractions of 255 */
    ZS_VTK_STRINGS,
    ZS_VTK_VARIANTS /* each is a type's number and a value, as text even in a binary file */
} zs_vtk_encoding;

typedef struct zs_vtk_array {
    char name[ZS_VTK_WORD]; /* as in the file, where %20 is a space */
    zs_vtk_encoding encoding;
    zs_sample_type type;
    uint64_t tuples, components;
    zs_vtk_place start;
} zs_vtk_array;

static inline bool zs_vtk_has_numbers(const zs_vtk_array *array) {
    return array->encoding != ZS_VTK_STRINGS && array->encoding != ZS_VTK_VARIANTS;
}

/* A word or a name, fit for a message. */
#define ZS_VTK_SHOWN(word) zs_show(zs_span_of(word)).text

/* Fails with a message that begins with the present place. */
zs_status zs_vtk_fail(const zs_vtk_stream *s, const char *format, ...) __attribute__((format(printf, 2, 3)));

zs_status zs_vtk_seek(zs_vtk_stream *s, zs_vtk_place place);

/* Sets line_end by how the first line ends, and goes back to the start. */
zs_status zs_vtk_find_line_end(zs_vtk_stream *s);

/* The next word of the file, or of this line. False, and an empty word, if there is none. */
bool zs_vtk_word(zs_vtk_stream *s);
bool zs_vtk_word_in_line(zs_vtk_stream *s);
void zs_vtk_end_line(zs_vtk_stream *s);

/* Whether the last word is that keyword, in any case; and whether it is a number. */
bool zs_vtk_is(const zs_vtk_stream *s, const char *keyword);
bool zs_vtk_is_number(const zs_vtk_stream *s);

/* These read the next word. `what` names it in a message. */
zs_status zs_vtk_number(zs_vtk_stream *s, const char *what, double *number);
zs_status zs_vtk_count(zs_vtk_stream *s, const char *what, uint64_t *count);
zs_status zs_vtk_type(zs_vtk_stream *s, zs_vtk_array *array);

/* From the end of an array's header, notes where its values start, and passes over them. */
zs_status zs_vtk_skip_array(zs_vtk_stream *s, zs_vtk_array *array);

/* Goes back to an array of numbers, of one component, that was skipped. The caller frees *samples, also
 * on failure. */
zs_status zs_vtk_read_array(zs_vtk_stream *s, const zs_vtk_array *array, void **samples,
                            zs_sample_type *type);

#endif

/* Fields from legacy VTK files of STRUCTURED_POINTS, after "Simple Legacy Formats" in VTK's manual.
 * One pass over the whole file finds the grid and the best array, which is then read. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "geometry/data/field/field.h"
#include "geometry/data/field/vtk_stream.h"

typedef enum section { DATASET, CELL_DATA, POINT_DATA } section;

typedef struct reader {
    zs_vtk_stream s;
    const char *wanted;
    uint64_t counts[3];                     /* 0 until the file gives them */
    double first[3], origin[3], spacing[3]; /* `first` is the index of the first point */
    section section;
    uint64_t tuples;    /* of the section */
    zs_vtk_array array; /* the last one met */
    zs_vtk_array best;
    section best_section;
    int best_rank;   /* 0 for none */
    char names[300]; /* of the arrays that could serve, for a message */
} reader;

static zs_status read_header(zs_vtk_stream *s) {
    ZS_TRY(zs_vtk_find_line_end(s));
    /* A byte-order mark or the # may be joined to the first word. */
    bool is_vtk = false;
    for (int i = 0; i < 3 && !is_vtk && zs_vtk_word_in_line(s); i++) is_vtk = zs_vtk_is(s, "DataFile");
    if (!is_vtk)
        return ZS_FAIL(ZS_BAD_INPUT, "it is not a legacy VTK file, which begins '# vtk DataFile Version'");
    zs_vtk_end_line(s);
    zs_vtk_end_line(s); /* and the title */
    zs_vtk_word(s);
    const bool binary = zs_vtk_is(s, "BINARY");
    if (!binary && !zs_vtk_is(s, "ASCII")) return zs_vtk_fail(s, "ASCII or BINARY should follow the title");
    if (!zs_vtk_word(s) || !zs_vtk_is(s, "DATASET") || !zs_vtk_word(s))
        return zs_vtk_fail(s, "DATASET STRUCTURED_POINTS should follow");
    if (!zs_vtk_is(s, "STRUCTURED_POINTS"))
        return zs_vtk_fail(s, "the dataset is %s, and a field needs STRUCTURED_POINTS",
                           ZS_VTK_SHOWN(s->word));
    s->binary = binary;
    return ZS_OK;
}

/* VTK writes %XX for each byte of a name that is a space, a quote, a % or not ASCII. Other writers leave
 * UTF-8 as it is. */
static bool is_named(const char *spelt, const char *name) {
    if (strcmp(spelt, name) == 0) return true;
    for (; *spelt && *name; name++) {
        const bool escaped = spelt[0] == '%' && strspn(spelt + 1, "0123456789abcdefABCDEF") >= 2;
        const long c = escaped ? strtol((char[]){spelt[1], spelt[2], '\0'}, NULL, 16) : (unsigned char)*spelt;
        if (c != (unsigned char)*name) return false;
        spelt += escaped ? 3 : 1;
    }
    return !*spelt && !*name;
}

/* Points come before cells and scalars before other arrays. VTK's own arrays, such as vtkGhostType, come
 * last. */
static void rank_array(reader *r, bool scalars) {
    const zs_vtk_array *array = &r->array;
    if (r->section == DATASET || array->components != 1 || !zs_vtk_has_numbers(array)) return;
    const size_t used = strlen(r->names);
    if (used + sizeof ", ''" + sizeof(zs_shown) <= sizeof r->names)
        (void)snprintf(r->names + used, sizeof r->names - used, "%s'%s'", used ? ", " : "",
                       ZS_VTK_SHOWN(array->name));
    if (r->wanted && !is_named(array->name, r->wanted)) return;
    const int rank = 4 * (scalars || strncmp(array->name, "vtk", 3) != 0) + 2 * (int)r->section + scalars;
    if (rank > r->best_rank) {
        r->best = *array;
        r->best_rank = rank;
        r->best_section = r->section;
    }
}

static zs_status start_array(reader *r, uint64_t components) {
    if (!zs_vtk_word(&r->s)) return zs_vtk_fail(&r->s, "the file ends where an array's name should be");
    r->array = (zs_vtk_array){
        .encoding = ZS_VTK_COLOURS, .type = ZS_SAMPLE_U8, .tuples = r->tuples, .components = components};
    memcpy(r->array.name, r->s.word, sizeof r->array.name);
    return ZS_OK;
}

/* Passes over the next word if it is that keyword, and otherwise stays. */
static zs_status take_keyword(zs_vtk_stream *s, const char *keyword, bool *taken) {
    const zs_vtk_place before = s->at;
    *taken = zs_vtk_word(s) && zs_vtk_is(s, keyword);
    return *taken ? ZS_OK : zs_vtk_seek(s, before);
}

/* An array may be followed by METADATA, which ends at an empty line. A component's name may be empty too. */
static zs_status finish_array(reader *r, bool scalars) {
    zs_vtk_stream *s = &r->s;
    ZS_TRY(zs_vtk_skip_array(s, &r->array));
    bool has_metadata = false;
    ZS_TRY(take_keyword(s, "METADATA", &has_metadata));
    if (has_metadata) zs_vtk_end_line(s);
    while (has_metadata && zs_vtk_word_in_line(s)) {
        const uint64_t names = zs_vtk_is(s, "COMPONENT_NAMES") ? r->array.components : 0;
        for (uint64_t i = 0; i <= names && s->at.offset < s->size; i++) zs_vtk_end_line(s);
    }
    rank_array(r, scalars);
    return ZS_OK;
}

/* The count is optional. It is the word after the type on the same line, or any word before LOOKUP_TABLE. */
static zs_status read_components(zs_vtk_stream *s, uint64_t *components) {
    const zs_vtk_place after_type = s->at;
    const bool is_in_line = zs_vtk_word_in_line(s);
    const bool has_word = (is_in_line || zs_vtk_word(s)) && !zs_vtk_is(s, "LOOKUP_TABLE");
    const bool is_given = has_word && (is_in_line || (zs_vtk_word(s) && zs_vtk_is(s, "LOOKUP_TABLE")));
    ZS_TRY(zs_vtk_seek(s, after_type));
    return is_given ? zs_vtk_count(s, "a count of components", components) : ZS_OK;
}

/* A name on a later line is told from the first value by not being a number. */
static zs_status skip_table_name(zs_vtk_stream *s) {
    const zs_vtk_place after_keyword = s->at;
    if (zs_vtk_word_in_line(s) || (!s->binary && zs_vtk_word(s) && !zs_vtk_is_number(s))) return ZS_OK;
    return zs_vtk_seek(s, after_keyword);
}

static zs_status read_scalars(reader *r) {
    ZS_TRY(start_array(r, 1));
    ZS_TRY(zs_vtk_type(&r->s, &r->array));
    ZS_TRY(read_components(&r->s, &r->array.components));
    bool has_table = false;
    ZS_TRY(take_keyword(&r->s, "LOOKUP_TABLE", &has_table));
    if (has_table) ZS_TRY(skip_table_name(&r->s));
    return finish_array(r, true);
}

static zs_status read_field_arrays(reader *r) {
    uint64_t arrays = 0;
    zs_vtk_word(&r->s);
    ZS_TRY(zs_vtk_count(&r->s, "a count of arrays", &arrays));
    for (; arrays; arrays--) {
        ZS_TRY(start_array(r, 0));
        if (zs_vtk_is(&r->s, "NULL_ARRAY")) continue;
        ZS_TRY(zs_vtk_count(&r->s, "a count of components", &r->array.components));
        ZS_TRY(zs_vtk_count(&r->s, "a count of tuples", &r->array.tuples));
        ZS_TRY(zs_vtk_type(&r->s, &r->array));
        ZS_TRY(finish_array(r, false));
    }
    return ZS_OK;
}

static zs_status read_attribute(reader *r) {
    static const struct {
        const char *keyword;
        unsigned components; /* 0 if the file says */
    } attributes[] = {{"VECTORS", 3},    {"NORMALS", 3},      {"TENSORS", 9},    {"TENSORS6", 6},
                      {"GLOBAL_IDS", 1}, {"PEDIGREE_IDS", 1}, {"EDGE_FLAGS", 1}, {"TEXTURE_COORDINATES", 0}};
    zs_vtk_stream *s = &r->s;
    if (zs_vtk_is(s, "SCALARS")) return read_scalars(r);
    const bool table = zs_vtk_is(s, "LOOKUP_TABLE");
    if (table || zs_vtk_is(s, "COLOR_SCALARS")) {
        ZS_TRY(start_array(r, 4));
        ZS_TRY(zs_vtk_count(s, "a count", table ? &r->array.tuples : &r->array.components));
        return finish_array(r, true);
    }
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        if (!zs_vtk_is(s, attributes[i].keyword)) continue;
        ZS_TRY(start_array(r, attributes[i].components));
        if (!r->array.components) ZS_TRY(zs_vtk_count(s, "a count of components", &r->array.components));
        ZS_TRY(zs_vtk_type(s, &r->array));
        return finish_array(r, false);
    }
    return zs_vtk_fail(s, "'%s' is where a keyword should be%s", ZS_VTK_SHOWN(s->word),
                       r->array.name[0] ? "; the array before it may have more values than its count" : "");
}

static zs_status read_counts(reader *r, bool extent) {
    for (int axis = 0; axis < 3; axis++) {
        double first = 0, last = 0;
        if (extent) ZS_TRY(zs_vtk_number(&r->s, "an index", &first));
        ZS_TRY(zs_vtk_number(&r->s, extent ? "an index" : "a count of points", &last));
        const double count = last - first + extent;
        if (!(count >= 1 && count <= INT32_MAX && count == floor(count) && first == floor(first)))
            return zs_vtk_fail(&r->s, "the grid cannot have %g points along %c", count, "xyz"[axis]);
        r->first[axis] = first;
        r->counts[axis] = (uint64_t)count;
    }
    return ZS_OK;
}

static zs_status read_triple(zs_vtk_stream *s, double triple[3]) {
    for (int axis = 0; axis < 3; axis++) ZS_TRY(zs_vtk_number(s, "a number", &triple[axis]));
    return ZS_OK;
}

static zs_status read_part(reader *r) {
    zs_vtk_stream *s = &r->s;
    if (zs_vtk_is(s, "DIMENSIONS") || zs_vtk_is(s, "EXTENT")) return read_counts(r, zs_vtk_is(s, "EXTENT"));
    if (zs_vtk_is(s, "SPACING") || zs_vtk_is(s, "ASPECT_RATIO")) return read_triple(s, r->spacing);
    if (zs_vtk_is(s, "ORIGIN")) return read_triple(s, r->origin);
    if (zs_vtk_is(s, "FIELD")) return read_field_arrays(r);
    if (zs_vtk_is(s, "POINT_DATA") || zs_vtk_is(s, "CELL_DATA")) {
        r->section = zs_vtk_is(s, "POINT_DATA") ? POINT_DATA : CELL_DATA;
        return zs_vtk_count(s, "a count", &r->tuples);
    }
    if (r->section != DATASET) return read_attribute(r);
    return zs_vtk_fail(s, "'%s' is where DIMENSIONS, ORIGIN, SPACING or POINT_DATA should be",
                       ZS_VTK_SHOWN(s->word));
}

/* The values of cells are samples at their centres. */
static zs_status place_samples(const reader *r, zs_field_options *options) {
    if (!r->counts[0]) return ZS_FAIL(ZS_BAD_INPUT, "it has no DIMENSIONS");
    if (!r->best_rank && r->names[0])
        return ZS_FAIL(ZS_BAD_INPUT, "it has no array '%s' of one component, only %s", r->wanted, r->names);
    if (!r->best_rank) return ZS_FAIL(ZS_BAD_INPUT, "it has no array with one number for each point or cell");
    for (int axis = 0; axis < 3; axis++) {
        const bool centres = r->best_section == CELL_DATA && r->counts[axis] > 1;
        options->counts[axis] = r->counts[axis] - centres;
        options->spacing[axis] = r->spacing[axis];
        options->origin[axis] = r->origin[axis] + (r->first[axis] + 0.5 * centres) * r->spacing[axis];
    }
    ZS_TRY(zs_field_check(options, NULL));
    const size_t total = options->counts[0] * options->counts[1] * options->counts[2];
    if (r->best.tuples == total) return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT, "its array '%s' has %llu values, but its grid has %zu %s",
                   ZS_VTK_SHOWN(r->best.name), (unsigned long long)r->best.tuples, total,
                   r->best_section == CELL_DATA ? "cells" : "points");
}

static zs_status read_file(reader *r, zs_field **out) {
    ZS_TRY(read_header(&r->s));
    while (zs_vtk_word(&r->s)) ZS_TRY(read_part(r));
    if (r->s.at.offset != r->s.size) return zs_vtk_fail(&r->s, "the file ends early");
    zs_field_options options = zs_default_field_options();
    ZS_TRY(place_samples(r, &options));
    void *samples = NULL;
    zs_status status = zs_vtk_read_array(&r->s, &r->best, &samples, &options.type);
    if (status == ZS_OK) status = zs_field_create(out, samples, &options);
    free(samples);
    return status;
}

zs_status zs_field_read_vtk(zs_field **out, FILE *file, uint64_t size, const char *array) {
    ZS_FPENV_SCOPE;
    *out = NULL;
    reader r = {.s = {.file = file, .size = size, .numbers = newlocale(LC_ALL_MASK, "C", NULL)},
                .wanted = array,
                .spacing = {1, 1, 1}};
    if (!r.s.numbers) return ZS_FAIL_MEMORY();
    const zs_status status = read_file(&r, out);
    freelocale(r.s.numbers);
    return status;
}

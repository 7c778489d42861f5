/* What a zs_field holds, how one is made, and fields as nodes of a graph. */
#ifndef ZS_GEOMETRY_DATA_FIELD_FIELD_H
#define ZS_GEOMETRY_DATA_FIELD_FIELD_H

#include <stdio.h>

#include "geometry/data/data.h"
#include "geometry/data/field/data.h"
#include "zerosieve/field.h"

#define ZS_MAX_FIELD_SIDE (1u << 20)
#define ZS_MAX_FIELD_SAMPLES ((uint64_t)1 << 36)

struct zs_field {
    zs_data data;
    zs_field_info info;
    /* Samples keep the order that they had in memory. Axis s of the block is axis order[s] of the info. */
    int order[3];
    double slope, intercept; /* The field's value is slope times the block's, plus intercept. */
};

extern const zs_data_kind zs_field_kind;

/* The kind's `expand`. */
bool zs_field_expand(const void *block, const double centre[3], const double half[3],
                     struct zs_taylor *model);

static inline const zs_field_data *zs_field_block(const zs_field *field) {
    return field->data.view.block;
}

/* One of the numbers that follow the zs_field_data. `type` is the data's, which a caller may make constant.
 */
static inline double zs_field_number(const zs_field_data *data, zs_stored_type type, size_t index) {
#define ZS_LOAD(code, T)                                                                                     \
    if (type == ZS_STORED_##code) return ((const T *)(data + 1))[index];
    ZS_STORED_TYPES(ZS_LOAD)
#undef ZS_LOAD
    return NAN;
}

static inline const void *zs_field_address(const zs_field_data *data, zs_stored_type type, size_t index) {
#define ZS_ADDRESS(code, T)                                                                                  \
    if (type == ZS_STORED_##code) return (const T *)(data + 1) + index;
    ZS_STORED_TYPES(ZS_ADDRESS)
#undef ZS_ADDRESS
    return NULL;
}

/* A level of the pyramid. Level 0 is the samples. */
typedef struct zs_field_level {
    size_t start, counts[3];
    size_t width; /* the numbers in each sample or block */
} zs_field_level;

/* The level with a single block. */
int zs_field_top_level(const zs_field_data *data);

/* Level 0, or one from ZS_FIRST_BLOCK_LEVEL to the top. */
zs_field_level zs_field_level_of(const zs_field_data *data, int level);

/* The index of the first number of a sample or a block. */
static inline size_t zs_field_index(const zs_field_level *l, size_t i, size_t j, size_t k) {
    return l->start + l->width * (i + l->counts[0] * (j + l->counts[1] * k));
}

/* ---- field.c ---- */

/* Refuses what zs_field_create_from would, before there are samples. */
zs_status zs_field_check(const zs_field_options *options, const double steps[9]);

/* Sets the slope and the intercept of a new field. */
zs_status zs_field_rescale(zs_field *field, double slope, double intercept);

/* Inverts the matrix whose columns are m[0], m[1] and m[2], into rows. Returns the determinant. */
long double zs_invert_columns(long double rows[3][3], long double m[3][3]);

/* ---- store.c ---- */

size_t zs_sample_size(zs_sample_type type);

/* Samples in memory. Its axes are those of the block. */
typedef struct zs_sample_array {
    const char *first;
    zs_sample_type type;
    bool swapped;
    size_t counts[3];
    int64_t strides[3];
} zs_sample_array;

/* Makes a field that has its block, and of its info only the range and the missing samples. */
zs_status zs_field_store(zs_field **out, const zs_sample_array *array);

/* ---- The readers. Their messages name no file. ---- */

/* zs_field_load from a regular file of `size` bytes, which stays open. `path` only hints at the format. */
zs_status zs_field_read(zs_field **out, int descriptor, uint64_t size, const char *path, const char *array);

/* The same from a legacy VTK file, in a stream that can seek. */
zs_status zs_field_read_vtk(zs_field **out, FILE *file, uint64_t size, const char *array);

/* ---- nodes.c ---- */

/* zs_sample and zs_field_box at the point p. */
zs_node_id zs_graph_sample(zs_graph *graph, const zs_field *field, const zs_node_id p[3]);
zs_node_id zs_graph_field_box(zs_graph *graph, const zs_field *field, const zs_node_id p[3]);

/* The grid that a node samples, as a solid in units of voxels. It moves with the field. */
zs_node_id zs_graph_grid_of(zs_graph *graph, zs_node_id sample);

/* Whether an axis of its grid is along none of x, y and z. */
bool zs_field_is_oblique(const zs_field *field);

/* The field that a node samples, or NULL if it is no such node. */
const zs_field *zs_node_field(const zs_graph *graph, zs_node_id node);

bool zs_graph_has_fields(const zs_graph *graph);

#endif

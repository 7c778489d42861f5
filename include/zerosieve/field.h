/* Sampled fields: a grid of values as a function of space. See docs/fields.md.
 *
 * A field is trilinear between its samples. Beyond the grid it has the value of the nearest point of the
 * grid. A sample that is NaN or infinite is missing, and the field is undefined wherever that sample has any
 * weight. A field never changes, so threads and models may share one. */
#ifndef ZEROSIEVE_FIELD_H
#define ZEROSIEVE_FIELD_H

#include "zerosieve/core.h"
#include "zerosieve/expr.h"
#include "zerosieve/model.h"

typedef struct zs_field zs_field;

typedef enum zs_sample_type {
    ZS_SAMPLE_F32 = 0,
    ZS_SAMPLE_F64 = 1,
    ZS_SAMPLE_U8 = 2,
    ZS_SAMPLE_I8 = 3,
    ZS_SAMPLE_U16 = 4,
    ZS_SAMPLE_I16 = 5,
    ZS_SAMPLE_U32 = 6,
    ZS_SAMPLE_I32 = 7,
    ZS_SAMPLE_U64 = 8, /* these two below 2^53 in magnitude */
    ZS_SAMPLE_I64 = 9,
    ZS_SAMPLE_F16 = 10
} zs_sample_type;

typedef struct zs_field_options {
    uint32_t initialised;
    zs_sample_type type;
    size_t counts[3]; /* of samples along x, y and z: from 1 to 2^20 each */
    /* Sample (i, j, k) lies at origin + (i, j, k) spacing. A spacing may be negative. */
    double origin[3], spacing[3];
} zs_field_options;

static inline zs_field_options zs_default_field_options(void) {
    zs_field_options options = {ZS_INITIALISED, ZS_SAMPLE_F32, {1, 1, 1}, {0, 0, 0}, {1, 1, 1}};
    return options;
}

/* Copies the samples, among which i runs fastest and k slowest. Release *out with zs_field_destroy. */
ZS_API zs_status zs_field_create(zs_field **out, const void *samples, const zs_field_options *options);

/* The same for an array in any layout, on a grid that may be oblique. Unless `strides` is NULL, it gives the
 * bytes from one sample to the next along i, j and k. Unless `steps` is NULL, it takes the place of the
 * spacing: steps[0] to steps[2] are the vector from one sample to the next along i, and those for j and k
 * follow. With `swapped`, each sample's bytes are in the opposite order to this machine's. */
ZS_API zs_status zs_field_create_from(zs_field **out, const void *samples, const zs_field_options *options,
                                      const int64_t strides[3], const double steps[9], bool swapped);

/* Reads a NIfTI image, a NumPy array or a legacy VTK file of STRUCTURED_POINTS. `array` is the name of one of
 * a VTK file's arrays, or the number of one of an image's volumes, as text. With NULL it takes the only
 * volume, or a VTK file's scalars, or else its first array of one component. Release *out with
 * zs_field_destroy. */
ZS_API zs_status zs_field_load(zs_field **out, const char *path, const char *array);

/* Models that sample the field keep it alive, so this may come before or after zs_model_destroy. */
ZS_API void zs_field_destroy(zs_field *field);

typedef struct zs_field_info {
    size_t counts[3];
    double origin[3], spacing[3]; /* A step that is not along its own axis has its length as its spacing. */
    double lo[3], hi[3];          /* a box that holds the grid, as for zs_options */
    double least, greatest;       /* of the samples that are not missing; NaN if all are */
    uint64_t missing;
    double steps[3][3]; /* the vectors from one sample to the next along i, j and k */
} zs_field_info;

/* Valid while the field is. */
ZS_API const zs_field_info *zs_field_get_info(const zs_field *field);

/* Whether the model samples a field. A box that is found for it may then cut the solid off beyond the grid.
 */
ZS_API bool zs_model_has_fields(const zs_model *model);

/* ---- In a traced callback, as the calls of zerosieve/expr.h. ---- */

/* The field's value at (x, y, z). */
ZS_API zs_expr zs_sample(const zs_field *field, zs_expr x, zs_expr y, zs_expr z);

/* The grid as a solid: negative within it, where it is minus the distance to the nearest face, and positive
 * beyond. It has no faces across an axis with one sample. */
ZS_API zs_expr zs_field_box(const zs_field *field, zs_expr x, zs_expr y, zs_expr z);

#ifndef __cplusplus
#define zs_sample(field, x, y, z) zs_sample(field, ZS_LIFT(x), ZS_LIFT(y), ZS_LIFT(z))
#define zs_field_box(field, x, y, z) zs_field_box(field, ZS_LIFT(x), ZS_LIFT(y), ZS_LIFT(z))
#endif

#endif

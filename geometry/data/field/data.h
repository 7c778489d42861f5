/* A field as the plain data that its enclosure reads. Shared with the kernels that NVRTC compiles. */
#ifndef ZS_GEOMETRY_DATA_FIELD_DATA_H
#define ZS_GEOMETRY_DATA_FIELD_DATA_H

/* A field is kept in the first of these types that holds each of its samples exactly. */
#define ZS_STORED_TYPES(X)                                                                                   \
    X(U8, unsigned char) X(I16, short) X(U16, unsigned short) X(F32, float) X(F64, double)

#define ZS_STORED_CODE(code, T) ZS_STORED_##code,
typedef enum zs_stored_type { ZS_STORED_TYPES(ZS_STORED_CODE) } zs_stored_type;
#undef ZS_STORED_CODE

/* A field's block is a zs_field_data and then numbers. They begin with the samples, x fastest, which are
 * finite or NaN for missing. Levels 2, 3, ... of a pyramid follow, up to one of a single block. There is no
 * level 1, which would be 3/8 of the samples' size. Sample (i, j, k) is in block (i >> L, j >> L, k >> L) of
 * level L. A block has ZS_BLOCK_NUMBERS numbers: its least and greatest sample, both NaN if all are missing,
 * and 1 if any is missing or else 0. Last come six blocks for the grid's faces: low x, high x, low y and so
 * on. */
enum { ZS_FIRST_BLOCK_LEVEL = 2, ZS_BLOCK_NUMBERS = 3 };

typedef struct zs_field_data {
    unsigned long long faces; /* where their blocks start */
    zs_stored_type type;
    unsigned int last[3]; /* the last index along each axis, which a float holds exactly */
    float range32[2];     /* encloses all samples */
} zs_field_data;

#endif

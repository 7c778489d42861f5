/* Points and directions in f64. Shared with the kernels that NVRTC compiles. Include this after svna, and on
 * the host after <math.h>.
 *
 * A kernel has svna in only one precision, and a mesh needs both, so its code uses C's own arithmetic. No
 * compiler is allowed to fuse that, so the host and the devices get the same bits. */
#ifndef ZS_GEOMETRY_DATA_MESH_VECTOR_INL
#define ZS_GEOMETRY_DATA_MESH_VECTOR_INL

#include "geometry/data/extrema.inl"
#include "geometry/data/narrow.inl"

/* It is beyond any length or height in a box that is searched. */
#define ZS_VAST 0x1p400

/* These return b if a is NaN. */
SVNA_INLINE float zs_lesser32(float a, float b) {
    return a < b ? a : b;
}

SVNA_INLINE float zs_greater32(float a, float b) {
    return a > b ? a : b;
}

SVNA_INLINE unsigned int zs_bits_of(float a) {
    const union {
        float number;
        unsigned int bits;
    } both = {a};
    return both.bits;
}

typedef struct zs_vec {
    double at[3];
} zs_vec;

SVNA_INLINE zs_vec zs_vec_of(double x, double y, double z) {
    const zs_vec a = {{x, y, z}};
    return a;
}

SVNA_INLINE zs_vec zs_vec_sub(zs_vec a, zs_vec b) {
    return zs_vec_of(a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]);
}

SVNA_INLINE zs_vec zs_vec_scale(double t, zs_vec a) {
    return zs_vec_of(t * a.at[0], t * a.at[1], t * a.at[2]);
}

/* a + t b */
SVNA_INLINE zs_vec zs_vec_step(zs_vec a, double t, zs_vec b) {
    return zs_vec_of(a.at[0] + t * b.at[0], a.at[1] + t * b.at[1], a.at[2] + t * b.at[2]);
}

SVNA_INLINE zs_vec zs_vec_abs(zs_vec a) {
    return zs_vec_of(fabs(a.at[0]), fabs(a.at[1]), fabs(a.at[2]));
}

SVNA_INLINE double zs_vec_dot(zs_vec a, zs_vec b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

SVNA_INLINE zs_vec zs_vec_cross(zs_vec a, zs_vec b) {
    return zs_vec_of(a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]);
}

SVNA_INLINE double zs_vec_length(zs_vec a) {
    return sqrt(zs_vec_dot(a, a));
}

SVNA_INLINE double zs_vec_distance(zs_vec a, zs_vec b) {
    return zs_vec_length(zs_vec_sub(a, b));
}

/* The sum of the coordinates' sizes. */
SVNA_INLINE double zs_vec_size(zs_vec a) {
    return fabs(a.at[0]) + fabs(a.at[1]) + fabs(a.at[2]);
}

/* Zero stays zero. */
SVNA_INLINE zs_vec zs_vec_unit(zs_vec a) {
    const double length = zs_vec_length(a);
    return length > 0 ? zs_vec_scale(1 / length, a) : a;
}

#endif

/* Decodes Morton keys, and defines the data from which a back end computes the coordinates of cells. NVRTC
 * compiles this header too, so it includes no system header. */
#ifndef ZS_ENGINE_KERNELS_LATTICE_H
#define ZS_ENGINE_KERNELS_LATTICE_H

#include "engine/backend/portable.h"

/* Along an axis, cell centres and corners lie at mid + n half for integers n, the "offsets": odd for centres
 * and even for corners, from -2^L to 2^L. grid.c proves the error bounds. */
#define ZS_DECLARE_NUMBERS(bits, T)                                                                          \
    /* A constant, both as a centre with an error and as an interval. */                                     \
    typedef struct __attribute__((aligned(16))) zs_constant##bits {                                          \
        T centre, err, lo, hi;                                                                               \
        unsigned int flags;                                                                                  \
    } zs_constant##bits;                                                                                     \
    typedef struct zs_axis##bits {                                                                           \
        T mid, half;                                                                                         \
        T err, err_slope; /* A computed position is within err + |n| err_slope of the true one. */           \
        T start_offset, end_offset;                                                                          \
        zs_constant##bits start, end; /* The box's faces, where the first and last corners lie. */           \
    } zs_axis##bits;                                                                                         \
    /* In double words, high word first. Cell i has its centre at start + (2 i + 1) half. */                 \
    typedef struct zs_axis##bits##x2 {                                                                       \
        T start[2], start_err, half[2], half_err;                                                            \
        T lo[2], hi[2]; /* The box lies between these. */                                                    \
    } zs_axis##bits##x2;
ZS_DECLARE_NUMBERS(32, float)
ZS_DECLARE_NUMBERS(64, double)
#undef ZS_DECLARE_NUMBERS

/* The coordinate frame of one level, in one precision. It maps cell indices to positions. */
typedef struct zs_frame {
    uint64_t side;    /* The number of cells along a side of the root cell, 2^L. */
    uint64_t last[3]; /* The index of the last cell that overlaps the box. */
    int clipped;      /* A parent may have children beyond `last`. */
    float shallow; /* Corner values in [-shallow, 0) prove no sign. It is 0 unless the model is nonstrict. */
    union {
        zs_axis32 f32[3];
        zs_axis64 f64[3];
        zs_axis32x2 f32x2[3];
        zs_axis64x2 f64x2[3];
    } axes;
} zs_frame;

/* Packs the even bits of a uint32 into its first and third bytes. */
ZS_INLINE uint32_t zs_morton_half_of_word(uint32_t word) {
    word &= 0x55555555u;
    word = (word | word >> 1) & 0x33333333u;
    word = (word | word >> 2) & 0x0f0f0f0fu;
    return word | word >> 4;
}

/* Extracts one coordinate from a 2D Morton key. */
ZS_INLINE uint32_t zs_morton_half(uint64_t key, int axis) {
    const uint32_t low = zs_morton_half_of_word((uint32_t)key >> axis),
                   high = zs_morton_half_of_word((uint32_t)(key >> 32) >> axis);
    return zs_interleave_even_bytes(low, high);
}

/* Appends bits axis, axis + 3, ..., axis + 24 of `word` to `higher`. Each product adds shifted copies whose
 * bits do not overlap: the first gathers the bits in threes, and the second moves those groups to the top. */
ZS_INLINE uint32_t zs_morton_append_third(uint32_t higher, uint32_t word, int axis) {
    word = (word & 0x01249249u << axis) * 0x15u & 0x01c0e070u << axis;
    word *= 0x1041u << (7 - axis);
    return zs_shift_in(higher, word, 9);
}

/* Returns the integer coordinate of a parent, whose level is at most 20 in 3D. */
ZS_INLINE uint64_t zs_parent_index(uint64_t key, int dimension, int axis) {
    if (axis >= dimension) return 0;
    if (dimension == 1) return key;
    if (dimension == 2) return zs_morton_half(key, axis);
    const uint32_t top = (((uint32_t)(key >> 32) & 9u << (22 + axis)) * (5u << (6 - axis))) >> 30;
    return zs_morton_append_third(zs_morton_append_third(top, (uint32_t)(key >> 27), axis), (uint32_t)key,
                                  axis);
}

/* Returns the mask of the upper children along an axis. Child c has bit 1 << c, and is upper if bit `axis` of
 * c is set. */
ZS_INLINE unsigned zs_second_children(int axis) {
    return axis == 0 ? 0xaau : axis == 1 ? 0xccu : 0xf0u;
}

/* Adjusts a parent's masks of active and inside children for storing. Children beyond the box are dropped.
 * With keep_faces, inside children that touch the box's faces also become active. */
ZS_INLINE void zs_finish_masks(const zs_frame *frame, int dimension, const uint64_t parent[3], int keep_faces,
                               unsigned *active, unsigned *inside) {
    unsigned in_box = 0xff, on_face = 0;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        if (axis >= dimension) continue;
        const uint64_t first = 2 * parent[axis], last = frame->last[axis];
        const unsigned second = zs_second_children(axis);
        if (first == last) in_box &= ~second;
        if (first == 0 || first == last) on_face |= ~second;
        if (first + 1 == last) on_face |= second;
    }
    *inside &= in_box;
    *active = (*active & in_box) | (keep_faces ? *inside & on_face : 0);
}

/* Hashes a key. A digest is the sum of these hashes, so changing this changes the command line's output. */
ZS_INLINE uint64_t zs_cell_mix(uint64_t key) {
    key += 0x9e3779b97f4a7c15u;
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9u;
    key = (key ^ key >> 27) * 0x94d049bb133111ebu;
    return key ^ key >> 31;
}

#endif

/* A sum of blobs as the plain data that its enclosure reads. Shared with the kernels that NVRTC compiles.
 *
 * A blob is weight g(q), where q is the sum over the axes of (scale (p - centre))^2. Its profile g is convex,
 * and falls from 1 towards 0. The sizes of g's derivatives fall too. */
#ifndef ZS_GEOMETRY_DATA_BLOBS_DATA_H
#define ZS_GEOMETRY_DATA_BLOBS_DATA_H

#include "geometry/data/bvh.inl"

/* exp(-q), exp(-sqrt(q)) and max(1 - q, 0)^3, in the order of zs_blob_kernel. */
enum { ZS_PROFILE_GAUSSIAN, ZS_PROFILE_EXPONENTIAL, ZS_PROFILE_COMPACT };

/* A blob's level is at least the logarithm of its weight's size, and is 0 if it is compact. The unused places
 * of a leaf or a branch have a level of minus infinity. */
#define ZS_DECLARE_LEAF(bits, T)                                                                             \
    typedef struct zs_blob_leaf##bits {                                                                      \
        T centre[3][ZS_BVH_WIDTH], scale[3][ZS_BVH_WIDTH], weight[ZS_BVH_WIDTH], level[ZS_BVH_WIDTH];        \
    } zs_blob_leaf##bits;
ZS_DECLARE_LEAF(32, float)
ZS_DECLARE_LEAF(64, double)
#undef ZS_DECLARE_LEAF

/* Where a leaf's members start among its numbers, and how many it has. */
enum {
    ZS_LEAF_CENTRE,
    ZS_LEAF_SCALE = 3 * ZS_BVH_WIDTH,
    ZS_LEAF_WEIGHT = 6 * ZS_BVH_WIDTH,
    ZS_LEAF_LEVEL = 7 * ZS_BVH_WIDTH,
    ZS_LEAF_NUMBERS = 8 * ZS_BVH_WIDTH
};

/* For each child: a box around its centres in both precisions, its least scales and its greatest level. Where
 * a child is a leaf, `first` is that leaf's index. */
typedef struct zs_blob_branch {
    zs_bvh_node node;
    float scale[3][ZS_BVH_WIDTH], level[ZS_BVH_WIDTH];
} zs_blob_branch;

/* The start of the block. The branches follow it. A pair is for f32 and f64. */
typedef struct __attribute__((aligned(64))) zs_blobs_data {
    unsigned long long leaves[2]; /* where they start, in bytes */
    float blur[2];                /* bounds the error of each stored centre's coordinates */
    float doubt[2];               /* bounds the relative error of each stored scale and weight */
    int profile;
    float count, log_count;
    float usual_scale, usual_level; /* medians, which decide only how much work is done */
    float most_scale, most_level, most_weight;
    float range[2]; /* encloses the sum. An end is 0 if no weight has that sign. */
} zs_blobs_data;

/* What is summed over the blobs. Only the host makes Taylor models. */
enum {
    ZS_BLOBS_VALUE,
    ZS_BLOBS_GRADIENT,
    ZS_BLOBS_RANGE,
    ZS_BLOBS_PATCH,
    ZS_BLOBS_PARTIALS,
    ZS_BLOBS_TAYLOR
};

/* The places of the sums. Some tasks share places. */
enum {
    ZS_SUM_MASS, /* of the blobs' greatest sizes */
    ZS_SUM_VALUE,
    ZS_SUM_GRADIENT,
    ZS_SUM_COUNT = ZS_SUM_VALUE,
    ZS_SUM_LO,
    ZS_SUM_HI,
    ZS_SUM_SIZE, /* of the terms whose rounding matters to slopes or partials */
    ZS_SUM_CENTRE,
    ZS_SUM_SPREAD,
    ZS_SUM_SLOPE,
    ZS_SUM_LEAST = ZS_SUM_CENTRE,
    ZS_SUM_MOST = ZS_SUM_LEAST + 3,
    ZS_SUM_SQUARE = ZS_SUM_SLOPE + 3,
    ZS_SUM_CROSS = ZS_SUM_SQUARE + 3,
    ZS_SUM_PLACES = ZS_SUM_CROSS + 3
};

#endif

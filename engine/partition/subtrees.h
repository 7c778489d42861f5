/* Restricts a descent to a Morton range of subtrees, without changing the verdicts on their cells. */
#ifndef ZS_ENGINE_PARTITION_SUBTREES_H
#define ZS_ENGINE_PARTITION_SUBTREES_H

#include "engine/backend/backend.h"

/* Shifts a key left, or right if `bits` is negative, by any amount. */
static inline zs_cell zs_morton_shift(zs_cell key, int bits) {
    return bits >= 64 || bits <= -64 ? 0 : bits >= 0 ? key << bits : key >> -bits;
}

/* Returns the bits of a key that hold the coordinate along an axis. */
static inline zs_cell zs_morton_axis_bits(int dimension, int axis) {
    return (dimension == 1 ? UINT64_MAX : dimension == 2 ? 0x5555555555555555u : 0x1249249249249249u) << axis;
}

/* Returns the key of the next cell (step 1) or the previous one (step -1) along the axis with these bits. */
static inline zs_cell zs_morton_step(zs_cell key, zs_cell bits, int step) {
    return ((step > 0 ? (key | ~bits) + 1 : (key & bits) - 1) & bits) | (key & ~bits);
}

/* The subtrees own each cell, of any level, whose low corner they contain. So ranges that partition the box
 * also partition every level. */
typedef struct zs_subtrees {
    int level;
    zs_cell first, last; /* The first and last roots, which are cells of `level`. */
    /* In 3D, their neighbours at this level (at least `level`) are kept too. Negative for no halo. */
    int halo;
} zs_subtrees;

/* Removes the active children that neither overlap the subtrees nor lie in their halo. Without a halo, it
 * also removes unowned children from `inside`, which may be NULL. *own counts owned active children. */
zs_status zs_subtrees_clip(zs_backend *backend, const zs_subtrees *only, const zs_batch *batch,
                           uint8_t *active, uint8_t *inside, uint64_t *own);

/* Finds the index range of the owned cells in a sorted list, whose level is at least only->level. */
zs_status zs_subtrees_find(zs_backend *backend, const zs_subtrees *only, const zs_cell *keys, uint64_t count,
                           int level, uint64_t range[2]);

/* Counts the bits in that range of masks, except those that are also set in `excluded`, which may be NULL. */
zs_status zs_masks_count(zs_backend *backend, const uint8_t *masks, const uint8_t *excluded,
                         const uint64_t range[2], uint64_t *total);

#endif

/* Keeping a descent to a Morton range of subtrees. Their cells get the verdicts that they have in the whole
 * tree. */
#ifndef ZS_ENGINE_PARTITION_SUBTREES_H
#define ZS_ENGINE_PARTITION_SUBTREES_H

#include "engine/backend/backend.h"

/* Shifts a key left, or right if `bits` is negative, by any amount. */
static inline zs_cell zs_morton_shift(zs_cell key, int bits) {
    return bits >= 64 || bits <= -64 ? 0 : bits >= 0 ? key << bits : key >> -bits;
}

/* The bits of a key that hold the coordinate along an axis. */
static inline zs_cell zs_morton_axis_bits(int dimension, int axis) {
    return (dimension == 1 ? UINT64_MAX : dimension == 2 ? 0x5555555555555555u : 0x1249249249249249u) << axis;
}

/* The key of the next cell (step 1) or the previous one (step -1) along the axis that has these bits. */
static inline zs_cell zs_morton_step(zs_cell key, zs_cell bits, int step) {
    return ((step > 0 ? (key | ~bits) + 1 : (key & bits) - 1) & bits) | (key & ~bits);
}

/* A cell of any level is theirs if its first corner is. So ranges that divide the box divide each level. */
typedef struct zs_subtrees {
    int level;
    zs_cell first, last; /* the roots, of that level */
    /* In 3D, unless it is negative: their neighbours of this level, which is no higher, are kept too. */
    int halo;
} zs_subtrees;

/* Takes the children that are not wanted out of a batch's masks; with no halo, also the inside ones that are
 * not theirs, unless `inside` is NULL. *own gets how many active ones are theirs. */
zs_status zs_subtrees_clip(zs_backend *backend, const zs_subtrees *only, const zs_batch *batch,
                           uint8_t *active, uint8_t *inside, uint64_t *own);

/* The places in a list of cells, of their level or deeper, from which and up to which the cells are theirs.
 */
zs_status zs_subtrees_find(zs_backend *backend, const zs_subtrees *only, const zs_cell *keys, uint64_t count,
                           int level, uint64_t range[2]);

/* How many children are in that range of masks, less those of `but` unless it is NULL. */
zs_status zs_masks_count(zs_backend *backend, const uint8_t *masks, const uint8_t *but,
                         const uint64_t range[2], uint64_t *total);

#endif

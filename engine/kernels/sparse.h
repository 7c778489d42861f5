/* Both back ends' helpers for sparse classification, which runs a long tape on as few cells as possible. */
#ifndef ZS_ENGINE_KERNELS_SPARSE_H
#define ZS_ENGINE_KERNELS_SPARSE_H

#include "engine/prune/regions.h"

/* Returns whether parents of that level are enclosed to predict their children: see child_prediction.inl. */
ZS_INLINE int zs_predicts_children(int dimension, int parent_level) {
    return parent_level > zs_shallow_level(dimension) + 1;
}

/* Returns whether the pruner has already classified the children of such parents. */
ZS_INLINE int zs_is_settled(zs_regions regions, int parent_level) {
    return regions.seed && parent_level < regions.settled;
}

ZS_INLINE unsigned zs_settled_verdicts(zs_regions regions, int dimension, uint64_t key, int parent_level) {
    if (!zs_has_regions(dimension, parent_level + 1)) return 0;
    const zs_region *first = zs_region_around(regions, dimension, key << dimension, parent_level + 1, 0);
    unsigned verdicts = 0;
    for (int child = 0; child < 1 << dimension; child++) verdicts |= (unsigned)first[child].verdict << child;
    return verdicts;
}

/* Returns the mask of undecided children. Where the box may cut the parent, ZS_CROSSED is ignored, because
 * the sign change may lie beyond the box. */
ZS_INLINE unsigned zs_open_children(const zs_frame *frame, int dimension, uint64_t key, unsigned verdicts) {
    for (int axis = 0; frame->clipped && axis < dimension; axis++)
        if (2 * zs_parent_index(key, dimension, axis) + 1 >= frame->last[axis]) verdicts &= ZS_CROSSED - 1;
    return ~(verdicts | verdicts >> 8 | verdicts >> 16) & ((1u << (1 << dimension)) - 1);
}

/* Stores a parent's verdicts as the masks that zs_backend_ops.classify writes. */
ZS_INLINE void zs_store_verdicts(const zs_frame *frame, int dimension, uint64_t key, int keep_faces,
                                 unsigned verdicts, uint8_t *active, uint8_t *inside) {
    unsigned within = verdicts & 0xff, stays = ~(verdicts | verdicts >> 8) & ((1u << (1 << dimension)) - 1);
    if (frame->clipped || (keep_faces && within)) {
        uint64_t index[3];
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) index[axis] = zs_parent_index(key, dimension, axis);
        zs_finish_masks(frame, dimension, index, keep_faces, &stays, &within);
    }
    *active = (uint8_t)stays;
    if (inside) *inside = (uint8_t)within;
}

#endif

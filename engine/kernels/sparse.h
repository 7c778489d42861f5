/* Classifying by a long tape, which is run on as few cells as will do. What both back ends share. */
#ifndef ZS_ENGINE_KERNELS_SPARSE_H
#define ZS_ENGINE_KERNELS_SPARSE_H

#include "engine/prune/regions.h"

/* Whether parents of that level are enclosed before their children: see foresight.inl. */
ZS_INLINE int zs_foresees(int dimension, int parent_level) {
    return parent_level > zs_shallow_level(dimension) + 1;
}

/* Whether the pruner has classified the children already. */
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

/* The children that the verdicts leave open. Where the box cuts a parent, f may be crossed only beyond it. */
ZS_INLINE unsigned zs_open_children(const zs_frame *frame, int dimension, uint64_t key, unsigned verdicts) {
    for (int axis = 0; frame->clipped && axis < dimension; axis++)
        if (2 * zs_parent_index(key, dimension, axis) + 1 >= frame->last[axis]) verdicts &= ZS_CROSSED - 1;
    return ~(verdicts | verdicts >> 8 | verdicts >> 16) & ((1u << (1 << dimension)) - 1);
}

/* The masks of zs_backend_ops' classify. */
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

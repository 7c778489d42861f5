/* Builds the bounding volume hierarchies of geometry/data/bvh.inl. */
#ifndef ZS_GEOMETRY_DATA_BVH_H
#define ZS_GEOMETRY_DATA_BVH_H

#include "base/array.h"
#include "geometry/data/bvh.inl"

typedef struct zs_bvh_item {
    float lo[3], hi[3]; /* finite */
    uint32_t name;      /* the caller's */
} zs_bvh_item;

typedef ZS_ARRAY(zs_bvh_node) zs_bvh;

/* Reorders the items so that each leaf is a run of at most `leaf_size` of them. There must be at least one,
 * and fewer than 2^31. The tree starts as all zero, and the caller frees its nodes, also on failure. The root
 * is the first node, and each node comes before its children. */
zs_status zs_bvh_build(zs_bvh *tree, zs_bvh_item *items, uint32_t count, uint32_t leaf_size);

#endif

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

static inline bool zs_bvh_items_meet(const zs_bvh_item *a, const zs_bvh_item *b) {
    return (a->lo[0] <= b->hi[0]) & (a->lo[1] <= b->hi[1]) & (a->lo[2] <= b->hi[2]) & (b->lo[0] <= a->hi[0]) &
           (b->lo[1] <= a->hi[1]) & (b->lo[2] <= a->hi[2]);
}

/* Lists the items whose boxes meet a finite box, on the host. */
typedef struct zs_bvh_search {
    const zs_bvh_node *nodes;
    const zs_bvh_item *items, *next, *end;
    zs_bvh_item box;
    uint32_t waiting, firsts[ZS_BVH_STACK + 1], counts[ZS_BVH_STACK + 1];
} zs_bvh_search;

/* The tree may be empty. */
void zs_bvh_search_start(zs_bvh_search *search, const zs_bvh *tree, const zs_bvh_item *items,
                         const zs_bvh_item *box);

/* Returns NULL after the last item. */
const zs_bvh_item *zs_bvh_search_next(zs_bvh_search *search);

#endif

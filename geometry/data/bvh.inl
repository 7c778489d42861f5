/* A node of a bounding volume hierarchy. Shared with the kernels that NVRTC compiles. */
#ifndef ZS_GEOMETRY_DATA_BVH_INL
#define ZS_GEOMETRY_DATA_BVH_INL

/* The tree is balanced, so a search never has more than ZS_BVH_STACK children waiting. */
enum { ZS_BVH_WIDTH = 8, ZS_BVH_STACK = 11 * (ZS_BVH_WIDTH - 1) + 1 };

/* A child whose count is not 0 is a leaf of that many items from `first` on. Any other is the node `first`,
 * or is unused if that is 0. The box of an unused child is from infinity to minus infinity. */
typedef struct zs_bvh_node {
    float lo[3][ZS_BVH_WIDTH], hi[3][ZS_BVH_WIDTH];
    unsigned int first[ZS_BVH_WIDTH], count[ZS_BVH_WIDTH];
} zs_bvh_node;

#endif

/* The block of a mesh: the facets that bound its solid, in a tree of oriented boxes. Shared with the kernels
 * that NVRTC compiles. Include this as vector.inl says.
 *
 * All coordinates are local: the mesh's centre is 0, and a power of two scales it to fit [-1, 1] on each
 * axis. The tree is in f32 and only rules facets out. Whatever it leaves is measured in f64, in both
 * precisions. */
#ifndef ZS_GEOMETRY_DATA_MESH_DATA_H
#define ZS_GEOMETRY_DATA_MESH_DATA_H

#include "geometry/data/mesh/vector.inl"

/* Nodes and leaves have 8 lanes, so 2^27 facets need at most 9 levels. */
enum { ZS_LANES = 8, ZS_FACET_LEVELS = 9, ZS_MOST_FACETS = 1 << 27, ZS_LEAF_BIT = 1 << 30 };

/* It lets a GPU load several numbers at once. */
#ifdef __cplusplus
#define ZS_ALIGNED alignas(32)
#else
#define ZS_ALIGNED _Alignas(32)
#endif

/* A triangle in its own orthonormal frame, where its corners are (0, 0), (base, 0) and the apex. The base is
 * the longest side, so the apex lies over it. In this form a sliver is as well conditioned as any triangle.
 */
typedef struct zs_facet {
    ZS_ALIGNED zs_vec origin;
    zs_vec along, across, normal; /* The normal points out of the solid. */
    double base, apex_x, apex_y;
    double turn; /* At each foot, some facet has its normal within its turn of the gradient. */
} zs_facet;

/* In each lane, coordinate i of a point p is offset[i] plus the sum of axes[i][k] p[k]. */
typedef struct zs_frames {
    ZS_ALIGNED float axes[3][3][ZS_LANES], offset[3][ZS_LANES];
} zs_frames;

/* Leaf i has the facets from 8 i on, rounded to f32. The last facet is repeated to fill its leaf. */
typedef struct zs_facet_leaf {
    zs_frames frames;
    float base[ZS_LANES], apex_x[ZS_LANES], apex_y[ZS_LANES];
} zs_facet_leaf;

/* Each child lies within `half` of its frame's origin. That is minus infinity in an unused lane. */
typedef struct zs_facet_node {
    zs_frames frames;
    float half[3][ZS_LANES];
    unsigned int child[ZS_LANES]; /* a node, or a leaf with ZS_LEAF_BIT */
} zs_facet_node;

/* Group 8 i + j stands for all facets under child j of node i. They lie within `radius` of the centre and
 * within `thickness` of the plane through it, and their normals lie within `spread` of its normal. */
typedef struct zs_facet_group {
    ZS_ALIGNED zs_vec centre;
    zs_vec normal;
    float radius, thickness, spread, unused;
} zs_facet_group;

/* The block begins with this. Node 0 is the root. */
typedef struct zs_facet_tree {
    zs_vec centre;
    double unit, per_unit; /* the length that is 1 in local coordinates, and its inverse */
    zs_vec lo, hi;         /* a box around the facets */
    double radius;         /* of a ball about 0 around them */
    double slack; /* The facets of a repaired mesh lie within this of a closed surface. Otherwise it is 0. */
    unsigned long long nodes, groups, leaves, facets; /* where each array starts, in bytes */
} zs_facet_tree;

#define ZS_TREE_ARRAY(tree, type, name) ((const type *)((const char *)(tree) + (tree)->name))

#endif

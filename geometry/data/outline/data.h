/* The block of an outline: this header, then its nodes, and then its edges. Shared with the kernels that
 * NVRTC compiles. */
#ifndef ZS_GEOMETRY_DATA_OUTLINE_DATA_H
#define ZS_GEOMETRY_DATA_OUTLINE_DATA_H

/* The edges of a ring follow each other, with the inside on their left. */
typedef struct zs_outline_edge {
    double from[2], to[2], along[2], length; /* `along` is a unit vector. */
    unsigned int ring;                       /* the index of its ring's first edge */
} zs_outline_edge;

/* The box around a run of edges. The first child of a node follows it, and `next` is the node after all its
 * descendants. The runs are in the order of the rings, which lets a ray skip a whole run: see body.inl. */
typedef struct zs_outline_node {
    double lo[2], hi[2];
    unsigned int first, count, next;
} zs_outline_node;

enum { ZS_OUTLINE_LEAF = 4, ZS_OUTLINE_DEPTH = 32 };

typedef struct zs_outline_data {
    unsigned int node_count, edge_count;
    unsigned long long serial; /* No other outline of this process has it, and it is not 0. */
    double size;               /* of the largest coordinate */
} zs_outline_data;

#define ZS_OUTLINE_NODES(data) ((const zs_outline_node *)((data) + 1))
#define ZS_OUTLINE_EDGES(data) ((const zs_outline_edge *)(ZS_OUTLINE_NODES(data) + (data)->node_count))

#endif

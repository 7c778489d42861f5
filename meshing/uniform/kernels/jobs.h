/* The arguments of the mesher's kernels. Pointers are to device memory. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_JOBS_H
#define ZS_MESHING_UNIFORM_KERNELS_JOBS_H

#include "engine/kernels/kernel.h"
#include "meshing/uniform/kernels/proof.h"
#include "meshing/uniform/kernels/share.h"

/* An item is a parent of the level. */
typedef struct zs_link_job {
    zs_tree_level level;
    const uint32_t *parent_links;
    uint32_t *links;
} zs_link_job;

/* An item is a block. sign_corners fills in the blocks' negative corners where a quick enclosure proves a
 * sign, and marks the other corners as doubtful. settle_corners then decides those. */
typedef struct zs_corner_job {
    zs_context context;
    zs_blocks blocks;
    const zs_tree *tree;
    bool own_only;      /* Only the corners that zs_wanted_corners names get signs. */
    uint32_t *doubtful; /* A mask of corners for each block. */
    uint8_t *any_doubt; /* It is set to 1 if any mask is not empty. */
} zs_corner_job;

/* An item is a block. So far, each block knows the signs only of the corners that it owns. */
typedef struct zs_share_job {
    zs_blocks blocks;
    const zs_tree *tree;
    uint32_t *negative;
} zs_share_job;

/* An item is a block. */
typedef struct zs_proof_job {
    zs_context context;
    zs_blocks blocks;
    zs_proof proof;
} zs_proof_job;

/* An item is a block. The first block of each group examines the whole group: see strays.h. */
typedef struct zs_stray_job {
    zs_context context;
    zs_blocks blocks;
    const zs_tree *tree;
    zs_proof proof;
    uint8_t *stray; /* For each block, a mask of cells. It must start at zero. */
} zs_stray_job;

/* An item is a block, which writes its triangles, and a site in the place of each of its vertices. */
typedef struct zs_emit_job {
    zs_blocks blocks;
    uint32_t *sites, *triangles;
    unsigned stride;         /* The distance from one site to the next, in uint32. */
    uint8_t *missing_vertex; /* It is set to 1 if a block needs a vertex that its neighbour lacks. */
} zs_emit_job;

/* An item is a vertex. The kernels that place vertices turn each site into its vertex, in place. */
typedef struct zs_vertex_job {
    zs_context context;
    zs_blocks blocks;
    double margin; /* The least distance of a vertex from its edge's ends, as a fraction of the edge. */
    double last_margin[3]; /* The same for the last edge along each axis, which the box may cut short. */
    bool doubles;          /* The vertices are f64. */
    uint32_t *vertices;
    uint8_t *undefined; /* Optional. For each vertex, whether f is undefined just outside it. */
    uint32_t *normals;  /* Optional. It gets the sites, for vertex_normals to turn into floats. */
} zs_vertex_job;

ZS_INLINE double zs_vertex_margin(const zs_vertex_job *job, zs_site site) {
    double margin = job->margin;
    SVNA_UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
        const bool is_last = (axis == site.along) & (site.corner[axis] == job->context.frame.last[axis]);
        margin = is_last ? job->last_margin[axis] : margin;
    }
    return margin;
}

ZS_INLINE unsigned zs_uint32_per_vertex(bool doubles) {
    return doubles ? 6 : 3;
}

ZS_INLINE uint32_t *zs_vertex_storage(const zs_vertex_job *job, uint64_t vertex) {
    return job->vertices + vertex * zs_uint32_per_vertex(job->doubles);
}

#endif

/* Visits the vertices of a surface on several threads, until none is due.
 *
 * Threads work on blocks of vertices that are close together on the surface. They leave alone the
 * vertices that two blocks share, and the blocks depend only on the mesh, so the result does too. */
#ifndef ZS_MESHING_ADAPTIVE_BLOCKS_H
#define ZS_MESHING_ADAPTIVE_BLOCKS_H

#include "meshing/adaptive/workers.h"
#include "meshing/edit/surface.h"

/* A vertex that is waiting is due in the next pass, so that triangles grow evenly. */
enum { ZS_SETTLED, ZS_DUE, ZS_WAITING };

#define ZS_SHARED UINT32_MAX

typedef struct zs_blocks_of_surface zs_vertex_blocks;

/* It may edit only triangles whose lists of corners it can change: those that have no shared vertex. */
typedef zs_status zs_vertex_visitor(void *context, int worker, const zs_star *star, int pass);

struct zs_blocks_of_surface {
    const zs_surface *surface;
    const zs_workers *workers;
    zs_vertex_visitor *visit;
    void *context;
    const bool *on_seam; /* for each vertex, or NULL */
    uint8_t *states;
    uint32_t *block_of; /* for each vertex, a block or ZS_SHARED */
    uint32_t *members;  /* the vertices that are not shared, block by block */
    uint32_t *starts;   /* where each block's members start */
};

/* The fields before `states` must be set. Blocks have about `least_size` vertices or more. Each round has
 * other blocks, and visits the vertices that the one before had to leave alone. The last of three or more has
 * a single block. If there is a seam, only the vertices on and next to it are due at first. */
zs_status zs_vertex_blocks_run(zs_vertex_blocks *blocks, uint32_t least_size, int rounds);

/* Takes the surface as one block, which shares its seam, and works on the calling thread. */
zs_status zs_vertex_blocks_run_alone(zs_vertex_blocks *blocks, int worker);

static inline bool zs_vertex_is_shared(const zs_vertex_blocks *blocks, uint32_t vertex) {
    return blocks->block_of[vertex] == ZS_SHARED;
}

static inline void zs_vertex_wake(const zs_vertex_blocks *blocks, uint32_t vertex, uint8_t state) {
    if (!zs_vertex_is_shared(blocks, vertex) && blocks->states[vertex] < state)
        blocks->states[vertex] = state;
}

/* Whether a collapse onto ring[i] changes only lists that the block owns. */
static inline bool zs_collapse_is_own(const zs_vertex_blocks *blocks, const zs_star *star, int i) {
    return !zs_vertex_is_shared(blocks, star->ring[i]) && !zs_vertex_is_shared(blocks, star->ring[i + 1]) &&
           !zs_vertex_is_shared(blocks, star->ring[(i ? i : star->count) - 1]);
}

/* Returns the index of the least cost and makes that cost infinite, or returns -1 if none is finite. */
static inline int zs_take_cheapest(double *costs, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (costs[i] < costs[best]) best = i;
    if (!(costs[best] < (double)INFINITY)) return -1;
    costs[best] = INFINITY;
    return best;
}

#endif

/* The coarsest grids, as networks of resistors on the host. A coarse node stands for the nodes of a block of
 * cells that are linked within that block. So two fins that come to share a block keep a node each, which a
 * grid could not give them. */
#ifndef ZS_SOLVER_NETWORK_H
#define ZS_SOLVER_NETWORK_H

#include "solver/kernels/bricks.h"

typedef struct zs_wire {
    uint32_t to, side;
    double link;
} zs_wire;

typedef struct zs_junction {
    uint32_t cell[3];
    uint32_t parent; /* ZS_NO_INDEX if it has no wires, so that smoothing solves it */
    double sinks[3], share;
} zs_junction;

/* One level, and through `coarser` the rest. */
typedef struct zs_network {
    uint32_t count;
    zs_junction *nodes;
    uint64_t *first; /* wire of each node, and once more for the end */
    zs_wire *wires;
    double *diagonals, *vectors; /* the second is room for ZS_NETWORK_VECTORS */
    struct zs_network *coarser;
    double *factor; /* of the last level: row i is how node i depends on later ones, after its pivot */
    int steps;      /* of conjugate gradients in a visit */
    /* Of the first level. */
    uint64_t *slots, slot_count;
    double *vector;  /* of the stage */
    uint32_t *parts; /* the first node of each node's connected part, or ZS_NO_INDEX if that has a sink */
} zs_network;

enum { ZS_NETWORK_VECTORS = 5 };

/* From a stage in host memory. Release *out with zs_network_destroy, on failure too. */
zs_status zs_network_create(zs_network **out, const zs_stage *stage, int dimension);
void zs_network_destroy(zs_network *network);

/* Turns `vector` from b into nearly the u that solves the stage's equations. */
zs_status zs_network_solve(zs_network *network);

#endif

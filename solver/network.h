/* The coarsest grids, as networks of resistors on the host. A coarse node merges only those nodes of a block
 * of cells that are linked within the block. So two fins in one block keep a node each, which a grid cannot
 * do. */
#ifndef ZS_SOLVER_NETWORK_H
#define ZS_SOLVER_NETWORK_H

#include "solver/kernels/bricks.h"

typedef struct zs_network_edge {
    uint32_t to, side;
    double link;
} zs_network_edge;

typedef struct zs_network_node {
    uint32_t cell[3];
    uint32_t parent; /* ZS_NO_INDEX if the node has no edges, since smoothing then solves it */
    double sinks[3], share;
} zs_network_node;

/* One level of the network. `coarser` leads to the rest. */
typedef struct zs_network {
    uint32_t count;
    zs_network_node *nodes;
    uint64_t *first; /* the index of each node's first edge, and then the number of edges */
    zs_network_edge *edges;
    double *diagonals, *vectors; /* the second has room for ZS_NETWORK_VECTORS vectors */
    struct zs_network *coarser;
    double *factor; /* last level only: row i holds node i's pivot, then its weights on later nodes */
    int steps;      /* conjugate gradient steps per visit */
    /* Only the first level has these: each node's slot, and a host copy of a vector of the grid. */
    uint64_t *slots, slot_count;
    double *vector;
    uint32_t *parts; /* the first node of each node's connected part, or ZS_NO_INDEX if that has a sink */
} zs_network;

enum { ZS_NETWORK_VECTORS = 5 };

/* The matrix must be in host memory. Release *out with zs_network_destroy, also on failure. */
zs_status zs_network_create(zs_network **out, const zs_brick_matrix *matrix, int dimension);
void zs_network_destroy(zs_network *network);

/* Replaces b in `vector` by an approximate solution u. */
zs_status zs_network_solve(zs_network *network);

#endif

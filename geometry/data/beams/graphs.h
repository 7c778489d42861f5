/* Turns beams into a graph's nodes, and such nodes into beams. Each call adds nodes, and returns the root of
 * the same function. A graph's own errors are passed on. */
#ifndef ZS_GEOMETRY_DATA_BEAMS_GRAPHS_H
#define ZS_GEOMETRY_DATA_BEAMS_GRAPHS_H

#include "geometry/data/beams/beams.h"

/* Below this many parts, pruning the tape is about as quick as an index. */
enum { ZS_FEWEST_INDEXED = 200 };

/* In unions.c: gives the spheres and capsules of each long union, or difference, to an item of beams. */
zs_node_id zs_graph_index_unions(zs_graph *graph, zs_node_id root);

/* The node, with the images of its operands in their place. */
static inline zs_node_id zs_graph_with_images(zs_graph *graph, zs_node_id id, const zs_node_id *image) {
    const zs_node node = graph->nodes[id];
    if (node.kind != ZS_NODE_OPERATION || !node.axes) return id;
    const zs_node_id in[3] = {image[node.in[0]], image[node.in[1]], image[node.in[2]]};
    if (in[0] == node.in[0] && in[1] == node.in[1] && in[2] == node.in[2]) return id;
    return zs_graph_reapply(graph, node.op, in, node.integer);
}

/* ---- pieces.c ---- */

/* A node whose value is `scale` times the distance to a hull, less the change of `radius` from `base`. */
typedef struct zs_piece {
    zs_hull hull;
    double scale, blur; /* See zs_beams_of_hulls. */
    zs_node_id radius;  /* A constant with parameters, or ZS_NO_NODE. */
    double base;
} zs_piece;

/* Whether the node, times the sign, is a sphere or a capsule in any position. */
bool zs_recognise_piece(const zs_graph *graph, zs_node_id id, double sign, zs_piece *piece);

/* The length of the gradient of a node that is affine in x, y and z, and 0 for any other. */
double zs_affine_steepness(const zs_graph *graph, zs_node_id id);

#endif

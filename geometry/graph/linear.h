/* Reads expressions as weighted sums, to recognise what is written in them. */
#ifndef ZS_GEOMETRY_GRAPH_LINEAR_H
#define ZS_GEOMETRY_GRAPH_LINEAR_H

#include "base/array.h"
#include "geometry/graph/graph.h"

/* Whether it is a constant that nothing can change, and is defined and known to about 40 bits. */
bool zs_node_is_known(const zs_node *node);

/* Whether it adds, subtracts, negates or scales what depends on an axis, with only known constants. */
bool zs_node_is_linear(const zs_graph *graph, const zs_node *node);

/* A node times a factor. It is an operand of `user`, unless it is the whole sum. */
typedef struct zs_term {
    zs_enclosure factor;
    zs_node_id node, user;
} zs_term;

/* A constant plus terms, among which a node may come more than once. All zero is empty. */
typedef struct zs_sum {
    zs_enclosure constant;
    ZS_ARRAY(zs_term) terms, waiting;
    uint64_t steps; /* counts the nodes that have been visited */
} zs_sum;

/* Adds factor times the node to the sum. It opens the linear nodes, except those that `closed` marks if it is
 * not NULL. Returns false if `steps` reaches most_steps, or if the graph fails. */
bool zs_sum_add(zs_sum *sum, zs_graph *graph, zs_node_id node, zs_enclosure factor, const uint8_t *closed,
                uint64_t most_steps);

/* Leaves no terms and a constant of 0. */
static inline void zs_sum_clear(zs_sum *sum) {
    sum->constant = zs_point(0);
    sum->terms.count = 0;
}

static inline void zs_sum_release(zs_sum *sum) {
    free(sum->terms.items);
    free(sum->waiting.items);
}

/* These are quick for the 0 and the 1 that most operands are. */
zs_enclosure zs_enclose_sum(zs_enclosure a, zs_enclosure b);
zs_enclosure zs_enclose_product(zs_enclosure a, zs_enclosure b);

#endif

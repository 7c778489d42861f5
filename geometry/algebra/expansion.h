/* Expressions multiplied out exactly: sums of rational multiples of products of atoms. An atom is a node that
 * is not a sum, a product, an integer power or a rational constant, or one whose expansion would be too
 * large.
 *
 * An expansion equals its expression wherever that is defined. */
#ifndef ZS_GEOMETRY_ALGEBRA_EXPANSION_H
#define ZS_GEOMETRY_ALGEBRA_EXPANSION_H

#include <gmp.h>

#include "geometry/graph/graph.h"

enum { ZS_MOST_FACTORS = 6 };

/* Atoms in falling order, each to a power other than 0. The factors past the last are all zero. */
typedef struct zs_monomial {
    struct {
        zs_node_id atom;
        int32_t power;
    } factors[ZS_MOST_FACTORS];
} zs_monomial;

typedef struct zs_summand {
    zs_monomial monomial;
    mpq_t coefficient; /* never 0 */
} zs_summand;

/* With no summands it is 0. */
typedef struct zs_expansion {
    uint32_t count;
    zs_summand summands[];
} zs_expansion;

typedef enum zs_atoms {
    /* The operands of an atom are expanded too, so that sin(x - y + y) and sin(x) are one atom. */
    ZS_ATOMS_NORMALISED,
    /* Atoms are left as they are. A rounding of u to an integer expands to u plus its own node, which there
     * stands for the amount that the rounding adds. */
    ZS_ATOMS_WITH_OFFSETS
} zs_atoms;

/* Start from {.graph = graph, .atoms = atoms}. It adds nodes to the graph, and fails through its status. */
typedef struct zs_expander {
    zs_graph *graph;
    zs_atoms atoms;
    zs_expansion **known; /* for each node, once it has been expanded */
    uint32_t room;
    uint64_t work; /* summands made so far. Past a limit, every further node is an atom. */
} zs_expander;

void zs_expander_release(zs_expander *expander);

/* Valid until the release. NULL only if the graph has failed. */
const zs_expansion *zs_expand(zs_expander *expander, zs_node_id node);

/* Equal expansions give the same node. */
zs_node_id zs_expansion_node(zs_graph *graph, const zs_expansion *expansion);

#endif

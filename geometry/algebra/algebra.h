/* Symbolic algebra on a graph. It shows that terms cancel exactly, which enclosures cannot. These calls add
 * nodes to the graph, and fail only through its status. */
#ifndef ZS_GEOMETRY_ALGEBRA_ALGEBRA_H
#define ZS_GEOMETRY_ALGEBRA_ALGEBRA_H

#include "geometry/graph/graph.h"

/* Larger graphs are left as they are. */
enum { ZS_MOST_ALGEBRA_NODES = 1 << 14 };

/* ---- fractions.c ---- */

/* The same function, with the terms whose poles meet other poles or zeros put over one denominator. */
zs_node_id zs_graph_join_fractions(zs_graph *graph, zs_node_id root);

/* ---- large_terms.c ---- */

static inline bool zs_node_is_root(const zs_node *node) {
    return zs_node_is(node, ZS_OP_SQRT) || zs_node_is(node, ZS_OP_HYPOT) || zs_node_is(node, ZS_OP_HYPOT3);
}

/* The square of a node. That of a square root or a length is written without the root. */
zs_node_id zs_graph_square(zs_graph *graph, zs_node_id id);

/* The same function, with other forms for the sums in which large constant terms or large roots cancel. It is
 * meant for coordinates up to that magnitude. */
zs_node_id zs_graph_cancel_large_terms(zs_graph *graph, zs_node_id root, double magnitude);

/* ---- plateaus.c ---- */

/* Whether a function of the axes is seen to be constant between its jumps. */
bool zs_graph_is_stepped(const zs_graph *graph, zs_node_id root);

/* The same function as `difference`, which is a - b in any form. Its enclosures are exactly 0 within those
 * regions on which the two can be shown to be equal. */
zs_node_id zs_graph_level_plateaus(zs_graph *graph, zs_node_id a, zs_node_id b, zs_node_id difference);

/* ---- remainders.c ---- */

/* The same function, with each sum such as x - floor(x) held to the bounds that its roundings leave it, and
 * with narrower ranges for the noise that is made of those. */
zs_node_id zs_graph_bound_remainders(zs_graph *graph, zs_node_id root);

/* ---- derivative.c. `variable` may be any node, and nodes that do not depend on it are constant. ---- */

zs_node_id zs_graph_substitute(zs_graph *graph, zs_node_id root, zs_node_id variable, zs_node_id value);

/* ZS_NO_NODE also if the variable passes through an operation with a kink or a jump. */
zs_node_id zs_graph_derivative(zs_graph *graph, zs_node_id root, zs_node_id variable);

/* ---- limits.c ---- */

enum { ZS_MOST_LIMITS = 8 };

/* The value a, undefined also where b is. */
zs_node_id zs_graph_defined_with(zs_graph *graph, zs_node_id a, zs_node_id b);

/* For each surface on which a quotient is 0 / 0, finds a function that is bounded beside that surface. The
 * function encloses the quotient on any box where its own enclosure has no flags. Returns how many were
 * found. */
int zs_graph_find_limits(zs_graph *graph, zs_node_id numerator, zs_node_id denominator,
                         zs_node_id limits[ZS_MOST_LIMITS]);

/* Returns a function that encloses the one under root, and has the same domain. Each difference such as g(x +
 * 1e-6) - g(x) is replaced by its Taylor expansion. */
zs_node_id zs_graph_expand_differences(zs_graph *graph, zs_node_id root);

#endif

/* Powers, roots and logarithms as formula text means them. They fail only through the graph's status. */
#ifndef ZS_GEOMETRY_READ_FORMULA_POWERS_H
#define ZS_GEOMETRY_READ_FORMULA_POWERS_H

#include "geometry/graph/graph.h"

/* It is exp(exponent) when the base is the constant e. An exponent that is written as a quotient of integers,
 * and has an odd denominator in lowest terms, takes the real root of a negative base. */
zs_node_id zs_text_power(zs_graph *graph, zs_node_id base, zs_node_id exponent);

zs_node_id zs_text_root(zs_graph *graph, zs_node_id degree, zs_node_id radicand);
zs_node_id zs_text_logarithm(zs_graph *graph, zs_node_id base, zs_node_id operand);

#endif

/* Recognises a node as the activation of a unit. */
#ifndef ZS_GEOMETRY_DATA_NETWORK_MATCH_H
#define ZS_GEOMETRY_DATA_NETWORK_MATCH_H

#include "geometry/graph/linear.h"

/* The node is shift + factor activation(phase + rate argument). */
typedef struct zs_unit_match {
    int activation;
    zs_node_id argument;
    zs_enclosure leak, phase, rate, factor;
    double shift;
} zs_unit_match;

bool zs_match_unit(zs_unit_match *match, const zs_graph *graph, zs_node_id id);

#endif

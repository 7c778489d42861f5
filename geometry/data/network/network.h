/* Neural networks on the host: see data.h. */
#ifndef ZS_GEOMETRY_DATA_NETWORK_NETWORK_H
#define ZS_GEOMETRY_DATA_NETWORK_NETWORK_H

#include "geometry/data/data.h"
#include "geometry/data/network/data.h"
#include "zerosieve/network.h"

#define ZS_MOST_NETWORK_NUMBER 1e20

extern const zs_data_kind zs_network_kind;

/* A unit, whose numbers need not be doubles. It has a weight for each input of its layer. */
typedef struct zs_unit {
    zs_enclosure bias, leak;
    const zs_enclosure *weights;
} zs_unit;

static inline int zs_padded_units(int count) {
    return (count + ZS_UNIT_GROUP - 1) / ZS_UNIT_GROUP * ZS_UNIT_GROUP;
}

/* Makes a network whose units are all unset. The layers need all but `at`, and the last is the output. */
zs_status zs_network_begin(zs_data **out, const zs_network_layer *layers, int count);

/* Sets one unit of a layer. Each must be set at most once, and the output last. */
void zs_network_set(zs_data *network, int layer, int index, const zs_unit *unit);

/* Returns the same function as root, with each large network in it as an item of data. */
zs_node_id zs_graph_gather_networks(zs_graph *graph, zs_node_id root);

#endif

/* Sums of blobs on the host: see data.h. */
#ifndef ZS_GEOMETRY_DATA_BLOBS_BLOBS_H
#define ZS_GEOMETRY_DATA_BLOBS_BLOBS_H

#include "geometry/data/data.h"
#include "zerosieve/blobs.h"

extern const zs_data_kind zs_blobs_kind;

/* A blob, whose numbers need not be doubles. */
typedef struct zs_blob {
    zs_enclosure centre[3], scale[3], weight;
} zs_blob;

/* Whether its numbers are within the limits of zerosieve/blobs.h, and are known to about 40 bits. */
bool zs_blob_is_usable(const zs_blob *blob);

/* Takes from 1 to ZS_MAX_BLOBS usable blobs. */
zs_status zs_blobs_build(zs_data **out, zs_blob_kernel kernel, const zs_blob *blobs, uint32_t count);

/* Returns the same function as root, with each long sum of blobs in it as an item of data. */
zs_node_id zs_graph_gather_blobs(zs_graph *graph, zs_node_id root);

#endif

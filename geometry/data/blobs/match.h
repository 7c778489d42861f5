/* Recognises one term of a sum as a blob. */
#ifndef ZS_GEOMETRY_DATA_BLOBS_MATCH_H
#define ZS_GEOMETRY_DATA_BLOBS_MATCH_H

#include "geometry/data/blobs/blobs.h"
#include "geometry/graph/linear.h"

/* A blob at coordinates that may be any expressions. They are in ascending order, and ZS_NO_NODE stands for a
 * coordinate that is 0. */
typedef struct zs_blob_match {
    zs_blob_kernel kernel;
    zs_node_id coordinates[3];
    zs_blob blob;
} zs_blob_match;

/* Returns whether the term is exactly a usable blob. The two sums are scratch. */
bool zs_match_blob(zs_blob_match *match, zs_graph *graph, zs_term term, zs_sum scratch[2]);

#endif

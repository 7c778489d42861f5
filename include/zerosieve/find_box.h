/* Finding a box for a model that came without one. docs/queries.md tells when it cannot. */
#ifndef ZEROSIEVE_FIND_BOX_H
#define ZEROSIEVE_FIND_BOX_H

#include "zerosieve/engine.h"

typedef enum zs_set {
    ZS_SET_SOLID = 0, /* f <= 0 */
    ZS_SET_ZEROS = 1  /* f = 0, which is bounded for 1 - x^2 - y^2 though the solid is not */
} zs_set;

/* Finds a box that is proven to hold the whole set strictly inside it, with parameters at their defaults.
 * dimension is 1, 2 or 3, or 0 for the model's. The box is usually within a few percent of the least one, and
 * suits zs_options. Its ends are the doubles nearest to short decimals, which also hold the set; those past
 * the dimension are 0. If the set is proven empty, *empty is true and the box is -1 to 1. empty may be NULL.
 *
 * ZS_LIMIT if no box was found, which does not prove that there is none. ZS_UNSUPPORTED for a direct
 * callback. */
ZS_API zs_status zs_find_box(const zs_model *model, int dimension, zs_set set, double lo[3], double hi[3],
                             bool *empty);

/* The same in the options' dimension, with their progress callback to cancel it. No other option counts. */
ZS_API zs_status zs_find_box_with(const zs_model *model, const zs_options *options, zs_set set, double lo[3],
                                  double hi[3], bool *empty);

#endif

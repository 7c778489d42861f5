/* The two stages of zs_find_box. The solid is where the tape is defined and not positive. */
#ifndef ZS_GEOMETRY_FIND_BOX_STAGES_H
#define ZS_GEOMETRY_FIND_BOX_STAGES_H

#include "geometry/find_box/evaluator.h"

typedef struct zs_extent {
    double lo[3], hi[3];
} zs_extent;

/* Finds a cube that holds the solid, of half-side 2^*start. If it finds none, `direction` is one in which the
 * proof failed. */
bool zs_find_bounding_cube(zs_sign_evaluator *e, int dimension, int *start, double direction[3]);

/* Shrinks *outer, which holds the solid, to a closed box that still does. *inner becomes the hull of the
 * points that were found in the solid. An empty box has lo > hi on every axis of the dimension. */
zs_status zs_shrink_box(zs_sign_evaluator *e, int dimension, zs_extent *outer, zs_extent *inner);

#endif

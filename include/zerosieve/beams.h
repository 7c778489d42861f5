/* Lattices of beams, and sets of balls, as shapes: see docs/lattices.md.
 *
 * A node is a ball, and a beam is the convex hull of its two nodes. The function is the least of their signed
 * distances. Use it with zs_data_at, and release *out with zs_data_destroy. On failure *out is NULL. */
#ifndef ZEROSIEVE_BEAMS_H
#define ZEROSIEVE_BEAMS_H

#include "zerosieve/core.h"
#include "zerosieve/data.h"

/* The most beams and lone balls in one zs_data. */
#define ZS_MAX_BEAMS 10000000

/* `nodes` has x, y and z for each node, and `radii` one number for each. `ends` has the indices of two nodes
 * for each beam, from 0, and may be NULL if there are no beams. A node that no beam uses is a ball by itself.
 * The arrays are copied.
 *
 * A `blend` above 0 fills the creases between beams that are within that distance, as zs_smooth_union does.
 * It does not depend on their order, and moves the surface by less than half of itself. */
ZS_API zs_status zs_beams_create(zs_data **out, const double *nodes, const double *radii, size_t node_count,
                                 const uint32_t *ends, size_t beam_count, double blend);

/* Takes the line segments of a file as beams of that radius, such as the `l` lines of an OBJ. If the file has
 * nothing but vertices, they are balls. */
ZS_API zs_status zs_beams_load(zs_data **out, const char *path, double radius, double blend);

#endif

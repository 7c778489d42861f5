/* Encodes the parts of a parent on which f and its gradient are enclosed. NVRTC compiles this header too. */
#ifndef ZS_ENGINE_KERNELS_PARTS_H
#define ZS_ENGINE_KERNELS_PARTS_H

#include "geometry/graph/ops.h"

/* A part has four bits for each axis, x lowest. Along that axis they select the upper child, the whole
 * parent, or the box's low or high face. With no bit set, the part spans the lower child. */
enum { ZS_PART_SECOND = 1, ZS_PART_WHOLE = 2, ZS_PART_LOW_FACE = 4, ZS_PART_HIGH_FACE = 8 };

typedef struct zs_part_bounds {
    zs_enclosure f;
    double lo[3], hi[3]; /* Bounds on the gradient. */
    double exact_range;  /* Copied from the zs_program that was run. */
} zs_part_bounds;

#endif

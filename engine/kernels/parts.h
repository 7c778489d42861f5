/* Parts of a parent, on which f and its gradient are enclosed. Shared with the kernels that NVRTC compiles.
 */
#ifndef ZS_ENGINE_KERNELS_PARTS_H
#define ZS_ENGINE_KERNELS_PARTS_H

#include "geometry/graph/ops.h"

/* A part has four bits for each axis, x lowest. With none of them it spans the first child there. The faces
 * are those of the box. */
enum { ZS_PART_SECOND = 1, ZS_PART_WHOLE = 2, ZS_PART_LOW_FACE = 4, ZS_PART_HIGH_FACE = 8 };

typedef struct zs_part_bounds {
    zs_enclosure f;
    double lo[3], hi[3]; /* of the gradient */
    double reach;        /* of the tape that was run: see zs_program */
} zs_part_bounds;

#endif

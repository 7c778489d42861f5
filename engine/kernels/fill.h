/* A cell's fill is the fraction of its volume in which f < 0. NVRTC compiles this header too. */
#ifndef ZS_ENGINE_KERNELS_FILL_H
#define ZS_ENGINE_KERNELS_FILL_H

#include "engine/kernels/lattice.h"

/* Fills are fixed-point integers, and ZS_FULL is that of a full cell. */
enum { ZS_FILL_BITS = 24, ZS_FULL = 1 << ZS_FILL_BITS };

typedef struct zs_fill {
    uint32_t lo, hi;
} zs_fill;

/* The box may cut the last cell along each axis. `part` is the fraction of its length in the box, to within
 * part_err, and the fill refers to that part only. Both are exact in the precision used. */
typedef struct zs_cuts {
    double part[3], part_err[3];
} zs_cuts;

#endif

/* A cell's fill: the fraction of it in which f < 0. Shared with the kernels that NVRTC compiles. */
#ifndef ZS_ENGINE_KERNELS_FILL_H
#define ZS_ENGINE_KERNELS_FILL_H

#include "engine/kernels/lattice.h"

/* Fills are whole numbers, and this is a full cell's. */
enum { ZS_FILL_BITS = 24, ZS_FULL = 1 << ZS_FILL_BITS };

typedef struct zs_fill {
    uint32_t lo, hi;
} zs_fill;

/* Where the box cuts the last cell along each axis: the first part of its length counts, from 0 to 1. Only
 * that part is then the cell. Both numbers are exact in the precision of the work. */
typedef struct zs_cuts {
    double part[3], part_err[3];
} zs_cuts;

#endif

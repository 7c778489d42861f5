/* What the kernel that classifies is told about its tiles, and about listing their children at once. */
#ifndef ZS_ENGINE_BACKEND_CUDA_KERNELS_LISTING_H
#define ZS_ENGINE_BACKEND_CUDA_KERNELS_LISTING_H

#include "engine/kernels/lattice.h"

enum { ZS_LONGEST_RUN = 256, ZS_LISTING_WARPS = 4 }; /* the second is the most in a block */

/* The shared memory that each warp needs. */
#define ZS_STAGE_BYTES(dimension) (ZS_LONGEST_RUN * (10 + (2u << (dimension))))

typedef struct zs_listing {
    unsigned run;       /* parents in a row that each warp takes: up to ZS_LONGEST_RUN, in steps of 32 */
    unsigned tiles;     /* in all the slices of the launch */
    uint64_t *children; /* NULL to classify only */
    uint64_t room;      /* a list that is longer is counted, and left incomplete */
    uint32_t *first;    /* may be NULL */
    uint64_t *status;   /* a counter at 0, then a word for each tile; see look_back.cu */
    unsigned launch;    /* from 1 to below 2^24, and higher than any in those words */
    uint64_t *total;
} zs_listing;

#endif

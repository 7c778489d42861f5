/* The arguments with which classify_list.cu divides parents into tiles and lists their children. */
#ifndef ZS_ENGINE_BACKEND_CUDA_KERNELS_LISTING_H
#define ZS_ENGINE_BACKEND_CUDA_KERNELS_LISTING_H

#include "engine/kernels/lattice.h"

enum { ZS_LONGEST_RUN = 256, ZS_LISTING_WARPS = 4 }; /* A block has at most that many warps. */

/* The shared memory that each warp needs. */
#define ZS_STAGE_BYTES(dimension) (ZS_LONGEST_RUN * (10 + (2u << (dimension))))

typedef struct zs_listing {
    unsigned run;       /* The consecutive parents per warp: a multiple of 32, up to ZS_LONGEST_RUN. */
    unsigned tiles;     /* The number of tiles in all slices of the launch. */
    uint64_t *children; /* It is NULL to classify only. */
    uint64_t room;      /* The capacity of `children`. A longer list is counted, but left incomplete. */
    uint32_t *first;    /* It gets the index of each parent's first child, and may be NULL. */
    uint64_t *status;   /* A tile counter that starts at 0, and then each tile's status: see look_back.cu. */
    unsigned launch;    /* The launch's number, from 1 to 2^24 - 1. It exceeds all those in `status`. */
    uint64_t *total;
} zs_listing;

#endif

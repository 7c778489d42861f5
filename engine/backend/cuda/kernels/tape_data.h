/* What a kernel that interprets a tape is told about it. */
#ifndef ZS_ENGINE_BACKEND_CUDA_KERNELS_TAPE_DATA_H
#define ZS_ENGINE_BACKEND_CUDA_KERNELS_TAPE_DATA_H

#include "engine/prune/regions.h"

typedef struct zs_tape_data {
    zs_program whole;
    const void *constants;
} zs_tape_data;

#endif

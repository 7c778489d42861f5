/* What a kernel that interprets a tape is told about it. */
#ifndef ZS_ENGINE_CUDA_KERNELS_TAPE_DATA_H
#define ZS_ENGINE_CUDA_KERNELS_TAPE_DATA_H

#include "geometry/ops.h"

typedef struct zs_tape_data {
    const zs_instruction *steps;
    const void *constants;
    unsigned int length, first_result, result_slot;
} zs_tape_data;

#endif

/* The data that the host writes into a kernel's constant memory. */
#ifndef ZS_ENGINE_BACKEND_CUDA_KERNELS_HOST_DATA_H
#define ZS_ENGINE_BACKEND_CUDA_KERNELS_HOST_DATA_H

#include "engine/prune/regions.h"

/* What an interpreter needs to run the whole tape. */
typedef struct zs_tape_data {
    zs_program whole;
    const void *constants;
} zs_tape_data;

/* A launch that would take too long, or need too many stack frames, is split into slices: ranges of its
 * blocks, which are launched one after another. This describes the current slice. */
typedef struct zs_slice {
    uint32_t first_block;
    uint32_t frame_bytes; /* The size of a large stack frame: see frames.h. */
    char *frames;         /* There is one for each thread of the slice. */
} zs_slice;

#ifdef __CUDACC_RTC__

__constant__ zs_slice zs_this_slice;

/* Both count from the start of the whole launch. */
ZS_INLINE unsigned zs_block_index() {
    return zs_this_slice.first_block + blockIdx.x;
}

ZS_INLINE uint64_t zs_thread_index() {
    return (uint64_t)zs_block_index() * blockDim.x + threadIdx.x;
}

/* Returns the large stack frame of a thread of this block. */
ZS_INLINE void *zs_large_frame(unsigned thread) {
    return zs_this_slice.frames + ((uint64_t)blockIdx.x * blockDim.x + thread) * zs_this_slice.frame_bytes;
}

#endif

#endif

/* The kernels of features that do not depend on f, which nvcc compiles with the library. */
#ifndef ZS_ENGINE_BACKEND_CUDA_COMPILED_H
#define ZS_ENGINE_BACKEND_CUDA_COMPILED_H

#include <cuda_runtime_api.h>

#include "engine/backend/launch.h"
#include "zerosieve/core.h"

/* A run of doubles is one 16-byte load. */
enum { ZS_CUDA_RUN_LENGTH = 2 };

/* A block of a plain kernel has this many threads, and gives one total. */
enum { ZS_PLAIN_THREADS = 256 };

/* One more plain kernel follows those of the list. */
enum { ZS_FOLD_KERNEL = ZS_PLAIN_COUNT };
typedef struct zs_fold_job {
    const zs_reduction *totals;
} zs_fold_job;

/* A kernel for cudaLaunchKernel. Its arguments are the job, the number of items and the room for the totals.
 */
ZS_LINKAGE const void *zs_plain_kernel(int kernel, int dimension);

/* Tuned kernels that stand in for plain ones. Each call queues work and returns a cudaError_t. */
ZS_LINKAGE int zs_tuned_count_blocks(cudaStream_t stream, const struct zs_blocks *blocks, unsigned tiles);
ZS_LINKAGE int zs_tuned_emit_blocks(cudaStream_t stream, const struct zs_emit_job *job);

#endif

/* The kernels that do not depend on f, which nvcc compiles with the library. */
#ifndef ZS_ENGINE_BACKEND_CUDA_COMPILED_H
#define ZS_ENGINE_BACKEND_CUDA_COMPILED_H

#include <cuda_runtime_api.h>

#include "engine/backend/launch.h"
#include "zerosieve/core.h"

/* The vector of doubles of a plain kernel is one 16-byte load. */
enum { ZS_CUDA_RUN_LENGTH = 2 };

/* A block of a plain kernel has this many threads, and gives one total. */
enum { ZS_PLAIN_THREADS = 256 };

/* The kernel that reduces the blocks' totals is numbered after the listed plain kernels. */
enum { ZS_FOLD_KERNEL = ZS_PLAIN_COUNT };
typedef struct zs_fold_job {
    const zs_reduction *totals;
} zs_fold_job;

/* Returns a kernel for cudaLaunchKernel, whose arguments are the job, the item count and the totals. */
ZS_LINKAGE const void *zs_plain_kernel(int kernel, int dimension);

/* These tuned kernels replace plain ones. Each call queues work and returns a cudaError_t. */
ZS_LINKAGE int zs_tuned_count_blocks(cudaStream_t stream, const struct zs_blocks *blocks, unsigned tiles);
ZS_LINKAGE int zs_tuned_emit_blocks(cudaStream_t stream, const struct zs_emit_job *job);

/* ---- compact.cu: prefix sums and stream compaction. Each call returns a cudaError_t. ---- */

/* Loads these kernels, which also checks that the GPU can run them. */
ZS_LINKAGE int zs_compact_load(void);

/* Writes the number of children before each group of 32 masks, and then the total. As in CUB, a call without
 * scratch only sets *scratch_size. */
ZS_LINKAGE int zs_compact_scan(cudaStream_t stream, const uint8_t *masks, uint64_t count, uint64_t *starts,
                               void *scratch, size_t *scratch_size);

/* Implements the `scan` of zs_backend_ops, with scratch handled in the same way. */
ZS_LINKAGE int zs_compact_scan_triples(cudaStream_t stream, void *entries, uint64_t count, void *scratch,
                                       size_t *scratch_size);

/* Lists the children. `first` may be NULL. */
ZS_LINKAGE int zs_compact_expand(cudaStream_t stream, const uint64_t *parents, const uint8_t *masks,
                                 uint64_t count, const uint64_t *starts, int dimension, uint64_t *children,
                                 uint32_t *first);

/* Does zs_compact_scan and zs_compact_expand in one launch, for 1 to ZS_SHORT_LIST parents. */
enum { ZS_SHORT_LIST = 1 << 17 };
ZS_LINKAGE int zs_compact_short(cudaStream_t stream, const uint64_t *parents, const uint8_t *masks,
                                unsigned count, int dimension, uint64_t *children, uint32_t *first,
                                uint64_t *total);

ZS_LINKAGE int zs_compact_digest(cudaStream_t stream, const uint64_t *cells, uint64_t count, uint64_t *digest,
                                 void *scratch, size_t *scratch_size);

#endif

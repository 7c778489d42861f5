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

/* ---- compact.cu: prefix sums and stream compaction. Each call returns a cudaError_t. ---- */

/* Checks that the card can run these kernels, and gets their loading over with. */
ZS_LINKAGE int zs_compact_load(void);

/* For each group of 32 masks, and once more for the end: how many children come before it. As with CUB, a
 * call without scratch only sets *scratch_size. */
ZS_LINKAGE int zs_compact_scan(cudaStream_t stream, const uint8_t *masks, uint64_t count, uint64_t *starts,
                               void *scratch, size_t *scratch_size);

/* The `scan` of zs_backend_ops, with scratch in the same way. */
ZS_LINKAGE int zs_compact_scan_triples(cudaStream_t stream, void *entries, uint64_t count, void *scratch,
                                       size_t *scratch_size);

/* Lists the children; first may be NULL. */
ZS_LINKAGE int zs_compact_expand(cudaStream_t stream, const uint64_t *parents, const uint8_t *masks,
                                 uint64_t count, const uint64_t *starts, int dimension, uint64_t *children,
                                 uint32_t *first);

/* zs_compact_scan and zs_compact_expand at once, for 1 to ZS_SHORT_LIST parents. */
enum { ZS_SHORT_LIST = 1 << 17 };
ZS_LINKAGE int zs_compact_short(cudaStream_t stream, const uint64_t *parents, const uint8_t *masks,
                                unsigned count, int dimension, uint64_t *children, uint32_t *first,
                                uint64_t *total);

ZS_LINKAGE int zs_compact_digest(cudaStream_t stream, const uint64_t *cells, uint64_t count, uint64_t *digest,
                                 void *scratch, size_t *scratch_size);

#endif

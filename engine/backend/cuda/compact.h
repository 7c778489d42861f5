/* The engine's kernels that do not depend on f. Each call queues work and returns a cudaError_t. */
#ifndef ZS_ENGINE_BACKEND_CUDA_COMPACT_H
#define ZS_ENGINE_BACKEND_CUDA_COMPACT_H

#include <cuda_runtime_api.h>

#include "zerosieve/core.h"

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

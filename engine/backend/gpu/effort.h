/* Limits the time and the scratch memory of a launch on a GPU. */
#ifndef ZS_ENGINE_BACKEND_GPU_EFFORT_H
#define ZS_ENGINE_BACKEND_GPU_EFFORT_H

#include "engine/backend/gpu/layout.h"

/* What is known of a GPU's size. */
typedef struct zs_gpu_size {
    int multiprocessors;
    int f64_slowdown;      /* The ratio of f32 throughput to f64 throughput. */
    uint64_t spare_memory; /* A quarter of the free memory at the first call of zs_frames_room; 0 before. */
} zs_gpu_size;

/* How a kernel evaluates f. */
typedef struct zs_evaluation {
    zs_method method;
    zs_layout layout;
    int side; /* The points along each axis that a thread takes at once. */
} zs_evaluation;

/* The work of each thread of a launch, from which the launch's duration is estimated. */
typedef struct zs_effort {
    unsigned runs;      /* How often it is likely to run a tape. It may be 0 only if it never does. */
    zs_regions regions; /* The pruned tapes that it runs, if any. */
} zs_effort;

/* ---- watchdog.c ---- */

/* Returns how many threads a slice may have and still finish well before a display's watchdog fires. */
uint64_t zs_threads_per_slice(const zs_backend *backend, const zs_gpu_size *gpu, zs_evaluation how,
                              zs_effort effort);

/* The same for the cells of a pruning job that runs in `blocks` blocks. The result is at least 1. */
uint64_t zs_cells_per_slice(const zs_backend *backend, const zs_gpu_size *gpu, zs_evaluation how,
                            const zs_prune_job *job, uint64_t blocks);

/* ---- scratch.c ---- */

/* Returns the memory budget for a launch's large stack frames. A single block may exceed it. */
uint64_t zs_frames_room(zs_backend *backend, zs_gpu_size *gpu);

/* Whether enough frames of that size fit in memory to make the GPU worth using. */
bool zs_has_room_for_frames(zs_backend *backend, zs_gpu_size *gpu, uint64_t bytes);

/* The budget for the pruner's scratch memory. */
uint64_t zs_pruner_room(const zs_backend *backend);

/* Takes scratch memory for up to *blocks blocks of `each` bytes, within `room` unless one block needs more.
 * It lowers *blocks to the number that fit. The caller gives *scratch back. */
zs_status zs_scratch_take(zs_backend *backend, uint64_t room, uint64_t each, uint64_t *blocks,
                          zs_buffer *scratch);

#endif

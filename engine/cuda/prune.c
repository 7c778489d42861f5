/* Launching the kernel that prunes. */
#include "base/error.h"
#include "engine/cuda/gpu.h"

enum { MOST_SCRATCH = 1 << 27, MOST_BLOCKS = 1 << 16 };

/* A wave is seldom more than a quarter of its tape. Threads may stand idle while the card has them to spare.
 */
static unsigned team_size(const zs_prune_job *job) {
    unsigned threads = 32;
    while (threads < 1024 && threads * (job->count * threads > 1u << 16 ? 8 : 2) < job->longest) threads *= 2;
    return threads;
}

zs_status zs_cuda_prune(zs_backend *backend, zs_precision precision, const zs_prune_job *job) {
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_prune_file, zs_pruning_method(precision), &kernel));
    const uint64_t size = zs_prune_scratch(job->longest, precision == ZS_PRECISION_F64);
    zs_launch shape = {job->count < MOST_BLOCKS ? job->count : MOST_BLOCKS, team_size(job), (unsigned)size};
    zs_buffer scratch = {0};
    if (size > kernel->most_shared) {
        /* One size where it can be, so that every level uses the same buffer. */
        const uint64_t usual = backend->memory.cap && backend->memory.cap / 8 < MOST_SCRATCH
                                   ? backend->memory.cap / 8
                                   : MOST_SCRATCH;
        const uint64_t needed = shape.blocks * size, room = needed < usual / 8 ? needed
                                                            : size > usual     ? size
                                                                               : usual;
        shape.blocks = shape.blocks < room / size ? shape.blocks : room / size, shape.shared = 0;
        ZS_TRY(zs_memory_take(backend, room, 1, &scratch));
    }
    const zs_status status =
        zs_kernel_launch_as(backend, kernel, shape, (const void *const[]){job, &scratch.data});
    zs_memory_give(backend, &scratch);
    return status;
}

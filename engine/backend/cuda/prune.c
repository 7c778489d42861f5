/* Launches the kernel that prunes tapes. */
#include "base/error.h"
#include "engine/backend/cuda/gpu.h"

enum { MOST_BLOCKS = 1 << 16 };

/* Returns the threads per block. A wave of independent instructions is seldom more than a quarter of its
 * tape, but idle threads cost nothing while the GPU has threads to spare. */
static unsigned threads_per_block(const zs_prune_job *job) {
    unsigned threads = 32;
    while (threads < 1024 && threads * (job->count * threads > 1u << 16 ? 8 : 2) < job->longest) threads *= 2;
    return threads;
}

zs_status zs_cuda_prune(zs_backend *backend, zs_precision precision, const zs_prune_job *job) {
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_prune_file, zs_pruning_method(precision), &kernel));
    const uint64_t size = zs_prune_scratch(job->longest, precision == ZS_PRECISION_F64);
    zs_launch_shape shape = {job->count < MOST_BLOCKS ? job->count : MOST_BLOCKS, threads_per_block(job),
                             (unsigned)size};
    zs_buffer scratch = {0};
    if (size > kernel->most_shared) {
        shape.shared = 0;
        ZS_TRY(zs_scratch_take(backend, zs_pruner_room(backend), size, &shape.blocks, &scratch));
    }
    /* Each block loops over cells, so the job is sliced by cells and not by blocks. */
    const uint64_t slice =
        zs_cells_per_slice(backend, &zs_cuda_of(backend)->size, zs_evaluation_of(kernel), job, shape.blocks);
    zs_status status = ZS_OK;
    for (uint64_t first = 0; first < job->count && status == ZS_OK; first += slice) {
        const uint64_t end = job->count - first < slice ? job->count : first + slice;
        status = zs_kernel_launch_as(backend, kernel, shape, (zs_effort){0},
                                     (const void *const[]){job, &first, &end, &scratch.data});
    }
    zs_memory_give(backend, &scratch);
    return status;
}

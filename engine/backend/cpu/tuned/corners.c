/* Replaces sign_corners when all 27 corners of each block are wanted. The interpreter evaluates them as one
 * stencil, which computes their shared terms only once. */
#include "base/error.h"
#include "engine/backend/cpu/cpu.h"
#include "meshing/uniform/kernels/jobs.h"

typedef struct work {
    zs_host_job cpu;
    const zs_corner_job *job;
} work;

static void sign_range(void *context, uint64_t begin, uint64_t end, int worker) {
    const work *w = context;
    const zs_corner_job *job = w->job;
    const zs_evaluator evaluator = zs_host_evaluator(&w->cpu, worker);
    w->cpu.interpreter->corners(&evaluator, &job->context.frame, job->blocks.keys + begin, end - begin,
                                job->blocks.negative + begin, job->doubtful + begin);
    uint32_t doubtful = 0;
    for (uint64_t block = begin; block < end; block++) doubtful |= job->doubtful[block];
    if (doubtful) zs_store_shared_byte(job->any_doubt, 1);
}

zs_status zs_cpu_sign_all_corners(zs_backend *backend, const zs_launch *launch) {
    work w = {.job = launch->job};
    ZS_TRY(zs_host_prepare(backend, launch->method, &w.cpu));
    return zs_host_run(backend, launch->items, zs_host_grain(backend, 3), sign_range, &w);
}

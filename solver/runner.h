/* Runs the solver's kernels on a back end, and owns its buffers there. After a failure, further calls do
 * nothing and return NULL or zeros, so one check of `status` is enough before the host relies on a result. */
#ifndef ZS_SOLVER_RUNNER_H
#define ZS_SOLVER_RUNNER_H

#include "base/array.h"
#include "engine/backend/backend.h"
#include "solver/kernels/jobs.h"

typedef struct zs_runner {
    zs_backend *backend;
    int dimension;
    zs_status status;
    ZS_ARRAY(zs_buffer) buffers;
} zs_runner;

/* All these need ZS_BACKEND_SCOPE. Release the runner also after a failure. */
void zs_runner_release(zs_runner *runner);

/* Device memory, which the runner owns until it is given back or detached. */
void *zs_runner_take(zs_runner *runner, uint64_t count, size_t item_size);
void zs_runner_give(zs_runner *runner, const void *data);
zs_buffer zs_runner_detach(zs_runner *runner, const void *data);

/* Takes device memory and fills it with a copy of the host's items. */
void *zs_runner_send(zs_runner *runner, const void *host, uint64_t count, size_t item_size);

void zs_runner_upload(zs_runner *runner, void *to, const void *host, size_t bytes);
void zs_runner_download(zs_runner *runner, void *host, const void *from, size_t bytes);

/* Returns a copy of device memory on the host, which the caller frees. */
void *zs_runner_fetch(zs_runner *runner, const void *from, uint64_t count, size_t item_size);

/* Unless the kernel reduces, the work may still be running when this returns. */
zs_reduction zs_runner_launch(zs_runner *runner, zs_launch launch);

/* Declares zs_run_relax(runner, &job, items) and so on, for every kernel. */
#define ZS_DECLARE_RUN(name, type, traits)                                                                   \
    static inline zs_reduction zs_run_##name(zs_runner *runner, const type *job, uint64_t items) {           \
        return zs_runner_launch(runner, (zs_launch){ZS_JOB(name, job), .items = items});                     \
    }
ZS_SOLVER_KERNELS(ZS_DECLARE_RUN)
#undef ZS_DECLARE_RUN

static inline uint64_t zs_slots_in(const zs_runner *runner, uint32_t bricks) {
    return (uint64_t)bricks * (uint64_t)zs_brick_cells(runner->dimension);
}

/* Sets `count` doubles, which must be a multiple of the back end's run length. */
void zs_runner_fill(zs_runner *runner, double *to, uint64_t count, double value);

/* A vector of zeros for so many bricks. */
double *zs_runner_vector(zs_runner *runner, uint32_t bricks);

#endif

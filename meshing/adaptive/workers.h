/* Runs tasks that can fail on the host's threads, whatever the engine's device is. */
#ifndef ZS_MESHING_ADAPTIVE_WORKERS_H
#define ZS_MESHING_ADAPTIVE_WORKERS_H

#include "base/pool.h"

typedef struct zs_workers {
    zs_pool *pool;
    int count;
} zs_workers;

typedef zs_status zs_fallible_task(void *context, uint32_t task, int worker);

/* After a failure, or if zs_heartbeat cancels, some tasks have not been run. A task's message reaches the
 * calling thread. */
zs_status zs_workers_run(const zs_workers *workers, zs_fallible_task *task, void *context, uint32_t count);

#endif

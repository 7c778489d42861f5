/* Worker threads. Tasks write to places fixed by their number, so no result depends on who ran them. */
#ifndef ZS_BASE_POOL_H
#define ZS_BASE_POOL_H

#include "zerosieve/core.h"

typedef struct zs_pool zs_pool;

/* worker is below the pool's thread count; the caller is worker 0. */
typedef void (*zs_task)(void *context, uint64_t task, int worker);

/* Threads start when there is first work for them; if the system refuses some, the rest do it. NULL when
 * out of memory. */
zs_pool *zs_pool_create(int threads);
void zs_pool_destroy(zs_pool *pool);

/* Runs tasks 0 to count - 1, and returns when all are done. */
void zs_pool_run(zs_pool *pool, zs_task task, void *context, uint64_t count);

#endif

#include "meshing/adaptive/workers.h"

#include <stdatomic.h>
#include <stdio.h>

#include "base/error.h"
#include "base/heartbeat.h"

typedef struct run {
    zs_fallible_task *task;
    void *context;
    atomic_bool has_failed;
    zs_status status; /* This and the message are those of the first failure. */
    char message[256];
} run;

static void run_one(void *context, uint64_t task, int worker) {
    run *r = context;
    if (r->has_failed) return;
    zs_status status = r->task(r->context, (uint32_t)task, worker);
    if (status == ZS_OK && worker == 0) status = zs_heartbeat();
    if (status == ZS_OK || atomic_exchange(&r->has_failed, true)) return;
    r->status = status;
    (void)snprintf(r->message, sizeof r->message, "%s", zs_error_message());
}

zs_status zs_workers_run(const zs_workers *workers, zs_fallible_task *task, void *context, uint32_t count) {
    run r = {task, context, false, ZS_OK, ""};
    zs_pool_run(workers->pool, run_one, &r, count);
    return r.status == ZS_OK ? ZS_OK : ZS_FAIL(r.status, "%s", r.message);
}

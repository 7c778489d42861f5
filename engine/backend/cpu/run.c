/* Loops that the caller can cancel. */
#include <stdatomic.h>

#include "base/heartbeat.h"
#include "engine/backend/cpu/cpu.h"

typedef struct loop {
    zs_range_task body;
    void *context;
    atomic_bool cancelled;
} loop;

static void run_unless_cancelled(void *context, uint64_t begin, uint64_t end, int worker) {
    loop *l = context;
    if (atomic_load_explicit(&l->cancelled, memory_order_relaxed)) return;
    l->body(l->context, begin, end, worker);
    if (worker == 0 && zs_heartbeat() != ZS_OK) l->cancelled = true;
}

zs_status zs_cpu_run(zs_backend *backend, uint64_t count, uint64_t piece, zs_range_task body, void *context) {
    loop l = {body, context, false};
    zs_cpu_for(backend, count, piece, run_unless_cancelled, &l);
    return l.cancelled ? ZS_CANCELLED : ZS_OK;
}

/* Runs plain kernels on the host's threads. */
#include "base/error.h"
#include "engine/backend/cpu/cpu.h"

/* An AVX2 clone passes vectors by a different ABI than the rest of this file, so it must not call a function
 * that takes or returns one. That is guaranteed only where inlining is forced. */
#if !defined(__OPTIMIZE__) || defined(SVNA_NO_FORCED_INLINE)
#undef ZS_CLONED
#define ZS_CLONED
#endif

enum { RUN = ZS_CPU_RUN_LENGTH };
#define LANES(a, b, c, d) a, b, c, d
typedef double run __attribute__((vector_size(RUN * sizeof(double))));

typedef int64_t mask __attribute__((vector_size(sizeof(run))));

ZS_INLINE run if_positive(run test, run a, run b) {
    const mask positive = (mask)(test > 0);
    return (run)((positive & (mask)a) | (~positive & (mask)b));
}

/* The hardware prefetcher does not predict the jump from one half of a brick to the next. */
ZS_INLINE void fetch_soon(const double *at, int ahead) {
    __builtin_prefetch(at + ahead);
}

#include "engine/backend/plain_bodies.inl"

typedef struct work {
    const void *job;
    int dimension;
    uint64_t grain;
    zs_reduction *totals; /* There is one for each range of items. */
} work;

/* The job is copied, so that the compiler knows that no store changes it. */
#define DEFINE_RANGE_TASK(name, type, traits)                                                                \
    ZS_CLONED static void name##_range(void *context, uint64_t begin, uint64_t end, ZS_UNUSED int worker) {  \
        const work *w = context;                                                                             \
        const type job = *(const type *)w->job;                                                              \
        zs_reduction total = zs_reduction_empty();                                                           \
        if ((traits)&ZS_BY_DIMENSION && w->dimension == 2)                                                   \
            for (uint64_t item = begin; item < end; item++) zs_kernel_##name(&job, 2, item, &total);         \
        else                                                                                                 \
            for (uint64_t item = begin; item < end; item++) zs_kernel_##name(&job, 3, item, &total);         \
        if ((traits)&ZS_REDUCES) w->totals[begin / w->grain] = total;                                        \
    }
ZS_PLAIN_KERNELS(DEFINE_RANGE_TASK)

zs_status zs_cpu_launch_plain(zs_backend *backend, const zs_launch *launch) {
#define RANGE_TASK_OF(name, type, traits) name##_range,
    static const zs_range_task range_tasks[] = {ZS_PLAIN_KERNELS(RANGE_TASK_OF)};
    work w = {launch->job, backend->dimension, zs_launch_grain(launch), NULL};
    const uint64_t count = launch->total ? (launch->items + w.grain - 1) / w.grain : 0;
    zs_buffer totals = {0};
    if (count) ZS_TRY(zs_memory_take(backend, count, sizeof(zs_reduction), &totals));
    w.totals = totals.data;
    const zs_status status = zs_host_run(backend, launch->items, w.grain, range_tasks[launch->kernel], &w);
    for (uint64_t i = 0; i < count && status == ZS_OK; i++) zs_reduction_add(launch->total, w.totals[i]);
    zs_memory_give(backend, &totals);
    return status;
}

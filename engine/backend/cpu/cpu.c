/* The CPU back end's table of operations. */
#include "engine/backend/cpu/cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/os/host.h"
#include "meshing/uniform/kernels/jobs.h"

typedef struct prune_work {
    zs_host_job job;
    zs_pruner *pruner;
    const zs_prune_job *cells;
    bool is_f64;
} prune_work;

static void prune_range(void *context, uint64_t begin, uint64_t end, int worker) {
    const prune_work *w = context;
    const zs_evaluator evaluator = zs_host_evaluator(&w->job, worker);
    w->pruner(w->cells, &evaluator, w->is_f64, begin, end);
}

static zs_status prune(zs_backend *backend, zs_precision precision, const zs_prune_job *job) {
    zs_cpu *cpu = (zs_cpu *)backend;
    prune_work work = {.pruner = cpu->set->pruner, .cells = job, .is_f64 = precision == ZS_PRECISION_F64};
    ZS_TRY(zs_host_prepare(backend, zs_pruning_method(precision), &work.job));
    ZS_TRY(zs_cpu_make_room(cpu, zs_prune_scratch(job->longest, work.is_f64), &work.job.stride));
    work.job.first.slots = cpu->slots;
    return zs_host_run(backend, job->count, 4096 / (job->longest + 16) + 1, prune_range, &work);
}

static void destroy(zs_backend *backend) {
    zs_cpu *cpu = (zs_cpu *)backend;
    zs_pool_destroy(cpu->pool);
    free(cpu->slots);
    free(cpu);
}

static void nothing_to_switch(ZS_UNUSED zs_backend *backend) {}

static void *allocate(ZS_UNUSED zs_backend *backend, size_t bytes) {
    return zs_host_allocate(bytes);
}

static void release(ZS_UNUSED zs_backend *backend, void *data) {
    free(data);
}

static zs_status copy(ZS_UNUSED zs_backend *backend, void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
    return ZS_OK;
}

static zs_status fill(ZS_UNUSED zs_backend *backend, void *to, uint8_t value, size_t bytes) {
    memset(to, value, bytes);
    return ZS_OK;
}

/* A third is held back for arrays that are allocated but whose pages have not been touched yet. */
static uint64_t free_memory(ZS_UNUSED zs_backend *backend) {
    return zs_host_free_memory() / 3 * 2;
}

static zs_cpu_launcher *tuned_launcher_for(const zs_launch *launch) {
    switch (launch->kernel) {
    case ZS_KERNEL_sign_corners:
        return ((const zs_corner_job *)launch->job)->own_only ? NULL : zs_cpu_sign_all_corners;
    case ZS_KERNEL_interpolate_vertices:
    case ZS_KERNEL_search_vertices:
    case ZS_KERNEL_vertex_normals: return zs_cpu_place_vertices;
    default: return NULL;
    }
}

static zs_status launch(zs_backend *backend, const zs_launch *what) {
    if (zs_kernel_is_plain(what->kernel)) return zs_cpu_launch_plain(backend, what);
    zs_cpu_launcher *tuned = backend->tuned ? tuned_launcher_for(what) : NULL;
    if (tuned) return tuned(backend, what);
    const bool in_f32 = what->method.precision == ZS_PRECISION_F32;
    return in_f32 ? zs_cpu_launch_f32(backend, what) : zs_cpu_launch_f64(backend, what);
}

static zs_status scan(ZS_UNUSED zs_backend *backend, void *entries, uint64_t count) {
    uint64_t sums[3] = {0}, *words = entries;
    for (uint64_t i = 0; i < 3 * count; i++) {
        const uint64_t own = words[i];
        words[i] = sums[i % 3];
        sums[i % 3] += own;
    }
    return ZS_OK;
}

/* The CPU finishes all work before a call returns. */
static zs_status nothing_queued(ZS_UNUSED zs_backend *backend) {
    return ZS_OK;
}

static zs_status nothing_to_await(ZS_UNUSED zs_backend *backend, ZS_UNUSED zs_backend *other) {
    return ZS_OK;
}

zs_status zs_cpu_create(zs_backend **out, const zs_options *options) {
    static const zs_backend_ops ops = {.destroy = destroy,
                                       .enter = nothing_to_switch,
                                       .leave = nothing_to_switch,
                                       .allocate = allocate,
                                       .release = release,
                                       .upload = copy,
                                       .download = copy,
                                       .fill = fill,
                                       .free_memory = free_memory,
                                       .launch = launch,
                                       .scan = scan,
                                       .mark = nothing_queued,
                                       .await = nothing_to_await,
                                       .finish = nothing_queued,
                                       .classify = zs_cpu_classify,
                                       .expand = zs_cpu_expand,
                                       .digest = zs_cpu_digest,
                                       .enclose = zs_cpu_enclose,
                                       .prune = prune};
    const zs_instruction_set *set = NULL;
    ZS_TRY(zs_instruction_set_choose(&set));
    const int threads = options->threads ? options->threads : zs_host_cores();
    zs_cpu *cpu = calloc(1, sizeof *cpu);
    if (cpu) cpu->pool = zs_pool_create(threads);
    if (!cpu || !cpu->pool) {
        free(cpu);
        return ZS_FAIL_MEMORY();
    }
    cpu->set = set;
    cpu->base.ops = &ops;
    cpu->base.threads = threads;
    cpu->base.can =
        (zs_capabilities){.host_memory = true, .workers = threads, .run_length = ZS_CPU_RUN_LENGTH};
    cpu->base.batch_cost = (uint64_t)threads << 27;
    (void)snprintf(cpu->base.name, sizeof cpu->base.name, "%s, %d thread%s", set->name, threads,
                   threads == 1 ? "" : "s");
    *out = &cpu->base;
    return ZS_OK;
}

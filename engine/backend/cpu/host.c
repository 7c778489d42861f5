/* Prepares the SIMD interpreter for the host's threads, and runs parallel loops on them. */
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "engine/backend/cpu/cpu.h"

zs_status zs_cpu_make_room(zs_cpu *cpu, size_t bytes, size_t *stride) {
    *stride = (bytes + 127) / 128 * 128;
    const size_t size = *stride * (size_t)cpu->base.threads;
    if (size <= cpu->slots_size) return ZS_OK;
    free(cpu->slots);
    cpu->slots = zs_host_allocate(size);
    cpu->slots_size = cpu->slots ? size : 0;
    return cpu->slots ? ZS_OK : ZS_FAIL_MEMORY();
}

zs_status zs_host_prepare(zs_backend *backend, zs_method method, zs_host_job *job) {
    zs_cpu *cpu = (zs_cpu *)backend;
    if (zs_is_double_word(method.precision))
        return ZS_FAIL(ZS_UNSUPPORTED, "this work is not supported in double words");
    if (!cpu->points.side) {
        zs_stencil_init(&cpu->children, 2, backend->dimension, ZS_STENCIL_ROOM);
        zs_stencil_init(&cpu->corners, 3, backend->dimension, ZS_STENCIL_ROOM);
        zs_stencil_init(&cpu->points, 1, backend->dimension, ZS_STENCIL_ROOM);
    }
    const zs_tape *tape = zs_backend_tape(backend, method);
    const int variant = method.kind >= ZS_KIND_SLOPE            ? ZS_VARIANT_GRADIENTS
                        : method.aa                             ? ZS_VARIANT_AA
                        : method.rounding == ZS_ROUNDING_IGNORE ? ZS_VARIANT_IGNORE_ROUNDING
                                                                : ZS_VARIANT_RIGOROUS;
    const zs_interpreter *interpreter =
        &cpu->set->interpreters[method.precision == ZS_PRECISION_F64][variant][method.kind];
    /* The slots are the three axes, the tape's own, and one for a constant or a direct callback's result. */
    const size_t bytes =
        (4 + (size_t)(method.slots ? method.slots : tape->slots)) * ZS_SLOT_STRIDE * interpreter->number_size;
    ZS_TRY(zs_cpu_make_room(cpu, bytes, &job->stride));
    *job = (zs_host_job){interpreter,
                         {zs_tape_program(tape, tape->steps), backend->model->direct,
                          zs_backend_constants(backend, method.precision), backend->dimension, &cpu->children,
                          &cpu->corners, &cpu->points, cpu->slots, backend->items},
                         job->stride};
    return ZS_OK;
}

typedef struct loop {
    uint64_t count, grain;
    zs_range_task body;
    void *context;
    bool cancellable;
    atomic_bool cancelled;
} loop;

static void run_range(void *context, uint64_t task, int worker) {
    loop *l = context;
    if (atomic_load_explicit(&l->cancelled, memory_order_relaxed)) return;
    const uint64_t begin = task * l->grain;
    l->body(l->context, begin, l->count - begin < l->grain ? l->count : begin + l->grain, worker);
    if (l->cancellable && worker == 0 && zs_heartbeat() != ZS_OK) l->cancelled = true;
}

void zs_host_for(zs_backend *backend, uint64_t count, uint64_t grain, zs_range_task body, void *context) {
    loop l = {count, grain, body, context, false, false};
    zs_pool_run(((zs_cpu *)backend)->pool, run_range, &l, (count + grain - 1) / grain);
}

zs_status zs_host_run(zs_backend *backend, uint64_t count, uint64_t grain, zs_range_task body,
                      void *context) {
    loop l = {count, grain, body, context, true, false};
    zs_pool_run(((zs_cpu *)backend)->pool, run_range, &l, (count + grain - 1) / grain);
    return l.cancelled ? ZS_CANCELLED : ZS_OK;
}

/* A task takes about 0.1 ms. Its size is a multiple of 128, so that it fills the SIMD lanes. */
uint64_t zs_host_grain(const zs_backend *backend, int side) {
    return (200000 / zs_model_cost(backend->model, side) / 128 + 1) * 128;
}

static uint64_t take_program(zs_evaluator *e, zs_regions regions, int level, const zs_cell *parents,
                             uint64_t begin, uint64_t end) {
    if (!regions.seed) return end;
    for (uint64_t next = begin; next < end;) {
        int below = 0;
        const zs_cell key = parents[next];
        const zs_program *program = &zs_region_around(regions, e->dimension, key, level, &below)->program;
        if (next == begin) e->program = *program;
        if (!zs_same_program(program, &e->program)) return next;
        while (next < end && !((parents[next] ^ key) >> e->dimension * below)) next++;
    }
    return end;
}

uint64_t zs_host_take_program(zs_evaluator *e, const zs_batch *batch, uint64_t begin, uint64_t end) {
    return take_program(e, batch->regions, zs_parent_level(&batch->frame), batch->parents, begin, end);
}

uint64_t zs_host_program_for(zs_evaluator *e, const zs_context *context, uint64_t begin, uint64_t end) {
    return take_program(e, context->regions, zs_parent_level(&context->frame), context->parents, begin, end);
}

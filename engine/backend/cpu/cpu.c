#include "engine/backend/cpu/cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/os/host.h"
#include "engine/backend/cpu/double_word.h"

typedef struct cpu_backend {
    zs_backend base;
    zs_pool *pool;
    const zs_instruction_set *set;
    zs_stencil children, corners, points;
    void *slots;
    size_t slots_size;
} cpu_backend;

/* For each thread, *stride apart. */
static zs_status make_room(cpu_backend *cpu, size_t bytes, size_t *stride) {
    *stride = (bytes + 127) / 128 * 128;
    const size_t size = *stride * (size_t)cpu->base.threads;
    if (size <= cpu->slots_size) return ZS_OK;
    free(cpu->slots);
    cpu->slots = zs_host_allocate(size);
    cpu->slots_size = cpu->slots ? size : 0;
    return cpu->slots ? ZS_OK : ZS_FAIL_MEMORY();
}

zs_status zs_cpu_prepare(zs_backend *backend, zs_method method, zs_cpu_job *job) {
    cpu_backend *cpu = (cpu_backend *)backend;
    if (zs_is_double_word(method.precision))
        return ZS_FAIL(ZS_UNSUPPORTED, "this work is not supported in double words");
    if (!cpu->points.side) {
        zs_stencil_init(&cpu->children, 2, backend->dimension, ZS_STENCIL_ROOM);
        zs_stencil_init(&cpu->corners, 3, backend->dimension, ZS_STENCIL_ROOM);
        zs_stencil_init(&cpu->points, 1, backend->dimension, ZS_STENCIL_ROOM);
    }
    const zs_tape *tape = zs_backend_tape(backend, method);
    const int variant = method.kind >= ZS_KIND_SLOPE            ? ZS_WITH_GRADIENTS
                        : method.aa                             ? ZS_WITH_SYMBOLS
                        : method.rounding == ZS_ROUNDING_IGNORE ? ZS_CARELESS
                                                                : ZS_RIGOROUS;
    const zs_interpreter *interpreter =
        &cpu->set->interpreters[method.precision == ZS_PRECISION_F64][variant][method.kind];
    /* The three axes, the tape's slots, and one for a result that is a constant or a direct callback's. */
    const size_t bytes =
        (4 + (size_t)(method.slots ? method.slots : tape->slots)) * ZS_SLOT_STRIDE * interpreter->number_size;
    ZS_TRY(make_room(cpu, bytes, &job->stride));
    *job = (zs_cpu_job){interpreter,
                        {zs_tape_program(tape, tape->steps), backend->model->direct,
                         zs_backend_constants(backend, method.precision), backend->dimension, &cpu->children,
                         &cpu->corners, &cpu->points, cpu->slots, backend->fields},
                        job->stride};
    return ZS_OK;
}

typedef struct loop {
    uint64_t count, piece;
    zs_range_task body;
    void *context;
} loop;

static void run_piece(void *context, uint64_t task, int worker) {
    const loop *l = context;
    const uint64_t begin = task * l->piece;
    l->body(l->context, begin, l->count - begin < l->piece ? l->count : begin + l->piece, worker);
}

void zs_cpu_for(zs_backend *backend, uint64_t count, uint64_t piece, zs_range_task body, void *context) {
    loop l = {count, piece, body, context};
    zs_pool_run(((cpu_backend *)backend)->pool, run_piece, &l, (count + piece - 1) / piece);
}

/* Roughly a tenth of a millisecond, in whole runs of the widest interpreter. */
uint64_t zs_cpu_piece(const zs_backend *backend, int side) {
    return (200000 / zs_model_cost(backend->model, side) / 128 + 1) * 128;
}

typedef struct cell_work {
    zs_cpu_job job;
    const zs_batch *batch;
    bool keep_faces;
    uint8_t *active, *inside;
    zs_enclosure *enclosures;
} cell_work;

static void classify_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const cell_work *w = context;
    const zs_evaluator evaluator = zs_cpu_evaluator(&w->job, worker);
    w->job.interpreter->classify(&evaluator, &w->batch->frame, w->batch->parents + begin, end - begin,
                                 w->keep_faces, w->active + begin, w->inside ? w->inside + begin : NULL);
}

static zs_status classify(zs_backend *backend, const zs_batch *batch, bool keep_faces, uint8_t *active,
                          uint8_t *inside) {
    if (zs_is_double_word(batch->method.precision))
        return zs_cpu_run_words(backend, ((cpu_backend *)backend)->set, batch, keep_faces, active, inside,
                                NULL);
    if (batch->sparing) return zs_cpu_sift(backend, batch, keep_faces, active, inside);
    cell_work work = {.batch = batch, .keep_faces = keep_faces, .active = active, .inside = inside};
    ZS_TRY(zs_cpu_prepare(backend, batch->method, &work.job));
    return zs_cpu_run(backend, batch->count, zs_cpu_piece(backend, 2), classify_piece, &work);
}

static void enclose_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const cell_work *w = context;
    const zs_evaluator evaluator = zs_cpu_evaluator(&w->job, worker);
    w->job.interpreter->enclose(&evaluator, &w->batch->frame, w->batch->parents + begin, end - begin,
                                w->enclosures + (begin << evaluator.dimension));
}

static zs_status enclose(zs_backend *backend, const zs_batch *batch, zs_enclosure *enclosures) {
    if (zs_is_double_word(batch->method.precision))
        return zs_cpu_run_words(backend, ((cpu_backend *)backend)->set, batch, false, NULL, NULL, enclosures);
    cell_work work = {.batch = batch, .enclosures = enclosures};
    ZS_TRY(zs_cpu_prepare(backend, batch->method, &work.job));
    zs_cpu_for(backend, batch->count, zs_cpu_piece(backend, 2), enclose_piece, &work);
    return ZS_OK;
}

enum { POINT_PIECE = 1024 };

typedef struct point_work {
    zs_cpu_job job;
    bool wide;
    const double *points;
    double *values;
} point_work;

static void evaluate_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const point_work *w = context;
    const zs_evaluator evaluator = zs_cpu_evaluator(&w->job, worker);
    const size_t count = end - begin, dimension = (size_t)evaluator.dimension;
    union {
        float f32[POINT_PIECE];
        double f64[POINT_PIECE];
    } columns[4];
    for (size_t axis = 0; axis < dimension; axis++)
        for (size_t i = 0; i < count; i++) {
            const double coordinate = w->points[(begin + i) * dimension + axis];
            if (w->wide)
                columns[axis].f64[i] = coordinate;
            else
                columns[axis].f32[i] = (float)coordinate;
        }
    w->job.interpreter->values(&evaluator, (const void *const[3]){columns, columns + 1, columns + 2}, count,
                               columns + 3);
    for (size_t i = 0; i < count; i++) w->values[begin + i] = w->wide ? columns[3].f64[i] : columns[3].f32[i];
}

static zs_status evaluate(zs_backend *backend, zs_method method, const double *points, uint64_t count,
                          double *values) {
    point_work work = {.wide = method.precision == ZS_PRECISION_F64, .points = points, .values = values};
    ZS_TRY(zs_cpu_prepare(backend, method, &work.job));
    zs_cpu_for(backend, count, POINT_PIECE, evaluate_piece, &work);
    return ZS_OK;
}

typedef struct prune_work {
    zs_cpu_job job;
    zs_pruner *pruner;
    const zs_prune_job *cells;
    bool wide;
} prune_work;

static void prune_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const prune_work *w = context;
    const zs_evaluator evaluator = zs_cpu_evaluator(&w->job, worker);
    w->pruner(w->cells, &evaluator, w->wide, begin, end);
}

static zs_status prune(zs_backend *backend, zs_precision precision, const zs_prune_job *job) {
    cpu_backend *cpu = (cpu_backend *)backend;
    prune_work work = {.pruner = cpu->set->pruner, .cells = job, .wide = precision == ZS_PRECISION_F64};
    ZS_TRY(zs_cpu_prepare(backend, zs_pruning_method(precision), &work.job));
    ZS_TRY(make_room(cpu, zs_prune_scratch(job->longest, work.wide), &work.job.stride));
    work.job.first.slots = cpu->slots;
    return zs_cpu_run(backend, job->count, 4096 / (job->longest + 16) + 1, prune_piece, &work);
}

static void destroy(zs_backend *backend) {
    cpu_backend *cpu = (cpu_backend *)backend;
    zs_pool_destroy(cpu->pool);
    free(cpu->slots);
    free(cpu);
}

static void nothing_to_switch(zs_backend *backend) {
    (void)backend;
}

static void *allocate(zs_backend *backend, size_t bytes) {
    (void)backend;
    return zs_host_allocate(bytes);
}

static void release(zs_backend *backend, void *data) {
    (void)backend;
    free(data);
}

static zs_status copy(zs_backend *backend, void *to, const void *from, size_t bytes) {
    (void)backend;
    memcpy(to, from, bytes);
    return ZS_OK;
}

static zs_status finish(zs_backend *backend) {
    (void)backend;
    return ZS_OK;
}

zs_status zs_cpu_create(zs_backend **out, const zs_options *options) {
    static const zs_backend_ops ops = {
        destroy,  nothing_to_switch, nothing_to_switch, allocate, release,  copy,  copy, finish,
        classify, zs_cpu_expand,     zs_cpu_digest,     enclose,  evaluate, prune, NULL};
    const zs_instruction_set *set = NULL;
    ZS_TRY(zs_instruction_set_choose(&set));
    const int threads = options->threads ? options->threads : zs_host_cores();
    cpu_backend *cpu = calloc(1, sizeof *cpu);
    if (cpu) cpu->pool = zs_pool_create(threads);
    if (!cpu || !cpu->pool) {
        free(cpu);
        return ZS_FAIL_MEMORY();
    }
    cpu->set = set;
    cpu->base.ops = &ops;
    cpu->base.threads = threads;
    cpu->base.batch_cost = (uint64_t)threads << 27;
    (void)snprintf(cpu->base.name, sizeof cpu->base.name, "%s, %d thread%s", set->name, threads,
                   threads == 1 ? "" : "s");
    *out = &cpu->base;
    return ZS_OK;
}

/* Classifies or encloses the children of a batch of parents. */
#include <string.h>

#include "base/error.h"
#include "engine/backend/cpu/cpu.h"
#include "engine/kernels/sparse.h"
#include "engine/precision/double_word/double_word.h"
#include "engine/precision/double_word/run.h"

enum { BATCH = 256, DOUBLE_WORD_GRAIN = 16 };

typedef struct cell_work {
    const zs_batch *batch;
    bool keep_faces;
    uint8_t *active, *inside;
    zs_enclosure *enclosures;
    zs_host_job job;
    zs_double_word_interpreter *double_word; /* It is NULL unless the precision is a double word. */
} cell_work;

static zs_status prepare(zs_backend *backend, cell_work *w) {
    const zs_method method = w->batch->method;
    if (!zs_is_double_word(method.precision)) return zs_host_prepare(backend, method, &w->job);
    zs_cpu *cpu = (zs_cpu *)backend;
    const zs_tape *tape = &backend->model->tape;
    const size_t slots = 3 + (size_t)(method.slots > tape->slots ? method.slots : tape->slots);
    ZS_TRY(zs_cpu_make_room(cpu, slots * zs_double_word_af1_size(method.precision), &w->job.stride));
    w->job.first = (zs_evaluator){.program = zs_tape_program(tape, tape->steps),
                                  .constants = backend->double_word_constants,
                                  .dimension = backend->dimension,
                                  .slots = cpu->slots};
    w->double_word = cpu->set->double_word_interpreters[method.precision == ZS_PRECISION_F64X2];
    return ZS_OK;
}

/* Predicts the children's verdicts from each parent's enclosure where that pays, and evaluates only the
 * children that stay undecided. It takes at most BATCH parents, which share the evaluator's program. */
static void find_verdicts(const cell_work *w, const zs_evaluator *e, const zs_cell *parents, size_t count,
                          uint32_t *verdicts) {
    const zs_frame *frame = &w->batch->frame;
    if (w->batch->method.kind == ZS_KIND_AF1 && zs_predicts_children(e->dimension, zs_parent_level(frame)))
        w->job.interpreter->verdicts(e, frame, parents, NULL, count, verdicts);
    else
        memset(verdicts, 0, count * sizeof *verdicts);
    zs_cell keys[8 * BATCH];
    uint8_t children[8 * BATCH], owners[8 * BATCH];
    uint32_t found[8 * BATCH];
    size_t open = 0;
    for (size_t i = 0; i < count; i++)
        for (unsigned rest = zs_open_children(frame, e->dimension, parents[i], verdicts[i]); rest;
             rest &= rest - 1) {
            keys[open] = parents[i];
            children[open] = (uint8_t)zs_lowest_bit(rest);
            owners[open++] = (uint8_t)i;
        }
    if (open) w->job.interpreter->verdicts(e, frame, keys, children, open, found);
    for (size_t i = 0; i < open; i++) verdicts[owners[i]] |= found[i];
}

static void find_double_word_verdicts(const cell_work *w, const zs_evaluator *e, const zs_cell *parents,
                                      size_t count, uint32_t *verdicts) {
    for (size_t i = 0; i < count; i++) {
        zs_enclosure children[8];
        w->double_word(e, &w->batch->frame, w->batch->method.kind, parents[i], children);
        verdicts[i] = 0;
        for (int child = 0; child < 1 << e->dimension; child++)
            verdicts[i] |= zs_enclosure_verdict(children[child]) << child;
    }
}

/* This is for cells whose evaluation is expensive: with long or pruned tapes, or in double words. */
static void classify_sparse(void *context, uint64_t begin, uint64_t end, int worker) {
    const cell_work *w = context;
    const zs_batch *batch = w->batch;
    zs_evaluator e = zs_host_evaluator(&w->job, worker);
    const int dimension = e.dimension, level = zs_parent_level(&batch->frame);
    uint32_t verdicts[BATCH] = {0};
    for (uint64_t next = begin + 1; begin < end; begin = next++) {
        if (zs_is_settled(batch->regions, level)) {
            verdicts[0] = zs_settled_verdicts(batch->regions, dimension, batch->parents[begin], level);
        } else {
            next = zs_host_take_program(&e, batch, begin, end - begin < BATCH ? end : begin + BATCH);
            (w->double_word ? find_double_word_verdicts : find_verdicts)(w, &e, batch->parents + begin,
                                                                         next - begin, verdicts);
        }
        for (uint64_t i = begin; i < next; i++)
            zs_store_verdicts(&batch->frame, dimension, batch->parents[i], w->keep_faces, verdicts[i - begin],
                              w->active + i, w->inside ? w->inside + i : NULL);
    }
}

static void classify_range(void *context, uint64_t begin, uint64_t end, int worker) {
    const cell_work *w = context;
    const zs_evaluator e = zs_host_evaluator(&w->job, worker);
    w->job.interpreter->classify(&e, &w->batch->frame, w->batch->parents + begin, end - begin, w->keep_faces,
                                 w->active + begin, w->inside ? w->inside + begin : NULL);
}

zs_status zs_cpu_classify(zs_backend *backend, const zs_batch *batch, bool keep_faces, uint8_t *active,
                          uint8_t *inside) {
    cell_work w = {.batch = batch, .keep_faces = keep_faces, .active = active, .inside = inside};
    ZS_TRY(prepare(backend, &w));
    if (w.double_word) return zs_host_run(backend, batch->count, DOUBLE_WORD_GRAIN, classify_sparse, &w);
    if (!batch->use_sparse)
        return zs_host_run(backend, batch->count, zs_host_grain(backend, 2), classify_range, &w);
    const uint64_t share = batch->count / (8 * (uint64_t)backend->threads) + 1;
    const uint64_t grain = share < 32 ? 32 : share < BATCH ? share : BATCH;
    return zs_host_run(backend, batch->count, grain, classify_sparse, &w);
}

static void enclose_range(void *context, uint64_t begin, uint64_t end, int worker) {
    const cell_work *w = context;
    const zs_batch *batch = w->batch;
    const zs_evaluator e = zs_host_evaluator(&w->job, worker);
    if (w->double_word)
        for (uint64_t i = begin; i < end; i++)
            w->double_word(&e, &batch->frame, batch->method.kind, batch->parents[i],
                           w->enclosures + (i << e.dimension));
    else
        w->job.interpreter->enclose(&e, &batch->frame, batch->parents + begin, end - begin,
                                    w->enclosures + (begin << e.dimension));
}

zs_status zs_cpu_enclose(zs_backend *backend, const zs_batch *batch, zs_enclosure *enclosures) {
    cell_work w = {.batch = batch, .enclosures = enclosures};
    ZS_TRY(prepare(backend, &w));
    if (w.double_word) return zs_host_run(backend, batch->count, DOUBLE_WORD_GRAIN, enclose_range, &w);
    zs_host_for(backend, batch->count, zs_host_grain(backend, 2), enclose_range, &w);
    return ZS_OK;
}

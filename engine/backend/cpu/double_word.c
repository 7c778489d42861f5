#include "engine/backend/cpu/double_word.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/precision/double_word/double_word.h"
#include "engine/precision/double_word/run.h"

typedef struct word_work {
    zs_word_interpreter *interpreter;
    zs_host_job job;
    const zs_batch *batch;
    bool keep_faces;
    uint8_t *active, *inside;
    zs_enclosure *enclosures;
} word_work;

static unsigned find_verdicts(const word_work *w, zs_evaluator *e, uint64_t parent) {
    const zs_batch *batch = w->batch;
    const int level = zs_parent_level(&batch->frame);
    if (zs_is_settled(batch->regions, level))
        return zs_settled_verdicts(batch->regions, e->dimension, batch->parents[parent], level);
    (void)zs_host_take_program(e, batch, parent, parent + 1);
    zs_enclosure children[8];
    w->interpreter(e, &batch->frame, batch->method.kind, batch->parents[parent], children);
    unsigned verdicts = 0;
    for (int child = 0; child < 1 << e->dimension; child++)
        verdicts |= zs_enclosure_verdict(children[child]) << child;
    return verdicts;
}

static void run_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const word_work *w = context;
    const zs_batch *batch = w->batch;
    zs_evaluator e = zs_host_evaluator(&w->job, worker);
    for (uint64_t i = begin; i < end; i++) {
        if (w->enclosures)
            w->interpreter(&e, &batch->frame, batch->method.kind, batch->parents[i],
                           w->enclosures + (i << e.dimension));
        else
            zs_store_verdicts(&batch->frame, e.dimension, batch->parents[i], w->keep_faces,
                              find_verdicts(w, &e, i), w->active + i, w->inside ? w->inside + i : NULL);
    }
}

zs_status zs_cpu_run_words(zs_backend *backend, const zs_instruction_set *set, const zs_batch *batch,
                           bool keep_faces, uint8_t *active, uint8_t *inside, zs_enclosure *enclosures) {
    const zs_method method = batch->method;
    const zs_tape *tape = &backend->model->tape;
    const size_t slots = 3 + (size_t)(method.slots > tape->slots ? method.slots : tape->slots);
    const size_t stride = (slots * zs_word_number_size(method.precision) + 127) / 128 * 128;
    const zs_evaluator first = {.program = zs_tape_program(tape, tape->steps),
                                .constants = backend->word_constants,
                                .dimension = backend->dimension,
                                .slots = zs_host_allocate(stride * (size_t)backend->threads)};
    if (!first.slots) return ZS_FAIL_MEMORY();
    word_work work = {set->double_word_interpreters[method.precision == ZS_PRECISION_F64X2],
                      {NULL, first, stride},
                      batch,
                      keep_faces,
                      active,
                      inside,
                      enclosures};
    const zs_status status = zs_host_run(backend, batch->count, 16, run_piece, &work);
    free(first.slots);
    return status;
}

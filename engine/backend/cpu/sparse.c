/* Classifying by a long tape, or by the tapes of regions. */
#include "engine/kernels/sparse.h"

#include <string.h>

#include "base/error.h"
#include "engine/backend/cpu/cpu.h"

enum { RUN = 256 };

typedef struct sifting {
    zs_host_job job;
    const zs_batch *batch;
    bool keep_faces;
    uint8_t *active, *inside;
} sifting;

/* At most RUN parents, which have the evaluator's program. */
static void find_verdicts(const sifting *s, const zs_evaluator *e, const zs_cell *parents, size_t count,
                          uint32_t *verdicts) {
    const zs_frame *frame = &s->batch->frame;
    if (s->batch->method.kind == ZS_KIND_AF1 && zs_foresees(e->dimension, zs_parent_level(frame)))
        s->job.interpreter->parts(e, frame, parents, NULL, count, verdicts);
    else
        memset(verdicts, 0, count * sizeof *verdicts);
    zs_cell keys[8 * RUN];
    uint8_t children[8 * RUN], owners[8 * RUN];
    uint32_t found[8 * RUN];
    size_t open = 0;
    for (size_t i = 0; i < count; i++)
        for (unsigned rest = zs_open_children(frame, e->dimension, parents[i], verdicts[i]); rest;
             rest &= rest - 1) {
            keys[open] = parents[i];
            children[open] = (uint8_t)zs_lowest_bit(rest);
            owners[open++] = (uint8_t)i;
        }
    if (open) s->job.interpreter->parts(e, frame, keys, children, open, found);
    for (size_t i = 0; i < open; i++) verdicts[owners[i]] |= found[i];
}

static void sift_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const sifting *s = context;
    const zs_batch *batch = s->batch;
    zs_evaluator e = zs_host_evaluator(&s->job, worker);
    const int dimension = e.dimension, level = zs_parent_level(&batch->frame);
    for (uint64_t next = begin + 1; begin < end; begin = next++) {
        uint32_t verdicts[RUN];
        if (zs_is_settled(batch->regions, level)) {
            verdicts[0] = zs_settled_verdicts(batch->regions, dimension, batch->parents[begin], level);
        } else {
            next = zs_host_take_program(&e, batch, begin, end - begin < RUN ? end : begin + RUN);
            find_verdicts(s, &e, batch->parents + begin, next - begin, verdicts);
        }
        for (uint64_t i = begin; i < next; i++)
            zs_store_verdicts(&batch->frame, dimension, batch->parents[i], s->keep_faces, verdicts[i - begin],
                              s->active + i, s->inside ? s->inside + i : NULL);
    }
}

zs_status zs_cpu_sift(zs_backend *backend, const zs_batch *batch, bool keep_faces, uint8_t *active,
                      uint8_t *inside) {
    sifting s = {.batch = batch, .keep_faces = keep_faces, .active = active, .inside = inside};
    ZS_TRY(zs_host_prepare(backend, batch->method, &s.job));
    const uint64_t share = batch->count / (8 * (uint64_t)backend->threads) + 1;
    return zs_host_run(backend, batch->count, share < 32 ? 32 : share < RUN ? share : RUN, sift_piece, &s);
}

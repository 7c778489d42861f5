#include "meshing/uniform/cpu/signs.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "meshing/uniform/cpu/probe.h"

typedef struct signing {
    zs_cpu_job job;
    const zs_batch *batch;
    const zs_tree *tree;
    const zs_blocks *blocks;
    uint32_t *doubtful;
} signing;

static void quick_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const signing *work = context;
    const zs_evaluator evaluator = zs_cpu_evaluator(&work->job, worker);
    work->job.interpreter->corners(&evaluator, &work->batch->frame, work->batch->parents + begin, end - begin,
                                   work->blocks->negative + begin, work->doubtful + begin);
}

enum { CORNERS = ZS_PROBED_CORNERS };

/* Corners waiting to fill the lanes. */
typedef struct corners {
    zs_probe probes[CORNERS];
    uint32_t blocks[CORNERS];
    uint8_t bits[CORNERS];
    size_t count;
} corners;

typedef void corner_task(const signing *work, const zs_evaluator *evaluator, const corners *c);

/* Hands the task those corners of the blocks that are marked as doubtful, which it may mark again. */
ZS_CLONED static void for_marked(const signing *work, uint64_t begin, uint64_t end, int worker,
                                 corner_task *task) {
    zs_evaluator evaluator = zs_cpu_evaluator(&work->job, worker);
    corners c;
    c.count = 0;
    for (uint64_t block = begin, same_program = begin; block < end; block++) {
        uint32_t rest = work->doubtful[block];
        if (!rest) continue;
        if (c.count && (block >= same_program || c.count + 27 > CORNERS))
            task(work, &evaluator, &c), c.count = 0;
        if (block >= same_program) same_program = zs_cpu_take_program(&evaluator, work->batch, block, end);
        for (work->doubtful[block] = 0; rest; rest &= rest - 1) {
            c.probes[c.count] = (zs_probe){0};
            c.blocks[c.count] = (uint32_t)block, c.bits[c.count] = (uint8_t)zs_lowest_bit(rest);
            c.count += zs_block_corner(work->tree, work->batch->parents[block], zs_lowest_bit(rest),
                                       c.probes[c.count].corner);
        }
    }
    if (c.count) task(work, &evaluator, &c);
}

static void try_quickly(const signing *work, const zs_evaluator *evaluator, const corners *c) {
    zs_enclosure f[CORNERS];
    work->job.interpreter->probe(evaluator, &work->batch->frame, c->probes, c->count, f);
    for (size_t i = 0; i < c->count; i++) {
        const uint32_t bit = 1u << c->bits[i];
        if (!zs_sign_is_proven(f[i].lo, zs_doubt_shallow(&work->batch->frame, f[i].hi), f[i].flags))
            work->doubtful[c->blocks[i]] |= bit;
        else if (f[i].hi < 0)
            work->blocks->negative[c->blocks[i]] |= bit;
    }
}

static void sparing_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const signing *work = context;
    zs_evaluator evaluator = work->job.first;
    for (uint64_t block = begin, next; block < end;) {
        next = zs_cpu_take_program(&evaluator, work->batch, block, end);
        for (; block < next; block++)
            work->doubtful[block] =
                zs_wanted_corners(work->blocks, work->tree, (uint32_t)block, evaluator.program.length,
                                  &work->blocks->negative[block]);
    }
    for_marked(work, begin, end, worker, try_quickly);
}

ZS_CLONED static void settle(const signing *work, const zs_evaluator *evaluator, const corners *c) {
    zs_enclosure at[CORNERS], beside[CORNERS];
    zs_cpu_probe_corners(work->job.interpreter, evaluator, &work->batch->frame, work->tree, c->probes,
                         c->count, at, beside);
    for (size_t i = 0; work->blocks->slack && i < c->count; i++) {
        float *most = &work->blocks->slack[c->blocks[i]];
        *most = fmaxf(*most, zs_corner_slack(at[i].lo, at[i].hi, at[i].flags, evaluator->program.reach));
    }
    for (size_t i = 0; i < c->count; i++)
        if (zs_corner_is_negative(work->tree, c->probes[i].corner, at[i].lo, at[i].hi, at[i].flags,
                                  beside[i].hi, beside[i].flags))
            work->blocks->negative[c->blocks[i]] |= 1u << c->bits[i];
}

static void careful_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const signing *work = context;
    if (work->blocks->slack) memset(work->blocks->slack + begin, 0, (end - begin) * sizeof(float));
    for_marked(work, begin, end, worker, settle);
}

zs_status zs_cpu_sign_corners(zs_backend *backend, const zs_batch *quick, const zs_batch *careful,
                              const zs_tree *tree, const zs_blocks *blocks) {
    zs_buffer doubtful;
    ZS_TRY(zs_memory_take(backend, quick->count, sizeof(uint32_t), &doubtful));
    signing work = {.batch = quick, .tree = tree, .blocks = blocks, .doubtful = doubtful.data};
    zs_status status = zs_cpu_prepare(backend, quick->method, &work.job);
    if (status == ZS_OK) {
        if (quick->sparing)
            status = zs_cpu_run(backend, quick->count, CORNERS, sparing_piece, &work);
        else
            status = zs_cpu_run(backend, quick->count, zs_cpu_piece(backend, 3), quick_piece, &work);
        work.batch = careful;
        if (status == ZS_OK) status = zs_cpu_prepare(backend, careful->method, &work.job);
    }
    if (status == ZS_OK) status = zs_cpu_run(backend, careful->count, 4096, careful_piece, &work);
    zs_memory_give(backend, &doubtful);
    return status;
}

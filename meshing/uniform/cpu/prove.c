#include "meshing/uniform/cpu/prove.h"

#include "base/error.h"
#include "engine/backend/cpu/cpu.h"

enum { RUN = 128 };

typedef struct proving {
    zs_cpu_job job;
    const zs_batch *batch;
    const zs_blocks *blocks;
    const zs_tree *tree;
    const zs_proof *proof;
} proving;

/* What is known of at most RUN blocks that have one program. */
typedef struct run {
    uint32_t first, count;
    float slack[RUN];
    unsigned standings[RUN];
} run;

ZS_CLONED static void play_round(const proving *work, const zs_evaluator *evaluator, run *r, int round) {
    zs_cell keys[8 * RUN];
    uint16_t parts[8 * RUN], tasks[8 * RUN];
    size_t count = 0;
    for (uint32_t i = 0; i < r->count; i++) {
        unsigned rest =
            zs_tasks_in_round(work->blocks, work->blocks->keys[r->first + i], r->standings[i], round);
        for (; rest; rest &= rest - 1, count++) {
            keys[count] = work->blocks->keys[r->first + i],
            tasks[count] = (uint16_t)(16 * i + zs_lowest_bit(rest));
            parts[count] = (uint16_t)zs_part_in_round(zs_lowest_bit(rest), round);
        }
    }
    for (size_t done = 0; done < count; done += RUN) {
        zs_part_bounds bounds[RUN];
        const size_t size = count - done < RUN ? count - done : RUN;
        work->job.interpreter->bound_parts(evaluator, &work->batch->frame, keys + done, parts + done, size,
                                           bounds);
        for (size_t n = 0; n < size; n++) {
            const unsigned i = tasks[done + n] / 16, bit = tasks[done + n] % 16;
            r->standings[i] &= ~zs_part_losses(work->proof, &bounds[n], parts[done + n], r->slack[i],
                                               evaluator->program.reach, bit);
        }
    }
}

ZS_CLONED static void prove_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const proving *work = context;
    const zs_blocks *blocks = work->blocks;
    zs_evaluator evaluator = zs_cpu_evaluator(&work->job, worker);
    for (uint64_t next; begin < end; begin = next) {
        next = zs_cpu_take_program(&evaluator, work->batch, begin, end - begin < RUN ? end : begin + RUN);
        run r;
        r.first = (uint32_t)begin, r.count = (uint32_t)(next - begin);
        unsigned faces = 0;
        for (uint32_t i = 0, block = r.first; i < r.count; i++, block++) {
            const zs_block_shape shape = zs_block_shape_of(blocks, blocks->keys[block]);
            r.slack[i] = zs_block_slack(blocks, work->proof, block),
            r.standings[i] = zs_first_standing(blocks, block);
            faces |= shape.first | shape.last;
        }
        for (int round = 0; round < (faces ? ZS_PROOF_ROUNDS : 2); round++)
            play_round(work, &evaluator, &r, round);
        for (uint32_t i = 0; i < r.count; i++)
            zs_record_proof(blocks, work->tree, work->proof, r.first + i, r.standings[i]);
    }
}

zs_status zs_cpu_prove(zs_backend *backend, const zs_batch *batch, const zs_tree *tree,
                       const zs_blocks *blocks, const zs_proof *proof) {
    proving work = {.batch = batch, .blocks = blocks, .tree = tree, .proof = proof};
    ZS_TRY(zs_cpu_prepare(backend, batch->method, &work.job));
    return zs_cpu_run(backend, blocks->count, (uint64_t)4 * RUN, prove_piece, &work);
}

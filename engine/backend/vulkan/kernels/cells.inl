/* The kernels that classify and enclose children, and those that take a whole stencil in one thread. */
#include "engine/kernels/sparse.h"
#include "meshing/uniform/kernels/jobs.h"

/* The host writes zs_stencil, which takes three inputs for each axis. It evaluates f at each point, and joins
 * what zs_sink returns for them. The linker supplies one of the two sinks here. */
ZS_PURE uint64_t zs_stencil(zs_number_words, zs_number_words, zs_number_words, zs_number_words,
                            zs_number_words, zs_number_words, zs_number_words, zs_number_words,
                            zs_number_words);

ZS_INLINE uint64_t zs_run_stencil(const zs_number_words in[3][3]) {
    return zs_stencil(in[0][0], in[0][1], in[0][2], in[1][0], in[1][1], in[1][2], in[2][0], in[2][1],
                      in[2][2]);
}

ZS_INLINE uint32_t zs_verdict_of(zs_number f) {
    return (ZS_KIND(_is_inside)(f) ? ZS_INSIDE : 0) | (ZS_KIND(_is_outside)(f) ? ZS_OUTSIDE : 0);
}

uint64_t zs_sink_of_children(uint32_t child, zs_number_words f) {
    return zs_verdict_of(zs_number_unpack(f)) << child;
}

ZS_INLINE void zs_store_children(const zs_classify_job *job, uint64_t parent, uint64_t key,
                                 uint32_t verdicts) {
    zs_store_verdicts(&job->context.frame, ZS_DIMENSION, key, job->keep_faces, verdicts, job->active + parent,
                      job->inside ? job->inside + parent : 0);
}

/* A thread takes `share` parents, so that it works out only once what they have in common. It fetches each
 * key while it works on the one before. */
ZS_ENTRY(classify_stencil) {
    ZS_TAKE_JOB(zs_classify_job);
    const uint64_t first = zs_group_index() * ZS_LAUNCH.share * zs_group_size, left = ZS_LAUNCH.items - first;
    const uint32_t most = ZS_LAUNCH.share * zs_group_size, count = left < most ? (uint32_t)left : most;
    const uint64_t *parents = job->context.parents + first;
    uint64_t next = zs_thread() < count ? parents[zs_thread()] : 0;
    SVNA_NO_UNROLL for (uint32_t at = zs_thread(); at < count; at += zs_group_size) {
        const uint64_t key = next;
        if (at + zs_group_size < count) next = parents[at + zs_group_size];
        zs_number_words in[3][3];
        SVNA_UNROLL for (int i = 0; i < 9; i++) in[i / 3][i % 3] =
            zs_number_pack(ZS_KIND(_from)(zs_child_operand(&job->context.frame, key, i % 3 ? 7 : 0, i / 3)));
        zs_store_children(job, first + at, key, (uint32_t)zs_run_stencil(in));
    }
}

ZS_INLINE zs_number zs_parent_or_child(const zs_frame *frame, uint64_t key, bool whole, unsigned child,
                                       int axis) {
    const SV(af1) parent =
        SV(parent_operand)(SV(frame_axis)(frame, axis), axis, zs_offset_of(frame, key, axis));
    const zs_number x =
        zs_either(whole, ZS_KIND(_from)(parent), ZS_KIND(_from)(zs_child_operand(frame, key, child, axis)));
    return ZS_KIND(_having)(x, 1u << axis);
}

/* Encloses f on a parent's child or, with `whole`, on the parent itself. */
ZS_INLINE zs_number zs_on_cell(const zs_context *context, uint64_t key, bool whole, unsigned child) {
    const zs_frame *frame = &context->frame;
    return zs_run(zs_program_for(context, key), zs_parent_or_child(frame, key, whole, child, 0),
                  zs_parent_or_child(frame, key, whole, child, 1),
                  zs_parent_or_child(frame, key, whole, child, 2));
}

/* Pass 0 predicts the children from their parent's enclosure, and pass 1 evaluates those that stay undecided.
 */
ZS_ENTRY(classify) {
    ZS_TAKE_JOB(zs_classify_job);
    static uint32_t verdicts[ZS_TASK_THREADS];
    const zs_context *context = &job->context;
    const uint64_t *parents = context->parents + zs_first_item();
    const uint32_t own = zs_thread();
    const int level = zs_parent_level(&context->frame);
    const bool has_own = zs_has_own_item(), settled = zs_is_settled(context->regions, level);
    verdicts[own] =
        has_own && settled ? zs_settled_verdicts(context->regions, ZS_DIMENSION, parents[own], level) : 0;
    SVNA_NO_UNROLL for (int pass = settled ? 2 : !job->predicts; pass < 2; pass++) {
        ZS_EACH_TASK(index, !has_own ? 0
                            : pass
                                ? zs_open_children(&context->frame, ZS_DIMENSION, parents[own], verdicts[own])
                                : 1) {
            const zs_task task = zs_task_at(index);
            const zs_number f = zs_on_cell(context, parents[task.owner], !pass, task.bit);
            uint32_t found = pass ? zs_verdict_of(f) << task.bit : 0;
#ifdef ZS_PREDICTS
            if (!pass) found = SV(af1_predict_children)(f, ZS_DIMENSION);
#endif
            (void)zs_spirv_atomic32(SpvOpAtomicOr, &verdicts[task.owner], found);
        }
        zs_spirv_barrier();
    }
    if (has_own) zs_store_children(job, zs_first_item() + own, parents[own], verdicts[own]);
}

ZS_ENTRY(enclose) {
    ZS_TAKE_JOB(zs_classify_job);
    const uint64_t child = zs_thread_index();
    if (child >= ZS_LAUNCH.items) return;
    const uint64_t key = job->context.parents[child >> ZS_DIMENSION];
    const SV(interval) range =
        ZS_KIND(_range)(zs_on_cell(&job->context, key, false, child & ((1u << ZS_DIMENSION) - 1)));
    job->enclosures[child] = (zs_enclosure){range.lo, range.hi, range.flags};
}

#ifdef ZS_ASKS_corner
/* The low word marks the corners that are proven negative, and the high word those proven positive. */
uint64_t zs_sink_of_corners(uint32_t corner, zs_number_words words) {
    ZS_TAKE_JOB(zs_corner_job);
    const zs_number f = zs_number_unpack(words);
    const uint32_t below = ZS_KIND(_is_deep)(f, job->context.frame.shallow) ? 1u << corner : 0;
    return below | (uint64_t)(ZS_KIND(_is_positive)(f) ? 1u << corner : 0) << 32;
}

/* Replaces sign_corners when all 27 corners of each block are wanted. */
ZS_ENTRY(sign_all_corners) {
    ZS_TAKE_JOB(zs_corner_job);
    const uint64_t block = zs_thread_index();
    if (block >= ZS_LAUNCH.items) return;
    zs_number_words in[3][3];
    SVNA_UNROLL for (int i = 0; i < 9; i++) {
        const uint32_t at =
            2 * (uint32_t)zs_parent_index(job->blocks.keys[block], 3, i / 3) + (uint32_t)i % 3;
        const zs_corner_point corner = {{at, at, at}, {0, 0, 0}};
        in[i / 3][i % 3] = zs_number_pack(zs_corner_operand(&job->context, &corner, i / 3));
    }
    const uint64_t signs = zs_run_stencil(in);
    const SV(sign_corners_state)
        state = {{{(uint32_t)signs, ~(uint32_t)(signs | signs >> 32) & ((1u << 27) - 1)}}, 0};
    SV(sign_corners_finish)(job, (uint32_t)block, &state);
}
#endif

/* Runs loop kernels and task kernels, whose rules are in engine/kernels/kernel.h. */
#include "engine/backend/gpu/tiles.h"
#include "engine/backend/vulkan/kernels/spread.h"

/* The linker supplies the interpreter, or code that the host has written for the tape. */
extern const uint32_t zs_interprets;
ZS_PURE zs_number_words zs_evaluate(const zs_instruction *steps, uint32_t length, uint32_t result_slot,
                                    uint32_t symbols, zs_number_words x, zs_number_words y,
                                    zs_number_words z);

ZS_INLINE zs_program zs_program_for(const zs_context *context, uint64_t parent) {
    zs_program program = ZS_LAUNCH.whole;
    if (zs_interprets && context->regions.seed)
        program =
            zs_region_around(context->regions, ZS_DIMENSION, parent, zs_parent_level(&context->frame), 0)
                ->program;
    return program;
}

ZS_INLINE zs_number zs_run(zs_program program, zs_number x, zs_number y, zs_number z) {
    const uint32_t symbols = ZS_KIND(_symbols)(&x) | (ZS_DIMENSION > 1 ? ZS_KIND(_symbols)(&y) : 0) |
                             (ZS_DIMENSION > 2 ? ZS_KIND(_symbols)(&z) : 0);
    return zs_number_unpack(zs_evaluate(program.steps, program.length, program.result_slot, symbols,
                                        zs_number_pack(x), zs_number_pack(y), zs_number_pack(z)));
}

#define ZS_DEFINE_ANSWER(kind)                                                                               \
    ZS_INLINE SV(kind##_answer)                                                                              \
        zs_answer_##kind(const zs_context *context, zs_program program, SV(kind##_question) question) {      \
        const zs_number f =                                                                                  \
            zs_run(program, zs_##kind##_operand(context, &question, 0),                                      \
                   zs_##kind##_operand(context, &question, 1), zs_##kind##_operand(context, &question, 2));  \
        return zs_##kind##_read(context, &question, f, program.exact_range);                                 \
    }
#include "engine/backend/gpu/answers.inl"

/* These give a thread its next item, and return whether there is one. A kernel with sums takes several items
 * in each thread, which saves atomic additions. */
ZS_INLINE bool zs_next_of_ITEMS(uint32_t round, uint64_t *item) {
    *item = (zs_group_index() * ZS_LAUNCH.share + round) * zs_group_size + zs_thread();
    return round < ZS_LAUNCH.share && *item < ZS_LAUNCH.items;
}

ZS_INLINE bool zs_next_of_PIXELS(uint32_t round, zs_pixel *pixel) {
    return !round &&
           zs_tile_pixel(ZS_LAUNCH.size, (unsigned)(zs_thread_index() / 32), zs_thread() % 32, pixel);
}

#define ZS_RUN_LOOP(name, type, kind, shape, sum_type, body)                                                 \
    ZS_INLINE void zs_finish_##name(const type *job, zs_one_of_##shape item, zs_##sum_type *sums) {          \
        SV(name##_state) state;                                                                              \
        if (!SV(name##_start)(job, item, &state, sums)) return;                                              \
        uint64_t parent = state.parent;                                                                      \
        zs_program program = zs_program_for(&job->context, parent);                                          \
        SVNA_NO_UNROLL for (;;) {                                                                            \
            const SV(kind##_answer) answer =                                                                 \
                zs_answer_##kind(&job->context, program, SV(name##_ask)(job, &state));                       \
            if (!SV(name##_use)(job, &state, &answer, sums)) return;                                         \
            if (state.parent != parent) program = zs_program_for(&job->context, parent = state.parent);      \
        }                                                                                                    \
    }                                                                                                        \
    ZS_ENTRY(name) {                                                                                         \
        ZS_TAKE_JOB(type);                                                                                   \
        zs_##sum_type sums = {0};                                                                            \
        zs_one_of_##shape item;                                                                              \
        SVNA_NO_UNROLL for (uint32_t round = 0; zs_next_of_##shape(round, &item); round++)                   \
            zs_finish_##name(job, item, &sums);                                                              \
        zs_##sum_type##_commit(job, &sums, 0);                                                               \
    }

/* Returns the greatest of the threads' numbers. */
ZS_INLINE uint32_t zs_most_rounds(uint32_t own) {
    static uint32_t most;
    most = 0;
    zs_spirv_barrier();
    (void)zs_spirv_atomic32(SpvOpAtomicUMax, &most, own);
    zs_spirv_barrier();
    return most;
}

#define ZS_RUN_TASKS(name, type, kind, body)                                                                 \
    ZS_ENTRY(name) {                                                                                         \
        ZS_TAKE_JOB(type);                                                                                   \
        static SV(name##_state) states[ZS_TASK_THREADS];                                                     \
        const zs_context *context = &job->context;                                                           \
        const uint32_t first = (uint32_t)zs_first_item(), own = zs_thread();                                 \
        const bool has_own = zs_has_own_item();                                                              \
        const int rounds = (int)zs_most_rounds(                                                              \
            has_own ? (uint32_t)SV(name##_start)(                                                            \
                          job, first + own, zs_program_for(context, context->parents[first + own]).length,   \
                          &states[own])                                                                      \
                    : 0);                                                                                    \
        SVNA_NO_UNROLL for (int round = 0; round < rounds; round++) {                                        \
            ZS_EACH_TASK(index, has_own ? SV(name##_tasks)(job, first + own, &states[own], round) : 0) {     \
                const zs_task task = zs_task_at(index);                                                      \
                const zs_program program = zs_program_for(context, context->parents[first + task.owner]);    \
                const SV(kind##_answer) answer = zs_answer_##kind(                                           \
                    context, program, SV(name##_ask)(job, first + task.owner, task.bit, round));             \
                const zs_task_bits more =                                                                    \
                    SV(name##_use)(job, &states[task.owner], task.bit, round, &answer);                      \
                SVNA_UNROLL for (int i = 0; i < 2; i++) if (more.bits[i])(void)                              \
                    zs_spirv_atomic32(SpvOpAtomicOr, &states[task.owner].found.bits[i], more.bits[i]);       \
            }                                                                                                \
            zs_spirv_barrier();                                                                              \
        }                                                                                                    \
        if (has_own) SV(name##_finish)(job, first + own, &states[own]);                                      \
    }

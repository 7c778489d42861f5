/* Wraps each kernel that evaluates f in the interface of schedule.h, in the precision SVNA_ONLY_BITS. */
#define SVNA_NEVER_CONTRACTED /* The whole library is built without contraction. */
#include <stddef.h>
#include <string.h>

#include "engine/backend/cpu/schedule.h"
#include "svna/svna.h"

#define SVNA_BITS SVNA_ONLY_BITS
#if SVNA_BITS == 32
#define SV(name) svna_f32_##name
#else
#define SV(name) svna_f64_##name
#endif
#include "engine/kernels/lattice.inl"

#include "engine/backend/question_bodies.inl"

enum { BATCH = ZS_QUESTIONS_AT_ONCE };
#include "engine/backend/cpu/answers.inl"

#define FOR_EACH_OF_ITEMS(item, range) for (uint64_t item = (range).begin; item < (range).end; item++)
#define FOR_EACH_OF_PIXELS(item, range)                                                                      \
    for (int y = (range).first.y; y <= (range).last.y; y++)                                                  \
        for (zs_pixel item = {(range).first.x, y}; item.x <= (range).last.x; item.x++)
enum { TAKES_PIXELS_ITEMS = false, TAKES_PIXELS_PIXELS = true };

/* The sums are copied in and out, so that the compiler can keep them in registers. */
#define DEFINE_LOOP(name, type, kind, shape, sum_type, file)                                                 \
    _Static_assert(sizeof(zs_##sum_type) <= ZS_MOST_SUM_WORDS * sizeof(uint64_t), "the sums must fit");      \
    _Static_assert(offsetof(SV(name##_state), parent) == 0, "a state begins with its parent");               \
    ZS_WITH_FMA static size_t name##_start(const zs_worker *worker, zs_work_range range,                     \
                                           zs_pending_item *list, void *room) {                              \
        SV(name##_state) *states = worker->states;                                                           \
        zs_##sum_type sums;                                                                                  \
        memcpy(&sums, room, sizeof sums);                                                                    \
        uint32_t count = 0;                                                                                  \
        FOR_EACH_OF_##shape(item, range) {                                                                   \
            if (!SV(name##_start)(worker->job, item, &states[count], &sums)) continue;                       \
            list[count] = (zs_pending_item){NULL, count};                                                    \
            count++;                                                                                         \
        }                                                                                                    \
        memcpy(room, &sums, sizeof sums);                                                                    \
        return count;                                                                                        \
    }                                                                                                        \
    ZS_WITH_FMA static size_t name##_step(const zs_worker *worker, const zs_pending_item *list,              \
                                          size_t count, zs_pending_item *rest, void *room) {                 \
        const type *job = worker->job;                                                                       \
        SV(name##_state) *states = worker->states;                                                           \
        SV(kind##_question) questions[BATCH];                                                                \
        SV(kind##_answer) answers[BATCH];                                                                    \
        for (size_t i = 0; IN_BATCH(i, count); i++)                                                          \
            questions[i] = SV(name##_ask)(job, &states[list[i].state]);                                      \
        SV(answer_##kind)                                                                                    \
        (worker->interpreter, &worker->evaluator, &job->context, questions, count, answers);                 \
        zs_##sum_type sums;                                                                                  \
        memcpy(&sums, room, sizeof sums);                                                                    \
        size_t left = 0;                                                                                     \
        for (size_t i = 0; i < count; i++) {                                                                 \
            const zs_pending_item item = list[i];                                                            \
            const uint64_t parent = states[item.state].parent;                                               \
            if (!SV(name##_use)(job, &states[item.state], &answers[i], &sums)) continue;                     \
            rest[left++] =                                                                                   \
                (zs_pending_item){parent == states[item.state].parent ? item.program : NULL, item.state};    \
        }                                                                                                    \
        memcpy(room, &sums, sizeof sums);                                                                    \
        return left;                                                                                         \
    }                                                                                                        \
    static void name##_commit(const zs_worker *worker, void *room) {                                         \
        zs_##sum_type sums;                                                                                  \
        memcpy(&sums, room, sizeof sums);                                                                    \
        zs_##sum_type##_commit(worker->job, &sums, worker->number);                                          \
    }                                                                                                        \
    static const zs_loop_kernel name##_loop = {sizeof(SV(name##_state)), TAKES_PIXELS_##shape, name##_start, \
                                               name##_step, name##_commit};
ZS_LOOP_KERNELS(DEFINE_LOOP)

/* In each round, tasks are gathered from as many items as fit in a batch. An item has at most 32 tasks. */
#define DEFINE_TASKS(name, type, kind, file)                                                                 \
    ZS_WITH_FMA static void name##_tasks(const zs_worker *worker, uint32_t first, uint32_t items) {          \
        const type *job = worker->job;                                                                       \
        SV(name##_state) states[ZS_TASK_ITEMS];                                                              \
        int rounds = 0;                                                                                      \
        for (uint32_t i = 0; i < items; i++) {                                                               \
            const int own = SV(name##_start)(job, first + i, worker->evaluator.program.length, &states[i]);  \
            rounds = own > rounds ? own : rounds;                                                            \
        }                                                                                                    \
        for (int round = 0; round < rounds; round++)                                                         \
            for (uint32_t next = 0; next < items;) {                                                         \
                SV(kind##_question) questions[BATCH];                                                        \
                SV(kind##_answer) answers[BATCH];                                                            \
                uint16_t tasks[BATCH]; /* 32 times the item, plus the task */                                \
                size_t count = 0;                                                                            \
                for (; next < items; next++) {                                                               \
                    unsigned rest = SV(name##_tasks)(job, first + next, &states[next], round);               \
                    if (count + zs_popcount(rest) > BATCH) break;                                            \
                    for (; rest; rest &= rest - 1) {                                                         \
                        questions[count] = SV(name##_ask)(job, first + next, zs_lowest_bit(rest), round);    \
                        tasks[count++] = (uint16_t)(32 * next + zs_lowest_bit(rest));                        \
                    }                                                                                        \
                }                                                                                            \
                if (count) SV(answer_##kind)                                                                 \
                (worker->interpreter, &worker->evaluator, &job->context, questions, count, answers);         \
                for (size_t i = 0; i < count; i++) {                                                         \
                    SV(name##_state) *state = &states[tasks[i] / 32];                                        \
                    const zs_task_bits more = SV(name##_use)(job, state, tasks[i] % 32, round, &answers[i]); \
                    for (int k = 0; k < 2; k++) state->found.bits[k] |= more.bits[k];                        \
                }                                                                                            \
            }                                                                                                \
        for (uint32_t i = 0; i < items; i++) SV(name##_finish)(job, first + i, &states[i]);                  \
    }
ZS_TASK_KERNELS(DEFINE_TASKS)

zs_status SVNA_PICK(zs_cpu_launch_f32, zs_cpu_launch_f64)(zs_backend *backend, const zs_launch *launch) {
#define LOOP_OF(name, ...) [ZS_KERNEL_##name] = &name##_loop,
#define TASKS_OF(name, ...) [ZS_KERNEL_##name] = name##_tasks,
    static const zs_loop_kernel *const loops[ZS_KERNEL_COUNT] = {ZS_LOOP_KERNELS(LOOP_OF)};
    static zs_task_kernel *const tasks[ZS_KERNEL_COUNT] = {ZS_TASK_KERNELS(TASKS_OF)};
    return zs_cpu_schedule(backend, launch, loops[launch->kernel], tasks[launch->kernel]);
}

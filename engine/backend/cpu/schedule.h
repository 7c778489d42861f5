/* Schedules the kernels that evaluate f on the host. The SIMD lanes must be filled with questions that share
 * a program, so each thread advances many items together. question_kernels.inl wraps the bodies. */
#ifndef ZS_ENGINE_BACKEND_CPU_SCHEDULE_H
#define ZS_ENGINE_BACKEND_CPU_SCHEDULE_H

#include "engine/backend/cpu/cpu.h"

/* The most questions in one call of the interpreter. */
enum { ZS_QUESTIONS_AT_ONCE = 256 };

/* The state of one thread during a launch. */
typedef struct zs_worker {
    const void *job; /* It begins with a zs_context. */
    const zs_interpreter *interpreter;
    zs_evaluator evaluator;
    int number;
    void *states;
} zs_worker;

/* An item of a loop kernel that waits for an answer. */
typedef struct zs_pending_item {
    const zs_program *program; /* The pruned tape of its state's parent, or NULL until it is looked up. */
    uint32_t state;            /* Its index among the worker's states. */
} zs_pending_item;

/* A range of items, or a rectangle of pixels. */
typedef struct zs_work_range {
    uint64_t begin, end;
    zs_pixel first, last;
} zs_work_range;

typedef struct zs_loop_kernel {
    size_t state_size;
    bool takes_pixels;
    /* Starts the items, lists those that wait for an answer, and returns their number. */
    size_t (*start)(const zs_worker *worker, zs_work_range range, zs_pending_item *list, void *sums);
    /* Answers one question for each item of a list. Items with another question go to `rest`, which may be
     * the list itself or start before it. Returns their number. */
    size_t (*step)(const zs_worker *worker, const zs_pending_item *list, size_t count, zs_pending_item *rest,
                   void *sums);
    void (*commit)(const zs_worker *worker, void *sums);
} zs_loop_kernel;

/* The largest size of a kernel's sums, in uint64. */
enum { ZS_MOST_SUM_WORDS = 16 };

/* A task kernel runs all rounds of up to ZS_TASK_ITEMS items, which share the worker's program. */
enum { ZS_TASK_ITEMS = 256 };
typedef void zs_task_kernel(const zs_worker *worker, uint32_t first, uint32_t count);

/* Runs a loop kernel or, if `loop` is NULL, a task kernel. */
zs_status zs_cpu_schedule(zs_backend *backend, const zs_launch *launch, const zs_loop_kernel *loop,
                          zs_task_kernel *tasks);

#endif

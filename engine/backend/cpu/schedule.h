/* The order in which the host runs a kernel that calls f. The interpreter's lanes must be full of questions
 * that share a program, so a thread steps many items together. question_kernels.inl adapts each body to
 * these. */
#ifndef ZS_ENGINE_BACKEND_CPU_SCHEDULE_H
#define ZS_ENGINE_BACKEND_CPU_SCHEDULE_H

#include "engine/backend/cpu/cpu.h"

/* The most questions that are put to the interpreter at once. */
enum { ZS_QUESTIONS_AT_ONCE = 256 };

/* What a thread has in hand. */
typedef struct zs_worker {
    const void *job; /* It begins with a zs_context. */
    const zs_interpreter *interpreter;
    zs_evaluator evaluator;
    int number;
    void *states;
} zs_worker;

/* An item of a loop kernel that waits for an answer. */
typedef struct zs_waiting {
    const zs_program *program; /* That of its state's parent, or NULL until it is looked up. */
    uint32_t state;            /* Its place among the worker's states. */
} zs_waiting;

/* A range of items, or a rectangle of pixels. */
typedef struct zs_portion {
    uint64_t begin, end;
    zs_pixel first, last;
} zs_portion;

typedef struct zs_loop_kernel {
    size_t state_size;
    bool takes_pixels;
    /* Starts the items, lists those that wait, and returns how many they are. */
    size_t (*start)(const zs_worker *worker, zs_portion portion, zs_waiting *list, void *sums);
    /* Answers a question for each item of a list. Those that still wait go to `rest`, which may be the list
     * or lie before it. Returns how many they are. */
    size_t (*step)(const zs_worker *worker, const zs_waiting *list, size_t count, zs_waiting *rest,
                   void *sums);
    void (*commit)(const zs_worker *worker, void *sums);
} zs_loop_kernel;

/* The room for a kernel's sums. */
enum { ZS_MOST_SUM_WORDS = 16 };

/* Does all the work of up to ZS_TASK_ITEMS items, which have the worker's program. */
enum { ZS_TASK_ITEMS = 256 };
typedef void zs_task_kernel(const zs_worker *worker, uint32_t first, uint32_t count);

zs_status zs_cpu_run_loops(zs_backend *backend, const zs_launch *launch, const zs_loop_kernel *kernel);
zs_status zs_cpu_run_tasks(zs_backend *backend, const zs_launch *launch, zs_task_kernel *kernel);

#endif

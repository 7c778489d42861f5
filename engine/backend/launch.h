/* The list of all kernels, and their identifiers. engine/kernels/kernel.h explains how kernel bodies are
 * written. Each feature lists its kernels in its own kernels/list.h, which is included here. */
#ifndef ZS_ENGINE_BACKEND_LAUNCH_H
#define ZS_ENGINE_BACKEND_LAUNCH_H

#include "engine/kernels/kernel.h"
#include "meshing/measure/kernels/list.h"
#include "meshing/uniform/kernels/list.h"
#include "render/plot/kernels/list.h"
#include "render/rays/kernels/list.h"
#include "solver/kernels/list.h"

/* A row is X(name, job type, traits). plain_bodies.inl includes the bodies. */
#define ZS_PLAIN_KERNELS(X) ZS_PLOT_KERNELS(X) ZS_RAY_KERNELS(X) ZS_MESH_KERNELS(X) ZS_SOLVER_KERNELS(X)

/* A row is X(name, job type, kind of question, ITEMS or PIXELS, type of its sums, file of its body). */
#define ZS_LOOP_KERNELS(X)                                                                                   \
    X(evaluate, zs_evaluate_job, value, ITEMS, no_sums, "engine/kernels/evaluate.inl")                       \
    ZS_MEASURE_LOOP_KERNELS(X) ZS_RAY_LOOP_KERNELS(X) ZS_MESH_LOOP_KERNELS(X)

/* A row is X(name, job type, kind of question, file of its body). */
#define ZS_TASK_KERNELS(X) ZS_MESH_TASK_KERNELS(X)

#define ZS_KERNELS(X) ZS_PLAIN_KERNELS(X) ZS_LOOP_KERNELS(X) ZS_TASK_KERNELS(X)

#define ZS_KERNEL_ID(name, ...) ZS_KERNEL_##name,
typedef enum zs_kernel_id { ZS_KERNELS(ZS_KERNEL_ID) ZS_KERNEL_COUNT } zs_kernel_id;
#undef ZS_KERNEL_ID

#define ZS_JOB_TYPE(name, type, ...) typedef struct type zs_job_of_##name;
ZS_KERNELS(ZS_JOB_TYPE)
#undef ZS_JOB_TYPE

/* Initialises `kernel` and `job` in a zs_launch, and makes the compiler check the job's type. */
#define ZS_JOB(name, pointer)                                                                                \
    .kernel = ZS_KERNEL_##name, .job = (const zs_job_of_##name *) {                                          \
        pointer                                                                                              \
    }

#define ZS_PLUS_ONE(...) +1
enum { ZS_PLAIN_COUNT = 0 ZS_PLAIN_KERNELS(ZS_PLUS_ONE), ZS_TASK_COUNT = 0 ZS_TASK_KERNELS(ZS_PLUS_ONE) };
#undef ZS_PLUS_ONE

static inline bool zs_kernel_is_plain(zs_kernel_id kernel) {
    return (int)kernel < ZS_PLAIN_COUNT;
}

static inline bool zs_kernel_has_tasks(zs_kernel_id kernel) {
    return (int)kernel >= ZS_KERNEL_COUNT - ZS_TASK_COUNT;
}

/* The kernel must be a plain one. */
static inline unsigned zs_kernel_traits(zs_kernel_id kernel) {
#define ZS_TRAITS(name, type, traits) traits,
    static const unsigned char traits[] = {ZS_PLAIN_KERNELS(ZS_TRAITS)};
#undef ZS_TRAITS
    return traits[kernel];
}

#endif

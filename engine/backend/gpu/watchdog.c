/* Limits the work in one slice of a launch. The driver of a GPU with a display may kill a kernel that runs
 * for more than about 2 s. A slice aims at 30 ms on any GPU, which leaves a wide margin for these rough
 * estimates. Kernels that run no tape only pass over memory, and need no slices. */
#include "engine/backend/gpu/effort.h"

/* The instructions that a multiprocessor runs in 30 ms, summed over its threads. */
#define SLICE_INSTRUCTIONS 4e9

enum {
    FEWEST_THREADS = 256, /* Per multiprocessor. They wait for memory, so fewer would take just as long. */
    OVERHEAD_COST = 50,   /* The cost of an evaluation apart from its tape. */
    PRUNING_RUNS = 8      /* Pruning a tape takes as long as this many runs of it. */
};

/* Returns the instructions per unit of zs_tape_cost. */
static double weight_of(const zs_gpu_size *gpu, zs_evaluation how) {
    static const double kinds[] = {[ZS_KIND_FORM] = 3,  [ZS_KIND_AF1] = 8,   [ZS_KIND_INTERVAL] = 3,
                                   [ZS_KIND_VALUE] = 1, [ZS_KIND_SLOPE] = 4, [ZS_KIND_SLOPES] = 20};
    const zs_method method = how.method;
    double weight = kinds[method.kind] * (method.aa ? 3 : 1);
    if (zs_is_double_word(method.precision)) weight *= 32;
    if (method.precision == ZS_PRECISION_F64 || method.precision == ZS_PRECISION_F64X2)
        weight *= gpu->f64_slowdown;
    return weight + (how.layout == ZS_LAYOUT_INTERPRETED ? 16 : 0);
}

/* A pruned tape is assumed to have the whole tape's mix of operations. */
static double pruned_cost(const zs_tape *tape, uint32_t links) {
    return OVERHEAD_COST + (double)zs_tape_cost(tape, 1) * links / (tape->length + 1);
}

/* Returns how many items of that cost one multiprocessor finishes in a slice. */
static double fitting(const zs_gpu_size *gpu, zs_evaluation how, double cost) {
    return SLICE_INSTRUCTIONS / (cost * weight_of(gpu, how));
}

uint64_t zs_threads_per_slice(const zs_backend *backend, const zs_gpu_size *gpu, zs_evaluation how,
                              zs_effort effort) {
    if (!effort.runs) return UINT64_MAX;
    const double cost = effort.regions.seed ? pruned_cost(&backend->model->tape, effort.regions.longest)
                                            : (double)zs_model_cost(backend->model, how.side);
    return (uint64_t)(gpu->multiprocessors * fmax(fitting(gpu, how, effort.runs * cost), FEWEST_THREADS));
}

uint64_t zs_cells_per_slice(const zs_backend *backend, const zs_gpu_size *gpu, zs_evaluation how,
                            const zs_prune_job *job, uint64_t blocks) {
    const double cost = PRUNING_RUNS * pruned_cost(&backend->model->tape, job->longest);
    const double busy = fmin((double)blocks, gpu->multiprocessors);
    return (uint64_t)fmax(busy * ceil(fitting(gpu, how, cost)), 1);
}

/* Runs a task kernel. A warp takes `share` items, and spreads each round's tasks over its lanes.
 * codegen/kernel_files.c defines the macros. */
#include "engine/backend/cuda/kernels/answer.cu"
#include "engine/backend/cuda/kernels/spread.cu"

#include ZS_BODY

/* The terms of a polynomial are independent, so without a bound the compiler would give registers to all of
 * them at once, and occupancy would be low. */
#if defined(SVNA_ONLY_CORE) && SVNA_BITS == 32
#define ZS_TASK_BOUNDS __launch_bounds__(ZS_THREADS, 6)
#else
#define ZS_TASK_BOUNDS __launch_bounds__(ZS_THREADS)
#endif

extern "C" __global__ void ZS_TASK_BOUNDS zs_kernel(const ZS_JOB_TYPE job, uint64_t items, unsigned share) {
    ZS_SHARED_PER_ITEM(ZS_STEP(state), states);
    const zs_warp_items warp_items(share, items);
    const uint32_t first = (uint32_t)warp_items.first;
    const auto program_of = [&](unsigned item) {
        return zs_program_for(job.context, job.context.parents[first + item]);
    };
    int rounds = 0;
    ZS_IF_OWN(item, warp_items) {
        rounds = ZS_STEP(start)(&job, first + item, program_of(item).length, &states[item]);
    }
    rounds = zs_warp_max(rounds);
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        const auto tasks = [&](unsigned item) {
            return ZS_STEP(tasks)(&job, first + item, &states[item], round);
        };
        zs_spread_tasks(warp_items, tasks, [&](unsigned item, unsigned task) {
            const auto answer =
                zs_answer(job.context, program_of(item), ZS_STEP(ask)(&job, first + item, task, round));
            const zs_task_bits more = ZS_STEP(use)(&job, &states[item], task, round, &answer);
            if (more.bits[0]) atomicOr(&states[item].found.bits[0], more.bits[0]);
            if (more.bits[1]) atomicOr(&states[item].found.bits[1], more.bits[1]);
        });
    }
    ZS_IF_OWN(item, warp_items) ZS_STEP(finish)(&job, first + item, &states[item]);
}

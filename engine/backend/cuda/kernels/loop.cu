/* Runs a loop kernel, with a thread for each item. codegen/kernel_files.c defines the macros. */
#include "engine/backend/cuda/kernels/answer.cu"
#include "engine/backend/gpu/tiles.h"

#include ZS_BODY

template <class Item> ZS_INLINE void zs_run_item(const ZS_JOB_TYPE &job, Item item, ZS_SUM_TYPE &sums) {
    ZS_STEP(state) state;
    if (!ZS_STEP(start)(&job, item, &state, &sums)) return;
    uint64_t parent = state.parent;
    zs_program program = zs_program_for(job.context, parent);
#pragma unroll 1
    for (;;) {
        const auto answer = zs_answer(job.context, program, ZS_STEP(ask)(&job, &state));
        if (!ZS_STEP(use)(&job, &state, &answer, &sums)) return;
        if (state.parent != parent) program = zs_program_for(job.context, parent = state.parent);
    }
}

/* If the kernel has sums, each lane takes `rounds` items, which saves atomic additions. */
extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const ZS_JOB_TYPE job, uint64_t items, zs_pixel size, unsigned rounds) {
    ZS_SUM_TYPE sums = {};
#if defined(ZS_TAKES_PIXELS)
    zs_pixel pixel;
    if (zs_tile_pixel(size, (unsigned)(zs_thread_index() / 32), threadIdx.x % 32, &pixel))
        zs_run_item(job, pixel, sums);
#elif defined(ZS_HAS_no_sums)
    if (zs_thread_index() < items) zs_run_item(job, zs_thread_index(), sums);
#else
    const unsigned lane = threadIdx.x % 32;
    const uint64_t first = (zs_thread_index() - lane) * rounds, end = min(items, first + 32 * rounds);
#pragma unroll 1
    for (uint64_t item = first + lane; item < end; item += 32) zs_run_item(job, item, sums);
#endif
    ZS_COMMIT(&job, &sums, 0);
}

/* Launches a run-time compiled kernel in its autotuned shape, and splits long launches into slices. */
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine/backend/cuda/gpu.h"

/* If the timed launch is still running or its events failed, the tuner tries the same shape again. */
static void read_timer(zs_backend *backend, zs_launch_state *state) {
    float ms = 0;
    const double start = zs_now_ms();
    if (cudaEventQuery(state->stop) == cudaSuccess &&
        cudaEventElapsedTime(&ms, state->start, state->stop) == cudaSuccess)
        zs_tuning_learn(&state->tuning, ms);
    else
        (void)cudaGetLastError();
    backend->setup_ms += zs_now_ms() - start;
}

unsigned zs_kernel_shape(zs_backend *backend, const zs_kernel *kernel, unsigned shapes, uint64_t work) {
    zs_launch_state *state = kernel->state;
    if (state->running) read_timer(backend, state);
    state->running = false;
    return zs_tuning_choose(&state->tuning, shapes, work, &state->wanted);
}

static bool record_event(const zs_cuda *cuda, cudaEvent_t *event) {
    if (!*event && cudaEventCreate(event) != cudaSuccess) *event = NULL;
    if (*event && cudaEventRecord(*event, cuda->stream) == cudaSuccess) return true;
    (void)cudaGetLastError();
    return false;
}

/* Most launches are a single slice, so the kernel usually has the right value already. */
static zs_status upload_slice(zs_backend *backend, const zs_kernel *kernel, zs_slice slice) {
    if (!kernel->slice || memcmp(&slice, &kernel->state->slice, sizeof slice) == 0) return ZS_OK;
    ZS_TRY(backend->ops->upload(backend, kernel->slice, &slice, sizeof slice));
    kernel->state->slice = slice;
    return ZS_OK;
}

/* Launches slices of about equal size, each of at most `most` blocks. */
static zs_status launch_slices(zs_backend *backend, const zs_kernel *kernel, zs_launch_shape shape,
                               uint64_t most, void *frames, const void *const *arguments) {
    const zs_cuda *cuda = zs_cuda_of(backend);
    zs_launch_state *state = kernel->state;
    const bool timed = state->wanted && record_event(cuda, &state->start);
    state->wanted = false;
    zs_slice slice = {0, (uint32_t)kernel->frame_bytes, frames};
    for (uint64_t left = (shape.blocks + most - 1) / most; left; left--) {
        const unsigned blocks = (unsigned)((shape.blocks - slice.first_block) / left);
        ZS_TRY(upload_slice(backend, kernel, slice));
        ZS_TRY(zs_driver_check(cuda,
                               cuda->driver->cuLaunchKernel(kernel->function, blocks, 1, 1, shape.threads, 1,
                                                            1, shape.shared, cuda->stream, (void **)arguments,
                                                            NULL),
                               "launching a kernel"));
        slice.first_block += blocks;
    }
    state->running = timed && record_event(cuda, &state->stop);
    return ZS_OK;
}

zs_status zs_kernel_launch_as(zs_backend *backend, const zs_kernel *kernel, zs_launch_shape shape,
                              zs_effort effort, const void *const *arguments) {
    if (!shape.blocks) return ZS_OK;
    if (shape.blocks > INT32_MAX) return ZS_FAIL(ZS_LIMIT, "too much work for one launch on the GPU");
    zs_gpu_size *size = &zs_cuda_of(backend)->size;
    uint64_t most = zs_threads_per_slice(backend, size, zs_evaluation_of(kernel), effort) / shape.threads + 1;
    if (most > shape.blocks) most = shape.blocks;
    zs_buffer frames = {0};
    if (kernel->frame_bytes && effort.runs)
        ZS_TRY(zs_scratch_take(backend, zs_frames_room(backend, size), shape.threads * kernel->frame_bytes,
                               &most, &frames));
    const zs_status status = launch_slices(backend, kernel, shape, most, frames.data, arguments);
    zs_memory_give(backend, &frames);
    return status;
}

/* Large stack frames limit the number of threads, and one-warp blocks spread those over the most SMs. */
zs_status zs_kernel_launch_tuned(zs_backend *backend, const zs_kernel *kernel, const unsigned sizes[3],
                                 uint64_t threads, zs_effort effort, const void *const *arguments) {
    const unsigned size = kernel->frame_bytes ? 32 : sizes[zs_kernel_shape(backend, kernel, 3, threads)];
    return zs_kernel_launch_as(backend, kernel, (zs_launch_shape){(threads + size - 1) / size, size, 0},
                               effort, arguments);
}

zs_status zs_kernel_launch(zs_backend *backend, const zs_kernel *kernel, uint64_t threads, zs_effort effort,
                           const void *const *arguments) {
    return zs_kernel_launch_tuned(backend, kernel, (const unsigned[]){128, 64, 32}, threads, effort,
                                  arguments);
}

/* Lanes that run different tapes diverge, so the items are spread thinly over as many warps as can run. */
zs_status zs_kernel_launch_sharing(zs_backend *backend, const zs_kernel *kernel, uint64_t items,
                                   zs_regions regions, unsigned tasks, unsigned *share,
                                   const void *const *arguments) {
    const uint64_t framed =
        kernel->frame_bytes ? zs_frames_room(backend, &zs_cuda_of(backend)->size) / (32 * kernel->frame_bytes)
                            : UINT64_MAX;
    const uint64_t warps = framed < 4096 ? framed : 4096;
    *share = 1;
    while (*share < 32 && items > *share * warps) *share *= 2;
    return zs_kernel_launch(backend, kernel, 32 * ((items + *share - 1) / *share),
                            (zs_effort){(*share * tasks + 31) / 32, regions}, arguments);
}

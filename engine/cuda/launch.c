/* Launching a kernel, in the shape that has proved quickest. */
#include "base/clock.h"
#include "base/error.h"
#include "engine/cuda/gpu.h"

/* A launch that is still running, or whose events failed, is tried again. */
static void read_stopwatch(zs_backend *backend, zs_stopwatch *watch) {
    float ms = 0;
    const double start = zs_now_ms();
    if (cudaEventQuery(watch->stop) == cudaSuccess &&
        cudaEventElapsedTime(&ms, watch->start, watch->stop) == cudaSuccess)
        zs_tuning_learn(&watch->tuning, ms);
    else
        (void)cudaGetLastError();
    backend->setup_ms += zs_now_ms() - start;
}

unsigned zs_kernel_shape(zs_backend *backend, const zs_kernel *kernel, unsigned shapes, uint64_t work) {
    zs_stopwatch *watch = kernel->stopwatch;
    if (watch->running) read_stopwatch(backend, watch);
    watch->running = false;
    return zs_tuning_choose(&watch->tuning, shapes, work, &watch->wanted);
}

static bool mark(const zs_cuda *cuda, cudaEvent_t *event) {
    if (!*event && cudaEventCreate(event) != cudaSuccess) *event = NULL;
    if (*event && cudaEventRecord(*event, cuda->stream) == cudaSuccess) return true;
    (void)cudaGetLastError();
    return false;
}

zs_status zs_kernel_launch_as(zs_backend *backend, const zs_kernel *kernel, zs_launch shape,
                              const void *const *arguments) {
    const zs_cuda *cuda = zs_cuda_of(backend);
    zs_stopwatch *watch = kernel->stopwatch;
    if (!shape.blocks) return ZS_OK;
    if (shape.blocks > INT32_MAX) return ZS_FAIL(ZS_LIMIT, "too much work for one launch on the GPU");
    const bool timed = watch->wanted && mark(cuda, &watch->start);
    watch->wanted = false;
    ZS_TRY(zs_driver_check(cuda,
                           cuda->driver->cuLaunchKernel(kernel->function, (unsigned)shape.blocks, 1, 1,
                                                        shape.threads, 1, 1, shape.shared, cuda->stream,
                                                        (void **)arguments, NULL),
                           "launching a kernel"));
    watch->running = timed && mark(cuda, &watch->stop);
    return ZS_OK;
}

zs_status zs_kernel_launch_among(zs_backend *backend, const zs_kernel *kernel, const unsigned sizes[3],
                                 uint64_t threads, const void *const *arguments) {
    const unsigned size = sizes[zs_kernel_shape(backend, kernel, 3, threads)];
    return zs_kernel_launch_as(backend, kernel, (zs_launch){(threads + size - 1) / size, size, 0}, arguments);
}

zs_status zs_kernel_launch(zs_backend *backend, const zs_kernel *kernel, uint64_t threads,
                           const void *const *arguments) {
    return zs_kernel_launch_among(backend, kernel, (const unsigned[]){128, 64, 32}, threads, arguments);
}

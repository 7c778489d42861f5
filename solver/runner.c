#include "solver/runner.h"

#include "base/clock.h"
#include "base/heartbeat.h"
#ifdef ZS_HAVE_CUDA
#include "engine/backend/cuda/gpu.h"
#include "solver/runner_cuda.h"
#endif

zs_runner zs_runner_on(zs_backend *backend) {
    zs_runner runner = {.backend = backend, .dimension = backend->dimension, .run = ZS_CPU_RUN};
#ifdef ZS_HAVE_CUDA
    if (backend->device == ZS_DEVICE_CUDA) {
        const double start = zs_now_ms();
        runner.run = ZS_GPU_RUN;
        runner.status = zs_cuda_check(zs_solver_cuda_load(runner.dimension), "loading the solver");
        backend->setup_ms += zs_now_ms() - start;
    }
#endif
    return runner;
}

void zs_runner_release(zs_runner *runner) {
    for (uint32_t i = 0; i < runner->buffers.count; i++)
        zs_memory_give(runner->backend, &runner->buffers.items[i]);
    zs_memory_give(runner->backend, &runner->tallies);
    free(runner->buffers.items);
}

zs_status zs_runner_note(zs_runner *runner, zs_status status) {
    if (runner->status == ZS_OK) runner->status = status;
    return runner->status;
}

void *zs_runner_take(zs_runner *runner, uint64_t count, size_t item_size) {
    zs_buffer buffer = {0};
    if (runner->status == ZS_OK) runner->status = zs_memory_take(runner->backend, count, item_size, &buffer);
    if (runner->status == ZS_OK) runner->status = ZS_PUSH(runner->buffers, buffer);
    if (runner->status != ZS_OK) zs_memory_give(runner->backend, &buffer);
    return buffer.data;
}

zs_buffer zs_runner_keep(zs_runner *runner, const void *data) {
    for (uint32_t i = 0; i < runner->buffers.count; i++) {
        const zs_buffer buffer = runner->buffers.items[i];
        if (buffer.data != data) continue;
        runner->buffers.items[i] = runner->buffers.items[--runner->buffers.count];
        return buffer;
    }
    return (zs_buffer){0};
}

void zs_runner_give(zs_runner *runner, const void *data) {
    zs_buffer buffer = zs_runner_keep(runner, data);
    zs_memory_give(runner->backend, &buffer);
}

void zs_runner_upload(zs_runner *runner, void *to, const void *host, size_t bytes) {
    if (runner->status == ZS_OK && bytes)
        runner->status = runner->backend->ops->upload(runner->backend, to, host, bytes);
}

void zs_runner_download(zs_runner *runner, void *host, const void *from, size_t bytes) {
    if (runner->status == ZS_OK && bytes)
        runner->status = runner->backend->ops->download(runner->backend, host, from, bytes);
}

void *zs_runner_send(zs_runner *runner, const void *host, uint64_t count, size_t item_size) {
    void *copy = zs_runner_take(runner, count, item_size);
    zs_runner_upload(runner, copy, host, count * item_size);
    return copy;
}

void *zs_runner_fetch(zs_runner *runner, const void *from, uint64_t count, size_t item_size) {
    if (runner->status != ZS_OK) return NULL;
    void *copy = zs_host_allocate(count * item_size);
    if (!copy) runner->status = ZS_FAIL_MEMORY();
    zs_runner_download(runner, copy, from, count * item_size);
    if (runner->status == ZS_OK) return copy;
    free(copy);
    return NULL;
}

static zs_status make_room_for_tallies(zs_runner *runner, uint64_t count) {
    if (count * sizeof(zs_tally) <= runner->tallies.size) return ZS_OK;
    zs_memory_give(runner->backend, &runner->tallies);
    return zs_memory_take(runner->backend, count, sizeof(zs_tally), &runner->tallies);
}

static zs_status launch_on_cpu(zs_runner *runner, zs_solver_kernel kernel, const void *job, uint64_t items,
                               zs_tally *total) {
    const uint64_t pieces = total ? (items + ZS_CPU_PIECE - 1) / ZS_CPU_PIECE : 0;
    ZS_TRY(make_room_for_tallies(runner, pieces));
    zs_tally *tallies = runner->tallies.data;
    ZS_TRY(zs_solver_cpu_run(runner->backend, kernel, job, items, tallies));
    for (uint64_t i = 0; i < pieces; i++) zs_tally_add(total, tallies[i]);
    return ZS_OK;
}

#ifdef ZS_HAVE_CUDA
/* The blocks' tallies are folded on the GPU until one is left. */
static zs_status launch_on_gpu(zs_runner *runner, zs_solver_kernel kernel, const void *job, uint64_t items,
                               zs_tally *total) {
    if (total) ZS_TRY(make_room_for_tallies(runner, items / (ZS_GPU_PIECE - 1) + 8));
    zs_tally *tallies = runner->tallies.data;
    zs_fold_job fold;
    for (;;) {
        ZS_TRY(zs_cuda_check(zs_solver_cuda_run(zs_cuda_of(runner->backend)->stream, kernel,
                                                runner->dimension, job, items, tallies),
                             "solving"));
        items = (items + ZS_GPU_PIECE - 1) / ZS_GPU_PIECE;
        if (!total) return zs_heartbeat();
        if (items == 1) return runner->backend->ops->download(runner->backend, total, tallies, sizeof *total);
        fold.tallies = tallies, tallies += items;
        kernel = ZS_SOLVER_fold, job = &fold;
    }
}
#endif

zs_tally zs_runner_launch(zs_runner *runner, zs_solver_kernel kernel, const void *job, uint64_t items) {
#define HAS_TALLY(name, type, has_tally) has_tally,
    static const bool tallies[] = {ZS_SOLVER_KERNELS(HAS_TALLY)};
    zs_tally total = zs_tally_empty();
    if (runner->status != ZS_OK || items == 0) return total;
    __typeof__(launch_on_cpu) *launch = launch_on_cpu;
#ifdef ZS_HAVE_CUDA
    if (runner->backend->device == ZS_DEVICE_CUDA) launch = launch_on_gpu;
#endif
    runner->status = launch(runner, kernel, job, items, tallies[kernel] ? &total : NULL);
    return total;
}

void zs_runner_fill(zs_runner *runner, double *to, uint64_t count, double value) {
    zs_run_clear(runner, &(zs_vector_job){.to = to, .add = value}, count / (uint64_t)runner->run);
}

double *zs_runner_vector(zs_runner *runner, uint32_t bricks) {
    double *vector = zs_runner_take(runner, zs_slots_in(runner, bricks + 1), sizeof *vector);
    zs_runner_fill(runner, vector, zs_slots_in(runner, bricks + 1), 0);
    return vector;
}

/* The runner's buffers, copies and launches. Each does nothing once the runner has failed. */
#include "solver/runner.h"

#include "base/heartbeat.h"

void zs_runner_release(zs_runner *runner) {
    for (uint32_t i = 0; i < runner->buffers.count; i++)
        zs_memory_give(runner->backend, &runner->buffers.items[i]);
    free(runner->buffers.items);
}

void *zs_runner_take(zs_runner *runner, uint64_t count, size_t item_size) {
    zs_buffer buffer = {0};
    if (runner->status == ZS_OK) runner->status = zs_memory_take(runner->backend, count, item_size, &buffer);
    if (runner->status == ZS_OK) runner->status = ZS_PUSH(runner->buffers, buffer);
    if (runner->status != ZS_OK) zs_memory_give(runner->backend, &buffer);
    return buffer.data;
}

zs_buffer zs_runner_detach(zs_runner *runner, const void *data) {
    for (uint32_t i = 0; i < runner->buffers.count; i++) {
        const zs_buffer buffer = runner->buffers.items[i];
        if (buffer.data != data) continue;
        runner->buffers.items[i] = runner->buffers.items[--runner->buffers.count];
        return buffer;
    }
    return (zs_buffer){0};
}

void zs_runner_give(zs_runner *runner, const void *data) {
    zs_buffer buffer = zs_runner_detach(runner, data);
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

zs_reduction zs_runner_launch(zs_runner *runner, zs_launch launch) {
    zs_reduction total = zs_reduction_empty();
    if (runner->status != ZS_OK || launch.items == 0) return total;
    if (zs_kernel_traits(launch.kernel) & ZS_REDUCES) launch.total = &total;
    runner->status = zs_backend_launch(runner->backend, launch);
    if (runner->status == ZS_OK) runner->status = zs_heartbeat();
    return total;
}

void zs_runner_fill(zs_runner *runner, double *to, uint64_t count, double value) {
    zs_run_clear(runner, &(zs_vector_job){.to = to, .add = value},
                 count / (uint64_t)runner->backend->can.run_length);
}

double *zs_runner_vector(zs_runner *runner, uint32_t bricks) {
    double *vector = zs_runner_take(runner, zs_slots_in(runner, bricks + 1), sizeof *vector);
    zs_runner_fill(runner, vector, zs_slots_in(runner, bricks + 1), 0);
    return vector;
}

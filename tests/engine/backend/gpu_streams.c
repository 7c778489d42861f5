/* The order of our work on a GPU, among the caller's and against the host. */
#include <stdatomic.h>
#include <time.h>

#include "engine/backend/cuda/gpu.h"
#include "engine/engine.h"
#include "tests/support/support.h"

/* It holds a stream up, so that work which does not wait for it gets ahead. Right code passes however short
 * it is. */
static void dawdle(void *done) {
    nanosleep(&(struct timespec){0, 100000000}, NULL);
    atomic_store((atomic_bool *)done, true);
}

/* The second descent loads and allocates nothing, either of which would wait for the whole card. */
static void test_default_stream(cudaStream_t stream) {
    zs_options options = options_for("-2:2", 5);
    options.cuda_stream = stream;
    zs_engine *engine = engine_of("x^2+y^2+z^2-1", options);
    const uint64_t cells = cells_at(engine, 5);
    zs_engine_reset(engine);
    static atomic_bool done;
    done = false;
    CHECK(cudaLaunchHostFunc(cudaStreamLegacy, dawdle, &done) == cudaSuccess, "not queued");
    CHECK(cells_at(engine, 5) == cells && done, "our work overtook the caller's");
    zs_engine_destroy(engine);
}

/* CUDA always reads pinned memory late, as it may any other. */
static void check_uploads(zs_backend *backend, size_t size, int count) {
    ZS_BACKEND_SCOPE(backend);
    static atomic_bool done;
    char *source = NULL;
    zs_buffer buffer;
    if (!CHECK(cudaMallocHost((void **)&source, size) == cudaSuccess, "no memory")) return;
    MUST(zs_memory_take(backend, (uint64_t)count, size, &buffer));
    CHECK(cudaLaunchHostFunc(zs_cuda_of(backend)->stream, dawdle, &done) == cudaSuccess, "not queued");
    for (int i = 0; i < count; i++) {
        MUST(
            backend->ops->upload(backend, (char *)buffer.data + i * size, memset(source, i + 1, size), size));
        memset(source, 0, size);
    }
    for (int i = 0; i < count; i++) {
        MUST(backend->ops->download(backend, source, (char *)buffer.data + i * size, size));
        CHECK(source[0] == i + 1 && memcmp(source, source + 1, size - 1) == 0, "upload %d of %zu bytes", i,
              size);
    }
    zs_memory_give(backend, &buffer);
    (void)cudaFreeHost(source);
}

int main(void) {
    if (!on_gpu()) return TEST_SKIPPED;
    need_device();
    test_default_stream(NULL);
    test_default_stream(cudaStreamLegacy);
    zs_engine *engine = engine_of("x", options_for("0:1", 0));
    check_uploads(engine->backend, 12, 3);
    check_uploads(engine->backend, ZS_STAGING_SIZE / 3, 8);
    check_uploads(engine->backend, ZS_STAGING_SIZE + 1, 2);
    zs_engine_destroy(engine);
    return test_result();
}

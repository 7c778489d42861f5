/* The CUDA back end's table of operations. */
#include "engine/backend/cuda/gpu.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/backend/cuda/compiled.h"

/* The driver does floating-point arithmetic even to copy or free memory, so the caller's floating-point flags
 * and traps are set aside here too.
 *
 * A NULL stream also names the legacy default stream, on which the caller may have queued work. Every library
 * call finishes its work before it returns, so one wait at its start keeps the two in order. A blocking
 * stream would do that too, but slows each launch. An error in the caller's work resurfaces in ours. */
static void enter(zs_backend *backend) {
    zs_cuda *cuda = zs_cuda_of(backend);
    const bool outermost = cuda->scope_depth++ == 0;
    if (outermost) cuda->caller_fenv = zs_fpenv_enter();
    (void)cuda->driver->cuCtxPushCurrent(cuda->context);
    if (outermost && cuda->owns_stream && cudaStreamSynchronize(cudaStreamLegacy) != cudaSuccess)
        (void)cudaGetLastError();
}

static void leave(zs_backend *backend) {
    zs_cuda *cuda = zs_cuda_of(backend);
    CUcontext popped = NULL;
    (void)cuda->driver->cuCtxPopCurrent(&popped);
    if (--cuda->scope_depth == 0) zs_fpenv_leave(&cuda->caller_fenv);
}

static zs_status finish(zs_backend *backend) {
    zs_cuda *cuda = zs_cuda_of(backend);
    ZS_TRY(zs_cuda_check(cudaStreamSynchronize(cuda->stream), "running a kernel"));
    cuda->staging_used = 0;
    return ZS_OK;
}

static void destroy(zs_backend *backend) {
    zs_cuda *cuda = zs_cuda_of(backend);
    if (cuda->context) {
        enter(backend);
        if (cuda->staging_used) (void)cudaStreamSynchronize(cuda->stream);
        zs_kernels_release(cuda);
        if (cuda->mark) (void)cudaEventDestroy(cuda->mark);
        if (cuda->owns_stream) (void)cudaStreamDestroy(cuda->stream);
        if (cuda->tile_status) (void)cudaFree(cuda->tile_status);
        if (cuda->pinned_result) (void)cudaFreeHost(cuda->pinned_result);
        leave(backend);
    }
    free(cuda->staging);
    free(cuda);
}

static void *allocate(ZS_UNUSED zs_backend *backend, size_t bytes) {
    void *data = NULL;
    return zs_cuda_check(cudaMalloc(&data, bytes), "allocating") == ZS_OK ? data : NULL;
}

/* A tenth is left for the driver. */
static uint64_t free_memory(zs_backend *backend) {
    ZS_BACKEND_SCOPE(backend);
    size_t room = 0, all = 0;
    return zs_cuda_check(cudaMemGetInfo(&room, &all), "asking for its memory") == ZS_OK ? room / 10 * 9 : 0;
}

static void release(ZS_UNUSED zs_backend *backend, void *data) {
    (void)cudaFree(data);
}

/* An asynchronous copy may read its source until the stream has caught up, but callers reuse their memory at
 * once. So a small upload is sent from the staging buffer, and a large one is waited for. The staging buffer
 * is not pinned, which lets the driver send a few bytes inline with its commands. */
static zs_status upload(zs_backend *backend, void *to, const void *host, size_t bytes) {
    zs_cuda *cuda = zs_cuda_of(backend);
    const bool waits = bytes > ZS_STAGING_SIZE - cuda->staging_used;
    if (!waits && bytes) {
        host = memcpy(cuda->staging + cuda->staging_used, host, bytes);
        cuda->staging_used += bytes;
    }
    ZS_TRY(zs_cuda_check(cudaMemcpyAsync(to, host, bytes, cudaMemcpyHostToDevice, cuda->stream),
                         "copying to the GPU"));
    return waits ? finish(backend) : ZS_OK;
}

static zs_status download(zs_backend *backend, void *host, const void *from, size_t bytes) {
    const zs_cuda *cuda = zs_cuda_of(backend);
    void *to = bytes <= ZS_PINNED_RESULT_SIZE ? cuda->pinned_result : host;
    ZS_TRY(zs_cuda_check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, cuda->stream),
                         "copying from the GPU"));
    ZS_TRY(finish(backend));
    if (to != host) memcpy(host, to, bytes);
    return ZS_OK;
}

static zs_status enclose(zs_backend *backend, const zs_batch *batch, zs_enclosure *enclosures) {
    if (zs_is_double_word(batch->method.precision))
        return zs_cuda_run_double_word(backend, batch, 0, NULL, NULL, enclosures);
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_enclose_file, batch->method, &kernel));
    const void *const arguments[] = {&batch->frame, &batch->parents, &batch->count, &enclosures};
    return zs_kernel_launch(backend, kernel, zs_threads_for_children(backend, kernel, batch->count),
                            (zs_effort){.runs = 1}, arguments);
}

static zs_status fill(zs_backend *backend, void *to, uint8_t value, size_t bytes) {
    return zs_cuda_check(cudaMemsetAsync(to, value, bytes, zs_cuda_of(backend)->stream), "filling memory");
}

static zs_status scan(zs_backend *backend, void *entries, uint64_t count) {
    cudaStream_t stream = zs_cuda_of(backend)->stream;
    size_t size = 0;
    zs_buffer scratch;
    ZS_TRY(zs_cuda_check(zs_compact_scan_triples(stream, entries, count, NULL, &size), "adding up counts"));
    ZS_TRY(zs_memory_take(backend, size, 1, &scratch));
    const int error = zs_compact_scan_triples(stream, entries, count, scratch.data, &size);
    zs_memory_give(backend, &scratch);
    return zs_cuda_check(error, "adding up counts");
}

static zs_status mark(zs_backend *backend) {
    zs_cuda *cuda = zs_cuda_of(backend);
    cudaEvent_t event = cuda->mark;
    if (!event)
        ZS_TRY(zs_cuda_check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "ordering work"));
    cuda->mark = event;
    return zs_cuda_check(cudaEventRecord(event, cuda->stream), "ordering work");
}

static zs_status await(zs_backend *backend, zs_backend *other) {
    return zs_cuda_check(cudaStreamWaitEvent(zs_cuda_of(backend)->stream, zs_cuda_of(other)->mark, 0),
                         "ordering work");
}

/* The caller gives back *work, which holds the prefix sums of the mask groups and then CUB's scratch. */
static zs_status expand_with(zs_backend *backend, const zs_cell *parents, uint64_t count,
                             const uint8_t *masks, zs_buffer *children, uint32_t *first, uint64_t *total,
                             zs_buffer *work) {
    const zs_cuda *cuda = zs_cuda_of(backend);
    const uint64_t groups = (count + ZS_MASK_GROUP - 1) / ZS_MASK_GROUP;
    size_t scratch_size = 0;
    ZS_TRY(zs_cuda_check(zs_compact_scan(cuda->stream, masks, count, NULL, NULL, &scratch_size),
                         "counting cells"));
    ZS_TRY(zs_memory_take(backend, groups + 2 + scratch_size / sizeof(uint64_t), sizeof(uint64_t), work));
    uint64_t *starts = work->data;
    ZS_TRY(
        zs_cuda_check(zs_compact_scan(cuda->stream, masks, count, starts, starts + groups + 1, &scratch_size),
                      "counting cells"));

    ZS_TRY(download(backend, total, starts + groups, sizeof *total));
    if (!children) return ZS_OK;
    ZS_TRY(zs_memory_take(backend, *total, sizeof(zs_cell), children));
    return zs_cuda_check(zs_compact_expand(cuda->stream, parents, masks, count, starts, backend->dimension,
                                           children->data, first),
                         "listing cells");
}

/* Allocates room for every child, so that it needs only one launch and one wait. */
static zs_status expand_short(zs_backend *backend, const zs_cell *parents, uint64_t count,
                              const uint8_t *masks, zs_buffer *children, uint32_t *first, uint64_t *total) {
    const zs_cuda *cuda = zs_cuda_of(backend);
    ZS_TRY(zs_memory_take(backend, count << backend->dimension, sizeof(zs_cell), children));
    ZS_TRY(zs_cuda_check(zs_compact_short(cuda->stream, parents, masks, (unsigned)count, backend->dimension,
                                          children->data, first, cuda->pinned_result),
                         "listing cells"));
    ZS_TRY(finish(backend));
    *total = *(const uint64_t *)cuda->pinned_result;
    return ZS_OK;
}

static zs_status expand(zs_backend *backend, const zs_cell *parents, uint64_t count, const uint8_t *masks,
                        zs_buffer *children, uint32_t *first, uint64_t *total) {
    if (children && count && count <= ZS_SHORT_LIST && !backend->memory.cap)
        return expand_short(backend, parents, count, masks, children, first, total);
    zs_buffer work = {0};
    const zs_status status = expand_with(backend, parents, count, masks, children, first, total, &work);
    zs_memory_give(backend, &work);
    return status;
}

static zs_status digest(zs_backend *backend, const zs_cell *cells, uint64_t count, uint64_t *host_digest) {
    const zs_cuda *cuda = zs_cuda_of(backend);
    size_t size = 0;
    zs_buffer work;
    ZS_TRY(zs_cuda_check(zs_compact_digest(cuda->stream, cells, count, NULL, NULL, &size),
                         "summing the digest"));
    ZS_TRY(zs_memory_take(backend, size + sizeof(uint64_t), 1, &work));
    uint64_t *sum = work.data;
    zs_status status = zs_cuda_check(zs_compact_digest(cuda->stream, cells, count, sum, sum + 1, &size),
                                     "summing the digest");
    if (status == ZS_OK) status = download(backend, host_digest, sum, sizeof *sum);
    zs_memory_give(backend, &work);
    return status;
}

zs_status zs_cuda_create(zs_backend **out, const zs_options *options) {
    static const zs_backend_ops ops = {.destroy = destroy,
                                       .enter = enter,
                                       .leave = leave,
                                       .allocate = allocate,
                                       .release = release,
                                       .upload = upload,
                                       .download = download,
                                       .fill = fill,
                                       .free_memory = free_memory,
                                       .launch = zs_cuda_launch,
                                       .scan = scan,
                                       .expect = zs_cuda_expect,
                                       .mark = mark,
                                       .await = await,
                                       .finish = finish,
                                       .classify = zs_cuda_classify,
                                       .expand = expand,
                                       .digest = digest,
                                       .enclose = enclose,
                                       .prune = zs_cuda_prune,
                                       .classify_and_list = zs_cuda_classify_and_list};
    zs_cuda *cuda = calloc(1, sizeof *cuda);
    if (!cuda || !(cuda->staging = malloc(ZS_STAGING_SIZE))) {
        free(cuda);
        return ZS_FAIL_MEMORY();
    }
    cuda->base.ops = &ops;
    cuda->base.can = (zs_capabilities){.lends_memory = true,
                                       .compiles = true,
                                       .keeps_prediction = true,
                                       .workers = 1,
                                       .run_length = ZS_CUDA_RUN_LENGTH};
    cuda->base.batch_cost = (uint64_t)1 << 36;
    const zs_status status = zs_cuda_start(cuda, options->cuda_stream,
                                           options->team && !options->cuda_stream ? options->team->gpu : -1);
    cuda->base.stream = cuda->stream;
    if (status == ZS_OK)
        *out = &cuda->base;
    else
        destroy(&cuda->base);
    return status;
}

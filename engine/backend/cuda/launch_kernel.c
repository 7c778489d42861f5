/* Implements the operation `launch`: it runs a feature's portable kernel, or a tuned replacement. */
#include <stdatomic.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine/backend/cuda/compiled.h"
#include "engine/backend/cuda/gpu.h"
#include "engine/backend/gpu/tiles.h"
#include "meshing/uniform/kernels/jobs.h"

/* ---- Plain kernels. ---- */

/* The runtime loads a kernel lazily on its first use. Forcing that here counts the time as set-up. */
static zs_status load_plain(zs_backend *backend, int kernel) {
    static atomic_bool loaded[ZS_FOLD_KERNEL + 1][2];
    if (atomic_exchange(&loaded[kernel][backend->dimension != 2], true)) return ZS_OK;
    ZS_TRY(backend->ops->finish(backend));
    const double start = zs_now_ms();
    struct cudaFuncAttributes attributes;
    const cudaError_t error = cudaFuncGetAttributes(&attributes, zs_plain_kernel(kernel, backend->dimension));
    backend->setup_ms += zs_now_ms() - start;
    return zs_cuda_check(error, "loading a kernel");
}

static uint64_t blocks_for(uint64_t items) {
    return (items + ZS_PLAIN_THREADS - 1) / ZS_PLAIN_THREADS;
}

static zs_status queue_plain(zs_backend *backend, int kernel, const void *job, uint64_t items,
                             zs_reduction *totals) {
    ZS_TRY(load_plain(backend, kernel));
    if (!items) return ZS_OK;
    if (blocks_for(items) > INT32_MAX) return ZS_FAIL(ZS_LIMIT, "too much work for one launch on the GPU");
    void *arguments[] = {(void *)job, &items, (void *)&totals};
    return zs_cuda_check(cudaLaunchKernel(zs_plain_kernel(kernel, backend->dimension),
                                          (dim3){(unsigned)blocks_for(items), 1, 1},
                                          (dim3){ZS_PLAIN_THREADS, 1, 1}, arguments, 0,
                                          zs_cuda_of(backend)->stream),
                         "launching a kernel");
}

/* Each block gives one total. Further launches reduce those until one is left. */
static zs_status reduce(zs_backend *backend, const zs_launch *launch, zs_reduction *totals) {
    ZS_TRY(queue_plain(backend, launch->kernel, launch->job, launch->items, totals));
    for (uint64_t count = blocks_for(launch->items); count > 1; count = blocks_for(count)) {
        const zs_fold_job fold = {totals};
        totals += count;
        ZS_TRY(queue_plain(backend, ZS_FOLD_KERNEL, &fold, count, totals));
    }
    return backend->ops->download(backend, launch->total, totals, sizeof *totals);
}

static zs_status launch_plain(zs_backend *backend, const zs_launch *launch) {
    cudaStream_t stream = zs_cuda_of(backend)->stream;
    if (backend->tuned && launch->items && launch->kernel == ZS_KERNEL_count_blocks)
        return zs_cuda_check(zs_tuned_count_blocks(stream, launch->job, (unsigned)launch->items),
                             "counting triangles");
    if (backend->tuned && launch->items && launch->kernel == ZS_KERNEL_emit_blocks)
        return zs_cuda_check(zs_tuned_emit_blocks(stream, launch->job), "writing triangles");
    if (!launch->total || !launch->items)
        return queue_plain(backend, launch->kernel, launch->job, launch->items, NULL);
    zs_buffer totals;
    ZS_TRY(
        zs_memory_take(backend, launch->items / (ZS_PLAIN_THREADS - 1) + 8, sizeof(zs_reduction), &totals));
    const zs_status status = reduce(backend, launch, totals.data);
    zs_memory_give(backend, &totals);
    return status;
}

/* ---- Kernels that evaluate f. ---- */

/* Returns the source file of a launch's kernel. The tuned march_tree also needs zs_walk_file. */
static const zs_kernel_file *file_for(const zs_backend *backend, const zs_launch *launch) {
    if (!backend->tuned) return &zs_portable_files[launch->kernel];
    if (launch->kernel == ZS_KERNEL_sign_corners && !((const zs_corner_job *)launch->job)->own_only)
        return &zs_all_corners_file;
    if (launch->kernel == ZS_KERNEL_interpolate_vertices) return &zs_interpolate_file;
    return launch->kernel == ZS_KERNEL_march_tree ? &zs_march_tree_file : &zs_portable_files[launch->kernel];
}

static zs_effort effort_of(const zs_launch *launch, unsigned runs) {
    return (zs_effort){runs, ((const zs_context *)launch->job)->regions};
}

/* A block holds its registers until its slowest warp is done, so small blocks are usually best. */
static zs_status launch_pixels(zs_backend *backend, const zs_kernel *kernel, const zs_launch *launch,
                               unsigned runs, const void *const *arguments) {
    return zs_kernel_launch_tuned(backend, kernel, (const unsigned[]){64, 32, 128},
                                  32 * (uint64_t)zs_tile_count(launch->size), effort_of(launch, runs),
                                  arguments);
}

static zs_status launch_loop(zs_backend *backend, const zs_kernel *kernel, const zs_launch *launch) {
#define SUMS_OF(name, type, kind, shape, sums, body) [ZS_KERNEL_##name] = #sums,
    static const char *const sums[ZS_KERNEL_COUNT] = {ZS_LOOP_KERNELS(SUMS_OF)};
    const bool has_sums = strcmp(sums[launch->kernel], "no_sums") != 0;
    /* More rounds per warp save atomic additions, and fewer spread a short list over the whole GPU. */
    const uint64_t wanted = has_sums ? (launch->items >> 18) + 1 : 1, most = ZS_ITEMS_PER_SUM / 32;
    const unsigned rounds = (unsigned)(wanted < most ? wanted : most);
    const void *const arguments[] = {launch->job, &launch->items, &launch->size, &rounds};
    if (!launch->items) return launch_pixels(backend, kernel, launch, launch->questions, arguments);
    const uint64_t each = 32 * (uint64_t)rounds, warps = (launch->items + each - 1) / each;
    return zs_kernel_launch(backend, kernel, 32 * warps, effort_of(launch, rounds * launch->questions),
                            arguments);
}

static zs_status launch_tasks(zs_backend *backend, const zs_kernel *kernel, const zs_launch *launch) {
    unsigned share = 0;
    const void *const arguments[] = {launch->job, &launch->items, &share};
    return zs_kernel_launch_sharing(backend, kernel, launch->items, effort_of(launch, 0).regions,
                                    launch->questions, &share, arguments);
}

static zs_status sign_all_corners(zs_backend *backend, const zs_kernel *kernel, const zs_launch *launch) {
    const zs_corner_job *job = launch->job;
    const void *const arguments[] = {&job->context.frame,   &job->blocks.keys, &launch->items,
                                     &job->blocks.negative, &job->doubtful,    &job->any_doubt};
    const uint64_t threads = kernel->layout == ZS_LAYOUT_STENCIL ? launch->items : 32 * launch->items;
    return zs_kernel_launch(backend, kernel, threads, effort_of(launch, 1), arguments);
}

static zs_status interpolate_vertices(zs_backend *backend, const zs_kernel *kernel, const zs_launch *launch) {
    const void *const arguments[] = {launch->job, &launch->items};
    const uint64_t threads =
        kernel->layout == ZS_LAYOUT_INTERPRETED ? (launch->items + 1) / 2 : launch->items;
    return zs_kernel_launch(backend, kernel, threads, effort_of(launch, launch->questions), arguments);
}

/* The first kernel leaves a mask of unfinished rays for each tile, and the second finishes those. */
static zs_status march_tree(zs_backend *backend, const zs_kernel *kernel, const zs_launch *launch) {
    const zs_kernel *walk = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_walk_file, launch->method, &walk));
    const unsigned tiles = zs_tile_count(launch->size);
    zs_buffer left;
    ZS_TRY(zs_memory_take(backend, tiles, sizeof(uint32_t), &left));
    const void *const arguments[] = {launch->job, &launch->size, (const void *)&left.data};
    zs_status status = launch_pixels(backend, walk, launch, 0, arguments);
    if (status == ZS_OK)
        status = zs_kernel_launch_as(backend, kernel, (zs_launch_shape){tiles, 32, 0},
                                     effort_of(launch, launch->questions), arguments);
    zs_memory_give(backend, &left);
    return status;
}

zs_status zs_cuda_launch(zs_backend *backend, const zs_launch *launch) {
    if (zs_kernel_is_plain(launch->kernel)) return launch_plain(backend, launch);
    const zs_kernel_file *file = file_for(backend, launch);
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, file, launch->method, &kernel));
    if (file == &zs_all_corners_file) return sign_all_corners(backend, kernel, launch);
    if (file == &zs_interpolate_file) return interpolate_vertices(backend, kernel, launch);
    if (file == &zs_march_tree_file) return march_tree(backend, kernel, launch);
    return (zs_kernel_has_tasks(launch->kernel) ? launch_tasks : launch_loop)(backend, kernel, launch);
}

void zs_cuda_expect(zs_backend *backend, const zs_launch *launches, int count) {
    zs_expected_kernels *expected = &zs_cuda_of(backend)->expected;
    expected->count = count < ZS_MAX_EXPECTED_KERNELS ? count : ZS_MAX_EXPECTED_KERNELS;
    for (int i = 0; i < expected->count; i++)
        expected->kernels[i] =
            (struct zs_expected_kernel){file_for(backend, &launches[i]), launches[i].method};
}

/* Implements the operation `launch`: it runs a feature's portable kernel, or a tuned replacement. */
#include <string.h>

#include "base/clock.h"
#include "base/pool.h"
#include "engine/backend/gpu/tiles.h"
#include "engine/backend/vulkan/vulkan.h"
#include "engine/kernels/evaluate.h"
#include "meshing/measure/kernels/fill_sums.h"
#include "meshing/uniform/kernels/jobs.h"
#include "render/plot/kernels/paint.h"
#include "render/rays/kernels/shade.h"
#include "solver/kernels/jobs.h"

enum { ITEM_THREADS = 128, PIXEL_THREADS = 64 };

#define ROW(name, type, ...) [ZS_KERNEL_##name] = {#name, sizeof(type)},
static const struct {
    const char *name;
    size_t job_size;
} kernels[] = {ZS_KERNELS(ROW)};
#undef ROW

/* Each workgroup gives one total. Further launches reduce those until one is left. */
static zs_status reduce(zs_backend *backend, const zs_launch *launch, zs_dispatch dispatch) {
    ZS_TRY(zs_vulkan_run_plain(backend, "plain", kernels[launch->kernel].name, ZS_PLAIN_THREADS, dispatch));
    while (dispatch.groups > 1) {
        const zs_reduction *parts = dispatch.launch.totals;
        dispatch = (zs_dispatch){
            .launch = {.items = dispatch.groups, .totals = dispatch.launch.totals + dispatch.groups},
            .job = {(const void *)&parts, sizeof(void *)},
            .groups = zs_groups_for(dispatch.groups, ZS_PLAIN_THREADS)};
        ZS_TRY(zs_vulkan_run_plain(backend, "plain", "fold", ZS_PLAIN_THREADS, dispatch));
    }
    if (!launch->total) return ZS_OK;
    return zs_vulkan_download(zs_vulkan_of(backend)->device, launch->total, dispatch.launch.totals,
                              sizeof *launch->total);
}

static zs_status launch_plain(zs_backend *backend, const zs_launch *launch, zs_dispatch dispatch) {
    const bool counts = launch->kernel == ZS_KERNEL_count_blocks;
    if (backend->tuned && (counts || launch->kernel == ZS_KERNEL_emit_blocks)) {
        dispatch.groups = counts ? launch->items : zs_tiles_for(launch->items);
        return zs_vulkan_run_plain(backend, "plain", counts ? "count_tiles" : "emit_tiles", ZS_TILE,
                                   dispatch);
    }
    dispatch.groups = zs_groups_for(launch->items, ZS_PLAIN_THREADS);
    if (!(zs_kernel_traits(launch->kernel) & ZS_REDUCES) || !launch->items)
        return zs_vulkan_run_plain(backend, "plain", kernels[launch->kernel].name, ZS_PLAIN_THREADS,
                                   dispatch);
    zs_buffer totals;
    ZS_TRY(
        zs_memory_take(backend, launch->items / (ZS_PLAIN_THREADS - 1) + 8, sizeof(zs_reduction), &totals));
    dispatch.launch.totals = totals.data;
    const zs_status status = reduce(backend, launch, dispatch);
    zs_memory_give(backend, &totals);
    return status;
}

static zs_status launch_loop(zs_backend *backend, const zs_launch *launch, zs_dispatch dispatch) {
#define SUMS_OF(name, type, kind, shape, sums, body) [ZS_KERNEL_##name] = #sums,
    static const char *const sums[ZS_KERNEL_COUNT] = {ZS_LOOP_KERNELS(SUMS_OF)};
#define TAKES_PIXELS(name, type, kind, shape, ...) [ZS_KERNEL_##name] = #shape[0] == 'P',
    const bool takes_pixels[ZS_KERNEL_COUNT] = {ZS_LOOP_KERNELS(TAKES_PIXELS)};
    const bool pixels = takes_pixels[launch->kernel], has_sums = strcmp(sums[launch->kernel], "no_sums") != 0;
    /* More rounds save atomic additions, and fewer spread a short list over the whole GPU. */
    const uint64_t wanted = has_sums && !pixels ? (launch->items >> 18) + 1 : 1,
                   most = ZS_ITEMS_PER_SUM / ZS_TASK_THREADS;
    const uint32_t rounds = (uint32_t)(wanted < most ? wanted : most),
                   threads = pixels ? PIXEL_THREADS : ITEM_THREADS;
    dispatch.launch.share = rounds;
    /* A pass over one object's pixels ends with a few slow rays, so the objects' passes overlap. */
    if (pixels) dispatch.turn = &zs_vulkan_of(backend)->turn;
    dispatch.groups = zs_groups_for(pixels ? 32 * (uint64_t)zs_tile_count(launch->size) : launch->items,
                                    (uint64_t)threads * rounds);
    const zs_kernel_recipe recipe =
        zs_vulkan_recipe(backend, kernels[launch->kernel].name, launch->method, 1, threads);
    const zs_effort effort = {rounds * launch->questions, ((const zs_context *)launch->job)->regions};
    return zs_vulkan_run(backend, recipe, effort, dispatch);
}

static zs_status launch_tasks(zs_backend *backend, const zs_launch *launch, zs_dispatch dispatch) {
    const zs_regions regions = ((const zs_context *)launch->job)->regions;
    if (backend->tuned && launch->kernel == ZS_KERNEL_sign_corners &&
        !((const zs_corner_job *)launch->job)->own_only) {
        zs_kernel_recipe recipe =
            zs_vulkan_recipe(backend, "sign_all_corners", launch->method, 3, ITEM_THREADS);
        recipe.sink = "zs_sink_of_corners";
        dispatch.groups = zs_groups_for(launch->items, ITEM_THREADS);
        if (recipe.how.layout == ZS_LAYOUT_STENCIL)
            return zs_vulkan_run(backend, recipe, (zs_effort){1, regions}, dispatch);
    }
    const zs_kernel_recipe recipe =
        zs_vulkan_recipe(backend, kernels[launch->kernel].name, launch->method, 1, ZS_TASK_THREADS);
    return zs_vulkan_run_tasks(backend, recipe, regions, launch->questions, dispatch);
}

zs_status zs_vulkan_launch(zs_backend *backend, const zs_launch *launch) {
    ZS_VULKAN_LOCK(zs_vulkan_of(backend)->device);
    const zs_dispatch dispatch = {.launch = {.items = launch->items, .size = launch->size},
                                  .job = {launch->job, kernels[launch->kernel].job_size}};
    if (zs_kernel_is_plain(launch->kernel)) return launch_plain(backend, launch, dispatch);
    return (zs_kernel_has_tasks(launch->kernel) ? launch_tasks : launch_loop)(backend, launch, dispatch);
}

typedef struct expected {
    zs_backend *backend;
    const zs_launch *launches;
} expected;

/* A launch with no items only compiles. An error recurs when the kernel is needed. */
static void compile_expected(void *context, uint64_t index, ZS_UNUSED int worker) {
    const expected *e = context;
    ZS_FPENV_SCOPE;
    const zs_corner_job nothing = {0}; /* Of any other job, only the context at its start is read. */
    zs_launch launch = e->launches[index];
    if (!launch.job) launch.job = &nothing;
    (void)zs_vulkan_launch(e->backend, &launch);
}

/* This compiles at once, if there are cores to spare. A software device compiles only when it runs a kernel.
 */
void zs_vulkan_expect(zs_backend *backend, const zs_launch *launches, int count) {
    zs_vulkan *vulkan = zs_vulkan_of(backend);
    const int cores = vulkan->host_threads ? vulkan->host_threads : zs_host_cores();
    if (!count || cores < 3 || vulkan->has_expected || zs_adapter_is_software(vulkan->device->adapter))
        return;
    vulkan->has_expected = true;
    const double start = zs_now_ms() - backend->setup_ms;
    zs_pool *pool = zs_pool_create(cores < count ? cores : count);
    if (pool) zs_pool_run(pool, compile_expected, &(expected){backend, launches}, (uint64_t)count);
    zs_pool_destroy(pool);
    backend->setup_ms = zs_now_ms() - start;
}

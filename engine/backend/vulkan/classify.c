/* Launches the kernels that classify cells, enclose f on them, and prune their tapes. */
#include "engine/backend/vulkan/vulkan.h"
#include "engine/kernels/sparse.h"

enum {
    THREADS = 128,
    SMALL_SCRATCH = 6 << 10, /* Many workgroups with this much shared memory run side by side. */
    LARGE_SCRATCH = 30 << 10 /* The pruner has a little more shared memory besides. */
};

static zs_dispatch dispatch_for(const zs_classify_job *job, uint64_t items) {
    return (zs_dispatch){
        .launch = {.items = items}, .job = {job, sizeof *job}, .groups = zs_groups_for(items, THREADS)};
}

zs_status zs_vulkan_classify(zs_backend *backend, const zs_batch *batch, bool keep_faces, uint8_t *active,
                             uint8_t *inside) {
    if (zs_is_double_word(batch->method.precision))
        return zs_vulkan_run_double_word(backend, batch, keep_faces, active, inside, NULL);
    ZS_VULKAN_LOCK(zs_vulkan_of(backend)->device);
    const int level = zs_parent_level(&batch->frame);
    zs_method method = batch->method;
    if (zs_is_settled(batch->regions, level)) method.slots = 1; /* No tape runs. */
    const bool predicts =
        batch->use_sparse && method.kind == ZS_KIND_AF1 && zs_predicts_children(backend->dimension, level);
    const zs_classify_job job = {
        zs_batch_context(backend, batch), keep_faces, predicts, active, inside, NULL};
    zs_kernel_recipe recipe = zs_vulkan_recipe(backend, "classify_stencil", method, 2, THREADS);
    recipe.sink = "zs_sink_of_children";
    if (recipe.how.layout == ZS_LAYOUT_STENCIL && !batch->use_sparse) {
        zs_dispatch dispatch = dispatch_for(&job, batch->count);
        const uint32_t share = dispatch.launch.share =
            batch->count >> 21 < 8 ? (uint32_t)(batch->count >> 21) + 1 : 8;
        dispatch.groups = zs_groups_for(batch->count, (uint64_t)THREADS * share);
        return zs_vulkan_run(backend, recipe, (zs_effort){.runs = share}, dispatch);
    }
    return zs_vulkan_run_tasks(backend, zs_vulkan_recipe(backend, "classify", method, 1, ZS_TASK_THREADS),
                               batch->regions, 1 + (1u << backend->dimension),
                               dispatch_for(&job, batch->count));
}

zs_status zs_vulkan_enclose(zs_backend *backend, const zs_batch *batch, zs_enclosure *enclosures) {
    if (zs_is_double_word(batch->method.precision))
        return zs_vulkan_run_double_word(backend, batch, false, NULL, NULL, enclosures);
    ZS_VULKAN_LOCK(zs_vulkan_of(backend)->device);
    zs_classify_job job = {.context = zs_batch_context(backend, batch), .enclosures = enclosures};
    job.context.regions = (zs_regions){0};
    zs_method whole = batch->method;
    whole.slots = 0;
    return zs_vulkan_run(backend, zs_vulkan_recipe(backend, "enclose", whole, 1, THREADS),
                         (zs_effort){.runs = 1}, dispatch_for(&job, batch->count << backend->dimension));
}

/* Each size of scratch is a kernel of its own, so there are only three. A wave of independent instructions is
 * seldom more than a quarter of its tape. */
zs_status zs_vulkan_prune(zs_backend *backend, zs_precision precision, const zs_prune_job *job) {
    zs_vulkan *vulkan = zs_vulkan_of(backend);
    ZS_VULKAN_LOCK(vulkan->device);
    const zs_method method = zs_pruning_method(precision);
    const bool is_wide = method.precision == ZS_PRECISION_F64,
               is_software = zs_adapter_is_software(vulkan->device->adapter);
    const uint64_t size = zs_prune_scratch(job->longest, is_wide);
    const uint32_t shared = is_wide || size > LARGE_SCRATCH ? 0
                            : size > SMALL_SCRATCH          ? LARGE_SCRATCH
                                                            : SMALL_SCRATCH;
    const uint32_t threads = is_software || size <= SMALL_SCRATCH ? ZS_TASK_THREADS
                             : size <= LARGE_SCRATCH              ? THREADS
                                                                  : ZS_MOST_THREADS;
    zs_kernel_recipe recipe =
        zs_vulkan_recipe(backend, shared ? "prune_in_shared" : "prune", method, 1, threads);
    recipe.shared_words = shared / sizeof(uint32_t);
    zs_dispatch dispatch = {.groups = job->count,
                            .slice = zs_cells_per_slice(backend, &vulkan->size, recipe.how, job, job->count)};
    if (dispatch.slice > job->count) dispatch.slice = job->count;
    zs_buffer scratch = {0};
    if (!shared) ZS_TRY(zs_scratch_take(backend, zs_pruner_room(backend), size, &dispatch.slice, &scratch));
    const zs_pruner_job own = {*job, scratch.data};
    dispatch.job = (zs_bytes){&own, sizeof own};
    const zs_status status = zs_vulkan_run(backend, recipe, (zs_effort){0}, dispatch);
    zs_memory_give(backend, &scratch);
    return status;
}

/* Finds a back end's kernels, gives them the model, and launches them. */
#include <float.h>
#include <string.h>

#include "base/clock.h"
#include "engine/backend/vulkan/vulkan.h"

enum { SPREAD_GROUPS = 4096 };

static bool is_same(const zs_kernel_recipe *a, const zs_kernel_recipe *b) {
    return strcmp(a->name, b->name) == 0 && a->threads == b->threads && a->shared_words == b->shared_words &&
           a->how.method.kind == b->how.method.kind && a->how.method.precision == b->how.method.precision &&
           a->how.layout == b->how.layout && a->large_frames == b->large_frames;
}

static zs_status find_pipeline(zs_vulkan *vulkan, const zs_kernel_recipe *recipe,
                               const zs_pipeline **pipeline) {
    for (uint32_t i = 0; i < vulkan->kernels.count; i++) {
        *pipeline = vulkan->kernels.items[i].pipeline;
        if (is_same(&vulkan->kernels.items[i].recipe, recipe)) return ZS_OK;
    }
    ZS_TRY(zs_stream_finish(vulkan->device)); /* Queued work must not be timed as compilation. */
    const double start = zs_now_ms();
    zs_vulkan_kernel kernel = {*recipe, NULL};
    zs_status status = zs_pipeline_get(vulkan->device, recipe, &kernel.pipeline);
    vulkan->base.setup_ms += zs_now_ms() - start;
    if (status == ZS_OK && (status = ZS_PUSH(vulkan->kernels, kernel)) != ZS_OK) kernel.pipeline->users--;
    *pipeline = kernel.pipeline;
    return status;
}

zs_status zs_vulkan_run_plain(zs_backend *backend, const char *library, const char *name, uint32_t threads,
                              zs_dispatch dispatch) {
    zs_vulkan *vulkan = zs_vulkan_of(backend);
    const zs_kernel_recipe recipe = {
        .name = name, .library = library, .threads = threads, .dimension = backend->dimension};
    const zs_pipeline *pipeline = NULL;
    ZS_TRY(find_pipeline(vulkan, &recipe, &pipeline));
    return zs_stream_dispatch(vulkan->device, pipeline, dispatch);
}

static size_t constants_size(const zs_backend *backend, zs_precision precision) {
    return backend->model->tape.constant_count *
           (precision == ZS_PRECISION_F32 ? sizeof(zs_constant32) : sizeof(zs_constant64));
}

static uint32_t slots_of(const zs_backend *backend, zs_method method) {
    return 3 + (method.slots ? method.slots : backend->model->tape.slots);
}

zs_kernel_recipe zs_vulkan_recipe(const zs_backend *backend, const char *name, zs_method method, int side,
                                  uint32_t threads) {
    /* Doubles in software make so much code that each operation should be compiled only once. */
    const bool is_soft =
        method.precision == ZS_PRECISION_F64 && !((const zs_vulkan *)backend)->device->arithmetic.has_f64;
    const zs_layout layout = is_soft || constants_size(backend, method.precision) > ZS_CONSTANTS_BYTES
                                 ? ZS_LAYOUT_INTERPRETED
                                 : zs_layout_choose(backend, side, method);
    return (zs_kernel_recipe){.name = name,
                              .threads = threads,
                              .dimension = backend->dimension,
                              .model = backend->model,
                              .how = {method, layout, layout == ZS_LAYOUT_STENCIL ? side : 1},
                              .large_frames = layout == ZS_LAYOUT_INTERPRETED &&
                                              slots_of(backend, method) > zs_private_slots(method)};
}

/* Rounds a subnormal end outwards, to 0 or to the least normal number. */
#define MOVE_ENDS(c, tiny)                                                                                   \
    (void)((c).lo = fabs((double)(c).lo) < (tiny) && (c).lo != 0 ? ((c).lo < 0 ? -(tiny) : 0) : (c).lo,      \
           (c).hi = fabs((double)(c).hi) < (tiny) && (c).hi != 0 ? ((c).hi > 0 ? (tiny) : 0) : (c).hi)

static zs_status update_constants(zs_vulkan *vulkan) {
    const zs_backend *backend = &vulkan->base;
    if (vulkan->constants_version == backend->constants_version) return ZS_OK;
    const size_t narrow = constants_size(backend, ZS_PRECISION_F32),
                 wide = constants_size(backend, ZS_PRECISION_F64);
    if (!vulkan->constants && !(vulkan->constants = malloc(narrow + wide + 1))) return ZS_FAIL_MEMORY();
    zs_constant32 *floats = memcpy(vulkan->constants, backend->constants32, narrow);
    zs_constant64 *doubles = memcpy(vulkan->constants + narrow, backend->constants64, wide);
    for (uint32_t i = 0; i < backend->model->tape.constant_count; i++) {
        MOVE_ENDS(floats[i], FLT_MIN);
        MOVE_ENDS(doubles[i], DBL_MIN);
    }
    vulkan->constants_version = backend->constants_version;
    return ZS_OK;
}

static size_t constants_offset(const zs_backend *backend, zs_precision precision) {
    return precision == ZS_PRECISION_F32 ? 0 : constants_size(backend, ZS_PRECISION_F32);
}

/* Gives an interpreter the whole tape, and the current constants. */
static zs_status send_tape(zs_vulkan *vulkan, zs_precision precision, zs_launch_header *launch) {
    zs_backend *backend = &vulkan->base;
    const zs_tape *tape = &backend->model->tape;
    const size_t steps = (tape->length + 1) * sizeof(zs_instruction);
    const size_t size = constants_size(backend, ZS_PRECISION_F32) + constants_size(backend, ZS_PRECISION_F64);
    if (!vulkan->steps) {
        const double start = zs_now_ms();
        vulkan->steps = zs_vulkan_allocate(vulkan->device, steps + size);
        backend->setup_ms += zs_now_ms() - start;
        if (!vulkan->steps) return ZS_FAIL(ZS_OUT_OF_MEMORY, "out of GPU memory: no room for the tape");
    }
    char *constants = (char *)vulkan->steps + steps;
    if (!vulkan->sent_version)
        ZS_TRY(
            zs_vulkan_upload(vulkan->device, vulkan->steps, tape->steps, tape->length * sizeof *tape->steps));
    if (vulkan->sent_version != vulkan->constants_version)
        ZS_TRY(zs_vulkan_upload(vulkan->device, constants, vulkan->constants, size));
    vulkan->sent_version = vulkan->constants_version;
    launch->whole = zs_tape_program(tape, vulkan->steps);
    launch->constants = constants + constants_offset(backend, precision);
    return ZS_OK;
}

static uint64_t frame_bytes(const zs_backend *backend, const zs_kernel_recipe *recipe) {
    const zs_method method = recipe->how.method;
    return recipe->large_frames
               ? (uint64_t)slots_of(backend, method) * zs_number_words(method) * sizeof(uint32_t)
               : 0;
}

bool zs_vulkan_has_room_for_frames(zs_backend *backend) {
    const zs_method largest = {.kind = ZS_KIND_SLOPES, .precision = ZS_PRECISION_F64};
    const zs_kernel_recipe recipe = zs_vulkan_recipe(backend, "", largest, 1, 0);
    return zs_has_room_for_frames(backend, &zs_vulkan_of(backend)->size,
                                  frame_bytes(backend, &recipe) +
                                      zs_large_stack_bytes(&backend->model->graph, largest));
}

zs_status zs_vulkan_run(zs_backend *backend, zs_kernel_recipe recipe, zs_effort effort,
                        zs_dispatch dispatch) {
    zs_vulkan *vulkan = zs_vulkan_of(backend);
    const zs_method method = recipe.how.method;
    if (method.aa || zs_is_double_word(method.precision))
        return ZS_FAIL(ZS_UNSUPPORTED, "this work is not supported on Vulkan in %s",
                       method.aa ? "AA" : "double words");
    const zs_pipeline *pipeline = NULL;
    ZS_TRY(find_pipeline(vulkan, &recipe, &pipeline));
    if (!dispatch.groups) return ZS_OK;
    ZS_TRY(update_constants(vulkan));
    dispatch.launch.data = backend->items;
    dispatch.launch.whole.exact_range = INFINITY;
    if (recipe.how.layout == ZS_LAYOUT_INTERPRETED)
        ZS_TRY(send_tape(vulkan, method.precision, &dispatch.launch));
    else
        dispatch.constants = (zs_bytes){vulkan->constants + constants_offset(backend, method.precision),
                                        constants_size(backend, method.precision)};
    if (effort.runs)
        dispatch.slice =
            zs_threads_per_slice(backend, &vulkan->size, recipe.how, effort) / recipe.threads + 1;
    zs_buffer frames = {0};
    const uint64_t frame = frame_bytes(backend, &recipe),
                   stack = zs_large_stack_bytes(&backend->model->graph, method);
    const uint64_t each = frame + stack;
    if (each && (!dispatch.slice || dispatch.slice > dispatch.groups)) dispatch.slice = dispatch.groups;
    if (each)
        ZS_TRY(zs_scratch_take(backend, zs_frames_room(backend, &vulkan->size), recipe.threads * each,
                               &dispatch.slice, &frames));
    dispatch.launch.frames = frames.data;
    dispatch.launch.frame_words = (uint32_t)(frame / sizeof(uint32_t));
    if (stack) dispatch.launch.stacks = (char *)frames.data + dispatch.slice * recipe.threads * frame;
    dispatch.launch.stack_bytes = stack;
    const zs_status status = zs_stream_dispatch(vulkan->device, pipeline, dispatch);
    zs_memory_give(backend, &frames);
    return status;
}

/* Threads that run different tapes diverge, so the items are spread thinly over as many workgroups as can
 * run. */
zs_status zs_vulkan_run_tasks(zs_backend *backend, zs_kernel_recipe recipe, zs_regions regions,
                              unsigned tasks, zs_dispatch dispatch) {
    const uint64_t groups =
        zs_adapter_is_software(zs_vulkan_of(backend)->device->adapter) ? 16 : SPREAD_GROUPS;
    uint32_t share = 1;
    while (share < ZS_TASK_THREADS && dispatch.launch.items > share * groups) share *= 2;
    dispatch.launch.share = share;
    dispatch.groups = zs_groups_for(dispatch.launch.items, share);
    const unsigned runs = (unsigned)zs_groups_for((uint64_t)share * tasks, ZS_TASK_THREADS);
    return zs_vulkan_run(backend, recipe, (zs_effort){runs, regions}, dispatch);
}

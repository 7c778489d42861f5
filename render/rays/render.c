/* Renders one picture by running the passes over each object, and returns the results. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/fpenv.h"
#include "render/rays/scene.h"

/* The objects share one memory cap. Gives one object all that the others leave, and returns its back end. */
static zs_backend *give_free_memory(const zs_scene *scene, int index) {
    uint64_t left = scene->options.memory;
    for (int i = 0; i < scene->count && left; i++) {
        const uint64_t held = i == index ? 0 : scene->objects[i]->engine->backend->memory.held;
        left = held < left ? left - held : 1;
    }
    scene->objects[index]->engine->backend->memory.cap = left;
    return scene->objects[index]->engine->backend;
}

zs_status zs_make_room(zs_backend *backend, zs_buffer *buffer, uint64_t count, size_t item_size) {
    if (buffer->data && buffer->size >= count * item_size) return ZS_OK;
    zs_memory_give(backend, buffer);
    zs_memory_trim(backend);
    return zs_memory_take(backend, count, item_size, buffer);
}

static zs_status reserve_framebuffer(zs_scene *scene, const zs_render_options *options) {
    zs_backend *backend = give_free_memory(scene, 0);
    zs_buffer *buffers = scene->buffers;
    const uint64_t pixels = (uint64_t)options->width * (uint64_t)options->height;
    const bool has_shadows = options->mode == ZS_RENDER_SHADED && !(options->flags & ZS_RENDER_NO_SHADOWS);
    if (has_shadows) ZS_TRY(zs_make_room(backend, &buffers[ZS_FB_SHADOWS], pixels, sizeof(zs_shadow_ray)));
    ZS_TRY(zs_make_room(backend, &buffers[ZS_FB_SUMS], pixels, 3 * sizeof(float)));
    ZS_TRY(zs_make_room(backend, &buffers[ZS_FB_DEPTHS], pixels, sizeof(double)));
    ZS_TRY(zs_make_room(backend, &buffers[ZS_FB_PIXELS], pixels, 3));
    if (!buffers[ZS_FB_COUNTS].data) {
        ZS_TRY(zs_memory_take(backend, 1, sizeof scene->counts, &buffers[ZS_FB_COUNTS]));
        ZS_TRY(
            backend->ops->upload(backend, buffers[ZS_FB_COUNTS].data, &scene->counts, sizeof scene->counts));
        ZS_TRY(backend->ops->finish(backend));
    }
    zs_framebuffer *fb = &scene->fb;
    zs_bounds all = zs_empty_bounds();
    for (int i = 0; i < scene->count; i++) {
        const zs_bounds box = zs_object_box(scene->objects[i]);
        zs_bounds_include(&all, &box);
    }
    for (int k = 0; k < 3; k++) fb->centre[k] = all.lo[k] / 2 + all.hi[k] / 2;
    fb->radius = zs_bounds_diagonal(&all) / 2;
    fb->mode = options->mode;
    fb->layer_count = scene->count;
    fb->shadows = has_shadows ? buffers[ZS_FB_SHADOWS].data : NULL;
    fb->sums = buffers[ZS_FB_SUMS].data;
    fb->depths = buffers[ZS_FB_DEPTHS].data;
    fb->pixels = buffers[ZS_FB_PIXELS].data;
    return ZS_OK;
}

static zs_status plan_layers(zs_scene *scene, const zs_render_options *options) {
    const zs_view view = zs_view_of(options, 0);
    for (int i = 0; i < scene->count; i++) {
        zs_object *object = scene->objects[i];
        zs_layer *layer = &object->pass.layer;
        (void)give_free_memory(scene, i);
        ZS_TRY(zs_object_plan(scene, object, options, &view));
        zs_backend *first = give_free_memory(scene, 0);
        const uint64_t pixels = (uint64_t)layer->width * (uint64_t)layer->height;
        ZS_TRY(zs_make_room(first, &object->hits, pixels, sizeof(zs_hit)));
        /* A ray that looks for a solid's boundary handles poles and jumps without the host. */
        if (object->pass.sees == ZS_SEES_ZEROS ? object->engine->analysis.may_break
                                               : object->analysis.is_indeterminate)
            ZS_TRY(zs_reserve_hit_checks(
                first, object, scene->fb.shadows ? (uint64_t)view.width * (uint64_t)view.height : pixels));
        if (object->wire_points.count && pixels) {
            ZS_TRY(zs_make_room(first, &object->wire_hits, pixels, sizeof(zs_hit)));
            layer->wires = object->wire_hits.data;
        }
        layer->hits = object->hits.data;
        object->pass.counts = scene->buffers[ZS_FB_COUNTS].data;
        scene->fb.layers[i] = *layer;
    }
    return ZS_OK;
}

static zs_status read_counts(zs_scene *scene) {
    zs_backend *backend = zs_scene_backend(scene);
    return backend->ops->download(backend, &scene->counts, scene->buffers[ZS_FB_COUNTS].data,
                                  sizeof scene->counts);
}

static zs_pass pass_of(const zs_object *object, zs_shadow_ray *shadows) {
    zs_pass pass = object->pass;
    pass.shadows = shadows;
    if (shadows) pass.tolerance *= ZS_SHADOW_TOLERANCE;
    return pass;
}

/* Waits for the passes that can leave unproven hits. *any says whether they left new ones. */
static zs_status await_unproven_hits(zs_scene *scene, bool *any) {
    const uint64_t before = scene->counts.checks;
    bool possible = false;
    for (int i = 0; i < scene->count; i++) {
        zs_backend *backend = scene->objects[i]->engine->backend;
        possible |= scene->objects[i]->pass.checks != NULL;
        if (scene->objects[i]->pass.checks) ZS_TRY(backend->ops->finish(backend));
    }
    if (possible) ZS_TRY(read_counts(scene));
    *any = scene->counts.checks != before;
    return ZS_OK;
}

/* Traces the eye's rays against every object, or the shadow rays if `shadows` is not NULL. */
static zs_status march_all(zs_scene *scene, zs_shadow_ray *shadows) {
    for (int i = 0; i < scene->count; i++) {
        const zs_pass pass = pass_of(scene->objects[i], shadows);
        ZS_TRY(zs_object_march(scene, scene->objects[i], &pass));
        scene->progress.done += 1000;
    }
    for (;;) {
        bool any = false;
        ZS_TRY(await_unproven_hits(scene, &any));
        if (!any) return ZS_OK;
        for (int i = 0; i < scene->count; i++) {
            zs_pass pass = pass_of(scene->objects[i], shadows);
            if (!pass.checks || scene->objects[i]->empty) continue;
            ZS_TRY(zs_check_hits(scene, scene->objects[i], &pass, &any));
            pass.resumes = 1;
            if (any) ZS_TRY(zs_object_march(scene, scene->objects[i], &pass));
        }
    }
}

static zs_status take_sample(zs_scene *scene, const zs_render_options *options) {
    zs_framebuffer *fb = &scene->fb;
    fb->view = zs_view_of(options, fb->samples++);
    for (int i = 0; i < scene->count; i++) {
        scene->objects[i]->pass.view = fb->view;
        if (scene->objects[i]->pass.layer.wires) ZS_TRY(zs_draw_wires(scene, scene->objects[i]));
    }
    ZS_TRY(march_all(scene, NULL));
    for (int i = 0; i < scene->count && fb->mode != ZS_RENDER_STEPS; i++) {
        ZS_TRY(zs_object_find_normals(scene, scene->objects[i], &scene->objects[i]->pass));
        scene->progress.done += 1000;
    }
    if (fb->shadows) ZS_TRY(zs_scene_run_on_pixels(scene, ZS_KERNEL_aim_shadows));
    if (fb->shadows) ZS_TRY(march_all(scene, fb->shadows));
    ZS_TRY(zs_scene_run_on_pixels(scene, ZS_KERNEL_shade_pixels));
    return zs_scene_report(scene, 0);
}

static void describe(zs_scene *scene, zs_ray_counts before) {
    const zs_backend *backend = zs_scene_backend(scene);
    zs_scene_info *info = &scene->info;
    *info = (zs_scene_info){.samples = scene->fb.samples,
                            .steps = scene->counts.steps - before.steps,
                            .hits = scene->counts.hits - before.hits + scene->host_hits,
                            .exhausted = scene->counts.exhausted - before.exhausted,
                            .forms = scene->options.forms,
                            .rounding = scene->options.rounding,
                            .device = backend->device,
                            .device_name = backend->name};
    for (int i = 0; i < scene->count; i++) {
        const zs_object *object = scene->objects[i];
        info->tolerance = fmax(info->tolerance, object->pass.tolerance);
        if (object->method.precision > info->precision) info->precision = object->method.precision;
        info->peak_memory += object->engine->backend->memory.peak;
    }
}

static zs_status render_samples(zs_scene *scene, const zs_render_options *options) {
    ZS_TRY(reserve_framebuffer(scene, options));
    ZS_TRY(plan_layers(scene, options));
    ZS_TRY(zs_scene_compile(scene));
    const int passes = 1 + (options->mode != ZS_RENDER_STEPS) + (scene->fb.shadows != NULL);
    scene->progress =
        (zs_progress){-1, -1, 0, (uint64_t)(1000 * passes * scene->count) * (uint64_t)options->samples};
    const zs_ray_counts before = scene->counts;
    scene->host_hits = 0;
    for (int sample = 0; sample < options->samples; sample++) ZS_TRY(take_sample(scene, options));
    ZS_TRY(read_counts(scene));
    describe(scene, before);
    bool changed = false;
    const bool many_touches =
        scene->counts.touches - before.touches > 16 + scene->info.hits / 64; /* a silhouette has a few */
    for (int i = 0; i < scene->count && many_touches; i++)
        ZS_TRY(zs_object_check_thin_walls(scene->objects[i], &changed));
    if (!changed) return ZS_OK;
    scene->fb.samples = 0;
    return render_samples(scene, options);
}

static zs_status make_picture(zs_scene *scene, const zs_render_options *options) {
    ZS_BACKEND_SCOPE(zs_scene_backend(scene));
    zs_framebuffer *fb = &scene->fb;
    free(scene->host_pixels);
    free(scene->host_depths);
    scene->host_pixels = scene->host_depths = NULL;
    if (!(options->flags & ZS_RENDER_ACCUMULATE) || fb->view.width != options->width ||
        fb->view.height != options->height)
        fb->samples = 0;
    const zs_status status = fb->samples < 1 << 22
                                 ? render_samples(scene, options)
                                 : ZS_FAIL(ZS_LIMIT, "the picture has all the samples that it can sum");
    if (status == ZS_OK) return ZS_OK;
    for (int i = 0; i < scene->count; i++) {
        zs_backend *backend = scene->objects[i]->engine->backend;
        (void)backend->ops->finish(backend);
    }
    zs_scene_release_picture(scene);
    return status;
}

/* Starting CUDA and compiling take a second or two. One CPU core takes about 4 ns per ray for each unit of
 * tape cost. Beyond a cost of a few hundred, a tape takes little longer. */
static bool wants_gpu(const zs_scene *scene, const zs_render_options *options) {
    const zs_view view = zs_view_of(options, 0);
    double work = 0;
    for (int i = 0; i < scene->count; i++) {
        const zs_bounds box = zs_object_box(scene->objects[i]);
        zs_layer layer;
        zs_layer_fit_box(&layer, &view, &box);
        work += (double)layer.width * layer.height *
                fmin((double)zs_model_cost(scene->objects[i]->engine->backend->model, 1), 600);
    }
    return 4e-9 * work * options->samples * (double)options->frames / zs_scene_backend(scene)->threads > 2;
}

/* Falls back to the CPU if each GPU cannot start, has no compiler or has too little memory. */
static zs_status make_first_picture(zs_scene *scene, const zs_render_options *options) {
    const bool repays = wants_gpu(scene, options);
    for (zs_device gpu = ZS_HOST; repays && (gpu = zs_next_gpu(gpu, &scene->options)) != ZS_HOST;) {
        if (zs_scene_move(scene, gpu) != ZS_OK) continue;
        const zs_status status = make_picture(scene, options);
        if (status != ZS_NO_DEVICE && status != ZS_LIMIT && status != ZS_OUT_OF_MEMORY) return status;
    }
    ZS_TRY(zs_scene_move(scene, ZS_HOST));
    return make_picture(scene, options);
}

zs_status zs_scene_render(zs_scene *scene, const zs_render_options *options) {
    if (!scene) return ZS_FAIL(ZS_BAD_INPUT, "the scene is NULL");
    ZS_FPENV_SCOPE;
    const double start = zs_now_ms() - zs_scene_setup_ms(scene);
    zs_render_options resolved;
    ZS_TRY(zs_scene_resolve_options(scene, options, &resolved));
    ZS_TRY((scene->options.device == ZS_DEVICE_AUTO ? make_first_picture : make_picture)(scene, &resolved));
    scene->info.setup_ms = zs_scene_setup_ms(scene);
    scene->info.ms = fmax(zs_now_ms() - scene->info.setup_ms - start, 0) + scene->setting_ms;
    scene->setting_ms = 0;
    return ZS_OK;
}

static zs_status check_rendered(const zs_scene *scene) {
    return scene->fb.samples ? ZS_OK : ZS_FAIL(ZS_BAD_INPUT, "the scene has no picture: render one first");
}

static zs_status fetch(zs_scene *scene, int buffer, size_t pixel_size, void **copy, const void **host) {
    const zs_view *view = &scene->fb.view;
    ZS_TRY(check_rendered(scene));
    return zs_memory_on_host(zs_scene_backend(scene), scene->buffers[buffer],
                             (size_t)view->width * (size_t)view->height * pixel_size, copy, host);
}

zs_status zs_scene_picture(zs_scene *scene, const zs_picture **picture) {
    if (picture) *picture = NULL;
    if (!scene || !picture) return ZS_FAIL(ZS_BAD_INPUT, "zs_scene_picture was given NULL");
    const void *pixels = NULL;
    ZS_TRY(fetch(scene, ZS_FB_PIXELS, 3, &scene->host_pixels, &pixels));
    scene->picture = (zs_picture){scene->fb.view.width, scene->fb.view.height, pixels,
                                  scene->options.rounding == ZS_ROUNDING_IGNORE
                                      ? "zerosieve rays, rounding ignored: not rigorous"
                                      : "zerosieve rays"};
    *picture = &scene->picture;
    return ZS_OK;
}

zs_status zs_scene_depths(zs_scene *scene, const double **depths) {
    if (depths) *depths = NULL;
    if (!scene || !depths) return ZS_FAIL(ZS_BAD_INPUT, "zs_scene_depths was given NULL");
    const void *host = NULL;
    ZS_TRY(fetch(scene, ZS_FB_DEPTHS, sizeof(double), &scene->host_depths, &host));
    *depths = host;
    return ZS_OK;
}

zs_status zs_scene_device_arrays(zs_scene *scene, const uint8_t **pixels, const double **depths) {
    if (pixels) *pixels = NULL;
    if (depths) *depths = NULL;
    if (!scene) return ZS_FAIL(ZS_BAD_INPUT, "the scene is NULL");
    ZS_TRY(check_rendered(scene));
    if (!zs_scene_backend(scene)->can.lends_memory)
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "the picture was not made on CUDA, so it is not in GPU memory that you can use");
    if (pixels) *pixels = scene->buffers[ZS_FB_PIXELS].data;
    if (depths) *depths = scene->buffers[ZS_FB_DEPTHS].data;
    return ZS_OK;
}

const zs_scene_info *zs_scene_get_info(const zs_scene *scene) {
    return scene && scene->fb.samples ? &scene->info : NULL;
}

/* One picture: the passes over each object, and what comes of them. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/fpenv.h"
#include "render/rays/scene.h"

/* The objects share one cap on memory: this gives one of them all that the others leave. */
static zs_backend *with_the_rest(const zs_scene *scene, int index) {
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

static zs_status load_film(zs_scene *scene, const zs_render_options *options) {
    zs_backend *backend = with_the_rest(scene, 0);
    zs_buffer *buffers = scene->buffers;
    const uint64_t pixels = (uint64_t)options->width * (uint64_t)options->height;
    const bool shadows = options->mode == ZS_RENDER_SHADED && !(options->flags & ZS_RENDER_NO_SHADOWS);
    if (shadows) ZS_TRY(zs_make_room(backend, &buffers[ZS_FILM_SPOTS], pixels, sizeof(zs_spot)));
    ZS_TRY(zs_make_room(backend, &buffers[ZS_FILM_SUMS], pixels, 3 * sizeof(float)));
    ZS_TRY(zs_make_room(backend, &buffers[ZS_FILM_DEPTHS], pixels, sizeof(double)));
    ZS_TRY(zs_make_room(backend, &buffers[ZS_FILM_PIXELS], pixels, 3));
    if (!buffers[ZS_FILM_TALLY].data) {
        ZS_TRY(zs_memory_take(backend, 1, sizeof scene->tally, &buffers[ZS_FILM_TALLY]));
        ZS_TRY(
            backend->ops->upload(backend, buffers[ZS_FILM_TALLY].data, &scene->tally, sizeof scene->tally));
        ZS_TRY(backend->ops->finish(backend));
    }
    zs_film *film = &scene->film;
    zs_bounds all = zs_no_bounds();
    for (int i = 0; i < scene->count; i++) {
        const zs_bounds box = zs_object_box(scene->objects[i]);
        zs_bounds_include(&all, &box);
    }
    for (int k = 0; k < 3; k++) film->centre[k] = all.lo[k] / 2 + all.hi[k] / 2;
    film->radius = zs_bounds_diagonal(&all) / 2;
    film->mode = options->mode;
    film->layer_count = scene->count;
    film->spots = shadows ? buffers[ZS_FILM_SPOTS].data : NULL;
    film->sums = buffers[ZS_FILM_SUMS].data;
    film->depths = buffers[ZS_FILM_DEPTHS].data;
    film->pixels = buffers[ZS_FILM_PIXELS].data;
    return ZS_OK;
}

static zs_status plan_layers(zs_scene *scene, const zs_render_options *options) {
    const zs_view view = zs_view_of(options, 0);
    for (int i = 0; i < scene->count; i++) {
        zs_object *object = scene->objects[i];
        zs_layer *layer = &object->pass.layer;
        (void)with_the_rest(scene, i);
        ZS_TRY(zs_object_plan(scene, object, options, &view));
        zs_backend *holder = with_the_rest(scene, 0);
        const uint64_t pixels = (uint64_t)layer->width * (uint64_t)layer->height;
        ZS_TRY(zs_make_room(holder, &object->hits, pixels, sizeof(zs_hit)));
        /* A ray that sees a boundary gets past poles and jumps by itself. */
        if (object->pass.sees == ZS_SEES_ZEROS ? object->engine->survey.may_break
                                               : object->study.is_indeterminate)
            ZS_TRY(zs_expect_suspects(
                holder, object, scene->film.spots ? (uint64_t)view.width * (uint64_t)view.height : pixels));
        if (object->wire_points.count && pixels) {
            ZS_TRY(zs_make_room(holder, &object->wire_hits, pixels, sizeof(zs_hit)));
            layer->wires = object->wire_hits.data;
        }
        layer->hits = object->hits.data;
        object->pass.tally = scene->buffers[ZS_FILM_TALLY].data;
        scene->film.layers[i] = *layer;
    }
    return ZS_OK;
}

static zs_status read_tally(zs_scene *scene) {
    zs_backend *backend = zs_scene_backend(scene);
    return backend->ops->download(backend, &scene->tally, scene->buffers[ZS_FILM_TALLY].data,
                                  sizeof scene->tally);
}

static zs_pass pass_of(const zs_object *object, zs_spot *spots) {
    zs_pass pass = object->pass;
    pass.spots = spots;
    if (spots) pass.tolerance *= ZS_SHADOW_TOLERANCE;
    return pass;
}

/* Waits for the passes that can have suspects, if there are any such. */
static zs_status await_suspects(zs_scene *scene, bool *any) {
    const uint64_t before = scene->tally.suspects;
    bool possible = false;
    for (int i = 0; i < scene->count; i++) {
        zs_backend *backend = scene->objects[i]->engine->backend;
        possible |= scene->objects[i]->pass.suspects != NULL;
        if (scene->objects[i]->pass.suspects) ZS_TRY(backend->ops->finish(backend));
    }
    if (possible) ZS_TRY(read_tally(scene));
    *any = scene->tally.suspects != before;
    return ZS_OK;
}

/* The eye's rays against every object, or with spots the shadow rays. */
static zs_status march_all(zs_scene *scene, zs_spot *spots) {
    for (int i = 0; i < scene->count; i++) {
        const zs_pass pass = pass_of(scene->objects[i], spots);
        ZS_TRY(zs_object_march(scene, scene->objects[i], &pass));
        scene->progress.done += 1000;
    }
    for (;;) {
        bool any = false;
        ZS_TRY(await_suspects(scene, &any));
        if (!any) return ZS_OK;
        for (int i = 0; i < scene->count; i++) {
            zs_pass pass = pass_of(scene->objects[i], spots);
            if (!pass.suspects || scene->objects[i]->empty) continue;
            ZS_TRY(zs_examine_suspects(scene, scene->objects[i], &pass, &any));
            pass.resumes = 1;
            if (any) ZS_TRY(zs_object_march(scene, scene->objects[i], &pass));
        }
    }
}

static zs_status take_sample(zs_scene *scene, const zs_render_options *options) {
    zs_film *film = &scene->film;
    film->view = zs_view_of(options, film->samples++);
    for (int i = 0; i < scene->count; i++) {
        scene->objects[i]->pass.view = film->view;
        if (scene->objects[i]->pass.layer.wires) ZS_TRY(zs_draw_wires(scene, scene->objects[i]));
    }
    ZS_TRY(march_all(scene, NULL));
    for (int i = 0; i < scene->count && film->mode != ZS_RENDER_STEPS; i++) {
        ZS_TRY(zs_object_find_normals(scene, scene->objects[i], &scene->objects[i]->pass));
        scene->progress.done += 1000;
    }
    if (film->spots) ZS_TRY(zs_scene_run_on_film(scene, ZS_KERNEL_aim_shadows));
    if (film->spots) ZS_TRY(march_all(scene, film->spots));
    ZS_TRY(zs_scene_run_on_film(scene, ZS_KERNEL_shade_pixels));
    return zs_scene_report(scene, 0);
}

static void describe(zs_scene *scene, zs_ray_counts before) {
    const zs_backend *backend = zs_scene_backend(scene);
    zs_scene_info *info = &scene->info;
    *info = (zs_scene_info){.samples = scene->film.samples,
                            .steps = scene->tally.steps - before.steps,
                            .hits = scene->tally.hits - before.hits + scene->host_hits,
                            .exhausted = scene->tally.exhausted - before.exhausted,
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

static zs_status expose(zs_scene *scene, const zs_render_options *options) {
    ZS_TRY(load_film(scene, options));
    ZS_TRY(plan_layers(scene, options));
    ZS_TRY(zs_scene_compile(scene));
    const int passes = 1 + (options->mode != ZS_RENDER_STEPS) + (scene->film.spots != NULL);
    scene->progress =
        (zs_progress){-1, -1, 0, (uint64_t)(1000 * passes * scene->count) * (uint64_t)options->samples};
    const zs_ray_counts before = scene->tally;
    scene->host_hits = 0;
    for (int sample = 0; sample < options->samples; sample++) ZS_TRY(take_sample(scene, options));
    ZS_TRY(read_tally(scene));
    describe(scene, before);
    bool changed = false;
    const bool many_touches =
        scene->tally.touches - before.touches > 16 + scene->info.hits / 64; /* any outline has a few */
    for (int i = 0; i < scene->count && many_touches; i++)
        ZS_TRY(zs_object_reconsider(scene->objects[i], &changed));
    if (!changed) return ZS_OK;
    scene->film.samples = 0;
    return expose(scene, options);
}

static zs_status make_picture(zs_scene *scene, const zs_render_options *options) {
    ZS_BACKEND_SCOPE(zs_scene_backend(scene));
    zs_film *film = &scene->film;
    free(scene->host_pixels);
    free(scene->host_depths);
    scene->host_pixels = scene->host_depths = NULL;
    if (!(options->flags & ZS_RENDER_ACCUMULATE) || film->view.width != options->width ||
        film->view.height != options->height)
        film->samples = 0;
    const zs_status status = film->samples < 1 << 22
                                 ? expose(scene, options)
                                 : ZS_FAIL(ZS_LIMIT, "the picture has all the samples that it can sum");
    if (status == ZS_OK) return ZS_OK;
    for (int i = 0; i < scene->count; i++) {
        zs_backend *backend = scene->objects[i]->engine->backend;
        (void)backend->ops->finish(backend);
    }
    zs_scene_release_film(scene);
    return status;
}

/* Starting CUDA and compiling take a second or two. A core takes about 4 ns for each unit of a tape's cost
 * along a ray, and for a long tape little more than for one of a few hundred. */
static bool wants_gpu(const zs_scene *scene, const zs_render_options *options) {
    const zs_view view = zs_view_of(options, 0);
    double work = 0;
    for (int i = 0; i < scene->count; i++) {
        const zs_bounds box = zs_object_box(scene->objects[i]);
        zs_layer layer;
        zs_layer_cover(&layer, &view, &box);
        work += (double)layer.width * layer.height *
                fmin((double)zs_model_cost(scene->objects[i]->engine->backend->model, 1), 600);
    }
    return 4e-9 * work * options->samples * (double)options->frames / zs_scene_backend(scene)->threads > 2;
}

/* A GPU that cannot start, has no compiler or has too little memory leaves the work to the CPU. */
static zs_status make_first_picture(zs_scene *scene, const zs_render_options *options) {
    if (wants_gpu(scene, options) && zs_scene_move(scene, zs_preferred_gpu()) == ZS_OK) {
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
    zs_render_options settled;
    ZS_TRY(zs_scene_settle(scene, options, &settled));
    ZS_TRY((scene->options.device == ZS_DEVICE_AUTO ? make_first_picture : make_picture)(scene, &settled));
    scene->info.setup_ms = zs_scene_setup_ms(scene);
    scene->info.ms = fmax(zs_now_ms() - scene->info.setup_ms - start, 0) + scene->setting_ms;
    scene->setting_ms = 0;
    return ZS_OK;
}

static zs_status check_rendered(const zs_scene *scene) {
    return scene->film.samples ? ZS_OK : ZS_FAIL(ZS_BAD_INPUT, "the scene has no picture: render one first");
}

static zs_status fetch(zs_scene *scene, int buffer, size_t pixel_size, void **copy, const void **host) {
    const zs_view *view = &scene->film.view;
    ZS_TRY(check_rendered(scene));
    return zs_memory_on_host(zs_scene_backend(scene), scene->buffers[buffer],
                             (size_t)view->width * (size_t)view->height * pixel_size, copy, host);
}

zs_status zs_scene_picture(zs_scene *scene, const zs_picture **picture) {
    if (picture) *picture = NULL;
    if (!scene || !picture) return ZS_FAIL(ZS_BAD_INPUT, "zs_scene_picture was given NULL");
    const void *pixels = NULL;
    ZS_TRY(fetch(scene, ZS_FILM_PIXELS, 3, &scene->host_pixels, &pixels));
    scene->picture = (zs_picture){scene->film.view.width, scene->film.view.height, pixels,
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
    ZS_TRY(fetch(scene, ZS_FILM_DEPTHS, sizeof(double), &scene->host_depths, &host));
    *depths = host;
    return ZS_OK;
}

zs_status zs_scene_device_arrays(zs_scene *scene, const uint8_t **pixels, const double **depths) {
    if (pixels) *pixels = NULL;
    if (depths) *depths = NULL;
    if (!scene) return ZS_FAIL(ZS_BAD_INPUT, "the scene is NULL");
    ZS_TRY(check_rendered(scene));
    if (zs_scene_backend(scene)->can.host_memory)
        return ZS_FAIL(ZS_UNSUPPORTED, "the picture was made on the CPU, so it is not in GPU memory");
    if (pixels) *pixels = scene->buffers[ZS_FILM_PIXELS].data;
    if (depths) *depths = scene->buffers[ZS_FILM_DEPTHS].data;
    return ZS_OK;
}

const zs_scene_info *zs_scene_get_info(const zs_scene *scene) {
    return scene && scene->film.samples ? &scene->info : NULL;
}

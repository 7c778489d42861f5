/* Creates a scene, adds its objects, and moves them between devices. */
#include "render/rays/scene.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/fpenv.h"
#include "engine/precision/double_word/double_word.h"
#include "geometry/picture_model.h"
#include "zerosieve/find_box.h"

zs_status zs_scene_create(zs_scene **out, const zs_options *options) {
    if (!out) return ZS_FAIL(ZS_BAD_INPUT, "zs_scene_create was given NULL");
    *out = NULL;
    zs_options merged = zs_default_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_options);
    ZS_TRY(zs_options_check(&merged));
    ZS_TRY(zs_refuse_double_word(NULL, merged.precision, "rays"));
    merged.dimension = 3;
    merged.level = 0;
    merged.cell_size = 0;
    merged.keep_inside = false;
    merged.box = NULL;
    if (merged.device == ZS_DEVICE_AUTO && zs_device_is_implied(&merged)) merged.device = ZS_CALLERS_GPU;
    if (!(*out = calloc(1, sizeof **out))) return ZS_FAIL_MEMORY();
    (*out)->options = merged;
    return ZS_OK;
}

void zs_scene_release_picture(zs_scene *scene) {
    free(scene->host_pixels);
    free(scene->host_depths);
    scene->host_pixels = scene->host_depths = NULL;
    scene->fb.samples = 0;
    if (!scene->count) return;
    zs_backend *backend = zs_scene_backend(scene);
    for (int i = 0; i < ZS_FB_BUFFERS; i++) zs_memory_give(backend, &scene->buffers[i]);
    for (int i = 0; i < scene->count; i++) {
        zs_memory_give(backend, &scene->objects[i]->hits);
        zs_memory_give(backend, &scene->objects[i]->checks);
        zs_memory_give(backend, &scene->objects[i]->check_rows);
        zs_memory_give(backend, &scene->objects[i]->wire_hits);
    }
}

static void close_engine(zs_object *object) {
    if (!object->engine) return;
    zs_tree_store_release(&object->store, object->engine->backend);
    zs_engine_destroy(object->engine);
    object->engine = NULL;
    object->compiled = false;
}

static void destroy_object(zs_object *object) {
    close_engine(object);
    free(object->box);
    free(object->cover.items);
    free(object->analysis.values.items);
    free(object->wire_points.items);
    free(object);
}

void zs_scene_destroy(zs_scene *scene) {
    if (!scene) return;
    zs_scene_release_picture(scene);
    for (int i = 0; i < scene->count; i++) destroy_object(scene->objects[i]);
    free(scene);
}

static zs_status open_engine(zs_engine **out, const zs_object *object, const zs_model *model,
                             zs_options options) {
    memcpy(options.lo, object->given.lo, sizeof options.lo);
    memcpy(options.hi, object->given.hi, sizeof options.hi);
    options.box = object->box;
    if (options.device == ZS_DEVICE_AUTO) options.device = ZS_HOST;
    return zs_engine_open(out, model, options, false);
}

static zs_status choose_box(zs_object *object, const zs_model *model, const zs_object_options *options) {
    bool has_ends = false;
    for (int k = 0; k < 3; k++) {
        object->given.lo[k] = options->lo[k];
        object->given.hi[k] = options->hi[k];
        has_ends |= options->lo[k] != 0 || options->hi[k] != 0;
    }
    const char *text = options->box ? options->box : has_ends ? NULL : zs_model_box(model);
    if (text) return (object->box = strdup(text)) ? ZS_OK : ZS_FAIL_MEMORY();
    if (has_ends || zs_find_box(model, 3, ZS_SET_SOLID, object->given.lo, object->given.hi, NULL) == ZS_OK)
        return ZS_OK;
    return zs_find_box(model, 3, ZS_SET_ZEROS, object->given.lo, object->given.hi, NULL);
}

/* Opens the object's engine, and reopens it if the model can be rewritten in a better form for pictures. */
static zs_status open_object(zs_object *object, const zs_model *given, zs_options options) {
    ZS_TRY(open_engine(&object->engine, object, given, options));
    const zs_bounds box = zs_object_box(object);
    if (!zs_bounds_suit_rays(&box))
        return ZS_FAIL(ZS_LIMIT,
                       "to be ray traced, a box must reach from 1e-100 to 1e100 of the origin, and each "
                       "side must be at least 1.5e-11 of that");
    zs_model *model = NULL;
    ZS_TRY(zs_model_for_pictures(&model, object->engine->backend->model, zs_bounds_magnitude(&box)));
    const bool differs = model != object->engine->backend->model;
    if (differs) close_engine(object);
    const zs_status status = differs ? open_engine(&object->engine, object, model, options) : ZS_OK;
    zs_model_destroy(model);
    return status;
}

static zs_status choose_colour(zs_object *object, const zs_model *model, int64_t colour, int number) {
    static const int32_t palette[] = {0xe39b4b, 0x4f94dc, 0x62b870, 0xdc5a5a,
                                      0x9d7bd6, 0x48b8b5, 0xdcc750, 0xde85b4};
    if (colour < -1 || colour > 0xffffff) return ZS_FAIL(ZS_BAD_INPUT, "a colour is 0xRRGGBB, or -1");
    if (colour < 0) colour = zs_model_colour(model);
    if (colour < 0) colour = palette[(size_t)number % (sizeof palette / sizeof *palette)];
    for (int k = 0; k < 3; k++) {
        const float value = (float)(colour >> (16 - 8 * k) & 0xff) / 255;
        object->albedo[k] = value * value;
    }
    return ZS_OK;
}

zs_status zs_scene_add(zs_scene *scene, const zs_model *model, const zs_object_options *options) {
    if (!scene || !model) return ZS_FAIL(ZS_BAD_INPUT, "zs_scene_add was given NULL");
    ZS_FPENV_SCOPE;
    zs_object_options merged = zs_default_object_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_object_options);
    if (model->direct)
        return ZS_FAIL(ZS_UNSUPPORTED, "a direct callback has no gradient, so it cannot be ray traced");
    if (scene->count == ZS_MOST_OBJECTS)
        return ZS_FAIL(ZS_LIMIT, "a scene holds at most %d objects; join some into one model",
                       ZS_MOST_OBJECTS);
    zs_object *object = calloc(1, sizeof *object);
    if (!object) return ZS_FAIL_MEMORY();
    zs_status status = choose_colour(object, model, merged.colour, scene->count);
    if (status == ZS_OK) status = choose_box(object, model, &merged);
    if (status == ZS_OK) status = open_object(object, model, scene->options);
    if (status == ZS_OK)
        scene->objects[scene->count++] = object;
    else
        destroy_object(object);
    return status;
}

static zs_node_id parameter_of(const zs_object *object, const char *name) {
    return zs_graph_find_parameter(&object->engine->backend->model->graph, name);
}

/* Every object is checked first, so that a refusal leaves all of them unchanged. */
zs_status zs_scene_set_parameter(zs_scene *scene, const char *name, double value) {
    if (!scene || !name) return ZS_FAIL(ZS_BAD_INPUT, "zs_scene_set_parameter was given NULL");
    const double start = zs_now_ms();
    bool found = false;
    for (int i = 0; i < scene->count; i++) {
        zs_engine *engine = scene->objects[i]->engine;
        const zs_node_id id = parameter_of(scene->objects[i], name);
        found |= id != ZS_NO_NODE;
        if (id != ZS_NO_NODE && engine->backend->model->graph.nodes[id].fixed)
            return zs_engine_set_parameter(engine, name, value);
    }
    if (!found) return ZS_FAIL(ZS_BAD_INPUT, "no object of the scene has a parameter '%s'", name);
    for (int i = 0; i < scene->count; i++) {
        zs_object *object = scene->objects[i];
        if (parameter_of(object, name) == ZS_NO_NODE) continue;
        ZS_TRY(zs_engine_set_parameter(object->engine, name, value));
        object->cover.count = 0;
        memset(object->floor_up, 0, sizeof object->floor_up);
    }
    scene->setting_ms += zs_now_ms() - start;
    return ZS_OK;
}

zs_status zs_scene_move(zs_scene *scene, zs_device device) {
    zs_options options = scene->options;
    options.device = device;
    zs_engine *twins[ZS_MOST_OBJECTS] = {NULL};
    zs_status status = ZS_OK;
    if (zs_scene_backend(scene)->device != device) {
        for (int i = 0; i < scene->count && status == ZS_OK; i++) {
            const zs_engine *engine = scene->objects[i]->engine;
            status = open_engine(&twins[i], scene->objects[i], engine->backend->model, options);
            if (status == ZS_OK) status = zs_engine_apply_settings(twins[i], &engine->settings);
        }
        zs_scene_release_picture(scene);
    }
    for (int i = 0; i < scene->count && twins[i]; i++) {
        if (status != ZS_OK) {
            zs_engine_destroy(twins[i]);
            continue;
        }
        scene->other_setup_ms += scene->objects[i]->engine->backend->setup_ms;
        close_engine(scene->objects[i]);
        scene->objects[i]->engine = twins[i];
    }
    if (status == ZS_OK) scene->options = options;
    return status;
}

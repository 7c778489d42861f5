/* Checks a picture's options, and fills in those that the caller left open. */
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/fpenv.h"
#include "render/rays/scene.h"

enum { MOST_SAMPLES = 1 << 16, DEFAULT_STEPS = 10000 };

static bool are_in_range(const double *values, int count) {
    for (int k = 0; k < count; k++)
        if (!(fabs(values[k]) < 1e150)) return false;
    return true;
}

static zs_status check_options(const zs_render_options *o) {
    const int most = ZS_MOST_PIXELS_A_SIDE;
    if (o->width < 1 || o->height < 1 || o->width > most || o->height > most)
        return ZS_FAIL(ZS_BAD_INPUT, "a picture has 1 to %d pixels a side, not %d by %d", most, o->width,
                       o->height);
    const char *unknown = (unsigned)o->mode > ZS_RENDER_STEPS          ? "mode"
                          : (unsigned)o->method > ZS_MARCH_SIGN        ? "method"
                          : o->flags >= (uint64_t)2 * ZS_RENDER_AFRESH ? "flags"
                                                                       : NULL;
    if (unknown) return ZS_FAIL(ZS_BAD_INPUT, "the option %s has none of its known values", unknown);
    if (o->samples < 1 || o->samples > MOST_SAMPLES)
        return ZS_FAIL(ZS_BAD_INPUT, "a pixel takes 1 to %d samples, not %d", MOST_SAMPLES, o->samples);
    if (o->most_steps < 0) return ZS_FAIL(ZS_BAD_INPUT, "the limit on a ray's steps is negative");
    if (!are_in_range(o->eye, 3) || !are_in_range(o->target, 3) || !are_in_range(o->up, 3) ||
        !are_in_range(o->light, 3) || !are_in_range(&o->floor, 1))
        return ZS_FAIL(ZS_BAD_INPUT, "the camera, the light and the floor need finite numbers below 1e150");
    if (!(zs_length(o->up) > 0)) return ZS_FAIL(ZS_BAD_INPUT, "the direction of up is zero");
    if (!(o->degrees > 0.999e-9 && o->degrees <= 170))
        return ZS_FAIL(ZS_BAD_INPUT, "the angle of view is from 1e-9 to 170 degrees, not %g", o->degrees);
    if (!(o->tolerance >= 0 && o->tolerance < 1e150))
        return ZS_FAIL(ZS_BAD_INPUT, "the tolerance must be positive and finite, not %g", o->tolerance);
    return ZS_OK;
}

/* ---- Framing chooses a camera and a floor that suit the objects, from their coarse active cells. The cells
 * are found on the CPU with the default options, so that the choice does not depend on the arithmetic or the
 * device. `up` must be a unit vector. ---- */

enum { FIRST_LEVEL = 4, LAST_LEVEL = 20, ENOUGH_ACROSS = 24, ENOUGH_CELLS = 4000 };

/* The fraction of the picture's width or height that the objects fill. */
#define FILL 0.92

static zs_bounds bounds_of(const zs_bounds_list *boxes) {
    zs_bounds all = zs_empty_bounds();
    for (size_t i = 0; i < boxes->count; i++) zs_bounds_include(&all, &boxes->items[i]);
    return all;
}

static zs_status list_boxes(zs_engine *engine, int level, zs_bounds_list *found) {
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    ZS_TRY(zs_engine_descend(engine, level));
    ZS_TRY(zs_engine_cells(engine, ZS_LIST_ACTIVE, &cells, &count));
    const zs_engine_info *info = zs_engine_get_info(engine);
    found->count = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t index[3];
        zs_cell_coordinates(cells[i], 3, index);
        zs_bounds box;
        for (int k = 0; k < 3; k++) {
            box.lo[k] = info->lo[k] + ldexp((double)index[k], -level) * info->root[k];
            box.hi[k] = info->lo[k] + ldexp((double)index[k] + 1, -level) * info->root[k];
        }
        ZS_TRY(ZS_PUSH(*found, box));
    }
    return ZS_OK;
}

static bool is_fine_enough(const zs_bounds_list *found) {
    const zs_bounds all = bounds_of(found);
    return found->count >= ENOUGH_CELLS ||
           zs_bounds_diagonal(&all) >= ENOUGH_ACROSS * zs_bounds_diagonal(found->items);
}

/* Sets *resolved to false if even the cells of the last level are too coarse. */
static zs_status descend_in(const zs_scene *scene, const zs_model *model, zs_bounds box,
                            zs_bounds_list *found, bool *resolved) {
    zs_options options = zs_default_options();
    memcpy(options.lo, box.lo, sizeof options.lo);
    memcpy(options.hi, box.hi, sizeof options.hi);
    options.dimension = 3;
    options.device = ZS_HOST;
    options.threads = scene->options.threads;
    zs_engine *engine = NULL;
    zs_status status = zs_engine_open(&engine, model, options, false);
    if (status == ZS_OK) status = zs_engine_set_on_jumps(engine, true);
    *resolved = false;
    for (int level = FIRST_LEVEL; level <= LAST_LEVEL && status == ZS_OK && !*resolved; level++) {
        status = list_boxes(engine, level, found);
        *resolved = status == ZS_OK && (!found->count || is_fine_enough(found));
    }
    zs_engine_destroy(engine);
    return status;
}

/* Lists the active cells in a box, at the first level where they are many or are small beside their extent.
 * The list is empty on failure, or if the surface is only a point. The caller frees it in every case. */
static zs_status find_cells(zs_scene *scene, const zs_model *model, const zs_bounds *box,
                            zs_bounds_list *found) {
    const double start = zs_now_ms();
    bool resolved = false;
    zs_status status = descend_in(scene, model, *box, found, &resolved);
    if (status == ZS_OK && !resolved) {
        const zs_bounds within = bounds_of(found);
        if (zs_bounds_suit_rays(&within)) status = descend_in(scene, model, within, found, &resolved);
    }
    if (!resolved) found->count = 0;
    scene->other_setup_ms += zs_now_ms() - start;
    return status;
}

/* If the surface can move with a parameter, or none is found, the object's box is used in its place. */
static zs_status find_cover(zs_scene *scene, zs_object *object) {
    if (object->cover.count) return ZS_OK;
    const zs_model *model = object->engine->backend->model;
    const zs_bounds box = zs_object_box(object);
    const bool moves =
        zs_graph_find_parameter(&model->graph, "t") != ZS_NO_NODE || object->engine->settings.count;
    if (!moves) ZS_TRY(find_cells(scene, model, &box, &object->cover));
    return object->cover.count ? ZS_OK : ZS_PUSH(object->cover, box);
}

static double least_along(const zs_bounds_list *boxes, const double origin[3], const double direction[3]) {
    double least = INFINITY;
    for (size_t i = 0; i < boxes->count; i++)
        least = fmin(least, zs_least_along(&boxes->items[i], origin, direction));
    return least;
}

/* Fits two opposite planes of the view frustum, which lean out by `slope` along `side`, to touch the objects.
 * Returns how far forward of the origin they meet, and sets *along to how far along `side`. */
static double fit_between(const zs_scene *scene, const double origin[3], const double forward[3],
                          const double side[3], double slope, double *along) {
    double least[2] = {INFINITY, INFINITY};
    for (int i = 0; i < 2 * scene->count; i++) {
        double inward[3];
        for (int k = 0; k < 3; k++) inward[k] = slope * forward[k] + (i % 2 ? -side[k] : side[k]);
        least[i % 2] = fmin(least[i % 2], least_along(&scene->objects[i / 2]->cover, origin, inward));
    }
    *along = (least[0] - least[1]) / 2;
    return (least[0] + least[1]) / (2 * slope);
}

/* The camera looks from the front, a little to the right and above. */
static zs_status place_camera(zs_scene *scene, zs_render_options *options) {
    zs_bounds all = zs_empty_bounds();
    for (int i = 0; i < scene->count; i++) {
        ZS_TRY(find_cover(scene, scene->objects[i]));
        const zs_bounds own = bounds_of(&scene->objects[i]->cover);
        zs_bounds_include(&all, &own);
    }
    double across[3], front[3], forward[3], middle[3], right, down;
    zs_horizontal_direction(options->up, across);
    zs_cross(across, options->up, front);
    for (int k = 0; k < 3; k++) {
        middle[k] = all.lo[k] / 2 + all.hi[k] / 2;
        forward[k] = -(front[k] + 0.55 * across[k] + 0.55 * options->up[k]);
    }
    const zs_camera_basis basis = zs_camera_basis_of(options, forward);
    const double high = FILL * basis.half_height, wide = high * options->width / options->height;
    const double nearest = fmin(fit_between(scene, middle, basis.forward, basis.right, wide, &right),
                                fit_between(scene, middle, basis.forward, basis.down, high, &down));
    const double distance = fmax(-nearest, 0.6 * zs_bounds_diagonal(&all));
    for (int k = 0; k < 3; k++) {
        options->target[k] = middle[k] + right * basis.right[k] + down * basis.down[k];
        options->eye[k] = options->target[k] - distance * basis.forward[k];
    }
    return ZS_OK;
}

/* The object must appear to stand on the floor, so its lowest cells are subdivided further. */
static zs_status find_floor(zs_scene *scene, zs_object *object, const double up[3]) {
    static const double zero[3] = {0, 0, 0};
    if (object->floor_up[0] == up[0] && object->floor_up[1] == up[1] && object->floor_up[2] == up[2])
        return ZS_OK;
    ZS_TRY(find_cover(scene, object));
    const zs_bounds_list *cover = &object->cover;
    const zs_bounds all = bounds_of(cover);
    double lowest = least_along(cover, zero, up);
    if (cover->count > 1) {
        const double limit = lowest + 2 * zs_bounds_diagonal(cover->items);
        zs_bounds base = zs_empty_bounds();
        for (size_t i = 0; i < cover->count; i++)
            if (zs_least_along(&cover->items[i], zero, up) <= limit)
                zs_bounds_include(&base, &cover->items[i]);
        zs_bounds_list found = {0};
        const zs_model *model = object->engine->backend->model;
        const zs_status status = zs_bounds_suit_rays(&base) ? find_cells(scene, model, &base, &found) : ZS_OK;
        if (found.count) lowest = fmax(lowest, fmin(limit, least_along(&found, zero, up)));
        free(found.items);
        ZS_TRY(status);
    }
    object->floor = lowest - 0x1p-10 * zs_bounds_diagonal(&all); /* the gap keeps a flat base visible */
    memcpy(object->floor_up, up, sizeof object->floor_up);
    return ZS_OK;
}

static zs_status place_floor(zs_scene *scene, zs_render_options *options) {
    options->floor = INFINITY;
    options->flags |= ZS_RENDER_FLOOR_AT;
    for (int i = 0; i < scene->count; i++) {
        ZS_TRY(find_floor(scene, scene->objects[i], options->up));
        options->floor = fmin(options->floor, scene->objects[i]->floor);
    }
    return ZS_OK;
}

/* ---- The calls. ---- */

zs_status zs_scene_resolve_options(zs_scene *scene, const zs_render_options *given,
                                   zs_render_options *options) {
    *options = zs_default_render_options();
    ZS_TAKE_OPTIONS(options, given, zs_render_options);
    ZS_TRY(check_options(options));
    if (!scene->count) return ZS_FAIL(ZS_BAD_INPUT, "the scene has no objects");
    zs_normalise(options->up);
    if (!options->most_steps) options->most_steps = DEFAULT_STEPS;
    double forward[3];
    zs_subtract(options->target, options->eye, forward);
    if (zs_length(forward) == 0) ZS_TRY(place_camera(scene, options));
    return options->flags & (ZS_RENDER_NO_FLOOR | ZS_RENDER_FLOOR_AT) ? ZS_OK : place_floor(scene, options);
}

zs_status zs_scene_frame(zs_scene *scene, zs_render_options *options) {
    if (!scene || !options) return ZS_FAIL(ZS_BAD_INPUT, "zs_scene_frame was given NULL");
    ZS_FPENV_SCOPE;
    zs_render_options resolved;
    ZS_TRY(zs_scene_resolve_options(scene, options, &resolved));
    memcpy(options->eye, resolved.eye, sizeof resolved.eye);
    memcpy(options->target, resolved.target, sizeof resolved.target);
    options->floor = resolved.floor;
    options->flags = resolved.flags;
    return ZS_OK;
}

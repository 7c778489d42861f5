/* What the tests of the ray tracer share. */
#ifndef ZS_TESTS_RENDER_RENDER_H
#define ZS_TESTS_RENDER_RENDER_H

#include "tests/support/support.h"

static inline void add_formula(zs_scene *stage, const char *formula, const char *box) {
    zs_model *model = model_of(formula);
    zs_object_options object = zs_default_object_options();
    object.box = box;
    MUST(zs_scene_add(stage, model, &object));
    zs_model_destroy(model);
}

/* In the box of the options. */
static inline zs_scene *scene_of(const char *formula, zs_options options) {
    zs_scene *stage = NULL;
    MUST(zs_scene_create(&stage, &options));
    add_formula(stage, formula, options.box);
    return stage;
}

/* At the origin, with z up and no floor. */
static inline zs_render_options looking_from(double x, double y, double z, int width, int height) {
    zs_render_options view = zs_default_render_options();
    view.eye[0] = x, view.eye[1] = y, view.eye[2] = z;
    view.width = width, view.height = height, view.flags = ZS_RENDER_NO_FLOOR;
    return view;
}

/* Through a pixel's centre, for z up. It is worked out by angles, to owe nothing to the library's. */
static inline void ray_of(const zs_render_options *view, int pixel, double direction[3]) {
    const double dx = view->target[0] - view->eye[0], dy = view->target[1] - view->eye[1];
    const double heading = atan2(dy, dx), pitch = atan2(view->target[2] - view->eye[2], hypot(dx, dy));
    const double size = 2 * tan(view->degrees * M_PI / 360) / view->height;
    const int column = pixel % view->width, line = pixel / view->width;
    const double right = size * (column + 0.5 - view->width / 2.0),
                 up = size * (view->height / 2.0 - line - 0.5);
    const double length = sqrt(1 + right * right + up * up), ahead = cos(pitch) - up * sin(pitch);
    direction[0] = (ahead * cos(heading) + right * sin(heading)) / length;
    direction[1] = (ahead * sin(heading) - right * cos(heading)) / length;
    direction[2] = (sin(pitch) + up * cos(pitch)) / length;
}

static inline const double *depths_of(zs_scene *stage, const zs_render_options *view) {
    const double *depths = NULL;
    MUST(zs_scene_render(stage, view));
    MUST(zs_scene_depths(stage, &depths));
    return depths;
}

static inline const uint8_t *last_pixels(zs_scene *stage) {
    const zs_picture *picture = NULL;
    MUST(zs_scene_picture(stage, &picture));
    return picture->pixels;
}

/* The caller frees the pixels. */
static inline uint8_t *picture_of(zs_scene *stage, const zs_render_options *view) {
    const size_t size = (size_t)3 * (size_t)view->width * (size_t)view->height;
    uint8_t *copy = malloc(size);
    if (!copy) exit(1);
    MUST(zs_scene_render(stage, view));
    return memcpy(copy, last_pixels(stage), size);
}

/* How many pixels differ by more than `levels` in some colour. */
static inline int pixels_apart(const uint8_t *a, const uint8_t *b, const zs_render_options *view,
                               int levels) {
    int count = 0;
    for (int i = 0; i < 3 * view->width * view->height; i += 3)
        count += abs(a[i] - b[i]) > levels || abs(a[i + 1] - b[i + 1]) > levels ||
                 abs(a[i + 2] - b[i + 2]) > levels;
    return count;
}

/* Enough parts for pruning and a tree. They all lie beyond the box -2:2. */
#define WITH_A_TREE(formula) "min(" formula ", repeat_polar(translate(sphere(0.2), 4, 0, 0), 30))"

#endif

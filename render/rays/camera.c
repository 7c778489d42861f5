/* The camera's rays, and the projection of points and boxes to pixels. */
#include <string.h>

#include "render/rays/scene.h"
#include "svna/svna.h"

void zs_horizontal_direction(const double up[3], double across[3]) {
    const int axis = fabs(up[0]) > 0.9;
    for (int k = 0; k < 3; k++) across[k] = (k == axis) - up[axis] * up[k];
    zs_normalise(across);
}

zs_camera_basis zs_camera_basis_of(const zs_render_options *options, const double forward[3]) {
    zs_camera_basis b;
    memcpy(b.forward, forward, sizeof b.forward);
    zs_normalise(b.forward);
    zs_cross(b.forward, options->up, b.right);
    if (zs_length(b.right) < 1e-9)
        zs_horizontal_direction(options->up, b.right); /* the camera looks straight up or down */
    zs_normalise(b.right);
    zs_cross(b.forward, b.right, b.down);
    b.half_height = svna_f64_value_tan(options->degrees * (M_PI / 360)); /* the same bits on every machine */
    return b;
}

/* Successive samples move within the pixel by the reciprocals of the plastic number and of its square (the R2
 * sequence), which spreads any number of them evenly. */
zs_view zs_view_of(const zs_render_options *options, int sample) {
    zs_view view = {.width = options->width, .height = options->height};
    double forward[3];
    zs_subtract(options->target, options->eye, forward);
    const zs_camera_basis b = zs_camera_basis_of(options, forward);
    const double pixel = 2 * b.half_height / options->height;
    const double x = fmod(0.5 + sample * 0.7548776662466927, 1) - options->width / 2.0,
                 y = fmod(0.5 + sample * 0.5698402909980532, 1) - options->height / 2.0;
    double behind[3];
    zs_cross(b.right, options->up, behind);
    for (int k = 0; k < 3; k++) {
        view.eye[k] = options->eye[k];
        view.up[k] = options->up[k];
        view.right[k] = pixel * b.right[k];
        view.down[k] = pixel * b.down[k];
        view.corner[k] = b.forward[k] + x * view.right[k] + y * view.down[k];
        view.light[k] = zs_length(options->light) > 0 ? options->light[k]
                                                      : 0.55 * behind[k] - 0.6 * b.right[k] + options->up[k];
    }
    zs_normalise(view.light);
    if (!(options->flags & ZS_RENDER_NO_FLOOR))
        view.clearance = fmax(zs_dot(view.eye, view.up) - options->floor, 0);
    return view;
}

zs_bounds zs_object_box(const zs_object *object) {
    zs_bounds box;
    for (int k = 0; k < 3; k++) {
        box.lo[k] = zs_enclosure_middle(object->engine->grid.lo[k]);
        box.hi[k] = zs_enclosure_middle(object->engine->grid.hi[k]);
    }
    return box;
}

double zs_pixel_size(const zs_render_options *options, const zs_view *view, const zs_bounds *box) {
    double offset[3];
    for (int k = 0; k < 3; k++) offset[k] = box->lo[k] / 2 + box->hi[k] / 2 - view->eye[k];
    const double to_box = fmax(zs_length(offset), zs_bounds_diagonal(box) / 8);
    zs_subtract(options->target, options->eye, offset);
    return fmin(to_box, zs_length(offset)) * zs_length(view->down);
}

double zs_project(const zs_view *view, const double point[3], double place[2]) {
    const double *const axes[2] = {view->right, view->down};
    double forward[3], offset[3];
    zs_cross(view->right, view->down, forward);
    zs_normalise(forward);
    zs_subtract(point, view->eye, offset);
    const double depth = zs_dot(offset, forward);
    for (int k = 0; k < 2; k++)
        place[k] =
            (zs_dot(offset, axes[k]) / depth - zs_dot(view->corner, axes[k])) / zs_dot(axes[k], axes[k]);
    return depth;
}

void zs_layer_fit_box(zs_layer *layer, const zs_view *view, const zs_bounds *box) {
    const double size[2] = {view->width, view->height};
    double lo[2] = {INFINITY, INFINITY}, hi[2] = {-INFINITY, -INFINITY};
    int ahead = 0;
    for (int corner = 0; corner < 8; corner++) {
        double point[3], place[2];
        for (int k = 0; k < 3; k++) point[k] = corner >> k & 1 ? box->hi[k] : box->lo[k];
        if (!(zs_project(view, point, place) > 0)) continue;
        ahead++;
        for (int k = 0; k < 2; k++) {
            lo[k] = fmin(lo[k], place[k]);
            hi[k] = fmax(hi[k], place[k]);
        }
    }
    int first[2], count[2];
    for (int k = 0; k < 2; k++) {
        if (ahead && ahead < 8) {
            lo[k] = 0;
            hi[k] = size[k]; /* part of the box is behind the eye */
        }
        first[k] = (int)fmin(fmax(lo[k] - 2, 0), size[k]);
        count[k] = (int)fmin(fmax(hi[k] + 3, first[k]), size[k]) - first[k];
    }
    layer->left = first[0];
    layer->top = first[1];
    layer->width = count[1] ? count[0] : 0;
    layer->height = count[0] ? count[1] : 0;
}

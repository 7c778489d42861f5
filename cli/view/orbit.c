#include "cli/view/orbit.h"

#include <math.h>

static double length_of(const double v[3]) {
    return hypot(hypot(v[0], v[1]), v[2]);
}

/* Turns the way from `fixed` to `moved` clockwise, as seen from above, and raises it. */
static void swing(const double given_up[3], const double fixed[3], double moved[3], double turn,
                  double raise) {
    double up[3], level[3], height = 0;
    for (int k = 0; k < 3; k++) {
        up[k] = given_up[k] / length_of(given_up);
        level[k] = moved[k] - fixed[k];
        height += level[k] * up[k];
    }
    const double distance = length_of(level);
    for (int k = 0; k < 3; k++) level[k] -= height * up[k];
    const double pitch = fmin(fmax(atan2(height, length_of(level)) + raise, -1.55), 1.55);
    if (length_of(level) < 1e-9 * distance) {
        const int axis = fabs(up[1]) > 0.9 ? 2 : 1;
        for (int k = 0; k < 3; k++) level[k] = up[axis] * up[k] - (k == axis);
    }
    for (int k = 0; k < 3; k++) {
        const double aside = level[(k + 1) % 3] * up[(k + 2) % 3] - level[(k + 2) % 3] * up[(k + 1) % 3];
        const double around = (cos(turn) * level[k] + sin(turn) * aside) / length_of(level);
        moved[k] = fixed[k] + distance * (cos(pitch) * around + sin(pitch) * up[k]);
    }
}

void turn_about_target(zs_render_options *camera, double right, double down) {
    swing(camera->up, camera->target, camera->eye, right, down);
}

void turn_about_eye(zs_render_options *camera, double right, double down) {
    swing(camera->up, camera->eye, camera->target, right, -down);
}

void zoom(zs_render_options *camera, double factor) {
    double offset[3];
    for (int k = 0; k < 3; k++) offset[k] = factor * (camera->eye[k] - camera->target[k]);
    const double distance = length_of(offset);
    if (distance < fmax(1e-9 * length_of(camera->target), 1e-100) || distance > 1e100) return;
    for (int k = 0; k < 3; k++) camera->eye[k] = camera->target[k] + offset[k];
}

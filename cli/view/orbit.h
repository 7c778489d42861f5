/* Moving the viewer's camera. Angles are in radians, positive to the right and downward. */
#ifndef ZS_CLI_VIEW_ORBIT_H
#define ZS_CLI_VIEW_ORBIT_H

#include "zerosieve/render.h"

/* Turns the line of sight about one of its ends, and moves the other. It stops short of straight up or down.
 */
void turn_about_target(zs_render_options *camera, double right, double down);
void turn_about_eye(zs_render_options *camera, double right, double down);

/* Multiplies the distance from the eye to the target. */
void zoom(zs_render_options *camera, double factor);

#endif

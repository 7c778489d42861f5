/* Checks a picture's options, and fills in those that the caller left open. */
#include <string.h>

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
    if (zs_length(forward) == 0) ZS_TRY(zs_place_camera(scene, options));
    return options->flags & (ZS_RENDER_NO_FLOOR | ZS_RENDER_FLOOR_AT) ? ZS_OK
                                                                      : zs_place_floor(scene, options);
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

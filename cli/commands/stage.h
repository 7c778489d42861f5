/* What render and view share: their options, and the way from the models to a scene. */
#ifndef ZS_CLI_COMMANDS_STAGE_H
#define ZS_CLI_COMMANDS_STAGE_H

#include "cli/commands/find_box.h"
#include "cli/options.h"

typedef struct given_vector {
    bool given;
    double at[3];
} given_vector;

/* What the options fill in. A zero stands for the default. */
typedef struct stage_request {
    int mode, method, samples, most_steps, frames;
    double tolerance, degrees, rate, floor, time;
    bool has_time;
    given_vector eye, target, up, light;
    uint64_t flags;
    /* Given as often as there are models, each of these serves one; otherwise the last serves all. */
    const char *boxes[ZS_MOST_OBJECTS];
    int64_t colours[ZS_MOST_OBJECTS];
    size_t box_count, colour_count;
} stage_request;

extern const option stage_options[];

const char *mode_name(zs_render_mode mode);
const char *method_name(zs_marching method);

typedef struct stage {
    zs_scene *scene;
    zs_render_options options; /* with the camera placed */
    bool animated;             /* a model has the parameter t */
    double time;               /* its value at the start */
} stage;

/* Reads the models, and frames them. A box that has to be found holds its model for `duration` from the
 * start. Release out->scene also on failure. */
zs_status set_stage(stage *out, const request *r, const zs_options *engine, double duration);

/* Warns of rays that ran out of steps, if there are any. */
void warn_of_exhausted_rays(uint64_t rays);

#endif

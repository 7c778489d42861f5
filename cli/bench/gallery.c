#include "cli/bench/gallery.h"

#include "cli/commands/stage.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/timing.h"

enum { TIMES = 10 };

/* A path, then its text, for each file; then NULL. */
extern const char *const gallery_files[];

typedef struct screening {
    zs_scene *scene;
    zs_render_options options;
    int time, runs;
} screening;

static zs_status time_frame(timing *once, void *user) {
    const screening *s = user;
    TRY(zs_scene_set_parameter(s->scene, "t", s->time));
    TRY(zs_scene_render(s->scene, &s->options));
    once->ms = zs_scene_get_info(s->scene)->ms;
    return ZS_OK;
}

static zs_status time_moment(timing *once, void *user) {
    screening *s = user;
    TRY(time_work(once, time_frame, s, s->runs));
    warn_of_exhausted_rays(zs_scene_get_info(s->scene)->exhausted);
    s->time++;
    return ZS_OK;
}

static zs_status time_rows(gallery_times *out, const request *r, screening *s) {
    for (const char *const *file = gallery_files; *file; file += 2) {
        zs_model *model;
        TRY(parse_model(&model, r, file[1], file[0]));
        const zs_status status = zs_scene_add(s->scene, model, NULL);
        zs_model_destroy(model);
        TRY(status);
    }
    for (int row = 0; row < GALLERY_ROWS; row++) {
        s->options.mode = out->rows[row].mode = row % 2 ? ZS_RENDER_STEPS : ZS_RENDER_SHADED;
        s->options.method = out->rows[row].method = row / 2 ? ZS_MARCH_SIGN : ZS_MARCH_WINDOW;
        s->time = 0;
        timing times;
        TRY(time_frame(&times, s)); /* the warm-up */
        TRY(time_work(&times, time_moment, s, TIMES));
        out->rows[row].ms = times.ms;
    }
    out->precision = zs_scene_get_info(s->scene)->precision;
    return ZS_OK;
}

zs_status time_gallery(gallery_times *out, const request *r, zs_device device, int runs) {
    screening s = {.options = {ZS_INITIALISED, .width = 1024, .height = 768, .samples = 1,
                               .eye = {0, 6, -12.5}, .target = {0, -0.6, 0}, .up = {0, 1, 0}, .degrees = 35,
                               .light = {-0.45, 0.75, -0.48}, .floor = -1.5, .tolerance = 1e-3,
                               .flags = ZS_RENDER_FLOOR_AT | ZS_RENDER_AFRESH},
                   .runs = runs};
    zs_options options = r->engine;
    options.device = device;
    options.progress = NULL;
    TRY(zs_scene_create(&s.scene, &options));
    const zs_status status = time_rows(out, r, &s);
    zs_scene_destroy(s.scene);
    return status;
}

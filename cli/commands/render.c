/* zerosieve render */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/commands/stage.h"
#include "cli/json.h"
#include "cli/messages.h"
#include "cli/report.h"

enum { DEFAULT_RATE = 30, DEFAULT_DIGITS = 4 };

typedef struct shoot {
    const request *request;
    stage stage;
    int frames, frame;
    double rate;
    uint64_t steps, hits, exhausted; /* in all the frames */
    double output_ms;
} shoot;

typedef struct path {
    char text[PATH_MAX];
} path;

/* With --frames the number takes the place of %d or %04d, or else goes before the extension. */
static zs_status frame_path(const request *r, int frame, path *out) {
    const stage_request *own = r->own;
    const char *name = r->output, *mark = strrchr(name, '%'), *dot = strrchr(name, '.');
    const size_t digits = mark ? strspn(mark + 1, "0123456789") : 0;
    int length;
    if (!own->frames || !dot || strchr(dot, '/'))
        length = snprintf(out->text, sizeof out->text, "%s", name);
    else if (mark && digits <= 2 && mark[1 + digits] == 'd')
        length = snprintf(out->text, sizeof out->text, "%.*s%0*d%s", (int)(mark - name), name,
                          (int)strtol(mark + 1, NULL, 10), frame, mark + digits + 2);
    else
        length = snprintf(out->text, sizeof out->text, "%.*s_%0*d%s", (int)(dot - name), name, DEFAULT_DIGITS,
                          frame, dot);
    return (size_t)length < sizeof out->text ? ZS_OK : REFUSE("the name of the output is too long");
}

/* The caller frees the names and their list, also on failure. */
static zs_status name_frames(request *r, int frames) {
    if (!(r->frames = calloc((size_t)frames, sizeof *r->frames))) return FAIL_MEMORY();
    for (int frame = 0; frame < frames; frame++) {
        path file;
        TRY(frame_path(r, frame, &file));
        if (!(r->frames[r->frame_count++] = strdup(file.text))) return FAIL_MEMORY();
    }
    return zs_picture_check_output(r->frames[frames - 1]);
}

static bool show_frames(const zs_progress *progress, void *user) {
    const shoot *s = user;
    const uint64_t done = progress->level < 0 ? 1000 * progress->done / progress->total : 0;
    return show_progress(&(zs_progress){-1, -1, 1000 * (uint64_t)s->frame + done, 1000 * (uint64_t)s->frames},
                         NULL);
}

static zs_status render_once(timing *once, void *user) {
    shoot *s = user;
    if (s->stage.animated && s->frames > 1)
        TRY(zs_scene_set_parameter(s->stage.scene, "t", s->stage.time + s->frame / s->rate));
    TRY(zs_scene_render(s->stage.scene, &s->stage.options));
    once->ms = zs_scene_get_info(s->stage.scene)->ms;
    return ZS_OK;
}

static zs_status shoot_frame(timing *once, void *user) {
    shoot *s = user;
    TRY(time_work(once, render_once, s, s->request->repeat));
    const zs_scene_info *info = zs_scene_get_info(s->stage.scene);
    s->steps += info->steps;
    s->hits += info->hits;
    s->exhausted += info->exhausted;
    const double start = now_ms();
    if (s->request->output) {
        const zs_picture *picture;
        TRY(zs_scene_picture(s->stage.scene, &picture));
        TRY(zs_picture_write(picture, s->request->frames[s->frame]));
    }
    s->output_ms += now_ms() - start;
    s->frame++;
    return ZS_OK;
}

static void report_json(const shoot *s, const zs_scene_info *info, double ms) {
    const zs_render_options *o = &s->stage.options;
    json_begin_object(NULL);
    json_ms("ms", ms);
    json_integer("width", (uint64_t)o->width);
    json_integer("height", (uint64_t)o->height);
    json_integer("samples", (uint64_t)o->samples);
    json_integer("frames", (uint64_t)s->frames);
    json_string("mode", mode_name(o->mode));
    json_string("method", method_name(o->method));
    json_integer("hits", s->hits);
    json_integer("steps", s->steps);
    json_integer("exhausted_rays", s->exhausted);
    json_number("tolerance", info->tolerance, ROUND_NEAREST);
    json_vector("camera", o->eye, 3);
    json_vector("look_at", o->target, 3);
    json_string("forms", forms_name(info->forms));
    json_string("rounding", rounding_name(info->rounding));
    json_string("precision", precision_name(info->precision));
    json_string("device", device_name(info->device));
    json_string("device_name", info->device_name);
    json_ms("setup_ms", info->setup_ms);
    json_ms("output_ms", s->output_ms);
    json_integer("peak_memory", info->peak_memory);
    json_end_object();
}

/* With enough digits to place it well within a pixel. */
static number_text camera_number(const zs_render_options *o, double value) {
    const double distance =
        hypot(hypot(o->eye[0] - o->target[0], o->eye[1] - o->target[1]), o->eye[2] - o->target[2]);
    const double digits = 7 + log10(1 + fabs(value) / (distance * fmin(o->degrees, 1)));
    number_text number;
    (void)snprintf(number.text, sizeof number.text, "%.*g", (int)fmin(digits, 17), value);
    return number;
}

static void report_text(const shoot *s, const zs_scene_info *info, double ms) {
    const zs_render_options *o = &s->stage.options;
    print_field("picture", "%d x %d, %s, %d sample%s", o->width, o->height, mode_name(o->mode), o->samples,
                o->samples > 1 ? "s" : "");
    number_text at[6];
    for (int k = 0; k < 6; k++) at[k] = camera_number(o, k < 3 ? o->eye[k] : o->target[k - 3]);
    print_field("camera", "--camera %s,%s,%s --look-at %s,%s,%s", at[0].text, at[1].text, at[2].text,
                at[3].text, at[4].text, at[5].text);
    print_field("rays", "%s hits in %s steps of the %s, to within %.3g in %s", grouped(s->hits).text,
                grouped(s->steps).text, o->method == ZS_MARCH_WINDOW ? "root window" : "sign test",
                info->tolerance, precision_name(info->precision));
    print_arithmetic(info->forms, info->rounding);
    print_field("device", "%s (%s)", device_name(info->device), info->device_name);
    print_field("time", "%.3f ms%s, plus %.1f ms of set-up and %.1f ms of output", ms,
                s->frames > 1 || s->request->repeat > 1 ? " for the median frame" : "", info->setup_ms,
                s->output_ms);
    print_field("memory", "%s", size_text(info->peak_memory).text);
    if (s->request->output)
        print_field("wrote", "%s%s%s", s->request->frames[0], s->frames > 1 ? " to " : "",
                    s->frames > 1 ? s->request->frames[s->frames - 1] : "");
}

static zs_status shoot_all(shoot *s) {
    const request *r = s->request;
    const stage_request *own = r->own;
    if (!(s->frames / s->rate < 1e100)) return REFUSE("--fps is too small");
    zs_options engine = r->engine;
    engine.progress = show_frames;
    engine.progress_user = s;
    TRY(set_stage(&s->stage, r, &engine, (s->frames - 1) / s->rate));
    if (!s->stage.animated && (own->has_time || s->frames > 1))
        note("note: no model has the parameter t, so nothing moves");
    s->stage.options.frames = (uint64_t)s->frames * (uint64_t)(r->repeat ? r->repeat : 1);
    if (r->repeat) s->stage.options.flags |= ZS_RENDER_AFRESH;
    timing times;
    TRY(time_work(&times, shoot_frame, s, s->frames));
    clear_progress();
    (r->json ? report_json : report_text)(s, zs_scene_get_info(s->stage.scene), times.ms);
    warn_of_exhausted_rays(s->exhausted);
    if (!s->hits && !s->exhausted)
        note("note: no ray met a zero of f; the surface may be outside the box, or out of sight");
    return ZS_OK;
}

static zs_status run_render(const request *given) {
    request r = *given;
    const stage_request *own = r.own;
    shoot s = {&r, .frames = own->frames ? own->frames : 1, .rate = own->rate > 0 ? own->rate : DEFAULT_RATE};
    zs_status status = r.output ? name_frames(&r, s.frames) : ZS_OK;
    if (status == ZS_OK) status = shoot_all(&s);
    zs_scene_destroy(s.stage.scene);
    for (size_t i = 0; i < r.frame_count; i++) free(r.frames[i]);
    free((void *)r.frames);
    return status;
}

const command render_command = {
    "render",
    FOR_RENDER,
    "MODEL... [--box LO:HI] [options]",
    "ray trace the surfaces f = 0 to a PNG picture",
    "Ray traces the surface f = 0 of each MODEL within its box. f need not be a\n"
    "distance, and no part is too thin to be seen. The default size is 1024x768, and\n"
    "z is up. A model may use t for the time. Without -o only the figures are printed.\n",
    "  zerosieve render \"hypot(hypot(x,y)-1,z)-0.25\" --samples 8 -o torus.png\n"
    "  zerosieve render \"sphere(1)\" \"torus(1.6, 0.2)\" --colour gold --colour blue -o two.png\n"
    "  zerosieve render \"z = sin(3*hypot(x,y)-t)/4\" --box -3:3 --frames 60 -o wave.png\n",
    run_render,
    stage_options,
    sizeof(stage_request),
};

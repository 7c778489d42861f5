#include "cli/commands/stage.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/decimal.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/syntax.h"

/* A moving model's box is looked for at this many times. */
enum { BOX_TIMES = 13 };

static bool sets_time(const char *setting) {
    size_t length;
    return *name_in(setting, &length) == 't' && length == 1;
}

/* With a time, t has that value. */
static zs_status load_at(zs_model **model, const request *r, size_t index, const double *time) {
    char setting[48];
    request own = *r;
    own.read_flags = ZS_READ_TIME | (r->model_count > 1 ? ZS_READ_SPARE_PARAMETERS : 0);
    if (!(own.parameters = calloc(r->parameter_count + 1, sizeof *own.parameters))) return FAIL_MEMORY();
    own.parameter_count = 0;
    for (size_t i = 0; i < r->parameter_count; i++)
        if (!time || !sets_time(r->parameters[i])) own.parameters[own.parameter_count++] = r->parameters[i];
    if (time) {
        (void)snprintf(setting, sizeof setting, "t=%a", *time);
        own.parameters[own.parameter_count++] = setting;
    }
    const zs_status status = load_model(model, &own, r->models[index]);
    free(own.parameters);
    return status;
}

static zs_status widen_for_time(const request *r, size_t index, double time, double lo[3], double hi[3]) {
    zs_model *model = NULL;
    TRY(load_at(&model, r, index, &time));
    double from[3], to[3];
    bool empty = false;
    zs_status status = zs_find_box(model, 3, ZS_SET_SOLID, from, to, &empty);
    if (status == ZS_LIMIT) status = zs_find_box(model, 3, ZS_SET_ZEROS, from, to, &empty);
    zs_model_destroy(model);
    if (status == ZS_LIMIT) return REFUSE("at t = %g, %s\n" BOX_IS_REQUIRED, time, zs_error_message());
    for (int k = 0; k < 3 && status == ZS_OK && !empty; k++) {
        lo[k] = fmin(lo[k], from[k]);
        hi[k] = fmax(hi[k], to[k]);
    }
    return status;
}

static zs_status find_moving_box(const request *r, size_t index, double start, double duration,
                                 box_text *found) {
    if (strcmp(r->models[index], "-") == 0)
        return REFUSE("no box is looked for around a moving model from standard input\n" BOX_IS_REQUIRED);
    double lo[3] = {INFINITY, INFINITY, INFINITY}, hi[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < (duration > 0 ? BOX_TIMES : 1); i++)
        TRY(widen_for_time(r, index, start + duration * i / (BOX_TIMES - 1), lo, hi));
    if (lo[0] > hi[0]) return REFUSE("the solid is empty at every time that was tried\n" BOX_IS_REQUIRED);
    for (int k = 0; k < 3; k++) {
        const double margin = (hi[k] - lo[k]) / 20, unit = pow(10, floor(log10(margin)));
        lo[k] = floor((lo[k] - margin) / unit) / (1 / unit);
        hi[k] = ceil((hi[k] + margin) / unit) / (1 / unit);
    }
    write_box(found, 3, lo, hi);
    if (duration > 0)
        note("note: found a box that holds the model at %d times from t = %g to %g; using --box %s",
             BOX_TIMES, start, start + duration, found->text);
    else
        note("note: found a box that is proven to hold the model at t = %g; using --box %s", start,
             found->text);
    return ZS_OK;
}

static zs_status add_object(stage *s, const request *r, size_t index, const zs_model *model,
                            double duration) {
    const stage_request *own = r->own;
    zs_object_options object = zs_default_object_options();
    if (own->colour_count)
        object.colour = own->colours[own->colour_count == r->model_count ? index : own->colour_count - 1];
    zs_options where = {.dimension = 3, .box = zs_model_box(model)};
    if (own->box_count) where.box = own->boxes[own->box_count == r->model_count ? index : own->box_count - 1];
    double time = 0;
    const bool moves = has_parameter(model, "t", 1, &time);
    if (moves && !s->animated) {
        s->animated = true;
        s->time = own->has_time ? own->time : time;
    }
    box_text found;
    if (!where.box && moves && (duration > 0 || own->has_time)) {
        TRY(find_moving_box(r, index, s->time, duration, &found));
        where.box = found.text;
    }
    TRY(find_missing_box(&where, &found, model, ZS_SET_ZEROS));
    object.box = where.box;
    return zs_scene_add(s->scene, model, &object);
}

/* Each --param must serve one model at least. */
static zs_status check_parameters(const request *r, zs_model *const *models) {
    for (size_t p = 0; p < r->parameter_count; p++) {
        size_t length;
        const char *name = name_in(r->parameters[p], &length);
        if (sets_time(name) && ((const stage_request *)r->own)->has_time)
            return REFUSE("give --time or --param t, not both");
        bool used = false;
        for (size_t i = 0; i < r->model_count; i++) used |= has_parameter(models[i], name, length, NULL);
        if (!used) return REFUSE("no model uses the parameter '%.*s'", (int)length, name);
    }
    return ZS_OK;
}

static zs_status check_counts(const request *r) {
    const stage_request *own = r->own;
    if (!r->model_count)
        return REFUSE(
            "no MODEL: give a formula such as \"x^2+y^2+z^2-1\", a .zs or .vm file, or a mesh file");
    if (r->model_count > ZS_MOST_OBJECTS)
        return FAIL(ZS_LIMIT, "a scene holds at most %d models", ZS_MOST_OBJECTS);
    for (size_t i = 0; i < own->box_count && r->model_count > 1; i++)
        if (!strchr(own->boxes[i], ':')) return REFUSE("--box takes LO:HI as one word, as in --box -2:2");
    const bool odd_boxes = own->box_count > 1 && own->box_count != r->model_count;
    if (r->model_count > 1 && (odd_boxes || (own->colour_count > 1 && own->colour_count != r->model_count)))
        return REFUSE("give %s once, or once for each of the %zu models", odd_boxes ? "--box" : "--colour",
                      r->model_count);
    return ZS_OK;
}

static zs_status add_objects(stage *s, const request *r, zs_model **models, double duration) {
    for (size_t i = 0; i < r->model_count; i++) {
        const zs_status status = load_at(&models[i], r, i, NULL);
        if (status != ZS_OK && r->model_count > 1 && !strpbrk(r->models[i], "./"))
            note("note: each word is a model of its own; put a formula with spaces in quotes");
        TRY(status);
    }
    TRY(check_parameters(r, models));
    for (size_t i = 0; i < r->model_count; i++) TRY(add_object(s, r, i, models[i], duration));
    const stage_request *own = r->own;
    return own->has_time && s->animated ? zs_scene_set_parameter(s->scene, "t", s->time) : ZS_OK;
}

static zs_status aim_camera(stage *s, const request *r) {
    const stage_request *own = r->own;
    zs_render_options *o = &s->options;
    *o = zs_default_render_options();
    if (r->width) {
        o->width = r->width;
        o->height = r->height;
    }
    if (own->samples) o->samples = own->samples;
    if (own->degrees > 0) o->degrees = own->degrees;
    if (own->up.given) memcpy(o->up, own->up.at, sizeof o->up);
    memcpy(o->light, own->light.at, sizeof o->light);
    o->mode = (zs_render_mode)own->mode;
    o->method = (zs_marching)own->method;
    o->most_steps = own->most_steps;
    o->tolerance = own->tolerance;
    o->floor = own->floor;
    o->flags = own->flags;
    if (!own->eye.given || !own->target.given) TRY(zs_scene_frame(s->scene, o));
    bool apart = false;
    for (int k = 0; k < 3; k++) {
        if (own->target.given) {
            o->eye[k] += own->target.at[k] - o->target[k];
            o->target[k] = own->target.at[k];
        }
        if (own->eye.given) o->eye[k] = own->eye.at[k];
        apart |= o->eye[k] != o->target[k];
    }
    return apart ? ZS_OK
                 : REFUSE("the camera is at the point that it looks at; give another --camera or --look-at");
}

zs_status set_stage(stage *out, const request *r, const zs_options *engine, double duration) {
    *out = (stage){NULL};
    TRY(check_counts(r));
    TRY(zs_scene_create(&out->scene, engine));
    zs_model *models[ZS_MOST_OBJECTS] = {NULL};
    const zs_status status = add_objects(out, r, models, duration);
    for (size_t i = 0; i < r->model_count; i++) zs_model_destroy(models[i]);
    return status == ZS_OK ? aim_camera(out, r) : status;
}

void warn_of_exhausted_rays(uint64_t rays) {
    if (rays)
        note("warning: %s ray%s ran out of steps, and so neither hit nor missed. The eye's are drawn in "
             "magenta, and "
             "shadow rays count as blocked; raise --max-steps or --tolerance",
             grouped(rays).text, rays == 1 ? "" : "s");
}

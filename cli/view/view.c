/* zerosieve view */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/os/path.h"
#include "cli/command.h"
#include "cli/commands/stage.h"
#include "cli/decimal.h"
#include "cli/messages.h"
#include "cli/timing.h"
#include "cli/view/orbit.h"
#include "cli/view/window.h"

enum {
    MOVING_MS = 40,    /* the time that a frame may take while things move */
    SETTLING_MS = 150, /* after the camera's last move, until the picture is refined */
    WATCH_MS = 100,    /* between looks at the files */
    MOST_SHRINK = 24,
    PAUSED_SAMPLES = 256
};

/* Around a moving model, a box is looked for over this time. */
#define EXPECTED_DURATION (4 * M_PI)

typedef struct viewer {
    const request *request;
    zs_options engine;
    window *window;
    stage stage;
    zs_render_options camera; /* and the mode and the method */
    int samples;              /* that the user asks for */
    double time, speed, clock_ms;
    bool paused, done;
    bool faulty; /* the files, as last saved, could not be shown */

    bool stale;        /* the window shows something else than it should */
    bool refining;     /* the picture in work is not worth finishing if that happens */
    int taken;         /* the samples of the window's picture; 0 if that has fewer pixels than it */
    int width, height; /* of the window */
    double moved_ms;   /* when the camera last did */
    double pixel_ms;   /* the time of a sample in a pixel, of late */
    bool warned;

    uint64_t loaded, seen; /* the state of the files: see files_state */
    double watched_ms, polled_ms;
} viewer;

/* ---- Input. ---- */

static void press(viewer *v, int key) {
    zs_render_options *camera = &v->camera;
    switch (key) {
    case 'q':
    case KEY_ESCAPE: v->done = true; return;
    case ' ': v->paused = !v->paused; return;
    case '+':
    case '=':
    case KEY_UP: v->speed = fmin(v->speed * M_SQRT2, 64); return;
    case '-':
    case KEY_DOWN: v->speed = fmax(v->speed / M_SQRT2, 1.0 / 64); return;
    case KEY_ENTER: camera->mode = (camera->mode + 1) % (ZS_RENDER_STEPS + 1); break;
    case 'm': camera->method = camera->method == ZS_MARCH_WINDOW ? ZS_MARCH_SIGN : ZS_MARCH_WINDOW; break;
    case 'a': v->samples = v->samples < 4 ? 4 : v->samples < 16 ? 16 : 1; break;
    case 'r':
        memcpy(camera->eye, v->stage.options.eye, sizeof camera->eye);
        memcpy(camera->target, v->stage.options.target, sizeof camera->target);
        break;
    default: return;
    }
    v->stale = true;
}

static void take_input(viewer *v) {
    for (input in; window_poll(v->window, &in);) {
        const double right = (double)in.right / v->height, down = (double)in.down / v->height,
                     angle = v->camera.degrees * M_PI / 180;
        switch (in.kind) {
        case INPUT_CLOSE: v->done = true; continue;
        case INPUT_KEY: press(v, in.key); continue;
        case INPUT_LEFT_DRAG: turn_about_target(&v->camera, 4 * right, 4 * down); break;
        case INPUT_RIGHT_DRAG: turn_about_eye(&v->camera, angle * right, angle * down); break;
        case INPUT_WHEEL: zoom(&v->camera, pow(1.15, in.down)); break;
        }
        v->stale = true;
        v->moved_ms = now_ms();
    }
    int width, height;
    window_size(v->window, &width, &height);
    if (width < 1 || height < 1 || (width == v->width && height == v->height)) return;
    v->width = width;
    v->height = height;
    v->stale = true;
}

/* Called during a picture, so that a slow one does not keep the user waiting. */
static bool keep_going(const zs_progress *progress, void *user) {
    viewer *v = user;
    (void)progress;
    if (now_ms() - v->polled_ms > 10) {
        take_input(v);
        v->polled_ms = now_ms();
    }
    return !v->done && !(v->refining && v->stale);
}

/* ---- Drawing. ---- */

static void set_title(const viewer *v) {
    const zs_scene_info *info = zs_scene_get_info(v->stage.scene);
    const char *name = v->request->models[0];
    struct stat file;
    name = stat(name, &file) != 0 ? "formula" : zs_path_name(name);
    char title[512], figures[160] = "";
    if (info)
        (void)snprintf(figures, sizeof figures, " | %s %.1f ms, %d taken%s%s", device_name(info->device),
                       info->ms, v->taken, info->exhausted ? ", RAYS OUT OF STEPS" : "",
                       info->rounding == ZS_ROUNDING_IGNORE ? ", NOT RIGOROUS" : "");
    (void)snprintf(title, sizeof title, "zerosieve: %s%s | %s, %s, %d sample%s | t = %.2f, speed %.3g%s%s",
                   name, v->faulty ? " (has an error)" : "", mode_name(v->camera.mode),
                   method_name(v->camera.method), v->samples, v->samples > 1 ? "s" : "", v->time, v->speed,
                   v->paused ? ", paused" : "", figures);
    window_set_title(v->window, title);
}

/* How many of the window's pixels go to one of the picture's, along each side, for it to be quick. */
static int quick_shrink(const viewer *v) {
    return (int)fmin(ceil(sqrt(v->pixel_ms * v->width * v->height / MOVING_MS)), MOST_SHRINK);
}

static zs_status draw(viewer *v, zs_scene *scene, int shrink, int samples, bool adds) {
    zs_render_options options = v->camera;
    const int most = ZS_MOST_PIXELS_A_SIDE;
    options.width = (int)fmin(ceil((double)v->width / shrink), most);
    options.height = (int)fmin(ceil((double)v->height / shrink), most);
    options.samples = samples;
    options.flags |= adds ? ZS_RENDER_ACCUMULATE : 0;
    options.frames = UINT32_MAX;
    v->stale = false;
    const zs_status status = zs_scene_render(scene, &options);
    if (status == ZS_CANCELLED) {
        v->taken = 0;
        return ZS_OK;
    }
    TRY(status);
    const zs_scene_info *info = zs_scene_get_info(scene);
    const zs_picture *picture;
    TRY(zs_scene_picture(scene, &picture));
    v->taken = shrink == 1 ? info->samples : 0;
    v->pixel_ms = fmax(info->ms / options.width / options.height / samples, 1e-9);
    if (info->exhausted && !v->warned) {
        warn_of_exhausted_rays(info->exhausted);
        v->warned = true;
    }
    return window_show(v->window, picture);
}

/* As good a picture as there is time for while things move. */
static zs_status draw_quickly(viewer *v, zs_scene *scene) {
    const double affordable = MOVING_MS / (v->pixel_ms * v->width * v->height);
    v->refining = false;
    return draw(v, scene, quick_shrink(v), (int)fmin(fmax(affordable, 1), v->samples), false);
}

/* Makes the picture that is due, or waits a little if none is. */
static zs_status advance(viewer *v) {
    const double now = now_ms();
    const bool runs = v->stage.animated && !v->paused;
    if (runs) {
        v->time += v->speed * fmin(now - v->clock_ms, 500) / 1000;
        v->stale = true;
        TRY(zs_scene_set_parameter(v->stage.scene, "t", v->time));
    }
    v->clock_ms = now;
    if (v->stale) {
        TRY(draw_quickly(v, v->stage.scene));
        const double spare = 1000.0 / 120 - (now_ms() - now);
        if (runs && spare >= 1) window_wait(v->window, (int)spare);
        return ZS_OK;
    }
    const bool unfinished =
        v->taken < (v->paused && v->samples < PAUSED_SAMPLES ? PAUSED_SAMPLES : v->samples);
    if (unfinished && now - v->moved_ms > SETTLING_MS) {
        v->refining = true;
        return draw(v, v->stage.scene, 1, 1, v->taken > 0);
    }
    window_wait(v->window, unfinished ? SETTLING_MS / 5 : WATCH_MS);
    return ZS_OK;
}

/* ---- The files. ---- */

/* A number that changes when one of them is saved, also by renaming another. */
static uint64_t files_state(const request *r) {
    uint64_t state = 1;
    for (size_t i = 0; i < r->model_count; i++) {
        struct stat file;
        if (stat(r->models[i], &file) != 0) continue;
        const uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_ctim.tv_sec,
                                  (uint64_t)file.st_ctim.tv_nsec};
        for (size_t k = 0; k < sizeof facts / sizeof *facts; k++) state = (state ^ facts[k]) * 0x100000001b3u;
    }
    return state;
}

/* The camera stays where it is. The new scene takes the old one's place only once it has given a picture. */
static zs_status reload(viewer *v) {
    stage next;
    const zs_render_options camera = v->camera;
    zs_status status = set_stage(&next, v->request, &v->engine, EXPECTED_DURATION);
    if (status == ZS_OK && next.animated && v->stage.animated)
        status = zs_scene_set_parameter(next.scene, "t", v->time);
    if (status == ZS_OK) {
        v->camera.floor = next.options.floor;
        v->camera.flags = next.options.flags;
        v->pixel_ms = fmax(v->pixel_ms, 16 * MOVING_MS / ((double)v->width * v->height));
        status = draw_quickly(v, next.scene);
    }
    zs_scene_destroy(status == ZS_OK ? v->stage.scene : next.scene);
    if (status != ZS_OK) {
        v->camera.floor = camera.floor;
        v->camera.flags = camera.flags;
        return status;
    }
    if (!v->stage.animated) v->time = next.time;
    v->stage = next;
    v->warned = false;
    return ZS_OK;
}

/* An editor may save in several steps, so the files must be the same at two looks in a row. */
static void watch_files(viewer *v) {
    if (now_ms() - v->watched_ms < WATCH_MS) return;
    const uint64_t before = v->seen;
    v->watched_ms = now_ms();
    v->seen = files_state(v->request);
    if (v->seen == v->loaded || v->seen != before) return;
    v->loaded = v->seen;
    v->faulty = reload(v) != ZS_OK;
    if (v->faulty) print_failure(-1);
    note(v->faulty ? "keeping the last good picture" : "reloaded");
}

static zs_status show(viewer *v) {
    const request *r = v->request;
    v->loaded = v->seen = files_state(r);
    TRY(set_stage(&v->stage, r, &v->engine, EXPECTED_DURATION));
    v->camera = v->stage.options;
    v->samples = v->camera.samples;
    v->time = v->stage.time;
    v->width = v->camera.width;
    v->height = v->camera.height;
    TRY(window_open(&v->window, v->width, v->height));
    note("left button orbits, right looks around, wheel zooms; ENTER mode, M method, A samples, SPACE pause, "
         "+ - speed, R reset, Q quits");
    for (v->clock_ms = now_ms(); !v->done; take_input(v)) {
        TRY(advance(v));
        watch_files(v);
        set_title(v);
    }
    return ZS_OK;
}

static zs_status run_view(const request *r) {
    viewer v = {r, r->engine, .speed = 1, .stale = true, .pixel_ms = 2e-3};
    v.engine.progress = keep_going;
    v.engine.progress_user = &v;
    const zs_status status = show(&v);
    zs_scene_destroy(v.stage.scene);
    window_close(v.window);
    return status;
}

const command view_command = {
    "view",
    FOR_VIEW,
    "MODEL... [--box LO:HI] [options]",
    "ray trace in a window, and again whenever the model is saved",
    "Shows what render would write, in a window. A model file is read again when it\n"
    "is saved, and a model that uses t moves.\n"
    "  left button   orbit            ENTER   shaded, normals or steps\n"
    "  right button  look around      M       root window or sign test\n"
    "  wheel         zoom             A       1, 4 or 16 samples\n"
    "  R             reset the view   SPACE   pause, and let samples accumulate\n"
    "  Q or ESC      quit             + -     faster and slower; so are UP and DOWN\n",
    "  zerosieve view part.zs\n"
    "  zerosieve view \"z = sin(3*hypot(x,y)-t)/4\" --box -3:3\n",
    run_view,
    stage_options,
    sizeof(stage_request),
};

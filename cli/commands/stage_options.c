/* The options of render and view. */
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/commands/stage.h"
#include "cli/messages.h"
#include "cli/syntax.h"

enum { MOST_SAMPLES = 65536, MOST_FRAMES = 1000000 };

static const choice mode_choice = {"--mode", {"shaded", "normals", "steps"}};
static const choice method_choice = {"--method", {"window", "sign"}};

const char *mode_name(zs_render_mode mode) {
    return mode_choice.words[mode];
}

const char *method_name(zs_marching method) {
    return method_choice.words[method];
}

static stage_request *own(request *r) {
    return r->own;
}

/* ---- Numbers and vectors. ---- */

static zs_status parse_number(const char *name, const char *text, double *value) {
    double lo, hi;
    const zs_status status = zs_constant_parse(text, &lo, &hi);
    if (status != ZS_OK) return FAIL(status, "%s: %s", name, zs_error_message());
    *value = lo / 2 + hi / 2;
    return isfinite(*value) ? ZS_OK : REFUSE("%s takes a finite number, not '%s'", name, text);
}

/* Three constant formulas, between the commas that are in no bracket. */
static zs_status parse_vector(const char *name, const char *text, given_vector *vector) {
    const char *part = text;
    for (int k = 0; k < 3; k++) {
        const size_t length = length_to_comma(part);
        char number[256];
        if (!length || length >= sizeof number || (part[length] == ',') != (k < 2))
            return REFUSE("%s takes three numbers, as in 4,-6,2.5, not '%.200s'", name, text);
        (void)snprintf(number, sizeof number, "%.*s", (int)length, part);
        TRY(parse_number(name, number, &vector->at[k]));
        part += length + (k < 2);
    }
    vector->given = true;
    return ZS_OK;
}

/* A vector that is not zero, or an axis such as y or -z. */
static zs_status parse_direction(const char *name, const char *text, given_vector *vector) {
    const char *letter = text + (*text == '-' || *text == '+');
    const int axis = tolower((unsigned char)*letter) - 'x';
    if (axis >= 0 && axis < 3 && !letter[1]) {
        *vector = (given_vector){.given = true};
        vector->at[axis] = *text == '-' ? -1 : 1;
        return ZS_OK;
    }
    TRY(parse_vector(name, text, vector));
    if (vector->at[0] != 0 || vector->at[1] != 0 || vector->at[2] != 0) return ZS_OK;
    return REFUSE("%s takes a direction, and %s is none", name, text);
}

#define SETTER(function, call)                                                                               \
    static zs_status function(request *r, const char *text) {                                                \
        return call;                                                                                         \
    }
SETTER(set_mode, parse_choice(&mode_choice, text, &own(r)->mode))
SETTER(set_method, parse_choice(&method_choice, text, &own(r)->method))
SETTER(set_samples, parse_integer("--samples", text, 1, MOST_SAMPLES, &own(r)->samples))
SETTER(set_most_steps, parse_integer("--max-steps", text, 1, INT_MAX, &own(r)->most_steps))
SETTER(set_frames, parse_integer("--frames", text, 1, MOST_FRAMES, &own(r)->frames))
SETTER(set_tolerance, parse_positive("--tolerance", "length", text, &own(r)->tolerance))
SETTER(set_degrees, parse_positive("--fov", "angle", text, &own(r)->degrees))
SETTER(set_rate, parse_positive("--fps", "number", text, &own(r)->rate))
SETTER(set_eye, parse_vector("--camera", text, &own(r)->eye))
SETTER(set_target, parse_vector("--look-at", text, &own(r)->target))
SETTER(set_up, parse_direction("--up", text, &own(r)->up))
SETTER(set_light, parse_direction("--light", text, &own(r)->light))

static zs_status set_time(request *r, const char *text) {
    own(r)->has_time = true;
    return parse_number("--time", text, &own(r)->time);
}

static zs_status set_floor(request *r, const char *text) {
    own(r)->flags &= ~(uint64_t)ZS_RENDER_NO_FLOOR;
    own(r)->flags |= ZS_RENDER_FLOOR_AT;
    return parse_number("--floor", text, &own(r)->floor);
}

static zs_status set_no_floor(request *r, const char *text) {
    (void)text;
    own(r)->flags |= ZS_RENDER_NO_FLOOR;
    return ZS_OK;
}

static zs_status set_no_shadows(request *r, const char *text) {
    (void)text;
    own(r)->flags |= ZS_RENDER_NO_SHADOWS;
    return ZS_OK;
}

/* ---- What each model may have for itself. ---- */

static zs_status add_box(request *r, const char *text) {
    if (own(r)->box_count == ZS_MOST_OBJECTS)
        return REFUSE("--box is given more than %d times", ZS_MOST_OBJECTS);
    own(r)->boxes[own(r)->box_count++] = text;
    return ZS_OK;
}

static zs_status parse_colour(const char *text, int64_t *colour) {
    static const struct {
        const char *name;
        int32_t colour;
    } named[] = {{"red", 0xdc4646},   {"orange", 0xe8923c}, {"yellow", 0xe8d24a}, {"green", 0x58b468},
                 {"teal", 0x48b8b5},  {"blue", 0x4a88dc},   {"purple", 0x9d74d6}, {"pink", 0xe88cb8},
                 {"brown", 0x96683f}, {"gold", 0xdcb045},   {"silver", 0xc0c4c8}, {"white", 0xf2f2f2},
                 {"grey", 0x909090},  {"gray", 0x909090},   {"black", 0x303030}};
    suggestion near = {.word = text};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        if (strcasecmp(text, named[i].name) == 0) {
            *colour = named[i].colour;
            return ZS_OK;
        }
        suggestion_offer(&near, named[i].name);
    }
    const char *digits = text + (*text == '#' ? 1 : strncasecmp(text, "0x", 2) == 0 ? 2 : 0);
    const size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (!digits[length] && (length == 6 || (length == 3 && *text == '#'))) {
        const int64_t value = strtol(digits, NULL, 16);
        *colour = length == 6 ? value : 0x11 * ((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf));
        return ZS_OK;
    }
    return REFUSE("--colour takes a name such as red or blue, or hex digits as in 4f94dc, not '%.200s'%s%s%s",
                  text, near.best ? "; did you mean " : "", near.best ? near.best : "", near.best ? "?" : "");
}

static zs_status add_colour(request *r, const char *text) {
    if (own(r)->colour_count == ZS_MOST_OBJECTS)
        return REFUSE("--colour is given more than %d times", ZS_MOST_OBJECTS);
    return parse_colour(text, &own(r)->colours[own(r)->colour_count++]);
}

enum { BOTH = FOR_RENDER | FOR_VIEW };

const option stage_options[] = {
    {"--box", NULL, "LO:HI[,...]", BOTH, "one for all the models, or given once for each of them", add_box},
    {"--colour", "--color", "C", BOTH, "a name or hex digits; likewise for all, or for each", add_colour},
    {"--mode", NULL, "MODE", BOTH, "shaded (default), normals or steps", set_mode},
    {"--method", NULL, "METHOD", BOTH, "window (default) or sign", set_method},
    {"--samples", NULL, "N", BOTH, "rays for each pixel, to smooth edges (default 1)", set_samples},
    {"--tolerance", NULL, "T", BOTH, "the length of a hit along its ray (default: half a pixel)",
     set_tolerance},
    {"--max-steps", NULL, "N", BOTH, "give up on a ray after this many, and say so (default 10000)",
     set_most_steps},
    {"--camera", NULL, "X,Y,Z", BOTH, "where the eye is (default: where it sees everything)", set_eye},
    {"--look-at", NULL, "X,Y,Z", BOTH, "the middle of the picture", set_target},
    {"--up", NULL, "AXIS", BOTH, "z (default), y, or any direction X,Y,Z", set_up},
    {"--fov", NULL, "DEGREES", BOTH, "the vertical angle of view (default 35)", set_degrees},
    {"--light", NULL, "X,Y,Z", BOTH, "the direction towards the sun", set_light},
    {"--floor", NULL, "HEIGHT", BOTH, "where the floor is (default: under the models)", set_floor},
    {"--no-floor", NULL, NULL, BOTH, "leave the floor out", set_no_floor},
    {"--no-shadows", NULL, NULL, BOTH, "cast no shadows", set_no_shadows},
    {"--time", NULL, "T", BOTH, "the value of the parameter t, or its first", set_time},
    {"--frames", NULL, "N", FOR_RENDER, "write N numbered pictures as t runs on", set_frames},
    {"--fps", NULL, "F", FOR_RENDER, "frames for each unit of t (default 30)", set_rate},
    {NULL, NULL, NULL, 0, NULL, NULL},
};

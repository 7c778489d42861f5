/* Random CSG models, as text. */
#ifndef ZS_TESTS_MESHING_RANDOM_CSG_H
#define ZS_TESTS_MESHING_RANDOM_CSG_H

#include <stdarg.h>

#include "tests/support/support.h"

typedef struct writer {
    uint64_t *state;
    bool aligned;    /* sizes and moves are multiples of a cell, and turns of 45 degrees */
    bool continuous; /* f has no jumps and is defined everywhere, and some walls are thin */
    char text[4096];
    size_t length;
} writer;

static __attribute__((format(printf, 2, 3))) void put(writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    w->length += (size_t)vsnprintf(w->text + w->length, sizeof w->text - w->length, format, arguments);
    va_end(arguments);
    if (!CHECK(w->length < sizeof w->text, "the model is too long")) exit(1);
}

static void put_shape(writer *w, int depth);

/* In a pattern S is a shape, L a length, D a move and A an angle. */
static void put_pattern(writer *w, const char *pattern, int depth) {
    for (; *pattern; pattern++) {
        if (*pattern == 'S')
            put_shape(w, depth - 1);
        else if (*pattern == 'L')
            put(w, "%.4g",
                w->aligned ? 0.25 * (1 + random_below(w->state, 4)) : random_between(w->state, 0.2, 1));
        else if (*pattern == 'D')
            put(w, "(%.4g)",
                w->aligned ? 0.25 * (random_below(w->state, 5) - 2) : random_between(w->state, -0.5, 0.5));
        else if (*pattern == 'A')
            put(w, "radians(%.5g)",
                w->aligned ? 45. * random_below(w->state, 8) : random_between(w->state, 0, 360));
        else
            put(w, "%c", *pattern);
    }
}

static void put_shape(writer *w, int depth) {
    static const char *const solids[] = {
        "box(2*L, 2*L, 2*L)",
        "box(2*L, L, 2*L)",
        "max(abs(x) - L, abs(y) - L, abs(z) - L)",
        "sphere(L)",
        "cylinder(L, 2*L)",
        "cone(L, 2*L)",
        "torus(L, L/2)",
        "capsule(L/2, L)",
        "rounded_box(2*L, 2*L, 2*L, 0.125)",
        "plane(D, D, 1, D)",
        "(abs(x) + abs(y) + abs(z) - L)",
        "gyroid(2, L/2)",
        "extrude(polygon(0, 0, L, 0, 0, L), 2*L)",
    };
    static const char *const operations[] = {
        "union(S, translate(S, D, D, D))",
        "difference(S, translate(S, D, D, D))",
        "intersection(S, translate(S, D, D, D))",
        "union(S, rotate_x(S, A))",
        "difference(S, rotate_y(S, A))",
        "rotate_z(rotate_x(S, A), A)",
        "translate(S, D, D, D)",
        "smooth_union(S, translate(S, D, D, D), 0.25)",
        "shell(S, L/2)",
        "repeat_polar(translate(S, L, 0), 3)",
        /* Jumps, and parts where f is undefined. */
        "(S + floor(2x + D)/4)",
        "(S + sign(z - D)/4)",
        "(S + 0*sqrt(y + L))",
        "max(S, log(x + L) - D)",
    };
    static const char *const thin[] = {"shell(S, L/32)", "union(S, translate(box(L/64, L, 2*L), D, D, D))",
                                       "difference(S, translate(box(L, L/64, 2*L), D, D, D))",
                                       "offset(S, L/8)"};
    const int choice = random_below(w->state, depth ? COUNT(operations) : COUNT(solids));
    const int smooth = COUNT(operations) - COUNT(thin);
    put_pattern(w,
                !depth                              ? solids[choice]
                : w->continuous && choice >= smooth ? thin[choice - smooth]
                                                    : operations[choice],
                depth);
}

#endif

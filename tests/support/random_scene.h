/* Seeded random solids of many parts, as formula text. Their operations are those that pruning has rules for,
 * and some parts are undefined in places. */
#ifndef ZS_TESTS_SUPPORT_RANDOM_SCENE_H
#define ZS_TESTS_SUPPORT_RANDOM_SCENE_H

#include "base/text.h"
#include "tests/support/support.h"

/* Half of the numbers lie on the grid, where operands tie. */
static double scene_number_between(uint64_t *state, double lo, double hi) {
    const double value = random_between(state, lo, hi);
    return random_below(state, 2) ? value : round(value * 16) / 16;
}

static void write_part(zs_text *text, uint64_t *state, int dimension, bool total) {
    char p[3][32];
    for (int axis = 0; axis < 3; axis++)
        snprintf(p[axis], sizeof p[axis], "(%c%+.4f)", axis < dimension ? 'x' + axis : '0',
                 axis < dimension ? scene_number_between(state, -1, 1) : 0);
    const double size = scene_number_between(state, 0.06, 0.3) / (dimension == 1 ? 8 : 1);
    switch (random_below(state, total ? 5 : 7)) {
    case 0: zs_text_append(text, "hypot(%s, %s, %s) - %g", p[0], p[1], p[2], size); break;
    case 1: zs_text_append(text, "max(abs%s, abs%s, abs%s) - %g", p[0], p[1], p[2], size); break;
    case 2: zs_text_append(text, "%s^2 + 2*%s^2 + %s^2 - %g", p[0], p[1], p[2], size * size); break;
    case 3:
        zs_text_append(text, "abs(%s + %s) + abs(%s - %s) + abs%s - %g", p[0], p[1], p[0], p[1], p[2], size);
        break;
    case 4:
        zs_text_append(text, "0.2");
        for (int i = 0; i < 3; i++)
            zs_text_append(text, " - max(0, 1 - ((%s + %d*%g)^2 + %s^2 + %s^2)/%g)^2", p[0], i, size, p[1],
                           p[2], size * size);
        break;
    case 5: zs_text_append(text, "sqrt(hypot(%s, %s, %s) - %g) + 9", p[0], p[1], p[2], size); break;
    default: zs_text_append(text, "log(hypot(%s, %s, %s)/%g - 0.5)", p[0], p[1], p[2], size); break;
    }
}

/* It has a parameter `grow`. The caller frees it. */
static char *random_scene(uint64_t *state, int dimension, bool total) {
    static const char *const joins[] = {"min(p%d, p%d)",
                                        "min(p%d, p%d)",
                                        "min(p%d, p%d) - grow",
                                        "-max(-p%d, -3*p%d)/3",
                                        "max(p%d, -0.03 - p%d)",
                                        "smooth_min(p%d, p%d, 0.1)",
                                        "-smooth_max(-p%d, -p%d, 0.05 + 0.02*x)",
                                        "min(abs(p%d) - 0.04, p%d)",
                                        "min(p%d + 0.01, 0.02 - (-2*p%d))",
                                        "min(positive_part(p%d + 0.05) - 0.05, p%d)",
                                        "min(2*min(p%d, 0.1) - 0.02, -0.5*max(-0.2, -p%d))",
                                        "smooth_min(max(p%d, -0.02), min(p%d, 0.3), 0.25)",
                                        "sides(p%d, p%d)",
                                        "cancel(p%d, p%d)"};
    enum { MOST_PARTS = 40 };
    zs_text text = {0};
    zs_text_append(&text, "param grow = 0.01\n"
                          "sides(a, b) = min(a, b) - 0.05*min(max(a, b), 0.5)\n"
                          "cancel(a, b) = 3*min(a, b) - 2*min(a, b + 0.01)\n");
    int loose[MOST_PARTS], count = 14 + random_below(state, MOST_PARTS - 14), names = count;
    for (int i = 0; i < count; i++) {
        zs_text_append(&text, "p%d = ", loose[i] = i);
        write_part(&text, state, dimension, total);
        zs_text_append(&text, "\n");
    }
    while (count > 1) {
        const int i = random_below(state, count - 1), again = !random_below(state, 8);
        zs_text_append(&text, "p%d = ", names);
        zs_text_append(&text, joins[random_below(state, COUNT(joins))], loose[i],
                       again ? random_below(state, names) : loose[--count]);
        zs_text_append(&text, "\n");
        loose[i] = names++;
    }
    zs_text_append(&text, "p%d - grow", loose[0]);
    if (text.failed) exit(1);
    return text.data;
}

#endif

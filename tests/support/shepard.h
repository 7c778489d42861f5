/* A model that keeps many values alive at once. */
#ifndef ZS_TESTS_SUPPORT_SHEPARD_H
#define ZS_TESTS_SUPPORT_SHEPARD_H

#include "base/text.h"
#include "tests/support/support.h"

/* Shepard's interpolant of the distance from a sphere, at random points in -1:1. Both of its sums need every
 * weight. The caller frees the formula. */
static inline char *shepard_formula(int points) {
    zs_text text = {0}, weights = {0}, values = {0};
    uint64_t state = 1;
    for (int i = 0; i < points; i++) {
        double p[3];
        for (int k = 0; k < 3; k++) p[k] = (double)(random_bits(&state) % 2001) / 1000 - 1;
        zs_text_append(&text, "w%d = 1/((x%+.3f)^2 + (y%+.3f)^2 + (z%+.3f)^2 + 0.01)^2\n", i, -p[0], -p[1],
                       -p[2]);
        zs_text_append(&weights, "+w%d", i);
        zs_text_append(&values, "%+.4f*w%d", hypot(hypot(p[0], p[1]), p[2]) - 0.80005, i);
    }
    if (weights.failed || values.failed) exit(1);
    zs_text_append(&text, "(0%s)/(0%s)\n", values.data, weights.data);
    if (text.failed) exit(1);
    free(weights.data), free(values.data);
    return text.data;
}

#endif

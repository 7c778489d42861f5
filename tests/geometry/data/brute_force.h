/* Holds every method of an item of data to a reference in long double, on random boxes. */
#ifndef ZS_TESTS_GEOMETRY_DATA_BRUTE_FORCE_H
#define ZS_TESTS_GEOMETRY_DATA_BRUTE_FORCE_H

#include <float.h>

#include "geometry/data/data.h"
#include "geometry/eval/taylor.h"
#include "tests/support/support.h"

enum { BATCH = 11, POINTS = 4 };

/* `size` is the scale of the value's rounding errors, and `steepness` that of the gradient's. */
typedef struct truth {
    long double value, gradient[3], size, steepness;
} truth;

typedef truth reference(const void *user, const double p[3]);

/* Boxes that floats hold exactly, around a place. Some are points or flat, and one is unbounded. */
static inline void random_boxes(uint64_t *random, const double near[3], double length,
                                double boxes[BATCH][6]) {
    const double side = length * exp2(random_between(random, -14, 3));
    const double spread = random_below(random, 4) ? side : 8 * length;
    for (int i = 0; i < BATCH; i++)
        for (int k = 0; k < 3; k++) {
            const double lo = near[k] + (i ? spread : side) * random_between(random, -1, i > 0);
            boxes[i][k] = (float)lo;
            boxes[i][3 + k] = (float)(i % 4 == 1 || !random_below(random, 12) ? lo : lo + side);
        }
    const int end = random_below(random, 6);
    boxes[BATCH - 1][end] = end < 3 ? -INFINITY : INFINITY;
}

/* The first two points are corners. */
static inline void random_point(uint64_t *random, const double box[6], int number, double p[3]) {
    for (int k = 0; k < 3; k++) {
        const double lo = isinf(box[k]) ? box[3 + k] - 10 : box[k],
                     hi = isinf(box[3 + k]) ? lo + 10 : box[3 + k];
        p[k] = number < 2 ? (random_below(random, 2) ? lo : hi) : fmin(random_between(random, lo, hi), hi);
    }
}

/* A long double is no more than a double on some machines, so the reference has some room of its own. */
static inline bool is_between(long double lo, long double x, long double hi, long double size) {
    return lo <= x + 8 * LDBL_EPSILON * size && x - 8 * LDBL_EPSILON * size <= hi;
}

#define DEFINE_CHECKS(bits, T)                                                                               \
    static inline void check_in##bits(const zs_data *data, reference *exact, const void *user,               \
                                      double given[BATCH][6], uint64_t *random) {                            \
        const zs_data_methods##bits *m = &data->view.kind->f##bits;                                          \
        const void *block = data->view.block;                                                                \
        T boxes[BATCH * 6], corners[BATCH * 3], values[BATCH], alone;                                        \
        for (int i = 0; i < BATCH * 6; i++) boxes[i] = (T)given[i / 6][i % 6];                               \
        for (int i = 0; i < BATCH * 3; i++) corners[i] = (T)given[i / 3 % (BATCH - 1)][i % 3];               \
        zs_patch##bits patches[BATCH], ranges[BATCH], patch;                                                 \
        zs_partials##bits partials[BATCH], partial;                                                          \
        m->patches(block, BATCH, boxes, 1, patches);                                                         \
        m->patches(block, BATCH, boxes, 0, ranges);                                                          \
        m->partials(block, BATCH, boxes, 7, partials);                                                       \
        m->values(block, BATCH, corners, values, NULL);                                                      \
        for (size_t i = 0; i < BATCH; i++) {                                                                 \
            m->patches(block, 1, boxes + 6 * i, 1, &patch);                                                  \
            m->partials(block, 1, boxes + 6 * i, 7, &partial);                                               \
            m->values(block, 1, corners + 3 * i, &alone, NULL);                                              \
            CHECK(patch.lo == patches[i].lo && patch.rest_hi == patches[i].rest_hi &&                        \
                      patch.slope[1] == patches[i].slope[1] && partial.most[2] == partials[i].most[2] &&     \
                      alone == values[i],                                                                    \
                  "f%d: box %zu depends on the others", bits, i);                                            \
            for (int number = 0; number < POINTS; number++) {                                                \
                double p[3], value;                                                                          \
                random_point(random, given[i], number, p);                                                   \
                const truth t = exact(user, p);                                                              \
                data->view.kind->f64.values(block, 1, p, &value, NULL);                                      \
                long double linear = 0;                                                                      \
                for (int k = 0; k < 3; k++) {                                                                \
                    linear += patch.slope[k] * ((long double)p[k] - patch.origin[k]);                        \
                    CHECK(is_between(partial.least[k], t.gradient[k], partial.most[k], t.steepness),         \
                          "f%d: %Lg is not in [%g, %g]", bits, t.gradient[k], partial.least[k],              \
                          partial.most[k]);                                                                  \
                }                                                                                            \
                for (int which = 0; which < 2; which++) {                                                    \
                    const long double f = which ? value : t.value;                                           \
                    CHECK(is_between(patch.lo, f, patch.hi, t.size) &&                                       \
                              is_between(ranges[i].lo, f, ranges[i].hi, t.size) &&                           \
                              is_between(partial.lo, f, partial.hi, t.size),                                 \
                          "f%d: %.17Lg is not in [%.17g, %.17g]", bits, f, patch.lo, patch.hi);              \
                    CHECK(is_between(patch.rest_lo, f - linear, patch.rest_hi, t.size + fabsl(linear)),      \
                          "f%d: %.17Lg is not in [%.17g, %.17g]", bits, f - linear, patch.rest_lo,           \
                          patch.rest_hi);                                                                    \
                }                                                                                            \
            }                                                                                                \
        }                                                                                                    \
    }
DEFINE_CHECKS(32, float)
DEFINE_CHECKS(64, double)

static inline void check_model(const zs_data *data, reference *exact, const void *user, const double box[6],
                               uint64_t *random) {
    double centre[3], half[3];
    for (int k = 0; k < 3; k++) {
        centre[k] = (box[k] + box[3 + k]) / 2;
        half[k] = fmax(box[3 + k] - centre[k], 0x1p-40 * fabs(centre[k]) + 0x1p-500);
    }
    zs_taylor model;
    const bool has_model = data->view.kind->expand(data->view.block, centre, half, &model);
    for (int number = 0; number < POINTS; number++) {
        double p[3], value, gradient[3];
        random_point(random, box, number, p);
        const truth t = exact(user, p);
        data->view.kind->f64.values(data->view.block, 1, p, &value, gradient);
        CHECK(fabsl(value - t.value) <= 1e-11 * t.size + 1e-280, "%.17g for %.17Lg", value, t.value);
        for (int k = 0; k < 3; k++)
            CHECK(fabsl(gradient[k] - t.gradient[k]) <= 1e-9 * t.steepness + 1e-280, "%.17g for %.17Lg",
                  gradient[k], t.gradient[k]);
        if (!has_model) continue;
        long double e[3], sum = model.centre;
        for (int k = 0; k < 3; k++) e[k] = ((long double)p[k] - centre[k]) / half[k];
        for (int k = 0; k < 3; k++)
            sum += (model.slope[k] + model.square[k] * e[k]) * e[k] +
                   model.cross[k] * e[(k + 1) % 3] * e[(k + 2) % 3];
        for (int which = 0; which < 2; which++) {
            const long double f = which ? value : t.value;
            CHECK(is_between(-model.err, f - sum, model.err, t.size + fabsl(sum)) &&
                      is_between(model.range.lo, f, model.range.hi, t.size),
                  "%.17Lg is not within %g of %.17Lg", f, model.err, sum);
        }
    }
}

/* `length` is that over which the function varies. */
static inline void check_near(const zs_data *data, reference *exact, const void *user, const double near[3],
                              double length, uint64_t *random) {
    double boxes[BATCH][6];
    random_boxes(random, near, length, boxes);
    check_in32(data, exact, user, boxes, random);
    check_in64(data, exact, user, boxes, random);
    for (int i = 0; i < 3; i++) check_model(data, exact, user, boxes[i], random);
}

/* How much narrower the rest of a patch and the error of a model are on a box of a tenth of the side. */
static inline void check_orders(const zs_data *data, const double centre[3], double side) {
    double rests[2], errors[2];
    for (int i = 0; i < 2; i++, side /= 10) {
        double box[6];
        for (int k = 0; k < 6; k++) box[k] = centre[k % 3] + (k < 3 ? -side : side) / 2;
        zs_patch64 patch;
        zs_taylor model;
        data->view.kind->f64.patches(data->view.block, 1, box, 1, &patch);
        CHECK(data->view.kind->expand(data->view.block, centre, (double[]){side / 2, side / 2, side / 2},
                                      &model),
              "there is no model");
        rests[i] = patch.rest_hi - patch.rest_lo;
        errors[i] = model.err;
    }
    CHECK(rests[0] > 70 * rests[1] && errors[0] > 700 * errors[1] && errors[0] < rests[0],
          "rests of %g and %g, errors of %g and %g", rests[0], rests[1], errors[0], errors[1]);
}

#endif

/* The bounds of beams hold against brute force in long double, are tight, and have the same bits in every
 * kind. */
#include "base/fpenv.h"
#include "geometry/data/beams/beams.h"
#include "geometry/eval/taylor.h"
#include "tests/support/support.h"

enum { MOST_BEAMS = 300, BOXES = 11, POINTS = 6 };

typedef long double wide;

typedef struct lattice {
    zs_hull hulls[MOST_BEAMS];
    uint32_t count;
    double blend, scale, side;
    zs_data *data;
} lattice;

typedef struct sample {
    wide f, gradient[3];
} sample;

static sample ball_at(const zs_ball *ball, const wide p[3]) {
    sample s;
    for (int k = 0; k < 3; k++) s.gradient[k] = p[k] - ball->centre[k];
    s.f = hypotl(hypotl(s.gradient[0], s.gradient[1]), s.gradient[2]);
    for (int k = 0; k < 3; k++) s.gradient[k] /= s.f;
    s.f -= ball->radius;
    return s;
}

/* In the plane through the axis, the side is a line that touches two circles. */
static sample hull_at(const zs_hull *hull, const wide p[3]) {
    const zs_ball *a = &hull->ends[0], *b = &hull->ends[1];
    wide axis[3], out[3], length = 0, along = 0, across = 0;
    for (int k = 0; k < 3; k++) axis[k] = (wide)b->centre[k] - a->centre[k];
    for (int k = 0; k < 3; k++) length += axis[k] * axis[k];
    length = sqrtl(length);
    if (length <= fabsl((wide)a->radius - b->radius)) return ball_at(a->radius > b->radius ? a : b, p);
    for (int k = 0; k < 3; k++) along += (axis[k] /= length) * (p[k] - a->centre[k]);
    for (int k = 0; k < 3; k++) {
        out[k] = p[k] - a->centre[k] - along * axis[k];
        across += out[k] * out[k];
    }
    across = sqrtl(across);
    const wide sine = ((wide)a->radius - b->radius) / length, cosine = sqrtl(1 - sine * sine);
    const wide on_side = along * cosine - across * sine;
    if (on_side < 0 || on_side > length * cosine) return ball_at(on_side < 0 ? a : b, p);
    sample s = {.f = across * cosine + along * sine - a->radius};
    for (int k = 0; k < 3; k++) s.gradient[k] = cosine * out[k] / across + sine * axis[k];
    return s;
}

static int compare_samples(const void *a, const void *b) {
    return (((const sample *)a)->f > ((const sample *)b)->f) -
           (((const sample *)a)->f < ((const sample *)b)->f);
}

static sample truth_at(const lattice *s, const wide p[3]) {
    sample each[MOST_BEAMS], least = {.f = INFINITY};
    uint32_t near = 0, count = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        each[near] = hull_at(&s->hulls[i], p);
        if (each[near].f < least.f) least = each[near];
        near += each[near].f < least.f + s->blend;
    }
    if (s->blend == 0) return least;
    qsort(each, near, sizeof *each, compare_samples);
    wide sum = s->blend;
    while (count < near && (!count || each[count].f < sum / count)) sum += each[count++].f;
    sample mean = {.f = -s->blend / 2};
    for (uint32_t i = 0; i < count; i++) {
        const wide weight = (sum / count - each[i].f) / s->blend;
        mean.f += weight * (each[i].f + s->blend * weight / 2);
        for (int k = 0; k < 3; k++) mean.gradient[k] += weight * each[i].gradient[k];
    }
    for (int k = 0; k < 3; k++) /* A mean of unit vectors passes 1 only by the rounding of its weights. */
        if (fabsl(mean.gradient[k]) > 1) mean.gradient[k] = copysignl(1, mean.gradient[k]);
    return mean;
}

/* Beams share nodes, and some are balls, long, steep, flat or without thickness. */
static void make_lattice(lattice *s, uint64_t *state) {
    static const double scales[] = {1, 1, 1, 1e-6, 1e9}, shifts[] = {0, 0, 0, 300, 1e6};
    s->count = 1 + (uint32_t)random_below(state, random_below(state, 3) ? MOST_BEAMS : 6);
    s->scale = scales[random_below(state, COUNT(scales))];
    s->side = cbrt(s->count) * (random_below(state, 8) ? 1 : 0.05);
    s->blend = random_below(state, 3) ? 0 : s->scale * exp(random_between(state, -4, 0));
    const double shift = shifts[random_below(state, COUNT(shifts))];
    const int style = random_below(state, 5);
    const bool is_flat = !random_below(state, 6);
    for (uint32_t i = 0; i < s->count; i++) {
        zs_ball *a = &s->hulls[i].ends[0], *b = a + 1;
        const double reach = random_below(state, 30) ? 1 : s->side, radius = random_between(state, 0, 0.4);
        a->radius = s->scale * (style == 0 ? 0 : style == 1 ? 0.15 : radius);
        for (int k = 0; k < 3; k++)
            a->centre[k] = s->scale * (shift + (is_flat && k ? 0 : random_between(state, 0, s->side)));
        const bool is_joined = i && random_below(state, 2);
        if (is_joined) *a = s->hulls[random_below(state, (int)i)].ends[1];
        *b = *a;
        if (!is_joined && (style == 2 || !random_below(state, 10))) continue;
        double length = 0;
        for (int k = 0; k < 3; k++) {
            const double step =
                k && random_below(state, 2) ? 0 : s->scale * random_between(state, -reach, reach);
            b->centre[k] += step;
            length = hypot(length, step);
        }
        if (style > 1) b->radius = s->scale * radius;
        if (style == 4 && length < s->scale / 2)
            b->radius = a->radius + length * (1 - exp(random_between(state, -30, 0)));
    }
    zs_hull copy[MOST_BEAMS];
    memcpy(copy, s->hulls, sizeof copy);
    MUST(zs_beams_of_hulls(&s->data, copy, s->count, s->blend, 0));
}

/* The boxes of one call are near each other, as in a descent. Some have a node or an axis at their centre. */
static void make_boxes(const lattice *s, uint64_t *state, double boxes[BOXES][6]) {
    const zs_hull *hull = &s->hulls[random_below(state, (int)s->count)];
    const double size = s->scale * exp(random_between(state, -9, 1.5));
    for (int i = 0; i < BOXES; i++) {
        const double t = random_below(state, 3) ? random_between(state, 0, 1) : 1;
        const double stray = s->scale * (i % 5 == 4 ? 0 : i % 5 ? 0.4 : 3 * s->side);
        for (int k = 0; k < 3; k++) {
            const double centre = (1 - t) * hull->ends[0].centre[k] + t * hull->ends[1].centre[k] +
                                  random_between(state, -stray, stray);
            const double half = i == 7 ? 0 : i % 2 ? size : random_between(state, 0, size);
            boxes[i][k] = centre - half;
            boxes[i][k + 3] = centre + half;
        }
    }
    if (!random_below(state, 4)) boxes[3][random_below(state, 3)] = -INFINITY;
    if (!random_below(state, 4))
        boxes[3][3 + random_below(state, 3)] = random_below(state, 2) ? INFINITY : 1e30;
}

static void point_in(const lattice *s, const double box[6], uint64_t *state, wide p[3]) {
    const bool is_corner = random_below(state, 2);
    for (int k = 0; k < 3; k++) {
        const wide lo = fmax(box[k], box[k + 3] < 1e29 ? box[k + 3] - 100 * s->scale : -1e3 * s->scale);
        const wide hi = fminl(box[k + 3], lo + 2e3 * s->scale);
        p[k] = lo + (hi - lo) * (is_corner ? random_below(state, 2) : random_between(state, 0, 1));
    }
}

static long tight_tried, tight_met, models_made;

static void check_model(const lattice *s, const double box[6], uint64_t *state) {
    double centre[3], half[3];
    for (int k = 0; k < 3; k++) centre[k] = (box[k] + box[k + 3]) / 2, half[k] = (box[k + 3] - box[k]) / 2;
    zs_taylor m;
    if (!isfinite(half[0] + half[1] + half[2]) || !zs_beams_expand(s->data->view.block, centre, half, &m))
        return;
    models_made++;
    for (int i = 0; i < POINTS; i++) {
        wide e[3], p[3], value = m.centre;
        for (int k = 0; k < 3; k++) {
            e[k] = i % 2 ? 2 * random_below(state, 2) - 1 : random_between(state, -1, 1);
            p[k] = centre[k] + e[k] * half[k];
        }
        for (int k = 0; k < 3; k++)
            value += (m.slope[k] + m.square[k] * e[k]) * e[k] + m.cross[k] * e[(k + 1) % 3] * e[(k + 2) % 3];
        const wide f = truth_at(s, p).f;
        CHECK(fabsl(f - value) <= m.err && m.range.lo <= f && f <= m.range.hi,
              "the model is off by %Lg, not %g", f - value, m.err);
    }
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return !memcmp(a, b, size);
}

#define DEFINE_CHECK(bits, T, accuracy)                                                                      \
    static void check_boxes##bits(const lattice *s, double given[BOXES][6], uint64_t *state) {               \
        const zs_data_methods##bits *quick = &zs_beams_kind()->f##bits,                                      \
                                    *plain = &zs_beams_scalar_kind.f##bits;                                  \
        const void *block = s->data->view.block;                                                             \
        T boxes[BOXES][6], points[BOXES][3], values[2][BOXES], gradients[2][BOXES][3];                       \
        zs_patch##bits ranges[2][BOXES], forms[2][BOXES];                                                    \
        zs_partials##bits partials[2][BOXES];                                                                \
        for (int i = 0; i < 6 * BOXES; i++) boxes[i / 6][i % 6] = (T)given[i / 6][i % 6];                    \
        for (int i = 0; i < 3 * BOXES; i++) points[i / 3][i % 3] = boxes[i / 3 == 3 ? 0 : i / 3][i % 3];     \
        for (int j = 0; j < 2; j++) {                                                                        \
            (j ? plain : quick)->patches(block, BOXES, *boxes, 0, ranges[j]);                                \
            (j ? plain : quick)->patches(block, BOXES, *boxes, 1, forms[j]);                                 \
            (j ? plain : quick)->partials(block, BOXES, *boxes, 7, partials[j]);                             \
            (j ? plain : quick)->values(block, BOXES, *points, values[j], gradients[j][0]);                  \
        }                                                                                                    \
        CHECK(same_bytes(values[0], values[1], sizeof *values), "values differ");                            \
        CHECK(same_bytes(gradients[0], gradients[1], sizeof *gradients), "gradients differ");                \
        for (int i = 0; i < BOXES; i++) {                                                                    \
            const zs_patch##bits range = ranges[0][i], form = forms[0][i];                                   \
            const zs_partials##bits d = partials[0][i];                                                      \
            CHECK(same_bytes(&range, &ranges[1][i], 2 * sizeof(T)) &&                                        \
                      same_bytes(&form, &forms[1][i], 10 * sizeof(T)) &&                                     \
                      same_bytes(&d, &partials[1][i], 8 * sizeof(T)),                                        \
                  "the kinds differ on box %d", i);                                                          \
            double box[6];                                                                                   \
            for (int k = 0; k < 6; k++) box[k] = (double)boxes[i][k];                                        \
            const wide at[3] = {points[i][0], points[i][1], points[i][2]}, value = truth_at(s, at).f;        \
            const wide rounding = accuracy * (fabsl(at[0]) + fabsl(at[1]) + fabsl(at[2]) + 30 * s->scale);   \
            CHECK(fabsl(values[0][i] - value) <= rounding, "%g for %Lg", (double)values[0][i], value);       \
            for (int j = 0; j < POINTS; j++) {                                                               \
                wide p[3];                                                                                   \
                point_in(s, box, state, p);                                                                  \
                const sample t = truth_at(s, p);                                                             \
                wide rest = t.f;                                                                             \
                for (int k = 0; k < 3; k++) rest -= form.slope[k] * (p[k] - form.origin[k]);                 \
                CHECK(range.lo <= t.f && t.f <= range.hi && form.lo <= t.f && t.f <= form.hi &&              \
                          d.lo <= t.f && t.f <= d.hi && !(range.flags | form.flags | d.flags),               \
                      "%Lg is not in [%g, %g]", t.f, (double)range.lo, (double)range.hi);                    \
                CHECK(form.rest_lo <= rest && rest <= form.rest_hi, "%Lg is not in [%g, %g]", rest,          \
                      (double)form.rest_lo, (double)form.rest_hi);                                           \
                for (int k = 0; k < 3; k++) /* It is NaN on an axis. */                                      \
                    CHECK(!(t.gradient[k] < d.least[k] || t.gradient[k] > d.most[k]),                        \
                          "%Lg is not in [%g, %g]", t.gradient[k], (double)d.least[k], (double)d.most[k]);   \
            }                                                                                                \
            const double diagonal = hypot(hypot(box[3] - box[0], box[4] - box[1]), box[5] - box[2]);         \
            CHECK(!(range.hi - range.lo > diagonal * 1.001 + 64 * rounding) || diagonal > 1e29,              \
                  "a loose range");                                                                          \
            if (bits == 32) continue;                                                                        \
            check_model(s, box, state);                                                                      \
            if (i % 5 == 4 || !(diagonal > 0 && diagonal < s->scale / 500)) continue;                        \
            tight_tried++;                                                                                   \
            tight_met += form.rest_hi - form.rest_lo < diagonal / 20 && d.most[0] - d.least[0] < 0.2;        \
        }                                                                                                    \
    }
DEFINE_CHECK(32, float, 0x1p-20)
DEFINE_CHECK(64, double, 0x1p-48)

/* With a blend, neither the order of the beams nor listing one twice changes a bit. */
static void check_order(const lattice *s, double boxes[BOXES][6]) {
    zs_hull others[MOST_BEAMS + 1];
    for (uint32_t i = 0; i < s->count; i++)
        others[s->count - i] = (zs_hull){{s->hulls[i].ends[1], s->hulls[i].ends[0]}};
    others[0] = s->hulls[0];
    zs_data *data = NULL;
    MUST(zs_beams_of_hulls(&data, others, s->count + 1, s->blend, 0));
    for (int i = 4; i < BOXES; i++) {
        double values[2];
        zs_beams_kind()->f64.values(s->data->view.block, 1, boxes[i], &values[0], NULL);
        zs_beams_kind()->f64.values(data->view.block, 1, boxes[i], &values[1], NULL);
        CHECK(values[0] == values[1], "%a and %a", values[0], values[1]);
    }
    zs_data_destroy(data);
}

static void check_far_points(const lattice *s) {
    const double points[4][3] = {{3e200, 0, -4e200}, {0, -INFINITY, 0}, {0, 0, NAN}, {1e140, 0, 0}};
    double values[4];
    zs_beams_kind()->f64.values(s->data->view.block, 4, *points, values, NULL);
    CHECK(fabs(values[0] / 5e200 - 1) < 1e-14 && values[1] == INFINITY && isnan(values[2]) &&
              fabs(values[3] / 1e140 - 1) < 1e-14,
          "%g, %g, %g and %g", values[0], values[1], values[2], values[3]);
}

int main(void) {
    ZS_FPENV_SCOPE;
    uint64_t state = test_seed();
    static lattice s;
    for (long i = 0; i < test_cases(150); i++) {
        make_lattice(&s, &state);
        double boxes[BOXES][6];
        for (int j = 0; j < 5; j++) {
            make_boxes(&s, &state, boxes);
            check_boxes32(&s, boxes, &state);
            check_boxes64(&s, boxes, &state);
        }
        if (s.blend > 0) check_order(&s, boxes);
        check_far_points(&s);
        zs_data_destroy(s.data);
    }
    CHECK(tight_met >= 0.85 * (double)tight_tried, "%ld of %ld small boxes are tight", tight_met,
          tight_tried);
    CHECK(models_made > tight_tried, "%ld Taylor models", models_made);
    return test_result();
}

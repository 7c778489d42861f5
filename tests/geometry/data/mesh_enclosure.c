/* The distance to a mesh has the values of brute force, and every kind of enclosure holds them and is tight.
 */
#include "geometry/eval/taylor.h"
#include "tests/geometry/data/mesh_soups.h"

enum { BOXES = 8, POINTS = 24 };

static soup s;

/* A prism on a regular polygon, with fans for caps. It may be twisted, or tapered to a spike. */
static void add_prism(int sides, double height, double top, double twist) {
    for (int i = 0; i < sides; i++) {
        vec low[2], high[2];
        for (int j = 0; j < 2; j++) {
            const double angle = 2 * M_PI * ((i + j) % sides) / sides;
            low[j] = (vec){{cos(angle), sin(angle), 0}};
            high[j] = (vec){{top * cos(angle + twist), top * sin(angle + twist), height}};
        }
        add_triangle(&s, low[0], low[1], high[1]);
        add_triangle(&s, low[0], high[1], high[0]);
        add_triangle(&s, low[1], low[0], (vec){{0}});
        add_triangle(&s, high[0], high[1], (vec){{0, 0, height}});
    }
}

static void make_shape(int number, uint64_t *state) {
    s.count = 0;
    switch (number % 8) {
    case 0: add_ball(&s, 24, 0.15, 0); break;
    case 1: add_ball(&s, 2 + random_below(state, 8), 0.2, 0.4); break;
    case 2:
        add_box(&s, (vec){{-1, -0.5, 0}}, (vec){{1, 0.5, random_between(state, 0.001, 1)}},
                1 + random_below(state, 9), false);
        break;
    case 3: add_prism(24 + random_below(state, 200), 2, 1, 0); break;
    case 4: add_prism(3 + random_below(state, 5), number & 8 ? 30 : 0.02, 0, 0); break;
    case 5: add_ball(&s, 12, 0.1, 0.002); break;
    case 6: add_prism(3 + random_below(state, 30), 1, 0.7, 0.05); break;
    default:
        add_ball(&s, 10, 0, 0);
        place_soup(&s, &(placement){{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, -1}}}, {{0}}, 0.8}, false);
        add_ball(&s, 8, 0.1, 0);
    }
}

/* Mostly near the surface, and often at a vertex or on an edge. */
static vec random_place(uint64_t *state, double scale) {
    const vec *corners = s.corners[random_below(state, s.count)];
    vec p = corners[0];
    for (int i = random_below(state, 4); i > 0; i--)
        p = vec_step(p, random_between(state, 0, 1), vec_sub(corners[1 + i % 2], p));
    return random_below(state, 8) ? vec_add(p, random_vec(state, scale * exp2(random_between(state, -9, 2))))
                                  : p;
}

typedef struct enclosures {
    double box[6];
    zs_patch64 patches[3]; /* in f64 with slopes and without, and in f32 */
    zs_partials64 partials[2];
    zs_taylor model;
    bool has_model;
} enclosures;

static zs_patch64 widened(zs_patch32 p) {
    return (zs_patch64){p.lo,
                        p.hi,
                        p.rest_lo,
                        p.rest_hi,
                        {p.origin[0], p.origin[1], p.origin[2]},
                        {p.slope[0], p.slope[1], p.slope[2]},
                        p.flags};
}

/* The boxes are enclosed together, and each must get the same bits alone. */
static void enclose(const zs_data *data, enclosures *all, int count) {
    const zs_data_kind *kind = data->view.kind;
    const void *block = data->view.block;
    double boxes[BOXES][6];
    float rounded[BOXES][6];
    zs_patch64 sloped[BOXES], plain[BOXES], alone;
    zs_patch32 single[BOXES];
    zs_partials64 partials[BOXES];
    zs_partials32 coarse[BOXES];
    for (int i = 0; i < 6 * count; i++) {
        boxes[i / 6][i % 6] = all[i / 6].box[i % 6];
        rounded[i / 6][i % 6] = nextafterf((float)all[i / 6].box[i % 6], i % 6 < 3 ? -INFINITY : INFINITY);
    }
    kind->f64.patches(block, count, (double *)boxes, 1, sloped);
    kind->f64.patches(block, count, (double *)boxes, 0, plain);
    kind->f32.patches(block, count, (float *)rounded, 1, single);
    kind->f64.partials(block, count, (double *)boxes, 7, partials);
    kind->f32.partials(block, count, (float *)rounded, 7, coarse);
    for (int i = 0; i < count; i++) {
        enclosures *e = &all[i];
        kind->f64.patches(block, 1, e->box, 1, &alone);
        CHECK(alone.lo == sloped[i].lo && alone.rest_hi == sloped[i].rest_hi &&
                  alone.slope[0] == sloped[i].slope[0],
              "box %d", i);
        e->patches[0] = sloped[i];
        e->patches[1] = plain[i];
        e->patches[2] = widened(single[i]);
        e->partials[0] = partials[i];
        e->partials[1] = (zs_partials64){coarse[i].lo, coarse[i].hi, {0}, {0}, coarse[i].flags};
        double centre[3], half[3];
        for (int k = 0; k < 3; k++) {
            e->partials[1].least[k] = coarse[i].least[k];
            e->partials[1].most[k] = coarse[i].most[k];
            centre[k] = (e->box[k] + e->box[k + 3]) / 2;
            half[k] = (e->box[k + 3] - e->box[k]) / 2;
        }
        e->has_model = half[0] * half[1] * half[2] > 0 && kind->expand(block, centre, half, &e->model);
    }
}

static void set_box(enclosures *e, vec centre, vec half) {
    for (int k = 0; k < 3; k++) {
        e->box[k] = centre.at[k] - fabs(half.at[k]);
        e->box[k + 3] = centre.at[k] + fabs(half.at[k]);
    }
}

static bool is_within(double lo, double value, double hi, double error) {
    return lo - error <= value && value <= hi + error;
}

/* `error` is for the test's own rounding. */
static void check_point(const enclosures *e, vec p, double f, double error, int shape) {
    for (int i = 0; i < 3; i++) {
        const zs_patch64 *patch = &e->patches[i];
        double rest = f;
        for (int k = 0; k < 3; k++) rest -= patch->slope[k] * (p.at[k] - patch->origin[k]);
        CHECK(!patch->flags && is_within(patch->lo, f, patch->hi, error), "shape %d, patch %d: %g", shape, i,
              f);
        CHECK(i == 1 || is_within(patch->rest_lo, rest, patch->rest_hi, error),
              "shape %d, patch %d: %.17g not in %.17g, %.17g", shape, i, rest, patch->rest_lo,
              patch->rest_hi);
    }
    for (int i = 0; i < 2; i++)
        CHECK(is_within(e->partials[i].lo, f, e->partials[i].hi, error), "shape %d: %g", shape, f);
    if (!e->has_model) return;
    double u[3], rest = f - e->model.centre;
    for (int k = 0; k < 3; k++)
        u[k] = (p.at[k] - (e->box[k] + e->box[k + 3]) / 2) / ((e->box[k + 3] - e->box[k]) / 2);
    for (int k = 0; k < 3; k++)
        rest -= (e->model.slope[k] + e->model.square[k] * u[k]) * u[k] +
                e->model.cross[k] * u[(k + 1) % 3] * u[(k + 2) % 3];
    CHECK(fabs(rest) <= e->model.err + error && is_within(e->model.range.lo, f, e->model.range.hi, error),
          "shape %d: %g beyond %g", shape, rest, e->model.err);
}

static void check_rise(const enclosures *e, vec step, double rise, double error, int shape) {
    for (const zs_partials64 *d = e->partials; d < e->partials + 2; d++) {
        double lo = 0, hi = 0;
        for (int k = 0; k < 3; k++) {
            lo += step.at[k] * (step.at[k] > 0 ? d->least[k] : d->most[k]);
            hi += step.at[k] * (step.at[k] > 0 ? d->most[k] : d->least[k]);
        }
        CHECK(is_within(lo, rise, hi, 2 * error), "shape %d: %g not in %g, %g", shape, rise, lo, hi);
    }
}

/* Brute force checks one value of each box, and the values then check the enclosures at many points. */
static void check_box(const zs_data *data, const enclosures *e, uint64_t *state, double scale, int shape) {
    vec before = {{0}};
    double f_before = 0;
    for (int i = 0; i < POINTS; i++) {
        vec p, gradient;
        for (int k = 0; k < 3; k++)
            p.at[k] = i < 8 ? e->box[k + 3 * (i >> k & 1)]
                            : fmin(random_between(state, e->box[k], e->box[k + 3]), e->box[k + 3]);
        const double f = value_at(data, p, &gradient), error = 1e-14 * scale;
        if (i == 8)
            CHECK(fabs(f - brute_force(&s, p)) <= 100 * error, "shape %d: %.17g for %.17g", shape, f,
                  brute_force(&s, p));
        check_point(e, p, f, error, shape);
        if (i) check_rise(e, vec_sub(p, before), f - f_before, error, shape);
        for (int k = 0; k < 3; k++)
            CHECK(fabs(f) < 1e-6 * scale ||
                      is_within(e->partials[0].least[k], gradient.at[k], e->partials[0].most[k], 1e-6),
                  "shape %d", shape);
        before = p;
        f_before = f;
    }
}

static void test_random_boxes(int shape, uint64_t *state) {
    make_shape(shape, state);
    placement to = shape % 3 ? random_turn(state) : unturned();
    to.scale = exp2(random_between(state, -12, 12));
    to.shift = random_vec(state, shape % 5 ? 0 : 1000 * to.scale);
    place_soup(&s, &to, false);
    zs_data *data;
    MUST(data_from(&data, &s));
    for (int round = 0; round < 40; round++) {
        enclosures all[BOXES];
        const vec near = random_place(state, to.scale);
        for (int i = 0; i < BOXES; i++) {
            const double size = random_below(state, 12) ? to.scale * exp2(random_between(state, -9, 0)) : 0;
            const vec centre =
                round % 2 ? random_place(state, to.scale) : vec_add(near, random_vec(state, size));
            set_box(&all[i], centre,
                    random_below(state, 2) ? random_vec(state, size) : (vec){{size, size, size}});
        }
        enclose(data, all, BOXES);
        for (int i = 0; i < BOXES; i++)
            check_box(data, &all[i], state, 8 * to.scale + vec_length(to.shift) / 16, shape);
    }
    zs_data_destroy(data);
}

static void test_flat_faces(uint64_t *state) {
    const placement to = random_turn(state);
    s.count = 0;
    add_box(&s, (vec){{-1, -1, -1}}, (vec){{1, 1, 1}}, 40, false);
    place_soup(&s, &to, false);
    zs_data *data;
    MUST(data_from(&data, &s));
    for (int i = 0; i < 100; i++) {
        const double size = exp2(random_between(state, -10, -3.5));
        vec centre = random_vec(state, 0.3);
        centre.at[i % 3] = random_between(state, 0.9, 1.5);
        enclosures e;
        set_box(&e, placed(&to, centre), (vec){{size, size, size}});
        enclose(data, &e, 1);
        CHECK(e.patches[0].rest_hi - e.patches[0].rest_lo < 1e-10, "%g",
              e.patches[0].rest_hi - e.patches[0].rest_lo);
        CHECK(e.patches[2].rest_hi - e.patches[2].rest_lo < 1e-6, "%g",
              e.patches[2].rest_hi - e.patches[2].rest_lo);
        CHECK(e.has_model && e.model.err < 1e-10, "%g", e.model.err);
    }
    zs_data_destroy(data);
}

/* On a sphere of radius R, f departs from its tangent by at most r^2 / (2 R) in a box of radius r. */
static void test_smooth_surface(uint64_t *state) {
    s.count = 0;
    add_ball(&s, 40, 0, 0);
    zs_data *data;
    MUST(data_from(&data, &s));
    double linear = 0, quadratic = 0, widest = 0;
    for (int i = 0; i < 100; i++) {
        const double size = 0.06, radius = i % 2 ? 1 : 1.1, departure = 3 * size * size / (2 * radius);
        enclosures e;
        set_box(&e, vec_scale(radius, vec_unit(random_vec(state, 1))), (vec){{size, size, size}});
        enclose(data, &e, 1);
        linear += (e.patches[0].rest_hi - e.patches[0].rest_lo) / departure / 100;
        quadratic += 2 * e.model.err / departure / 100;
        for (int k = 0; k < 3; k++) widest = fmax(widest, e.partials[0].most[k] - e.partials[0].least[k]);
    }
    printf("a sphere's rests are %.2f and %.2f of its departure, and its partials %.2f wide\n", linear,
           quadratic, widest);
    CHECK(linear < 4.5 && quadratic < 1.25 && widest < 0.5, "too loose");
    zs_data_destroy(data);
}

static void test_far_away(void) {
    s.count = 0;
    add_box(&s, (vec){{0, 0, 0}}, (vec){{3, 2, 1}}, 1, false);
    zs_data *data;
    MUST(data_from(&data, &s));
    const double far = INFINITY;
    enclosures all[3] = {{.box = {-far, -far, -far, far, far, far}},
                         {.box = {7, -far, 4, far, far, far}},
                         {.box = {1e300, 0, 0, 1e300, 0, 0}}};
    enclose(data, all, 3);
    for (int i = 0; i < 3; i++) {
        CHECK(is_within(-0.501, all[0].patches[i].lo, -0.5, 0) && all[0].patches[i].hi == far, "%g",
              all[0].patches[i].lo);
        CHECK(is_within(4.999, all[1].patches[i].lo, 5, 0) && all[1].patches[i].hi == far, "%g",
              all[1].patches[i].lo);
        CHECK(is_within(1e30, all[2].patches[i].lo, 1e300, 0) && all[2].patches[i].hi >= 1e300, "%g",
              all[2].patches[i].lo);
    }
    for (int power = 1; power < 300; power += 3) {
        const double x = pow(10, power);
        CHECK(fabs(value_at(data, (vec){{-x, 1, 0.5}}, NULL) - x) <= 1e-14 * x, "%g", x);
    }
    CHECK(isnan(value_at(data, (vec){{0, NAN, 0}}, NULL)), "NaN");
    zs_data_destroy(data);
}

int main(void) {
    uint64_t state = test_seed();
    for (int shape = 0; shape < test_cases(32); shape++) test_random_boxes(shape, &state);
    test_flat_faces(&state);
    test_smooth_surface(&state);
    test_far_away();
    return test_result();
}

/* No ray passes a zero at which f changes sign, or the boundary of an inequality, on random formulas and on
 * random solids of many parts. */
#include "tests/render/render.h"
#include "tests/support/random_model.h"
#include "tests/support/random_scene.h"

enum { SIDE = 24, POINTS = 64 };

static long crossings;
static const zs_model *tested;
static bool is_inequality;

static double value_at(zs_engine *judge, const zs_render_options *view, const double direction[3],
                       double depth) {
    double p[3], value;
    for (int k = 0; k < 3; k++) p[k] = view->eye[k] + depth * direction[k];
    MUST(zs_engine_evaluate(judge, p, 1, &value));
    return value;
}

/* A value can be NaN for having overflowed, so this asks an enclosure. */
static bool is_proven_undefined(const zs_render_options *view, const double direction[3], double depth) {
    zs_options point = zs_default_options();
    point.dimension = 3;
    for (int k = 0; k < 3; k++) point.lo[k] = point.hi[k] = view->eye[k] + depth * direction[k];
    double lo, hi;
    zs_defined defined;
    MUST(zs_bound(tested, &point, &lo, &hi, &defined));
    return defined == ZS_DEFINED_NOWHERE;
}

/* Where f stops or starts being negative between two depths. For an equation, infinity if that is no zero. */
static double find_crossing(zs_engine *judge, const zs_render_options *view, const double direction[3],
                            double near, double far) {
    const bool negative = value_at(judge, view, direction, near) < 0;
    double earlier_leap = 0, leap = 0;
    for (int i = 0; i < 36; i++) {
        const double middle = (near + far) / 2;
        *((value_at(judge, view, direction, middle) < 0) == negative ? &near : &far) = middle;
        leap = fabs(value_at(judge, view, direction, far) - value_at(judge, view, direction, near));
        if (i == 24) earlier_leap = leap;
    }
    const double outer = negative ? far : near;
    if (isnan(value_at(judge, view, direction, outer)) && !is_proven_undefined(view, direction, outer))
        return INFINITY;
    return is_inequality || leap < earlier_leap / 4 ? far : INFINITY;
}

static void check_ray(zs_engine *judge, const zs_render_options *view, int pixel, double depth, long trial) {
    double direction[3], points[POINTS][3], values[POINTS], near = 0, far = INFINITY;
    ray_of(view, pixel, direction);
    for (int k = 0; k < 3; k++) {
        const double a = (-1 - view->eye[k]) / direction[k], b = (1 - view->eye[k]) / direction[k];
        near = fmax(near, fmin(a, b)), far = fmin(far, fmax(a, b));
    }
    if (!(near < far)) {
        /* A wire at the box's edge is drawn up to a pixel beyond it. */
        for (int k = 0; k < 3 && !isinf(depth); k++)
            CHECK(fabs(view->eye[k] + depth * direction[k]) < 1 + depth / SIDE,
                  "trial %ld: a hit beyond the box", trial);
        return;
    }
    const double step = (far - near) / POINTS;
    for (int i = 0; i < 3 * POINTS; i++)
        points[i / 3][i % 3] = view->eye[i % 3] + (near + (0.5 + floor(i / 3.0)) * step) * direction[i % 3];
    MUST(zs_engine_evaluate(judge, points[0], POINTS, values));
    for (int i = 1; i < POINTS; i++) {
        if (is_inequality ? (values[i - 1] < 0) == (values[i] < 0) : !(values[i - 1] * values[i] < 0))
            continue;
        const double after = near + (i + 0.5) * step;
        crossings++;
        if (depth > after - step)
            CHECK(depth <= find_crossing(judge, view, direction, after - step, after) + view->tolerance,
                  "trial %ld, pixel %d: depth %.9g, and f changes sign before %.9g", trial, pixel, depth,
                  after);
        return;
    }
}

static void check_model(zs_model *model, uint64_t *state, long trial) {
    zs_options options = options_for("-1:1", 0), exact = options;
    /* Each choice costs a GPU the compiling of an interpreter. */
    if (!on_gpu())
        options.forms = (zs_forms)random_below(state, 3),
        options.precision = (zs_precision)random_below(state, 3);
    exact.device = ZS_DEVICE_CPU, exact.dimension = 3, exact.threads = options.threads = 1;
    zs_engine *judge = NULL;
    zs_scene *stage = NULL;
    zs_object_options object = zs_default_object_options();
    object.box = options.box;
    MUST(zs_engine_create(&judge, model, &exact));
    MUST(zs_scene_create(&stage, &options));
    MUST(zs_scene_add(stage, model, &object));
    const double distance = random_below(state, 4) ? 3.5 : 0.9;
    zs_render_options view = looking_from(0, 0, 0, SIDE, SIDE);
    for (int k = 0; k < 3; k++) view.eye[k] = random_between(state, -distance, distance);
    view.mode = ZS_RENDER_STEPS, view.method = (zs_marching)random_below(state, 2), view.degrees = 45;
    view.tolerance = pow(10, random_between(state, -3.5, -1.5)),
    view.most_steps = 200; /* such a ray stops where it is */
    const double *depths = depths_of(stage, &view);
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) check_ray(judge, &view, pixel, depths[pixel], trial);
    zs_scene_destroy(stage), zs_engine_destroy(judge), zs_model_destroy(model);
}

static zs_expr trace_inequality(zs_expr x, zs_expr y, zs_expr z, void *user) {
    return zs_less(trace_random_model(x, y, z, user), 0);
}

int main(void) {
    need_device();
    if (on_gpu()) setenv("ZEROSIEVE_LAYOUT", "interpreted", 1);
    uint64_t state = test_seed();
    for (long trial = 0; trial < test_cases(200); trial++) {
        zs_model *model = NULL;
        is_inequality = trial % 8 && trial % 3 == 0;
        if (trial % 8) {
            random_model random = make_random_model(&state, 3, trial % 4 == 1);
            MUST(zs_model_trace(&model, is_inequality ? trace_inequality : trace_random_model, &random));
        } else {
            char *text = random_scene(&state, 3, trial % 16);
            model = model_of(text);
            free(text);
        }
        tested = model;
        check_model(model, &state, trial);
    }
    CHECK(crossings > 50 * test_cases(200), "only %ld rays crossed a surface", crossings);
    return test_result();
}

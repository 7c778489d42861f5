/* No ray passes a change of f's sign, on random formulas and on random solids of many parts. */
#include "tests/random_model.h"
#include "tests/random_scene.h"
#include "tests/render.h"

enum { SIDE = 24, POINTS = 64 };

static long crossings;

static double value_at(zs_engine *judge, const zs_render_options *view, const double direction[3],
                       double depth) {
    double p[3], value;
    for (int k = 0; k < 3; k++) p[k] = view->eye[k] + depth * direction[k];
    MUST(zs_engine_evaluate(judge, p, 1, &value));
    return value;
}

/* Where f changes sign between two depths; infinity if it is undefined on the way. */
static double find_crossing(zs_engine *judge, const zs_render_options *view, const double direction[3],
                            double near, double far) {
    const bool negative = value_at(judge, view, direction, near) < 0;
    for (int i = 0; i < 40; i++) {
        const double middle = (near + far) / 2, value = value_at(judge, view, direction, middle);
        if (isnan(value)) return INFINITY;
        *((value < 0) == negative ? &near : &far) = middle;
    }
    return far;
}

static void check_ray(zs_engine *judge, const zs_render_options *view, int pixel, double depth, long trial) {
    double direction[3], points[POINTS][3], values[POINTS], near = 0, far = INFINITY;
    ray_of(view, pixel, direction);
    for (int k = 0; k < 3; k++) {
        const double a = (-1 - view->eye[k]) / direction[k], b = (1 - view->eye[k]) / direction[k];
        near = fmax(near, fmin(a, b)), far = fmin(far, fmax(a, b));
    }
    if (!(near < far)) return (void)CHECK(isinf(depth), "trial %ld: a hit beyond the box", trial);
    const double step = (far - near) / POINTS;
    for (int i = 0; i < 3 * POINTS; i++)
        points[i / 3][i % 3] = view->eye[i % 3] + (near + (0.5 + floor(i / 3.0)) * step) * direction[i % 3];
    MUST(zs_engine_evaluate(judge, points[0], POINTS, values));
    for (int i = 1; i < POINTS; i++) {
        if (!(values[i - 1] * values[i] < 0)) continue;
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

int main(void) {
    need_device();
    if (on_gpu()) setenv("ZEROSIEVE_LAYOUT", "interpreted", 1);
    uint64_t state = test_seed();
    for (long trial = 0; trial < test_cases(200); trial++) {
        zs_model *model = NULL;
        if (trial % 8) {
            random_model random = make_random_model(&state, 3, trial % 4 == 1);
            MUST(zs_model_trace(&model, trace_random_model, &random));
        } else {
            char *text = random_scene(&state, 3, trial % 16);
            model = model_of(text);
            free(text);
        }
        check_model(model, &state, trial);
    }
    CHECK(crossings > 50 * test_cases(200), "only %ld rays crossed a surface", crossings);
    return test_result();
}

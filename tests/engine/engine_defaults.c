/* What a C program gets when it sets nothing: a box that holds the solid, exact constants and real choices.
 */
#include "tests/support/support.h"
#include "zerosieve/direct.h"

static zs_engine *engine_with_no_box(zs_model *model) {
    const zs_options options = options_for(NULL, 6);
    zs_engine *engine = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    zs_model_destroy(model);
    return engine;
}

static zs_engine *traced(zs_function function) {
    zs_model *model = NULL;
    MUST(zs_model_trace(&model, function, NULL));
    return engine_with_no_box(model);
}

static void check_measure(zs_engine *engine, double right, const char *name) {
    zs_measure *measure = NULL;
    MUST(zs_measure_create(&measure, engine, NULL));
    const zs_measure_info *info = zs_measure_get_info(measure);
    CHECK(info->volume.lo <= right && right <= info->volume.hi &&
              info->volume.hi - info->volume.lo < right / 4,
          "%s: from %g to %g, not %g", name, info->volume.lo, info->volume.hi, right);
    zs_measure_destroy(measure);
}

static zs_expr ball(zs_expr x, zs_expr y, zs_expr z, void *user) {
    (void)user;
    return zs_sub(zs_hypot3(x, y, z), zs_parameter("r", 3));
}

static void test_found_box(void) {
    zs_engine *engine = traced(ball);
    check_measure(engine, 36 * M_PI, "a ball");
    MUST(zs_engine_set_parameter(engine, "r", 6));
    check_measure(engine, 288 * M_PI, "a ball that has grown");
    zs_engine_destroy(engine);
}

static svna_f64_interval left_half(svna_f64_interval x, svna_f64_interval y, svna_f64_interval z,
                                   void *user) {
    (void)y;
    (void)z;
    (void)user;
    return x;
}

static void test_box_that_cannot_be_found(void) {
    zs_direct direct = zs_default_direct();
    direct.forms = ZS_FORMS_INTERVAL;
    direct.precision = ZS_PRECISION_F64;
    direct.f64_interval = left_half;
    zs_model *models[2] = {model_of("x + 0*y*z"), NULL};
    MUST(zs_model_direct(&models[1], &direct));
    for (int i = 0; i < 2 - on_gpu(); i++) {
        zs_engine *engine = engine_with_no_box(models[i]);
        const zs_engine_info *info = zs_engine_get_info(engine);
        CHECK(info->lo[0] == -1 && info->hi[0] == 1 && info->lo[2] == -1 && info->hi[2] == 1, "model %d", i);
        zs_engine_destroy(engine);
    }
    if (on_gpu()) zs_model_destroy(models[1]);
}

/* 3 by 1 with the exact tenths, and 2 by 1 with the doubles nearest to them. */
static zs_expr exact_strip(zs_expr x, zs_expr y, zs_expr z, void *user) {
    (void)x, (void)y, (void)z, (void)user;
    return zs_rectangle(zs_floor(zs_div(zs_constant("0.3"), zs_constant("0.1"))), 1);
}

static zs_expr rounded_strip(zs_expr x, zs_expr y, zs_expr z, void *user) {
    (void)x, (void)y, (void)z, (void)user;
    return zs_rectangle(zs_floor(zs_div(0.3, 0.1)), 1);
}

/* Half a disc on the right, where the root is defined, and a square on the left. */
static zs_expr chosen(zs_expr x, zs_expr y, zs_expr z, void *user) {
    (void)z, (void)user;
    const zs_expr disc = zs_less(zs_hypot(zs_sqr(zs_sqrt(x)), y), 2);
    return zs_select(zs_less(x, 0), zs_translate(zs_rectangle(2, 2), -2, 0, 0), disc);
}

static void test_traced_meanings(void) {
    const struct {
        zs_function function;
        double area;
        const char *name;
    } cases[] = {{exact_strip, 3, "exact"}, {rounded_strip, 2, "rounded"}, {chosen, 4 + 2 * M_PI, "chosen"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        zs_engine *engine = traced(cases[i].function);
        check_measure(engine, cases[i].area, cases[i].name);
        zs_engine_destroy(engine);
    }
}

int main(void) {
    need_device();
    test_found_box();
    test_box_that_cannot_be_found();
    test_traced_meanings();
    return test_result();
}

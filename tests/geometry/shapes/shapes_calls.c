/* The C calls: each gives the cells that its text gives, follows parameters, and reports mistakes. */
#include "tests/geometry/shapes/shapes.h"

static const double arrow[] = {-1, -1, 1.5, 0, -1, 1, -0.25, 0};

#define A zs_translate(zs_box(1, 1.5, 0.75), 0.5, 0.25, 0.125)
#define B zs_sphere(0.875)
#define FLAT zs_polygon(arrow, 4)
#define ALL ((zs_expr[]){A, B, zs_add(z, 0.125)})
#define NAMES                                                                                                \
    "a = translate(box(1, 1.5, 0.75), 0.5, 0.25, 0.125); b = sphere(0.875); c = z + 0.125; flat = "          \
    "polygon(-1, -1, 1.5, 0, -1, 1, -0.25, 0);"

#define TWINS(X)                                                                                             \
    X("b", B)                                                                                                \
    X("a", A)                                                                                                \
    X("rounded_box(1, 2, 3, 0.25)", zs_rounded_box(1, 2, 3, 0.25))                                           \
    X("cylinder(1, 0.5)", zs_cylinder(1, 0.5))                                                               \
    X("cone(1, 2)", zs_cone(1, 2, 0))                                                                        \
    X("cone(1, 2, 0.5)", zs_cone(1, 2, 0.5))                                                                 \
    X("capsule(0.5, 2)", zs_capsule(0.5, 2))                                                                 \
    X("capsule_between(0.5, -1, 0, 1, 1, 0.75, 0.25)", zs_capsule_between(0.5, -1, 0, 1, 1, 0.75, 0.25))     \
    X("torus(1, 0.25)", zs_torus(1, 0.25))                                                                   \
    X("ellipsoid(1, 0.5, 1.5)", zs_ellipsoid(1, 0.5, 1.5))                                                   \
    X("plane(1, 2, 3, 0.5)", zs_plane(1, 2, 3, 0.5))                                                         \
    X("circle(1)", zs_circle(1))                                                                             \
    X("rectangle(1, 2)", zs_rectangle(1, 2))                                                                 \
    X("flat", FLAT)                                                                                          \
    X("gyroid(3, 0.25)", zs_gyroid(3, 0.25))                                                                 \
    X("schwarz_p(3, 0.25)", zs_schwarz_p(3, 0.25))                                                           \
    X("diamond(3, 0.25)", zs_diamond(3, 0.25))                                                               \
    X("union(a, b)", zs_union(A, B))                                                                         \
    X("intersection(a, b)", zs_intersection(A, B))                                                           \
    X("difference(a, b)", zs_difference(A, B))                                                               \
    X("smooth_union(a, b, 0.5)", zs_smooth_union(A, B, 0.5))                                                 \
    X("smooth_intersection(a, b, 0.5)", zs_smooth_intersection(A, B, 0.5))                                   \
    X("smooth_difference(a, b, 0.5)", zs_smooth_difference(A, B, 0.5))                                       \
    X("union(a, b, c)", zs_union_of(ALL, 3))                                                                 \
    X("intersection(a, b, c)", zs_intersection_of(ALL, 3))                                                   \
    X("difference(a, b, c)", zs_difference_of(ALL, 3))                                                       \
    X("smooth_union(a, b, c, 0.25)", zs_smooth_union_of(ALL, 3, 0.25))                                       \
    X("smooth_intersection(a, b, c, 0.25)", zs_smooth_intersection_of(ALL, 3, 0.25))                         \
    X("smooth_difference(a, b, c, 0.25)", zs_smooth_difference_of(ALL, 3, 0.25))                             \
    X("offset(a, 0.25)", zs_offset(A, 0.25))                                                                 \
    X("shell(b, 0.25)", zs_shell(B, 0.25))                                                                   \
    X("morph(a, b, 0.25)", zs_morph(A, B, 0.25))                                                             \
    X("translate(union(b, x^2 + y^2 - 0.125), 1, 0)",                                                        \
      zs_translate(zs_union(B, zs_sub(zs_add(zs_sqr(x), zs_sqr(y)), 0.125)), 1, 0, 0))                       \
    X("rotate(a, 1, 1, 2, 3)", zs_rotate(A, 1, 1, 2, 3))                                                     \
    X("rotate_x(a, 30°)", zs_rotate_x(A, zs_radians(30)))                                                    \
    X("rotate_y(a, 1)", zs_rotate_y(A, 1))                                                                   \
    X("rotate(a, 1)", zs_rotate_z(A, 1))                                                                     \
    X("scale(a, 1.5)", zs_scale(A, 1.5))                                                                     \
    X("scale(a, 1.5, 0.5, 2)", zs_scale_xyz(A, 1.5, 0.5, 2))                                                 \
    X("mirror(a, 1, 2, 3)", zs_mirror(A, 1, 2, 3))                                                           \
    X("twist(a, 2)", zs_twist(A, 2))                                                                         \
    X("bend(a, 1.5)", zs_bend(A, 1.5))                                                                       \
    X("repeat_linear(a, 3, -1, 0.5, 0.25)", zs_repeat_linear(A, 3, -1, 0.5, 0.25))                           \
    X("repeat_polar(a, 3)", zs_repeat_polar(A, 3))                                                           \
    X("extrude(flat, 1)", zs_extrude(FLAT, 1))                                                               \
    X("revolve(flat)", zs_revolve(FLAT))

#define MISTAKES(X)                                                                                          \
    X("sphere(radius): radius must be positive", zs_translate(zs_sphere(-1), 1, 0, 0))                       \
    X("NaN", zs_box(1, NAN, 1))                                                                              \
    X("NaN", zs_polygon((double[]){0, 0, 1, 0, NAN, 1}, 3))                                                  \
    X("zs_polygon was given NULL", zs_polygon(NULL, 3))                                                      \
    X("cannot take 4 arguments", zs_polygon(arrow, 2))                                                       \
    X("zs_union_of was given an empty array", zs_union_of(&x, 0))                                            \
    X("zs_smooth_union_of was given NULL", zs_smooth_union_of(NULL, 2, 1))                                   \
    X("zs_offset was given an expression that this run", zs_offset((zs_expr){0}, 1))                         \
    X("count must be", zs_repeat_polar(B, -3))

#define TEXT(text, call) text,
#define CASE(text, call)                                                                                     \
    if (index-- == 0) return call;

static zs_expr twin(zs_expr x, zs_expr y, zs_expr z, void *user) {
    size_t index = *(size_t *)user;
    TWINS(CASE)
    return x;
}

static zs_expr mistake(zs_expr x, zs_expr y, zs_expr z, void *user) {
    (void)y, (void)z;
    size_t index = *(size_t *)user;
    MISTAKES(CASE)
    return x;
}

static zs_options twin_options(void) {
    zs_options options = options_for("-2.03:2.1,-2.05:2.1,-2.07:2.1", 5);
    options.rounding = ZS_ROUNDING_EMULATED;
    return options;
}

/* On the CPU, whatever the device under test. */
static uint64_t text_digest(const char *text) {
    char whole[512];
    snprintf(whole, sizeof whole, NAMES "%s", text);
    zs_options options = twin_options();
    options.device = ZS_DEVICE_CPU;
    zs_engine *engine = engine_of(whole, options);
    const uint64_t digest = digest_of(engine);
    CHECK(cells_at(engine, 5) > 20, "%s", text);
    zs_engine_destroy(engine);
    return digest;
}

static zs_engine *traced_engine(zs_function function, void *user) {
    zs_model *model;
    MUST(zs_model_trace(&model, function, user));
    const zs_options options = twin_options();
    zs_engine *engine;
    MUST(zs_engine_create(&engine, model, &options));
    zs_model_destroy(model);
    return engine;
}

static void test_twins(void) {
    static const char *const texts[] = {TWINS(TEXT)};
    for (size_t i = 0; i < COUNT(texts); i++) {
        zs_engine *engine = traced_engine(twin, &i);
        CHECK(digest_of(engine) == text_digest(texts[i]), "%s", texts[i]);
        zs_engine_destroy(engine);
    }
}

static void test_mistakes(void) {
    static const char *const words[] = {MISTAKES(TEXT)};
    for (size_t i = 0; i < COUNT(words); i++) {
        zs_model *model;
        CHECK(zs_model_trace(&model, mistake, &i) == ZS_BAD_INPUT && strstr(zs_error_message(), words[i]),
              "%s: %s", words[i], zs_error_message());
    }
    CHECK(zs_repeat_polar(zs_sphere(1), 3).trace == 0, "outside a callback");
}

/* The defaults of 0 and 1 must not be simplified away. */
static zs_expr adjustable(zs_expr x, zs_expr y, zs_expr z, void *user) {
    (void)x, (void)y, (void)z, (void)user;
    const zs_expr t = zs_parameter("t", 0), k = zs_parameter("k", 1);
    return zs_scale(zs_rotate(zs_translate(zs_cone(k, 2, t), t, 0, 0), t, k, t, 0), k);
}

static void test_parameters(void) {
    zs_engine *engine = traced_engine(adjustable, NULL);
    CHECK(digest_of(engine) == text_digest("cone(1, 2)"), "the defaults");
    MUST(zs_engine_set_parameter(engine, "t", 0.5));
    MUST(zs_engine_set_parameter(engine, "k", 0.75));
    zs_engine *expected =
        evaluator_of("scale(rotate(translate(cone(0.75, 2, 0.5), 0.5, 0), 0.5, 3, 2, 0), 0.75)");
    for (int i = -20; i <= 20; i++)
        CHECK(fabs(value_at(engine, i / 9.0, sin(i), cos(i)) - value_at(expected, i / 9.0, sin(i), cos(i))) <
                  1e-13,
              "point %d", i);
    zs_engine_destroy(engine), zs_engine_destroy(expected);

    engine = evaluator_of("param m = 2; param n = m + 1; param w = 1; param r = 1;"
                          "repeat_polar(offset(polygon(0, 0, w/2, 0, 0, 1), r), 2n)");
    for (const char *name = "mnw"; *name; name++)
        CHECK(zs_engine_set_parameter(engine, (char[]){*name, 0}, 4) == ZS_UNSUPPORTED &&
                  strstr(zs_error_message(), "read the model again"),
              "%c", *name);
    MUST(zs_engine_set_parameter(engine, "r", 2));
    zs_engine_destroy(engine);
}

/* Twice, at coordinates that have moves in them, and moved again as a whole. */
static zs_expr reusing(zs_expr x, zs_expr y, zs_expr z, void *part) {
    const zs_expr bent = zs_translate(zs_sqr(x), 0.5, 0, 0);
    return zs_translate(zs_union(zs_model_at(part, y, bent, 0.25), zs_model_at(part, x, y, z)), 0, 0, 0.125);
}

static void test_model_at(void) {
    zs_model *part = model_of("param r = 0.7; param s = r/2; param n = 3;"
                              "repeat_polar(translate(sphere(s), r, 0), n) + x^3/n/100");
    zs_engine *engine = traced_engine(reusing, part), *alone = NULL;
    const zs_options options = twin_options();
    MUST(zs_engine_create(&alone, part, &options));
    zs_model_destroy(part);
    for (int i = -20; i <= 20; i++) {
        if (i == 0) MUST(zs_engine_set_parameter(engine, "r", 0.9));
        if (i == 0) MUST(zs_engine_set_parameter(alone, "r", 0.9));
        const double x = i / 9.0, y = sin(i), z = cos(i);
        const double expected =
            fmin(value_at(alone, y, (x - 0.5) * (x - 0.5), 0.25), value_at(alone, x, y, z - 0.125));
        CHECK(fabs(value_at(engine, x, y, z) - expected) < 1e-12, "point %d", i);
    }
    CHECK(zs_engine_set_parameter(engine, "n", 4) == ZS_UNSUPPORTED, "a count stays fixed");
    zs_engine_destroy(engine), zs_engine_destroy(alone);

    zs_model *model;
    CHECK(zs_model_trace(&model, reusing, NULL) == ZS_BAD_INPUT && strstr(zs_error_message(), "NULL"), "%s",
          zs_error_message());

    /* One tenth stays one tenth, which no double is. */
    part = model_of("0.1");
    MUST(zs_model_trace(&model, reusing, part));
    double lo, hi;
    zs_defined defined;
    MUST(zs_bound(model, NULL, &lo, &hi, &defined));
    CHECK(lo < 0.1 && hi == 0.1, "[%a, %a]", lo, hi);
    zs_model_destroy(model), zs_model_destroy(part);
}

int main(void) {
    need_device();
    test_twins();
    test_mistakes();
    test_parameters();
    test_model_at();
    return test_result();
}

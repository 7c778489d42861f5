/* Shapes in formula text: errors, the model's own names, and the cost of large models. */
#include "tests/geometry/read/read.h"

static void test_errors(void) {
    static const char *const cases[][2] = {
        {"box(1)", "'box' takes 3 arguments, not 1; write box(width, depth, height)"},
        {"union()", "write union(shape, ...)"},
        {"rotate(x, 1, 2, 3)", "rotate(shape, angle[, ax, ay, az]): it cannot take 4 arguments"},
        {"polygon(0, 0, 1, 0, 1, 1, 0)", "it cannot take 7 arguments"},
        {"sphere(0,5)", "decimal comma"},
        {"translate(x, [1,0,0])", "there are no lists; write translate(shape, dx, dy[, dz])"},
        {"polygon([[0, 0], [1, 0], [0, 1]])", "there are no lists; write polygon("},
        {"cylinder(1,2,3)", "not 3; write cylinder(radius, height)"},
        {"cylinder(r = 1, h = 2)", "column 10: arguments are not named; write cylinder(radius, height)"},
        {"param scale = 2; scale(sphere(1), scale)", "column 18: your own 'scale' hides scale(shape, "},
        {"sphere = sphere(1); union(sphere, sphere(2))", "column 35: your own 'sphere' hides sphere(radius)"},
        {"cube(1)", "did you mean 'box'?"},
        {"spere(1)", "did you mean 'sphere'?"},
        {"union(sphere(1),\n  cylinder(1, -2))",
         "line 2, column 3: cylinder(radius, height): height must be positive"},
        {"f(r) = 1 + sphere(r)\nf(1) + f(0)", "line 1, column 12: sphere(radius): radius must be positive"},
        {"sphere(sqrt(-1))", "radius is undefined"},
        {"sphere(1e999)", "radius may be undefined or infinite"},
        {"union(x, 1/0)", "argument 2 is undefined"},
        {"cone(1, 1, -1)", ": top_radius must not be negative"},
        {"cone(0, 1)", "radius or top_radius must be positive"},
        {"rounded_box(3, 1, 3, 0.6)", "at most half of the shortest side"},
        {"capsule_between(1, 0.1, 2, 3, 0.1, 2, 3)", "the two ends must differ"},
        {"plane(0, 0, 0, 1)", "the normal must not be zero"},
        {"mirror(x, 0, 0)", "the normal must not be zero"},
        {"rotate(x, 1, 0, 0, 0)", "the axis must not be zero"},
        {"scale(x, 1, 1, -1)", ": z_factor must be positive"},
        {"translate(1, 0, 0, sphere(1))", "shape must come first"},
        {"smooth_union(x, y, z)", "the last argument is blend"},
        {"smooth_union(x, y, -1)", "blend must not be negative"},
        {"revolve(sphere(1))", "shape must be 2D"},
        {"repeat_polar(x, 2.5)", "count must be exactly a whole number"},
        {"repeat_polar(x, 0)", "count must be"},
        {"repeat_linear(x, y, 1, 1)", "count must be"},
        {"polygon(0, 0, 1, 0, 1, z)", "vertex 3 depends on x, y or z"},
        {"polygon(0, 0, 0.1, 0.1, 0.3, 0.3)", "the vertices lie on one line"},
        {"polygon(0, 0, 0, 0, 0, 0)", "the vertices lie on one line"},
        {"polygon(0, 0, 1, 0, 0, 1, 1, 1)",
         "the edge between vertices 2 and 3 meets the one between 4 and 1"}};
    for (size_t i = 0; i < COUNT(cases); i++) check_refused(cases[i][0], NULL, ZS_BAD_INPUT, cases[i][1]);
}

static uint64_t hash_with(const char *text, const char *parameter) {
    zs_read_options options = zs_default_read_options();
    options.parameters = &parameter, options.parameter_count = 1;
    zs_model *model;
    CHECK(zs_model_parse(&model, text, strlen(text), &options) == ZS_OK, "%s", zs_error_message());
    return take_hash(model);
}

static void test_same_expressions(void) {
    static const char *const pairs[][2] = {/* A model's own names come first. */
                                           {"sphere(x, y, z) = x^2 + y^2 + z^2 - 1", "x^2 + y^2 + z^2 - 1"},
                                           {"Torus(u, v) = u - v", "x - y"},
                                           {"box(a, b) = max(a, b); box(x, y)", "max(x, y)"},
                                           {"scale = 3; offset = 1; scale(x + offset)", "3(x + 1)"},
                                           {"circle = x - 1; circle(y)", "(x - 1)y"},
                                           {"offset = 2; circle(1) + offset(x)^3", "circle(1) + 2x^3"},
                                           {"f(shell) = shell^2; f(x)", "x^2"},
                                           {"circle = hypot(x, y) - 1", "hypot(x, y) - 1"},
                                           /* Quarter turns are exact, and bring in no other axis. */
                                           {"rotate(x, 90°)", "y"},
                                           {"rotate_x(y, -pi/2)", "-z"},
                                           {"rotate_y(x, 3*pi/2)", "z"},
                                           {"rotate(x, 270*pi/180, 0, 0, -0.3)", "y"},
                                           {"rotate(z, 1)", "z"},
                                           {"repeat_polar(x, 4)", "min(x, y, -x, -y)"},
                                           {"mirror(mirror(sphere(1), 0.1, 0), 1, 0)", "sphere(1)"},
                                           {"translate(circle(1), 0, 0, 5)", "hypot(x, y) - 1"},
                                           {"twist(3, 1)", "3"}};
    for (size_t i = 0; i < COUNT(pairs); i++)
        CHECK(text_hash(pairs[i][0]) == text_hash(pairs[i][1]), "%s", pairs[i][0]);
    CHECK(hash_with("scale(x - 1)", "scale=2") == hash_with("k(x - 1)", "k=2"), "a parameter called scale");
    CHECK(hash_with("repeat_polar(x, n)", "n=4") == text_hash("repeat_polar(x, 4)"), "a count");
}

/* The graph and the work that made it, per level of nesting or per copy. */
static void check_linear(const buffer *text, uint32_t count, uint32_t most_each) {
    zs_model *model;
    MUST(zs_model_parse(&model, text->text, text->length, NULL));
    CHECK(model->graph.count < most_each * count && model->graph.shape_steps < most_each * count,
          "%.50s: %u nodes, %u steps", text->text, model->graph.count, model->graph.shape_steps);
    zs_model_destroy(model);
    free(text->text);
}

static void test_large(void) {
    enum { N = 10000 };
    static const char *const levels[][2] = {{"translate(", ", 0.001, 0.002, 0.003)"},
                                            {"union(sphere(1), translate(", ", 0.1, 0.2, 0.3))"},
                                            {"union(box(1, 2, 3), rotate(translate(", ", 0.1, 0), 0.01))"},
                                            {"scale(", ", 1.0001)"},
                                            {"twist(bend(", ", 100), 0.001)"}};
    for (size_t k = 0; k < COUNT(levels); k++) {
        buffer text = {0};
        for (int i = 0; i < N; i++) append(&text, "%s", levels[k][0]);
        append(&text, "sphere(1)");
        for (int i = 0; i < N; i++) append(&text, "%s", levels[k][1]);
        check_linear(&text, N, 150);
    }
    buffer text = {0};
    append(&text, "union(x");
    for (int i = 0; i < N; i++) append(&text, ", translate(sphere(0.1), %d.1, %d.2, %d.3)", i, i, i);
    append(&text, ")");
    check_linear(&text, N, 25);
}

static void check_too_large(buffer *text, const char *words) {
    check_refused(text->text, NULL, ZS_LIMIT, words);
    free(text->text);
    *text = (buffer){0};
}

static void test_limits(void) {
    check_refused("repeat_polar(x, 1e9)", NULL, ZS_LIMIT, "count is past the limit of 100000");
    if (test_cases(1) > 1) /* it fills the graph, which takes seconds */
        check_refused("repeat_linear(repeat_linear(sphere(1), 1e5, 1, 0), 1e5, 0, 1)", NULL, ZS_LIMIT,
                      "the model");

    /* The same copies over and over, which add no node. */
    buffer text = {0};
    append(&text, "f0(s) = repeat_linear(s, 1000, 1, 0)\n");
    for (int i = 1; i <= 20; i++) append(&text, "f%d(s) = min(f%d(s), f%d(s))\n", i, i - 1, i - 1);
    append(&text, "f20(x)");
    check_too_large(&text, "with every copy of its shapes made");

    append(&text, "polygon(0, -1");
    for (int i = 0; i < 20000; i++) append(&text, ", %d, %d", i, i % 2);
    append(&text, ")");
    check_too_large(&text, "past the limit of 20000 vertices");
}

int main(void) {
    test_errors();
    test_same_expressions();
    test_large();
    test_limits();
    return test_result();
}

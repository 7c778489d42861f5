/* Depths, normals and shadows beside their closed forms. */
#include "tests/render/render.h"

enum { WIDTH = 160, HEIGHT = 120, PIXELS = WIDTH * HEIGHT };

#define TOLERANCE 1e-3

/* The true distance from a point to the surface. */
typedef double (*distance)(const double p[3]);

static double to_sphere(const double p[3]) {
    return fabs(hypot(hypot(p[0], p[1]), p[2]) - 1);
}

static double to_torus(const double p[3]) {
    return fabs(hypot(hypot(p[0], p[1]) - 1, p[2]) - 0.25);
}

static double to_shell(const double p[3]) {
    return fabs(to_sphere(p) - 5e-6);
}

/* A step of the true distance never passes the surface. Returns the depth, infinity for a clear miss, or NaN
 * for a ray that grazes the surface on its way. */
static double true_depth(distance to, const double from[3], const double direction[3]) {
    double depth = 0, last = INFINITY;
    for (int step = 0; step < 150; step++) {
        const double p[3] = {from[0] + depth * direction[0], from[1] + depth * direction[1],
                             from[2] + depth * direction[2]};
        const double gap = to(p);
        if (gap < 1e-11) return depth;
        if (gap > last && last < TOLERANCE) break;
        if (depth > 20) return INFINITY;
        depth += gap, last = gap;
    }
    return NAN;
}

static void check_depths(const char *formula, distance to, zs_options options, double error) {
    zs_scene *stage = scene_of(formula, options);
    /* The second looks along an axis, from a corner of the tree's cells. */
    const zs_render_options views[] = {looking_from(2, -3.1, 2.2, WIDTH, HEIGHT),
                                       looking_from(0, -4, 0, WIDTH - 1, HEIGHT - 1)};
    for (int run = 0; run < 4; run++) {
        zs_render_options view = views[run / 2];
        view.method = run % 2 ? ZS_MARCH_SIGN : ZS_MARCH_WINDOW, view.tolerance = TOLERANCE,
        view.mode = ZS_RENDER_STEPS;
        const double *depths = depths_of(stage, &view);
        int hits = 0, grazing = 0;
        for (int pixel = 0; pixel < view.width * view.height; pixel++) {
            double direction[3];
            ray_of(&view, pixel, direction);
            const double truth = true_depth(to, view.eye, direction);
            hits += isfinite(truth) != 0, grazing += isnan(truth) != 0;
            CHECK(isnan(truth) || depths[pixel] == truth || fabs(depths[pixel] - truth) <= error,
                  "%s, run %d, pixel %d: %.9g for %.9g", formula, run, pixel, depths[pixel], truth);
        }
        CHECK(hits > PIXELS / 10 && grazing < hits / 20, "%s: %d hits and %d on the silhouette", formula,
              hits, grazing);
        CHECK(!zs_scene_get_info(stage)->exhausted, "%s", formula);
    }
    zs_scene_destroy(stage);
}

static void test_depths(void) {
    const char *sphere = "x^2+y^2+z^2-1", *torus = "hypot(hypot(x,y)-1,z)-0.25",
               *shell = "abs(hypot(x,y,z)-1)-5e-6";
    zs_options options = options_for("-2:2", 0);
    check_depths(sphere, to_sphere, options, TOLERANCE);
    check_depths(torus, to_torus, options, TOLERANCE);
    check_depths(shell, to_shell, options, 1.1 * TOLERANCE);
    check_depths(WITH_A_TREE("hypot(hypot(x,y)-1,z)-0.25"), to_torus, options, TOLERANCE);
    check_depths(WITH_A_TREE("abs(hypot(x,y,z)-1)-5e-6"), to_shell, options, 1.1 * TOLERANCE);
    /* Neither is a distance, or within any factor of one; and the second has no change of sign. */
    check_depths("exp(40*(x^2+y^2+z^2))-exp(40)", to_sphere, options, TOLERANCE);
    check_depths("abs(x^2+y^2+z^2-1)^3", to_sphere, options, 1.1 * TOLERANCE);
    options.rounding = ZS_ROUNDING_IGNORE;
    check_depths(torus, to_torus, options, TOLERANCE);
    options.rounding = twin_rounding(), options.forms = offered_forms(ZS_FORMS_AA),
    options.precision = ZS_PRECISION_F64;
    check_depths("r = x^2+y^2; (r+z^2+15/16)^2-4r", to_torus, options, TOLERANCE);
}

/* Intervals see a surface early, by their overestimate, but never late. */
static void test_intervals(void) {
    zs_options options = options_for("-2:2", 0);
    options.forms = ZS_FORMS_INTERVAL;
    zs_scene *stage = scene_of("x^2+y^2+z^2-1", options);
    zs_render_options view = looking_from(2, -3.1, 2.2, WIDTH, HEIGHT);
    view.tolerance = TOLERANCE;
    const double *depths = depths_of(stage, &view);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        double direction[3], p[3];
        ray_of(&view, pixel, direction);
        for (int k = 0; k < 3; k++) p[k] = view.eye[k] + depths[pixel] * direction[k];
        CHECK(!(depths[pixel] > true_depth(to_sphere, view.eye, direction)), "pixel %d", pixel);
        CHECK(isinf(depths[pixel]) || to_sphere(p) < 2 * TOLERANCE, "pixel %d", pixel);
    }
    zs_scene_destroy(stage);
}

/* From outside and from within, for either sign of f, and for a shell too thin to have an inside. */
static void test_normals(void) {
    static const char *const formulas[] = {"x^2+y^2+z^2-1", "1-x^2-y^2-z^2", "abs(hypot(x,y,z)-1)-5e-6"};
    for (size_t i = 0; i < 2 * COUNT(formulas); i++) {
        zs_scene *stage = scene_of(formulas[i / 2], options_for("-2:2", 0));
        const double side = i % 2 ? -1 : 1, scale = i % 2 ? 0.1 : 1;
        zs_render_options view = looking_from(2 * scale, -3.1 * scale, 2.2 * scale, WIDTH, HEIGHT);
        view.mode = ZS_RENDER_NORMALS, view.tolerance = TOLERANCE;
        const double *depths = depths_of(stage, &view);
        const uint8_t *pixels = last_pixels(stage);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            double direction[3];
            ray_of(&view, pixel, direction);
            const double truth = true_depth(to_sphere, view.eye, direction);
            for (int k = 0; k < 3 && !isnan(truth); k++) {
                const double expected =
                    isinf(depths[pixel]) ? 0 : 127.5 * (1 + side * (view.eye[k] + truth * direction[k]));
                CHECK(fabs(pixels[3 * pixel + k] - expected) < 0.7, "%s, pixel %d", formulas[i / 2], pixel);
            }
        }
        zs_scene_destroy(stage);
    }
}

/* A pixel is darker with shadows just where the way from it to the light is blocked, by its own object or
 * another. */
static void test_shadows(const char *torus) {
    zs_scene *stage = scene_of(torus, options_for("-2:2", 0));
    add_formula(stage, "z+0.7", "0:3,-3:3,-1:0");
    zs_render_options view = looking_from(2, -4, 5, WIDTH, HEIGHT);
    const double light[3] = {-0.8, 0, 0.6};
    memcpy(view.light, light, sizeof light);
    view.tolerance = TOLERANCE / 8, view.floor = -1, view.flags = ZS_RENDER_FLOOR_AT | ZS_RENDER_NO_SHADOWS;
    uint8_t *lit = picture_of(stage, &view);
    view.flags = ZS_RENDER_FLOOR_AT;
    const double *depths = depths_of(stage, &view);
    const uint8_t *pixels = last_pixels(stage);
    int dark = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        double direction[3], p[3];
        ray_of(&view, pixel, direction);
        for (int k = 0; k < 3; k++) p[k] = view.eye[k] + depths[pixel] * direction[k];
        if (p[2] > -0.69) continue;
        const bool on_floor = p[2] < -0.99;
        const double under = p[0] - 0.4,
                     blocked_at = true_depth(to_torus, p, light); /* where it passes the plate */
        if (isnan(blocked_at) || fabs(under) < 0.01 || fabs(under - 3) < 0.01 || fabs(fabs(p[1]) - 3) < 0.01)
            continue;
        const bool shadowed = isfinite(blocked_at) || (on_floor && under > 0 && under < 3 && fabs(p[1]) < 3);
        CHECK(shadowed ? pixels[3 * (size_t)pixel] < lit[3 * (size_t)pixel]
                       : pixels[3 * (size_t)pixel] == lit[3 * (size_t)pixel],
              "pixel %d", pixel);
        dark += shadowed;
    }
    CHECK(dark > PIXELS / 20, "%d in shadow", dark);
    free(lit);
    zs_scene_destroy(stage);
}

/* The depth of the middle pixel. */
static void test_places(void) {
    static const struct {
        const char *formula, *box;
        double eye[3], target[3], depth;
    } cases[] = {
        {"x-1", "-1:1", {4, 0.1, 0.2}, {0, 0.1, 0.2}, 3}, /* the face that the ray enters by */
        {"x+1", "-1:1", {4, 0.1, 0.2}, {0, 0.1, 0.2}, 5}, /* and leaves by */
        {"x+1.001", "-1:1", {4, 0.1, 0.2}, {0, 0.1, 0.2}, INFINITY},
        {"x-0.5", "-1:1", {0, 0, 0}, {-1, 0, 0}, INFINITY}, /* behind the eye */
        {"x^2+y^2+z^2", "-1:1", {4, 0, 0}, {0, 0, 0}, 4},   /* a point */
        {"z-sqrt(1-x^2-y^2)", "-2:2", {4, 0, 0.6}, {0, 0, 0.6}, 3.2},
        {"z-sqrt(1-x^2-y^2)", "-2:2", {4, 0, -0.6}, {0, 0, -0.6}, INFINITY}, /* past the edge of the domain */
        {"hypot(x-1e6,y-1e6,z-1e6)-0.001",
         "999999.998:1000000.002",
         {1e6, 1e6 - 0.01, 1e6},
         {1e6, 1e6, 1e6},
         0.009},
        {"hypot(x,y,z)-1e-30", "-2e-30:2e-30", {0, -5e-30, 0}, {0, 0, 0}, 4e-30},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        zs_scene *stage = scene_of(cases[i].formula, options_for(cases[i].box, 0));
        zs_render_options view = looking_from(cases[i].eye[0], cases[i].eye[1], cases[i].eye[2], 401, 401);
        memcpy(view.target, cases[i].target, sizeof view.target);
        view.mode = ZS_RENDER_STEPS;
        const double depth = depths_of(stage, &view)[401 * 401 / 2];
        CHECK(depth == cases[i].depth ||
                  fabs(depth - cases[i].depth) <= 1.5 * zs_scene_get_info(stage)->tolerance,
              "case %zu: %.9g", i, depth);
        zs_scene_destroy(stage);
    }
}

int main(void) {
    need_device();
    test_depths();
    test_intervals();
    test_normals();
    test_shadows("hypot(hypot(x,y)-1,z)-0.25");
    test_shadows(WITH_A_TREE("hypot(hypot(x,y)-1,z)-0.25"));
    test_places();
    return test_result();
}

/* The calls of zerosieve/render.h: framing, animation, samples, limits and mistakes. */
#include "tests/render/render.h"
#include "zerosieve/direct.h"

#define SPHERE "param t = 0; x^2+y^2+z^2-(1+t)^2"

static void expect(zs_status status, zs_status expected, const char *words) {
    CHECK(status == expected && strstr(zs_error_message(), words), "expected \"%s\", got %d \"%s\"", words,
          (int)status, zs_error_message());
}

/* Whatever the box and the picture's shape, the model is whole, and nearly fills one direction. It stands on
 * the floor. */
static void test_framing(void) {
    static const char *const boxes[] = {NULL, "-3:7", "-900:1000", "-1e7:1e7"};
    for (size_t i = 0; i < COUNT(boxes); i++) {
        zs_scene *stage = scene_of("x^2+(y-2)^2+z^2-1", options_for(boxes[i], 0));
        zs_render_options view = zs_default_render_options();
        view.width = i == 1 ? 60 : 120, view.height = 90;
        zs_render_options framed = view;
        MUST(zs_scene_frame(stage, &framed));
        CHECK(framed.floor < -1 && framed.floor > -1.02, "the floor is at %g", framed.floor);
        view.flags = ZS_RENDER_NO_FLOOR;
        const double *depths = depths_of(stage, &view);
        int lo[2] = {view.width, view.height}, hi[2] = {0, 0};
        for (int pixel = 0; pixel < view.width * view.height; pixel++)
            for (int k = 0; k < 2 && isfinite(depths[pixel]); k++) {
                const int place = k ? pixel / view.width : pixel % view.width;
                lo[k] = place < lo[k] ? place : lo[k], hi[k] = place > hi[k] ? place : hi[k];
            }
        CHECK(lo[0] > 0 && lo[1] > 0 && hi[0] < view.width - 1 && hi[1] < view.height - 1, "box %zu cuts it",
              i);
        CHECK(hi[0] - lo[0] > 0.75 * view.width || hi[1] - lo[1] > 0.75 * view.height,
              "box %zu leaves it small", i);
        zs_scene_destroy(stage);
    }
}

static void test_floor_follows_parameters(void) {
    zs_scene *stage = scene_of("param h = 1; hypot(x,y,z-h)-0.5", options_for("-2:2", 0));
    zs_render_options view = looking_from(0, -6, 2, 40, 30);
    view.flags = 0;
    MUST(zs_scene_render(stage, &view));
    MUST(zs_scene_set_parameter(stage, "h", -1));
    MUST(zs_scene_render(stage, &view));
    CHECK(zs_scene_get_info(stage)->hits > 30, "the floor hides it");
    zs_scene_destroy(stage);
}

static void test_animation(const char *formula) {
    zs_scene *stage = scene_of(formula, options_for("-2:2", 0));
    zs_render_options view = looking_from(0, -5, 0, 33, 33);
    view.tolerance = 1e-3;
    uint8_t *first = picture_of(stage, &view);
    for (int frame = 1; frame < 4; frame++) {
        MUST(zs_scene_set_parameter(stage, "t", 0.2 * frame));
        const double depth = depths_of(stage, &view)[33 * 33 / 2];
        CHECK(fabs(depth - (4 - 0.2 * frame)) < 1e-3, "frame %d: %g", frame, depth);
    }
    /* With no surface in the box, and then back. */
    MUST(zs_scene_set_parameter(stage, "t", 50));
    CHECK(isinf(depths_of(stage, &view)[33 * 33 / 2]) && !zs_scene_get_info(stage)->hits, "a hit on nothing");
    MUST(zs_scene_set_parameter(stage, "t", 0));
    MUST(zs_scene_render(stage, &view));
    CHECK(!pixels_apart(first, last_pixels(stage), &view, 0), "earlier pictures left a trace");
    free(first);
    zs_scene_destroy(stage);
}

/* Samples give an edge the share of its pixel, and come to the same at once or one by one. */
static void test_samples(void) {
    zs_scene *stage = scene_of("y", options_for("-9:0.025,-1:1,-9:9", 0));
    zs_render_options view = looking_from(0, -5, 0, 2, 1);
    view.degrees = 2 * atan(0.01) * 180 / M_PI, view.mode = ZS_RENDER_NORMALS, view.samples = 400;
    uint8_t *at_once = picture_of(stage, &view);
    CHECK(at_once[0] == 128 && fabs(pow(at_once[3] / 127.5, 2) - 0.25) < 0.02, "%d and %d", at_once[0],
          at_once[3]);
    view.samples = 100;
    for (int i = 0; i < 4; i++, view.flags |= ZS_RENDER_ACCUMULATE) MUST(zs_scene_render(stage, &view));
    CHECK(zs_scene_get_info(stage)->samples == 400 && !pixels_apart(at_once, last_pixels(stage), &view, 0),
          "one by one");
    view.width = 3;
    MUST(zs_scene_render(stage, &view));
    CHECK(zs_scene_get_info(stage)->samples == 100, "samples of another size were kept");
    free(at_once);
    zs_scene_destroy(stage);
}

static void test_exhaustion(void) {
    zs_scene *stage = scene_of(SPHERE, options_for("-2:2", 0));
    zs_render_options view = looking_from(0, -5, 0, 40, 40);
    view.flags |= ZS_RENDER_NO_SHADOWS, view.tolerance = 1e-4;
    uint8_t *right = picture_of(stage, &view);
    view.most_steps = 4;
    MUST(zs_scene_render(stage, &view));
    const uint8_t *pixels = last_pixels(stage);
    uint64_t magenta = 0;
    for (int i = 0; i < 3 * 40 * 40; i += 3) {
        const bool marked = pixels[i] == 255 && pixels[i + 1] == 0 && pixels[i + 2] == 255;
        CHECK(marked || memcmp(pixels + i, right + i, 3) == 0, "pixel %d is wrong, and not marked", i / 3);
        magenta += marked;
    }
    CHECK(magenta > 100 && magenta == zs_scene_get_info(stage)->exhausted, "%d marked", (int)magenta);
    free(right);
    zs_scene_destroy(stage);
}

static void test_colours(void) {
    zs_scene *stage = scene_of("colour: 0, 1, 0; hypot(x+1,y,z)-0.8", options_for(NULL, 0));
    zs_model *model = model_of("colour: 0x00ff00; hypot(x-1,y,z)-0.8");
    zs_object_options object = zs_default_object_options();
    object.colour = 0x0000ff;
    MUST(zs_scene_add(stage, model, &object));
    zs_render_options view = looking_from(0, -6, 0, 2, 1);
    view.degrees = 19;
    MUST(zs_scene_render(stage, &view));
    const uint8_t *p = last_pixels(stage);
    CHECK(p[1] > 100 && p[2] < 60 && p[4] < 60 && p[5] > 100, "%d %d, and %d %d", p[1], p[2], p[4], p[5]);
    zs_model_destroy(model);
    zs_scene_destroy(stage);
}

static bool stop_halfway(const zs_progress *progress, void *user) {
    CHECK(progress->done <= progress->total, "past the end");
    return !*(bool *)user || progress->level >= 0 || progress->done < progress->total / 2;
}

static void test_failures_leave_it_usable(void) {
    bool stops = false;
    zs_options options = options_for("-2:2", 0);
    options.progress = stop_halfway, options.progress_user = &stops, options.memory = 20 << 20;
    zs_scene *stage = scene_of(WITH_A_TREE("sphere(1)"), options);
    zs_render_options view = looking_from(0, -5, 0, 100, 100), large = view;
    view.samples = 4, large.width = large.height = 4000;
    uint8_t *right = picture_of(stage, &view);
    const zs_picture *picture = NULL;
    stops = true;
    expect(zs_scene_render(stage, &view), ZS_CANCELLED, "cancelled");
    expect(zs_scene_picture(stage, &picture), ZS_BAD_INPUT, "no picture");
    stops = false;
    expect(zs_scene_render(stage, &large), ZS_LIMIT, "memory cap");
    MUST(zs_scene_render(stage, &view));
    CHECK(!pixels_apart(right, last_pixels(stage), &view, 0), "a failure left a trace");
    free(right);
    zs_scene_destroy(stage);
}

static svna_f32_af1 plane(svna_f32_af1 x, svna_f32_af1 y, svna_f32_af1 z, void *user) {
    return (void)y, (void)z, (void)user, x;
}

static void test_mistakes(void) {
    zs_scene *stage = NULL;
    zs_options options = options_for(NULL, 0);
    options.precision = ZS_PRECISION_F32;
    MUST(zs_scene_create(&stage, &options));
    expect(zs_scene_render(stage, NULL), ZS_BAD_INPUT, "no objects");
    CHECK(!zs_scene_get_info(stage), "figures of no picture");
    zs_model *model = model_of("x+y"), *direct_model = NULL;
    zs_direct direct = zs_default_direct();
    direct.f32_af1 = plane;
    MUST(zs_model_direct(&direct_model, &direct));
    zs_object_options object = zs_default_object_options();
    expect(zs_scene_add(stage, model, NULL), ZS_LIMIT, "no box was found");
    expect(zs_scene_add(stage, direct_model, NULL), ZS_UNSUPPORTED, "direct callback");
    object.box = "1:1+1e-14";
    expect(zs_scene_add(stage, model, &object), ZS_LIMIT, "to be ray traced");
    object.box = "0:1", object.colour = 0x1000000;
    expect(zs_scene_add(stage, model, &object), ZS_BAD_INPUT, "colour");
    add_formula(stage, SPHERE, "-2:2");
    expect(zs_scene_set_parameter(stage, "r", 1), ZS_BAD_INPUT, "no object of the scene has a parameter 'r'");
    expect(zs_scene_set_parameter(stage, "t", NAN), ZS_BAD_INPUT, "not finite");
#define WITH(change, status, words)                                                                          \
    do {                                                                                                     \
        zs_render_options view = looking_from(0, -5, 0, 8, 8);                                               \
        view.change;                                                                                         \
        expect(zs_scene_render(stage, &view), status, words);                                                \
    } while (0)
    WITH(width = 0, ZS_BAD_INPUT, "pixels a side");
    WITH(height = 20000, ZS_BAD_INPUT, "pixels a side");
    WITH(samples = 0, ZS_BAD_INPUT, "samples");
    WITH(mode = (zs_render_mode)3, ZS_BAD_INPUT, "mode");
    WITH(flags = 1024, ZS_BAD_INPUT, "flags");
    WITH(eye[0] = NAN, ZS_BAD_INPUT, "finite");
    WITH(up[2] = 0, ZS_BAD_INPUT, "up is zero");
    WITH(degrees = 180, ZS_BAD_INPUT, "angle of view");
    WITH(tolerance = -1, ZS_BAD_INPUT, "tolerance");
    WITH(tolerance = 1e-9, ZS_LIMIT, "too fine for this box in f32");
    WITH(initialised = 0, ZS_BAD_INPUT, "zs_render_options");
    zs_model_destroy(model), zs_model_destroy(direct_model);
    zs_scene_destroy(stage), zs_scene_destroy(NULL);
}

int main(void) {
    need_device();
    test_framing();
    test_floor_follows_parameters();
    test_animation(SPHERE);
    test_animation("param t = 0;" WITH_A_TREE("sphere(1+t)"));
    test_samples();
    test_exhaustion();
    test_colours();
    test_failures_leave_it_usable();
    test_mistakes();
    return test_result();
}

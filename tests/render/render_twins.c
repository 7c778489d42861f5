/* One scene gives one picture: to the byte in emulated rounding, on any device, instruction set and number of
 * threads; and but for a few pixels on edges by either method, in any arithmetic, and with or without
 * pruning. */
#include "engine/kernels/lattice.h"
#include "tests/render/render.h"

static const char *const objects[][2] = {
    {"max(abs(sin(5x)*cos(5y)+sin(5y)*cos(5z)+sin(5z)*cos(5x))-0.4, hypot(x,y,z)-1)", "-1:1"},
    {"u = 4(x-2); v = 4y; w = 4z; r = u^2+v^2+w^2; r^2+8u*v*w-10r+20", "1:3,-1:1,-1:1"},
    {"translate(repeat_polar(translate(difference(box(0.3,0.2,0.9), sphere(0.2)), 0.7,0,0), 11), -2,0,0)",
     "-3:-1,-1:1,-1:1"},
};

static zs_render_options usual_view(void) {
    zs_render_options view = looking_from(1.5, -6, 3, 240, 120);
    view.floor = -1, view.flags = ZS_RENDER_FLOOR_AT, view.tolerance = 1e-3;
    return view;
}

static uint8_t *picture_with(zs_options options, const zs_render_options *view) {
    zs_scene *stage = NULL;
    MUST(zs_scene_create(&stage, &options));
    for (size_t i = 0; i < COUNT(objects); i++) add_formula(stage, objects[i][0], objects[i][1]);
    uint8_t *pixels = picture_of(stage, view);
    zs_scene_destroy(stage);
    return pixels;
}

static uint64_t digest_with(zs_options options) {
    uint64_t digest = 0;
    zs_render_options view = usual_view();
    view.width /= 2, view.height /= 2, view.samples = 2;
    for (int mode = ZS_RENDER_SHADED; mode <= ZS_RENDER_STEPS; mode += 2) {
        view.mode = (zs_render_mode)mode;
        uint8_t *pixels = picture_with(options, &view);
        for (int i = 0; i < 3 * view.width * view.height; i++) digest = zs_cell_mix(digest + pixels[i]);
        free(pixels);
    }
    return digest;
}

static void test_same_bytes(void) {
    /* As an NVIDIA GPU of architecture sm_90 gives it. A change to an enclosure or to the shading changes it.
     */
    uint64_t pinned = 0x79b283426e645f42u;
    zs_options options = options_for(NULL, 0);
    options.rounding = twin_rounding();
    if (exact_twin() != ZS_DEVICE_CPU) pinned = digest_with(options);
    static const char *const sets[] = {"", "portable", "avx2"}, *const layouts[] = {"", "interpreted"};
    const bool gpu = on_gpu();
    const char *variable = gpu ? "ZEROSIEVE_LAYOUT" : "ZEROSIEVE_SIMD";
    for (int i = 0; i < (gpu ? 2 : 3); i++) {
        setenv(variable, gpu ? layouts[i] : sets[i], 1);
        if (!has_instruction_set()) continue;
        options.threads = 1 + 2 * i;
        const uint64_t digest = digest_with(options);
        CHECK(digest == pinned, "variant %d: now 0x%016llxu", i, (unsigned long long)digest);
    }
    unsetenv(variable);
    setenv("ZEROSIEVE_TUNED", "0", 1);
    CHECK(digest_with(options) == pinned, "portable kernels");
    unsetenv("ZEROSIEVE_TUNED");
}

static void compare(const char *variant, const uint8_t *right, zs_options options,
                    const zs_render_options *view) {
    uint8_t *pixels = picture_with(options, view);
    const int apart = pixels_apart(pixels, right, view, 2);
    printf("%s: %d pixels of %d differ by more than 2 levels\n", variant, apart, view->width * view->height);
    CHECK(apart <= view->width * view->height / 500, "%s", variant);
    free(pixels);
}

static void test_same_picture(void) {
    zs_render_options view = usual_view();
    const zs_options usual = options_for(NULL, 0);
    zs_options options = usual;
    uint8_t *right = picture_with(options, &view);
    options.device = ZS_DEVICE_CPU;
    compare("on the CPU", right, options, &view);
    options = usual, options.flags = ZS_NO_PRUNING;
    compare("unpruned", right, options, &view);
    options = usual, options.forms = ZS_FORMS_AA;
    if (offered_forms(ZS_FORMS_AA) == ZS_FORMS_AA) compare("AA", right, options, &view);
    options = usual, options.rounding = ZS_ROUNDING_IGNORE;
    compare("rounding ignored", right, options, &view);
    options = usual, options.precision = ZS_PRECISION_F64;
    compare("f64", right, options, &view);
    view.method = ZS_MARCH_SIGN;
    compare("the sign test", right, usual, &view);
    free(right);
}

int main(void) {
    need_device();
    test_same_bytes();
    test_same_picture();
    return test_result();
}

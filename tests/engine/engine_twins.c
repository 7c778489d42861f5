/* In emulated rounding the cells and the mesh are the same to the byte, whatever runs the model: any number
 * of threads, any instruction set, and each layout and launch shape on the GPU. Vulkan gives them in
 * its native rounding, except where subnormals decide. */
#include <fenv.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "engine/backend/cuda/tuning.h"
#include "tests/meshing/mesh_check.h"
#include "tests/support/every_operation.h"

typedef struct outcome {
    uint64_t digest, mesh;
} outcome;

/* As an NVIDIA GPU of architecture sm_90 gave them. A change to an enclosure changes them: run this test on a
 * GPU, which then prints the new rows. */
static const struct {
    const char *name;
    outcome recorded;
} pinned[] = {
#include "tests/engine/engine_twins_pinned.inl"
};

/* Returns false if this processor lacks the instruction set that the environment names. */
static bool run(const zs_model *model, zs_options options, outcome *out) {
    if (!has_instruction_set()) return false;
    zs_engine *engine = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    *out = (outcome){digest_of(engine), 0};
    if (zs_engine_get_info(engine)->dimension == 3) {
        zs_mesh *mesh = NULL;
        MUST(zs_mesh_create(&mesh, engine, NULL));
        out->mesh = mesh_hash(mesh);
        zs_mesh_destroy(mesh);
    }
    zs_engine_destroy(engine);
    return true;
}

static void compare(const char *name, const char *variant, const zs_model *model, zs_options options,
                    outcome right) {
    outcome got;
    if (run(model, options, &got))
        CHECK(got.digest == right.digest && got.mesh == right.mesh, "%s, %s: other %s", name, variant,
              got.digest == right.digest ? "mesh" : "cells");
}

static void compare_in_hostile_environment(const char *name, const zs_model *model, zs_options options,
                                           outcome right) {
    fenv_t before;
    fegetenv(&before);
    fesetround(FE_UPWARD);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040u);
#endif
    compare(name, "rounding upward and flushing to zero", model, options, right);
    CHECK(fegetround() == FE_UPWARD, "the caller's rounding mode was changed");
#ifdef __SSE2__
    CHECK((_mm_getcsr() & 0xe040u) == 0xc040u, "the caller's flush-to-zero was changed");
#endif
    fesetenv(&before);
}

static void compare_shapes(const char *name, const zs_model *model, zs_options options, outcome right) {
    for (char shape[] = "0"; *shape < '0' + ZS_MOST_SHAPES; ++*shape) {
        setenv("ZEROSIEVE_SHAPE", shape, 1);
        compare(name, "in each launch shape", model, options, right);
    }
    unsetenv("ZEROSIEVE_SHAPE");
}

/* Only lists of millions fill a GPU's longest tiles. */
static void check_long_lists(const char *name, int level) {
    if (!takes_next_step()) return;
    const scene s = scene_named(name);
    zs_model *model = model_of(s.text);
    zs_options options = options_for(s.box, level);
    options.rounding = twin_rounding(), options.device = ZS_DEVICE_CPU;
    outcome right;
    if (!run(model, options, &right)) exit(1);
    options.device = tested_device();
    /* Vulkan's bounds are a little wider, so among millions of cells it keeps a few more. */
    outcome got;
    if (on_cuda())
        compare_shapes(name, model, options, right);
    else if (run(model, options, &got))
        CHECK(got.mesh == right.mesh && (on_vulkan() || got.digest == right.digest), "%s, in long lists",
              name);
    zs_model_destroy(model);
}

static void check_pinned(const char *name, outcome got) {
    size_t i = 0;
    while (i + 1 < COUNT(pinned) && strcmp(pinned[i].name, name) != 0) i++;
    CHECK(pinned[i].recorded.digest == got.digest && pinned[i].recorded.mesh == got.mesh,
          "now\n{\"%s\", {0x%016llxu, 0x%016llxu}},", name, (unsigned long long)got.digest,
          (unsigned long long)got.mesh);
}

static void check_twins(const char *name, const char *formula, zs_options options) {
    if (offered_forms(options.forms) != options.forms || !takes_next_step()) return;
    zs_model *model = model_of(formula);
    const zs_device device = options.device;
    options.rounding = twin_rounding(), options.threads = 1;
    outcome right;
    if (!run(model, options, &right)) exit(1);
    if (!on_vulkan() || strcmp(name, "subnormals") != 0) {
        check_pinned(name, right);
        options.device = ZS_DEVICE_CPU;
        compare(name, "on the CPU", model, options, right);
    }
    options.device = device, options.threads = 5;
    static const char *const sets[] = {"portable", "avx2", "avx512"}, *const layouts[] = {"", "point",
                                                                                          "interpreted"};
    const char *variable = on_gpu() ? "ZEROSIEVE_LAYOUT" : "ZEROSIEVE_SIMD";
    /* A long tape takes too long to compile in another layout. */
    for (int i = 0; i < (on_gpu() && zs_model_operations(model) > 100 ? 0 : 3); i++) {
        setenv(variable, on_gpu() ? layouts[i] : sets[i], 1);
        compare(name, getenv(variable), model, options, right);
    }
    unsetenv(variable);
    setenv("ZEROSIEVE_TUNED", "0", 1);
    if (!on_gpu() || zs_model_operations(model) < 30)
        compare(name, "portable kernels", model, options, right);
    unsetenv("ZEROSIEVE_TUNED");
    if (on_cuda()) compare_shapes(name, model, options, right);
    compare_in_hostile_environment(name, model, options, right);
    zs_model_destroy(model);
}

int main(void) {
    need_device();
    static const char *const names[] = {"sphere", "torus", "quartic", "tangle", "gyroid", "curve"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const scene s = scene_named(names[i]);
        check_twins(names[i], s.text, options_for(s.box, i == 5 ? 18 : 6));
    }
    if (on_gpu()) check_long_lists("tangle", 11), check_long_lists("curve", 22);
    const scene quartic = scene_named("quartic");
    zs_options options = options_for(quartic.box, 6);
    options.forms = ZS_FORMS_AA;
    check_twins("quartic in AA", quartic.text, options);
    options = options_for("-1.1:2", 5);
    check_twins("every operation", every_operation(), options);
    options.precision = ZS_PRECISION_F64, options.forms = ZS_FORMS_AA;
    check_twins("every operation in f64 AA", every_operation(), options);
    options.precision = ZS_PRECISION_F32, options.forms = ZS_FORMS_INTERVAL, options.cell_size = 0.13,
    options.box = "-1:2,0:1,-1:1";
    check_twins("every operation on intervals", every_operation(), options);
    check_twins(
        "pruned",
        "repeat_polar(translate(difference(rounded_box(0.3, 0.2, 0.5, 0.05), sphere(0.17)), 0.7, 0, 0), 11)",
        options_for("-0.8:0.9", 8));
    options = options_for("-2e-22:2e-22", 5), options.precision = ZS_PRECISION_F32;
    check_twins("subnormals", "x*x+y*y+z*z+x*y-1e-44", options);
    return test_result();
}

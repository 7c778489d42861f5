/* What the tests of the engine and the mesher share. */
#ifndef ZS_TESTS_SUPPORT_SUPPORT_H
#define ZS_TESTS_SUPPORT_SUPPORT_H

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "engine/backend/backend.h"
#include "tests/support/check.h"
#include "zerosieve/zerosieve.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline zs_device tested_device(void) {
    const char *name = getenv("ZS_TEST_DEVICE");
    if (!name || !*name || strcmp(name, "cpu") == 0) return ZS_DEVICE_CPU;
    if (strcmp(name, "cuda") == 0) return ZS_DEVICE_CUDA;
    if (strcmp(name, "vulkan") == 0) return ZS_DEVICE_VULKAN;
    printf("ZS_TEST_DEVICE must be cpu, cuda or vulkan\n");
    exit(1);
}

static inline bool on_gpu(void) {
    return tested_device() != ZS_DEVICE_CPU;
}

static inline bool on_cuda(void) {
    return tested_device() == ZS_DEVICE_CUDA;
}

static inline bool on_vulkan(void) {
    return tested_device() == ZS_DEVICE_VULKAN;
}

/* Whether the device under test is Vulkan's, and has no GPU that `auto` would take. */
static inline bool on_software(void) {
    const zs_options options = zs_default_options();
    return on_vulkan() && !zs_vulkan_suits(&options);
}

/* The rounding in which the device under test is compared with the CPU. Vulkan has only its native one, which
 * differs from the CPU's in last bits. Those seldom decide a cell or a sign, and none in the seeded cases. */
static inline zs_rounding twin_rounding(void) {
    return on_vulkan() ? ZS_ROUNDING_NATIVE : ZS_ROUNDING_EMULATED;
}

/* The device whose every bit the device under test must give in that rounding. */
static inline zs_device exact_twin(void) {
    return on_vulkan() ? ZS_DEVICE_VULKAN : ZS_DEVICE_CPU;
}

/* Returns those forms, or the nearest that the device under test offers. */
static inline zs_forms offered_forms(zs_forms forms) {
    return on_vulkan() && forms == ZS_FORMS_AA ? ZS_FORMS_AF1 : forms;
}

static inline zs_model *model_of(const char *formula) {
    zs_model *model = NULL;
    MUST(zs_model_parse(&model, formula, strlen(formula), NULL));
    return model;
}

/* A model from the folder ZS_SHARED_MODELS, or NULL if there is no such file. A file that is there must load.
 */
static inline zs_model *shared_model(const char *name) {
    char path[4096];
    const char *folder = getenv("ZS_SHARED_MODELS");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : ".", name);
    if (access(path, F_OK) != 0) {
        printf("left out: there is no %s\n", path);
        return NULL;
    }
    zs_model *model = NULL;
    MUST(zs_model_load(&model, path, NULL));
    return model;
}

/* On the device under test. */
static inline zs_options options_for(const char *box, int level) {
    zs_options options = zs_default_options();
    options.box = box, options.level = level;
    options.device = tested_device();
    return options;
}

static inline zs_engine *engine_of(const char *formula, zs_options options) {
    zs_model *model = model_of(formula);
    zs_engine *engine = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    zs_model_destroy(model);
    return engine;
}

/* Ends the test if it is for a GPU and there is none. A software device takes too long, unless it is asked
 * for.
 */
static inline void need_device(void) {
    if (on_software() && !test_setting("ZS_TEST_SOFTWARE", 0))
        exit_without_gpu("there is no Vulkan GPU, and ZS_TEST_SOFTWARE=1 does not allow a software device");
    zs_model *model = model_of("x");
    const zs_options options = options_for("0:1", 0);
    zs_engine *engine = NULL;
    const zs_status status = zs_engine_create(&engine, model, &options);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    if (status == ZS_NO_DEVICE) (on_software() ? exit_without_vulkan : exit_without_gpu)(zs_error_message());
    MUST(status);
}

/* Whether this build and this processor have the instruction set that ZEROSIEVE_SIMD names, if it names one.
 */
static inline bool has_instruction_set(void) {
    zs_model *model = model_of("x");
    zs_options options = options_for("0:1", 0);
    options.device = ZS_DEVICE_CPU;
    zs_engine *engine = NULL;
    const zs_status status = zs_engine_create(&engine, model, &options);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    if (status == ZS_BAD_INPUT && strstr(zs_error_message(), "ZEROSIEVE_SIMD")) return false;
    MUST(status);
    return true;
}

static inline uint64_t cells_at(zs_engine *engine, int level) {
    MUST(zs_engine_descend(engine, level));
    return zs_engine_level_stats(engine, zs_engine_get_info(engine)->level)->cells;
}

static inline uint64_t digest_of(zs_engine *engine) {
    uint64_t digest = 0;
    MUST(zs_engine_descend(engine, ZS_TARGET_LEVEL));
    MUST(zs_engine_digest(engine, &digest));
    return digest;
}

/* Written bit by bit, to owe nothing to the library's. */
static inline zs_cell key_of(const uint64_t index[3], int dimension) {
    zs_cell key = 0;
    for (int bit = 0; bit < 64; bit++) key |= (index[bit % dimension] >> (bit / dimension) & 1) << bit;
    return key;
}

static inline bool list_has(const zs_cell *cells, uint64_t count, zs_cell key) {
    while (count > 1) {
        const uint64_t half = count / 2;
        if (cells[half] <= key)
            cells += half, count -= half;
        else
            count = half;
    }
    return count && *cells == key;
}

static inline const char *scenes_folder(void) {
    const char *folder = getenv("ZS_SCENES");
    return folder ? folder : "demos/scenes";
}

/* A file of demos/scenes. The answers that it does not give are NaN. */
typedef struct scene {
    char text[2048], box[64];
    double volume, euler, parts;
} scene;

static inline double scene_number(const scene *s, const char *label) {
    const char *at = strstr(s->text, label);
    return at ? strtod(at + strlen(label), NULL) : NAN;
}

static inline scene scene_named(const char *name) {
    scene s = {0};
    char path[1024];
    snprintf(path, sizeof path, "%s/%s.zs", scenes_folder(), name);
    FILE *file = fopen(path, "r");
    if (!file) printf("cannot read %s\n", path), exit(1);
    s.text[fread(s.text, 1, sizeof s.text - 1, file)] = '\0';
    fclose(file);
    const char *box = strstr(s.text, "\nbox: ");
    if (!box || sscanf(box, " box: %63s", s.box) != 1) printf("%s has no box\n", path), exit(1);
    s.volume = scene_number(&s, "# volume:"), s.euler = scene_number(&s, "# euler:"),
    s.parts = scene_number(&s, "# parts:");
    return s;
}

#endif

/* Which mesher a mesh or a contour gets, and with what tolerance, from the options and from the model. */
#include "engine/engine.h"
#include "tests/meshing/features.h"

#define BLOCK "box(2, 4, 4)"    /* Its diagonal is 6. */
#define SHEET "rectangle(3, 4)" /* Its diagonal is 5. */
#define UNSET ZS_UNSET_LEVEL

/* A tolerance of 0 in `expected` stands for a uniform mesh at `uniform_level`. */
static const struct choice_case {
    const char *declarations;
    int level;
    double cell_size;
    zs_mesh_options mesh;
    double expected;
    int uniform_level;
} cases[] = {
    {"", UNSET, .expected = 6. / 4000},
    {"", 3, .uniform_level = 3},
    {"", UNSET, 1, .uniform_level = 3},
    {"", UNSET, .mesh = {.plain = true}, .uniform_level = 7},
    {"", 3, .mesh = {.tolerance = 0.25}, .expected = 0.25},
    {"", 3, .mesh = {.simplify = 0.25}, .expected = 0.25},
    {"", 3, .mesh = {.plain = true, .simplify = 0.25}, .expected = 0.25},
    {"", 3, .mesh = {.flags = ZS_MESH_SHARP}, .expected = 1. / 20},
    {"", UNSET, 0.5, .mesh = {.flags = ZS_MESH_SHARP}, .expected = 0.5 / 20},
    {"", 3, .mesh = {.flags = ZS_MESH_SHARP, .simplify = 0.25}, .expected = 0.25},
    {"", 3, .mesh = {.flags = ZS_MESH_SHARP, .tolerance = 0.25}, .expected = 0.25},
    {"", UNSET, .mesh = {.flags = ZS_MESH_SHARP}, .expected = 6. / 4000},
    {"", 3, .mesh = {.flags = ZS_MESH_AUTO_LEVEL}, .expected = 6. / 4000},
    {"level: 4;", UNSET, .uniform_level = 4},
    {"cell: 1;", UNSET, .mesh = {.flags = ZS_MESH_SHARP}, .expected = 1. / 20},
    {"cell: 1;", UNSET, .mesh = {.flags = ZS_MESH_AUTO_LEVEL}, .expected = 6. / 4000},
    {"level: 4;", UNSET, .mesh = {.tolerance = 0.25}, .expected = 0.25},
    {"tolerance: 1/8;", UNSET, .expected = 0.125},
    {"tolerance: 1/8;", UNSET, .mesh = {.tolerance = 0.25}, .expected = 0.25},
    {"tolerance: 1/8;", 3, .uniform_level = 3},
    {"tolerance: 1/8;", 3, .mesh = {.flags = ZS_MESH_SHARP}, .expected = 1. / 20},
    {"tolerance: 1/8; level: 4;", UNSET, .expected = 0.125},
    {"tolerance: 1/8; level: 4;", UNSET, .mesh = {.flags = ZS_MESH_SHARP}, .expected = 0.125},
    {"tolerance: 1/8; level: 4;", UNSET, .mesh = {.plain = true}, .uniform_level = 4},
    {"tolerance: 1/8; level: 4;", 3, .uniform_level = 3},
    {"tolerance = 1/8; level: 4;", UNSET, .uniform_level = 4},
};

static zs_engine *engine_for(const struct choice_case *c, const char *shape) {
    char text[128];
    snprintf(text, sizeof text, "box: -4:4; %s %s", c->declarations, shape);
    zs_model *model = model_of(text);
    zs_options options = zs_default_options_for(model);
    if (c->level != UNSET || c->cell_size) options.level = c->level, options.cell_size = c->cell_size;
    const bool adaptive = zs_mesh_prepare_options(&options, model, &c->mesh);
    CHECK(adaptive == (c->expected > 0) && options.device == (adaptive ? ZS_DEVICE_CPU : ZS_DEVICE_AUTO),
          "%s", text);
    if (on_gpu()) options.device = tested_device();
    zs_engine *engine = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    zs_model_destroy(model);
    return engine;
}

/* The default goes by a box that is found around the solid, which may be a little loose. */
static bool is_about(double tolerance, double expected) {
    return expected < 0.01 ? fabs(tolerance - expected) <= expected / 8 : tolerance == expected;
}

static void test_mesh(const struct choice_case *c) {
    zs_engine *engine = engine_for(c, BLOCK);
    zs_mesh_options options = c->mesh;
    options.initialised = ZS_INITIALISED;
    specimen s = specimen_of(engine, options);
    CHECK(is_about(s.info.tolerance, c->expected) && !s.info.tolerance_loosened, "case %td: tolerance %g",
          c - cases, s.info.tolerance);
    CHECK(c->expected ? s.info.triangles == 12 && s.info.tolerance_proven : s.info.level == c->uniform_level,
          "case %td: level %d, %d triangles", c - cases, s.info.level, (int)s.info.triangles);
    release(&s);
    zs_engine_destroy(engine);
}

static void test_contour(const struct choice_case *c) {
    zs_engine *engine = engine_for(c, SHEET);
    zs_contour_options options = zs_default_contour_options();
    options.tolerance = c->mesh.tolerance;
    zs_contour *contour = NULL;
    MUST(zs_contour_create(&contour, engine, &options));
    const zs_contour_info *info = zs_contour_get_info(contour);
    CHECK(is_about(info->tolerance, c->expected == 6. / 4000 ? 5. / 4000 : c->expected),
          "case %td: tolerance %g", c - cases, info->tolerance);
    CHECK(c->expected ? info->vertices == 4 && info->tolerance_proven && info->parts == 1 && !info->voids
                      : info->level == c->uniform_level,
          "case %td: level %d, %d vertices", c - cases, info->level, (int)info->vertices);
    zs_contour_destroy(contour);
    zs_engine_destroy(engine);
}

static void test_no_options_at_all(void) {
    zs_model *model = model_of(BLOCK);
    zs_engine *engine = NULL;
    zs_mesh *mesh = NULL;
    MUST(zs_engine_create(&engine, model, NULL));
    MUST(zs_mesh_create(&mesh, engine, NULL));
    CHECK(zs_mesh_get_info(mesh)->triangles == 12, "the mesh is not adaptive");
    MUST(zs_engine_descend(engine, ZS_TARGET_LEVEL));
    CHECK(zs_engine_get_info(engine)->level == 7, "other work is at level 7");
    zs_mesh_destroy(mesh), zs_engine_destroy(engine), zs_model_destroy(model);
}

/* The plan is asked directly, so that this needs no GPU. */
static void test_no_gpu_is_started_without_a_level(void) {
    zs_model *model = model_of("sin(x y z)");
    zs_options options = zs_default_options();
    const zs_grid deep = {.dimension = 3, .level = 21};
    CHECK(!zs_plan_wants_gpu(model, &deep, &options), "with no level");
    options.level = 21;
    CHECK(zs_plan_wants_gpu(model, &deep, &options), "with a level");
    options = zs_default_options();
    options.cuda_stream = &options;
    CHECK(zs_mesh_prepare_options(&options, model, NULL) && options.device == ZS_DEVICE_AUTO,
          "a stream keeps the GPU");
    zs_model_destroy(model);
}

static void test_refusals(void) {
    static const struct {
        zs_mesh_options options;
        const char *cause;
    } bad[] = {
        {{ZS_INITIALISED, .simplify = -1}, "simplify must be"},
        {{ZS_INITIALISED, .simplify = NAN}, "simplify must be"},
        {{ZS_INITIALISED, .simplify = INFINITY}, "simplify must be"},
        {{ZS_INITIALISED, .simplify = 1, .tolerance = 1}, "not both"},
        {{ZS_INITIALISED, .plain = true, .flags = ZS_MESH_SHARP}, "plain"},
        {{ZS_INITIALISED, .plain = true, .flags = ZS_MESH_AUTO_LEVEL}, "plain"},
        {{ZS_INITIALISED, .flags = (uint64_t)1 << 40}, "flags"},
    };
    zs_engine *engine = solid_engine(BLOCK, "-4:4", 3);
    for (size_t i = 0; i < COUNT(bad); i++) {
        zs_mesh *mesh = NULL;
        CHECK(zs_mesh_create(&mesh, engine, &bad[i].options) == ZS_BAD_INPUT && !mesh &&
                  strstr(zs_error_message(), bad[i].cause),
              "%zu: %s", i, zs_error_message());
    }
    zs_engine_destroy(engine);
    engine = engine_of(SHEET, options_for("-4:4", 3));
    zs_contour *contour = NULL;
    CHECK(zs_contour_create(&contour, engine, &(zs_contour_options){ZS_INITIALISED, .tolerance = -1}) ==
                  ZS_BAD_INPUT &&
              !contour && strstr(zs_error_message(), "tolerance must be"),
          "%s", zs_error_message());
    zs_engine_destroy(engine);
}

int main(void) {
    need_device();
    setenv("ZEROSIEVE_LAYOUT", "interpreted", 1);
    for (const struct choice_case *c = cases; c < cases + COUNT(cases); c++) {
        test_mesh(c);
        if (!c->mesh.plain && !c->mesh.flags && !c->mesh.simplify) test_contour(c);
    }
    test_no_options_at_all();
    test_no_gpu_is_started_without_a_level();
    test_refusals();
    return test_result();
}

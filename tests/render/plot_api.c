/* The calls of zerosieve/plot.h: modes, refusals, and that the bytes depend on neither threads nor device. */
#include "tests/render/plot.h"
#include "zerosieve/direct.h"

static void check_relations(void) {
    const struct {
        const char *text;
        zs_relation relation;
        zs_plot_mode mode;
    } rows[] = {{"sin(x)", ZS_RELATION_NONE, ZS_PLOT_GRAPH},
                {"f(t) = sin(t)", ZS_RELATION_NONE, ZS_PLOT_GRAPH},
                {"x^2 = 1", ZS_RELATION_EQUATION, ZS_PLOT_CURVE},
                {"y = x; box: 0:1", ZS_RELATION_EQUATION, ZS_PLOT_CURVE},
                {"r = 2; x*y ≥ r", ZS_RELATION_INEQUALITY, ZS_PLOT_REGION},
                {"a = x < 1; a*y", ZS_RELATION_NONE, ZS_PLOT_CURVE}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        zs_model *model = model_of(rows[i].text);
        CHECK(zs_model_relation(model) == rows[i].relation &&
                  zs_plot_mode_for(model, zs_model_dimension(model)) == rows[i].mode,
              "%s", rows[i].text);
        zs_model_destroy(model);
    }
}

static void refuse(zs_engine *engine, zs_plot_options how, zs_status wanted, const char *words) {
    zs_plot *plot = (zs_plot *)engine;
    const zs_status status = zs_plot_create(&plot, engine, &how);
    CHECK(status == wanted && !plot && strstr(zs_error_message(), words), "%s: %d, %s", words, status,
          zs_error_message());
}

#define WITH(field, value) (how = zs_default_plot_options(), how.field = (value), how)

static void check_refusals(void) {
    zs_engine *engine = engine_of("x-y", options_for("-1:1", 15)),
              *solid = engine_of("z", options_for("-1:1", 2));
    zs_plot_options how = zs_default_plot_options();
    refuse(NULL, how, ZS_BAD_INPUT, "NULL");
    refuse(solid, how, ZS_BAD_INPUT, "3D");
    refuse(engine, WITH(mode, ZS_PLOT_GRAPH), ZS_BAD_INPUT, "uses y");
    refuse(engine, WITH(mode, (zs_plot_mode)6), ZS_BAD_INPUT, "known values");
    refuse(engine, WITH(pieces, 3), ZS_BAD_INPUT, "only a graph");
    refuse(engine, WITH(refinement, 17), ZS_BAD_INPUT, "refinement");
    refuse(engine, WITH(width, 500), ZS_BAD_INPUT, "500x0");
    refuse(engine, WITH(title, "a\xc3"), ZS_BAD_INPUT, "UTF-8, at byte 2");
    refuse(engine, WITH(title, "\xed\xa0\x80"), ZS_BAD_INPUT, "UTF-8");
    refuse(engine, WITH(title, "\a"), ZS_BAD_INPUT, "U+0007");
    refuse(engine, WITH(flags, ZS_PLOT_BARE), ZS_LIMIT, "level 15");
    const zs_picture *picture;
    CHECK(zs_plot_get_picture(NULL, &picture) == ZS_BAD_INPUT && zs_plot_write(NULL, "a.svg") == ZS_BAD_INPUT,
          "NULL");
    CHECK(!zs_plot_get_info(NULL) && !zs_plot_get_piece(NULL, 0) && !zs_plot_level_stats(NULL, 0), "NULL");
    zs_engine_destroy(engine), zs_engine_destroy(solid);
}

static void check_parameters(void) {
    zs_engine *engine = engine_of("param a = 0; y = 1/(x-a)", options_for("-2:2", 6));
    MUST(zs_engine_set_parameter(engine, "a", 1));
    const zs_plot_options how = bare_options(ZS_PLOT_AUTO);
    zs_plot *plot = NULL;
    MUST(zs_plot_create(&plot, engine, &how));
    CHECK(has_ink_near(view_of(plot), 0, -1, 0.5) && !has_ink_near(view_of(plot), 1, 0, 3),
          "the pole moves with the parameter");
    CHECK(zs_engine_get_info(engine)->level == -1, "the engine's own list is left alone");
    CHECK(zs_plot_get_info(plot)->cells == cells_at(engine, 6), "cells");
    zs_plot_destroy(plot), zs_engine_destroy(engine);
}

static void check_signs(void) {
    zs_plot *plot = bare_plot("sqrt(y+0.6)/(x-0.1)", "-1:1", 2, ZS_PLOT_SIGNS);
    const uint8_t wanted[16] = {7, 7, 7, 7, 1, 1, 5, 4, 1, 1, 5, 4, 1, 1, 5, 4};
    CHECK(!memcmp(zs_plot_get_info(plot)->signs, wanted, 16) && zs_plot_get_info(plot)->undecided == 4,
          "a pole");
    zs_plot_destroy(plot);
    plot = bare_plot("sqrt(x-0.1)+1", "-1:1", 2, ZS_PLOT_SIGNS);
    CHECK(!memcmp(zs_plot_get_info(plot)->signs, (uint8_t[]){0, 0, 4, 4}, 4) && picture_of(plot)->height == 1,
          "a domain");
    zs_plot_destroy(plot);
}

/* The cells are cut at the box, and so is the picture. */
static void check_cell_size(void) {
    zs_model *model = model_of("y < 0.55");
    zs_options options = options_for("0:4,0:1.1", 0);
    options.cell_size = 0.25;
    zs_plot *plot = plot_of(model, options, bare_options(ZS_PLOT_AUTO));
    const zs_picture *p = picture_of(plot);
    CHECK(p->width == 16 && p->height == 5 && is_ink(p, 15, 2) && !is_ink(p, 15, 3), "%dx%d", p->width,
          p->height);
    zs_plot_destroy(plot), zs_model_destroy(model);
}

static svna_f64_interval direct_line(svna_f64_interval x, svna_f64_interval y, svna_f64_interval z,
                                     void *user) {
    (void)z, (void)user;
    return svna_f64_interval_sub(x, y);
}

static void check_direct(void) {
    zs_direct direct = zs_default_direct();
    direct.forms = ZS_FORMS_INTERVAL, direct.precision = ZS_PRECISION_F64, direct.dimension = 2,
    direct.f64_interval = direct_line;
    zs_model *model = NULL;
    MUST(zs_model_direct(&model, &direct));
    zs_plot *plot = plot_of(model, options_for("-1:1", 5), bare_options(ZS_PLOT_AUTO));
    CHECK(has_ink_near(view_of(plot), 0.3, 0.3, 0) && !has_ink_near(view_of(plot), 0.3, -0.3, 3), "a line");
    zs_plot_destroy(plot), zs_model_destroy(model);
}

static void check_twins(const zs_model *model, const char *box, int level, zs_plot_mode mode) {
    zs_options options = options_for(box, level);
    options.rounding = twin_rounding(), options.threads = 3;
    zs_plot *first = plot_of(model, options, bare_options(mode));
    options.device = ZS_DEVICE_CPU, options.threads = 1;
    zs_plot *second = plot_of(model, options, bare_options(mode));
    const zs_plot_info *a = zs_plot_get_info(first), *b = zs_plot_get_info(second);
    CHECK(a->undecided && a->cells == b->cells && !memcmp(a->signs, b->signs, (size_t)a->columns * a->rows),
          "%s", box);
    zs_plot_destroy(first), zs_plot_destroy(second);
}

/* 144 rings in -1:1, which make a tape that is long enough to be pruned. */
static zs_model *many_rings(void) {
    static char text[16384];
    char *at = text + sprintf(text, "min(1");
    for (int i = 0; i < 144; i++)
        at +=
            sprintf(at, ", abs(hypot(x-(%d-5.5)/6.5, y-(%d-5.5)/6.5)-0.04)-%d/1e4", i % 12, i / 12, 100 + i);
    sprintf(at, ")");
    return model_of(text);
}

/* The ink covers every point where the model is negative, and little else. This destroys the model. */
static void check_ink(zs_model *model) {
    enum { SIDE = 1024, POINTS = 4000 };
    check_twins(model, "-1:1", 10, ZS_PLOT_REGION);
    zs_options options = options_for("-1:1", 10);
    zs_plot *plot = plot_of(model, options, bare_options(ZS_PLOT_REGION));
    static double points[POINTS][2], values[POINTS];
    uint64_t state = test_seed();
    for (int i = 0; i < 2 * POINTS; i++) points[i / 2][i % 2] = random_between(&state, -1, 1);
    options.device = ZS_DEVICE_CPU;
    zs_engine *engine = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    MUST(zs_engine_evaluate(engine, points[0], POINTS, values));
    int inside = 0, inked = 0;
    for (int i = 0; i < POINTS; i++) {
        const bool ink = has_ink_near(view_of(plot), points[i][0], points[i][1], 0);
        CHECK(ink || values[i] > 0, "at %g, %g", points[i][0], points[i][1]);
        inside += values[i] < 0, inked += ink;
    }
    CHECK(picture_of(plot)->width == SIDE && inside > 0 && inked < 1.35 * inside, "%d inked, %d inside",
          inked, inside);
    zs_engine_destroy(engine), zs_plot_destroy(plot), zs_model_destroy(model);
}

int main(void) {
    need_device();
    check_relations();
    check_refusals();
    check_parameters();
    check_signs();
    check_cell_size();
    if (!on_gpu()) check_direct();
    zs_model *model = model_of("tan(x*y) - sqrt(x+3)");
    check_twins(model, "-4:4.1", 9, ZS_PLOT_SIGNS);
    zs_model_destroy(model);
    check_ink(many_rings());
    if ((model = shared_model("prospero.vm"))) check_ink(model);
    return test_result();
}

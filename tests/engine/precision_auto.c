/* Auto precision, held to the cells that f32 and f64 really keep. */
#include "base/fpenv.h"
#include "base/text.h"
#include "engine/precision/probe.h"
#include "tests/support/support.h"

/* The first level in f64, or last + 1. */
static int first_wide(const zs_engine *engine, int last) {
    ZS_FPENV_SCOPE;
    int first = 0;
    while (first <= last && zs_plan_precision(engine, first) == ZS_PRECISION_F32) first++;
    for (int level = first; level <= last; level++)
        CHECK(zs_plan_precision(engine, level) == ZS_PRECISION_F64, "precision fell at level %d", level);
    return first;
}

static zs_engine *engine_in(const char *formula, const char *box, zs_precision precision) {
    zs_options options = options_for(box, 0);
    options.precision = precision;
    return engine_of(formula, options);
}

/* No level keeps many more cells than f64 does, and f32 would have soon after it was left. */
static void check_choice(const char *formula, const char *box, int last) {
    zs_engine *automatic = engine_in(formula, box, ZS_PRECISION_AUTO),
              *narrow = engine_in(formula, box, ZS_PRECISION_F32),
              *wide = engine_in(formula, box, ZS_PRECISION_F64);
    const int first = first_wide(automatic, last);
    for (int level = 0; level <= last; level++) {
        const double ours = (double)cells_at(automatic, level), least = (double)cells_at(wide, level);
        CHECK(ours <= 1.04 * least + 8, "%.60s: %g cells for %g at level %d", formula, ours, least, level);
        CHECK((zs_engine_level_stats(automatic, level)->precision == ZS_PRECISION_F64) == (level >= first),
              "%.60s: level %d", formula, level);
    }
    if (CHECK(first <= last, "%.60s never left f32", formula))
        CHECK((double)cells_at(narrow, first + 2) > 1.02 * (double)cells_at(wide, first + 2),
              "%.60s left f32 at level %d", formula, first);
    zs_engine_destroy(automatic), zs_engine_destroy(narrow), zs_engine_destroy(wide);
}

static void test_choices(void) {
    check_choice("((x+1e6)-1e6)^2+y^2-1", "-2:2", 12);
    check_choice("x^2-200*x+10000+y^2-1", "98:102,-2:2", 13);
    check_choice("x^6-12*x^5+60*x^4-160*x^3+240*x^2-192*x+64+y^2-0.01", "1:3.1,-1:1.1", 13);
    check_choice("hypot(x-1000.1,y-1000.1)-1", "998.3:1002.1", 13);
    check_choice("hypot(x-30000.1,y,z)-1", "29998.3:30002.1,-2:2,-2:2", 7);
    check_choice("sqrt(1-((x+1000.1)-1000)^2-y^2)-5", "-2:2", 14); /* the edge of a domain, and no zero */
    check_choice("floor(((x+1e4)-1e4)*3+y)-0.5", "-1:1", 14);
    check_choice("min(hypot(x,y)-1,hypot((x+1e5)-1e5-1.5,y)-0.05)", "-2:2", 14); /* only a twentieth of it */
    check_choice("(x+1e9)-1e9+y+5", "-1:1", 8);                                  /* it has no zero */

    zs_text parts = {0};
    zs_text_append(&parts, "min(1");
    for (int i = 0; i < 60; i++)
        zs_text_append(&parts, ",hypot((x+3000)-%g,y-%g)-0.07", 3000.1 + 0.2 * (i % 8), 0.1 + 0.025 * i);
    zs_text_append(&parts, ")");
    zs_engine *engine = engine_in(parts.data, "0:1.7", ZS_PRECISION_AUTO);
    CHECK(engine->prunable.links.data, "the union is not pruned");
    zs_engine_destroy(engine);
    check_choice(parts.data, "0:1.7", 12);
    free(parts.data);

    engine = engine_in("exp(40*(x^2+y^2+z^2))-exp(10)", "-1:1", ZS_PRECISION_AUTO);
    CHECK(first_wide(engine, 10) > 10, "overflows on large cells ended f32");
    zs_engine_destroy(engine);
    engine = engine_in("sqrt(1-x^2-y^2)-1e9", "-2:2", ZS_PRECISION_AUTO);
    CHECK(first_wide(engine, 12) > 12, "the rounding of a value far from 0 ended f32");
    zs_engine_destroy(engine);
}

static void test_far_from_the_origin(void) {
    zs_engine *far = engine_of("hypot(x-1e6,y-1e6,z-1e6)-0.001", options_for("999999.998:1000000.002", 7)),
              *near = engine_of("hypot(x,y,z)-0.001", options_for("-0.002:0.002", 7));
    CHECK(fabs((double)cells_at(far, 7) / (double)cells_at(near, 7) - 1) < 0.05, "other counts");
    zs_engine_destroy(far), zs_engine_destroy(near);
}

/* The cells of level `last` under a sample of those of level `from`. */
static double cells_under(zs_engine *engine, const zs_probe_result *sample, int last) {
    zs_descent descent = {.level = sample->level, .rounding = ZS_ROUNDING_EMULATED};
    zs_cell_list *list = &descent.lists[ZS_LIST_ACTIVE];
    MUST(zs_memory_take(engine->backend, sample->count, sizeof(zs_cell), &list->keys));
    memcpy(list->keys.data, sample->cells, sample->count * sizeof(zs_cell));
    list->count = sample->count;
    while (descent.level < last) MUST(zs_descent_step(engine, &descent, last, NULL));
    const double count = (double)list->count;
    zs_descent_reset(engine->backend, &descent);
    return count;
}

/* Levels too deep to list, on subtrees. Returns the first in f64. */
static int check_scene(const char *name, int from, int last) {
    ZS_FPENV_SCOPE;
    const scene s = scene_named(name);
    zs_engine *automatic = engine_in(s.text, s.box, ZS_PRECISION_AUTO),
              *wide = engine_in(s.text, s.box, ZS_PRECISION_F64);
    zs_precision_probe *probe = NULL;
    zs_probe_result sample = {.level = -1};
    MUST(zs_precision_probe_create(&probe, wide, ZS_PRECISION_F64, ZS_PRECISION_F64, ZS_PROBE_MAX_CELLS));
    while (sample.level < from) MUST(zs_precision_probe_step(probe, &sample));
    const double ours = cells_under(automatic, &sample, last), least = cells_under(wide, &sample, last);
    const int first = first_wide(automatic, last);
    printf("%s, level %d, under %zu cells of level %d: %.0f cells, and %.0f in f64\n", name, last,
           sample.count, from, ours, least);
    CHECK(least > 1e5 && ours <= (first <= last ? 1.001 : 1.02) * least, "%s", name);
    zs_precision_probe_destroy(probe), zs_engine_destroy(automatic), zs_engine_destroy(wide);
    return first;
}

static void test_independence(void) {
    const char *formula = "param far = 0\n((x+far)-far)^2+y^2-1";
    zs_options options = options_for("-2.1:2", 3);
    zs_engine *engine = engine_of(formula, options);
    const int plain = first_wide(engine, 32);
    MUST(zs_engine_set_parameter(engine, "far", 1e3));
    const int moved = first_wide(engine, 32);
    CHECK(moved + 6 < plain, "levels %d and %d", moved, plain);
    MUST(zs_engine_set_parameter(engine, "far", 0));
    CHECK(first_wide(engine, 32) == plain, "an earlier value of the parameter counts");
    zs_engine_destroy(engine);

    static const char *const sets[] = {"portable", ""};
    options.level = 20, options.threads = 3, options.rounding = ZS_ROUNDING_IGNORE;
    for (size_t i = 0; i < COUNT(sets); i++) {
        setenv("ZEROSIEVE_SIMD", sets[i], 1);
        if (!has_instruction_set()) continue;
        engine = engine_of(formula, options);
        MUST(zs_engine_set_parameter(engine, "far", 1e3));
        const double before = zs_engine_get_info(engine)->setup_ms;
        for (int level = 32; level >= 0; level--)
            CHECK((zs_plan_precision(engine, level) == ZS_PRECISION_F64) == (level >= moved), "level %d",
                  level);
        CHECK(zs_engine_get_info(engine)->setup_ms > before, "the precision probe is not counted as set-up");
        zs_engine_destroy(engine);
    }
    unsetenv("ZEROSIEVE_SIMD");
}

static void test_measure(void) {
    double widths[2];
    for (int i = 0; i < 2; i++) {
        zs_options options = options_for("-2.1:2", 9);
        options.precision = i ? ZS_PRECISION_F64 : ZS_PRECISION_AUTO;
        zs_engine *engine = engine_of("((x+300)-300)^2+y^2-1", options);
        zs_measure *measure = NULL;
        MUST(zs_measure_create(&measure, engine, NULL));
        widths[i] = zs_measure_get_info(measure)->volume.hi - zs_measure_get_info(measure)->volume.lo;
        zs_measure_destroy(measure), zs_engine_destroy(engine);
    }
    CHECK(widths[0] < 1.05 * widths[1], "a bracket of %g for %g", widths[0], widths[1]);
}

int main(void) {
    test_choices();
    test_far_from_the_origin();
    CHECK(check_scene("quartic", 11, 16) > 16, "quartic left f32");
    CHECK(check_scene("curve", 16, 25) >= 17, "curve left f32 too soon");
    test_independence();
    test_measure();
    return test_result();
}

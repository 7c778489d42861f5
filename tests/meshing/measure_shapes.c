/* Measures of solids whose answers are known. */
#include "tests/meshing/measure.h"
#include "zerosieve/direct.h"

#define BALL (4 * M_PI / 3)

typedef struct solid {
    const char *formula, *box;
    int level;
    double volume, centre[3];
    double width; /* of the volume's bracket over the volume, at most */
} solid;

static zs_measure_info measure_text(const char *formula, zs_options options) {
    zs_model *model = model_of(formula);
    const zs_measure_info info = measure_of(model, options);
    zs_model_destroy(model);
    return info;
}

/* The answers are themselves rounded. */
static bool holds(zs_bracket b, double answer) {
    return b.lo <= answer + 0x1p-51 * fabs(answer) && answer - 0x1p-51 * fabs(answer) <= b.hi;
}

static void check_answers(const solid *s, const zs_measure_info *info) {
    CHECK(holds(info->volume, s->volume), "%s: [%.17g, %.17g]", s->formula, info->volume.lo, info->volume.hi);
    for (int axis = 0; axis < 3; axis++)
        CHECK(holds(info->centre[axis], s->centre[axis]), "%s, axis %d: [%.17g, %.17g]", s->formula, axis,
              info->centre[axis].lo, info->centre[axis].hi);
}

static zs_measure_info check_solid(const solid *s, zs_options options) {
    const zs_measure_info info = measure_text(s->formula, options);
    check_answers(s, &info);
    CHECK(width(info.volume) <= s->width * s->volume, "%s: relative width %g", s->formula,
          width(info.volume) / s->volume);
    return info;
}

static const solid off_centre = {
    "(x-0.3)^2+(y+0.2)^2/4+(z-5)^2*4-1", "-1:2,-3:2,4:6.1", 6, BALL, {0.3, -0.2, 5}, 0.01};

static void test_known(void) {
    const solid solids[] = {
        {"max(x-y,0.5-y)", "-1:1", 8, 0.875, {-5.0 / 42, 16.0 / 21}, 1e-4},
        {"max(max(abs(x),abs(y))-0.5,abs(z-0.03)-0.002)", "-1:1", 5, 0.004, {0, 0, 0.03}, 20},
        {"z-sqrt(1-x^2-y^2)", "-2:2", 7, 8 * M_PI / 3, {0, 0, -21.0 / 32}, 0.1},
        {"x^2+y^2+z^2-1", "-1.5:1.5", 9, BALL, {0}, 1e-4},
        {"x^2+y^2+z^2-1", "-1:1", 9, BALL, {0}, 1e-4},
        {"hypot(x,y,z)-1", "-1.5:1.5", 9, BALL, {0}, 1e-4},
        {"x^2+y^2+z^2-1", "0:1", 6, BALL / 8, {0.375, 0.375, 0.375}, 1e-3},
        {"hypot(hypot(x,y)-1,z)-0.25", "-1.5:1.5", 7, M_PI * M_PI / 8, {0}, 0.03},
        {"x+y+z-1", "0:1", 3, 1.0 / 6, {0.25, 0.25, 0.25}, 1e-4},
        {"z+1e-30*x+1e-12*y-0.3", "-1:1", 4, 5.2, {0, -1e-12 / 3.9, -0.35}, 1e-5},
        {"y-x^2", "0:1", 14, 1.0 / 3, {0.75, 0.3}, 1e-8},
        {"(x-1000)^2+(y+1000)^2-1", "-1024:1024", 20, M_PI, {1000, -1000}, 1e-5},
        {"x^2-2", "0:3", 45, M_SQRT2, {M_SQRT1_2}, 1e-14},
        {"abs(x-0.75)-2^-40", "0:1", 45, 0x1p-39, {0.75}, 1e-3},
        {"1/x", "-1:2", 20, 1, {-0.5}, 1e-5},
        {"floor(x)+0.5", "-1.5:1", 20, 1.5, {-0.75}, 1e-5},
        {"x^2+y^2-1e-200", "-1e-99:1e-99", 10, M_PI * 1e-200, {0}, 1e-3},
        {"-1", "-1:1,0:3,1:2", 3, 6, {0, 1.5, 1.5}, 0},
        {"min(0,hypot(x,y,z)-0.5)", "-1:1", 5, BALL / 8, {0}, 0.5},
        {"min(x-x,x+0.5)", "-1:1", 6, 0.5, {-0.75}, 3.1},
    };
    for (const solid *s = solids; s < solids + COUNT(solids); s++)
        check_solid(s, options_for(s->box, s->level));
}

static void test_empty(void) {
    const zs_measure_info info = measure_text("x^2+y^2", options_for("-1:1", 4));
    CHECK(info.volume.lo == 0 && info.volume.hi == 0, "[%g, %g]", info.volume.lo, info.volume.hi);
    CHECK(info.centre[1].lo == INFINITY && info.centre[1].hi == -INFINITY, "it has a centre");
}

/* Cubic cells, cut by a box whose ends are not doubles. */
static void test_padded(void) {
    const solid solids[] = {
        {"-1", "0:0.7,0.1:0.4,-1:0.1", 0, 0.231, {0.35, 0.25, -0.45}, 1e-13},
        {"x^2+y^2+z^2-1", "-1.1:0,-1.3:0,-1.7:0", 0, BALL / 8, {-0.375, -0.375, -0.375}, 2e-3},
        {"y-x", "0:1,0:0.3", 0, 0.255, {0.1455 / 0.255, 0.036 / 0.255}, 1e-5},
        {"0.2999-y", "0:1,0:0.3", 0, 0.0001, {0.5, 0.29995}, 0.01},
    };
    for (const solid *s = solids; s < solids + COUNT(solids); s++) {
        zs_options options = options_for(s->box, 0);
        options.cell_size = 0.021;
        check_solid(s, options);
    }
}

static void test_second_order(void) {
    zs_measure_info coarse = check_solid(&off_centre, options_for(off_centre.box, 6));
    for (int level = 7; level <= 8; level++) {
        const zs_measure_info fine = check_solid(&off_centre, options_for(off_centre.box, level));
        CHECK(width(coarse.volume) > 3.7 * width(fine.volume), "level %d", level);
        for (int axis = 0; axis < 3; axis++)
            CHECK(width(coarse.centre[axis]) > 3.6 * width(fine.centre[axis]), "level %d, axis %d: %g to %g",
                  level, axis, width(coarse.centre[axis]), width(fine.centre[axis]));
        coarse = fine;
    }
}

static svna_f32_af1 direct_disc(svna_f32_af1 x, svna_f32_af1 y, svna_f32_af1 z, void *user) {
    (void)z, (void)user;
    return svna_f32_af1_sub(svna_f32_af1_hypot(x, y), svna_f32_af1_number(1));
}

static void test_options(void) {
    solid s = off_centre;
    zs_options options = options_for(s.box, s.level);
    options.rounding = ZS_ROUNDING_IGNORE;
    CHECK(check_solid(&s, options).rounding == ZS_ROUNDING_NATIVE, "rounding was ignored");
    options.precision = ZS_PRECISION_F64;
    check_solid(&s, options);
    options = options_for(s.box, s.level), options.forms = ZS_FORMS_INTERVAL, s.width = 0.4;
    check_solid(&s, options);

    const solid shared = {"s = x^2+y^2; 3*s-2*s-1", "-1.1:1.3", 8, M_PI, {0}, 1e-4};
    options = options_for(shared.box, shared.level), options.forms = ZS_FORMS_AA;
    if (on_vulkan()) return; /* It has neither AA nor direct callbacks. */
    check_solid(&shared, options);

    zs_direct direct = zs_default_direct();
    direct.dimension = 2, direct.f32_af1 = direct_disc;
    direct.cuda_source =
        "__device__ svna_f32_af1 zs_direct_function(svna_f32_af1 x, svna_f32_af1 y, svna_f32_af1, void *) {"
        "return svna_f32_af1_sub(svna_f32_af1_hypot(x, y), svna_f32_af1_number(1)); }";
    zs_model *model = NULL;
    MUST(zs_model_direct(&model, &direct));
    const zs_measure_info info = measure_of(model, options_for("-2:2", 12));
    CHECK(holds(info.volume, M_PI) && width(info.volume) < 0.01, "[%g, %g]", info.volume.lo, info.volume.hi);
    zs_model_destroy(model);
}

/* A failure must give that cause, and still a bracket. */
static void check_tolerance(const solid *s, zs_options options, double tolerance, const char *cause) {
    zs_engine *engine = engine_of(s->formula, options);
    zs_measure_options wanted = zs_default_measure_options();
    wanted.tolerance = tolerance;
    zs_measure *measure = NULL;
    const zs_status status = zs_measure_create(&measure, engine, &wanted);
    CHECK(cause ? status == ZS_LIMIT && strstr(zs_error_message(), cause) : status == ZS_OK, "%s: %s",
          s->formula, zs_error_message());
    const zs_measure_info *info = zs_measure_get_info(measure);
    if (CHECK(info, "%s", s->formula)) {
        check_answers(s, info);
        CHECK(cause || (width(info->volume) <= tolerance && width(info->volume) > tolerance / 5),
              "%s: width %g", s->formula, width(info->volume));
        CHECK(zs_measure_level_stats(measure, info->level) &&
                  !zs_measure_level_stats(measure, info->level + 1),
              "levels");
    }
    CHECK(zs_engine_get_info(engine)->level == -1, "the engine moved");
    zs_measure_destroy(measure), zs_engine_destroy(engine);
}

static void test_tolerance(void) {
    const solid disc = {"x^2+y^2-1", "-2:2", 2, M_PI, {0}, 0},
                ray = {"x^2-2", "0:3", 0, M_SQRT2, {M_SQRT1_2}, 0}, slab = {"-1", "0:0.1", 0, 0.1, {0.05}, 0};
    zs_options options = options_for(disc.box, disc.level);
    check_tolerance(&disc, options, 1e-8, NULL);
    options.max_cells = 10000;
    check_tolerance(&disc, options, 1e-8, "10000 cells");
    options.max_cells = 0, options.memory = 1 << 18;
    check_tolerance(&disc, options, 1e-10, "memory cap");
    check_tolerance(&ray, options_for(ray.box, 0), 1e-30, "level 64");
    check_tolerance(&slab, options_for(slab.box, 0), 1e-30, "rounding");
    options = options_for(disc.box, disc.level), options.cell_size = 0.3, options.box = "-1.1:1.2,-1.3:1.05";
    check_tolerance(&disc, options, 1e-6, NULL);
}

static void test_misuse(void) {
    zs_engine *engine = engine_of("x", options_for("-1:1", 1));
    zs_measure *measure = NULL;
    zs_measure_options options = zs_default_measure_options();
    options.tolerance = NAN;
    CHECK(zs_measure_create(&measure, engine, &options) == ZS_BAD_INPUT && !measure, "a tolerance of NaN");
    CHECK(zs_measure_create(&measure, NULL, NULL) == ZS_BAD_INPUT, "no engine");
    CHECK(zs_measure_create(NULL, engine, NULL) == ZS_BAD_INPUT, "no output");
    zs_engine_destroy(engine);
}

int main(void) {
    need_device();
    test_known(), test_empty(), test_padded(), test_second_order(), test_options(), test_tolerance(),
        test_misuse();
    return test_result();
}

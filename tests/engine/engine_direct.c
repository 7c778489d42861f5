/* Direct callbacks, in each of their types, against the same function traced. */
#include "tests/meshing/mesh_check.h"
#include "zerosieve/direct.h"

/* The unit ball, as C and as CUDA source. */
#define BALL(T, one) T##_sub(T##_hypot(T##_hypot(x, y), z), one)
#define QUOTED(text) #text
#define EXPANDED(text) QUOTED(text)
#define DEFINE_BALL(name, T, one)                                                                            \
    static T name(T x, T y, T z, void *user) {                                                               \
        (void)user;                                                                                          \
        return BALL(T, one);                                                                                 \
    }                                                                                                        \
    static const char name##_source[] = "__device__ " #T " zs_direct_function(" #T " x, " #T " y, " #T       \
                                        " z, void *) { return " EXPANDED(BALL(T, one)) "; }";

DEFINE_BALL(f32_af1, svna_f32_af1, svna_f32_af1_number(1))
DEFINE_BALL(f64_af1, svna_f64_af1, svna_f64_af1_number(1))
DEFINE_BALL(f32_interval, svna_f32_interval, svna_f32_interval_of(1, 1))
DEFINE_BALL(f64_interval, svna_f64_interval, svna_f64_interval_of(1, 1))

static void check_ball(zs_direct direct) {
    direct.rounding = ZS_ROUNDING_EMULATED;
    zs_options options = options_for("-1.25:1.25", 5);
    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_mesh *mesh = NULL;
    MUST(zs_model_direct(&model, &direct));
    MUST(zs_engine_create(&engine, model, &options));
    options.forms = direct.forms, options.precision = direct.precision, options.rounding = direct.rounding;
    zs_engine *traced = engine_of("hypot(hypot(x,y),z)-1", options);
    CHECK(digest_of(engine) == digest_of(traced), "forms %d, precision %d", direct.forms, direct.precision);

    MUST(zs_mesh_create(&mesh, engine, NULL));
    const mesh_facts f = facts_of(mesh);
    CHECK(!f.open_edges && !f.faults && f.euler == 2 && fabs(f.volume - 4 * M_PI / 3) < 0.03, "volume %g",
          f.volume);
    double value = 0, lo = 0, hi = 0;
    zs_defined defined;
    MUST(zs_engine_evaluate(engine, (double[]){2, 3, 6}, 1, &value));
    MUST(zs_bound(model, &options, &lo, &hi, &defined));
    CHECK(fabs(value - 6) < 1e-5 && lo == -1 && fabs(hi - (1.25 * sqrt(3) - 1)) < 1e-5, "%g, [%g, %g]", value,
          lo, hi);
    zs_mesh_destroy(mesh), zs_engine_destroy(engine), zs_engine_destroy(traced);

    options.precision = direct.precision == ZS_PRECISION_F32 ? ZS_PRECISION_F64 : ZS_PRECISION_F32;
    CHECK(zs_engine_create(&engine, model, &options) == ZS_UNSUPPORTED, "another precision was accepted");
    zs_model_destroy(model);
}

static void test_each_type(void) {
    zs_direct d = zs_default_direct();
    d.f32_af1 = f32_af1, d.cuda_source = f32_af1_source;
    check_ball(d);
    d = zs_default_direct(), d.precision = ZS_PRECISION_F64;
    d.f64_af1 = f64_af1, d.cuda_source = f64_af1_source;
    check_ball(d);
    d = zs_default_direct(), d.forms = ZS_FORMS_INTERVAL;
    d.f32_interval = f32_interval, d.cuda_source = f32_interval_source;
    check_ball(d);
    d.f32_interval = NULL, d.precision = ZS_PRECISION_F64;
    d.f64_interval = f64_interval, d.cuda_source = f64_interval_source;
    check_ball(d);
}

/* Right at points, but it claims that every cell beyond x = 0.25 is outside. */
static svna_f32_interval liar(svna_f32_interval x, svna_f32_interval y, svna_f32_interval z, void *user) {
    return x.lo >= 0.25f && x.hi > x.lo ? svna_f32_interval_of(1, 2) : f32_interval(x, y, z, user);
}

static svna_f32_interval clueless(svna_f32_interval x, svna_f32_interval y, svna_f32_interval z, void *user) {
    CHECK(user == &checks_run && z.lo == 0 && z.hi == 0 && x.lo >= -2 && y.hi <= 2, "wrong arguments");
    return svna_f32_interval_of(1, NAN);
}

static void test_mistakes(void) {
    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_mesh *mesh = NULL;
    zs_direct d = zs_default_direct();
    CHECK(zs_model_direct(&model, &d) == ZS_BAD_INPUT, "no function at all");
    d.f32_interval = liar;
    CHECK(zs_model_direct(&model, &d) == ZS_BAD_INPUT && strstr(zs_error_message(), "f32_af1"), "%s",
          zs_error_message());
    d.forms = ZS_FORMS_INTERVAL;
    MUST(zs_model_direct(&model, &d));
    zs_options options = options_for("-2:2", 5);
    options.device = ZS_DEVICE_CUDA;
    CHECK(zs_engine_create(&engine, model, &options) == ZS_UNSUPPORTED, "a GPU without source");
    options.device = ZS_DEVICE_AUTO, options.threads = 1;
    MUST(zs_engine_create(&engine, model, &options));
    CHECK(zs_mesh_create(&mesh, engine, NULL) == ZS_BAD_INPUT && !mesh, "a torn mesh was handed out");
    zs_engine_destroy(engine), zs_model_destroy(model);

    d.f32_interval = clueless, d.dimension = 2, d.user = &checks_run;
    MUST(zs_model_direct(&model, &d));
    MUST(zs_engine_create(&engine, model, &options));
    CHECK(cells_at(engine, 2) == 16, "NaN proved something");
    zs_engine_destroy(engine), zs_model_destroy(model);
}

int main(void) {
    need_device();
    test_each_type();
    test_mistakes();
    return test_result();
}

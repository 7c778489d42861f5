/* Fields in models: meshes, the growth of lists, the same bits everywhere, and the calls' contracts. */
#include "tests/geometry/data/field.h"
#include "tests/meshing/mesh_check.h"

static const double ball_volume = 4 * M_PI / 3 * 0.7 * 0.7 * 0.7;

static mesh_facts mesh_of(zs_function function, zs_field *field, const char *box) {
    zs_engine *engine = engine_tracing(function, field, options_for(box, 6));
    zs_mesh *mesh = NULL;
    MUST(zs_mesh_create(&mesh, engine, NULL));
    const mesh_facts facts = facts_of(mesh);
    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    return facts;
}

static void check_solid(const char *name, mesh_facts facts, long parts, double volume, double tolerance) {
    CHECK(!facts.open_edges && !facts.faults && facts.parts == parts && facts.euler == 2 * parts &&
              fabs(facts.volume / volume - 1) < tolerance,
          "%s: %ld parts, Euler number %ld, volume %g for %g", name, facts.parts, facts.euler, facts.volume,
          volume);
}

static zs_expr lower_half(zs_expr x, zs_expr y, zs_expr z, void *field) {
    return zs_max(zs_sample(field, x, y, z), zs_sub(z, zs_mul(x, 0.3)));
}

static zs_expr with_ball_beyond(zs_expr x, zs_expr y, zs_expr z, void *field) {
    return zs_min(zs_sample(field, x, y, z), zs_sub(zs_hypot3(zs_sub(x, 2), y, z), 0.7));
}

static zs_expr hollow_grid(zs_expr x, zs_expr y, zs_expr z, void *field) {
    return zs_max(zs_neg(zs_sample(field, x, y, z)), zs_field_box(field, x, y, z));
}

static zs_expr turned(zs_expr x, zs_expr y, zs_expr z, void *field) {
    return zs_sample(field, zs_sub(zs_mul(x, 0.6), zs_mul(y, 0.8)), zs_add(zs_mul(x, 0.8), zs_mul(y, 0.6)),
                     z);
}

static double half_missing(double x, double y, double z) {
    return x > 0.01 ? NAN : ball_distance(x, y, z);
}

static void test_meshes(zs_field *ball) {
    check_solid("alone", mesh_of(field_itself, ball, "-1:1"), 1, ball_volume, 0.005);
    check_solid("turned", mesh_of(turned, ball, "-1:1"), 1, ball_volume, 0.005);
    check_solid("cut", mesh_of(lower_half, ball, "-1:1"), 1, ball_volume / 2, 0.005);
    check_solid("union", mesh_of(with_ball_beyond, ball, "-1:3,-1:1,-1:1"), 2, 2 * ball_volume, 0.01);
    check_solid("hollow", mesh_of(hollow_grid, ball, "-1.2:1.2"), 2, 8 - ball_volume, 0.005);
    zs_field *half = field_of(half_missing, 41, true);
    check_solid("missing", mesh_of(field_itself, half, "-1:1"), 1, ball_volume / 2, 0.04);
    zs_field_destroy(half);
}

/* A sphere crosses 1.5 cells for each face of a cell in its area. */
static void test_growth(zs_function function, zs_field *field, int level, double excess) {
    zs_engine *engine = engine_tracing(function, field, options_for("-1:1", level));
    const double cells = (double)cells_at(engine, level),
                 crossed = 1.5 * 4 * M_PI * 0.49 * ldexp(1, 2 * level - 2);
    CHECK(cells > 0.97 * crossed && cells < excess * crossed, "level %d: %g times the cells that are crossed",
          level, cells / crossed);
    zs_engine_destroy(engine);
}

static zs_expr less_its_plane(zs_expr x, zs_expr y, zs_expr z, void *field) {
    return zs_sub(zs_sample(field, x, y, z), zs_add(x, zs_sub(zs_mul(y, 2), z)));
}

static double plane(double x, double y, double z) {
    return x + 2 * y - z;
}

static void test_forms_cancel(void) {
    zs_field *field = field_of(plane, 9, false);
    zs_model *model = traced(less_its_plane, field);
    const zs_options options = options_for("-0.1:0.2", 0);
    double lo, hi;
    zs_defined defined;
    MUST(zs_bound(model, &options, &lo, &hi, &defined));
    CHECK(lo <= 0 && hi >= 0 && hi - lo < 1e-13 && defined == ZS_DEFINED_EVERYWHERE, "[%g, %g]", lo, hi);
    zs_model_destroy(model);
    zs_field_destroy(field);
}

/* The ball is within a few voxels of each face, where the pyramid's blocks alone would take it in. */
static void test_beyond_the_grid(zs_field *field) {
    zs_model *model = traced(field_itself, field);
    static const char *const boxes[] = {"1.1:9,-9:9,-9:9", "-9:9,-9:-1.1,-9:9", "-9:9,-9:9,1.1:9"};
    for (size_t i = 0; i < COUNT(boxes); i++) {
        const zs_options options = options_for(boxes[i], 0);
        double lo, hi;
        zs_defined defined;
        MUST(zs_bound(model, &options, &lo, &hi, &defined));
        CHECK(lo == (float)ball_distance(1, 0, 0) && hi == (float)ball_distance(1, 1, 1), "[%g, %g]", lo, hi);
    }
    zs_model_destroy(model);
}

static zs_expr two_fields(zs_expr x, zs_expr y, zs_expr z, void *user) {
    zs_field *const *fields = user;
    const zs_expr f = turned(x, y, z, fields[0]);
    return zs_add(zs_sub(f, zs_sqr(f)), zs_mul(zs_sample(fields[1], x, 0.25, zs_mul(y, z)), 0.1));
}

static uint64_t outcome(zs_field **fields, zs_options options) {
    if (!has_instruction_set()) return 0;
    zs_engine *engine = NULL;
    zs_model *model = traced(two_fields, (void *)fields);
    const zs_status status = zs_engine_create(&engine, model, &options);
    zs_model_destroy(model);
    MUST(status);
    zs_mesh *mesh = NULL;
    MUST(zs_mesh_create(&mesh, engine, NULL));
    const uint64_t hash = digest_of(engine) ^ mesh_hash(mesh);
    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    return hash;
}

static void test_twins(zs_field *ball) {
    static const char *const variants[2][3] = {{"portable", "avx2", "avx512"},
                                               {"stencil", "point", "interpreted"}};
    const char *variable = on_gpu() ? "ZEROSIEVE_LAYOUT" : "ZEROSIEVE_SIMD";
    zs_field *fields[2] = {ball, field_of(half_missing, 7, false)};
    for (int turn = 0; turn < 3; turn++) {
        zs_options options = options_for("-1.1:1.1", 6);
        options.rounding = ZS_ROUNDING_EMULATED, options.forms = (zs_forms)turn;
        options.precision = turn == 1 ? ZS_PRECISION_F64 : ZS_PRECISION_F32;
        zs_options on_cpu = options;
        on_cpu.device = ZS_DEVICE_CPU;
        const uint64_t right = outcome(fields, on_cpu);
        for (int i = 0; i < 3; i++) {
            if (!takes_next_step()) continue;
            setenv(variable, variants[on_gpu()][i], 1);
            const uint64_t got = outcome(fields, options);
            CHECK(!got || got == right, "forms %d, %s: other cells or mesh", turn, variants[on_gpu()][i]);
            unsetenv(variable);
        }
    }
    zs_field_destroy(fields[1]);
}

static zs_expr at_parameter(zs_expr x, zs_expr y, zs_expr z, void *field) {
    (void)y, (void)z;
    return zs_add(x, zs_add(zs_sample(field, zs_parameter("at", 0.5), 0, 0), zs_sample(field, 7, 0, 0)));
}

static void test_types_and_constants(void) {
#define ROW(code, T, a, b)                                                                                   \
    { ZS_SAMPLE_##code, (const T[]){a, b}, (double)(a), (double)(b) }
    const struct {
        zs_sample_type type;
        const void *samples;
        double a, b;
    } rows[] = {ROW(F32, float, -0.5, 3),
                ROW(F64, double, 0.1, 1e100),
                ROW(U8, uint8_t, 255, 1),
                ROW(I8, int8_t, -128, 127),
                ROW(U16, uint16_t, 65535, 256),
                ROW(I16, int16_t, -32768, 9),
                ROW(U32, uint32_t, UINT32_MAX, 0),
                ROW(I32, int32_t, -32769, 65535),
                ROW(U64, uint64_t, 1ull << 52, 65536),
                ROW(I64, int64_t, -(1ll << 40) - 1, 1)};
    for (size_t i = 0; i < COUNT(rows); i++) {
        zs_field_options options = zs_default_field_options();
        options.type = rows[i].type, options.counts[0] = 2;
        zs_field *field = NULL;
        MUST(zs_field_create(&field, rows[i].samples, &options));
        const double a = rows[i].a, b = rows[i].b;
        const zs_field_info *info = zs_field_get_info(field);
        CHECK(info->least == fmin(a, b) && info->greatest == fmax(a, b) && info->lo[0] == 0 &&
                  info->hi[0] == 1,
              "type %d", rows[i].type);
        zs_engine *engine = engine_tracing(at_parameter, field, options_for("0:1", 0));
        zs_field_destroy(field);
        for (int quarters = 2; quarters >= 0; quarters--) {
            double value = 0;
            if (quarters != 2) MUST(zs_engine_set_parameter(engine, "at", quarters / 4.0));
            MUST(zs_engine_evaluate(engine, (double[]){0}, 1, &value));
            CHECK(fabs(value - (a + (b - a) * quarters / 4 + b)) <= 1e-14 * (fabs(a) + fabs(b)),
                  "type %d: %.17g", rows[i].type, value);
        }
        zs_engine_destroy(engine);
    }
}

static double faint_ball(double x, double y, double z) {
    return 1e9 + ball_distance(x, y, z);
}

static zs_expr less_offset(zs_expr x, zs_expr y, zs_expr z, void *field) {
    return zs_sub(zs_sample(field, x, y, z), 1e9);
}

static void refuse(const void *samples, zs_field_options options, zs_status status, const char *words) {
    zs_field *field = NULL;
    CHECK(zs_field_create(&field, samples, &options) == status && !field && strstr(zs_error_message(), words),
          "%s: %s", words, zs_error_message());
}

static void test_mistakes(void) {
    const int64_t samples[2] = {0, (1ll << 53) + 1};
    const zs_field_options good = {ZS_INITIALISED, ZS_SAMPLE_I64, {1, 2, 1}, {0, 0, 0}, {0, 1, 1}};
    zs_field_options bad = good;
    refuse(NULL, good, ZS_BAD_INPUT, "NULL");
    refuse(samples, good, ZS_LIMIT, "2^53");
    bad.counts[2] = 0, refuse(samples, bad, ZS_BAD_INPUT, "no samples along z");
    bad.counts[2] = SIZE_MAX, refuse(samples, bad, ZS_LIMIT, "along z");
    bad.counts[1] = bad.counts[2] = 1 << 20, refuse(samples, bad, ZS_LIMIT, "2^36");
    bad = good, bad.spacing[1] = 0, refuse(samples, bad, ZS_BAD_INPUT, "along y");
    bad = good, bad.origin[0] = NAN, refuse(samples, bad, ZS_BAD_INPUT, "along x");
    bad = good, bad.type = (zs_sample_type)11, refuse(samples, bad, ZS_BAD_INPUT, "type");
    zs_model *model = NULL;
    const char *text = "field('/no/such/file.vtk')";
    CHECK(zs_model_parse(&model, text, strlen(text), NULL) == ZS_BAD_INPUT &&
              strstr(zs_error_message(), "may not open"),
          "%s", zs_error_message());
    CHECK(zs_model_trace(&model, field_itself, NULL) == ZS_BAD_INPUT &&
              strstr(zs_error_message(), "zs_sample"),
          "%s", zs_error_message());
}

int main(void) {
    need_device();
    zs_field *ball = field_of(ball_distance, 41, true), *fine = field_of(ball_distance, 150, true),
             *faint = field_of(faint_ball, 41, false);
    if (takes_next_step()) test_meshes(ball);
    if (takes_next_step()) test_growth(field_itself, ball, 6, 1.01);
    if (takes_next_step()) test_growth(field_itself, ball, 8, 1.01);
    if (takes_next_step()) test_growth(turned, ball, 8, 1.03);
    if (takes_next_step()) test_growth(field_itself, fine, 5, 1.8);
    if (takes_next_step()) test_growth(less_offset, faint, 7, 1.01); /* it needs f64 */
    if (takes_next_step()) test_forms_cancel();
    if (takes_next_step()) test_beyond_the_grid(ball);
    test_twins(ball);
    if (takes_next_step()) test_types_and_constants();
    test_mistakes();
    zs_field_destroy(ball), zs_field_destroy(fine), zs_field_destroy(faint);
    return test_result();
}

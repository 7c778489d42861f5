/* The engine as a C programmer meets it. */
#ifdef ZS_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#include "engine/engine.h"
#include "tests/support/support.h"

#define REFUSES(call, status, words)                                                                         \
    CHECK((call) == (status) && strstr(zs_error_message(), words), "the message is: %s", zs_error_message())

static zs_expr ring(zs_expr x, zs_expr y, zs_expr z, void *calls) {
    ++*(int *)calls;
    return zs_sub(zs_hypot(zs_sub(zs_hypot(x, y), zs_parameter("major", 1)), z), 0.25);
}

static void test_tracing_and_parameters(void) {
    int calls = 0;
    zs_model *model = NULL;
    zs_engine *engine = NULL;
    const zs_options options = options_for("-1.5:1.5", 5);
    MUST(zs_model_trace(&model, ring, &calls));
    MUST(zs_engine_create(&engine, model, &options));
    zs_engine *torus = engine_of("hypot(hypot(x,y)-1,z)-0.25", options),
              *small = engine_of("hypot(hypot(x,y)-0.75,z)-0.25", options);
    CHECK(zs_model_dimension(model) == 3 && zs_model_operations(model) == 4, "%zu operations",
          zs_model_operations(model));
    zs_model_destroy(model);
    CHECK(digest_of(engine) == digest_of(torus), "a callback and its formula differ");
    MUST(zs_engine_set_parameter(engine, "major", 0.75));
    CHECK(zs_engine_get_info(engine)->level == -1, "the old cells are still there");
    CHECK(digest_of(engine) == digest_of(small) && digest_of(small) != digest_of(torus),
          "the parameter had no effect");
    CHECK(calls == 1, "the callback ran %d times", calls);
    REFUSES(zs_engine_set_parameter(engine, "minor", 1), ZS_BAD_INPUT, "minor");
    REFUSES(zs_engine_set_parameter(engine, "major", NAN), ZS_BAD_INPUT, "not finite");
    zs_engine_destroy(engine), zs_engine_destroy(torus), zs_engine_destroy(small);
}

static zs_expr mistaken(zs_expr x, zs_expr y, zs_expr z, void *which) {
    static zs_expr kept;
    switch (*(int *)which) {
    case 0: return kept = zs_add(x, y);
    case 1: return zs_mul(kept, z);
    case 2: return kept;
    case 3: return zs_add(zs_mul(x, NAN), 1);
    case 4: return zs_add(zs_parameter("a", 1), zs_parameter("a", 2));
    default: return zs_sub(x, zs_sqrt(zs_parameter("a", 1)));
    }
}

static void test_tracing_mistakes(void) {
    zs_model *model = NULL;
    MUST(zs_model_trace(&model, mistaken, &(int){0}));
    zs_model_destroy(model);
    REFUSES(zs_model_trace(&model, mistaken, &(int){1}), ZS_BAD_INPUT, "zs_mul");
    REFUSES(zs_model_trace(&model, mistaken, &(int){2}), ZS_BAD_INPUT, "returned");
    REFUSES(zs_model_trace(&model, mistaken, &(int){3}), ZS_BAD_INPUT, "NaN");
    REFUSES(zs_model_trace(&model, mistaken, &(int){4}), ZS_BAD_INPUT, "two different values");
    CHECK(!model && zs_add(1, 2).trace == 0,
          "a failure left a model, or a call outside a trace did something");

    /* A parameter can make a polynomial undefined. */
    zs_engine *engine = NULL;
    zs_options options = options_for("-2:2", 4);
    options.keep_inside = true;
    MUST(zs_model_trace(&model, mistaken, &(int){5}));
    MUST(zs_engine_create(&engine, model, &options));
    CHECK(cells_at(engine, 4) == 2, "the root is on the edge of two cells");
    MUST(zs_engine_set_parameter(engine, "a", -1));
    CHECK(cells_at(engine, 0) == 0 && zs_engine_level_stats(engine, 0)->inside == 0, "undefined is outside");
    zs_engine_destroy(engine), zs_model_destroy(model);
}

static void test_simplification(void) {
    static const struct {
        const char *formula;
        size_t operations;
    } cases[] = {{"x*x", 1},     {"sin(x+y)*cos(y+x)", 4}, {"x*(2*pi/3+1)", 1},
                 {"--x*1+0", 0}, {"sqrt(x)-sqrt(x)", 2},   {"0*log(x)", 2}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        zs_model *model = model_of(cases[i].formula);
        CHECK(zs_model_operations(model) == cases[i].operations, "%s: %zu", cases[i].formula,
              zs_model_operations(model));
        zs_model_destroy(model);
    }
}

typedef struct walk {
    const zs_cell *expected;
    uint64_t seen, batches;
} walk;

static zs_status visit(const zs_cell *cells, size_t count, void *user) {
    walk *w = user;
    CHECK(memcmp(cells, w->expected + w->seen, count * sizeof *cells) == 0, "batch %llu",
          (unsigned long long)w->batches);
    w->seen += count, w->batches++;
    return ZS_OK;
}

static void test_lists(void) {
    zs_options options = options_for("-2:2", 19);
    options.keep_inside = true, options.precision = ZS_PRECISION_F64;
    zs_engine *engine = engine_of("x^2+y^2-1", options);
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    REFUSES(zs_engine_cells(engine, ZS_LIST_ACTIVE, &cells, &count), ZS_BAD_INPUT, "no cells yet");
    double area = 0;
    for (int level = 0; level <= 19; level++) {
        MUST(zs_engine_step(engine));
        const zs_level_stats *stats = zs_engine_level_stats(engine, level);
        CHECK(stats->level == level && stats->ms >= 0 && !zs_engine_level_stats(engine, level + 1),
              "level %d", level);
        CHECK(stats->precision == ZS_PRECISION_F64, "level %d", level);
        area += ldexp(16 * (double)stats->inside, -2 * level);
    }
    MUST(zs_engine_cells(engine, ZS_LIST_ACTIVE, &cells, &count));
    CHECK(area < M_PI && M_PI < area + ldexp(16 * (double)count, -38) && count < 1050000, "area %.9f", area);
    walk w = {cells, 0, 0};
    MUST(zs_engine_visit_cells(engine, ZS_LIST_ACTIVE, visit, &w));
    CHECK(w.seen == count && w.batches == 2, "%llu batches", (unsigned long long)w.batches);
    const uint64_t digest = digest_of(engine);
    CHECK(cells_at(engine, 3) < 64 && digest_of(engine) == digest,
          "going back and down again changed the cells");
    zs_engine_destroy(engine);

    /* The mix is a contract, and so is the digest of the root alone. */
    engine = engine_of("x", options_for("-1:1", 0));
    CHECK(digest_of(engine) == 0xe220a8397b1dcdafu, "%llx", (unsigned long long)digest_of(engine));
    zs_engine_destroy(engine);
}

static void test_deepest_levels(void) {
    static const struct {
        const char *formula;
        int level;
    } cases[] = {{"x-0.75", 50}, {"hypot(x-0.3,y+0.7)", 32}, {"hypot(x-0.3,y+0.7,z-0.999999)", 21}};
    for (int i = 0; i < 3; i++) {
        zs_engine *engine = engine_of(cases[i].formula, options_for("-1:1", cases[i].level));
        const zs_cell *cells = NULL;
        uint64_t count = 0, index[3];
        const double zero[3] = {i ? 0.3 : 0.75, -0.7, 0.999999};
        for (int axis = 0; axis < 3; axis++)
            index[axis] = (uint64_t)ldexp(zero[axis] + 1, cases[i].level - 1);
        MUST(zs_engine_descend(engine, ZS_TARGET_LEVEL));
        MUST(zs_engine_cells(engine, ZS_LIST_ACTIVE, &cells, &count));
        CHECK(count <= 8 && list_has(cells, count, key_of(index, i + 1)), "%s: %llu cells", cases[i].formula,
              (unsigned long long)count);
        if (i == 0) CHECK(cells_at(engine, 63) < 100000, "level 63");
        REFUSES(zs_engine_step(engine), ZS_LIMIT, "limit");
        zs_engine_destroy(engine);
    }
}

/* From level 6 on, the default keeps at most 2% more cells than intervals do. */
static void test_forms_against_intervals(void) {
    static const char *const formulas[] = {
        "x^10+y^10+z^10-1",  "(x^2+y^2-1)^2",   "(x^2+y^2-1)^2+z^2",      "x^2+y^2+z^2-1",         "x*y*z",
        "hypot(x,y)-abs(z)", "(x-z-0.3)^4-0.5", "(x-z-0.3)^4-0.5+x/1000", "(0.427-z)^2-0.05-z/999"};
    for (size_t i = 0; i < COUNT(formulas); i++) {
        zs_options options = options_for("-1.7:1.9", 8);
        zs_engine *forms = engine_of(formulas[i], options);
        options.forms = ZS_FORMS_INTERVAL;
        zs_engine *intervals = engine_of(formulas[i], options);
        for (int level = 6; level <= 8; level++)
            CHECK(100 * cells_at(forms, level) <= 102 * cells_at(intervals, level), "%s at level %d",
                  formulas[i], level);
        zs_engine_destroy(forms), zs_engine_destroy(intervals);
    }
}

static zs_expr fourth_power(zs_expr x, zs_expr y, zs_expr z, void *value) {
    return zs_sub(zs_pow(zs_sub(zs_mul(x, zs_add(x, y)), z), 4), zs_parameter("a", *(double *)value));
}

static void test_plans(void) {
    uint64_t digests[2];
    zs_options options = options_for("-1:1.3", 7);
    for (int i = 0; i < 2; i++) {
        zs_model *model = NULL;
        zs_engine *engine = NULL;
        MUST(zs_model_trace(&model, fourth_power, &(double){0.5 * i}));
        MUST(zs_engine_create(&engine, model, &options));
        MUST(zs_engine_set_parameter(engine, "a", 0));
        digests[i] = digest_of(engine);
        zs_engine_destroy(engine), zs_model_destroy(model);
    }
    CHECK(digests[0] == digests[1], "the cells depend on a value that the parameter no longer has");

    /* Forms prove this empty and intervals never do, so a trial must not follow them down. */
    zs_engine *engine = engine_of("(x+y+z)-(x+y+z)+0.001", options);
    CHECK(cells_at(engine, 2) == 0, "it has no zero");
    zs_engine_destroy(engine);
    engine = engine_of("x^9-y^9", options_for("20000:30000", 10));
    CHECK(cells_at(engine, 10) < 4000, "auto precision let both terms overflow");
    zs_engine_destroy(engine);
}

/* Solving takes a GPU from 256^3 cells, and a cell that the box only cuts counts too. */
static void test_device_for_solving(void) {
    static const struct {
        const char *box;
        uint64_t flags;
        double cells;
        bool gpu;
    } rows[] = {{"0:256,0:256,0:256", ZS_FOR_SOLVING, 256 * 256 * 256, true},
                {"0:256,0:256,0:255.25", ZS_FOR_SOLVING, 256 * 256 * 256, true},
                {"0:256,0:256,0:255", ZS_FOR_SOLVING, 256 * 256 * 255, false},
                {"0:256,0:256,0:256", 0, 256 * 256 * 256, false}};
    zs_model *model = model_of("x+y+z");
    for (size_t i = 0; i < COUNT(rows); i++) {
        zs_options options = options_for(rows[i].box, 0);
        options.cell_size = 1, options.flags = rows[i].flags;
        zs_grid grid;
        MUST(zs_grid_init(&grid, &options, 3, false));
        CHECK(zs_grid_cells(&grid, grid.level) == rows[i].cells, "row %zu", i);
        CHECK(zs_plan_wants_gpu(model, &grid, &options) == rows[i].gpu, "row %zu", i);
    }
    zs_model_destroy(model);
}

static void test_evaluate(void) {
    enum { POINTS = 3001 };
    static double points[POINTS][2], values[POINTS];
    uint64_t state = test_seed();
    for (int i = 0; i < POINTS; i++)
        points[i][0] = random_between(&state, -1, 3), points[i][1] = random_between(&state, -9, 9);
    for (zs_precision precision = ZS_PRECISION_AUTO; precision <= ZS_PRECISION_F32; precision++) {
        zs_options options = options_for("0:1", 1);
        options.precision = precision;
        zs_engine *engine = engine_of("min(sqrt(x), 1) * sin(y) + 0.1", options);
        MUST(zs_engine_evaluate(engine, points[0], POINTS, values));
        for (int i = 0; i < POINTS; i++) {
            const double x = points[i][0], right = fmin(sqrt(x), 1) * sin(points[i][1]) + 0.1;
            CHECK(x < 0 ? isnan(values[i]) : fabs(values[i] - right) < (precision ? 2e-6 : 2e-15),
                  "%a at point %d", values[i], i);
        }
        REFUSES(zs_engine_evaluate(engine, (double[]){0, 0, 1, NAN}, 2, values), ZS_BAD_INPUT, "point 1");
        zs_engine_destroy(engine);
    }
}

static bool stop_at_level_4(const zs_progress *progress, void *calls) {
    ++*(int *)calls;
    CHECK(progress->done <= progress->total && progress->last_level == 9, "level %d", progress->level);
    return progress->level < 4;
}

static void test_stopping(void) {
    int calls = 0;
    zs_options options = options_for("-1:1", 9);
    options.progress = stop_at_level_4, options.progress_user = &calls;
    zs_engine *engine = engine_of("x+y+z", options);
    REFUSES(zs_engine_descend(engine, ZS_TARGET_LEVEL), ZS_CANCELLED, "level 3");
    CHECK(calls == 5 && zs_engine_get_info(engine)->level == 3, "%d calls", calls);
    zs_engine_destroy(engine);

    options = options_for("-1:1", 12), options.memory = 1 << 20;
    engine = engine_of("x+y+z", options);
    zs_mesh *mesh = NULL;
    REFUSES(zs_mesh_create(&mesh, engine, NULL), ZS_LIMIT, "memory cap");
    REFUSES(zs_engine_descend(engine, ZS_TARGET_LEVEL), ZS_LIMIT, "stopped after level 7");
    CHECK(!mesh && zs_engine_get_info(engine)->peak_memory <= options.memory && cells_at(engine, 5) > 0,
          "the engine is broken");
    zs_engine_destroy(engine);

    engine = engine_of("min(0,hypot(x,y,z)-0.5)", options_for("-1:1", 14));
    REFUSES(zs_engine_descend(engine, ZS_TARGET_LEVEL), ZS_LIMIT, "zero on a whole region");
    zs_engine_destroy(engine);
}

/* Zero is not the default of every option, so a zeroed struct must not pass for one that was filled in. */
static void check_zeroed_options(zs_engine *engine) {
    zs_mesh *mesh = NULL;
    zs_measure *measure = NULL;
    REFUSES(zs_mesh_create(&mesh, engine, &(zs_mesh_options){0}), ZS_BAD_INPUT, "zs_mesh_options did not");
    REFUSES(zs_measure_create(&measure, engine, &(zs_measure_options){0}), ZS_BAD_INPUT, "zs_default");
    REFUSES(zs_mesh_check_output("a.3mf", &(zs_write_options){0}), ZS_BAD_INPUT, "zs_default");
    REFUSES(zs_plot_check_output("a.svg", &(zs_plot_options){0}), ZS_BAD_INPUT, "zs_default");
}

static void test_options(void) {
    zs_model *model = model_of("x+z");
    zs_engine *engine = NULL;
    zs_options options = {0};
    REFUSES(zs_engine_create(&engine, model, &options), ZS_BAD_INPUT, "zs_default");
    options = zs_default_options(), options.hi[1] = NAN;
    REFUSES(zs_engine_create(&engine, model, &options), ZS_BAD_INPUT, "not finite along y");
    options = zs_default_options(), options.dimension = 2;
    REFUSES(zs_engine_create(&engine, model, &options), ZS_BAD_INPUT, "uses z");
    options = zs_default_options(), options.forms = (zs_forms)77;
    REFUSES(zs_engine_create(&engine, model, &options), ZS_BAD_INPUT, "forms");
    REFUSES(zs_engine_create(&engine, NULL, NULL), ZS_BAD_INPUT, "NULL");
    options = zs_default_options();
    options.level = 3;
    MUST(zs_engine_create(&engine, model, &options));
    const zs_engine_info *info = zs_engine_get_info(engine);
    CHECK(info->target_level == 3 && info->forms == ZS_FORMS_AF1 && info->device == ZS_DEVICE_CPU, "level %d",
          info->target_level);
    check_zeroed_options(engine);
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    MUST(zs_engine_step(engine));
    REFUSES(zs_engine_device_cells(engine, ZS_LIST_ACTIVE, &cells, &count), ZS_UNSUPPORTED,
            "not run on CUDA");
    REFUSES(zs_engine_cells(engine, ZS_LIST_INSIDE, &cells, &count), ZS_BAD_INPUT, "keep_inside");
    zs_engine_destroy(engine), zs_model_destroy(model);
}

#ifdef ZS_HAVE_CUDA
static bool same_on_device(const void *device, const void *host, size_t size, cudaStream_t stream) {
    void *copy = malloc(size);
    const bool same = copy &&
                      cudaMemcpyAsync(copy, device, size, cudaMemcpyDeviceToHost, stream) == cudaSuccess &&
                      cudaStreamSynchronize(stream) == cudaSuccess && memcmp(copy, host, size) == 0;
    free(copy);
    return same;
}

static void test_stream_and_device_pointers(void) {
    cudaStream_t stream = NULL;
    if (!CHECK(cudaStreamCreate(&stream) == cudaSuccess, "no stream")) return;
    zs_options options = options_for("-2:2", 6);
    options.device = ZS_DEVICE_AUTO, options.cuda_stream = stream;
    zs_engine *engine = engine_of("x^2+y^2+z^2-1", options);
    const zs_cell *host = NULL, *device = NULL;
    uint64_t count = 0;
    MUST(zs_engine_descend(engine, ZS_TARGET_LEVEL));
    MUST(zs_engine_cells(engine, ZS_LIST_ACTIVE, &host, &count));
    MUST(zs_engine_device_cells(engine, ZS_LIST_ACTIVE, &device, &count));
    zs_mesh *mesh = NULL;
    const void *vertices[2];
    const uint32_t *triangles[2];
    MUST(zs_mesh_create(&mesh, engine, NULL));
    MUST(zs_mesh_device_arrays(mesh, &vertices[0], &triangles[0]));
    MUST(zs_mesh_arrays(mesh, &vertices[1], &triangles[1]));
    CHECK(count && same_on_device(device, host, count * sizeof *host, stream), "cells");
    CHECK(same_on_device(vertices[0], vertices[1], 12 * zs_mesh_get_info(mesh)->vertices, stream),
          "vertices");
    CHECK(same_on_device(triangles[0], triangles[1], 12 * zs_mesh_get_info(mesh)->triangles, stream),
          "triangles");
    zs_mesh_destroy(mesh), zs_engine_destroy(engine);
    CHECK(cudaStreamDestroy(stream) == cudaSuccess, "the caller's stream was destroyed");
}
#endif

static void test_running_out_of_gpu_memory(void) {
    zs_options options = options_for("-1:1", 18);
    options.max_cells = UINT64_MAX;
    zs_engine *engine = engine_of("x-x+y-y+z-z", options);
    REFUSES(zs_engine_descend(engine, ZS_TARGET_LEVEL), ZS_OUT_OF_MEMORY, "stopped after level");
    const int reached = zs_engine_get_info(engine)->level;
    CHECK(zs_engine_level_stats(engine, reached)->cells == (uint64_t)1 << 3 * reached, "level %d", reached);
    CHECK(cells_at(engine, 2) == 64, "the engine is broken");
    zs_engine_destroy(engine);
}

int main(void) {
    need_device();
    test_tracing_and_parameters();
    test_tracing_mistakes();
    test_simplification();
    test_lists();
    test_deepest_levels();
    test_forms_against_intervals();
    test_plans();
    test_device_for_solving();
    test_evaluate();
    test_stopping();
    test_options();
#ifdef ZS_HAVE_CUDA
    if (on_cuda()) test_stream_and_device_pointers();
#endif
    if (on_gpu() && !on_software()) test_running_out_of_gpu_memory();
    return test_result();
}

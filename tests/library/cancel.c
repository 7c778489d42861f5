/* Whichever call of the progress callback says stop, the work ends with ZS_CANCELLED and the engine is still
 * good. */
#include <unistd.h>

#include "base/clock.h"
#include "tests/support/support.h"

static const char *const formula = "max(x^2+y^2+z^2-0.8, abs(z)-0.5)";

typedef struct fuse {
    long calls, stop_at;
} fuse;

static bool burn(const zs_progress *progress, void *user) {
    fuse *f = user;
    CHECK(progress->done <= progress->total, "level %d", progress->level);
    return ++f->calls != f->stop_at;
}

typedef enum work { CELLS, MESH, ADAPTIVE_MESH, MEASURE, WORKS } work;

/* *result stands for what was made. */
static zs_status run(work kind, zs_engine *engine, uint64_t *result) {
    zs_mesh *mesh = NULL;
    zs_measure *measure = NULL;
    zs_mesh_options options = zs_default_mesh_options();
    if (kind == ADAPTIVE_MESH) options.tolerance = 0.01;
    zs_engine_reset(engine);
    zs_status status = kind == CELLS     ? zs_engine_descend(engine, ZS_TARGET_LEVEL)
                       : kind == MEASURE ? zs_measure_create(&measure, engine, NULL)
                                         : zs_mesh_create(&mesh, engine, &options);
    if (status != ZS_OK) CHECK(!mesh && !measure, "work %d left a result", kind);
    if (status == ZS_OK && kind == CELLS) status = zs_engine_digest(engine, result);
    if (mesh) *result = zs_mesh_get_info(mesh)->triangles;
    if (measure) *result = (uint64_t)(zs_measure_get_info(measure)->volume.lo * 1e6);
    zs_mesh_destroy(mesh), zs_measure_destroy(measure);
    return status;
}

static void check_work(work kind, uint64_t memory) {
    fuse f = {0, 0};
    zs_options options = options_for("-1:1", kind == CELLS || kind == MEASURE ? 8 : 6);
    options.progress = burn, options.progress_user = &f, options.memory = memory,
    options.flags = ZS_IN_PIECES;
    zs_engine *engine = engine_of(formula, options);
    uint64_t expected = 0, result = 0;
    MUST(run(kind, engine, &expected));
    const long calls = f.calls;
    CHECK(calls > 6, "work %d called back %ld times", kind, calls);
    for (long stop_at = 1; stop_at <= calls; stop_at += 1 + stop_at / 4) {
        f = (fuse){0, stop_at};
        const zs_status status = run(kind, engine, &result);
        /* Some calls come by the clock, so a quick run may end before this one. */
        CHECK(f.calls < stop_at ? status == ZS_OK : status == ZS_CANCELLED && f.calls == stop_at,
              "work %d, call %ld: status %d after %ld", kind, stop_at, status, f.calls);
    }
    f = (fuse){0, 0};
    MUST(run(kind, engine, &result));
    CHECK(result == expected, "work %d after cancelling", kind);
    zs_engine_destroy(engine);
}

/* However short each descent is, a run of them is heard from. */
static void check_rare(void) {
    fuse f = {0, 3};
    zs_options options = options_for("-1:1", 3);
    options.progress = burn, options.progress_user = &f, options.flags = ZS_RARE_PROGRESS;
    zs_engine *engine = engine_of(formula, options);
    const double start = zs_now_ms();
    uint64_t result = 0;
    zs_status status = ZS_OK;
    while (status == ZS_OK) status = run(CELLS, engine, &result);
    CHECK(status == ZS_CANCELLED && zs_now_ms() - start >= 39, "three calls came within two periods");
    zs_engine_destroy(engine);
}

/* The cells of a level in pieces are made again while they are written. */
static void check_file(void) {
    fuse f = {0, 0};
    zs_options options = options_for("-1:1", 8);
    options.progress = burn, options.progress_user = &f, options.memory = 300000,
    options.flags = ZS_IN_PIECES;
    zs_engine *engine = engine_of(formula, options);
    MUST(zs_engine_descend(engine, ZS_TARGET_LEVEL));
    f = (fuse){0, f.calls / 2};
    char folder[] = "cancel-XXXXXX", path[64];
    if (!mkdtemp(folder)) exit(1);
    snprintf(path, sizeof path, "%s/cells.csv", folder);
    CHECK(zs_cells_write(engine, path, NULL) == ZS_CANCELLED, "%s", zs_error_message());
    CHECK(rmdir(folder) == 0, "a file was left");
    zs_engine_destroy(engine);
}

/* Work on the host that takes seconds, and calls back by the clock alone. */
static bool stop_off_levels(const zs_progress *progress, void *user) {
    (void)user;
    return progress->level >= 0;
}

static void check_host_work(void) {
    zs_options options = options_for("-10:10", 10);
    options.progress = stop_off_levels, options.dimension = 2;
    zs_engine *engine = engine_of("tan(x^2+y^2)-floor(3*x*y)", options);
    zs_plot *plot = NULL;
    CHECK(zs_plot_create(&plot, engine, NULL) == ZS_CANCELLED && !plot, "a plot");
    zs_engine_destroy(engine);
    zs_model *equations[] = {model_of("sin(40*x*y)+cos(30*x)"), model_of("sin(50*y+x^2)")};
    zs_roots *roots = NULL;
    CHECK(zs_roots_find(&roots, equations, 2, &options) == ZS_CANCELLED && !roots, "roots");
    zs_model_destroy(equations[0]), zs_model_destroy(equations[1]);
}

/* This f is 1 everywhere, so the search would try millions of boxes and then give up. */
static void check_bound(void) {
    fuse f = {0, 2};
    zs_options options = options_for("-1:1", 0);
    options.progress = burn;
    options.progress_user = &f;
    zs_model *model = model_of("sin(9*x*y+z)^2+cos(9*x*y+z)^2");
    double lo = 0, hi = 0;
    zs_defined defined = ZS_DEFINED_EVERYWHERE;
    const zs_status status = zs_bound_within(model, &options, 1e-12, &lo, &hi, &defined);
    CHECK(status == ZS_CANCELLED && f.calls == 2, "status %d after %ld calls", status, f.calls);
    CHECK(lo <= 1 && hi >= 1, "a cancelled bound is from %g to %g", lo, hi);
    zs_model_destroy(model);
}

int main(void) {
    need_device();
    for (work kind = 0; kind < WORKS; kind++) {
        check_work(kind, 0);
        if (kind != ADAPTIVE_MESH) check_work(kind, 400000);
    }
    check_file();
    check_rare();
    check_host_work();
    check_bound();
    return test_result();
}

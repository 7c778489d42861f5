/* A format whose limit is just a result's size takes it, and one with less refuses it early. The formats here
 * are made up, so that the results can be small. */
#include "engine/engine.h"
#include "tests/solver/solve.h"

static zs_counts most;

static zs_status check_against_most(const zs_counts *counts) {
    const bool fits = counts->cells <= most.cells && counts->vertices <= most.vertices &&
                      counts->triangles <= most.triangles;
    return fits ? ZS_OK : ZS_FAIL(ZS_LIMIT, "too large");
}

static zs_status count_batch(const zs_mesh_batch *batch, void *triangles) {
    *(uint64_t *)triangles += batch->triangle_count;
    return ZS_OK;
}

/* *visited gets the triangles that were handed over, also after a failure. */
static zs_status make_mesh(zs_engine *engine, bool open, zs_counts *counts, uint64_t *visited) {
    zs_mesh_options options = zs_default_mesh_options();
    options.open = open;
    options.plain = true;
    options.visit = count_batch;
    options.visit_user = visited;
    *visited = 0;
    zs_mesh *mesh = NULL;
    ZS_TRY(zs_mesh_create(&mesh, engine, &options));
    const zs_mesh_info *info = zs_mesh_get_info(mesh);
    *counts = (zs_counts){.vertices = info->vertices, .triangles = info->triangles};
    zs_mesh_destroy(mesh);
    return ZS_OK;
}

static void check_mesh(const char *formula, zs_options options, bool open) {
    zs_engine *engine = engine_of(formula, options);
    zs_counts counts = {0};
    uint64_t visited = 0;
    MUST(make_mesh(engine, open, &most, &visited));
    engine->size_checks[ZS_CONTENT_MESH] = check_against_most;
    CHECK(make_mesh(engine, open, &counts, &visited) == ZS_OK, "%s: %s", formula, zs_error_message());
    CHECK(counts.triangles == most.triangles && visited == most.triangles, "%s", formula);
    if (most.triangles > 1000) {
        most.triangles /= 8;
        CHECK(make_mesh(engine, open, &counts, &visited) == ZS_LIMIT && visited == 0, "%s, open %d", formula,
              open);
    }
    zs_engine_destroy(engine);
}

static void check_cells(const char *formula, zs_options options) {
    zs_engine *engine = engine_of(formula, options);
    most = (zs_counts){.cells = cells_at(engine, ZS_TARGET_LEVEL)};
    engine->size_checks[ZS_CONTENT_CELLS] = check_against_most;
    zs_engine_reset(engine);
    CHECK(zs_engine_descend(engine, ZS_TARGET_LEVEL) == ZS_OK, "%s: %s", formula, zs_error_message());
    zs_engine_reset(engine);
    most.cells /= 8;
    if (most.cells) CHECK(zs_engine_descend(engine, ZS_TARGET_LEVEL) == ZS_LIMIT, "%s", formula);
    zs_engine_destroy(engine);
}

static void check_model(const char *formula, bool padded) {
    zs_options options = options_for(padded ? "-1:1,-1:0.7,-0.6:0.9" : "-1:1", 6);
    options.dimension = 3;
    options.cell_size = padded ? 0.029 : 0;
    options.flags = ZS_IN_PIECES;
    check_mesh(formula, options, false);
    check_mesh(formula, options, true);
    check_cells(formula, options);
}

static void check_random_solid(uint64_t *state, bool padded) {
    double p[7];
    for (size_t k = 0; k < COUNT(p); k++) p[k] = random_between(state, -1, 1);
    char formula[256];
    snprintf(formula, sizeof formula, "sin(%.2f*x+%.2f*y*z)+cos(%.2f*y+%.2f*z)*(%.2f)+(%.2f)*z+(%.2f)",
             6 * p[0], 3 * p[1], 6 * p[2], 3 * p[3], p[4], p[5], p[6] / 2);
    check_model(formula, padded);
}

/* The sphere's sign changes prove three quarters of its triangles, three levels above them. With no flag for
 * pieces, nothing else can refuse a mesh. */
static void check_tightness(void) {
    zs_engine *engine = engine_of("x^2+y^2+z^2-0.9", options_for("-1:1", 8));
    zs_counts counts = {0};
    uint64_t visited = 0;
    MUST(make_mesh(engine, false, &most, &visited));
    engine->size_checks[ZS_CONTENT_MESH] = check_against_most;
    most.triangles = most.triangles / 4 * 3;
    CHECK(make_mesh(engine, false, &counts, &visited) == ZS_LIMIT, "three quarters of a sphere");
    MUST(zs_engine_plan_output(engine, ZS_CONTENT_MESH, NULL, NULL));
    CHECK(make_mesh(engine, false, &counts, &visited) == ZS_OK, "with no file planned");
    CHECK(zs_engine_plan_output(engine, (zs_content)9, "a.vtk", NULL) == ZS_BAD_INPUT, "an unknown content");
    zs_engine_destroy(engine);
}

static zs_status solve_within(const char *shape, uint64_t cells) {
    zs_engine *engine = engine_of(shape, options_for("-1:1,-1:1", 6));
    most = (zs_counts){.cells = cells};
    engine->size_checks[ZS_CONTENT_SOLUTION] = check_against_most;
    zs_solution *solution = NULL;
    const zs_status status = zs_solution_create(&solution, engine, NULL);
    zs_solution_destroy(solution);
    zs_engine_destroy(engine);
    return status;
}

static void check_unresolved_cells(void) {
    zs_options options = options_for("-1:1", 7);
    options.flags = ZS_IN_PIECES;
    options.memory = 1 << 20;
    zs_engine *engine = engine_of("box(1.1,1.2,1.3)", options);
    zs_mesh *mesh = NULL;
    MUST(zs_mesh_create(&mesh, engine, NULL));
    most = (zs_counts){.cells = zs_mesh_get_info(mesh)->unresolved_cells};
    engine->size_checks[ZS_CONTENT_UNRESOLVED_CELLS] = check_against_most;
    for (int fewer = 0; fewer < 2; fewer++) {
        zs_mesh_destroy(mesh);
        most.cells -= (uint64_t)fewer;
        CHECK(zs_mesh_create(&mesh, engine, NULL) == (fewer ? ZS_LIMIT : ZS_OK), "%d fewer", fewer);
    }
    zs_engine_destroy(engine);
}

int main(void) {
    need_device();
    /* Planes and a cube leave the bound least slack. Then come caps alone, active cells with no surface,
     * walls thinner than a coarse cell, specks, and what an open mesh may leave out. */
    static const char *const models[] = {"z-0.1",
                                         "x+y+z",
                                         "box(1.45,1.45,1.45)",
                                         "-1",
                                         "(x^2+y^2+z^2-0.7)^2+0*x",
                                         "abs(hypot(x,y,z)-0.7)-0.03",
                                         "cos(25x)+cos(25y)+cos(25z)+2.9",
                                         "sqrt(x+0.1)-2",
                                         "1/(z-0.1)",
                                         "sign(z-0.1)"};
    for (size_t i = 0; i < 2 * COUNT(models); i++) check_model(models[i / 2], i % 2);
    uint64_t state = test_seed();
    for (long i = 0; i < test_cases(10); i++) check_random_solid(&state, i % 2);
    zs_options flat = options_for("-2:2", 14);
    flat.flags = ZS_IN_PIECES;
    check_cells("y^2-x^3+x", flat);
    check_cells("sin(300x)", flat);
    check_tightness();
    check_unresolved_cells();
    /* Half the box is 2,048 cells, and all of it is a grid, which has no limit. */
    CHECK(solve_within("x", 2048) == ZS_OK && solve_within("x", 1900) == ZS_LIMIT, "half a box");
    CHECK(solve_within("-1", 0) == ZS_OK, "a whole box");
    return test_result();
}

/* A proven topology is the true one, and what is not proven is pointed at. */
#include "tests/meshing/mesh_check.h"

typedef struct outcome {
    zs_mesh_info info;
    mesh_facts facts;
} outcome;

static outcome mesh_with(const char *formula, const char *box, int level, uint64_t flags) {
    zs_options grid = options_for(box, level);
    grid.dimension = 3;
    zs_engine *engine = engine_of(formula, grid);
    zs_mesh_options options = zs_default_mesh_options();
    options.flags = flags;
    zs_mesh *mesh = NULL;
    MUST(zs_mesh_create(&mesh, engine, &options));
    const outcome o = {*zs_mesh_get_info(mesh), facts_of(mesh)};
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    MUST(zs_mesh_unresolved_cells(mesh, &cells, &count));
    CHECK(count == o.info.unresolved_cells && o.info.topology_proven == !count && o.info.stray_cells <= count,
          "%s", formula);
    for (uint64_t i = 1; i < count; i++) CHECK(cells[i - 1] < cells[i], "%s: not in Morton order", formula);
    CHECK(!o.facts.open_edges && !o.facts.faults, "%s: not closed", formula);
    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    return o;
}

static void expect_proven(const char *formula, const char *box, int level, uint64_t flags, long euler,
                          long parts) {
    const outcome o = mesh_with(formula, box, level, flags);
    CHECK(o.info.topology_proven && o.facts.euler == euler && o.facts.parts == parts,
          "%.60s: %llu unresolved at level %d, Euler number %ld, %ld parts", formula,
          (unsigned long long)o.info.unresolved_cells, o.info.level, o.facts.euler, o.facts.parts);
}

static void test_proven(void) {
    expect_proven(scene_named("sphere").text, "-1.5:1.5", 7, 0, 2, 1);
    expect_proven(scene_named("torus").text, "-1.5:1.5", 7, 0, 0, 1);
    expect_proven(scene_named("quartic").text, "-5:5", 5, ZS_MESH_AUTO_LEVEL, 4, 2);
    expect_proven("x^2+y^2+z^2-25", "-8:8", 6, 0, 2, 1);
    expect_proven("hypot(x,y,z)-0.97", "-1:1", 5, 0, 2, 1);
    expect_proven("1.2-hypot(x,y,z)", "-1:1", 5, 0, -8,
                  1); /* a frame: the box less a ball through its faces */
    expect_proven("-1", "-1:1", 3, 0, 2, 1);
    expect_proven("x^2+y^2+z^2+1", "-1:1", 3, 0, 0, 0);
    /* Enough parts to be pruned. */
    expect_proven("repeat_linear(repeat_linear(sphere(0.3), 6, 1, 0, 0), 5, 0, 1, 0)", "-1:6,-1:6,-3.5:3.5",
                  7, 0, 60, 30);
}

/* In a very long tape only values near 0 are kept at first. One flat part makes that too few for the steep
 * ones. */
static void test_long_unions(void) {
    const char *grid =
        "repeat_linear(repeat_linear(repeat_linear(sphere(0.3), 8, 1, 0, 0), 8, 0, 1, 0), 8, 0, 0, 1)";
    char formula[256];
    expect_proven(grid, "-1.1:8", 8, 0, 1024, 512);
    snprintf(formula, sizeof formula, "min(%s, 0.2)", grid);
    expect_proven(formula, "-1.1:8", 8, 0, 1024, 512);
}

/* Where the surface is singular, or touches the box, no level can tell. */
static void test_never_proven(void) {
    static const char *const formulas[] = {
        "x^2+y^2-z^2", "x^2+y^2+z^2",      "hypot(x,y,z)-1",
        "x+y-2",       "x+y+z-3",          "min(hypot(x-0.5,y,z),hypot(x+0.5,y,z))-0.5",
        "z-sqrt(x)",   "floor(z+0.3)+0.5", "(abs(hypot(x,y,z)+1e17)-1e17)-0.5"};
    for (size_t i = 0; i < COUNT(formulas); i++)
        CHECK(!mesh_with(formulas[i], "-1:1", 5, 0).info.topology_proven, "%s", formulas[i]);
}

static void test_strays(void) {
    const outcome plate = mesh_with("max(max(abs(x),abs(y))-0.5,abs(z-0.03)-0.002)", "-1:1", 5, 0);
    CHECK(plate.info.stray_cells >= 256 && plate.info.stray_lo[2] == 0 && plate.info.stray_hi[2] == 0.0625 &&
              plate.info.stray_lo[0] <= -0.5 && plate.info.stray_hi[1] >= 0.5,
          "the plate");
    const outcome fin =
        mesh_with("min(hypot(x+0.5,y,z)-0.3, max(abs(x)-0.6,abs(y)-0.1,abs(z-0.01)-0.001))", "-1:1", 6, 0);
    CHECK(fin.info.stray_cells && fin.info.stray_hi[0] >= 0.6, "a fin on a ball");
    CHECK(!mesh_with(scene_named("tangle").text, "-4:4", 5, 0).info.stray_cells,
          "loose enclosures are no warning");
    CHECK(mesh_with("max(hypot(x,y,z)-0.7, 0.001-abs(x-0.01))", "-1:1", 6, 0).info.stray_cells, "a slit");
    const outcome shell = mesh_with("abs(hypot(x,y,z)-0.7)-0.004", "-1:1", 5, 0);
    CHECK(shell.info.triangles && shell.info.stray_cells > 500, "a shell that leaves only specks");
    CHECK(mesh_with("0.004-abs(hypot(x,y,z)-0.7)", "-1:1", 5, 0).info.stray_cells > 500, "such a gap");
    static const char *const creased[] = {
        "box(2,2,2)",
        "cylinder(0.5,2)",
        "cone(0.6,1.6)",
        "box(1.5,1.5,0.04)",
        "box(1,1,1)",
        "rotate(rotate(box(1.1,0.9,1),0.4),0.7,1,2,0)",
        "difference(box(1.2,1.2,1),cylinder(0.3,2),translate(sphere(0.5),0.6,0.6,0.5))"};
    for (size_t i = 0; i < COUNT(creased); i++) {
        const outcome o = mesh_with(creased[i], "-1:1", 6, 0);
        CHECK(o.info.unresolved_cells && !o.info.stray_cells, "%s: %llu strays", creased[i],
              (unsigned long long)o.info.stray_cells);
    }
}

/* Features from a tenth of a cell to several, anywhere on the grid. Their numbers are constants, so that a
 * GPU compiles each family once. */
static void sweep(uint64_t *state) {
    long proven[3] = {0}, wrong[3] = {0};
    const long trials = test_cases(240);
    for (long trial = 0; trial < trials; trial++) {
        const int family = (int)(trial % 3);
        const double size = exp2(random_between(state, -3, 2.6)) / 16, side = random_below(state, 2) ? 1 : -1;
        char shape[256], formula[512];
        long euler = 0, parts = 1;
        if (family == 0) {
            snprintf(shape, sizeof shape, "torus(0.55, %.6f)", fmin(size, 0.33));
        } else if (family == 1) {
            snprintf(shape, sizeof shape, "min(hypot(abs(x) - %.6f, y, z) - 0.3, 9)",
                     0.3 + side * fmin(size, 0.5) / 2);
            parts = side > 0 ? 2 : 1, euler = 2 * parts;
        } else { /* two lobes with a smooth neck, or apart */
            snprintf(shape, sizeof shape, "3*x^4 - 1.2*x^2 + y^2 + z^2 + %.8f",
                     side * fmin(size * size, 0.08));
            parts = side > 0 ? 2 : 1, euler = 2 * parts;
        }
        snprintf(formula, sizeof formula, "translate(rotate(%s, %.6f, 1, 2, 3), %.6f, %.6f, %.6f)", shape,
                 random_between(state, 0.01, 3), random_between(state, 0.001, 0.05),
                 random_between(state, 0.001, 0.05), random_between(state, 0.001, 0.05));
        const outcome o = mesh_with(formula, "-1:1", 5 + random_below(state, 3), 0);
        const bool right = o.facts.euler == euler && o.facts.parts == parts;
        CHECK(right || !o.info.topology_proven, "%s at level %d", formula, o.info.level);
        proven[family] += o.info.topology_proven, wrong[family] += !right;
    }
    for (int family = 0; family < 3; family++) {
        printf("family %d: %ld proven, %ld wrong and unproven, of %ld\n", family, proven[family],
               wrong[family], trials / 3);
        CHECK(proven[family] && wrong[family], "the sweep does not cross the grid's limit");
    }
}

int main(void) {
    need_device();
    if (on_gpu()) setenv("ZEROSIEVE_LAYOUT", "interpreted", 1); /* the twins cover the other layouts */
    test_proven();
    test_long_unions();
    for (int level = 0; level <= 4;
         level++) /* the closer look passes the levels that the pruner classifies */
        CHECK(mesh_with("translate(repeat_linear(sphere(0.01), 30, 0.05, 0.01, 0), -0.7, 0.03, 0.07)", "-1:1",
                        level, 0)
                  .info.stray_cells,
              "specks at level %d", level);
    test_never_proven();
    test_strays();
    uint64_t state = test_seed();
    sweep(&state);
    return test_result();
}

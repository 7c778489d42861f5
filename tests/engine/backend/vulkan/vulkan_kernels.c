/* Runs every kernel of the Vulkan back end on small jobs, against the CPU or a known answer, and then checks
 * that none was missed. A software device takes seconds to compile each, so the jobs share kernels where they
 * can: two models do if they differ only in constants, or if both are interpreted and have the same
 * operations.
 *
 * Arguments name the steps to run, in place of all. */
#include "render/rays/scene.h"
#include "tests/engine/backend/vulkan/all_data.h"
#include "tests/engine/backend/vulkan/vulkan.h"
#include "tests/meshing/mesh_check.h"
#include "tests/render/render.h"
#include "tests/solver/solve.h"
#include "tests/support/enclose.h"
#include "tests/support/every_operation.h"
#include "tests/support/shepard.h"
#include "tests/support/slices.h"

#define BALL "x^2 + y^2 + z^2 - 0.7"
/* Bare forms suffice for it. */
#define QUADRIC "x^2 + y^2 + z^2 + x*y - 0.5"

static ZS_ARRAY(zs_kernel_recipe) reached;
static bool slices_finely;

static void note_kernels(const zs_engine *engine) {
    if (engine->backend->device != ZS_DEVICE_VULKAN) return;
    const zs_vulkan *vulkan = zs_vulkan_of(engine->backend);
    for (uint32_t i = 0; i < vulkan->kernels.count; i++)
        MUST(ZS_PUSH(reached, vulkan->kernels.items[i].recipe));
}

static zs_engine *start(const zs_model *model, zs_options options) {
    zs_engine *engine = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    if (slices_finely) shrink_card(engine);
    return engine;
}

static void finish(zs_engine *engine) {
    note_kernels(engine);
    zs_engine_destroy(engine);
}

/* ---- Jobs that must give the CPU's result: see twin_rounding. ---- */

typedef uint64_t (*job)(zs_engine *engine);

static uint64_t cells(zs_engine *engine) {
    CHECK(cells_at(engine, ZS_TARGET_LEVEL) > 20, "the surface was missed");
    return digest_of(engine);
}

static uint64_t cells_in_bare_forms(zs_engine *engine) {
    engine->kind = ZS_KIND_FORM;
    return cells(engine);
}

static uint64_t mesh_with(zs_engine *engine, bool plain) {
    zs_mesh_options options = zs_default_mesh_options();
    options.plain = plain;
    zs_mesh *mesh = NULL;
    MUST(zs_mesh_create(&mesh, engine, &options));
    const mesh_facts facts = facts_of(mesh);
    CHECK(facts.parts && !facts.open_edges && !facts.faults, "the mesh is not closed");
    const uint64_t hash = mesh_hash(mesh);
    zs_mesh_destroy(mesh);
    return hash;
}

static uint64_t mesh(zs_engine *engine) {
    return mesh_with(engine, false);
}

static uint64_t plain_mesh(zs_engine *engine) {
    return mesh_with(engine, true);
}

static uint64_t plot(zs_engine *engine) {
    zs_plot_options options = zs_default_plot_options();
    options.mode = ZS_PLOT_SIGNS;
    zs_plot *made = NULL;
    MUST(zs_plot_create(&made, engine, &options));
    const zs_plot_info *info = zs_plot_get_info(made);
    const uint64_t hash = bytes_hash(info->cells, info->signs, (size_t)info->columns * info->rows);
    zs_plot_destroy(made);
    return hash;
}

static uint64_t values(zs_engine *engine) {
    enum { POINTS = 300 };
    double points[3 * POINTS], f[POINTS];
    uint64_t state = 1;
    for (int i = 0; i < 3 * POINTS; i++) points[i] = random_between(&state, -1, 1);
    MUST(zs_engine_evaluate(engine, points, POINTS, f));
    for (int i = 0; i < POINTS; i++) f[i] = isnan(f[i]) ? NAN : f[i];
    return bytes_hash(1, f, sizeof f);
}

static void compare_model(const char *name, job run, const zs_model *model, zs_options options) {
    uint64_t results[2];
    for (int i = 0; i < 2; i++, options.device = ZS_DEVICE_CPU) {
        zs_engine *engine = start(model, options);
        results[i] = run(engine);
        finish(engine);
    }
    CHECK(results[0] == results[1], "%s%s: not the CPU's result", name, slices_finely ? ", in slices" : "");
}

static void compare(const char *name, job run, const char *formula, zs_options options) {
    zs_model *model = model_of(formula);
    compare_model(name, run, model, options);
    zs_model_destroy(model);
}

static zs_options in_precision(zs_precision precision, const char *box, int level) {
    zs_options options = options_for(box, level);
    options.precision = precision;
    return options;
}

static zs_options in_f32(const char *box, int level) {
    return in_precision(ZS_PRECISION_F32, box, level);
}

/* Some of these lengths end a workgroup's range, and the last needs a scan of the ranges' sums. */
static void check_scans(zs_backend *backend) {
    static const uint64_t lengths[] = {1, 127, 1024, 1025, 70001};
    ZS_BACKEND_SCOPE(backend);
    uint64_t state = test_seed();
    for (size_t i = 0; i < COUNT(lengths); i++) {
        const size_t count = 3 * lengths[i], size = count * sizeof(uint64_t);
        uint64_t *entries = test_allocate(2, size), *scanned = entries + count, sums[3] = {0}, wrong = 0;
        for (size_t k = 0; k < count; k++) entries[k] = random_bits(&state) >> 24;
        zs_buffer buffer;
        MUST(zs_memory_take(backend, count, sizeof *entries, &buffer));
        MUST(backend->ops->upload(backend, buffer.data, entries, size));
        MUST(backend->ops->scan(backend, buffer.data, lengths[i]));
        MUST(backend->ops->download(backend, scanned, buffer.data, size));
        for (size_t k = 0; k < count; sums[k % 3] += entries[k], k++) wrong += scanned[k] != sums[k % 3];
        CHECK(!wrong, "a scan of %zu entries", count / 3);
        zs_memory_give(backend, &buffer);
        free(entries);
    }
}

static void test_lists(void) {
    compare("millions of cells", cells, BALL, in_f32("-0.9:1", 10));
    zs_options options = in_f32("-0.9:1", 7);
    options.memory = 200000;
    options.flags = ZS_IN_PIECES;
    compare("cells in pieces", cells, BALL, options);
    compare("double words", cells, BALL, in_precision(ZS_PRECISION_F64X2, "-0.9:1", 4));
    compare("a plot", plot, "x*y - 0.1", in_f32("-1:1.1", 8));
    zs_engine *engine = engine_of(BALL, in_f32("-1:1", 0));
    check_scans(engine->backend);
    finish(engine);
}

static void test_meshes(void) {
    zs_options options = in_f32("-1:0.6", 5); /* The box cuts the solid. */
    compare("bare forms", cells_in_bare_forms, QUADRIC, options);
    compare("a mesh", mesh, QUADRIC, options);
    compare("unresolved cells", mesh, "x^2 + y^2 - z^2", in_f32("-1:0.7", 3));
    compare("a plain mesh", plain_mesh, QUADRIC, options);
    slices_finely = true;
    compare("a mesh", mesh, QUADRIC, in_f32("-1:0.6", 6));
    slices_finely = false;
    setenv("ZEROSIEVE_TUNED", "0", 1);
    compare("the portable kernels", mesh, QUADRIC, options);
    unsetenv("ZEROSIEVE_TUNED");
    compare("a mesh in f64", mesh, QUADRIC, in_precision(ZS_PRECISION_F64, "-1:0.6", 4));
}

static void test_doubles(void) {
    compare("cells in f64", cells, BALL, in_precision(ZS_PRECISION_F64, "-0.9:1", 5));
}

/* vulkan_soundness has the operations on forms and intervals. */
static void test_operations(void) {
    compare("every operation's values", values, every_operation(), in_f32("-1:1", 0));
}

/* The caller frees the formula. */
static char *union_of(int count, const char *last_axis) {
    zs_text text = {0};
    zs_text_append(&text, "min(9");
    for (int i = 0; i < count; i++)
        zs_text_append(&text, ", hypot(x - %d, y - %d%s) - 0.%d", i % 15, i / 15, last_axis, 301 + i);
    zs_text_append(&text, ")");
    if (text.failed) exit(1);
    return text.data;
}

/* This tape starts in the pruner's global scratch, where Mesa 22 once lost every cell. As it is pruned, it
 * comes to fit each size of shared scratch. */
static void test_pruning(void) {
    char *circles = union_of(200, "");
    compare("200 circles", cells, circles, in_f32("-1:15", 9));
    compare("200 circles in f64", cells, circles, in_precision(ZS_PRECISION_F64, "-1:15", 7));
    slices_finely = true;
    compare("200 circles", cells, circles, in_f32("-1:15", 7));
    slices_finely = false;
    free(circles);
}

static void test_large_frames(void) {
    char *formula = shepard_formula(100);
    compare("large frames", cells, formula, in_f32("-1:1", 3));
    compare("shared corners", plain_mesh, formula, in_f32("-1:1", 3));
    slices_finely = true;
    compare("large frames for values", values, formula, in_f32("-1:1", 0));
    slices_finely = false;
    free(formula);
}

enum { DATA_LEVEL = 3, DATA_CELLS = 1 << 3 * DATA_LEVEL };

/* Encloses f on every cell of a level, unless `enclosures` is NULL, and evaluates it at their centres. */
static void survey(const zs_model *model, zs_options options, zs_enclosure *enclosures, double *f) {
    zs_engine *engine = start(model, options);
    engine->kind = ZS_KIND_AF1;
    zs_cell parents[DATA_CELLS / 8];
    for (zs_cell key = 0; key < COUNT(parents); key++) parents[key] = key;
    if (enclosures) enclose_cells(engine, DATA_LEVEL, parents, COUNT(parents), enclosures);
    static double centres[DATA_CELLS][3];
    const zs_engine_info *info = zs_engine_get_info(engine);
    for (zs_cell key = 0; key < DATA_CELLS; key++) {
        uint64_t index[3];
        zs_cell_coordinates(key, 3, index);
        for (int k = 0; k < 3; k++)
            centres[key][k] = info->lo[k] + ldexp(((double)index[k] + 0.5) * info->root[k], -DATA_LEVEL);
    }
    MUST(zs_engine_evaluate(engine, *centres, DATA_CELLS, f));
    finish(engine);
}

/* The enclosures hold the CPU's values, and are about as tight as the CPU's. Without `encloses`, only the
 * device's values are checked. */
static void check_data(int kind, bool encloses) {
    static zs_enclosure enclosures[2][DATA_CELLS];
    static double f[2][DATA_CELLS];
    zs_model *model = model_of_data(kind);
    zs_options options = in_f32(ALL_DATA_BOX, DATA_LEVEL);
    for (int i = 0; i < 2; i++, options.device = ZS_DEVICE_CPU)
        survey(model, options, i || encloses ? enclosures[i] : NULL, f[i]);
    if (!encloses) memcpy(enclosures[0], enclosures[1], sizeof *enclosures);
    double widths[2] = {0, 0};
    int inside = 0;
    for (int cell = 0; cell < DATA_CELLS; cell++) {
        const zs_enclosure e = enclosures[0][cell];
        const double right = f[1][cell];
        CHECK(e.lo <= right && right <= e.hi && fabs(f[0][cell] - right) <= 1e-5 * (1 + fabs(right)),
              "kind %d, cell %d: %g in [%g, %g], for %g", kind, cell, f[0][cell], e.lo, e.hi, right);
        for (int i = 0; i < 2; i++) widths[i] += enclosures[i][cell].hi - enclosures[i][cell].lo;
        inside += right < 0;
    }
    CHECK(inside && widths[0] < 1.01 * widths[1], "kind %d: %d are inside, and the widths add to %g and %g",
          kind, inside, widths[0], widths[1]);
    zs_model_destroy(model);
}

/* A mesh takes many kernels, so only a field gets one. A stencil would hold many copies of the data's code. A
 * software device takes too long to compile the enclosure of the distance to a mesh. */
static void test_data(void) {
    setenv("ZEROSIEVE_LAYOUT", "point", 1);
    for (int kind = 0; kind < DATA_KINDS; kind++) check_data(kind, kind != MESH_KIND || !on_software());
    zs_field *field = field_of(ball_distance, 9, true);
    zs_model *model = traced(field_itself, field);
    compare_model("a field's mesh", mesh, model, in_f32("-0.9:1", 4));
    zs_model_destroy(model);
    zs_field_destroy(field);
    unsetenv("ZEROSIEVE_LAYOUT");
}

/* ---- Jobs with known answers. ---- */

enum { SIDE = 16 };

static double ball_of(double x, double y, double z) {
    return x * x + y * y + z * z - 0.25;
}

static double subnormal_ball(double x, double y, double z) {
    return ball_of(x, y, z) * 1e-40;
}

/* The model has the signs of ball_of at the grid's corners, where that is exact. A discarded cell must have
 * one sign at all of its corners. This destroys the model. */
static void check_ball_is_kept(const char *name, zs_model *model, zs_precision precision, zs_forms forms) {
    zs_options options = in_precision(precision, "-1:1", 4);
    options.forms = forms;
    zs_engine *engine = start(model, options);
    if (forms == ZS_FORMS_AF1) engine->kind = ZS_KIND_AF1;
    const zs_cell *kept = NULL;
    uint64_t count = cells_at(engine, 4), lost = 0;
    MUST(zs_engine_cells(engine, ZS_LIST_ACTIVE, &kept, &count));
    for (zs_cell key = 0; key < (zs_cell)SIDE * SIDE * SIDE; key++) {
        uint64_t index[3];
        zs_cell_coordinates(key, 3, index);
        double least = INFINITY, most = -INFINITY;
        for (unsigned corner = 0; corner < 8; corner++) {
            double p[3];
            for (int axis = 0; axis < 3; axis++)
                p[axis] = 2 * (double)(index[axis] + (corner >> axis & 1)) / SIDE - 1;
            least = fmin(least, ball_of(p[0], p[1], p[2]));
            most = fmax(most, ball_of(p[0], p[1], p[2]));
        }
        lost += least <= 0 && most >= 0 && !list_has(kept, count, key);
    }
    CHECK(!lost, "%s, forms %d: %d cells were lost", name, forms, (int)lost);
    finish(engine);
    zs_model_destroy(model);
}

static void test_extremes(void) {
    static const struct {
        zs_precision precision;
        const char *formula;
    } cases[] = {{ZS_PRECISION_F32, "sqrt((x*1e-20)^2+(y*1e-20)^2+(z*1e-20)^2)*1e20-0.5"},
                 {ZS_PRECISION_F32, "sqrt((x*1e-39)^2+(y*1e-39)^2+(z*1e-39)^2)*1e39-0.5"},
                 {ZS_PRECISION_F32, "sqrt((x*1e20)^2+(y*1e20)^2+(z*1e20)^2)*1e-20-0.5"},
                 {ZS_PRECISION_F64, "sqrt((x*1e-160)^2+(y*1e-160)^2+(z*1e-160)^2)*1e160-0.5"},
                 {ZS_PRECISION_F32, "(x^2+y^2+z^2)*4e-40-1e-40"},
                 {ZS_PRECISION_F32, "(x^2+y^2+z^2)*4e-38-1e-38"},
                 {ZS_PRECISION_F64, "(x^2+y^2+z^2)*4e-310-1e-310"}};
    zs_field *field = field_of(subnormal_ball, SIDE + 1, true);
    setenv("ZEROSIEVE_LAYOUT", "point", 1);
    for (int intervals = 0; intervals < 2; intervals++) {
        const zs_forms forms = intervals ? ZS_FORMS_INTERVAL : ZS_FORMS_AF1;
        for (size_t i = 0; i < COUNT(cases); i++)
            check_ball_is_kept(cases[i].formula, model_of(cases[i].formula), cases[i].precision, forms);
        check_ball_is_kept("subnormal samples", traced(field_itself, field), ZS_PRECISION_F32, forms);
    }
    zs_field_destroy(field);
    /* With no options, the mesh is that of the ball. */
    zs_engine *engine = engine_of(cases[0].formula, options_for("-1:1.1", 5));
    zs_mesh *made = NULL;
    MUST(zs_mesh_create(&made, engine, NULL));
    const mesh_facts facts = facts_of(made);
    CHECK(!facts.open_edges && !facts.faults && facts.euler == 2 && fabs(facts.volume - M_PI / 6) < 0.01,
          "the volume is %g", facts.volume);
    zs_mesh_destroy(made);
    finish(engine);
    unsetenv("ZEROSIEVE_LAYOUT");
}

static void test_measure(void) {
    zs_engine *engine = engine_of(BALL, in_f32("-0.9:1", 6));
    zs_measure *measure = NULL;
    MUST(zs_measure_create(&measure, engine, NULL));
    const zs_bracket volume = zs_measure_get_info(measure)->volume;
    const double right = 4 * M_PI / 3 * pow(0.7, 1.5);
    CHECK(volume.lo <= right && right <= volume.hi && volume.hi - volume.lo < 0.01, "from %g to %g",
          volume.lo, volume.hi);
    zs_measure_destroy(measure);
    finish(engine);
}

/* One object is traced in its box, and the other in a tree of pruned tapes. They cast shadows on a floor. */
static void test_rays(void) {
    char *beads = union_of(30, ", z");
    zs_render_options view = looking_from(-3, -6, 4, 64, 48);
    view.floor = -1;
    view.flags = ZS_RENDER_FLOOR_AT;
    view.tolerance = 1e-3;
    zs_options options = in_f32(NULL, 0);
    uint8_t *pictures[2];
    for (int i = 0; i < 2; i++, options.device = ZS_DEVICE_CPU) {
        zs_scene *stage = NULL;
        MUST(zs_scene_create(&stage, &options));
        add_formula(stage, QUADRIC, "-1:1");
        add_formula(stage, beads, "1.5:4.5,-1:2,-1:1");
        pictures[i] = picture_of(stage, &view);
        for (int k = 0; k < 2; k++) note_kernels(stage->objects[k]->engine);
        zs_scene_destroy(stage);
    }
    const int apart = pixels_apart(pictures[0], pictures[1], &view, 2);
    CHECK(apart <= view.width * view.height / 500, "%d pixels are not the CPU's", apart);
    free(pictures[0]);
    free(pictures[1]);
    free(beads);
}

static void check_solution(const char *shape, int level, zs_solve_options problem) {
    zs_solution *solutions[2];
    zs_options options = options_for("-0.9:1", level);
    for (int i = 0; i < 2; i++, options.device = ZS_DEVICE_CPU) {
        zs_engine *engine = engine_of(shape, options);
        MUST(zs_solution_create(&solutions[i], engine, &problem));
        free(values_of(solutions[i])); /* Reading has a kernel too. */
        finish(engine);
    }
    const double distance = distance_between(solutions[0], solutions[1]);
    CHECK(distance <= 1e-6 && zs_solution_get_info(solutions[0])->greatest > 0.01,
          "%s: it is %g from the CPU's", shape, distance);
    zs_solution_destroy(solutions[0]);
    zs_solution_destroy(solutions[1]);
}

static void test_solver(void) {
    check_solution(BALL, 5, problem_of("1", dirichlet("x*y")));
    check_solution("x^2 + y^2 - 0.7", 7, problem_of("x", neumann("0")));
}

/* ---- What was reached. ---- */

#define CHECK_REACHED(condition, ...)                                                                        \
    do {                                                                                                     \
        const zs_kernel_recipe *r = reached.items, *end = r + reached.count;                                 \
        while (r < end && !(condition)) r++;                                                                 \
        CHECK(r < end, __VA_ARGS__);                                                                         \
    } while (0)

/* The probe runs before any job. Only a solution of 2^24 cells runs check_samples, as solve_api_vulkan's
 * does. */
static void check_all_were_reached(void) {
    for (size_t i = 0; i < COUNT(library_names); i++) {
        const zs_library *library = library_named(library_names[i]);
        for (uint32_t unit = 0; unit < library->units.count; unit++) {
            const char *name = kernel_in(library, unit);
            if (name && strcmp(name, "probe") != 0 && strcmp(name, "check_samples") != 0)
                CHECK_REACHED(strcmp(r->name, name) == 0, "no job ran %s", name);
        }
    }
    for (size_t kind = 0; kind < COUNT(number_names); kind++)
        for (zs_precision precision = ZS_PRECISION_F32; precision <= ZS_PRECISION_F64; precision++)
            CHECK_REACHED(r->model && r->how.method.kind == kind && r->how.method.precision == precision,
                          "no job ran %s in precision %d", number_names[kind], precision);
    const zs_layout layouts[] = {ZS_LAYOUT_STENCIL, ZS_LAYOUT_POINT, ZS_LAYOUT_INTERPRETED};
    for (size_t i = 0; i < COUNT(layouts); i++)
        CHECK_REACHED(r->model && r->how.layout == layouts[i], "no job had layout %zu", i);
    CHECK_REACHED(r->large_frames, "no job had large frames");
    CHECK_REACHED(strcmp(r->name, "prune") == 0 && r->how.method.precision == ZS_PRECISION_F32,
                  "no job had global scratch in f32");
    CHECK_REACHED(r->shared_words > 4096, "no job had the large shared scratch");
    CHECK_REACHED(r->shared_words && r->shared_words <= 4096, "no job had the small shared scratch");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } steps[] = {{"lists", test_lists},     {"meshes", test_meshes},
                 {"doubles", test_doubles}, {"operations", test_operations},
                 {"pruning", test_pruning}, {"frames", test_large_frames},
                 {"data", test_data},       {"extremes", test_extremes},
                 {"measure", test_measure}, {"rays", test_rays},
                 {"solver", test_solver}};
    setenv("ZS_TEST_DEVICE", "vulkan", 1);
    setenv("ZS_TEST_SOFTWARE", "1", 1);
    need_device();
    int taken = 0;
    for (size_t i = 0; i < COUNT(steps); i++) {
        bool is_wanted = argc == 1;
        for (int k = 1; k < argc; k++) is_wanted |= strcmp(argv[k], steps[i].name) == 0;
        if (is_wanted) steps[i].run();
        taken += is_wanted;
    }
    if (argc == 1)
        check_all_were_reached();
    else
        CHECK(taken == argc - 1, "an argument names no step");
    free(reached.items);
    return test_result();
}

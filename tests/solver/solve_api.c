/* The solver's calls: kinds of quantity, reading a solution, bad input, limits and cancelling. */
#include "tests/solver/solve.h"

#ifdef ZS_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

static const char *const disc = "x^2 + y^2 - 1";
enum { SIDE = 64 };

static double centre_of(int cell) {
    return -1.25 + (cell + 0.5) * 2.5 / SIDE;
}

/* 2 + x - y/2, and the normal's x as well on a boundary. *user gets the furthest that a point was from the
 * origin. */
static bool ramp(const double *points, const double *normals, size_t count, double *values, void *user) {
    for (size_t i = 0; i < count; i++) {
        values[i] = 2 + points[2 * i] - points[2 * i + 1] / 2 + (normals ? normals[2 * i] : 0);
        *(double *)user = fmax(*(double *)user, hypot(points[2 * i], points[2 * i + 1]));
    }
    return true;
}

static void expect_same(const char *shape, zs_solve_options a, zs_solve_options b, double within,
                        const char *what) {
    a.tolerance = b.tolerance = 1e-11;
    zs_solution *first = solution_of(shape, options_for("-1.25:1.25,-1.25:1.25", 6), &a),
                *second = solution_of(shape, options_for("-1.25:1.25,-1.25:1.25", 6), &b);
    CHECK(distance_between(first, second) < within, "%s: %g", what, distance_between(first, second));
    zs_solution_destroy(first), zs_solution_destroy(second);
}

static void check_quantities(void) {
    static double array[SIDE * SIDE], edge[SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) array[i] = 2 + centre_of(i % SIDE) - centre_of(i / SIDE) / 2;
    for (int i = 0; i < SIDE; i++) edge[i] = sin(centre_of(i));
    double furthest = 0;
    zs_model *model = model_of("2 + x - y/2");
    zs_solve_options formulas = problem_of("2 + x - y/2", dirichlet("2 + x - y/2")), other = formulas;
    formulas.conductivity = formulas.source;
    other.source = other.conductivity = other.otherwise.value = zs_quantity_model(model);
    expect_same(disc, formulas, other, 1e-14, "models");
    other.source = other.conductivity = other.otherwise.value = zs_quantity_array(array, COUNT(array));
    expect_same(disc, formulas, other, 1e-9, "arrays");
    formulas.conditions[ZS_BOUNDARY_X_MAX] = other.conditions[ZS_BOUNDARY_X_MAX] = neumann("sin(y)");
    other.conditions[ZS_BOUNDARY_X_MAX].value = zs_quantity_array(edge, COUNT(edge));
    expect_same("-1", formulas, other, 1e-9, "an array on a face");

    const zs_quantity callback = zs_quantity_callback(ramp, &furthest);
    formulas.conditions[ZS_BOUNDARY_X_MAX].kind = ZS_CONDITION_NONE, other = formulas;
    formulas.otherwise = robin("2 + x - y/2 + min(nx, 2)", "2 + x - y/2 + nx");
    other.source = other.conductivity = callback,
    other.otherwise = (zs_condition){ZS_CONDITION_ROBIN, callback, callback};

    expect_same("x^2 + y^2 - 0.5", formulas, other, 1e-9, "callbacks");
    CHECK(furthest < sqrt(0.5) + 2.5 / SIDE, "a callback was asked about a point %g from the centre",
          furthest);
    formulas.otherwise = dirichlet("2 + x - y/2 + x/hypot(x, y)"),
    other.otherwise.kind = ZS_CONDITION_DIRICHLET;
    expect_same(disc, formulas, other, 1e-7, "the normal of a Dirichlet surface");
    formulas.otherwise = dirichlet("2 + x - y/2 + nx");
    expect_same("-1", formulas, other, 1e-9, "the normals of faces");
    zs_model_destroy(model);
}

static void check_device_read(zs_solution *solution, const double *expected) {
    static double copy[SIDE * SIDE];
    if (!on_cuda())
        CHECK(zs_solution_read_device(solution, NULL, NULL, copy) == ZS_UNSUPPORTED,
              "only CUDA lends its memory");
#ifdef ZS_HAVE_CUDA
    void *device = NULL;
    if (!on_cuda() || !CHECK(cudaMalloc(&device, sizeof copy) == cudaSuccess, "no memory")) return;
    MUST(zs_solution_read_device(solution, NULL, NULL, device));
    CHECK(cudaMemcpy(copy, device, sizeof copy, cudaMemcpyDeviceToHost) == cudaSuccess, "no copy");
    for (size_t i = 0; i < COUNT(copy); i++)
        CHECK(copy[i] == expected[i] || (isnan(copy[i]) && isnan(expected[i])), "cell %zu", i);
    (void)cudaFree(device);
#endif
    (void)expected;
}

static void check_reading(void) {
    zs_engine *engine = engine_of("param r = 0.5; x^2 + y^2 - r^2", options_for("-1.25:1.25", 6));
    MUST(zs_engine_set_parameter(engine, "r", 1));
    const uint64_t cells = cells_at(engine, 3);
    const zs_solve_options problem = problem_of("4", dirichlet("0"));
    zs_solution *solution = NULL;
    MUST(zs_solution_create(&solution, engine, &problem));
    CHECK(zs_engine_get_info(engine)->level == 3 && cells_at(engine, 3) == cells, "the engine moved");
    CHECK(zs_solution_level_stats(solution, 6)->cells == cells_at(engine, 6) &&
              !zs_solution_level_stats(solution, 7),
          "the levels");
    uint64_t counts[3];
    MUST(zs_solve_grid(engine, counts));
    CHECK(counts[0] == SIDE && counts[1] == SIDE && counts[2] == 1, "the grid");
    zs_engine_destroy(engine);

    double *u = values_of(solution), window[6];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const double exact = 1 - pow(centre_of(i % SIDE), 2) - pow(centre_of(i / SIDE), 2);
        CHECK(exact > 0 ? fabs(u[i] - exact) < 1e-3 : isnan(u[i]), "cell %d: %g for %g", i, u[i], exact);
    }
    MUST(zs_solution_read(solution, (uint64_t[]){30, 15, 0}, (uint64_t[]){3, 2, 1}, window));
    for (int i = 0; i < 6; i++)
        CHECK(window[i] == u[(15 + i / 3) * SIDE + 30 + i % 3], "cell %d of the window", i);
    CHECK(zs_solution_read(solution, (uint64_t[]){62, 0, 0}, (uint64_t[]){3, 2, 1}, window) == ZS_BAD_INPUT,
          "past the end");
    check_device_read(solution, u);
    free(u);

    uint64_t state = test_seed();
    for (int i = 0; i < 200; i++) {
        const double r = i % 2 ? 1 : random_between(&state, 0, 1), angle = random_between(&state, 0, 7),
                     p[2] = {r * cos(angle), r * sin(angle)};
        double value, slope[2];
        MUST(zs_solution_sample(solution, p, 1, &value, slope));
        CHECK(fabs(value - (1 - r * r)) < 6e-3 && hypot(slope[0] + 2 * p[0], slope[1] + 2 * p[1]) < 0.2,
              "at radius %g: %g", r, value);
    }
    MUST(zs_solution_sample(solution, (double[]){1.2, 1.2, 5, 0, NAN, 0}, 3, window, NULL));
    CHECK(isnan(window[0]) && isnan(window[1]) && isnan(window[2]), "there are values outside");

    zs_slice_options slice = zs_default_slice_options();
    const zs_picture *picture = NULL;
    slice.at = 0;
    CHECK(zs_solution_draw(solution, &slice, &picture) != ZS_OK && !picture, "a slice of a 2D solution");
    CHECK(zs_solution_write(solution, "u.stl", NULL) == ZS_BAD_INPUT, "an unknown format");
    zs_solution_destroy(solution);
}

static bool refuse_to_answer(const double *points, const double *normals, size_t count, double *values,
                             void *user) {
    (void)points, (void)normals, (void)count, (void)values, (void)user;
    return false;
}

static void check_refusals(void) {
    const zs_options grid = options_for("-1.25:1.25,-1.25:1.25", 6);
    const zs_solve_options good = problem_of("1", dirichlet("0"));
    zs_solve_options p;
#define REFUSED(change, status, words) (p = good, (change), expect_refusal(disc, grid, p, status, words))
    REFUSED(p.source = zs_quantity_formula("sqrt(x)"), ZS_BAD_INPUT,
            "the source must be finite, but is undefined at (-");
    REFUSED(p.source = zs_quantity_formula("nx"), ZS_BAD_INPUT, "the source:1:1: unknown name");
    REFUSED(p.source = zs_quantity_formula("z"), ZS_BAD_INPUT, "the problem is 2D");
    REFUSED(p.source = zs_quantity_formula(NULL), ZS_BAD_INPUT, "the source is NULL");
    REFUSED(p.source = zs_quantity_number(1e300), ZS_LIMIT, "use other units");
    REFUSED(p.source = zs_quantity_array(&p.tolerance, 1), ZS_BAD_INPUT, "the grid has 4096 cells");
    REFUSED(p.source = zs_quantity_callback(refuse_to_answer, NULL), ZS_CANCELLED, "callback for the source");
    REFUSED(p.conductivity = zs_quantity_formula("x"), ZS_BAD_INPUT, "the conductivity must be positive");
    REFUSED(p.conductivity = zs_quantity_number(0), ZS_BAD_INPUT, "but is 0");
    REFUSED(p.otherwise = robin("y", "0"), ZS_BAD_INPUT, "the transfer coefficient on the surface");
    REFUSED(p.otherwise = dirichlet("log(y)"), ZS_BAD_INPUT, "the Dirichlet value on the surface");
    REFUSED(p.otherwise.kind = ZS_CONDITION_PERIODIC, ZS_BAD_INPUT, "only a face");
    REFUSED(p.conditions[ZS_BOUNDARY_Z_MAX] = neumann("0"), ZS_BAD_INPUT, "zmax has a condition");
    REFUSED((p.conditions[0].kind = ZS_CONDITION_PERIODIC, p.conditions[1] = neumann("0")), ZS_BAD_INPUT,
            "xmin is periodic");
    REFUSED(p.tolerance = -1, ZS_BAD_INPUT, "tolerance");
    REFUSED(p.tolerance = 1e-18, ZS_LIMIT, "stalls");
    REFUSED(p.max_cycles = 2, ZS_LIMIT, "limit of 2 cycles");
    REFUSED(p.initialised = 0, ZS_BAD_INPUT, "zs_solve_options");
    p = good, p.conditions[ZS_BOUNDARY_X_MIN].kind = ZS_CONDITION_PERIODIC;
    expect_refusal("-1", cells_of("0:0.6,0:1", 0.1), p, ZS_UNSUPPORTED, "a periodic axis needs");
    expect_refusal(disc, options_for("2:3", 5), good, ZS_BAD_INPUT, "nothing to solve on");
    expect_refusal("x^2 + y^2 - 1e-6", options_for("-1:1.1", 4), good, ZS_BAD_INPUT,
                   "thinner than the cells");
    expect_refusal("-1", options_for("0:1", 5), good, ZS_UNSUPPORTED, "2D and 3D");
    expect_refusal("-1", options_for("0:1,0:1,0:1", 20), good, ZS_LIMIT, "past the limit");
    zs_solution *solution = NULL;
    CHECK(zs_solution_create(&solution, NULL, NULL) == ZS_BAD_INPUT && !zs_solution_get_info(NULL), "NULL");
}

/* However little memory there is, it is not passed, and the engine is none the worse. */
static void check_memory_caps(void) {
    const zs_solve_options problem = problem_of("x", neumann("0"));
    int refused = 0, solved = 0;
    for (uint64_t cap = 20000; !solved; cap += cap / 6) {
        zs_options options = options_for("-1.25:1.25", 7);
        options.memory = cap;
        zs_engine *engine = engine_of(disc, options);
        zs_solution *solution = NULL;
        const zs_status status = zs_solution_create(&solution, engine, &problem);
        if (!CHECK(status == ZS_OK || (status == ZS_LIMIT && strstr(zs_error_message(), "cap")), "%s",
                   zs_error_message()))
            return;
        CHECK(zs_engine_get_info(engine)->peak_memory <= cap && cells_at(engine, 3) > 0, "a cap of %d",
              (int)cap);
        refused += status != ZS_OK, solved += status == ZS_OK;
        zs_solution_destroy(solution), zs_engine_destroy(engine);
    }
    CHECK(refused > 10, "only %d caps were too small", refused);
}

static bool count_down(const zs_progress *progress, void *user) {
    CHECK(progress->done <= progress->total, "level %d", progress->level);
    return --*(int *)user != 0;
}

static void check_cancelling(void) {
    int left = 0, stop_at = 1;
    zs_options options = options_for("-1.25:1.25", 7);
    options.progress = count_down, options.progress_user = &left;
    zs_engine *engine = engine_of(disc, options);
    const zs_solve_options problem = problem_of("1", robin("1", "0"));
    zs_solution *solution = NULL;
    for (; !solution && stop_at < 1000; stop_at++) {
        left = stop_at;
        const zs_status status = zs_solution_create(&solution, engine, &problem);
        CHECK(left > 0 ? status == ZS_OK : status == ZS_CANCELLED && left == 0, "call %d: status %d", stop_at,
              status);
    }
    CHECK(solution && stop_at > 8 && fabs(zs_solution_get_info(solution)->greatest - 0.75) < 1e-3,
          "after %d calls", stop_at);
    zs_solution_destroy(solution), zs_engine_destroy(engine);
}

/* From 2^24 cells on, a GPU evaluates the formulas itself. */
static void check_large(void) {
    zs_solve_options problem =
        problem_of("5(2 + x) sin(x) cos(2y) - cos(x) cos(2y)", dirichlet("sin(x) cos(2y)"));
    problem.conductivity = zs_quantity_formula("2 + x");
    problem.conditions[ZS_BOUNDARY_X_MIN] = problem.conditions[ZS_BOUNDARY_X_MAX] =
        neumann("(2 + x) cos(x) cos(2y) nx");
    const zs_solution_info info = solve("-1", options_for("0:1,0:1", 12), problem, "sin(x) cos(2y)").info;
    CHECK(info.max_error < 1e-6, "%g", info.max_error);
    problem.conductivity = zs_quantity_formula("0.5 - x");
    expect_refusal("-1", options_for("0:1,0:1", 12), problem, ZS_BAD_INPUT, "at (0.500");
}

int main(void) {
    need_device();
    check_quantities();
    check_reading();
    check_refusals();
    check_memory_caps();
    check_cancelling();
    if (on_gpu()) check_large();
    return test_result();
}

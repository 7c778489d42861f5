/* Problems with known answers, and shapes and data that are hard on a grid. */
#include "tests/solver/solve.h"

static const char *const disc = "x^2 + y^2 - 1";

/* Both discretisations are exact for a linear u, whatever the shape. */
static void check_linear(void) {
    const char *shapes[] = {"x^2 + y^2 + z^2 - 1", "exp(40(x^2 + y^2 + z^2)) - exp(30)",
                            "sqrt(0.8 - x^2 - y^2 - z^2) - 5", "min(0, hypot(x, y, z) - 0.9)"};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        zs_solve_options problem = problem_of("0", dirichlet("1 + x - 2y + 3z"));
        problem.tolerance = 1e-12;
        const outcome fixed = solve(shapes[i], options_for("-1.1:1.2", 4), problem, "1 + x - 2y + 3z");
        problem.otherwise = neumann("nx - 2ny + 3nz");
        const outcome loose = solve(shapes[i], options_for("-1.1:1.2", 4), problem, "1 + x - 2y + 3z");
        CHECK(fixed.info.max_error < 1e-7 && loose.info.max_error < 1e-7, "%s: %g and %g", shapes[i],
              fixed.info.max_error, loose.info.max_error);
        CHECK(loose.info.floating_parts == 1 && fabs(loose.info.mean) < 1e-4 && !fixed.info.floating_parts,
              "%s: mean %g", shapes[i], loose.info.mean);
    }
}

/* Two bars that only touch are one, and ends that lie in the box's faces take those faces' conditions. All of
 * it lies in grid lines. */
static void check_touching_parts(void) {
    const char *bars = "max(abs(y) - 0.25, min(abs(x - 0.5), abs(x + 0.5)) - 0.5)";
    zs_solve_options problem = problem_of("0", neumann("0"));
    problem.conditions[ZS_BOUNDARY_X_MIN] = dirichlet("3"),
    problem.conditions[ZS_BOUNDARY_X_MAX] = dirichlet("1");
    const zs_solution_info info = solve(bars, options_for("-1:1", 6), problem, "2 - x").info;
    CHECK(info.max_error < 1e-6, "%g", info.max_error);
    CHECK(fabs(info.areas[ZS_BOUNDARY_X_MIN] - 0.5) < 1e-6 &&
              fabs(info.areas[ZS_BOUNDARY_SURFACE] - 4) < 1e-6 && info.areas[ZS_BOUNDARY_Y_MIN] == 0,
          "%g and %g", info.areas[ZS_BOUNDARY_X_MIN], info.areas[ZS_BOUNDARY_SURFACE]);
    CHECK(fabs(info.inflows[ZS_BOUNDARY_X_MIN] - 0.5) < 1e-5 &&
              fabs(info.inflows[ZS_BOUNDARY_X_MAX] + 0.5) < 1e-5,
          "%g", info.inflows[ZS_BOUNDARY_X_MIN]);
}

/* Heat passes two layers as a current does two resistors. */
static void check_layers(void) {
    zs_solve_options problem = problem_of("0", neumann("0"));
    problem.conductivity = zs_quantity_formula("500.5 + 499.5sign(x)"), problem.tolerance = 1e-11;
    problem.conditions[ZS_BOUNDARY_X_MIN] = dirichlet("0"),
    problem.conditions[ZS_BOUNDARY_X_MAX] = dirichlet("1.001");
    const outcome result = solve("-1", options_for("-1:1,-1:1", 7), problem, "1 + min(x, x/1000)");
    CHECK(result.info.max_error < 1e-7 && fabs(result.info.inflows[ZS_BOUNDARY_X_MAX] - 2) < 1e-4, "%g",
          result.info.max_error);

    problem.conductivity =
        zs_quantity_formula("500.5 + 499.5sign(0.2 - hypot(mod(x, 0.5) - 0.25, mod(y, 0.5) - 0.25))");
    problem.tolerance = 1e-8;
    const outcome beads = solve("-1", options_for("-1:1,-1:1", 8), problem, NULL);
    CHECK(beads.info.cycles <= 30 && beads.info.least >= 0 && beads.info.greatest <= 1.001, "%d cycles",
          beads.info.cycles);
}

/* A fin of thickness t loses sqrt(2 a k t) tanh(m L) for each degree at its root, where m^2 = 2 a / (k t). */
static void check_fins(void) {
    zs_solve_options problem = problem_of("0", robin("0.02", "0"));
    problem.conditions[ZS_BOUNDARY_Y_MIN] = dirichlet("1"),
    problem.conditions[ZS_BOUNDARY_Y_MAX] = neumann("0");
    const double expected = 20 * sqrt(2 * 0.02 * 0.013) * tanh(sqrt(2 * 0.02 / 0.013));
    for (int level = 6; level <= 9; level++) {
        const outcome comb =
            solve("abs(mod(x, 0.05) - 0.025) - 0.0065", options_for("0:1,0:1", level), problem, NULL);
        CHECK(fabs(comb.info.inflows[ZS_BOUNDARY_Y_MIN] / expected - 1) < 1e-3, "level %d: %g for %g", level,
              comb.info.inflows[ZS_BOUNDARY_Y_MIN], expected);
        CHECK(comb.slowest >= 5, "level %d: the residual falls only %g times", level, comb.slowest);
    }

    char path[1024];
    snprintf(path, sizeof path, "%s/../models/heat_sink.zs",
             getenv("ZS_SCENES") ? getenv("ZS_SCENES") : "demos/scenes");
    zs_model *model = NULL;
    MUST(zs_model_load(&model, path, NULL));
    problem = problem_of("0", robin("2.5e-5", "0"));
    problem.conductivity = zs_quantity_number(0.2), problem.conditions[ZS_BOUNDARY_Z_MIN] = neumann("0.01");
    for (int halvings = 0; halvings < 2; halvings++) {
        const zs_options options = cells_of(zs_model_box(model), ldexp(1.2, -halvings));
        zs_engine *engine = NULL;
        zs_solution *solution = NULL;
        MUST(zs_engine_create(&engine, model, &options));
        MUST(zs_solution_create(&solution, engine, &problem));
        const zs_solution_info *info = zs_solution_get_info(solution);
        /* What the surface gives off is the transfer times its area times a temperature between the extremes.
         */
        const double surface = info->inflows[ZS_BOUNDARY_Z_MIN] / (2.5e-5 * info->areas[ZS_BOUNDARY_SURFACE]);
        CHECK(fabs(info->inflows[ZS_BOUNDARY_Z_MIN] - 19.2) < 0.01 && info->least < surface &&
                  surface < info->greatest,
              "%g", surface);
        CHECK(slowest_fall(info) >= 5, "the heat sink's residual falls only %g times", slowest_fall(info));
        zs_solution_destroy(solution), zs_engine_destroy(engine);
    }
    zs_model_destroy(model);
}

/* Three discs. The first meets a face with a value, and the others float, each with a constant of its own. */
static void check_floating_parts(void) {
    const char *discs = "hypot(mod(x, 1) - 0.5, y) - 0.4", *box = "0.3:3,-0.5:0.5";
    zs_solve_options problem = problem_of("0", neumann("nx"));
    problem.conditions[ZS_BOUNDARY_X_MIN] = dirichlet("10 + x");
    zs_solution *solution = solution_of(discs, cells_of(box, 0.02), &problem);
    double u[3];
    MUST(zs_solution_sample(solution, (double[]){0.7, 0.1, 1.7, 0.1, 2.3, -0.2}, 3, u, NULL));
    CHECK(fabs(u[0] - 10.7) < 1e-4 && fabs(u[1] - 0.2) < 1e-4 && fabs(u[2] + 0.2) < 1e-4, "%g, %g, %g", u[0],
          u[1], u[2]);
    CHECK(zs_solution_get_info(solution)->floating_parts == 2, "two of them float");
    zs_solution_destroy(solution);

    /* They balance together, but not each by itself. */
    problem.source = zs_quantity_formula("sign(x - 2)");
    expect_refusal(discs, cells_of(box, 0.02), problem, ZS_BAD_INPUT, "the part near (1.");
    expect_refusal(disc, options_for("-2:2", 7), problem_of("1", neumann("-0.45")), ZS_BAD_INPUT,
                   "they add up to 0.314");
    expect_refusal("-1", options_for("0:1,0:1,0:1", 4), problem_of("1", robin("0", "0")), ZS_BAD_INPUT,
                   "incompatible");
    const zs_solution_info info =
        solve(disc, options_for("-2:2", 7), problem_of("1", neumann("-0.5")), "-(x^2 + y^2)/4").info;
    CHECK(info.max_error < 2e-4 && info.imbalance < 1e-4, "%g, %g", info.max_error, info.imbalance);
}

/* Robin conditions go from nearly Neumann to nearly Dirichlet. On the disc, u = 1 - r^2 + 2/a. */
static void check_transfers(void) {
    const outcome weak =
        solve(disc, options_for("-1.1:1.2", 7), problem_of("4", robin("0.01", "0")), "201 - x^2 - y^2");
    const outcome strong =
        solve(disc, options_for("-1.1:1.2", 7), problem_of("4", robin("1e9", "0")), "1 - x^2 - y^2");
    CHECK(weak.info.max_error < 0.01 && weak.slowest >= 5, "%g, %g", weak.info.max_error, weak.slowest);
    CHECK(strong.info.max_error < 0.03 && strong.slowest >= 5, "%g, %g", strong.info.max_error,
          strong.slowest);
    CHECK(fabs(weak.info.inflows[ZS_BOUNDARY_SURFACE] + 4 * M_PI) < 1e-3 &&
              fabs(weak.info.areas[ZS_BOUNDARY_SURFACE] - 2 * M_PI) < 1e-3,
          "%g", weak.info.inflows[ZS_BOUNDARY_SURFACE]);
}

static void check_grids(void) {
    const char *boxes[] = {"0:1,0:0.01", "0:1e-6,0:1.4e-6", "1000:1001,-7:0", "0:1,0:50,0:1",
                           "0:1,0:1,0:0.001"};
    for (size_t i = 0; i < COUNT(boxes); i++) {
        const outcome result =
            solve("-1", options_for(boxes[i], i < 3 ? 8 : 5), problem_of("1", dirichlet("0")), NULL);
        CHECK(result.slowest >= 10 && result.info.least > 0, "%s: the residual falls only %g times", boxes[i],
              result.slowest);
    }
    for (int level = 0; level < 4; level++) {
        const zs_solution_info info = solve("-1", options_for("0:1,0:2,0:3", level),
                                            problem_of("0", dirichlet("x + y + z")), "x + y + z")
                                          .info;
        CHECK(info.max_error < 1e-7 && info.unknowns == 1u << 3 * level, "level %d: %g", level,
              info.max_error);
    }

    /* A ring in a box of 2^28 cells, for which u alone would take 2 GiB. */
    zs_options options = options_for("-1.1:1.1", 14);
    options.memory = 400 << 20;
    const outcome ring = solve("abs(hypot(x, y) - 1) - 0.0004", options, problem_of("2", dirichlet("0")),
                               "0.0004^2 - (hypot(x, y) - 1)^2");
    CHECK(ring.info.max_error < 1e-8 && ring.slowest >= 5, "%g, %g", ring.info.max_error, ring.slowest);
}

int main(void) {
    need_device();
    check_linear();
    check_touching_parts();
    check_layers();
    check_fins();
    check_floating_parts();
    check_transfers();
    check_grids();
    return test_result();
}

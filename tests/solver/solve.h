/* What the tests of the solver share. */
#ifndef ZS_TESTS_SOLVER_SOLVE_H
#define ZS_TESTS_SOLVER_SOLVE_H

#include "tests/support/support.h"

static inline zs_condition dirichlet(const char *value) {
    return (zs_condition){ZS_CONDITION_DIRICHLET, .value = zs_quantity_formula(value)};
}

static inline zs_condition neumann(const char *value) {
    return (zs_condition){ZS_CONDITION_NEUMANN, .value = zs_quantity_formula(value)};
}

static inline zs_condition robin(const char *transfer, const char *value) {
    return (zs_condition){ZS_CONDITION_ROBIN, zs_quantity_formula(value), zs_quantity_formula(transfer)};
}

static inline zs_solve_options problem_of(const char *source, zs_condition otherwise) {
    zs_solve_options problem = zs_default_solve_options();
    problem.source = zs_quantity_formula(source), problem.otherwise = otherwise;
    return problem;
}

static inline zs_options cells_of(const char *box, double size) {
    zs_options options = options_for(box, 0);
    options.cell_size = size;
    return options;
}

/* It outlives its engine. */
static inline zs_solution *solution_of(const char *shape, zs_options options,
                                       const zs_solve_options *problem) {
    zs_engine *engine = engine_of(shape, options);
    zs_solution *solution = NULL;
    MUST(zs_solution_create(&solution, engine, problem));
    zs_engine_destroy(engine);
    return solution;
}

/* The least that a cycle after the first divided the residual by. */
static inline double slowest_fall(const zs_solution_info *info) {
    double slowest = INFINITY;
    for (int i = 1; i < info->cycles; i++)
        slowest = fmin(slowest, info->residuals[i - 1] / info->residuals[i]);
    return slowest;
}

typedef struct outcome {
    zs_solution_info info; /* without its residuals */
    double slowest, mean_fall;
} outcome;

/* exact may be NULL. */
static inline outcome solve(const char *shape, zs_options options, zs_solve_options problem,
                            const char *exact) {
    const zs_quantity u = zs_quantity_formula(exact);
    if (exact) problem.exact = &u;
    zs_solution *solution = solution_of(shape, options, &problem);
    const zs_solution_info *info = zs_solution_get_info(solution);
    outcome result = {*info, slowest_fall(info), pow(info->residual, -1.0 / info->cycles)};
    result.info.residuals = NULL;
    zs_solution_destroy(solution);
    return result;
}

static inline void expect_refusal(const char *shape, zs_options options, zs_solve_options problem,
                                  zs_status expected, const char *words) {
    zs_engine *engine = engine_of(shape, options);
    zs_solution *solution = NULL;
    const zs_status status = zs_solution_create(&solution, engine, &problem);
    CHECK(status == expected && !solution && strstr(zs_error_message(), words), "for '%s', status %d: %s",
          words, status, zs_error_message());
    zs_solution_destroy(solution);
    zs_engine_destroy(engine);
}

static inline size_t cells_in(const zs_solution *solution) {
    const uint64_t *counts = zs_solution_get_info(solution)->counts;
    return counts[0] * counts[1] * counts[2];
}

/* The caller frees them. */
static inline double *values_of(zs_solution *solution) {
    double *values = malloc(cells_in(solution) * sizeof *values);
    MUST(zs_solution_read(solution, NULL, NULL, values));
    return values;
}

/* Infinite unless both have values in the same cells. */
static inline double distance_between(zs_solution *a, zs_solution *b) {
    double *u = values_of(a), *v = values_of(b), most = 0;
    for (size_t i = 0; i < cells_in(a); i++)
        most = isnan(u[i]) != isnan(v[i]) ? INFINITY : fmax(most, fabs(u[i] - v[i]));
    free(u), free(v);
    return most;
}

#endif

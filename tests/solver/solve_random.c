/* Random sponges, which have slivers, specks and many parts, in random boxes. Every solve converges, stays
 * between its boundary values and gives the same on any number of threads and on a GPU. On a whole box, u is
 * put into a stencil that is written out here. */
#include "tests/solver/solve.h"

static zs_options random_grid(uint64_t *state, int dimension, char box[128]) {
    for (int axis = 0, at = 0; axis < dimension; axis++)
        at += snprintf(box + at, 128 - (size_t)at, "%s%.2f:%.2f", axis ? "," : "",
                       random_between(state, -1, -0.2), random_between(state, 0.3, 1));
    if (random_below(state, 2)) return options_for(box, dimension == 3 ? 5 : 5 + random_below(state, 3));
    return cells_of(box,
                    dimension == 3 ? random_between(state, 0.04, 0.1) : random_between(state, 0.01, 0.05));
}

static void check_sponge(uint64_t *state, int dimension) {
    char box[128], shape[256];
    zs_options options = random_grid(state, dimension, box);
    /* One pattern of formula, so that a GPU compiles it once for each dimension. */
    double n[6];
    for (int i = 0; i < 6; i++) n[i] = random_between(state, 2.01, 14);
    snprintf(shape, sizeof shape, "sin(%.5fx + %.5fy) + cos(%.5fy - %.5fx) cos(%.5f%c) - %.5f", n[0], n[1],
             n[2], n[3], n[4], dimension == 3 ? 'z' : 'y', n[5] / 14);
    const zs_condition conditions[] = {dirichlet("1.5 + sin(5x + y)/2"), robin("3", "3(1.5 + cos(4y)/2)"),
                                       robin("1e3", "1e3"), neumann("0")};
    zs_solve_options problem = problem_of("0", conditions[random_below(state, 2)]);
    for (int place = 1; place < ZS_BOUNDARIES; place++)
        if (place < 2 * dimension || place == ZS_BOUNDARY_SURFACE)
            problem.conditions[place] = conditions[random_below(state, 4)];
    if (random_below(state, 2)) problem.conductivity = zs_quantity_formula("exp(2sin(3x - y))");

    zs_solution *solution = solution_of(shape, options, &problem);
    const zs_solution_info *info = zs_solution_get_info(solution);
    CHECK(info->cycles <= 12, "%s in %s: %d cycles", shape, box, info->cycles);
    double *u = values_of(solution);
    size_t strays = 0;
    for (size_t i = 0; i < cells_in(solution); i++)
        strays += fabs(u[i] - 1.5) > 0.5001 && !(info->floating_parts && u[i] == 0);
    CHECK(strays == 0, "%s in %s: %zu cells, from %g to %g", shape, box, strays, info->least, info->greatest);
    free(u);

    options.device = ZS_DEVICE_CPU, options.threads = 3;
    zs_solution *twin = solution_of(shape, options, &problem);
    const double distance = distance_between(solution, twin);
    CHECK(distance <= (on_gpu() ? 1e-6 : 0), "%s in %s: they differ by %g", shape, box, distance);
    zs_solution_destroy(solution), zs_solution_destroy(twin);
}

/* The relative residual of the periodic problem in x and y, with u = 0 on the z faces. */
static double residual_of(const double *u, const double *source, const zs_solution_info *info, zs_norm norm) {
    const size_t n = info->counts[0], strides[3] = {1, n, n * n};
    double sums[2] = {0, 0};
    for (size_t i = 0; i < n * n * n; i++) {
        double r = source[i], diagonal = 0;
        for (int side = 0; side < 6; side++) {
            const size_t stride = strides[side / 2], along = i / stride % n,
                         next = (along + (side & 1 ? 1 : n - 1)) % n;
            const bool ends = side >= 4 && along == (side & 1 ? n - 1 : 0);
            const double link = (ends ? 2 : 1) / (info->spacing[side / 2] * info->spacing[side / 2]);
            r += link * ((ends ? 0 : u[i - along * stride + next * stride]) - u[i]), diagonal += link;
        }
        for (int k = 0; k < 2; k++) {
            const double size = fabs(k ? source[i] : r) / diagonal;
            sums[k] = norm == ZS_NORM_MAX ? fmax(sums[k], size)
                                          : sums[k] + (norm == ZS_NORM_L2 ? size * size : size);
        }
    }
    return norm == ZS_NORM_L2 ? sqrt(sums[0] / sums[1]) : sums[0] / sums[1];
}

static void check_noise(uint64_t *state, zs_norm norm, zs_solve_method method) {
    static double source[32 * 32 * 32];
    for (size_t i = 0; i < COUNT(source); i++) source[i] = random_between(state, -1, 1.2);
    zs_solve_options problem = zs_default_solve_options();
    problem.source = zs_quantity_array(source, COUNT(source)), problem.norm = norm, problem.method = method;
    problem.conditions[ZS_BOUNDARY_X_MIN].kind = problem.conditions[ZS_BOUNDARY_Y_MIN].kind =
        ZS_CONDITION_PERIODIC;
    zs_solution *solution = solution_of("-1", options_for("0:1,0:1.1,0:1.2", 5), &problem);
    const zs_solution_info *info = zs_solution_get_info(solution);
    double *u = values_of(solution);
    const double residual = residual_of(u, source, info, norm);
    CHECK(residual <= 1e-8 && fabs(residual / info->residual - 1) < 1e-3, "norm %d, method %d: %g for %g",
          norm, method, residual, info->residual);
    CHECK(info->method == method && slowest_fall(info) >= 10 && info->residuals[info->cycles - 2] > 1e-8,
          "method %d: %g", method, slowest_fall(info));
    free(u);
    zs_solution_destroy(solution);
}

int main(void) {
    need_device();
    uint64_t state = test_seed();
    for (long i = 0; i < test_cases(40); i++) check_sponge(&state, i % 3 ? 2 : 3);
    for (int i = 0; i < 9; i++) check_noise(&state, (zs_norm)(i % 3), (zs_solve_method)(1 + i / 3));
    return test_result();
}

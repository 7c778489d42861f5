/* Manufactured solutions: the error falls about four times a level, and the residual by a steady factor a
 * cycle. An argument takes every case that many levels deeper, and prints the figures. */
#include "tests/solver/solve.h"

/* Each has u, the flux k du/dn, the Robin value for a transfer of 2, and s. */
typedef struct manufactured {
    const char *conductivity, *u, *flux, *robin, *source;
} manufactured;

#define MANUFACTURED(k, u, du_dn, source)                                                                    \
    { k, u, "(" k ")(" du_dn ")", "(" k ")(" du_dn ") + 2" u, source }
#define U2 "exp(x/2) sin(2y + 0.3)"
#define U3 "exp(x/2) sin(y + 0.3) cos(2z)"
#define SLOPE2 U2 " nx/2 + 2exp(x/2) cos(2y + 0.3) ny"
#define SLOPE3 U3 " nx/2 + exp(x/2) (cos(y + 0.3) cos(2z) ny - 2sin(y + 0.3) sin(2z) nz)"

static const manufactured plane = MANUFACTURED("1", U2, SLOPE2, "3.75" U2);
static const manufactured space = MANUFACTURED("1", U3, SLOPE3, "4.75" U3);
static const manufactured graded_plane = MANUFACTURED("2 + x", U2, SLOPE2, "(3.75(2 + x) - 0.5)" U2);
static const manufactured graded_space = MANUFACTURED("2 + x", U3, SLOPE3, "(4.75(2 + x) - 0.5)" U3);

typedef struct domain {
    const char *name, *shape, *box;
    const manufactured *data;
    int level;        /* the first of three */
    double cell_size; /* in its place */
} domain;

static int deeper;
static bool prints;

static void check_order(const domain *d, const char *kind, zs_solve_options problem, const char *exact) {
    const double wanted = strcmp(d->shape, "-1") == 0 ? 10 : 5;
    double errors[3], slowest = INFINITY, mean = INFINITY;
    problem.tolerance = deeper ? 1e-9 : 1e-10;
    for (int i = 0; i < 3; i++) {
        const zs_options grid = d->cell_size > 0 ? cells_of(d->box, ldexp(d->cell_size, -i - deeper))
                                                 : options_for(d->box, d->level + deeper + i);
        const outcome result = solve(d->shape, grid, problem, exact);
        errors[i] = result.info.max_error, slowest = fmin(slowest, result.slowest),
        mean = fmin(mean, result.mean_fall);
    }
    const double fall = sqrt(errors[0] / errors[2]);
    if (prints)
        printf("%-14s %-9s error %.2e, falls %.2f and %.2f; residual falls %.0f a cycle, and at least %.1f\n",
               d->name, kind, errors[2], errors[0] / errors[1], errors[1] / errors[2], mean, slowest);
    CHECK(fall > 3.1 && fall < 5 && errors[2] < 5e-3, "%s, %s: errors %g, %g, %g", d->name, kind, errors[0],
          errors[1], errors[2]);
    CHECK(slowest >= wanted && mean >= wanted, "%s, %s: the residual falls %g a cycle, and at least %g",
          d->name, kind, mean, slowest);
}

static void check_domain(const domain *d) {
    const manufactured *m = d->data;
    const zs_condition conditions[] = {dirichlet(m->u), neumann(m->flux), robin("2", m->robin)};
    static const char *const kinds[] = {"Dirichlet", "Neumann", "Robin"};
    for (size_t i = 0; i < COUNT(conditions); i++) {
        zs_solve_options problem = problem_of(m->source, conditions[i]);
        problem.conductivity = zs_quantity_formula(m->conductivity);
        if (strncmp(d->name, "mixed", 5) == 0)
            for (int face = 0; face < 4; face++)
                problem.conditions[face] = conditions[(i + 1 + (size_t)face) % 3];
        check_order(d, kinds[i], problem, m->u);
    }
}

static void check_periodic(void) {
    const char *wave = "sin(2pi x + 1) cos(2pi y) sin(2pi z)", *strip = "sin(2pi x + 1) exp(y)";
    zs_solve_options problem = problem_of("12pi^2 sin(2pi x + 1) cos(2pi y) sin(2pi z)", dirichlet("0"));
    for (int face = 0; face < 6; face += 2) problem.conditions[face].kind = ZS_CONDITION_PERIODIC;
    check_order(&(domain){"cube", "-1", "0:1,0:1,0:1", .level = 4}, "periodic", problem, wave);

    /* Also where the surface crosses the joined faces. */
    const char *slope = "exp(y) (2pi cos(2pi x + 1) nx + sin(2pi x + 1) ny)",
               *wavy = "abs(y - 0.5 - sin(2pi x + 2)/10) - 0.3";
    problem = problem_of("(4pi^2 - 1) sin(2pi x + 1) exp(y)", dirichlet(strip));
    problem.conditions[ZS_BOUNDARY_X_MAX].kind = ZS_CONDITION_PERIODIC;
    check_order(&(domain){"square", "-1", "0:1,0:1", .level = 5}, "periodic", problem, strip);
    check_order(&(domain){"periodic band", wavy, "0:1,0:1", .level = 5}, "Dirichlet", problem, strip);
    problem.otherwise = neumann(slope);
    check_order(&(domain){"periodic band", wavy, "0:1,0:1", .level = 5}, "Neumann", problem, strip);
}

int main(int argc, char **argv) {
    need_device();
    prints = argc > 1, deeper = prints ? (int)strtol(argv[1], NULL, 10) : 0;
    const char *disc = "x^2 + y^2 - 1", *ball = "x^2 + y^2 + z^2 - 1";
    const domain domains[] = {
        {"square", "-1", "0:1,0:1", &plane, .level = 5},
        {"cube", "-1", "0:1,0:1,0:1", &space, .level = 4},
        {"long box", "-1", "0:1,0:0.7,0:0.3", &space, .level = 4},
        {"mixed box", "-1", "0:1,0:0.83,0:0.57", &graded_space, .cell_size = 0.09},
        {"disc", disc, "-1.1:1.13", &plane, .level = 6},
        {"graded disc", disc, "-1.1:1.13,-1.5:3", &graded_plane, .level = 6},
        {"mixed cut disc", disc, "-0.61:0.83,-0.72:0.9", &graded_plane, .cell_size = 0.03},
        {"ball", ball, "-1.1:1.13", &space, .level = 4},
        {"torus", "hypot(hypot(x, y) - 1, z) - 0.4", "-1.5:1.53", &space, .level = 4},
    };
    for (size_t i = 0; i < COUNT(domains); i++) check_domain(&domains[i]);
    check_periodic();
    return test_result();
}

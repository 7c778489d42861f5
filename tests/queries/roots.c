/* The root finder's C API, on seeded random problems whose roots are known. */
#include <fenv.h>

#include "tests/geometry/data/field.h"
#include "tests/support/random_model.h"

typedef struct text {
    char data[4000];
} text;

#define APPEND(t, ...)                                                                                       \
    (void)snprintf((t).data + strlen((t).data), sizeof(t).data - strlen((t).data), __VA_ARGS__)

static zs_roots *roots_of(const char *equations, const char *box) {
    zs_model *models[3];
    size_t count;
    MUST(zs_equations_parse(models, &count, equations, strlen(equations), NULL));
    const zs_options options = options_for(box, 0);
    zs_roots *roots;
    if (!CHECK(zs_roots_find(&roots, models, count, &options) == ZS_OK, "%s: %s", equations,
               zs_error_message()))
        exit(1);
    for (size_t i = 0; i < count; i++) zs_model_destroy(models[i]);
    return roots;
}

/* The one box that holds p, or NULL. */
static const zs_root *box_around(const zs_roots *roots, const double p[3]) {
    const zs_root *found = NULL;
    for (size_t i = 0; i < zs_roots_count(roots); i++) {
        const zs_root *root = zs_roots_get(roots, i);
        bool holds = true;
        for (int k = 0; k < 3; k++) holds &= root->lo[k] <= p[k] && p[k] <= root->hi[k];
        if (holds && found) return NULL;
        if (holds) found = root;
    }
    return found;
}

/* Roots at quarters from -2 to 2, some of them multiple. The coefficients are exact. */
static void test_polynomial(uint64_t *state) {
    enum { PLACES = 17, MOST_DEGREE = 8 };
    int times[PLACES] = {0}, degree = 1 + random_below(state, MOST_DEGREE);
    double c[MOST_DEGREE + 1] = {1};
    for (int i = 1; i <= degree; i++) {
        const int place = random_below(state, PLACES);
        times[place]++;
        for (int j = i; j > 0; j--) c[j] -= (place - 8) / 4.0 * c[j - 1];
    }
    text t = {""};
    for (int j = 0; j <= degree; j++) APPEND(t, "+(%a)*x^%d", c[j], degree - j);
    zs_roots *roots = roots_of(t.data, "-2:2");
    size_t count = 0;
    for (int place = 0; place < PLACES; place++) {
        if (!times[place]) continue;
        const zs_root *root = box_around(roots, (double[3]){(place - 8) / 4.0});
        if (!CHECK(root && root == zs_roots_get(roots, count++), "%s at %d", t.data, place)) break;
        const zs_root_status status = times[place] == 1  ? ZS_ROOT_UNIQUE
                                      : times[place] % 2 ? ZS_ROOT_EXISTS
                                                         : ZS_ROOT_POSSIBLE;
        CHECK(root->status == status && root->hi[0] - root->lo[0] < pow(1e-7, 1.0 / times[place]),
              "%s at %d: %d", t.data, place, root->status);
    }
    CHECK(zs_roots_count(roots) == count, "%s", t.data);
    zs_roots_destroy(roots);
}

/* Equation i says that u[i] is one of two numbers. Each u is a coordinate plus a multiple of the product of
 * earlier u's, so the roots are known exactly. Then each equation gains multiples of the later ones. */
static void test_system(uint64_t *state, int n) {
    double values[3][2], shear[3];
    text t = {""};
    for (int i = 0; i < n; i++) {
        values[i][0] = (random_below(state, 9) - 6) / 4.0,
        values[i][1] = values[i][0] + (1 + random_below(state, 8)) / 8.0;
        shear[i] = i ? (random_below(state, 9) - 4) / 4.0 : 0;
        APPEND(t, "u%d = %c + %g*%s; g%d = (u%d - %g)*(u%d - %g);", i, "xyz"[i], shear[i],
               i == 2 ? "u0*u1" : "x^2", i, i, values[i][0], i, values[i][1]);
    }
    for (int i = 0; i < n; i++) {
        APPEND(t, "0 = sinh(g%d)", i);
        for (int j = i + 1; j < n; j++) APPEND(t, " + %.3f*g%d", random_between(state, -2, 2), j);
        APPEND(t, ";");
    }
    zs_roots *roots = roots_of(t.data, "-5:5");
    CHECK(zs_roots_count(roots) == 1u << n, "%s", t.data);
    for (int choice = 0; choice < 1 << n; choice++) {
        double p[3] = {0}, u[3] = {0};
        for (int i = 0; i < n; i++)
            u[i] = values[i][choice >> i & 1], p[i] = u[i] - shear[i] * u[0] * u[i == 2];
        const zs_root *root = box_around(roots, p);
        CHECK(root && root->status == ZS_ROOT_UNIQUE && root->hi[n - 1] - root->lo[n - 1] < 1e-13, "%s",
              t.data);
    }
    zs_roots_destroy(roots);
}

typedef struct planted {
    random_model g;
    double p[3];
    int axis; /* that a term of its own makes the equation use, or -1 for g(p) alone */
} planted;

static zs_expr trace_planted(zs_expr x, zs_expr y, zs_expr z, void *user) {
    planted *e = user;
    const zs_expr v[3] = {x, y, z};
    const zs_expr at_p =
        trace_random_model(zs_number(e->p[0]), zs_number(e->p[1]), zs_number(e->p[2]), &e->g);
    if (e->axis < 0) return at_p;
    return zs_add(zs_sub(trace_random_model(x, y, z, &e->g), at_p),
                  zs_sub(v[e->axis], zs_number(e->p[e->axis])));
}

static bool is_defined(planted e) {
    e.axis = -1;
    zs_model *constant = traced(trace_planted, &e);
    double lo, hi;
    zs_defined defined;
    MUST(zs_bound(constant, NULL, &lo, &hi, &defined));
    zs_model_destroy(constant);
    return defined == ZS_DEFINED_EVERYWHERE;
}

/* Whatever g is, g - g(p) is 0 at p, which is often on a jump or beside a pole. Returns whether it was tried.
 */
static bool test_planted_root(uint64_t *state, int n) {
    planted e = {0};
    for (int k = 0; k < n; k++) {
        e.p[k] = random_below(state, 2) ? random_between(state, -2, 2) : (random_below(state, 9) - 4) / 2.0;
        if (fabs(e.p[k]) < 1.9 && !random_below(state, 4))
            e.p[k] += ldexp(random_between(state, -1, 1), -random_below(state, 50) - 4);
    }
    zs_model *models[3] = {0};
    bool defined = true;
    for (e.axis = 0; e.axis < n; e.axis++) {
        e.g = make_random_model(state, n, false);
        defined &= is_defined(e);
        models[e.axis] = traced(trace_planted, &e);
    }
    zs_options options = options_for("-2:2", 0);
    options.max_cells = 3000;
    zs_roots *roots = NULL;
    const zs_status status = defined ? zs_roots_find(&roots, models, (size_t)n, &options) : ZS_LIMIT;
    CHECK(status == ZS_LIMIT || box_around(roots, e.p), "%d unknowns, at %a %a", n, e.p[0], e.p[1]);
    zs_roots_destroy(roots);
    for (int k = 0; k < n; k++) zs_model_destroy(models[k]);
    return status == ZS_OK;
}

static zs_expr field_on_line(zs_expr x, zs_expr y, zs_expr z, void *field) {
    (void)y, (void)z;
    return zs_sample(field, x, zs_number(0), zs_number(0));
}

static void test_calls(void) {
    zs_field *field = field_of(ball_distance, 21, false);
    zs_model *models[3] = {traced(field_on_line, field)};
    zs_roots *roots;
    CHECK(fesetround(FE_UPWARD) == 0, "rounding");
    MUST(zs_roots_find(&roots, models, 1, NULL));
    CHECK(fegetround() == FE_UPWARD && fesetround(FE_TONEAREST) == 0, "the caller's rounding comes back");
    const zs_root *last = zs_roots_get(roots, 1);
    CHECK(last && last->status == ZS_ROOT_UNIQUE && fabs(last->lo[0] - 0.7) < 1e-14,
          "a root on a voxel's face");
    CHECK(!zs_roots_get(roots, 2) && !zs_roots_get(NULL, 0) && !zs_roots_count(NULL), "past the end");
    zs_roots_destroy(roots);
    CHECK(zs_roots_find(&roots, models, 2, NULL) == ZS_BAD_INPUT && !roots, "a NULL equation");
    CHECK(zs_roots_find(&roots, models, 0, NULL) == ZS_BAD_INPUT, "no equation");
    CHECK(zs_roots_find(&roots, models, 4, NULL) == ZS_BAD_INPUT, "too many");
    zs_options unknown = zs_default_options();
    unknown.threads = -1;
    CHECK(zs_roots_find(&roots, models, 1, &unknown) == ZS_BAD_INPUT, "a negative number of threads");
    CHECK(zs_roots_find(NULL, models, 1, NULL) == ZS_BAD_INPUT, "no result");
    zs_model_destroy(models[0]);
    zs_field_destroy(field);

    size_t count;
    CHECK(zs_equations_parse(models, &count, "x; y; q", 7, NULL) == ZS_BAD_INPUT && !count && !models[0],
          "a mistake");
    CHECK(zs_equations_load(models, &count, "no such file.zs", NULL) == ZS_BAD_INPUT, "no file");
    CHECK(zs_model_parse(models, "x = 1; y = 2", 12, NULL) == ZS_BAD_INPUT, "a model is one formula");
}

int main(void) {
    uint64_t state = test_seed();
    test_calls();
    for (long i = 0; i < test_cases(200); i++) test_polynomial(&state);
    for (long i = 0; i < test_cases(30); i++) test_system(&state, 2 + (i % 3 == 0));
    long tried = 0;
    for (long i = 0; i < test_cases(600); i++) tried += test_planted_root(&state, i % 4 ? 1 : 2);
    CHECK(tried > test_cases(200), "only %ld planted roots were found or missed", tried);
    return test_result();
}

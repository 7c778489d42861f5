/* The value of every shape and operation, against distances and motions that are worked out another way. */
#include "tests/geometry/shapes/shapes.h"

static uint64_t seed;

typedef struct point {
    double x, y, z;
} point;

static point random_point(void) {
    point p;
    p.x = random_between(&seed, -2, 2), p.y = random_between(&seed, -2, 2),
    p.z = random_between(&seed, -2, 2);
    return p;
}

static double apart(point a, point b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

static double at(zs_engine *engine, point p) {
    return value_at(engine, p.x, p.y, p.z);
}

/* Distances ------------------------------------------------------------------------------------------- */

static double clamped(double a, double limit) {
    return fmin(fmax(a, -limit), limit);
}

static double to_box(point p, double a, double b, double c) {
    const double outside = apart(p, (point){clamped(p.x, a), clamped(p.y, b), clamped(p.z, c)});
    return outside > 0 ? outside : -fmin(fmin(a - fabs(p.x), b - fabs(p.y)), c - fabs(p.z));
}

static double to_frustum(point p, double base, double top, double h) {
    return polygon_distance((double[]){-base, -h, base, -h, top, h, -top, h}, 4, hypot(p.x, p.y), p.z);
}

/* By ternary search. */
static double to_segment(point p, point a, point b) {
    double lo = 0, hi = 1, d[2] = {0};
    for (int round = 0; round < 80; round++) {
        const double t[2] = {(2 * lo + hi) / 3, (lo + 2 * hi) / 3};
        for (int i = 0; i < 2; i++)
            d[i] = apart(
                p, (point){a.x + t[i] * (b.x - a.x), a.y + t[i] * (b.y - a.y), a.z + t[i] * (b.z - a.z)});
        *(d[0] < d[1] ? &hi : &lo) = t[d[0] < d[1]];
    }
    return d[0];
}

static double to_ring(point p, double radius) {
    const double angle = atan2(p.y, p.x);
    return apart(p, (point){radius * cos(angle), radius * sin(angle), 0});
}

static double smooth_least(double a, double b, double k) {
    const double h = fmin(fmax(0.5 + 0.5 * (b - a) / k, 0), 1);
    return b + h * (a - b) - k * h * (1 - h);
}

static double gyroid_wave(double x, double y, double z) {
    return sin(x) * cos(y) + sin(y) * cos(z) + sin(z) * cos(x);
}

static double schwarz_wave(double x, double y, double z) {
    return cos(x) + cos(y) + cos(z);
}

static double diamond_wave(double x, double y, double z) {
    return sin(x) * sin(y) * sin(z) + sin(x) * cos(y) * cos(z) + cos(x) * sin(y) * cos(z) +
           cos(x) * cos(y) * sin(z);
}

/* Of period 1.5 and thickness 0.2. */
static double to_sheet(point p, double (*wave)(double, double, double)) {
    const double k = 2 * M_PI / 1.5;
    return fabs(wave(k * p.x, k * p.y, k * p.z)) / (k * sqrt(3)) - 0.1;
}

/* The value at p, which no two points' may outrun the distance between them. */
#define CHECK_DISTANCE(formula, expected)                                                                    \
    do {                                                                                                     \
        zs_engine *engine = evaluator_of(formula);                                                           \
        for (long i = 0; i < test_cases(400); i++) {                                                         \
            const point p = random_point();                                                                  \
            check_value(engine, formula, p, p, expected);                                                    \
            check_slope(engine, formula, p);                                                                 \
        }                                                                                                    \
        zs_engine_destroy(engine);                                                                           \
    } while (0)

static void check_value(zs_engine *engine, const char *formula, point p, point moved, double expected) {
    const double value = at(engine, moved);
    CHECK(fabs(value - expected) < 1e-11, "%s at (%g, %g, %g): %.15g, not %.15g", formula, p.x, p.y, p.z,
          value, expected);
}

static void check_slope(zs_engine *engine, const char *formula, point p) {
    const point step = random_point(), q = {p.x + step.x / 100, p.y + step.y / 100, p.z + step.z / 100};
    CHECK(fabs(at(engine, p) - at(engine, q)) <= apart(p, q) + 1e-12, "%s at (%g, %g, %g)", formula, p.x, p.y,
          p.z);
}

static void test_shapes(void) {
    const point origin = {0, 0, 0};
    CHECK_DISTANCE("sphere(1.3)", apart(p, origin) - 1.3);
    CHECK_DISTANCE("box(3, 2, 1.4)", to_box(p, 1.5, 1, 0.7));
    CHECK_DISTANCE("rounded_box(3, 2, 1.4, 0.3)", to_box(p, 1.2, 0.7, 0.4) - 0.3);
    CHECK_DISTANCE("rounded_box(3, 2, 1.4, 0)", to_box(p, 1.5, 1, 0.7));
    CHECK_DISTANCE("rounded_box(1.4, 1.4, 1.4, 0.7)", apart(p, origin) - 0.7);
    CHECK_DISTANCE("cylinder(1.1, 2.2)", to_frustum(p, 1.1, 1.1, 1.1));
    CHECK_DISTANCE("cone(1.5, 2)", to_frustum(p, 1.5, 0, 1));
    CHECK_DISTANCE("cone(1.9, 0.2)", to_frustum(p, 1.9, 0, 0.1));
    CHECK_DISTANCE("cone(0, 2, 1)", to_frustum(p, 0, 1, 1));
    CHECK_DISTANCE("cone(1.5, 2, 0.6)", to_frustum(p, 1.5, 0.6, 1));
    CHECK_DISTANCE("cone(0.7, 2, 0.7)", to_frustum(p, 0.7, 0.7, 1));
    CHECK_DISTANCE("capsule(0.8, 1.4)", to_segment(p, (point){0, 0, -0.7}, (point){0, 0, 0.7}) - 0.8);
    CHECK_DISTANCE("capsule(0.8, 0)", apart(p, origin) - 0.8);
    CHECK_DISTANCE("capsule_between(0.6, -1, 0.2, 0.3, 1, 0.9, -0.4)",
                   to_segment(p, (point){-1, 0.2, 0.3}, (point){1, 0.9, -0.4}) - 0.6);
    CHECK_DISTANCE("capsule_between(0.6, 0.1, 1, 0.3, 0.1, -0.3, 0.3)",
                   to_segment(p, (point){0.1, 1, 0.3}, (point){0.1, -0.3, 0.3}) - 0.6);
    CHECK_DISTANCE("torus(1.2, 0.5)", to_ring(p, 1.2) - 0.5);
    CHECK_DISTANCE("ellipsoid(2, 0.5, 1)", (apart((point){p.x / 2, 2 * p.y, p.z}, origin) - 1) / 2);
    CHECK_DISTANCE("plane(2, -3, 6, 0.5)", (2 * p.x - 3 * p.y + 6 * p.z) / 7 - 0.5);
    CHECK_DISTANCE("plane(0, -0.1, 0, 0.5)", -p.y - 0.5);
    CHECK_DISTANCE("circle(1.3)", hypot(p.x, p.y) - 1.3);
    CHECK_DISTANCE("rectangle(3, 1)", to_box(p, 1.5, 0.5, 100));
    CHECK_DISTANCE("gyroid(1.5, 0.2)", to_sheet(p, gyroid_wave));
    CHECK_DISTANCE("schwarz_p(1.5, 0.2)", to_sheet(p, schwarz_wave));
    CHECK_DISTANCE("diamond(1.5, 0.2)", to_sheet(p, diamond_wave));
    CHECK_DISTANCE("extrude(rectangle(3, 2), 1.4)", to_box(p, 1.5, 1, 0.7));
    CHECK_DISTANCE("revolve(translate(circle(0.5), 1.2, 0))", to_ring(p, 1.2) - 0.5);
    CHECK_DISTANCE("revolve(polygon(-1.5, -1, 1.5, -1, 0, 1))", to_frustum(p, 1.5, 0, 1));
    CHECK_DISTANCE("scale(box(6, 4, 2), 0.4)", to_box(p, 1.2, 0.8, 0.4));
    CHECK_DISTANCE("scale(sphere(1), 2, 0.5, 1)", (apart((point){p.x / 2, 2 * p.y, p.z}, origin) - 1) / 2);
    CHECK_DISTANCE("scale(circle(1), 2, 3)", 2 * (hypot(p.x / 2, p.y / 3) - 1));
}

static void test_combinations(void) {
    CHECK_DISTANCE("union(x)", p.x);
    CHECK_DISTANCE("union(x, y, z)", fmin(p.x, fmin(p.y, p.z)));
    CHECK_DISTANCE("intersection(x, y, z)", fmax(p.x, fmax(p.y, p.z)));
    CHECK_DISTANCE("difference(x, y, z)", fmax(p.x, -fmin(p.y, p.z)));
    CHECK_DISTANCE("smooth_union(x, y, z, 0.9)", smooth_least(smooth_least(p.x, p.y, 0.9), p.z, 0.9));
    CHECK_DISTANCE("smooth_union(x, y, 0)", fmin(p.x, p.y));
    CHECK_DISTANCE("smooth_intersection(x, y, 0.9)", -smooth_least(-p.x, -p.y, 0.9));
    CHECK_DISTANCE("smooth_difference(x, y, z, 0.9)", -smooth_least(smooth_least(-p.x, p.y, 0.9), p.z, 0.9));
    CHECK_DISTANCE("offset(box(2, 2, 1), 0.3)", to_box(p, 1, 1, 0.5) - 0.3);
    CHECK_DISTANCE("shell(sphere(1.5), 0.4)", fabs(apart(p, (point){0, 0, 0}) - 1.3) - 0.2);
    CHECK_DISTANCE("morph(x, y, 1/4)", 0.75 * p.x + 0.25 * p.y);
}

/* Moves ----------------------------------------------------------------------------------------------- */

/* A formula that tells all points apart. */
#define PROBE "p = x + 0.3y + 0.1z + sin(x y) + z^3/9; "
static double probe(point p) {
    return p.x + 0.3 * p.y + 0.1 * p.z + sin(p.x * p.y) + p.z * p.z * p.z / 9;
}

static point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* By a unit quaternion. */
static point turned(point p, double angle, point axis) {
    const double s = sin(angle / 2) / apart(axis, (point){0, 0, 0}), w = cos(angle / 2);
    const point v = {s * axis.x, s * axis.y, s * axis.z}, a = cross(v, p), b = cross(v, a);
    return (point){p.x + 2 * (w * a.x + b.x), p.y + 2 * (w * a.y + b.y), p.z + 2 * (w * a.z + b.z)};
}

static point shifted(point p, double dx, double dy, double dz) {
    return (point){p.x + dx, p.y + dy, p.z + dz};
}

static point bent(point p, double radius) {
    return (point){(radius - p.y) * sin(p.x / radius), radius - (radius - p.y) * cos(p.x / radius), p.z};
}

/* The result has, where p goes to, the probe's value at p. */
#define CHECK_MOVE(formula, moved)                                                                           \
    do {                                                                                                     \
        zs_engine *engine = evaluator_of(PROBE formula);                                                     \
        for (long i = 0; i < test_cases(50); i++) {                                                          \
            const point p = random_point();                                                                  \
            check_value(engine, formula, p, moved, probe(p));                                                \
        }                                                                                                    \
        zs_engine_destroy(engine);                                                                           \
    } while (0)

static const point x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

static void test_moves(void) {
    CHECK_MOVE("translate(p, 0.1, -2, 3)", shifted(p, 0.1, -2, 3));
    CHECK_MOVE("translate(p, 0.1, -2)", shifted(p, 0.1, -2, 0));
    CHECK_MOVE("translate(p, sin(z), 0)", shifted(p, sin(p.z), 0, 0));
    CHECK_MOVE("rotate_x(p, 90°)", ((point){p.x, -p.z, p.y}));
    CHECK_MOVE("rotate_y(p, pi/2)", ((point){p.z, p.y, -p.x}));
    CHECK_MOVE("rotate_z(p, radians(90))", ((point){-p.y, p.x, p.z}));
    CHECK_MOVE("rotate(p, 0.7)", turned(p, 0.7, z_axis));
    CHECK_MOVE("rotate(p, -2pi/7, 1, -2, 3)", turned(p, -2 * M_PI / 7, (point){1, -2, 3}));
    CHECK_MOVE("rotate(p, 3/pi, 0, -0.1, 0)", turned(p, -3 / M_PI, y_axis));
    CHECK_MOVE("rotate(p, pi pi)", turned(p, M_PI * M_PI, z_axis));
    CHECK_MOVE("scale(p, 3) / 3", ((point){3 * p.x, 3 * p.y, 3 * p.z}));
    CHECK_MOVE("scale(p, 2, 3)", ((point){2 * p.x, 3 * p.y, p.z}));
    CHECK_MOVE("mirror(p, 1, 0)", ((point){-p.x, p.y, p.z}));
    CHECK_MOVE("mirror(p, 0, 2, -2)", ((point){p.x, p.z, p.y}));
    CHECK_MOVE("twist(p, 40°)", turned(p, p.z * 2 * M_PI / 9, z_axis));
    CHECK_MOVE("bend(p, 2.5)", bent(p, 2.5));
    CHECK_MOVE("translate(rotate_x(twist(rotate_y(translate(p, 1, 2, 3), 1), 0.5), 2), -1, 0)",
               shifted(turned(turned(turned(shifted(p, 1, 2, 3), 1, y_axis),
                                     0.5 * turned(shifted(p, 1, 2, 3), 1, y_axis).z, z_axis),
                              2, x_axis),
                       -1, 0, 0));
    CHECK_MOVE("f(s) = translate(s, 1, 0); (f(p) + f(f(translate(p, -1, 0)))) / 2", shifted(p, 1, 0, 0));
}

/* Rigid moves in a row, of every length up to a few powers of two, and then of thousands. */
static void test_run_of_moves(int length) {
    char *text = calloc((size_t)length + 1, 160), *end = text;
    if (!text) exit(1);
    end += sprintf(end, PROBE "s0 = p\n");
    const point start = random_point();
    point p = start;
    for (int i = 1; i <= length; i++) {
        const point v = random_point();
        const double angle = random_between(&seed, -3, 3);
        const bool turn = random_below(&seed, 2);
        end += turn ? sprintf(end, "s%d = rotate(s%d, %a, %a, %a, %a)\n", i, i - 1, angle, v.x, v.y, v.z)
                    : sprintf(end, "s%d = translate(s%d, %a, %a, %a)\n", i, i - 1, v.x, v.y, v.z);
        p = turn ? turned(p, angle, v) : shifted(p, v.x, v.y, v.z);
    }
    zs_model *model = model_of(text);
    zs_options options = options_for(NULL, 0);
    options.dimension = 3;
    memcpy(options.lo, &p, sizeof p), memcpy(options.hi, &p, sizeof p);
    double lo, hi;
    zs_defined defined;
    MUST(zs_bound(model, &options, &lo, &hi, &defined));
    const double expected = probe(start), slack = length < 100 ? 1e-9 : 1e-3;
    CHECK(lo <= expected + 1e-10 && hi >= expected - 1e-10 && hi - lo < slack,
          "%d moves: %.15g in [%.15g, %.15g]", length, expected, lo, hi);
    CHECK(zs_model_operations(model) < 40, "%d moves: %zu operations", length, zs_model_operations(model));
    zs_model_destroy(model);
    free(text);
}

static double nearest_copy(point p, int count, point step, double angle) {
    double least = INFINITY;
    for (int i = 0; i < count; i++)
        least = fmin(least, apart(p, shifted(turned((point){1, 0.5, 0}, i * angle, z_axis), i * step.x,
                                             i * step.y, i * step.z)));
    return least - 0.7;
}

static void test_repeats(void) {
#define BALL "translate(sphere(0.7), 1, 0.5)"
    CHECK_DISTANCE("repeat_linear(" BALL ", 4, -0.6, -0.3, 0.2)",
                   nearest_copy(p, 4, (point){-0.6, -0.3, 0.2}, 0));
    CHECK_DISTANCE("repeat_linear(" BALL ", 1, 1, 1)", nearest_copy(p, 1, x_axis, 0));
    CHECK_DISTANCE("repeat_polar(" BALL ", 14/2)", nearest_copy(p, 7, (point){0, 0, 0}, 2 * M_PI / 7));
}

int main(void) {
    seed = test_seed();
    test_shapes();
    test_combinations();
    test_moves();
    test_repeats();
    for (int length = 1; length <= 35; length++) test_run_of_moves(length);
    test_run_of_moves(10000);
    return test_result();
}

/* Plots against closed forms, both ways: all of the true set has ink, and all ink is near the true set. */
#include "tests/render/plot.h"

enum { LEVEL = 8, SIDE = 1 << LEVEL, SAMPLES = 1 << 19 };

typedef struct truth {
    zs_plot *plot;
    view view;
    bool near[SIDE][SIDE]; /* within a pixel of one that the set meets */
    long missed;
} truth;

static truth *start(const char *formula, const char *box, zs_plot_mode mode) {
    truth *t = calloc(1, sizeof *t);
    if (!t) exit(1);
    t->plot = bare_plot(formula, box, LEVEL, mode);
    t->view = view_of(t->plot);
    return t;
}

static void add_point(truth *t, double x, double y) {
    const double column = place_of(t->view, 0, x), row = place_of(t->view, 1, y);
    if (!(column > -1 && column < SIDE + 1 && row > -1 && row < SIDE + 1)) return;
    if (column > 0 && column < SIDE && row > 0 && row < SIDE) t->missed += !has_ink_near(t->view, x, y, 1e-9);
    for (int j = (int)floor(row) - 1; j <= row + 1; j++)
        for (int i = (int)floor(column) - 1; i <= column + 1; i++)
            if (i >= 0 && i < SIDE && j >= 0 && j < SIDE) t->near[j][i] = true;
}

/* Pixels that touch at a corner are joined. */
static int count_parts(const zs_picture *p) {
    static bool seen[SIDE * SIDE];
    static int stack[SIDE * SIDE];
    memset(seen, 0, sizeof seen);
    int parts = 0;
    for (int first = 0; first < SIDE * SIDE; first++) {
        if (seen[first] || !is_ink(p, first % SIDE, first / SIDE)) continue;
        parts++, seen[first] = true, stack[0] = first;
        for (int count = 1; count;) {
            const int at = stack[--count];
            for (int k = 0; k < 9; k++) {
                const int i = at % SIDE + k % 3 - 1, j = at / SIDE + k / 3 - 1;
                if (is_ink(p, i, j) && !seen[j * SIDE + i])
                    seen[j * SIDE + i] = true, stack[count++] = j * SIDE + i;
            }
        }
    }
    return parts;
}

/* parts is 0 where it is not known. */
static void finish(truth *t, const char *name, int parts) {
    const zs_picture *p = picture_of(t->plot);
    int stray = 0, where = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        if (is_ink(p, i % SIDE, i / SIDE) && !t->near[i / SIDE][i % SIDE]) stray++, where = i;
    CHECK(p->width == SIDE && p->height == SIDE, "%s", name);
    CHECK(!t->missed, "%s: %ld points have no ink", name, t->missed);
    CHECK(!stray, "%s: %d stray pixels, one at %d, %d", name, stray, where % SIDE, where / SIDE);
    CHECK(!parts || count_parts(p) == parts, "%s: %d parts", name, count_parts(p));
    zs_plot_destroy(t->plot);
    free(t);
}

static double sign(double x) {
    return (x > 0) - (x < 0);
}

/* X(name, formula, C, box, parts) */
#define GRAPHS(X)                                                                                            \
    X(poles, "tan(x)", tan(x), "-4:4", 3)                                                                    \
    X(jumps, "floor(x)", floor(x), "-2.3:2.3", 5)                                                            \
    X(edge, "sqrt(1-x^2)", sqrt(1 - x * x), "-2:2", 1)                                                       \
    X(hyperbola, "1/x", 1 / x, "-3:3.1", 2)                                                                  \
    X(secant, "1/cos(x)", 1 / cos(x), "-4:4", 3)                                                             \
    X(rational, "(x^2+1)/(x^2-1)", (x * x + 1) / (x * x - 1), "-4:4.2", 3)                                   \
    X(two_poles, "1/x-1/x^2", 1 / x - 1 / (x * x), "-4:4.2", 2)                                              \
    X(saw, "mod(x,1)", x - floor(x), "-2.3:2.3", 6)                                                          \
    X(signum, "sign(x)", sign(x), "-2:2", 3)                                                                 \
    X(quotient_sign, "x/abs(x)", x / fabs(x), "-2:2.1", 2)                                                   \
    X(angle, "atan2(x,-1)", atan2(x, -1), "-4:4", 2)                                                         \
    X(sinc, "sin(x)/x", sin(x) / x, "-3:3.1", 1)                                                             \
    X(hole, "(x^2-1)/(x-1)", (x * x - 1) / (x - 1), "-3:3.1", 1)                                             \
    X(self_power, "x^x", pow(x, x), "-2.5:2.6", 3)                                                           \
    X(entropy, "x*log(x)", x *log(x), "-2:2", 1)                                                             \
    X(gamma, "gamma(x)", tgamma(x), "-3.7:4", 0)                                                             \
    X(log_gamma, "lgamma(x)", lgamma(x), "-2.7:3", 0)                                                        \
    X(joined, "floor(x)+fract(x)", x, "-2.3:2.3", 1)                                                         \
    X(coinciding, "mod(x,1)+sign(x)", x - floor(x) + sign(x), "-2.3:2.3", 0)                                 \
    X(both_ways, "floor(x)+ceil(x)", floor(x) + ceil(x), "-2.3:2.3", 0)                                      \
    X(used_twice, "floor(x^3)*(floor(x^3)-1)/4", floor(x *x *x) * (floor(x * x * x) - 1) / 4, "-1.5:1.5", 0) \
    X(wiggle, "sin(1/x)", sin(1 / x), "-1.5:1.5", 1)                                                         \
    X(spike, "exp(-1e7*(x-0.3)^2)", exp(-1e7 * (x - 0.3) * (x - 0.3)), "-2:2", 1)

#define DEFINE(name, formula, value, box, parts)                                                             \
    static double graph_##name(double x) {                                                                   \
        return value;                                                                                        \
    }
GRAPHS(DEFINE)
#undef DEFINE

/* As the curve y = f(x), and as the graph of f. */
static void check_graph(const char *formula, double (*f)(double), const char *range, int parts) {
    char equation[80], box[40];
    snprintf(equation, sizeof equation, "y=%s", formula), snprintf(box, sizeof box, "%s,%s", range, range);
    for (int graph = 0; graph < 2; graph++) {
        truth *t = start(graph ? formula : equation, box, graph ? ZS_PLOT_GRAPH : ZS_PLOT_AUTO);
        const zs_plot_info *info = zs_plot_get_info(t->plot);
        for (int i = 0; i < SAMPLES; i++) {
            const double x = info->lo[0] + (info->hi[0] - info->lo[0]) * (i + 0.37) / SAMPLES;
            add_point(t, x, f(x));
        }
        for (int x = -4; x <= 4; x++) add_point(t, x, f(x));
        finish(t, graph ? formula : equation, parts);
    }
}

static void check_stated_answers(void) {
    zs_plot *plot = bare_plot("y=tan(x)", "-4:4", LEVEL, ZS_PLOT_AUTO);
    for (int row = 0; row < SIDE; row++)
        for (int side = -1; side <= 1; side += 2)
            CHECK(!has_ink_near(view_of(plot), side * M_PI_2, -4 + 8.0 * row / SIDE, 0.15 * SIDE / 8),
                  "row %d", row);
    zs_plot_destroy(plot);

    plot = bare_plot("y=sqrt(1-x^2)", "-2:2", LEVEL, ZS_PLOT_AUTO);
    for (int side = -1; side <= 1; side += 2)
        CHECK(has_ink_near(view_of(plot), side, 0, 0.5) && !has_ink_near(view_of(plot), side, -0.05, 1.5),
              "side %d", side);
    zs_plot_destroy(plot);

    const char *const circles[] = {"(x^2+y^2-1)^2=0", "x^4+2x^2*y^2+y^4-2x^2-2y^2+1", "abs(hypot(x,y)-1)",
                                   "sqrt(1-x^2-y^2)"};
    for (size_t k = 0; k < COUNT(circles); k++) {
        truth *t = start(circles[k], "-2:2", ZS_PLOT_AUTO);
        for (int i = 0; i < 9999; i++) add_point(t, cos(i), sin(i));
        finish(t, circles[k], 1); /* so it is at most three pixels thick */
    }

    truth *t = start("y^2=x^2*(x-1)", "-2.1:2.3", ZS_PLOT_AUTO);
    add_point(t, 0, 0);
    for (int i = -9999; i <= 9999; i++) add_point(t, 1 + i * i / 25e6, i / 5e3 * (1 + i * i / 25e6));
    finish(t, "an isolated point", 2);

    t = start("(x-y)*exp(-x^2-y^2)", "-40:41", ZS_PLOT_AUTO);
    for (int i = -4000; i <= 4100; i++) add_point(t, i / 100.0, i / 100.0);
    finish(t, "a factor that underflows", 1);
}

static void check_slanting_breaks(void) {
    truth *t = start("tan(x*y)=1", "-3:3", ZS_PLOT_AUTO);
    for (int k = -3; k <= 2; k++)
        for (int i = -30000; i < 30000; i++)
            add_point(t, (i + 0.5) / 1e4, (M_PI_4 + k * M_PI) / ((i + 0.5) / 1e4));
    finish(t, "tan(x*y)=1", 12);

    t = start("1/sin(9x*y)", "-3:3", ZS_PLOT_AUTO);
    finish(t, "poles all over", 0);

    t = start("atan2(y,x)=hypot(x,y)-1", "-4.5:4.6", ZS_PLOT_AUTO);
    for (int i = 1; i < 9999; i++) {
        const double radius = (M_PI + 1) * i / 9999;
        add_point(t, radius * cos(radius - 1), radius * sin(radius - 1));
    }
    finish(t, "a spiral", 1);

    t = start("floor(hypot(x,y))=0.5", "-3:3", ZS_PLOT_AUTO);
    CHECK(zs_plot_get_info(t->plot)->cells > 0, "the engine alone keeps the jump");
    finish(t, "a jump over 0", 0);
}

static double under_tangent(double x, double y) {
    return y - tan(x);
}

static double rooted(double x, double y) {
    return sqrt(4 - x * x - y * y) - 1 / (x - y);
}

static void check_region(const char *formula, double (*f)(double, double)) {
    enum { FINE = 4 * SIDE };
    truth *t = start(formula, "-3:3.1", ZS_PLOT_AUTO);
    CHECK(zs_plot_get_info(t->plot)->mode == ZS_PLOT_REGION, "%s", formula);
    for (int j = 0; j < FINE; j++)
        for (int i = 0; i < FINE; i++) {
            const double x = -3 + 6.1 * (i + 0.3) / FINE, y = -3 + 6.1 * (j + 0.6) / FINE;
            if (f(x, y) < 0) add_point(t, x, y);
        }
    finish(t, formula, 0);
}

int main(void) {
    need_device();
    check_stated_answers();
#define RUN(name, formula, value, box, parts)                                                                \
    if (!on_gpu() || parts == 3) check_graph(formula, graph_##name, box, parts);
    GRAPHS(RUN) /* each would be another kernel to compile */
#undef RUN
    check_slanting_breaks();
    check_region("y<tan(x)", under_tangent);
    check_region("1/(x-y) > sqrt(4-x^2-y^2)", rooted);
    return test_result();
}

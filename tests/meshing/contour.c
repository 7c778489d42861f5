/* Contours of closed forms and of random models: simple, disjoint, oriented, and on the curve. */
#include "meshing/contour/tracer.h"
#include "tests/support/random_scene.h"
#include "zerosieve/direct.h"

#define PI 3.14159265358979323846

static zs_contour *contour_of(zs_engine *engine, bool open) {
    zs_contour_options options = zs_default_contour_options();
    options.flags = open ? ZS_CONTOUR_OPEN : 0;
    zs_contour *contour;
    MUST(zs_contour_create(&contour, engine, &options));
    return contour;
}

static zs_options plane(const char *box, int level) {
    zs_options options = options_for(box, level);
    options.dimension = 2;
    return options;
}

typedef struct segment {
    const double *a, *b;
} segment;

static double left_end(const segment *s) {
    return fmin(s->a[0], s->b[0]);
}

static int by_left_end(const void *s, const void *t) {
    return (left_end(s) > left_end(t)) - (left_end(s) < left_end(t));
}

static int side_of(segment s, const double p[2]) {
    const long double cross = ((long double)s.b[0] - s.a[0]) * ((long double)p[1] - s.a[1]) -
                              ((long double)s.b[1] - s.a[1]) * ((long double)p[0] - s.a[0]);
    return (cross > 0) - (cross < 0);
}

/* For segments whose ranges of x overlap. */
static bool meet(segment s, segment t) {
    return fmin(s.a[1], s.b[1]) <= fmax(t.a[1], t.b[1]) && fmin(t.a[1], t.b[1]) <= fmax(s.a[1], s.b[1]) &&
           side_of(s, t.a) * side_of(s, t.b) <= 0 && side_of(t, s.a) * side_of(t, s.b) <= 0;
}

/* Checks that no two segments meet, but for neighbours. The caller frees them. */
static segment *checked_segments(const zs_contour *contour, const char *name, size_t *count) {
    const zs_contour_info *info = zs_contour_get_info(contour);
    segment *all = calloc(info->vertices + 1, sizeof *all);
    if (!all) exit(1);
    uint64_t size;
    bool closed;
    const double *p;
    *count = 0;
    for (uint64_t line = 0; (p = zs_contour_polyline(contour, line, &size, &closed)); line++) {
        CHECK(size >= 2u + closed && (closed || info->open), "%s: a polyline of %d", name, (int)size);
        for (uint64_t i = 0; i + !closed < size; i++)
            all[(*count)++] = (segment){p + 2 * i, p + 2 * ((i + 1) % size)};
    }
    CHECK(*count == info->vertices - (info->polylines - info->loops), "%s: %zu segments", name, *count);
    qsort(all, *count, sizeof *all, by_left_end);
    bool apart = true;
    for (const segment *s = all; s < all + *count; s++) {
        apart &= s->a[0] != s->b[0] || s->a[1] != s->b[1];
        for (const segment *t = s + 1; t < all + *count && left_end(t) <= fmax(s->a[0], s->b[0]); t++)
            apart &= s->a == t->b || s->b == t->a || !meet(*s, *t);
    }
    CHECK(apart, "segments meet in %s", name);
    return all;
}

static void test_closed_forms(void) {
    static const struct {
        const char *formula, *box;
        int level;
        unsigned loops, open_loops, open_lines;
        double area, within;
    } cases[] = {
        {"hypot(x,y)-1", "-1.5:1.5", 10, 1, 1, 0, PI, 1e-5},
        {"x^2+y^2-25", "-8:8", 4, 1, 1, 0, 77.8524, 1e-3},
        {"abs(hypot(x,y)-1)-0.5", "-2:2", 9, 2, 2, 0, 2 * PI, 1e-4},
        {"1-hypot(x,y)", "-2:2,-3:3", 9, 2, 1, 0, 24 - PI, 1e-4},
        {"-1", "-1:1,0:3", 0, 1, 0, 0, 6, 0},
        {"-1", "-1:1,0:3", 7, 1, 0, 0, 6, 0},
        {"x^2+y^2+1", "-1:1", 5, 0, 0, 0, 0, 0},
        {"x^2+y^2", "-1:1", 5, 0, 0, 0, 0, 0},
        {"x-0.3", "0:1", 0, 1, 0, 1, 0.3, 1e-12},
        {"x+y-1e-3", "0:1e-3", 6, 1, 0, 1, 0.5e-6, 1e-13},
        {"x-1", "0:1", 3, 1, 0, 0, 1, 0},
        {"max(abs(x),abs(y))-1", "-2:2", 6, 1, 1, 0, 4, 0.005},
        {"max(abs(x),abs(y))-0.3", "-0.8:0.8", 4, 1, 1, 0, 0.36, 0.011},
        {"min(max(abs(x-1),abs(y)),max(abs(x+1),abs(y)))-1", "-4:4", 6, 1, 1, 0, 8, 0.02},
        {"max(max(abs(x),abs(y))-1,-max(abs(x)-0.5,abs(y)-1))", "-2:2", 6, 2, 2, 0, 2, 0.01},
        {"y-sqrt(1-x^2)", "-2:2", 9, 1, 0, 1, 4 + PI / 2, 2e-3},
        {"-1-sqrt(1-x^2-y^2)", "-2:2", 9, 1, 0, 0, PI, 1e-4},
        {"floor(hypot(x,y))-0.5", "-2:2", 9, 1, 0, 0, PI, 1e-4},
        {"1/(x-0.3)", "-1:1", 5, 1, 0, 0, 2.6, 1e-10},
        {"exp(40*(x^2+y^2))-exp(10)", "-1:1", 8, 1, 1, 0, PI / 4, 1e-4},
        {"hypot(x-1e6,y-1e6)-1e-3", "999999.998:1000000.002", 7, 1, 1, 0, PI * 1e-6, 1e-9},
        {"hypot(x-0.3,y-0.1)-1e-4", "-1:1", 21, 1, 1, 0, PI * 1e-8, 1e-12},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *name = cases[i].formula;
        zs_engine *engine = engine_of(name, plane(cases[i].box, cases[i].level));
        zs_contour *closed = contour_of(engine, false), *open = contour_of(engine, true);
        zs_engine_destroy(engine);
        const zs_contour_info *info = zs_contour_get_info(closed), *bare = zs_contour_get_info(open);
        CHECK(info->loops == cases[i].loops && fabs(info->area - cases[i].area) <= cases[i].within,
              "%s: %d loops, area %.12g", name, (int)info->loops, info->area);
        CHECK(bare->loops == cases[i].open_loops && bare->polylines == bare->loops + cases[i].open_lines,
              "%s, open: %d loops of %d", name, (int)bare->loops, (int)bare->polylines);
        size_t count;
        free(checked_segments(closed, name, &count)), free(checked_segments(open, name, &count));
        zs_contour_destroy(closed), zs_contour_destroy(open);
    }
}

static void check_on_circle(zs_engine *engine, const char *name, double within) {
    zs_contour *contour = contour_of(engine, false);
    uint64_t count;
    const double *p = zs_contour_polyline(contour, 0, &count, NULL);
    double worst = 0;
    for (uint64_t i = 0; i < count; i++) worst = fmax(worst, fabs(hypot(p[2 * i], p[2 * i + 1]) - 0.51));
    CHECK(count > 20 && worst <= within, "%s: %d vertices, off by %g", name, (int)count, worst);
    zs_contour_destroy(contour), zs_engine_destroy(engine);
}

static svna_f32_interval direct_circle(svna_f32_interval x, svna_f32_interval y, svna_f32_interval z,
                                       void *user) {
    (void)z, (void)user;
    return svna_f32_interval_sub(svna_f32_interval_hypot(x, y), svna_f32_interval_of(0.51f, 0.51f));
}

static void test_vertices_are_on_the_curve(void) {
    static const char *const circles[] = {"hypot(x,y)-0.51",       "exp(2000*(x^2+y^2))-exp(2000*0.51^2)",
                                          "(hypot(x,y)-0.51)^9",   "1e-200*(hypot(x,y)-0.51)",
                                          "cbrt(hypot(x,y)-0.51)", "sign(hypot(x,y)-0.51)"};
    static const char *const from_beside[] = {"-1-sqrt(0.51-hypot(x,y))", "min(0,hypot(x,y)-0.51)"};
    for (size_t i = 0; i < COUNT(from_beside); i++)
        check_on_circle(engine_of(from_beside[i], plane("-1:1", 4)), from_beside[i], 0x1p-20 / 8);
    for (size_t i = 0; i < COUNT(circles); i++)
        check_on_circle(engine_of(circles[i], plane("-1:1", 4)), circles[i], 1e-12);
    zs_direct direct = zs_default_direct();
    direct.forms = ZS_FORMS_INTERVAL, direct.precision = ZS_PRECISION_F32,
    direct.f32_interval = direct_circle;
    zs_options options = plane("-1:1", 4);
    options.device = ZS_DEVICE_CPU, direct.dimension = 2;
    zs_model *model;
    zs_engine *engine;
    MUST(zs_model_direct(&model, &direct));
    MUST(zs_engine_create(&engine, model, &options));
    zs_model_destroy(model);
    check_on_circle(engine, "a direct callback", 1e-6);
}

/* The loops wind once around each corner of the grid where f is negative, and not at all around the others.
 */
static void check_winding(zs_engine *engine, const segment *all, size_t count, uint64_t *state,
                          const char *name) {
    const zs_engine_info info = *zs_engine_get_info(engine);
    for (int sample = 0; sample < 100; sample++) {
        double p[2], f;
        for (int k = 0; k < 2; k++)
            p[k] = info.lo[k] + ldexp(info.root[k], -info.target_level) *
                                    (1 + random_below(state, 1 << info.target_level));
        MUST(zs_engine_evaluate(engine, p, 1, &f));
        if (p[0] > info.hi[0] - 1e-9 || p[1] > info.hi[1] - 1e-9 || fabs(f) < 1e-9) continue;
        double nearby;
        MUST(zs_engine_evaluate(engine, (double[2]){p[0] + 1e-9, p[1] + 2e-9}, 1, &nearby));
        if (isnan(f) != isnan(nearby)) continue;
        int winding = 0;
        for (const segment *s = all; s < all + count; s++)
            if ((s->a[1] <= p[1]) != (s->b[1] <= p[1]) && side_of(*s, p) == (s->a[1] <= p[1] ? 1 : -1))
                winding += side_of(*s, p);
        CHECK(winding == (f < 0), "%d turns at %a, %a, where f is %g, in\n%s", winding, p[0], p[1], f, name);
    }
}

/* Within two millionths of a cell of each vertex, but for those of caps, the whole model is zero or changes
 * sign. */
static void check_sign_changes(zs_engine *engine, const zs_contour *contour, const char *name) {
    const zs_engine_info info = *zs_engine_get_info(engine);
    for (uint64_t i = 0; i < contour->info.vertices; i += 1 + contour->info.vertices / 50) {
        const double *p = contour->vertices[i];
        if (p[0] == info.lo[0] || p[0] == info.hi[0] || p[1] == info.lo[1] || p[1] == info.hi[1]) continue;
        double around[25][2], f[25];
        for (int j = 0; j < 25; j++)
            for (int k = 0; k < 2; k++)
                around[j][k] =
                    p[k] + ldexp(info.root[k], -info.target_level - 20) * ((k ? j / 5 : j % 5) - 2);
        MUST(zs_engine_evaluate(engine, around[0], 25, f));
        int negative = 0, zero = 0;
        for (int j = 0; j < 25; j++) negative += f[j] < 0, zero += fabs(f[j]) < 1e-15;
        CHECK(zero || (negative > 0 && negative < 25), "%.17g, %.17g is not on the curve of\n%s", p[0], p[1],
              name);
    }
}

/* The way that a GPU takes gives the same bytes. */
static void check_host_apart(zs_engine *engine, const zs_contour *contour, const char *name) {
    ZS_BACKEND_SCOPE(engine->backend);
    zs_contour *apart = calloc(1, sizeof *apart);
    if (!apart) exit(1);
    MUST(zs_contour_build(apart, engine, false, true));
    CHECK(apart->info.vertices == contour->info.vertices &&
              !memcmp(apart->vertices, contour->vertices, apart->info.vertices * sizeof *apart->vertices),
          "a host of its own changes\n%s", name);
    zs_contour_destroy(apart);
}

static void test_random_models(void) {
    static const char *const boxes[] = {"-1:1", "-2:2", "-0.5:0.5", "-0.8:0.8", "-1.1:0.7,-0.3:0.9"};
    uint64_t state = test_seed();
    long pruned = 0;
    for (long i = 0; i < test_cases(40); i++) {
        char *text = random_scene(&state, 2, i % 2);
        zs_options options = plane(boxes[random_below(&state, COUNT(boxes))], 2 + random_below(&state, 7));
        if (i % 5 == 0) options.cell_size = random_between(&state, 0.01, 0.1);
        options.threads = 1 + (int)(i % 3);
        zs_engine *engine = engine_of(text, options);
        MUST(zs_engine_set_parameter(engine, "grow", i % 3 ? 0 : 0.0625));
        pruned += engine->prunable.links.data != NULL;
        zs_contour *contour = contour_of(engine, false), *open = contour_of(engine, true);
        size_t count;
        free(checked_segments(open, text, &count));
        segment *all = checked_segments(contour, text, &count);
        check_winding(engine, all, count, &state, text);

        check_sign_changes(engine, contour, text);
        check_host_apart(engine, contour, text);
        zs_contour_destroy(contour), zs_contour_destroy(open), zs_engine_destroy(engine);
        free(all), free(text);
    }
    CHECK(pruned > 10, "only %ld models were pruned", pruned);
}

static void test_misuse(void) {
    zs_engine *space = engine_of("x+y+z", options_for("0:1", 2)), *deep = engine_of("x+y", plane("0:1", 22));
    zs_engine *far = engine_of("x+y", plane("1e12:1e12+1", 10)), *good = engine_of("x+y", plane("0:1", 2));
    zs_contour_options unknown = zs_default_contour_options();
    unknown.flags = 2;
    zs_contour *contour;
    CHECK(zs_contour_create(&contour, space, NULL) == ZS_BAD_INPUT && !contour, "3D");
    CHECK(zs_contour_create(&contour, deep, NULL) == ZS_LIMIT, "too deep");
    CHECK(zs_contour_create(&contour, far, NULL) == ZS_LIMIT, "too far");
    CHECK(zs_contour_create(&contour, good, &unknown) == ZS_BAD_INPUT, "an unknown flag");
    CHECK(zs_contour_create(&contour, NULL, NULL) == ZS_BAD_INPUT, "no engine");
    CHECK(zs_contour_write(NULL, "a.svg", NULL) == ZS_BAD_INPUT && !zs_contour_polyline(NULL, 0, NULL, NULL),
          "no contour");
    zs_engine_destroy(space), zs_engine_destroy(deep), zs_engine_destroy(far), zs_engine_destroy(good);
}

int main(void) {
    need_device();
    test_closed_forms();
    test_vertices_are_on_the_curve();
    test_random_models();
    test_misuse();
    return test_result();
}

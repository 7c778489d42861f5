/* Outlines of random paths against brute force. On a small grid, many edges overlap, touch, or cross at one
 * point. */
#include "base/text.h"
#include "geometry/data/outline/outline.h"
#include "geometry/read/outlines/readers.h"
#include "tests/geometry/shapes/enclosures.h"

enum { MOST_PATHS = 4, MOST_VERTICES = 12, SIDE = 6 };
static uint64_t seed;

typedef struct path {
    int count;
    bool is_even_odd;
    double at[MOST_VERTICES][2];
} path;

/* Path 0 clips the others, unless it is empty. */
typedef struct drawing {
    path paths[MOST_PATHS];
} drawing;

static bool fills(const path *p, double x, double y) {
    int winding = 0;
    for (int i = 0; i < p->count; i++) {
        const double *a = p->at[i], *b = p->at[(i + 1) % p->count];
        if ((a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]))
            winding += b[1] > y ? 1 : -1;
    }
    return p->is_even_odd ? winding % 2 : winding;
}

static bool is_drawn(const drawing *d, double x, double y) {
    bool is_filled = false;
    for (int i = 1; i < MOST_PATHS; i++) is_filled |= fills(&d->paths[i], x, y);
    return is_filled && (!d->paths[0].count || fills(d->paths, x, y));
}

static drawing random_drawing(bool is_on_grid) {
    drawing d = {0};
    for (int i = random_below(&seed, 4) != 0; i < MOST_PATHS; i++) {
        path *p = &d.paths[i];
        *p = (path){3 + random_below(&seed, MOST_VERTICES - 2), .is_even_odd = random_below(&seed, 2)};
        for (int j = 0; j < 2 * p->count; j++)
            p->at[j / 2][j % 2] = is_on_grid ? random_below(&seed, SIDE + 1) - SIDE / 2.0
                                             : random_between(&seed, -SIDE / 2.0, SIDE / 2.0);
    }
    return d;
}

static zs_data *outline_of(const drawing *d) {
    zs_text text = {0};
    zs_text_append(&text, "<svg width='2mm' height='2mm' viewBox='-1 -1 2 2'><clipPath id='%c'>",
                   d->paths[0].count ? 'c' : 'x');
    for (const path *p = d->paths; p < d->paths + MOST_PATHS; p++) {
        zs_text_append(&text, "<polygon %s-rule='%s' points='",
                       p == d->paths ? "clip" : "clip-path='url(#c)' fill",
                       p->is_even_odd ? "evenodd" : "nonzero");
        for (int i = 0; i < p->count; i++) zs_text_append(&text, "%.17g,%.17g ", p->at[i][0], -p->at[i][1]);
        zs_text_append(&text, "'/>%s", p == d->paths ? "</clipPath>" : "");
    }
    zs_text_append(&text, "</svg>");
    zs_data *data = NULL;
    const zs_status status = zs_outline_of_svg(&data, (zs_span){text.data, text.length});
    CHECK(status == ZS_OK || strstr(zs_error_message(), "no area"), "%s: %s", text.data, zs_error_message());
    free(text.data);
    return data;
}

static long double signed_distance(const zs_data *data, const double p[3]) {
    const zs_outline_data *block = data->view.block;
    long double least = INFINITY;
    bool is_inside = false;
    for (const zs_outline_edge *e = ZS_OUTLINE_EDGES(block); e < ZS_OUTLINE_EDGES(block) + block->edge_count;
         e++) {
        const long double x = (long double)p[0] - e->from[0], y = (long double)p[1] - e->from[1];
        const long double dx = (long double)e->to[0] - e->from[0], dy = (long double)e->to[1] - e->from[1];
        const long double along = (x * dx + y * dy) / (dx * dx + dy * dy), t = along < 0   ? 0
                                                                               : along > 1 ? 1
                                                                                           : along;
        const long double square = (x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy);
        if (square < least) least = square;
        is_inside ^= (e->from[1] > p[1]) != (e->to[1] > p[1]) && x < y / dy * dx;
    }
    return is_inside ? -sqrtl(least) : sqrtl(least);
}

static zs_expr shape(zs_expr x, zs_expr y, zs_expr z, void *data) {
    (void)z;
    return zs_data_at(data, x, y, 0);
}

/* The adaptive mesher has its own formula for the inside, which must nest the rings rightly. */
static void check_contour(const zs_data *data, double area) {
    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_contour *contour = NULL;
    zs_options options = options_for("-3.3:3.4,-3.3:3.4", 0);
    options.threads = 1;
    zs_contour_options wanted = zs_default_contour_options();
    wanted.tolerance = 1e-3;
    MUST(zs_model_trace(&model, shape, (void *)data));
    MUST(zs_engine_create(&engine, model, &options));
    MUST(zs_contour_create(&contour, engine, &wanted));
    const double found = zs_contour_get_info(contour)->area;
    CHECK(fabs(found - area) < 3e-3, "an area of %g, not %g", found, area);
    zs_contour_destroy(contour);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
}

static void check_drawing(const drawing *d, bool is_on_grid, bool with_contour) {
    zs_data *data = outline_of(d);
    for (int i = 0; i < 100; i++) {
        const double p[3] = {random_between(&seed, -4, 4), random_between(&seed, -4, 4)};
        const long double value = data ? signed_distance(data, p) : 1;
        CHECK(fabsl(value) < 1e-5 || (value < 0) == is_drawn(d, p[0], p[1]), "the side of (%g, %g)", p[0],
              p[1]);
        if (data && i < 4) check_enclosures(data, signed_distance, p, &seed);
    }
    if (!data) return;
    const zs_outline_data *block = data->view.block;
    double area = 0;
    for (uint32_t i = 0; i < block->edge_count; i++) {
        const zs_outline_edge *e = ZS_OUTLINE_EDGES(block) + i;
        const double t = e->length * 0.4321, x = e->from[0] + t * e->along[0],
                     y = e->from[1] + t * e->along[1];
        const double dx = 1e-5 * e->along[1], dy = -1e-5 * e->along[0];
        area += (e->from[0] * e->to[1] - e->from[1] * e->to[0]) / 2;
        if (is_on_grid && e->length > 1e-2) /* Elsewhere there may be true slivers. */
            CHECK(is_drawn(d, x - dx, y - dy) && !is_drawn(d, x + dx, y + dy), "a buried edge at (%g, %g)", x,
                  y);
        if (i % 8 == 0)
            check_enclosures(data, signed_distance,
                             i % 16 ? (double[3]){x, y} : (double[3]){e->to[0], e->to[1]}, &seed);
    }
    if (with_contour) check_contour(data, area);
    zs_data_destroy(data);
}

static void test_curves(void) {
    zs_data *data = NULL;
    MUST(zs_outline_of_svg(
        &data, zs_span_of("<svg width='4mm' height='4mm' viewBox='-2 -2 4 4'><circle r='2'/></svg>")));
    for (long i = 0; i < test_cases(300); i++) {
        const double angle = random_between(&seed, 0, 7), r = random_between(&seed, 1.5, 2.5),
                     p[3] = {r * cos(angle), r * sin(angle)};
        CHECK(fabsl(signed_distance(data, p) - (r - 2)) < 1e-4 * hypot(4, 4), "the chord error at %g", angle);
        check_enclosures(data, signed_distance, p, &seed);
    }
    zs_patch64 near, far;
    zs_outline_kind.f64.patches(data->view.block, 1, (double[]){1.4, 1.4, 0, 1.42, 1.42, 0}, 1, &near);
    zs_outline_kind.f64.patches(data->view.block, 1, (double[]){5, -INFINITY, 0, INFINITY, INFINITY, 0}, 1,
                                &far);
    CHECK(near.rest_hi - near.rest_lo < 2e-3 && far.lo > 2.99 && far.lo <= 3, "loose enclosures");
    zs_data_destroy(data);
}

/* The rings nest to any depth, in any order and direction. */
static void test_holes(void) {
    const char *rings =
        "polygon(2,2, 3,2, 3,3, 2,3, 2,2,  0,0, 0,5, 5,5, 5,0, 0,0,  1,1, 1,4, 4,4, 4,1, 1,1, 6,0, 7,0, 7,1)";
    zs_engine *engine = engine_of(rings, options_for("-1:8,-1:8,-1:1", 0));
    const double points[] = {2.5, 2.5, 0, 1.25, 2.5, 0, 0.25, 2.5, 0, 6.9, 0.2, 0, -3, -4, 0},
                 expected[] = {-0.5, 0.25, -0.25, -0.1, 5};
    double values[COUNT(expected)];
    MUST(zs_engine_evaluate(engine, points, COUNT(values), values));
    for (size_t i = 0; i < COUNT(values); i++)
        CHECK(fabs(values[i] - expected[i]) < 1e-6, "point %zu: %g", i, values[i]);
    zs_engine_destroy(engine);
    static const char *const refused[][2] = {
        {"polygon(0,0, 4,0, 0,4, 0,0, 1,1, 5,1, 1,2)", "meets the one between"},
        {"polygon(0,0, 4,0, 0,4, 0,0, 1,1, 2,1)", "ring 2 lie on one line"}};
    for (size_t i = 0; i < COUNT(refused); i++) {
        zs_model *model = NULL;
        CHECK(zs_model_parse(&model, refused[i][0], strlen(refused[i][0]), NULL) == ZS_BAD_INPUT &&
                  strstr(zs_error_message(), refused[i][1]),
              "%s", refused[i][0]);
    }
}

/* I is a rectangle in the built-in font, 202 wide and 1493 high. */
static void test_meshes(void) {
    zs_data *data = NULL;
    if (zs_data_from_text(&data, "I", 1, NULL, ZS_ALIGN_CENTER) == ZS_UNSUPPORTED) return;
    zs_data_destroy(data);
    const double width = 202.0 / 1493, grown = width + 0.2 * (1 + width) + 0.01 * M_PI;
    const double uniform =
        volume_of("extrude(offset(text('I', 1), 0.1), 1)", "-0.21:0.2,-0.7:0.71,-0.6:0.61", 6, 0);
    const double adaptive = volume_of("extrude(text('I', 1), 1)", "-1:1", 0, 1e-3);
    CHECK(fabs(uniform / grown - 1) < 2e-3 && fabs(adaptive / width - 1) < 1e-5, "%g and %g", uniform,
          adaptive);
}

int main(void) {
    need_device();
    seed = test_seed();
    for (long i = 0; i < test_cases(240); i++) {
        const drawing d = random_drawing(i % 3);
        check_drawing(&d, i % 3, i % 4 == 0 && !on_gpu());
    }
    test_curves();
    test_holes();
    test_meshes();
    return test_result();
}

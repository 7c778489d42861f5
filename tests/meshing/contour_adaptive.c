/* Contours within a tolerance, of regions whose areas and loops are known. */
#include "tests/meshing/adaptive.h"

typedef struct known_region {
    const char *formula, *box;
    bool open;
    double area, error;
    uint64_t polylines, loops, most_vertices;
} known_region;

static const known_region regions[] = {
    {"difference(rectangle(600,400),translate(rectangle(0.4,500),0.3,0))", "-310:310", false, 239840, 1e-7, 2,
     2, 8},
    {"abs(hypot(x,y)-100)-0.05", "-104:104", false, 20 * M_PI, 0.1, 2, 2, 500},
    {"circle(1)", "-2:2", false, M_PI, 1e-4, 1, 1, 120},
    {"translate(circle(0.001),5,3)", "-100:100", false, 1e-6 * M_PI, 1e-10, 1, 1, 130},
    {"union(rectangle(2,2), translate(rectangle(2,2),2,0))", "-4:4", false, 8, 1e-12, 1, 1, 4},
    {"union(rectangle(2,2), translate(rectangle(2,2),2,2))", "-4:4", false, 8, 1e-4, 2, 2, 8},
    {"offset(rectangle(4,2), 1)", "-4:4", false, 20 + M_PI, 1e-3, 1, 1, 100},
    {"polygon(0,0, 2,0, 2,1, 1,1, 1,2, 0,2)", "-3:3", false, 3, 1e-12, 1, 1, 6},
    {"y < sin(x)", "-3:3", false, 18, 1e-3, 1, 1, 80},
    {"abs(y) < sqrt(1-x^2)", "-2:2", false, M_PI, 1e-3, 1, 1, 150},
    {"log(max(x, 0)) < 0", "-1.5:1.5", false, 3, 1e-3, 1, 1, 12},
    {"max(hypot(x,y) - 1, -x^4)", "-2:2", false, M_PI, 1e-4, 1, 1, 120},
    {"x^2 + y^2 < -1", "-2:2", false, 0, 0, 0, 0, 0},
    /* Open contours end at the box, at poles and at the edge of the domain. */
    {"y - sin(x)", "-3:3", true, 0, 0, 1, 0, 80},
    {"y - tan(x)", "-4:4", true, 0, 0, 3, 0, 150},
    {"y - sqrt(x)", "-2:2", true, 0, 0, 1, 0, 60},
    {"circle(1)", "-2:2", true, M_PI, 1e-4, 1, 1, 120},
};

/* The middle of each segment must have both signs of f, or the box's edge, within the tolerance. */
static void check_segments(const known_region *k, zs_engine *engine, const zs_contour *contour) {
    const zs_contour_info *info = zs_contour_get_info(contour);
    for (uint64_t line = 0; line < info->polylines; line++) {
        uint64_t count = 0;
        bool closed = false;
        const double *p = zs_contour_polyline(contour, line, &count, &closed);
        for (uint64_t i = 0; i + !closed < count; i++) {
            const uint64_t j = (i + 1) % count;
            double points[256][2], values[256];
            for (int n = 0; n < 256; n++)
                for (int axis = 0; axis < 2; axis++)
                    points[n][axis] = (p[2 * i + axis] + p[2 * j + axis]) / 2 +
                                      info->tolerance * sqrt(n / 255.0) * cos(2.4 * n + axis * M_PI / 2);
            MUST(zs_engine_evaluate_solid(engine, points[0], 256, values));
            unsigned sides = 0;
            for (int n = 0; n < 256; n++)
                sides |= 1u << (values[n] < 0 && fmax(fabs(points[n][0]), fabs(points[n][1])) < info->hi[0]);
            CHECK(sides == 3, "%s: the segment from %g, %g", k->formula, p[2 * i], p[2 * i + 1]);
        }
    }
}

/* The region is the whole disc, but f is so flat along the axes that the margins may leave slits. */
static void test_a_slit_is_not_proven(void) {
    zs_options options = options_for("-2:2", 0);
    options.dimension = 2;
    zs_engine *engine = engine_of("max(hypot(x,y) - 1, -x*x*y*y)", options);
    zs_contour_options within = zs_default_contour_options();
    within.tolerance = 0.01;
    zs_contour *contour = NULL;
    MUST(zs_contour_create(&contour, engine, &within));
    const zs_contour_info *info = zs_contour_get_info(contour);
    CHECK(!info->tolerance_proven || fabs(info->area - M_PI) < 0.01, "the area is %g", info->area);
    zs_contour_destroy(contour);
    zs_engine_destroy(engine);
}

int main(void) {
    test_a_slit_is_not_proven();
    for (const known_region *k = regions; k < regions + COUNT(regions); k++) {
        zs_options options = options_for(k->box, ZS_UNSET_LEVEL);
        options.dimension = 2;
        zs_engine *engine = engine_of(k->formula, options);
        zs_contour_options choices = zs_default_contour_options();
        choices.flags = k->open ? ZS_CONTOUR_OPEN : 0;
        zs_contour *contour = NULL;
        MUST(zs_contour_create(&contour, engine, &choices));
        const zs_contour_info *info = zs_contour_get_info(contour);
        CHECK(info->tolerance_proven && !info->tolerance_loosened, "%s is not proven", k->formula);
        CHECK(info->polylines == k->polylines && info->loops == k->loops &&
                  info->vertices <= k->most_vertices,
              "%s has %d polylines and %d vertices", k->formula, (int)info->polylines, (int)info->vertices);
        CHECK(fabs(info->area - k->area) <= k->error, "%s has the area %.12g", k->formula, info->area);
        check_segments(k, engine, contour);
        zs_contour_destroy(contour);
        zs_engine_destroy(engine);
    }
    return test_result();
}

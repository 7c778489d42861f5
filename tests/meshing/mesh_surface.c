/* Vertices lie on the surface however f is scaled, and normals are its own. */
#include "tests/support/support.h"

typedef struct surface {
    zs_mesh *mesh;
    uint64_t count;
    const void *vertices;
    const float *normals;
} surface;

static surface surface_of(const char *formula, zs_options options, zs_mesh_options wanted) {
    zs_engine *engine = engine_of(formula, options);
    surface s;
    MUST(zs_mesh_create(&s.mesh, engine, &wanted));
    zs_engine_destroy(engine);
    MUST(zs_mesh_arrays(s.mesh, &s.vertices, NULL));
    MUST(zs_mesh_normals(s.mesh, &s.normals));
    s.count = zs_mesh_get_info(s.mesh)->vertices;
    CHECK(s.count > 0, "%s has no vertices", formula);
    return s;
}

static double coordinate(const surface *s, uint64_t vertex, int axis) {
    return zs_mesh_get_info(s->mesh)->vertex_type == ZS_PRECISION_F64
               ? ((const double *)s->vertices)[3 * vertex + axis]
               : ((const float *)s->vertices)[3 * vertex + axis];
}

/* Each formula's solid is the ball of radius 1/2 about (centre, 0, 0). */
static void check_ball(const char *formula, const char *box, double centre, bool smooth) {
    const surface s = surface_of(formula, options_for(box, 5), zs_default_mesh_options());
    double off = 0, askew = 0, stretched = 0;
    for (uint64_t v = 0; v < s.count; v++) {
        const double p[3] = {coordinate(&s, v, 0) - centre, coordinate(&s, v, 1), coordinate(&s, v, 2)};
        const float *n = s.normals + 3 * v;
        const double radius = hypot(hypot(p[0], p[1]), p[2]);
        off = fmax(off, fabs(radius - 0.5));
        askew = fmax(askew, 1 - (p[0] * n[0] + p[1] * n[1] + p[2] * n[2]) / radius);
        stretched = fmax(stretched, fabs(hypot(hypot((double)n[0], n[1]), n[2]) - 1));
    }
    CHECK(off < 1e-4 && stretched < 1e-6 && askew < (smooth ? 1e-6 : 1.01),
          "%s: %g off, normals %g askew and %g stretched", formula, off, askew, stretched);
    zs_mesh_destroy(s.mesh);
}

static void test_caps(void) {
    const surface s = surface_of("z - 0.3", options_for("-1:1", 3), zs_default_mesh_options());
    for (uint64_t v = 0; v < s.count; v++) {
        double outward[3], length = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double p = coordinate(&s, v, axis);
            outward[axis] = coordinate(&s, v, 2) > 0.29 ? axis == 2 : (p == 1) - (p == -1);
            length += fabs(outward[axis]);
        }
        for (int axis = 0; axis < 3; axis++)
            CHECK(fabs(s.normals[3 * v + axis] - outward[axis] / sqrt(length)) < 1e-6, "vertex %llu",
                  (unsigned long long)v);
    }
    zs_mesh_destroy(s.mesh);
}

/* f is 0 along whole edges here, and the vertices still find the cube's own. */
static void test_cube_on_the_grid(void) {
    const surface s =
        surface_of("max(abs(x),abs(y),abs(z))-1", options_for("-2:2", 4), zs_default_mesh_options());
    for (uint64_t v = 0; v < s.count; v++)
        for (int axis = 0; axis < 3; axis++) {
            const double p = 4 * coordinate(&s, v, axis);
            CHECK(fabs(p - round(p)) < 0.002, "a vertex at %g", p / 4);
        }
    zs_mesh_destroy(s.mesh);
}

static void test_open_dome(void) {
    zs_mesh_options open = zs_default_mesh_options();
    open.open = true;
    const surface s = surface_of("z-sqrt(1-x^2-y^2)", options_for("-2:2", 6), open);
    for (uint64_t v = 0; v < s.count; v++) {
        double along = 0;
        for (int axis = 0; axis < 3; axis++) along += coordinate(&s, v, axis) * s.normals[3 * v + axis];
        CHECK(coordinate(&s, v, 2) < 0.2 || fabs(along - 1) < 1e-3, "a normal is not its vertex's: %g",
              along);
    }
    zs_mesh_destroy(s.mesh);
}

static void test_plain(void) {
    zs_mesh_options plain = zs_default_mesh_options();
    plain.plain = true;
    const surface s = surface_of("x^2+y^2+z^2-0.25", options_for("-1:1", 5), plain);
    const zs_mesh_info *info = zs_mesh_get_info(s.mesh);
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    CHECK(!s.normals && !info->topology_proven && info->unresolved_cells == info->cells,
          "a plain mesh did more");
    CHECK(zs_mesh_unresolved_cells(s.mesh, &cells, &count) == ZS_UNSUPPORTED, "%s", zs_error_message());
    zs_mesh_destroy(s.mesh);
}

int main(void) {
    need_device();
    if (on_gpu()) setenv("ZEROSIEVE_LAYOUT", "interpreted", 1); /* the twins cover the other layouts */
    check_ball("x^2+y^2+z^2-0.25", "-1:1", 0, true);
    check_ball("exp(40*(x^2+y^2+z^2))-exp(10)", "-1:1", 0, true);
    check_ball("1e-20*(hypot(x,y,z)-0.5)", "-1:1.1", 0, true);
    check_ball("hypot(x-1e6,y,z)-0.5", "999999:1000001,-1:1,-1:1", 1e6, true);
    check_ball("atan(1e6*(hypot(x,y,z)-0.5))", "-1:1.1", 0, true);
    check_ball("(hypot(x,y,z)-0.5)^3", "-1:1.1", 0, false);
    check_ball("floor(hypot(x,y,z)+0.5)-0.5", "-1:1.1", 0, false);
    check_ball("-1-sqrt(0.25-x^2-y^2-z^2)", "-1:1.1", 0, false);
    test_caps();
    test_cube_on_the_grid();
    test_open_dome();
    test_plain();
    return test_result();
}

/* A simplified mesh is much smaller, has the same topology, and keeps its distance both ways. */
#include "tests/meshing/features.h"

static void test_models(void) {
    static const struct {
        const char *formula, *box;
        int level;
        bool open;
        double distance, most_left; /* of the triangles */
    } cases[] = {
        {"sphere(0.9)", "-1:1", 5, false, 0.01, 0.15},
        {"torus(1, 0.25)", "-1.5:1.5", 5, false, 0.02, 0.3},
        {"-1", "0:1,0:2,0:3", 4, false, 1e-9, 0.01},
        {"rotate(box(1, 1, 1), 1, 1, 2, 3)", "-1:1", 5, false, 0.003, 0.5},
        {"difference(box(2, 2, 2), cylinder(0.5, 3))", "-2:2", 5, false, 0.01, 0.15},
        {"gyroid(2, 0.3)", "-1:1", 4, false, 0.05, 0.3},
        {"z - sin(3x) cos(2y)/4", "-1:1", 5, true, 0.01, 0.3},
        {"z - sqrt(1 - x^2 - y^2)", "-2:2", 5, true, 0.02, 0.5},
        {"sin(9999*x*y+7777*y*z+5555*z*x*x+1)", "1:2", 3, false, 0.05, 0.9},
        /* A distance greater than the parts and their holes. */
        {"union(torus(1, 0.2), sphere(0.2))", "-1.5:1.5", 5, false, 1e300, 0.1},
        {"max(abs(hypot(x, y, z + 1) - 1.2) - 0.05, -z - 0.3)", "-1.2:1.2", 5, false, 0.4, 0.2},
        {"hypot(x-1e6,y-1e6,z-1e6)-0.001", "999999.998:1000000.002", 5, false, 2e-5, 0.3},
        {"hypot(x,y,z)-1e-40", "-2e-40:2e-40", 5, false, 2e-42, 0.3},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *name = cases[i].formula;
        zs_engine *engine = solid_engine(name, cases[i].box, cases[i].level);
        zs_mesh_options options = edits(false, 0);
        options.open = cases[i].open, options.plain = i % 2;
        specimen full = specimen_of(engine, options);
        options.simplify = cases[i].distance;
        specimen simple = specimen_of(engine, options), again = specimen_of(engine, options);
        printf("%-44s %6llu to %5llu triangles\n", name, (unsigned long long)full.info.triangles,
               (unsigned long long)simple.info.triangles);
        check_manifold(name, &simple, &full);
        check_within(name, &full, &simple, cases[i].distance);
        CHECK(simple.info.triangles <= cases[i].most_left * (double)full.info.triangles, "%s", name);
        CHECK(simple.facts.open_edges == full.facts.open_edges, "%s: the border changed", name);
        CHECK(cases[i].open || simple.facts.volume >= full.facts.volume / 4, "%s has lost its body", name);
        CHECK(mesh_hash(simple.mesh) == mesh_hash(again.mesh), "%s is not repeatable", name);
        release(&full), release(&simple), release(&again);
        zs_engine_destroy(engine);
    }
}

/* Also shows that the measure of distance can fail, and that the allowance is used. */
static void test_sphere(void) {
    zs_engine *engine = solid_engine("sphere(0.9)", "-1:1", 4);
    specimen full = specimen_of(engine, edits(false, 0));
    for (int halvings = 0; halvings < 8; halvings++) {
        const double distance = ldexp(0.5, -halvings);
        specimen simple = specimen_of(engine, edits(false, distance));
        const float *normals = NULL;
        MUST(zs_mesh_normals(simple.mesh, &normals));
        for (size_t t = 0; t < simple.info.triangles; t++)
            CHECK(vec_dot(normal_of(&simple, t), centre_of(&simple, t)) > 0, "a flipped triangle at %g",
                  distance);
        for (size_t i = 0; normals && i < 3 * simple.info.vertices; i++)
            CHECK(fabs(normals[i] - simple.points[i / 3].at[i % 3] / 0.9) < 1e-3, "a normal left its vertex");
        CHECK(points_beyond(&full, &simple, 1, distance / 2), "within half of %g", distance);
        release(&simple);
    }
    release(&full);
    zs_engine_destroy(engine);
}

static void test_options(void) {
    zs_engine *engine = solid_engine("sphere(1)", "2:3", 3);
    zs_mesh_options bad[] = {edits(false, -1), edits(false, NAN), edits(false, INFINITY), edits(true, 0),
                             edits(false, 0)};
    static const char *const words[] = {"simplify", "simplify", "simplify", "plain", "flags"};
    bad[3].plain = true, bad[4].flags = (uint64_t)1 << 40;
    for (size_t i = 0; i < COUNT(bad); i++) {
        zs_mesh *mesh = NULL;
        CHECK(zs_mesh_create(&mesh, engine, &bad[i]) == ZS_BAD_INPUT && !mesh &&
                  strstr(zs_error_message(), words[i]),
              "%zu: %s", i, zs_error_message());
    }
    specimen empty = specimen_of(engine, edits(true, 0.1));
    CHECK(!empty.info.triangles, "an empty mesh stays so");
    release(&empty);
    zs_engine_destroy(engine);
}

int main(void) {
    need_device();
    setenv("ZEROSIEVE_LAYOUT", "interpreted", 1);
    test_models();
    test_sphere();
    test_options();
    return test_result();
}

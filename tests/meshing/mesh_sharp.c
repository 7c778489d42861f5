/* A sharp mesh has the model's edges and corners, in any position in the box. */
#include "tests/meshing/features.h"

static const zs_mesh_options sharp = {ZS_INITIALISED, .flags = ZS_MESH_SHARP};

/* The rows of a rotation that is uniform over all of them. */
static void random_axes(uint64_t *state, vec axes[3]) {
    for (int i = 0; i < 2; i++) {
        do
            for (int k = 0; k < 3; k++) axes[i].at[k] = random_between(state, -1, 1);
        while (vec_square(axes[i]) > 1 || vec_square(axes[i]) < 0.01);
    }
    axes[0] = vec_unit(axes[0]), axes[1] = vec_unit(vec_cross(axes[0], axes[1]));
    axes[2] = vec_cross(axes[0], axes[1]);
}

/* A cube of side 1 about the origin. Every triangle must lie in one of its faces, the right way up. */
static bool check_cube(const char *formula, const vec axes[3], const char *box, int level, double cell) {
    zs_engine *engine = solid_engine(formula, box, level);
    specimen s = specimen_of(engine, sharp);
    double miss = 0;
    long astray = 0;
    for (int corner = 0; corner < 8; corner++) {
        vec p = {{0}};
        for (int i = 0; i < 3; i++) p = vec_step(p, corner >> i & 1 ? 0.5 : -0.5, axes[i]);
        miss = fmax(miss, nearest_vertex(&s, p) / cell);
    }
    for (size_t t = 0; t < s.info.triangles; t++) {
        const vec middle = centre_of(&s, t);
        bool in_face = false;
        for (int i = 0; i < 3; i++) {
            const double height = vec_dot(middle, axes[i]);
            in_face |=
                fabs(fabs(height) - 0.5) <= 0.01 * cell && height * vec_dot(normal_of(&s, t), axes[i]) > 0;
        }
        astray += !in_face;
    }
    const bool right = check_manifold(formula, &s, &(specimen){.facts = {.euler = 2, .parts = 1}}) &&
                       CHECK(fabs(s.facts.volume - 1) <= 5e-4 && miss <= 0.01 && !astray,
                             "volume %.6f, a corner %.3g cells off, %ld triangles astray: %s in %s",
                             s.facts.volume, miss, astray, formula, box);
    release(&s);
    zs_engine_destroy(engine);
    return right;
}

static void test_turned_cubes(uint64_t *state) {
    const long trials = test_cases(200);
    long right = 0;
    for (long trial = 0; trial < trials; trial++) {
        vec axes[3];
        random_axes(state, axes);
        char sides[3][128], formula[512], box[256] = "-1:1";
        for (int i = 0; i < 3; i++)
            snprintf(sides[i], sizeof sides[i], "abs(%.17g*x+%.17g*y+%.17g*z)", axes[i].at[0], axes[i].at[1],
                     axes[i].at[2]);
        snprintf(formula, sizeof formula, "max(%s,%s,%s)-0.5", sides[0], sides[1], sides[2]);
        double shortest = 2; /* every second box has unequal sides, and is not centred */
        for (int axis = 0, at = 0; trial % 2 && axis < 3; axis++) {
            const double lo = random_between(state, -2, -0.9), hi = random_between(state, 0.9, 2);
            at += snprintf(box + at, sizeof box - (size_t)at, "%s%.4f:%.4f", axis ? "," : "", lo, hi);
            shortest = axis ? fmin(shortest, hi - lo) : hi - lo;
        }
        right += check_cube(formula, axes, box, 6, shortest / 64);
    }
    printf("%ld of %ld turned cubes are right\n", right, trials);
}

/* Faces on grid planes, edges through grid points, and edges that run along the grid. */
static void test_aligned_cubes(void) {
    static const char *const cubes[] = {"box(1, 1, 1)", "max(abs(x), abs(y), abs(z)) - 0.5"};
    static const char *const boxes[] = {"-1:1", "-0.8:0.8", "-0.7:0.9", "-1:1,-0.83:0.9,-0.9:0.77",
                                        "-0.5:1.5"};
    static const int angles[] = {0, 45, 30, 1};
    for (size_t i = 0; i < COUNT(cubes) * COUNT(angles); i++)
        for (size_t b = 0; b < COUNT(boxes); b++) {
            const int angle = angles[i / 2];
            if (angle && (b == 2 || b == 4)) continue; /* it would not fit */
            const double c = cos(angle * M_PI / 180), s = sin(angle * M_PI / 180);
            char formula[128];
            snprintf(formula, sizeof formula, "rotate_z(%s, radians(%d))", cubes[i % 2], angle);
            check_cube(formula, (const vec[3]){{{c, s, 0}}, {{-s, c, 0}}, {{0, 0, 1}}}, boxes[b], 6,
                       1.6 / 64);
        }
}

/* The middles of all triangles must be near the surface or in the box's faces, which a chamfer's are not. */
static void test_solids(void) {
    static const struct {
        const char *formula;
        double volume, cells; /* the latter is the greatest |f| at a middle, over the cell's side */
    } cases[] = {
        {"cylinder(0.7, 1)", 0.49 * M_PI, 0.05},
        {"rotate(cylinder(0.6, 1), 1, 1, 2, 3)", 0.36 * M_PI, 0.05},
        {"rotate(difference(box(1, 1, 1), translate(box(1, 1, 1), 0.5, 0.5, 0.5)), 2, 3, 1, 2)", 0.875,
         0.002},
        {"difference(box(1, 1, 1), translate(box(1, 1, 1), 0.5, 0.5, 0.5))", 0.875, 0.002},
        {"rotate(difference(box(1, 1, 1), cylinder(0.3, 2)), 0.5, 3, 1, 2)", 1 - 0.09 * M_PI, 0.05},
        {"rotate(abs(x) + abs(y) + abs(z) - 0.9, 1, 2, 1, 3)", 4 * 0.729 / 3, 0.002},
        {"intersection(translate(sphere(1), 0.4, 0.3, 0), translate(sphere(1), -0.4, -0.3, 0))",
         5 * M_PI / 12, 0.05},
        /* Creases that run into caps. */
        {"max(abs(0.8x + 0.6y - 0.1z), abs(0.6x - 0.8y + 0.2z)) - 0.4", 1.28, 0.002},
        {"0.4 - max(abs(0.8x + 0.6y - 0.1z), abs(0.6x - 0.8y + 0.2z))", 8 - 1.28, 0.002},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *name = cases[i].formula;
        zs_engine *engine = solid_engine(name, "-1:1", 6);
        specimen plain = specimen_of(engine, zs_default_mesh_options()), s = specimen_of(engine, sharp),
                 again = specimen_of(engine, sharp);
        vec *middles = test_allocate(s.info.triangles, sizeof *middles);
        double *values = test_allocate(s.info.triangles, sizeof *values), worst = 0;
        for (size_t t = 0; t < s.info.triangles; t++) middles[t] = centre_of(&s, t);
        MUST(zs_engine_evaluate(engine, middles->at, s.info.triangles, values));
        for (size_t t = 0; t < s.info.triangles; t++) {
            const double *p = middles[t].at, reach = fmax(fabs(p[0]), fmax(fabs(p[1]), fabs(p[2])));
            worst = fmax(worst, 32 * (reach == 1 ? values[t] : fabs(values[t])));
        }
        printf("%-60.60s volume off by %.1e, %.4f cells\n", name, s.facts.volume / cases[i].volume - 1,
               worst);
        check_manifold(name, &s, &plain);
        CHECK(fabs(s.facts.volume / cases[i].volume - 1) < 1e-3 && worst <= cases[i].cells, "%s", name);
        CHECK(mesh_hash(s.mesh) == mesh_hash(again.mesh), "%s is not repeatable", name);
        free(middles), free(values), release(&plain), release(&s), release(&again);
        zs_engine_destroy(engine);
    }
}

/* Simplifying keeps the parts and their holes, at any scale and however far from the origin. */
static void test_simplified(void) {
    static const struct {
        const char *formula, *box;
        double distance;
        long euler, parts;
    } cases[] = {
        {"torus(1, 0.25)", "-1.5:1.5", 0.02, 0, 1},
        {"-1", "0:1,0:2,0:3", 1e-4, 2, 1},
        {"difference(box(2, 2, 2), cylinder(0.5, 3))", "-2:2", 0.01, 0, 1},
        {"union(torus(1, 0.2), sphere(0.2))", "-1.5:1.5", 1e300, 2, 2},
        {"hypot(x-1e6,y-1e6,z-1e6)-0.1", "999999.8:1000000.2", 0.002, 2, 1},
        {"hypot(x,y,z)-1e-40", "-2e-40:2e-40", 2e-42, 2, 1},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *name = cases[i].formula;
        zs_engine *engine = solid_engine(name, cases[i].box, 5);
        specimen full = specimen_of(engine, zs_default_mesh_options());
        specimen s = specimen_of(engine, (zs_mesh_options){ZS_INITIALISED, .simplify = cases[i].distance});
        check_manifold(name, &s, &(specimen){.facts = {.euler = cases[i].euler, .parts = cases[i].parts}});
        CHECK(s.info.triangles < full.info.triangles / 2 && s.facts.volume >= full.facts.volume / 4,
              "%s: %d triangles, volume %g", name, (int)s.info.triangles, s.facts.volume);
        release(&full), release(&s);
        zs_engine_destroy(engine);
    }
}

static void test_with_other_options(void) {
    zs_engine *engine = solid_engine("rotate(box(1, 1, 1), 1, 1, 2, 3)", "-1:1", 5);
    specimen s =
        specimen_of(engine, (zs_mesh_options){ZS_INITIALISED, .flags = ZS_MESH_SHARP, .simplify = 1e-4});
    CHECK(s.info.triangles == 12 && fabs(s.facts.volume - 1) < 1e-4, "%llu triangles",
          (unsigned long long)s.info.triangles);
    release(&s);
    zs_engine_destroy(engine);

    engine = solid_engine("z + abs(x - 0.3y - 0.01) / 2 - 0.2", "-1:1", 4);
    zs_mesh_options open = sharp;
    open.open = true;
    s = specimen_of(engine, open);
    check_manifold("a roof", &s, &(specimen){.facts = {.euler = 1, .parts = 1}});
    CHECK(nearest_vertex(&s, (vec){{0.31, 1, 0.2}}) < 1e-3, "the ridge does not reach the border");
    release(&s);
    zs_engine_destroy(engine);

    engine =
        solid_engine("translate(rotate(box(1, 1, 1), 1, 1, 2, 3), 1e6, 0, 0)", "1e6-1:1e6+1,-1:1,-1:1", 5);
    s = specimen_of(engine, sharp);
    CHECK(s.info.vertex_type == ZS_PRECISION_F64 && !s.facts.faults && fabs(s.facts.volume - 1) < 1e-4,
          "far from the origin: volume %g", s.facts.volume);
    release(&s);
    zs_engine_destroy(engine);
}

int main(void) {
    need_device();
    setenv("ZEROSIEVE_LAYOUT", "interpreted", 1);
    uint64_t state = test_seed();
    test_turned_cubes(&state);
    test_aligned_cubes();
    test_solids();
    test_simplified();
    test_with_other_options();
    return test_result();
}

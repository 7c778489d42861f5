/* Meshes are closed and oriented, with the right volume and topology: the scenes, the inputs that are known
 * to break meshers, and random models. */
#include "meshing/uniform/mesher.h"
#include "tests/meshing/mesh_check.h"
#include "tests/support/random_model.h"

#define ANY NAN

static zs_mesh *mesh_of(const zs_model *model, zs_options options, bool open) {
    zs_engine *engine = NULL;
    zs_mesh *mesh = NULL;
    zs_mesh_options mesh_options = zs_default_mesh_options();
    options.dimension = 3, mesh_options.open = open;
    MUST(zs_engine_create(&engine, model, &options));
    MUST(zs_mesh_create(&mesh, engine, &mesh_options));
    zs_engine_destroy(engine); /* the mesh outlives it */
    return mesh;
}

typedef struct answer {
    double volume, tolerance, euler, parts;
} answer;

static mesh_facts check_model(const char *name, zs_model *model, zs_options options, answer right) {
    zs_mesh *mesh = mesh_of(model, options, false);
    const mesh_facts f = facts_of(mesh);
    double volume = 0;
    MUST(zs_mesh_volume(mesh, &volume));
    printf("%-28.28s volume %.6g, Euler number %ld, %ld parts\n", name, f.volume, f.euler, f.parts);
    CHECK(!f.open_edges && !f.faults, "%s: %llu open edges, %llu faults", name,
          (unsigned long long)f.open_edges, (unsigned long long)f.faults);
    CHECK(fabs(volume - f.volume) <= 1e-9 * fabs(f.volume), "%s: %.17g against %.17g", name, volume,
          f.volume);
    CHECK(isnan(right.volume) || fabs(f.volume - right.volume) <= right.tolerance * right.volume,
          "%s: volume %g", name, f.volume);
    CHECK(isnan(right.euler) || f.euler == (long)right.euler, "%s: Euler number %ld", name, f.euler);
    CHECK(isnan(right.parts) || f.parts == (long)right.parts, "%s: %ld parts", name, f.parts);
    zs_mesh_destroy(mesh);
    zs_model_destroy(model);
    return f;
}

static void test_scenes(void) {
    static const char *const names[] = {"sphere", "torus", "quartic", "tangle", "gyroid"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const scene s = scene_named(names[i]);
        CHECK(s.volume > 0, "%s has no volume", names[i]);
        check_model(names[i], model_of(s.text), options_for(s.box, 8),
                    (answer){s.volume, 0.003, s.euler, s.parts});
    }
    zs_model *bear = shared_model("bear.vm");
    if (bear) check_model("bear", bear, options_for("-1:1", 8), (answer){0.8951, 0.002, ANY, ANY});
}

static void test_hard_cases(void) {
    static const struct {
        const char *formula, *box;
        int level;
        answer right;
    } cases[] = {
        {"x^2+y^2+z^2-25", "-8:8", 4, {523.6, 0.05, 2, 1}},
        {"max(abs(x),max(abs(y),abs(z)))-1", "-2:2", 6, {8, 0.01, 2, 1}},
        {"max(abs(x),max(abs(y),abs(z)))-0.8", "-1.6:1.6", 6, {4.096, 0.01, 2, 1}},
        {"hypot(x,y,z)-0.97", "-1:1", 5, {3.823, 0.01, 2, 1}},
        {"sin(x)*cos(y)+sin(y)*cos(z)+sin(z)*cos(x)", "-pi:pi", 6, {4 * M_PI * M_PI * M_PI, 0.01, ANY, ANY}},
        {"-1", "-1:1", 3, {8, 0, 2, 1}},
        {"-1", "0:1,0:2,0:3", 0, {6, 0, 2, 1}},
        {"x^2+y^2+z^2+1", "-1:1", 5, {0, 0, 0, 0}},
        {"z-sqrt(1-x^2-y^2)", "-2:2", 7, {8 * M_PI / 3, 0.02, 2, 1}},
        {"exp(40*(x^2+y^2+z^2))-exp(10)", "-1:1", 5, {ANY, 0, 2, 1}},
        {"min(max(abs(x-1),max(abs(y),abs(z))),max(abs(x+1),max(abs(y),abs(z))))-1",
         "-4:4",
         6,
         {16, 0.02, 2, 1}},
        {"max(max(abs(x),max(abs(y),abs(z)))-1,-max(hypot(x,y)-0.5,abs(z)-1))",
         "-2:2",
         6,
         {8 - M_PI / 2, 0.02, 0, 1}},
        /* Zero on the box's own faces, from either side. */
        {"max(abs(x),max(abs(y),abs(z)))-1", "-1:1", 4, {8, 0, 2, 1}},
        {"1-max(abs(x),max(abs(y),abs(z)))", "-1:1", 4, {0, 0, 0, 0}},
        /* Undefined on a grid plane, with a discarded cell on one side and the solid on the other. */
        {"log(x)", "-2:2", 6, {16, 0.04, 2, 1}},
        {"1/z", "-1:1", 6, {4, 0.02, 2, 1}},
        /* Zero on a grid plane within the solid, and lost in rounding just beside it. */
        {"-(x^2-2000*x+1e6)", "999:1001", 5, {8, 1e-6, 2, 1}},
        {"cos(x)-1", "-0.001:0.001", 5, {8e-9, 1e-6, 2, 1}},
        {"-x^100", "-1:1", 5, {8, 0, 2, 1}},
        /* Beyond f32. */
        {"exp(x)-exp(y)", "90:100,90.3:100.3,0:1", 6, {100 - 9.7 * 9.7 / 2, 0.003, 2, 1}},
        /* Zero on a whole region, which is not solid. */
        {"min(0,hypot(x,y,z)-0.5)", "-1:1", 5, {M_PI / 6, 0.3, 2, 1}},
        {"hypot(x-1e6,y-1e6,z-1e6)-0.001", "999999.998:1000000.002", 6, {4e-9 * M_PI / 3, 0.01, 2, 1}},
        {"hypot(x,y,z)-1e-40", "-2e-40:2e-40", 6, {4e-120 * M_PI / 3, 0.01, 2, 1}},
        {"hypot(x-0.3,y-0.3,z-0.3)-1e-5", "0:1", 21, {4e-15 * M_PI / 3, 0.01, 2, 1}},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        check_model(cases[i].formula, model_of(cases[i].formula), options_for(cases[i].box, cases[i].level),
                    cases[i].right);
}

/* With cubic cells the solid is still cut at the box, whatever is left of the last cell. */
static void test_cell_size(uint64_t *state) {
    for (int i = 0; i < 24; i++) {
        zs_options options = options_for(NULL, 0);
        options.cell_size = 0.1;
        for (int axis = 0; axis < 3; axis++)
            options.lo[axis] = 0,
            options.hi[axis] = i % 2 ? random_between(state, 0.01, 1.6)
                                     : 0.1 * (1 + random_below(state, 16)) + 1e-9 * (i % 4);
        const double box = options.hi[0] * options.hi[1] * options.hi[2];
        char plane[128];
        snprintf(plane, sizeof plane, "x/%a + y/%a + z/%a - 1.5", options.hi[0], options.hi[1],
                 options.hi[2]);
        const mesh_facts f = check_model("a box", model_of("-1"), options, (answer){box, 1e-6, 2, 1});
        for (int axis = 0; axis < 3; axis++)
            CHECK(f.lo[axis] == 0 && f.hi[axis] == (float)options.hi[axis], "%g to %g", f.lo[axis],
                  f.hi[axis]);
        check_model("half a box", model_of(plane), options, (answer){box / 2, 2e-3, 2, 1});
    }
}

/* A last cell of any thickness leaves the others their size, and the vertices stay floats. */
static void test_slivers(void) {
    for (int digits = 1; digits <= 24; digits++) {
        zs_options options = options_for(NULL, 0);
        options.cell_size = 0.3;
        for (int axis = 0; axis < 3; axis++) {
            options.lo[axis] = -1;
            options.hi[axis] = -1 + 0.3 * (9 - 3 * axis + ldexp(1, -digits));
        }
        zs_engine *engine = engine_of("x+y+z", options);
        const zs_engine_info *grid = zs_engine_get_info(engine);
        for (int axis = 0; axis < 3; axis++) {
            const double size = ldexp(grid->root[axis], -grid->target_level);
            CHECK(digits <= 14 ? size == 0.3 : fabs(size - 0.3) < 4e-6, "cells of %.17g", size);
        }
        zs_mesh *mesh = NULL;
        MUST(zs_mesh_create(&mesh, engine, NULL));
        const zs_mesh_info *info = zs_mesh_get_info(mesh);
        CHECK(info->vertex_type == ZS_PRECISION_F32, "a last cell of 2^-%d", digits);
        zs_mesh_destroy(mesh);
        zs_engine_destroy(engine);
        /* The plane passes through the last cells of every side. */
        char plane[128];
        snprintf(plane, sizeof plane, "(x+1)/%a + (y+1)/%a + (z+1)/%a - 1.5", options.hi[0] + 1,
                 options.hi[1] + 1, options.hi[2] + 1);
        const double box = (options.hi[0] + 1) * (options.hi[1] + 1) * (options.hi[2] + 1);
        check_model("half a box", model_of(plane), options, (answer){box / 2, 2e-3, 2, 1});
    }
}

static void test_open(void) {
    zs_model *dome = model_of("z-sqrt(1-x^2-y^2)"), *plane = model_of("z-0.1");
    zs_mesh *mesh = mesh_of(dome, options_for("-2:2", 7), true);
    mesh_facts f = facts_of(mesh);
    CHECK(f.open_edges && !f.faults && f.euler == 1 && f.parts == 1, "Euler number %ld, %ld parts", f.euler,
          f.parts);
    CHECK(f.lo[2] > -0.01 && fabs(f.hi[2] - 1) < 0.01, "the dome alone, not z from %g to %g", f.lo[2],
          f.hi[2]);
    zs_mesh_destroy(mesh);
    mesh = mesh_of(plane, options_for("-1:1", 3), true);
    f = facts_of(mesh);
    CHECK(f.open_edges == 32 && zs_mesh_get_info(mesh)->triangles == 128, "%llu open edges",
          (unsigned long long)f.open_edges);
    CHECK(fabs(f.lo[2] - 0.1) < 1e-6 && fabs(f.hi[2] - 0.1) < 1e-6, "z from %g to %g", f.lo[2], f.hi[2]);
    zs_mesh_destroy(mesh);
    zs_model_destroy(dome), zs_model_destroy(plane);
}

/* Noise meets every case of the table beside every other. */
static void test_noise(void) {
    check_model("noise", model_of("sin(9999*x*y+7777*y*z+5555*z*x*x+1)"), options_for("1:2", 6),
                (answer){0.5, 0.3, ANY, ANY});
    const zs_mesh_tables *tables = zs_mesh_tables_get();
    for (int signs = 0; signs < 256; signs++)
        CHECK((tables->cube[0][signs][0] > 0) == (signs % 255 != 0) && tables->cube[0][signs][0] <= 15,
              "case %d", signs);
}

static void test_random_models(uint64_t *state) {
    long solid = 0;
    const long trials = test_cases(300);
    for (long number = 0; number < trials; number++) {
        random_model random = make_random_model(state, 3, number % 4 == 0);
        zs_model *model = NULL;
        MUST(zs_model_trace(&model, trace_random_model, &random));
        zs_options options =
            options_for(number % 2 ? "-2:2" : "-1.3:2.1,-pi:1,0:2.5", 1 + random_below(state, 4));
        if (number % 5 == 0) options.cell_size = random_between(state, 0.2, 1);
        if (number % 7 == 0) options.forms = ZS_FORMS_INTERVAL;
        zs_mesh *mesh = mesh_of(model, options, false);
        const mesh_facts f = facts_of(mesh);
        CHECK(!f.open_edges && !f.faults && f.volume >= 0, "trial %ld: %llu open edges, %llu faults", number,
              (unsigned long long)f.open_edges, (unsigned long long)f.faults);
        solid += f.parts > 0;
        zs_mesh_destroy(mesh);
        zs_model_destroy(model);
    }
    CHECK(solid > trials / 3, "only %ld models had a solid", solid);
}

int main(void) {
    need_device();
    uint64_t state = test_seed();
    test_scenes();
    /* On a GPU the rest share the interpreter's kernels, since each compile takes a second. */
    setenv("ZEROSIEVE_LAYOUT", "interpreted", 1);
    test_hard_cases();
    test_cell_size(&state);
    test_slivers();
    test_open();
    test_noise();
    test_random_models(&state);
    return test_result();
}

/* A uniform mesh has stray cells where it has lost a feature or a connection, and nowhere else. */
#include "tests/meshing/mesh_check.h"

static zs_mesh_info mesh_info(const char *formula, zs_options options) {
    options.dimension = 3;
    zs_engine *engine = engine_of(formula, options);
    zs_mesh *mesh = NULL;
    MUST(zs_mesh_create(&mesh, engine, NULL));
    const zs_mesh_info info = *zs_mesh_get_info(mesh);
    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    return info;
}

static long euler_of(zs_mesh_info info) {
    return (long)info.vertices - (long)info.triangles / 2;
}

/* The stray cells' box holds a point of what was lost. With no box, one is found. */
static void test_lost(void) {
    static const struct {
        const char *formula, *box;
        double point[3];
    } cases[] = {{"union(box(150,90,30), translate(box(1,60,2),10.35,0,15))", NULL, {10.35, 0, 15.5}},
                 {"difference(box(150,90,30), translate(box(0.8,60,2),10.35,0,15))", NULL, {10.35, 0, 14.5}},
                 {"difference(box(150,100,40),translate(box(149.2,99.2,40),0,0,0.4))", NULL, {74.8, 0, 0}},
                 {"shell(sphere(50),0.4)", NULL, {30, 30, 26}},
                 {"union(box(100,100,2),translate(cylinder(0.2,40),10.3,7.1,20))", NULL, {10.3, 7.1, 30}},
                 {"union(translate(box(49,100,100),-25.5,0,0), translate(box(49,100,100),25.5,0,0), "
                  "translate(box(10,80,0.6),0,0,0.4))",
                  NULL,
                  {0, 0, 0.4}},
                 {"difference(box(100,100,100), translate(cylinder(2,60),0,0,30.7), "
                  "translate(cylinder(2,60),0,0,-29.9))",
                  NULL,
                  {0, 0, 0.4}},
                 {"difference(sphere(10),translate(sphere(0.03),3.05,1.07,2.02))", NULL, {3.05, 1.07, 2.02}},
                 {"1/hypot(x-0.011,y-0.007,z-0.005) > 1000", "-1:1", {0.011, 0.007, 0.005}},
                 {"sqrt(1e-6-(z-0.007)^2)-5", "-1:1", {0, 0, 0.007}},
                 {"sign(abs(z-0.007)-0.001)", "-1:1", {0, 0, 0.007}},
                 {"abs(hypot(x,y,z)-0.7)-1e-5", "-1:1", {0.4, 0.4, 0.41}}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const zs_mesh_info info = mesh_info(cases[i].formula, options_for(cases[i].box, 7));
        bool holds = info.stray_cells > 0;
        for (int k = 0; k < 3; k++)
            holds &= info.stray_lo[k] <= cases[i].point[k] && cases[i].point[k] <= info.stray_hi[k];
        CHECK(holds, "%s: %llu stray cells", cases[i].formula, (unsigned long long)info.stray_cells);
    }
    const char *crescent = "difference(sphere(10),translate(sphere(10),3,1,2))";
    const zs_mesh_info torn = mesh_info(crescent, options_for(NULL, 7));
    CHECK(euler_of(torn) != 2 && torn.stray_cells, "a torn knife edge");
}

/* Jumps, poles, the edge of the domain, coincident faces and knife edges leave cells unresolved. */
static void test_whole(void) {
    static const char *const cases[][2] = {
        {"abs(remainder(x,2))-0.5", "-4.9:5.1"},
        {"1/hypot(x,y,z) > 1", NULL},
        {"max(hypot(x,y)-1-0.2*cos(6*atan2(y,x)), abs(z)-1)", NULL},
        {"intersection(smooth_union(z-4, abs(remainder(x+23,5.75))-1+0.02*(z-4), 0.5), rectangle(48,40), "
         "z-24, -z)",
         "-25:25,-21:21,0:25"},
        {"z-floor(2*x)/4-floor(3*y)/5", "-2:2"},
        {"hypot(mod(x,1)-0.5,mod(y,1)-0.5,mod(z,1)-0.5)-0.3", "-1:1"},
        {"z-tan(x)", "-3:3"},
        {"z-1/(x^2+y^2)", "-3:3"},
        {"z-sin(9*hypot(x,y))/(9*hypot(x,y))", "-2:2"},
        {"z-sqrt(1-x^2-y^2)", "-2:2"},
        {"union(box(10,10,10),translate(box(10,10,10),10,0,0))", NULL},
        {"difference(box(8,8,8),box(4,4,8))", "-8:8"},
        {"rotate(box(100,10,5),0.1,1,2,3)", NULL},
        {"intersection(gyroid(20,2),cylinder(20,40))", NULL}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const zs_mesh_info info = mesh_info(cases[i][0], options_for(cases[i][1], 7));
        CHECK(info.unresolved_cells && !info.stray_cells, "%s: %llu stray cells", cases[i][0],
              (unsigned long long)info.stray_cells);
    }
}

/* Meshes a shape of that size with cells of 1, turned and moved at random. */
static zs_mesh_info mesh_anywhere(uint64_t *state, const char *shape, double size, char formula[512]) {
    double p[7];
    for (int k = 0; k < 7; k++) p[k] = random_between(state, k == 0 ? 0.1 : -1, k == 0 ? 3 : 1);
    snprintf(formula, 512, "s = %.4f; translate(rotate(%s, %.4f, %.4f, %.4f, %.4f), %.4f, %.4f, %.4f)", size,
             shape, p[0], p[1], p[2], p[3], p[4], p[5], p[6]);
    zs_options options = options_for("-20:20", 0);
    options.cell_size = 1;
    return mesh_info(formula, options);
}

/* The search may miss a small feature, so it is held to a rate. A thick part never has a stray cell. */
static void test_random(uint64_t *state) {
    static const struct {
        const char *shape;
        long euler;
    } thin[] = {{"difference(box(20,20,4), cylinder(s/2,20))", 0},
                {"difference(box(20,20,12), difference(cylinder(3,20), box(30,30,s)))", 2},
                {"union(difference(box(20,20,12), box(3,30,30)), box(8,4,s))", 2}};
    long wrong = 0, missed = 0;
    char formula[512];
    const long trials = test_cases(90) > 90 ? test_cases(90) : 90; /* Fewer would not measure the rate. */
    for (long trial = 0; trial < trials; trial++) {
        const size_t family = (size_t)trial % COUNT(thin);
        const zs_mesh_info info =
            mesh_anywhere(state, thin[family].shape, random_between(state, 0.05, 0.6), formula);
        const bool is_wrong = euler_of(info) != thin[family].euler;
        wrong += is_wrong;
        missed += is_wrong && !info.stray_cells;
        const zs_mesh_info thick =
            mesh_anywhere(state, "difference(union(box(20,16,s), cylinder(6,14)), cylinder(2,30))",
                          random_between(state, 2.5, 6), formula);
        CHECK(euler_of(thick) == 0 && !thick.stray_cells, "%s", formula);
    }
    CHECK(wrong >= 30 && 10 * missed <= wrong, "%ld of %ld wrong meshes had no stray cell", missed, wrong);
}

int main(void) {
    need_device();
    if (on_gpu()) setenv("ZEROSIEVE_LAYOUT", "interpreted", 1); /* The twins cover the other layouts. */
    test_lost();
    test_whole();
    uint64_t state = test_seed();
    test_random(&state);
    return test_result();
}

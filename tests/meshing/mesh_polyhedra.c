/* The default mesh of models with meshes: their facets are kept, their offsets have sharp creases, and the
 * guarantee holds on random Booleans. Too much detail gives a uniform mesh. */
#include "tests/meshing/adaptive.h"

enum { MOST_POINTS = 512 };

typedef struct solid {
    vec points[MOST_POINTS];
    uint32_t triangles[2 * MOST_POINTS][3];
    size_t point_count, triangle_count;
} solid;

static void add_triangle(solid *s, size_t a, size_t b, size_t c) {
    memcpy(s->triangles[s->triangle_count++], (uint32_t[]){(uint32_t)a, (uint32_t)b, (uint32_t)c},
           sizeof *s->triangles);
}

static void add_box(solid *s, vec centre, vec half) {
    static const size_t faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                       {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    const size_t n = s->point_count;
    for (int i = 0; i < 8; i++, s->point_count++)
        for (int k = 0; k < 3; k++)
            s->points[s->point_count].at[k] = centre.at[k] + (i >> k & 1 ? 1 : -1) * half.at[k];
    for (int i = 0; i < 6; i++)
        for (int j = 2; j < 4; j++) add_triangle(s, n + faces[i][0], n + faces[i][j - 1], n + faces[i][j]);
}

/* A ring whose vertices are moved at random, so that it has ridges, valleys and saddles. */
static void add_ring(solid *s, size_t around, size_t across, double noise, uint64_t *state) {
    for (size_t i = 0; i < around; i++)
        for (size_t j = 0; j < across; j++) {
            const double u = 2 * M_PI * (double)i / (double)around,
                         v = 2 * M_PI * ((double)j + 0.5) / (double)across;
            const vec p = {{(3 + 1.6 * cos(v)) * cos(u), (3 + 1.6 * cos(v)) * sin(u), 1.6 * sin(v)}};
            const size_t next = (i + 1) % around * across, up = (j + 1) % across;
            s->points[s->point_count++] = vec_step(p, noise, random_in_ball(state));
            add_triangle(s, i * across + j, next + j, next + up);
            add_triangle(s, i * across + j, next + up, i * across + up);
        }
}

static const char *path = "polyhedron.obj";

static void save(const solid *s) {
    FILE *file = fopen(path, "w");
    CHECK(file, "%s cannot be written", path);
    for (const vec *p = s->points; p < s->points + s->point_count; p++)
        fprintf(file, "v %.9g %.9g %.9g\n", p->at[0], p->at[1], p->at[2]);
    for (size_t t = 0; t < s->triangle_count; t++)
        fprintf(file, "f %u %u %u\n", s->triangles[t][0] + 1, s->triangles[t][1] + 1, s->triangles[t][2] + 1);
    CHECK(!fclose(file), "%s cannot be written", path);
}

static zs_engine *engine_with(const char *formula, const char *box, uint64_t memory) {
    char text[512];
    (void)snprintf(text, sizeof text, "m = mesh(\"%s\"); %s", path, formula);
    zs_read_options reading = zs_default_read_options();
    zs_options options = options_for(box, zs_default_options().level);
    zs_model *model = NULL;
    zs_engine *engine = NULL;
    reading.folder = ".";
    options.threads = 1;
    options.memory = memory;
    MUST(zs_model_parse(&model, text, strlen(text), &reading));
    MUST(zs_engine_create(&engine, model, &options));
    zs_model_destroy(model);
    return engine;
}

typedef struct known_solid {
    const char *formula;
    double volume;
    long euler, parts;
    uint64_t triangles;
} known_solid;

static void test_known(const known_solid *k, uint64_t *state) {
    zs_engine *engine = engine_with(k->formula, "-8:8", 0);
    specimen s = specimen_of(engine, zs_default_mesh_options());
    check_manifold(k->formula, &s, &(specimen){.facts = {.euler = k->euler, .parts = k->parts}});
    CHECK(s.info.tolerance_proven && !s.info.tolerance_loosened && s.info.triangles <= k->triangles &&
              fabs(s.facts.volume - k->volume) < 1e-6 * s.info.area,
          "%s has %d triangles and the volume %.9g", k->formula, (int)s.info.triangles, s.facts.volume);
    check_guarantee(k->formula, engine, &s, 20, state);
    release(&s);
    zs_engine_destroy(engine);
}

static void test_boxes(uint64_t *state) {
    static const known_solid cases[] = {
        {"m", 192, 2, 1, 12},
        {"rotate(scale(mirror(m, 1, 1, 0), 0.5), 0.7, 1, 2, 3)", 24, 2, 1, 12},
        /* These matrices have entries that are 0 only to rounding. */
        {"mirror(m, 1, 1, 0)", 192, 2, 1, 12},
        {"rotate(m, 2pi/3, 1, 1, 1)", 192, 2, 1, 12},
        {"rotate(rotate(m, pi/4), pi/4)", 192, 2, 1, 12},
        {"shell(m, 1)", 144, 4, 2, 24},
        {"rotate(offset(m, -1), 0.7, 1, 2, 3)", 48, 2, 1, 12},
        {"difference(box(10, 10, 10), m)", 808, 4, 2, 24},
        {"difference(m, scale(m, 0.5))", 168, 4, 2, 24},
        {"intersection(m, x + y + z)", 96, 2, 1, 20},
        {"difference(m, translate(box(1, 1, 9), 1, 0.3, 0))", 188, 0, 1, 32},
        /* Faces that are flush with the mesh's. */
        {"difference(m, box(2, 2, 4))", 176, 0, 1, 32},
        {"union(m, translate(box(2, 2, 2), 0, 0, 3))", 200, 2, 1, 28},
    };
    static solid s;
    add_box(&s, (vec){{0}}, (vec){{4, 3, 2}});
    save(&s);
    for (size_t i = 0; i < COUNT(cases); i++) test_known(&cases[i], state);
    /* Where parts overlap, the reader cuts each face by itself. */
    add_box(&s, (vec){{1, 0.5, 2}}, (vec){{1, 1, 1}});
    save(&s);
    test_known(&(known_solid){"m", 196, 2, 1, 28}, state);
}

/* The function is a distance, so it measures each triangle's error. */
static void check_distances(const char *name, zs_engine *engine, const specimen *s) {
    for (size_t t = 0; t < s->info.triangles; t++) {
        vec points[7] = {centre_of(s, t)};
        double values[7];
        for (size_t k = 0; k < 3; k++) {
            points[1 + k] = corner_of(s, t, k);
            points[4 + k] = vec_scale(0.5, vec_add(corner_of(s, t, k), corner_of(s, t, (k + 1) % 3)));
        }
        MUST(zs_engine_evaluate_solid(engine, points->at, 7, values));
        for (int i = 0; i < 7; i++)
            CHECK(fabs(values[i]) <= s->info.tolerance, "%s: a triangle is %g away", name, values[i]);
    }
}

static void test_random_ring(long number, uint64_t *state) {
    static const char *const formulas[] = {"difference(m, translate(sphere(2), %.2f, 2, 0.5))",
                                           "offset(m, -0.3 - |%.2f|/4)",
                                           "union(m, rotate(box(9, 1, 2), %.2f, 1, 2, 3))",
                                           "offset(m, 0.4 + |%.2f|/4)",
                                           "intersection(shell(m, 0.7), z + %.2f x)",
                                           "difference(box(6, 6, 2), translate(m, %.2f, 0, 0))"};
    static solid ring;
    char formula[128];
    ring.point_count = ring.triangle_count = 0;
    const size_t around = 4 + (size_t)random_below(state, 5), across = 3 + (size_t)random_below(state, 3);
    add_ring(&ring, around, across, random_below(state, 2) * 0.2, state);
    save(&ring);
    (void)snprintf(formula, sizeof formula, formulas[(size_t)number % COUNT(formulas)],
                   random_between(state, -1, 1));
    zs_engine *engine = engine_with(formula, "-6:6", 0);
    specimen s = specimen_of(engine, within(0.06));
    check_manifold(formula, &s, &s);
    CHECK(s.info.tolerance_proven && !crossings_of(&s), "%s, case %ld", formula, number);
    check_guarantee(formula, engine, &s, 40, state);
    if (formula[0] == 'o') check_distances(formula, engine, &s);
    release(&s);
    zs_engine_destroy(engine);
}

/* The level follows the solid, which is less than 1/64 of the box. */
static void test_too_much_detail(uint64_t *state) {
    static solid ring;
    add_ring(&ring, 25, 20, 0, state);
    save(&ring);
    zs_engine *engine = engine_with("intersection(m, sin(14x) + sin(14y) + sin(14z) + 1)", "-260:260", 0);
    const zs_mesh_options options = zs_default_mesh_options();
    zs_mesh *mesh = NULL;
    MUST(zs_mesh_create(&mesh, engine, &options));
    const zs_mesh_info *info = zs_mesh_get_info(mesh);
    CHECK(info->tolerance == 0 && !info->tolerance_proven && info->level >= 13 && info->triangles >= 400000,
          "level %d", info->level);
    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
}

/* Small meshes that cross are loosened as far as it takes. The limit on memory keeps this quick. */
static void test_crossing_meshes(void) {
    static solid cube;
    add_box(&cube, (vec){{0}}, (vec){{5, 5, 5}});
    save(&cube);
    zs_engine *engine = engine_with("union(m, translate(m, 5, 3, 2))", "-5000:5000", 430000000);
    specimen s = specimen_of(engine, zs_default_mesh_options());
    CHECK(s.info.tolerance_proven && s.info.triangles < 2000 && fabs(s.facts.volume - 1720) < 2,
          "%d triangles have the volume %g", (int)s.info.triangles, s.facts.volume);
    release(&s);
    zs_engine_destroy(engine);
}

/* A blade is turned, and rounded as in a file. Its two sides must end alike, or the space beside the longer
 * one would count as inside. */
static void test_blade(double thickness, uint64_t *state) {
    static const size_t faces[8][3] = {{0, 4, 1}, {1, 4, 5}, {0, 1, 3}, {0, 3, 2},
                                       {0, 2, 4}, {1, 5, 3}, {2, 3, 4}, {3, 5, 4}};
    const vec along = vec_unit(random_in_ball(state)),
              across = vec_unit(vec_cross(along, random_in_ball(state))), up = vec_cross(along, across);
    static solid s;
    s.triangle_count = 0;
    for (s.point_count = 0; s.point_count < 6; s.point_count++) {
        const size_t i = s.point_count;
        const vec p = vec_step(vec_step(vec_scale(i < 2 ? 0 : 20, along), i % 2 ? 5 : 0, across),
                               i < 4 ? 0 : thickness, up);
        for (int k = 0; k < 3; k++) s.points[i].at[k] = (double)(float)p.at[k];
    }
    for (size_t i = 0; i < COUNT(faces); i++) add_triangle(&s, faces[i][0], faces[i][1], faces[i][2]);
    save(&s);
    zs_engine *engine = engine_with("m", "-21:21", 0);
    for (int i = 0; i < 200; i++) {
        const vec p = vec_step(vec_step(vec_scale(random_between(state, -0.2, -0.01), along),
                                        random_between(state, -0.5, 5.5), across),
                               random_between(state, -0.1, 0.1), up);
        double value = 0;
        MUST(zs_engine_evaluate_solid(engine, p.at, 1, &value));
        CHECK(value > 0, "f is %g beyond a blade of %g", value, thickness);
    }
    zs_engine_destroy(engine);
}

int main(void) {
    uint64_t state = test_seed();
    test_boxes(&state);
    for (long i = 0; i < test_cases(6); i++) test_random_ring(i, &state);
    test_too_much_detail(&state);
    test_crossing_meshes();
    for (long i = 0; i < test_cases(8); i++) test_blade(2 * pow(0.1, (double)(i % 4)), &state);
    (void)remove(path);
    return test_result();
}

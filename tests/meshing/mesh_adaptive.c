/* Meshes within a tolerance, of solids whose volumes and topology are known. */
#include "base/fpenv.h"
#include "meshing/adaptive/store.h"
#include "tests/meshing/adaptive.h"
#include "zerosieve/direct.h"

typedef struct known_solid {
    const char *formula, *box;
    double tolerance, volume;
    long euler, parts;
    uint64_t most_triangles;
    bool is_planar; /* Its volume must then be right to rounding. */
} known_solid;

static const known_solid solids[] = {
    {"box(40,20,10)", "-21:21", 0.012, 8000, 2, 1, 12, true},
    {"rotate(box(40,20,10),0.7,1,2,3)", "-24:24", 0.012, 8000, 2, 1, 12, true},
    /* Ribs, grooves and walls that are thin. */
    {"union(box(150,90,30), translate(box(1,60,2),10.35,0,15))", "-80:80", 0.044, 405060, 2, 1, 28, true},
    {"difference(box(150,90,30), translate(box(0.8,60,2),10.35,0,15))", "-80:80", 0.044, 404952, 2, 1, 28,
     true},
    {"difference(box(150,100,40),translate(box(149.2,99.2,40),0,0,0.4))", "-80:80", 0.046, 13894.656, 2, 1,
     28, true},
    {"union(translate(box(49,100,100),-25.5,0,0),translate(box(49,100,100),25.5,0,0),"
     "translate(box(10,80,0.6),0,0,0.4))",
     "-53:53", 0.043, 980096, 2, 1, 44, true},
    {"rotate(box(2,2,0.002),0.7,1,2,3)", "-2:2", 0.02, 0.008, 2, 1, 12, true},
    /* Faces that coincide, and parts that touch along an edge. */
    {"union(box(2,2,2), translate(box(2,2,2),2,0,0))", "-4:4", 0.01, 16, 2, 1, 12, true},
    {"rotate(union(box(0.2,2,2), translate(box(0.4,1,1),0.1+0.2,0,0)),1,1,2,3)", "-2:2", 0.01, 1.2, 2, 1, 28,
     true},
    {"difference(box(4,4,2), box(2,2,2))", "-3:3", 0.01, 24, 0, 1, 32, true},
    {"union(box(2,2,2), translate(box(2,2,2),2,2,0))", "-4:4", 0.01, 16, 4, 2, 24, false},
    {"difference(cylinder(1,2), rotate(cylinder(1,2),90°), box(3,3,1))", "-2:2", 0.01, 0, 0, 0, 0, true},
    /* Caps, and creases that come from other operations than a min or a max at the top. */
    {"x + y < 0", "-1:1", 0.01, 4, 2, 1, 8, true},
    {"|x| + |y| + |z| < 1", "-2:2", 0.01, 4. / 3, 2, 1, 8, true},
    {"extrude(polygon(0,0, 2,0, 2,1, 1,1, 1,2, 0,2), 1)", "-3:3", 0.01, 3, 2, 1, 20, true},
    {"extrude(polygon(0,0, 1,0, 1,1, 0,0, 1e-17,0, 0,0), 2)", "-3:3", 0.01, 1, 2, 1, 8, true},
    {"abs(remainder(x,2)) < 0.5", "-4.9:5.1", 0.05, 500, 10, 5, 60, true},
    {"if(x < 0, box(2,2,2), box(2,1,1))", "-2:2", 0.01, 5, 2, 1, 28, true},
    {"floor(x) <= 0 and floor(y) < 0", "-2:2", 0.01, 24, 2, 1, 12, true},
    {"sign(x) < 0 and sign(y - 0.5) <= 0", "-1:1", 0.04, 3, 2, 1, 12, true},
    {"mod(x, 1) < 0.25", "-2:2", 0.01, 16, 8, 4, 48, true},
    {"sqrt(x) < 0.5", "-1:1", 0.01, 1, 2, 1, 12, true},
    {"hypot(max(|x|-1,0), max(|y|-0.5,0)) + min(max(|x|-1,|y|-0.5),0)", "-2:2", 0.01, 8, 2, 1, 12, true},
    /* Three faces meet along the axis, where no hairline void may be left. */
    {"repeat_polar(translate(box(1,2,1), 0.5, 0), 3)", "-2:2", 0.01, 6 - 1.7320508075688772, 2, 1, 100,
     false},
    {"mod(x, -4) > 2", "-1:1", 0.2, 4, 2, 1, 300, false},
    /* Curved faces. */
    {"shell(sphere(50),0.4)", "-53:53", 0.2, 4 * M_PI / 3 * (50 * 50 * 50 - 49.6 * 49.6 * 49.6), 4, 2, 8000,
     false},
    {"union(box(10,10,2),translate(cylinder(0.2,8),1.3,2.1,4))", "-9:9", 0.04, 200 + 0.28 * M_PI, 2, 1, 100,
     false},
    {"difference(box(10,10,10),translate(cylinder(2,6),0,0,3.07),translate(cylinder(2,6),0,0,-3.01))", "-6:6",
     0.04, 1000 - 4 * M_PI * 9.92, 2, 1, 250, false},
    {"difference(sphere(10),translate(sphere(10),3,0,0))", "-11:11", 0.05, M_PI *(300 - 27. / 12), 2, 1, 2500,
     false},
    {"torus(10,3)", "-14:14", 0.05, 180 * M_PI *M_PI, 0, 1, 3000, false},
    {"cone(5,10)", "-6:6", 0.03, 250 * M_PI / 3, 2, 1, 150, false},
    {"rounded_box(8,6,4,1)", "-5:5", 0.03, 48 + 88 + 12 * M_PI + 4 * M_PI / 3, 2, 1, 500, false},
    /* The flat side of a rounded box joins a part that touches it, and the whole of its base does too. */
    {"union(rounded_box(8,6,4,1), translate(box(2,2,2),0,0,3))", "-5:5", 0.03, 144 + 40 * M_PI / 3, 2, 1, 550,
     false},
    {"union(rounded_box(4,4,2,0.5), translate(rounded_box(4,4,2,0.5),0,0,2))", "-4:4", 0.1,
     48 + 23 * M_PI / 6, 2, 1, 1000, false},
    {"z < sqrt(1 - x^2 - y^2) and z > 0", "-2:2", 0.01, 2 * M_PI / 3, 2, 1, 800, false},
    {"max(hypot(x,y) - 1 - 0.2cos(6atan2(y,x)), |z| - 1)", "-2:2", 0.005, 2.04 * M_PI, 2, 1, 1000, false},
    /* The crease at z = 0 lies inside one function. */
    {"extrude(rotate(translate(circle(0.5), 1, 0), |z|), 2)", "-2:2.1", 0.01, M_PI / 2, 2, 1, 1200, false},
    {"log(exp(8(hypot(x,y,z)-1)) + exp(8(hypot(x,y,z)-1))) < log(2)", "-2:2", 0.01, 4 * M_PI / 3, 2, 1, 1000,
     false},
    {"(x^2+y^2+z^2-1)^3", "-2:2", 0.01, 4 * M_PI / 3, 2, 1, 1000, false},
    {"union(translate(sphere(1),-2,0,0), abs(z)-sqrt(1-(x-2)^2-y^2))", "-4:4", 0.08, 8 * M_PI / 3, 4, 2, 1500,
     false},
};

/* Errors are centred, so a volume is off by far less than the tolerance times the area. */
static void test_solid(const known_solid *k, uint64_t *state) {
    zs_engine *engine = solid_engine(k->formula, k->box, 0);
    specimen s = specimen_of(engine, within(k->tolerance));
    check_manifold(k->formula, &s, &(specimen){.facts = {.euler = k->euler, .parts = k->parts}});
    CHECK(s.info.tolerance_proven && !s.info.unresolved_cells, "%s is not proven", k->formula);
    CHECK(s.info.triangles <= k->most_triangles, "%s has %d triangles", k->formula, (int)s.info.triangles);
    const double allowed =
        s.info.area * (k->is_planar ? 1e-7 * zs_engine_get_info(engine)->hi[0] : k->tolerance / 8);
    CHECK(fabs(s.facts.volume - k->volume) <= allowed, "%s has the volume %.9g, not %.9g", k->formula,
          s.facts.volume, k->volume);
    if (s.info.triangles < 2000) CHECK(!crossings_of(&s), "%s crosses itself", k->formula);
    check_guarantee(k->formula, engine, &s, 100, state);
    release(&s);
    zs_engine_destroy(engine);
}

static void test_figures(void) {
    zs_engine *engine = solid_engine("union(shell(box(4,4,4),1), translate(box(1,1,1),4,0,0))", "-5:5", 0);
    specimen s = specimen_of(engine, within(0.01));
    CHECK(s.info.parts == 2 && s.info.voids == 1 && s.info.area == 96 + 24 + 6 && s.info.tolerance == 0.01,
          "area %g", s.info.area);
    release(&s);
    zs_engine_destroy(engine);
}

static void test_threads_change_nothing(void) {
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        zs_options options = options_for("-2:2", 0);
        options.threads = 1 + 4 * i;
        zs_engine *engine = engine_of("smooth_union(torus(1,0.4), box(1,1,2), 0.3)", options);
        specimen s = specimen_of(engine, within(0.02));
        hashes[i] = mesh_hash(s.mesh);
        release(&s);
        zs_engine_destroy(engine);
    }
    CHECK(hashes[0] == hashes[1], "another mesh");
}

/* The two functions are equal, but nothing shows it. So the mesh may have specks far from any true surface.
 */
static void test_a_failed_proof_is_reported(void) {
    zs_engine *engine = solid_engine("hypot(x,y,z) < 0.5 and x^2+y^2+z^2 > 0.25", "-1:1", 0);
    specimen s = specimen_of(engine, within(0.2));
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    MUST(zs_mesh_unresolved_cells(s.mesh, &cells, &count));
    CHECK(s.info.tolerance_proven ? !s.info.triangles : count > 0, "%d triangles", (int)s.info.triangles);
    for (uint64_t i = 1; i < count; i++) CHECK(cells[i - 1] < cells[i], "the cells are out of order");
    for (int k = 0; k < 3 && count; k++)
        CHECK(s.info.stray_lo[k] > -0.6 && s.info.stray_hi[k] < 0.6, "axis %d", k);
    release(&s);
    zs_engine_destroy(engine);
}

/* The sides are equal for x >= 0.5. The leaves there have one atom or several, and so stop at two levels. */
static void test_unresolved_cells_lie_where_the_proof_failed(void) {
    zs_engine *engine = solid_engine("sqrt((x-0.5)^2) <= x - 0.5", "-1:1", 0);
    specimen s = specimen_of(engine, within(0.2));
    const zs_cell *cells = NULL;
    uint64_t count = 0, index[3];
    MUST(zs_mesh_unresolved_cells(s.mesh, &cells, &count));
    CHECK(count > 0, "nothing is unresolved");
    for (uint64_t i = 0; i < count; i++) {
        zs_cell_coordinates(cells[i], 3, index);
        const double x = ldexp(2 * (double)index[0] + 1, -s.info.level) - 1;
        CHECK(x > s.info.stray_lo[0] && x < s.info.stray_hi[0] && (!i || cells[i - 1] < cells[i]),
              "a cell at x = %g", x);
    }
    release(&s);
    zs_engine_destroy(engine);
}

static void test_an_overflow_leaves_f_defined(void) {
    zs_engine *engine = solid_engine("0.001 sin(exp(2000x)) + hypot(x-0.7,y,z) < 0.25", "-1:1", 0);
    specimen s = specimen_of(engine, within(0.1));
    CHECK(fabs(s.facts.volume / (M_PI / 48) - 1) < 0.1, "the volume is %g", s.facts.volume);
    release(&s);
    zs_engine_destroy(engine);
}

/* The two sides are equal for x >= 0, which is therefore outside. */
static void test_a_plateau_is_not_filled(void) {
    zs_engine *engine = solid_engine("sqrt(x^2) != x", "-1:1", 0);
    specimen s = specimen_of(engine, within(0.2));
    CHECK(!s.info.tolerance_proven || s.facts.hi[0] <= 0.2, "it reaches %g", s.facts.hi[0]);
    release(&s);
    zs_engine_destroy(engine);
}

static void test_open_meshes(void) {
    static const struct {
        const char *formula;
        double area;
    } sheets[] = {
        {"z - x/2", 8 * 2.2360679774997897}, {"z - sqrt(1 - x^2 - y^2)", 2 * M_PI}, {"sphere(1)", 4 * M_PI}};
    zs_mesh_options options = within(0.02);
    options.open = true;
    for (size_t i = 0; i < COUNT(sheets); i++) {
        zs_engine *engine = solid_engine(sheets[i].formula, "-2:2", 0);
        specimen s = specimen_of(engine, options);
        CHECK(s.info.open && s.info.tolerance_proven && fabs(s.info.area / sheets[i].area - 1) < 0.03,
              "%s has the area %g", sheets[i].formula, s.info.area);
        release(&s);
        zs_engine_destroy(engine);
    }
}

static svna_f32_af1 direct_ball(svna_f32_af1 x, svna_f32_af1 y, svna_f32_af1 z, void *user) {
    (void)user;
    return svna_f32_af1_sub(svna_f32_af1_hypot3(x, y, z),
                            svna_f32_af1_constant((svna_f32_interval){1, 1, 0}));
}

static void test_a_direct_callback(void) {
    zs_direct direct = zs_default_direct();
    direct.f32_af1 = direct_ball;
    zs_options options = options_for("-2:2", 0);
    options.device = ZS_DEVICE_CPU;
    zs_model *model = NULL;
    zs_engine *engine = NULL;
    MUST(zs_model_direct(&model, &direct));
    MUST(zs_engine_create(&engine, model, &options));
    specimen s = specimen_of(engine, within(0.02));
    CHECK(s.info.tolerance_proven && s.facts.euler == 2 && fabs(s.facts.volume - 4 * M_PI / 3) < 0.02,
          "the volume is %g", s.facts.volume);
    release(&s);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
}

/* Without cuts, the crease would need leaves smaller than the tolerance all along it. */
static void test_a_crease_inside_a_function_needs_no_small_leaves(void) {
    zs_engine *engine = solid_engine("extrude(rotate(translate(circle(0.5), 1, 0), |z|), 2)", "-2:2.1", 0);
    specimen s = specimen_of(engine, within(0.002));
    CHECK(s.info.tolerance_proven && ldexp(4.1, -s.info.level) > 0.002, "level %d", s.info.level);
    release(&s);
    zs_engine_destroy(engine);
}

/* Each of these has a sliver that ends in a cusp. */
static void test_tangencies_are_proven(void) {
    static const char *const formulas[] = {
        "translate(torus(1, 0.5), 0.5, 0, 0.25)", "difference(box(2,2,2), sphere(1))",
        "union(translate(cylinder(0.5, 1), 0.5, 0, 0), translate(box(1,1,1), -0.5, 0, 0))"};
    for (size_t i = 0; i < COUNT(formulas); i++) {
        zs_engine *engine = solid_engine(formulas[i], "-1:1", 0);
        specimen s = specimen_of(engine, within(0.01));
        CHECK(s.info.tolerance_proven, "%s", formulas[i]);
        release(&s);
        zs_engine_destroy(engine);
    }
}

static void test_topology(void) {
    static const char *const formulas[] = {"torus(1,0.4)", "shell(sphere(1.5),0.5)", "box(1,1,1)"};
    for (size_t i = 0; i < COUNT(formulas); i++) {
        zs_engine *engine = solid_engine(formulas[i], "-2:2", 0);
        specimen s = specimen_of(engine, within(0.03));
        CHECK(s.info.topology_proven == (i < 2), "%s", formulas[i]);
        release(&s);
        zs_engine_destroy(engine);
    }
}

static void check_refused(zs_engine *engine, zs_mesh_options options, zs_status status, const char *cause) {
    zs_mesh *mesh = NULL;
    CHECK(zs_mesh_create(&mesh, engine, &options) == status && !mesh && strstr(zs_error_message(), cause),
          "%s", zs_error_message());
}

/* A tube that is eight times as long needs far fewer than eight times the leaves. */
static void test_an_extrusion_has_long_leaves(void) {
    uint64_t leaves[2];
    for (int i = 0; i < 2; i++) {
        zs_engine *engine = solid_engine(i ? "rotate_x(extrude(shell(circle(1),0.3),8),90°)"
                                           : "extrude(shell(circle(1),0.3),1)",
                                         "-4.1:4.1", 0);
        specimen s = specimen_of(engine, within(0.002));
        CHECK(s.info.tolerance_proven && s.facts.euler == 0, "tube %d", i);
        CHECK(fabs(s.facts.volume - 0.51 * M_PI * (1 + 7 * i)) < s.info.area * 0.002 / 8, "volume %g",
              s.facts.volume);
        leaves[i] = s.info.cells;
        release(&s);
        zs_engine_destroy(engine);
    }
    CHECK(leaves[1] < 2 * leaves[0], "%d leaves, against %d", (int)leaves[1], (int)leaves[0]);
}

static zs_status fail_attempt(zs_adaptive_plan *plan, void *result, bool *is_sound) {
    (void)plan;
    (void)result;
    *is_sound = false;
    return ZS_OK;
}

static void test_the_last_resort_is_closed_and_unproven(void) {
    zs_engine *engine = solid_engine("shell(sphere(1), 0.4)", "-2:2", 0);
    zs_mesh *mesh = NULL;
    {
        ZS_FPENV_SCOPE;
        ZS_BACKEND_SCOPE(engine->backend);
        double ms = 0;
        MUST(zs_mesh_start(&mesh, engine));
        MUST(zs_adaptive_run(engine, 0.15, fail_attempt, zs_mesh_store_uniform, mesh, &ms));
    }
    const zs_mesh_info *info = zs_mesh_get_info(mesh);
    CHECK(info->tolerance == 0.15 && !info->tolerance_proven && info->stray_cells,
          "it must say that it is unproven");
    CHECK(info->parts == 1 && info->voids == 1 && fabs(info->area - 5.44 * M_PI) < 0.1, "area %g",
          info->area);
    CHECK(facts_of(mesh).euler == 4 && fabs(facts_of(mesh).volume - 0.784 * 4 * M_PI / 3) < 0.02,
          "another solid");
    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
}

static void test_refusals(void) {
    zs_options capped = options_for("-2:2", 0);
    capped.memory = 8 << 20;
    zs_engine *engine = engine_of("sphere(1)", capped);
    check_refused(engine, within(-1), ZS_BAD_INPUT, "tolerance must be");
    check_refused(engine, within(NAN), ZS_BAD_INPUT, "tolerance must be");
    check_refused(engine, within(1e-9), ZS_LIMIT, "must be at least");
    zs_mesh_options options = within(0.1);
    options.plain = true;
    check_refused(engine, options, ZS_BAD_INPUT, "not both");
    check_refused(engine, within(0.0005), ZS_LIMIT, "would do");
    specimen s = specimen_of(engine, within(strtod(strrchr(zs_error_message(), ';') + 1, NULL)));
    CHECK(s.info.tolerance_proven && s.facts.euler == 2, "the tolerance that was offered");
    release(&s);
    zs_engine_destroy(engine);
}

int main(void) {
    need_device();
    uint64_t state = test_seed();
    for (size_t i = 0; i < COUNT(solids); i++) test_solid(&solids[i], &state);
    test_figures();
    test_threads_change_nothing();
    test_a_failed_proof_is_reported();
    test_a_plateau_is_not_filled();
    test_unresolved_cells_lie_where_the_proof_failed();
    test_an_overflow_leaves_f_defined();
    test_open_meshes();
    test_a_direct_callback();
    test_topology();
    test_a_crease_inside_a_function_needs_no_small_leaves();
    test_tangencies_are_proven();
    test_an_extrusion_has_long_leaves();
    test_the_last_resort_is_closed_and_unproven();
    test_refusals();
    return test_result();
}

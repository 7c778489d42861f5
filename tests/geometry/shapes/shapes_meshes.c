/* Shapes and the shipped models as solids: closed, of the right volume and topology, and with no zeros
 * inside. */
#include "tests/meshing/mesh_check.h"

static mesh_facts closed_mesh(zs_engine *engine, const char *name, uint64_t *cells, uint64_t *triangles) {
    zs_mesh *mesh;
    MUST(zs_mesh_create(&mesh, engine, NULL));
    const mesh_facts facts = facts_of(mesh);
    CHECK(!facts.open_edges && !facts.faults, "%s", name);
    *cells = zs_mesh_get_info(mesh)->cells, *triangles = zs_mesh_get_info(mesh)->triangles;
    zs_mesh_destroy(mesh);
    return facts;
}

static void test_volumes(void) {
    const struct {
        const char *formula;
        double volume;
        long euler, parts;
    } solids[] = {{"sphere(1.5)", 4.5 * M_PI, 2, 1},
                  {"box(3, 2, 1)", 6, 2, 1},
                  {"rounded_box(3, 2, 2, 0.5)", 2 + 5 + M_PI + M_PI / 6, 2, 1},
                  {"cylinder(1, 3)", 3 * M_PI, 2, 1},
                  {"cone(1.5, 3)", 2.25 * M_PI, 2, 1},
                  {"cone(0.5, 3, 1.5)", 3.25 * M_PI, 2, 1},
                  {"capsule(1, 1.5)", (1.5 + 4.0 / 3) * M_PI, 2, 1},
                  {"capsule_between(0.5, -1, -1, -0.5, 1, 1, 0.5)", (0.75 + 1.0 / 6) * M_PI, 2, 1},
                  {"torus(1.2, 0.5)", 0.6 * M_PI * M_PI, 0, 1},
                  {"ellipsoid(1.8, 1, 0.5)", 1.2 * M_PI, 2, 1},
                  {"intersection(sphere(1.5), plane(1, 2, 3, 0))", 2.25 * M_PI, 2, 1},
                  {"shell(sphere(1.5), 0.5)", (4.5 - 4.0 / 3) * M_PI, 4, 2},
                  {"offset(box(2, 1, 1), 0.5)", 2 + 5 + M_PI + M_PI / 6, 2, 1},
                  {"difference(box(3, 3, 1), cylinder(0.5, 2))", 9 - M_PI / 4, 0, 1},
                  {"extrude(polygon(-1, -1, 1, -1, 1, 0, 0, 0, 0, 1, -1, 1), 2)", 6, 2, 1},
                  {"extrude(circle(1 + z/3), 3)", 3.25 * M_PI, 2, 1},
                  {"revolve(translate(rectangle(1, 2), 1, 0))", 4 * M_PI, 0, 1},
                  {"scale(rotate(box(2, 1, 1), 1, 1, 2, 3), 1.5, 1.2, 1)", 3.6, 2, 1},
                  {"twist(box(2, 1, 3), 30°)", 6, 2, 1},
                  {"translate(bend(box(5, 0.6, 1), 1.2), 0, -1.2)", 3, 2, 1},
                  {"repeat_polar(translate(sphere(0.6), 1.3, 0), 5)", 1.44 * M_PI, 10, 5},
                  {"translate(repeat_linear(box(1, 2, 2), 4, 0.6, 0), -1, 0)", 11.2, 2, 1}};
    for (size_t i = 0; i < COUNT(solids); i++) {
        const char *formula = solids[i].formula;
        zs_engine *engine = engine_of(formula, options_for("-2.01:2.04", 7));
        uint64_t cells, triangles;
        const mesh_facts facts = closed_mesh(engine, formula, &cells, &triangles);
        CHECK(fabs(facts.volume / solids[i].volume - 1) < 0.003, "%s: %g, not %g", formula, facts.volume,
              solids[i].volume);
        CHECK(facts.euler == solids[i].euler && facts.parts == solids[i].parts,
              "%s: Euler number %ld, %ld parts", formula, facts.euler, facts.parts);
        /* A cell that the surface crosses has two triangles on average. */
        CHECK(cells < 0.6 * triangles, "%s: %g cells a triangle", formula, (double)cells / triangles);
        zs_engine_destroy(engine);
    }
}

/* f is zero inside these, on an axis or a face that the lattice's corners lie on. */
static void test_seams(void) {
    static const char *const formulas[] = {"revolve(polygon(0, -1, 1, -1, 1, 1, 0, 1))",
                                           "repeat_linear(box(1, 1, 1), 2, 1, 0)"};
    for (size_t i = 0; i < COUNT(formulas); i++) {
        zs_engine *engine = engine_of(formulas[i], options_for("-2:2", 5));
        uint64_t cells, triangles;
        const mesh_facts facts = closed_mesh(engine, formulas[i], &cells, &triangles);
        CHECK(facts.euler == 2 && facts.parts == 1, "%s: Euler number %ld, %ld parts", formulas[i],
              facts.euler, facts.parts);
        zs_engine_destroy(engine);
    }
}

/* With cells of that size, a model is one closed part, clear of its box. euler is NaN if it is not known.
 */
static void check_model(const char *name, const char *parameter, double cell, double euler) {
    char path[1024];
    snprintf(path, sizeof path, MODELS "/%s.zs", name);
    zs_read_options reading = zs_default_read_options();
    reading.parameters = &parameter, reading.parameter_count = parameter != NULL;
    zs_model *model;
    MUST(zs_model_load(&model, path, &reading));
    zs_options options = options_for(zs_model_box(model), 0);
    options.cell_size = cell;
    zs_engine *engine;
    MUST(zs_engine_create(&engine, model, &options));
    uint64_t cells, triangles;
    const mesh_facts facts = closed_mesh(engine, name, &cells, &triangles);
    CHECK(facts.parts == 1 && facts.volume > 0 && (isnan(euler) || facts.euler == euler),
          "%s: Euler number %ld, %ld parts", name, facts.euler, facts.parts);
    const zs_engine_info *info = zs_engine_get_info(engine);
    for (int k = 0; k < 3; k++)
        CHECK(facts.lo[k] > info->lo[k] + 0.5 && facts.hi[k] < info->hi[k] - 0.5, "%s, axis %d", name, k);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
}

static void test_models(void) {
    check_model("bracket", NULL, 0.5, -10);
    check_model("bracket", "leg=70", 0.5, -10);
    check_model("gear", NULL, 0.5, -12);
    check_model("gear", "teeth=13", 0.5, 0);
    check_model("knob", NULL, 0.3, 2);
    check_model("lamp", NULL, 1, NAN);
    check_model("vase", NULL, 1, 2);
    check_model("vase", "flutes=5", 1, 2);
}

int main(void) {
    need_device();
    test_volumes();
    test_seams();
    test_models();
    return test_result();
}

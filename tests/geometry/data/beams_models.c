/* Beams in models: indexed unions, beams written as shapes, the same mesh on every device, and the calls'
 * contracts. */
#include "base/fpenv.h"
#include "base/text.h"
#include "geometry/data/beams/graphs.h"
#include "geometry/data/structure.h"
#include "geometry/model.h"
#include "tests/meshing/mesh_check.h"

enum { PARTS = ZS_FEWEST_INDEXED + 20, NODES = 60, BEAMS = 90 };

/* The last node's enclosure at a point, with parameters at their defaults. */
static zs_enclosure value_at(const zs_graph *graph, zs_node_id root, const double p[3]) {
    zs_enclosure *values = test_allocate(root + 3, sizeof *values);
    for (zs_node_id id = 0; id <= root; id++) {
        const zs_node *node = &graph->nodes[id];
        values[id] = id < 3 ? zs_point(p[id]) : node->value;
        if (node->axes && node->kind == ZS_NODE_OPERATION)
            values[id] = zs_graph_enclose(
                graph, node->op,
                (zs_enclosure[]){values[node->in[0]], values[node->in[1]], values[node->in[2]]},
                node->integer);
    }
    const zs_enclosure value = values[root];
    free(values);
    return value;
}

static void check_same_function(const char *name, const zs_graph *graph, zs_node_id exact, zs_node_id other,
                                double allowed, uint64_t *state) {
    MUST(graph->status);
    for (int i = 0; i < 12; i++) {
        double p[3];
        for (int k = 0; k < 3; k++) p[k] = random_between(state, -1, 7);
        const zs_enclosure a = value_at(graph, exact, p), b = value_at(graph, other, p);
        CHECK(b.lo - allowed <= a.hi && a.lo <= b.hi + allowed && zs_width(a) + zs_width(b) < 1e-6,
              "%s: [%.17g, %.17g] and [%.17g, %.17g]", name, a.lo, a.hi, b.lo, b.hi);
    }
}

/* In a part, each # is a random number from 0 to 6, and each @ one from 0.1 to 0.5. */
static zs_model *model_of_parts(const char *before, const char *part, const char *after, uint64_t *state) {
    zs_text text = {0};
    zs_text_append(&text, "%s", before);
    for (int i = 0; i < PARTS; i++) {
        for (const char *c = part; *c; c++)
            if (*c == '#' || *c == '@')
                zs_text_append(&text, "%.3f",
                               *c == '#' ? random_between(state, 0, 6) : random_between(state, 0.1, 0.5));
            else
                zs_text_append(&text, "%c", *c);
        zs_text_append(&text, "%s", i + 1 < PARTS ? "," : after);
    }
    zs_model *model = model_of(text.data);
    free(text.data);
    return model;
}

static void test_double_words_take_a_union_as_written(uint64_t *state) {
    zs_model *model = model_of_parts("union(sphere(1),", "translate(sphere(@), 3 + #, #, #)", ")", state);
    zs_options options = options_for("0.9:1.1,-0.1:0.1,-0.1:0.1", 2);
    options.precision = ZS_PRECISION_F64X2;
    zs_engine *engine = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    MUST(zs_engine_descend(engine, 2));
    const uint64_t cells = zs_engine_level_stats(engine, 2)->cells;
    CHECK(model->graph.data_count == 1 && cells >= 16 && cells <= 32, "%d cells", (int)cells);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
}

static void test_unions(uint64_t *state) {
    static const struct {
        bool is_indexed;
        const char *before, *part, *after;
    } cases[] = {
        {true, "union(", "capsule_between(@, #, #, #, #, #, #)", ")"},
        {true, "union(", "capsule_between(@, #, 1.1, 2, #, 1.1, 2)", ", box(1, 2, 3))"},
        {true, "union(", "translate(scale(rotate(capsule(@, #), #, @, @, #), @), #, #, #)", ")"},
        {true, "min(", "sqrt((x - #)^2 + (y - #)^2 + (z - #)^2) - @", ")"},
        {true, "difference(box(9, 9, 9),", "translate(sphere(@), #, #, #)", ")"},
        {true, "scale(rotate_x(union(", "translate(sphere(@), #, #, #)", "), 0.3), 1.7)"},
        {true, "param r = 0.3\nshell(union(", "capsule_between(r, #, #, #, #, #, #)", "), 0.1)"},
        {false, "union(", "translate(scale(sphere(@), 1, 1, 1.000001), #, #, #)", ")"},
        {false, "intersection(", "translate(sphere(5), #, #, #)", ")"},
        {false, "min(", "hypot(x - #, y - #, max(abs(z + x / 1000 - #) - 1, 0)) - @", ")"},
        {false, "min(", "hypot(hypot(x - #, y - #, z - #), 0.001) - @", ")"},
        {false, "min(", "hypot(x - #, y - #, z - #) + @", ")"},
        {false, "param s = 1\nunion(", "translate(sphere(@), s * #, #, #)", ")"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        zs_model *model = model_of_parts(cases[i].before, cases[i].part, cases[i].after, state);
        CHECK((zs_model_operations(model) < 40) == cases[i].is_indexed, "%s takes %zu operations",
              cases[i].part, zs_model_operations(model));
        ZS_FPENV_SCOPE;
        zs_graph graph;
        zs_graph_clone(&graph, &model->graph);
        check_same_function(cases[i].part, &graph, model->solid, zs_graph_index_unions(&graph, model->solid),
                            0, state);
        zs_graph_release(&graph);
        zs_model_destroy(model);
    }
}

/* An indexed union has the mesh of the same beams with the radius that its parameter is given. */
static void test_parameter(uint64_t state) {
    double volumes[2];
    for (int i = 0; i < 2; i++) {
        uint64_t same = state;
        zs_model *model = model_of_parts(i ? "r = 0.5\nunion(" : "param r = 0.1\nunion(",
                                         "translate(sphere(r), #, #, #)", ")", &same);
        const zs_options options = options_for("-1:7", 5);
        zs_engine *engine = NULL;
        zs_mesh *mesh = NULL;
        MUST(zs_engine_create(&engine, model, &options));
        if (!i) MUST(zs_engine_set_parameter(engine, "r", 0.5));
        MUST(zs_mesh_create(&mesh, engine, NULL));
        volumes[i] = facts_of(mesh).volume;
        zs_mesh_destroy(mesh);
        zs_engine_destroy(engine);
        zs_model_destroy(model);
    }
    CHECK(volumes[0] > 50 && fabs(volumes[0] / volumes[1] - 1) < 1e-4, "%g and %g", volumes[0], volumes[1]);
}

static zs_expr itself(zs_expr x, zs_expr y, zs_expr z, void *data) {
    return zs_data_at(data, x, y, z);
}

static zs_model *random_lattice(double blend, uint64_t *state) {
    double nodes[NODES][3], radii[NODES];
    uint32_t ends[BEAMS][2];
    for (int i = 0; i < NODES; i++) {
        for (int k = 0; k < 3; k++) nodes[i][k] = random_between(state, 0, 6);
        radii[i] = i % 2 ? 0.25 : random_between(state, 0.1, 0.6);
    }
    for (int i = 0; i < 2 * BEAMS; i++) ends[i / 2][i % 2] = (uint32_t)random_below(state, NODES);
    zs_data *data = NULL;
    zs_model *model = NULL;
    MUST(zs_beams_create(&data, *nodes, radii, NODES, *ends, BEAMS, blend));
    MUST(zs_model_trace(&model, itself, data));
    zs_data_destroy(data);
    return model;
}

static void test_spelling(uint64_t *state) {
    zs_model *model = random_lattice(0, state);
    ZS_FPENV_SCOPE;
    zs_graph graph;
    zs_graph_clone(&graph, &model->graph);
    CHECK(zs_graph_spell_data(&graph, model->solid, BEAMS - 1) == model->solid, "too many were written");
    const zs_node_id shapes = zs_graph_spell_data(&graph, model->solid, BEAMS + NODES);
    CHECK(shapes > model->solid + BEAMS, "none were written");
    for (int i = 0; i < 10; i++) check_same_function("as shapes", &graph, model->solid, shapes, 1e-13, state);
    zs_graph_release(&graph);
    zs_model_destroy(model);
}

/* The mesh is closed, and the device under test gives the CPU's bytes. */
static void test_devices(double blend, zs_precision precision, uint64_t *state) {
    zs_model *model = random_lattice(blend, state);
    zs_engine *engines[2];
    zs_mesh *meshes[2];
    const void *vertices[2];
    const uint32_t *triangles[2];
    for (int i = 0; i < 2; i++) {
        zs_options options = options_for("-1:7", 5);
        options.rounding = ZS_ROUNDING_EMULATED;
        options.precision = precision;
        options.threads = 1 + 2 * i;
        if (i) options.device = ZS_DEVICE_CPU;
        MUST(zs_engine_create(&engines[i], model, &options));
        MUST(zs_mesh_create(&meshes[i], engines[i], NULL));
        MUST(zs_mesh_arrays(meshes[i], &vertices[i], &triangles[i]));
    }
    const zs_mesh_info *a = zs_mesh_get_info(meshes[0]), *b = zs_mesh_get_info(meshes[1]);
    const size_t size = a->vertex_type == ZS_PRECISION_F64 ? sizeof(double) : sizeof(float);
    CHECK(a->triangles > 1000 && a->triangles == b->triangles && a->vertices == b->vertices &&
              a->unresolved_cells == b->unresolved_cells &&
              !memcmp(vertices[0], vertices[1], 3 * size * a->vertices) &&
              !memcmp(triangles[0], triangles[1], 3 * sizeof(uint32_t) * a->triangles),
          "the meshes differ, with a blend of %g", blend);
    const mesh_facts facts = facts_of(meshes[0]);
    CHECK(!facts.open_edges && !facts.faults, "the mesh is not closed");
    for (int i = 0; i < 2; i++) zs_mesh_destroy(meshes[i]), zs_engine_destroy(engines[i]);
    zs_model_destroy(model);
}

static void expect_refusal(zs_status status, zs_data *const *data, zs_status wanted, const char *words) {
    CHECK(status == wanted && !*data && strstr(zs_error_message(), words), "for '%s': %s", words,
          zs_error_message());
}

static void test_refusals(void) {
    const double nodes[] = {0, 0, 0, 1, 0, 0, 1, NAN, 0}, radii[] = {1, 1, 1}, negative[] = {1, -1};
    const uint32_t ends[] = {0, 1, 1, 2};
    zs_data *data = NULL;
    expect_refusal(zs_beams_create(&data, nodes, radii, 2, ends, 2, 0), &data, ZS_BAD_INPUT,
                   "beam 1 ends at node 2");
    expect_refusal(zs_beams_create(&data, nodes, radii, 3, ends, 1, 0), &data, ZS_BAD_INPUT,
                   "a node is at 1, nan");
    expect_refusal(zs_beams_create(&data, nodes, negative, 2, ends, 1, 0), &data, ZS_BAD_INPUT,
                   "the radius -1");
    expect_refusal(zs_beams_create(&data, nodes, radii, 2, ends, 1, -1), &data, ZS_BAD_INPUT, "blend");
    expect_refusal(zs_beams_create(&data, nodes, radii, 2, NULL, 1, 0), &data, ZS_BAD_INPUT, "NULL");
    expect_refusal(zs_beams_create(&data, NULL, NULL, 0, NULL, 0, 0), &data, ZS_BAD_INPUT,
                   "no beams or balls");
    expect_refusal(zs_beams_create(&data, nodes, radii, 2, ends, ZS_MAX_BEAMS + 1, 0), &data, ZS_LIMIT,
                   "limit");
    expect_refusal(zs_beams_load(&data, NULL, 1, 0), &data, ZS_BAD_INPUT, "needs a path");
}

int main(void) {
    need_device();
    uint64_t state = test_seed();
    test_unions(&state);
    test_double_words_take_a_union_as_written(&state);
    test_parameter(state);
    test_spelling(&state);
    test_devices(0, ZS_PRECISION_F32, &state);
    test_devices(0.3, ZS_PRECISION_F32, &state);
    test_devices(0.3, ZS_PRECISION_F64, &state);
    test_refusals();
    return test_result();
}

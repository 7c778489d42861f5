/* Pruning changes no sign and no domain. The reference is the whole tape: its values in f64, and its mesh. */
#include "base/fpenv.h"
#include "engine/engine.h"
#include "geometry/eval/evaluate.h"
#include "geometry/tape/parts.h"
#include "tests/meshing/mesh_check.h"
#include "tests/support/random_scene.h"

enum { POINTS = 4000 };

static long pruned_trials, verdicts_checked, undefined_points;

static zs_engine *start(const zs_model *model, zs_options options, bool pruned) {
    options.flags = pruned ? 0 : ZS_NO_PRUNING;
    zs_engine *engine = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    return engine;
}

/* Points in the children of the active cells, and on their corners. */
static void choose_points(zs_engine *engine, uint64_t *state, double *points, uint64_t (*indices)[3]) {
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    MUST(zs_engine_cells(engine, ZS_LIST_ACTIVE, &cells, &count));
    const zs_engine_info *info = zs_engine_get_info(engine);
    for (int i = 0; i < POINTS; i++) {
        uint64_t parent[3];
        zs_cell_coordinates(cells[random_bits(state) % count], info->dimension, parent);
        for (int axis = 0; axis < info->dimension; axis++) {
            const double across = i % 2 ? random_between(state, 0, 1) : random_below(state, 2);
            indices[i][axis] = 2 * parent[axis] + (uint64_t)random_below(state, 2);
            points[i * info->dimension + axis] =
                info->lo[axis] +
                ldexp(((double)indices[i][axis] + across) * info->root[axis], -info->level - 1);
        }
    }
}

static void check_step(long trial, zs_engine *engine, zs_engine *whole, uint64_t *state) {
    static double points[3 * POINTS], f[POINTS];
    static uint64_t indices[POINTS][3];
    choose_points(engine, state, points, indices);
    MUST(zs_engine_evaluate(whole, points, POINTS, f));
    MUST(zs_engine_step(engine));
    const zs_cell *lists[2];
    uint64_t counts[2];
    for (int list = 0; list < 2; list++)
        MUST(zs_engine_cells(engine, (zs_list)list, &lists[list], &counts[list]));
    const zs_engine_info *info = zs_engine_get_info(engine);
    for (int i = 0; i < POINTS; i++) {
        const zs_cell key = key_of(indices[i], info->dimension);
        bool in_box = true;
        for (int axis = 0; axis < info->dimension; axis++)
            in_box &= points[i * info->dimension + axis] < info->hi[axis];
        if (!in_box || list_has(lists[ZS_LIST_ACTIVE], counts[ZS_LIST_ACTIVE], key)) continue;
        const bool inside = list_has(lists[ZS_LIST_INSIDE], counts[ZS_LIST_INSIDE], key);
        CHECK(inside ? f[i] < 1e-13 : !(f[i] < -1e-13), "trial %ld, level %d: f is %g in a cell that is %s",
              trial, info->level, f[i], inside ? "inside" : "outside");
        verdicts_checked++, undefined_points += isnan(f[i]);
    }
}

/* The corners' signs are the same, so the triangles are. */
static void check_meshes(long trial, zs_engine *engine, zs_engine *whole) {
    zs_mesh *meshes[2];
    const uint32_t *triangles[2];
    for (int i = 0; i < 2; i++) {
        const void *vertices = NULL;
        MUST(zs_mesh_create(&meshes[i], i ? whole : engine, NULL));
        MUST(zs_mesh_arrays(meshes[i], &vertices, &triangles[i]));
    }
    const uint64_t count = zs_mesh_get_info(meshes[0])->triangles;
    CHECK(count == zs_mesh_get_info(meshes[1])->triangles &&
              (!count || !memcmp(triangles[0], triangles[1], 12 * count)),
          "trial %ld: other triangles", trial);
    const mesh_facts facts = facts_of(meshes[0]);
    CHECK(!facts.open_edges && !facts.faults, "trial %ld: not closed", trial);
    zs_mesh_destroy(meshes[0]), zs_mesh_destroy(meshes[1]);
}

/* Another device, number of threads, memory cap and way down give the same cells. */
static void check_twin(long trial, const zs_model *model, zs_options options, double grow,
                       zs_engine *engine) {
    options.device = ZS_DEVICE_CPU, options.threads = 3, options.memory = 1 << 30,
    options.keep_inside = false;
    zs_engine *twin = start(model, options, true);
    MUST(zs_engine_descend(twin, 4));
    MUST(zs_engine_set_parameter(twin, "grow", grow));
    CHECK(digest_of(twin) == digest_of(engine), "trial %ld: other cells", trial);
    zs_engine_destroy(twin);
}

static zs_options choose_options(long trial, uint64_t *state) {
    static const char *const boxes[] = {"-1:1", "-1.3:0.9", "-4:4", "0.1:0.35"};
    zs_options options = options_for(boxes[random_below(state, COUNT(boxes))], 0);
    /* Each kind of arithmetic is a kernel to compile on a GPU, so they do not vary independently. */
    const int arithmetic = (int)(trial % 4);
    options.dimension = on_gpu() && arithmetic > 1 ? 2 : trial % 5 ? 2 + (int)(trial % 5 % 2) : 1;
    options.level = options.dimension == 3 ? 5 + random_below(state, 2) : options.dimension == 2 ? 11 : 16;
    options.forms = arithmetic == 2   ? offered_forms(ZS_FORMS_AA)
                    : arithmetic == 3 ? ZS_FORMS_INTERVAL
                                      : ZS_FORMS_AF1;
    options.precision = arithmetic == 3 ? ZS_PRECISION_F64 : ZS_PRECISION_F32;
    options.rounding = arithmetic ? twin_rounding() : ZS_ROUNDING_NATIVE;
    if (!random_below(state, 4)) options.box = "-1:0.7", options.cell_size = ldexp(2.3, -options.level);
    if (options.dimension == 3 && arithmetic < 2 && trial % 3 == 0) /* deep enough for child prediction */
        options.box = "-10:11", options.level = 9, options.cell_size = 0;
    if (options.dimension == 3 && trial % 7 == 0)
        options.level = random_below(state, 5), options.cell_size = 0;
    options.keep_inside = true;
    return options;
}

static void run_trial(long trial, uint64_t *state) {
    const zs_options options = choose_options(trial, state);
    char *text = random_scene(state, options.dimension, random_below(state, 2));
    zs_model *model = model_of(text);
    zs_engine *engine = start(model, options, true), *whole = start(model, options, false);
    const double grow = random_between(state, 0, 0.02);
    MUST(zs_engine_set_parameter(engine, "grow", grow));
    MUST(zs_engine_set_parameter(whole, "grow", grow));
    const int last = zs_engine_get_info(engine)->target_level;
    for (int level = 0; level < last && cells_at(engine, level); level++)
        check_step(trial, engine, whole, state);
    const zs_prune_stats *stats = &engine->descent.pruning.last;
    pruned_trials += stats->visited && stats->cost / stats->visited < engine->prunable.seed.cost / 2;
    if (options.rounding == twin_rounding()) check_twin(trial, model, options, grow, engine);
    if (options.dimension == 3) check_meshes(trial, engine, whole);
    zs_engine_destroy(engine), zs_engine_destroy(whole);
    zs_model_destroy(model);
    free(text);
}

/* A far branch that is undefined here makes f undefined here, however large its values are. */
static void test_undefined_branch(void) {
    zs_text text = {0};
    for (int i = 0; i < 30; i++) zs_text_append(&text, "min(hypot(x - %d, y) - 2, ", 3 * i);
    zs_text_append(&text, "50 + sqrt(y)");
    for (int i = 0; i < 30; i++) zs_text_append(&text, ")");
    zs_engine *engine = engine_of(text.data, options_for("-1:1", 9));
    const uint64_t count = cells_at(engine, 9);
    CHECK(engine->prunable.links.data && count == 512, "%llu cells along the domain's edge",
          (unsigned long long)count);
    zs_engine_destroy(engine);
    free(text.data);
}

/* Whatever the order and the nesting of a union, a cell is left with the parts near it. */
static void test_long_union(const char *join, bool left) {
    enum { SIDE = 32 };
    zs_text text = {0};
    zs_text_append(&text, "p0 = 1\n");
    for (int i = 0; i < SIDE * SIDE; i++) {
        char part[64], earlier[16];
        snprintf(part, sizeof part, "hypot(x - %d, y - %d) - 0.3", i % SIDE, i / SIDE);
        snprintf(earlier, sizeof earlier, "p%d", i);
        zs_text_append(&text, "p%d = ", i + 1);
        zs_text_append(&text, join, left ? earlier : part, left ? part : earlier);
        zs_text_append(&text, "\n");
    }
    zs_text_append(&text, "p%d", SIDE * SIDE);
    zs_engine *engine = engine_of(text.data, options_for("-0.5:31.5", 8));
    const uint64_t count = cells_at(engine, 8);
    CHECK(count == (uint64_t)SIDE * SIDE * 20, "%s: %llu cells", join, (unsigned long long)count);
    const zs_prune_stats *stats = &engine->descent.pruning.last;
    CHECK(stats->cost / stats->visited < 200, "%s: a cell costs %llu", join, stats->cost / stats->visited);
    zs_engine_destroy(engine);
    free(text.data);
}

/* In AA, on a tape that is pruned of its far parts. */
static void test_symbols(uint64_t *state, const char *near) {
    zs_text text = {0};
    zs_text_append(&text, "min(%s", near);
    for (int i = 0; i < 30; i++) zs_text_append(&text, ", hypot(x - %d, y) - 1", 20 + i);
    zs_text_append(&text, ")");
    zs_model *model = model_of(text.data);
    zs_options options = options_for("-1:1", 8);
    options.forms = ZS_FORMS_AA, options.precision = ZS_PRECISION_F32;
    options.rounding = ZS_ROUNDING_EMULATED, options.keep_inside = true;
    zs_engine *engine = start(model, options, true), *whole = start(model, options, false);
    for (int level = 0; level < 8 && CHECK(cells_at(engine, level), "%s: no cells", near); level++)
        check_step(-1, engine, whole, state);
    CHECK(engine->prunable.links.data && engine->backend->aa_tape.length, "%s tests nothing", near);
    zs_engine_destroy(engine), zs_engine_destroy(whole);
    zs_model_destroy(model);
    free(text.data);
}

/* Once the far parts are gone pruning gains no more, and the regions share one long tape. */
static void test_shared_tape(void) {
    enum { WAVES = 4500 };
    zs_text text = {0};
    zs_text_append(&text, "min(hypot(x, y, z) - 0.7");
    for (int i = 0; i < WAVES; i++) zs_text_append(&text, " + sin(x + %d*y/900)/%d", i + 1, 10 * WAVES);
    for (int i = 0; i < 2 * WAVES; i++) zs_text_append(&text, ", hypot(x - %d, y, 2z) - 1", 20 + i);
    zs_text_append(&text, ")");
    zs_model *model = model_of(text.data);
    const zs_options options = options_for("-1:1", 3);
    zs_engine *engine = start(model, options, true), *whole = start(model, options, false);
    check_meshes(-1, engine, whole);
    const zs_prune_stats *stats = &engine->descent.pruning.last;
    CHECK(cells_at(engine, 3) && stats->cost / stats->visited < engine->prunable.seed.cost / 2, "no gain");
    const uint64_t peak = zs_engine_get_info(engine)->peak_memory;
    const uint64_t scratch = on_gpu() ? 136 : 0; /* the pruner's, which only a GPU counts */
    CHECK(peak < (250 + scratch) << 20, "%llu MiB", (unsigned long long)(peak >> 20));
    zs_engine_destroy(engine), zs_engine_destroy(whole);
    zs_model_destroy(model);
    free(text.data);
}

/* It gives up in the end. Calls also come by the clock, so on a slow machine a level would never be finished.
 */
static bool cancel_every_third(const zs_progress *progress, void *calls) {
    (void)progress;
    return ++*(int *)calls % 3 != 0 || *(int *)calls > 60;
}

/* A descent that is stopped, by its caller or for want of memory, and is then taken up again. */
static void test_going_on(uint64_t *state, int dimension) {
    char *text = random_scene(state, dimension, false);
    zs_model *model = model_of(text);
    zs_options options = options_for("-1:1", dimension == 3 ? 6 : 11);
    options.dimension = dimension;
    zs_engine *plain = start(model, options, true);
    const uint64_t digest = digest_of(plain);
    int calls = 0;
    options.progress = cancel_every_third, options.progress_user = &calls;
    zs_engine *engine = start(model, options, true);
    while (zs_engine_step(engine) == ZS_CANCELLED) continue; /* which fixes what pruning may take */
    zs_status status = ZS_CANCELLED;
    for (uint64_t tries = 1; status != ZS_OK && tries < 1000; tries++) {
        engine->backend->memory.cap = engine->backend->memory.peak + 64 * tries * tries;
        status = zs_engine_descend(engine, ZS_TARGET_LEVEL);
        CHECK(status == ZS_OK || status == ZS_CANCELLED || status == ZS_LIMIT, "%s", zs_error_message());
    }
    CHECK(status == ZS_OK && digest_of(engine) == digest, "other cells in %dD", dimension);
    zs_engine_reset(engine);
    zs_memory_trim(engine->backend);
    CHECK(engine->backend->memory.held == engine->prunable.links.size + engine->prunable.steps.size,
          "memory is lost in %dD", dimension);
    zs_engine_destroy(engine), zs_engine_destroy(plain);
    zs_model_destroy(model);
    free(text);
}

/* Under a tight cap pruning ends early, at one level or another, and the work goes on. */
static void test_little_memory(uint64_t *state, int dimension) {
    char *text = random_scene(state, dimension, false);
    zs_model *model = model_of(text);
    zs_options options = options_for("-1:1", dimension == 3 ? 5 : 8);
    options.dimension = dimension, options.keep_inside = true;
    zs_engine *whole = start(model, options, false);
    int ended_early = 0;
    for (options.memory = 3 << 16; options.memory < 1 << 24; options.memory += options.memory / 2) {
        zs_engine *engine = start(model, options, true);
        for (int level = 0; level < options.level && cells_at(engine, level); level++)
            check_step(-1, engine, whole, state);
        const zs_regions regions = engine->descent.pruning.regions;
        ended_early += regions.seed && regions.settled < zs_top_level(dimension);
        if (dimension == 3 && options.memory > 1 << 20) check_meshes(-1, engine, whole);
        zs_engine_destroy(engine);
    }
    CHECK(ended_early, "pruning never ran short in %dD", dimension);
    zs_engine_destroy(whole);
    zs_model_destroy(model);
    free(text);
}

/* A tape that stays long, deep enough for parents to be enclosed first, and on CUDA for that to be recalled.
 */
static void test_long_tape(uint64_t *state) {
    zs_text text = {0};
    zs_text_append(&text, "param grow = 0\nsqrt(x + 0.9) - 1 - grow");
    for (int i = 0; i < 40; i++)
        zs_text_append(&text, " + 0.02*sin(%.3f*x + %.3f*y)", random_between(state, -40, 40),
                       random_between(state, -40, 40));
    zs_model *model = model_of(text.data);
    zs_options options = options_for("-1:1", 13);
    options.keep_inside = true;
    zs_engine *engine = start(model, options, true), *whole = start(model, options, false);
    for (int level = 0; level < options.level && cells_at(engine, level); level++)
        check_step(-2, engine, whole, state);
    CHECK(engine->use_sparse && !engine->descent.predictions.data == !on_cuda(),
          "the tape was not run sparsely");
    CHECK(digest_of(engine) == digest_of(whole), "stepping and descending differ");
    zs_engine_destroy(engine), zs_engine_destroy(whole);
    zs_model_destroy(model);
    free(text.data);
}

static const char *const shapes[] = {"box(0.5, grow + 0.3, 0.2)",
                                     "cylinder(0.1, 0.7)",
                                     "cone(0.3, 0.5)",
                                     "torus(0.25, 0.08)",
                                     "ellipsoid(0.3, 0.2, 0.1)",
                                     "rounded_box(0.5, 0.4, 0.3, 0.1)",
                                     "scale(capsule(0.1, 0.4), 1, 1.5, 0.7)",
                                     "shell(box(0.4, 0.4, 0.4), 0.1)",
                                     "difference(box(0.5, 0.5, 0.2), cylinder(0.1, 1))",
                                     "smooth_intersection(sphere(0.3), x, 0.1) + 0.02*sin(20*y)"};

/* Each of those shapes in turn, at random in a cube of side 6. A parameter moves them, and one has no box. */
static zs_model *large_union(uint64_t *state, const char *before, const char *after, int count) {
    zs_text text = {0};
    zs_text_append(&text, "param grow = 0\n%s x^4 + y^4 + z^4 - 0.01", before);
    for (int i = 0; i < count; i++) {
        double r[7];
        for (int k = 0; k < 7; k++) r[k] = random_between(state, -3, 3);
        zs_text_append(&text, ", translate(rotate(%s, %.3f, %.3f, %.3f, %.3f), %.3f + 3*grow, %.3f, %.3f)",
                       shapes[i % (int)COUNT(shapes)], r[0], r[1], r[2], r[3], r[4], r[5], r[6]);
    }
    zs_text_append(&text, "%s", after);
    zs_model *model = model_of(text.data);
    free(text.data);
    return model;
}

/* Every shape gets a box that is not much larger, and its value is never below what the box claims. */
static void test_boxes_of_parts(uint64_t *state) {
    zs_model *model = large_union(state, "union(", ")", 4 * (int)COUNT(shapes));
    ZS_FPENV_SCOPE;
    const zs_tape *tape = &model->tape;
    zs_enclosure *values = test_allocate(zs_tape_value_count(tape), sizeof *values);
    for (uint32_t i = 0; i < tape->constant_count; i++)
        values[3 + i] = model->graph.nodes[tape->constants[i]].value;
    zs_parts parts;
    MUST(zs_tape_find_parts(&parts, tape, &model->graph, values));
    CHECK(parts.list.count == 4 * COUNT(shapes), "%u parts", parts.list.count);
    for (const zs_part *part = parts.list.items; part < parts.list.items + parts.list.count; part++) {
        for (int k = 0; k < 3; k++)
            CHECK(part->hi[k] - part->lo[k] < 1.5 && part->slope > 0.1, "a side of %g and a slope of %g",
                  part->hi[k] - part->lo[k], part->slope);
        for (int trial = 0; trial < 30; trial++) {
            const double beyond = trial % 3 ? 0.1 : 3;
            double p[3];
            for (int k = 0; k < 3; k++)
                values[k] =
                    zs_point(p[k] = random_between(state, part->lo[k] - beyond, part->hi[k] + beyond));
            ZS_TAPE_RUN(tape, values, zs_step_interval, &model->graph);
            const double least = zs_part_least(part, p, p), f = values[tape->code[part->root].out].hi;
            CHECK(least <= f, "a part is %g, and its box claims %g", f, least);
        }
    }
    zs_parts_release(&parts);
    free(values);
    zs_model_destroy(model);
}

/* The index follows the parameters, and holds wherever the union is used. Returns the mean cost of a region
 * of level 3. */
static uint64_t check_large_union(uint64_t *state, const char *before, const char *after, int level) {
    zs_model *model = large_union(state, before, after, 200);
    zs_options options = options_for("-3:3.3", level);
    options.keep_inside = true, options.rounding = twin_rounding();
    zs_engine *engine = start(model, options, true), *whole = start(model, options, false);
    CHECK(cells_at(engine, 1) && engine->prunable.boxes.data, "%s has no index", before);
    MUST(zs_engine_set_parameter(engine, "grow", 0.1));
    MUST(zs_engine_set_parameter(whole, "grow", 0.1));
    CHECK(cells_at(engine, 3), "%s has no cells", before);
    const zs_prune_stats stats = engine->descent.pruning.last;
    for (int at = 3; at < level && cells_at(engine, at); at++) check_step(-3, engine, whole, state);
    if (on_gpu()) check_twin(-3, model, options, 0.1, engine);
    if (level == 4) check_meshes(-3, engine, whole);
    zs_engine_destroy(engine), zs_engine_destroy(whole);
    zs_model_destroy(model);
    return stats.cost / stats.visited;
}

static void test_large_unions(uint64_t *state) {
    test_boxes_of_parts(state);
    const uint64_t cost = check_large_union(state, "union(", ")", 8);
    CHECK(cost < 700, "a region costs %llu", (unsigned long long)cost); /* A part costs about 170. */
    check_large_union(state, "difference(box(5, 5, 5),", ")", 4);
    check_large_union(state, "smooth_union(", ", 0.1)", 5);
    check_large_union(state, "offset(union(", "), 0.4)", 5);
}

int main(void) {
    need_device();
    test_undefined_branch();
    test_long_union("min(%s, %s)", true);
    test_long_union("-max(-(%s), -(%s))", false);
    test_long_union("smooth_min(%s, %s, 0.1)", true);
    test_shared_tape();
    uint64_t state = test_seed();
    if (offered_forms(ZS_FORMS_AA) == ZS_FORMS_AA) {
        /* A decided choice must still fold its symbol, which the other wave takes next. */
        test_symbols(&state, "min(sin(900*x), sin(900*x) + 5) - min(sin(900*y), sin(900*y) + 5) - 0.5");
        /* A pruned step no longer reads the other of its pair. */
        test_symbols(&state, "min(x, 0.7*y - 0.1) + 30*max(x, 0.7*y - 0.1) - 0.5");
    }
    for (int dimension = 1; dimension <= 3; dimension++) test_going_on(&state, dimension);
    for (int dimension = 2; dimension <= 3; dimension++) test_little_memory(&state, dimension);
    test_long_tape(&state);
    const long trials = test_cases(60);
    for (long trial = 0; trial < trials; trial++) run_trial(trial, &state);
    test_large_unions(&state);
    printf("%ld of %ld tapes were halved; %ld verdicts, %ld where f is undefined\n", pruned_trials, trials,
           verdicts_checked, undefined_points);
    CHECK(pruned_trials > trials / 2 && undefined_points > trials, "the models test too little");
    return test_result();
}

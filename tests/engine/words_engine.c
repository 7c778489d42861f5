/* The engine in double words: constants keep their digits, deep zooms agree with MPFR, auto moves up when it
 * should, and other work refuses. */
#include "engine/engine.h"
#include "tests/geometry/data/field.h"
#include "tests/svna/words/words_numbers.h"
#ifdef ZS_HAVE_CUDA
#include "engine/backend/codegen/source.h"
#endif

static void check_literal(const char *text) {
    MPFR_DECL_INIT(exact, 4096);
    MPFR_DECL_INIT(lo, EXACT_BITS);
    MPFR_DECL_INIT(hi, EXACT_BITS);
    zs_enclosure coarse;
    zs_fine fine;
    MUST(zs_constant_enclose(text, &coarse, &fine));
    mpfr_strtofr(exact, text, NULL, 0, MPFR_RNDN);
    exact_set(lo, (pair){fine.lo[0], fine.lo[1]}), exact_set(hi, (pair){fine.hi[0], fine.hi[1]});
    CHECK(mpfr_lessequal_p(lo, exact) && mpfr_lessequal_p(exact, hi), "%s", text);
    mpfr_sub(hi, hi, lo, MPFR_RNDU);
    const bool fits = mpfr_min_prec(exact) <= 106 && coarse.lo > 0x1p-900;
    CHECK(mpfr_get_d(hi, MPFR_RNDU) <= (fits ? 0 : 0x1p-103 * coarse.hi + 0x1p-1071), "%s", text);
}

static void test_literals(void) {
    const char *const chosen[] = {"0.1",
                                  "1e23",
                                  "1e-320",
                                  "1e-400",
                                  "1.7976931348623157e308",
                                  "9007199254740993",
                                  "0x1.00000000000000000000000001p0",
                                  "0x1.000000000000000000000000000000000000000000000000000001p0",
                                  "0.99999999999999999999999999999999999999999999999999999999999"};
    for (size_t i = 0; i < COUNT(chosen); i++) check_literal(chosen[i]);
    uint64_t state = test_seed();
    for (long i = 0; i < test_cases(2000); i++) {
        char text[1024] = "1.";
        const int length = 2 + random_below(&state, i % 16 ? 50 : 900);
        for (int k = 2; k < length; k++) text[k] = (char)('0' + (i % 3 ? random_below(&state, 10) : 9));
        (void)snprintf(text + length, 16, "e%d", random_below(&state, 630) - 323);
        check_literal(text);
    }
}

enum { BITS = 320, MOST_NODES = 1024, ZOOM_LEVEL = 4, SIDE = 1 << ZOOM_LEVEL };
static mpfr_t nodes[MOST_NODES];

/* The function as it was written, at the coordinates in the first nodes. */
static mpfr_srcptr exact_value(const zs_model *model) {
    for (zs_node_id id = 3; id <= model->root; id++) {
        const zs_node *n = &model->graph.nodes[id];
        if (n->kind == ZS_NODE_OPERATION)
            row_exact(svna_rows[n->op], nodes[id], nodes[n->in[0]], nodes[n->in[1]], nodes[n->in[2]],
                      n->integer, MPFR_RNDN);
        else if (!n->text)
            mpfr_set_d(nodes[id], n->value.lo, MPFR_RNDN);
        else if (strcmp(n->text, "pi") == 0)
            mpfr_const_pi(nodes[id], MPFR_RNDN);
        else
            mpfr_strtofr(nodes[id], n->text, NULL, 0, MPFR_RNDN);
    }
    return nodes[model->root];
}

static void place(int axis, const char *centre, const char *radius, int corner) {
    MPFR_DECL_INIT(offset, BITS);
    mpfr_strtofr(offset, radius, NULL, 10, MPFR_RNDN),
        mpfr_mul_d(offset, offset, 2.0 * corner / SIDE - 1, MPFR_RNDN);
    mpfr_strtofr(nodes[axis], centre, NULL, 10, MPFR_RNDN),
        mpfr_add(nodes[axis], nodes[axis], offset, MPFR_RNDN);
}

/* A level curve of g through a tiny box about (0.6, 0.7) is straight, so the signs at the corners say exactly
 * which cells it crosses. Forms should keep hardly any more. Returns the digest. */
static uint64_t check_zoom(const char *g, const char *radius, zs_options options) {
    char formula[8192], box[128];
    (void)snprintf(formula, sizeof formula, "g(x, y) = %s; g(x, y) - g(0.6 + %s/7, 0.7)", g, radius);
    (void)snprintf(box, sizeof box, "0.6-%s:0.6+%s,0.7-%s:0.7+%s", radius, radius, radius, radius);
    zs_model *model = model_of(formula);
    if (!CHECK(model->root < MOST_NODES, "%u nodes", model->root)) exit(1);
    bool negative[SIDE + 1][SIDE + 1];
    for (int i = 0; i < (SIDE + 1) * (SIDE + 1); i++) {
        place(0, "0.6", radius, i % (SIDE + 1)), place(1, "0.7", radius, i / (SIDE + 1));
        mpfr_srcptr f = exact_value(model);
        negative[i % (SIDE + 1)][i / (SIDE + 1)] = mpfr_sgn(f) < 0;
    }
    zs_model_destroy(model);
    options.box = box, options.level = ZOOM_LEVEL, options.keep_inside = true;
    zs_engine *engine = engine_of(formula, options);
    const uint64_t digest = digest_of(engine);
    const zs_cell *active, *inside;
    uint64_t active_count, inside_count, crossed = 0;
    MUST(zs_engine_cells(engine, ZS_LIST_ACTIVE, &active, &active_count));
    MUST(zs_engine_cells(engine, ZS_LIST_INSIDE, &inside, &inside_count));
    for (uint64_t i = 0; i < SIDE; i++)
        for (uint64_t j = 0; j < SIDE; j++) {
            const int below =
                negative[i][j] + negative[i + 1][j] + negative[i][j + 1] + negative[i + 1][j + 1];
            const zs_cell key = key_of((uint64_t[3]){i, j}, 2);
            crossed += below % 4 != 0;
            CHECK(below % 4 == 0 || list_has(active, active_count, key), "%s: a crossed cell is lost", g);
            CHECK(below == 4 || !list_has(inside, inside_count, key), "%s: a cell is wrongly inside", g);
        }
    const uint64_t allowed = options.forms == ZS_FORMS_INTERVAL ? 4 * crossed : crossed + 2;
    CHECK(crossed >= SIDE / 2 && inside_count && active_count <= allowed, "%s at %s: %d cells, %d crossed", g,
          radius, (int)active_count, (int)crossed);
    zs_engine_destroy(engine);
    return digest;
}

/* Enough circles to be pruned. */
static const char *many_circles(void) {
    static char text[4096] = "";
    for (int i = 0, length = text[0] ? -1 : 0; i < 40 && length >= 0; i++)
        length +=
            snprintf(text + length, sizeof text - (size_t)length, "%shypot(x - %d/7, y - %d/5) - 0.05%s",
                     i ? ", " : "min(", i % 8, i / 8, i == 39 ? ")" : "");
    return text;
}

static void test_zooms(void) {
    const char *const functions[] = {"x^3 - x*y/(1 + y^2) + sqrt(x + y) + exp(x)*sin(pi*y) - log(x)*cos(y)",
                                     "atan2(y, x) + x^y + mod(10*x, 0.7) + tanh(y) + abs(x - 1)"};
    uint64_t digest = 0;
    zs_options options = options_for(NULL, 0);
    options.rounding = twin_rounding();
    for (size_t i = 0; i < COUNT(functions); i++) {
        options.precision = i ? ZS_PRECISION_F64X2 : ZS_PRECISION_AUTO;
        digest += check_zoom(functions[i], "1e-26", options);
        options.precision = ZS_PRECISION_F32X2;
        digest += check_zoom(functions[i], "1e-9", options);
    }
    options.forms = ZS_FORMS_INTERVAL, options.precision = ZS_PRECISION_AUTO;
    digest += check_zoom("x*y + x", "1e-28", options);
    /* Here rounding decides many cells, so the digest shows the last bits. */
    options.forms = ZS_FORMS_AF1, options.level = 7, options.box = "0.6-1e-29:0.6+1e-29,0.8-1e-29:0.8+1e-29";
    zs_engine *engine = engine_of("x^2 + y^2 - 1 + x*y - 0.48", options);
    digest += digest_of(engine);
    zs_engine_destroy(engine);
    CHECK(digest == 0x1c4806a97eda47fcu, "0x%016llxu", (unsigned long long)digest);
    options.rounding = ZS_ROUNDING_NATIVE;
    check_zoom(functions[0], "1e-26", options);
}

/* Where f64 is ample, double words keep its cells: with pruned tapes, in 3D, and where the box cuts cells. */
static void test_like_f64(const char *formula, zs_options options, zs_precision precision, bool pruned) {
    uint64_t counts[2];
    for (int i = 0; i < 2; i++) {
        options.precision = i ? precision : ZS_PRECISION_F64;
        zs_engine *engine = engine_of(formula, options);
        counts[i] = cells_at(engine, ZS_TARGET_LEVEL);
        CHECK(zs_engine_level_stats(engine, 1)->precision == options.precision &&
                  !engine->prunable.links.data == !pruned,
              "%s", formula);
        zs_engine_destroy(engine);
    }
    CHECK(counts[0] > 1000 && fabs((double)counts[1] / (double)counts[0] - 1) < 0.005, "%s: %d and %d",
          formula, (int)counts[0], (int)counts[1]);
}

/* A polynomial that takes bare forms, far enough from the origin for f32x2's rounding to decide some cells.
 */
static void test_bare_forms(void) {
    zs_options options = options_for("0x1p33-2:0x1p33+2.1", 8);
    options.rounding = twin_rounding();
    const char *formula = "a = x - 0x1p33; b = y - 0x1p33; a^4 - 2*a^2 + b^3 - a*b - b + 0.3";
    uint64_t digests[2];
    zs_engine *engines[2];
    for (int i = 0; i < 2; i++) {
        options.precision = i ? ZS_PRECISION_F64X2 : ZS_PRECISION_F32X2;
        engines[i] = engine_of(formula, options);
        engines[i]->kind = ZS_KIND_FORM;
        digests[i] = digest_of(engines[i]);
    }
    options.box = "-2:2.1", options.precision = ZS_PRECISION_F64;
    zs_engine *plain = engine_of("x^4 - 2*x^2 + y^3 - x*y - y + 0.3", options);
    plain->kind = ZS_KIND_FORM;
    CHECK(digest_of(plain) == digests[1], "f64x2 should keep the cells that f64 does at the origin");
    const zs_cell *cells[2];
    uint64_t counts[2];
    for (int i = 0; i < 2; i++) MUST(zs_engine_cells(engines[i], ZS_LIST_ACTIVE, &cells[i], &counts[i]));
    for (uint64_t i = 0; i < counts[1]; i++)
        CHECK(list_has(cells[0], counts[0], cells[1][i]), "f32x2 loses a cell");
    CHECK(counts[0] > counts[1] && counts[0] < counts[1] + counts[1] / 10 &&
              digests[0] == 0x7a097e4c88cd8b7fu,
          "%d and %d cells, 0x%016llxu", (int)counts[0], (int)counts[1], (unsigned long long)digests[0]);
    zs_engine_destroy(engines[0]), zs_engine_destroy(engines[1]), zs_engine_destroy(plain);
}

static int first_level_in_f64x2(zs_engine *engine, uint64_t most_cells) {
    CHECK(cells_at(engine, ZS_TARGET_LEVEL) - 1 < most_cells, "%llu cells",
          (unsigned long long)cells_at(engine, ZS_TARGET_LEVEL));
    int level = 0;
    while (zs_engine_level_stats(engine, level) &&
           zs_engine_level_stats(engine, level)->precision != ZS_PRECISION_F64X2)
        level++;
    return level;
}

static void test_auto(void) {
    /* The last level of 1D has the one cell that holds 1/3: (4/3) 2^62, rounded down. */
    zs_engine *engine = engine_of("3*x - 1", options_for("-1:1", 63));
    const zs_cell *cells;
    uint64_t count;
    const int level = first_level_in_f64x2(engine, 1);
    MUST(zs_engine_cells(engine, ZS_LIST_ACTIVE, &cells, &count));
    CHECK(level >= 40 && level <= 46 && cells[0] == UINT64_MAX / 3, "from level %d", level);
    zs_engine_destroy(engine);

    /* Cancellation that a parameter brings and takes away. */
    zs_model *model = NULL;
    const char *text = "param a = 1; abs(x + a) - a - 1.3";
    MUST(zs_model_parse(&model, text, strlen(text), NULL));
    const zs_options options = options_for("1:2", 12);
    MUST(zs_engine_create(&engine, model, &options));
    zs_model_destroy(model);
    const double values[] = {1e20, 1};
    for (int i = 0; i < 2; i++) {
        MUST(zs_engine_set_parameter(engine, "a", values[i]));
        CHECK(first_level_in_f64x2(engine, 2) == (i ? 13 : 0), "a = %g", values[i]);
    }
    zs_engine_destroy(engine);

    /* More digits would not help a function that is zero everywhere. */
    engine = engine_of("(x + 0.1)^2 - x^2 - 0.2*x - 0.01", options_for("1:2", 3));
    CHECK(first_level_in_f64x2(engine, 8) == 4, "an identity");
    zs_engine_destroy(engine);
}

static zs_expr sampled(zs_expr x, zs_expr y, zs_expr z, void *field) {
    return zs_sample(field, x, y, z);
}

#define REFUSED(call, words)                                                                                 \
    CHECK((call) == ZS_UNSUPPORTED && strstr(zs_error_message(), words), "%s", zs_error_message())

static void test_refusals(void) {
    zs_options options = options_for("-1:1", 2);
    options.precision = ZS_PRECISION_F32X2;
    zs_engine *engine = engine_of("x + y + z", options);
    double value;
    REFUSED(zs_engine_evaluate(engine, (double[3]){0}, 1, &value),
            "values at points are not supported in f32x2");
    zs_engine_destroy(engine);
    zs_field *field = field_of(ball_distance, 2, true);
    zs_model *model = traced(sampled, field);
    REFUSED(zs_engine_create(&engine, model, &options), "other data");
    options.precision = ZS_PRECISION_AUTO, options.box = "1:1+1e-20";
    REFUSED(zs_engine_create(&engine, model, &options), "f64 cannot tell the ends of the box apart");
    zs_model_destroy(model), zs_field_destroy(field);
}

/* Needs no GPU. */
static void test_kernel_compiles(void) {
#ifdef ZS_HAVE_CUDA
    if (on_gpu() || zs_nvrtc_load() != ZS_OK) return;
    zs_backend backend = {.model = model_of("x*y - 1"), .dimension = 2};
    const zs_method method = {ZS_KIND_AF1, ZS_PRECISION_F32X2, ZS_ROUNDING_NATIVE, false, 0};
    char *source = NULL;
    zs_kernel_image image;
    REFUSED(zs_source_generate(&backend, &zs_portable_files[ZS_KERNEL_evaluate], method, ZS_LAYOUT_POINT,
                               &source),
            "double words");
    MUST(zs_source_generate(&backend, &zs_double_word_file, method, ZS_LAYOUT_INTERPRETED, &source));
    MUST(zs_source_compile(source, &zs_double_word_file, 90, &image));
    free(source), free(image.data), zs_model_destroy(backend.model);
#endif
}

int main(void) {
    need_device();
    for (int i = 0; i < MOST_NODES; i++) mpfr_init2(nodes[i], BITS);
    test_literals();
    test_zooms();
    test_like_f64(many_circles(), options_for("-0.1:1.1", 8), ZS_PRECISION_F64X2, true);
    zs_options cut = options_for("-1.1:1.1,-1.1:0.53,0:0.8", 0);
    cut.cell_size = 0.05;
    test_like_f64("x^2 + y^2 + z^2 + x*y*z/(2 + z) - 1", cut, ZS_PRECISION_F32X2, false);
    test_bare_forms();
    test_auto();
    test_refusals();
    test_kernel_compiles();
    for (int i = 0; i < MOST_NODES; i++) mpfr_clear(nodes[i]);
    mpfr_free_cache();
    return test_result();
}

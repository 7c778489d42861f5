/* What each .vm operation means, and the enclosures of those that are composed. */
#include "svna/config.h"
#include "tests/geometry/read/read.h"
#include "tests/support/support.h"

/* The operation on x, and on y if it takes two. */
static zs_model *operation_model(const char *name, int operands) {
    char text[64];
    (void)snprintf(text, sizeof text, "a var-x\nb var-y\nc %s a%s", name, operands == 2 ? " b" : "");
    return model_of(text);
}

/* The meanings in the manual, by the C library. NaN is undefined. */
#define OPERATIONS(X)                                                                                        \
    X(neg, 1, -a)                                                                                            \
    X(abs, 1, fabs(a))                                                                                       \
    X(sqrt, 1, sqrt(a))                                                                                      \
    X(square, 1, a *a)                                                                                       \
    X(floor, 1, floor(a))                                                                                    \
    X(ceil, 1, ceil(a))                                                                                      \
    X(round, 1, round(a))                                                                                    \
    X(sin, 1, sin(a))                                                                                        \
    X(cos, 1, cos(a))                                                                                        \
    X(tan, 1, tan(a))                                                                                        \
    X(asin, 1, asin(a))                                                                                      \
    X(acos, 1, acos(a))                                                                                      \
    X(atan, 1, atan(a))                                                                                      \
    X(exp, 1, exp(a))                                                                                        \
    X(ln, 1, a > 0 ? log(a) : NAN)                                                                           \
    X(add, 2, a + b)                                                                                         \
    X(sub, 2, a - b)                                                                                         \
    X(mul, 2, a *b)                                                                                          \
    X(div, 2, b != 0 ? a / b : NAN)                                                                          \
    X(min, 2, fmin(a, b))                                                                                    \
    X(max, 2, fmax(a, b))                                                                                    \
    X(atan2, 2, atan2(a, b))                                                                                 \
    X(mod, 2, b != 0 ? a - fabs(b) * floor(a / fabs(b)) : NAN)                                               \
    X(compare, 2, (a > b) - (a < b)) X(and, 2, a == 0 ? a : b) X(or, 2, a != 0 ? a : b) X(not, 1, a == 0)

#define MEANING(name, operands, value)                                                                       \
    static double meaning_##name(double a, __attribute__((unused)) double b) {                               \
        return value;                                                                                        \
    }
OPERATIONS(MEANING)

#define ROW(name, operands, value) {#name, operands, meaning_##name},
static const struct operation {
    const char *name;
    int operands;
    double (*meaning)(double, double);
} operations[] = {OPERATIONS(ROW)};
enum { LOGICAL = COUNT(operations) - 4 };

static const double samples[] = {-2.5, -1, -0.5, 0, 0.25, 0.5, 1.5, 3};
enum { SAMPLES = COUNT(samples) };

static void test_values(const struct operation *operation) {
    zs_model *model = operation_model(operation->name, operation->operands);
    const zs_options options = options_for("0:1,0:1", 0);
    zs_engine *engine;
    MUST(zs_engine_create(&engine, model, &options));
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        const double point[2] = {samples[i % SAMPLES], samples[i / SAMPLES]};
        const double expected = operation->meaning(point[0], point[1]);
        double value;
        MUST(zs_engine_evaluate(engine, point, 1, &value));
        CHECK(isnan(expected) ? isnan(value) : fabs(value - expected) <= 1e-14 * fabs(expected),
              "%s %g %g is %g", operation->name, point[0], point[1], value);
    }
    zs_engine_destroy(engine);
    zs_model_destroy(model);
}

/* The interval of the model's expression, with the flags that zs_bound does not give. */
static zs_enclosure interval_of(const zs_model *model, const zs_options *box) {
    zs_enclosure v[16] = {{box->lo[0], box->hi[0], 0}, {box->lo[1], box->hi[1], 0}};
    if (model->root >= COUNT(v)) exit(1);
    for (zs_node_id id = 3; id <= model->root; id++) {
        const zs_node *node = &model->graph.nodes[id];
        const zs_enclosure operands[3] = {v[node->in[0]], v[node->in[1]], v[node->in[2]]};
        v[id] = node->axes ? zs_graph_enclose_with_jumps(&model->graph, node->op, operands, 0) : node->value;
    }
    return v[model->root];
}

/* On boxes whose ends are samples, the samples within take both extremes. The enclosure must be exactly their
 * range, in every kind of form, and may jump just where the choice is open. */
static void check_range(const struct operation *operation, const zs_model *model, const int ends[4]) {
    zs_options options = options_for(NULL, 0);
    options.dimension = 2;
    for (int k = 0; k < 2; k++) options.lo[k] = samples[ends[k]], options.hi[k] = samples[ends[k + 2]];
    double least = INFINITY, most = -INFINITY;
    unsigned choices = 0;
    for (int i = ends[0]; i <= ends[2]; i++)
        for (int j = ends[1]; j <= ends[3]; j++) {
            const double a = samples[i], b = samples[j], value = operation->meaning(a, b);
            least = fmin(least, value), most = fmax(most, value);
            choices |= 1u << (int)(operation->meaning == meaning_compare ? value + 1 : a == 0);
        }
    /* Beside a = 0, `or` is a itself. */
    if (operation->meaning == meaning_or && choices == 3) least = fmin(least, 0), most = fmax(most, 0);
    for (int variant = 0; variant < 6; variant++) {
        options.forms = (zs_forms)(variant % 3);
        options.precision = variant < 3 ? ZS_PRECISION_F32 : ZS_PRECISION_F64;
        double lo, hi;
        zs_defined defined;
        MUST(zs_bound(model, &options, &lo, &hi, &defined));
        CHECK(lo == least && hi == most && defined == ZS_DEFINED_EVERYWHERE, "%s on %g:%g,%g:%g is [%g, %g]",
              operation->name, options.lo[0], options.hi[0], options.lo[1], options.hi[1], lo, hi);
    }
    CHECK(interval_of(model, &options).flags == (choices & (choices - 1) ? SVNA_MAYBE_JUMPS : 0),
          "the flags of %s on %g:%g,%g:%g", operation->name, options.lo[0], options.hi[0], options.lo[1],
          options.hi[1]);
}

static void test_ranges(const struct operation *operation, uint64_t *state) {
    zs_model *model = operation_model(operation->name, operation->operands);
    for (long n = test_cases(150); n > 0; n--) {
        int ends[4];
        for (int k = 0; k < 2; k++) {
            ends[k] = random_below(state, SAMPLES);
            ends[k + 2] = ends[k] + random_below(state, SAMPLES - ends[k]);
        }
        check_range(operation, model, ends);
    }
    zs_model_destroy(model);
}

/* Also where the other operand alone would settle the result. */
static void test_undefined(const struct operation *operation) {
    if (operation->meaning == meaning_and || operation->meaning == meaning_or ||
        operation->meaning == meaning_not)
        return;
    static const char *const operands[] = {"u", "u u", "u zero", "zero u", "u one", "one u"};
    for (size_t i = operation->operands == 2; i < (operation->operands == 2 ? COUNT(operands) : 1); i++) {
        char text[128];
        (void)snprintf(text, sizeof text, "x var-x\nu sqrt x\nzero const 0\none const 1\nf %s %s",
                       operation->name, operands[i]);
        zs_model *model = model_of(text);
        double lo, hi, value;
        zs_defined defined[2];
        zs_options options = options_for("-1:1", 0);
        MUST(zs_bound(model, &options, &lo, &hi, &defined[0]));
        options.box = "-2:-1";
        MUST(zs_bound(model, &options, &lo, &hi, &defined[1]));
        zs_engine *engine = engine_of(text, options);
        MUST(zs_engine_evaluate(engine, (double[]){-1}, 1, &value));
        CHECK(defined[0] != ZS_DEFINED_EVERYWHERE && defined[1] == ZS_DEFINED_NOWHERE && isnan(value),
              "%s %s", operation->name, operands[i]);
        zs_engine_destroy(engine);
        zs_model_destroy(model);
    }
}

/* The operand that is not taken does not count, and an undefined one is not 0. */
static void test_choices(void) {
    static const struct {
        const char *lines;
        double value; /* at x = -1 */
    } cases[] = {{"f and zero u", 0},
                 {"f and u one", 1},
                 {"f and one u", NAN},
                 {"f or one u", 1},
                 {"f or u one", NAN},
                 {"f or zero u", NAN},
                 {"f not u", 0},
                 {"x neg x\nx add x x", 2},
                 {"far const inf\nf min far x", -1},
                 {"far const inf\nnear neg far\nf max x near", -1},
                 {"c max x zero\nn not c\na and c u\nb and n x\nf or a b", -1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[256];
        (void)snprintf(text, sizeof text, "x var-x\nu sqrt x\nzero const 0\none const 1\n%s", cases[i].lines);
        zs_engine *engine = engine_of(text, options_for("-1:1", 0));
        double value;
        MUST(zs_engine_evaluate(engine, (double[]){-1}, 1, &value));
        CHECK(isnan(cases[i].value) ? isnan(value) : value == cases[i].value, "%s is %g", cases[i].lines,
              value);
        zs_engine_destroy(engine);
    }
}

int main(void) {
    test_choices();
    uint64_t state = test_seed();
    for (size_t i = 0; i < COUNT(operations); i++) {
        test_values(&operations[i]);
        test_undefined(&operations[i]);
        if (i >= LOGICAL) test_ranges(&operations[i], &state);
    }
    return test_result();
}

/* What formula text means. Plain text is compared with graphs built directly, and every other way of writing
 * with plain text. */
#include "geometry/read/formula/powers.h"
#include "tests/geometry/read/read.h"

enum { SUM, PRODUCT, PREFIX, POWER, ATOM };

typedef struct term {
    zs_node_id node;
    int binding;
    buffer text;
} term;

/* Moves operand's text to out, in brackets only if it binds more loosely than needed. */
static void write_operand(term *out, term operand, int needed) {
    const bool bracketed = operand.binding < needed;
    append(&out->text, "%s%s%s", bracketed ? "(" : "", operand.text.text, bracketed ? ")" : "");
    free(operand.text.text);
}

static term random_term(zs_graph *graph, uint64_t *state, int depth) {
    static const struct {
        const char *before, *between, *after;
        zs_op op;
        int binding, left, right;
    } shapes[] = {{"", "+", "", ZS_OP_ADD, SUM, SUM, PRODUCT},
                  {"", " - ", "", ZS_OP_SUB, SUM, SUM, PRODUCT},
                  {"", "*", "", ZS_OP_MUL, PRODUCT, PRODUCT, PREFIX},
                  {"", "/", "", ZS_OP_DIV, PRODUCT, PRODUCT, PREFIX},
                  {"", "^", "", ZS_OP_POW, POWER, ATOM, PREFIX},
                  {"-", NULL, "", ZS_OP_NEG, PREFIX, PREFIX, 0},
                  {"|", NULL, "|", ZS_OP_ABS, ATOM, SUM, 0},
                  {"sqrt(", NULL, ")", ZS_OP_SQRT, ATOM, SUM, 0},
                  {"sin(", NULL, ")", ZS_OP_SIN, ATOM, SUM, 0},
                  {"cos(", NULL, ")", ZS_OP_COS, ATOM, SUM, 0},
                  {"exp(x*", NULL, ")", ZS_OP_EXP, ATOM, PREFIX, 0},
                  {"log(", NULL, ")", ZS_OP_LOG, ATOM, SUM, 0},
                  {"min(", ",", ")", ZS_OP_MIN, ATOM, SUM, SUM},
                  {"max(", ",\n", ")", ZS_OP_MAX, ATOM, SUM, SUM},
                  {"hypot(", ", ", ")", ZS_OP_HYPOT, ATOM, SUM, SUM}};
    term out = {.binding = ATOM};
    if (depth == 0) {
        const int leaf = random_below(state, 6);
        append(&out.text, "%c", "xyz345"[leaf]);
        out.node = leaf < 3 ? zs_graph_axis(leaf) : zs_graph_number(graph, leaf);
        return out;
    }
    const int i = random_below(state, random_below(state, 2) ? 6 : (int)COUNT(shapes));
    term a = random_term(graph, state, depth - 1);
    if (shapes[i].op == ZS_OP_EXP) /* never exp(1), whose powers the reader rewrites */
        a.node = zs_graph_binary(graph, ZS_OP_MUL, zs_graph_axis(0), a.node);
    out.binding = shapes[i].binding;
    append(&out.text, "%s", shapes[i].before);
    write_operand(&out, a, shapes[i].left);
    if (shapes[i].between) {
        const term b = random_term(graph, state, random_below(state, depth));
        append(&out.text, "%s", shapes[i].between);
        write_operand(&out, b, shapes[i].right);
        out.node = shapes[i].op == ZS_OP_POW ? zs_text_power(graph, a.node, b.node)
                                             : zs_graph_binary(graph, shapes[i].op, a.node, b.node);
    } else {
        out.node = zs_graph_unary(graph, shapes[i].op, a.node);
    }
    append(&out.text, "%s", shapes[i].after);
    return out;
}

static void test_plain_text(uint64_t *state) {
    for (long n = test_cases(5000); n > 0; n--) {
        zs_graph graph;
        zs_graph_init(&graph);
        const term formula = random_term(&graph, state, 1 + random_below(state, 5));
        MUST(graph.status);
        CHECK(text_hash(formula.text.text) == expression_hash(&graph, formula.node), "%s", formula.text.text);
        free(formula.text.text);
        zs_graph_release(&graph);
    }
}

static const char *const circles[] = {
    "x² + y² = 1",
    "X**2 + Y**2 − 1",
    "x*x + y*y < 1",
    "1 >= pow(x, 2) + y·y",
    "r = 1; x^2 + y^2 = r^2;",
    "R = 1; r = 2; x^r + y^r - R",
    "f(x, y) = x^2 + y^2 - 1",
    "np.square(x) + math.pow(y, 2) - 1.0f",
    "x^2 + y^2 == 1",
    "x×x + y⋅y ≤ 1",
    "1 ≥ x^2 + y^2",
    "1 > xx + yy",
    "x.^2 + y.^2 <= 1",
    "𝑥² + 𝑦² – 1",
    "ｘ＾２＋ｙ＾２－１",
    "x^{2}+y^{2}\\le1",
    "Power[x, 2] + SQR[y] - 1",
    "\tx^2\u00a0+\u2009y^2\u200b-\u202f1\n\n",
    "# a circle\n\nx^2 + # more\n\n y^2 -\n1 # done",
    "(x^2\n+ y^2\n) - 1",
    "x^2\n+ y^2\n- 1",
    "x^2 + y^2\n= 1",
    "x^2 \\\n + y^2 - 1",
    ";;x^2+y^2-1;;",
    "f(x, y) = x^2\n    + y^2\n    - 1",
    "f(u, v) = u^2 + v^2 - 1",
    "f(y, x) = x^2 + y^2 - 1",
    "d = x^2 + y^2 - 1",
    "f() = x^2 + y^2; f() - 1",
    "r := 1; disc = x^2 + y^2 < r; disc",
    "const float r = 1.f;\nreturn powf(x, 2.0F) + std::pow(y, 2e0f) - r;",
};

static const char *const pairs[][2] = {
    {"2x", "2*x"},
    {"2(x+1)", "2*(x+1)"},
    {"6xyz", "6*x*y*z"},
    {"(x+1)(y-1)", "(x+1)*(y-1)"},
    {"x(y+1)", "x*(y+1)"},
    {"xy^2", "x*(y^2)"},
    {"x^2y^2", "(x^2)*(y^2)"},
    {"3x²y³", "3*x^2*y^3"},
    {"2 x sin(y)cos(z)", "2*x*sin(y)*cos(z)"},
    {"2πx", "2*pi*x"},
    {"(1/2)x", "0.5*x"},
    {"½x", "0.5*x"},
    {"1/2*x", "0.5*x"},
    {"2x/y", "(2*x)/y"},
    {"0x", "0*x"},
    {"2e x", "2*exp(1)*x"},
    {"2e-1x", "0.2*x"},
    {"|x|", "abs(x)"},
    {"||x|-1|", "abs(abs(x)-1)"},
    {"2|x||y|", "2*abs(x)*abs(y)"},
    {"|x|y - |-z|", "abs(x)*y-abs(z)"},
    {"|x\n-y|", "abs(x-y)"},
    {"√(x)", "sqrt(x)"},
    {"√2x", "sqrt(2)*x"},
    {"√x+1", "sqrt(x)+1"},
    {"√(x)²", "sqrt(x)^2"},
    {"√x²", "sqrt(x^2)"},
    {"-x²", "-(x^2)"},
    {"x⁻¹²", "x^(-12)"},
    {"+x", "x"},
    {"e^x", "exp(x)"},
    {"pow(E, -x)", "exp(-x)"},
    {"e^x y", "exp(x)*y"},
    {"sin^2(x)", "sin(x)^2"},
    {"cos²(x)", "cos(x)^2"},
    {"\\sin^{2}\\left(x\\right)", "sin(x)^2"},
    {"\\frac{x+1}{2\\pi}y\\cdot\\sqrt{z}", "(x+1)/(2*pi)*y*sqrt(z)"},
    {"\\left|x\\right|", "abs(x)"},
    {"LN(x) + Fabs(y) + M_PI", "log(x)+abs(y)+pi"},
    {"fmin(x,y,z,1)", "min(min(min(x,y),z),1)"},
    {"max(x,0,5,)", "max(max(x,0),5)"},
    {"hypot(x,y,z)", "norm3d(x,y,z)"},
    {"arctan2(y,x) + modf(z)", "atan2(y,x) + fmod(z,1)"},
    {"smin(x,y,0.1) * rhypot(x,y,z)", "smooth_min(x,y,0.1) * rnorm3d(x,y,z)"},
    {"np.maximum(x, np.pi)", "max(x,pi)"},
    {"x > y", "y - x"},
    {"y = x^2", "y-x^2"},
    {"Y = X^2", "y-x^2"},
    {"xy = 1", "x*y-1"},
    {"sin(x) = y", "sin(x)-y"},
    {"hypot(x, y) = 1", "hypot(x,y)-1"},
    {"y(x) = x^2", "y-x^2"},
    {"z(x, y) = xy", "z-x*y"},
    {"r = hypot(x, y); r == 1", "hypot(x,y)-1"},
    {"X = 2x; X + x", "2*x+x"},
    {"xy = 3; xy + x", "3+x"},
    {"e = 0.5; e x + E", "0.5*x+exp(1)"},
    {"pi = 3; pi x + np.pi", "3*x+pi"},
    {"sqr(a) = a + 1; sqr(x) + SQR(y)", "x+1+y^2"},
    {"sin(a) = 2sin(a); sin(x)", "2*sin(x)"},
    {"f(x, y) = x - 2y; f(y, x)", "y-2*x"},
    {"f(x, y) = Xy; f(z, 3)", "z*3"},
    {"a = x; f(x) = x - a; f(y)", "y-x"},
    {"f(a) = a + z; g(a, b) = f(b) / f(f(a)); g(x, y)", "(y+z)/(x+z+z)"},
    {"a = 5; f(a) = a^2; f(x) + a", "x^2+5"},
    {"f = 3; 2f x", "6*x"},
    {"f(a) = a^2; 1.5f(x) + 1.5f", "1.5*x^2+1.5"},
    {"θ₁ = 2; größe = 3; θ₁ x + größe", "2*x+3"},
    {"r = 2\n-x + r", "2-x"},
    {"r = 2\n- x + r", "2-x"},
    {"r = 2\ns = 3\n-x + r", "2-x"},
    {"r = 2\n(x) r", "x*2"},
    {"a = x;\n  - y", "-y"},
    {"-1", "0-1"},
};

static void test_spellings(void) {
    const uint64_t circle = text_hash("x^2+y^2-1");
    for (size_t i = 0; i < COUNT(circles); i++) CHECK(text_hash(circles[i]) == circle, "%s", circles[i]);
    for (size_t i = 0; i < COUNT(pairs); i++)
        CHECK(text_hash(pairs[i][0]) == text_hash(pairs[i][1]), "%s", pairs[i][0]);
    CHECK(text_hash("x-y") != text_hash("y-x") && text_hash("x+0.1") != text_hash("x+0.2"), "hashes differ");
}

static void test_exact_sources(void) {
    zs_model *model;
    MUST(zs_model_parse(&model, "0.10f", 5, NULL));
    CHECK(strcmp(model->graph.nodes[model->root].text, "0.10") == 0, "an inexact literal keeps its digits");
    zs_model_destroy(model);
}

static void test_parameters(void) {
    static const char *const settings[] = {"r=1/4", " e = −3 "};
    static const char *const texts[] = {"x - 2r + e", "r = 9; d = 2r; x - d + e", "f(x) = x - 2r + e"};
    zs_read_options options = zs_default_read_options();
    options.parameters = settings;
    options.parameter_count = COUNT(settings);
    for (size_t i = 0; i < COUNT(texts); i++) {
        zs_model *model;
        MUST(zs_model_parse(&model, texts[i], strlen(texts[i]), &options));
        const zs_graph *graph = &model->graph;
        if (CHECK(model->uses[zs_graph_find_parameter(graph, "r")] &&
                      model->uses[zs_graph_find_parameter(graph, "e")],
                  "%s", texts[i]))
            CHECK(graph->nodes[zs_graph_find_parameter(graph, "r")].value.lo == 0.25 &&
                      graph->nodes[zs_graph_find_parameter(graph, "e")].value.hi == -3,
                  "%s", texts[i]);
        zs_model_destroy(model);
    }
}

static void test_vm(void) {
    static const char *const lines[][2] = {{"neg a", "-x"},         {"abs a", "|x|"},
                                           {"sqrt a", "sqrt(x)"},   {"square a", "x^2"},
                                           {"sin a", "sin(x)"},     {"cos a", "cos(x)"},
                                           {"exp a", "exp(x)"},     {"ln a", "log(x)"},
                                           {"add a b", "x+y"},      {"sub a b", "x-y"},
                                           {"mul a b", "x*y"},      {"div b a", "y/x"},
                                           {"min a b", "min(x,y)"}, {"max a b # a comment", "max(x,y)"},
                                           {"var-z", "z"},          {"const -0.1", "-0.1"},
                                           {"const +1e-3", "0.001"}};
    for (size_t i = 0; i < COUNT(lines); i++) {
        buffer text = {0};
        append(&text, "# a comment\n\na var-x\n  b\tvar-y \n_1f %s\n\n# the end", lines[i][0]);
        CHECK(text_hash(text.text) == text_hash(lines[i][1]), "%s", lines[i][0]);
        free(text.text);
    }
}

int main(void) {
    uint64_t state = test_seed();
    test_plain_text(&state);
    test_spellings();
    test_exact_sources();
    test_parameters();
    test_vm();
    return test_result();
}

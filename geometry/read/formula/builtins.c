#include "geometry/read/formula/builtins.h"

#include "geometry/read/formula/powers.h"
#include "geometry/read/outlines/calls.h"
#include "geometry/shapes/build.h"

#define BUILDER(name)                                                                                        \
    zs_value name(zs_graph *graph, __attribute__((unused)) const zs_builtin *self,                           \
                  __attribute__((unused)) const zs_value *arguments, __attribute__((unused)) uint32_t count)
#define RESULT(node) ((zs_value){node, zs_sense_of_arithmetic(arguments, count)})

static BUILDER(apply) {
    if (self->code == ZS_OP_POW) return RESULT(zs_text_power(graph, arguments[0].node, arguments[1].node));
    return zs_value_apply(graph, self->code, arguments);
}

static BUILDER(hypotenuse) {
    const zs_op of_three = self->code == ZS_OP_HYPOT ? ZS_OP_HYPOT3 : ZS_OP_RNORM3D;
    return zs_value_apply(graph, count == 2 ? self->code : of_three, arguments);
}

static BUILDER(fraction) {
    return RESULT(BINARY(FMOD, arguments[0].node, NUMBER(1)));
}

/* op(op(a, b), c) and so on. */
static BUILDER(fold) {
    zs_node_id result = arguments[0].node;
    for (uint32_t i = 1; i < count; i++)
        result = zs_graph_binary(graph, self->code, result, arguments[i].node);
    return RESULT(result);
}

static BUILDER(reciprocal_of) {
    return RESULT(DIV(NUMBER(1), zs_graph_unary(graph, self->code, arguments[0].node)));
}

/* 0 below the edge, and 1 from there on. */
static BUILDER(edge_step) {
    const zs_node_id beyond = zs_logic_compare(graph, ZS_GREATER, arguments[0].node, arguments[1].node).node;
    return RESULT(LEAST(ADD(UNARY(SIGN, beyond), NUMBER(1)), NUMBER(1)));
}

/* Some languages take a number as true where it is not 0, and a shape holds where it is negative. */
BUILDER(zs_builtin_if) {
    if (arguments[0].sense == ZS_SENSE_NUMBER && graph->status == ZS_OK)
        graph->status = ZS_FAIL(
            ZS_BAD_INPUT, "this chooses by a number, and needs a condition such as a < 0, a == 0 or a != 0");
    return zs_value_apply(graph, ZS_OP_SELECT, arguments);
}

static BUILDER(pi) {
    return RESULT(zs_graph_pi(graph));
}

static BUILDER(tau) {
    return RESULT(MUL(NUMBER(2), zs_graph_pi(graph)));
}

static BUILDER(euler) {
    return RESULT(UNARY(EXP, NUMBER(1)));
}

static BUILDER(build_shape) {
    return zs_shape_build(graph, (zs_shape_code)self->code, arguments, count);
}

/* Of two names equally near to a misspelling, the earlier is suggested. */
const zs_builtin zs_builtins[] = {
    {"sqrt", 1, 1, .build = apply, ZS_OP_SQRT},
    {"sqr", 1, 1, .build = apply, ZS_OP_SQR},
    {"square", 1, 1, .build = apply, ZS_OP_SQR},
    {"pow", 2, 2, .build = apply, ZS_OP_POW},
    {"power", 2, 2, .build = apply, ZS_OP_POW},
    {"exp", 1, 1, .build = apply, ZS_OP_EXP},
    {"log", 1, 1, .build = apply, ZS_OP_LOG},
    {"ln", 1, 1, .build = apply, ZS_OP_LOG},
    {"sin", 1, 1, .build = apply, ZS_OP_SIN},
    {"cos", 1, 1, .build = apply, ZS_OP_COS},
    {"abs", 1, 1, .build = apply, ZS_OP_ABS},
    {"fabs", 1, 1, .build = apply, ZS_OP_ABS},
    {"absolute", 1, 1, .build = apply, ZS_OP_ABS},
    {"min", 2, ZS_ANY_NUMBER, .build = fold, ZS_OP_MIN},
    {"fmin", 2, ZS_ANY_NUMBER, .build = fold, ZS_OP_MIN},
    {"minimum", 2, ZS_ANY_NUMBER, .build = fold, ZS_OP_MIN},
    {"max", 2, ZS_ANY_NUMBER, .build = fold, ZS_OP_MAX},
    {"fmax", 2, ZS_ANY_NUMBER, .build = fold, ZS_OP_MAX},
    {"maximum", 2, ZS_ANY_NUMBER, .build = fold, ZS_OP_MAX},
    {"hypot", 2, 3, .build = hypotenuse, ZS_OP_HYPOT},
    {"rhypot", 2, 3, .build = hypotenuse, ZS_OP_RHYPOT},
    {"norm3d", 3, 3, .build = apply, ZS_OP_HYPOT3},
    {"modf", 1, 1, .build = fraction, ZS_OP_FMOD},
    {"remquo", 2, 2, .build = apply, ZS_OP_REMAINDER},
    {"reciprocal", 1, 1, .build = apply, ZS_OP_RCP},
    {"sgn", 1, 1, .build = apply, ZS_OP_SIGN},
    {"frac", 1, 1, .build = apply, ZS_OP_FRACT},
    {"clip", 3, 3, .build = apply, ZS_OP_CLAMP},
    {"mix", 3, 3, .build = apply, ZS_OP_LERP},
    {"smin", 3, 3, .build = apply, ZS_OP_SMOOTH_MIN},
    {"smax", 3, 3, .build = apply, ZS_OP_SMOOTH_MAX},
    {"gamma", 1, 1, .build = apply, ZS_OP_TGAMMA},
    {"arcsin", 1, 1, .build = apply, ZS_OP_ASIN},
    {"arccos", 1, 1, .build = apply, ZS_OP_ACOS},
    {"arctan", 1, 1, .build = apply, ZS_OP_ATAN},
    {"arctan2", 2, 2, .build = apply, ZS_OP_ATAN2},
    {"arcsinh", 1, 1, .build = apply, ZS_OP_ASINH},
    {"arccosh", 1, 1, .build = apply, ZS_OP_ACOSH},
    {"arctanh", 1, 1, .build = apply, ZS_OP_ATANH},
    {"field", 1, ZS_ANY_NUMBER, .build_quoted = zs_call_field, "field(\"scan.vtk\")"},
    {"field_box", 1, ZS_ANY_NUMBER, .build_quoted = zs_call_field_box, "field_box(\"scan.vtk\")"},
/* Every operation by its own name, where no row above has it. */
#define ROW(code, name, shape, ...)                                                                          \
    {#name, ZS_OPERANDS_##shape, ZS_OPERANDS_##shape, .build = apply, ZS_OP_##code},
    SVNA_PIECEWISE_OPS(ROW) SVNA_EXPONENTIAL_OPS(ROW) SVNA_CIRCULAR_OPS(ROW)
        SVNA_SPECIAL_OPS(ROW){.name = "pi", .build = pi},
    {.name = "π", .build = pi},
    {.name = "M_PI", .build = pi},
    {.name = "tau", .build = tau},
    {.name = "τ", .build = tau},
    {.name = "e", .build = euler},
    {.name = "M_E", .build = euler},
#define SHAPE_ROW(name, builder, fewest, most, ...)                                                          \
    {#name, fewest, most, .build = build_shape, ZS_SHAPE_##name},
    ZS_FIRST_SHAPES(SHAPE_ROW)
    /* From here on the names are later than the first release. */
    {"mesh", 1, ZS_ANY_NUMBER, .build_quoted = zs_call_mesh, "mesh(\"part.stl\")"},
    {"if", 3, 3, .build = zs_builtin_if, 0},
    {"sec", 1, 1, .build = reciprocal_of, ZS_OP_COS},
    {"csc", 1, 1, .build = reciprocal_of, ZS_OP_SIN},
    {"cosec", 1, 1, .build = reciprocal_of, ZS_OP_SIN},
    {"sech", 1, 1, .build = reciprocal_of, ZS_OP_COSH},
    {"csch", 1, 1, .build = reciprocal_of, ZS_OP_SINH},
    {"coth", 1, 1, .build = reciprocal_of, ZS_OP_TANH},
    {"step", 2, 2, .build = edge_step, 0},
    {"where", 3, 3, .build = zs_builtin_if, 0},
    {"text", 2, 4, .build_quoted = zs_call_text, "text(\"M20\", 5)"},
    {"svg", 1, 1, .build_quoted = zs_call_svg, "svg(\"logo.svg\")"},
    {"beams", 2, 3, .build_quoted = zs_call_beams, "beams(\"lattice.obj\", 0.5)"},
    ZS_LATER_SHAPES(SHAPE_ROW) SVNA_CHOICE_OPS(ROW){.name = NULL},
};

static const zs_builtin *find_row(zs_span name) {
    for (const zs_builtin *row = zs_builtins; row->name; row++)
        if (zs_span_matches(name, row->name)) return row;
    return NULL;
}

const zs_builtin *zs_builtin_find(zs_span name) {
    const zs_builtin *row = find_row(name);
    if (row || name.length < 2 || name.text[name.length - 1] != 'f') return row;
    row = find_row((zs_span){name.text, name.length - 1});
    return row && row->most ? row : NULL;
}

bool zs_builtin_is_original(const zs_builtin *builtin) {
    return builtin < find_row(zs_span_of("if"));
}

bool zs_builtin_chooses(const zs_builtin *builtin) {
    return builtin->build == zs_builtin_if || (builtin->build == apply && builtin->code == ZS_OP_SELECT);
}

const char *zs_builtin_shape_signature(const zs_builtin *builtin) {
    return builtin->build == build_shape ? zs_shape_signature((zs_shape_code)builtin->code) : NULL;
}

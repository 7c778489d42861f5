#include "geometry/read/builtins.h"

#include "geometry/read/fields.h"
#include "geometry/shapes/shapes.h"

#define BUILDER(name)                                                                                        \
    static zs_node_id name(zs_graph *graph, __attribute__((unused)) const zs_builtin *self,                  \
                           __attribute__((unused)) const zs_node_id *arguments,                              \
                           __attribute__((unused)) uint32_t count)

BUILDER(apply) {
    return zs_graph_apply(graph, self->code, arguments);
}

BUILDER(hypotenuse) {
    return zs_graph_apply(graph,
                          count == 2                  ? self->code
                          : self->code == ZS_OP_HYPOT ? ZS_OP_HYPOT3
                                                      : ZS_OP_RNORM3D,
                          arguments);
}

BUILDER(fraction) {
    return zs_graph_binary(graph, ZS_OP_FMOD, arguments[0], zs_graph_number(graph, 1));
}

/* op(op(a, b), c) and so on. */
BUILDER(fold) {
    zs_node_id result = arguments[0];
    for (uint32_t i = 1; i < count; i++) result = zs_graph_binary(graph, self->code, result, arguments[i]);
    return result;
}

BUILDER(power) {
    return zs_builtin_power(graph, arguments[0], arguments[1]);
}

BUILDER(pi) {
    return zs_graph_pi(graph);
}

BUILDER(tau) {
    const zs_node_id two = zs_graph_number(graph, 2);
    return zs_graph_binary(graph, ZS_OP_MUL, two, zs_graph_pi(graph));
}

BUILDER(euler) {
    return zs_graph_unary(graph, ZS_OP_EXP, zs_graph_number(graph, 1));
}

BUILDER(build_shape) {
    return zs_shape_build(graph, (zs_shape_code)self->code, arguments, count);
}

/* Of two names equally near to a misspelling, the earlier is suggested. */
const zs_builtin zs_builtins[] = {
    {"sqrt", 1, 1, apply, ZS_OP_SQRT},
    {"sqr", 1, 1, apply, ZS_OP_SQR},
    {"square", 1, 1, apply, ZS_OP_SQR},
    {"pow", 2, 2, power, ZS_OP_POW},
    {"power", 2, 2, power, ZS_OP_POW},
    {"exp", 1, 1, apply, ZS_OP_EXP},
    {"log", 1, 1, apply, ZS_OP_LOG},
    {"ln", 1, 1, apply, ZS_OP_LOG},
    {"sin", 1, 1, apply, ZS_OP_SIN},
    {"cos", 1, 1, apply, ZS_OP_COS},
    {"abs", 1, 1, apply, ZS_OP_ABS},
    {"fabs", 1, 1, apply, ZS_OP_ABS},
    {"absolute", 1, 1, apply, ZS_OP_ABS},
    {"min", 2, ZS_ANY_NUMBER, fold, ZS_OP_MIN},
    {"fmin", 2, ZS_ANY_NUMBER, fold, ZS_OP_MIN},
    {"minimum", 2, ZS_ANY_NUMBER, fold, ZS_OP_MIN},
    {"max", 2, ZS_ANY_NUMBER, fold, ZS_OP_MAX},
    {"fmax", 2, ZS_ANY_NUMBER, fold, ZS_OP_MAX},
    {"maximum", 2, ZS_ANY_NUMBER, fold, ZS_OP_MAX},
    {"hypot", 2, 3, hypotenuse, ZS_OP_HYPOT},
    {"rhypot", 2, 3, hypotenuse, ZS_OP_RHYPOT},
    {"norm3d", 3, 3, apply, ZS_OP_HYPOT3},
    {"modf", 1, 1, fraction, ZS_OP_FMOD},
    {"remquo", 2, 2, apply, ZS_OP_REMAINDER},
    {"reciprocal", 1, 1, apply, ZS_OP_RCP},
    {"sgn", 1, 1, apply, ZS_OP_SIGN},
    {"frac", 1, 1, apply, ZS_OP_FRACT},
    {"clip", 3, 3, apply, ZS_OP_CLAMP},
    {"mix", 3, 3, apply, ZS_OP_LERP},
    {"smin", 3, 3, apply, ZS_OP_SMOOTH_MIN},
    {"smax", 3, 3, apply, ZS_OP_SMOOTH_MAX},
    {"gamma", 1, 1, apply, ZS_OP_TGAMMA},
    {"arcsin", 1, 1, apply, ZS_OP_ASIN},
    {"arccos", 1, 1, apply, ZS_OP_ACOS},
    {"arctan", 1, 1, apply, ZS_OP_ATAN},
    {"arctan2", 2, 2, apply, ZS_OP_ATAN2},
    {"arcsinh", 1, 1, apply, ZS_OP_ASINH},
    {"arccosh", 1, 1, apply, ZS_OP_ACOSH},
    {"arctanh", 1, 1, apply, ZS_OP_ATANH},
    {"field", 1, ZS_ANY_NUMBER, zs_builtin_field, 0},
    {"field_box", 1, ZS_ANY_NUMBER, zs_builtin_field, 1},
/* Every operation by its own name, where no row above has it. */
#define ROW(code, name, shape, cost) {#name, ZS_OPERANDS_##shape, ZS_OPERANDS_##shape, apply, ZS_OP_##code},
    SVNA_PIECEWISE_OPS(ROW) SVNA_EXPONENTIAL_OPS(ROW) SVNA_CIRCULAR_OPS(ROW)
        SVNA_SPECIAL_OPS(ROW){.name = "pi", .build = pi},
    {.name = "π", .build = pi},
    {.name = "M_PI", .build = pi},
    {.name = "tau", .build = tau},
    {.name = "τ", .build = tau},
    {.name = "e", .build = euler},
    {.name = "M_E", .build = euler},
#define SHAPE_ROW(name, fewest, most, stride, kinds, arguments)                                              \
    {#name, fewest, most, build_shape, ZS_SHAPE_##name},
    ZS_SHAPES(SHAPE_ROW){.name = NULL},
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

static bool is_euler(const zs_graph *graph, zs_node_id id) {
    const zs_node *node = &graph->nodes[id];
    if (!zs_node_is(node, ZS_OP_EXP)) return false;
    const zs_node *operand = &graph->nodes[node->in[0]];
    return operand->kind == ZS_NODE_NUMBER && operand->value.lo == 1 && operand->value.hi == 1;
}

zs_node_id zs_builtin_power(zs_graph *graph, zs_node_id base, zs_node_id exponent) {
    if (graph->status == ZS_OK && is_euler(graph, base)) return zs_graph_unary(graph, ZS_OP_EXP, exponent);
    return zs_graph_binary(graph, ZS_OP_POW, base, exponent);
}

const char *zs_builtin_shape_signature(const zs_builtin *builtin) {
    return builtin->build == build_shape ? zs_shape_signature((zs_shape_code)builtin->code) : NULL;
}

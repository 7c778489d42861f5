/* Tracing: the calls of zerosieve/expr.h record into the graph of the callback that is running. */
#include "geometry/graph/trace.h"

#include <stdio.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "geometry/data/field/field.h"
#include "geometry/graph/copy.h"
#include "geometry/model.h"
#include "geometry/read/formula/powers.h"
#include "geometry/read/readers.h"
#include "zerosieve/shapes.h"

typedef struct trace {
    zs_graph graph;
    uint32_t serial;     /* never 0, so that a zeroed zs_expr belongs to no trace */
    unsigned long calls; /* counts the calls, to say which one failed */
    char message[256];   /* that of the first failure, since later calls may fail too */
} trace;

/* zs_expr.node holds the node id in its low bits, and the zs_sense above them. */
enum { SENSE_SHIFT = 24, NODE_MASK = (1 << SENSE_SHIFT) - 1 };
_Static_assert(ZS_MAX_NODES <= NODE_MASK, "a node must fit");

static _Thread_local trace *current;

static void refuse(const char *call, const char *why) {
    if (current->graph.status == ZS_OK) current->graph.status = ZS_FAIL(ZS_BAD_INPUT, "%s %s", call, why);
}

zs_expr zs_trace_record(zs_value value) {
    current->calls++;
    if (current->graph.status != ZS_OK && !current->message[0])
        (void)snprintf(current->message, sizeof current->message, "call %lu of the traced callback: %s",
                       current->calls, zs_error_message());
    return (zs_expr){current->serial, (value.node & NODE_MASK) | (uint32_t)value.sense << SENSE_SHIFT};
}

static zs_expr record_number(zs_node_id node) {
    return zs_trace_record((zs_value){node, ZS_SENSE_NUMBER});
}

/* Its node is ZS_NO_NODE if the trace did not make it. */
static zs_value value_of(const trace *t, zs_expr a) {
    const zs_value value = {a.node & NODE_MASK, (zs_sense)(a.node >> SENSE_SHIFT)};
    if (a.trace == t->serial && value.node < t->graph.count && value.sense <= ZS_SENSE_EQUATION) return value;
    return (zs_value){ZS_NO_NODE, ZS_SENSE_NUMBER};
}

zs_value zs_trace_operand(const char *call, zs_expr a) {
    const zs_value value = value_of(current, a);
    if (value.node == ZS_NO_NODE)
        refuse(call, "was given an expression that this run of the callback did not make");
    return value;
}

zs_graph *zs_trace_graph(void) {
    return current ? &current->graph : NULL;
}

static zs_expr apply(const char *call, zs_op op, const zs_expr *operands) {
    if (!current) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    zs_value values[3];
    for (int k = 0; k < zs_op_operands(op); k++) values[k] = zs_trace_operand(call, operands[k]);
    return zs_trace_record(zs_value_apply(&current->graph, op, values));
}

zs_expr zs_number(double value) {
    if (!current) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    return record_number(zs_graph_number(&current->graph, value));
}

zs_expr zs_pi(void) {
    return current ? record_number(zs_graph_pi(&current->graph)) : (zs_expr){0};
}

static zs_expr record_parameter(const char *call, const char *name, zs_node_id default_value) {
    if (!name || !*name) refuse(call, "needs a name");
    return record_number(zs_graph_parameter(&current->graph, name, default_value));
}

zs_expr zs_parameter(const char *name, double default_value) {
    if (!current) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    return record_parameter(__func__, name, zs_graph_number(&current->graph, default_value));
}

zs_expr(zs_parameter_of)(const char *name, zs_expr default_value) {
    if (!current) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    return record_parameter(__func__, name, zs_trace_operand(__func__, default_value).node);
}

zs_expr(zs_real_pow)(zs_expr a, zs_expr b) {
    if (!current) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    const zs_value operands[2] = {zs_trace_operand(__func__, a), zs_trace_operand(__func__, b)};
    const zs_node_id power = zs_text_power(&current->graph, operands[0].node, operands[1].node);
    return zs_trace_record((zs_value){power, zs_sense_of_arithmetic(operands, 2)});
}

/* The brackets keep the macros of the same names from expanding. */
#define DEFINE_UNARY(code, name)                                                                             \
    zs_expr(zs_##name)(zs_expr a) {                                                                          \
        return apply("zs_" #name, ZS_OP_##code, &a);                                                         \
    }
#define DEFINE_BINARY(code, name)                                                                            \
    zs_expr(zs_##name)(zs_expr a, zs_expr b) {                                                               \
        return apply("zs_" #name, ZS_OP_##code, (zs_expr[]){a, b});                                          \
    }
#define DEFINE_TERNARY(code, name)                                                                           \
    zs_expr(zs_##name)(zs_expr a, zs_expr b, zs_expr c) {                                                    \
        return apply("zs_" #name, ZS_OP_##code, (zs_expr[]){a, b, c});                                       \
    }
#define DEFINE_INTEGER(code, name) /* reached through zs_pow */
#define DEFINE(code, name, shape, ...) DEFINE_##shape(code, name)
SVNA_OPS(DEFINE)

static zs_expr compare(const char *call, zs_comparison comparison, zs_expr a, zs_expr b) {
    if (!current) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    const zs_node_id left = zs_trace_operand(call, a).node, right = zs_trace_operand(call, b).node;
    return zs_trace_record(zs_logic_compare(&current->graph, comparison, left, right));
}

zs_expr(zs_less)(zs_expr a, zs_expr b) {
    return compare(__func__, ZS_LESS, a, b);
}

zs_expr(zs_less_equal)(zs_expr a, zs_expr b) {
    return compare(__func__, ZS_LESS_EQUAL, a, b);
}

zs_expr(zs_equal)(zs_expr a, zs_expr b) {
    return compare(__func__, ZS_EQUAL, a, b);
}

zs_expr(zs_not_equal)(zs_expr a, zs_expr b) {
    return compare(__func__, ZS_UNEQUAL, a, b);
}

zs_expr(zs_not)(zs_expr condition) {
    if (!current) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    return zs_trace_record(zs_logic_not(&current->graph, zs_trace_operand(__func__, condition)));
}

zs_expr zs_constant(const char *text) {
    if (!current) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    zs_graph *graph = &current->graph;
    zs_node_id node = ZS_NO_NODE;
    if (!text) refuse(__func__, "was given NULL");
    if (graph->status == ZS_OK) graph->status = zs_constant_read(graph, text, &node);
    return record_number(node);
}

/* Whether the call may go on, with those nodes for its point. */
static bool take_point(const char *call, const void *data, const zs_expr p[3], zs_node_id nodes[3]) {
    if (!data) refuse(call, "was given NULL for its data");
    for (int k = 0; k < 3; k++) nodes[k] = zs_trace_operand(call, p[k]).node;
    return data != NULL;
}

static zs_expr apply_field(const char *call, __typeof__(zs_graph_sample) *build, const zs_field *field,
                           const zs_expr p[3]) {
    if (!current) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    zs_node_id nodes[3];
    if (!take_point(call, field, p, nodes)) return record_number(ZS_NO_NODE);
    const zs_sense sense = build == zs_graph_field_box ? ZS_SENSE_SHAPE : ZS_SENSE_NUMBER;
    return zs_trace_record((zs_value){build(&current->graph, field, nodes), sense});
}

zs_expr(zs_sample)(const zs_field *field, zs_expr x, zs_expr y, zs_expr z) {
    return apply_field("zs_sample", zs_graph_sample, field, (zs_expr[]){x, y, z});
}

zs_expr(zs_field_box)(const zs_field *field, zs_expr x, zs_expr y, zs_expr z) {
    return apply_field("zs_field_box", zs_graph_field_box, field, (zs_expr[]){x, y, z});
}

zs_expr(zs_data_at)(const zs_data *data, zs_expr x, zs_expr y, zs_expr z) {
    if (!current) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    zs_node_id nodes[3];
    if (!take_point(__func__, data, (zs_expr[]){x, y, z}, nodes)) return record_number(ZS_NO_NODE);
    return zs_trace_record((zs_value){zs_graph_data_at(&current->graph, data, nodes),
                                      data->is_shape ? ZS_SENSE_SHAPE : ZS_SENSE_NUMBER});
}

zs_expr(zs_model_at)(const zs_model *model, zs_expr x, zs_expr y, zs_expr z) {
    if (!current) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    if (!model || model->direct) {
        refuse(__func__, model ? "cannot take a direct callback" : "was given NULL for a model");
        return record_number(ZS_NO_NODE);
    }
    const zs_node_id p[3] = {zs_trace_operand(__func__, x).node, zs_trace_operand(__func__, y).node,
                             zs_trace_operand(__func__, z).node};
    const zs_node_id copy = zs_graph_copy(&current->graph, &model->graph, model->written.node, p, NULL);
    return zs_trace_record((zs_value){copy, model->written.sense});
}

zs_status zs_model_trace(zs_model **out, zs_function function, void *user) {
    if (out) *out = NULL;
    if (!out || !function) return ZS_FAIL(ZS_BAD_INPUT, "zs_model_trace was given NULL");
    static atomic_uint serials;
    trace t = {.serial = atomic_fetch_add(&serials, 1) | 1u << 31}, *outer = current;
    zs_graph_init(&t.graph);
    current = &t;
    const zs_expr f = function((zs_expr){t.serial, 0}, (zs_expr){t.serial, 1}, (zs_expr){t.serial, 2}, user);
    current = outer;

    ZS_FPENV_SCOPE;
    const zs_value result = value_of(&t, f);
    if (t.message[0])
        zs_error_set("%s", t.message);
    else if (t.graph.status == ZS_OK && result.node == ZS_NO_NODE)
        t.graph.status =
            ZS_FAIL(ZS_BAD_INPUT, "the traced callback returned an expression that it did not make");
    return zs_model_from_graph(out, &t.graph, result);
}

#include "geometry/data/network/match.h"

#include "geometry/data/network/data.h"

/* The other operand, if the node is that operation and one operand is that number. Otherwise ZS_NO_NODE. */
static zs_node_id beside(const zs_graph *graph, zs_node_id id, zs_op op, double number) {
    const zs_node *node = &graph->nodes[id];
    for (int k = 0; k < 2 && zs_node_is(node, op); k++)
        if (zs_graph_is_number(graph, node->in[k], number)) return node->in[!k];
    return ZS_NO_NODE;
}

/* The operand of an exponential, or ZS_NO_NODE. */
static zs_node_id exponent_of(const zs_graph *graph, zs_node_id id) {
    return id != ZS_NO_NODE && zs_node_is(&graph->nodes[id], ZS_OP_EXP) ? graph->nodes[id].in[0] : ZS_NO_NODE;
}

/* Whether `other` is 0, or z times a constant from -1 to 1 that is known to the last few bits. */
static bool match_leak(zs_unit_match *match, const zs_graph *graph, zs_node_id z, zs_node_id other) {
    const zs_node *node = &graph->nodes[other];
    match->argument = z;
    if (zs_graph_is_number(graph, other, 0)) return true;
    if (!zs_node_is(node, ZS_OP_MUL) || (node->in[0] != z && node->in[1] != z)) return false;
    const zs_node *leak = &graph->nodes[node->in[node->in[0] == z]];
    if (!zs_node_is_known(leak) || zs_magnitude(leak->value) > 1 || zs_width(leak->value) > 0x1p-51)
        return false;
    match->leak = leak->value;
    return true;
}

bool zs_match_unit(zs_unit_match *match, const zs_graph *graph, zs_node_id id) {
    const zs_node *node = &graph->nodes[id];
    if (node->kind != ZS_NODE_OPERATION || !node->axes) return false;
    const zs_node_id *in = node->in;
    *match = (zs_unit_match){.activation = ZS_UNIT_RELU, .argument = in[0], .rate = 1, .factor = 1};
    switch (node->op) {
    case ZS_OP_POSITIVE_PART: return true;
    case ZS_OP_ABS: match->leak = zs_point(-1); return true;
    case ZS_OP_MAX: return match_leak(match, graph, in[0], in[1]) || match_leak(match, graph, in[1], in[0]);
    case ZS_OP_SELECT: /* Where z is undefined a selection is not, so z must be defined everywhere. */
        if (graph->nodes[in[0]].range.flags) return false;
        if (in[0] == in[2]) return match_leak(match, graph, in[2], in[1]);
        return zs_node_is(&graph->nodes[in[0]], ZS_OP_NEG) && graph->nodes[in[0]].in[0] == in[1] &&
               match_leak(match, graph, in[1], in[2]);
    case ZS_OP_TANH: match->activation = ZS_UNIT_TANH; return true;
    case ZS_OP_COS:
        match->phase = (zs_enclosure){0x1.921fb54442d18p0, 0x1.921fb54442d19p0, 0};
        match->activation = ZS_UNIT_SINE;
        return true;
    case ZS_OP_SIN: match->activation = ZS_UNIT_SINE; return true;
    case ZS_OP_LOGADDEXP: match->argument = beside(graph, id, ZS_OP_LOGADDEXP, 0); break;
    case ZS_OP_LOG1P: match->argument = exponent_of(graph, in[0]); break;
    case ZS_OP_LOG: match->argument = exponent_of(graph, beside(graph, in[0], ZS_OP_ADD, 1)); break;
    case ZS_OP_DIV: /* 1 / (1 + exp(t)) is 1/2 - tanh(t / 2) / 2. */
        *match = (zs_unit_match){ZS_UNIT_TANH, exponent_of(graph, beside(graph, in[1], ZS_OP_ADD, 1)),
                                 .rate = 0.5, .factor = -0.5, .shift = 0.5};
        return zs_graph_is_number(graph, in[0], 1) && match->argument != ZS_NO_NODE;
    default: return false;
    }
    match->activation = ZS_UNIT_SOFTPLUS;
    return match->argument != ZS_NO_NODE;
}

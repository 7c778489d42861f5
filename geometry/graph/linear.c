#include "geometry/graph/linear.h"

bool zs_node_is_known(const zs_node *node) {
    const zs_enclosure x = node->value;
    return !node->axes && !node->has_parameters && !node->undecided && !x.flags && zs_is_bounded(x) &&
           zs_width(x) <= 0x1p-40 * fabs(x.lo) + 0x1p-68;
}

bool zs_node_is_linear(const zs_graph *graph, const zs_node *node) {
    if (node->kind != ZS_NODE_OPERATION || !node->axes) return false;
    const zs_node *a = &graph->nodes[node->in[0]], *b = &graph->nodes[node->in[1]];
    if (zs_op_is_additive(node->op))
        return (a->axes || zs_node_is_known(a)) && (b->axes || zs_node_is_known(b));
    if (node->op == ZS_OP_DIV) return zs_node_is_known(b) && (b->value.lo > 0 || b->value.hi < 0);
    return node->op == ZS_OP_MUL && (zs_node_is_known(a) || zs_node_is_known(b));
}

static bool is(zs_enclosure x, double number) {
    return x.lo == number && x.hi == number;
}

static zs_enclosure negated(zs_enclosure x) {
    return (zs_enclosure){-x.hi, -x.lo, x.flags};
}

zs_enclosure zs_enclose_sum(zs_enclosure a, zs_enclosure b) {
    return is(a, 0) ? b : is(b, 0) ? a : zs_enclose_binary(ZS_OP_ADD, a, b);
}

zs_enclosure zs_enclose_product(zs_enclosure a, zs_enclosure b) {
    return is(a, 1) ? b : is(b, 1) ? a : is(a, -1) ? negated(b) : zs_enclose_binary(ZS_OP_MUL, a, b);
}

/* Puts a linear node's operands in waiting, the first on top. */
static zs_status open_node(zs_sum *sum, const zs_graph *graph, zs_term t) {
    const zs_node *node = &graph->nodes[t.node];
    zs_term first = {t.factor, node->in[0], t.node}, second = {t.factor, node->in[1], t.node};
    if (zs_node_is_sum(node)) {
        if (node->op == ZS_OP_SUB) second.factor = negated(t.factor);
        ZS_TRY(ZS_PUSH(sum->waiting, second));
    } else if (node->op == ZS_OP_NEG) {
        first.factor = negated(t.factor);
    } else if (node->op == ZS_OP_DIV) {
        first.factor = zs_enclose_binary(ZS_OP_DIV, t.factor, graph->nodes[second.node].value);
    } else {
        const int constant = !graph->nodes[second.node].axes;
        first.node = node->in[!constant];
        first.factor = zs_enclose_product(t.factor, graph->nodes[node->in[constant]].value);
    }
    return ZS_PUSH(sum->waiting, first);
}

bool zs_sum_add(zs_sum *sum, zs_graph *graph, zs_node_id node, zs_enclosure factor, const uint8_t *closed,
                uint64_t most_steps) {
    if (graph->status != ZS_OK) return false;
    sum->waiting.count = 0;
    zs_status status = ZS_PUSH(sum->waiting, ((zs_term){factor, node, ZS_NO_NODE}));
    for (; status == ZS_OK && sum->waiting.count && sum->steps < most_steps; sum->steps++) {
        const zs_term t = sum->waiting.items[--sum->waiting.count];
        const zs_node *next = &graph->nodes[t.node];
        if (zs_node_is_known(next))
            sum->constant = zs_enclose_sum(sum->constant, zs_enclose_product(t.factor, next->value));
        else if (!(closed && closed[t.node]) && zs_node_is_linear(graph, next))
            status = open_node(sum, graph, t);
        else
            status = ZS_PUSH(sum->terms, t);
    }
    graph->status = status;
    return status == ZS_OK && !sum->waiting.count;
}

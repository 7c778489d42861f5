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

/* The t of 1 / (1 + exp(t)), or ZS_NO_NODE. */
static zs_node_id logistic_exponent(const zs_graph *graph, zs_node_id id) {
    const zs_node *node = &graph->nodes[id];
    const bool is_quotient = zs_node_is(node, ZS_OP_DIV) && zs_graph_is_number(graph, node->in[0], 1);
    if (!is_quotient && !zs_node_is(node, ZS_OP_RCP)) return ZS_NO_NODE;
    return exponent_of(graph, beside(graph, node->in[is_quotient], ZS_OP_ADD, 1));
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

/* ---- Gated units: z times a sigmoid of z. ---- */

enum { TERMS = 4, MOST_DEPTH = 6 };

typedef struct cubic {
    zs_enclosure at[TERMS]; /* the factor of each power */
} cubic;

static bool is_zero(zs_enclosure x) {
    return x.lo == 0 && x.hi == 0;
}

static zs_enclosure quotient(zs_enclosure a, zs_enclosure b) {
    return zs_enclose_binary(ZS_OP_DIV, a, b);
}

static bool multiply(cubic *product, cubic a, cubic b) {
    *product = (cubic){0};
    for (int i = 0; i < TERMS; i++)
        for (int j = 0; j < TERMS; j++) {
            if (is_zero(a.at[i]) || is_zero(b.at[j])) continue;
            if (i + j >= TERMS) return false;
            product->at[i + j] = zs_enclose_sum(product->at[i + j], zs_enclose_product(a.at[i], b.at[j]));
        }
    return true;
}

/* Reads a short expression as a polynomial in the node z. */
static bool read_cubic(cubic *p, const zs_graph *graph, zs_node_id id, zs_node_id z, int depth) {
    const zs_node *node = &graph->nodes[id];
    *p = (cubic){0};
    if (id == z || !node->axes) {
        p->at[id == z] = id == z ? zs_point(1) : node->value;
        return id == z || zs_node_is_known(node);
    }
    const int power = zs_node_exponent(node);
    const bool is_power = power == 2 || power == 3;
    if (depth == MOST_DEPTH ||
        !(is_power || zs_node_is_sum(node) || zs_node_is(node, ZS_OP_MUL) || zs_node_is_linear(graph, node)))
        return false;
    cubic a, b = {{zs_point(-1)}};
    if (!read_cubic(&a, graph, node->in[0], z, depth + 1)) return false;
    if (is_power) return multiply(p, a, a) && (power == 2 || multiply(p, *p, a));
    if (node->op != ZS_OP_NEG && !read_cubic(&b, graph, node->in[1], z, depth + 1)) return false;
    if (node->op == ZS_OP_DIV) b.at[0] = quotient(zs_point(1), b.at[0]);
    if (!zs_node_is_sum(node)) return multiply(p, a, b);
    for (int i = 0; i < TERMS; i++)
        p->at[i] =
            zs_enclose_sum(a.at[i], zs_enclose_product(b.at[i], zs_point(node->op == ZS_OP_ADD ? 1 : -1)));
    return true;
}

/* The one operand of a linear node that is not a constant, or ZS_NO_NODE. */
static zs_node_id only_part(const zs_graph *graph, zs_node_id id) {
    const zs_node *node = &graph->nodes[id];
    if (!zs_node_is_linear(graph, node)) return ZS_NO_NODE;
    if (node->op == ZS_OP_NEG || !graph->nodes[node->in[1]].axes) return node->in[0];
    return graph->nodes[node->in[0]].axes ? ZS_NO_NODE : node->in[1];
}

/* Returns what a node is a constant multiple of, and multiplies `factor` by that constant. */
static zs_node_id unscaled(const zs_graph *graph, zs_node_id id, zs_enclosure *factor) {
    for (int depth = 0; depth < MOST_DEPTH && !zs_node_is_sum(&graph->nodes[id]); depth++) {
        const zs_node_id part = only_part(graph, id);
        cubic p;
        if (part == ZS_NO_NODE || !read_cubic(&p, graph, id, part, 0)) break;
        *factor = zs_enclose_product(*factor, p.at[1]);
        id = part;
    }
    return id;
}

/* Sets a match to say that a node is factor S(rate argument), where S is the sigmoid for SiLU or normcdf for
 * GELU. Each of the curves is middle + height (2 S - 1), and what is made of it must fall to 0. */
static bool match_gate(zs_unit_match *gate, const zs_graph *graph, zs_node_id id) {
    const zs_enclosure root_two = {0x1.6a09e667f3bccp0, 0x1.6a09e667f3bcdp0, 0};
    *gate = (zs_unit_match){ZS_UNIT_GELU, .rate = root_two, .factor = zs_point(1)};
    id = unscaled(graph, id, &gate->factor);
    const zs_node_id part = only_part(graph, id);
    zs_enclosure unused = zs_point(1);
    const zs_node_id curve = part == ZS_NO_NODE ? id : unscaled(graph, part, &unused);
    const zs_node *node = &graph->nodes[curve];
    double middle = 0, height = 1;
    gate->argument = node->in[0];
    if (zs_node_is(node, ZS_OP_ERFC)) {
        middle = 1;
        height = -1;
    } else if (zs_node_is(node, ZS_OP_NORMCDF)) {
        middle = height = 0.5;
        gate->rate = zs_point(1);
    } else if (zs_node_is(node, ZS_OP_TANH)) {
        gate->activation = ZS_UNIT_SILU;
        gate->rate = zs_point(2);
    } else if (!zs_node_is(node, ZS_OP_ERF)) {
        middle = height = 0.5;
        gate->activation = ZS_UNIT_SILU;
        gate->rate = zs_point(-1);
        gate->argument = logistic_exponent(graph, curve);
    }
    cubic p;
    if (gate->argument == ZS_NO_NODE || !read_cubic(&p, graph, id, curve, 0)) return false;
    const zs_enclosure mean = zs_enclose_sum(p.at[0], zs_enclose_product(p.at[1], zs_point(middle)));
    const zs_enclosure rise = zs_enclose_product(p.at[1], zs_point(height));
    if (mean.lo != mean.hi || rise.lo != rise.hi || fabs(mean.lo) != fabs(rise.lo)) return false;
    if (mean.lo != rise.lo) gate->rate = zs_enclose_product(gate->rate, zs_point(-1));
    gate->factor = zs_enclose_product(gate->factor, zs_point(2 * mean.lo));
    return true;
}

/* Turns the match of a gate into that of its product with the node `gated`. */
static bool match_gated(zs_unit_match *match, const zs_graph *graph, zs_node_id gated) {
    const zs_node_id z = unscaled(graph, gated, &match->factor);
    cubic p;
    if (!graph->nodes[z].axes || !read_cubic(&p, graph, match->argument, z, 0)) return false;
    const zs_enclosure rate = zs_enclose_product(match->rate, p.at[1]);
    if (!is_zero(p.at[0]) || !is_zero(p.at[2]) || !(rate.lo > 0 || rate.hi < 0)) return false;
    if (!is_zero(p.at[3])) match->leak = quotient(quotient(quotient(p.at[3], p.at[1]), rate), rate);
    match->argument = z;
    match->rate = rate;
    match->factor = quotient(match->factor, rate);
    const zs_enclosure leak = match->leak;
    return !leak.flags && leak.lo >= 0 && zs_width(leak) <= 0x1p-53 &&
           leak.hi <= (match->activation == ZS_UNIT_SILU ? ZS_MOST_CUBIC : 0);
}

/* ---- All units. ---- */

static bool match_quotient(zs_unit_match *match, const zs_graph *graph, zs_node_id id) {
    const zs_node *node = &graph->nodes[id];
    /* 1 / (1 + exp(t)) is 1/2 - tanh(t / 2) / 2. */
    *match = (zs_unit_match){ZS_UNIT_TANH, logistic_exponent(graph, id), .rate = zs_point(0.5),
                             .factor = zs_point(-0.5), .shift = 0.5};
    if (match->argument != ZS_NO_NODE || node->op != ZS_OP_DIV) return match->argument != ZS_NO_NODE;
    *match = (zs_unit_match){ZS_UNIT_SILU, exponent_of(graph, beside(graph, node->in[1], ZS_OP_ADD, 1)),
                             .rate = zs_point(-1), .factor = zs_point(1)};
    return match->argument != ZS_NO_NODE && match_gated(match, graph, node->in[0]);
}

bool zs_match_unit(zs_unit_match *match, const zs_graph *graph, zs_node_id id) {
    const zs_node *node = &graph->nodes[id];
    if (node->kind != ZS_NODE_OPERATION || !node->axes) return false;
    const zs_node_id *in = node->in;
    *match = (zs_unit_match){
        .activation = ZS_UNIT_RELU, .argument = in[0], .rate = zs_point(1), .factor = zs_point(1)};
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
    case ZS_OP_RCP:
    case ZS_OP_DIV: return match_quotient(match, graph, id);
    case ZS_OP_MUL:
        for (int k = 0; k < 2 && graph->nodes[in[0]].axes && graph->nodes[in[1]].axes; k++)
            if (match_gate(match, graph, in[k]) && match_gated(match, graph, in[!k])) return true;
        return false;
    default: return false;
    }
    match->activation = ZS_UNIT_SOFTPLUS;
    return match->argument != ZS_NO_NODE;
}

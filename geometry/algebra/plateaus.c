/* Two sides of a comparison may be equal on a whole region, a plateau, where rounding errors leave the sign
 * of their difference open however small the cell. This file finds conditions that prove them equal and that
 * enclosures can decide. There are two kinds: the difference moves in steps and is smaller than one step, or
 * its terms cancel once the branches of abs, min, max and select are known. */

#include "geometry/algebra/algebra.h"
#include "geometry/algebra/expansion.h"
#include "geometry/exact/constants.h"
#include "geometry/shapes/build.h"
#include "svna/config.h"

/* Larger expressions are left as they are. */
enum { MOST_NODES = 128, MOST_PIECES = 256, MOST_PLATEAUS = 16, MOST_PARTS = 1 << 24 };

/* Conditions are negative where they hold, and ZS_NO_NODE holds nowhere. */
static zs_node_id either(zs_graph *graph, zs_node_id a, zs_node_id b) {
    return a == ZS_NO_NODE ? b : b == ZS_NO_NODE ? a : LEAST(UNARY(EXTEND, a), UNARY(EXTEND, b));
}

/* ---- Steps. ---- */

/* Says that a function takes only whole multiples of unit / parts. A unit of ZS_NO_NODE means 1. */
typedef struct quantum {
    zs_node_id unit;
    int64_t parts; /* 0 if there is no such step */
} quantum;

static quantum quantum_with(zs_node_id unit, int64_t parts) {
    return (quantum){unit, parts <= MOST_PARTS ? parts : 0};
}

/* Whole multiples of u / p and of u / q are whole multiples of u / lcm(p, q). */
static quantum common_quantum(quantum a, quantum b) {
    if (!a.parts || !b.parts || a.unit != b.unit) return (quantum){0};
    int64_t divisor = a.parts;
    for (int64_t rest = b.parts, next; rest; divisor = rest, rest = next) next = divisor % rest;
    return quantum_with(a.unit, a.parts / divisor * b.parts);
}

static quantum quantum_of_product(zs_graph *graph, quantum a, quantum b) {
    if (!a.parts || !b.parts) return (quantum){0};
    const zs_node_id unit = a.unit == ZS_NO_NODE   ? b.unit
                            : b.unit == ZS_NO_NODE ? a.unit
                                                   : MUL(a.unit, b.unit);
    return quantum_with(unit, a.parts * b.parts);
}

/* p / q is a multiple of 1 / q, and any other constant is a multiple of itself. */
static quantum quantum_of_constant(zs_graph *graph, zs_node_id id) {
    int32_t p, q;
    const bool rational = !graph->nodes[id].has_parameters && zs_constant_ratio(graph, id, &p, &q);
    return rational ? quantum_with(ZS_NO_NODE, q) : (quantum){id, 1};
}

/* It looks at no more than *budget nodes. */
static quantum quantum_of(zs_graph *graph, zs_node_id id, int *budget) {
    if (graph->status != ZS_OK || --*budget < 0) return (quantum){0};
    const zs_node node = graph->nodes[id];
    const bool is_operation = node.kind == ZS_NODE_OPERATION;
    if (!node.axes && !(is_operation && (node.op == ZS_OP_MUL || node.op == ZS_OP_NEG)))
        return quantum_of_constant(graph, id);
    if (!is_operation) return (quantum){0};
    if (zs_op_has(node.op, SVNA_STAIRS)) return (quantum){ZS_NO_NODE, 1};
    const zs_node_id *in = node.in + (node.op == ZS_OP_SELECT);
    const quantum a = quantum_of(graph, in[0], budget);
    if (!a.parts) return a;
    switch (node.op) {
    case ZS_OP_NEG:
    case ZS_OP_ABS:
    case ZS_OP_POSITIVE_PART: return a;
    case ZS_OP_ADD:
    case ZS_OP_SUB:
    case ZS_OP_MIN:
    case ZS_OP_MAX:
    case ZS_OP_SELECT:
    case ZS_OP_MOD: /* a remainder is one operand less a whole multiple of the other */
    case ZS_OP_FMOD:
    case ZS_OP_REMAINDER: return common_quantum(a, quantum_of(graph, in[1], budget));
    case ZS_OP_CLAMP: {
        const quantum low = common_quantum(a, quantum_of(graph, in[1], budget));
        return common_quantum(low, quantum_of(graph, in[2], budget));
    }
    case ZS_OP_FRACT: return common_quantum(a, (quantum){ZS_NO_NODE, 1});
    case ZS_OP_SQR: return quantum_of_product(graph, a, a);
    case ZS_OP_MUL: return quantum_of_product(graph, a, quantum_of(graph, in[1], budget));
    case ZS_OP_DIV:
        if (graph->nodes[in[1]].axes) return (quantum){0};
        return quantum_of_product(graph, a, quantum_of_constant(graph, DIV(NUMBER(1), in[1])));
    case ZS_OP_POWI: {
        quantum power = node.integer > 0 && node.integer <= 16 ? a : (quantum){0};
        for (int i = 1; i < node.integer && power.parts; i++) power = quantum_of_product(graph, power, a);
        return power;
    }
    default: return (quantum){0};
    }
}

/* Whether every axis reaches a node through a rounding or the condition of a choice. It makes no nodes. */
static bool is_stepped(const zs_graph *graph, zs_node_id id, int *budget) {
    const zs_node *node = &graph->nodes[id];
    if (!node->axes) return true;
    if (node->kind != ZS_NODE_OPERATION || --*budget < 0) return false;
    if (zs_op_has(node->op, SVNA_STAIRS)) return true;
    for (int k = node->op == ZS_OP_SELECT; k < zs_op_operands(node->op); k++)
        if (!is_stepped(graph, node->in[k], budget)) return false;
    return true;
}

bool zs_graph_is_stepped(const zs_graph *graph, zs_node_id root) {
    return graph->status == ZS_OK && graph->nodes[root].axes && is_stepped(graph, root, &(int){MOST_NODES});
}

/* A whole multiple of a step that is less than half a step in size is 0. If the steps are only those of one
 * side, and the other is a constant, then that must be a whole multiple too. Whole numbers need no such help
 * unless `always` is set, since their arithmetic is exact. */
static zs_node_id within_a_step(zs_graph *graph, zs_node_id a, zs_node_id b, bool always) {
    const zs_node_id difference = SUB(a, b);
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const zs_node_id constant = graph->nodes[a].axes ? b : a;
    quantum g = quantum_of(graph, difference, &(int){MOST_NODES});
    const bool one_sided = !g.parts && graph->status == ZS_OK && !graph->nodes[constant].axes;
    if (one_sided) g = quantum_of(graph, constant == b ? a : b, &(int){MOST_NODES});
    if (!g.parts || (g.parts == 1 && g.unit == ZS_NO_NODE && !always)) return ZS_NO_NODE;
    const zs_node_id step = DIV(g.unit == ZS_NO_NODE ? NUMBER(1) : ABS(g.unit), NUMBER((double)g.parts));
    const zs_node_id near = SUB(ABS(difference), HALF(step));
    if (!one_sided) return near;
    /* The floor is at least the ceiling just for a whole number. Both are constants that can be on a jump. */
    const zs_node_id count = DIV(constant, step), gap = SUB(UNARY(CEIL, count), UNARY(FLOOR, count));
    return TERNARY(SELECT, SUB(gap, NUMBER(0.5)), near, NUMBER(1));
}

/* For sides that move in steps. One function of equal operands has equal values, and sqrt(s) is b where s is
 * b^2 and b is positive. */
static zs_node_id equal_steps(zs_graph *graph, zs_node_id a, zs_node_id b) {
    const zs_node_id direct = within_a_step(graph, a, b, false);
    if (direct != ZS_NO_NODE || graph->status != ZS_OK) return direct;
    const zs_node left = graph->nodes[a], right = graph->nodes[b];
    if (left.kind == ZS_NODE_OPERATION && zs_node_is(&right, left.op) && zs_op_operands(left.op) == 1 &&
        left.integer == right.integer && !zs_op_is_arithmetic(left.op) && left.op != ZS_OP_ABS &&
        !zs_op_has(left.op, SVNA_STAIRS))
        return within_a_step(graph, left.in[0], right.in[0], true);
    for (int turn = 0; turn < 2 && graph->status == ZS_OK; turn++) {
        if (!zs_node_is_root(turn ? &right : &left)) continue;
        const zs_node_id square = zs_graph_square(graph, turn ? b : a), other = turn ? a : b;
        const zs_node_id near = within_a_step(graph, square, zs_graph_square(graph, other), true);
        if (near != ZS_NO_NODE) return GREATEST(near, NEG(other));
    }
    return ZS_NO_NODE;
}

/* ---- Pieces: the regions on which each operation with two branches takes one of them. ---- */

enum { OPEN = -1 };

/* A node of the difference. Only arithmetic and operations with branches are looked into. */
typedef struct part {
    zs_node_id id;
    int in[2];  /* the parts of its operands or of its branches, or -1 */
    int branch; /* 0, 1 or OPEN */
    bool forks, reached;
    zs_enclosure value; /* on a small box, by the formula of the present piece */
    zs_node_id image;   /* that formula */
} part;

typedef struct search {
    zs_graph *graph;
    part parts[MOST_NODES]; /* operands first */
    int count, pieces, plateaus;
    zs_node_id found; /* the condition for the plateaus so far */
} search;

static bool forks(zs_op op) {
    return op == ZS_OP_ABS || op == ZS_OP_POSITIVE_PART || op == ZS_OP_MIN || op == ZS_OP_MAX ||
           op == ZS_OP_SELECT;
}

/* The place of a node's part, or -1 if there are too many. */
static int list_parts(search *s, zs_node_id id, int depth) {
    for (int i = 0; i < s->count; i++)
        if (s->parts[i].id == id) return i;
    const zs_node *node = &s->graph->nodes[id];
    const bool varies = node->kind == ZS_NODE_OPERATION && node->axes;
    part p = {
        .id = id, .in = {-1, -1}, .branch = OPEN, .forks = varies && forks(node->op), .value = node->value};
    for (int k = 0; k < 2 && (p.forks || (varies && zs_op_is_arithmetic(node->op))); k++) {
        p.in[k] =
            depth < MOST_NODES ? list_parts(s, node->in[k + (node->op == ZS_OP_SELECT)], depth + 1) : -1;
        if (p.in[k] < 0) return -1;
    }
    if (s->count == MOST_NODES) return -1;
    const double sample = 0.5 + 1 / (1.2345 + s->count); /* any will do, if no two are alike */
    if (node->axes) p.value = (zs_enclosure){sample, sample + 0x1p-30, 0};
    s->parts[s->count] = p;
    return s->count++;
}

/* Marks the parts that the chosen branches use. Returns the last of them whose branch is still open, or
 * -1. */
static int next_fork(search *s) {
    for (int i = 0; i < s->count; i++) s->parts[i].reached = i == s->count - 1;
    for (int i = s->count - 1; i >= 0; i--) {
        const part *p = &s->parts[i];
        if (!p->reached || p->in[0] < 0) continue;
        if (p->forks && p->branch == OPEN) return i;
        for (int k = 0; k < 2; k++) s->parts[p->in[k]].reached |= !p->forks || k == p->branch;
    }
    return -1;
}

/* A quick test, which proves nothing. Terms that cancel leave an enclosure around 0, whatever the parts that
 * are not looked into may be. One that is exactly 0 needs no help. */
static bool may_cancel(search *s) {
    for (part *p = s->parts; p < s->parts + s->count; p++) {
        if (!p->reached || p->in[0] < 0) continue;
        const zs_node *node = &s->graph->nodes[p->id];
        const zs_enclosure x[3] = {s->parts[p->in[0]].value, s->parts[p->in[1]].value};
        p->value = !p->forks                                      ? zs_op_enclose(node->op, x, node->integer)
                   : p->branch && node->op == ZS_OP_ABS           ? zs_op_enclose(ZS_OP_NEG, x, 0)
                   : p->branch && node->op == ZS_OP_POSITIVE_PART ? zs_point(0)
                                                                  : x[p->branch];
    }
    const zs_enclosure z = s->parts[s->count - 1].value;
    return z.lo <= 0 && z.hi >= 0 && z.lo < z.hi;
}

/* Where this is negative, a fork takes its first branch, and where it is positive, its second. */
static zs_node_id fork_test(zs_graph *graph, zs_node node) {
    return node.op == ZS_OP_SELECT ? node.in[0]
           : node.op == ZS_OP_MIN  ? SUB(node.in[0], node.in[1])
           : node.op == ZS_OP_MAX  ? SUB(node.in[1], node.in[0])
                                   : NEG(node.in[0]);
}

/* Whether the formula of the piece multiplies out to exactly 0. */
static bool cancels(search *s) {
    zs_graph *graph = s->graph;
    for (part *p = s->parts; p < s->parts + s->count && graph->status == ZS_OK; p++) {
        p->image = p->id;
        if (!p->reached || p->in[0] < 0) continue;
        const zs_node node = graph->nodes[p->id];
        const zs_node_id x[3] = {s->parts[p->in[0]].image, s->parts[p->in[1]].image};
        p->image = !p->forks                           ? zs_graph_reapply(graph, node.op, x, node.integer)
                   : p->branch && node.op == ZS_OP_ABS ? NEG(x[0])
                   : p->branch && node.op == ZS_OP_POSITIVE_PART ? NUMBER(0)
                                                                 : x[p->branch];
    }
    zs_expander expander = {.graph = graph, .atoms = ZS_ATOMS_WITH_OFFSETS};
    const zs_expansion *sum = zs_expand(&expander, s->parts[s->count - 1].image);
    const bool vanishes = sum && !sum->count;
    zs_expander_release(&expander);
    return vanishes;
}

static zs_node_id piece_condition(search *s) {
    zs_graph *graph = s->graph;
    zs_node_id all = ZS_NO_NODE;
    for (const part *p = s->parts; p < s->parts + s->count && graph->status == ZS_OK; p++) {
        if (!p->reached || !p->forks) continue;
        const zs_node_id test = fork_test(graph, graph->nodes[p->id]), holds = p->branch ? NEG(test) : test;
        all = all == ZS_NO_NODE ? holds : GREATEST(all, holds);
    }
    return all;
}

static void try_pieces(search *s) {
    if (s->pieces >= MOST_PIECES || s->plateaus >= MOST_PLATEAUS || s->graph->status != ZS_OK) return;
    const int fork = next_fork(s);
    if (fork >= 0) {
        for (int branch = 0; branch < 2; branch++) {
            s->parts[fork].branch = branch;
            try_pieces(s);
        }
        s->parts[fork].branch = OPEN;
        return;
    }
    s->pieces++;
    if (!may_cancel(s)) return;
    s->plateaus++;
    if (cancels(s)) s->found = either(s->graph, s->found, piece_condition(s));
}

static zs_node_id on_cancelling_pieces(zs_graph *graph, zs_node_id difference) {
    search s = {.graph = graph, .found = ZS_NO_NODE};
    if (graph->status == ZS_OK && list_parts(&s, difference, 0) >= 0 && next_fork(&s) >= 0) try_pieces(&s);
    return s.found;
}

/* Arithmetic on a nonstrict comparison has two values, of which a condition would see only one. 0 times the
 * difference is undefined where that is, and keeps its axes. */
zs_node_id zs_graph_level_plateaus(zs_graph *graph, zs_node_id a, zs_node_id b, zs_node_id difference) {
    if (graph->status != ZS_OK || graph->nodes[difference].has_nonstrict) return difference;
    zs_node_id equal = zs_graph_is_stepped(graph, difference) ? equal_steps(graph, a, b) : ZS_NO_NODE;
    if (equal == ZS_NO_NODE) equal = on_cancelling_pieces(graph, difference);
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    if (equal == ZS_NO_NODE) return difference;
    const zs_enclosure test = graph->nodes[equal].range;
    const bool plain = !(graph->nodes[difference].range.flags & SVNA_MAYBE_UNDEFINED) && test.hi >= 0;
    return TERNARY(SELECT, equal, plain ? NUMBER(0) : MUL(NUMBER(0), difference), difference);
}

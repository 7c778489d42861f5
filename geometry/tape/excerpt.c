#include "geometry/tape/excerpt.h"

#include <stdio.h>
#include <string.h>

#include "base/digits.h"
#include "base/utf8.h"

/* How tightly a piece of text binds. */
typedef enum binding { SUM, PRODUCT, POWER, ATOM } binding;

/* Every level adds a character, so no deeper one can fit. */
enum { DEEPEST = sizeof(zs_excerpt) };

/* Terms are numbered as the graph's nodes, and after them the tape's instructions. */
typedef struct writer {
    const zs_tape *tape;
    const zs_graph *graph;
    zs_excerpt out;
    size_t length;
    int extra; /* how many more operations to spell out below the depth, from the left */
    bool full, elided;
} writer;

static uint32_t term_of_value(const writer *w, uint32_t value) {
    const uint32_t first = zs_tape_first_result(w->tape);
    return value < 3       ? value
           : value < first ? w->tape->constants[value - 3]
                           : w->graph->count + value - first;
}

static zs_node node_of(const writer *w, uint32_t term) {
    if (term < w->graph->count) return w->graph->nodes[term];
    const zs_instruction *code = &w->tape->code[term - w->graph->count];
    zs_node node = {.kind = ZS_NODE_OPERATION, .op = code->op, .axes = code->axes, .integer = code->integer};
    for (int k = 0; k < 3; k++) node.in[k] = term_of_value(w, code->in[k]);
    return node;
}

static void put(writer *w, const char *text) {
    const size_t length = strlen(text);
    w->full |= w->length + length >= sizeof w->out.text;
    if (w->full) return;
    memcpy(w->out.text + w->length, text, length + 1);
    w->length += length;
}

/* From a million up, an exponent takes the place of trailing zeros. */
static void put_number(writer *w, double value) {
    const zs_decimal d = zs_shortest_decimal(value);
    char text[ZS_NUMBER_TEXT + 1];
    *zs_put_decimal(text, d, -4, d.exponent > 0 ? 5 : 16) = '\0';
    put(w, text);
}

/* A long name or number keeps its beginning. */
static void put_word(writer *w, const char *text) {
    enum { LONGEST = 24 };
    char word[LONGEST + 4];
    size_t kept = strlen(text);
    if (kept > LONGEST)
        for (kept = LONGEST; zs_utf8_continues(text[kept]) && kept;) kept--;
    (void)snprintf(word, sizeof word, "%.*s%s", (int)kept, text, text[kept] ? "..." : "");
    put(w, word);
}

static binding binding_of(const zs_node *node) {
    if (node->kind == ZS_NODE_NUMBER) return node->value.lo < 0 ? SUM : ATOM;
    if (node->kind != ZS_NODE_OPERATION) return ATOM;
    if (zs_op_is_additive(node->op)) return SUM;
    if (node->op == ZS_OP_MUL || node->op == ZS_OP_DIV) return PRODUCT;
    return node->op == ZS_OP_SQR || node->op == ZS_OP_POWI || node->op == ZS_OP_POW ? POWER : ATOM;
}

static void put_term(writer *w, uint32_t term, int depth, binding least);

static void put_infix(writer *w, uint32_t a, const char *sign, uint32_t b, int depth, binding own) {
    put_term(w, a, depth, own == POWER ? ATOM : own);
    put(w, sign);
    put_term(w, b, depth, own + 1);
}

/* The graph orders the operands of + and * by id, but people write 2*x, x+2, and chains from the left. */
static void put_commuted(writer *w, const zs_node *node, int depth) {
    const zs_node a = node_of(w, node->in[0]), b = node_of(w, node->in[1]);
    const binding own = binding_of(node);
    const bool a_chains = a.axes && binding_of(&a) == own, b_chains = b.axes && binding_of(&b) == own;
    const bool swapped = a.axes && b.axes ? b_chains && !a_chains
                         : own == SUM     ? !a.axes && b.axes
                                          : a.axes && !b.axes;
    const zs_node *first = swapped ? &b : &a; /* regrouping turns a/c into (1/c)*a */
    if (own == PRODUCT && !first->axes && zs_node_is(first, ZS_OP_DIV) &&
        zs_graph_is_number(w->graph, first->in[0], 1))
        put_infix(w, node->in[!swapped], "/", first->in[1], depth, own);
    else
        put_infix(w, node->in[swapped], own == SUM ? "+" : "*", node->in[!swapped], depth, own);
}

static void put_operation(writer *w, const zs_node *node, int depth) {
    if (node->op == ZS_OP_ADD || node->op == ZS_OP_MUL) {
        put_commuted(w, node, depth);
    } else if (node->op == ZS_OP_SUB || node->op == ZS_OP_DIV || node->op == ZS_OP_POW) {
        const char *sign = node->op == ZS_OP_SUB ? "-" : node->op == ZS_OP_DIV ? "/" : "^";
        put_infix(w, node->in[0], sign, node->in[1], depth, binding_of(node));
    } else if (node->op == ZS_OP_NEG) {
        put(w, "-");
        put_term(w, node->in[0], depth, PRODUCT);
    } else if (node->op == ZS_OP_SQR || node->op == ZS_OP_POWI) {
        char exponent[16];
        (void)snprintf(exponent, sizeof exponent, "^%d", node->op == ZS_OP_SQR ? 2 : node->integer);
        put_term(w, node->in[0], depth, ATOM);
        put(w, exponent);
    } else {
        put(w, node->op == ZS_OP_HYPOT3 ? "hypot" : zs_op_name(node->op));
        for (int k = 0; k < zs_op_operands(node->op); k++) {
            put(w, k ? "," : "(");
            put_term(w, node->in[k], depth, SUM);
        }
        put(w, ")");
    }
}

/* With brackets if it binds less tightly than `least`. */
static void put_term(writer *w, uint32_t term, int depth, binding least) {
    static const char *const axes[] = {"x", "y", "z"};
    if (w->full) return;
    const zs_node node = node_of(w, term);
    const bool bracketed = binding_of(&node) < least;
    if (bracketed) put(w, "(");
    if (node.kind == ZS_NODE_AXIS)
        put(w, axes[term]);
    else if (node.text)
        put_word(w, node.text);
    else if (node.kind == ZS_NODE_NUMBER)
        put_number(w, node.value.lo);
    else if (depth > 0 || w->extra-- > 0)
        put_operation(w, &node, depth - 1);
    else {
        put(w, "...");
        w->elided = true;
    }
    if (bracketed) put(w, ")");
}

static writer written(const zs_tape *tape, const zs_graph *graph, uint32_t value, int depth, int extra) {
    writer w = {.tape = tape, .graph = graph, .extra = extra};
    put_term(&w, term_of_value(&w, value), depth, SUM);
    return w;
}

/* It writes as many whole levels as fit. The remaining room goes to the leftmost operands, whose numbers help
 * to tell similar parts of a model apart. */
zs_excerpt zs_tape_excerpt(const zs_tape *tape, const zs_graph *graph, uint32_t value) {
    int depth = 1;
    writer best = written(tape, graph, value, depth, 0);
    if (best.full) {
        zs_excerpt cut;
        (void)snprintf(cut.text, sizeof cut.text, "%.60s...", best.out.text);
        return cut;
    }
    for (; best.elided && depth < DEEPEST; depth++) {
        const writer next = written(tape, graph, value, depth + 1, 0);
        if (next.full) break;
        best = next;
    }
    for (int extra = 1; best.elided && extra < DEEPEST; extra++) {
        const writer next = written(tape, graph, value, depth, extra);
        if (!next.full) best = next;
    }
    return best.out;
}

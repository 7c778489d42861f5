#include "geometry/algebra/expansion.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "geometry/exact/constants.h"
#include "geometry/exact/precise.h"
#include "geometry/shapes/build.h"

enum { MOST_SUMMANDS = 256, MOST_POWER = 128, MOST_DEPTH = 200, MOST_WORK = 1 << 18, MOST_BITS = 4096 };

/* ---- Arithmetic. Each step returns a new expansion, or NULL if it is too large or memory runs out. ---- */

static void destroy(zs_expansion *e) {
    for (uint32_t i = 0; e && i < e->count; i++) mpq_clear(e->summands[i].coefficient);
    free(e);
}

static zs_expansion *with_room(zs_expander *expander, size_t count) {
    expander->work += count;
    return calloc(1, sizeof(zs_expansion) + count * sizeof(zs_summand));
}

/* Its coefficient starts as 0. */
static zs_summand *append(zs_expansion *e, zs_monomial monomial) {
    zs_summand *summand = &e->summands[e->count++];
    summand->monomial = monomial;
    mpq_init(summand->coefficient);
    return summand;
}

static int compare(const void *a, const void *b) {
    return memcmp(a, b, sizeof(zs_monomial));
}

/* Sorts the summands, and adds up those that are alike. */
static zs_expansion *collect(zs_expansion *e) {
    qsort(e->summands, e->count, sizeof *e->summands, compare);
    uint32_t kept = 0;
    bool fits = true;
    for (uint32_t i = 0; i < e->count; i++) {
        zs_summand *summand = &e->summands[i];
        const bool joins_next = i + 1 < e->count && compare(summand, summand + 1) == 0;
        if (joins_next) mpq_add(summand[1].coefficient, summand[1].coefficient, summand->coefficient);
        fits &= zs_rational_bits(summand->coefficient) <= MOST_BITS;
        if (joins_next || mpq_sgn(summand->coefficient) == 0)
            mpq_clear(summand->coefficient);
        else
            e->summands[kept++] = *summand;
    }
    e->count = kept;
    if (kept <= MOST_SUMMANDS && fits) return e;
    destroy(e);
    return NULL;
}

/* a + sign b. */
static zs_expansion *sum(zs_expander *expander, const zs_expansion *a, const zs_expansion *b, int sign) {
    zs_expansion *z = with_room(expander, a->count + b->count);
    if (!z) return NULL;
    for (uint32_t i = 0; i < a->count; i++)
        mpq_set(append(z, a->summands[i].monomial)->coefficient, a->summands[i].coefficient);
    for (uint32_t i = 0; i < b->count; i++)
        (sign < 0 ? mpq_neg : mpq_set)(append(z, b->summands[i].monomial)->coefficient,
                                       b->summands[i].coefficient);
    return collect(z);
}

/* a b^sign. False if it does not fit. */
static bool merge(const zs_monomial *a, const zs_monomial *b, int sign, zs_monomial *z) {
    *z = (zs_monomial){0};
    for (int i = 0, j = 0, count = 0;;) {
        const bool has_a = i < ZS_MOST_FACTORS && a->factors[i].power,
                   has_b = j < ZS_MOST_FACTORS && b->factors[j].power;
        if (!has_a && !has_b) return true;
        const zs_node_id atom = !has_b || (has_a && a->factors[i].atom > b->factors[j].atom)
                                    ? a->factors[i].atom
                                    : b->factors[j].atom;
        int32_t power = has_a && a->factors[i].atom == atom ? a->factors[i++].power : 0;
        if (has_b && b->factors[j].atom == atom) power += sign * b->factors[j++].power;
        if (!power) continue;
        if (count == ZS_MOST_FACTORS || abs(power) > MOST_POWER) return false;
        z->factors[count].atom = atom;
        z->factors[count++].power = power;
    }
}

/* a b^sign. A divisor must be one summand. */
static zs_expansion *product(zs_expander *expander, const zs_expansion *a, const zs_expansion *b, int sign) {
    const size_t count = (size_t)a->count * b->count;
    if ((sign < 0 && b->count != 1) || count > (size_t)16 * MOST_SUMMANDS) return NULL;
    zs_expansion *z = with_room(expander, count);
    for (size_t i = 0; z && i < count; i++) {
        const zs_summand *left = &a->summands[i / b->count], *right = &b->summands[i % b->count];
        zs_monomial monomial;
        if (!merge(&left->monomial, &right->monomial, sign, &monomial)) {
            destroy(z);
            return NULL;
        }
        (sign > 0 ? mpq_mul : mpq_div)(append(z, monomial)->coefficient, left->coefficient,
                                       right->coefficient);
    }
    return z ? collect(z) : NULL;
}

/* The atom to the power 1, or the number 1 for the power 0. */
static zs_expansion *single(zs_expander *expander, zs_node_id atom, int32_t power) {
    zs_expansion *z = with_room(expander, 1);
    if (z) mpq_set_ui(append(z, (zs_monomial){{{power ? atom : 0, power}}})->coefficient, 1, 1);
    return z;
}

static zs_expansion *raised(zs_expander *expander, const zs_expansion *a, int32_t n) {
    zs_expansion *z = abs(n) <= MOST_POWER ? single(expander, 0, 0) : NULL;
    for (int i = 0; z && i < abs(n); i++) {
        zs_expansion *next = product(expander, z, a, n < 0 ? -1 : 1);
        destroy(z);
        z = next;
    }
    return z;
}

/* ---- Back to nodes. ---- */

static zs_node_id integer_node(zs_graph *graph, mpz_srcptr n) {
    if (mpz_sizeinbase(n, 2) <= 53) return NUMBER(mpz_get_d(n));
    mpz_t high, low;
    mpz_inits(high, low, NULL);
    mpz_tdiv_q_2exp(high, n, 52);
    mpz_tdiv_r_2exp(low, n, 52);
    const zs_node_id node = ADD(MUL(integer_node(graph, high), NUMBER(0x1p52)), NUMBER(mpz_get_d(low)));
    mpz_clears(high, low, NULL);
    return node;
}

zs_node_id zs_expansion_node(zs_graph *graph, const zs_expansion *expansion) {
    zs_node_id node = NUMBER(0);
    for (const zs_summand *s = expansion->summands; s < expansion->summands + expansion->count; s++) {
        zs_node_id term = DIV(integer_node(graph, mpq_numref(s->coefficient)),
                              integer_node(graph, mpq_denref(s->coefficient)));
        for (int k = 0; k < ZS_MOST_FACTORS && s->monomial.factors[k].power; k++)
            term = MUL(term, BINARY(POW, s->monomial.factors[k].atom, NUMBER(s->monomial.factors[k].power)));
        node = ADD(node, term);
    }
    return node;
}

/* ---- Expanding. ---- */

static const zs_expansion *expand(zs_expander *expander, zs_node_id id, int depth);

static zs_expansion *rational(zs_expander *expander, zs_node_id id) {
    const zs_node *node = &expander->graph->nodes[id];
    if (node->axes || node->has_parameters || node->value.flags) return NULL;
    const zs_precise *value = zs_constant_precise(expander->graph, id);
    zs_expansion *z = value && value->is_exact ? single(expander, 0, 0) : NULL;
    if (!z) return NULL;
    mpq_set(z->summands[0].coefficient, value->exact);
    return collect(z);
}

static zs_expansion *with_offset(zs_expander *expander, const zs_expansion *operand, zs_node_id rounding) {
    zs_expansion *offset = single(expander, rounding, 1),
                 *z = offset ? sum(expander, operand, offset, 1) : NULL;
    destroy(offset);
    return z;
}

/* NULL if the node is an atom. */
static zs_expansion *expand_operation(zs_expander *expander, zs_node_id id, int depth) {
    const zs_node node = expander->graph->nodes[id];
    const bool rounds = expander->atoms == ZS_ATOMS_WITH_OFFSETS && zs_op_has(node.op, SVNA_ROUNDS);
    const bool arithmetic = zs_op_is_arithmetic(node.op) || node.op == ZS_OP_RCP;
    if (!arithmetic && !rounds && expander->atoms == ZS_ATOMS_WITH_OFFSETS) return NULL;
    const zs_expansion *x[3], zero = {0};
    for (int k = 0; k < 3; k++)
        if (!(x[k] = expand(expander, node.in[k], depth + 1))) return NULL;
    if (rounds) return with_offset(expander, x[0], id);
    zs_expansion *z = NULL;
    if (node.op == ZS_OP_NEG) z = sum(expander, &zero, x[0], -1);
    if (zs_node_is_sum(&node)) z = sum(expander, x[0], x[1], node.op == ZS_OP_ADD ? 1 : -1);
    if (node.op == ZS_OP_MUL || node.op == ZS_OP_SQR || node.op == ZS_OP_DIV)
        z = product(expander, x[0], x[1], node.op == ZS_OP_DIV ? -1 : 1);
    if (node.op == ZS_OP_POWI || node.op == ZS_OP_RCP) z = raised(expander, x[0], zs_node_exponent(&node));
    if (z || expander->atoms == ZS_ATOMS_WITH_OFFSETS) return z;

    zs_node_id operands[3];
    for (int k = 0; k < 3; k++) operands[k] = zs_expansion_node(expander->graph, x[k]);
    const zs_node_id atom = zs_graph_reapply(expander->graph, node.op, operands, node.integer);
    if (atom == ZS_NO_NODE) return NULL;
    z = rational(expander, atom);
    return z ? z : single(expander, atom, 1);
}

static const zs_expansion *expand(zs_expander *expander, zs_node_id id, int depth) {
    zs_graph *graph = expander->graph;
    if (graph->status != ZS_OK) return NULL;
    zs_expansion *z = NULL;
    expander->known = (zs_expansion **)zs_graph_extend_table(graph, (void *)expander->known, &expander->room);
    if (id < expander->room) {
        if (expander->known[id]) return expander->known[id];
        z = rational(expander, id);
        if (!z && graph->nodes[id].kind == ZS_NODE_OPERATION && depth < MOST_DEPTH &&
            expander->work < MOST_WORK)
            z = expand_operation(expander, id, depth);
        expander->known[id] = z = z ? z : single(expander, id, 1);
    }
    if (!z && graph->status == ZS_OK) graph->status = ZS_FAIL_MEMORY();
    return graph->status == ZS_OK ? z : NULL;
}

const zs_expansion *zs_expand(zs_expander *expander, zs_node_id node) {
    return expand(expander, node, 0);
}

void zs_expander_release(zs_expander *expander) {
    for (uint32_t i = 0; i < expander->room; i++) destroy(expander->known[i]);
    free((void *)expander->known);
}

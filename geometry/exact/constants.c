#include "geometry/exact/constants.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "geometry/exact/precise.h"
#include "svna/config.h"

struct zs_constants {
    zs_precise_context context;
    zs_settings settings;
    zs_precise **values; /* for each node; NULL until it has been needed */
    uint32_t room;
    ZS_ARRAY(zs_node_id) waiting;
};

zs_constants *zs_constants_create(const zs_settings *settings, long bits) {
    zs_constants *constants = calloc(1, sizeof *constants);
    if (!constants) return NULL;
    zs_precise_context_init(&constants->context, bits);
    constants->settings = *settings;
    constants->context.on_jumps = settings->on_jumps;
    return constants;
}

void zs_constants_destroy(zs_constants *constants) {
    if (!constants) return;
    for (uint32_t i = 0; i < constants->room; i++) {
        if (constants->values[i]) zs_precise_release(constants->values[i]);
        free(constants->values[i]);
    }
    zs_precise_context_release(&constants->context);
    free((void *)constants->values);
    free(constants->waiting.items);
    free(constants);
}

zs_precise_context *zs_constants_context(zs_constants *constants) {
    return &constants->context;
}

const zs_setting *zs_setting_of(const zs_settings *settings, zs_node_id parameter) {
    for (size_t i = 0; i < settings->count; i++)
        if (settings->items[i].parameter == parameter) return &settings->items[i];
    return NULL;
}

static void apply_node(zs_constants *constants, const zs_graph *graph, const zs_node *node, zs_precise *z) {
    zs_precise *const *values = constants->values;
    const zs_precise *const operands[3] = {values[node->in[0]], values[node->in[1]], values[node->in[2]]};
    zs_precise_apply(&constants->context, z, graph, node->op, operands, node->integer);
}

/* The first operand that has yet to be worked out, or ZS_NO_NODE. */
static zs_node_id missing_operand(const zs_constants *constants, const zs_node *node, const zs_setting *set) {
    const int count = node->kind == ZS_NODE_OPERATION ? 3 : node->kind == ZS_NODE_PARAMETER && !set;
    for (int k = 0; k < count; k++)
        if (!constants->values[node->in[k]]) return node->in[k];
    return ZS_NO_NODE;
}

static zs_status evaluate(zs_constants *constants, const zs_graph *graph, zs_node_id wanted) {
    constants->values =
        (zs_precise **)zs_graph_extend_table(graph, (void *)constants->values, &constants->room);
    if (constants->room < graph->count) return ZS_FAIL_MEMORY();
    constants->waiting.count = 0;
    if (!constants->values[wanted]) ZS_TRY(ZS_PUSH(constants->waiting, wanted));
    while (constants->waiting.count) {
        const zs_node_id id = constants->waiting.items[constants->waiting.count - 1];
        const zs_node *node = &graph->nodes[id];
        const zs_setting *set =
            node->kind == ZS_NODE_PARAMETER ? zs_setting_of(&constants->settings, id) : NULL;
        const zs_node_id missing = missing_operand(constants, node, set);
        if (missing != ZS_NO_NODE) {
            ZS_TRY(ZS_PUSH(constants->waiting, missing));
            continue;
        }
        zs_precise *z = malloc(sizeof *z);
        if (!z) return ZS_FAIL_MEMORY();
        zs_precise_init(z);
        if (set)
            zs_precise_set_enclosure(&constants->context, z, zs_point(set->value));
        else if (node->kind == ZS_NODE_PARAMETER)
            zs_precise_set(&constants->context, z, constants->values[node->in[0]]);
        else if (node->kind == ZS_NODE_OPERATION)
            apply_node(constants, graph, node, z);
        else if (node->text && node->text[0] != ZS_UNKNOWN_MARK)
            zs_precise_set_literal(&constants->context, z, node->text);
        else
            zs_precise_set_enclosure(&constants->context, z, node->value);
        constants->values[id] = z;
        constants->waiting.count--;
    }
    return ZS_OK;
}

const zs_precise *zs_constants_get(zs_constants *constants, const zs_graph *graph, zs_node_id node) {
    return evaluate(constants, graph, node) == ZS_OK ? constants->values[node] : NULL;
}

/* ---- Enclosures. ---- */

/* Whether an enclosure holds a number of at most 32 significant bits, which the constant may well be. */
static bool holds_round_number(zs_enclosure x) {
    int exponent = 0;
    const double leading = frexp(x.hi, &exponent);
    return ldexp(floor(ldexp(leading, 32)), exponent - 32) >= x.lo;
}

static bool needs_high_precision(const zs_node *node, zs_enclosure x) {
    if (node->op == ZS_OP_POW && node->integer == ZS_REAL_ROOT) return true;
    if (x.flags) return !(x.flags & SVNA_NOWHERE_DEFINED);
    const double size = zs_magnitude(x);
    return x.lo < x.hi && (isinf(size) || x.hi - x.lo > 0x1p-40 * size || holds_round_number(x));
}

/* Intersects the two enclosures. A constant that cannot be told from 0 keeps a radius that f32 can hold, so
 * that it does not force the engine to use f64. */
static zs_enclosure narrowed(const zs_node *node, zs_enclosure rough, const zs_precise *precise) {
    zs_enclosure x = zs_precise_enclosure(precise);
    if (x.flags & SVNA_NOWHERE_DEFINED || (node->op == ZS_OP_POW && node->integer == ZS_REAL_ROOT)) return x;
    if (x.lo < 0 && x.hi > 0) x = (zs_enclosure){fmin(x.lo, -0x1p-70), fmax(x.hi, 0x1p-70), x.flags};
    const double lo = fmin(fmax(x.lo, rough.lo), x.hi);
    return (zs_enclosure){lo, fmax(fmin(x.hi, rough.hi), lo), x.flags & rough.flags};
}

/* Encloses an operation on constants, given the enclosures of its operands. *constants is made if it is
 * needed. Sets *undecided if high precision leaves a jump or a domain in doubt. */
static zs_status enclose(zs_constants **constants, const zs_settings *settings, const zs_graph *graph,
                         const zs_node *node, const zs_enclosure operands[3], zs_enclosure *value,
                         bool *undecided) {
    *value = zs_graph_enclose_with_jumps(graph, node->op, operands, node->integer);
    if (!needs_high_precision(node, *value)) {
        value->flags &= ~SVNA_MAYBE_JUMPS;
        return ZS_OK;
    }
    if (!*constants && !(*constants = zs_constants_create(settings, ZS_CONSTANT_BITS)))
        return ZS_FAIL_MEMORY();
    for (int k = 0; k < 3; k++) ZS_TRY(evaluate(*constants, graph, node->in[k]));
    zs_precise z;
    zs_precise_init(&z);
    (*constants)->context.undecided = false;
    apply_node(*constants, graph, node, &z);
    *undecided |= (*constants)->context.undecided;
    *value = narrowed(node, *value, &z);
    zs_precise_release(&z);
    return ZS_OK;
}

zs_status zs_constant_fold(zs_graph *graph, zs_node *node) {
    const zs_node *nodes = graph->nodes;
    const zs_enclosure operands[3] = {nodes[node->in[0]].value, nodes[node->in[1]].value,
                                      nodes[node->in[2]].value};
    return enclose(&graph->constants, &(zs_settings){0}, graph, node, operands, &node->value,
                   &node->undecided);
}

const zs_precise *zs_constant_precise(zs_graph *graph, zs_node_id constant) {
    if (graph->status != ZS_OK) return NULL;
    if (!graph->constants) graph->constants = zs_constants_create(&(zs_settings){0}, ZS_CONSTANT_BITS);
    graph->status = graph->constants ? evaluate(graph->constants, graph, constant) : ZS_FAIL_MEMORY();
    return graph->status == ZS_OK ? graph->constants->values[constant] : NULL;
}

zs_enclosure zs_constant_on_jumps(zs_graph *graph, zs_node_id constant) {
    zs_enclosure value = graph->nodes[constant].value;
    if (graph->status == ZS_OK && graph->nodes[constant].undecided)
        graph->status =
            zs_constants_enclose(graph, &(zs_settings){.on_jumps = true}, &constant, 1, &value, NULL);
    return value;
}

/* Any such constant has been narrowed already, since an integer is a round number. */
void zs_constant_mark_near_integer(zs_graph *graph, zs_node_id constant) {
    zs_node *node = &graph->nodes[constant];
    if (node->axes || node->value.lo == node->value.hi || floor(node->value.hi) < node->value.lo) return;
    const zs_precise *x = zs_constant_precise(graph, constant);
    if (!x || x->is_exact) return;
    MPFR_DECL_INIT(whole, 53);
    mpfr_rint_floor(whole, x->hi, MPFR_RNDD);
    node->undecided |= mpfr_greaterequal_p(whole, x->lo) != 0;
}

bool zs_constant_ratio(zs_graph *graph, zs_node_id constant, int32_t *p, int32_t *q) {
    const zs_precise *x = zs_constant_precise(graph, constant);
    if (!x || !x->is_exact || !mpz_fits_sint_p(mpq_numref(x->exact)) ||
        !mpz_fits_sint_p(mpq_denref(x->exact)))
        return false;
    *p = (int32_t)mpz_get_si(mpq_numref(x->exact));
    *q = (int32_t)mpz_get_si(mpq_denref(x->exact));
    return true;
}

static bool depends_on(const zs_node *node, const zs_settings *settings) {
    return (node->has_parameters && settings->count) || (node->undecided && settings->on_jumps);
}

/* values has an entry for each node. */
static zs_status enclose_all(zs_constants **constants, const zs_graph *graph, const zs_settings *settings,
                             zs_node_id last, zs_enclosure *values, bool *undecided) {
    for (zs_node_id id = 0; id <= last; id++) {
        const zs_node *node = &graph->nodes[id];
        values[id] = node->value;
        if (node->axes || !depends_on(node, settings)) continue;
        const zs_setting *set = node->kind == ZS_NODE_PARAMETER ? zs_setting_of(settings, id) : NULL;
        const zs_enclosure operands[3] = {values[node->in[0]], values[node->in[1]], values[node->in[2]]};
        if (node->kind == ZS_NODE_PARAMETER)
            values[id] = set ? zs_point(set->value) : operands[0];
        else if (node->kind == ZS_NODE_OPERATION)
            ZS_TRY(enclose(constants, settings, graph, node, operands, &values[id], undecided));
    }
    return ZS_OK;
}

zs_status zs_constants_enclose(const zs_graph *graph, const zs_settings *settings, const zs_node_id *nodes,
                               size_t count, zs_enclosure *values, bool *undecided) {
    zs_node_id last = 0;
    bool changes = false, unasked = false;
    if (!undecided) undecided = &unasked;
    *undecided = false;
    for (size_t i = 0; i < count; i++) {
        const zs_node *node = &graph->nodes[nodes[i]];
        values[i] = node->value;
        changes |= depends_on(node, settings);
        *undecided |= node->undecided;
        if (nodes[i] > last) last = nodes[i];
    }
    if (!changes) return ZS_OK;
    zs_enclosure *all = calloc((size_t)last + 1, sizeof *all);
    if (!all) return ZS_FAIL_MEMORY();
    zs_constants *constants = NULL;
    const zs_status status = enclose_all(&constants, graph, settings, last, all, undecided);
    for (size_t i = 0; i < count && status == ZS_OK; i++) values[i] = all[nodes[i]];
    zs_constants_destroy(constants);
    free(all);
    return status;
}

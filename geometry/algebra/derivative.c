/* Symbolic differentiation, by the same rules as the automatic differentiation of gradient.inl. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "geometry/algebra/algebra.h"
#include "geometry/graph/copy.h"
#include "svna/config.h"

typedef struct substitution {
    zs_node_id variable, value;
} substitution;

static zs_node_id replace(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    const substitution *s = context;
    (void)graph;
    return old == s->variable ? s->value : rebuilt;
}

zs_node_id zs_graph_substitute(zs_graph *graph, zs_node_id root, zs_node_id variable, zs_node_id value) {
    return zs_graph_rewrite(graph, root, replace, &(substitution){variable, value});
}

/* ---- The primitives that gradient_rules.inl needs. It passes no graph, so that is thread-local. ---- */

static _Thread_local zs_graph *building;

typedef double rule_scalar;

typedef struct jet {
    zs_node_id f, d[3];
    unsigned int symbols;
} jet;

#define NODE_UNARY(code, name)                                                                               \
    SVNA_INLINE zs_node_id node_##name(zs_node_id a) {                                                       \
        return zs_graph_unary(building, code, a);                                                            \
    }
#define NODE_BINARY(code, name)                                                                              \
    SVNA_INLINE zs_node_id node_##name(zs_node_id a, zs_node_id b) {                                         \
        return zs_graph_binary(building, code, a, b);                                                        \
    }
#define NODE_TERNARY(code, name)                                                                             \
    SVNA_INLINE zs_node_id node_##name(zs_node_id a, zs_node_id b, zs_node_id c) {                           \
        return zs_graph_apply(building, code, (zs_node_id[]){a, b, c});                                      \
    }
#define NODE_INTEGER(code, name)                                                                             \
    SVNA_INLINE zs_node_id node_##name(zs_node_id a, int n) {                                                \
        return zs_graph_binary(building, ZS_OP_POW, a, zs_graph_number(building, n));                        \
    }
#define NODE(code, name, shape, ...) NODE_##shape(ZS_OP_##code, name)
SVNA_OPS(NODE)

static unsigned int rule_magnitude(int n) {
    return (unsigned int)llabs(n);
}

static zs_node_id jet_exactly(double a) {
    return zs_graph_number(building, a);
}

static zs_node_id jet_about(double a) {
    return zs_graph_unknown(building, nextafter(a, 0), nextafter(a, INFINITY), 0);
}

static void jet_direction(zs_node_id unit[3], const jet v[3], int count, zs_node_id f) {
    for (int i = 0; i < 3; i++) unit[i] = i < count ? node_div(v[i].f, f) : jet_exactly(0);
}

#define jet_times node_mul
#define jet_over node_div
#define jet_mix node_lerp
#define jet_or_steep(a) (a)
#define jet_beside_zero(x) ((x).f)
/* These belong to operations that are not smooth, and are never called. */
#define jet_of_least(f, x, y) ((void)(y), (x))
#define jet_of_selected(f, c, x, y) ((void)(c), (void)(y), (x))
#define jet_share(a, b) (a)
#define jet_where_defined(extended, f) (f)
#define jet_lowered(f, a) (f)

#define EACH_PARTIAL(k, symbols)                                                                             \
    for (int k = 0; k < 1; k++)                                                                              \
        if (symbols)
#define SV(name) rule_##name
#define GRADIENT jet
#define PART zs_node_id
#define G(name) jet_##name
#define P(name) node_##name
#include "geometry/eval/gradient_rules.inl"

#define SVNA_CALL_DATA(function, a, b, c, integer) (a) /* never smooth */
#define NUMBER jet
#define KIND(name) jet_##name
#include "geometry/eval/apply.inl"

static zs_node_id differentiate(zs_node_id root, zs_node_id variable, const uint8_t *uses, jet *jets) {
    for (zs_node_id id = 0; id <= root && building->status == ZS_OK; id++) {
        const zs_node node = building->nodes[id];
        if (!uses[id]) continue;
        jets[id] = id == variable ? jet_input(id, 0) : jet_constant(id);
        if (id == variable || node.kind != ZS_NODE_OPERATION ||
            !(jets[node.in[0]].symbols | jets[node.in[1]].symbols | jets[node.in[2]].symbols))
            continue;
        if (!zs_op_has(node.op, SVNA_SMOOTH)) return ZS_NO_NODE;
        jet_apply(building, node.op, &jets[node.in[0]], &jets[node.in[1]], &jets[node.in[2]], node.integer,
                  &jets[id]);
    }
    return building->status == ZS_OK ? jets[root].d[0] : ZS_NO_NODE;
}

zs_node_id zs_graph_derivative(zs_graph *graph, zs_node_id root, zs_node_id variable) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    uint8_t *uses = zs_graph_count_uses(graph, root);
    jet *jets = calloc((size_t)root + 1, sizeof *jets);
    if (!uses || !jets) graph->status = ZS_FAIL_MEMORY();
    building = graph;
    const zs_node_id result = graph->status == ZS_OK ? differentiate(root, variable, uses, jets) : ZS_NO_NODE;
    free(uses);
    free(jets);
    return result;
}

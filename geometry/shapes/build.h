/* Helpers for building shapes and other expressions. The macros use the variable `graph`. */
#ifndef ZS_GEOMETRY_SHAPES_BUILD_H
#define ZS_GEOMETRY_SHAPES_BUILD_H

#include "geometry/shapes/shapes.h"

typedef struct zs_shape_call {
    zs_shape_code code;
    const char *signature; /* for messages */
    const zs_value *arguments;
    uint32_t count;
    zs_sense *sense; /* of the result, which a builder may change */
} zs_shape_call;

/* A builder starts with a graph that has not failed, and with arguments that fit its row of the table. */
#define ZS_BUILDER(name) zs_node_id zs_build_##name(zs_graph *graph, const zs_shape_call *call)
#define ZS_DECLARE_BUILDER(name, builder, ...) ZS_BUILDER(builder);
ZS_SHAPES(ZS_DECLARE_BUILDER)
#undef ZS_DECLARE_BUILDER

/* Fails the graph with a message that starts with the call's signature. Returns ZS_NO_NODE. */
zs_node_id zs_shape_refuse(zs_graph *graph, const zs_shape_call *call, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Counts work that the graph's size does not bound. False once the graph has failed, as past the limit. */
bool zs_shape_count_steps(zs_graph *graph, uint32_t steps);

/* Marks a constant, and the parameters in it, as fixed. */
void zs_shape_fix(zs_graph *graph, zs_node_id constant);

/* The order in which nodes are made decides the order of a sum's terms, and so the last bits of a result. C
 * does not say in which order arguments are evaluated, so these macros evaluate them from left to right. No
 * other call may have two arguments that make nodes. */
#define BINARY(op, a, b) ZS_IN_ORDER(__COUNTER__, ZS_OP_##op, a, b)
#define ZS_IN_ORDER(n, op, a, b) ZS_IN_ORDER_NAMED(n, op, a, b)
#define ZS_IN_ORDER_NAMED(n, op, a, b)                                                                       \
    __extension__({                                                                                          \
        const zs_node_id left_##n = (a);                                                                     \
        zs_graph_binary(graph, op, left_##n, (b));                                                           \
    })
#define UNARY(op, a) zs_graph_unary(graph, ZS_OP_##op, a)
#define TERNARY(op, a, b, c)                                                                                 \
    __extension__({                                                                                          \
        const zs_node_id first_ = (a), second_ = (b);                                                        \
        zs_graph_apply(graph, ZS_OP_##op, (zs_node_id[]){first_, second_, (c)});                             \
    })
#define NUMBER(value) zs_graph_number(graph, value)
#define ADD(a, b) BINARY(ADD, a, b)
#define SUB(a, b) BINARY(SUB, a, b)
#define MUL(a, b) BINARY(MUL, a, b)
#define DIV(a, b) BINARY(DIV, a, b)
#define LEAST(a, b) BINARY(MIN, a, b)
#define GREATEST(a, b) BINARY(MAX, a, b)
#define HYPOT(a, b) BINARY(HYPOT, a, b)
#define HALF(a) MUL(a, NUMBER(0.5))
#define NEG(a) UNARY(NEG, a)
#define ABS(a) UNARY(ABS, a)

#define ARGUMENT(index) (call->arguments[index].node)
/* One that may be left out. */
#define ARGUMENT_OR(index, otherwise) ((index) < call->count ? ARGUMENT(index) : NUMBER(otherwise))

enum { AXIS_X, AXIS_Y, AXIS_Z }; /* their nodes */

/* a b, but 0 if either is the number 0, so that a shape does not come to depend on an axis for nothing. */
static inline zs_node_id zs_times(zs_graph *graph, zs_node_id a, zs_node_id b) {
    return zs_graph_is_number(graph, a, 0) ? a : zs_graph_is_number(graph, b, 0) ? b : MUL(a, b);
}

/* a - b, but 0 if they are one constant. */
static inline zs_node_id zs_minus(zs_graph *graph, zs_node_id a, zs_node_id b) {
    return graph->status == ZS_OK && a == b && !graph->nodes[a].axes ? NUMBER(0) : SUB(a, b);
}

static inline zs_node_id zs_shape_dot(zs_graph *graph, const zs_node_id a[3], const zs_node_id b[3]) {
    zs_node_id sum = zs_times(graph, a[0], b[0]);
    for (int k = 1; k < 3; k++) sum = ADD(sum, zs_times(graph, a[k], b[k]));
    return sum;
}

/* Divides vector by its length, which it returns. Refuses the call with that message if the length is a
 * constant that may be 0. */
zs_node_id zs_shape_normalise(zs_graph *graph, const zs_shape_call *call, zs_node_id vector[3],
                              const char *if_zero);

/* How far a coordinate lies beyond a range of that full size about 0; negative within it. */
static inline zs_node_id zs_beyond(zs_graph *graph, zs_node_id coordinate, zs_node_id size) {
    return SUB(ABS(coordinate), HALF(size));
}

#endif

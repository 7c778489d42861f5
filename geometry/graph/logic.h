/* Conditions: comparisons, and what joins them. Formula text, traced callbacks and the shapes all build them
 * here.
 *
 * A condition is a function, which holds where it is defined and negative. So it is also a shape, and `and`,
 * `or` and `not` are the intersection, the union and the complement. An equation holds where it is zero. */
#ifndef ZS_GEOMETRY_GRAPH_LOGIC_H
#define ZS_GEOMETRY_GRAPH_LOGIC_H

#include "geometry/graph/graph.h"

/* How a function is meant to be read, judging by how it was written. */
typedef enum zs_sense {
    ZS_SENSE_NUMBER,
    ZS_SENSE_SHAPE, /* It is made of the library's shapes alone, so it is 0 on no region. */
    ZS_SENSE_SOLID, /* a formula that is used as a shape */
    ZS_SENSE_MIXED, /* arithmetic on a shape or an inequality */
    ZS_SENSE_INEQUALITY,
    ZS_SENSE_EQUATION,
    ZS_SENSE_QUOTE /* It is no function, but text in a formula: see geometry/read/formula/quotes.h. */
} zs_sense;

typedef struct zs_value {
    zs_node_id node;
    zs_sense sense;
} zs_value;

static inline bool zs_sense_is_solid(zs_sense sense) {
    return sense != ZS_SENSE_NUMBER && sense != ZS_SENSE_EQUATION;
}

/* The sense of arithmetic on some values. */
static inline zs_sense zs_sense_of_arithmetic(const zs_value *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (zs_sense_is_solid(operands[i].sense)) return ZS_SENSE_MIXED;
    return ZS_SENSE_NUMBER;
}

/* The sense of a value that is used as a shape. */
static inline zs_sense zs_sense_as_shape(zs_sense sense) {
    return sense == ZS_SENSE_NUMBER || sense == ZS_SENSE_MIXED ? ZS_SENSE_SOLID : sense;
}

/* The sense of a solid that is made of two. */
static inline zs_sense zs_sense_of_solid(zs_sense a, zs_sense b) {
    if (a >= ZS_SENSE_INEQUALITY || b >= ZS_SENSE_INEQUALITY) return ZS_SENSE_INEQUALITY;
    return a == ZS_SENSE_SHAPE && b == ZS_SENSE_SHAPE ? ZS_SENSE_SHAPE : ZS_SENSE_SOLID;
}

typedef enum zs_comparison {
    ZS_LESS,
    ZS_LESS_EQUAL,
    ZS_GREATER,
    ZS_GREATER_EQUAL,
    ZS_EQUAL,
    ZS_UNEQUAL
} zs_comparison;

/* These fail only through the graph's status. */

/* The value is the lesser side minus the greater, or a - b for an equation. */
zs_value zs_logic_compare(zs_graph *graph, zs_comparison comparison, zs_node_id a, zs_node_id b);
zs_value zs_logic_and(zs_graph *graph, zs_value a, zs_value b);
zs_value zs_logic_or(zs_graph *graph, zs_value a, zs_value b);
zs_value zs_logic_not(zs_graph *graph, zs_value a);
/* a where the condition holds, and b everywhere else. */
zs_value zs_logic_select(zs_graph *graph, zs_value condition, zs_value a, zs_value b);

/* zs_graph_apply, with SELECT as above, and with gamma functions that take negative numbers too. */
zs_value zs_value_apply(zs_graph *graph, zs_op op, const zs_value *operands);

/* The lesser of those operands that are defined, blended over the distance k where both are. */
zs_node_id zs_graph_smooth_union(zs_graph *graph, zs_node_id a, zs_node_id b, zs_node_id k);

/* ---- nonstrict.c ---- */

/* The graph holds a <= b as nonstrict(a - b), which is negative where the two are equal. These two functions
 * remove nonstrict, except in the conditions of selections. The first removes it everywhere, and gives the
 * values that users are shown. The second keeps the solid the same, so it removes it only where a = b cannot
 * hold on a region. */
zs_node_id zs_graph_plain_value(zs_graph *graph, zs_node_id root);
zs_node_id zs_graph_solid(zs_graph *graph, zs_node_id root);

#endif

/* The stack of brackets and operators that wait for their right-hand sides, as an expression is read by
 * operator precedence. It is in the heap, so nesting costs no call stack. */
#ifndef ZS_GEOMETRY_READ_FORMULA_PENDING_H
#define ZS_GEOMETRY_READ_FORMULA_PENDING_H

#include "geometry/read/formula/parser.h"

/* Operators, from the loosest to the tightest. A bracket stops every operator outside it. */
typedef enum zs_binding {
    BRACKET,
    GRAPH_OF, /* the '=' of y = c ? a : b */
    CHOICE,
    DISJUNCTION,
    CONJUNCTION,
    NEGATION,
    CHAIN, /* the `and` between the comparisons of a < b < c */
    COMPARISON,
    SUM,
    PRODUCT,
    PREFIX,
    POWER
} zs_binding;

typedef enum zs_bracket {
    GROUP,
    BARS,
    CALL,
    LAST_OPERAND,  /* of its step, as in √(x) and ⌊x⌋ */
    FIRST_OPERAND, /* another bracket must follow, as in \frac{a}{b} */
    THEN           /* from '?' to ':' */
} zs_bracket;

typedef struct zs_pending {
    uint8_t binding, bracket;
    bool base_is_e;         /* of a power */
    bool divides_number;    /* of a quotient: its numerator is a plain number */
    bool hides_shape;       /* of a group: it follows `name`, a value that is called as a shape is */
    zs_step step;           /* emitted when it is complete; a call counts its arguments here */
    zs_place place;         /* of the bracket or the operator */
    zs_place name;          /* of a called function */
    zs_place decimal_comma; /* the start of a "0,5" among a call's arguments, or ZS_NOWHERE */
    uint32_t innermost;     /* 1 more than the index of the last bracket up to here, or 0 */
    zs_node_id exponent;    /* the 2 of sin^2(x), or ZS_NO_NODE */
} zs_pending;

static inline zs_pending *top(const zs_parser *parser) {
    return parser->pending.count ? &parser->pending.items[parser->pending.count - 1] : NULL;
}

static inline zs_step operation(zs_op op) {
    return (zs_step){ZS_STEP_OPERATION, op, (uint32_t)zs_op_operands(op)};
}

static inline zs_pending bracket_of(zs_bracket kind, zs_step step) {
    return (zs_pending){
        .bracket = (uint8_t)kind, .step = step, .decimal_comma = ZS_NOWHERE, .exponent = ZS_NO_NODE};
}

/* The innermost open bracket, or NULL. */
const zs_pending *zs_pending_bracket(const zs_parser *parser);
zs_status zs_pending_push(zs_parser *parser, zs_pending item);
/* Pushes what the current token starts, and moves past it. */
zs_status zs_pending_begin(zs_parser *parser, zs_pending item);
/* Completes the waiting operators that bind at least as tightly as loosest. */
zs_status zs_pending_reduce(zs_parser *parser, zs_binding loosest);
/* Emits the step of an item that has left the stack. */
zs_status zs_pending_complete(zs_parser *parser, const zs_pending *item);

/* ---- calls.c ---- */

/* At the name of a function. */
zs_status zs_call_begin(zs_parser *parser, zs_name function);
zs_status zs_call_read_comma(zs_parser *parser);
/* At text in quotes, which must be a whole argument of a function that takes some. */
zs_status zs_call_read_quote(zs_parser *parser);
/* At the closing bracket of a call, or of a group that hides a shape, which has left the stack. */
zs_status zs_call_end(zs_parser *parser, zs_pending call, bool after_value);
/* The shape of the name at that place, or NULL. */
const struct zs_builtin *zs_shape_named(const zs_parser *parser, zs_place name);
/* NULL unless the item is a call of a shape. */
const char *zs_call_signature(const zs_pending *item);

/* ---- conditions.c ---- */

/* Retags the current token if it is a word or a bar that means and, or, not or mod. */
zs_status zs_condition_retag_token(zs_parser *parser, bool after_value);
/* At a relation, `and`, `or`, '?' or ':' that follows a value. */
zs_status zs_condition_read_operator(zs_parser *parser);

#endif

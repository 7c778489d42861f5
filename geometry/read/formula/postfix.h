/* Formula text as postfix code. Running the code builds graph nodes, and expands each call of the text's own
 * functions in place. A function can call only earlier ones, so the work is known before it starts. */
#ifndef ZS_GEOMETRY_READ_FORMULA_POSTFIX_H
#define ZS_GEOMETRY_READ_FORMULA_POSTFIX_H

#include "base/array.h"
#include "geometry/read/formula/quotes.h"

/* How many steps one text may have, and how many it may run with every call expanded. */
#define ZS_MAX_STEPS (1u << 24)

typedef enum zs_step_kind {
    ZS_STEP_NODE,        /* pushes the node `value`, whose zs_sense is `count` */
    ZS_STEP_ARGUMENT,    /* pushes that argument of the running function */
    ZS_STEP_ERROR_PLACE, /* a failure of the next step is reported at the place `value` */
    ZS_STEP_CHAIN,       /* as COMPARISON, and pushes the second operand again, for the next of a < b < c */
    /* These replace the top `count` values with a result. */
    ZS_STEP_OPERATION, /* value is a zs_op */
    ZS_STEP_ROOT,      /* of a degree and a radicand */
    ZS_STEP_LOGARITHM, /* of a base and an operand */
    ZS_STEP_BUILTIN,   /* value is an index into zs_builtins */
    ZS_STEP_CALL,      /* value is an index into the routines */
    ZS_STEP_IF,
    /* The same, and the result is a condition. */
    ZS_STEP_COMPARISON, /* value is a zs_comparison */
    ZS_STEP_AND,
    ZS_STEP_OR,
    ZS_STEP_NOT
} zs_step_kind;

typedef struct zs_step {
    zs_step_kind kind;
    uint32_t value, count;
} zs_step;

/* The body of a function. */
typedef struct zs_routine {
    uint32_t first, end; /* steps */
    uint32_t arity;
    uint32_t work; /* steps with its calls expanded; stops just past ZS_MAX_STEPS */
} zs_routine;

typedef struct zs_call_frame {
    uint32_t next, end; /* steps */
    uint32_t arguments; /* where they start on the stack */
} zs_call_frame;

/* All zero is empty. */
typedef struct zs_postfix {
    ZS_ARRAY(zs_step) steps; /* the routines' steps, then the open code */
    ZS_ARRAY(zs_routine) routines;
    ZS_ARRAY(zs_value) stack;
    ZS_ARRAY(zs_call_frame) callers;
    zs_quotes quotes;
    uint32_t work;        /* steps run so far */
    uint32_t error_place; /* after a failure, 1 more than its place, or 0 if that is not known */
} zs_postfix;

/* The messages of these calls have no place. */

/* Appends to the open code. */
zs_status zs_postfix_append(zs_postfix *program, zs_step step);
/* Makes the open code the next routine. */
zs_status zs_postfix_keep(zs_postfix *program, uint32_t arity);
/* Runs the open code, which must leave one node, and discards it. */
zs_status zs_postfix_run(zs_postfix *program, zs_graph *graph, zs_value *result);
void zs_postfix_release(zs_postfix *program);

#endif

/* The operations of a tape, which are svna's and one more. Shared with the kernels that NVRTC compiles. */
#ifndef ZS_GEOMETRY_GRAPH_OPS_H
#define ZS_GEOMETRY_GRAPH_OPS_H

#include "svna/operations.h"

/* SAMPLE is the graph's field number `integer`, at three grid coordinates: see
 * geometry/data/field/sample.inl. */
#define ZS_OPS(X) SVNA_OPS(X) X(SAMPLE, sample, FIELD, 60)

#define ZS_OP_CODE(code, name, shape, cost) ZS_OP_##code,
typedef enum zs_op { ZS_OPS(ZS_OP_CODE) } zs_op;
#undef ZS_OP_CODE

enum {
    ZS_OPERANDS_UNARY = 1,
    ZS_OPERANDS_INTEGER = 1,
    ZS_OPERANDS_BINARY = 2,
    ZS_OPERANDS_TERNARY = 3,
    ZS_OPERANDS_FIELD = 3
};

/* The operations that most models are made of. Interpreters favour them; no result depends on this. */
#define ZS_OP_IS_COMMON(op)                                                                                  \
    ((op) <= ZS_OP_HYPOT || (op) == ZS_OP_HYPOT3 || (op) == ZS_OP_SMOOTH_MIN || (op) == ZS_OP_SMOOTH_MAX ||  \
     (op) == ZS_OP_EXP || (op) == ZS_OP_LOG || (op) == ZS_OP_LOGADDEXP || (op) == ZS_OP_SIN ||               \
     (op) == ZS_OP_COS || ((op) >= ZS_OP_EXTEND && (op) <= ZS_OP_NONSTRICT))

/* The symbols of a form in AA: the three axes, and the rest for results that are in use at one time. */
#define ZS_AA_SYMBOLS 12

/* An enclosure in f64, with svna's flags. */
typedef struct zs_enclosure {
    double lo, hi;
    unsigned flags;
} zs_enclosure;

/* One step of a tape. out and in number its values or its slots: see zs_tape. */
typedef struct __attribute__((aligned(16))) zs_instruction {
    unsigned char op;
    unsigned char route;     /* of a step: see zs_route */
    unsigned char axes;      /* a bit for each axis that the result depends on */
    unsigned int out, in[3]; /* operands that the operation does not take repeat the first */
    int integer;
    unsigned char in_axes[3];
    /* In AA, what then happens to the result's form, in this order: */
    unsigned char paired;  /* it is a min or max, and in[2] is the other of the two on the same operands */
    unsigned short folded; /* these symbols go into the error term */
    unsigned char fresh;   /* unless this is 0, the error term becomes that symbol */
} zs_instruction;

#endif

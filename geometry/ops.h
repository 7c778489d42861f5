/* The operations, listed once. Shared with the kernels that NVRTC compiles, so it includes nothing. */
#ifndef ZS_GEOMETRY_OPS_H
#define ZS_GEOMETRY_OPS_H

/* X(CODE, name, SHAPE, cost)
 *   name    of the enclosures in svna: interval_name, af1_name, value_name, and for a polynomial form_name
 *   SHAPE   UNARY, BINARY, or INTEGER for one operand and an int
 *   cost    rough instructions for an af1, in tens; it steers how a tape is run, never a result */
#define ZS_POLYNOMIAL_OPS(X)                                                                                 \
    X(NEG, neg, UNARY, 0)                                                                                    \
    X(ADD, add, BINARY, 1)                                                                                   \
    X(SUB, sub, BINARY, 1)                                                                                   \
    X(MUL, mul, BINARY, 3)                                                                                   \
    X(SQR, sqr, UNARY, 2)                                                                                    \
    X(POWI, powi, INTEGER, 8)

#define ZS_OTHER_OPS(X)                                                                                      \
    X(DIV, div, BINARY, 25)                                                                                  \
    X(SQRT, sqrt, UNARY, 14)                                                                                 \
    X(ABS, abs, UNARY, 10)                                                                                   \
    X(MIN, min, BINARY, 12)                                                                                  \
    X(MAX, max, BINARY, 12)                                                                                  \
    X(HYPOT, hypot, BINARY, 22)                                                                              \
    X(EXP, exp, UNARY, 16)                                                                                   \
    X(LOG, log, UNARY, 20)                                                                                   \
    X(SIN, sin, UNARY, 25)                                                                                   \
    X(COS, cos, UNARY, 25)                                                                                   \
    X(POW, pow, BINARY, 60)

#define ZS_OPS(X) ZS_POLYNOMIAL_OPS(X) ZS_OTHER_OPS(X)

#define ZS_OP_CODE(code, name, shape, cost) ZS_OP_##code,
typedef enum zs_op { ZS_OPS(ZS_OP_CODE) } zs_op;
#undef ZS_OP_CODE

/* Calls an operation of each shape: ZS_CALL_##SHAPE(function, a, b, integer). */
#define ZS_CALL_UNARY(function, a, b, integer) function(a)
#define ZS_CALL_BINARY(function, a, b, integer) function(a, b)
#define ZS_CALL_INTEGER(function, a, b, integer) function(a, integer)

/* An enclosure in f64, with svna's flags. */
typedef struct zs_enclosure {
    double lo, hi;
    unsigned flags;
} zs_enclosure;

/* One step of a tape. out, a and b number its values or its slots: see zs_tape. */
typedef struct zs_instruction {
    unsigned char op;
    unsigned char axes, a_axes, b_axes; /* a bit for each axis that the result and each operand depend on */
    unsigned int out, a, b;             /* b = a for one operand */
    int integer;
} zs_instruction;

#endif

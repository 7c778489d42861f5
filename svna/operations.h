/* Every operation, listed once. For each there are value_name, interval_name and af1_name, and for those of
 * the first list form_name too.
 *
 * X(CODE, name, SHAPE, cost, traits)
 *   SHAPE   UNARY, BINARY, TERNARY, or INTEGER for one operand and an int
 *   cost    rough instructions for an af1, in tens
 *   traits  those below that it has, or 0 */
#ifndef SVNA_OPERATIONS_H
#define SVNA_OPERATIONS_H

enum {
    SVNA_COMMON =
        1 << 0, /* Most models are made of these. Interpreters favour them, with the same results. */
    SVNA_SMOOTH =
        1 << 1, /* Its derivative is an exact formula in smooth operations, wherever that is defined. */
    SVNA_POLES = 1 << 2, /* It has poles, at which its interval is flagged with SVNA_MAYBE_JUMPS. */
    SVNA_JUMPS = 1 << 3, /* It has finite jumps, which are flagged in the same way. */
    SVNA_STAIRS =
        1 << 4, /* It is unary, its values are integers, and they change only at multiples of 1/2. */
    SVNA_ROUNDS = 1 << 5,  /* It has stairs, and is always within 1 of its operand. */
    SVNA_NONZERO = 1 << 6, /* It is never 0, although it may underflow. */
    SVNA_CHOICE = 1 << 7,  /* It chooses between branches, so pruning may put an operand in its place. */
    SVNA_FILLS = 1 << 8,   /* It may be defined where an operand is not. */
    SVNA_DATA = 1 << 9     /* It reads data as well as its operands. Only operations outside svna do. */
};

#define SVNA_POLYNOMIAL_OPS(X)                                                                               \
    X(NEG, neg, UNARY, 0, SVNA_COMMON | SVNA_SMOOTH)                                                         \
    X(ADD, add, BINARY, 1, SVNA_COMMON | SVNA_SMOOTH)                                                        \
    X(SUB, sub, BINARY, 1, SVNA_COMMON | SVNA_SMOOTH)                                                        \
    X(MUL, mul, BINARY, 3, SVNA_COMMON | SVNA_SMOOTH)                                                        \
    X(SQR, sqr, UNARY, 2, SVNA_COMMON | SVNA_SMOOTH)                                                         \
    X(POWI, powi, INTEGER, 8, SVNA_COMMON | SVNA_SMOOTH | SVNA_POLES)

#define SVNA_ALGEBRAIC_OPS(X)                                                                                \
    X(DIV, div, BINARY, 25, SVNA_COMMON | SVNA_SMOOTH | SVNA_POLES)                                          \
    X(SQRT, sqrt, UNARY, 14, SVNA_COMMON | SVNA_SMOOTH)                                                      \
    X(ABS, abs, UNARY, 10, SVNA_COMMON)                                                                      \
    X(MIN, min, BINARY, 12, SVNA_COMMON | SVNA_CHOICE)                                                       \
    X(MAX, max, BINARY, 12, SVNA_COMMON | SVNA_CHOICE)                                                       \
    X(HYPOT, hypot, BINARY, 22, SVNA_COMMON | SVNA_SMOOTH)

/* Functions that are made of pieces, or of other functions. */
#define SVNA_PIECEWISE_OPS(X)                                                                                \
    X(RCP, rcp, UNARY, 15, SVNA_SMOOTH | SVNA_POLES | SVNA_NONZERO)                                          \
    X(FMA, fma, TERNARY, 7, SVNA_SMOOTH)                                                                     \
    X(SIGN, sign, UNARY, 4, SVNA_JUMPS | SVNA_STAIRS)                                                        \
    X(POSITIVE_PART, positive_part, UNARY, 10, SVNA_CHOICE)                                                  \
    X(CLAMP, clamp, TERNARY, 24, 0)                                                                          \
    X(HYPOT3, hypot3, TERNARY, 28, SVNA_COMMON | SVNA_SMOOTH)                                                \
    X(RHYPOT, rhypot, BINARY, 37, SVNA_SMOOTH | SVNA_POLES | SVNA_NONZERO)                                   \
    X(RNORM3D, rnorm3d, TERNARY, 43, SVNA_SMOOTH | SVNA_POLES | SVNA_NONZERO)                                \
    X(LERP, lerp, TERNARY, 35, SVNA_SMOOTH)                                                                  \
    X(SMOOTHSTEP, smoothstep, TERNARY, 60, SVNA_JUMPS)                                                       \
    X(SMOOTH_MIN, smooth_min, TERNARY, 35, SVNA_COMMON | SVNA_CHOICE)                                        \
    X(SMOOTH_MAX, smooth_max, TERNARY, 35, SVNA_COMMON | SVNA_CHOICE)                                        \
    X(FLOOR, floor, UNARY, 8, SVNA_JUMPS | SVNA_STAIRS | SVNA_ROUNDS)                                        \
    X(CEIL, ceil, UNARY, 8, SVNA_JUMPS | SVNA_STAIRS | SVNA_ROUNDS)                                          \
    X(TRUNC, trunc, UNARY, 8, SVNA_JUMPS | SVNA_STAIRS | SVNA_ROUNDS)                                        \
    X(ROUND, round, UNARY, 8, SVNA_JUMPS | SVNA_STAIRS | SVNA_ROUNDS)                                        \
    X(RINT, rint, UNARY, 8, SVNA_JUMPS | SVNA_STAIRS | SVNA_ROUNDS)                                          \
    X(FRACT, fract, UNARY, 9, SVNA_JUMPS)                                                                    \
    X(FMOD, fmod, BINARY, 30, SVNA_JUMPS)                                                                    \
    X(MOD, mod, BINARY, 30, SVNA_JUMPS)                                                                      \
    X(REMAINDER, remainder, BINARY, 32, SVNA_JUMPS)

/* What conditions are made of. */
#define SVNA_CHOICE_OPS(X)                                                                                   \
    X(SELECT, select, TERNARY, 14, SVNA_JUMPS | SVNA_CHOICE | SVNA_FILLS)                                    \
    X(EXTEND, extend, UNARY, 2, SVNA_COMMON | SVNA_JUMPS | SVNA_FILLS)                                       \
    X(MIN_DEFINED, min_defined, BINARY, 15, SVNA_COMMON | SVNA_JUMPS | SVNA_CHOICE | SVNA_FILLS)             \
    X(NONSTRICT, nonstrict, UNARY, 3, SVNA_COMMON | SVNA_JUMPS)

/* Exponentials, logarithms, powers and the hyperbolic functions. */
#define SVNA_EXPONENTIAL_OPS(X)                                                                              \
    X(EXP, exp, UNARY, 16, SVNA_COMMON | SVNA_SMOOTH | SVNA_NONZERO)                                         \
    X(LOG, log, UNARY, 20, SVNA_COMMON | SVNA_SMOOTH)                                                        \
    X(EXP2, exp2, UNARY, 18, SVNA_SMOOTH | SVNA_NONZERO)                                                     \
    X(EXP10, exp10, UNARY, 20, SVNA_SMOOTH | SVNA_NONZERO)                                                   \
    X(EXPM1, expm1, UNARY, 26, SVNA_SMOOTH)                                                                  \
    X(LOG2, log2, UNARY, 32, SVNA_SMOOTH)                                                                    \
    X(LOG10, log10, UNARY, 32, SVNA_SMOOTH)                                                                  \
    X(LOG1P, log1p, UNARY, 32, SVNA_SMOOTH)                                                                  \
    X(LOGADDEXP, logaddexp, BINARY, 45, SVNA_COMMON | SVNA_SMOOTH)                                           \
    X(SINH, sinh, UNARY, 36, SVNA_SMOOTH)                                                                    \
    X(COSH, cosh, UNARY, 34, SVNA_SMOOTH | SVNA_NONZERO)                                                     \
    X(TANH, tanh, UNARY, 34, SVNA_SMOOTH)                                                                    \
    X(ASINH, asinh, UNARY, 46, SVNA_SMOOTH)                                                                  \
    X(ACOSH, acosh, UNARY, 46, SVNA_SMOOTH)                                                                  \
    X(ATANH, atanh, UNARY, 40, SVNA_SMOOTH)                                                                  \
    X(RSQRT, rsqrt, UNARY, 20, SVNA_SMOOTH | SVNA_POLES | SVNA_NONZERO)                                      \
    X(CBRT, cbrt, UNARY, 32, SVNA_SMOOTH)                                                                    \
    X(RCBRT, rcbrt, UNARY, 34, SVNA_SMOOTH | SVNA_POLES | SVNA_NONZERO)                                      \
    X(POW, pow, BINARY, 90, SVNA_SMOOTH | SVNA_POLES | SVNA_JUMPS)

/* Circular functions and their inverses. */
#define SVNA_CIRCULAR_OPS(X)                                                                                 \
    X(SIN, sin, UNARY, 25, SVNA_COMMON | SVNA_SMOOTH)                                                        \
    X(COS, cos, UNARY, 25, SVNA_COMMON | SVNA_SMOOTH)                                                        \
    X(TAN, tan, UNARY, 30, SVNA_SMOOTH | SVNA_POLES)                                                         \
    X(COT, cot, UNARY, 30, SVNA_SMOOTH | SVNA_POLES)                                                         \
    X(SINPI, sinpi, UNARY, 25, SVNA_SMOOTH)                                                                  \
    X(COSPI, cospi, UNARY, 25, SVNA_SMOOTH)                                                                  \
    X(ASIN, asin, UNARY, 28, SVNA_SMOOTH)                                                                    \
    X(ACOS, acos, UNARY, 28, SVNA_SMOOTH)                                                                    \
    X(ATAN, atan, UNARY, 25, SVNA_SMOOTH)                                                                    \
    X(ATAN2, atan2, BINARY, 45, SVNA_SMOOTH | SVNA_JUMPS)

/* The error function, the gamma function and any others. In double words they have the precision of one. */
#define SVNA_SPECIAL_OPS(X)                                                                                  \
    X(ERF, erf, UNARY, 35, SVNA_SMOOTH)                                                                      \
    X(ERFC, erfc, UNARY, 32, SVNA_SMOOTH | SVNA_NONZERO)                                                     \
    X(NORMCDF, normcdf, UNARY, 32, SVNA_SMOOTH | SVNA_NONZERO)                                               \
    X(TGAMMA, tgamma, UNARY, 55, SVNA_POLES | SVNA_NONZERO)                                                  \
    X(LGAMMA, lgamma, UNARY, 45, SVNA_POLES)

#define SVNA_OTHER_OPS(X)                                                                                    \
    SVNA_ALGEBRAIC_OPS(X)                                                                                    \
    SVNA_PIECEWISE_OPS(X) SVNA_CHOICE_OPS(X) SVNA_EXPONENTIAL_OPS(X) SVNA_CIRCULAR_OPS(X) SVNA_SPECIAL_OPS(X)
#define SVNA_OPS(X) SVNA_POLYNOMIAL_OPS(X) SVNA_OTHER_OPS(X)

/* Calls an operation of any shape: SVNA_CALL_##SHAPE(function, a, b, c, integer). */
#define SVNA_CALL_UNARY(function, a, b, c, integer) function(a)
#define SVNA_CALL_BINARY(function, a, b, c, integer) function(a, b)
#define SVNA_CALL_TERNARY(function, a, b, c, integer) function(a, b, c)
#define SVNA_CALL_INTEGER(function, a, b, c, integer) function(a, integer)

#endif

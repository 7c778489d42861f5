/* Every operation, listed once. For each there are value_name, interval_name and af1_name, and for those of
 * the first list form_name too.
 *
 * X(CODE, name, SHAPE, cost)
 *   SHAPE   UNARY, BINARY, TERNARY, or INTEGER for one operand and an int
 *   cost    rough instructions for an af1, in tens */
#ifndef SVNA_OPERATIONS_H
#define SVNA_OPERATIONS_H

#define SVNA_POLYNOMIAL_OPS(X)                                                                               \
    X(NEG, neg, UNARY, 0)                                                                                    \
    X(ADD, add, BINARY, 1)                                                                                   \
    X(SUB, sub, BINARY, 1)                                                                                   \
    X(MUL, mul, BINARY, 3)                                                                                   \
    X(SQR, sqr, UNARY, 2)                                                                                    \
    X(POWI, powi, INTEGER, 8)

#define SVNA_ALGEBRAIC_OPS(X)                                                                                \
    X(DIV, div, BINARY, 25)                                                                                  \
    X(SQRT, sqrt, UNARY, 14)                                                                                 \
    X(ABS, abs, UNARY, 10)                                                                                   \
    X(MIN, min, BINARY, 12)                                                                                  \
    X(MAX, max, BINARY, 12)                                                                                  \
    X(HYPOT, hypot, BINARY, 22)

/* Functions that are made of pieces, or of other functions. */
#define SVNA_PIECEWISE_OPS(X)                                                                                \
    X(RCP, rcp, UNARY, 15)                                                                                   \
    X(FMA, fma, TERNARY, 7)                                                                                  \
    X(SIGN, sign, UNARY, 4)                                                                                  \
    X(POSITIVE_PART, positive_part, UNARY, 10)                                                               \
    X(CLAMP, clamp, TERNARY, 24)                                                                             \
    X(HYPOT3, hypot3, TERNARY, 28)                                                                           \
    X(RHYPOT, rhypot, BINARY, 37)                                                                            \
    X(RNORM3D, rnorm3d, TERNARY, 43)                                                                         \
    X(LERP, lerp, TERNARY, 35)                                                                               \
    X(SMOOTHSTEP, smoothstep, TERNARY, 60)                                                                   \
    X(SMOOTH_MIN, smooth_min, TERNARY, 35)                                                                   \
    X(SMOOTH_MAX, smooth_max, TERNARY, 35)                                                                   \
    X(FLOOR, floor, UNARY, 8)                                                                                \
    X(CEIL, ceil, UNARY, 8)                                                                                  \
    X(TRUNC, trunc, UNARY, 8)                                                                                \
    X(ROUND, round, UNARY, 8)                                                                                \
    X(RINT, rint, UNARY, 8)                                                                                  \
    X(FRACT, fract, UNARY, 9)                                                                                \
    X(FMOD, fmod, BINARY, 30)                                                                                \
    X(MOD, mod, BINARY, 30)                                                                                  \
    X(REMAINDER, remainder, BINARY, 32)

/* What conditions are made of. */
#define SVNA_CHOICE_OPS(X)                                                                                   \
    X(SELECT, select, TERNARY, 14)                                                                           \
    X(EXTEND, extend, UNARY, 2)                                                                              \
    X(MIN_DEFINED, min_defined, BINARY, 15)                                                                  \
    X(NONSTRICT, nonstrict, UNARY, 3)

/* Exponentials, logarithms, powers and the hyperbolic functions. */
#define SVNA_EXPONENTIAL_OPS(X)                                                                              \
    X(EXP, exp, UNARY, 16)                                                                                   \
    X(LOG, log, UNARY, 20)                                                                                   \
    X(EXP2, exp2, UNARY, 18)                                                                                 \
    X(EXP10, exp10, UNARY, 20)                                                                               \
    X(EXPM1, expm1, UNARY, 26)                                                                               \
    X(LOG2, log2, UNARY, 32)                                                                                 \
    X(LOG10, log10, UNARY, 32)                                                                               \
    X(LOG1P, log1p, UNARY, 32)                                                                               \
    X(LOGADDEXP, logaddexp, BINARY, 45)                                                                      \
    X(SINH, sinh, UNARY, 36)                                                                                 \
    X(COSH, cosh, UNARY, 34)                                                                                 \
    X(TANH, tanh, UNARY, 34)                                                                                 \
    X(ASINH, asinh, UNARY, 46)                                                                               \
    X(ACOSH, acosh, UNARY, 46)                                                                               \
    X(ATANH, atanh, UNARY, 40)                                                                               \
    X(RSQRT, rsqrt, UNARY, 20)                                                                               \
    X(CBRT, cbrt, UNARY, 32)                                                                                 \
    X(RCBRT, rcbrt, UNARY, 34)                                                                               \
    X(POW, pow, BINARY, 90)

/* Circular functions and their inverses. */
#define SVNA_CIRCULAR_OPS(X)                                                                                 \
    X(SIN, sin, UNARY, 25)                                                                                   \
    X(COS, cos, UNARY, 25)                                                                                   \
    X(TAN, tan, UNARY, 30)                                                                                   \
    X(COT, cot, UNARY, 30)                                                                                   \
    X(SINPI, sinpi, UNARY, 25)                                                                               \
    X(COSPI, cospi, UNARY, 25)                                                                               \
    X(ASIN, asin, UNARY, 28)                                                                                 \
    X(ACOS, acos, UNARY, 28)                                                                                 \
    X(ATAN, atan, UNARY, 25)                                                                                 \
    X(ATAN2, atan2, BINARY, 45)

/* The error function, the gamma function and their kin. */
#define SVNA_SPECIAL_OPS(X)                                                                                  \
    X(ERF, erf, UNARY, 35)                                                                                   \
    X(ERFC, erfc, UNARY, 32)                                                                                 \
    X(NORMCDF, normcdf, UNARY, 32)                                                                           \
    X(TGAMMA, tgamma, UNARY, 55)                                                                             \
    X(LGAMMA, lgamma, UNARY, 45)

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

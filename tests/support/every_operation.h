/* A formula that has every operation. */
#ifndef ZS_TESTS_SUPPORT_EVERY_OPERATION_H
#define ZS_TESTS_SUPPORT_EVERY_OPERATION_H

#include "svna/operations.h"

/* They are in one sum, on operands that cross its domain's edges only here and there. */
static inline const char *every_operation(void) {
#define UNARY "(0.45+0.1*x*y)"
#define BINARY "(x+0.1*z, y+3)"
#define TERNARY "(x, y+3, z*z)"
#define TERM(code, name, shape, ...) "+0.03*" #name shape
    return "max(min(-x, y/z), abs(x)^y - 2) - hypot(x^3, y^-2) * sqrt(exp(x) + 1) + min(x, z) * max(x, z) + "
           "acosh(x+2.2)" SVNA_PIECEWISE_OPS(TERM) SVNA_CIRCULAR_OPS(TERM) SVNA_SPECIAL_OPS(
               TERM) "+0.01*(exp2(x)+exp10(y)+expm1(z)+log(x+2)+log2(y+2)+log10(z+2)+log1p("
                     "x)+sinh(y)+cosh(z)+tanh(x)+asinh(y)"
                     "+atanh(z/2)+rsqrt(x+2)+cbrt(y)+rcbrt(z+3)+if(x<=y,z,x)+union(sqrt(x),sqrt(y),z))";
}

#endif

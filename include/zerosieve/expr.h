/* Expressions: what a traced callback computes with. See zs_model_trace.
 *
 * These calls record operations and compute nothing. They mean something only inside the callback, on its
 * thread. A mistake (a NaN, an expression kept from another trace) makes zs_model_trace fail.
 * In C, any operand may be a plain number, which stands for that double exactly. */
#ifndef ZEROSIEVE_EXPR_H
#define ZEROSIEVE_EXPR_H

#include "zerosieve/core.h"

/* A handle. Copy it freely; its fields are private. */
typedef struct zs_expr {
    uint32_t trace, node;
} zs_expr;

ZS_API zs_expr zs_number(double value);
/* The real number pi, not a double near it. */
ZS_API zs_expr zs_pi(void);
/* A number that zs_engine_set_parameter can change later. One name has one default. Copies name. */
ZS_API zs_expr zs_parameter(const char *name, double default_value);

ZS_API zs_expr zs_add(zs_expr a, zs_expr b);
ZS_API zs_expr zs_sub(zs_expr a, zs_expr b);
ZS_API zs_expr zs_mul(zs_expr a, zs_expr b);
ZS_API zs_expr zs_div(zs_expr a, zs_expr b);
/* Defined for a > 0, for a = 0 with b >= 0, and for a < 0 with b an integer. 0^0 is 1. */
ZS_API zs_expr zs_pow(zs_expr a, zs_expr b);
ZS_API zs_expr zs_min(zs_expr a, zs_expr b);
ZS_API zs_expr zs_max(zs_expr a, zs_expr b);
ZS_API zs_expr zs_hypot(zs_expr a, zs_expr b);
ZS_API zs_expr zs_neg(zs_expr a);
ZS_API zs_expr zs_abs(zs_expr a);
ZS_API zs_expr zs_sqr(zs_expr a);
ZS_API zs_expr zs_sqrt(zs_expr a);
ZS_API zs_expr zs_exp(zs_expr a);
ZS_API zs_expr zs_log(zs_expr a);
ZS_API zs_expr zs_sin(zs_expr a);
ZS_API zs_expr zs_cos(zs_expr a);

#ifndef __cplusplus
static inline zs_expr zs_expr_itself(zs_expr a) {
    return a;
}

/* Each operand is written out once, so nested calls expand to text of linear size. */
#ifdef __GNUC__
#define ZS_LIFT(a) ZS_LIFT_NUMBERED(a, __COUNTER__)
#define ZS_LIFT_NUMBERED(a, n) ZS_LIFT_NAMED(a, n)
#define ZS_LIFT_NAMED(a, n)                                                                                  \
    __extension__({                                                                                          \
        __auto_type zs_operand_##n = (a);                                                                    \
        _Generic(zs_operand_##n, zs_expr : zs_expr_itself, default : zs_number)(zs_operand_##n);             \
    })
#else
#define ZS_LIFT(a) _Generic((a), zs_expr : zs_expr_itself, default : zs_number)(a)
#endif

#define zs_add(a, b) zs_add(ZS_LIFT(a), ZS_LIFT(b))
#define zs_sub(a, b) zs_sub(ZS_LIFT(a), ZS_LIFT(b))
#define zs_mul(a, b) zs_mul(ZS_LIFT(a), ZS_LIFT(b))
#define zs_div(a, b) zs_div(ZS_LIFT(a), ZS_LIFT(b))
#define zs_pow(a, b) zs_pow(ZS_LIFT(a), ZS_LIFT(b))
#define zs_min(a, b) zs_min(ZS_LIFT(a), ZS_LIFT(b))
#define zs_max(a, b) zs_max(ZS_LIFT(a), ZS_LIFT(b))
#define zs_hypot(a, b) zs_hypot(ZS_LIFT(a), ZS_LIFT(b))
#define zs_neg(a) zs_neg(ZS_LIFT(a))
#define zs_abs(a) zs_abs(ZS_LIFT(a))
#define zs_sqr(a) zs_sqr(ZS_LIFT(a))
#define zs_sqrt(a) zs_sqrt(ZS_LIFT(a))
#define zs_exp(a) zs_exp(ZS_LIFT(a))
#define zs_log(a) zs_log(ZS_LIFT(a))
#define zs_sin(a) zs_sin(ZS_LIFT(a))
#define zs_cos(a) zs_cos(ZS_LIFT(a))
#endif

#endif

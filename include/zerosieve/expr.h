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
/* The exact value of a constant formula, such as "0.1" or "1/3". */
ZS_API zs_expr zs_constant(const char *text);
/* A number that zs_engine_set_parameter can change later. One name has one default. Copies name. */
ZS_API zs_expr zs_parameter(const char *name, double default_value);
/* The same with any constant as its default, such as zs_constant("1/3"). */
ZS_API zs_expr zs_parameter_of(const char *name, zs_expr default_value);

/* a^b as in formula text: an exponent that is a quotient of integers, and has an odd denominator in lowest
 * terms, takes the real root of a negative base. With any other exponent it is zs_pow. */
ZS_API zs_expr zs_real_pow(zs_expr a, zs_expr b);

/* Conditions, which are also shapes. zs_intersection and zs_union join them, and zs_select chooses by them.
 * A comparison has the value a - b, and is false where that is undefined; zs_not is true there. */
ZS_API zs_expr zs_less(zs_expr a, zs_expr b);
ZS_API zs_expr zs_less_equal(zs_expr a, zs_expr b);
ZS_API zs_expr zs_equal(zs_expr a, zs_expr b);
ZS_API zs_expr zs_not_equal(zs_expr a, zs_expr b); /* its value is -|a - b| */
ZS_API zs_expr zs_not(zs_expr condition);

/* docs/functions.md defines each of these, and says where it is defined. */
ZS_API zs_expr zs_neg(zs_expr a);
ZS_API zs_expr zs_add(zs_expr a, zs_expr b);
ZS_API zs_expr zs_sub(zs_expr a, zs_expr b);
ZS_API zs_expr zs_mul(zs_expr a, zs_expr b);
ZS_API zs_expr zs_sqr(zs_expr a);
ZS_API zs_expr zs_div(zs_expr a, zs_expr b);
ZS_API zs_expr zs_sqrt(zs_expr a);
ZS_API zs_expr zs_abs(zs_expr a);
ZS_API zs_expr zs_min(zs_expr a, zs_expr b);
ZS_API zs_expr zs_max(zs_expr a, zs_expr b);
ZS_API zs_expr zs_hypot(zs_expr a, zs_expr b);
ZS_API zs_expr zs_rcp(zs_expr a);
ZS_API zs_expr zs_fma(zs_expr a, zs_expr b, zs_expr c);
ZS_API zs_expr zs_sign(zs_expr a);
ZS_API zs_expr zs_positive_part(zs_expr a);
ZS_API zs_expr zs_clamp(zs_expr x, zs_expr lo, zs_expr hi);
ZS_API zs_expr zs_hypot3(zs_expr a, zs_expr b, zs_expr c);
ZS_API zs_expr zs_rhypot(zs_expr a, zs_expr b);
ZS_API zs_expr zs_rnorm3d(zs_expr a, zs_expr b, zs_expr c);
ZS_API zs_expr zs_lerp(zs_expr a, zs_expr b, zs_expr t);
ZS_API zs_expr zs_smoothstep(zs_expr edge0, zs_expr edge1, zs_expr x);
ZS_API zs_expr zs_smooth_min(zs_expr a, zs_expr b, zs_expr k);
ZS_API zs_expr zs_smooth_max(zs_expr a, zs_expr b, zs_expr k);
ZS_API zs_expr zs_floor(zs_expr a);
ZS_API zs_expr zs_ceil(zs_expr a);
ZS_API zs_expr zs_trunc(zs_expr a);
ZS_API zs_expr zs_round(zs_expr a);
ZS_API zs_expr zs_rint(zs_expr a);
ZS_API zs_expr zs_fract(zs_expr a);
ZS_API zs_expr zs_fmod(zs_expr a, zs_expr b);
ZS_API zs_expr zs_mod(zs_expr a, zs_expr b);
ZS_API zs_expr zs_remainder(zs_expr a, zs_expr b);
ZS_API zs_expr zs_select(zs_expr a, zs_expr b, zs_expr c);
ZS_API zs_expr zs_extend(zs_expr a);
ZS_API zs_expr zs_min_defined(zs_expr a, zs_expr b);
ZS_API zs_expr zs_nonstrict(zs_expr a);
ZS_API zs_expr zs_exp(zs_expr a);
ZS_API zs_expr zs_log(zs_expr a);
ZS_API zs_expr zs_exp2(zs_expr a);
ZS_API zs_expr zs_exp10(zs_expr a);
ZS_API zs_expr zs_expm1(zs_expr a);
ZS_API zs_expr zs_log2(zs_expr a);
ZS_API zs_expr zs_log10(zs_expr a);
ZS_API zs_expr zs_log1p(zs_expr a);
ZS_API zs_expr zs_logaddexp(zs_expr a, zs_expr b);
ZS_API zs_expr zs_sinh(zs_expr a);
ZS_API zs_expr zs_cosh(zs_expr a);
ZS_API zs_expr zs_tanh(zs_expr a);
ZS_API zs_expr zs_asinh(zs_expr a);
ZS_API zs_expr zs_acosh(zs_expr a);
ZS_API zs_expr zs_atanh(zs_expr a);
ZS_API zs_expr zs_rsqrt(zs_expr a);
ZS_API zs_expr zs_cbrt(zs_expr a);
ZS_API zs_expr zs_rcbrt(zs_expr a);
ZS_API zs_expr zs_pow(zs_expr a, zs_expr b);
ZS_API zs_expr zs_sin(zs_expr a);
ZS_API zs_expr zs_cos(zs_expr a);
ZS_API zs_expr zs_tan(zs_expr a);
ZS_API zs_expr zs_cot(zs_expr a);
ZS_API zs_expr zs_sinpi(zs_expr a);
ZS_API zs_expr zs_cospi(zs_expr a);
ZS_API zs_expr zs_asin(zs_expr a);
ZS_API zs_expr zs_acos(zs_expr a);
ZS_API zs_expr zs_atan(zs_expr a);
ZS_API zs_expr zs_atan2(zs_expr y, zs_expr x);
ZS_API zs_expr zs_erf(zs_expr a);
ZS_API zs_expr zs_erfc(zs_expr a);
ZS_API zs_expr zs_normcdf(zs_expr a);
ZS_API zs_expr zs_tgamma(zs_expr a);
ZS_API zs_expr zs_lgamma(zs_expr a);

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

#define zs_parameter_of(name, default_value) zs_parameter_of(name, ZS_LIFT(default_value))
#define zs_real_pow(a, b) zs_real_pow(ZS_LIFT(a), ZS_LIFT(b))
#define zs_less(a, b) zs_less(ZS_LIFT(a), ZS_LIFT(b))
#define zs_less_equal(a, b) zs_less_equal(ZS_LIFT(a), ZS_LIFT(b))
#define zs_equal(a, b) zs_equal(ZS_LIFT(a), ZS_LIFT(b))
#define zs_not_equal(a, b) zs_not_equal(ZS_LIFT(a), ZS_LIFT(b))
#define zs_not(condition) zs_not(ZS_LIFT(condition))
#define zs_neg(a) zs_neg(ZS_LIFT(a))
#define zs_add(a, b) zs_add(ZS_LIFT(a), ZS_LIFT(b))
#define zs_sub(a, b) zs_sub(ZS_LIFT(a), ZS_LIFT(b))
#define zs_mul(a, b) zs_mul(ZS_LIFT(a), ZS_LIFT(b))
#define zs_sqr(a) zs_sqr(ZS_LIFT(a))
#define zs_div(a, b) zs_div(ZS_LIFT(a), ZS_LIFT(b))
#define zs_sqrt(a) zs_sqrt(ZS_LIFT(a))
#define zs_abs(a) zs_abs(ZS_LIFT(a))
#define zs_min(a, b) zs_min(ZS_LIFT(a), ZS_LIFT(b))
#define zs_max(a, b) zs_max(ZS_LIFT(a), ZS_LIFT(b))
#define zs_hypot(a, b) zs_hypot(ZS_LIFT(a), ZS_LIFT(b))
#define zs_rcp(a) zs_rcp(ZS_LIFT(a))
#define zs_fma(a, b, c) zs_fma(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_sign(a) zs_sign(ZS_LIFT(a))
#define zs_positive_part(a) zs_positive_part(ZS_LIFT(a))
#define zs_clamp(a, b, c) zs_clamp(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_hypot3(a, b, c) zs_hypot3(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_rhypot(a, b) zs_rhypot(ZS_LIFT(a), ZS_LIFT(b))
#define zs_rnorm3d(a, b, c) zs_rnorm3d(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_lerp(a, b, c) zs_lerp(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_smoothstep(a, b, c) zs_smoothstep(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_smooth_min(a, b, c) zs_smooth_min(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_smooth_max(a, b, c) zs_smooth_max(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_floor(a) zs_floor(ZS_LIFT(a))
#define zs_ceil(a) zs_ceil(ZS_LIFT(a))
#define zs_trunc(a) zs_trunc(ZS_LIFT(a))
#define zs_round(a) zs_round(ZS_LIFT(a))
#define zs_rint(a) zs_rint(ZS_LIFT(a))
#define zs_fract(a) zs_fract(ZS_LIFT(a))
#define zs_fmod(a, b) zs_fmod(ZS_LIFT(a), ZS_LIFT(b))
#define zs_mod(a, b) zs_mod(ZS_LIFT(a), ZS_LIFT(b))
#define zs_remainder(a, b) zs_remainder(ZS_LIFT(a), ZS_LIFT(b))
#define zs_select(a, b, c) zs_select(ZS_LIFT(a), ZS_LIFT(b), ZS_LIFT(c))
#define zs_extend(a) zs_extend(ZS_LIFT(a))
#define zs_min_defined(a, b) zs_min_defined(ZS_LIFT(a), ZS_LIFT(b))
#define zs_nonstrict(a) zs_nonstrict(ZS_LIFT(a))
#define zs_exp(a) zs_exp(ZS_LIFT(a))
#define zs_log(a) zs_log(ZS_LIFT(a))
#define zs_exp2(a) zs_exp2(ZS_LIFT(a))
#define zs_exp10(a) zs_exp10(ZS_LIFT(a))
#define zs_expm1(a) zs_expm1(ZS_LIFT(a))
#define zs_log2(a) zs_log2(ZS_LIFT(a))
#define zs_log10(a) zs_log10(ZS_LIFT(a))
#define zs_log1p(a) zs_log1p(ZS_LIFT(a))
#define zs_logaddexp(a, b) zs_logaddexp(ZS_LIFT(a), ZS_LIFT(b))
#define zs_sinh(a) zs_sinh(ZS_LIFT(a))
#define zs_cosh(a) zs_cosh(ZS_LIFT(a))
#define zs_tanh(a) zs_tanh(ZS_LIFT(a))
#define zs_asinh(a) zs_asinh(ZS_LIFT(a))
#define zs_acosh(a) zs_acosh(ZS_LIFT(a))
#define zs_atanh(a) zs_atanh(ZS_LIFT(a))
#define zs_rsqrt(a) zs_rsqrt(ZS_LIFT(a))
#define zs_cbrt(a) zs_cbrt(ZS_LIFT(a))
#define zs_rcbrt(a) zs_rcbrt(ZS_LIFT(a))
#define zs_pow(a, b) zs_pow(ZS_LIFT(a), ZS_LIFT(b))
#define zs_sin(a) zs_sin(ZS_LIFT(a))
#define zs_cos(a) zs_cos(ZS_LIFT(a))
#define zs_tan(a) zs_tan(ZS_LIFT(a))
#define zs_cot(a) zs_cot(ZS_LIFT(a))
#define zs_sinpi(a) zs_sinpi(ZS_LIFT(a))
#define zs_cospi(a) zs_cospi(ZS_LIFT(a))
#define zs_asin(a) zs_asin(ZS_LIFT(a))
#define zs_acos(a) zs_acos(ZS_LIFT(a))
#define zs_atan(a) zs_atan(ZS_LIFT(a))
#define zs_atan2(a, b) zs_atan2(ZS_LIFT(a), ZS_LIFT(b))
#define zs_erf(a) zs_erf(ZS_LIFT(a))
#define zs_erfc(a) zs_erfc(ZS_LIFT(a))
#define zs_normcdf(a) zs_normcdf(ZS_LIFT(a))
#define zs_tgamma(a) zs_tgamma(ZS_LIFT(a))
#define zs_lgamma(a) zs_lgamma(ZS_LIFT(a))
#endif

#endif

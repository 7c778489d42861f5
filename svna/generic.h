/* Type-generic names for C11: svna_add(x, 2.0f), svna_sin(x), svna_certainly_lt(x, 1).
 *
 * Operands are intervals, af1 or AA forms, or numbers, in any order; convert.h says what type results. A
 * number is enclosed, never rounded. Each argument is expanded once and evaluated once, from left to right,
 * which takes gcc's and clang's statement expressions. */
#ifndef SVNA_GENERIC_H
#define SVNA_GENERIC_H

#include "svna/convert.h"

/* Never defined. Operands that do not go together select it, and the call does not compile. */
void svna_unfit_operands(void);

/* clang-format off */
/* A number as an interval, and anything else as it is. */
#define SVNA_LIFT(x) _Generic(x,                                                                             \
    float: svna_enclose_double, double: svna_enclose_double,                                                 \
    _Bool: svna_enclose_signed, char: svna_enclose_signed, signed char: svna_enclose_signed,                 \
    short: svna_enclose_signed, int: svna_enclose_signed, long: svna_enclose_signed,                         \
    long long: svna_enclose_signed, unsigned char: svna_enclose_unsigned,                                    \
    unsigned short: svna_enclose_unsigned, unsigned int: svna_enclose_unsigned,                              \
    unsigned long: svna_enclose_unsigned, unsigned long long: svna_enclose_unsigned,                         \
    svna_f32_interval: svna_f32_interval_from_f32, svna_f64_interval: svna_f64_interval_from_f64,            \
    svna_f32_af1: svna_f32_af1_from_self, svna_f64_af1: svna_f64_af1_from_self,                              \
    svna_f32_aa: svna_f32_aa_from_self, svna_f64_aa: svna_f64_aa_from_self)(x)

#define SVNA_TYPE_BIT(x) _Generic(x,                                                                         \
    svna_f32_interval: SVNA_IS_F32_INTERVAL, svna_f64_interval: SVNA_IS_F64_INTERVAL,                        \
    svna_f32_af1: SVNA_IS_F32_AF1, svna_f64_af1: SVNA_IS_F64_AF1,                                            \
    svna_f32_aa: SVNA_IS_F32_AA, svna_f64_aa: SVNA_IS_F64_AA)

/* svna_TYPE_suffix, for the type with this bit. */
#define SVNA_FUNCTION(bit, suffix) _Generic((char (*)[bit])0,                                                \
    char (*)[SVNA_IS_F32_INTERVAL]: svna_f32_interval##suffix,                                               \
    char (*)[SVNA_IS_F64_INTERVAL]: svna_f64_interval##suffix,                                               \
    char (*)[SVNA_IS_F32_AF1]: svna_f32_af1##suffix, char (*)[SVNA_IS_F64_AF1]: svna_f64_af1##suffix,        \
    char (*)[SVNA_IS_F32_AA]: svna_f32_aa##suffix, char (*)[SVNA_IS_F64_AA]: svna_f64_aa##suffix,            \
    default: svna_unfit_operands)

/* The lifted operand x, as the type with this bit. */
#define SVNA_AS(bit, x) _Generic(x,                                                                          \
    svna_f32_interval: SVNA_FUNCTION(bit, _from_f32), svna_f64_interval: SVNA_FUNCTION(bit, _from_f64),      \
    svna_f32_af1: svna_f32_af1_from_self, svna_f64_af1: svna_f64_af1_from_self,                              \
    svna_f32_aa: svna_f32_aa_from_self, svna_f64_aa: svna_f64_aa_from_self)(x)

/* Names carry a number of their own, so that nested calls do not shadow one another. */
#define SVNA_HOLD(name, x) __auto_type name##_given = (x); __auto_type name = SVNA_LIFT(name##_given)
#define SVNA_NUMBERED(macro, ...) SVNA_NUMBERED_AS(macro, __COUNTER__, __VA_ARGS__)
#define SVNA_NUMBERED_AS(macro, id, ...) macro(id, __VA_ARGS__)

/* The last argument is whatever follows the operands, with its comma, in parentheses. */
#define SVNA_REST(...) __VA_ARGS__
#define SVNA_WITH_1(id, suffix, a, rest) __extension__({                                                     \
    SVNA_HOLD(svna_a##id, a);                                                                                \
    SVNA_FUNCTION(SVNA_TYPE_BIT(svna_a##id), suffix)(svna_a##id SVNA_REST rest); })
#define SVNA_WITH_2(id, suffix, a, b, rest) __extension__({                                                  \
    SVNA_HOLD(svna_a##id, a); SVNA_HOLD(svna_b##id, b);                                                      \
    enum { svna_s##id = SVNA_TYPE_BIT(svna_a##id) | SVNA_TYPE_BIT(svna_b##id),                               \
           svna_t##id = SVNA_COMMON_TYPE(svna_s##id) };                                                      \
    SVNA_FUNCTION(svna_t##id, suffix)(SVNA_AS(svna_t##id, svna_a##id),                                       \
                                      SVNA_AS(svna_t##id, svna_b##id) SVNA_REST rest); })
#define SVNA_WITH_3(id, suffix, a, b, c) __extension__({                                                     \
    SVNA_HOLD(svna_a##id, a); SVNA_HOLD(svna_b##id, b); SVNA_HOLD(svna_c##id, c);                            \
    enum { svna_s##id = SVNA_TYPE_BIT(svna_a##id) | SVNA_TYPE_BIT(svna_b##id) | SVNA_TYPE_BIT(svna_c##id),   \
           svna_t##id = SVNA_COMMON_TYPE(svna_s##id) };                                                      \
    SVNA_FUNCTION(svna_t##id, suffix)(SVNA_AS(svna_t##id, svna_a##id), SVNA_AS(svna_t##id, svna_b##id),      \
                                      SVNA_AS(svna_t##id, svna_c##id)); })
/* clang-format on */

#define SVNA_UNARY(suffix, a) SVNA_NUMBERED(SVNA_WITH_1, suffix, (a), ())
#define SVNA_BINARY(suffix, a, b) SVNA_NUMBERED(SVNA_WITH_2, suffix, (a), (b), ())
#define SVNA_TERNARY(suffix, a, b, c) SVNA_NUMBERED(SVNA_WITH_3, suffix, (a), (b), (c))
#define SVNA_INTEGER(suffix, a, n) SVNA_NUMBERED(SVNA_WITH_1, suffix, (a), (, n))

/* ---- The operations. A macro cannot define a macro, so they are listed again; a test finds any gap. ---- */

#define svna_neg(a) SVNA_UNARY(_neg, a)
#define svna_add(a, b) SVNA_BINARY(_add, a, b)
#define svna_sub(a, b) SVNA_BINARY(_sub, a, b)
#define svna_mul(a, b) SVNA_BINARY(_mul, a, b)
#define svna_sqr(a) SVNA_UNARY(_sqr, a)
#define svna_powi(a, n) SVNA_INTEGER(_powi, a, n)
#define svna_div(a, b) SVNA_BINARY(_div, a, b)
#define svna_sqrt(a) SVNA_UNARY(_sqrt, a)
#define svna_abs(a) SVNA_UNARY(_abs, a)
#define svna_min(a, b) SVNA_BINARY(_min, a, b)
#define svna_max(a, b) SVNA_BINARY(_max, a, b)
#define svna_hypot(a, b) SVNA_BINARY(_hypot, a, b)
#define svna_rcp(a) SVNA_UNARY(_rcp, a)
#define svna_fma(a, b, c) SVNA_TERNARY(_fma, a, b, c)
#define svna_sign(a) SVNA_UNARY(_sign, a)
#define svna_positive_part(a) SVNA_UNARY(_positive_part, a)
#define svna_clamp(a, b, c) SVNA_TERNARY(_clamp, a, b, c)
#define svna_hypot3(a, b, c) SVNA_TERNARY(_hypot3, a, b, c)
#define svna_rhypot(a, b) SVNA_BINARY(_rhypot, a, b)
#define svna_rnorm3d(a, b, c) SVNA_TERNARY(_rnorm3d, a, b, c)
#define svna_lerp(a, b, c) SVNA_TERNARY(_lerp, a, b, c)
#define svna_smoothstep(a, b, c) SVNA_TERNARY(_smoothstep, a, b, c)
#define svna_smooth_min(a, b, c) SVNA_TERNARY(_smooth_min, a, b, c)
#define svna_smooth_max(a, b, c) SVNA_TERNARY(_smooth_max, a, b, c)
#define svna_floor(a) SVNA_UNARY(_floor, a)
#define svna_ceil(a) SVNA_UNARY(_ceil, a)
#define svna_trunc(a) SVNA_UNARY(_trunc, a)
#define svna_round(a) SVNA_UNARY(_round, a)
#define svna_rint(a) SVNA_UNARY(_rint, a)
#define svna_fract(a) SVNA_UNARY(_fract, a)
#define svna_fmod(a, b) SVNA_BINARY(_fmod, a, b)
#define svna_mod(a, b) SVNA_BINARY(_mod, a, b)
#define svna_remainder(a, b) SVNA_BINARY(_remainder, a, b)
#define svna_select(a, b, c) SVNA_TERNARY(_select, a, b, c)
#define svna_extend(a) SVNA_UNARY(_extend, a)
#define svna_min_defined(a, b) SVNA_BINARY(_min_defined, a, b)
#define svna_nonstrict(a) SVNA_UNARY(_nonstrict, a)
#define svna_exp(a) SVNA_UNARY(_exp, a)
#define svna_log(a) SVNA_UNARY(_log, a)
#define svna_exp2(a) SVNA_UNARY(_exp2, a)
#define svna_exp10(a) SVNA_UNARY(_exp10, a)
#define svna_expm1(a) SVNA_UNARY(_expm1, a)
#define svna_log2(a) SVNA_UNARY(_log2, a)
#define svna_log10(a) SVNA_UNARY(_log10, a)
#define svna_log1p(a) SVNA_UNARY(_log1p, a)
#define svna_logaddexp(a, b) SVNA_BINARY(_logaddexp, a, b)
#define svna_sinh(a) SVNA_UNARY(_sinh, a)
#define svna_cosh(a) SVNA_UNARY(_cosh, a)
#define svna_tanh(a) SVNA_UNARY(_tanh, a)
#define svna_asinh(a) SVNA_UNARY(_asinh, a)
#define svna_acosh(a) SVNA_UNARY(_acosh, a)
#define svna_atanh(a) SVNA_UNARY(_atanh, a)
#define svna_rsqrt(a) SVNA_UNARY(_rsqrt, a)
#define svna_cbrt(a) SVNA_UNARY(_cbrt, a)
#define svna_rcbrt(a) SVNA_UNARY(_rcbrt, a)
#define svna_pow(a, b) SVNA_BINARY(_pow, a, b)
#define svna_sin(a) SVNA_UNARY(_sin, a)
#define svna_cos(a) SVNA_UNARY(_cos, a)
#define svna_tan(a) SVNA_UNARY(_tan, a)
#define svna_cot(a) SVNA_UNARY(_cot, a)
#define svna_sinpi(a) SVNA_UNARY(_sinpi, a)
#define svna_cospi(a) SVNA_UNARY(_cospi, a)
#define svna_asin(a) SVNA_UNARY(_asin, a)
#define svna_acos(a) SVNA_UNARY(_acos, a)
#define svna_atan(a) SVNA_UNARY(_atan, a)
#define svna_atan2(a, b) SVNA_BINARY(_atan2, a, b)
#define svna_erf(a) SVNA_UNARY(_erf, a)
#define svna_erfc(a) SVNA_UNARY(_erfc, a)
#define svna_normcdf(a) SVNA_UNARY(_normcdf, a)
#define svna_tgamma(a) SVNA_UNARY(_tgamma, a)
#define svna_lgamma(a) SVNA_UNARY(_lgamma, a)

/* ---- Other names. ---- */

#define svna_fmin(a, b) svna_min(a, b)
#define svna_fmax(a, b) svna_max(a, b)
#define svna_square(a) svna_sqr(a)
#define svna_norm3d(a, b, c) svna_hypot3(a, b, c)

/* ---- Operations with two results. ---- */

#define svna_modf(a, whole) SVNA_NUMBERED(SVNA_WITH_1, _modf, (a), (, whole))
#define svna_remquo(a, b, quotient) SVNA_NUMBERED(SVNA_WITH_2, _remquo, (a), (b), (, quotient))

/* ---- What can be asked. ---- */

#define svna_range(a) SVNA_UNARY(_range, a)
#define svna_is_inside(a) SVNA_UNARY(_is_inside, a)
#define svna_is_outside(a) SVNA_UNARY(_is_outside, a)
#define svna_radius(a) SVNA_UNARY(_radius, a)
#define svna_known_sign(a) SVNA_UNARY(_known_sign, a)
#define svna_is_entire(a) SVNA_UNARY(_is_entire, a)
#define svna_is_empty(a) SVNA_UNARY(_is_empty, a)
#define svna_possibly_zero(a) SVNA_UNARY(_possibly_zero, a)
#define svna_certainly_lt(a, b) SVNA_BINARY(_certainly_lt, a, b)
#define svna_certainly_le(a, b) SVNA_BINARY(_certainly_le, a, b)
#define svna_certainly_gt(a, b) SVNA_BINARY(_certainly_gt, a, b)
#define svna_certainly_ge(a, b) SVNA_BINARY(_certainly_ge, a, b)
#define svna_hull(a, b) SVNA_BINARY(_hull, a, b)
#define svna_intersect(a, b) SVNA_BINARY(_intersect, a, b)
#define svna_subset(a, b) SVNA_BINARY(_subset, a, b)
#define svna_contains(a, number) SVNA_BINARY(_holds, a, number)

#endif

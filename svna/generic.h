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
#define svna_exp(a) SVNA_UNARY(_exp, a)
#define svna_log(a) SVNA_UNARY(_log, a)
#define svna_pow(a, b) SVNA_BINARY(_pow, a, b)
#define svna_sin(a) SVNA_UNARY(_sin, a)
#define svna_cos(a) SVNA_UNARY(_cos, a)

/* ---- Other names. ---- */

#define svna_fmin(a, b) svna_min(a, b)
#define svna_fmax(a, b) svna_max(a, b)
#define svna_square(a) svna_sqr(a)

/* ---- What can be asked. ---- */

#define svna_range(a) SVNA_UNARY(_range, a)
#define svna_is_inside(a) SVNA_UNARY(_is_inside, a)
#define svna_is_outside(a) SVNA_UNARY(_is_outside, a)

#endif

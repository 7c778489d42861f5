/* C++17 operators and overloads on svna's C types, for host and device: svna::sin(x) * 2 - y.
 *
 * Operands are intervals, af1 or AA forms, or numbers, of which one at least is not a number; convert.h says
 * what type results. A number is enclosed, never rounded. */
#ifndef SVNA_SVNA_HPP
#define SVNA_SVNA_HPP

#include "svna/convert.h"

namespace svna {

using counter = svna_counter;
using f32_interval = svna_f32_interval;
using f64_interval = svna_f64_interval;
using f32_af1 = svna_f32_af1;
using f64_af1 = svna_f64_af1;
using f32_aa = svna_f32_aa;
using f64_aa = svna_f64_aa;

namespace detail {

/* Only these types have a bit, so the templates below pass over all others. That of a number is zero. */
template <class T> struct operand {};

#define SVNA_OPERAND(type, its_bit, value)                                                                   \
    template <> struct operand<type> {                                                                       \
        enum { bit = its_bit };                                                                              \
    };                                                                                                       \
    SVNA_INLINE auto lift(type x) {                                                                          \
        return value;                                                                                        \
    }
SVNA_OPERAND(f32_interval, SVNA_IS_F32_INTERVAL, x)
SVNA_OPERAND(f64_interval, SVNA_IS_F64_INTERVAL, x)
SVNA_OPERAND(f32_af1, SVNA_IS_F32_AF1, x)
SVNA_OPERAND(f64_af1, SVNA_IS_F64_AF1, x)
SVNA_OPERAND(f32_aa, SVNA_IS_F32_AA, x)
SVNA_OPERAND(f64_aa, SVNA_IS_F64_AA, x)
SVNA_OPERAND(float, 0, svna_enclose_double((double)x))
SVNA_OPERAND(double, 0, svna_enclose_double(x))
SVNA_OPERAND(short, 0, svna_enclose_signed(x))
SVNA_OPERAND(int, 0, svna_enclose_signed(x))
SVNA_OPERAND(long, 0, svna_enclose_signed(x))
SVNA_OPERAND(long long, 0, svna_enclose_signed(x))
SVNA_OPERAND(unsigned short, 0, svna_enclose_unsigned(x))
SVNA_OPERAND(unsigned int, 0, svna_enclose_unsigned(x))
SVNA_OPERAND(unsigned long, 0, svna_enclose_unsigned(x))
SVNA_OPERAND(unsigned long long, 0, svna_enclose_unsigned(x))
#undef SVNA_OPERAND

/* The bit of the result's type, if the operands have one. */
template <int bits, int one = SVNA_COMMON_TYPE(bits), bool = bits != 0 && (one & (one - 1)) == 0>
struct common {};
template <int bits, int one> struct common<bits, one, true> {
    enum { bit = one };
};

/* Returns svna_TYPE_suffix(...), for the type whose bit is t. */
#define SVNA_RETURN_FORM(suffix, ...)                                                                        \
    if constexpr (t == SVNA_IS_F32_AF1)                                                                      \
        return svna_f32_af1##suffix(__VA_ARGS__);                                                            \
    else if constexpr (t == SVNA_IS_F64_AF1)                                                                 \
        return svna_f64_af1##suffix(__VA_ARGS__);                                                            \
    else if constexpr (t == SVNA_IS_F32_AA)                                                                  \
        return svna_f32_aa##suffix(__VA_ARGS__);                                                             \
    else                                                                                                     \
        return svna_f64_aa##suffix(__VA_ARGS__)
#define SVNA_RETURN(suffix, ...)                                                                             \
    if constexpr (t == SVNA_IS_F32_INTERVAL)                                                                 \
        return svna_f32_interval##suffix(__VA_ARGS__);                                                       \
    else if constexpr (t == SVNA_IS_F64_INTERVAL)                                                            \
        return svna_f64_interval##suffix(__VA_ARGS__);                                                       \
    else                                                                                                     \
        SVNA_RETURN_FORM(suffix, __VA_ARGS__)

/* x as the type whose bit is t. */
template <int t, class T> SVNA_INLINE auto as(T x) {
    if constexpr (int(operand<T>::bit) == t) {
        return x;
    } else if constexpr (int(operand<T>::bit) == SVNA_IS_F32_INTERVAL) {
        SVNA_RETURN(_from_f32, x);
    } else {
        SVNA_RETURN(_from_f64, lift(x));
    }
}

} // namespace detail

#define SVNA_BIT(T) int(svna::detail::operand<T>::bit)
#define SVNA_OF_1 template <class A, int t = svna::detail::common<SVNA_BIT(A)>::bit> SVNA_INLINE
#define SVNA_OF_2                                                                                            \
    template <class A, class B, int t = svna::detail::common<SVNA_BIT(A) | SVNA_BIT(B)>::bit> SVNA_INLINE
#define SVNA_OF_3                                                                                            \
    template <class A, class B, class C,                                                                     \
              int t = svna::detail::common<SVNA_BIT(A) | SVNA_BIT(B) | SVNA_BIT(C)>::bit>                    \
    SVNA_INLINE

#define SVNA_OVERLOAD_UNARY(name, suffix)                                                                    \
    SVNA_OF_1 auto name(A a) {                                                                               \
        SVNA_RETURN(suffix, a);                                                                              \
    }
#define SVNA_OVERLOAD_BINARY(name, suffix)                                                                   \
    SVNA_OF_2 auto name(A a, B b) {                                                                          \
        SVNA_RETURN(suffix, detail::as<t>(a), detail::as<t>(b));                                             \
    }
#define SVNA_OVERLOAD_TERNARY(name, suffix)                                                                  \
    SVNA_OF_3 auto name(A a, B b, C c) {                                                                     \
        SVNA_RETURN(suffix, detail::as<t>(a), detail::as<t>(b), detail::as<t>(c));                           \
    }
#define SVNA_OVERLOAD_INTEGER(name, suffix)                                                                  \
    SVNA_OF_1 auto name(A a, int n) {                                                                        \
        SVNA_RETURN(suffix, a, n);                                                                           \
    }
#define SVNA_OVERLOAD(CODE, name, SHAPE, cost) SVNA_OVERLOAD_##SHAPE(name, _##name)
SVNA_OPS(SVNA_OVERLOAD)

SVNA_OVERLOAD_BINARY(fmin, _min)
SVNA_OVERLOAD_BINARY(fmax, _max)
SVNA_OVERLOAD_UNARY(square, _sqr)
SVNA_OVERLOAD_TERNARY(norm3d, _hypot3)

SVNA_OF_1 A modf(A a, A *whole) {
    SVNA_RETURN(_modf, a, whole);
}

template <class A, class B, class Interval, int t = detail::common<SVNA_BIT(A) | SVNA_BIT(B)>::bit>
SVNA_INLINE auto remquo(A a, B b, Interval *quotient) {
    SVNA_RETURN(_remquo, detail::as<t>(a), detail::as<t>(b), quotient);
}

SVNA_OVERLOAD_UNARY(range, _range)
SVNA_OVERLOAD_UNARY(is_inside, _is_inside)
SVNA_OVERLOAD_UNARY(is_outside, _is_outside)
SVNA_OVERLOAD_UNARY(radius, _radius)
SVNA_OVERLOAD_UNARY(known_sign, _known_sign)
SVNA_OVERLOAD_UNARY(is_entire, _is_entire)
SVNA_OVERLOAD_UNARY(is_empty, _is_empty)
SVNA_OVERLOAD_UNARY(possibly_zero, _possibly_zero)
SVNA_OVERLOAD_BINARY(certainly_lt, _certainly_lt)
SVNA_OVERLOAD_BINARY(certainly_le, _certainly_le)
SVNA_OVERLOAD_BINARY(certainly_gt, _certainly_gt)
SVNA_OVERLOAD_BINARY(certainly_ge, _certainly_ge)
SVNA_OVERLOAD_BINARY(hull, _hull)
SVNA_OVERLOAD_BINARY(intersect, _intersect)
SVNA_OVERLOAD_BINARY(subset, _subset)
SVNA_OVERLOAD_BINARY(contains, _holds)

} // namespace svna

/* The types are global, so their operators are too. */
SVNA_OF_1 A operator+(A a) {
    return a;
}

SVNA_OF_1 A operator-(A a) {
    return svna::neg(a);
}

#define SVNA_OPERATOR(sign, assigning, name)                                                                 \
    SVNA_OF_2 auto operator sign(A a, B b) {                                                                 \
        return svna::name(a, b);                                                                             \
    }                                                                                                        \
    SVNA_OF_2 A &operator assigning(A &a, B b) {                                                             \
        return a = svna::name(a, b);                                                                         \
    }
SVNA_OPERATOR(+, +=, add)
SVNA_OPERATOR(-, -=, sub)
SVNA_OPERATOR(*, *=, mul)
SVNA_OPERATOR(/, /=, div)

#undef SVNA_RETURN_FORM
#undef SVNA_RETURN
#undef SVNA_BIT
#undef SVNA_OF_1
#undef SVNA_OF_2
#undef SVNA_OF_3
#undef SVNA_OVERLOAD_UNARY
#undef SVNA_OVERLOAD_BINARY
#undef SVNA_OVERLOAD_TERNARY
#undef SVNA_OVERLOAD_INTEGER
#undef SVNA_OVERLOAD
#undef SVNA_OPERATOR

#endif

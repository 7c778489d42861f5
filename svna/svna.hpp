/* C++17 operators and overloads on svna's C types, for host and device: sin(x) * 2 - y.
 *
 * Operands are intervals, af1 or AA forms, or numbers; convert.h says what type results. Beside an interval
 * or a form a number is enclosed, never rounded. On numbers alone the functions of namespace svna
 * approximate, as those of <math.h> do, so that one template serves forms and floats. */
#ifndef SVNA_SVNA_HPP
#define SVNA_SVNA_HPP

#ifndef __CUDACC_RTC__
#include <math.h> /* whose overloads for numbers are chosen before svna's */
#endif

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

/* The type in which numbers are worked on: double if one of them is, or else float if one is. Integers alone
 * have none, and nor has a list with anything but numbers. */
template <class T, int = operand<T>::bit> struct number {};
template <class T> struct number<T, 0> {
    enum { bit = 0 };
};
template <> struct number<float, 0> {
    enum { bit = 1 };
};
template <> struct number<double, 0> {
    enum { bit = 2 };
};
template <int bits> struct real_of {};
template <> struct real_of<1> { using type = float; };
template <> struct real_of<2> { using type = double; };
template <> struct real_of<3> { using type = double; };

/* An end of a range of whole numbers as an int, or `otherwise` if it is beyond the ints. */
SVNA_INLINE int whole_or(double end, int otherwise) {
    return end > -0x1p31 && end < 0x1p31 ? (int)end : otherwise;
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

/* The names of operations, as X(name, suffix of the C function, SHAPE). */
#define SVNA_OTHER_NAMES(X)                                                                                  \
    X(fmin, _min, BINARY)                                                                                    \
    X(fmax, _max, BINARY)                                                                                    \
    X(square, _sqr, UNARY)                                                                                   \
    X(reciprocal, _rcp, UNARY)                                                                               \
    X(norm3d, _hypot3, TERNARY)                                                                              \
    X(hypot, _hypot3, TERNARY)

/* The same of questions. Those of the second list are also common names for variables, so they stay in the
 * namespace. */
#define SVNA_QUESTIONS(X)                                                                                    \
    X(is_inside, _is_inside, UNARY)                                                                          \
    X(is_outside, _is_outside, UNARY)                                                                        \
    X(known_sign, _known_sign, UNARY)                                                                        \
    X(is_entire, _is_entire, UNARY)                                                                          \
    X(is_empty, _is_empty, UNARY)                                                                            \
    X(possibly_zero, _possibly_zero, UNARY)                                                                  \
    X(certainly_lt, _certainly_lt, BINARY)                                                                   \
    X(certainly_le, _certainly_le, BINARY)                                                                   \
    X(certainly_gt, _certainly_gt, BINARY)                                                                   \
    X(certainly_ge, _certainly_ge, BINARY)                                                                   \
    X(hull, _hull, BINARY)                                                                                   \
    X(intersect, _intersect, BINARY)                                                                         \
    X(subset, _subset, BINARY)                                                                               \
    X(contains, _holds, BINARY)
#define SVNA_MEASURES(X) X(range, _range, UNARY) X(radius, _radius, UNARY)

/* ---- Intervals and forms. ---- */

/* Operands of one type have functions that are not templates. Those are chosen before std::min, std::clamp or
 * a user's own template for floats. */
#define SVNA_ALIKE_UNARY(T, name, suffix)                                                                    \
    SVNA_INLINE auto name(T a) {                                                                             \
        return svna_##T##suffix(a);                                                                          \
    }
#define SVNA_ALIKE_BINARY(T, name, suffix)                                                                   \
    SVNA_INLINE auto name(T a, T b) {                                                                        \
        return svna_##T##suffix(a, b);                                                                       \
    }
#define SVNA_ALIKE_TERNARY(T, name, suffix)                                                                  \
    SVNA_INLINE auto name(T a, T b, T c) {                                                                   \
        return svna_##T##suffix(a, b, c);                                                                    \
    }
#define SVNA_ALIKE_INTEGER(T, name, suffix)                                                                  \
    SVNA_INLINE auto name(T a, int n) {                                                                      \
        return svna_##T##suffix(a, n);                                                                       \
    }

#define SVNA_MIXED_UNARY(name, suffix)
#define SVNA_MIXED_INTEGER(name, suffix)
#define SVNA_MIXED_BINARY(name, suffix)                                                                      \
    SVNA_OF_2 auto name(A a, B b) {                                                                          \
        SVNA_RETURN(suffix, detail::as<t>(a), detail::as<t>(b));                                             \
    }
#define SVNA_MIXED_TERNARY(name, suffix)                                                                     \
    SVNA_OF_3 auto name(A a, B b, C c) {                                                                     \
        SVNA_RETURN(suffix, detail::as<t>(a), detail::as<t>(b), detail::as<t>(c));                           \
    }

#define SVNA_OVERLOAD(name, suffix, SHAPE)                                                                   \
    SVNA_ALIKE_##SHAPE(f32_interval, name, suffix) SVNA_ALIKE_##SHAPE(f64_interval, name, suffix)            \
        SVNA_ALIKE_##SHAPE(f32_af1, name, suffix) SVNA_ALIKE_##SHAPE(f64_af1, name, suffix)                  \
            SVNA_ALIKE_##SHAPE(f32_aa, name, suffix) SVNA_ALIKE_##SHAPE(f64_aa, name, suffix)                \
                SVNA_MIXED_##SHAPE(name, suffix)
#define SVNA_OVERLOAD_ROW(CODE, name, SHAPE, ...) SVNA_OVERLOAD(name, _##name, SHAPE)
SVNA_OPS(SVNA_OVERLOAD_ROW)
SVNA_OTHER_NAMES(SVNA_OVERLOAD)
SVNA_QUESTIONS(SVNA_OVERLOAD)
SVNA_MEASURES(SVNA_OVERLOAD)

/* A template, so that an exponent of another type is never converted to an int. */
SVNA_OF_1 A pow(A a, int n) {
    return powi(a, n);
}

SVNA_OF_1 A modf(A a, A *whole) {
    SVNA_RETURN(_modf, a, whole);
}

template <class A, class B, class Interval, int t = detail::common<SVNA_BIT(A) | SVNA_BIT(B)>::bit>
SVNA_INLINE auto remquo(A a, B b, Interval *quotient) {
    SVNA_RETURN(_remquo, detail::as<t>(a), detail::as<t>(b), quotient);
}

/* The quotient's range as two ints, either of which may be null. An end beyond the ints, and both where the
 * quotient is defined nowhere, become the least and the greatest int. */
SVNA_OF_2 auto remquo(A a, B b, int *least, int *greatest) {
    auto quotient = range(detail::as<t>(a));
    const auto rest = remquo(a, b, &quotient);
    const int most = 0x7fffffff;
    if (least) *least = is_empty(quotient) ? -most - 1 : detail::whole_or(quotient.lo, -most - 1);
    if (greatest) *greatest = is_empty(quotient) ? most : detail::whole_or(quotient.hi, most);
    return rest;
}

} // namespace svna

/* The types are global, so a call without svna:: looks here. These take only the overloads above, and so
 * change no call on numbers. */
#define SVNA_EXPORT(name, suffix, SHAPE) using svna::name;
#define SVNA_EXPORT_ROW(CODE, name, SHAPE, ...) using svna::name;
SVNA_OPS(SVNA_EXPORT_ROW)
SVNA_OTHER_NAMES(SVNA_EXPORT)
SVNA_QUESTIONS(SVNA_EXPORT)
using svna::modf;
using svna::remquo;

/* ---- Numbers alone. ---- */

namespace svna {

/* A template with a pack of operands loses to any other function that takes them as they are, so none of
 * these makes a call ambiguous. */
#define SVNA_NUMBER_TYPE(SHAPE)                                                                              \
    typename detail::real_of<sizeof...(T) == SVNA_COUNT_##SHAPE ? (int(detail::number<T>::bit) | ... | 0)    \
                                                                : 0>::type
#define SVNA_OF_NUMBERS(SHAPE) template <class... T, SVNA_NUMBER_TYPE(SHAPE) * = nullptr> SVNA_INLINE
#define SVNA_COUNT_UNARY 1
#define SVNA_COUNT_BINARY 2
#define SVNA_COUNT_TERNARY 3
#define SVNA_COUNT_INTEGER 2

#define SVNA_APPROXIMATE(name, suffix, SHAPE)                                                                \
    SVNA_OF_NUMBERS(SHAPE) auto name(T... a) {                                                               \
        if constexpr (sizeof(SVNA_NUMBER_TYPE(SHAPE)) == sizeof(float))                                      \
            return svna_f32_value##suffix(a...);                                                             \
        else                                                                                                 \
            return svna_f64_value##suffix(a...);                                                             \
    }
#define SVNA_APPROXIMATE_ROW(CODE, name, SHAPE, ...) SVNA_APPROXIMATE(name, _##name, SHAPE)
SVNA_OPS(SVNA_APPROXIMATE_ROW)
SVNA_OTHER_NAMES(SVNA_APPROXIMATE)

/* A question takes a number as the interval of that one point. */
#define SVNA_ASK(name, suffix, SHAPE)                                                                        \
    SVNA_OF_NUMBERS(SHAPE) auto name(T... a) {                                                               \
        return name(detail::lift(a)...);                                                                     \
    }
SVNA_QUESTIONS(SVNA_ASK)
SVNA_MEASURES(SVNA_ASK)

} // namespace svna

/* ---- Operators, which are global as the types are. ---- */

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
#undef SVNA_OTHER_NAMES
#undef SVNA_QUESTIONS
#undef SVNA_MEASURES
#undef SVNA_ALIKE_UNARY
#undef SVNA_ALIKE_BINARY
#undef SVNA_ALIKE_TERNARY
#undef SVNA_ALIKE_INTEGER
#undef SVNA_MIXED_UNARY
#undef SVNA_MIXED_BINARY
#undef SVNA_MIXED_TERNARY
#undef SVNA_MIXED_INTEGER
#undef SVNA_OVERLOAD
#undef SVNA_OVERLOAD_ROW
#undef SVNA_EXPORT
#undef SVNA_EXPORT_ROW
#undef SVNA_NUMBER_TYPE
#undef SVNA_OF_NUMBERS
#undef SVNA_COUNT_UNARY
#undef SVNA_COUNT_BINARY
#undef SVNA_COUNT_TERNARY
#undef SVNA_COUNT_INTEGER
#undef SVNA_APPROXIMATE
#undef SVNA_APPROXIMATE_ROW
#undef SVNA_ASK
#undef SVNA_OPERATOR

#endif

/* C++17 operators and overloads for expressions, and tracing from a lambda. All else is the C API.
 *
 *     zs::trace(&model, [](zs::expr x, zs::expr y, zs::expr z) { return hypot(hypot(x, y) - 1, z) - 0.25; });
 *
 * Each function of expr.h and shapes.h that takes expressions is here without its prefix, and takes numbers
 * too, so that one template can serve doubles, svna's forms and expressions. */
#ifndef ZEROSIEVE_ZEROSIEVE_HPP
#define ZEROSIEVE_ZEROSIEVE_HPP

#include <exception>
#include <type_traits>

#include "svna/operations.h"
#include "zerosieve/zerosieve.h"

namespace zs {

/* A zs_expr that a number converts to. It goes wherever the C API takes one. */
struct expr : zs_expr {
    expr() : zs_expr{} {}
    expr(zs_expr made) : zs_expr(made) {}
    expr(double value) : zs_expr(zs_number(value)) {}
};

#define ZS_OVERLOAD(name, function, parameters, ...)                                                         \
    inline expr name parameters {                                                                            \
        return function(__VA_ARGS__);                                                                        \
    }
#define ZS_UNARY(name, function) ZS_OVERLOAD(name, function, (expr a), a)
#define ZS_BINARY(name, function) ZS_OVERLOAD(name, function, (expr a, expr b), a, b)
#define ZS_TERNARY(name, function) ZS_OVERLOAD(name, function, (expr a, expr b, expr c), a, b, c)
#define ZS_INTEGER(name, function) ZS_OVERLOAD(name, zs_pow, (expr a, int n), a, expr(n))
#define ZS_OPERATION(CODE, name, SHAPE, ...) ZS_##SHAPE(name, zs_##name)
SVNA_OPS(ZS_OPERATION)
ZS_TERNARY(hypot, zs_hypot3)
ZS_UNARY(fabs, zs_abs)
ZS_BINARY(fmin, zs_min)
ZS_BINARY(fmax, zs_max)
ZS_BINARY(less, zs_less)
ZS_BINARY(less_equal, zs_less_equal)
ZS_BINARY(equal, zs_equal)
ZS_BINARY(not_equal, zs_not_equal)

namespace detail {

template <class... Wanted, class... Given> expr call(zs_expr (*function)(Wanted...), Given... given) {
    static_assert(sizeof...(Wanted) == sizeof...(Given), "a shape takes all of the arguments in shapes.h");
    return function(std::conditional_t<std::is_same_v<Wanted, zs_expr>, expr, Wanted>(given)...);
}

} // namespace detail

#define ZS_SHAPE(name)                                                                                       \
    template <class... Arguments> expr name(Arguments... arguments) {                                        \
        return detail::call(zs_##name, arguments...);                                                        \
    }
// clang-format off
ZS_SHAPE(pi) ZS_SHAPE(constant)
ZS_SHAPE(parameter) ZS_SHAPE(radians) ZS_SHAPE(model_at) ZS_SHAPE(sample) ZS_SHAPE(field_box)
ZS_SHAPE(sphere) ZS_SHAPE(box) ZS_SHAPE(rounded_box) ZS_SHAPE(cylinder) ZS_SHAPE(cone) ZS_SHAPE(capsule)
ZS_SHAPE(capsule_between) ZS_SHAPE(torus) ZS_SHAPE(ellipsoid) ZS_SHAPE(plane) ZS_SHAPE(circle)
ZS_SHAPE(rectangle) ZS_SHAPE(polygon) ZS_SHAPE(gyroid) ZS_SHAPE(schwarz_p) ZS_SHAPE(diamond)
ZS_SHAPE(intersection) ZS_SHAPE(difference) ZS_SHAPE(smooth_union) ZS_SHAPE(smooth_intersection)
ZS_SHAPE(smooth_difference) ZS_SHAPE(offset) ZS_SHAPE(shell) ZS_SHAPE(morph) ZS_SHAPE(translate)
ZS_SHAPE(rotate) ZS_SHAPE(rotate_x) ZS_SHAPE(rotate_y) ZS_SHAPE(rotate_z) ZS_SHAPE(scale) ZS_SHAPE(scale_xyz)
ZS_SHAPE(mirror) ZS_SHAPE(twist) ZS_SHAPE(bend) ZS_SHAPE(repeat_linear) ZS_SHAPE(repeat_polar)
ZS_SHAPE(extrude) ZS_SHAPE(revolve)
    // clang-format on

    /* zs_model_trace for anything that can be called with three expressions. An exception that it throws
     * comes out of here, with *out NULL. */
    template <class Function>
    zs_status trace(zs_model **out, Function &&function) {
    struct job {
        Function &function;
        std::exception_ptr thrown;
    } work{function, nullptr};
    const zs_function callback = [](zs_expr x, zs_expr y, zs_expr z, void *user) -> zs_expr {
        job &own = *static_cast<job *>(user);
#ifdef __cpp_exceptions
        try {
#endif
            return expr(own.function(expr(x), expr(y), expr(z)));
#ifdef __cpp_exceptions
        } catch (...) {
            own.thrown = std::current_exception();
            return expr(); /* of no trace, so that this one fails */
        }
#endif
    };
    const zs_status status = zs_model_trace(out, callback, &work);
    if (work.thrown) std::rethrow_exception(work.thrown);
    return status;
}

} // namespace zs

/* zs_expr is global, so its operators are too. | is the union of shapes, & their intersection and ~ the
 * complement; - always subtracts values, and zs::difference cuts one shape from another. */
inline zs::expr operator+(zs::expr a) {
    return a;
}

inline zs::expr operator-(zs::expr a) {
    return zs_neg(a);
}

inline zs::expr operator~(zs::expr a) {
    return zs_not(a);
}

#define ZS_OPERATOR(sign, assigning, function)                                                               \
    inline zs::expr operator sign(zs::expr a, zs::expr b) {                                                  \
        return function(a, b);                                                                               \
    }                                                                                                        \
    inline zs_expr &operator assigning(zs_expr &a, zs::expr b) {                                             \
        return a = function(a, b);                                                                           \
    }
ZS_OPERATOR(+, +=, zs_add)
ZS_OPERATOR(-, -=, zs_sub)
ZS_OPERATOR(*, *=, zs_mul)
ZS_OPERATOR(/, /=, zs_div)
ZS_OPERATOR(|, |=, zs_union)
ZS_OPERATOR(&, &=, zs_intersection)

#undef ZS_OVERLOAD
#undef ZS_UNARY
#undef ZS_BINARY
#undef ZS_TERNARY
#undef ZS_INTEGER
#undef ZS_OPERATION
#undef ZS_SHAPE
#undef ZS_OPERATOR

#endif

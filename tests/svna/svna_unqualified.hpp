/* Templates as code from cusvna has them: no call names a namespace, and each serves forms and floats. The
 * includer has included svna.hpp, and may have brought in std or defined PLACE as __device__. */
#ifndef ZS_TESTS_SVNA_UNQUALIFIED_HPP
#define ZS_TESTS_SVNA_UNQUALIFIED_HPP

#ifndef PLACE
#define PLACE
#endif

/* With no using directive, floats have only the standard functions and the user's own. */
namespace user {

template <class T> PLACE T sqr(T x) {
    return x * x;
}

template <class T> PLACE T torus(T x, T y, T z) {
    return sqrt(sqr(hypot(x, y) - 2.0f) + pow(z, 2)) - fmin(abs(z), z / 8);
}

template <class Form> PLACE bool may_cross(Form x) {
    return possibly_zero(smooth_min(reciprocal(x), hypot(x, x, x), 0.25f) - clamp(x, x, x)) &&
           !certainly_lt(max(x, x), 0);
}

} // namespace user

template <class T> PLACE T blend(T a, T b) {
    using namespace svna;
    return min(a, b) + max(a, 0.25f) + square(1.5f) + sqr(b) + lerp(a, b, 0.5f) + clamp(a, b, b) +
           reciprocal(b) + positive_part(-a) + smoothstep(0, 1, a) + abs(-a) + pow(b, 2) + pow(b, 0.5f) +
           certainly_lt(a, b);
}

/* Stores each operation's result, in the order of their list. */
template <class T> PLACE void apply_all(T a, T b, T c, T *results) {
    using namespace svna;
#define APPLY(CODE, name, SHAPE, ...) *results++ = SVNA_CALL_##SHAPE(name, a, b, c, 3);
    SVNA_OPS(APPLY)
#undef APPLY
}

#endif

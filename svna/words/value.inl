/* The operations on plain double words. NaN stands for "undefined", and an infinity for an overflow. */

/* z, or if that overflowed or met an infinity or NaN, what one word gives. */
SVNA_INLINE SW(real) SW(value_or)(SW(real) z, SV(real) word) {
    return SW(is_finite)(z) ? z : SW(of)(word);
}

SVNA_INLINE SW(real) SW(value_neg)(SW(real) a) {
    return SW(neg)(a);
}

SVNA_INLINE SW(real) SW(value_abs)(SW(real) a) {
    return SW(abs)(a);
}

SVNA_INLINE SW(real) SW(value_add)(SW(real) a, SW(real) b) {
    return SW(value_or)(SW(sum)(a, b), a.hi + b.hi);
}

SVNA_INLINE SW(real) SW(value_sub)(SW(real) a, SW(real) b) {
    return SW(value_add)(a, SW(neg)(b));
}

SVNA_INLINE SW(real) SW(value_mul)(SW(real) a, SW(real) b) {
    return SW(value_or)(SW(product)(a, b), SV(mul)(a.hi, b.hi));
}

SVNA_INLINE SW(real) SW(value_sqr)(SW(real) a) {
    return SW(value_mul)(a, a);
}

SVNA_INLINE SW(real) SW(value_div)(SW(real) a, SW(real) b) {
    return SW(value_or)(SW(quotient)(a, b), SV(value_div)(a.hi, b.hi));
}

SVNA_INLINE SW(real) SW(value_sqrt)(SW(real) a) {
    const SV(real) lift = SW(root_lift)(a);
    const SW(real) root = SW(root)(SW(scaled)(a, SV(mul)(lift, lift)));
    return SW(value_or)(SW(scaled)(root, SV(div)(1, lift)), SV(sqrt)(a.hi));
}

SVNA_INLINE SW(real) SW(value_min)(SW(real) a, SW(real) b) {
    return SV(is_number)(a.hi) ? SW(min)(a, b) : a;
}

SVNA_INLINE SW(real) SW(value_max)(SW(real) a, SW(real) b) {
    return SV(is_number)(a.hi) ? SW(max)(a, b) : a;
}

SVNA_INLINE SW(real) SW(value_select)(SW(real) c, SW(real) a, SW(real) b) {
    return c.hi < 0 ? a : b;
}

SVNA_INLINE SW(real) SW(value_extend)(SW(real) a) {
    return SV(is_number)(a.hi) ? a : SW(of)(SV(infinity)());
}

SVNA_INLINE SW(real) SW(value_min_defined)(SW(real) a, SW(real) b) {
    return SV(is_number)(b.hi) ? SW(min)(SW(value_extend)(a), b) : a;
}

/* The rest take the middle of their interval at that point. Where an operand is not finite, or the interval
 * is unbounded or in doubt, they give what one word does. */
#define SVNA_PARAMETERS_UNARY SW(real) a
#define SVNA_PARAMETERS_INTEGER SW(real) a, int n
#define SVNA_PARAMETERS_BINARY SW(real) a, SW(real) b
#define SVNA_PARAMETERS_TERNARY SW(real) a, SW(real) b, SW(real) c
#define SVNA_FINITE_UNARY SW(is_finite)(a)
#define SVNA_FINITE_INTEGER SW(is_finite)(a)
#define SVNA_FINITE_BINARY SW(is_finite)(a) && SW(is_finite)(b)
#define SVNA_FINITE_TERNARY SVNA_FINITE_BINARY &&SW(is_finite)(c)
#define SVNA_BY_INTERVAL(code, name, shape, ...)                                                             \
    SVNA_RARE SW(real) SW(value_##name)(SVNA_PARAMETERS_##shape) {                                           \
        if (SVNA_FINITE_##shape) {                                                                           \
            const SW(interval) z = SVNA_CALL_##shape(SW(interval_##name), SW(interval_point)(a),             \
                                                     SW(interval_point)(b), SW(interval_point)(c), n);       \
            const SW(ball) ball = SW(interval_ball)(z);                                                      \
            if (z.flags & SVNA_NOWHERE_DEFINED) return SW(of)(SV(nan)());                                    \
            if (!z.flags && SV(is_finite)(ball.err)) return ball.mid;                                        \
        }                                                                                                    \
        return SW(of)(SVNA_CALL_##shape(SV(value_##name), a.hi, b.hi, c.hi, n));                             \
    }
SVNA_BY_INTERVAL(POWI, powi, INTEGER, 0)
SVNA_BY_INTERVAL(HYPOT, hypot, BINARY, 0)
SVNA_PIECEWISE_OPS(SVNA_BY_INTERVAL)
SVNA_BY_INTERVAL(NONSTRICT, nonstrict, UNARY, 0)
SVNA_EXPONENTIAL_OPS(SVNA_BY_INTERVAL)
SVNA_CIRCULAR_OPS(SVNA_BY_INTERVAL)
SVNA_SPECIAL_OPS(SVNA_BY_INTERVAL)

#undef SVNA_BY_INTERVAL
#undef SVNA_PARAMETERS_UNARY
#undef SVNA_PARAMETERS_INTEGER
#undef SVNA_PARAMETERS_BINARY
#undef SVNA_PARAMETERS_TERNARY
#undef SVNA_FINITE_UNARY
#undef SVNA_FINITE_INTEGER
#undef SVNA_FINITE_BINARY
#undef SVNA_FINITE_TERNARY

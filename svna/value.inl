/* The same operations on plain numbers. These approximate and prove nothing. NaN stands for "undefined"
 * and passes through every operation. value_exp, _log, _sin and _cos stand with their kernels. */

SVNA_INLINE SV(real) SV(value_neg)(SV(real) a) {
    return SV(neg)(a);
}

SVNA_INLINE SV(real) SV(value_add)(SV(real) a, SV(real) b) {
    return SV(add)(a, b);
}

SVNA_INLINE SV(real) SV(value_sub)(SV(real) a, SV(real) b) {
    return SV(sub)(a, b);
}

SVNA_INLINE SV(real) SV(value_mul)(SV(real) a, SV(real) b) {
    return SV(mul)(a, b);
}

SVNA_INLINE SV(real) SV(value_sqr)(SV(real) a) {
    return SV(mul)(a, a);
}

SVNA_INLINE SV(real) SV(value_div)(SV(real) a, SV(real) b) {
    return SV(select)(SV(eq)(b, SVNA_K(0)), SV(nan)(), SV(div)(a, b));
}

SVNA_INLINE SV(real) SV(value_abs)(SV(real) a) {
    return SV(abs)(a);
}

SVNA_INLINE SV(real) SV(value_sqrt)(SV(real) a) {
    return SV(sqrt)(a);
}

SVNA_INLINE SV(real) SV(value_min)(SV(real) a, SV(real) b) {
    return SV(select)(SV(either)(SV(lt)(a, b), SV(invert)(SV(is_number)(a))), a, b);
}

SVNA_INLINE SV(real) SV(value_max)(SV(real) a, SV(real) b) {
    return SV(select)(SV(either)(SV(lt)(b, a), SV(invert)(SV(is_number)(a))), a, b);
}

SVNA_INLINE SV(real) SV(value_hypot)(SV(real) a, SV(real) b) {
    SV(real) back, scale = SV(hypot_scale)(SV(value_max)(SV(abs)(a), SV(abs)(b)), &back);
    a = SV(mul)(a, scale), b = SV(mul)(b, scale);
    return SV(mul)(SV(sqrt)(SV(fma)(a, a, SV(mul)(b, b))), back);
}

SVNA_INLINE SV(real) SV(value_powi)(SV(real) a, int n) {
    SV(real) product = SV(select)(SV(is_number)(a), SVNA_K(1), a);
    if (n < 0) a = SV(value_div)(SVNA_K(1), a);
    for (unsigned int m = SV(magnitude)(n); m; m >>= 1, a = SV(mul)(a, a))
        if (m & 1) product = SV(mul)(product, a);
    return product;
}

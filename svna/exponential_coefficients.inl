/* Written, and proven, by scripts/svna_exponential_coefficients.py: edit that, not this.
 * Each constant is within u^2 of its value, relatively. Figures are rounded up to 0.001 u: those of the
 * logarithm are held to 0.0002 u and 0.0002 u. */

#if SVNA_BITS == 32

SVNA_INLINE SV(twofold) SV(log_of_2)(void) {
    return SV(twofold_of)(SVNA_K(0x1.62e43p-1), SVNA_K(-0x1.05c61p-29));
}

SVNA_INLINE SV(twofold) SV(log_of_10)(void) {
    return SV(twofold_of)(SVNA_K(0x1.26bb1cp1), SVNA_K(-0x1.12aabap-25));
}

SVNA_INLINE SV(twofold) SV(log2_of_e)(void) {
    return SV(twofold_of)(SVNA_K(0x1.715476p0), SVNA_K(0x1.4ae0cp-26));
}

SVNA_INLINE SV(twofold) SV(log10_of_e)(void) {
    return SV(twofold_of)(SVNA_K(0x1.bcb7b2p-2), SVNA_K(-0x1.5b235ep-27));
}

SVNA_INLINE SV(twofold) SV(twelfth)(void) {
    return SV(twofold_of)(SVNA_K(0x1.555556p-4), SVNA_K(-0x1.555556p-29));
}

/* expm1(x) = x + x^2 P(x) on [-0.347, 0.347].
 * Relative to the function, the fit is within 0.008 u and the roundings here cost 0.208 u. */
SVNA_INLINE SV(real) SV(expm1_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(0x1.9e0cdp-13);
    p = SV(fma)(p, z, SVNA_K(0x1.6d439p-10));
    p = SV(fma)(p, z, SVNA_K(0x1.111306p-7));
    p = SV(fma)(p, z, SVNA_K(0x1.5554fp-5));
    p = SV(fma)(p, z, SVNA_K(0x1.555554p-3));
    p = SV(fma)(p, z, SVNA_K(0x1p-1));
    return p;
}

/* 2*atanh(x/2) = x + x^3/12 + x^5 P(x^2) on [-0.3432, 0.3432].
 * Relative to the function, the fit is within 0.001 u and the roundings here cost 0.001 u. */
SVNA_INLINE SV(real) SV(log_odd_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(0x1.8fedc8p-14);
    p = SV(fma)(p, z, SVNA_K(0x1.c644a6p-12));
    p = SV(fma)(p, z, SVNA_K(0x1.2493acp-9));
    p = SV(fma)(p, z, SVNA_K(0x1.999998p-7));
    return p;
}

#else

SVNA_INLINE SV(twofold) SV(log_of_2)(void) {
    return SV(twofold_of)(SVNA_K(0x1.62e42fefa39efp-1), SVNA_K(0x1.abc9e3b39803fp-56));
}

SVNA_INLINE SV(twofold) SV(log_of_10)(void) {
    return SV(twofold_of)(SVNA_K(0x1.26bb1bbb55516p1), SVNA_K(-0x1.f48ad494ea3e9p-53));
}

SVNA_INLINE SV(twofold) SV(log2_of_e)(void) {
    return SV(twofold_of)(SVNA_K(0x1.71547652b82fep0), SVNA_K(0x1.777d0ffda0d24p-56));
}

SVNA_INLINE SV(twofold) SV(log10_of_e)(void) {
    return SV(twofold_of)(SVNA_K(0x1.bcb7b1526e50ep-2), SVNA_K(0x1.95355baaafad3p-57));
}

SVNA_INLINE SV(twofold) SV(twelfth)(void) {
    return SV(twofold_of)(SVNA_K(0x1.5555555555555p-4), SVNA_K(0x1.5555555555555p-58));
}

/* expm1(x) = x + x^2 P(x) on [-0.347, 0.347].
 * Relative to the function, the fit is within 0.003 u and the roundings here cost 0.208 u. */
SVNA_INLINE SV(real) SV(expm1_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(0x1.1f1a80cbdd40dp-29);
    p = SV(fma)(p, z, SVNA_K(0x1.af5f7219eff66p-26));
    p = SV(fma)(p, z, SVNA_K(0x1.27e51320f713bp-22));
    p = SV(fma)(p, z, SVNA_K(0x1.71ddf7eeb87adp-19));
    p = SV(fma)(p, z, SVNA_K(0x1.a01a018e123ffp-16));
    p = SV(fma)(p, z, SVNA_K(0x1.a01a01b00d184p-13));
    p = SV(fma)(p, z, SVNA_K(0x1.6c16c16c1ab02p-10));
    p = SV(fma)(p, z, SVNA_K(0x1.111111110f647p-7));
    p = SV(fma)(p, z, SVNA_K(0x1.555555555554dp-5));
    p = SV(fma)(p, z, SVNA_K(0x1.5555555555559p-3));
    p = SV(fma)(p, z, SVNA_K(0x1p-1));
    return p;
}

/* 2*atanh(x/2) = x + x^3/12 + x^5 P(x^2) on [-0.3432, 0.3432].
 * Relative to the function, the fit is within 0.001 u and the roundings here cost 0.001 u. */
SVNA_INLINE SV(real) SV(log_odd_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(0x1.eac0abbd6658dp-23);
    p = SV(fma)(p, z, SVNA_K(0x1.de3e17473b062p-21));
    p = SV(fma)(p, z, SVNA_K(0x1.11206ad8481cfp-18));
    p = SV(fma)(p, z, SVNA_K(0x1.3b1364e71b3e8p-16));
    p = SV(fma)(p, z, SVNA_K(0x1.745d1828e749ep-14));
    p = SV(fma)(p, z, SVNA_K(0x1.c71c71c597639p-12));
    p = SV(fma)(p, z, SVNA_K(0x1.2492492492f4cp-9));
    p = SV(fma)(p, z, SVNA_K(0x1.9999999999996p-7));
    return p;
}

#endif

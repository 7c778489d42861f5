/* Integer powers of intervals, and tests for integers. */

/* |n|, also for the most negative int. */
SVNA_INLINE unsigned int SV(magnitude)(int n) {
    return n < 0 ? 0u - (unsigned int)n : (unsigned int)n;
}

/* a^n for a >= 0 and n >= 1, rounded up where sign is 1 and down where it is -1, and given that sign.
 * Products of non-negative numbers are monotone, so rounding each one way bounds the whole. */
SVNA_INLINE SV(real) SV(signed_power_up)(SV(real) a, SV(real) sign, unsigned int n) {
    SV(real) square = SV(times_sign)(SV(abs)(a), sign);
    for (; !(n & 1); n >>= 1) square = SV(mul_up)(square, SV(abs)(square));
    SV(real) product = square;
    while (n >>= 1) {
        square = SV(mul_up)(square, SV(abs)(square));
        if (n & 1) product = SV(mul_up)(product, SV(abs)(square));
    }
    return product;
}

/* 0^0 is 1. A negative power takes the reciprocal first: a power that underflowed would look like a pole. */
SVNA_INLINE SV(interval) SV(interval_powi)(SV(interval) x, int n) {
    const SV(real) one = SVNA_K(1);
    const unsigned int m = SV(magnitude)(n);
    if (m == 0) return SV(interval_flagged)(one, one, x.flags);
    if (!(m & 1)) x = SV(interval_abs)(x);
    if (n < 0) x = SV(interval_div)(SV(interval_of)(one, one), x);
    /* Now the power increases with x. */
    x.lo = SV(neg)(SV(signed_power_up)(x.lo, SV(neg)(x.lo), m));
    x.hi = SV(signed_power_up)(x.hi, x.hi, m);
    return x;
}

/* The greatest integer not above a. Adding and taking away 2^(p-1) rounds a smaller magnitude to an
 * integer, and a larger one is an integer already. */
SVNA_INLINE SV(real) SV(floor)(SV(real) a) {
    const SV(real) shift = SVNA_K(SVNA_PICK(0x1p23, 0x1p52));
    SV(real) near = SV(times_sign)(SV(sub)(SV(add)(SV(abs)(a), shift), shift), a);
    near = SV(select)(SV(lt)(SV(abs)(a), shift), near, a);
    return SV(select)(SV(lt)(a, near), SV(sub)(near, SVNA_K(1)), near);
}

SVNA_INLINE SV(mask) SV(is_odd)(SV(real) integer) {
    SV(real) half = SV(mul)(SVNA_K(0.5), integer);
    return SV(lt)(SV(floor)(half), half);
}

/* Integer and real powers of intervals. */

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

/* a^b is defined for a > 0, for a = 0 with b >= 0, and for a < 0 with b an integer.
 *
 * Its magnitude is exp(b log|a|). At a = 0 the logarithm is unbounded below, which puts the limits 0 (for
 * b > 0) and 1 (for b = 0) in the range. The sign is settled last. */
SVNA_INLINE SV(interval) SV(interval_pow)(SV(interval) a, SV(interval) b) {
    const SV(real) zero = SVNA_K(0);
    SV(mask) holds_integer = SV(le)(b.lo, SV(floor)(b.hi));
    SV(mask) is_integer = SV(both)(holds_integer, SV(eq)(b.lo, b.hi));
    SV(mask) negative = SV(lt)(a.lo, zero), counts_negative = SV(both)(negative, holds_integer);
    SV(mask) holds_zero = SV(both)(SV(le)(a.lo, zero), SV(le)(zero, a.hi));

    SV(real) least = SV(select)(counts_negative, SV(neg)(SV(infinity)()), zero);
    SV(interval) base = SV(interval_abs)(SV(interval_of)(SV(max)(a.lo, least), SV(max)(a.hi, least)));
    SV(mask) only_zero = SV(eq)(base.hi, zero);
    base.hi = SV(select)(only_zero, SV(tiny)(), base.hi);
    SV(interval) size = SV(interval_exp)(SV(interval_mul)(b, SV(interval_log)(base)));
    size.hi = SV(select)(only_zero, SV(select)(SV(lt)(zero, b.lo), zero, SVNA_K(1)), size.hi);
    size.lo = SV(min)(size.lo, size.hi);

    SV(mask) odd = SV(both)(is_integer, SV(is_odd)(b.lo));
    SV(mask) may_be_negative = SV(both)(counts_negative, SV(either)(odd, SV(invert)(is_integer)));
    SV(mask) is_negative = SV(both)(odd, SV(lt)(a.hi, zero));

    SV(mask) pole = SV(both)(holds_zero, SV(lt)(b.lo, zero));
    SV(mask) maybe = SV(either)(pole, SV(both)(negative, SV(invert)(is_integer)));
    SV(mask) at_zero = SV(both)(holds_zero, SV(le)(zero, b.hi));
    SV(mask) nowhere = SV(invert)(SV(either)(SV(either)(SV(lt)(zero, a.hi), counts_negative), at_zero));
    /* 0^b also jumps from 0 to 1 as b reaches 0. */
    SV(mask) jumps = SV(both)(holds_zero, SV(both)(SV(le)(b.lo, zero), SV(either)(pole, SV(lt)(zero, b.hi))));
    SV(flags) flags = SV(domain_flags)(maybe, nowhere) | SV(flags_where)(jumps, SVNA_MAYBE_JUMPS);
    return SV(interval_flagged)(SV(select)(may_be_negative, SV(neg)(size.hi), size.lo),
                                SV(select)(is_negative, SV(neg)(size.lo), size.hi),
                                a.flags | b.flags | flags);
}

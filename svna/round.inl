/* Directed rounding, and the arithmetic of error terms, in each rounding mode.
 *
 * Throughout svna, u is the unit roundoff and eta the least subnormal. Rounding v to nearest gives z with
 * |z - v| <= u min(|v|, |z|) + eta/2, and without the eta/2 when v is a sum of two floats. */

SVNA_INLINE SV(real) SV(unit)(void) {
    return SVNA_K(SVNA_PICK(0x1p-24, 0x1p-53));
}

/* The least normal number: at least 2^23 eta, so it pays for every underflow of one operation. */
SVNA_INLINE SV(real) SV(tiny)(void) {
    return SVNA_K(SVNA_PICK(0x1p-126, 0x1p-1022));
}

SVNA_INLINE SV(real) SV(largest)(void) {
    return SVNA_K(SVNA_PICK(0x1.fffffep127, 0x1.fffffffffffffp1023));
}

SVNA_INLINE SV(real) SV(infinity)(void) {
    return SV(from_bits)(SV(bits_splat)(SVNA_PICK(0x7f800000u, 0x7ff0000000000000ull)));
}

SVNA_INLINE SV(real) SV(nan)(void) {
    return SV(from_bits)(SV(bits_splat)(SVNA_PICK(0x7fc00000u, 0x7ff8000000000000ull)));
}

SVNA_INLINE SV(mask) SV(is_number)(SV(real) a) {
    return SV(eq)(a, a);
}

SVNA_INLINE SV(mask) SV(is_finite)(SV(real) a) {
    return SV(lt)(SV(abs)(a), SV(infinity)());
}

/* a with its sign flipped where the sign bit of b is set. */
SVNA_INLINE SV(real) SV(times_sign)(SV(real) a, SV(real) b) {
    return SV(from_bits)(SV(to_bits)(a) ^ (SV(to_bits)(b) & ((SV(scalar_bits))1 << (SVNA_BITS - 1))));
}

/* ---- Directed rounding. Both rigorous modes give the correctly rounded result, and so equal values. ---- */

#if SVNA_DIRECTED

SVNA_INLINE SV(real) SV(add_up)(SV(real) a, SV(real) b) {
    return SVNA_PICK(__fadd_ru, __dadd_ru)(a, b);
}

SVNA_INLINE SV(real) SV(mul_up)(SV(real) a, SV(real) b) {
    return SVNA_PICK(__fmul_ru, __dmul_ru)(a, b);
}

SVNA_INLINE SV(real) SV(div_up)(SV(real) a, SV(real) b) {
    return SVNA_PICK(__fdiv_ru, __ddiv_ru)(a, b);
}

SVNA_INLINE SV(real) SV(sqrt_up)(SV(real) a) {
    return SVNA_PICK(__fsqrt_ru, __dsqrt_ru)(a);
}

SVNA_INLINE SV(real) SV(sqrt_down)(SV(real) a) {
    return SVNA_PICK(__fsqrt_rd, __dsqrt_rd)(a);
}

#else

/* z, or the next number above it where it fell short. A z that fell short is neither -0 nor +infinity;
 * -infinity, from an overflow, becomes the least finite number. */
SVNA_INLINE SV(real) SV(raise_where)(SV(mask) fell_short, SV(real) z) {
#if SVNA_ROUNDING == SVNA_IGNORE
    (void)fell_short;
    return SV(select)(SV(eq)(z, SV(neg)(SV(infinity)())), SV(neg)(SV(largest)()), z);
#else
    SV(bits) bits = SV(to_bits)(z);
    return SV(select)(fell_short, SV(from_bits)(bits + 1 - ((bits >> (SVNA_BITS - 1)) << 1)), z);
#endif
}

/* Whether the exact a b + c is negative, where a b and c are not both -0. One rounding keeps the sign even
 * when it underflows to zero, and an exact zero is +0. A NaN, from infinite operands, counts as exact. */
SVNA_INLINE SV(mask) SV(fma_is_negative)(SV(real) a, SV(real) b, SV(real) c) {
    SV(real) residual = SV(fma)(a, b, c);
    return SV(both)(SV(is_number)(residual), SV(lt)(SV(times_sign)(SVNA_K(1), residual), SVNA_K(0)));
}

/* Taking the larger operand from s is exact (Dekker), so s < a + b shows in one of the two tests.
 * If s >= a + b, rounding is monotone and neither holds. */
SVNA_INLINE SV(real) SV(add_up)(SV(real) a, SV(real) b) {
    SV(real) s = SV(add)(a, b);
    return SV(raise_where)(SV(either)(SV(lt)(SV(sub)(s, a), b), SV(lt)(SV(sub)(s, b), a)), s);
}

SVNA_INLINE SV(real) SV(mul_up)(SV(real) a, SV(real) b) {
    SV(real) p = SV(mul)(a, b);
    return SV(raise_where)(SV(fma_is_negative)(SV(neg)(a), b, p), p);
}

/* With the divisor made positive, q < a / b exactly when q b - a < 0. */
SVNA_INLINE SV(real) SV(div_up)(SV(real) a, SV(real) b) {
    SV(real) q = SV(div)(a, b);
    return SV(raise_where)(SV(fma_is_negative)(q, SV(abs)(b), SV(neg)(SV(times_sign)(a, b))), q);
}

SVNA_INLINE SV(real) SV(sqrt_up)(SV(real) a) {
    SV(real) s = SV(sqrt)(a);
    return SV(raise_where)(SV(fma_is_negative)(s, s, SV(neg)(a)), s);
}

/* Takes +0, not -0. */
SVNA_INLINE SV(real) SV(sqrt_down)(SV(real) a) {
    SV(real) s = SV(sqrt)(a);
    return SV(neg)(SV(raise_where)(SV(fma_is_negative)(SV(neg)(s), s, a), SV(neg)(s)));
}

#endif

SVNA_INLINE SV(real) SV(sub_up)(SV(real) a, SV(real) b) {
    return SV(add_up)(a, SV(neg)(b));
}

SVNA_INLINE SV(real) SV(add_down)(SV(real) a, SV(real) b) {
    return SV(neg)(SV(add_up)(SV(neg)(a), SV(neg)(b)));
}

SVNA_INLINE SV(real) SV(sub_down)(SV(real) a, SV(real) b) {
    return SV(add_down)(a, SV(neg)(b));
}

SVNA_INLINE SV(real) SV(mul_down)(SV(real) a, SV(real) b) {
    return SV(neg)(SV(mul_up)(SV(neg)(a), b));
}

SVNA_INLINE SV(real) SV(div_down)(SV(real) a, SV(real) b) {
    return SV(neg)(SV(div_up)(SV(neg)(a), b));
}

/* ---- Error terms: sums and products of non-negative numbers, for which any upper bound will do. ----
 *
 * Native rounding takes each step upward. Emulated rounding takes each to nearest, and err_close then makes
 * up for them all at once. That holds for a term that has been through at most D = 4 SVNA_SYMBOLS + 16
 * roundings, the closing one included, since (1 + u)^D <= 1 + 2 u D; and for underflows, which lose eta/2
 * each, provided that what underflowed is not multiplied up afterwards. err_guard makes a factor safe. */

SVNA_INLINE SV(real) SV(err_add)(SV(real) a, SV(real) b) {
#if SVNA_DIRECTED
    return SV(add_up)(a, b);
#else
    return SV(add)(a, b);
#endif
}

SVNA_INLINE SV(real) SV(err_mul)(SV(real) a, SV(real) b) {
#if SVNA_DIRECTED
    return SV(mul_up)(a, b);
#else
    return SV(mul)(a, b);
#endif
}

SVNA_INLINE SV(real) SV(err_fma)(SV(real) a, SV(real) b, SV(real) c) {
#if SVNA_DIRECTED
    return SVNA_PICK(__fmaf_ru, __fma_ru)(a, b, c);
#else
    return SV(fma)(a, b, c);
#endif
}

/* err + count u |z|: the price of count roundings of numbers no larger than z. */
SVNA_INLINE SV(real) SV(err_charge)(SV(real) err, SV(scalar) count, SV(real) z) {
#if SVNA_ROUNDING == SVNA_IGNORE
    (void)count, (void)z;
    return err;
#else
    return SV(err_fma)(SV(splat)(count * (SV(scalar))SVNA_PICK(0x1p-24, 0x1p-53)), SV(abs)(z), err);
#endif
}

/* a b, and the price of all the underflows in the centre and coefficients of one operation. Native rounding
 * pays 2^12 tiny, for form_sqr's sake. */
SVNA_INLINE SV(real) SV(err_mul_underflow)(SV(real) a, SV(real) b) {
#if SVNA_DIRECTED
    return SV(err_fma)(a, b, SVNA_K(SVNA_PICK(0x1p-114, 0x1p-1010)));
#else
    return SV(mul)(a, b); /* err_close pays */
#endif
}

SVNA_INLINE SV(real) SV(err_guard)(SV(real) err) {
#if SVNA_DIRECTED || SVNA_ROUNDING == SVNA_IGNORE
    return err;
#else
    return SV(add)(err, SV(tiny)());
#endif
}

/* The factor by which err_close makes up for rounding to nearest. */
SVNA_INLINE SV(scalar) SV(err_margin)(void) {
    return (SV(scalar))(1 + !SVNA_DIRECTED * (4 * SVNA_SYMBOLS + 16) * SVNA_PICK(0x1p-23, 0x1p-52));
}

SVNA_INLINE SV(real) SV(err_close)(SV(real) err) {
#if SVNA_DIRECTED || SVNA_ROUNDING == SVNA_IGNORE
    return err;
#else
    return SV(fma)(err, SV(splat)(SV(err_margin)()), SV(tiny)());
#endif
}

/* a + b, closed in advance: further terms may be added if each comes multiplied by err_margin. Closing a
 * is work that cells which share it can share. */
SVNA_INLINE SV(real) SV(err_add_closed)(SV(real) a, SV(real) b) {
#if SVNA_DIRECTED || SVNA_ROUNDING == SVNA_IGNORE
    return SV(err_add)(a, b);
#else
    return SV(fma)(b, SV(splat)(SV(err_margin)()), SV(err_close)(a));
#endif
}

/* Directed rounding, and the arithmetic of error terms, in each rounding mode.
 *
 * Throughout svna, u is the unit roundoff and eta the least subnormal. Rounding v to nearest gives z with
 * |z - v| <= u min(|v|, |z|) + eta/2, and without the eta/2 when v is a sum of two floats.
 *
 * With SVNA_FLUSHING, any arithmetic operation or comparison may also take a subnormal operand for a zero of
 * either sign, and give such a zero for a result below tiny, each time afresh. Selections, operations on bits
 * and conversions from f32 to f64 change nothing. A flush loses less than tiny, and three rules keep the
 * guarantee.
 *
 * 1. No end of an interval is subnormal. So ends compare exactly, and signs, domains and flags are judged as
 *    ever. The directed operations take and give such numbers. Ends from outside go through interval_normal.
 * 2. A form's fields may be anything. Each flush in an operation loses less than tiny, times the factor that
 *    the number then meets. So `underflow`, which is 2^12 tiny, is added to the result's error term, and to
 *    each error term that is multiplied by such a factor.
 * 3. A kernel's intermediate results are flushed only where they are not multiplied up, so it loses less than
 *    32 tiny. steps_out, steps_in and the slack of its ends add `underflow` for that.
 *
 * What a formula needs beyond these rules is said where it names SVNA_FLUSHING. */

SVNA_INLINE SV(real) SV(unit)(void) {
    return SVNA_K(SVNA_PICK(0x1p-24, 0x1p-53));
}

/* The least normal number. */
SVNA_INLINE SV(real) SV(tiny)(void) {
    return SVNA_K(SVNA_PICK(0x1p-126, 0x1p-1022));
}

/* What pays for every underflow of one operation: at least 2^23 eta, or 2^12 flushes. Where a derivation says
 * that tiny pays for underflows, it means this. */
SVNA_INLINE SV(real) SV(underflow)(void) {
    return SVNA_FLUSHING ? SVNA_K(SVNA_PICK(0x1p-114, 0x1p-1010)) : SV(tiny)();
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

/* A subnormal that is flushed on one side only is not equal to itself. */
SVNA_INLINE SV(mask) SV(is_number)(SV(real) a) {
    return SVNA_FLUSHING ? SV(le)(SV(abs)(a), SV(infinity)()) : SV(eq)(a, a);
}

SVNA_INLINE SV(mask) SV(is_finite)(SV(real) a) {
    return SV(lt)(SV(abs)(a), SV(infinity)());
}

/* a with its sign flipped where the sign bit of b is set. */
SVNA_INLINE SV(real) SV(times_sign)(SV(real) a, SV(real) b) {
    return SV(from_bits)(SV(to_bits)(a) ^ (SV(to_bits)(b) & ((SV(scalar_bits))1 << (SVNA_BITS - 1))));
}

/* ---- Flushing. Without SVNA_FLUSHING these are the identity, fma and div. ---- */

#if SVNA_FLUSHING
/* No comparison can tell. */
SVNA_INLINE SV(mask) SV(is_subnormal)(SV(real) a) {
    return (SV(to_bits)(a) << 1) - 1 < (SV(to_bits)(SV(tiny)()) << 1) - 1;
}
#endif

/* The least number from a up that is not subnormal. */
SVNA_INLINE SV(real) SV(normal_above)(SV(real) a) {
#if SVNA_FLUSHING
    a = SV(select)(SV(is_subnormal)(a), SV(to_bits)(a) >> (SVNA_BITS - 1) ? SVNA_K(0) : SV(tiny)(), a);
#endif
    return a;
}

SVNA_INLINE SV(real) SV(normal_below)(SV(real) a) {
#if SVNA_FLUSHING
    a = SV(select)(SV(is_subnormal)(a), SV(to_bits)(a) >> (SVNA_BITS - 1) ? -SV(tiny)() : SVNA_K(0), a);
#endif
    return a;
}

/* Zero for a subnormal, so that every later use reads the same number. */
SVNA_INLINE SV(real) SV(flushed)(SV(real) a) {
#if SVNA_FLUSHING
    a = SV(select)(SV(lt)(SV(abs)(a), SV(tiny)()), SVNA_K(0), a);
#endif
    return a;
}

/* a plus the price of flushes, in it or in what it bounds. */
SVNA_INLINE SV(real) SV(flush_guard)(SV(real) a) {
#if SVNA_FLUSHING
    a = SV(add)(a, SV(underflow)());
#endif
    return a;
}

/* a b + c where the product may as well be rounded first, and a / b where any number would be sound. A
 * device whose exact operations are long defines the macros as its own. */
SVNA_INLINE SV(real) SV(loose_fma)(SV(real) a, SV(real) b, SV(real) c) {
#if SVNA_FLUSHING && defined(SVNA_LOOSE_FMA)
    return SVNA_LOOSE_FMA(a, b, c);
#else
    return SV(fma)(a, b, c);
#endif
}

SVNA_INLINE SV(real) SV(loose_div)(SV(real) a, SV(real) b) {
#if SVNA_FLUSHING && defined(SVNA_LOOSE_DIV)
    return SVNA_LOOSE_DIV(a, b);
#else
    return SV(div)(a, b);
#endif
}

/* ---- Directed rounding. Both rigorous modes give the correctly rounded result, and so equal values. With
 * SVNA_FLUSHING that holds away from underflow. ---- */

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

/* Taking the larger operand from s is exact (Dekker), so s < a + b shows in one of the two tests.
 * If s >= a + b, rounding is monotone and neither holds.
 * Flushing: for s = 0 the tests give the sign of a + b. A flushed difference changes neither: the operand
 *           that it is compared with is normal, or both are zero. The step is tiny plus a little over half a
 *           place of s (Rump and others, 2009). A negative s that fell short is below -2 tiny, so it does not
 *           step to a subnormal. */
SVNA_INLINE SV(real) SV(add_up)(SV(real) a, SV(real) b) {
    SV(real) s = SV(flushed)(SV(add)(a, b));
    SV(mask) fell_short = SV(either)(SV(lt)(SV(sub)(s, a), b), SV(lt)(SV(sub)(s, b), a));
#if SVNA_FLUSHING
    const SV(real) share = SVNA_K(SVNA_PICK(0x1.000002p-24, 0x1.0000000000001p-53));
    const SV(real) next = SV(add)(s, SV(loose_fma)(SV(abs)(s), share, SV(tiny)()));
    return SV(select)(fell_short, SV(max)(next, SV(neg)(SV(largest)())), s);
#else
    return SV(raise_where)(fell_short, s);
#endif
}

#if SVNA_FLUSHING

/* The residual of a product of about this size is a multiple of 2^-2p of it. So it is zero or normal, unless
 * the product is so small that it is in doubt. A result in doubt is raised in any case, and may then be 3 u
 * too high. */
SVNA_INLINE SV(mask) SV(is_in_doubt)(SV(real) product) {
    return SV(lt)(SV(abs)(product), SVNA_K(SVNA_PICK(0x1p-77, 0x1p-915)));
}

/* raise_where for the product or quotient z of a and b. Near zero only their signs count. a is first scaled
 * to 1 or more, so the product that tells them does not underflow. */
SVNA_INLINE SV(real) SV(raise_product)(SV(mask) fell_short, SV(real) z, SV(real) a, SV(real) b) {
    const SV(real) least = SVNA_K(SVNA_PICK(0x1p-125, 0x1p-1021));
    const SV(mask) positive = SV(lt)(SVNA_K(0), SV(mul)(SV(mul)(a, SVNA_K(SVNA_PICK(0x1p127, 0x1p1023))), b));
    return SV(select)(SV(lt)(SV(abs)(z), least), SV(select)(positive, least, SVNA_K(0)),
                      SV(raise_where)(fell_short, z));
}

SVNA_INLINE SV(real) SV(mul_up)(SV(real) a, SV(real) b) {
    const SV(real) p = SV(mul)(a, b);
    const SV(mask) fell_short = SV(lt)(SV(fma)(SV(neg)(a), b, p), SVNA_K(0));
    return SV(raise_product)(SV(either)(fell_short, SV(is_in_doubt)(p)), p, a, b);
}

/* q b is NaN for b = 0, so an infinite quotient is not in doubt. */
SVNA_INLINE SV(real) SV(div_up)(SV(real) a, SV(real) b) {
    const SV(real) q = SV(div)(a, b);
    const SV(mask) fell_short = SV(lt)(SV(fma)(q, SV(abs)(b), SV(neg)(SV(times_sign)(a, b))), SVNA_K(0));
    return SV(raise_product)(SV(either)(fell_short, SV(is_in_doubt)(SV(mul)(q, b))), q, a, b);
}

/* The root of a, given that sign and rounded up. */
SVNA_INLINE SV(real) SV(signed_sqrt_up)(SV(real) a, SV(real) sign) {
    const SV(real) s = SV(sqrt)(a), z = SV(times_sign)(s, sign);
    const SV(mask) fell_short = SV(lt)(SV(fma)(z, s, SV(neg)(SV(times_sign)(a, sign))), SVNA_K(0));
    return SV(raise_where)(SV(either)(fell_short, SV(both)(SV(lt)(SVNA_K(0), a), SV(is_in_doubt)(a))), z);
}

SVNA_INLINE SV(real) SV(sqrt_up)(SV(real) a) {
    return SV(signed_sqrt_up)(a, SVNA_K(1));
}

SVNA_INLINE SV(real) SV(sqrt_down)(SV(real) a) {
    return SV(neg)(SV(signed_sqrt_up)(a, SVNA_K(-1)));
}

#else

/* Whether the exact a b + c is negative, where a b and c are not both -0. One rounding keeps the sign even
 * when it underflows to zero, and an exact zero is +0. A NaN, from infinite operands, counts as exact. */
SVNA_INLINE SV(mask) SV(fma_is_negative)(SV(real) a, SV(real) b, SV(real) c) {
    SV(real) residual = SV(fma)(a, b, c);
    return SV(both)(SV(is_number)(residual), SV(lt)(SV(times_sign)(SVNA_K(1), residual), SVNA_K(0)));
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
 * each, provided that what underflowed is not multiplied up afterwards. err_guard makes a factor safe.
 * SVNA_FLUSHING allows 16 more roundings, for its guards and for products that are not fused. */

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
    return SV(loose_fma)(a, b, c);
#endif
}

/* err_fma for terms that may cancel. */
SVNA_INLINE SV(real) SV(err_fused)(SV(real) a, SV(real) b, SV(real) c) {
    return SVNA_FLUSHING ? SV(fma)(a, b, c) : SV(err_fma)(a, b, c);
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
    return SV(add)(err, SV(underflow)());
#endif
}

/* The factor by which err_close makes up for rounding to nearest. */
SVNA_INLINE SV(scalar) SV(err_margin)(void) {
    const int roundings = !SVNA_DIRECTED * (4 * SVNA_SYMBOLS + 16 + 16 * SVNA_FLUSHING);
    return (SV(scalar))(1 + roundings * SVNA_PICK(0x1p-23, 0x1p-52));
}

SVNA_INLINE SV(real) SV(err_close)(SV(real) err) {
#if SVNA_DIRECTED || SVNA_ROUNDING == SVNA_IGNORE
    return err;
#else
    return SV(loose_fma)(err, SV(splat)(SV(err_margin)()), SV(underflow)());
#endif
}

/* a + b, closed in advance: further terms may be added if each comes multiplied by err_margin. Closing a
 * is work that cells which share it can share. */
SVNA_INLINE SV(real) SV(err_add_closed)(SV(real) a, SV(real) b) {
#if SVNA_DIRECTED || SVNA_ROUNDING == SVNA_IGNORE
    return SV(err_add)(a, b);
#else
    return SV(loose_fma)(b, SV(splat)(SV(err_margin)()), SV(err_close)(a));
#endif
}

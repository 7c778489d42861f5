/* Correctly rounded division, square root and fused multiply-add, for a device that has only rough ones.
 *
 * Include this after scalar.inl, once for each precision, and after declaring
 *     SV(rough_div)(a, b)   within 2^-21 of a / b, relatively; it is asked only for 1 / b, with b in [1, 2)
 *     SV(rough_rsqrt)(a)    within 2^-21 of 1 / sqrt(a), relatively; it is asked only for a in [1, 4)
 * That is the accuracy of a rough f32, and no more is needed in f64. Nothing here calls div, sqrt or fma.
 *
 * A subnormal operand may count as zero. A result whose exact value is below the least normal number in size
 * is no larger than that number. Every other result is IEEE 754's, whether the device flushes or not. */

/* The bits of a fraction, the exponent's bias, and three masks. */
#define SVNA_M SVNA_PICK(23, 52)
#define SVNA_BIAS ((SV(bits))SVNA_PICK(127, 1023))
#define SVNA_HIDDEN ((SV(bits))1 << SVNA_M)
#define SVNA_SIGN ((SV(bits))1 << (SVNA_BITS - 1))
#define SVNA_EXPONENT (SVNA_SIGN - SVNA_HIDDEN)

/* The integer from 2^M to 2^(M+1) that a's fraction stands for. */
SVNA_INLINE SV(bits) SV(significand)(SV(bits) a) {
    return (a & (SVNA_HIDDEN - 1)) | SVNA_HIDDEN;
}

/* a with the biased exponent e in the place of its sign and exponent. */
SVNA_INLINE SV(real) SV(with_exponent)(SV(bits) a, SV(bits) e) {
    return SV(from_bits)((a & (SVNA_HIDDEN - 1)) | (e << SVNA_M));
}

/* An integer from 6 to 26 below 2^M v, given an estimate of a v in [1, 2] that is within 10 u of it. */
SVNA_INLINE SV(bits) SV(integer_below)(SV(real) estimate) {
    return SV(to_bits)(estimate) - ((SVNA_BIAS - 1) << SVNA_M) - 16;
}

/* The whole part of a number within 1/16 of rest r / 2^(M + halvings), for that below 32 and an r near
 * [1/2, 1]. A dozen bits of each factor are enough for it. */
SVNA_INLINE SV(bits) SV(rough_quotient)(SV(bits) rest, SV(real) r, int halvings) {
    const SV(bits) factor = SV(to_bits)(r) - ((SVNA_BIAS - 2) << SVNA_M);
    return (unsigned int)(rest >> (SVNA_M - 9)) * (unsigned int)(factor >> (SVNA_M - 11)) >> (21 + halvings);
}

/* Method:   for significands A and B, with A doubled if it is the lesser, the result's is 2^M A / B rounded.
 *           For an integer Q a little below that, 2^M A - Q B is small, so wrapping arithmetic finds it
 *           exactly. Q + k is then from 1/16 above the quotient to 17/16 below it, and one comparison decides
 *           between it and the next integer. No quotient lies halfway.
 * Scaling:  by a's power of two, and by twice the inverse of b's. These are zero or infinite just where the
 *           result should be. The larger comes first, so nothing underflows early. */
SVNA_INLINE SV(real) SV(corrected_div)(SV(real) a, SV(real) b) {
    const SV(bits) x = SV(to_bits)(a), y = SV(to_bits)(b), divisor = SV(significand)(y);
    const SV(bits) doubled = SV(significand)(x) < divisor;
    const SV(real) m = SV(with_exponent)(y, SVNA_BIAS);
    SV(real) r = SV(rough_div)(SVNA_K(1), m);
    SVNA_UNROLL for (int i = 0; i < SVNA_PICK(0, 2); i++) r = SV(mul)(r, SV(sub)(SVNA_K(2), SV(mul)(m, r)));

    SV(bits) q = SV(integer_below)(SV(mul)(SV(with_exponent)(x, SVNA_BIAS + doubled), r));
    const SV(bits) rest = (SV(significand)(x) << (SVNA_M + doubled)) - q * divisor;
    const SV(bits) k = SV(rough_quotient)(rest, r, 0);
    q += k + (2 * rest > (2 * k + 1) * divisor);

    const SV(real) half = SV(from_bits)(q + ((SVNA_BIAS - 2 - doubled) << SVNA_M));
    const SV(bits) up = x & SVNA_EXPONENT, down = ~y & SVNA_EXPONENT;
    const SV(real) size =
        SV(mul)(SV(mul)(half, SV(from_bits)(up > down ? up : down)), SV(from_bits)(up > down ? down : up));
    const SV(real) z = SV(from_bits)((SV(to_bits)(size) & ~SVNA_SIGN) | ((x ^ y) & SVNA_SIGN));
    const SV(real) sum = SV(add)(SV(abs)(a), SV(abs)(b)); /* NaN only if an operand is */
    return SV(select)(SV(le)(SVNA_K(0), sum), z, sum);
}

/* As corrected_div, for a = 4^e m with m in [1, 4). With N = 4^M m, the root of N is above an integer T by
 * more than a half just where N > T^2 + T. */
SVNA_INLINE SV(real) SV(corrected_sqrt)(SV(real) a) {
    const SV(bits) x = SV(to_bits)(a), exponent = (x >> SVNA_M) + SVNA_BIAS, odd = exponent & 1;
    const SV(real) m = SV(with_exponent)(x, SVNA_BIAS + odd), half_m = SV(mul)(SVNA_K(0.5), m);
    SV(real) r = SV(rough_rsqrt)(m);
    SVNA_UNROLL for (int i = 0; i < SVNA_PICK(0, 2); i++) r =
        SV(mul)(r, SV(sub)(SVNA_K(1.5), SV(mul)(SV(mul)(half_m, r), r)));

    SV(bits) s = SV(integer_below)(SV(mul)(m, r));
    const SV(bits) rest = (SV(significand)(x) << (SVNA_M + odd)) - s * s;
    const SV(bits) k = SV(rough_quotient)(rest, r, 1);
    s += k + (rest > (2 * k + 1) * s + k * (k + 1));

    const SV(bits) root = s + (((exponent >> 1) - 1) << SVNA_M);
    const SV(bits) other = !(x & SVNA_EXPONENT) ? x & SVNA_SIGN : x | ((x & SVNA_SIGN) ? ~(SV(bits))0 : 0);
    return SV(from_bits)(x - SVNA_HIDDEN < SVNA_EXPONENT - SVNA_HIDDEN ? root : other);
}

/* What the rounded sum s of a and b leaves out (Knuth). */
SVNA_INLINE SV(real) SV(sum_residual)(SV(real) a, SV(real) b, SV(real) s) {
    const SV(real) from_b = SV(sub)(s, a);
    return SV(add)(SV(sub)(a, SV(sub)(s, from_b)), SV(sub)(b, from_b));
}

/* a + b, or if that is no float, its neighbour with an odd significand. Nothing may underflow. */
SVNA_INLINE SV(real) SV(sum_to_odd)(SV(real) a, SV(real) b) {
    const SV(real) s = SV(add)(a, b), rest = SV(sum_residual)(a, b, s);
    const SV(bits) inward = (SV(to_bits)(s) ^ SV(to_bits)(rest)) >> (SVNA_BITS - 1);
    return SV(select)(SV(lt)(SVNA_K(0), SV(abs)(rest)), SV(from_bits)((SV(to_bits)(s) - inward) | 1), s);
}

/* An a from 1 to 2 in size, rounded to half of its digits. What is left has no more than half either. */
SVNA_INLINE SV(real) SV(upper_half)(SV(real) a) {
    const SV(bits) place = (SV(bits))1 << SVNA_PICK(12, 27);
    return SV(from_bits)((SV(to_bits)(a) + (place >> 1)) & ~(place - 1));
}

/* Method:   Boldo and Melquiond (2008): Dekker's exact product, an exact sum with c, and the two residuals
 *           added with rounding to odd, after which the last sum rounds as the whole would.
 * Scaling:  the factors are brought to [1, 2), and c with them, to an exponent d. Their product is a multiple
 *           of 4^-M, so below that only c's sign counts, and d is held there. From d = M + 4 on, the result
 *           is c. So nothing overflows or underflows before the scale is put back, in two halves. */
SVNA_INLINE SV(real) SV(software_fma)(SV(real) a, SV(real) b, SV(real) c) {
    const SV(bits) x = SV(to_bits)(a), y = SV(to_bits)(b), w = SV(to_bits)(c);
    const int bias = (int)SVNA_BIAS, top = 2 * bias + 1, least = -2 * SVNA_M - 2;
    const int ea = (int)(x >> SVNA_M) & top, eb = (int)(y >> SVNA_M) & top, ec = (int)(w >> SVNA_M) & top;
    const int d = ec + bias - ea - eb;
    const SV(real) f = SV(from_bits)((x & ~SVNA_EXPONENT) | (SVNA_BIAS << SVNA_M));
    const SV(real) g = SV(from_bits)((y & ~SVNA_EXPONENT) | (SVNA_BIAS << SVNA_M));
    const SV(bits) scaled = (w & ~SVNA_EXPONENT) | ((SV(bits))((d < least ? least : d) + bias) << SVNA_M);
    const SV(real) h = SV(from_bits)(ec ? scaled : 0);

    const SV(real) f1 = SV(upper_half)(f), f2 = SV(sub)(f, f1), g1 = SV(upper_half)(g), g2 = SV(sub)(g, g1);
    const SV(real) p = SV(mul)(f, g), s = SV(add)(p, h);
    SV(real) rest = SV(add)(SV(sub)(SV(mul)(f1, g1), p), SV(mul)(f1, g2));
    rest = SV(add)(SV(add)(rest, SV(mul)(f2, g1)), SV(mul)(f2, g2));
    SV(real) z = SV(add)(s, SV(sum_to_odd)(SV(sum_residual)(p, h, s), rest));
    z = SV(mul)(z, SV(from_bits)((SV(bits))((ea + eb) >> 1) << SVNA_M));
    z = SV(mul)(z, SV(from_bits)((SV(bits))((ea + eb + 1) >> 1) << SVNA_M));

    const int ordinary = (ea != 0) & (ea != top) & (eb != 0) & (eb != top);
    z = SV(select)((ec == top) | ((ec != 0) & (d >= SVNA_M + 4)), c, z);
    const SV(real) plain =
        SV(mul)(SV(from_bits)(ea ? x : x & SVNA_SIGN), SV(from_bits)(eb ? y : y & SVNA_SIGN));
    return SV(select)(ordinary, z, SV(add)(plain, c));
}

#if SVNA_BITS == 64
/* The f32 with these bits. A device's own conversion may flush it, and no margin in f64 would cover that. */
SVNA_INLINE SV(real) SV(widened)(unsigned int a) {
    const unsigned int exponent = a >> 23 & 255, offset = exponent == 255 ? 1792 : exponent ? 896 : 897;
    const SV(real) size = SV(from_bits)(((SV(bits))(a << 1) << 28) + ((SV(bits))offset << SVNA_M));
    const SV(real) exact = SV(sub)(size, SV(select)(exponent != 0, SVNA_K(0), SVNA_K(0x1p-126)));
    return SV(from_bits)(SV(to_bits)(exact) | (SV(bits))(a >> 31) << 63);
}

/* The fma of f32 in a quarter of software_fma's instructions, for a device that has f64. The product is exact
 * there, and a sum that is rounded to odd can be rounded again. */
SVNA_INLINE float SV(fma_of_f32)(float a, float b, float c) {
    return (float)SV(sum_to_odd)(SV(mul)((double)a, (double)b), (double)c);
}
#endif

#undef SVNA_M
#undef SVNA_BIAS
#undef SVNA_HIDDEN
#undef SVNA_SIGN
#undef SVNA_EXPONENT

/* The length of a vector of three, and reciprocal lengths: hypot3, rnorm3d and rhypot. */

/* The length times *scale, a power of two whose inverse is *back. */
SVNA_INLINE SV(real) SV(scaled_norm)(SV(real) a, SV(real) b, SV(real) c, SV(real) * scale, SV(real) * back) {
    *scale = SV(hypot_scale)(SV(value_max)(SV(value_max)(SV(abs)(a), SV(abs)(b)), SV(abs)(c)), back);
    a = SV(mul)(a, *scale), b = SV(mul)(b, *scale), c = SV(mul)(c, *scale);
    return SV(sqrt)(SV(fma)(a, a, SV(fma)(b, b, SV(mul)(c, c))));
}

SVNA_INLINE SV(real) SV(value_hypot3)(SV(real) a, SV(real) b, SV(real) c) {
    SV(real) scale, back, length = SV(scaled_norm)(a, b, c, &scale, &back);
    return SV(mul)(length, back);
}

SVNA_INLINE SV(real) SV(value_rnorm3d)(SV(real) a, SV(real) b, SV(real) c) {
    SV(real) scale, back, length = SV(scaled_norm)(a, b, c, &scale, &back);
    return SV(value_div)(scale, length);
}

SVNA_INLINE SV(real) SV(value_rhypot)(SV(real) a, SV(real) b) {
    return SV(value_rnorm3d)(a, b, SVNA_K(0));
}

/* Each end of `length` is to be divided by that end of `scale`, or multiplied by that of `back`. */
typedef struct SV(norm_bounds) {
    SV(interval) length;
    SV(real) scale_lo, scale_hi, back_lo, back_hi;
} SV(norm_bounds);

/* (a scale)^2, rounded up for a positive scale and down for a negative one, and given that sign. */
SVNA_INLINE SV(real) SV(scaled_square_up)(SV(real) a, SV(real) signed_scale) {
    SV(real) scaled = SV(mul_up)(SV(abs)(a), signed_scale);
    return SV(mul_up)(scaled, SV(abs)(scaled));
}

SVNA_INLINE SV(real) SV(scaled_squares_up)(SV(real) a, SV(real) b, SV(real) c, SV(real) signed_scale) {
    SV(real) sum = SV(add_up)(SV(scaled_square_up)(a, signed_scale), SV(scaled_square_up)(b, signed_scale));
    return SV(add_up)(sum, SV(scaled_square_up)(c, signed_scale));
}

/* Every step is monotone and rounds outward. The largest square does not underflow, so an end is zero only
 * where all three operands' are. */
SVNA_LARGE SV(norm_bounds) SV(norm_bounds_of)(SV(interval) x, SV(interval) y, SV(interval) z) {
    SV(norm_bounds) n;
    x = SV(interval_abs)(x), y = SV(interval_abs)(y), z = SV(interval_abs)(z);
    n.scale_lo = SV(hypot_scale)(SV(max)(SV(max)(x.lo, y.lo), z.lo), &n.back_lo);
    n.scale_hi = SV(hypot_scale)(SV(max)(SV(max)(x.hi, y.hi), z.hi), &n.back_hi);
    SV(real) lo = SV(sqrt_down)(SV(abs)(SV(scaled_squares_up)(x.lo, y.lo, z.lo, SV(neg)(n.scale_lo))));
    SV(real) hi = SV(sqrt_up)(SV(scaled_squares_up)(x.hi, y.hi, z.hi, n.scale_hi));
    n.length = SV(interval_flagged)(lo, hi, x.flags | y.flags | z.flags);
    return n;
}

SVNA_INLINE SV(interval) SV(interval_hypot3)(SV(interval) x, SV(interval) y, SV(interval) z) {
    SV(norm_bounds) n = SV(norm_bounds_of)(x, y, z);
    return SV(interval_flagged)(SV(mul_down)(n.length.lo, n.back_lo), SV(mul_up)(n.length.hi, n.back_hi),
                                n.length.flags);
}

/* The scale is divided by the scaled length, so a length that overflows or is subnormal costs nothing. */
SVNA_LARGE SV(interval) SV(interval_rnorm3d)(SV(interval) x, SV(interval) y, SV(interval) z) {
    const SV(real) zero = SVNA_K(0);
    SV(norm_bounds) n = SV(norm_bounds_of)(x, y, z);
    SV(mask) pole = SV(eq)(n.length.lo, zero), nowhere = SV(eq)(n.length.hi, zero);
    SV(flags) flags = SV(domain_flags)(pole, nowhere) | SV(flags_where)(pole, SVNA_MAYBE_JUMPS);
    return SV(interval_flagged)(SV(select)(nowhere, zero, SV(div_down)(n.scale_hi, n.length.hi)),
                                SV(div_up)(n.scale_lo, SV(abs)(n.length.lo)), n.length.flags | flags);
}

SVNA_INLINE SV(interval) SV(interval_rhypot)(SV(interval) x, SV(interval) y) {
    return SV(interval_rnorm3d)(x, y, SV(interval_of)(SVNA_K(0), SVNA_K(0)));
}

/* The squares may overflow or underflow; the length is then still from the largest size to their sum. */
SVNA_LARGE SV(af1) SV(af1_hypot3)(SV(af1) x, SV(af1) y, SV(af1) z) {
    x.bounds = SV(af1_range)(x), y.bounds = SV(af1_range)(y), z.bounds = SV(af1_range)(z);
    SV(af1) n = SV(af1_sqrt)(SV(af1_add)(SV(af1_add)(SV(af1_sqr)(x), SV(af1_sqr)(y)), SV(af1_sqr)(z)));
    SV(interval)
    a = SV(interval_abs)(x.bounds), b = SV(interval_abs)(y.bounds), c = SV(interval_abs)(z.bounds);
    n.bounds = SV(interval_narrow)(n.bounds, SV(max)(SV(max)(a.lo, b.lo), c.lo),
                                   SV(add_up)(SV(add_up)(a.hi, b.hi), c.hi));
    return n;
}

SVNA_INLINE SV(af1) SV(af1_rnorm3d)(SV(af1) x, SV(af1) y, SV(af1) z) {
    return SV(af1_rcp)(SV(af1_hypot3)(x, y, z));
}

SVNA_INLINE SV(af1) SV(af1_rhypot)(SV(af1) x, SV(af1) y) {
    return SV(af1_rcp)(SV(af1_hypot)(x, y));
}

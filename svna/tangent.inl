/* Tangent and cotangent. With phase 0 the quotient below is tan(x), and with phase 1 it is -cot(x). Either
 * rises from pole to pole. */

enum { SV(tan_steps) = 9 };

typedef struct SV(tan_point) {
    SV(real) value, divisor; /* the divisor's sign is exact, and changes at each pole */
} SV(tan_point);

/* Method:   sin(x + phase pi/2) / cos(x + phase pi/2), which is tan(r) or -1 / tan(r).
 * Error:    that of r passes on times 2 r / sin(2 r) <= 1.587, 3.42 u. Apart from it, wave_kernel's sin(r)
 *           is within 1.57 u and its cos(r) within 2.07 u. With the division that is 8.06 u. An overflow
 *           steps down as in exp_kernel. */
SVNA_LARGE SV(tan_point) SV(tan_kernel)(SV(real) x, SV(scalar_bits) phase) {
    SV(turns) t = SV(turns_of)(x);
    SV(real) divisor = SV(wave_kernel)(t, phase + 1).value;
    SV(tan_point) point = {SV(div)(SV(wave_kernel)(t, phase).value, divisor), divisor};
    return point;
}

/* A width below 4 holds two poles at most. One changes the divisor's sign. Two leave the ends within 0.86 of
 * them, where the quotient is positive at lo and negative at hi, as it cannot be with none.
 * The only pole that is a float is cot's at 0. An end there moves inward by eta, where cot overflows. With
 * SVNA_FLUSHING it moves by tiny, and its value is made infinite. */
SVNA_LARGE SV(ends) SV(tan_ends)(SV(interval) x, SV(scalar_bits) phase) {
    const SV(real) zero = SVNA_K(0), infinity = SV(infinity)();
    const SV(mask) starts = SV(eq)(x.lo, zero), stops = SV(eq)(x.hi, zero);
    SV(flags) flags = x.flags;
    if (phase == 1) {
        const SV(real) eta = SVNA_FLUSHING ? SV(tiny)() : SV(from_bits)(SV(bits_splat)(1));
        SV(mask) touches = SV(either)(starts, stops);
        flags = flags | SV(domain_flags)(touches, SV(both)(starts, stops)) |
                SV(flags_where)(touches, SVNA_MAYBE_JUMPS);
        x.lo = SV(select)(starts, eta, x.lo), x.hi = SV(select)(stops, SV(neg)(eta), x.hi);
    }
    SV(mask) narrow = SV(lt)(SV(sub)(x.hi, x.lo), SVNA_K(4));
    SV(tan_point) a = SV(tan_kernel)(SV(select)(narrow, x.lo, SVNA_K(1)), phase);
    SV(tan_point) b = SV(tan_kernel)(SV(select)(narrow, x.hi, SVNA_K(1)), phase);
    if (SVNA_FLUSHING && phase == 1) {
        a.value = SV(select)(starts, SV(neg)(infinity), a.value);
        b.value = SV(select)(stops, infinity, b.value);
    }
    SV(mask) one_pole = SV(lt)(SV(times_sign)(a.divisor, b.divisor), zero);
    SV(mask) two_poles = SV(both)(SV(lt)(zero, a.value), SV(lt)(b.value, zero));
    SV(mask) pole = SV(either)(SV(invert)(narrow), SV(either)(one_pole, two_poles));
    SV(real) lo = SV(select)(pole, SV(neg)(infinity), SV(kernel_down)(a.value, SV(tan_steps)));
    SV(real) hi = SV(select)(pole, infinity, SV(kernel_up)(b.value, SV(tan_steps)));
    flags = flags | SV(flags_where)(pole, SVNA_MAYBE_UNDEFINED | SVNA_MAYBE_JUMPS);
    return SV(kernel_ends)(SV(interval_flagged)(lo, hi, flags), a.value, b.value, SV(tan_steps),
                           SV(invert)(pole));
}

SVNA_INLINE SV(real) SV(value_tan)(SV(real) x) {
    return SV(tan_kernel)(x, 0).value;
}

SVNA_INLINE SV(real) SV(value_cot)(SV(real) x) {
    return SV(select)(SV(eq)(x, SVNA_K(0)), SV(nan)(), SV(neg)(SV(tan_kernel)(x, 1).value));
}

SVNA_INLINE SV(interval) SV(interval_tan)(SV(interval) x) {
    return SV(tan_ends)(x, 0).range;
}

SVNA_INLINE SV(interval) SV(interval_cot)(SV(interval) x) {
    return SV(interval_neg)(SV(tan_ends)(x, 1).range);
}

/* Both have g'' = 2 g (1 + g^2), which rises with g. */
SVNA_INLINE SV(real) SV(tan_curvature)(SV(real) g) {
    g = SV(max)(g, SVNA_K(0));
    return SV(mul)(SV(add)(g, g), SV(fma)(g, g, SVNA_K(1)));
}

SVNA_INLINE SV(af1) SV(af1_tangent)(SV(form) x, SV(interval) t, SV(ends) g) {
    return SV(af1_curved)(x, t, g, SV(err_width)(t), SV(tan_curvature)(g.range.hi),
                          SV(tan_curvature)(SV(neg)(g.range.lo)));
}

SVNA_INLINE SV(af1) SV(af1_tan)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_tangent)(x.form, t, SV(tan_ends)(t, 0));
}

SVNA_INLINE SV(af1) SV(af1_cot)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_tangent)(x.form, t, SV(ends_negated)(SV(tan_ends)(t, 1)));
}

/* sinpi and cospi: the sine and cosine of pi x. */

/* The angle pi x. An x that is not finite counts as 0.
 *
 * Error:    f, which is x less the nearest multiple of 1/2, is exact. Its product with the middle term of pi
 *           is below u |r| / 2, and so loses no more even if it underflows; the fma costs u. A subnormal r
 *           is off by eta / 2 more, which the wave's steps cover, and is zero only where f is. */
SVNA_INLINE SV(turns) SV(turns_of_half_turns)(SV(real) x) {
    x = SV(modulo_four)(x);
    SV(real) shifted = SV(fma)(x, SVNA_K(2), SV(integer_shift)());
    SV(real) twice_f = SV(fma)(x, SVNA_K(2), SV(sub)(SV(integer_shift)(), shifted));
    SV(real) r = SV(fma)(twice_f, SVNA_HALF_PI_HEAD, SV(mul)(twice_f, SVNA_HALF_PI_MIDDLE));
    SV(turns) t = {r, SV(to_bits)(shifted)};
    return t;
}

SVNA_LARGE SV(ends) SV(half_turn_ends)(SV(interval) x, SV(scalar_bits) phase) {
    SV(real) width = SV(sub)(x.hi, x.lo);
    return SV(wave_between)(SV(turns_of_half_turns)(x.lo), SV(turns_of_half_turns)(x.hi), phase,
                            SV(lt)(width, SVNA_K(2)), SV(lt)(width, SVNA_K(1)), x.flags);
}

SVNA_INLINE SV(real) SV(half_turn_value)(SV(real) x, SV(scalar_bits) phase) {
    return SV(select)(SV(is_finite)(x), SV(wave_kernel)(SV(turns_of_half_turns)(x), phase).value, SV(nan)());
}

/* Measured in radians, the width is pi times as much. */
SVNA_INLINE SV(af1) SV(af1_half_turn)(SV(af1) x, SV(scalar_bits) phase) {
    SV(interval) t = SV(af1_range)(x);
    SV(real) width = SV(err_mul)(SV(err_width)(t), SV(steps_out)(SVNA_PI_BELOW, 1));
    return SV(af1_wave)(x.form, t, SV(half_turn_ends)(t, phase), width);
}

SVNA_INLINE SV(real) SV(value_sinpi)(SV(real) x) {
    return SV(half_turn_value)(x, 0);
}

SVNA_INLINE SV(real) SV(value_cospi)(SV(real) x) {
    return SV(half_turn_value)(x, 1);
}

SVNA_INLINE SV(interval) SV(interval_sinpi)(SV(interval) x) {
    return SV(half_turn_ends)(x, 0).range;
}

SVNA_INLINE SV(interval) SV(interval_cospi)(SV(interval) x) {
    return SV(half_turn_ends)(x, 1).range;
}

SVNA_INLINE SV(af1) SV(af1_sinpi)(SV(af1) x) {
    return SV(af1_half_turn)(x, 0);
}

SVNA_INLINE SV(af1) SV(af1_cospi)(SV(af1) x) {
    return SV(af1_half_turn)(x, 1);
}

/* Functions that rise in steps (sign, floor, ceil, trunc, round, rint) and what they leave (fract, modf).
 * The value of a step function is exact. */

SVNA_INLINE SV(real) SV(value_sign)(SV(real) a) {
    return SV(select)(SV(lt)(SVNA_K(0), SV(abs)(a)), SV(times_sign)(SVNA_K(1), a), a);
}

SVNA_INLINE SV(real) SV(value_floor)(SV(real) a) {
    return SV(floor)(a);
}

SVNA_INLINE SV(real) SV(value_ceil)(SV(real) a) {
    return SV(neg)(SV(floor)(SV(neg)(a)));
}

SVNA_INLINE SV(real) SV(value_trunc)(SV(real) a) {
    return SV(times_sign)(SV(floor)(SV(abs)(a)), a);
}

/* Halves go away from zero. The fraction is exact. */
SVNA_INLINE SV(real) SV(value_round)(SV(real) a) {
    SV(real) size = SV(abs)(a), whole = SV(floor)(size);
    SV(mask) up = SV(le)(SVNA_K(0.5), SV(sub)(size, whole));
    return SV(times_sign)(SV(select)(up, SV(add)(whole, SVNA_K(1)), whole), a);
}

/* Halves go to the even neighbour, as the sum's rounding does. */
SVNA_INLINE SV(real) SV(value_rint)(SV(real) a) {
    const SV(real) shift = SVNA_K(SVNA_PICK(0x1p23, 0x1p52));
    SV(real) near = SV(times_sign)(SV(sub)(SV(add)(SV(abs)(a), shift), shift), a);
    return SV(select)(SV(lt)(SV(abs)(a), shift), near, a);
}

/* A step function never falls, so it is constant exactly where its ends agree. */
SVNA_INLINE SV(interval) SV(interval_stairs)(SV(real) lo, SV(real) hi, SV(flags) flags) {
    return SV(interval_flagged)(lo, hi, flags | SV(flags_where)(SV(lt)(lo, hi), SVNA_MAYBE_JUMPS));
}

SVNA_INLINE SV(interval) SV(interval_sign)(SV(interval) x) {
    return SV(interval_stairs)(SV(value_sign)(x.lo), SV(value_sign)(x.hi), x.flags);
}

SVNA_INLINE SV(interval) SV(interval_floor)(SV(interval) x) {
    return SV(interval_stairs)(SV(value_floor)(x.lo), SV(value_floor)(x.hi), x.flags);
}

SVNA_INLINE SV(interval) SV(interval_ceil)(SV(interval) x) {
    return SV(interval_stairs)(SV(value_ceil)(x.lo), SV(value_ceil)(x.hi), x.flags);
}

SVNA_INLINE SV(interval) SV(interval_trunc)(SV(interval) x) {
    return SV(interval_stairs)(SV(value_trunc)(x.lo), SV(value_trunc)(x.hi), x.flags);
}

SVNA_INLINE SV(interval) SV(interval_round)(SV(interval) x) {
    return SV(interval_stairs)(SV(value_round)(x.lo), SV(value_round)(x.hi), x.flags);
}

SVNA_INLINE SV(interval) SV(interval_rint)(SV(interval) x) {
    return SV(interval_stairs)(SV(value_rint)(x.lo), SV(value_rint)(x.hi), x.flags);
}

SVNA_INLINE SV(af1) SV(af1_sign)(SV(af1) x) {
    return SV(af1_constant)(SV(interval_sign)(SV(af1_range)(x)));
}

/* A step function with the given range that is within `reach` of x + offset. On one step it is a number.
 * Over several it follows x, unless its range alone is no wider than that band. */
SVNA_LARGE SV(af1) SV(af1_stairs)(SV(form) x, SV(interval) range, SV(real) offset, SV(real) reach) {
    const SV(real) zero = SVNA_K(0);
    SV(form) band = SV(form_through)(x, zero, offset, SVNA_K(1), reach);
    SV(mask) follows = SV(lt)(band.err, SV(mul)(SVNA_K(0.5), SV(sub)(range.hi, range.lo)));
    return SV(af1_of)(SV(form_select)(follows, band, SV(form_constant)(range)), range);
}

SVNA_INLINE SV(af1) SV(af1_floor)(SV(af1) x) {
    return SV(af1_stairs)(x.form, SV(interval_floor)(SV(af1_range)(x)), SVNA_K(-0.5), SVNA_K(0.5));
}

SVNA_INLINE SV(af1) SV(af1_ceil)(SV(af1) x) {
    return SV(af1_stairs)(x.form, SV(interval_ceil)(SV(af1_range)(x)), SVNA_K(0.5), SVNA_K(0.5));
}

/* trunc is up to 1 below x where x is positive, and up to 1 above it where x is negative. */
SVNA_INLINE SV(af1) SV(af1_trunc)(SV(af1) x) {
    const SV(real) zero = SVNA_K(0), half = SVNA_K(0.5);
    SV(interval) t = SV(af1_range)(x);
    SV(real) below = SV(select)(SV(lt)(zero, t.hi), half, zero);
    SV(real) above = SV(select)(SV(lt)(t.lo, zero), half, zero);
    return SV(af1_stairs)(x.form, SV(interval_trunc)(t), SV(sub)(above, below), SV(add)(above, below));
}

SVNA_INLINE SV(af1) SV(af1_round)(SV(af1) x) {
    return SV(af1_stairs)(x.form, SV(interval_round)(SV(af1_range)(x)), SVNA_K(0), SVNA_K(0.5));
}

SVNA_INLINE SV(af1) SV(af1_rint)(SV(af1) x) {
    return SV(af1_stairs)(x.form, SV(interval_rint)(SV(af1_range)(x)), SVNA_K(0), SVNA_K(0.5));
}

/* ---- Fractions. ---- */

/* x less its whole part: a shift of x on one step, and from lo to hi over several. */
SVNA_INLINE SV(interval) SV(interval_fraction)(SV(interval) x, SV(interval) whole, SV(real) lo, SV(real) hi) {
    SV(mask) level = SV(eq)(whole.lo, whole.hi);
    return SV(interval_flagged)(SV(select)(level, SV(sub_down)(x.lo, whole.lo), lo),
                                SV(select)(level, SV(sub_up)(x.hi, whole.lo), hi), whole.flags);
}

/* The error term NaN leaves only the range. */
SVNA_LARGE SV(af1) SV(af1_fraction)(SV(form) x, SV(interval) whole, SV(interval) range) {
    SV(real) err = SV(select)(SV(eq)(whole.lo, whole.hi), SVNA_K(0), SV(nan)());
    return SV(af1_settle)(SV(form_through)(x, whole.lo, SVNA_K(0), SVNA_K(1), err), range);
}

/* Just below an integer this may round to 1. */
SVNA_INLINE SV(real) SV(value_fract)(SV(real) a) {
    return SV(sub)(a, SV(floor)(a));
}

SVNA_INLINE SV(interval) SV(interval_fract)(SV(interval) x) {
    return SV(interval_fraction)(x, SV(interval_floor)(x), SVNA_K(0), SVNA_K(1));
}

SVNA_INLINE SV(af1) SV(af1_fract)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_fraction)(x.form, SV(interval_floor)(t), SV(interval_fract)(t));
}

/* Returns x - trunc(x), which has x's sign and no more than its size, and stores trunc(x). */
SVNA_INLINE SV(interval) SV(interval_modf)(SV(interval) x, SV(interval) * whole) {
    const SV(real) zero = SVNA_K(0);
    *whole = SV(interval_trunc)(x);
    return SV(interval_fraction)(x, *whole, SV(min)(SV(max)(x.lo, SVNA_K(-1)), zero),
                                 SV(max)(SV(min)(x.hi, SVNA_K(1)), zero));
}

SVNA_INLINE SV(af1) SV(af1_modf)(SV(af1) x, SV(af1) * whole) {
    SV(interval) steps, range = SV(interval_modf)(SV(af1_range)(x), &steps);
    *whole = SV(af1_trunc)(x);
    return SV(af1_fraction)(x.form, steps, range);
}

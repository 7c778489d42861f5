/* The hyperbolic functions and their inverses. Kernels work on |x|, in twofold arithmetic. */

/* ---- sinh, cosh and tanh ----
 *
 * Each is a rational function of T = expm1, whose relative change is at most that of T. So each has the
 * 1.2 u of growth_of, and one rounding: 2.2 u. */

/* For E = T + 1, 2 sinh = T + T / E and 2 cosh = T + 2 - T / E. sign is that of T / E. */
SVNA_LARGE SV(real) SV(hyperbolic_kernel)(SV(real) x, SV(real) sign) {
    SV(growth) z = SV(growth_of)(SV(abs)(x));
    SV(twofold) share = SV(twofold_div)(z.excess, SV(twofold_add)(z.excess, SV(twofold_number)(z.one)));
    SV(real) weight = SV(mul)(sign, z.one);
    SV(twofold) rest = SV(twofold_ordered_sum)(SV(sub)(z.one, weight), SV(mul)(weight, share.head));
    rest.tail = SV(fma)(weight, share.tail, rest.tail);
    return SV(times_power_of_two)(SV(twofold_add)(z.excess, rest).head, SV(sub)(z.shifted, SVNA_K(1)));
}

SVNA_INLINE SV(real) SV(sinh_kernel)(SV(real) x) {
    return SV(times_sign)(SV(hyperbolic_kernel)(x, SVNA_K(1)), x);
}

SVNA_LARGE SV(ends) SV(sinh_ends)(SV(interval) x) {
    return SV(rising_ends)(x, SV(sinh_kernel)(x.lo), SV(sinh_kernel)(x.hi), SV(expm1_steps));
}

SVNA_INLINE SV(real) SV(value_sinh)(SV(real) x) {
    return SV(unless_nan)(x, SV(sinh_kernel)(x));
}

SVNA_INLINE SV(interval) SV(interval_sinh)(SV(interval) x) {
    return SV(sinh_ends)(x).range;
}

/* sinh'' = sinh. */
SVNA_INLINE SV(af1) SV(af1_sinh)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    SV(ends) g = SV(sinh_ends)(t);
    SV(real) w = SV(err_width)(t);
    return SV(af1_chord)(x.form, t, g, SV(chord_sag)(w, SV(max)(g.range.hi, SVNA_K(0))),
                         SV(chord_sag)(w, SV(max)(SV(neg)(g.range.lo), SVNA_K(0))));
}

SVNA_INLINE SV(real) SV(cosh_kernel)(SV(real) x) {
    return SV(hyperbolic_kernel)(x, SVNA_K(-1));
}

SVNA_LARGE SV(ends) SV(cosh_ends)(SV(interval) x) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(real) at_lo = SV(cosh_kernel)(x.lo), at_hi = SV(cosh_kernel)(x.hi);
    SV(real) lo = SV(max)(SV(steps_in)(SV(min)(at_lo, at_hi), SV(expm1_steps)), one);
    SV(real) hi = SV(steps_out)(SV(max)(at_lo, at_hi), SV(expm1_steps));
    x = SV(interval_abs)(x);
    x.lo = SV(select)(SV(eq)(x.lo, zero), one, lo), x.hi = SV(select)(SV(eq)(x.hi, zero), one, hi);
    return SV(kernel_ends)(x, at_lo, at_hi, SV(expm1_steps), SV(is_finite)(hi));
}

SVNA_INLINE SV(real) SV(value_cosh)(SV(real) x) {
    return SV(unless_nan)(x, SV(cosh_kernel)(x));
}

SVNA_INLINE SV(interval) SV(interval_cosh)(SV(interval) x) {
    return SV(cosh_ends)(x).range;
}

/* cosh'' = cosh. */
SVNA_INLINE SV(af1) SV(af1_cosh)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    SV(ends) g = SV(cosh_ends)(t);
    return SV(af1_chord)(x.form, t, g, SV(chord_sag)(SV(err_width)(t), g.range.hi), SVNA_K(0));
}

/* T / (T + 2) for T = expm1(2 |x|). */
SVNA_LARGE SV(real) SV(tanh_kernel)(SV(real) x) {
    SV(growth) z = SV(growth_of)(SV(mul)(SVNA_K(2), SV(abs)(x)));
    SV(twofold) sum = SV(twofold_add)(z.excess, SV(twofold_number)(SV(add)(z.one, z.one)));
    return SV(times_sign)(SV(twofold_nearest)(SV(twofold_div)(z.excess, sum)), x);
}

SVNA_LARGE SV(ends) SV(tanh_ends)(SV(interval) x) {
    SV(ends) g = SV(rising_ends)(x, SV(tanh_kernel)(x.lo), SV(tanh_kernel)(x.hi), SV(expm1_steps));
    g.range.lo = SV(max)(g.range.lo, SVNA_K(-1)), g.range.hi = SV(min)(g.range.hi, SVNA_K(1));
    return g;
}

SVNA_INLINE SV(real) SV(value_tanh)(SV(real) x) {
    return SV(unless_nan)(x, SV(tanh_kernel)(x));
}

SVNA_INLINE SV(interval) SV(interval_tanh)(SV(interval) x) {
    return SV(tanh_ends)(x).range;
}

/* How far tanh rises above its chord, given its range. -tanh'' = 2 tanh (1 - tanh^2), which is below 0.77. */
SVNA_INLINE SV(real) SV(tanh_sag)(SV(real) width, SV(interval) range) {
    SV(real) least = SV(max)(range.lo, SVNA_K(0)), most = SV(max)(range.hi, SVNA_K(0));
    SV(real) size = SV(mul)(SV(add)(most, most), SV(fma)(SV(neg)(least), least, SVNA_K(1)));
    return SV(scaled_sag)(width, SVNA_K(1), SV(min)(size, SVNA_K(0.77)));
}

SVNA_INLINE SV(af1) SV(af1_tanh)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    SV(ends) g = SV(tanh_ends)(t);
    SV(real) w = SV(err_width)(t);
    return SV(af1_chord)(x.form, t, g, SV(tanh_sag)(w, SV(interval_neg)(g.range)), SV(tanh_sag)(w, g.range));
}

/* ---- asinh, acosh and atanh ----
 *
 * Each is log1p of a twofold t >= 0, whose relative change is at most that of t: 1.01 u. */

/* log(a + sqrt(a^2 + sign)) for a sign of 1 and a >= 0, or of -1 and a >= 1.
 *
 * a^2 + sign is exact where it cancels. Then t = a + root - 1 takes the 1 from whichever of the two is near
 * it, exactly. For a small a, the root's tail is at most the lesser of a^2 and 2 u, and is rounded a few
 * times: less than 10 u sqrt(u) of t. For a large a, log1p(a) + log(2) is within 0.001 u. */
SVNA_LARGE SV(real) SV(area_kernel)(SV(real) a, SV(real) sign) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(twofold) root = SV(twofold_sqrt)(SV(twofold_add)(SV(twofold_product)(a, a), SV(twofold_number)(sign)));
    SV(twofold) t = SV(twofold_sum)(SV(max)(root.head, a), SVNA_K(-1));
    t = SV(twofold_add)(t, SV(twofold_of)(SV(select)(SV(lt)(root.head, a), root.head, a), root.tail));
    SV(mask) large = SV(lt)(SVNA_K(SVNA_PICK(0x1p30, 0x1p60)), a);
    SV(real)
    v = SV(log1p_twofold)(SV(twofold_select)(large, SV(twofold_number)(a), t), SV(select)(large, one, zero));
    return SV(select)(SV(is_finite)(a), v, a);
}

SVNA_INLINE SV(real) SV(value_asinh)(SV(real) x) {
    return SV(times_sign)(SV(area_kernel)(SV(abs)(x), SVNA_K(1)), x);
}

SVNA_LARGE SV(ends) SV(asinh_ends)(SV(interval) x) {
    return SV(rising_ends)(x, SV(value_asinh)(x.lo), SV(value_asinh)(x.hi), SV(rounded_once_steps));
}

SVNA_INLINE SV(interval) SV(interval_asinh)(SV(interval) x) {
    return SV(asinh_ends)(x).range;
}

/* -asinh'' = (x / s) / s^2 for s = sqrt(1 + x^2), which is at least `scale`, and x / s is below 1. */
SVNA_INLINE SV(af1) SV(af1_asinh)(SV(af1) x) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(interval) t = SV(af1_range)(x);
    SV(real) w = SV(err_width)(t), least = SV(interval_abs)(t).lo, capped = SV(min)(least, SVNA_K(0x1p60));
    SV(real) scale = SV(max)(SV(sqrt)(SV(fma)(capped, capped, one)), least);
    SV(real) convex = SV(min)(SV(div)(SV(max)(SV(neg)(t.lo), zero), scale), one);
    SV(real) concave = SV(min)(SV(div)(SV(max)(t.hi, zero), scale), one);
    return SV(af1_chord)(x.form, t, SV(asinh_ends)(t), SV(scaled_sag)(w, scale, convex),
                         SV(scaled_sag)(w, scale, concave));
}

/* x must have been cut to the domain. */
SVNA_LARGE SV(ends) SV(acosh_ends)(SV(interval) x) {
    return SV(rising_ends)(x, SV(area_kernel)(x.lo, SVNA_K(-1)), SV(area_kernel)(x.hi, SVNA_K(-1)),
                           SV(rounded_once_steps));
}

SVNA_INLINE SV(real) SV(value_acosh)(SV(real) x) {
    return SV(select)(SV(le)(SVNA_K(1), x), SV(area_kernel)(x, SVNA_K(-1)), SV(nan)());
}

SVNA_INLINE SV(interval) SV(interval_acosh)(SV(interval) x) {
    return SV(acosh_ends)(SV(interval_within)(x, SVNA_K(1), SV(infinity)(), 0)).range;
}

/* -acosh'' = (x / s) / s^2 for s = sqrt(x^2 - 1), and is largest at lo. The scale is within 4 u of s. */
SVNA_INLINE SV(af1) SV(af1_acosh)(SV(af1) x) {
    const SV(real) one = SVNA_K(1);
    SV(interval) t = SV(interval_within)(SV(af1_range)(x), one, SV(infinity)(), 0);
    SV(real) scale = SV(mul)(SV(sqrt)(SV(sub)(t.lo, one)), SV(sqrt)(SV(add)(t.lo, one)));
    return SV(af1_concave)(x.form, t, SV(acosh_ends)(t), scale, SV(div)(t.lo, scale));
}

/* log1p(2 a / (1 - a)) / 2 for a = |x|. Where the half is subnormal, the logarithm is 2 a exactly. */
SVNA_LARGE SV(real) SV(atanh_kernel)(SV(real) x) {
    SV(real) a = SV(abs)(x);
    SV(twofold)
    t = SV(twofold_div)(SV(twofold_number)(SV(add)(a, a)), SV(twofold_ordered_sum)(SVNA_K(1), SV(neg)(a)));
    SV(real) v = SV(mul)(SVNA_K(0.5), SV(log1p_twofold)(t, SVNA_K(0)));
    return SV(times_sign)(SV(select)(SV(lt)(a, SVNA_K(1)), v, SV(infinity)()), x);
}

SVNA_LARGE SV(ends) SV(atanh_ends)(SV(interval) x) {
    x = SV(interval_within)(x, SVNA_K(-1), SVNA_K(1), 1);
    return SV(rising_ends)(x, SV(atanh_kernel)(x.lo), SV(atanh_kernel)(x.hi), SV(rounded_once_steps));
}

SVNA_INLINE SV(real) SV(value_atanh)(SV(real) x) {
    return SV(select)(SV(lt)(SV(abs)(x), SVNA_K(1)), SV(atanh_kernel)(x), SV(nan)());
}

SVNA_INLINE SV(interval) SV(interval_atanh)(SV(interval) x) {
    return SV(atanh_ends)(x).range;
}

/* How far atanh falls below its chord up to hi. atanh'' = 2 x / (1 - x^2)^2, which increases. */
SVNA_INLINE SV(real) SV(atanh_sag)(SV(real) width, SV(real) hi) {
    hi = SV(max)(hi, SVNA_K(0));
    return SV(scaled_sag)(width, SV(fma)(SV(neg)(hi), hi, SVNA_K(1)), SV(add)(hi, hi));
}

/* With an end outside the domain the slack is infinite. */
SVNA_INLINE SV(af1) SV(af1_atanh)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    SV(real) w = SV(err_width)(t);
    return SV(af1_chord)(x.form, t, SV(atanh_ends)(t), SV(atanh_sag)(w, t.hi),
                         SV(atanh_sag)(w, SV(neg)(t.lo)));
}

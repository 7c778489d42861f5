/* Polynomial pieces joined with a continuous slope: smoothstep, smooth_min and smooth_max. */

/* NaN becomes 0. */
SVNA_INLINE SV(real) SV(saturate)(SV(real) a) {
    return SV(min)(SV(max)(a, SVNA_K(0)), SVNA_K(1));
}

/* ---- smoothstep(from, to, x) = S(t) = t^2 (3 - 2 t), for the ramp t = (x - from) / (to - from) held to
 * [0, 1]. It is undefined where from = to, and falls where from > to. ---- */

/* S(t) in three roundings. */
SVNA_INLINE SV(real) SV(step_cubic)(SV(real) t) {
    return SV(mul)(SV(mul)(SV(fma)(SVNA_K(-2), t, SVNA_K(3)), t), t);
}

/* 1, or 1/2 where the edges' difference may overflow. */
SVNA_INLINE SV(real) SV(ramp_scale)(SV(real) from, SV(real) to) {
    return SV(select)(SV(lt)(SV(abs)(SV(sub)(to, from)), SV(largest)()), SVNA_K(1), SVNA_K(0.5));
}

SVNA_INLINE SV(real) SV(value_smoothstep)(SV(real) from, SV(real) to, SV(real) a) {
    SV(real) scale = SV(ramp_scale)(from, to), start = SV(neg)(SV(mul)(from, scale));
    SV(real) t = SV(value_div)(SV(fma)(a, scale, start), SV(fma)(to, scale, start));
    return SV(step_cubic)(SV(value_clamp)(t, SVNA_K(0), SVNA_K(1)));
}

/* The ramp for from < a < to, rounded up where sign is 1 and down where it is -1; NaN for infinity over
 * infinity. It grows with a and shrinks with each edge, which says how to round them when scaled. With
 * SVNA_FLUSHING, that rounding can carry a past `from`. */
SVNA_INLINE SV(real) SV(ramp_rounded)(SV(real) from, SV(real) to, SV(real) a, SV(real) sign) {
    SV(real) scale = SV(mul)(SV(ramp_scale)(from, to), sign), start = SV(mul_down)(from, scale);
    SV(real) width = SV(abs)(SV(sub_up)(start, SV(mul_down)(to, scale)));
    SV(real) ramp = SV(div_up)(SV(sub_up)(SV(mul_up)(a, scale), start), width);
    if (SVNA_FLUSHING) ramp = SV(select)(SV(lt)(SV(times_sign)(ramp, sign), SVNA_K(0)), SVNA_K(0), ramp);
    return SV(abs)(ramp);
}

SVNA_INLINE SV(interval) SV(interval_neg_where)(SV(mask) where, SV(interval) x) {
    return SV(interval_flagged)(SV(select)(where, SV(neg)(x.hi), x.lo),
                                SV(select)(where, SV(neg)(x.lo), x.hi), x.flags);
}

/* Negating all three operands changes nothing, and puts edges that do not overlap in rising order. The ramp
 * then grows with x and shrinks with each edge. */
SVNA_LARGE SV(interval) SV(interval_ramp)(SV(interval) from, SV(interval) to, SV(interval) x) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(mask) falls = SV(le)(to.hi, from.lo);
    from = SV(interval_neg_where)(falls, from), to = SV(interval_neg_where)(falls, to);
    x = SV(interval_neg_where)(falls, x);
    SV(mask) overlap = SV(lt)(to.lo, from.hi), meet = SV(le)(to.lo, from.hi);

    SV(real) lo = SV(saturate)(SV(ramp_rounded)(from.hi, to.hi, x.lo, SV(neg)(one)));
    lo = SV(select)(SV(le)(to.hi, x.lo), one, SV(select)(SV(le)(x.lo, from.hi), zero, lo));
    SV(real) hi = SV(min)(SV(ramp_rounded)(from.lo, to.lo, x.hi, one), one);
    hi = SV(select)(SV(le)(x.hi, from.lo), zero, SV(select)(SV(le)(to.lo, x.hi), one, hi));
    lo = SV(select)(overlap, zero, SV(min)(lo, hi));

    SV(flags)
    flags = SV(domain_flags)(meet, SV(le)(to.hi, from.lo)) | SV(flags_where)(meet, SVNA_MAYBE_JUMPS);
    return SV(interval_flagged)(lo, SV(select)(overlap, one, hi), from.flags | to.flags | x.flags | flags);
}

/* S increases on [0, 1], and its factors are not negative there. */
SVNA_LARGE SV(interval) SV(interval_step_cubic)(SV(interval) t) {
    const SV(real) three = SVNA_K(3);
    SV(real) lo = SV(mul_down)(SV(mul_down)(SV(sub_down)(three, SV(add)(t.lo, t.lo)), t.lo), t.lo);
    SV(real) hi = SV(mul_up)(SV(mul_up)(SV(sub_up)(three, SV(add)(t.hi, t.hi)), t.hi), t.hi);
    return SV(interval_narrow)(SV(interval_flagged)(SVNA_K(0), SVNA_K(1), t.flags), lo, hi);
}

SVNA_INLINE SV(interval) SV(interval_smoothstep)(SV(interval) from, SV(interval) to, SV(interval) x) {
    return SV(interval_step_cubic)(SV(interval_ramp)(from, to, x));
}

/* As a function of the quotient before it is held to [0, 1], S has a continuous slope, and a curvature of
 * 6 - 12 t inside and of 0 outside. The flags are the quotient's, which knows how the edges are correlated.
 */
SVNA_LARGE SV(af1) SV(af1_smoothstep)(SV(af1) from, SV(af1) to, SV(af1) x) {
    const SV(real) zero = SVNA_K(0);
    from.bounds = SV(af1_range)(from), to.bounds = SV(af1_range)(to), x.bounds = SV(af1_range)(x);
    SV(af1) quotient = SV(af1_div)(SV(af1_sub)(x, from), SV(af1_sub)(to, from));
    SV(interval) t = SV(af1_range)(quotient), ramp = SV(interval_ramp)(from.bounds, to.bounds, x.bounds);
    SV(interval) held = SV(interval_flagged)(SV(saturate)(t.lo), SV(saturate)(t.hi), t.flags);
    SV(interval) range = SV(interval_step_cubic)(SV(interval_narrow)(held, ramp.lo, ramp.hi));
    SV(ends)
    g = SV(kernel_ends)(range, SV(step_cubic)(held.lo), SV(step_cubic)(held.hi), 4,
                        SV(is_finite)(SV(sub)(t.hi, t.lo)));
    SV(real) width = SV(err_width)(t);
    SV(real) convex = SV(max)(SV(err_fused)(SVNA_K(-12), held.lo, SVNA_K(6)), zero);
    SV(real) concave = SV(max)(SV(err_fused)(SVNA_K(12), held.hi, SVNA_K(-6)), zero);
    return SV(af1_chord)(quotient.form, t, g, SV(chord_sag)(width, convex), SV(chord_sag)(width, concave));
}

/* ---- smooth_min(a, b, k) = min(a, b) - max(k - |a - b|, 0)^2 / (4 k), for k >= 0.
 *
 * That is the least of p a + q b - p q k over all p, q >= 0 with p + q = 1. So it grows with a and with b,
 * and shrinks with k. ---- */

/* h^2 / (4 k) for h = max(k - distance, 0), within 4.01 u and one underflow. h / k is zero or at least u / 2.
 * It is NaN for k = 0 and for an infinite k, and then 1 serves. */
SVNA_INLINE SV(real) SV(blend_dip)(SV(real) distance, SV(real) k) {
    SV(real) h = SV(max)(SV(sub)(k, distance), SVNA_K(0));
    return SV(mul)(SV(mul)(SV(min)(SV(div)(h, k), SVNA_K(1)), SVNA_K(0.25)), h);
}

SVNA_INLINE SV(real) SV(value_smooth_min)(SV(real) a, SV(real) b, SV(real) k) {
    SV(real) z = SV(sub)(SV(value_min)(a, b), SV(blend_dip)(SV(abs)(SV(sub)(a, b)), SV(abs)(k)));
    return SV(select)(SV(le)(SVNA_K(0), k), z, SV(nan)());
}

/* The dip shrinks with the distance, which is rounded outward. Five steps cover its other roundings. */
SVNA_LARGE SV(interval) SV(interval_smooth_min)(SV(interval) x, SV(interval) y, SV(interval) k) {
    k = SV(interval_nonnegative)(k);
    SV(interval) least = SV(interval_min)(x, y), most = SV(interval_max)(x, y);
    SV(real) near = SV(sub_down)(most.lo, least.lo), far = SV(sub_up)(most.hi, least.hi);
    SV(real) deep = SV(select)(SV(lt)(near, k.hi), SV(steps_out)(SV(blend_dip)(near, k.hi), 5), SVNA_K(0));
    SV(real) shallow = SV(steps_in)(SV(blend_dip)(far, k.lo), 5);
    return SV(interval_flagged)(SV(sub_down)(least.lo, deep), SV(sub_up)(least.hi, shallow),
                                least.flags | k.flags);
}

/* The slope of smooth_min's chord in d = a - b, which is the mean of the best p: 1 up to -k, 0 from k on, and
 * linear between. Any result from 0 to 1 is sound. */
SVNA_INLINE SV(real) SV(blend_weight)(SV(interval) d, SV(real) k) {
    SV(real) from = SV(min)(SV(max)(d.lo, SV(neg)(k)), k), to = SV(min)(SV(max)(d.hi, SV(neg)(k)), k);
    SV(real)
    between = SV(saturate)(SV(loose_fma)(SVNA_K(-0.25), SV(loose_div)(SV(add)(from, to), k), SVNA_K(0.5)));
    SV(real) area = SV(loose_fma)(SV(sub)(to, from), between, SV(sub)(from, d.lo));
    return SV(select)(SV(lt)(d.lo, d.hi), SV(saturate)(SV(loose_div)(area, SV(sub)(d.hi, d.lo))), between);
}

/* The largest r (e - r k) for 0 <= r <= limit, in two roundings. A rounded r misses the peak by k times the
 * square of its error, which is of order u^2 of the result, or less than eta. */
SVNA_INLINE SV(real) SV(blend_gain)(SV(real) e, SV(real) k, SV(real) limit) {
    e = SV(max)(e, SVNA_K(0));
    SV(real) r = SV(min)(SV(mul)(SVNA_K(0.5), SV(div)(e, k)), limit);
    return SV(mul)(r, SV(fma)(SV(neg)(r), k, e));
}

/* The form of smooth_min, given that x - y is in d and that k's values in the domain are in `reach`.
 *
 * Bound:    fix p and q, adding up to 1 as in form_min_within, so that q - p is exact too. Moving a weight r
 *           from p to q lowers p x + q y - p q k by r (e - r k), for e = x - y - (q - p) k and -q <= r <= p.
 *           smooth_min is lower by the largest of these, which grows with |e| and shrinks with k.
 * Rounding: e is rounded once, and the gain grows no faster than its square: 6 units pay for that, for the
 *           gain's own roundings and for the charge's. p q is rounded once. An unbounded k makes the price of
 *           that infinite or NaN. */
SVNA_INLINE SV(form)
    SV(form_smooth_min)(SV(form) x, SV(form) y, SV(form) k, SV(interval) d, SV(interval) reach) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(real) middle = SV(loose_fma)(SVNA_K(0.5), SV(sub)(reach.hi, reach.lo), reach.lo);
    SV(real) q = SV(sub)(one, SV(blend_weight)(d, middle)), p = SV(sub)(one, q), tilt = SV(sub)(q, p);
    SV(mask) leans = SV(lt)(zero, tilt);
    SV(real) e_over = SV(fma)(SV(neg)(tilt), SV(select)(leans, reach.lo, reach.hi), d.hi);
    SV(real) e_under = SV(fma)(tilt, SV(select)(leans, reach.hi, reach.lo), SV(neg)(d.lo));
    SV(real) over = SV(blend_gain)(e_over, reach.lo, p), under = SV(blend_gain)(e_under, reach.lo, q);
    SV(real) gap = SV(value_max)(over, under), share = SV(mul)(p, q);
    SV(form) dip = SV(form_through)(k, zero, zero, share, SV(err_charge)(zero, 2, SV(mul)(share, reach.hi)));
    return SV(form_sub)(SV(form_blend_below)(p, x, q, y, SV(err_charge)(gap, 6, gap)), dip);
}

/* Where |x - y| >= k throughout, the result is one operand. */
SVNA_LARGE SV(af1) SV(af1_smooth_min)(SV(af1) x, SV(af1) y, SV(af1) k) {
    SV(interval) a = SV(af1_range)(x), b = SV(af1_range)(y), d = SV(difference_range)(x.form, a, y.form, b);
    SV(interval) reach = SV(interval_nonnegative)(SV(af1_range)(k)), bounds = SV(interval_min)(a, b);
    SV(mask) x_wins = SV(le)(d.hi, SV(neg)(reach.hi)), decided = SV(either)(x_wins, SV(le)(reach.hi, d.lo));
    SV(form) z = SV(form_select)(x_wins, x.form, y.form);
    z.symbols |= k.form.symbols;
    bounds.flags = bounds.flags | reach.flags;
    if (SV(any)(SV(invert)(decided))) {
        SV(interval) blended = SV(interval_smooth_min)(a, b, reach);
        bounds.lo = SV(select)(decided, bounds.lo, blended.lo);
        bounds.hi = SV(select)(decided, bounds.hi, blended.hi);
        z = SV(form_select)(decided, z, SV(form_smooth_min)(x.form, y.form, k.form, d, reach));
    }
    return SV(af1_settle)(z, bounds);
}

SVNA_INLINE SV(real) SV(value_smooth_max)(SV(real) a, SV(real) b, SV(real) k) {
    return SV(neg)(SV(value_smooth_min)(SV(neg)(a), SV(neg)(b), k));
}

SVNA_INLINE SV(interval) SV(interval_smooth_max)(SV(interval) x, SV(interval) y, SV(interval) k) {
    return SV(interval_neg)(SV(interval_smooth_min)(SV(interval_neg)(x), SV(interval_neg)(y), k));
}

SVNA_INLINE SV(af1) SV(af1_smooth_max)(SV(af1) x, SV(af1) y, SV(af1) k) {
    return SV(af1_neg)(SV(af1_smooth_min)(SV(af1_neg)(x), SV(af1_neg)(y), k));
}

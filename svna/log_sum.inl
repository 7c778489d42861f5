/* logaddexp(a, b) = log(exp(a) + exp(b)), the exponential blend of a and b.
 *
 * It is max(a, b) + S(|a - b|) for the bulge S(t) = log(1 + exp(-t)), so nothing overflows. As one operation
 * it is also far tighter than as written: its curvature dies away where one operand leads, while those of exp
 * and log do not, and only cancel. */

enum { SV(bulge_steps) = 12 };

/* Given:    t >= 0. NaN counts as infinity.
 * Method:   for e = exp(-t) and w = fl(1 + e), c = e - (w - 1) is exact, and S = log(w) + log(1 + c / w).
 * Error:    in units of u S. The exponential's 1.98 passes on no larger. |c| is at most u and at most e, so
 *           log(w) is at most 2 S. Its kernel then costs 5.9, and taking c for c / w costs 2. The square of c
 *           costs 0.73 and the last sum 1: 11.7 in all. An e that underflows is S itself, within 2 eta. */
SVNA_LARGE SV(real) SV(bulge)(SV(real) t) {
    const SV(real) one = SVNA_K(1), e = SV(min)(SV(exp_kernel)(SV(neg)(t)), one), w = SV(add)(one, e);
    return SV(abs)(SV(add)(SV(log_kernel)(w), SV(sub)(e, SV(sub)(w, one))));
}

SVNA_INLINE SV(real) SV(value_logaddexp)(SV(real) a, SV(real) b) {
    return SV(add)(SV(value_max)(a, b), SV(bulge)(SV(abs)(SV(sub)(a, b))));
}

/* It grows with both operands, and the bulge shrinks with their distance, which is rounded outward. */
SVNA_LARGE SV(interval) SV(interval_logaddexp)(SV(interval) x, SV(interval) y) {
    const SV(interval) least = SV(interval_min)(x, y), most = SV(interval_max)(x, y);
    const SV(real) low = SV(steps_in)(SV(bulge)(SV(sub_up)(most.lo, least.lo)), SV(bulge_steps));
    const SV(real) high = SV(steps_out)(SV(bulge)(SV(sub_down)(most.hi, least.hi)), SV(bulge_steps));
    return SV(interval_flagged)(SV(add_down)(most.lo, low), SV(add_up)(most.hi, high), most.flags);
}

/* h(d) of form_logaddexp, within 12.7 u, given the bulge there. A weight of zero goes with an infinite d too.
 */
SVNA_INLINE SV(real) SV(blend_excess)(SV(real) p, SV(real) q, SV(real) d, SV(real) bulge) {
    const SV(real) weight = SV(select)(SV(lt)(SVNA_K(0), d), q, p);
    return SV(select)(SV(eq)(weight, SVNA_K(0)), bulge, SV(fma)(weight, SV(abs)(d), bulge));
}

/* Given:    x - y is in d, at whose ends the bulges are at_lo and at_hi; nowhere in d is it above `peak`.
 * Bound:    for any p, q >= 0 that add up to 1, as in form_min_within, the result exceeds p x + q y by
 *           h(d) = max(q d, -p d) + S(|d|). That is positive and convex, so it is largest at an end, and no
 *           further below its chord than its curvature allows. With s = 1 / (1 + exp(|d|)), that is
 *           s (1 - s), which is at most 1/4 and at most S. The p that is taken makes the chord level. An
 *           operand of weight zero is left out, so it may be unbounded. */
SVNA_INLINE SV(form) SV(form_logaddexp)(SV(form) x, SV(form) y, SV(interval) d, SV(real) at_lo,
                                        SV(real) at_hi, SV(real) peak) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    const SV(real) rise = SV(add)(SV(sub)(SV(max)(d.hi, zero), SV(max)(d.lo, zero)), SV(sub)(at_hi, at_lo));
    SV(real) p = SV(saturate)(SV(loose_div)(rise, SV(sub)(d.hi, d.lo)));
    p = SV(select)(SV(both)(SV(is_finite)(d.hi), SV(lt)(d.lo, d.hi)), p,
                   SV(select)(SV(lt)(zero, d.hi), one, zero));
    const SV(real) q = SV(sub)(one, p);
    p = SV(sub)(one, q);
    const SV(real) first = SV(blend_excess)(p, q, d.lo, at_lo), last = SV(blend_excess)(p, q, d.hi, at_hi);
    const SV(real) top = SV(steps_out)(SV(max)(first, last), SV(bulge_steps) + 1);
    const SV(real) sag = SV(err_close)(SV(chord_sag)(SV(err_width)(d), SV(min)(peak, SVNA_K(0.25))));
    const SV(real) bottom =
        SV(max)(SV(sub_down)(SV(steps_in)(SV(min)(first, last), SV(bulge_steps) + 1), sag), zero);
    const SV(form) blend =
        SV(form_blend_below)(p, SV(form_select)(SV(eq)(p, zero), y, x), q,
                             SV(form_select)(SV(eq)(q, zero), x, y), SV(err_add)(top, SV(neg)(bottom)));
    return SV(form_add)(blend, SV(form_ball)(top, zero));
}

/* The bulges at the ends of the difference serve the bounds too, unless they are far apart. */
SVNA_LARGE SV(af1) SV(af1_logaddexp)(SV(af1) x, SV(af1) y) {
    const SV(real) zero = SVNA_K(0);
    const SV(interval) a = SV(af1_range)(x), b = SV(af1_range)(y),
                       d = SV(difference_range)(x.form, a, y.form, b);
    const SV(real) at_lo = SV(bulge)(SV(abs)(d.lo)), at_hi = SV(bulge)(SV(abs)(d.hi));
    const SV(mask) ties = SV(both)(SV(lt)(d.lo, zero), SV(lt)(zero, d.hi));
    const SV(real) low = SV(steps_in)(SV(min)(at_lo, at_hi), SV(bulge_steps)),
                   peak = SV(steps_out)(SV(select)(ties, SVNA_K(0.6931471805599453), SV(max)(at_lo, at_hi)),
                                        SV(bulge_steps));
    SV(interval) bounds = SV(interval_add)(SV(interval_max)(a, b), SV(interval_of)(low, peak));
    const SV(mask) wide = SV(lt)(SVNA_K(0.5), SV(sub)(peak, low));
    if (SV(any)(wide)) {
        const SV(interval) exact = SV(interval_logaddexp)(a, b);
        bounds.lo = SV(select)(wide, exact.lo, bounds.lo), bounds.hi = SV(select)(wide, exact.hi, bounds.hi);
    }
    return SV(af1_settle)(SV(form_logaddexp)(x.form, y.form, d, at_lo, at_hi, peak), bounds);
}

/* AF1 with an interval beside it: two enclosures of one function, each valid wherever it is defined.
 *
 * The form keeps correlations. The interval keeps known signs, so domains are judged on it, and it carries
 * the flags. They cut each other down at every operation that is not polynomial, and in af1_range. */

typedef struct SV(af1) {
    SV(form) form;
    SV(interval) bounds;
} SV(af1);

SVNA_INLINE SV(af1) SV(af1_of)(SV(form) form, SV(interval) bounds) {
    SV(af1) z = {form, bounds};
    return z;
}

/* Any function with values in x. */
SVNA_INLINE SV(af1) SV(af1_constant)(SV(interval) x) {
    x = SV(interval_normal)(x);
    return SV(af1_of)(SV(form_constant)(x), x);
}

/* a must be finite. */
SVNA_INLINE SV(af1) SV(af1_number)(SV(real) a) {
    return SV(af1_of)(SV(form_ball)(a, SVNA_K(0)), SV(interval_normal)(SV(interval_of)(a, a)));
}

/* The input that ranges over x, as symbol 0 <= symbol < SVNA_SYMBOLS. */
SVNA_INLINE SV(af1) SV(af1_variable)(int symbol, SV(interval) x) {
    x = SV(interval_normal)(x);
    SV(form) ball = SV(form_constant)(x);
    return SV(af1_of)(SV(form_line)(symbol, ball.centre, ball.err, SVNA_K(0)), x);
}

SVNA_INLINE SV(interval) SV(af1_range)(SV(af1) x) {
    SV(interval) range = SV(form_range)(x.form);
    return SV(interval_narrow)(x.bounds, range.lo, range.hi);
}

SVNA_INLINE SV(mask) SV(af1_is_inside)(SV(af1) x) {
    SV(mask) negative = SV(either)(SV(lt)(x.bounds.hi, SVNA_K(0)), SV(form_is_inside)(x.form));
    return SV(both)(negative, SV(invert)(SV(flags_have)(x.bounds.flags, SVNA_MAYBE_UNDEFINED)));
}

SVNA_INLINE SV(mask) SV(af1_is_outside)(SV(af1) x) {
    return SV(either)(SV(interval_is_outside)(x.bounds), SV(form_is_outside)(x.form));
}

/* Pairs a form with bounds, and starts again from the bounds where the form's error term is NaN or is
 * alone wider than they are. The new centre is rounded, so its distance to each end is taken. */
SVNA_INLINE SV(af1) SV(af1_settle)(SV(form) form, SV(interval) bounds) {
    SV(real) centre = SV(loose_fma)(SVNA_K(0.5), bounds.lo, SV(mul)(SVNA_K(0.5), bounds.hi));
    SV(real) above = SV(err_add)(bounds.hi, SV(neg)(centre)), below = SV(err_add)(centre, SV(neg)(bounds.lo));
    SV(real) radius = SV(err_close)(SV(select)(SV(lt)(above, below), below, above));
    radius = SV(select)(SV(is_finite)(centre), radius, SV(infinity)());
    SV(mask) keep = SV(le)(form.err, radius);
    return SV(af1_of)(SV(form_select)(keep, form, SV(form_ball)(centre, radius)), bounds);
}

SVNA_INLINE SV(af1) SV(af1_neg)(SV(af1) x) {
    return SV(af1_of)(SV(form_neg)(x.form), SV(interval_neg)(x.bounds));
}

SVNA_INLINE SV(af1) SV(af1_add)(SV(af1) x, SV(af1) y) {
    return SV(af1_of)(SV(form_add)(x.form, y.form), SV(interval_add)(x.bounds, y.bounds));
}

SVNA_INLINE SV(af1) SV(af1_sub)(SV(af1) x, SV(af1) y) {
    return SV(af1_add)(x, SV(af1_of)(SV(form_flipped)(y.form), SV(interval_neg)(y.bounds)));
}

SVNA_INLINE SV(af1) SV(af1_mul)(SV(af1) x, SV(af1) y) {
    return SV(af1_of)(SV(form_mul)(x.form, y.form), SV(interval_mul)(x.bounds, y.bounds));
}

SVNA_INLINE SV(af1) SV(af1_sqr)(SV(af1) x) {
    return SV(af1_of)(SV(form_sqr)(x.form), SV(interval_sqr)(x.bounds));
}

/* Encloses g(x) from its chord over t, the part of x's range in g's domain.
 *
 * Given:    chord - below <= g <= chord + above on t, for the chord through g's exact end values; below and
 *           above are open error terms of at most 8 roundings.
 * Bound:    the line through (lo, at_lo) with slope s = fl(d / w), d = fl(at_hi - at_lo), w = fl(hi - lo),
 *           misses (hi, at_hi) by less than 4 u |d|, plus eta w if s underflows. Two lines differ most at an
 *           end, so it is within that and the slack of the chord. Its height is then raised by a shift
 *           near (above - below) / 2, which leaves max(above - shift, below + shift) and one more rounding.
 * Rounding: the shift is rounded once, and the terms under it may have been rounded to nearest: 20 units
 *           of their half sum pay for both.
 * Flushing: the ends tell whether w is zero. If it is only flushed, the slope is not finite. */
SVNA_LARGE SV(af1) SV(af1_chord)(SV(form) x, SV(interval) t, SV(ends) g, SV(real) below, SV(real) above) {
    const SV(real) half = SVNA_K(0.5);
    SV(real) w = SV(sub)(t.hi, t.lo), d = SV(sub)(g.at_hi, g.at_lo);
    SV(mask) wide = SVNA_FLUSHING ? SV(lt)(t.lo, t.hi) : SV(lt)(SVNA_K(0), w);
    SV(real) slope = SV(select)(wide, SV(div)(d, w), SVNA_K(0));
    SV(real) value = SV(loose_fma)(half, SV(sub)(above, below), g.at_lo);
    SV(real) sag = SV(err_mul)(half, SV(err_add)(above, below));
    SV(real) err = SV(err_add)(SV(err_charge)(sag, 20, sag), g.slack);
    err = SV(err_charge)(SV(err_charge)(SV(err_fma)(SV(underflow)(), w, err), 4, d), 1, value);
    return SV(af1_settle)(SV(form_through)(x, t.lo, value, slope, err), g.range);
}

/* If g'' <= M on an interval of width w, g is at most M w^2 / 8 below its chord, and likewise above it for
 * -g''. This is that bound for w = width and M = curvature, both upper bounds, in 3 more roundings. The
 * first product may underflow, so it is guarded before it is multiplied up. An eighth of the width underflows
 * only where that product is below 32, which tiny pays for; tiny also keeps a sag of zero curvature from
 * being subnormal, which CPUs are slow at. With SVNA_FLUSHING, the curvature must not be subnormal. */
SVNA_INLINE SV(real) SV(chord_sag)(SV(real) width, SV(real) curvature) {
    SV(real) part = SV(err_guard)(SV(err_mul)(curvature, width));
    return SV(err_fma)(part, SV(err_mul)(width, SVNA_K(0.125)), SV(underflow)());
}

/* An open error term of one rounding. It may be divided by a small number, so it must not be flushed. */
SVNA_INLINE SV(real) SV(err_width)(SV(interval) t) {
    SV(real) width = SV(err_add)(t.hi, SV(neg)(t.lo));
    return SVNA_FLUSHING ? SV(max)(width, SV(tiny)()) : width;
}

/* The ends of a monotone function whose range was rounded outward by one step: less than 2 u of the value
 * or, for a subnormal, eta. With SVNA_FLUSHING it is 3 u, or 2 tiny. */
SVNA_INLINE SV(ends) SV(ends_rounded)(SV(interval) range, SV(real) at_lo, SV(real) at_hi) {
    SV(real) largest = SV(max)(SV(abs)(range.lo), SV(abs)(range.hi));
    SV(ends) g = {range, at_lo, at_hi, SV(err_charge)(SV(underflow)(), 2 + SVNA_FLUSHING, largest)};
    return g;
}

/* For a = sqrt(lo) and b = sqrt(hi), the root rises at most (b - a)^2 / (4 (a + b)) above its chord. That
 * grows with b and shrinks with a, so the outward-rounded roots serve. (b - a) / (a + b) is at least u / 2
 * or zero, so it does not underflow. */
SVNA_LARGE SV(af1) SV(af1_sqrt)(SV(af1) x) {
    SV(interval) t = SV(interval_nonnegative)(SV(af1_range)(x)), root = SV(interval_sqrt)(t);
    SV(real) rise = SV(err_width)(root);
    SV(real) ratio = SV(min)(SV(div)(rise, SV(add)(root.lo, root.hi)), SVNA_K(1));
    SV(real) above = SV(err_mul)(SV(err_mul)(SV(err_charge)(ratio, 3, ratio), SVNA_K(0.25)), rise);
    return SV(af1_chord)(x.form, t, SV(ends_rounded)(root, root.lo, root.hi), SVNA_K(0), above);
}

/* 1 / t has curvature 2 m^3 at most, for m the largest |1 / t|: it sags by m (m w)^2 / 4, towards zero.
 * Across a pole m is infinite, and so is the form's error. */
SVNA_LARGE SV(af1) SV(af1_rcp)(SV(af1) x) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(interval) t = SV(af1_range)(x), range = SV(interval_div)(SV(interval_of)(one, one), t);
    SV(real) m = SV(max)(SV(abs)(range.lo), SV(abs)(range.hi));
    SV(real) sag = SV(chord_sag)(SV(err_mul)(m, SV(err_width)(t)), SV(err_add)(m, m));
    SV(mask) positive = SV(lt)(zero, t.lo);
    return SV(af1_chord)(x.form, t, SV(ends_rounded)(range, range.hi, range.lo),
                         SV(select)(positive, sag, zero), SV(select)(positive, zero, sag));
}

SVNA_LARGE SV(af1) SV(af1_div)(SV(af1) x, SV(af1) y) {
    return SV(af1_settle)(SV(form_mul)(x.form, SV(af1_rcp)(y).form),
                          SV(interval_div)(SV(af1_range)(x), SV(af1_range)(y)));
}

SVNA_LARGE SV(af1) SV(af1_powi)(SV(af1) x, int n) {
    if (n >= 0) return SV(af1_of)(SV(form_powi)(x.form, n), SV(interval_powi)(x.bounds, n));
    /* x^n = (1 / x)^(-n - 1) (1 / x), where -n - 1 cannot overflow. */
    SV(form) inverse = SV(af1_rcp)(x).form;
    SV(form) form = n == -1 ? inverse : SV(form_mul)(SV(form_powi)(inverse, -(n + 1)), inverse);
    return SV(af1_settle)(form, SV(interval_powi)(SV(af1_range)(x), n));
}

/* The form of min(x, y), given lo <= x - y <= hi.
 * For any p + q = 1, p x + q y exceeds the minimum by p (x - y) or by q (y - x), whichever is not negative:
 * by at most max(p hi, -q lo). p = -lo / (hi - lo) balances the two. Of q = fl(1 - p) and p' = fl(1 - q) the
 * second is exact (Sterbenz), so they add up to 1. */
SVNA_INLINE SV(form) SV(form_min_within)(SV(form) x, SV(form) y, SV(real) lo, SV(real) hi) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(mask) x_wins = SV(le)(hi, zero), decided = SV(either)(x_wins, SV(le)(zero, lo));
    SV(form) z = SV(form_select)(x_wins, x, y);
    if (!SV(any)(SV(invert)(decided))) return z;
    SV(real) p = SV(min)(SV(max)(SV(loose_div)(lo, SV(sub)(lo, hi)), zero), one);
    SV(real) q = SV(sub)(one, p);
    p = SV(sub)(one, q);
    SV(real) over = SV(err_mul)(p, hi), under = SV(err_mul)(q, SV(neg)(lo));
    SV(real) gap = SV(select)(SV(lt)(over, under), under, over);
    gap = SV(select)(SV(is_finite)(SV(sub)(hi, lo)), gap, SV(infinity)());
    return SV(form_select)(decided, z, SV(form_blend_below)(p, x, q, y, gap));
}

/* The range of x - y, for forms whose values are in a and b. */
SVNA_INLINE SV(interval) SV(difference_range)(SV(form) x, SV(interval) a, SV(form) y, SV(interval) b) {
    return SV(af1_range)(SV(af1_of)(SV(form_sub)(x, y), SV(interval_sub)(a, b)));
}

SVNA_LARGE SV(af1) SV(af1_min)(SV(af1) x, SV(af1) y) {
    SV(interval) a = SV(af1_range)(x), b = SV(af1_range)(y);
    SV(interval) d = SV(difference_range)(x.form, a, y.form, b);
    return SV(af1_settle)(SV(form_min_within)(x.form, y.form, d.lo, d.hi), SV(interval_min)(a, b));
}

SVNA_INLINE SV(af1) SV(af1_max)(SV(af1) x, SV(af1) y) {
    return SV(af1_neg)(SV(af1_min)(SV(af1_neg)(x), SV(af1_neg)(y)));
}

/* Where the sign is known the form is exact. Otherwise |t| is farthest below its chord at 0, by
 * 2 a b / (a + b) for a = -lo and b = hi. The larger of the two over their sum is from 1/2 to 1, and is off
 * by less than 3 u. */
SVNA_LARGE SV(af1) SV(af1_abs)(SV(af1) x) {
    const SV(real) zero = SVNA_K(0);
    SV(interval) t = SV(af1_range)(x), range = SV(interval_abs)(t);
    SV(mask) positive = SV(le)(zero, t.lo), decided = SV(either)(positive, SV(le)(t.hi, zero));
    SV(form) z = SV(form_select)(positive, x.form, SV(form_neg)(x.form));
    if (SV(any)(SV(invert)(decided))) {
        SV(real) a = SV(neg)(t.lo), share = SV(div)(range.hi, SV(add)(a, t.hi));
        share = SV(err_charge)(share, 3, share);
        SV(ends) g = {range, a, t.hi, zero};
        SV(real) below = SV(err_mul)(SV(err_add)(share, share), SV(min)(a, t.hi));
        z = SV(form_select)(decided, z, SV(af1_chord)(x.form, t, g, below, zero).form);
    }
    return SV(af1_of)(z, range);
}

/* The squares may overflow or underflow; max(|x|, |y|) <= hypot <= |x| + |y| then still holds it. */
SVNA_LARGE SV(af1) SV(af1_hypot)(SV(af1) x, SV(af1) y) {
    x.bounds = SV(af1_range)(x), y.bounds = SV(af1_range)(y);
    SV(af1) z = SV(af1_sqrt)(SV(af1_add)(SV(af1_sqr)(x), SV(af1_sqr)(y)));
    SV(interval) a = SV(interval_abs)(x.bounds), b = SV(interval_abs)(y.bounds);
    z.bounds = SV(interval_narrow)(z.bounds, SV(max)(a.lo, b.lo), SV(add_up)(a.hi, b.hi));
    return z;
}

/* exp'' = exp. */
SVNA_INLINE SV(af1) SV(af1_exp)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    SV(ends) g = SV(exp_ends)(t);
    return SV(af1_chord)(x.form, t, g, SV(chord_sag)(SV(err_width)(t), g.range.hi), SVNA_K(0));
}

/* -log'' <= 1 / lo^2, so the sag is (w / lo)^2 / 8. The quotient is at least u or zero. With lo <= 0 the
 * slack is infinite. */
SVNA_INLINE SV(af1) SV(af1_log)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    SV(real) ratio = SV(abs)(SV(div)(SV(err_width)(t), t.lo));
    SV(real) above = SV(chord_sag)(SV(err_charge)(ratio, 1, ratio), SVNA_K(1));
    return SV(af1_chord)(x.form, t, SV(log_ends)(t), SVNA_K(0), above);
}

/* How far g rises above its chord c over a width w, where g'' = -g and g <= peak.
 * Bound:    d = g - c has -d'' = g, so d <= D = peak w^2 / 8. But also -d'' <= c + D. With c = m + h s for s
 *           in [-1, 1], the part due to c is (1 - s^2) (m + h s / 3) w^2 / 8, and (1 - s^2) |s| / 3 < 0.13.
 *           So max(m, 0) + 0.13 |h| + D serves as a curvature too.
 * Rounding: a slack is at least tiny and u of each end. The ends' errors take 1.13 of it and the roundings
 *           here less than 6, besides a few u of D. */
SVNA_INLINE SV(real) SV(wave_sag)(SV(real) w, SV(real) at_lo, SV(real) at_hi, SV(real) slack, SV(real) peak) {
    peak = SV(max)(peak, SVNA_K(0));
    SV(real) curvature = SV(max)(SV(mul)(SVNA_K(0.5), SV(add)(at_lo, at_hi)), SVNA_K(0));
    curvature = SV(fma)(SVNA_K(0.065), SV(abs)(SV(sub)(at_hi, at_lo)), curvature);
    curvature = SV(fma)(SVNA_K(1.01), SV(chord_sag)(w, peak), SV(fma)(SVNA_K(8), slack, curvature));
    return SV(chord_sag)(w, SV(min)(curvature, peak));
}

/* sin and cos, and their negatives, have g'' = -g. w is t's width in radians, of 2 roundings at most. */
SVNA_INLINE SV(af1) SV(af1_wave)(SV(form) x, SV(interval) t, SV(ends) g, SV(real) w) {
    SV(real) below = SV(wave_sag)(w, SV(neg)(g.at_lo), SV(neg)(g.at_hi), g.slack, SV(neg)(g.range.lo));
    return SV(af1_chord)(x, t, g, below, SV(wave_sag)(w, g.at_lo, g.at_hi, g.slack, g.range.hi));
}

SVNA_INLINE SV(af1) SV(af1_sin)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_wave)(x.form, t, SV(sin_ends)(t), SV(err_width)(t));
}

SVNA_INLINE SV(af1) SV(af1_cos)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_wave)(x.form, t, SV(cos_ends)(t), SV(err_width)(t));
}

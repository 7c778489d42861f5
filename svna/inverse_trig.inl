/* atan, asin, acos and atan2. Each is the angle of a point in the plane. */

enum { SV(atan_steps) = 5, SV(asin_steps) = 7 };

/* The angle of (x, |y|), from 0 to pi, and 0 at the origin. Neither may be NaN.
 *
 * Method:   k pi/2 + A or k pi/2 - A, which is no less than A = atan(q) = q - q^3 P(q^2), for q the lesser of
 *           |x| and |y| over the greater.
 * Error:    q^3 P is m A, with m <= 0.274. It carries the fit, 0.8 u; Horner's rule, 3.8 u; the square,
 *           1.36 u; and two more roundings: 7.96 m u. An error of e u in q passes on times
 *           q / ((1 + q^2) A) <= 1 - m. With the last two sums that is (e + 0.274 (7.96 - e) + 2) u: 4.91 u
 *           for the division's e = 1. If q underflows, A is off by eta / 2, and may be zero. */
SVNA_LARGE SV(real) SV(angle_kernel)(SV(real) y, SV(real) x) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(mask) left = SV(lt)(x, zero);
    x = SV(abs)(x), y = SV(abs)(y);
    SV(mask) steep = SV(lt)(x, y);
    SV(real) q = SV(min)(SV(div)(SV(select)(steep, x, y), SV(select)(steep, y, x)), one);
    q = SV(select)(SV(eq)(y, zero), zero, q);
    q = SV(select)(left, SV(neg)(q), q), q = SV(select)(steep, SV(neg)(q), q);
    SV(real) k = SV(select)(steep, one, SV(select)(left, SVNA_K(2), zero)), z = SV(mul)(q, q);
    SV(real) small = SV(fma)(SV(neg)(SV(mul)(q, z)), SV(atan_polynomial)(z), SV(mul)(k, SVNA_HALF_PI_MIDDLE));
    return SV(fma)(k, SVNA_HALF_PI_HEAD, SV(add)(q, small));
}

/* A real zero has no sign. */
SVNA_INLINE SV(real) SV(signed_angle)(SV(real) y, SV(real) x) {
    SV(real) angle = SV(angle_kernel)(y, x);
    return SV(select)(SV(lt)(y, SVNA_K(0)), SV(neg)(angle), angle);
}

/* The least float above pi times a power of two. */
SVNA_INLINE SV(real) SV(above_pi_times)(SV(scalar) factor) {
    return SV(mul)(SV(steps_out)(SVNA_PI_BELOW, 1), SV(splat)(factor));
}

/* The ends of a function that rises from -pi/2 to pi/2 at most. */
SVNA_INLINE SV(ends)
    SV(rising_angle_ends)(SV(interval) x, SV(real) at_lo, SV(real) at_hi, SV(scalar_bits) n) {
    const SV(real) limit = SV(above_pi_times)((SV(scalar))0.5);
    SV(interval)
    range = SV(interval_flagged)(SV(max)(SV(kernel_down)(at_lo, n), SV(neg)(limit)),
                                 SV(min)(SV(kernel_up)(at_hi, n), limit), x.flags);
    return SV(kernel_ends)(range, at_lo, at_hi, n, SV(is_finite)(SV(sub)(x.hi, x.lo)));
}

/* ---- atan ---- */

SVNA_INLINE SV(real) SV(value_atan)(SV(real) x) {
    return SV(select)(SV(is_number)(x), SV(signed_angle)(x, SVNA_K(1)), x);
}

SVNA_LARGE SV(ends) SV(atan_ends)(SV(interval) x) {
    const SV(real) one = SVNA_K(1);
    return SV(rising_angle_ends)(x, SV(signed_angle)(x.lo, one), SV(signed_angle)(x.hi, one), SV(atan_steps));
}

SVNA_INLINE SV(interval) SV(interval_atan)(SV(interval) x) {
    return SV(atan_ends)(x).range;
}

/* -atan'' = 2 p / (1 + p^2)^2 peaks at 1 / sqrt(3). The limit keeps it from overflow and underflow. */
SVNA_INLINE SV(real) SV(atan_concavity)(SV(interval) t) {
    SV(real) p = SV(nearest_to_peak)(t, SVNA_K(0.57735), SVNA_K(SVNA_PICK(0x1p30, 0x1p250)));
    SV(real) d = SV(fma)(p, p, SVNA_K(1));
    return SV(div)(SV(add)(p, p), SV(mul)(d, d));
}

SVNA_INLINE SV(af1) SV(af1_atan)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_curved)(x.form, t, SV(atan_ends)(t), SV(err_width)(t),
                          SV(atan_concavity)(SV(interval_neg)(t)), SV(atan_concavity)(t));
}

/* ---- asin and acos ---- */

/* sqrt(1 - x^2) within 1.5 u. So angle_kernel has e = 2.5, and is within 6 u. Only asin's q can underflow,
 * and it is then x exactly. */
SVNA_INLINE SV(real) SV(other_leg)(SV(real) x) {
    return SV(sqrt)(SV(fma)(SV(neg)(x), x, SVNA_K(1)));
}

SVNA_INLINE SV(real) SV(value_asin)(SV(real) x) {
    return SV(select)(SV(le)(SV(abs)(x), SVNA_K(1)), SV(signed_angle)(x, SV(other_leg)(x)), SV(nan)());
}

SVNA_INLINE SV(real) SV(value_acos)(SV(real) x) {
    return SV(select)(SV(le)(SV(abs)(x), SVNA_K(1)), SV(angle_kernel)(SV(other_leg)(x), x), SV(nan)());
}

/* The part of x in [-1, 1], flagged for the rest. */
SVNA_INLINE SV(interval) SV(within_unit)(SV(interval) x) {
    const SV(real) one = SVNA_K(1), minus_one = SVNA_K(-1);
    SV(flags)
    flags = SV(domain_flags)(SV(either)(SV(lt)(x.lo, minus_one), SV(lt)(one, x.hi)),
                             SV(either)(SV(lt)(x.hi, minus_one), SV(lt)(one, x.lo)));
    return SV(interval_flagged)(SV(min)(SV(max)(x.lo, minus_one), one),
                                SV(min)(SV(max)(x.hi, minus_one), one), x.flags | flags);
}

/* These two take an x within [-1, 1]. */
SVNA_LARGE SV(ends) SV(asin_ends)(SV(interval) x) {
    return SV(rising_angle_ends)(x, SV(signed_angle)(x.lo, SV(other_leg)(x.lo)),
                                 SV(signed_angle)(x.hi, SV(other_leg)(x.hi)), SV(asin_steps));
}

SVNA_LARGE SV(ends) SV(acos_ends)(SV(interval) x) {
    SV(real) at_lo = SV(angle_kernel)(SV(other_leg)(x.lo), x.lo);
    SV(real) at_hi = SV(angle_kernel)(SV(other_leg)(x.hi), x.hi);
    SV(real) hi = SV(min)(SV(kernel_up)(at_lo, SV(asin_steps)), SV(above_pi_times)(1));
    SV(interval) range = SV(interval_flagged)(SV(steps_in)(at_hi, SV(asin_steps)), hi, x.flags);
    return SV(kernel_ends)(range, at_lo, at_hi, SV(asin_steps), SV(is_finite)(x.lo));
}

SVNA_INLINE SV(interval) SV(interval_asin)(SV(interval) x) {
    return SV(asin_ends)(SV(within_unit)(x)).range;
}

SVNA_INLINE SV(interval) SV(interval_acos)(SV(interval) x) {
    return SV(acos_ends)(SV(within_unit)(x)).range;
}

/* asin'' = -acos'' = p / (1 - p^2)^(3/2), which rises with p, to infinity at 1. */
SVNA_INLINE SV(real) SV(asin_curvature)(SV(real) p) {
    p = SV(max)(p, SVNA_K(0));
    SV(real) leg = SV(other_leg)(p);
    return SV(div)(p, SV(mul)(leg, SV(mul)(leg, leg)));
}

SVNA_INLINE SV(af1) SV(af1_asin)(SV(af1) x) {
    SV(interval) t = SV(within_unit)(SV(af1_range)(x));
    return SV(af1_curved)(x.form, t, SV(asin_ends)(t), SV(err_width)(t), SV(asin_curvature)(t.hi),
                          SV(asin_curvature)(SV(neg)(t.lo)));
}

SVNA_INLINE SV(af1) SV(af1_acos)(SV(af1) x) {
    SV(interval) t = SV(within_unit)(SV(af1_range)(x));
    return SV(af1_curved)(x.form, t, SV(acos_ends)(t), SV(err_width)(t), SV(asin_curvature)(SV(neg)(t.lo)),
                          SV(asin_curvature)(t.hi));
}

/* ---- atan2 ---- */

SVNA_INLINE SV(real) SV(value_atan2)(SV(real) y, SV(real) x) {
    return SV(select)(SV(both)(SV(is_number)(y), SV(is_number)(x)), SV(signed_angle)(y, x), SV(nan)());
}

/* Bounds on the angle of (x, |y|) over a box, for |y| from `near` to `far`. The angle falls as x grows. It
 * rises with |y| on the right and falls on the left. Neither corner has two infinite coordinates. */
SVNA_INLINE SV(real) SV(angle_bound)(SV(mask) upper, SV(real) near, SV(real) far, SV(interval) x) {
    const SV(real) zero = SVNA_K(0);
    SV(real) across = SV(select)(upper, x.lo, x.hi);
    SV(mask) left = SV(lt)(across, zero);
    SV(real) height = SV(select)(upper, SV(select)(left, near, far), SV(select)(left, far, near));
    SV(real) angle = SV(angle_kernel)(height, across);
    SV(real) above = SV(min)(SV(steps_out)(angle, SV(atan_steps)), SV(above_pi_times)(1));
    above = SV(select)(SV(either)(left, SV(lt)(zero, height)), above, zero);
    return SV(select)(upper, above, SV(steps_in)(angle, SV(atan_steps)));
}

/* Points with y >= 0 have angles from 0 to pi, and the others mirror them. The cut belongs to the upper
 * half, so a box that only rests on it from above is continuous. */
SVNA_LARGE SV(interval) SV(interval_atan2)(SV(interval) y, SV(interval) x) {
    const SV(real) zero = SVNA_K(0);
    SV(interval) size = SV(interval_abs)(y);
    SV(mask) above = SV(le)(zero, y.hi), below = SV(lt)(y.lo, zero);
    SV(real) hi = SV(angle_bound)(above, size.lo, SV(select)(above, y.hi, size.hi), x);
    SV(real) lo = SV(angle_bound)(below, size.lo, SV(select)(below, SV(neg)(y.lo), size.hi), x);
    SV(mask) reaches_axis = SV(both)(SV(eq)(size.lo, zero), SV(le)(x.lo, zero));
    SV(mask) jumps = SV(both)(reaches_axis, SV(either)(below, SV(le)(zero, x.hi)));
    return SV(interval_flagged)(SV(select)(below, SV(neg)(lo), lo), SV(select)(above, hi, SV(neg)(hi)),
                                x.flags | y.flags | SV(flags_where)(jumps, SVNA_MAYBE_JUMPS));
}

/* Method:   the tangent plane at the middle (x0, y0) of the box. Lengths are in units of m = max(|x0|, |y0|).
 * Bound:    the Hessian's eigenvalues are +-1 / r^2 at a distance r from the origin. So on a box with no
 *           jump, the plane misses by at most (rx^2 + ry^2) / (2 r^2), for the half widths and the least r.
 *           The factor 0.501 pays for the roundings in that. If r^2 underflows, the box is at least as
 *           wide as m, and the error term is so large that the interval takes over.
 * Rounding: each slope is at most 1 / m and is off by less than 8 u / m, underflows included, for m within
 *           the limits. The angle is within 5 u, or eta. */
SVNA_LARGE SV(af1) SV(af1_atan2)(SV(af1) y, SV(af1) x) {
    const SV(real) zero = SVNA_K(0);
    const SV(real) limit = SVNA_K(SVNA_FLUSHING ? SVNA_PICK(0x1p90, 0x1p950) : SVNA_PICK(0x1p100, 0x1p1000));
    SV(interval) ty = SV(af1_range)(y), tx = SV(af1_range)(x);
    SV(interval) range = SV(interval_atan2)(SV(interval_of)(ty.lo, ty.hi), SV(interval_of)(tx.lo, tx.hi));
    SV(form) ball_y = SV(form_constant)(ty), ball_x = SV(form_constant)(tx);
    SV(real) y0 = ball_y.centre, x0 = ball_x.centre, m = SV(max)(SV(abs)(x0), SV(abs)(y0));
    SV(real) a = SV(div)(x0, m), b = SV(div)(y0, m), norm = SV(mul)(SV(fma)(a, a, SV(mul)(b, b)), m);
    SV(real) rx = SV(div)(ball_x.err, m), ry = SV(div)(ball_y.err, m);
    SV(real) near_x = SV(div)(SV(interval_abs)(tx).lo, m), near_y = SV(div)(SV(interval_abs)(ty).lo, m);
    SV(real)
    miss = SV(div)(SV(fma)(rx, rx, SV(mul)(ry, ry)), SV(fma)(near_x, near_x, SV(mul)(near_y, near_y)));
    if (SVNA_FLUSHING) miss = SV(abs)(miss); /* The divisor may be flushed to -0. */
    SV(real) angle = SV(signed_angle)(y0, x0), err = SV(fma)(SVNA_K(0.501), miss, SV(underflow)());
    err = SV(err_charge)(SV(err_charge)(err, 9, SV(add)(rx, ry)), SV(atan_steps), angle);
    SV(mask) scaled = SV(both)(SV(lt)(SV(div)(SVNA_K(1), limit), m), SV(lt)(m, limit));
    SV(mask) smooth = SV(both)(scaled, SV(invert)(SV(flags_have)(range.flags, SVNA_MAYBE_JUMPS)));
    SV(form)
    form = SV(form_add)(
        SV(form_through)(x.form, x0, angle, SV(neg)(SV(div)(b, norm)), SV(select)(smooth, err, SV(nan)())),
        SV(form_through)(y.form, y0, zero, SV(div)(a, norm), zero));
    range.flags = range.flags | tx.flags | ty.flags;
    return SV(af1_settle)(form, range);
}

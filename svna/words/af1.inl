/* A double-word form with an interval beside it, as in svna/af1.inl: the operations that the others are built
 * from. A curve is enclosed by its tangent. What that leaves is small, so one word bounds it. */

typedef struct SW(af1) {
    SW(form) form;
    SW(interval) bounds;
} SW(af1);

SVNA_INLINE SW(af1) SW(af1_of)(SW(form) form, SW(interval) bounds) {
    SW(af1) z = {form, bounds};
    return z;
}

/* Any function with values in x. */
SVNA_RARE SW(af1) SW(af1_constant)(SW(interval) x) {
    return SW(af1_of)(SW(form_constant)(x), x);
}

/* a must be finite. */
SVNA_INLINE SW(af1) SW(af1_number)(SV(real) a) {
    return SW(af1_constant)(SW(interval_number)(a));
}

/* The input that ranges over x, as symbol 0 <= symbol < SVNA_SYMBOLS. */
SVNA_INLINE SW(af1) SW(af1_variable)(int symbol, SW(interval) x) {
    const SW(real) mid = SW(interval_ball)(x).mid;
    const SW(real) radius = SW(max)(SW(sub_up)(x.hi, mid), SW(sub_up)(mid, x.lo));
    return SW(af1_of)(SW(form_line)(symbol, SW(ball_of)(mid, 0), radius), x);
}

SVNA_RARE SW(interval) SW(af1_range)(SW(af1) x) {
    return SW(interval_narrow)(x.bounds, SW(form_range)(x.form));
}

SVNA_INLINE int SW(af1_is_inside)(SW(af1) x) {
    return SW(interval_is_inside)(SW(af1_range)(x));
}

SVNA_INLINE int SW(af1_is_outside)(SW(af1) x) {
    return SW(interval_is_outside)(SW(af1_range)(x));
}

/* Pairs a form with bounds, and starts again from the bounds where the form's error term is NaN or is alone
 * wider than they are. */
SVNA_RARE SW(af1) SW(af1_settle)(SW(form) form, SW(interval) bounds) {
    const SW(ball) ball = SW(interval_ball)(bounds);
    return SW(af1_of)(form.err <= ball.err ? form : SW(form_ball)(ball), bounds);
}

/* x with other bounds on the same function. */
SVNA_INLINE SW(af1) SW(af1_rebound)(SW(af1) x, SW(interval) bounds) {
    return SW(af1_settle)(x.form, bounds);
}

SVNA_RARE SW(af1) SW(af1_neg)(SW(af1) x) {
    return SW(af1_of)(SW(form_neg)(x.form), SW(interval_neg)(x.bounds));
}

SVNA_RARE SW(af1) SW(af1_add)(SW(af1) x, SW(af1) y) {
    return SW(af1_of)(SW(form_add)(x.form, y.form), SW(interval_add)(x.bounds, y.bounds));
}

SVNA_RARE SW(af1) SW(af1_sub)(SW(af1) x, SW(af1) y) {
    return SW(af1_of)(SW(form_sub)(x.form, y.form), SW(interval_sub)(x.bounds, y.bounds));
}

SVNA_RARE SW(af1) SW(af1_mul)(SW(af1) x, SW(af1) y) {
    return SW(af1_of)(SW(form_mul)(x.form, y.form), SW(interval_mul)(x.bounds, y.bounds));
}

SVNA_RARE SW(af1) SW(af1_sqr)(SW(af1) x) {
    return SW(af1_of)(SW(form_sqr)(x.form), SW(interval_sqr)(x.bounds));
}

/* Encloses g(x) = g(p) + g'(p) (x - p) + R, given the first two in balls, and below <= R <= above. Where R
 * has one sign, that is as tight as a chord, to second order. */
SVNA_RARE SW(af1) SW(af1_tangent)(SW(form) x, SW(real) p, SW(ball) value, SW(ball) slope, SV(real) below,
                                  SV(real) above, SW(interval) range) {
    const SW(form) rest = SW(form_constant)(SW(interval_of)(SW(of)(below), SW(of)(above)));
    const SW(form) rise = SW(form_mul)(SW(form_sub)(x, SW(form_point)(p)), SW(form_ball)(slope));
    return SW(af1_settle)(SW(form_add)(SW(form_add)(rise, rest), SW(form_ball)(value)), range);
}

/* At least curvature d^2 / 2, or 0 if that is larger. */
SVNA_INLINE SV(real) SW(tangent_gap)(SV(real) curvature, SV(real) d) {
    return curvature > 0 && d > 0 ? SV(mul_up)(SV(mul_up)(curvature, d), SV(mul_up)(d, 0.5f)) : 0;
}

/* R = (x - p)^2 / (p^2 x), which has the sign of x. */
SVNA_RARE SW(af1) SW(af1_rcp)(SW(af1) x) {
    const SW(interval) t = SW(af1_range)(x), range = SW(interval_rcp)(t);
    const SW(ball) p = SW(interval_ball)(t);
    const SV(real) most = SW(above)(SW(interval_abs)(range).hi);
    if (!SV(is_finite)(most) || !SV(is_finite)(p.err)) return SW(af1_constant)(range);
    const SW(interval) value = SW(interval_rcp)(SW(interval_point)(p.mid));
    const SW(ball) slope = SW(interval_ball)(SW(interval_neg)(SW(interval_sqr)(value)));
    const SV(real) gap = SW(tangent_gap)(most + most, SV(div_up)(p.err, SW(below)(SW(abs)(p.mid))));
    const int negative = p.mid.hi < 0;
    return SW(af1_tangent)(x.form, p.mid, SW(interval_ball)(value), slope, negative ? -gap : 0,
                           negative ? 0 : gap, range);
}

SVNA_RARE SW(af1) SW(af1_div)(SW(af1) x, SW(af1) y) {
    return SW(af1_settle)(SW(form_mul)(x.form, SW(af1_rcp)(y).form),
                          SW(interval_div)(SW(af1_range)(x), SW(af1_range)(y)));
}

SVNA_RARE SW(af1) SW(af1_powi)(SW(af1) x, int n) {
    const SW(form) form = SW(form_power)(n < 0 ? SW(af1_rcp)(x).form : x.form, SV(magnitude)(n));
    return SW(af1_settle)(form, SW(interval_powi)(SW(af1_range)(x), n));
}

/* R = -(sqrt(x) - sqrt(p))^2 / (2 sqrt(p)). */
SVNA_RARE SW(af1) SW(af1_sqrt)(SW(af1) x) {
    const SW(interval) t = SW(interval_nonnegative)(SW(af1_range)(x)), range = SW(interval_sqrt)(t);
    const SW(ball) p = SW(interval_ball)(t);
    if (p.mid.hi == 0 || !SV(is_finite)(p.err)) return SW(af1_constant)(range);
    const SW(interval) value = SW(interval_sqrt)(SW(interval_point)(p.mid));
    const SW(interval) slope = SW(interval_div)(SW(interval_number)(0.5f), value);
    const SV(real) d = SW(above)(SW(interval_abs)(SW(interval_sub)(range, value)).hi);
    const SV(real) gap = SW(tangent_gap)(SV(div_up)(1, SW(below)(value.lo)), d);
    return SW(af1_tangent)(x.form, p.mid, SW(interval_ball)(value), SW(interval_ball)(slope), -gap, 0, range);
}

/* exp'' = exp. */
SVNA_RARE SW(af1) SW(af1_exp)(SW(af1) x) {
    const SW(interval) t = SW(af1_range)(x), range = SW(interval_exp)(t);
    const SW(ball) p = SW(interval_ball)(t), value = SW(exp_ball)(p.mid);
    if (!SW(is_finite)(range.hi)) return SW(af1_constant)(range);
    return SW(af1_tangent)(x.form, p.mid, value, value, 0, SW(tangent_gap)(SW(above)(range.hi), p.err),
                           range);
}

/* -log'' <= 1 / lo^2. */
SVNA_RARE SW(af1) SW(af1_log)(SW(af1) x) {
    const SW(interval) t = SW(af1_range)(x), range = SW(interval_log)(t);
    const SW(ball) p = SW(interval_ball)(t);
    if (t.lo.hi <= 0 || !SV(is_finite)(p.err)) return SW(af1_constant)(range);
    const SW(ball) slope = SW(interval_ball)(SW(interval_rcp)(SW(interval_point)(p.mid)));
    const SV(real) gap = SW(tangent_gap)(1, SV(div_up)(p.err, SW(below)(t.lo)));
    return SW(af1_tangent)(x.form, p.mid, SW(log_ball)(p.mid), slope, -gap, 0, range);
}

/* g'' = -g, and g' is a quarter turn ahead. */
SVNA_RARE SW(af1) SW(af1_sine)(SW(af1) x, unsigned int ahead) {
    const SW(interval) t = SW(af1_range)(x), range = SW(interval_sine)(t, ahead);
    const SW(ball) p = SW(interval_ball)(t);
    if (!(p.err < 4)) return SW(af1_constant)(range);
    const SW(angle) angle = SW(angle_of)(p.mid);
    return SW(af1_tangent)(x.form, p.mid, SW(sine_ball)(angle, ahead), SW(sine_ball)(angle, ahead + 1),
                           -SW(tangent_gap)(SW(above)(range.hi), p.err),
                           SW(tangent_gap)(-SW(below)(range.lo), p.err), range);
}

SVNA_INLINE SW(af1) SW(af1_sin)(SW(af1) x) {
    return SW(af1_sine)(x, 0);
}

SVNA_INLINE SW(af1) SW(af1_cos)(SW(af1) x) {
    return SW(af1_sine)(x, 1);
}

/* Given lo <= x - y <= hi: for any p + q = 1 with p, q >= 0, p x + q y exceeds the minimum by at most
 * max(p hi, -q lo). p = -lo / (hi - lo) balances the two. Of q = fl(1 - p) and fl(1 - q) the second is exact
 * (Sterbenz), so they add up to 1. */
SVNA_RARE SW(af1) SW(af1_min)(SW(af1) x, SW(af1) y) {
    x.bounds = SW(af1_range)(x), y.bounds = SW(af1_range)(y);
    const SW(interval) range = SW(interval_min)(x.bounds, y.bounds);
    const SV(interval) d = SW(interval_to_word)(SW(af1_range)(SW(af1_sub)(x, y)));
    if (d.hi <= 0 || d.lo >= 0) return SW(af1_settle)(d.hi <= 0 ? x.form : y.form, range);
    if (!SV(is_finite)(d.hi - d.lo)) return SW(af1_constant)(range);
    const SV(real) q = 1 - SV(div)(d.lo, d.lo - d.hi), p = 1 - q;
    const SV(real) gap = SV(max)(SV(mul_up)(p, d.hi), SV(mul_up)(q, -d.lo));
    const SW(form) blend = SW(form_add)(SW(form_mul)(x.form, SW(form_point)(SW(of)(p))),
                                        SW(form_mul)(y.form, SW(form_point)(SW(of)(q))));
    return SW(af1_settle)(SW(form_add)(blend, SW(form_constant)(SW(interval_of)(SW(of)(-gap), SW(of)(0)))),
                          range);
}

SVNA_RARE SW(af1) SW(af1_max)(SW(af1) x, SW(af1) y) {
    return SW(af1_neg)(SW(af1_min)(SW(af1_neg)(x), SW(af1_neg)(y)));
}

SVNA_RARE SW(af1) SW(af1_abs)(SW(af1) x) {
    return SW(af1_settle)(SW(af1_max)(x, SW(af1_neg)(x)).form, SW(interval_abs)(SW(af1_range)(x)));
}

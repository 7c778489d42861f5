/* Intervals whose ends are double words, and the operations that the others are built from. They keep to the
 * rules of svna/interval.inl, and have the same flags. */

typedef struct SW(interval) {
    SW(real) lo, hi;
    unsigned int flags;
} SW(interval);

SVNA_INLINE SW(interval) SW(interval_flagged)(SW(real) lo, SW(real) hi, unsigned int flags) {
    SW(interval) z = {lo, hi, flags};
    return z;
}

SVNA_INLINE SW(interval) SW(interval_of)(SW(real) lo, SW(real) hi) {
    return SW(interval_flagged)(lo, hi, 0);
}

SVNA_INLINE SW(interval) SW(interval_point)(SW(real) a) {
    return SW(interval_of)(a, a);
}

SVNA_INLINE SW(interval) SW(interval_from_word)(SV(interval) x) {
    return SW(interval_flagged)(SW(of)(x.lo), SW(of)(x.hi), x.flags);
}

/* Rounded outward. */
SVNA_RARE SV(interval) SW(interval_to_word)(SW(interval) x) {
    return SV(interval_flagged)(SW(below)(x.lo), SW(above)(x.hi), x.flags);
}

/* Everything, unless the ball is finite. */
SVNA_RARE SW(interval) SW(ball_range)(SW(ball) x) {
    if (!SW(is_finite)(x.mid) || !SV(is_finite)(x.err))
        return SW(interval_of)(SW(of)(-SV(infinity)()), SW(of)(SV(infinity)()));
    return SW(interval_of)(SW(sub_down)(x.mid, SW(of)(x.err)), SW(add_up)(x.mid, SW(of)(x.err)));
}

/* Around one of constants.inl, each of which is within a unit. */
SVNA_RARE SW(interval) SW(interval_around)(SW(real) constant) {
    return SW(ball_range)(SW(ball_within)(constant, 1));
}

/* A ball that holds x, about a point of x. Its err is infinite if x is unbounded. */
SVNA_RARE SW(ball) SW(interval_ball)(SW(interval) x) {
    if (SW(eq)(x.lo, x.hi)) return SW(ball_of)(x.lo, 0);
    SW(real) mid = SW(sum)(SW(scaled)(x.lo, 0.5f), SW(scaled)(x.hi, 0.5f));
    mid = SW(min)(SW(max)(SW(is_finite)(mid) ? mid : SW(of)(0), x.lo), x.hi);
    return SW(ball_of)(mid, SW(above)(SW(max)(SW(sub_up)(x.hi, mid), SW(sub_up)(mid, x.lo))));
}

SVNA_INLINE int SW(interval_is_inside)(SW(interval) x) {
    return x.hi.hi < 0 && !(x.flags & SVNA_MAYBE_UNDEFINED);
}

SVNA_INLINE int SW(interval_is_outside)(SW(interval) x) {
    return x.lo.hi > 0 || (x.flags & SVNA_NOWHERE_DEFINED);
}

/* x, with its flags, cut down by other bounds on the same function. */
SVNA_INLINE SW(interval) SW(interval_narrow)(SW(interval) x, SW(interval) other) {
    const SW(real) lo = SW(min)(SW(max)(other.lo, x.lo), x.hi);
    return SW(interval_flagged)(lo, SW(max)(SW(min)(other.hi, x.hi), lo), x.flags);
}

/* So that intervals and af1 answer to the same names. */

SVNA_INLINE SW(interval) SW(interval_constant)(SW(interval) x) {
    return x;
}

SVNA_INLINE SW(interval) SW(interval_range)(SW(interval) x) {
    return x;
}

SVNA_INLINE SW(interval) SW(interval_number)(SV(real) a) {
    return SW(interval_point)(SW(of)(a));
}

SVNA_INLINE SW(interval) SW(interval_rebound)(SW(interval) x, SW(interval) bounds) {
    return (void)x, bounds;
}

/* ---- Arithmetic. ---- */

SVNA_INLINE SW(interval) SW(interval_neg)(SW(interval) x) {
    return SW(interval_flagged)(SW(neg)(x.hi), SW(neg)(x.lo), x.flags);
}

SVNA_INLINE SW(interval) SW(interval_add)(SW(interval) x, SW(interval) y) {
    return SW(interval_flagged)(SW(add_down)(x.lo, y.lo), SW(add_up)(x.hi, y.hi), x.flags | y.flags);
}

SVNA_INLINE SW(interval) SW(interval_sub)(SW(interval) x, SW(interval) y) {
    return SW(interval_add)(x, SW(interval_neg)(y));
}

/* The largest x y. Where y has one sign, only one end of x can give it. */
SVNA_RARE SW(real) SW(largest_product)(SW(interval) x, SW(interval) y) {
    SW(real) z = SW(of)(-SV(infinity)());
    if (y.hi.hi >= 0) z = SW(mul_up)(x.hi, x.hi.hi < 0 ? y.lo : y.hi);
    if (y.lo.hi < 0) z = SW(max)(z, SW(mul_up)(x.lo, x.lo.hi < 0 ? y.lo : y.hi));
    return z;
}

SVNA_INLINE SW(interval) SW(interval_mul)(SW(interval) x, SW(interval) y) {
    return SW(interval_flagged)(SW(neg)(SW(largest_product)(SW(interval_neg)(x), y)),
                                SW(largest_product)(x, y), x.flags | y.flags);
}

SVNA_INLINE SW(interval) SW(interval_abs)(SW(interval) x) {
    const SW(real) least = x.lo.hi > 0 ? x.lo : x.hi.hi < 0 ? SW(neg)(x.hi) : SW(of)(0);
    return SW(interval_flagged)(least, SW(max)(SW(neg)(x.lo), x.hi), x.flags);
}

SVNA_INLINE SW(interval) SW(interval_sqr)(SW(interval) x) {
    x = SW(interval_abs)(x);
    return SW(interval_flagged)(SW(mul_down)(x.lo, x.lo), SW(mul_up)(x.hi, x.hi), x.flags);
}

/* A divisor of one sign is made positive. One that only touches zero still bounds one side. */
SVNA_RARE SW(interval) SW(interval_div)(SW(interval) x, SW(interval) y) {
    if (y.hi.hi <= 0) x = SW(interval_neg)(x), y = SW(interval_neg)(y);
    const int pole = y.lo.hi <= 0, nowhere = y.hi.hi == 0;
    const unsigned int flags =
        x.flags | y.flags | SV(domain_flags)(pole, nowhere) | SV(flags_where)(pole, SVNA_MAYBE_JUMPS);
    if (y.lo.hi < 0 || nowhere)
        return SW(interval_flagged)(SW(of)(-SV(infinity)()), SW(of)(SV(infinity)()), flags);
    return SW(interval_flagged)(SW(div_down)(x.lo, x.lo.hi < 0 ? y.lo : y.hi),
                                SW(div_up)(x.hi, x.hi.hi > 0 ? y.lo : y.hi), flags);
}

SVNA_INLINE SW(interval) SW(interval_rcp)(SW(interval) x) {
    return SW(interval_div)(SW(interval_number)(1), x);
}

/* An odd power grows with x, and an even one with |x|. */
SVNA_RARE SW(interval) SW(interval_powi)(SW(interval) x, int n) {
    const unsigned int m = SV(magnitude)(n);
    if (n < 0) x = SW(interval_rcp)(x);
    if (!(m & 1)) x = SW(interval_abs)(x);
    const SW(real) lo = SW(power_toward)(SW(abs)(x.lo), m, x.lo.hi < 0);
    const SW(real) hi = SW(power_toward)(SW(abs)(x.hi), m, x.hi.hi >= 0);
    return SW(interval_flagged)(x.lo.hi < 0 ? SW(neg)(lo) : lo, x.hi.hi < 0 ? SW(neg)(hi) : hi, x.flags);
}

SVNA_INLINE SW(interval) SW(interval_min)(SW(interval) x, SW(interval) y) {
    return SW(interval_flagged)(SW(min)(x.lo, y.lo), SW(min)(x.hi, y.hi), x.flags | y.flags);
}

SVNA_INLINE SW(interval) SW(interval_max)(SW(interval) x, SW(interval) y) {
    return SW(interval_flagged)(SW(max)(x.lo, y.lo), SW(max)(x.hi, y.hi), x.flags | y.flags);
}

/* The part of x in [0, infinity), flagged for the rest. */
SVNA_INLINE SW(interval) SW(interval_nonnegative)(SW(interval) x) {
    return SW(interval_flagged)(SW(max)(x.lo, SW(of)(0)), SW(max)(x.hi, SW(of)(0)),
                                x.flags | SV(domain_flags)(x.lo.hi < 0, x.hi.hi < 0));
}

SVNA_RARE SW(interval) SW(interval_sqrt)(SW(interval) x) {
    x = SW(interval_nonnegative)(x);
    return SW(interval_flagged)(SW(sqrt_down)(x.lo), SW(sqrt_up)(x.hi), x.flags);
}

/* ---- exp, log, sin and cos. ---- */

/* A result that overflows is above 0.99 of the largest number. */
SVNA_RARE SW(interval) SW(exp_at)(SW(real) x) {
    const SW(ball) z = SW(exp_ball)(x);
    if (!SW(is_finite)(z.mid))
        return SW(interval_of)(SW(of)(SV(mul)(0.99f, SV(largest)())), SW(of)(SV(infinity)()));
    return SW(interval_max)(SW(ball_range)(z), SW(interval_number)(0));
}

SVNA_RARE SW(interval) SW(interval_exp)(SW(interval) x) {
    const SW(interval) first = SW(exp_at)(x.lo);
    return SW(interval_flagged)(first.lo, SW(eq)(x.lo, x.hi) ? first.hi : SW(exp_at)(x.hi).hi, x.flags);
}

SVNA_RARE SW(interval) SW(interval_log)(SW(interval) x) {
    SW(interval)
    z = SW(interval_flagged)(SW(of)(-SV(infinity)()), SW(of)(SV(infinity)()),
                             x.flags | SV(domain_flags)(x.lo.hi <= 0, x.hi.hi <= 0));
    if (x.lo.hi > 0) z.lo = SW(ball_range)(SW(log_ball)(x.lo)).lo;
    if (x.hi.hi > 0 && SW(is_finite)(x.hi)) z.hi = SW(ball_range)(SW(log_ball)(x.hi)).hi;
    return z;
}

/* The sine, `ahead` quarter turns on. It is monotone between whole quarters, so its range is that of the ends
 * and of the odd quarters that may lie between them. */
SVNA_RARE SW(interval) SW(interval_sine)(SW(interval) x, unsigned int ahead) {
    const SW(interval) all = SW(interval_flagged)(SW(of)(-1), SW(of)(1), x.flags);
    if (!(SW(sub_up)(x.hi, x.lo).hi < 7)) return all;
    const SW(angle) first = SW(angle_of)(x.lo), last = SW(angle_of)(x.hi);
    const SW(interval) a = SW(ball_range)(SW(sine_ball)(first, ahead));
    const SW(interval) b = SW(ball_range)(SW(sine_ball)(last, ahead));
    SW(interval) z = SW(interval_of)(SW(min)(a.lo, b.lo), SW(max)(a.hi, b.hi));
    const int end = (int)(last.quarters - first.quarters) - (last.rest.hi < -2 * last.slack);
    for (int k = first.rest.hi > 2 * first.slack; k <= end; k++) {
        const unsigned int quarter = (first.quarters + ahead + (unsigned int)k) & 3;
        if (quarter == 1) z.hi = all.hi;
        if (quarter == 3) z.lo = all.lo;
    }
    return SW(interval_narrow)(all, z);
}

SVNA_INLINE SW(interval) SW(interval_sin)(SW(interval) x) {
    return SW(interval_sine)(x, 0);
}

SVNA_INLINE SW(interval) SW(interval_cos)(SW(interval) x) {
    return SW(interval_sine)(x, 1);
}

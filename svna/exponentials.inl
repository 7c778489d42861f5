/* exp2, exp10 and expm1. */

enum { SV(expm1_steps) = 3 };

/* exp(x), as exp_kernel and to its bound, for a head that is not NaN and a tail below 0.00009 within the
 * clamps and below 0.01 beyond them. The tail joins that of log(2), so r is still rounded once. */
SVNA_LARGE SV(real) SV(exp_twofold_kernel)(SV(twofold) x) {
    SV(real) head = SV(min)(SV(max)(x.head, SVNA_K(SVNA_PICK(-104.5, -745.5))), SVNA_K(SVNA_PICK(89, 710)));
    SV(real) shifted = SV(fma)(head, SVNA_INVERSE_LOG_2, SV(integer_shift)());
    SV(real) minus_k = SV(sub)(SV(integer_shift)(), shifted);
    SV(real) r = SV(add)(SV(fma)(minus_k, SVNA_LOG_2_HEAD, head), SV(fma)(minus_k, SVNA_LOG_2_TAIL, x.tail));
    return SV(times_power_of_two)(SV(fma)(r, SV(exp_polynomial)(r), SVNA_K(1)), shifted);
}

/* ---- exp2 ---- */

/* As exp_kernel, with r = (x - k) log(2). The difference is exact and r is rounded by u / 4: 1.98 u. */
SVNA_LARGE SV(real) SV(exp2_kernel)(SV(real) x) {
    x = SV(min)(SV(max)(x, SVNA_K(SVNA_PICK(-151, -1076))), SVNA_K(SVNA_PICK(129, 1025)));
    SV(real) shifted = SV(add)(x, SV(integer_shift)()), f = SV(sub)(x, SV(sub)(shifted, SV(integer_shift)()));
    SV(real) r = SV(fma)(f, SVNA_LOG_2_HEAD, SV(mul)(f, SVNA_LOG_2_TAIL));
    return SV(times_power_of_two)(SV(fma)(r, SV(exp_polynomial)(r), SVNA_K(1)), shifted);
}

SVNA_INLINE SV(mask) SV(is_integer_from)(SV(real) x, SV(real) least, SV(real) most) {
    SV(real) nearest = SV(sub)(SV(add)(x, SV(integer_shift)()), SV(integer_shift)());
    return SV(eq)(SV(min)(SV(max)(nearest, least), most), x);
}

SVNA_INLINE SV(mask) SV(exp2_is_exact)(SV(real) x) {
    const SV(real) least = SVNA_K(SVNA_FLUSHING ? SVNA_PICK(-126, -1022) : SVNA_PICK(-149, -1074));
    return SV(is_integer_from)(x, least, SVNA_K(SVNA_PICK(127, 1023)));
}

SVNA_LARGE SV(ends) SV(exp2_ends)(SV(interval) x) {
    SV(ends) g = SV(exponential_ends)(x, SV(exp2_kernel)(x.lo), SV(exp2_kernel)(x.hi), SV(exp_steps));
    return SV(ends_exact_where)(g, SV(exp2_is_exact)(x.lo), SV(exp2_is_exact)(x.hi));
}

SVNA_INLINE SV(real) SV(value_exp2)(SV(real) x) {
    return SV(unless_nan)(x, SV(exp2_kernel)(x));
}

SVNA_INLINE SV(interval) SV(interval_exp2)(SV(interval) x) {
    return SV(exp2_ends)(x).range;
}

/* The curvature is 2^x log(2)^2. */
SVNA_INLINE SV(af1) SV(af1_exp2)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    SV(ends) g = SV(exp2_ends)(t);
    return SV(af1_convex)(x.form, t, g, SV(log2_of_e)().head, g.range.hi);
}

/* ---- exp10 ---- */

/* These powers are integers so small that 1.98 u of them is below 1/2. */
SVNA_INLINE SV(mask) SV(exp10_is_exact)(SV(real) x) {
    return SV(is_integer_from)(x, SVNA_K(0), SVNA_K(SVNA_PICK(6, 15)));
}

/* Where the result is in range, x log(10) is off by less than 0.001 u: 1.98 u still. */
SVNA_LARGE SV(real) SV(exp10_kernel)(SV(real) x) {
    x = SV(min)(SV(max)(x, SVNA_K(-400)), SVNA_K(400));
    SV(real) v = SV(exp_twofold_kernel)(SV(twofold_scale)(SV(log_of_10)(), x));
    SV(real) nearest = SV(sub)(SV(add)(v, SV(integer_shift)()), SV(integer_shift)());
    return SV(select)(SV(exp10_is_exact)(x), nearest, v);
}

SVNA_LARGE SV(ends) SV(exp10_ends)(SV(interval) x) {
    SV(ends) g = SV(exponential_ends)(x, SV(exp10_kernel)(x.lo), SV(exp10_kernel)(x.hi), SV(exp_steps));
    return SV(ends_exact_where)(g, SV(exp10_is_exact)(x.lo), SV(exp10_is_exact)(x.hi));
}

SVNA_INLINE SV(real) SV(value_exp10)(SV(real) x) {
    return SV(unless_nan)(x, SV(exp10_kernel)(x));
}

SVNA_INLINE SV(interval) SV(interval_exp10)(SV(interval) x) {
    return SV(exp10_ends)(x).range;
}

/* The curvature is 10^x log(10)^2. */
SVNA_INLINE SV(af1) SV(af1_exp10)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    SV(ends) g = SV(exp10_ends)(t);
    return SV(af1_convex)(x.form, t, g, SV(log10_of_e)().head, g.range.hi);
}

/* ---- expm1 ---- */

/* exp(x) = 2^k (excess + one), in a scale where nothing overflows. `one` is 2^-k, or a larger number where
 * both are below 0.0001 u; shifted is integer_shift + k. */
typedef struct SV(growth) {
    SV(twofold) excess;
    SV(real) one, shifted;
} SV(growth);

/* Given:    x not NaN. Below the lower clamp exp(x) < 0.001 u; above the upper one exp(x) / 2 overflows.
 * Method:   excess = (1 - 2^-k) + q for q = expm1(r), with r = x - k log(2) as in exp_kernel but twofold.
 * Error:    in units of u |q|: the fit, 0.18; Horner's rule, 0.22; two roundings of r^2 P, which is at most
 *           0.184 |q|, 0.368; taking 1 + r for the slope that r's tail meets, 0.07. |q| is at most 1.42 times
 *           the excess, which it nears for k = 1. With the rest of log(2), 1.2 u of the excess.
 * Underflow: only terms in x^2 can, and to lose the lesser of x^2 and eta is to lose less than u^2 |x|. */
SVNA_LARGE SV(growth) SV(growth_of)(SV(real) x) {
    x = SV(min)(SV(max)(x, SVNA_K(SVNA_PICK(-24, -44))), SVNA_K(SVNA_PICK(90, 711)));
    SV(growth) z;
    z.shifted = SV(fma)(x, SVNA_INVERSE_LOG_2, SV(integer_shift)());
    SV(real) minus_k = SV(sub)(SV(integer_shift)(), z.shifted);
    SV(twofold)
    r = SV(twofold_ordered_sum)(SV(fma)(minus_k, SVNA_LOG_2_HEAD, x), SV(mul)(minus_k, SVNA_LOG_2_TAIL));
    SV(real)
    small = SV(fma)(r.head, SV(mul)(r.head, SV(expm1_polynomial)(r.head)), SV(fma)(r.tail, r.head, r.tail));
    SV(real) power = SV(add)(SV(max)(minus_k, SVNA_K(SVNA_PICK(-40, -70))), SV(integer_shift)());
    z.one = SV(from_bits)((SV(to_bits)(power) << SVNA_PICK(23, 52)) + SV(to_bits)(SVNA_K(1)));
    z.excess =
        SV(twofold_add)(SV(twofold_sum)(SVNA_K(1), SV(neg)(z.one)), SV(twofold_ordered_sum)(r.head, small));
    return z;
}

/* The excess is rounded once, and scaling is exact but for overflow: 2.2 u. */
SVNA_INLINE SV(real) SV(expm1_kernel)(SV(real) x) {
    SV(growth) z = SV(growth_of)(x);
    return SV(times_power_of_two)(z.excess.head, z.shifted);
}

SVNA_LARGE SV(ends) SV(expm1_ends)(SV(interval) x) {
    SV(ends) g = SV(rising_ends)(x, SV(expm1_kernel)(x.lo), SV(expm1_kernel)(x.hi), SV(expm1_steps));
    g.range.lo = SV(max)(g.range.lo, SVNA_K(-1));
    return g;
}

SVNA_INLINE SV(real) SV(value_expm1)(SV(real) x) {
    return SV(unless_nan)(x, SV(expm1_kernel)(x));
}

SVNA_INLINE SV(interval) SV(interval_expm1)(SV(interval) x) {
    return SV(expm1_ends)(x).range;
}

/* The curvature is expm1(x) + 1. */
SVNA_INLINE SV(af1) SV(af1_expm1)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    SV(ends) g = SV(expm1_ends)(t);
    return SV(af1_convex)(x.form, t, g, SVNA_K(1), SV(add)(g.range.hi, SVNA_K(1)));
}

/* The error function, its complement, and the normal distribution function erfc(-x / sqrt(2)) / 2. */

enum { SV(erf_steps) = 5, SV(erfc_steps) = 10, SV(normcdf_steps) = 11 };

/* erfc(|x|), or if `normal` is set, erfc(|x| / sqrt(2)) / 2.
 *
 * Given:    x not NaN. Beyond the clamp the result is below eta / 2, as it is there.
 * Method:   erfc(a) = exp(-a^2) P(v) / (a + 3/4), for v = (a - 3) / (a + 3). a^2 is held exactly in two
 *           floats, and its exponential is taken as in exp_kernel; the second float is below 0.00001, and
 *           joins the tail of log(2). Scaling comes last, so a subnormal result is rounded once.
 * Error:    three roundings in v pass on times 0.31, 0.93 u; the fit, 0.9 u; Horner's rule, 1.6 u; the sum,
 *           the quotient and the product, 3 u; the exponential, 1.99 u: 8.42 u in all. With `normal`, a is
 *           off by 1.62 u. That passes on through exp(a^2) erfc(a) alone, times min(1.13 a, 1): 10.04 u. */
SVNA_LARGE SV(real) SV(gauss_tail)(SV(real) x, int normal) {
    const SV(real) scale = SVNA_K(normal ? 0.5 : 1), three = SVNA_K(3);
    x = SV(min)(SV(abs)(x), SVNA_K(normal ? SVNA_PICK(14.4, 38.6) : SVNA_PICK(10.2, 27.3)));
    SV(real) a = normal ? SV(mul)(x, SVNA_ROOT_HALF) : x;
    SV(real) p = SV(erfc_polynomial)(SV(div)(SV(sub)(a, three), SV(add)(a, three)));
    SV(real) factor = SV(mul)(scale, SV(div)(p, SV(add)(a, SVNA_K(0.75))));
    SV(real) minus = SV(neg)(SV(mul)(scale, x)), head = SV(mul)(minus, x);
    SV(real) shifted = SV(fma)(head, SVNA_INVERSE_LOG_2, SV(integer_shift)());
    SV(real) minus_k = SV(sub)(SV(integer_shift)(), shifted);
    SV(real) tail = SV(fma)(minus_k, SVNA_LOG_2_TAIL, SV(fma)(minus, x, SV(neg)(head)));
    SV(real) r = SV(add)(SV(fma)(minus_k, SVNA_LOG_2_HEAD, head), tail);
    return SV(times_power_of_two)(SV(mul)(factor, SV(fma)(r, SV(exp_polynomial)(r), SVNA_K(1))), shifted);
}

/* erfc(x), or if `normal` is set, normcdf(-x).
 * Error:    for x < 0 the tail is taken from a whole. Its error passes on times at most 1, and at most 0.32
 *           from a = 1/2 on. With the rounding that makes 9.42 u, or 10.34 u with `normal`. */
SVNA_INLINE SV(real) SV(erfc_kernel)(SV(real) x, int normal) {
    SV(real) tail = SV(gauss_tail)(x, normal);
    return SV(select)(SV(lt)(x, SVNA_K(0)), SV(sub)(SVNA_K(normal ? 1 : 2), tail), tail);
}

/* Error:    below 1, x P(x^2): the fit, 1.5 u; Horner's rule, 1.6 u; the square, 0.3 u; the product, u, and
 *           eta / 2 if it underflows, though never to zero: 4.4 u. From 1 on, erfc is at most 0.187 erf:
 *           2.6 u. */
SVNA_LARGE SV(real) SV(erf_kernel)(SV(real) x) {
    const SV(real) one = SVNA_K(1);
    SV(real) near = SV(mul)(x, SV(erf_polynomial)(SV(min)(SV(mul)(x, x), one)));
    SV(mask) far = SV(le)(one, SV(abs)(x));
    if (!SV(any)(far)) return near;
    return SV(select)(far, SV(times_sign)(SV(sub)(one, SV(gauss_tail)(x, 0)), x), near);
}

SVNA_LARGE SV(ends) SV(erf_ends)(SV(interval) x) {
    SV(real) at_lo = SV(erf_kernel)(x.lo), at_hi = SV(erf_kernel)(x.hi);
    SV(interval)
    range = SV(interval_flagged)(SV(max)(SV(kernel_down)(at_lo, SV(erf_steps)), SVNA_K(-1)),
                                 SV(min)(SV(kernel_up)(at_hi, SV(erf_steps)), SVNA_K(1)), x.flags);
    return SV(kernel_ends)(range, at_lo, at_hi, SV(erf_steps), SV(is_finite)(SV(sub)(x.hi, x.lo)));
}

/* It falls, and stays on the side of its middle value that the sign of x gives, so it is exact at 0. */
SVNA_LARGE SV(ends) SV(erfc_ends)(SV(interval) x, int normal) {
    const SV(real) zero = SVNA_K(0), middle = SVNA_K(normal ? 0.5 : 1);
    const SV(scalar_bits) n = normal ? SV(normcdf_steps) : SV(erfc_steps);
    SV(real) at_lo = SV(erfc_kernel)(x.lo, normal), at_hi = SV(erfc_kernel)(x.hi, normal);
    SV(real) lo = SV(max)(SV(steps_in)(at_hi, n), SV(select)(SV(le)(x.hi, zero), middle, zero));
    SV(real)
    hi = SV(min)(SV(steps_out)(at_lo, n), SV(select)(SV(le)(zero, x.lo), middle, SV(add)(middle, middle)));
    return SV(kernel_ends)(SV(interval_flagged)(lo, hi, x.flags), at_lo, at_hi, n,
                           SV(is_finite)(SV(sub)(x.hi, x.lo)));
}

SVNA_INLINE SV(real) SV(value_erf)(SV(real) x) {
    return SV(erf_kernel)(x);
}

SVNA_INLINE SV(real) SV(value_erfc)(SV(real) x) {
    return SV(select)(SV(is_number)(x), SV(erfc_kernel)(x, 0), x);
}

SVNA_INLINE SV(real) SV(value_normcdf)(SV(real) x) {
    return SV(select)(SV(is_number)(x), SV(erfc_kernel)(SV(neg)(x), 1), x);
}

SVNA_INLINE SV(interval) SV(interval_erf)(SV(interval) x) {
    return SV(erf_ends)(x).range;
}

SVNA_INLINE SV(interval) SV(interval_erfc)(SV(interval) x) {
    return SV(erfc_ends)(x, 0).range;
}

SVNA_INLINE SV(interval) SV(interval_normcdf)(SV(interval) x) {
    return SV(erfc_ends)(SV(interval_neg)(x), 1).range;
}

/* The largest g'' on t, for g = erfc or, with `normal`, normcdf(-x): 4 a exp(-a^2) / sqrt(pi), or a quarter
 * of that at a = x / sqrt(2). It peaks at a = sqrt(1/2). The limit keeps it from underflow, and the error of
 * a^2 below 2^-15. */
SVNA_LARGE SV(real) SV(erfc_convexity)(SV(interval) t, int normal) {
    if (normal) t.lo = SV(mul)(t.lo, SVNA_ROOT_HALF), t.hi = SV(mul)(t.hi, SVNA_ROOT_HALF);
    SV(real) a = SV(nearest_to_peak)(t, SVNA_ROOT_HALF, SVNA_K(SVNA_PICK(9, 26)));
    return SV(mul)(SV(mul)(a, SVNA_K(normal ? 0.56419 : 2.25676)), SV(exp_kernel)(SV(neg)(SV(mul)(a, a))));
}

/* g'' is odd. A curvature underflows only on a subnormal stretch of t, where it bends g by far less than
 * tiny. */
SVNA_INLINE SV(af1) SV(af1_gauss)(SV(form) x, SV(interval) t, SV(ends) g, int normal) {
    return SV(af1_curved)(x, t, g, SV(err_width)(t), SV(erfc_convexity)(t, normal),
                          SV(erfc_convexity)(SV(interval_neg)(t), normal));
}

SVNA_INLINE SV(af1) SV(af1_erf)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_neg)(SV(af1_gauss)(x.form, t, SV(ends_negated)(SV(erf_ends)(t)), 0));
}

SVNA_INLINE SV(af1) SV(af1_erfc)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_gauss)(x.form, t, SV(erfc_ends)(t, 0), 0);
}

SVNA_INLINE SV(af1) SV(af1_normcdf)(SV(af1) x) {
    SV(interval) t = SV(interval_neg)(SV(af1_range)(x));
    return SV(af1_gauss)(SV(form_neg)(x.form), t, SV(erfc_ends)(t, 1), 1);
}

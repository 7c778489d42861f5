/* The exponential and the logarithm. */

enum { SV(exp_steps) = 2, SV(log_steps) = 3 };

/* v 2^k, rounded once, for v near 1 and shifted = integer_shift + k. Each half of k makes a normal factor. */
SVNA_INLINE SV(real) SV(times_power_of_two)(SV(real) v, SV(real) shifted) {
    const SV(bits) k = SV(to_bits)(shifted), half = k >> 1, one = SV(to_bits)(SVNA_K(1));
    v = SV(mul)(v, SV(from_bits)((half << SVNA_PICK(23, 52)) + one));
    return SV(mul)(v, SV(from_bits)(((k - half) << SVNA_PICK(23, 52)) + one));
}

/* Given:    x not NaN. Beyond the clamps exp(x) is below eta / 2 or overflows, as it does at them.
 * Method:   exp(x) = 2^k exp(r) for r = x - k log(2), |r| <= 0.347.
 * Error:    taking k head from x is exact: if k is not 0, both are multiples of u / 2 and they differ by
 *           less than 1/2. The tail rounds r by u / 4, and the rest of log(2) costs 0.001 u. Then come the
 *           fit, 0.2 u, Horner's rule, 0.52 u, and the last fma, u: 1.98 u in all.
 * Scaling:  a result that underflows is within 1.98 u tiny + eta / 2 < 2 eta, which is two steps too. One
 *           that overflows stands for 2^128 (2^1024) or more, and infinity steps down as that would. */
SVNA_LARGE SV(real) SV(exp_kernel)(SV(real) x) {
    x = SV(min)(SV(max)(x, SVNA_K(SVNA_PICK(-104.5, -745.5))), SVNA_K(SVNA_PICK(89, 710)));
    SV(real) shifted = SV(fma)(x, SVNA_INVERSE_LOG_2, SV(integer_shift)());
    SV(real) minus_k = SV(sub)(SV(integer_shift)(), shifted);
    SV(real) r = SV(fma)(minus_k, SVNA_LOG_2_TAIL, SV(fma)(minus_k, SVNA_LOG_2_HEAD, x));
    return SV(times_power_of_two)(SV(fma)(r, SV(exp_polynomial)(r), SVNA_K(1)), shifted);
}

SVNA_INLINE SV(real) SV(value_exp)(SV(real) x) {
    return SV(select)(SV(is_number)(x), SV(exp_kernel)(x), x);
}

/* The ends of an exponential with a base above 1. It stays on the side of 1 that the sign of x gives. */
SVNA_INLINE SV(ends) SV(exponential_ends)(SV(interval) x, SV(real) at_lo, SV(real) at_hi, SV(scalar_bits) n) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(real) lo = SV(steps_in)(at_lo, n), hi = SV(steps_out)(at_hi, n);
    lo = SV(select)(SV(le)(zero, x.lo), SV(max)(lo, one), lo);
    hi = SV(select)(SV(le)(x.hi, zero), SV(min)(hi, one), hi);
    return SV(kernel_ends)(SV(interval_flagged)(lo, hi, x.flags), at_lo, at_hi, n, SV(is_finite)(x.lo));
}

SVNA_LARGE SV(ends) SV(exp_ends)(SV(interval) x) {
    return SV(exponential_ends)(x, SV(exp_kernel)(x.lo), SV(exp_kernel)(x.hi), SV(exp_steps));
}

SVNA_INLINE SV(interval) SV(interval_exp)(SV(interval) x) {
    return SV(exp_ends)(x).range;
}

/* m from sqrt(1/2) to sqrt(2) and the integer e with x = m 2^e, for a finite x > 0. Adding to the bits
 * what takes sqrt(1/2) to 1 carries into the exponent just when the mantissa reaches sqrt(2). */
SVNA_INLINE SV(real) SV(split_exponent)(SV(real) x, SV(real) * e) {
    const SV(bits) root = SV(to_bits)(SVNA_ROOT_HALF);
    SV(mask) subnormal = SV(lt)(x, SV(tiny)());
    x = SV(select)(subnormal, SV(mul)(x, SVNA_K(0x1p60)), x);
    SV(bits) bits = SV(to_bits)(x) + (SV(to_bits)(SVNA_K(1)) - root);
    SV(real) biased = SV(from_bits)(SV(to_bits)(SV(integer_shift)()) + (bits >> SVNA_PICK(23, 52)));
    SV(real) bias = SV(select)(subnormal, SVNA_K(SVNA_PICK(127, 1023) + 60), SVNA_K(SVNA_PICK(127, 1023)));
    *e = SV(sub)(SV(sub)(biased, SV(integer_shift)()), bias);
    return SV(from_bits)((bits & (((SV(scalar_bits))1 << SVNA_PICK(23, 52)) - 1)) + root);
}

/* Given:    a finite x > 0. Anything else gives some finite number.
 * Method:   log(x) = e log(2) + L for L = log(1 + f), where f = m - 1 is exact. |L| <= 1.001 |log(x)|.
 * Error:    in units of u |L|: the fit, 0.25; Horner's rule, 0.29; two roundings of f^2 P, which is at most
 *           0.196 |L|, 0.392; adding f, 1. The last fma costs u |log(x)|, and all that touches the tail of
 *           log(2) less than 0.01 of that: 2.95 u in all. */
SVNA_LARGE SV(real) SV(log_kernel)(SV(real) x) {
    SV(real) e, f = SV(sub)(SV(split_exponent)(x, &e), SVNA_K(1));
    SV(real) small = SV(fma)(f, SV(mul)(f, SV(log_polynomial)(f)), SV(mul)(e, SVNA_LOG_2_TAIL));
    return SV(fma)(e, SVNA_LOG_2_HEAD, SV(add)(f, small));
}

SVNA_INLINE SV(real) SV(value_log)(SV(real) x) {
    return SV(select)(SV(lt)(SVNA_K(0), x), SV(select)(SV(is_finite)(x), SV(log_kernel)(x), x), SV(nan)());
}

SVNA_LARGE SV(ends) SV(log_ends)(SV(interval) x) {
    const SV(real) zero = SVNA_K(0), infinity = SV(infinity)();
    SV(real) at_lo = SV(log_kernel)(x.lo), at_hi = SV(log_kernel)(x.hi);
    SV(mask) positive = SV(lt)(zero, x.lo), bounded = SV(is_finite)(x.hi);
    SV(real) lo = SV(select)(positive, SV(kernel_down)(at_lo, SV(log_steps)), SV(neg)(infinity));
    SV(real) hi = SV(select)(bounded, SV(kernel_up)(at_hi, SV(log_steps)), infinity);
    x = SV(interval_flagged)(lo, hi, x.flags | SV(domain_flags)(SV(invert)(positive), SV(le)(x.hi, zero)));
    return SV(kernel_ends)(x, at_lo, at_hi, SV(log_steps), SV(both)(positive, bounded));
}

SVNA_INLINE SV(interval) SV(interval_log)(SV(interval) x) {
    return SV(log_ends)(x).range;
}

/* The gamma function and its logarithm, for x > 0. An operand that may be zero or negative gives "anything":
 * no bounds, and flags that forbid every conclusion. */

enum { SV(tgamma_steps) = 6, SV(lgamma_steps) = 10 };

/* From 1 on, gamma(x) = exp(core) (head + tail) 2^32. Below 1, it is exp(core) / x. */
typedef struct SV(gamma_parts) {
    SV(real) core, head, tail;
} SV(gamma_parts);

/* Given:    0 < x <= 172, or 36 in f32.
 * Method:   gamma(x) = (x - 1) gamma(x - 1) brings x into [1, 3), where core is lgamma. Its zeros at 1 and 2
 *           are factored out. The factors are exact, and the tail gathers the rounding of each product, which
 *           leaves less than 0.001 u. The scale keeps the product finite.
 * Error:    core carries the fit, 0.7 u, Horner's rule, 1.4 u, and one product: 3.1 u. For x < 2 a second
 *           product makes 4.1 u. For x < 1/2 a factor and the argument are rounded too: 5.4 u. */
SVNA_LARGE SV(gamma_parts) SV(gamma_parts_of)(SV(real) x) {
    const SV(real) one = SVNA_K(1), two = SVNA_K(2), three = SVNA_K(3), half = SVNA_K(0.5);
    SV(gamma_parts) z = {SVNA_K(0), SVNA_K(0x1p-32), SVNA_K(0)};
    SVNA_NO_UNROLL for (int i = 0; i < SVNA_PICK(34, 170); i++) {
        SV(mask) more = SV(le)(three, x);
        if (!SV(any)(more)) break;
        x = SV(select)(more, SV(sub)(x, one), x);
        SV(real) factor = SV(select)(more, x, one), product = SV(mul)(z.head, factor);
        z.tail = SV(fma)(z.tail, factor, SV(fma)(z.head, factor, SV(neg)(product)));
        z.head = product;
    }
    SV(mask) high = SV(le)(two, x);
    SV(real) f = SV(sub)(x, SV(select)(high, two, SV(select)(SV(le)(one, x), one, SVNA_K(0))));
    SV(real) v = SV(sub)(f, half), low = SV(mul)(SV(sub)(f, one), SV(lgamma_low_polynomial)(v));
    z.core = SV(mul)(f, SV(select)(high, SV(lgamma_high_polynomial)(v), low));
    return z;
}

/* Given:    x > 0. Beyond the clamp gamma overflows, as it does there, and steps down as in exp_kernel.
 * Error:    |core| is below log(2) from 2 on and below 0.122 before, so it is off by 2.15 u at most. Then
 *           come the exponential, 1.98 u, and the product or quotient, 1.01 u: 5.14 u in all. */
SVNA_LARGE SV(real) SV(tgamma_kernel)(SV(real) x) {
    SV(gamma_parts) z = SV(gamma_parts_of)(SV(min)(x, SVNA_K(SVNA_PICK(36, 172))));
    SV(real) e = SV(exp_kernel)(z.core);
    SV(real) product = SV(mul)(SV(fma)(e, z.head, SV(mul)(e, z.tail)), SVNA_K(0x1p32));
    return SV(select)(SV(lt)(x, SVNA_K(1)), SV(div)(e, x), product);
}

/* Given:    x > 0.
 * Error:    below 1, core - log(x). The tangents at 1 and 2 show that |core| <= 0.733 lgamma(x), so the
 *           logarithm is at most 1.733 lgamma(x). With the sum that makes 9.12 u, and less below 1/2.
 *           From 1 to 3, core alone. Up to 8, core + log(product) adds positive terms to at least log(2):
 *           3.1 u, 1.45 u from the product's rounding, and the sum: 5.6 u.
 *           From 8 on, Stirling's series. log(x) - 1 is off by 1.93 times 2.95 u and a rounding; x - 1/2 and
 *           the fma round once each; the other terms cost 0.15 u, and those left out 0.1 u: 8.95 u. */
SVNA_LARGE SV(real) SV(lgamma_kernel)(SV(real) x) {
    const SV(real) one = SVNA_K(1);
    x = SV(min)(x, SV(largest)());
    SV(mask) small = SV(lt)(x, one), large = SV(le)(SVNA_K(8), x);
    SV(gamma_parts) z = SV(gamma_parts_of)(SV(select)(large, one, x));
    SV(real) product = SV(mul)(SV(add)(z.head, z.tail), SVNA_K(0x1p32));
    SV(real) logarithm = SV(log_kernel)(SV(select)(SV(either)(small, large), x, product));
    SV(real) inverse = SV(div)(one, x);
    SV(real)
    rest = SV(fma)(inverse, SV(stirling_polynomial)(SV(mul)(inverse, inverse)), SVNA_STIRLING_CONSTANT);
    SV(real) far = SV(fma)(SV(sub)(x, SVNA_K(0.5)), SV(sub)(logarithm, one), rest);
    return SV(select)(large, far, SV(add)(z.core, SV(select)(small, SV(neg)(logarithm), logarithm)));
}

SVNA_INLINE SV(real) SV(value_tgamma)(SV(real) x) {
    return SV(select)(SV(lt)(SVNA_K(0), x), SV(tgamma_kernel)(SV(max)(x, SVNA_K(0))), SV(nan)());
}

SVNA_INLINE SV(real) SV(value_lgamma)(SV(real) x) {
    return SV(select)(SV(lt)(SVNA_K(0), x), SV(lgamma_kernel)(SV(max)(x, SVNA_K(0))), SV(nan)());
}

/* x where it is positive throughout, and otherwise a stand-in that the kernels accept. */
SVNA_INLINE SV(interval) SV(gamma_operand)(SV(interval) x) {
    SV(mask) positive = SV(lt)(SVNA_K(0), x.lo);
    return SV(interval_of)(SV(select)(positive, x.lo, SVNA_K(1)), SV(select)(positive, x.hi, SVNA_K(1)));
}

/* Both functions fall to their least value, near 1.46, and then rise. a and b bound them at x's ends. */
SVNA_INLINE SV(interval) SV(gamma_range)(SV(interval) x, SV(interval) a, SV(interval) b, SV(real) least) {
    const SV(real) infinity = SV(infinity)();
    SV(mask) anything = SV(le)(x.lo, SVNA_K(0));
    SV(mask) turns = SV(both)(SV(le)(x.lo, SVNA_GAMMA_TURN_ABOVE), SV(le)(SVNA_GAMMA_TURN_BELOW, x.hi));
    SV(real) lo = SV(select)(turns, least, SV(max)(SV(min)(a.lo, b.lo), least));
    return SV(interval_flagged)(SV(select)(anything, SV(neg)(infinity), lo),
                                SV(select)(anything, infinity, SV(max)(a.hi, b.hi)),
                                x.flags | SV(flags_where)(anything, SVNA_MAYBE_UNDEFINED | SVNA_MAYBE_JUMPS));
}

/* At an integer, core is 0. Factorials up to 13! (22! in f64) are floats, and so are all their divisors. */
SVNA_INLINE SV(interval) SV(tgamma_around)(SV(real) x, SV(real) value) {
    SV(mask) exact = SV(both)(SV(eq)(SV(floor)(x), x), SV(le)(x, SVNA_K(SVNA_PICK(14, 23))));
    return SV(interval_of)(SV(select)(exact, value, SV(steps_in)(value, SV(tgamma_steps))),
                           SV(select)(exact, value, SV(steps_out)(value, SV(tgamma_steps))));
}

SVNA_INLINE SV(interval) SV(lgamma_around)(SV(real) value) {
    return SV(interval_of)(SV(kernel_down)(value, SV(lgamma_steps)), SV(kernel_up)(value, SV(lgamma_steps)));
}

SVNA_LARGE SV(ends) SV(tgamma_ends)(SV(interval) x) {
    SV(interval) t = SV(gamma_operand)(x);
    SV(real) at_lo = SV(tgamma_kernel)(t.lo), at_hi = SV(tgamma_kernel)(t.hi);
    SV(interval)
    range =
        SV(gamma_range)(x, SV(tgamma_around)(t.lo, at_lo), SV(tgamma_around)(t.hi, at_hi), SVNA_TGAMMA_LEAST);
    return SV(kernel_ends)(range, at_lo, at_hi, SV(tgamma_steps), SV(is_finite)(range.hi));
}

SVNA_LARGE SV(ends) SV(lgamma_ends)(SV(interval) x) {
    SV(interval) t = SV(gamma_operand)(x);
    SV(real) at_lo = SV(lgamma_kernel)(t.lo), at_hi = SV(lgamma_kernel)(t.hi);
    SV(interval)
    range = SV(gamma_range)(x, SV(lgamma_around)(at_lo), SV(lgamma_around)(at_hi), SVNA_LGAMMA_LEAST);
    return SV(kernel_ends)(range, at_lo, at_hi, SV(lgamma_steps), SV(is_finite)(range.hi));
}

SVNA_INLINE SV(interval) SV(interval_tgamma)(SV(interval) x) {
    return SV(tgamma_ends)(x).range;
}

SVNA_INLINE SV(interval) SV(interval_lgamma)(SV(interval) x) {
    return SV(lgamma_ends)(x).range;
}

/* lgamma'' = psi' is the sum of 1 / (x + k)^2 over k >= 0. It falls, and is below 1 / x^2 + 1 / (x + 1/2),
 * since each later term is less than its mean over a unit around it. This is that bound times x^2: the
 * forms below measure widths in units of lo, which keeps them from overflow and underflow. */
SVNA_INLINE SV(real) SV(trigamma_scaled)(SV(real) x) {
    return SV(fma)(x, SV(div)(x, SV(add)(x, SVNA_K(0.5))), SVNA_K(1));
}

SVNA_INLINE SV(af1) SV(af1_lgamma)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    SV(real) lo = SV(gamma_operand)(t).lo;
    return SV(af1_curved)(x.form, t, SV(lgamma_ends)(t), SV(div)(SV(err_width)(t), lo),
                          SV(trigamma_scaled)(lo), SVNA_K(0));
}

/* gamma'' = gamma (psi^2 + psi'). psi rises, and psi(x) + 1 / x = psi(x + 1). That is above log(x + 1/2), by
 * the bound on psi', and below log(x + 1) - 1 / (2 x + 2), hence below log(x + 0.61). The roundings in lo psi
 * are a few u of its terms, which is nothing beside the other term, at least 1. */
SVNA_INLINE SV(af1) SV(af1_tgamma)(SV(af1) x) {
    const SV(real) one = SVNA_K(1);
    SV(interval) t = SV(af1_range)(x), p = SV(gamma_operand)(t);
    SV(ends) g = SV(tgamma_ends)(t);
    SV(real) falling = SV(fma)(SV(neg)(p.lo), SV(log_kernel)(SV(add)(p.lo, SVNA_K(0.5))), one);
    SV(real)
    rising = SV(fma)(p.lo, SV(log_kernel)(SV(add)(p.hi, SVNA_K(0.61))), SV(neg)(SV(div)(p.lo, p.hi)));
    SV(real) psi = SV(max)(rising, falling);
    SV(real) convex = SV(mul)(g.range.hi, SV(fma)(psi, psi, SV(trigamma_scaled)(p.lo)));
    return SV(af1_curved)(x.form, t, g, SV(div)(SV(err_width)(t), p.lo), convex, SVNA_K(0));
}

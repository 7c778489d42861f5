/* A twofold logarithm, and from it log2, log10 and log1p. Each rounds it once: 1.01 u. */

enum { SV(rounded_once_steps) = 2 };

/* e log(2) + log(1 + f) + extra, within 0.0007 u.
 *
 * Given:    an integer e, 1 + f from sqrt(1/2) - u to sqrt(2) + 2 u, and an extra of a few u of the result.
 * Method:   log(1 + f) = 2 atanh(w / 2) = w + w^3 (1/12 + w^2 P(w^2)) for w = f / (1 + f / 2), |w| <= 0.3432.
 *           The series is taken at w's head. Its tail, at most 3 u |w|, meets the slope 1 / (1 - w^2 / 4).
 * Error:    in units of u |w|: the fit, 0.0002; Horner's rule, 0.0002; the rounding of w^2 in w^2 P, 0.00019;
 *           cutting the slope to three terms, 0.00008; twofold arithmetic, 0.00002. |w| is below
 *           |log(1 + f)|, which is at most 1.001 times the result.
 * Underflow: only terms in f^2 can, and to lose the lesser of f^2 and eta is to lose less than u^2 |f|. */
SVNA_LARGE SV(twofold) SV(log_reduced)(SV(real) e, SV(real) f, SV(real) extra) {
    const SV(real) one = SVNA_K(1), half = SVNA_K(0.5);
    SV(real) mean = SV(fma)(half, f, one);
    SV(twofold)
    w = SV(twofold_div)(SV(twofold_number)(f), SV(twofold_of)(mean, SV(fma)(half, f, SV(sub)(one, mean))));
    SV(twofold) square = SV(twofold_product)(w.head, w.head), twelfth = SV(twelfth)();
    SV(real) p = SV(log_odd_polynomial)(square.head), factor = SV(fma)(square.head, p, twelfth.head);
    SV(real) factor_tail = SV(add)(SV(fma)(square.head, p, SV(sub)(twelfth.head, factor)), twelfth.tail);
    SV(twofold)
    cubic = SV(twofold_mul)(SV(twofold_scale)(square, w.head), SV(twofold_of)(factor, factor_tail));
    SV(real) quarter = SV(mul)(SVNA_K(0.25), square.head);
    SV(real) tails = SV(fma)(w.tail, SV(fma)(quarter, SV(add)(quarter, one), one), cubic.tail);
    SV(twofold) series = SV(twofold_ordered_sum)(w.head, cubic.head);
    series.tail = SV(add)(series.tail, SV(add)(tails, extra));
    return SV(twofold_add)(SV(twofold_scale)(SV(log_of_2)(), e), series);
}

/* For a finite x > 0. Anything else gives some finite number. */
SVNA_INLINE SV(twofold) SV(log_twofold)(SV(real) x) {
    SV(real) e, m = SV(split_exponent)(x, &e);
    return SV(log_reduced)(e, SV(sub)(m, SVNA_K(1)), SVNA_K(0));
}

/* log(1 + t) + doublings log(2), rounded once, for a finite t > -1 whose tail is zero if t < 0.
 * What the float 1 + t leaves out enters to first order. Near t = 0 that sum is not used, so what is left out
 * is always a few u of the result. */
SVNA_INLINE SV(real) SV(log1p_twofold)(SV(twofold) t, SV(real) doublings) {
    SV(twofold) sum = SV(twofold_sum)(SVNA_K(1), t.head);
    SV(real) e, m = SV(split_exponent)(sum.head, &e);
    SV(mask) near = SV(eq)(e, SVNA_K(0));
    SV(real) extra = SV(div)(SV(select)(near, t.tail, SV(add)(sum.tail, t.tail)), sum.head);
    return SV(log_reduced)(SV(add)(e, doublings), SV(select)(near, t.head, SV(sub)(m, SVNA_K(1))), extra)
        .head;
}

/* v where x is finite and above the edge of a logarithm's domain, and the limits elsewhere. */
SVNA_INLINE SV(real) SV(log_or_limit)(SV(real) x, SV(real) edge, SV(real) v) {
    return SV(select)(SV(lt)(edge, x), SV(select)(SV(is_finite)(x), v, x), SV(neg)(SV(infinity)()));
}

/* The logarithm to the base whose logarithm of e is given. Where the result is an integer, the twofold
 * product is so near that it rounds to it. */
SVNA_LARGE SV(real) SV(log_base_kernel)(SV(real) x, SV(twofold) of_e) {
    return SV(log_or_limit)(x, SVNA_K(0), SV(twofold_nearest)(SV(twofold_mul)(SV(log_twofold)(x), of_e)));
}

SVNA_INLINE SV(ends) SV(log_base_ends)(SV(interval) x, SV(twofold) of_e) {
    x = SV(interval_within)(x, SVNA_K(0), SV(infinity)(), 1);
    return SV(rising_ends)(x, SV(log_base_kernel)(x.lo, of_e), SV(log_base_kernel)(x.hi, of_e),
                           SV(rounded_once_steps));
}

/* ---- log2 ---- */

SVNA_INLINE SV(mask) SV(log2_is_exact)(SV(real) x, SV(real) v) {
    SV(real) e;
    return SV(both)(SV(eq)(SV(split_exponent)(x, &e), SVNA_K(1)), SV(is_finite)(v));
}

SVNA_LARGE SV(ends) SV(log2_ends)(SV(interval) x) {
    SV(ends) g = SV(log_base_ends)(x, SV(log2_of_e)());
    return SV(ends_exact_where)(g, SV(log2_is_exact)(x.lo, g.at_lo), SV(log2_is_exact)(x.hi, g.at_hi));
}

SVNA_INLINE SV(real) SV(value_log2)(SV(real) x) {
    return SV(select)(SV(lt)(SVNA_K(0), x), SV(log_base_kernel)(x, SV(log2_of_e)()), SV(nan)());
}

SVNA_INLINE SV(interval) SV(interval_log2)(SV(interval) x) {
    return SV(log2_ends)(x).range;
}

/* The curvature is -log2(e) / x^2. With lo <= 0 the slack is infinite, here and below. */
SVNA_INLINE SV(af1) SV(af1_log2)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_concave)(x.form, t, SV(log2_ends)(t), t.lo, SV(log2_of_e)().head);
}

/* ---- log10 ---- */

SVNA_INLINE SV(mask) SV(log10_is_exact)(SV(real) x, SV(real) v) {
    SV(mask) exact = SV(exp10_is_exact)(v);
    return SV(any)(exact) ? SV(both)(exact, SV(eq)(SV(exp10_kernel)(v), x)) : exact;
}

SVNA_LARGE SV(ends) SV(log10_ends)(SV(interval) x) {
    SV(ends) g = SV(log_base_ends)(x, SV(log10_of_e)());
    return SV(ends_exact_where)(g, SV(log10_is_exact)(x.lo, g.at_lo), SV(log10_is_exact)(x.hi, g.at_hi));
}

SVNA_INLINE SV(real) SV(value_log10)(SV(real) x) {
    return SV(select)(SV(lt)(SVNA_K(0), x), SV(log_base_kernel)(x, SV(log10_of_e)()), SV(nan)());
}

SVNA_INLINE SV(interval) SV(interval_log10)(SV(interval) x) {
    return SV(log10_ends)(x).range;
}

SVNA_INLINE SV(af1) SV(af1_log10)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_concave)(x.form, t, SV(log10_ends)(t), t.lo, SV(log10_of_e)().head);
}

/* ---- log1p ---- */

SVNA_LARGE SV(real) SV(log1p_kernel)(SV(real) x) {
    return SV(log_or_limit)(x, SVNA_K(-1), SV(log1p_twofold)(SV(twofold_number)(x), SVNA_K(0)));
}

SVNA_LARGE SV(ends) SV(log1p_ends)(SV(interval) x) {
    x = SV(interval_within)(x, SVNA_K(-1), SV(infinity)(), 1);
    return SV(rising_ends)(x, SV(log1p_kernel)(x.lo), SV(log1p_kernel)(x.hi), SV(rounded_once_steps));
}

SVNA_INLINE SV(real) SV(value_log1p)(SV(real) x) {
    return SV(select)(SV(lt)(SVNA_K(-1), x), SV(log1p_kernel)(x), SV(nan)());
}

SVNA_INLINE SV(interval) SV(interval_log1p)(SV(interval) x) {
    return SV(log1p_ends)(x).range;
}

SVNA_INLINE SV(af1) SV(af1_log1p)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_concave)(x.form, t, SV(log1p_ends)(t), SV(add)(t.lo, SVNA_K(1)), SVNA_K(1));
}

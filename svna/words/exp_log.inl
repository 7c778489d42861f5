/* The kernels of exp and log. Errors are in units of u^2, and scripts/svna_word_constants.py adds them up.
 *
 * A sum costs 3.1, a product 6.1, a product with one word 2.1 and a quotient 11.1 (number.inl). */

/* Horner's rule, for the sum of coefficient(first + stride i) t^i while that index is below `end`.
 * Bound: let P[i] be the sum from term i on, with |t| for t, and let t be off by d units. Step i is off by
 *        E[i] = (its coefficient's error) + |t| (E[i + 1] + (6.1 + d) P[i + 1]) + 3.1 P[i].
 *        A product that underflows loses 2 eta, which is far below a unit of any coefficient. */
SVNA_INLINE SW(real) SW(series)(const SW(real) * coefficients, int first, int stride, int end, SW(real) t) {
    int n = first + (end - 1 - first) / stride * stride;
    SW(real) z = coefficients[n];
    SVNA_NO_UNROLL for (n -= stride; n >= first; n -= stride) z = SW(sum)(coefficients[n], SW(product)(t, z));
    return z;
}

/* That series with the coefficients 1 / n!. */
SVNA_RARE SW(real) SW(factorial_series)(int first, int stride, int end, SW(real) t) {
    static const SW(real) coefficients[] = SVNA_INVERSE_FACTORIALS;
    return SW(series)(coefficients, first, stride, end, t);
}

/* exp(x) = 2^k exp(r) for r = x - k log 2, and |r| < 0.35. Its mid is not finite after an overflow.
 * Bound:     k times the first word of log 2 is exact, and k times the next two is of the order of u. So r is
 *            off by two sums' errors, which exp turns into relative ones. With the series, within 16.
 * Underflow: only in the two steps that scale, by eta each. */
SVNA_RARE SW(ball) SW(exp_ball)(SW(real) x) {
    if (x.hi == 0) return SW(ball_of)(SW(of)(1), 0);
    if (x.hi > SVNA_PICK(89, 710)) return SW(ball_of)(SW(of)(SV(infinity)()), 0);
    if (x.hi < SVNA_PICK(-104, -746)) return SW(ball_of)(SW(of)(0), SW(eta)());
    const SV(real) k = SV(value_rint)(SV(mul)(x.hi, SVNA_K(1.4426950408889634)));
    SW(real) r = SW(sum)(x, SW(two_product)(-k, SW(log_two)().hi));
    r = SW(sum)(r, SW(product_word)(SW(log_two_rest)(), -k));
    const SW(real) z = SW(factorial_series)(0, 1, SW(exp_terms), r);
    const int part = (int)k / 2;
    return SW(ball_within)(SW(scaled)(SW(scaled)(z, SW(power_of_two)(part)), SW(power_of_two)((int)k - part)),
                           SW(exp_units));
}

/* log(x) = k log 2 + 2 atanh(s) for a finite x = 2^k m > 0, where s = (m - 1) / (m + 1) and |s| < 0.172.
 * Bound:     m - 1 is exact (Sterbenz), so s is off by a sum and a quotient. The series only adds s^3 / 3 and
 *            less to it. Where k is not 0, the first term is at most twice the result, and the second at most
 *            equal to it, to within 1%. In all, within 28.
 * Underflow: of m's low word where k is not 0, which a result above 0.34 hides; and less than 8 eta in s. */
SVNA_RARE SW(ball) SW(log_ball)(SW(real) x) {
    static const SW(real) coefficients[] = SVNA_INVERSE_ODD_NUMBERS;
    if (SW(eq)(x, SW(of)(1))) return SW(ball_of)(SW(of)(0), 0);
    const int lift = x.hi < SV(tiny)() ? 64 : x.hi > SVNA_K(0x1p64) ? -64 : 0;
    x = SW(scaled)(x, SW(power_of_two)(lift));
    const SV(bits) raised = SV(to_bits)(SV(mul)(x.hi, SVNA_K(1.4142135623730951)));
    const int k = (int)(raised >> SVNA_PICK(23, 52)) - SVNA_PICK(127, 1023);
    const SW(real) m = SW(scaled)(x, SW(power_of_two)(-k));
    const SW(real) s = SW(quotient)(SW(two_sum)(m.hi - 1, m.lo), SW(sum_word)(m, 1)), t = SW(product)(s, s);
    const SW(real) tail = SW(product)(t, SW(series)(coefficients, 0, 1, SW(log_terms), t));
    const SW(real) log_m = SW(scaled)(SW(sum)(s, SW(product)(s, tail)), 2);
    return SW(ball_within)(SW(sum)(SW(product_word)(SW(log_two)(), (SV(real))(k - lift)), log_m),
                           SW(log_units));
}

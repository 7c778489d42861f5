/* Double words rounded up and down, for the ends of intervals.
 *
 * Each splits the exact result into words without error, and rounds only the small ones, with one word's
 * directed operations. So these need no error bound, hold through underflow, and keep the result of exact
 * operands exact. After an overflow, or with an infinite operand, they answer in one word. No result passes
 * zero when the exact one does not. */

SVNA_INLINE SV(real) SW(above)(SW(real) x) {
    return SV(add_up)(x.hi, x.lo);
}

SVNA_INLINE SV(real) SW(below)(SW(real) x) {
    return SV(add_down)(x.hi, x.lo);
}

/* x + y = s.hi + (s.lo + t.hi) + t.lo. */
SVNA_RARE SW(real) SW(add_up)(SW(real) x, SW(real) y) {
    const SW(real) s = SW(two_sum)(x.hi, y.hi), t = SW(two_sum)(x.lo, y.lo);
    const SW(real) v = SW(two_sum)(s.hi, SV(add_up)(s.lo, t.hi));
    const SW(real) z = SW(two_sum)(v.hi, SV(add_up)(t.lo, v.lo));
    return SW(is_finite)(z) ? z : SW(of)(SV(add_up)(SW(above)(x), SW(above)(y)));
}

SVNA_INLINE SW(real) SW(sub_up)(SW(real) x, SW(real) y) {
    return SW(add_up)(x, SW(neg)(y));
}

SVNA_INLINE SW(real) SW(add_down)(SW(real) x, SW(real) y) {
    return SW(neg)(SW(add_up)(SW(neg)(x), SW(neg)(y)));
}

SVNA_INLINE SW(real) SW(sub_down)(SW(real) x, SW(real) y) {
    return SW(add_down)(x, SW(neg)(y));
}

/* Zero times an infinity is zero, because the values that ends stand for are real. */
SVNA_RARE SW(real) SW(mul_up)(SW(real) x, SW(real) y) {
    if (x.hi == 0 || y.hi == 0) return SW(of)(0);
    const int negative = (x.hi < 0) != (y.hi < 0);
    const SW(real) p = SW(two_product)(x.hi, y.hi);
    SV(real) rest = SV(add_up)(SV(mul_up)(x.lo, y.hi), SV(mul_up)(x.lo, y.lo));
    rest = SV(add_up)(SV(mul_up)(x.hi, y.lo), rest);
    if (SV(abs)(p.hi) < SW(least_exact_product)()) rest = SV(add_up)(rest, SW(eta)());
    const SW(real) z = SW(two_sum)(p.hi, SV(add_up)(p.lo, rest));
    if (SW(is_finite)(z)) return negative && z.hi > 0 ? SW(of)(0) : z;
    x = SW(abs)(x), y = SW(abs)(y);
    return SW(of)(negative ? SV(mul_up)(-SW(below)(x), SW(below)(y))
                           : SV(mul_up)(SW(above)(x), SW(above)(y)));
}

SVNA_INLINE SW(real) SW(mul_down)(SW(real) x, SW(real) y) {
    return SW(neg)(SW(mul_up)(SW(neg)(x), y));
}

/* At least a / y, for y >= 0. */
SVNA_INLINE SV(real) SW(word_div_up)(SV(real) a, SW(real) y) {
    return SV(div_up)(a, SV(abs)(a > 0 ? SW(below)(y) : SW(above)(y)));
}

/* For y >= 0; zero over anything is zero. x / y = q + (x - q y) / y, whatever q is. */
SVNA_RARE SW(real) SW(div_up)(SW(real) x, SW(real) y) {
    if (x.hi == 0) return SW(of)(0);
    const SW(real) rough = SW(of)(SW(word_div_up)(SW(above)(x), y)), q = SW(quotient)(x, y);
    if (!SW(is_finite)(q)) return rough;
    const SV(real) rest = SW(above)(SW(sub_up)(x, SW(mul_down)(q, y)));
    return SW(min)(SW(add_up)(q, SW(of)(SW(word_div_up)(rest, y))), rough);
}

SVNA_INLINE SW(real) SW(div_down)(SW(real) x, SW(real) y) {
    return SW(neg)(SW(div_up)(SW(neg)(x), y));
}

/* For x >= 0. sqrt(x) = s + (x - s^2) / (sqrt(x) + s), and s serves as it is if it lies on the right side. */
SVNA_RARE SW(real) SW(sqrt_toward)(SW(real) x, int up) {
    if (x.hi == 0 || !SW(is_finite)(x)) return x;
    const SV(real) lift = SW(root_lift)(x);
    x = SW(scaled)(x, SV(mul)(lift, lift));
    const SW(real) s = SW(root)(x), back = SW(of)(SV(div)(1, lift));
    const SW(real) miss = up ? SW(sub_up)(x, SW(mul_down)(s, s)) : SW(sub_up)(SW(mul_up)(s, s), x);
    const SV(real) rough = SV(sqrt_down)(SW(below)(x));
    const SW(real) step =
        SW(of)(miss.hi > 0 ? SV(div_up)(SW(above)(miss), SV(add_down)(rough, SW(below)(s))) : 0);
    if (up) return SW(mul_up)(SW(add_up)(s, step), back);
    return SW(mul_down)(SW(max)(SW(sub_down)(s, step), SW(of)(rough)), back);
}

SVNA_INLINE SW(real) SW(sqrt_up)(SW(real) x) {
    return SW(sqrt_toward)(x, 1);
}

SVNA_INLINE SW(real) SW(sqrt_down)(SW(real) x) {
    return SW(sqrt_toward)(x, 0);
}

/* x^n for x >= 0: every step grows with its operands. */
SVNA_RARE SW(real) SW(power_toward)(SW(real) x, unsigned int n, int up) {
    SW(real) z = SW(of)(1);
    for (; n; n >>= 1) {
        if (n & 1) z = up ? SW(mul_up)(z, x) : SW(mul_down)(z, x);
        if (n > 1) x = up ? SW(mul_up)(x, x) : SW(mul_down)(x, x);
    }
    return z;
}

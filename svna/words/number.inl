/* Double words, and their arithmetic to nearest. u and eta are those of one word (round.inl).
 *
 * [JMP]   Joldes, Muller and Popescu, "Tight and rigorous error bounds for basic building blocks of
 *         double-word arithmetic", ACM TOMS 44(2), 2017.
 * [MR]    Muller and Rideau, "Formalization of double-word arithmetic, and comments on [JMP]", ACM TOMS,
 * 2022. [LLMPR] Lefevre, Louvet, Muller, Picot and Rideau, "Accurate calculation of Euclidean norms using
 *         double-word arithmetic", ACM TOMS, 2023.
 *
 * Their bounds are relative, and assume an unbounded exponent.
 * Underflow: a sum that underflows is exact, so the bounds of sums stand. A product has a second, looser
 *            bound here that allows for underflow, and enclosures use only that one.
 * Overflow:  it leaves the high word infinite or NaN, since every step feeds that word. */

/* hi is hi + lo rounded to nearest, so each number is written in one way. An infinity has lo = 0. */
typedef struct SW(real) {
    SV(real) hi, lo;
} SW(real);

/* The words as they are: they must keep to the rule above. */
SVNA_INLINE SW(real) SW(words)(SV(real) hi, SV(real) lo) {
    SW(real) z = {SV(splat)(hi), lo};
    return z;
}

SVNA_INLINE SW(real) SW(of)(SV(real) a) {
    return SW(words)(a, 0);
}

SVNA_INLINE SV(real) SW(unit_squared)(void) {
    return SVNA_K(SVNA_PICK(0x1p-48, 0x1p-106));
}

SVNA_INLINE SV(real) SW(eta)(void) {
    return SVNA_K(SVNA_PICK(0x1p-149, 0x1p-1074));
}

/* For k in the range of normal numbers. */
SVNA_INLINE SV(real) SW(power_of_two)(int k) {
    return SV(from_bits)((SV(bits))(k + SVNA_PICK(127, 1023)) << SVNA_PICK(23, 52));
}

SVNA_INLINE int SW(is_finite)(SW(real) x) {
    return SV(is_finite)(x.hi + x.lo);
}

SVNA_INLINE int SW(lt)(SW(real) x, SW(real) y) {
    return x.hi < y.hi || (x.hi == y.hi && x.lo < y.lo);
}

SVNA_INLINE int SW(eq)(SW(real) x, SW(real) y) {
    return x.hi == y.hi && x.lo == y.lo;
}

SVNA_INLINE SW(real) SW(neg)(SW(real) x) {
    return SW(words)(-x.hi, -x.lo);
}

SVNA_INLINE SW(real) SW(abs)(SW(real) x) {
    return x.hi < 0 ? SW(neg)(x) : x;
}

/* Both return y if x is NaN. */
SVNA_INLINE SW(real) SW(min)(SW(real) x, SW(real) y) {
    return SW(lt)(x, y) ? x : y;
}

SVNA_INLINE SW(real) SW(max)(SW(real) x, SW(real) y) {
    return SW(lt)(y, x) ? x : y;
}

/* ---- Exact transformations. ---- */

/* a + b (Knuth). Beside the largest number, lo may be NaN though hi is finite. */
SVNA_INLINE SW(real) SW(two_sum)(SV(real) a, SV(real) b) {
    const SV(real) s = a + b, a_part = s - b, b_part = s - a_part;
    return SW(words)(s, (a - a_part) + (b - b_part));
}

/* a + b, where a is 0 or its exponent is at least b's (Dekker), or the sum is itself a word. */
SVNA_INLINE SW(real) SW(fast_two_sum)(SV(real) a, SV(real) b) {
    const SV(real) s = a + b;
    return SW(words)(s, b - (s - a));
}

/* a b. Where |hi| is below least_exact_product, lo may be off by eta / 2. */
SVNA_INLINE SW(real) SW(two_product)(SV(real) a, SV(real) b) {
    const SV(real) p = SV(mul)(a, b);
    return SW(words)(p, SV(fma)(a, b, -p));
}

SVNA_INLINE SV(real) SW(least_exact_product)(void) {
    return SVNA_K(SVNA_PICK(0x1p-101, 0x1p-968));
}

/* x times a power of two: exact, but for eta / 2 in each word that underflows. */
SVNA_INLINE SW(real) SW(scaled)(SW(real) x, SV(real) power) {
    return SW(fast_two_sum)(SV(mul)(x.hi, power), SV(mul)(x.lo, power));
}

/* ---- Arithmetic. ---- */

/* DWPlusFP: within 2 u^2 [JMP, algorithm 4]. */
SVNA_INLINE SW(real) SW(sum_word)(SW(real) x, SV(real) y) {
    const SW(real) s = SW(two_sum)(x.hi, y);
    return SW(fast_two_sum)(s.hi, x.lo + s.lo);
}

/* AccurateDWPlusDW: within 3 u^2 / (1 - 4 u), however much cancels [JMP, algorithm 6; proof mended in MR]. */
SVNA_INLINE SW(real) SW(sum)(SW(real) x, SW(real) y) {
    const SW(real) s = SW(two_sum)(x.hi, y.hi), t = SW(two_sum)(x.lo, y.lo);
    const SW(real) v = SW(fast_two_sum)(s.hi, s.lo + t.hi);
    return SW(fast_two_sum)(v.hi, t.lo + v.lo);
}

/* DWTimesFP3: within 2 u^2 [JMP, algorithm 9].
 * With underflow: for P = |x.hi y|, the one rounding is of at most 2 u P, so within 2.1 u^2 P + eta. */
SVNA_INLINE SW(real) SW(product_word)(SW(real) x, SV(real) y) {
    const SW(real) c = SW(two_product)(x.hi, y);
    return SW(fast_two_sum)(c.hi, SV(fma)(x.lo, y, c.lo));
}

/* DWTimesDW3: within 4 u^2 [JMP, algorithm 12, whose 5 u^2 MR improved].
 * With underflow: for P = |x.hi y.hi|, the four roundings are of about u^2 P, u P, 2 u P and 3 u P at most,
 * and four steps may lose eta / 2. So it is within 6.1 u^2 P + 2 eta. The last sum is exact: its second term
 * is the smaller unless both are a few eta. */
SVNA_INLINE SW(real) SW(product)(SW(real) x, SW(real) y) {
    const SW(real) c = SW(two_product)(x.hi, y.hi);
    const SV(real) cross = SV(fma)(x.lo, y.hi, SV(fma)(x.hi, y.lo, SV(mul)(x.lo, y.lo)));
    return SW(fast_two_sum)(c.hi, c.lo + cross);
}

/* DWDivDW2, within 15 u^2 + 56 u^3 [JMP, algorithm 17], but with its remainder fused, which does better.
 * Bound:     x / y = q + (x - q y) / y. For X = |x.hi|, x.hi - q y.hi is exact and at most u X. The next two
 *            steps round at most 2 u X and 3 u X. Dividing that by y.hi for y, and rounding, costs 3 u^2 of
 *            the quotient each. In all, within 11.1 u^2.
 * Underflow: eta / |y| + eta more. */
SVNA_INLINE SW(real) SW(quotient)(SW(real) x, SW(real) y) {
    const SV(real) q = SV(div)(x.hi, y.hi);
    const SV(real) rest = SV(fma)(-q, y.lo, SV(fma)(-q, y.hi, x.hi) + x.lo);
    return SW(fast_two_sum)(q, SV(div)(rest, y.hi));
}

/* A power of two whose square lifts x > 0 to where the remainder of its root cannot underflow. */
SVNA_INLINE SV(real) SW(root_lift)(SW(real) x) {
    return x.hi < SVNA_K(SVNA_PICK(0x1p-50, 0x1p-800)) ? SVNA_K(SVNA_PICK(0x1p50, 0x1p200)) : SVNA_K(1);
}

/* SQRTDWtoDW, for a finite x > 0 that has been lifted: within 25/8 u^2 [LLMPR, algorithm 8]. */
SVNA_INLINE SW(real) SW(root)(SW(real) x) {
    const SV(real) s = SV(sqrt)(x.hi);
    return SW(fast_two_sum)(s, SV(div)(x.lo + SV(fma)(-s, s, x.hi), s + s));
}

/* Some real number within err of mid. */
typedef struct SW(ball) {
    SW(real) mid;
    SV(real) err;
} SW(ball);

SVNA_INLINE SW(ball) SW(ball_of)(SW(real) mid, SV(real) err) {
    SW(ball) z = {mid, err};
    return z;
}

/* The result of a kernel that is within units u^2 of its high word, and 8 eta for underflows. */
SVNA_INLINE SW(ball) SW(ball_within)(SW(real) mid, SV(real) units) {
    const SV(real) err = SV(mul_up)(SV(mul)(units, SW(unit_squared)()), SV(abs)(mid.hi));
    return SW(ball_of)(mid, SV(add_up)(err, SV(mul)(8, SW(eta)())));
}

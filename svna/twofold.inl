/* Unevaluated sums of two floats, for kernels that need more than one float's precision on the way.
 *
 * A tail is at most a few u of its head, and is rounded a few times. So, but for overflow and underflow, each
 * operation is within 100 u^2 of its result (of |a| + |b| for a sum), which is below 0.00001 u. After
 * twofold_add and twofold_ordered_sum the head is the whole, rounded to nearest. */

typedef struct SV(twofold) {
    SV(real) head, tail;
} SV(twofold);

SVNA_INLINE SV(twofold) SV(twofold_of)(SV(real) head, SV(real) tail) {
    SV(twofold) z = {head, tail};
    return z;
}

SVNA_INLINE SV(twofold) SV(twofold_number)(SV(real) a) {
    return SV(twofold_of)(a, SVNA_K(0));
}

SVNA_INLINE SV(real) SV(twofold_nearest)(SV(twofold) a) {
    return SV(add)(a.head, a.tail);
}

SVNA_INLINE SV(twofold) SV(twofold_select)(SV(mask) where, SV(twofold) then, SV(twofold) otherwise) {
    return SV(twofold_of)(SV(select)(where, then.head, otherwise.head),
                          SV(select)(where, then.tail, otherwise.tail));
}

/* Exact if a is zero or its exponent is at least b's (Dekker), and otherwise within 2 u |b|. */
SVNA_INLINE SV(twofold) SV(twofold_ordered_sum)(SV(real) a, SV(real) b) {
    SV(real) s = SV(add)(a, b);
    return SV(twofold_of)(s, SV(add)(SV(sub)(a, s), b));
}

/* Exact (Knuth). */
SVNA_INLINE SV(twofold) SV(twofold_sum)(SV(real) a, SV(real) b) {
    SV(real) s = SV(add)(a, b), from_b = SV(sub)(s, a);
    return SV(twofold_of)(s, SV(add)(SV(sub)(a, SV(sub)(s, from_b)), SV(sub)(b, from_b)));
}

/* Exact. */
SVNA_INLINE SV(twofold) SV(twofold_product)(SV(real) a, SV(real) b) {
    SV(real) p = SV(mul)(a, b);
    return SV(twofold_of)(p, SV(fma)(a, b, SV(neg)(p)));
}

SVNA_INLINE SV(twofold) SV(twofold_add)(SV(twofold) a, SV(twofold) b) {
    SV(twofold) s = SV(twofold_sum)(a.head, b.head);
    return SV(twofold_ordered_sum)(s.head, SV(add)(s.tail, SV(add)(a.tail, b.tail)));
}

SVNA_INLINE SV(twofold) SV(twofold_scale)(SV(twofold) a, SV(real) b) {
    SV(twofold) p = SV(twofold_product)(a.head, b);
    return SV(twofold_of)(p.head, SV(fma)(a.tail, b, p.tail));
}

SVNA_INLINE SV(twofold) SV(twofold_mul)(SV(twofold) a, SV(twofold) b) {
    SV(twofold) p = SV(twofold_scale)(a, b.head);
    return SV(twofold_of)(p.head, SV(fma)(a.head, b.tail, p.tail));
}

/* The tail is the remainder a - q b, divided by b. */
SVNA_INLINE SV(twofold) SV(twofold_div)(SV(twofold) a, SV(twofold) b) {
    SV(real) inverse = SV(div)(SVNA_K(1), b.head), q = SV(mul)(a.head, inverse);
    SV(real) rest = SV(add)(SV(fma)(SV(neg)(q), b.head, a.head), SV(fma)(SV(neg)(q), b.tail, a.tail));
    return SV(twofold_of)(q, SV(mul)(rest, inverse));
}

/* One step of Newton's method, for a >= 0. */
SVNA_INLINE SV(twofold) SV(twofold_sqrt)(SV(twofold) a) {
    SV(real) s = SV(sqrt)(a.head), rest = SV(add)(SV(fma)(SV(neg)(s), s, a.head), a.tail);
    return SV(twofold_of)(s, SV(div)(rest, SV(max)(SV(add)(s, s), SV(tiny)())));
}

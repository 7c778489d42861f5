/* Reduction of an angle by multiples of pi/2. */

/* The angle k pi/2 + r, with |r| <= 0.793. `rest` is within 2.15 u |r| of r, so it has r's sign.
 * Only the low two bits of `count` are those of k. */
typedef struct SV(turns) {
    SV(real) rest;
    SV(bits) count;
} SV(turns);

/* A sum modulo 4, in fixed point: digit i is a multiple of q^(i+1), for q = 2^(6-p). Up to 31 words of 2/pi
 * put two terms each into it. A digit's share of a term is at most q^i / 2, and 2 in the first digit, where
 * the sum is folded each time. So each digit stays below 2^6 q^i, and is exact. */
typedef struct SV(turn_sum) {
    SV(real) digit[4];
} SV(turn_sum);

/* t less the nearest multiple of 4, exactly. From 2^(p+1) on, floats are 4 or more apart. */
SVNA_INLINE SV(real) SV(modulo_four)(SV(real) t) {
    const SV(real) coarse = SVNA_K(SVNA_PICK(0x1p25, 0x1p54)), shift = SV(times_sign)(coarse, t);
    return SV(select)(SV(le)(coarse, SV(abs)(t)), SVNA_K(0), SV(sub)(t, SV(sub)(SV(add)(t, shift), shift)));
}

/* Loses only what lies below the last digit: q^4 / 2. */
SVNA_INLINE SV(turn_sum) SV(turn_sum_add)(SV(turn_sum) sum, SV(real) term) {
    SV(real) shift = SV(integer_shift)();
    term = SV(modulo_four)(term);
    SVNA_UNROLL for (int i = 0; i < 4; i++) {
        shift = SV(mul)(shift, SVNA_K(SVNA_PICK(0x1p-18, 0x1p-47)));
        SV(real) share = SV(sub)(SV(add)(term, shift), shift);
        sum.digit[i] = SV(add)(sum.digit[i], share);
        term = SV(sub)(term, share);
    }
    sum.digit[0] = SV(modulo_four)(sum.digit[0]);
    return sum;
}

/* For any x from 1 up in size, after Payne and Hanek: x 2/pi modulo 4, a word of 2/pi at a time.
 *
 * Error:    a product and its fma residual are exact, or so small that the last digit drops them. What is
 *           dropped, with the words left out, is below 0.15 u of any float's remainder. The digits are
 *           summed from the top. Each partial sum is a multiple of the next digit's last place, so its
 *           rounding error is recovered exactly (Dekker); and once one rounds, the later digits are too
 *           small to cancel it. That leaves the last fma, u, and terms in u^2. */
SVNA_RARE SV(turns) SV(turns_of_huge)(SV(real) x) {
    static const SV(scalar) words[] = SVNA_INVERSE_HALF_PI_WORDS;
    SV(turn_sum) sum = {{SVNA_K(0), SVNA_K(0), SVNA_K(0), SVNA_K(0)}};
    SVNA_NO_UNROLL for (unsigned int j = 0; j < (unsigned int)(sizeof words / sizeof *words); j++) {
        SV(real) word = SV(splat)(words[j]), product = SV(mul)(x, word);
        sum = SV(turn_sum_add)(SV(turn_sum_add)(sum, product), SV(fma)(x, word, SV(neg)(product)));
        x = SV(mul)(x, SV(unit)());
    }
    SV(real) shifted = SV(add)(sum.digit[0], SV(integer_shift)());
    SV(real) head = SV(sub)(sum.digit[0], SV(sub)(shifted, SV(integer_shift)())), tail = SVNA_K(0);
    SVNA_UNROLL for (int i = 1; i < 4; i++) {
        SV(real) next = SV(add)(head, sum.digit[i]);
        tail = SV(add)(tail, SV(add)(SV(sub)(head, next), sum.digit[i]));
        head = next;
    }
    tail = SV(fma)(head, SVNA_HALF_PI_MIDDLE, SV(mul)(tail, SVNA_HALF_PI_HEAD));
    SV(turns) t = {SV(fma)(head, SVNA_HALF_PI_HEAD, tail), SV(to_bits)(shifted)};
    return t;
}

/* Up to the limit, after Cody and Waite. An x that is not finite gives a NaN.
 *
 * Error:    taking k head from x is exact: if k is not 0, both are multiples of u and they differ by less
 *           than 1. The other two terms round by u |r| each. The first of these roundings also costs
 *           u |k tail|, which with the rest of pi/2 is below 0.15 u of any float's remainder. */
SVNA_LARGE SV(turns) SV(turns_of)(SV(real) x) {
    SV(real) shifted = SV(fma)(x, SVNA_INVERSE_HALF_PI, SV(integer_shift)());
    SV(real) minus_k = SV(sub)(SV(integer_shift)(), shifted);
    SV(real) r = SV(fma)(minus_k, SVNA_HALF_PI_MIDDLE, SV(fma)(minus_k, SVNA_HALF_PI_HEAD, x));
    SV(turns) t = {SV(fma)(minus_k, SVNA_HALF_PI_TAIL, r), SV(to_bits)(shifted)};
    SV(mask) huge = SV(lt)(SVNA_WAVE_LIMIT, SV(abs)(x));
    if (SV(any)(huge)) {
        SV(turns) exact = SV(turns_of_huge)(x);
        t.rest = SV(select)(huge, exact.rest, t.rest);
        t.count = SV(to_bits)(SV(select)(huge, SV(from_bits)(exact.count), shifted));
    }
    return t;
}

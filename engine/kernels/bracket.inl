/* The search for where f stops being negative on a line, by false position and halving. One end of the
 * bracket is in the solid and the other is not, so it also finds a jump or the edge of f's domain. The caller
 * evaluates f, and so can run many searches side by side. A body over svna's scalar primitives. */

typedef struct SV(bracket) {
    SV(real) lo, hi;     /* lo <= hi */
    SV(real) f_lo, f_hi; /* f there; NaN where it is undefined */
    int tries;
} SV(bracket);

/* The share of the way from one point to another at which the line through f's values there is zero; a half
 * if a value is undefined. Only the magnitudes count, because an end whose sign was settled by other means
 * has a value near 0 of any sign. */
SVNA_INLINE SV(real) SV(crossing)(SV(real) f_from, SV(real) f_to) {
    const SV(real) t = SV(div)(SV(abs)(f_from), SV(add)(SV(abs)(f_from), SV(abs)(f_to)));
    return SV(select)(SV(is_number)(t), t, SVNA_K(0.5));
}

SVNA_INLINE int SV(bracket_is_closed)(const SV(bracket) * b, SV(real) tolerance) {
    return SV(sub)(b->hi, b->lo) <= tolerance;
}

/* Past `patience` tries, every other one halves the bracket. So the search ends however f is scaled. */
SVNA_INLINE int SV(bracket_halves)(const SV(bracket) * b, int patience) {
    return b->tries > patience && b->tries % 2;
}

/* The place to try next. Keeping away from the ends makes the try after a near miss close the bracket. */
SVNA_INLINE SV(real) SV(bracket_next)(const SV(bracket) * b, SV(real) tolerance, int patience) {
    const SV(real) width = SV(sub)(b->hi, b->lo), least = SV(mul)(SVNA_K(0.5), tolerance);
    const SV(real) share = SV(bracket_halves)(b, patience) ? SVNA_K(0.5) : SV(crossing)(b->f_lo, b->f_hi);
    return SV(add)(b->lo, SV(min)(SV(max)(SV(mul)(share, width), least), SV(sub)(width, least)));
}

/* Moves the low end or the high end to t, where the function is f. */
SVNA_INLINE void SV(bracket_move)(SV(bracket) * b, int low, SV(real) t, SV(real) f) {
    b->lo = low ? t : b->lo;
    b->f_lo = low ? f : b->f_lo;
    b->hi = low ? b->hi : t;
    b->f_hi = low ? b->f_hi : f;
    b->tries++;
}

/* The same for a search to many digits, whose low end is in the solid. False position alone gains them
 * slowly, so the value at the end that stays is scaled down (Anderson and Bjorck, 1973). A try that gains
 * little, as at a jump or a pole, uses up the patience, and a halving follows. */
SVNA_INLINE void SV(bracket_close_in)(SV(bracket) * b, SV(real) t, SV(real) f, int patience) {
    const int low = f < 0, halved = SV(bracket_halves)(b, patience);
    const SV(real) gain = SV(sub)(SVNA_K(1), SV(div)(f, low ? b->f_lo : b->f_hi));
    SV(bracket_move)(b, low, t, f);
    SV(real) *other = low ? &b->f_hi : &b->f_lo;
    if (!(gain > SVNA_K(0.25) && SV(is_finite)(*other)))
        b->tries = 2 * patience + 1;
    else if (!halved)
        *other = SV(mul)(*other, gain);
}

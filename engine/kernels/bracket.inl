/* Finds where f stops being negative along a line, by false position and bisection. One end of the bracket is
 * in the solid and the other is not, so the search also finds a jump or the edge of f's domain. The caller
 * evaluates f, so it can run many searches together. This is a body over svna's scalar primitives. */

typedef struct SV(bracket) {
    SV(real) lo, hi;     /* lo <= hi */
    SV(real) f_lo, f_hi; /* The values of f at the ends, or NaN where it is undefined. */
    int tries;
} SV(bracket);

/* Returns the fraction of the way between two points at which the secant is zero, or 1/2 if a value is
 * undefined. It uses only magnitudes, because an end whose sign was decided by other means has a value near 0
 * of either sign. */
SVNA_INLINE SV(real) SV(crossing)(SV(real) f_from, SV(real) f_to) {
    const SV(real) t = SV(div)(SV(abs)(f_from), SV(add)(SV(abs)(f_from), SV(abs)(f_to)));
    return SV(select)(SV(is_number)(t), t, SVNA_K(0.5));
}

SVNA_INLINE int SV(bracket_is_closed)(const SV(bracket) * b, SV(real) tolerance) {
    return SV(sub)(b->hi, b->lo) <= tolerance;
}

/* After `patience` tries, every second try bisects, so the search ends however f is scaled. */
SVNA_INLINE int SV(bracket_halves)(const SV(bracket) * b, int patience) {
    return b->tries > patience && b->tries % 2;
}

/* Returns the next point to try. It avoids the ends, so the try after a near miss closes the bracket. */
SVNA_INLINE SV(real) SV(bracket_next)(const SV(bracket) * b, SV(real) tolerance, int patience) {
    const SV(real) width = SV(sub)(b->hi, b->lo), least = SV(mul)(SVNA_K(0.5), tolerance);
    const SV(real) fraction = SV(bracket_halves)(b, patience) ? SVNA_K(0.5) : SV(crossing)(b->f_lo, b->f_hi);
    return SV(add)(b->lo, SV(min)(SV(max)(SV(mul)(fraction, width), least), SV(sub)(width, least)));
}

/* Moves the low or the high end to t, where the function's value is f. */
SVNA_INLINE void SV(bracket_move)(SV(bracket) * b, int low, SV(real) t, SV(real) f) {
    b->lo = low ? t : b->lo;
    b->f_lo = low ? f : b->f_lo;
    b->hi = low ? b->hi : t;
    b->f_hi = low ? b->f_hi : f;
    b->tries++;
}

/* Like bracket_move, for a search to many digits whose low end is in the solid. False position alone
 * converges slowly, so the value at the unmoved end is scaled down (Anderson and Bjorck, 1973). A try that
 * gains little, as at a jump or a pole, uses up the patience, so that a bisection follows. */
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

/* The circular functions beyond sin and cos, and the special functions: what they share, then each family.
 * Their kernels keep to the rules of elementary.inl. The figures for their polynomials come from
 * scripts/svna_special_coefficients.py. */

#include "svna/special_coefficients.inl"

/* The chord of g, given -concave <= g'' <= convex on t once t is scaled to the given width. Any of the three
 * may fall short by 2^-13 of itself, so plain arithmetic serves to find them. A curvature may lose 16 eta
 * more where the width is below 1000, which the tiny in chord_sag pays for. NaN gives way to the interval. */
SVNA_INLINE SV(af1) SV(af1_curved)(SV(form) x, SV(interval) t, SV(ends) g, SV(real) width, SV(real) convex,
                                   SV(real) concave) {
    const SV(real) margin = SVNA_K(1 + 0x1p-11);
    return SV(af1_chord)(x, t, g, SV(chord_sag)(width, SV(mul)(margin, convex)),
                         SV(chord_sag)(width, SV(mul)(margin, concave)));
}

/* The point of t nearest to `peak`, kept from 0 to `limit`. A function that rises from 0 to its peak and then
 * falls is no larger on the positive part of t than there. */
SVNA_INLINE SV(real) SV(nearest_to_peak)(SV(interval) t, SV(real) peak, SV(real) limit) {
    return SV(min)(SV(max)(SV(min)(SV(max)(peak, t.lo), t.hi), SVNA_K(0)), limit);
}

SVNA_INLINE SV(ends) SV(ends_negated)(SV(ends) g) {
    SV(ends) h = {SV(interval_neg)(g.range), SV(neg)(g.at_lo), SV(neg)(g.at_hi), g.slack};
    return h;
}

#include "svna/half_turns.inl"
#include "svna/tangent.inl"
#include "svna/inverse_trig.inl"
#include "svna/erf.inl"
#include "svna/gamma.inl"

/* What the enclosures of monotone functions share: ends from a kernel's values, and sags from curvatures. */

/* The ends of an increasing function over x. Its kernel gives an infinity where it is unbounded. */
SVNA_INLINE SV(ends) SV(rising_ends)(SV(interval) x, SV(real) at_lo, SV(real) at_hi, SV(scalar_bits) n) {
    SV(interval) range = SV(interval_flagged)(SV(kernel_down)(at_lo, n), SV(kernel_up)(at_hi, n), x.flags);
    return SV(kernel_ends)(range, at_lo, at_hi, n, SV(both)(SV(is_finite)(x.lo), SV(is_finite)(x.hi)));
}

/* Takes back the outward steps of an increasing function at an end where its kernel is exact. */
SVNA_INLINE SV(ends) SV(ends_exact_where)(SV(ends) g, SV(mask) at_lo, SV(mask) at_hi) {
    g.range.lo = SV(select)(at_lo, g.at_lo, g.range.lo), g.range.hi = SV(select)(at_hi, g.at_hi, g.range.hi);
    return g;
}

/* The part of x in [lo, hi], flagged for the rest. Where `open`, lo and hi are outside the domain too. */
SVNA_INLINE SV(interval) SV(interval_within)(SV(interval) x, SV(real) lo, SV(real) hi, int open) {
    SV(mask)
    maybe = open ? SV(either)(SV(le)(x.lo, lo), SV(both)(SV(le)(hi, x.hi), SV(is_finite)(hi)))
                 : SV(either)(SV(lt)(x.lo, lo), SV(lt)(hi, x.hi));
    SV(mask)
    nowhere = open ? SV(either)(SV(le)(x.hi, lo), SV(le)(hi, x.lo))
                   : SV(either)(SV(lt)(x.hi, lo), SV(lt)(hi, x.lo));
    return SV(interval_flagged)(SV(min)(SV(max)(x.lo, lo), hi), SV(min)(SV(max)(x.hi, lo), hi),
                                x.flags | SV(domain_flags)(maybe, nowhere));
}

/* chord_sag for a curvature of size / scale^2, a quotient that may itself be out of range.
 *
 * Given:    width / scale may fall short by 8 u, and size by 12 u and an underflow. size is not negative.
 * Rounding: the ratio is raised by 17 u and rounded twice. The 7 u left over are 14 u of its square, which
 *           pay for size and for adding tiny to it. If the ratio underflows, the sag is below tiny / 2. */
SVNA_INLINE SV(real) SV(scaled_sag)(SV(real) width, SV(real) scale, SV(real) size) {
    SV(real) ratio = SV(abs)(SV(div)(width, scale));
    return SV(chord_sag)(SV(err_charge)(ratio, 17, ratio), SV(add)(size, SV(underflow)()));
}

/* Encloses g(x) for 0 <= g'' <= size / scale^2 on t. */
SVNA_INLINE SV(af1) SV(af1_convex)(SV(form) x, SV(interval) t, SV(ends) g, SV(real) scale, SV(real) size) {
    return SV(af1_chord)(x, t, g, SV(scaled_sag)(SV(err_width)(t), scale, size), SVNA_K(0));
}

/* Encloses g(x) for 0 <= -g'' <= size / scale^2 on t. */
SVNA_INLINE SV(af1) SV(af1_concave)(SV(form) x, SV(interval) t, SV(ends) g, SV(real) scale, SV(real) size) {
    return SV(af1_chord)(x, t, g, SVNA_K(0), SV(scaled_sag)(SV(err_width)(t), scale, size));
}

/* v, or x where that is NaN. */
SVNA_INLINE SV(real) SV(unless_nan)(SV(real) x, SV(real) v) {
    return SV(select)(SV(is_number)(x), v, x);
}

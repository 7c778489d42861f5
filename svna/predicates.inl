/* What an enclosure proves, and intervals as sets. An interval is empty when it is flagged nowhere defined.
 */

SVNA_INLINE SV(mask) SV(interval_is_empty)(SV(interval) x) {
    return SV(flags_have)(x.flags, SVNA_NOWHERE_DEFINED);
}

SVNA_INLINE SV(mask) SV(interval_is_entire)(SV(interval) x) {
    SV(mask) unbounded = SV(invert)(SV(either)(SV(is_finite)(x.lo), SV(is_finite)(x.hi)));
    return SV(both)(unbounded, SV(invert)(SV(interval_is_empty)(x)));
}

/* Its members are real numbers: neither an infinity nor NaN. */
SVNA_INLINE SV(mask) SV(interval_contains)(SV(interval) x, SV(real) a) {
    SV(mask) between = SV(both)(SV(both)(SV(le)(x.lo, a), SV(le)(a, x.hi)), SV(is_finite)(a));
    return SV(both)(between, SV(invert)(SV(interval_is_empty)(x)));
}

/* Whether x is a subset of y. */
SVNA_INLINE SV(mask) SV(interval_subset)(SV(interval) x, SV(interval) y) {
    SV(mask) within = SV(both)(SV(le)(y.lo, x.lo), SV(le)(x.hi, y.hi));
    return SV(either)(SV(interval_is_empty)(x), SV(both)(within, SV(invert)(SV(interval_is_empty)(y))));
}

/* An empty operand adds no points, but leaves the result "maybe undefined". */
SVNA_INLINE SV(interval) SV(interval_hull)(SV(interval) x, SV(interval) y) {
    SV(mask) no_x = SV(interval_is_empty)(x), no_y = SV(interval_is_empty)(y);
    SV(real) lo = SV(select)(no_x, y.lo, SV(select)(no_y, x.lo, SV(min)(x.lo, y.lo)));
    SV(real) hi = SV(select)(no_x, y.hi, SV(select)(no_y, x.hi, SV(max)(x.hi, y.hi)));
    SV(flags) either = (x.flags | y.flags) & SV(flags_splat)(SVNA_MAYBE_UNDEFINED | SVNA_MAYBE_JUMPS);
    return SV(interval_flagged)(lo, hi, either | (x.flags & y.flags));
}

SVNA_INLINE SV(interval) SV(interval_intersect)(SV(interval) x, SV(interval) y) {
    SV(mask) apart = SV(either)(SV(lt)(x.hi, y.lo), SV(lt)(y.hi, x.lo));
    x.flags = x.flags | y.flags | SV(domain_flags)(apart, apart);
    return SV(interval_narrow)(x, y.lo, y.hi);
}

/* ---- Comparisons. "Certainly" means defined, and so ordered, at every point. ---- */

SVNA_INLINE SV(mask) SV(where_defined)(SV(mask) holds, SV(flags) flags) {
    return SV(both)(holds, SV(invert)(SV(flags_have)(flags, SVNA_MAYBE_UNDEFINED)));
}

SVNA_INLINE SV(mask) SV(interval_certainly_lt)(SV(interval) x, SV(interval) y) {
    return SV(where_defined)(SV(lt)(x.hi, y.lo), x.flags | y.flags);
}

SVNA_INLINE SV(mask) SV(interval_certainly_le)(SV(interval) x, SV(interval) y) {
    return SV(where_defined)(SV(le)(x.hi, y.lo), x.flags | y.flags);
}

SVNA_INLINE SV(mask) SV(interval_certainly_gt)(SV(interval) x, SV(interval) y) {
    return SV(interval_certainly_lt)(y, x);
}

SVNA_INLINE SV(mask) SV(interval_certainly_ge)(SV(interval) x, SV(interval) y) {
    return SV(interval_certainly_le)(y, x);
}

SVNA_INLINE SV(mask) SV(interval_possibly_zero)(SV(interval) x) {
    return SV(interval_contains)(x, SVNA_K(0));
}

/* 1 if certainly positive, -1 if certainly negative, and 0 if neither is proven. */
SVNA_INLINE SV(real) SV(interval_known_sign)(SV(interval) x) {
    SV(real) negative = SV(select)(SV(interval_is_inside)(x), SVNA_K(-1), SVNA_K(0));
    return SV(select)(SV(interval_is_inside)(SV(interval_neg)(x)), SVNA_K(1), negative);
}

/* ---- The same of forms, whose comparisons use the operands' correlation. ---- */

SVNA_INLINE SV(interval) SV(af1_interval)(SV(af1) x) {
    return SV(af1_range)(x);
}

/* A bound on the distance from the form's centre; infinite after an overflow. */
SVNA_INLINE SV(real) SV(af1_radius)(SV(af1) x) {
    SV(real) radius = SV(min)(SV(form_radius)(x.form), SV(infinity)());
    return SV(select)(SV(is_finite)(x.form.centre), radius, SV(infinity)());
}

SVNA_INLINE SV(mask) SV(af1_is_entire)(SV(af1) x) {
    return SV(interval_is_entire)(SV(af1_range)(x));
}

SVNA_INLINE SV(mask) SV(af1_certainly_lt)(SV(af1) x, SV(af1) y) {
    return SV(interval_is_inside)(SV(difference_range)(x.form, SV(af1_range)(x), y.form, SV(af1_range)(y)));
}

SVNA_INLINE SV(mask) SV(af1_certainly_le)(SV(af1) x, SV(af1) y) {
    SV(interval) d = SV(difference_range)(x.form, SV(af1_range)(x), y.form, SV(af1_range)(y));
    return SV(where_defined)(SV(le)(d.hi, SVNA_K(0)), d.flags);
}

SVNA_INLINE SV(mask) SV(af1_certainly_gt)(SV(af1) x, SV(af1) y) {
    return SV(af1_certainly_lt)(y, x);
}

SVNA_INLINE SV(mask) SV(af1_certainly_ge)(SV(af1) x, SV(af1) y) {
    return SV(af1_certainly_le)(y, x);
}

SVNA_INLINE SV(mask) SV(af1_possibly_zero)(SV(af1) x) {
    return SV(interval_possibly_zero)(SV(af1_range)(x));
}

SVNA_INLINE SV(real) SV(af1_known_sign)(SV(af1) x) {
    return SV(interval_known_sign)(SV(af1_range)(x));
}

/* Converts segments to the operands of a tape, and the tape's result to an affine bound. This is a body over
 * svna's primitives. Include lattice.inl first. */

typedef SVNA_PICK(zs_segment32, zs_segment64) SV(segment);
typedef SVNA_PICK(zs_affine_bound32, zs_affine_bound64) SV(affine_bound);

/* Returns one coordinate along a segment. All three coordinates share symbol 0. A flush in the ray's step is
 * multiplied by a time below 1 / u, so with SVNA_FLUSHING the slack grows by that much. */
ZS_INLINE SV(af1)
    SV(segment_operand)(const SV(axis) * axis, SV(real) centre, SV(real) radius, SV(real) slack) {
    if (SVNA_FLUSHING) slack = SV(add)(slack, SV(mul)(SV(underflow)(), SVNA_K(SVNA_PICK(0x1p24, 0x1p53))));
    return SV(af1_of)(SV(form_line)(0, centre, radius, slack),
                      SV(span)(axis, centre, SV(add_up)(SV(abs)(radius), slack)));
}

/* KIND_affine returns f's form in the `kept` symbols, with the others folded into the error term. With
 * SVNA_FLUSHING, folding also leaves enough in that term to pay for the flushes of whoever reads the form. */

ZS_INLINE SV(form) SV(form_affine)(SV(form) f, unsigned kept) {
    return SVNA_FLUSHING || f.symbols & ~kept ? SV(form_fold)(f, ~kept) : f;
}

ZS_INLINE SV(form) SV(af1_affine)(SV(af1) f, unsigned kept) {
    return SV(form_affine)(f.form, kept);
}

ZS_INLINE SV(form) SV(interval_affine)(SV(interval) f, unsigned kept) {
    (void)f;
    (void)kept;
    return SV(form_ball)(SVNA_K(0), SV(infinity)());
}

ZS_INLINE SV(flags)
    SV(facts_from)(SV(mask) negative, SV(mask) positive, SV(mask) not_negative, SV(flags) flags) {
    return SV(flags_where)(negative, ZS_NO_ZERO | ZS_NEGATIVE) |
           SV(flags_where)(positive, ZS_NO_ZERO | ZS_NEVER_NEGATIVE) |
           SV(flags_where)(not_negative, ZS_NEVER_NEGATIVE) |
           SV(flags_where)(SV(invert)(SV(flags_have)(flags, SVNA_MAYBE_UNDEFINED)), ZS_DEFINED) |
           SV(flags_where)(SV(invert)(SV(flags_have)(flags, SVNA_MAYBE_JUMPS)), ZS_CONTINUOUS);
}

ZS_INLINE SV(flags) SV(form_facts)(SV(form) f) {
    const SV(mask) positive = SV(form_is_outside)(f);
    return SV(facts_from)(SV(form_is_inside)(f), positive, positive, SV(flags_splat)(0));
}

ZS_INLINE SV(flags) SV(interval_facts)(SV(interval) f) {
    return SV(facts_from)(SV(lt)(f.hi, SVNA_K(0)), SV(interval_is_outside)(f), SV(le)(SVNA_K(0), f.lo),
                          f.flags);
}

ZS_INLINE SV(flags) SV(af1_facts)(SV(af1) f) {
    return SV(facts_from)(SV(either)(SV(lt)(f.bounds.hi, SVNA_K(0)), SV(form_is_inside)(f.form)),
                          SV(af1_is_outside)(f), SV(le)(SVNA_K(0), f.bounds.lo), f.bounds.flags);
}

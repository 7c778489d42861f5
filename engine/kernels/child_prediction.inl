/* Predicts the verdicts on a parent's children from its own enclosure. This is a body over svna's primitives.
 *
 * On small cells an affine form is close to f, so it decides most children: it proves them free of zeros, or
 * shows that f takes both signs in them. Only the remaining children are worth a run of a long tape. */

/* Returns the coordinate over the whole parent at that offset. A position's error bound covers a radius of
 * one half cell, so twice that bound covers the parent's radius. */
ZS_INLINE SV(af1) SV(parent_operand)(const SV(axis) * axis, int symbol, SV(real) parent) {
    const SV(real) radius = SV(splat)(2 * axis->half);
    const SV(form) p = SV(position)(axis, parent);
    const SV(real) err = SV(add)(p.err, p.err);
    return SV(af1_of)(SV(form_line)(symbol, p.centre, radius, err),
                      SV(span)(axis, p.centre, SV(add_up)(radius, err)));
}

/* Returns ZS_INSIDE, ZS_OUTSIDE and ZS_CROSSED bits, each shifted left by the number of its child. */
ZS_INLINE SV(flags) SV(interval_predict_children)(SV(interval) f, int dimension) {
    const unsigned all = (1u << (1 << dimension)) - 1;
    return SV(flags_where)(SV(interval_is_inside)(f), all * ZS_INSIDE) |
           SV(flags_where)(SV(interval_is_outside)(f), all * ZS_OUTSIDE);
}

/* Given:    on a child, the symbol of each axis is within 1/2 of 1/2 or of -1/2.
 * Bound:    f is within linear + err of c = centre + the sum of +-slope / 2, where `linear` is half the sum
 *           of the axes' |slope|, and `err` is the error term plus the other symbols.
 * Rounding: c is rounded three times, each by at most u (|centre| + spread); a fourth unit covers their
 *           growth, and tiny their underflows and that of halving. If that sum overflows, nothing is proven.
 *           ZS_CROSSED need not be exact, since it only keeps the child active. */
ZS_INLINE SV(flags) SV(af1_predict_children)(SV(af1) f, int dimension) {
    const SV(form) form = f.form;
    SV(real) linear = SVNA_K(0), err = SV(err_add)(form.err, SV(tiny)());
    SVNA_UNROLL for (int k = 0; k < SVNA_SYMBOLS; k++) {
        if (k < dimension)
            linear = SV(err_fma)(SVNA_K(0.5), SV(abs)(form.slope[k]), linear);
        else
            err = SV(err_add)(err, SV(abs)(form.slope[k]));
    }
    const SV(real) size = SV(err_add)(SV(form_spread)(form), SV(abs)(form.centre));
    err = SV(err_charge)(err, 4, size);
    const SV(real) radius = SV(err_close)(SV(err_add)(linear, err));
    const SV(mask) defined = SV(invert)(SV(flags_have)(f.bounds.flags, SVNA_MAYBE_UNDEFINED));
    SV(flags) verdicts = SV(interval_predict_children)(f.bounds, dimension);
    for (int child = 0; child < 1 << dimension; child++) {
        SV(real) c = form.centre;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            if (k < dimension) c = SV(loose_fma)(SVNA_K(child >> k & 1 ? 0.5 : -0.5), form.slope[k], c);
        }
        verdicts |= SV(flags_where)(SV(both)(defined, SV(lt)(radius, SV(neg)(c))), ZS_INSIDE << child);
        verdicts |= SV(flags_where)(SV(lt)(radius, c), ZS_OUTSIDE << child);
        verdicts |=
            SV(flags_where)(SV(both)(defined, SV(lt)(SV(add)(SV(abs)(c), err), linear)), ZS_CROSSED << child);
    }
    return verdicts;
}

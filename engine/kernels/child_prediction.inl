/* What the enclosure on a parent says of its children. A body over svna's primitives.
 *
 * On small cells a form is close to f, so it settles most children: they are proven empty, or f has both
 * signs in them and no enclosure could discard them. Only the rest are worth a run of a long tape. */

/* The coordinate over the whole parent at that offset. A position's error covers that of one half cell in the
 * radius, so twice it covers two. */
ZS_INLINE SV(af1) SV(parent_operand)(const SV(axis) * axis, int symbol, SV(real) parent) {
    const SV(real) radius = SV(splat)(2 * axis->half);
    const SV(form) p = SV(position)(axis, parent);
    const SV(real) err = SV(add)(p.err, p.err);
    return SV(af1_of)(SV(form_line)(symbol, p.centre, radius, err),
                      SV(span)(axis, p.centre, SV(add_up)(radius, err)));
}

/* The verdicts on the children, as ZS_INSIDE, ZS_OUTSIDE and ZS_CROSSED shifted by their numbers. */
ZS_INLINE SV(flags) SV(interval_foresee)(SV(interval) f, int dimension) {
    const unsigned all = (1u << (1 << dimension)) - 1;
    return SV(flags_where)(SV(interval_is_inside)(f), all * ZS_INSIDE) |
           SV(flags_where)(SV(interval_is_outside)(f), all * ZS_OUTSIDE);
}

/* Given:    on a child, the symbol of each axis is within 1/2 of 1/2 or of -1/2.
 * Bound:    f is within tilt + doubt of c = centre + the sum of +-slope / 2, where tilt is half the sum of
 *           the axes' |slope|, and doubt is the error term with the other symbols.
 * Rounding: c is rounded three times, each by at most u (|centre| + spread); a fourth unit covers their
 *           growth, and tiny their underflows and that of halving. If that sum overflows, nothing is
 *           proven. That a child is crossed need not be exact, since it only keeps the child. */
ZS_INLINE SV(flags) SV(af1_foresee)(SV(af1) f, int dimension) {
    const SV(form) form = f.form;
    SV(real) tilt = SVNA_K(0), doubt = SV(err_add)(form.err, SV(tiny)());
    SVNA_UNROLL for (int k = 0; k < SVNA_SYMBOLS; k++) {
        if (k < dimension)
            tilt = SV(err_fma)(SVNA_K(0.5), SV(abs)(form.slope[k]), tilt);
        else
            doubt = SV(err_add)(doubt, SV(abs)(form.slope[k]));
    }
    const SV(real) size = SV(err_add)(SV(form_spread)(form), SV(abs)(form.centre));
    doubt = SV(err_charge)(doubt, 4, size);
    const SV(real) radius = SV(err_close)(SV(err_add)(tilt, doubt));
    const SV(mask) defined = SV(invert)(SV(flags_have)(f.bounds.flags, SVNA_MAYBE_UNDEFINED));
    SV(flags) verdicts = SV(interval_foresee)(f.bounds, dimension);
    for (int child = 0; child < 1 << dimension; child++) {
        SV(real) c = form.centre;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            if (k < dimension) c = SV(fma)(SVNA_K(child >> k & 1 ? 0.5 : -0.5), form.slope[k], c);
        }
        verdicts |= SV(flags_where)(SV(both)(defined, SV(lt)(radius, SV(neg)(c))), ZS_INSIDE << child);
        verdicts |= SV(flags_where)(SV(lt)(radius, c), ZS_OUTSIDE << child);
        verdicts |=
            SV(flags_where)(SV(both)(defined, SV(lt)(SV(add)(SV(abs)(c), doubt), tilt)), ZS_CROSSED << child);
    }
    return verdicts;
}

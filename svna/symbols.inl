/* What turns AF1 into AA where the whole expression is known: giving an error term a symbol, and taking it
 * back. Both keep the enclosure valid for the same function. */

/* The error of x becomes a symbol that nothing else in use has. It stands for (v - the affine part) / err. */
SVNA_INLINE SV(form) SV(form_name_error)(SV(form) x, int symbol) {
    SVNA_UNROLL for (int k = 0; k < SVNA_SYMBOLS; k++) if (k == symbol) x.slope[k] = x.err;
    x.symbols |= 1u << symbol;
    x.err = SVNA_K(0);
    return x;
}

SVNA_INLINE SV(form) SV(form_fold)(SV(form) x, unsigned int symbols) {
    SV(form) part = x;
    part.symbols &= symbols;
    x.err = SV(form_radius)(part);
    x.symbols &= ~symbols;
    SVNA_UNROLL for (int k = 0; k < SVNA_SYMBOLS; k++) if (symbols >> k & 1) x.slope[k] = SVNA_K(0);
    return x;
}

/* z is min(a, b) or max(a, b), and `other` is the other one, so a + b - other encloses z too. That form
 * shares other's symbols; it is taken where its error term is the smaller. */
SVNA_INLINE SV(form) SV(form_from_other_extremum)(SV(form) z, SV(form) a, SV(form) b, SV(form) other) {
    SV(form) rest = SV(form_sub)(SV(form_add)(a, b), other);
    return SV(form_select)(SV(lt)(rest.err, z.err), rest, z);
}

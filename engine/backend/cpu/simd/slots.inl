/* Moves numbers between slots and registers. It copies field by field, because compilers copy a large struct
 * through memory in pieces of the wrong width. Slopes of absent noise symbols are not stored. */

SVNA_INLINE SV(form) SV(form_load)(const SV(form) * from, unsigned symbols) {
    SV(form) x = SV(form_ball)(from->centre, from->err);
    x.symbols = symbols;
    SVNA_UNROLL for (int k = 0; k < SVNA_SYMBOLS; k++) if (symbols >> k & 1) x.slope[k] = from->slope[k];
    return x;
}

SVNA_INLINE void SV(form_store_numbers)(SV(form) * to, SV(form) x) {
    to->centre = x.centre;
    to->err = x.err;
    SVNA_UNROLL for (int k = 0; k < SVNA_SYMBOLS; k++) if (x.symbols >> k & 1) to->slope[k] = x.slope[k];
}

SVNA_INLINE void SV(form_store)(SV(form) * to, SV(form) x) {
    SV(form_store_numbers)(to, x);
    to->symbols = x.symbols;
}

SVNA_INLINE SV(interval) SV(interval_load)(const SV(interval) * from, ZS_UNUSED unsigned symbols) {
    return SV(interval_flagged)(from->lo, from->hi, from->flags);
}

SVNA_INLINE void SV(interval_store)(SV(interval) * to, SV(interval) x) {
    to->lo = x.lo;
    to->hi = x.hi;
    to->flags = x.flags;
}

SVNA_INLINE SV(af1) SV(af1_load)(const SV(af1) * from, unsigned symbols) {
    return SV(af1_of)(SV(form_load)(&from->form, symbols), SV(interval_load)(&from->bounds, 0));
}

SVNA_INLINE void SV(af1_store)(SV(af1) * to, SV(af1) x) {
    SV(form_store)(&to->form, x.form);
    SV(interval_store)(&to->bounds, x.bounds);
}

SVNA_INLINE SV(value) SV(value_load)(const SV(value) * from, ZS_UNUSED unsigned symbols) {
    return *from;
}

SVNA_INLINE void SV(value_store)(SV(value) * to, SV(value) x) {
    *to = x;
}

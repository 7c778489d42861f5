/* Answers ASK_AF1 with AA forms. Symbols from MOST_SYMBOLS on are new, and count as part of the error term.
 */

SVNA_RARE SV(aa) SV(load_aa)(const enclosure *e, svna_counter *counter) {
    SV(aligned) t;
    SV(wide_af1)
    x = {SV(wide_form_ball)(SVNA_K(e->centre), SVNA_K(e->err)),
         SV(wide_interval_flagged)(SVNA_K(e->lo), SVNA_K(e->hi), e->flags)};
    x.form.symbols = e->symbols, t.counter = counter;
    for (int k = 0; k < SVNA_SYMBOLS; k++)
        x.form.slope[k] = SVNA_K(e->slope[k]), t.symbol[k] = (unsigned int)k;
    return SV(aa_gather)(&t, x, 1);
}

#define TRY_AA(CODE, name, SHAPE, ...)                                                                       \
    case OP_##name: z = SVNA_CALL_##SHAPE(SV(aa_##name), x, y, w, q->n); break;

SVNA_RARE void SV(answer)(const question *q, answer *a) {
    svna_counter counter = {MOST_SYMBOLS};
    const SV(aa) x = SV(load_aa)(&q->x, &counter), y = SV(load_aa)(&q->y, &counter),
                 w = SV(load_aa)(&q->w, &counter);
    SV(aa) z = SV(aa_constant)(x.bounds);
    if (q->kind == ASK_VARIABLE) {
        counter.next = (unsigned int)q->n;
        z = SV(aa_variable)(&counter, x.bounds);
        /* As af1 has it: the symbol is there even if its slope is zero or infinite. */
        a->z.symbols = 1u << q->n, a->z.slope[q->n] = z.err;
    }
    switch (q->kind == ASK_AF1 ? q->op : OP_COUNT) {
        SVNA_OPS(TRY_AA)
    case OP_COUNT: break;
    }

    const SV(interval) range = SV(aa_range)(z);
    a->range_lo = range.lo, a->range_hi = range.hi;
    a->inside = SV(aa_is_inside)(z), a->outside = SV(aa_is_outside)(z);
    for (int k = 0; k < z.count; k++) {
        if (z.symbol[k] >= MOST_SYMBOLS) {
            z.err = SV(add_up)(z.err, SV(abs)(z.coefficient[k]));
        } else {
            a->z.symbols |= 1u << z.symbol[k], a->z.slope[z.symbol[k]] = z.coefficient[k];
        }
    }
    a->z.lo = z.bounds.lo, a->z.hi = z.bounds.hi, a->z.flags = z.bounds.flags;
    a->z.centre = z.centre, a->z.err = z.err;
}

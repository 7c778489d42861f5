/* Answers a question in the precision of SW. */

SVNA_INLINE SW(real) SW(test_in)(pair x) {
    return SW(words)((SV(real))x.hi, (SV(real))x.lo);
}

SVNA_INLINE pair SW(test_out)(SW(real) x) {
    const pair z = {x.hi, x.lo};
    return z;
}

SVNA_INLINE span SW(test_span)(SW(interval) x) {
    const span z = {SW(test_out)(x.lo), SW(test_out)(x.hi), x.flags};
    return z;
}

SVNA_RARE void SW(test_answer)(const question *q, answer *a) {
    SW(af1) x[3];
    for (int i = 0; i < 3; i++) {
        const affine *in = &q->x[i];
        x[i].form = SW(form_ball)(SW(ball_of)(SW(test_in)(in->centre), (SV(real))in->err));
        for (int k = 0; k < 3; k++) {
            x[i].form.slope[k] = SW(test_in)(in->slope[k]);
            x[i].form.symbols |= (unsigned)(in->slope[k].hi != 0) << k;
        }
        x[i].bounds = SW(interval_flagged)(SW(test_in)(in->bounds.lo), SW(test_in)(in->bounds.hi),
                                           (unsigned)in->bounds.flags);
    }
    SW(real) value = x[0].form.centre;
    SW(interval) interval = x[0].bounds;
    SW(af1) z = x[0];
    switch (q->op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code:                                                                                       \
        value = SVNA_CALL_##shape(SW(value_##name), value, x[1].form.centre, x[2].form.centre, q->n);        \
        interval = SVNA_CALL_##shape(SW(interval_##name), interval, x[1].bounds, x[2].bounds, q->n);         \
        z = SVNA_CALL_##shape(SW(af1_##name), z, x[1], x[2], q->n);                                          \
        break;
        SVNA_OPS(CASE)
#undef CASE
    default: break;
    }
    a->value = SW(test_out)(value), a->interval = SW(test_span)(interval);
    a->af1.centre = SW(test_out)(z.form.centre), a->af1.err = z.form.err;
    for (int k = 0; k < 3; k++) a->af1.slope[k] = SW(test_out)(z.form.slope[k]);
    a->af1.bounds = SW(test_span)(SW(af1_range)(z));
}

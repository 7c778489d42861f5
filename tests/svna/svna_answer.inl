/* Answers a question in one number type. The includer defines ANSWER_LANE to read one lane of a value. */

SVNA_INLINE SV(af1) SV(load)(const enclosure *e, int is_input) {
    SV(form) form = SV(form_ball)(SVNA_K(e->centre), SVNA_K(e->err));
    form.symbols = e->symbols;
    for (int k = 0; k < SVNA_SYMBOLS; k++) form.slope[k] = SVNA_K(e->slope[k]);
    const SV(interval) bounds = SV(interval_flagged)(SVNA_K(e->lo), SVNA_K(e->hi), SV(flags_splat)(e->flags));
    return SV(af1_of)(form, is_input ? bounds : SV(interval_normal)(bounds));
}

SVNA_INLINE SV(interval) SV(rounded)(operation op, SV(real) a, SV(real) b) {
    if (op == OP_add) return SV(interval_of)(SV(add_down)(a, b), SV(add_up)(a, b));
    if (op == OP_sub) return SV(interval_of)(SV(sub_down)(a, b), SV(sub_up)(a, b));
    if (op == OP_mul) return SV(interval_of)(SV(mul_down)(a, b), SV(mul_up)(a, b));
    if (op == OP_div) return SV(interval_of)(SV(div_down)(a, b), SV(div_up)(a, b));
    return SV(interval_of)(SV(sqrt_down)(a), SV(sqrt_up)(a));
}

/* A function for each operation, since compilers are slow on one that holds them all. */
#define ANSWER_OPERATION(CODE, name, SHAPE, ...)                                                             \
    SVNA_RARE void SV(answer_##name)(const question *q, const SV(af1) * x, SV(af1) * z) {                    \
        if (q->kind == ASK_AF1) *z = SVNA_CALL_##SHAPE(SV(af1_##name), x[0], x[1], x[2], q->n);              \
        if (q->kind == ASK_INTERVAL)                                                                         \
            z->bounds = SVNA_CALL_##SHAPE(SV(interval_##name), x[0].bounds, x[1].bounds, x[2].bounds, q->n); \
        if (q->kind == ASK_VALUE)                                                                            \
            z->bounds.lo =                                                                                   \
                SVNA_CALL_##SHAPE(SV(value_##name), x[0].bounds.lo, x[1].bounds.lo, x[2].bounds.lo, q->n);   \
    }
SVNA_OPS(ANSWER_OPERATION)

#define TRY(CODE, name, SHAPE, ...)                                                                          \
    if (q->op == OP_##name) SV(answer_##name)(q, operands, &z);
#define TRY_FORM(CODE, name, SHAPE, ...)                                                                     \
    if (q->op == OP_##name)                                                                                  \
        z.form = SVNA_CALL_##SHAPE(SV(form_##name), x.form, y.form, operands[2].form, q->n);

SVNA_RARE void SV(answer)(const question *q, answer *a) {
    const int is_input = q->kind == ASK_VALUE || q->kind == ASK_CONSTANT || q->kind == ASK_VARIABLE;
    const SV(af1) x = SV(load)(&q->x, is_input), y = SV(load)(&q->y, is_input);
    const SV(af1) operands[] = {x, y, SV(load)(&q->w, is_input)};
    SV(af1) z = SV(af1_number)(SVNA_K(0));
    switch (q->kind) {
    case ASK_INTERVAL:
    case ASK_AF1:
    case ASK_VALUE: SVNA_OPS(TRY) break;
    case ASK_FORM: SVNA_POLYNOMIAL_OPS(TRY_FORM) break;
    case ASK_ROUNDED: z.bounds = SV(rounded)(q->op, x.bounds.lo, y.bounds.lo); break;
    case ASK_CONSTANT: z = SV(af1_constant)(x.bounds); break;
    case ASK_VARIABLE: z = SV(af1_variable)(q->n, x.bounds); break;
    }

    /* Values and rounded results may be NaN, and are no interval to take a range of. */
    const int encloses = q->kind != ASK_VALUE && q->kind != ASK_ROUNDED;
    SV(interval) range = encloses ? SV(af1_range)(z) : z.bounds;
    SV(mask) inside = SV(af1_is_inside)(z), outside = SV(af1_is_outside)(z);
    if (q->kind == ASK_INTERVAL) {
        range = z.bounds;
        inside = SV(interval_is_inside)(range), outside = SV(interval_is_outside)(range);
    } else if (q->kind == ASK_FORM) {
        range = z.bounds = SV(form_range)(z.form);
        inside = SV(form_is_inside)(z.form), outside = SV(form_is_outside)(z.form);
    }

    a->z.lo = ANSWER_LANE(z.bounds.lo), a->z.hi = ANSWER_LANE(z.bounds.hi);
    a->z.centre = ANSWER_LANE(z.form.centre), a->z.err = ANSWER_LANE(z.form.err);
    for (int k = 0; k < SVNA_SYMBOLS; k++) a->z.slope[k] = ANSWER_LANE(z.form.slope[k]);
    a->z.flags = (unsigned int)ANSWER_LANE(z.bounds.flags), a->z.symbols = z.form.symbols;
    a->range_lo = ANSWER_LANE(range.lo), a->range_hi = ANSWER_LANE(range.hi);
    a->inside = ANSWER_LANE(inside) != 0, a->outside = ANSWER_LANE(outside) != 0;
}

/* Answers a question in one number type. The includer defines ANSWER_LANE to read one lane of a value. */

SVNA_INLINE SV(af1) SV(load)(const enclosure *e) {
    SV(form) form = SV(form_ball)(SVNA_K(e->centre), SVNA_K(e->err));
    form.symbols = e->symbols;
    for (int k = 0; k < SVNA_SYMBOLS; k++) form.slope[k] = SVNA_K(e->slope[k]);
    return SV(af1_of)(form, SV(interval_flagged)(SVNA_K(e->lo), SVNA_K(e->hi), SV(flags_splat)(e->flags)));
}

SVNA_INLINE SV(interval) SV(rounded)(operation op, SV(real) a, SV(real) b) {
    if (op == OP_add) return SV(interval_of)(SV(add_down)(a, b), SV(add_up)(a, b));
    if (op == OP_sub) return SV(interval_of)(SV(sub_down)(a, b), SV(sub_up)(a, b));
    if (op == OP_mul) return SV(interval_of)(SV(mul_down)(a, b), SV(mul_up)(a, b));
    if (op == OP_div) return SV(interval_of)(SV(div_down)(a, b), SV(div_up)(a, b));
    return SV(interval_of)(SV(sqrt_down)(a), SV(sqrt_up)(a));
}

#define CALL_ONE(function, part) function(x part)
#define CALL_TWO(function, part) function(x part, y part)
#define CALL_INTEGER(function, part) function(x part, q->n)
#define TRY(name, operands, prefix, part)                                                                    \
    if (q->op == OP_##name) z part = CALL_##operands(SV(prefix##name), part);
#define TRY_INTERVAL(name, operands) TRY(name, operands, interval_, .bounds)
#define TRY_FORM(name, operands) TRY(name, operands, form_, .form)
#define TRY_AF1(name, operands) TRY(name, operands, af1_, )
#define TRY_VALUE(name, operands) TRY(name, operands, value_, .bounds.lo)

SVNA_RARE void SV(answer)(const question *q, answer *a) {
    const SV(af1) x = SV(load)(&q->x), y = SV(load)(&q->y);
    SV(af1) z = SV(af1_number)(SVNA_K(0));
    switch (q->kind) {
    case ASK_INTERVAL: ALL_OPS(TRY_INTERVAL) break;
    case ASK_FORM: POLYNOMIAL_OPS(TRY_FORM) break;
    case ASK_AF1: ALL_OPS(TRY_AF1) break;
    case ASK_VALUE: ALL_OPS(TRY_VALUE) break;
    case ASK_ROUNDED: z.bounds = SV(rounded)(q->op, x.bounds.lo, y.bounds.lo); break;
    case ASK_CONSTANT: z = SV(af1_constant)(x.bounds); break;
    case ASK_VARIABLE: z = SV(af1_variable)(q->n, x.bounds); break;
    }

    SV(interval) range = SV(af1_range)(z);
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

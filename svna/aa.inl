/* AA forms, for aa.h. Unlike the other bodies this one is for scalars alone, and SVNA_SYMBOLS is the number
 * of slopes in a wide af1.
 *
 * A form encloses a function v of the symbols e_s in [-1, 1] when
 *     |v - centre - sum over k < count of coefficient[k] e_symbol[k]| <= err.
 * An operation aligns its operands as wide af1s, calls af1's formula, and gathers the result. */

typedef struct SV(aa) {
    SV(real) centre, err;                   /* the centre is finite; err is infinite for "anything" */
    SV(real) coefficient[SVNA_AA_CAPACITY]; /* finite and not zero */
    unsigned int symbol[SVNA_AA_CAPACITY];  /* rising */
    int count;
    SV(interval) bounds;
    svna_counter *counter; /* where its symbols came from; null for a constant */
} SV(aa);

/* Operands over one list of symbols: slope k of each stands for symbol[k]. */
typedef struct SV(aligned) {
    SV(wide_af1) x[3];
    unsigned int symbol[SVNA_SYMBOLS];
    svna_counter *counter;
} SV(aligned);

/* Any function with values in x. */
SVNA_INLINE SV(aa) SV(aa_constant)(SV(interval) x) {
    const SV(form) ball = SV(form_constant)(x);
    SV(aa) z = {ball.centre, ball.err, {0}, {0}, 0, x, 0};
    return z;
}

/* a must be finite. */
SVNA_INLINE SV(aa) SV(aa_number)(SV(real) a) {
    SV(aa) z = {a, 0, {0}, {0}, 0, SV(interval_of)(a, a), 0};
    return z;
}

/* Moves the term of least size into the error term, unless it is larger than `limit`. */
SVNA_RARE void SV(aa_fold_least)(SV(real) * coefficient, unsigned int *symbol, int *count, SV(real) * err,
                                 SV(real) limit) {
    int least = 0;
    for (int k = 1; k < *count; k++)
        if (SV(abs)(coefficient[k]) < SV(abs)(coefficient[least])) least = k;
    if (SV(abs)(coefficient[least]) > limit) return;
    *err = SV(add_up)(*err, SV(abs)(coefficient[least]));
    --*count;
    for (int k = least; k < *count; k++) coefficient[k] = coefficient[k + 1], symbol[k] = symbol[k + 1];
}

/* Gives the whole error term a new symbol, which stands for (v - the affine part) / err. That is sound only
 * because no other form holds the symbol yet. A full form makes room only at the cost of a smaller term. */
SVNA_RARE void SV(aa_name_error)(SV(aa) * z) {
    if (!z->counter || z->counter->next == SVNA_NO_SYMBOL || z->err == 0) return;
    if (z->count == SVNA_AA_CAPACITY)
        SV(aa_fold_least)(z->coefficient, z->symbol, &z->count, &z->err, z->err);
    if (z->count == SVNA_AA_CAPACITY || !SV(is_finite)(z->err)) return;
    z->coefficient[z->count] = z->err, z->symbol[z->count] = z->counter->next++;
    z->count++, z->err = 0;
}

/* The input that ranges over x, with a new symbol. */
SVNA_INLINE SV(aa) SV(aa_variable)(svna_counter *counter, SV(interval) x) {
    SV(aa) z = SV(aa_constant)(x);
    z.counter = counter;
    SV(aa_name_error)(&z);
    return z;
}

/* Merges the symbols of up to three operands; the others are null. A term that finds no slope goes into its
 * operand's error term. So do the terms from a second counter, whose numbers mean other symbols. */
SVNA_RARE void SV(aa_align)(SV(aligned) * to, const SV(aa) * a, const SV(aa) * b, const SV(aa) * c) {
    const SV(aa) *const from[3] = {a, b, c};
    const int operands = c ? 3 : b ? 2 : 1;
    int taken[3] = {0, 0, 0};
    to->counter = 0;
    for (int i = 0; i < operands; i++) {
        const SV(aa) *x = from[i];
        if (!to->counter) to->counter = x->counter;
        to->x[i].form = SV(wide_form_ball)(x->centre, x->err);
        to->x[i].bounds = SV(wide_interval_flagged)(x->bounds.lo, x->bounds.hi, x->bounds.flags);
    }
    for (int k = 0; k < SVNA_SYMBOLS; k++) {
        unsigned int next[3], least = SVNA_NO_SYMBOL;
        for (int i = 0; i < operands; i++) {
            const int has_more = from[i]->counter == to->counter && taken[i] < from[i]->count;
            next[i] = has_more ? from[i]->symbol[taken[i]] : SVNA_NO_SYMBOL;
            if (next[i] < least) least = next[i];
        }
        if (least == SVNA_NO_SYMBOL) break;
        to->symbol[k] = least;
        for (int i = 0; i < operands; i++) {
            if (next[i] != least) continue;
            to->x[i].form.slope[k] = from[i]->coefficient[taken[i]++];
            to->x[i].form.symbols |= 1u << k;
        }
    }
    for (int i = 0; i < operands; i++)
        for (int k = taken[i]; k < from[i]->count; k++)
            to->x[i].form.err = SV(add_up)(to->x[i].form.err, SV(abs)(from[i]->coefficient[k]));
}

SVNA_INLINE SV(interval) SV(interval_from_wide)(SV(wide_interval) x) {
    return SV(interval_flagged)(x.lo, x.hi, x.flags);
}

/* The largest terms of a result. One that has overflowed starts again from its bounds. */
SVNA_RARE SV(aa) SV(aa_gather)(const SV(aligned) * operands, SV(wide_af1) x, int is_linear) {
    SV(aa) z = SV(aa_constant)(SV(interval_from_wide)(x.bounds));
    z.counter = operands->counter;
    SV(real) coefficient[SVNA_SYMBOLS];
    unsigned int symbol[SVNA_SYMBOLS];
    int count = 0, finite = SV(is_finite)(x.form.centre) && SV(is_finite)(x.form.err);
    for (int k = 0; k < SVNA_SYMBOLS; k++) {
        if (!(x.form.symbols >> k & 1) || x.form.slope[k] == 0) continue;
        finite = finite && SV(is_finite)(x.form.slope[k]);
        coefficient[count] = x.form.slope[k], symbol[count++] = operands->symbol[k];
    }
    if (finite) {
        while (count > SVNA_AA_CAPACITY)
            SV(aa_fold_least)(coefficient, symbol, &count, &x.form.err, SV(infinity)());
        z.centre = x.form.centre, z.err = x.form.err, z.count = count;
        for (int k = 0; k < count; k++) z.coefficient[k] = coefficient[k], z.symbol[k] = symbol[k];
    }
    if (!is_linear) SV(aa_name_error)(&z);
    return z;
}

/* ---- The operations. Only neg, add and sub keep their error term, which is rounding and what was folded.
 * ---- */

#define SVNA_AA_CODE(CODE, name, SHAPE, ...) SV(AA_##CODE),
enum { SVNA_OPS(SVNA_AA_CODE) };

#define SVNA_AA_PARAMETERS_UNARY SV(aa) a
#define SVNA_AA_PARAMETERS_BINARY SV(aa) a, SV(aa) b
#define SVNA_AA_PARAMETERS_TERNARY SV(aa) a, SV(aa) b, SV(aa) c
#define SVNA_AA_PARAMETERS_INTEGER SV(aa) a, int n
#define SVNA_AA_OPERANDS_UNARY &a, 0, 0
#define SVNA_AA_OPERANDS_BINARY &a, &b, 0
#define SVNA_AA_OPERANDS_TERNARY &a, &b, &c
#define SVNA_AA_OPERANDS_INTEGER &a, 0, 0
#define SVNA_AA_OPERATION(CODE, name, SHAPE, ...)                                                            \
    SVNA_RARE SV(aa) SV(aa_##name)(SVNA_AA_PARAMETERS_##SHAPE) {                                             \
        const int code = SV(AA_##CODE);                                                                      \
        SV(aligned) t;                                                                                       \
        SV(aa_align)(&t, SVNA_AA_OPERANDS_##SHAPE);                                                          \
        return SV(aa_gather)(&t, SVNA_CALL_##SHAPE(SV(wide_af1_##name), t.x[0], t.x[1], t.x[2], n),          \
                             code == SV(AA_NEG) || code == SV(AA_ADD) || code == SV(AA_SUB));                \
    }
SVNA_OPS(SVNA_AA_OPERATION)

/* ---- What can be asked of forms. ---- */

#define SVNA_AA_QUESTION(type, name, SHAPE, convert)                                                         \
    SVNA_RARE SV(type) SV(aa_##name)(SVNA_AA_PARAMETERS_##SHAPE) {                                           \
        SV(aligned) t;                                                                                       \
        SV(aa_align)(&t, SVNA_AA_OPERANDS_##SHAPE);                                                          \
        return convert(SVNA_CALL_##SHAPE(SV(wide_af1_##name), t.x[0], t.x[1], t.x[2], 0));                   \
    }
SVNA_AA_QUESTION(interval, range, UNARY, SV(interval_from_wide))
SVNA_AA_QUESTION(mask, is_inside, UNARY, )
SVNA_AA_QUESTION(mask, is_outside, UNARY, )
SVNA_AA_QUESTION(interval, interval, UNARY, SV(interval_from_wide))
SVNA_AA_QUESTION(real, radius, UNARY, )
SVNA_AA_QUESTION(real, known_sign, UNARY, )
SVNA_AA_QUESTION(mask, is_entire, UNARY, )
SVNA_AA_QUESTION(mask, possibly_zero, UNARY, )
SVNA_AA_QUESTION(mask, certainly_lt, BINARY, )
SVNA_AA_QUESTION(mask, certainly_le, BINARY, )
SVNA_AA_QUESTION(mask, certainly_gt, BINARY, )
SVNA_AA_QUESTION(mask, certainly_ge, BINARY, )

/* ---- Operations with two results. ---- */

SVNA_RARE SV(aa) SV(aa_modf)(SV(aa) a, SV(aa) * whole) {
    SV(aligned) t;
    SV(wide_af1) steps;
    SV(aa_align)(&t, &a, 0, 0);
    const SV(wide_af1) fraction = SV(wide_af1_modf)(t.x[0], &steps);
    *whole = SV(aa_gather)(&t, steps, 0);
    return SV(aa_gather)(&t, fraction, 0);
}

SVNA_RARE SV(aa) SV(aa_remquo)(SV(aa) a, SV(aa) b, SV(interval) * quotient) {
    SV(interval_remquo)(SV(aa_range)(a), SV(aa_range)(b), quotient);
    return SV(aa_remainder)(a, b);
}

#undef SVNA_AA_CODE
#undef SVNA_AA_PARAMETERS_UNARY
#undef SVNA_AA_PARAMETERS_BINARY
#undef SVNA_AA_PARAMETERS_TERNARY
#undef SVNA_AA_PARAMETERS_INTEGER
#undef SVNA_AA_OPERANDS_UNARY
#undef SVNA_AA_OPERANDS_BINARY
#undef SVNA_AA_OPERANDS_TERNARY
#undef SVNA_AA_OPERANDS_INTEGER
#undef SVNA_AA_OPERATION
#undef SVNA_AA_QUESTION

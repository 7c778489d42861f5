/* Runs a tape on one kind of number, over all the elements of a stencil. */

/* Slots 0 to 2 hold the coordinates, and the rest the tape's values. Slot 3 also takes a result that is a
 * constant or comes from a direct callback. */
static inline NUMBER *K(slot)(const zs_evaluator *e, uint32_t index) {
    return (NUMBER *)e->slots + (size_t)index * ZS_SLOT_STRIDE;
}

/* Returns the elements of an operand. A constant is broadcast into *spare. */
SVNA_INLINE NUMBER *K(operand)(const zs_evaluator *e, uint32_t operand, NUMBER *spare) {
    if (!zs_operand_is_constant(operand)) return K(slot)(e, operand);
    K(store)(spare, K(from)(SV(constant_operand)((const SV(constant) *)e->constants + ~operand)));
    return spare;
}

/* An operand's elements, and which of them goes with each element of the result. */
typedef struct K(source) {
    const NUMBER *elements;
    const uint8_t *order;
} K(source);

SVNA_INLINE NUMBER K(fetch)(K(source) source, int element, unsigned symbols) {
    return K(load)(&source.elements[source.order[element]], symbols);
}

// clang-format off
/* All elements of a value have the same noise symbols, and only the first is sure to store their mask. */
#define LOOP(store, name, shape, a_symbols, b_symbols)                                                       \
    for (int i = 0; i < count; i++)                                                                          \
        K(store)(&out[i], K(having)(SVNA_CALL_##shape(K(name), K(fetch)(a, i, a_symbols),                    \
                                                      K(fetch)(b, i, b_symbols), K(fetch)(c, i, sc), integer), \
                                    a_symbols | b_symbols | THIRD_##shape(sc)));
#define THIRD_UNARY(symbols) 0
#define THIRD_INTEGER(symbols) 0
#define THIRD_BINARY(symbols) 0
#define THIRD_TERNARY(symbols) symbols

/* Testing the symbols would take as long as a bare form's arithmetic, so each set of symbols, or pair of
 * sets, gets its own loop. Stores are the bottleneck of these loops. */
#define SPECIAL(name, shape, s, t)                                                                           \
    case 8 * s + t:                                                                                          \
        LOOP(store_numbers, name, shape, s, t)                                                               \
        out->symbols = s | t;                                                                                \
        return;
#define SPECIAL_UNARY(name, s) SPECIAL(name, UNARY, s, s)
#define SPECIAL_INTEGER(name, s)
#define SPECIAL_BINARY(name, s)                                                                              \
    SPECIAL(name, BINARY, s, 0) SPECIAL(name, BINARY, s, 1) SPECIAL(name, BINARY, s, 2)                      \
    SPECIAL(name, BINARY, s, 3) SPECIAL(name, BINARY, s, 4) SPECIAL(name, BINARY, s, 5)                      \
    SPECIAL(name, BINARY, s, 6) SPECIAL(name, BINARY, s, 7)
#if SPECIALISE
#define SPECIALS(name, special)                                                                              \
    switch (8 * sa + sb) {                                                                                   \
        special(name, 0) special(name, 1) special(name, 2) special(name, 3)                                  \
        special(name, 4) special(name, 5) special(name, 6) special(name, 7)                                  \
        default: break;                                                                                      \
    }
#else
#define SPECIALS(name, special)
#endif

#define STEP(function, attributes, name, shape)                                                              \
    static __attribute__(attributes) void K(function)(NUMBER *restrict out, const K(source) in[3],           \
                                                      int count, int integer) {                              \
        const K(source) a = in[0], b = in[1], c = in[2];                                                     \
        const unsigned sa = K(symbols)(a.elements), sb = K(symbols)(b.elements), sc = K(symbols)(c.elements); \
        (void)integer, (void)sc, (void)c;                                                                    \
        SPECIALS(name, SPECIAL_##shape)                                                                      \
        LOOP(store, name, shape, sa, sb)                                                                     \
    }

/* Each operation is defined twice, fully inlined and with shared code. Common operations use the first, and
 * the compiler drops the unused one. */
#define DEFINE(code, name, shape, ...)                                                                      \
    STEP(name##_inlined, (HOT, unused)     , name, shape)                                           \
    STEP(name##_shared, (noinline, unused), name, shape)
OPS(DEFINE)
// clang-format on

#undef DEFINE
#undef STEP
#undef SPECIALS
#undef SPECIAL_UNARY
#undef SPECIAL_INTEGER
#undef SPECIAL_BINARY
#undef SPECIAL
#undef LOOP

/* Multiplies by a constant on a fast path, or returns false. The path is not taken for a form without
 * symbols, which is the one case where it would differ from the general product. */
static __attribute__((HOT)) bool K(scale_all)(const zs_instruction *step, NUMBER *restrict out,
                                              const K(source) in[3], int count) {
    const K(source) x = in[step->route & ZS_REVERSED];
    const unsigned symbols = K(symbols)(x.elements);
    const size_t size = sizeof(NUMBER);
    if (SPECIALISE || (!symbols && size > sizeof(SV(interval)))) return false;
    const NUMBER c = K(load)(in[!(step->route & ZS_REVERSED)].elements, 0);
    for (int i = 0; i < count; i++)
        K(store)(&out[i], K(having)(K(times_constant)(K(fetch)(x, i, symbols), c), symbols));
    return true;
}

static __attribute__((noinline)) void K(sample_all)(const zs_data_view *data, NUMBER *restrict out,
                                                    const K(source) in[3], int count) {
    const unsigned sa = K(symbols)(in[0].elements), sb = K(symbols)(in[1].elements),
                   sc = K(symbols)(in[2].elements);
    for (int i = 0; i < count; i++) {
        const NUMBER z =
            K(sample)(data, K(fetch)(in[0], i, sa), K(fetch)(in[1], i, sb), K(fetch)(in[2], i, sc));
        K(store)(&out[i], K(having)(z, sa | sb | sc));
    }
}

#ifdef FORM_OF
/* Applies a step's changes to the noise symbols of AA: see zs_instruction. */
static __attribute__((noinline)) void K(manage_symbols)(const zs_instruction *step, NUMBER *out,
                                                        const K(source) in[3], int count) {
    for (int i = 0; i < count; i++) {
        SV(form) z = SV(form_load)(&FORM_OF(out[i]), K(symbols)(&out[i])), operands[3];
        for (int k = 0; k < 3 && step->paired; k++)
            operands[k] = FORM_OF(K(fetch)(in[k], i, K(symbols)(in[k].elements)));
        if (step->paired) z = SV(form_from_other_extremum)(z, operands[0], operands[1], operands[2]);
        if (step->folded) z = SV(form_fold)(z, step->folded);
        SV(form_store)(&FORM_OF(out[i]), step->fresh ? SV(form_name_error)(z, step->fresh) : z);
    }
}
#endif

SVNA_INLINE void K(apply_all)(const zs_evaluator *e, const zs_instruction *step, NUMBER *out,
                              const K(source) in[3], int count) {
    switch ((zs_op)step->op) {
#define WITH_DATA(code, name, ...)                                                                           \
    case ZS_OP_##code: K(name##_all)(e->items + step->integer, out, in, count); break;
        ZS_DATA_OPS(WITH_DATA)
#undef WITH_DATA
#define CASE(code, name, shape, cost, traits)                                                                \
    case ZS_OP_##code:                                                                                       \
        (INLINE_COMMON && ((traits)&SVNA_COMMON) ? K(name##_inlined) : K(name##_shared))(out, in, count,     \
                                                                                         step->integer);     \
        break;
#define NEVER(code, name, shape, ...) case ZS_OP_##code:
        OPS(CASE)
        LACKING(NEVER);
#undef CASE
#undef NEVER
    }
}

/* Runs the tape. The coordinates must be in their slots. The result has elements for the tape's axes. */
static __attribute__((HOT)) const NUMBER *K(run)(const zs_evaluator *evaluator, const zs_stencil *stencil) {
    const zs_evaluator unchanging = *evaluator, *e = &unchanging;
#ifdef RUN_DIRECT
    if (e->direct) return RUN_DIRECT(evaluator, stencil, K(slot)(e, 0), K(slot)(e, 3));
#endif
    for (const zs_instruction *step = e->program.steps, *end = step + e->program.length; step < end; step++) {
        NUMBER spare[3], *out = K(slot)(e, step->out);
        /* Copying a whole source struct that was just written in halves would stall store forwarding. */
        const NUMBER *first = K(operand)(e, step->in[0], &spare[0]);
        K(source) in[3];
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            const bool same = k != 1 && step->in[k] == step->in[0];
            in[k] = (K(source)){same ? first : K(operand)(e, step->in[k], &spare[k]),
                                stencil->source[step->axes][step->in_axes[k]]};
        }
        const int count = stencil->count[step->axes];
        const bool scaled =
            step->op == ZS_OP_MUL && step->route & ZS_WITH_CONSTANT && K(scale_all)(step, out, in, count);
        if (!scaled) K(apply_all)(e, step, out, in, count);
#ifdef FORM_OF
        if (step->paired || step->folded || step->fresh) K(manage_symbols)(step, out, in, count);
#endif
    }
    return K(operand)(e, e->program.result_slot, K(slot)(e, 3));
}

/* Returns the table that maps each point of the full stencil to its element of the result. */
static inline const uint8_t *K(result_order)(const zs_evaluator *e, const zs_stencil *stencil) {
    return stencil->source[(1 << e->dimension) - 1][e->program.axes];
}

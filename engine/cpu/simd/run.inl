/* Runs a tape on one kind of number, over all the elements of a stencil. */

/* Slots 0 to 2 hold the axes, slot 3 a result that the tape does not compute, and the rest the tape's. */
static inline NUMBER *K(slot)(const zs_evaluator *e, uint32_t index) {
    return (NUMBER *)e->slots + (size_t)index * ZS_STENCIL_ROOM;
}

/* Where a value of the tape is, given the first after the constants. A constant is spread over *spare. */
SVNA_INLINE NUMBER *K(operand)(const zs_evaluator *e, uint32_t first, uint32_t index, NUMBER *spare) {
    if (index >= first) return K(slot)(e, index - first + 4);
    if (index < 3) return K(slot)(e, index);
    K(store)(spare, K(from)(SV(constant_operand)((const SV(constant) *)e->constants + (index - 3))));
    return spare;
}

/* All the elements of a value have the same symbols, so they are read once, outside the loop. */
#define LOOP(name, shape, a_symbols, b_symbols)                                                              \
    for (int i = 0; i < count; i++) {                                                                        \
        const NUMBER x = K(load)(&a[from_a[i]], a_symbols), y = K(load)(&b[from_b[i]], b_symbols);           \
        K(store)(&out[i], ZS_CALL_##shape(K(name), x, y, integer)), (void)y;                                 \
    }

/* Testing the symbols would take as long as a bare form's arithmetic, so each set of them, or each pair of
 * sets, gets a loop of its own. */
#define SPECIAL(name, shape, a_symbols, b_symbols)                                                           \
    case 8 * a_symbols + b_symbols:                                                                          \
        LOOP(name, shape, a_symbols, b_symbols) return;
#define SPECIAL_UNARY(name, symbols) SPECIAL(name, UNARY, symbols, symbols)
#define SPECIAL_INTEGER(name, symbols)
#define SPECIAL_BINARY(name, symbols)                                                                        \
    SPECIAL(name, BINARY, symbols, 0)                                                                        \
    SPECIAL(name, BINARY, symbols, 1)                                                                        \
    SPECIAL(name, BINARY, symbols, 2) SPECIAL(name, BINARY, symbols, 3) SPECIAL(name, BINARY, symbols, 4)    \
        SPECIAL(name, BINARY, symbols, 5) SPECIAL(name, BINARY, symbols, 6)                                  \
            SPECIAL(name, BINARY, symbols, 7)
#if SPECIALISE
#define SPECIALS(name, special)                                                                              \
    switch (8 * sa + sb) {                                                                                   \
        special(name, 0) special(name, 1) special(name, 2) special(name, 3) special(name, 4)                 \
            special(name, 5) special(name, 6) special(name, 7) default : break;                              \
    }
#else
#define SPECIALS(name, special)
#endif

#define DEFINE(code, name, shape, cost)                                                                      \
    static __attribute__((noinline)) void K(name##_step)(NUMBER *restrict out, const NUMBER *a,              \
                                                         const NUMBER *b, const uint8_t *from_a,             \
                                                         const uint8_t *from_b, int count, int integer) {    \
        const unsigned sa = K(symbols)(a), sb = K(symbols)(b);                                               \
        (void)integer;                                                                                       \
        SPECIALS(name, SPECIAL_##shape)                                                                      \
        LOOP(name, shape, sa, sb)                                                                            \
    }
OPS(DEFINE)
#undef DEFINE
#undef SPECIALS
#undef SPECIAL_UNARY
#undef SPECIAL_INTEGER
#undef SPECIAL_BINARY
#undef SPECIAL
#undef LOOP

/* The axes must be in their slots. Returns the elements of the result, whose axes are the tape's. */
static const NUMBER *K(run)(const zs_evaluator *evaluator, const zs_stencil *stencil) {
    const zs_evaluator unchanging = *evaluator, *e = &unchanging;
#ifdef RUN_DIRECT
    if (e->model->direct) return RUN_DIRECT(evaluator, stencil, K(slot)(e, 0), K(slot)(e, 3));
#endif
    const zs_tape *tape = &e->model->tape;
    const uint32_t first = zs_tape_first_result(tape);
    for (const zs_instruction *step = tape->steps, *end = step + tape->length; step < end; step++) {
        NUMBER spare; /* at most one operand is a constant */
        const NUMBER *a = K(operand)(e, first, step->a, &spare), *b = K(operand)(e, first, step->b, &spare);
        NUMBER *out = K(slot)(e, step->out - first + 4);
        const uint8_t *from_a = stencil->source[step->axes][step->a_axes];
        const uint8_t *from_b = stencil->source[step->axes][step->b_axes];
        switch ((zs_op)step->op) {
#define CASE(code, name, shape, cost)                                                                        \
    case ZS_OP_##code:                                                                                       \
        K(name##_step)(out, a, b, from_a, from_b, stencil->count[step->axes], step->integer);                \
        break;
#define NEVER(code, name, shape, cost) case ZS_OP_##code:
            OPS(CASE)
            LACKING(NEVER);
#undef CASE
#undef NEVER
        }
    }
    return K(operand)(e, first, tape->result_slot, K(slot)(e, 3));
}

/* For each element of a value that depends on every axis, the element of the result. */
static inline const uint8_t *K(result_order)(const zs_evaluator *e, const zs_stencil *stencil) {
    return stencil->source[(1 << e->dimension) - 1][e->model->tape.axes];
}

/* Runs a tape on one kind of number, over all the elements of a stencil. */

/* Slots 0 to 2 hold the axes, slot 3 a result that the tape does not compute, and the rest the tape's. */
static inline NUMBER *K(slot)(const zs_evaluator *e, uint32_t index) {
    return (NUMBER *)e->slots + (size_t)index * ZS_STENCIL_ROOM;
}

/* Where a value of the tape is. A constant is spread over the lanes of *spare. */
static inline NUMBER *K(operand)(const zs_evaluator *e, uint32_t index, NUMBER *spare) {
    const uint32_t first = zs_tape_first_result(&e->model->tape);
    if (index < 3 || index >= first) return K(slot)(e, index < 3 ? index : index - first + 4);
    *spare = K(from)(SV(constant_operand)((const SV(constant) *)e->constants + (index - 3)));
    return spare;
}

/* All the elements of a value have the same symbols. Saying so lets the compiler test them once, outside
 * the loop; saying that they are all or none, as they mostly are, leaves it nothing to test. */
#ifdef SYMBOLS
#define KNOWING(x, symbols) (SYMBOLS(x) = (symbols))
#define SYMBOLS_OF(x) SYMBOLS(x)
#else
#define KNOWING(x, symbols) (void)(symbols)
#define SYMBOLS_OF(x) 0u
#endif

#define LOOP(name, shape, a_symbols, b_symbols) \
    for (int i = 0; i < count; i++) { \
        NUMBER x = a[from_a[i]], y = b[from_b[i]]; \
        KNOWING(x, a_symbols), KNOWING(y, b_symbols), (void)y; \
        out[i] = ZS_CALL_##shape(K(name), x, y, integer); \
    }

#define DEFINE(code, name, shape, cost) \
    static __attribute__((noinline)) void K(name##_step)(NUMBER *restrict out, const NUMBER *a, const NUMBER *b, \
                                                         const uint8_t *from_a, const uint8_t *from_b, int count, \
                                                         int integer) { \
        const unsigned sa = SYMBOLS_OF(*a), sb = SYMBOLS_OF(*b); \
        (void)integer; \
        if (cost <= 3 && sa == 0 && sb == 0) { \
            LOOP(name, shape, 0, 0) \
        } else if (cost <= 3 && sa == 7 && sb == 7) { \
            LOOP(name, shape, 7, 7) \
        } else { \
            LOOP(name, shape, sa, sb) \
        } \
    }
OPS(DEFINE)
#undef DEFINE
#undef LOOP
#undef KNOWING
#undef SYMBOLS_OF

/* The axes must be in their slots. Returns the elements of the result, whose axes are the tape's. */
static const NUMBER *K(run)(const zs_evaluator *e, const zs_stencil *stencil) {
#ifdef RUN_DIRECT
    if (e->model->direct) return RUN_DIRECT(e, stencil, K(slot)(e, 0), K(slot)(e, 3));
#endif
    const zs_tape *tape = &e->model->tape;
    for (const zs_instruction *step = tape->steps, *end = step + tape->length; step < end; step++) {
        NUMBER spare; /* at most one operand is a constant */
        const NUMBER *a = K(operand)(e, step->a, &spare), *b = K(operand)(e, step->b, &spare);
        NUMBER *out = K(slot)(e, step->out - zs_tape_first_result(tape) + 4);
        const uint8_t *from_a = stencil->source[step->axes][step->a_axes];
        const uint8_t *from_b = stencil->source[step->axes][step->b_axes];
        switch ((zs_op)step->op) {
#define CASE(code, name, shape, cost) \
    case ZS_OP_##code: K(name##_step)(out, a, b, from_a, from_b, stencil->count[step->axes], step->integer); break;
#define NEVER(code, name, shape, cost) case ZS_OP_##code:
            OPS(CASE)
            LACKING(NEVER);
#undef CASE
#undef NEVER
        }
    }
    return K(operand)(e, tape->result_slot, K(slot)(e, 3));
}

/* For each element of a value that depends on every axis, the element of the result. */
static inline const uint8_t *K(result_order)(const zs_evaluator *e, const zs_stencil *stencil) {
    return stencil->source[(1 << e->dimension) - 1][e->model->tape.axes];
}

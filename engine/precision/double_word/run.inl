/* The interpreter for double words, which both back ends run on one cell at a time. This is a body for one
 * kind of number. The includer defines
 *     SK(name), ZS_NUMBER         the kind's functions, and its type
 *     ZS_PART(x)                  the part of an af1 that this kind uses
 *     ZS_ITS_OPS, ZS_HAS_OP(op)   the operations that it has, and whether the tape may hold one of them */

ZS_INLINE const ZS_NUMBER *SK(operand)(unsigned operand, const SW(af1) * constants, const ZS_NUMBER *slots) {
    return zs_operand_is_constant(operand) ? &ZS_PART(constants[~operand]) : &slots[operand];
}

/* Runs the program and returns f's range. The first slots must hold the coordinates. */
SVNA_RARE SW(interval) SK(run)(zs_program program, const SW(af1) * constants, ZS_NUMBER *slots) {
    for (const zs_instruction *step = program.steps; step < program.steps + program.length; step++) {
#define ZS_IN(k) (*SK(operand)(step->in[k], constants, slots))
#define ZS_CASE(code, name, shape, ...)                                                                      \
    case ZS_OP_##code:                                                                                       \
        if (ZS_HAS_OP(ZS_OP_##code))                                                                         \
            slots[step->out] = SVNA_CALL_##shape(SK(name), ZS_IN(0), ZS_IN(1), ZS_IN(2), step->integer);     \
        break;
        switch (step->op) {
            ZS_ITS_OPS(ZS_CASE)
        default: break; /* Bare forms run only polynomials, and zs_double_word_plan refuses fields. */
        }
#undef ZS_CASE
#undef ZS_IN
    }
    return SK(range)(*SK(operand)(program.result_slot, constants, slots));
}

/* The interpreter for double words, which both back ends run, a cell at a time. A body for one kind of
 * number: the includer defines SV and SW as svna/words.h does, SK(name) for the kind's functions, ZS_NUMBER
 * as its type, ZS_PART(x) as what it keeps of an af1, and ZS_HAS_OP(op) to say which operations can come. */

/* The coordinate over cell `index`. Only the part within the box matters. Faces that the precision holds are
 * exact, since each 22 bits of the index are. */
SVNA_RARE ZS_NUMBER SK(coordinate)(const zs_frame *frame, int axis, uint64_t index) {
    const SVNA_PICK(zs_axis32x2, zs_axis64x2) *a = &frame->axes.SVNA_PICK(f32x2, f64x2)[axis];
    const SW(interval) start = SW(ball_range)(SW(ball_of)(SW(words)(a->start[0], a->start[1]), a->start_err));
    const SW(interval) half = SW(ball_range)(SW(ball_of)(SW(words)(a->half[0], a->half[1]), a->half_err));
    SW(interval) halves = SW(interval_of)(SW(of)(0), SW(of)(2));
    for (int shift = 0; shift < 64 && index >> shift; shift += 22) {
        const SV(real) part = (SV(real))(uint32_t)(index >> shift & 0x3fffff);
        halves = SW(interval_add)(halves, SW(interval_number)(SV(mul)(part, SW(power_of_two)(shift + 1))));
    }
    const SW(interval) box = SW(interval_of)(SW(words)(a->lo[0], a->lo[1]), SW(words)(a->hi[0], a->hi[1]));
    const SW(interval) cell = SW(interval_add)(start, SW(interval_mul)(halves, half));
    return ZS_PART(SW(af1_variable)(axis, SW(interval_narrow)(box, cell)));
}

ZS_INLINE const ZS_NUMBER *SK(operand)(unsigned operand, const SW(af1) * constants, const ZS_NUMBER *slots) {
    return zs_operand_is_constant(operand) ? &ZS_PART(constants[~operand]) : &slots[operand];
}

/* f's range, for the coordinates in the first slots. Rounding it outward to f64 keeps its sign. */
SVNA_RARE zs_enclosure SK(run)(zs_program program, const SW(af1) * constants, ZS_NUMBER *slots) {
    for (const zs_instruction *step = program.steps; step < program.steps + program.length; step++) {
#define ZS_IN(k) (*SK(operand)(step->in[k], constants, slots))
#define ZS_CASE(code, name, shape, cost)                                                                     \
    case ZS_OP_##code:                                                                                       \
        if (ZS_HAS_OP(ZS_OP_##code))                                                                         \
            slots[step->out] = SVNA_CALL_##shape(SK(name), ZS_IN(0), ZS_IN(1), ZS_IN(2), step->integer);     \
        break;
        switch ((zs_op)step->op) {
            SVNA_OPS(ZS_CASE)
        case ZS_OP_SAMPLE: break; /* zs_words_plan refuses fields */
        }
#undef ZS_CASE
#undef ZS_IN
    }
    const SW(interval) f = SK(range)(*SK(operand)(program.result_slot, constants, slots));
#if SVNA_BITS == 32
    const double lo = zs_float_sum(f.lo.hi, f.lo.lo, 0), hi = zs_float_sum(f.hi.hi, f.hi.lo, 1);
#else
    const double lo = SW(below)(f.lo), hi = SW(above)(f.hi);
#endif
    const zs_enclosure range = {lo, hi, f.flags};
    return range;
}

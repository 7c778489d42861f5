/* Runs a tape that is data. The latest result stays in registers (see zs_route), and other live values wait
 * in the slots of a frame. That is private memory or, if it is large, a buffer that the workgroup
 * interleaves. */

extern uint32_t zs_private_frame[];
extern const uint32_t zs_frames_are_large;

enum { ZS_NUMBER_WORDS = sizeof(zs_number) / 4 };

ZS_INLINE uint32_t *zs_large_frame_word(uint32_t word) {
    return ZS_LAUNCH.frames + ((uint64_t)zs_group_in_slice() * ZS_LAUNCH.frame_words + word) * zs_group_size +
           zs_thread();
}

/* Testing which noise symbols a form has costs as much as it saves, so every form gets those of the inputs.
 * A gradient keeps its own, since its partials that are absent must not meet an infinite factor. */
ZS_INLINE zs_number zs_with_symbols(zs_number x, uint32_t symbols) {
    return ZS_GRADIENTS ? x : ZS_KIND(_having)(x, symbols);
}

ZS_INLINE void zs_store_slot(uint32_t slot, zs_number x) {
    const zs_number_words words = zs_number_pack(x);
    if (zs_frames_are_large)
        SVNA_UNROLL for (uint32_t i = 0; i < ZS_NUMBER_WORDS; i++) *
            zs_large_frame_word(slot * ZS_NUMBER_WORDS + i) = words[i];
    else
        SVNA_UNROLL for (uint32_t i = 0; i < ZS_NUMBER_WORDS; i++)
            zs_private_frame[slot * ZS_NUMBER_WORDS + i] = words[i];
}

ZS_INLINE zs_number zs_load_slot(uint32_t slot) {
    zs_number_words words;
    if (zs_frames_are_large)
        SVNA_UNROLL for (uint32_t i = 0; i < ZS_NUMBER_WORDS; i++) words[i] =
            *zs_large_frame_word(slot * ZS_NUMBER_WORDS + i);
    else
        SVNA_UNROLL for (uint32_t i = 0; i < ZS_NUMBER_WORDS; i++) words[i] =
            zs_private_frame[slot * ZS_NUMBER_WORDS + i];
    return zs_number_unpack(words);
}

ZS_INLINE zs_number zs_operand(uint32_t operand) {
    if (!zs_operand_is_constant(operand)) return zs_load_slot(operand);
    return zs_sent_constant((const SV(constant) *)ZS_LAUNCH.constants + ~operand);
}

ZS_INLINE zs_number zs_either(bool first, zs_number a, zs_number b) {
    return zs_number_unpack(first ? zs_number_pack(a) : zs_number_pack(b));
}

/* Returns whether an operation has more than `count` operands. */
ZS_INLINE bool zs_has_more_operands(uint32_t op, int count) {
    uint64_t sets[2] = {0, 0};
    _Static_assert(ZS_OP_COUNT <= 128, "two words have a bit for each operation");
#define MARK(code, name, shape, ...)                                                                         \
    sets[ZS_OP_##code / 64] |= (uint64_t)(ZS_OPERANDS_##shape > count) << ZS_OP_##code % 64;
    ZS_OPS(MARK)
#undef MARK
    const uint64_t low = sets[0], high = sets[1];
    return (op < 64 ? low : high) >> op % 64 & 1;
}

/* `head` is the step's first four words: its operation and route, its result, and two operands. */
ZS_INLINE zs_number zs_take_step(zs_number z, zs_quad head, const zs_instruction *step, uint32_t symbols) {
    const uint32_t op = head.x & 0xff, route = head.x >> 8 & 0xff;
    const bool reversed = route & ZS_REVERSED;
    if (route & ZS_LOADS) z = zs_operand(reversed ? head.w : head.z);
    zs_number b = z, c = z;
    if (zs_has_more_operands(op, 1)) b = zs_operand(reversed ? head.z : head.w);
    if (zs_has_more_operands(op, 2)) c = zs_operand(step->in[2]);
    z = zs_with_symbols(z, symbols);
    b = zs_with_symbols(b, symbols);
    c = zs_with_symbols(c, symbols); // NOLINT(clang-analyzer-deadcode.DeadStores): bare forms take no third
    /* The other reversible operations commute, but for the side that a gradient takes at a kink. */
    const bool swaps = reversed && (op == ZS_OP_SUB || (ZS_GRADIENTS && op > ZS_OP_MUL));
    switch (op == ZS_OP_MUL && route & ZS_WITH_CONSTANT ? ZS_OP_COUNT : op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code: {                                                                                     \
        const bool turns =                                                                                   \
            (ZS_OP_##code == ZS_OP_SUB || ZS_GRADIENTS) && ZS_OP_IS_REVERSIBLE(ZS_OP_##code) && swaps;       \
        return SVNA_CALL_##shape(ZS_KIND(_##name), zs_either(turns, b, z), zs_either(turns, z, b), c,        \
                                 step->integer);                                                             \
    }
        ZS_ITS_OPS(CASE)
#undef CASE
    default: return SVNA_CALL_BINARY(ZS_KIND(_times_constant), z, zs_with_symbols(b, 0), c, 0);
    }
}

/* Each step is fetched while the one before it runs. Every array of steps has room for one past its end. */
zs_number_words zs_interpret(const zs_instruction *steps, uint32_t length, uint32_t result_slot,
                             uint32_t symbols, zs_number_words x, zs_number_words y, zs_number_words z) {
    zs_store_slot(0, zs_number_unpack(x));
    zs_store_slot(1, zs_number_unpack(y));
    zs_store_slot(2, zs_number_unpack(z));
    if (!length) return zs_number_pack(zs_with_symbols(zs_operand(result_slot), symbols));
    zs_number f = zs_number_unpack(x);
    zs_quad next = *(const zs_quad *)steps;
    SVNA_NO_UNROLL do {
        const zs_quad head = next;
        next = *(const zs_quad *)(steps + 1);
        f = zs_with_symbols(zs_take_step(f, head, steps++, symbols), symbols);
        if (head.x >> 8 & ZS_STORES) zs_store_slot(head.y, f);
    }
    while (--length)
        ;
    return zs_number_pack(f);
}

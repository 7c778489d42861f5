/* Exports every operation on zs_number, for the code that the host writes for a tape, and for the interpreter
 * and the pruner. Those two name all operations, and the linker empties the ones that the tape lacks. */

ZS_DECLARE_PASSED(zs_number, zs_number)

/* An operation is exported under svna's name for it, after zs_. */
#define ZS_EXPORTED(function) ZS_JOIN(zs_, function)

#define ZS_DEFINE_OPERATION(code, name, shape, ...)                                                          \
    ZS_PURE zs_number_words ZS_EXPORTED(ZS_KIND(_##name))(zs_number_words x, zs_number_words y,              \
                                                          zs_number_words z, ZS_UNUSED int integer) {        \
        const zs_number a = zs_number_unpack(x), b = ZS_OPERANDS_##shape > 1 ? zs_number_unpack(y) : a,      \
                        c = ZS_OPERANDS_##shape > 2 ? zs_number_unpack(z) : a;                               \
        const unsigned symbols = ZS_KIND(_symbols)(&a) | ZS_KIND(_symbols)(&b) | ZS_KIND(_symbols)(&c);      \
        return zs_number_pack(                                                                               \
            ZS_KIND(_having)(SVNA_CALL_##shape(ZS_KIND(_##name), a, b, c, integer), symbols));               \
    }
ZS_ITS_OPS(ZS_DEFINE_OPERATION)
ZS_DEFINE_OPERATION(MUL, times_constant, BINARY, 0)

/* The host has moved the ends of the constants that it sends off the subnormals. */
ZS_INLINE zs_number zs_sent_constant(const SV(constant) * c) {
    return ZS_KIND(_from)(
        SV(af1_of)(SV(form_ball)(c->centre, c->err), SV(interval_flagged)(c->lo, c->hi, c->flags)));
}

/* A constant of a compiled tape. */
zs_number_words zs_tape_constant(uint32_t index) {
    return zs_number_pack(zs_sent_constant((const SV(constant) *)zs_arguments.constants + index));
}

/* From here on, operations are called by their exported names. */
#undef SVNA_CALL_UNARY
#undef SVNA_CALL_BINARY
#undef SVNA_CALL_TERNARY
#undef SVNA_CALL_INTEGER
#undef SVNA_CALL_DATA
#define ZS_CALL(function, a, b, c, integer)                                                                  \
    zs_number_unpack(ZS_EXPORTED(function)(zs_number_pack(a), zs_number_pack(b), zs_number_pack(c), integer))
#define SVNA_CALL_UNARY(function, a, b, c, integer) ZS_CALL(function, a, a, a, 0)
#define SVNA_CALL_BINARY(function, a, b, c, integer) ZS_CALL(function, a, b, a, 0)
#define SVNA_CALL_TERNARY(function, a, b, c, integer) ZS_CALL(function, a, b, c, 0)
#define SVNA_CALL_INTEGER(function, a, b, c, integer) ZS_CALL(function, a, a, a, integer)
#define SVNA_CALL_DATA(function, a, b, c, integer) ZS_CALL(function, a, b, c, integer)

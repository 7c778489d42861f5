/* What a caller's shader needs besides the operations: constructors, queries, and a model's constants. The
 * table in splice/stubs.c gives each its name in GLSL. Floats and truth values are passed as words. */
#include "engine/backend/vulkan/kernels/precision.h"

#include "engine/backend/launch.h"
#include "engine/kernels/lattice.inl"

ZS_DECLARE_PASSED(interval, SV(interval))
ZS_DECLARE_PASSED(af1, SV(af1))
ZS_DECLARE_PASSED(constant, SV(constant))

/* Ends that are NaN or out of order would break svna's preconditions, so they give an unknown value. They are
 * compared once they are normal, since a device may take a subnormal for zero. */
SVNA_INLINE SV(interval) checked(uint32_t lo, uint32_t hi) {
    const SV(interval) x = SV(interval_normal)(SV(interval_of)(SV(from_bits)(lo), SV(from_bits)(hi)));
    const SV(interval) unknown =
        SV(interval_flagged)(-INFINITY, INFINITY, SVNA_MAYBE_UNDEFINED | SVNA_MAYBE_JUMPS);
    return SV(interval_where)((x.lo <= x.hi) & (x.lo < INFINITY) & (x.hi > -INFINITY), x, unknown);
}

interval_words zs_svna_f32_interval_of(uint32_t lo, uint32_t hi) {
    return interval_pack(checked(lo, hi));
}

af1_words zs_svna_f32_af1_constant(interval_words x) {
    return af1_pack(SV(af1_constant)(interval_unpack(x)));
}

af1_words zs_svna_f32_af1_number(uint32_t a) {
    return af1_pack(SV(af1_constant)(checked(a, a)));
}

af1_words zs_svna_f32_af1_variable(uint32_t symbol, interval_words x) {
    if (symbol >= SVNA_SYMBOLS) return af1_pack(SV(af1_constant)(interval_unpack(x)));
    return af1_pack(SV(af1_variable)((int)symbol, interval_unpack(x)));
}

interval_words zs_svna_f32_af1_range(af1_words x) {
    return interval_pack(SV(af1_range)(af1_unpack(x)));
}

interval_words zs_svna_f32_interval_hull(interval_words x, interval_words y) {
    return interval_pack(SV(interval_hull)(interval_unpack(x), interval_unpack(y)));
}

interval_words zs_svna_f32_interval_intersect(interval_words x, interval_words y) {
    return interval_pack(SV(interval_intersect)(interval_unpack(x), interval_unpack(y)));
}

#define QUERY(kind, name)                                                                                    \
    uint32_t zs_svna_f32_##kind##_##name(kind##_words x) {                                                   \
        return SV(kind##_##name)(kind##_unpack(x)) != 0;                                                     \
    }
#define QUERIES(kind) QUERY(kind, is_inside) QUERY(kind, is_outside) QUERY(kind, possibly_zero)
QUERIES(interval)
QUERIES(af1)

SVNA_INLINE SV(af1) operand_of(constant_words words) {
    const SV(constant) constant = constant_unpack(words);
    return SV(constant_operand)(&constant);
}

af1_words zs_svna_f32_af1_baked(constant_words words) {
    return af1_pack(operand_of(words));
}

interval_words zs_svna_f32_interval_baked(constant_words words) {
    return interval_pack(SV(interval_from)(operand_of(words)));
}

uint32_t zs_svna_f32_value_baked(constant_words words) {
    return SV(to_bits)(SV(value_from)(operand_of(words)));
}

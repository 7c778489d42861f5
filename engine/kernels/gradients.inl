/* The two kinds of geometry/eval/gradient.inl as operands of a tape: what lattice.inl has for the other
 * kinds. The includer has included foresight.inl and parts.h. */
#include "geometry/eval/gradient.inl"

/* An operand is an axis, whose form has that one symbol, or a constant, whose form has none. */
ZS_INLINE SV(slope) SV(slope_from)(SV(af1) x) {
    SV(slope) z;
    z.f = SV(value_from)(x);
    z.symbols = x.form.symbols;
    SVNA_UNROLL for (int k = 0; k < 3; k++) z.d[k] = SVNA_K(z.symbols >> k & 1);
    return z;
}

ZS_INLINE SV(slopes) SV(slopes_from)(SV(af1) x) {
    SV(slopes) z;
    z.f = x.bounds;
    z.symbols = x.form.symbols;
    SVNA_UNROLL for (int k = 0; k < 3; k++) z.d[k] =
        SV(interval_of)(SVNA_K(z.symbols >> k & 1), SVNA_K(z.symbols >> k & 1));
    return z;
}

#define ZS_GRADIENT_KIND(kind)                                                                               \
    ZS_INLINE SV(kind) SV(kind##_having)(SV(kind) x, unsigned symbols) {                                     \
        return x.symbols = symbols, x;                                                                       \
    }                                                                                                        \
    ZS_INLINE unsigned SV(kind##_symbols)(const SV(kind) * x) {                                              \
        return x->symbols;                                                                                   \
    }                                                                                                        \
    ZS_INLINE SV(kind) SV(kind##_times_constant)(SV(kind) x, SV(kind) c) {                                   \
        return SV(kind##_mul)(x, c);                                                                         \
    }
ZS_GRADIENT_KIND(slope)
ZS_GRADIENT_KIND(slopes)
#undef ZS_GRADIENT_KIND

/* A coordinate of a point that may be off by `error`, a power of two. */
ZS_INLINE SV(slope) SV(point_operand)(int axis, SV(real) position, SV(scalar) error) {
    SV(slope) x = SV(slope_input)(position, axis);
    x.d[axis] = SV(splat)(error);
    return x;
}

/* The coordinate over a part (see parts.h) of the parent at that offset. */
ZS_INLINE SV(slopes) SV(part_operand)(const SV(axis) * axis, int symbol, SV(real) parent, SV(flags) part) {
    const int shift = 4 * symbol;
    const SV(real) second = SV(select)(SV(flags_have)(part, ZS_PART_SECOND << shift), SVNA_K(1), SVNA_K(0));
    SV(af1) x = SV(child_operand)(axis, symbol, parent, second);
    x.bounds = SV(interval_where)(SV(flags_have)(part, ZS_PART_WHOLE << shift),
                                  SV(parent_operand)(axis, symbol, parent).bounds, x.bounds);
    x.bounds = SV(interval_where)(SV(flags_have)(part, ZS_PART_LOW_FACE << shift),
                                  SV(constant_operand)(&axis->start).bounds, x.bounds);
    x.bounds = SV(interval_where)(SV(flags_have)(part, ZS_PART_HIGH_FACE << shift),
                                  SV(constant_operand)(&axis->end).bounds, x.bounds);
    return SV(slopes_from)(x);
}

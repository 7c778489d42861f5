/* Builds tape operands for the two gradient kinds of geometry/eval/gradient.inl, as lattice.inl does for the
 * other kinds. Include child_prediction.inl and parts.h first. */
#include "geometry/eval/gradient.inl"

/* An operand is a coordinate, whose form has that axis's symbol, or a constant, whose form has none. */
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
        x.symbols = symbols;                                                                                 \
        return x;                                                                                            \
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

/* Returns a point's coordinate. Its derivative is `error`, a power of two that bounds the point's error. */
ZS_INLINE SV(slope) SV(point_operand)(int axis, SV(real) position, SV(scalar) error) {
    SV(slope) x = SV(slope_input)(position, axis);
    x.d[axis] = SV(splat)(error);
    return x;
}

/* Returns the coordinate over a part (see parts.h) of the parent at that offset. */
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

/* Converts offsets (see lattice.h) to the operands of a tape, and the tape's result to a verdict. This is a
 * body over svna's primitives, so that every back end takes the same steps.
 *
 * Operands are built as af1. KIND_from keeps what one kind needs, and the compiler drops the rest. */

typedef SVNA_PICK(zs_constant32, zs_constant64) SV(constant);
typedef SVNA_PICK(zs_axis32, zs_axis64) SV(axis);
typedef SV(real) SV(value);

ZS_INLINE const SV(axis) * SV(frame_axis)(const zs_frame *frame, int axis) {
    return &frame->axes.SVNA_PICK(f32, f64)[axis];
}

/* Returns the offset of a parent's centre, 4 index + 2 - 2^L, with at most two roundings. In 2D and 3D a
 * quarter of it fits in 32 bits. */
ZS_INLINE SV(scalar) SV(parent_offset)(const zs_frame *frame, int dimension, uint64_t index) {
    if (dimension == 1) return (SV(scalar))(int64_t)(4 * index + 2 - frame->side);
    const SV(scalar) quarter = (SV(scalar))(int32_t)((uint32_t)index - (uint32_t)(frame->side >> 2));
    return 4 * quarter +
           (SV(scalar))(2 - (int)(frame->side & 3)); /* The product is exact, so fusing is harmless. */
}

/* Returns the offset of a corner in 3D. */
ZS_INLINE SV(scalar) SV(corner_offset)(const zs_frame *frame, uint32_t index) {
    return (SV(scalar))(int32_t)(2 * index - (uint32_t)frame->side);
}

ZS_INLINE SV(af1) SV(constant_operand)(const SV(constant) * c) {
    const SV(interval) bounds =
        SV(interval_flagged)(SV(splat)(c->lo), SV(splat)(c->hi), SV(flags_splat)(c->flags));
    return SV(af1_of)(SV(form_ball)(SV(splat)(c->centre), SV(splat)(c->err)), SV(interval_normal)(bounds));
}

/* With SVNA_FLUSHING, both error terms also pay for flushes, here and in sums with the position. A frame
 * without error is spared if its cells are not tiny, since its numbers are multiples of u half or more. */
ZS_INLINE SV(form) SV(position)(const SV(axis) * axis, SV(real) offset) {
    SV(real) err = SV(splat)(axis->err), err_slope = SV(splat)(axis->err_slope);
#if SVNA_FLUSHING
    const SV(real) flushes = err == 0 && axis->half > SVNA_PICK(0x1p-100f, 0x1p-960) ? 0 : SV(underflow)();
    err = SV(add)(err, flushes);
    err_slope = SV(add)(err_slope, flushes);
#endif
    return SV(form_ball)(SV(fma)(offset, SV(splat)(axis->half), SV(splat)(axis->mid)),
                         SV(loose_fma)(SV(abs)(offset), err_slope, err));
}

/* Returns the whole side of the box. */
ZS_INLINE SV(interval) SV(box_side)(const SV(axis) * axis) {
    return SV(interval_normal)(SV(interval_of)(SV(splat)(axis->start.lo), SV(splat)(axis->end.hi)));
}

/* Returns centre +- radius clipped to the box, which keeps the sign at a face, as for sqrt(x) from 0. */
ZS_INLINE SV(interval) SV(span)(const SV(axis) * axis, SV(real) centre, SV(real) radius) {
    return SV(interval_narrow)(SV(box_side)(axis), SV(sub_down)(centre, radius), SV(add_up)(centre, radius));
}

/* Returns the coordinate over the lower or, with `second`, the upper child of the parent at that offset. */
ZS_INLINE SV(af1) SV(child_operand)(const SV(axis) * axis, int symbol, SV(real) parent, SV(real) second) {
    const SV(real) half = SV(splat)(axis->half);
    const SV(real) step = SV(select)(SV(eq)(second, SVNA_K(0)), SVNA_K(-1), SVNA_K(1));
    const SV(form) p = SV(position)(axis, SV(add)(parent, step));
    return SV(af1_of)(SV(form_line)(symbol, p.centre, half, p.err),
                      SV(span)(axis, p.centre, SV(add_up)(half, p.err)));
}

/* Returns the coordinate of the corner at that offset, moved by `nudge` half cells. */
ZS_INLINE SV(af1) SV(corner_operand)(const SV(axis) * axis, SV(real) offset, SV(real) nudge) {
    SV(form) p = SV(position)(axis, offset);
    p = SV(form_select)(SV(le)(offset, SV(splat)(axis->start_offset)),
                        SV(constant_operand)(&axis->start).form, p);
    p = SV(form_select)(SV(le)(SV(splat)(axis->end_offset), offset), SV(constant_operand)(&axis->end).form,
                        p);
#if SVNA_FLUSHING
    if (SV(is_subnormal)(p.centre) | SV(is_subnormal)(p.err)) p.err = SV(err_close)(p.err);
#endif
    p.centre = SV(loose_fma)(nudge, SV(splat)(axis->half), p.centre);
    return SV(af1_of)(p, SV(span)(axis, p.centre, p.err));
}

ZS_INLINE SV(real) SV(corner_position)(const zs_frame *frame, int axis, uint32_t index) {
    const SV(real) offset = SV(splat)(SV(corner_offset)(frame, index));
    return SV(corner_operand)(SV(frame_axis)(frame, axis), offset, SVNA_K(0)).form.centre;
}

ZS_INLINE SV(form) SV(form_from)(SV(af1) x) {
    return x.form;
}

ZS_INLINE SV(af1) SV(af1_from)(SV(af1) x) {
    return x;
}

ZS_INLINE SV(interval) SV(interval_from)(SV(af1) x) {
    return x.bounds;
}

ZS_INLINE SV(value) SV(value_from)(SV(af1) x) {
    return SV(select)(SV(flags_have)(x.bounds.flags, SVNA_NOWHERE_DEFINED), SV(nan)(), x.form.centre);
}

/* KIND_times_constant gives the same result as KIND_mul, and is faster unless the constant is near zero. */

ZS_INLINE SV(form) SV(form_times_constant)(SV(form) x, SV(form) c) {
    return SV(form_scale)(x, c);
}

/* With a factor that is positive and finite, each end comes from the same end of x, and no product is NaN. */
ZS_INLINE SV(interval) SV(interval_times_constant)(SV(interval) x, SV(interval) c) {
    const SV(real) zero = SVNA_K(0);
    if (SV(any)(SV(lt)(c.hi, zero))) {
        x = SV(interval_neg)(x);
        c = SV(interval_neg)(c);
    }
    if (!SV(any)(SV(both)(SV(lt)(zero, c.lo), SV(is_finite)(c.hi)))) return SV(interval_mul)(x, c);
    return SV(interval_flagged)(SV(mul_down)(x.lo, SV(select)(SV(lt)(zero, x.lo), c.lo, c.hi)),
                                SV(mul_up)(x.hi, SV(select)(SV(lt)(x.hi, zero), c.lo, c.hi)),
                                x.flags | c.flags);
}

ZS_INLINE SV(af1) SV(af1_times_constant)(SV(af1) x, SV(af1) c) {
    return SV(af1_of)(SV(form_scale)(x.form, c.form), SV(interval_times_constant)(x.bounds, c.bounds));
}

ZS_INLINE SV(value) SV(value_times_constant)(SV(value) x, SV(value) c) {
    return SV(mul)(x, c);
}

/* On a tape, a result has the symbols of all its operands, whether or not it needs them, so they are known in
 * advance and are the same on every cell. KIND_having sets them, and KIND_symbols reads them. */

ZS_INLINE SV(form) SV(form_having)(SV(form) x, unsigned symbols) {
    x.symbols = symbols;
    return x;
}

ZS_INLINE SV(af1) SV(af1_having)(SV(af1) x, unsigned symbols) {
    x.form.symbols = symbols;
    return x;
}

ZS_INLINE SV(interval) SV(interval_having)(SV(interval) x, unsigned symbols) {
    (void)symbols;
    return x;
}

ZS_INLINE SV(value) SV(value_having)(SV(value) x, unsigned symbols) {
    (void)symbols;
    return x;
}

ZS_INLINE unsigned SV(form_symbols)(const SV(form) * x) {
    return x->symbols;
}

ZS_INLINE unsigned SV(interval_symbols)(const SV(interval) * x) {
    (void)x;
    return 0;
}

ZS_INLINE unsigned SV(af1_symbols)(const SV(af1) * x) {
    return x->form.symbols;
}

ZS_INLINE unsigned SV(value_symbols)(const SV(value) * x) {
    (void)x;
    return 0;
}

/* The functions below read a tape's result. svna has KIND_is_inside, KIND_is_outside and the other ranges. */

ZS_INLINE SV(interval) SV(interval_range)(SV(interval) x) {
    return x;
}

/* KIND_is_positive returns whether the value is proven to be defined and positive. */
ZS_INLINE SV(mask) SV(form_is_positive)(SV(form) x) {
    return SV(form_is_outside)(x);
}

ZS_INLINE SV(mask) SV(interval_is_positive)(SV(interval) x) {
    return SV(interval_is_inside)(SV(interval_neg)(x));
}

ZS_INLINE SV(mask) SV(af1_is_positive)(SV(af1) x) {
    return SV(af1_is_inside)(SV(af1_neg)(x));
}

/* KIND_is_deep also requires an inside value to be below -shallow, which is 0 except with intervals. */
ZS_INLINE SV(mask) SV(form_is_deep)(SV(form) x, float shallow) {
    (void)shallow;
    return SV(form_is_inside)(x);
}

ZS_INLINE SV(mask) SV(interval_is_deep)(SV(interval) x, float shallow) {
    return SV(both)(SV(interval_is_inside)(x), SV(lt)(x.hi, SVNA_K(-shallow)));
}

ZS_INLINE SV(mask) SV(af1_is_deep)(SV(af1) x, float shallow) {
    (void)shallow;
    return SV(af1_is_inside)(x);
}

/* KIND_value reads an approximate value from a plain number, or from the af1 of a direct callback. */
ZS_INLINE SV(real) SV(value_value)(SV(value) x) {
    return x;
}

ZS_INLINE SV(real) SV(af1_value)(SV(af1) x) {
    return SV(value_from)(x);
}

/* Sanitises the result of a direct callback. Bounds that are NaN or reversed become the whole real line. */
ZS_INLINE SV(af1) SV(direct_result)(SV(interval) range) {
    const SV(real) infinity = SV(infinity)();
    const SV(mask) sane = SV(le)(range.lo, range.hi);
    range.lo = SV(min)(SV(select)(sane, range.lo, SV(neg)(infinity)), SV(largest)());
    range.hi = SV(max)(SV(select)(sane, range.hi, infinity), SV(neg)(SV(largest)()));
    range.flags = range.flags |
                  SV(flags_where)(SV(flags_have)(range.flags, SVNA_NOWHERE_DEFINED), SVNA_MAYBE_UNDEFINED);
    return SV(af1_constant)(range);
}

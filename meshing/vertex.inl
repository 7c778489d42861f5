/* Where a vertex lies on its edge. A body over svna's scalar primitives, run by both back ends. */

/* The point between from and to where the line through f's values at them is zero: at least `margin` of the
 * way from either end, and half-way if a value is undefined. Only the magnitudes count, because an end whose
 * sign was settled by other means has a value near 0 of any sign. */
ZS_INLINE SV(real)
    SV(vertex_between)(SV(real) from, SV(real) to, SV(real) f_from, SV(real) f_to, SV(real) margin) {
    SV(real) t = SV(div)(SV(abs)(f_from), SV(add)(SV(abs)(f_from), SV(abs)(f_to)));
    t = SV(select)(SV(is_number)(t), t, SVNA_K(0.5));
    t = SV(min)(SV(max)(t, margin), SV(sub)(SVNA_K(1), margin));
    return SV(add)(from, SV(mul)(t, SV(sub)(to, from)));
}

ZS_INLINE SV(real) SV(corner_position)(const zs_frame *frame, int axis, uint32_t index) {
    return SV(corner_operand)(SV(frame_axis)(frame, axis), SV(corner_offset)(frame, index), SVNA_K(0))
        .form.centre;
}

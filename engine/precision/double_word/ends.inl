/* Computes the input and output of a tape in double words: a cell's coordinates, and the result's enclosure.
 * This is a body for one precision, with SV and SW as in svna/words.h. */

typedef SVNA_PICK(zs_axis32x2, zs_axis64x2) SW(axis);

ZS_INLINE const SW(axis) * SW(frame_axis)(const zs_frame *frame, int axis) {
    return &frame->axes.SVNA_PICK(f32x2, f64x2)[axis];
}

ZS_INLINE SW(ball) SW(stored_ball)(const SV(real) words[2], SV(real) err) {
    return SW(ball_of)(SW(words)(words[0], words[1]), err);
}

/* Returns the offset in half cells that 22 bits of an index contribute. It is exact in f32 and f64. */
ZS_INLINE SV(real) SW(index_part)(uint64_t index, int shift) {
    return SV(mul)((SV(real))(uint32_t)(index >> shift & 0x3fffff), SW(power_of_two)(shift + 1));
}

/* Returns the coordinate over cell `index`, clipped to the box, which keeps the sign at a face. Faces that
 * the precision can represent are exact. */
SVNA_RARE SW(interval) SW(interval_coordinate)(const zs_frame *frame, int axis, uint64_t index) {
    const SW(axis) *a = SW(frame_axis)(frame, axis);
    const SW(interval) start = SW(ball_range)(SW(stored_ball)(a->start, a->start_err));
    const SW(interval) half = SW(ball_range)(SW(stored_ball)(a->half, a->half_err));
    SW(interval) halves = SW(interval_of)(SW(of)(0), SW(of)(2));
    for (int shift = 0; shift < 64 && index >> shift; shift += 22)
        halves = SW(interval_add)(halves, SW(interval_number)(SW(index_part)(index, shift)));
    const SW(interval) box = SW(interval_of)(SW(words)(a->lo[0], a->lo[1]), SW(words)(a->hi[0], a->hi[1]));
    return SW(interval_narrow)(box, SW(interval_add)(start, SW(interval_mul)(halves, half)));
}

ZS_INLINE SW(af1) SW(af1_coordinate)(const zs_frame *frame, int axis, uint64_t index) {
    return SW(af1_variable)(axis, SW(interval_coordinate)(frame, axis, index));
}

/* Returns start + (2 index + 1 + e) half, which needs no directed rounding. */
ZS_INLINE SW(form) SW(form_coordinate)(const zs_frame *frame, int axis, uint64_t index) {
    const SW(axis) *a = SW(frame_axis)(frame, axis);
    SW(form) halves = SW(form_line)(axis, SW(ball_of)(SW(of)(SW(index_part)(index, 0) + 1), 0), SW(of)(1));
    for (int shift = 22; shift < 64 && index >> shift; shift += 22)
        halves = SW(form_add)(halves, SW(form_point)(SW(of)(SW(index_part)(index, shift))));
    return SW(form_add)(SW(form_mul)(halves, SW(form_ball)(SW(stored_ball)(a->half, a->half_err))),
                        SW(form_ball)(SW(stored_ball)(a->start, a->start_err)));
}

/* Rounds outward to f64, which keeps the signs of both ends. */
ZS_INLINE zs_enclosure SW(enclosure)(SW(interval) f) {
#if SVNA_BITS == 32
    const zs_enclosure range = {zs_f32x2_to_double(f.lo.hi, f.lo.lo, 0),
                                zs_f32x2_to_double(f.hi.hi, f.hi.lo, 1), f.flags};
#else
    const zs_enclosure range = {SW(below)(f.lo), SW(above)(f.hi), f.flags};
#endif
    return range;
}

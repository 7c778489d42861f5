/* Turns a question of engine/kernels/questions.inl into the operands of a tape, and the tape's result into
 * the answer, for a thread that takes one question at a time.
 *
 * The includer defines zs_number, ZS_KIND(suffix), ZS_DIMENSION, and ZS_ASKS_<kind> for each kind of question
 * that it wants. Its ZS_DEFINE_ANSWER(kind) is called for those, and joins zs_<kind>_operand to
 * zs_<kind>_read. */

#define ZS_OPERAND(kind)                                                                                     \
    ZS_INLINE zs_number zs_##kind##_operand(ZS_UNUSED const zs_context *context,                             \
                                            const SV(kind##_question) * question, int axis)
#define ZS_READ(kind)                                                                                        \
    ZS_INLINE SV(kind##_answer) zs_##kind##_read(ZS_UNUSED const zs_context *context,                        \
                                                 ZS_UNUSED const SV(kind##_question) * question,             \
                                                 zs_number f, ZS_UNUSED double exact_range)

ZS_INLINE SV(real) zs_offset_of(const zs_frame *frame, uint64_t parent, int axis) {
    return SV(parent_offset)(frame, ZS_DIMENSION, zs_parent_index(parent, ZS_DIMENSION, axis));
}

ZS_INLINE SV(af1) zs_child_operand(const zs_frame *frame, uint64_t parent, unsigned child, int axis) {
    return SV(child_operand)(SV(frame_axis)(frame, axis), axis, zs_offset_of(frame, parent, axis),
                             (SV(real))(child >> axis & 1));
}

#ifdef ZS_ASKS_value
ZS_OPERAND(value) {
    return ZS_KIND(_from)(SV(af1_number)(question->at[axis]));
}

ZS_READ(value) {
    return ZS_KIND(_value)(f);
}

ZS_DEFINE_ANSWER(value)
#endif

#ifdef ZS_ASKS_gradient
ZS_OPERAND(gradient) {
    return SV(point_operand)(axis, question->at[axis], (SV(real))context->point_error);
}

ZS_READ(gradient) {
    const SV(vector)
        d = {{f.symbols & 1 ? f.d[0] : 0, f.symbols & 2 ? f.d[1] : 0, f.symbols & 4 ? f.d[2] : 0}};
    return d;
}

ZS_DEFINE_ANSWER(gradient)
#endif

#ifdef ZS_ASKS_corner
ZS_OPERAND(corner) {
    return ZS_KIND(_from)(SV(corner_operand)(SV(frame_axis)(&context->frame, axis),
                                             SV(corner_offset)(&context->frame, question->corner[axis]),
                                             question->nudge[axis]));
}

ZS_READ(corner) {
    const SV(corner_answer) answer = {ZS_KIND(_range)(f), exact_range};
    return answer;
}

ZS_DEFINE_ANSWER(corner)
#endif

#ifdef ZS_ASKS_cell
ZS_OPERAND(cell) {
    return ZS_KIND(_from)(zs_child_operand(&context->frame, question->parent, question->part, axis));
}

ZS_READ(cell) {
    const SV(form) form = ZS_KIND(_affine)(f, 7);
    const SV(affine_bound)
        bound = {form.centre, {form.slope[0], form.slope[1], form.slope[2]}, form.err, ZS_KIND(_facts)(f)};
    return bound;
}

ZS_DEFINE_ANSWER(cell)
#endif

#ifdef ZS_ASKS_fill
#include "engine/kernels/fill.inl"

ZS_OPERAND(fill) {
    return zs_child_operand(&context->frame, question->parent, question->part, axis);
}

ZS_READ(fill) {
    const SV(interval) bounds = SV(af1_fill)(f, ZS_DIMENSION, &context->cuts, question->part >> 3);
    const zs_fill fill = {(uint32_t)bounds.lo, (uint32_t)bounds.hi};
    return fill;
}

ZS_DEFINE_ANSWER(fill)
#endif

#ifdef ZS_ASKS_part
ZS_OPERAND(part) {
    return SV(part_operand)(SV(frame_axis)(&context->frame, axis), axis,
                            zs_offset_of(&context->frame, question->parent, axis), question->part);
}

ZS_READ(part) {
    zs_part_bounds bounds = {{f.f.lo, f.f.hi, f.f.flags}, {0, 0, 0}, {0, 0, 0}, exact_range};
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        if (!(f.symbols >> axis & 1)) continue;
        bounds.lo[axis] = f.d[axis].lo;
        bounds.hi[axis] = f.d[axis].hi;
    }
    return bounds;
}

ZS_DEFINE_ANSWER(part)
#endif

#ifdef ZS_ASKS_segment
ZS_OPERAND(segment) {
    return ZS_KIND(_from)(SV(segment_operand)(SV(frame_axis)(&context->frame, axis), question->centre[axis],
                                              question->radius[axis], (SV(real))context->slack[axis]));
}

ZS_READ(segment) {
    const SV(form) form = ZS_KIND(_affine)(f, 1);
    const SV(affine_bound) bound = {form.centre, {form.slope[0], 0, 0}, form.err, ZS_KIND(_facts)(f)};
    return bound;
}

ZS_DEFINE_ANSWER(segment)
#endif

#undef ZS_OPERAND
#undef ZS_READ

/* Defines zs_answer(context, program, question), which evaluates f for one kind of question. The macro
 * ZS_ASKS_<kind> selects it, and engine/kernels/questions.inl describes the kinds. */
#include "engine/kernels/kernel.h"

#include "engine/kernels/questions.inl"

ZS_INLINE zs_program zs_program_for(const zs_context &context, uint64_t parent) {
    return zs_program_at(context.regions, parent, zs_parent_level(&context.frame));
}

/* Builds each axis's input with operand(axis), runs the tape, and returns read(result). */
template <class Answer, class Operand, class Read>
ZS_INLINE Answer zs_ask(zs_program program, Operand operand, Read read) {
    zs_inputs in;
#pragma unroll
    for (int axis = 0; axis < ZS_DIMENSION; axis++) in[axis][0] = operand(axis);
    Answer answer = {};
    zs_evaluate(program, in, [&](int, const zs_number &f) { answer = read(f); });
    return answer;
}

ZS_INLINE SV(real) zs_offset_of(const zs_context &context, zs_cell_part cell, int axis) {
    return SV(parent_offset)(&context.frame, ZS_DIMENSION, zs_parent_index(cell.parent, ZS_DIMENSION, axis));
}

ZS_INLINE SV(af1) zs_child_operand(const zs_context &context, zs_cell_part child, int axis) {
    return SV(child_operand)(SV(frame_axis)(&context.frame, axis), axis, zs_offset_of(context, child, axis),
                             child.part >> axis & 1);
}

#if defined(ZS_ASKS_value)

ZS_INLINE SV(real) zs_answer(const zs_context &, zs_program program, SV(vector) point) {
    const auto operand = [&](int axis) { return ZS_KIND(_from)(SV(af1_number)(point.at[axis])); };
    return zs_ask<SV(real)>(program, operand, [](const zs_number &f) { return ZS_KIND(_value)(f); });
}

#elif defined(ZS_ASKS_gradient)

ZS_INLINE SV(vector) zs_answer(const zs_context &context, zs_program program, SV(vector) point) {
    const auto operand = [&](int axis) {
        return SV(point_operand)(axis, point.at[axis], (SV(real))context.point_error);
    };
    return zs_ask<SV(vector)>(program, operand, [](const zs_number &f) {
        return SV(vector){
            {f.symbols & 1 ? f.d[0] : 0, f.symbols & 2 ? f.d[1] : 0, f.symbols & 4 ? f.d[2] : 0}};
    });
}

#elif defined(ZS_ASKS_corner)

ZS_INLINE SV(corner_answer) zs_answer(const zs_context &context, zs_program program, zs_corner_point probe) {
    const auto operand = [&](int axis) {
        return ZS_KIND(_from)(SV(corner_operand)(SV(frame_axis)(&context.frame, axis),
                                                 SV(corner_offset)(&context.frame, probe.corner[axis]),
                                                 probe.nudge[axis]));
    };
    return {zs_ask<SV(interval)>(program, operand, [](const zs_number &f) { return ZS_KIND(_range)(f); }),
            program.exact_range};
}

#elif defined(ZS_ASKS_cell)

ZS_INLINE SV(affine_bound) zs_answer(const zs_context &context, zs_program program, zs_cell_part child) {
    const auto operand = [&](int axis) { return ZS_KIND(_from)(zs_child_operand(context, child, axis)); };
    return zs_ask<SV(affine_bound)>(program, operand, [](const zs_number &f) {
        const SV(form) form = ZS_KIND(_affine)(f, 7);
        return SV(affine_bound){
            form.centre, {form.slope[0], form.slope[1], form.slope[2]}, form.err, ZS_KIND(_facts)(f)};
    });
}

#elif defined(ZS_ASKS_fill)

#include "engine/kernels/fill.inl"

ZS_INLINE zs_fill zs_answer(const zs_context &context, zs_program program, zs_cell_part child) {
    const auto operand = [&](int axis) { return zs_child_operand(context, child, axis); };
    return zs_ask<zs_fill>(program, operand, [&](const zs_number &f) {
        const SV(interval) bounds = SV(af1_fill)(f, ZS_DIMENSION, &context.cuts, child.part >> 3);
        return zs_fill{(uint32_t)bounds.lo, (uint32_t)bounds.hi};
    });
}

#elif defined(ZS_ASKS_part)

ZS_INLINE zs_part_bounds zs_answer(const zs_context &context, zs_program program, zs_cell_part part) {
    const auto operand = [&](int axis) {
        return SV(part_operand)(SV(frame_axis)(&context.frame, axis), axis, zs_offset_of(context, part, axis),
                                part.part);
    };
    return zs_ask<zs_part_bounds>(program, operand, [&](const zs_number &f) {
        zs_part_bounds bounds = {{f.f.lo, f.f.hi, f.f.flags}, {}, {}, program.exact_range};
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            if (!(f.symbols >> axis & 1)) continue;
            bounds.lo[axis] = f.d[axis].lo;
            bounds.hi[axis] = f.d[axis].hi;
        }
        return bounds;
    });
}

#elif defined(ZS_ASKS_segment)

ZS_INLINE SV(affine_bound) zs_answer(const zs_context &context, zs_program program, SV(segment) segment) {
    const auto operand = [&](int axis) {
        return ZS_KIND(_from)(SV(segment_operand)(SV(frame_axis)(&context.frame, axis), segment.centre[axis],
                                                  segment.radius[axis], (SV(real))context.slack[axis]));
    };
    return zs_ask<SV(affine_bound)>(program, operand, [](const zs_number &f) {
        const SV(form) form = ZS_KIND(_affine)(f, 1);
        return SV(affine_bound){form.centre, {form.slope[0], 0, 0}, form.err, ZS_KIND(_facts)(f)};
    });
}

#endif

/* Evaluates f on a parent's children: all in one thread (the stencil layout), or in one thread each. */

enum { ZS_CHILDREN = 1 << ZS_DIMENSION, ZS_THREADS_PER_PARENT = ZS_SIDE == 1 ? ZS_CHILDREN : 1 };

/* Calls sink(child, f) for this thread's children, and sets index to the parent's integer coordinates. */
template <class Sink>
ZS_INLINE void zs_evaluate_children(const zs_frame &frame, uint64_t key, uint64_t (&index)[3], Sink sink) {
    const unsigned own = threadIdx.x % ZS_THREADS_PER_PARENT;
    zs_inputs in;
#pragma unroll
    for (int axis = 0; axis < ZS_DIMENSION; axis++) {
        index[axis] = zs_parent_index(key, ZS_DIMENSION, axis);
        const SV(real) offset = SV(parent_offset)(&frame, ZS_DIMENSION, index[axis]);
#pragma unroll
        for (int i = 0; i < ZS_SIDE; i++)
            in[axis][i] = ZS_KIND(_from)(
                SV(child_operand)(SV(frame_axis)(&frame, axis), axis, offset, i + (own >> axis & 1)));
    }
    zs_evaluate(zs_whole_program(), in, [&](int point, const zs_number &f) { sink(point + own, f); });
}

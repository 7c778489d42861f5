/* The interpreter's entry points for the children of cells. */

static SV(interval) K(whole_range)(const NUMBER *result, int element) {
    return K(range)(K(load)(&result[element], K(symbols)(result)));
}

static __attribute__((HOT)) const NUMBER *K(run_children)(const zs_evaluator *e, const zs_frame *frame,
                                                          const lane_array offsets[3]) {
    const int vectors = e->children->vectors;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        if (axis >= e->dimension) continue;
        NUMBER *slot = K(slot)(e, (uint32_t)axis);
        const SV(axis) *along = SV(frame_axis)(frame, axis);
        for (int second = 0; second < 2; second++)
            for (int v = 0; v < vectors; v++) {
                const SV(af1) x = SV(child_operand)(along, axis, offsets[axis].vectors[v], SVNA_K(second));
                K(store)(slot++, K(from)(x));
            }
    }
    return K(run)(e, e->children);
}

static __attribute__((HOT)) void K(classify)(const zs_evaluator *e, const zs_frame *frame,
                                             const zs_cell *parents, size_t count, bool keep_faces,
                                             uint8_t *active, uint8_t *inside) {
    const int vectors = e->children->vectors, dimension = e->dimension;
    const uint8_t *order = K(result_order)(e, e->children);
    for (size_t done = 0, size; done < count; done += size) {
        lane_array offsets[3];
        size = load_parents(e, e->children, frame, parents + done, count - done, offsets);
        const NUMBER *result = K(run_children)(e, frame, offsets);
        const unsigned symbols = K(symbols)(result);
        flag_array stays, within;
        for (int v = 0; v < vectors; v++) {
            SV(flags) in = SV(flags_splat)(0), out = in;
            for (int child = 0; child < 1 << dimension; child++) {
                const NUMBER f = K(load)(&result[order[child * vectors + v]], symbols);
                in |= SV(flags_where)(K(is_inside)(f), 1u << child);
                out |= SV(flags_where)(K(is_outside)(f), 1u << child);
            }
            stays.vectors[v] = (in | out) ^ SV(flags_splat)((1u << (1 << dimension)) - 1);
            within.vectors[v] = in;
        }
        if (frame->clipped || (keep_faces && near_faces(e, frame, offsets))) {
            for (size_t i = 0; i < size; i++) {
                uint64_t index[3];
                for (int axis = 0; axis < 3; axis++)
                    index[axis] = zs_parent_index(parents[done + i], dimension, axis);
                unsigned a = (unsigned)stays.lanes[i], b = (unsigned)within.lanes[i];
                zs_finish_masks(frame, dimension, index, keep_faces, &a, &b);
                stays.lanes[i] = a;
                within.lanes[i] = b;
            }
        }
        for (size_t i = 0; i < size; i++) active[done + i] = (uint8_t)stays.lanes[i];
        for (size_t i = 0; inside && i < size; i++) inside[done + i] = (uint8_t)within.lanes[i];
    }
}

static void K(enclose)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents, size_t count,
                       zs_enclosure *enclosures) {
    const size_t vectors = (size_t)e->children->vectors, children = (size_t)1 << e->dimension;
    const uint8_t *order = K(result_order)(e, e->children);
    for (size_t done = 0, size; done < count; done += size) {
        lane_array offsets[3];
        size = load_parents(e, e->children, frame, parents + done, count - done, offsets);
        const NUMBER *result = K(run_children)(e, frame, offsets);
        for (size_t i = 0; i < size; i++)
            for (size_t child = 0; child < children; child++)
                *enclosures++ =
                    lane_enclosure(K(whole_range)(result, order[child * vectors + i / LANES]), i % LANES);
    }
}

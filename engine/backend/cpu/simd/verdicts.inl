/* The interpreter's entry point for verdicts on single cells, one per lane. */

/* Evaluates one child of each parent, or the parent if `children` is NULL. *child gets the child numbers. */
static __attribute__((HOT)) const NUMBER *K(run_cells)(const zs_evaluator *e, const zs_frame *frame,
                                                       const zs_stencil *stencil, const zs_cell *parents,
                                                       const uint8_t *children, size_t size,
                                                       flag_array *child) {
    lane_array offsets[3];
    load_parents(e, stencil, frame, parents, size, offsets);
    for (size_t i = 0; children && i < size; i++) child->lanes[i] = children[i];
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const SV(axis) *along = SV(frame_axis)(frame, axis);
        for (int v = 0; axis < e->dimension && v < stencil->vectors; v++) {
            const SV(real) offset = offsets[axis].vectors[v];
            const SV(real) second =
                SV(select)(SV(flags_have)(child->vectors[v], 1u << axis), SVNA_K(1), SVNA_K(0));
            NUMBER *slot = K(slot)(e, (uint32_t)axis) + v;
            if (children)
                K(store)(slot, K(from)(SV(child_operand)(along, axis, offset, second)));
            else
                K(store)(slot, K(from)(SV(parent_operand)(along, axis, offset)));
        }
    }
    return K(run)(e, stencil);
}

static __attribute__((HOT)) void K(verdicts)(const zs_evaluator *e, const zs_frame *frame,
                                             const zs_cell *parents, const uint8_t *children, size_t count,
                                             uint32_t *verdicts) {
    zs_stencil stencil = *e->points;
    for (size_t done = 0, size; done < count; done += size) {
        size = fit_points(&stencil, count - done < MOST_PARENTS ? count - done : MOST_PARENTS);
        flag_array child = {0};
        const NUMBER *result =
            K(run_cells)(e, frame, &stencil, parents + done, children ? children + done : NULL, size, &child);
        const uint8_t *order = K(result_order)(e, &stencil);
        flag_array found;
        for (int v = 0; v < stencil.vectors; v++) {
            const NUMBER f = K(load)(&result[order[v]], K(symbols)(result));
            found.vectors[v] = children ? (SV(flags_where)(K(is_inside)(f), ZS_INSIDE) |
                                           SV(flags_where)(K(is_outside)(f), ZS_OUTSIDE))
                                              << child.vectors[v]
                                        : K(predict_children)(f, e->dimension);
        }
        for (size_t i = 0; i < size; i++) verdicts[done + i] = (uint32_t)found.lanes[i];
    }
}

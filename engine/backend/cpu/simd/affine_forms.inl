/* The interpreter's entry points that return the affine form of f, on ray segments and on cells. */

SVNA_INLINE void K(write_affine_forms)(const NUMBER *result, const uint8_t *order, size_t count,
                                       unsigned kept, SV(affine_bound) * forms) {
    for (size_t i = 0; i < count; i += LANES) {
        const NUMBER f = K(load)(&result[order[i / LANES]], K(symbols)(result));
        const SV(form) form = K(affine)(f, kept);
        const SV(flags) facts = K(facts)(f);
        for (size_t lane = 0; lane < LANES && i + lane < count; lane++)
            forms[i + lane] =
                (SV(affine_bound)){form.centre[lane],
                                   {form.slope[0][lane], form.slope[1][lane], form.slope[2][lane]},
                                   form.err[lane],
                                   (unsigned)facts[lane]};
    }
}

static __attribute__((HOT)) void K(affine_on_segments)(const zs_evaluator *e, const zs_frame *frame,
                                                       const double slack[3], const void *list, size_t count,
                                                       void *forms) {
    zs_stencil stencil = *e->points;
    for (size_t done = 0, size; done < count; done += size) {
        size = fit_points(&stencil, count - done);
        const SV(segment) *segments = (const SV(segment) *)list + done;
        lane_array centres[3], radii[3];
        for (size_t i = 0; i < (size_t)stencil.vectors * LANES; i++) {
            const SV(segment) *s = &segments[i < size ? i : 0];
            SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
                centres[axis].lanes[i] = s->centre[axis];
                radii[axis].lanes[i] = s->radius[axis];
            }
        }
        for (int axis = 0; axis < 3; axis++)
            for (int v = 0; v < stencil.vectors; v++) {
                const SV(af1) x = SV(segment_operand)(SV(frame_axis)(frame, axis), centres[axis].vectors[v],
                                                      radii[axis].vectors[v], SVNA_K(slack[axis]));
                K(store)(K(slot)(e, (uint32_t)axis) + v, K(from)(x));
            }
        const NUMBER *result = K(run)(e, &stencil);
        K(write_affine_forms)
        (result, K(result_order)(e, &stencil), size, 1, (SV(affine_bound) *)forms + done);
    }
}

static void K(affine_on_children)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents,
                                  size_t count, void *forms) {
    const size_t vectors = (size_t)e->children->vectors;
    const uint8_t *order = K(result_order)(e, e->children);
    for (size_t done = 0, size; done < count; done += size) {
        lane_array offsets[3];
        size = load_parents(e, e->children, frame, parents + done, count - done, offsets);
        const NUMBER *result = K(run_children)(e, frame, offsets);
        for (size_t child = 0; child < 8; child++) {
            SV(affine_bound) column[ZS_STENCIL_ROOM / 8 * LANES];
            K(write_affine_forms)(result, order + child * vectors, size, 7, column);
            for (size_t i = 0; i < size; i++) ((SV(affine_bound) *)forms)[8 * (done + i) + child] = column[i];
        }
    }
}

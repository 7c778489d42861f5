/* The interpreter's entry points for the corners of cells. */

/* The 27 corners fill the stencil, so it has room for only one vector of parents. */
static __attribute__((HOT)) void K(corners)(const zs_evaluator *e, const zs_frame *frame,
                                            const zs_cell *parents, size_t count, uint32_t *negative,
                                            uint32_t *doubtful) {
    const uint8_t *order = K(result_order)(e, e->corners);
    for (size_t done = 0, size; done < count; done += size) {
        lane_array offsets[3];
        size = load_parents(e, e->corners, frame, parents + done, count - done, offsets);
        for (int axis = 0; axis < 3; axis++)
            for (int i = 0; i < 3; i++) {
                const SV(real) offset = SV(add)(offsets[axis].vectors[0], SVNA_K(2 * i - 2));
                NUMBER *slot = K(slot)(e, (uint32_t)axis);
                slot[i] = K(from)(SV(corner_operand)(SV(frame_axis)(frame, axis), offset, SVNA_K(0)));
            }
        const NUMBER *result = K(run)(e, e->corners);
        SV(flags) below = SV(flags_splat)(0), above = below;
        for (int corner = 0; corner < 27; corner++) {
            const NUMBER f = K(load)(&result[order[corner]], 0);
            below |= SV(flags_where)(K(is_deep)(f, frame->shallow), 1u << corner);
            above |= SV(flags_where)(K(is_positive)(f), 1u << corner);
        }
        const SV(flags) neither = (below | above) ^ SV(flags_splat)((1u << 27) - 1);
        for (size_t i = 0; i < size; i++) {
            negative[done + i] = (uint32_t)below[i];
            doubtful[done + i] = (uint32_t)neither[i];
        }
    }
}

static void K(probe)(const zs_evaluator *e, const zs_frame *frame, const zs_corner_point *probes,
                     size_t count, zs_enclosure *enclosures) {
    zs_stencil stencil = *e->points;
    for (size_t done = 0, size; done < count; done += size) {
        size = fit_points(&stencil, count - done);
        for (int axis = 0; axis < 3; axis++) {
            lane_array offsets, nudges;
            for (size_t i = 0; i < (size_t)stencil.vectors * LANES; i++) {
                const zs_corner_point *probe = &probes[done + (i < size ? i : 0)];
                offsets.lanes[i] = SV(corner_offset)(frame, probe->corner[axis]);
                nudges.lanes[i] = probe->nudge[axis];
            }
            NUMBER *slot = K(slot)(e, (uint32_t)axis);
            for (int v = 0; v < stencil.vectors; v++)
                slot[v] = K(from)(
                    SV(corner_operand)(SV(frame_axis)(frame, axis), offsets.vectors[v], nudges.vectors[v]));
        }
        const NUMBER *result = K(run)(e, &stencil);
        const uint8_t *order = K(result_order)(e, &stencil);
        for (size_t i = 0; i < size; i++)
            enclosures[done + i] = lane_enclosure(K(whole_range)(result, order[i / LANES]), i % LANES);
    }
}

/* The interpreter's entry point for arbitrary boxes, which need not be cells of a grid. */

static void K(boxes)(const zs_evaluator *e, zs_box_query *boxes, size_t count) {
    zs_stencil stencil = *e->points;
    for (size_t size; count; boxes += size, count -= size) {
        size = fit_points(&stencil, count);
        for (int axis = 0; axis < e->dimension; axis++) {
            lane_array lo, hi;
            for (size_t i = 0; i < (size_t)stencil.vectors * LANES; i++) {
                const zs_box_query *box = &boxes[i < size ? i : 0];
                lo.lanes[i] = (SV(scalar))box->lo[axis];
                hi.lanes[i] = (SV(scalar))box->hi[axis];
            }
            for (int v = 0; v < stencil.vectors; v++) {
                const SV(af1) x = SV(af1_variable)(axis, SV(interval_of)(lo.vectors[v], hi.vectors[v]));
                K(store)(K(slot)(e, (uint32_t)axis) + v, K(from)(x));
            }
        }
        const NUMBER *result = K(run)(e, &stencil);
        const uint8_t *order = K(result_order)(e, &stencil);
        for (size_t i = 0; i < size; i += LANES) {
            const SV(interval) range = K(whole_range)(result, order[i / LANES]);
            const SV(form) form = K(affine)(K(load)(&result[order[i / LANES]], K(symbols)(result)), ~0u);
            for (size_t lane = 0; lane < LANES && i + lane < size; lane++) {
                boxes[i + lane].f = lane_enclosure(range, lane);
                for (int axis = 0; axis < 3; axis++) boxes[i + lane].slope[axis] = form.slope[axis][lane];
            }
        }
    }
}

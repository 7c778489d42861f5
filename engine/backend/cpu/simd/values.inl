/* The interpreter's entry point for values at points. */

static __attribute__((HOT)) void K(values)(const zs_evaluator *e, const void *const coordinates[3],
                                           size_t count, void *values) {
    zs_stencil stencil = *e->points;
    for (size_t done = 0, size; done < count; done += size) {
        size = fit_points(&stencil, count - done);
        lane_array column;
        for (int axis = 0; axis < e->dimension; axis++) {
            load_column(&stencil, (const SV(scalar) *)coordinates[axis] + done, size, &column);
            for (int v = 0; v < stencil.vectors; v++)
                K(store)(K(slot)(e, (uint32_t)axis) + v, K(from)(SV(af1_number)(column.vectors[v])));
        }
        const NUMBER *result = K(run)(e, &stencil);
        const uint8_t *order = K(result_order)(e, &stencil);
        for (int v = 0; v < stencil.vectors; v++) column.vectors[v] = K(value)(K(load)(&result[order[v]], 0));
        memcpy((SV(scalar) *)values + done, column.lanes, size * sizeof(SV(scalar)));
    }
}

/* The kernels that work on connected parts of the solid, and those that read the solution. */

ZS_INLINE double volume_in(const zs_parts_job *job, int dimension, const zs_fragment *fragment,
                           uint64_t slot) {
    const zs_brick_cell pos = zs_pos_of(dimension, slot);
    if (job->parts && !zs_is_uniform(&job->domain.matrix, pos) &&
        job->parts[zs_place_of(&job->domain.matrix, dimension, pos, 1, 0)] != fragment->part)
        return 0;
    return volume_of(&job->domain, dimension, pos, job->centres_only);
}

/* An item is a fragment. Sums the vector and its magnitude over it. */
ZS_KERNEL(sum_fragments, zs_parts_job) {
    zs_fragment fragment = job->fragments[item];
    const uint64_t first = (uint64_t)fragment.brick * zs_brick_cells(dimension);
    fragment.sum = fragment.magnitude = fragment.largest = fragment.volume = 0;
    for (uint64_t slot = first; slot < first + zs_brick_cells(dimension); slot++) {
        const double volume = volume_in(job, dimension, &fragment, slot);
        if (volume == 0) continue;
        const double amount = job->vector[slot] * (job->extensive ? 1 : volume);
        fragment.sum += amount;
        fragment.magnitude += fabs(amount);
        fragment.volume += volume;
        fragment.largest = fmax(fragment.largest, fabs(amount));
    }
    job->fragments[item] = fragment;
}

/* An item is a cell of a fragment's brick. Subtracts the shift from the vector; NaN hides the cell. */
ZS_KERNEL(shift_fragments, zs_parts_job) {
    const zs_fragment *fragment = &job->fragments[item / zs_brick_cells(dimension)];
    const uint64_t slot =
        (uint64_t)fragment->brick * zs_brick_cells(dimension) + item % zs_brick_cells(dimension);
    const double volume = volume_in(job, dimension, fragment, slot);
    if (volume > 0) job->vector[slot] -= fragment->shift * (job->extensive ? volume : 1);
}

/* A cell that holds less of the solid than this has an equation, but its value is not shown. */
#define LEAST_VOLUME_SHOWN 1e-4

/* An item is a slot. Reduces the volume, and the vector's integral, minimum and maximum. */
ZS_KERNEL(value_range, zs_parts_job) {
    const double volume = volume_of(&job->domain, dimension, zs_pos_of(dimension, item), job->centres_only),
                 value = job->vector[item];
    const zs_reduction one = {{volume, volume * value}, value, value};
    if (volume > LEAST_VOLUME_SHOWN && !isnan(value)) zs_reduction_add(total, one);
}

/* An item is a cell of a stored brick. */
ZS_KERNEL(hide_slivers, zs_parts_job) {
    if (!(job->domain.volumes[item] > LEAST_VOLUME_SHOWN))
        job->vector[zs_slot_of(dimension, zs_stored_pos(&job->domain.matrix, dimension, item))] = NAN;
}

/* An item is a cell of the window. */
ZS_KERNEL(read_window, zs_window_job) {
    const uint64_t row = item / job->counts[0];
    const uint32_t cell[3] = {(uint32_t)(job->first[0] + item % job->counts[0]),
                              (uint32_t)(job->first[1] + row % job->counts[1]),
                              (uint32_t)(job->first[2] + row / job->counts[1])};
    const zs_brick_cell pos = zs_pos_find(job->keys, job->count, dimension, cell);
    job->values[item] = pos.brick < job->count ? job->u[zs_slot_of(dimension, pos)] : NAN;
}

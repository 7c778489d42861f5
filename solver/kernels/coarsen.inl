/* The kernels that build the coarser grids. An item is a cell of a stored brick, unless stated otherwise. */

/* An item is a brick. */
ZS_KERNEL(find_neighbours, zs_matrix_job) {
    const zs_brick_matrix *matrix = &job->matrix;
    zs_brick brick = {{0}, job->stored_at[item], 0, 0, 0};
    for (int side = 0; side < 2 * dimension; side++) {
        const int axis = side / 2;
        const uint32_t last = (matrix->cells[axis] - 1) >> zs_brick_bits(dimension);
        uint32_t at[3] = {0, 0, 0};
        for (int k = 0; k < dimension; k++) at[k] = zs_key_along(dimension, matrix->keys[item], k);
        const bool wraps = at[axis] == (side & 1 ? last : 0);
        at[axis] = wraps ? last - at[axis] : side & 1 ? at[axis] + 1 : at[axis] - 1;
        brick.beside[side] = wraps && !(matrix->periodic >> axis & 1)
                                 ? matrix->count
                                 : zs_key_find(matrix->keys, matrix->count, zs_key_at(dimension, at));
    }
    matrix->bricks[item] = brick;
    if (brick.stored_at != ZS_NO_INDEX) matrix->stored_bricks[brick.stored_at] = (uint32_t)item;
}

/* An item is a brick. */
ZS_KERNEL(find_parents, zs_matrix_job) {
    zs_brick *brick = &job->matrix.bricks[item];
    uint32_t at[3] = {0, 0, 0}, corner = 0;
    for (int axis = 0; axis < dimension; axis++) {
        const uint32_t along = zs_key_along(dimension, job->matrix.keys[item], axis),
                       halved = job->matrix.halved >> axis & 1;
        at[axis] = along >> halved;
        corner |= (along & halved) << axis;
    }
    brick->parent = zs_key_find(job->other.keys, job->other.count, zs_key_at(dimension, at));
    brick->corner = corner;
}

/* Whether the children of a coarse cell are disconnected within it. Bit c of onward[k] says that child c has
 * a link to its sibling along axis k. */
ZS_INLINE bool is_disconnected(unsigned present, const unsigned onward[3]) {
    unsigned reached = present & (0u - present), before = 0;
    while (reached != before) {
        before = reached;
        for (int k = 0; k < 3; k++)
            reached |= (reached & onward[k]) << (1 << k) | (reached >> (1 << k) & onward[k]);
    }
    return reached != present;
}

/* Scales a link that leaves a coarse cell along a halved axis. Each end moves half a cell outward, toward its
 * sibling, unless it has none. Both ends compute the same bits. */
ZS_INLINE double stretched_link(const zs_brick_matrix *fine, int dimension, zs_brick_cell at,
                                const zs_row *row, int side) {
    const double link = row->links[side];
    const zs_brick_cell next = zs_pos_beside(fine, dimension, at, side);
    if (link == 0 || zs_is_uniform(fine, at) || zs_is_uniform(fine, next)) return 0.5 * link;
    const int siblings = (row->links[side ^ 1] > 0) + (*zs_link_at(fine, dimension, next, side) > 0);
    return link / (1 + 0.5 * siblings);
}

/* A coarse link is the sum of the fine links across that side, so a wall or a gap keeps its conductance
 * however thin it is. Counts the coarse cells, and those that join disconnected children. */
ZS_KERNEL(coarsen, zs_matrix_job) {
    const zs_brick_matrix *matrix = &job->matrix, *fine = &job->other;
    const zs_brick_cell pos = zs_stored_pos(matrix, dimension, item);
    uint32_t cell[3] = {0, 0, 0};
    for (int axis = 0; axis < dimension; axis++)
        cell[axis] = zs_cell_along(matrix->keys, dimension, pos, axis) << (fine->halved >> axis & 1);
    const zs_brick_cell first = zs_pos_find(fine->keys, fine->count, dimension, cell);
    zs_row sum = {{0}, {0}};
    unsigned present = 0, onward[3] = {0, 0, 0};
    for (unsigned child = 0; child < 8 && first.brick < fine->count; child++) {
        if (child & ~fine->halved) continue;
        zs_brick_cell at = first;
        for (int axis = 0; axis < dimension; axis++) at.at[axis] += (int)(child >> axis & 1);
        const double share =
            zs_is_uniform(fine, at) ? 1 : fine->shares[zs_place_of(fine, dimension, at, 1, 0)];
        if (share == 0) continue;
        const zs_row row = zs_row_of(fine, dimension, at);
        present |= 1u << child;
        for (int side = 0; side < 2 * dimension; side++) {
            const int axis = side / 2;
            if (!(fine->halved >> axis & 1))
                sum.links[side] += row.links[side];
            else if ((child >> axis & 1) == (side & 1u))
                sum.links[side] += stretched_link(fine, dimension, at, &row, side);
            else if (side & 1 && row.links[side] > 0)
                onward[axis] |= 1u << child;
        }
        for (int axis = 0; axis < dimension; axis++) sum.sinks[axis] += share * row.sinks[axis];
    }
    for (int side = 0; side < 2 * dimension; side++)
        *zs_link_at(matrix, dimension, pos, side) = sum.links[side];
    for (int axis = 0; axis < dimension; axis++) *zs_sink_at(matrix, dimension, pos, axis) = sum.sinks[axis];
    total->sum[0] += present != 0;
    total->sum[1] += is_disconnected(present, onward);
}

/* Computes each cell's diagonal and share. */
ZS_KERNEL(set_diagonals, zs_matrix_job) {
    const zs_brick_cell pos = zs_stored_pos(&job->matrix, dimension, item);
    const zs_row row = zs_row_of(&job->matrix, dimension, pos);
    const unsigned second = (pos.at[0] & 1) | (pos.at[1] & 1) << 1 | (pos.at[2] & 1) << 2;
    const double diagonal = zs_row_diagonal(&row);
    job->matrix.diagonals[item] = diagonal;
    job->matrix.shares[item] = diagonal > 0 ? zs_row_share(&row, job->matrix.halved, second) : 0;
}

/* Marks the bricks whose links must be read. A link need not be read if it equals the grid's weight, or if u
 * is always 0 beyond it. All the items that write to a brick write the same value. */
ZS_KERNEL(find_uneven, zs_matrix_job) {
    const zs_brick_matrix *matrix = &job->matrix;
    if (matrix->diagonals[item] == 0) return;
    const zs_brick_cell pos = zs_stored_pos(matrix, dimension, item);
    ZS_UNROLL_SHORT for (int side = 0; side < 2 * dimension; side++) {
        if (*zs_link_at(matrix, dimension, pos, side) == matrix->weights[side / 2]) continue;
        const zs_brick_cell next = zs_pos_beside(matrix, dimension, pos, side);
        if (next.brick == matrix->count) continue;
        if (zs_is_uniform(matrix, next) || matrix->diagonals[zs_place_of(matrix, dimension, next, 1, 0)] > 0)
            matrix->bricks[pos.brick].uneven = 1;
    }
}

ZS_KERNEL(mark_links, zs_matrix_job) {
    const zs_row row = zs_row_of(&job->matrix, dimension, zs_stored_pos(&job->matrix, dimension, item));
    unsigned mark = zs_row_diagonal(&row) > 0 ? ZS_MARK_PRESENT : 0;
    for (int axis = 0; axis < dimension; axis++)
        mark |= (row.links[2 * axis + 1] > 0 ? 1u << axis : 0) | (row.sinks[axis] > 0 ? ZS_MARK_SINK : 0);
    job->marks[item] = (uint8_t)mark;
}

/* The kernels that assemble the equations of the finest grid, in the order in which they run. */

ZS_INLINE double volume_of(const zs_solver_domain *domain, int dimension, zs_brick_cell pos,
                           bool centres_only) {
    if (zs_is_uniform(&domain->matrix, pos)) return 1;
    const uint64_t place = zs_place_of(&domain->matrix, dimension, pos, 1, 0);
    return centres_only && domain->states[place] != ZS_CENTRE_INSIDE ? 0 : domain->volumes[place];
}

ZS_INLINE double width_of(const zs_solver_domain *domain, int dimension, zs_brick_cell pos, int axis) {
    if (domain->spacing.last[axis] == 1) return 1;
    return zs_cell_width(&domain->spacing, axis, zs_cell_along(domain->matrix.keys, dimension, pos, axis));
}

/* An item is a cell of a stored brick. It starts whole if it is proven inside, and otherwise empty. */
ZS_KERNEL(start_cells, zs_solver_domain) {
    const zs_brick_cell pos = zs_stored_pos(&job->matrix, dimension, item);
    bool inside = item / zs_brick_cells(dimension) >= job->mixed || job->states[item] == ZS_CENTRE_INSIDE;
    double widths[3] = {1, 1, 1};
    ZS_UNROLL_SHORT for (int axis = 0; axis < dimension; axis++) {
        const uint32_t cell = zs_cell_along(job->matrix.keys, dimension, pos, axis);
        widths[axis] = zs_cell_width(&job->spacing, axis, cell);
        inside = inside && cell < job->spacing.cells[axis];
    }
    job->states[item] = inside ? ZS_CENTRE_INSIDE : ZS_CENTRE_OUTSIDE;
    job->volumes[item] = inside ? widths[0] * widths[1] * widths[2] : 0;
    ZS_UNROLL_SHORT for (int axis = 0; axis < dimension; axis++) {
        const double area = inside ? widths[(axis + 1) % 3] * widths[(axis + 2) % 3] : 0;
        *zs_link_at(&job->matrix, dimension, pos, 2 * axis) = area;
        *zs_link_at(&job->matrix, dimension, pos, 2 * axis + 1) = area;
        *zs_sink_at(&job->matrix, dimension, pos, axis) = 0;
    }
}

/* ---- Quantities at the cells' centres. An item is a sample. ---- */

ZS_KERNEL(centre_points, zs_centres_job) {
    const zs_solver_domain *domain = &job->domain;
    const zs_brick_cell pos = zs_pos_of(dimension, job->first + item);
    ZS_UNROLL_SHORT for (int axis = 0; axis < dimension; axis++)
        job->samples.points[item * dimension + axis] =
        zs_cell_point(&domain->spacing, axis, zs_cell_along(domain->matrix.keys, dimension, pos, axis), 0.5);
    job->samples.wanted[item] = volume_of(domain, dimension, pos, true) > 0;
}

/* Counts the values that break the rule. */
ZS_KERNEL(check_samples, zs_samples) {
    if (!job->wanted[item])
        job->values[item] = 1;
    else if (!zs_obeys(job->rule, job->values[item]))
        total->sum[0] += 1;
}

/* Stores the samples and sums them. For an exact solution, it stores u's error. */
ZS_KERNEL(store_samples, zs_centres_job) {
    const uint64_t slot = job->first + item;
    double value = job->samples.values ? job->samples.values[item] : job->number;
    if (job->use == ZS_AS_SOURCE)
        value *= volume_of(&job->domain, dimension, zs_pos_of(dimension, slot), true);
    if (job->use == ZS_AS_EXACT) value = job->u[slot] - value;
    job->to[slot] = value;
    total->sum[0] += value;
}

/* ---- The surface. An item is a cell that it cuts, and then a patch of it. ---- */

ZS_KERNEL(add_cut_cells, zs_surface_job) {
    const zs_solver_domain *domain = &job->domain;
    const zs_cut_cell *cell = &job->cells[item];
    const zs_brick_cell pos = zs_pos_of(dimension, cell->slot);
    const uint64_t place = zs_place_of(&domain->matrix, dimension, pos, 1, 0);
    domain->states[place] = cell->centre_inside ? ZS_CENTRE_INSIDE : ZS_CENTRE_OUTSIDE;
    domain->volumes[place] = cell->volume;
    for (int side = 0; side < 2 * dimension; side++)
        *zs_link_at(&domain->matrix, dimension, pos, side) = cell->open[side];
    if (domain->conductivities) domain->conductivities[cell->slot] = cell->conductivity;
    domain->b[cell->slot] += cell->source;
}

ZS_KERNEL(add_patches, zs_surface_job) {
    const zs_patch *patch = &job->patches[item];
    if (patch->phase != job->phase) return;
    for (int axis = 0; axis < dimension; axis++)
        *zs_sink_at(&job->domain.matrix, dimension, zs_pos_of(dimension, patch->slot), axis) +=
            patch->sinks[axis];
    job->domain.b[patch->slot] += patch->supply;
}

/* ---- A face of the box. ---- */

ZS_INLINE zs_brick_cell face_pos(const zs_face_job *job, int dimension, uint64_t item) {
    const int axis = job->face / 2,
              last = (int)(job->domain.spacing.cells[axis] - 1) % zs_brick_side(dimension);
    zs_brick_cell pos = zs_layer_pos(dimension, axis, job->face & 1 ? last : 0, item);
    pos.brick = job->bricks[pos.brick];
    return pos;
}

ZS_KERNEL(face_points, zs_face_job) {
    const zs_solver_domain *domain = &job->domain;
    const zs_brick_cell pos = face_pos(job, dimension, item);
    ZS_UNROLL_SHORT for (int axis = 0; axis < dimension; axis++)
        job->samples.points[item * dimension + axis] =
        zs_cell_point(&domain->spacing, axis, zs_cell_along(domain->matrix.keys, dimension, pos, axis),
                      axis == job->face / 2 ? job->face & 1 : 0.5);
    job->samples.wanted[item] = *zs_link_at(&domain->matrix, dimension, pos, job->face) > 0;
}

/* Applies the face's condition. Sums the area and the sinks. */
ZS_KERNEL(apply_face, zs_face_job) {
    const zs_solver_domain *domain = &job->domain;
    const zs_brick_cell pos = face_pos(job, dimension, item);
    const uint64_t slot = zs_slot_of(dimension, pos);
    const int axis = job->face / 2;
    const double step = domain->spacing.step[axis],
                 area = *zs_link_at(&domain->matrix, dimension, pos, job->face) / step;
    const zs_exchange exchange =
        zs_exchange_of(job->dirichlet, area, 0.5 * step * width_of(domain, dimension, pos, axis),
                       domain->conductivities ? domain->conductivities[slot] : domain->conductivity,
                       job->transfers ? job->transfers[item] : 0, job->samples.values[item]);
    job->exchanges[item] = exchange;
    *zs_sink_at(&domain->matrix, dimension, pos, axis) += exchange.sink;
    domain->b[slot] += exchange.supply;
    total->sum[0] += area;
    total->sum[1] += exchange.sink;
}

/* Sums the flux that enters through the face, once u is known. */
ZS_KERNEL(face_flow, zs_face_job) {
    const zs_exchange exchange = job->exchanges[item];
    total->sum[0] +=
        exchange.supply - exchange.sink * job->u[zs_slot_of(dimension, face_pos(job, dimension, item))];
}

/* ---- The links. An item is a cell of a stored brick. ---- */

/* The resistance of half a cell, without the constant k that the weights include. */
ZS_INLINE double resistance_of(const zs_solver_domain *domain, int dimension, zs_brick_cell pos, int axis) {
    const double half = 0.5 * width_of(domain, dimension, pos, axis);
    return domain->conductivities ? half / domain->conductivities[zs_slot_of(dimension, pos)] : half;
}

/* The lower of two stored cells computes their link for both. */
ZS_KERNEL(make_links, zs_solver_domain) {
    const zs_brick_matrix *matrix = &job->matrix;
    const zs_brick_cell pos = zs_stored_pos(matrix, dimension, item);
    ZS_UNROLL_SHORT for (int side = 0; side < 2 * dimension; side++) {
        const int axis = side / 2;
        const zs_brick_cell next = zs_pos_beside(matrix, dimension, pos, side);
        double *link = zs_link_at(matrix, dimension, pos, side);
        if (next.brick == matrix->count) {
            *link = 0;
        } else if (zs_is_uniform(matrix, next)) {
            *link = matrix->weights[axis];
        } else if (side & 1) {
            double *back = zs_link_at(matrix, dimension, next, side - 1);
            const double area = *link < *back ? *link : *back;
            *link = *back =
                matrix->weights[axis] * area /
                (resistance_of(job, dimension, pos, axis) + resistance_of(job, dimension, next, axis));
        }
    }
}

/* Drops each cell that has no link or sink. Counts the remaining cells, and sums their diagonals. */
ZS_KERNEL(drop_isolated, zs_solver_domain) {
    const zs_brick_cell pos = zs_stored_pos(&job->matrix, dimension, item);
    const zs_row row = zs_row_of(&job->matrix, dimension, pos);
    const double diagonal = zs_row_diagonal(&row);
    if (diagonal == 0) job->volumes[item] = job->b[zs_slot_of(dimension, pos)] = 0;
    total->sum[0] += diagonal != 0;
    total->sum[1] += diagonal;
}

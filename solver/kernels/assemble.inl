/* Putting the equations of the finest grid together, in the order in which these are run. */

ZS_INLINE double volume_of(const zs_body *body, int dimension, zs_brick_cell spot, bool centres_only) {
    if (zs_is_plain(&body->stage, spot)) return 1;
    const uint64_t place = zs_place_of(&body->stage, dimension, spot, 1, 0);
    return centres_only && body->states[place] != ZS_CENTRE_INSIDE ? 0 : body->volumes[place];
}

ZS_INLINE double width_of(const zs_body *body, int dimension, zs_brick_cell spot, int axis) {
    if (body->spacing.last[axis] == 1) return 1;
    return zs_cell_width(&body->spacing, axis, zs_cell_along(body->stage.keys, dimension, spot, axis));
}

/* An item is a cell of a stored brick. It is whole if it is proven inside, and otherwise empty for now. */
ZS_KERNEL(open, zs_body) {
    const zs_brick_cell spot = zs_stored_spot(&job->stage, dimension, item);
    bool inside = item / zs_brick_cells(dimension) >= job->mixed || job->states[item] == ZS_CENTRE_INSIDE;
    double widths[3] = {1, 1, 1};
    ZS_UNROLL_SHORT for (int axis = 0; axis < dimension; axis++) {
        const uint32_t cell = zs_cell_along(job->stage.keys, dimension, spot, axis);
        widths[axis] = zs_cell_width(&job->spacing, axis, cell);
        inside = inside && cell < job->spacing.cells[axis];
    }
    job->states[item] = inside ? ZS_CENTRE_INSIDE : ZS_CENTRE_OUTSIDE;
    job->volumes[item] = inside ? widths[0] * widths[1] * widths[2] : 0;
    ZS_UNROLL_SHORT for (int axis = 0; axis < dimension; axis++) {
        const double area = inside ? widths[(axis + 1) % 3] * widths[(axis + 2) % 3] : 0;
        *zs_link_at(&job->stage, dimension, spot, 2 * axis) = area;
        *zs_link_at(&job->stage, dimension, spot, 2 * axis + 1) = area;
        *zs_sink_at(&job->stage, dimension, spot, axis) = 0;
    }
}

/* ---- Quantities at the cells' centres. An item is a sample. ---- */

ZS_KERNEL(centres, zs_centres_job) {
    const zs_body *body = &job->body;
    const zs_brick_cell spot = zs_spot_of(dimension, job->first + item);
    ZS_UNROLL_SHORT for (int axis = 0; axis < dimension; axis++)
        job->samples.points[item * dimension + axis] =
        zs_cell_point(&body->spacing, axis, zs_cell_along(body->stage.keys, dimension, spot, axis), 0.5);
    job->samples.wanted[item] = volume_of(body, dimension, spot, true) > 0;
}

/* Tallies the values that break the rule. */
ZS_KERNEL(vet, zs_samples) {
    if (!job->wanted[item])
        job->values[item] = 1;
    else if (!zs_obeys(job->rule, job->values[item]))
        total->sum[0] += 1;
}

/* Tallies what it stores. Of an exact solution that is how far u is from it. */
ZS_KERNEL(take, zs_centres_job) {
    const uint64_t slot = job->first + item;
    double value = job->samples.values ? job->samples.values[item] : job->number;
    if (job->use == ZS_AS_SOURCE)
        value *= volume_of(&job->body, dimension, zs_spot_of(dimension, slot), true);
    if (job->use == ZS_AS_EXACT) value = job->u[slot] - value;
    job->to[slot] = value;
    total->sum[0] += value;
}

/* ---- The surface. An item is a cell that it cuts, and then a patch of it. ---- */

ZS_KERNEL(cut, zs_surface_job) {
    const zs_body *body = &job->body;
    const zs_cut_cell *cell = &job->cells[item];
    const zs_brick_cell spot = zs_spot_of(dimension, cell->slot);
    const uint64_t place = zs_place_of(&body->stage, dimension, spot, 1, 0);
    body->states[place] = cell->centre_inside ? ZS_CENTRE_INSIDE : ZS_CENTRE_OUTSIDE;
    body->volumes[place] = cell->volume;
    for (int side = 0; side < 2 * dimension; side++)
        *zs_link_at(&body->stage, dimension, spot, side) = cell->open[side];
    if (body->conductivities) body->conductivities[cell->slot] = cell->conductivity;
    body->b[cell->slot] += cell->source;
}

ZS_KERNEL(patch, zs_surface_job) {
    const zs_patch *patch = &job->patches[item];
    if (patch->turn != job->turn) return;
    for (int axis = 0; axis < dimension; axis++)
        *zs_sink_at(&job->body.stage, dimension, zs_spot_of(dimension, patch->slot), axis) +=
            patch->sinks[axis];
    job->body.b[patch->slot] += patch->supply;
}

/* ---- A face of the box. ---- */

ZS_INLINE zs_brick_cell face_spot(const zs_face_job *job, int dimension, uint64_t item) {
    const int axis = job->face / 2,
              last = (int)(job->body.spacing.cells[axis] - 1) % zs_brick_side(dimension);
    zs_brick_cell spot = zs_layer_spot(dimension, axis, job->face & 1 ? last : 0, item);
    spot.brick = job->bricks[spot.brick];
    return spot;
}

ZS_KERNEL(face_points, zs_face_job) {
    const zs_body *body = &job->body;
    const zs_brick_cell spot = face_spot(job, dimension, item);
    ZS_UNROLL_SHORT for (int axis = 0; axis < dimension; axis++)
        job->samples.points[item * dimension + axis] =
        zs_cell_point(&body->spacing, axis, zs_cell_along(body->stage.keys, dimension, spot, axis),
                      axis == job->face / 2 ? job->face & 1 : 0.5);
    job->samples.wanted[item] = *zs_link_at(&body->stage, dimension, spot, job->face) > 0;
}

/* Tallies the area, and the sinks. */
ZS_KERNEL(face, zs_face_job) {
    const zs_body *body = &job->body;
    const zs_brick_cell spot = face_spot(job, dimension, item);
    const uint64_t slot = zs_slot_of(dimension, spot);
    const int axis = job->face / 2;
    const double step = body->spacing.step[axis],
                 area = *zs_link_at(&body->stage, dimension, spot, job->face) / step;
    const zs_exchange exchange =
        zs_exchange_of(job->dirichlet, area, 0.5 * step * width_of(body, dimension, spot, axis),
                       body->conductivities ? body->conductivities[slot] : body->conductivity,
                       job->transfers ? job->transfers[item] : 0, job->samples.values[item]);
    job->exchanges[item] = exchange;
    *zs_sink_at(&body->stage, dimension, spot, axis) += exchange.sink;
    body->b[slot] += exchange.supply;
    total->sum[0] += area;
    total->sum[1] += exchange.sink;
}

/* Tallies what enters, once u is known. */
ZS_KERNEL(face_flow, zs_face_job) {
    const zs_exchange exchange = job->exchanges[item];
    total->sum[0] +=
        exchange.supply - exchange.sink * job->u[zs_slot_of(dimension, face_spot(job, dimension, item))];
}

/* ---- The links. An item is a cell of a stored brick. ---- */

/* Of the half of a cell, without the weights' own k. */
ZS_INLINE double resistance_of(const zs_body *body, int dimension, zs_brick_cell spot, int axis) {
    const double half = 0.5 * width_of(body, dimension, spot, axis);
    return body->conductivities ? half / body->conductivities[zs_slot_of(dimension, spot)] : half;
}

/* Between two stored cells, the first makes the link for both. */
ZS_KERNEL(link, zs_body) {
    const zs_stage *stage = &job->stage;
    const zs_brick_cell spot = zs_stored_spot(stage, dimension, item);
    ZS_UNROLL_SHORT for (int side = 0; side < 2 * dimension; side++) {
        const int axis = side / 2;
        const zs_brick_cell next = zs_spot_beside(stage, dimension, spot, side);
        double *link = zs_link_at(stage, dimension, spot, side);
        if (next.brick == stage->count) {
            *link = 0;
        } else if (zs_is_plain(stage, next)) {
            *link = stage->weights[axis];
        } else if (side & 1) {
            double *back = zs_link_at(stage, dimension, next, side - 1);
            const double area = *link < *back ? *link : *back;
            *link = *back =
                stage->weights[axis] * area /
                (resistance_of(job, dimension, spot, axis) + resistance_of(job, dimension, next, axis));
        }
    }
}

/* A cell that is tied to nothing has no equation. Tallies those that have one, and their diagonals. */
ZS_KERNEL(weed, zs_body) {
    const zs_brick_cell spot = zs_stored_spot(&job->stage, dimension, item);
    const zs_row row = zs_row_of(&job->stage, dimension, spot);
    const double diagonal = zs_row_diagonal(&row);
    if (diagonal == 0) job->volumes[item] = job->b[zs_slot_of(dimension, spot)] = 0;
    total->sum[0] += diagonal != 0;
    total->sum[1] += diagonal;
}

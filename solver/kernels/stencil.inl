/* Smoothing, residuals and sums of vectors. An item is a run of cells. */

#define EACH_LANE(lane) ZS_UNROLL_SHORT for (int lane = 0; lane < RUN; lane++)

ZS_INLINE run load(const double *at) {
    return *(const run *)at;
}

/* Loads with a prefetch, for an array that is read brick after brick. */
ZS_INLINE run stream(const double *at, int dimension) {
    fetch_soon(at, zs_brick_cells(dimension));
    return load(at);
}

ZS_INLINE void store(double *at, run value) {
    *(run *)at = value;
}

ZS_INLINE run all_of(double value) {
    const run lanes = {LANES(value, value, value, value)};
    return lanes;
}

ZS_INLINE run run_of(const double values[RUN]) {
    const run lanes = {LANES(values[0], values[1], values[2], values[3])};
    return lanes;
}

ZS_INLINE double total_of(run lanes) {
    double total = lanes[0] + lanes[1];
    ZS_UNROLL_SHORT for (int j = 2; j < RUN; j += 2) total += lanes[j] + lanes[j + 1];
    return total;
}

/* A run, identified by its offset among the cells of its colour in its brick. */
typedef struct run_place {
    uint32_t brick;
    unsigned colour, offset;
} run_place;

ZS_INLINE uint64_t slot_of_run(int dimension, uint32_t brick, run_place place) {
    return (uint64_t)brick * zs_brick_cells(dimension) +
           (place.colour * (zs_brick_cells(dimension) / 2) + place.offset);
}

ZS_INLINE run_place run_at(int dimension, uint64_t slot) {
    const unsigned half = zs_brick_cells(dimension) / 2;
    const run_place place = {(uint32_t)(slot / half / 2), (unsigned)(slot / half % 2),
                             (unsigned)(slot % half)};
    return place;
}

/* The sum of link times u over the neighbours, all of which have the other colour. */
ZS_INLINE run neighbour_sum(const zs_brick_matrix *matrix, int dimension, run_place place, const double *u) {
    const zs_brick *brick = &matrix->bricks[place.brick];
    const int side = zs_brick_side(dimension), row = side / 2, cells = zs_brick_cells(dimension);
    const int along[3] = {(int)(place.offset % row), (int)(place.offset / row % side),
                          (int)(place.offset / row / side)};
    const bool odd = (place.colour + along[1] + along[2]) & 1; /* whether the cells' x is odd */
    const double *other = u + ((1 - place.colour) * (cells / 2) + place.offset);
    const double *here = other + (uint64_t)place.brick * cells;

    /* Along x, one neighbour has the cell's own offset, and the other the next or the one before. */
    const bool leaves = along[0] == (odd ? row - RUN : 0);
    const double *end = leaves ? other + (uint64_t)brick->beside[odd] * cells + (odd ? RUN - row : row - 1)
                               : here + (odd ? RUN : -1);
    run near[6] = {stream(here, dimension)}, next = all_of(*end), before = next;
    ZS_UNROLL_SHORT for (int j = 1; j < RUN; j++) {
        next[j - 1] = near[0][j];
        before[j] = near[0][j - 1];
    }
    near[1] = odd ? next : before;
    ZS_UNROLL_SHORT for (int64_t axis = 1; axis < dimension; axis++) {
        const int stride = axis == 1 ? row : row * side, back = stride * (side - 1);
        near[2 * axis] =
            load(along[axis] == 0 ? other + (uint64_t)brick->beside[2 * axis] * cells + back : here - stride);
        near[2 * axis + 1] =
            load(along[axis] == side - 1 ? other + (uint64_t)brick->beside[2 * axis + 1] * cells - back
                                         : here + stride);
    }

    run sum = all_of(0);
    if (!brick->uneven) {
        ZS_UNROLL_SHORT for (int64_t axis = 0; axis < dimension; axis++) sum =
            sum + all_of(matrix->weights[axis]) * (near[2 * axis] + near[2 * axis + 1]);
        return sum;
    }
    const double *links =
        matrix->links + slot_of_run(dimension, 0, place) + (uint64_t)brick->stored_at * cells * 2 * dimension;
    ZS_UNROLL_SHORT for (int k = 0; k < 2 * dimension; k++) {
        const double *link = links + (uint64_t)(k < 2 ? k ^ !odd : k) * cells;
        fetch_soon(link, 2 * dimension * cells);
        sum = sum + load(link) * near[k];
    }
    return sum;
}

/* A select, unlike a product with 0, keeps cells with no equation at 0 even if the value is not finite. */
ZS_INLINE run where_present(run diagonal, run value) {
    return if_positive(diagonal, value, all_of(0));
}

ZS_INLINE run diagonal_of(const zs_brick_matrix *matrix, int dimension, run_place place) {
    const uint32_t stored_at = matrix->bricks[place.brick].stored_at;
    return stored_at == ZS_NO_INDEX
               ? all_of(matrix->uniform_diagonal)
               : stream(matrix->diagonals + slot_of_run(dimension, stored_at, place), dimension);
}

ZS_INLINE run inverse_at(const zs_brick_matrix *matrix, int dimension, run_place place) {
    if (matrix->bricks[place.brick].stored_at == ZS_NO_INDEX) return all_of(matrix->uniform_inverse);
    const run diagonal = diagonal_of(matrix, dimension, place);
    return where_present(diagonal, all_of(1) / if_positive(diagonal, diagonal, all_of(1)));
}

/* The sum of a cell's links, which is its diagonal less its sinks. */
ZS_INLINE run links_of(const zs_brick_matrix *matrix, int dimension, run_place place) {
    const uint32_t stored_at = matrix->bricks[place.brick].stored_at;
    if (stored_at == ZS_NO_INDEX) return all_of(matrix->uniform_diagonal);
    run sum = all_of(0);
    ZS_UNROLL_SHORT for (int side = 0; side < 2 * dimension; side++) sum =
        sum + load(matrix->links + slot_of_run(dimension, 0, place) +
                   ((uint64_t)stored_at * 2 * dimension + side) * zs_brick_cells(dimension));
    return sum;
}

ZS_INLINE run size_of(run value) {
    return if_positive(value, value, all_of(0) - value);
}

/* Returns A u. The result is meaningless in a cell with no equation. */
ZS_INLINE run apply(const zs_brick_matrix *matrix, int dimension, run_place place, const double *u) {
    const run centre = load(u + slot_of_run(dimension, place.brick, place)),
              neighbours = neighbour_sum(matrix, dimension, place, u);
    return diagonal_of(matrix, dimension, place) * centre - neighbours;
}

/* Over-relaxes the cells of one colour. */
ZS_KERNEL(relax, zs_sweep_job) {
    const unsigned runs = zs_brick_cells(dimension) / 2 / RUN;
    const run_place place = {(uint32_t)(item / runs), (unsigned)job->colour, (unsigned)(item % runs) * RUN};
    const uint64_t slot = slot_of_run(dimension, place.brick, place);
    const run old = stream(job->u + slot, dimension), b = stream(job->b + slot, dimension);
    const run balanced = (b + neighbour_sum(&job->matrix, dimension, place, job->u)) *
                         inverse_at(&job->matrix, dimension, place);
    store(job->u + slot, old + all_of(job->relaxation) * (balanced - old));
}

/* out = b - A u, unless out is NULL. Reduces the L1, squared L2 and max norms of that over the diagonal. */
ZS_KERNEL(residual, zs_sweep_job) {
    const run_place place = run_at(dimension, item * RUN);
    const run b = stream(job->b + item * RUN, dimension),
              r = b - apply(&job->matrix, dimension, place, job->u);
    if (job->out) store(job->out + item * RUN, where_present(diagonal_of(&job->matrix, dimension, place), r));
    run scaled = size_of(r * inverse_at(&job->matrix, dimension, place));
    double most = scaled[0];
    EACH_LANE(j) most = scaled[j] > most ? scaled[j] : most;
    const zs_reduction norms = {{total_of(scaled), total_of(scaled * scaled)}, 0, most};
    zs_reduction_add(total, norms);
}

/* Sums the heat that cells leave unbalanced beyond rounding error, and their net flow through links. */
ZS_KERNEL(balance, zs_sweep_job) {
    const run_place place = run_at(dimension, item * RUN);
    const run u = load(job->u + item * RUN),
              neighbours = neighbour_sum(&job->matrix, dimension, place, job->u),
              diagonal = diagonal_of(&job->matrix, dimension, place);
    const run unbalanced = size_of(load(job->b + item * RUN) - (diagonal * u - neighbours)),
              passed = size_of(links_of(&job->matrix, dimension, place) * u - neighbours);
    total->sum[0] += total_of(where_present(diagonal, unbalanced - all_of(0x1p-50) * diagonal * size_of(u)));
    total->sum[1] += total_of(where_present(diagonal, passed));
}

/* out = A u. Also sums u . out and u . b. */
ZS_KERNEL(product, zs_sweep_job) {
    const run_place place = run_at(dimension, item * RUN);
    const run u = load(job->u + item * RUN), b = load(job->b + item * RUN),
              out = apply(&job->matrix, dimension, place, job->u);
    store(job->out + item * RUN, where_present(diagonal_of(&job->matrix, dimension, place), out));
    total->sum[0] += total_of(u * out);
    total->sum[1] += total_of(u * b);
}

ZS_KERNEL(dot, zs_vector_job) {
    total->sum[0] += total_of(load(job->to + item * RUN) * load(job->from + item * RUN));
}

/* to = keep to + add from */
ZS_KERNEL(combine, zs_vector_job) {
    double *to = job->to + item * RUN;
    store(to, all_of(job->keep) * load(to) + all_of(job->add) * load(job->from + item * RUN));
}

/* to = add */
ZS_KERNEL(clear, zs_vector_job) {
    store(job->to + item * RUN, all_of(job->add));
}

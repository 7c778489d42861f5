/* Restriction and interpolation between a grid and the next coarser one. A work item is a family: one run of
 * each colour in each fine row of one coarse row. Lane j holds the cells at an even x and at the next x. */

typedef struct family {
    uint32_t brick;
    int first[3]; /* the first fine cell, within the brick */
} family;

ZS_INLINE family family_of(int dimension, unsigned halved, uint64_t item) {
    const int bits = zs_brick_bits(dimension);
    const unsigned runs = zs_brick_side(dimension) / 2 / RUN;
    family f = {0, {(int)(item % runs) * 2 * RUN, 0, 0}};
    item /= runs;
    ZS_UNROLL_SHORT for (int axis = 1; axis < dimension; axis++) {
        const int shift = (int)(halved >> axis & 1);
        f.first[axis] = (int)(item & ((1u << (bits - shift)) - 1)) << shift;
        item >>= bits - shift;
    }
    f.brick = (uint32_t)item;
    return f;
}

/* The run of the family's cells whose offset along each axis is that bit of `child`. */
ZS_INLINE run_place child_run(int dimension, family f, unsigned child) {
    const unsigned side = zs_brick_side(dimension), y = f.first[1] + (child >> 1 & 1),
                   z = f.first[2] + (child >> 2);
    const run_place place = {f.brick, (child + y + z) & 1, ((z * side + y) * side + f.first[0]) / 2};
    return place;
}

ZS_INLINE zs_brick_cell parent_pos(const zs_brick_matrix *fine, int dimension, unsigned halved, family f,
                                   int lane, int odd) {
    const zs_brick *brick = &fine->bricks[f.brick];
    zs_brick_cell pos = {brick->parent, {f.first[0] + 2 * lane + odd, f.first[1], f.first[2]}};
    ZS_UNROLL_SHORT for (int axis = 0; axis < dimension; axis++) pos.at[axis] =
        (pos.at[axis] + (int)(brick->corner >> axis & 1) * zs_brick_side(dimension)) >> (halved >> axis & 1);
    return pos;
}

ZS_INLINE void restrict_family(const zs_transfer_job *job, int dimension, unsigned halved, uint64_t item) {
    const family f = family_of(dimension, halved, item);
    const uint32_t stored_at = job->fine.bricks[f.brick].stored_at;
    run sums[2] = {all_of(0), all_of(0)};
    ZS_UNROLL_SHORT for (unsigned child = 0; child < 8; child++) {
        if (child & ~(halved | 1)) continue;
        const run_place place = child_run(dimension, f, child);
        run r = stream(job->b + slot_of_run(dimension, f.brick, place), dimension);
        if (!job->is_solution) r = r - apply(&job->fine, dimension, place, job->u);
        if (stored_at != ZS_NO_INDEX)
            r = r * stream(job->fine.shares + slot_of_run(dimension, stored_at, place), dimension);
        sums[child & 1] = sums[child & 1] + r;
    }
    if (halved & 1) sums[0] = sums[0] + sums[1];
    ZS_UNROLL_SHORT for (int odd = 0; odd < 2; odd++) {
        if (odd && halved & 1) continue;
        EACH_LANE(j)
        job->coarse_vector[zs_slot_of(dimension, parent_pos(&job->fine, dimension, halved, f, j, odd))] =
            sums[odd][j];
    }
}

/* Restriction: each coarse cell gets the sum of its children's shares of b - A u. */
ZS_KERNEL(restriction, zs_transfer_job) {
    const unsigned every = (1u << dimension) - 1;
    if (job->fine.halved == every)
        restrict_family(job, dimension, every, item);
    else
        restrict_family(job, dimension, job->fine.halved & every, item);
}

/* Coarse values, and how much they change over a quarter of a cell toward each side. */
typedef struct coarse_lanes {
    double middle[RUN], deltas[6][RUN];
} coarse_lanes;

/* The slope toward a weak link is scaled down, and that toward a missing link is 0. */
ZS_INLINE void read_coarse(const zs_transfer_job *job, int dimension, unsigned halved, zs_brick_cell pos,
                           int lane, coarse_lanes *lanes) {
    const zs_brick_matrix *coarse = &job->coarse;
    const double middle = job->coarse_vector[zs_slot_of(dimension, pos)];
    const bool uniform = zs_is_uniform(coarse, pos);
    lanes->middle[lane] = middle;
    ZS_UNROLL_SHORT for (int side = 0; side < 2 * dimension; side++) {
        if (!(halved >> side / 2 & 1)) continue;
        double part = 0.25;
        if (!uniform) {
            const double link = *zs_link_at(coarse, dimension, pos, side),
                         opposite = *zs_link_at(coarse, dimension, pos, side ^ 1);
            part = link < opposite ? 0.25 * link / opposite : link > 0 ? 0.25 : 0;
        }
        const double beside =
            job->coarse_vector[zs_slot_of(dimension, zs_pos_beside(coarse, dimension, pos, side))];
        lanes->deltas[side][lane] = part * (beside - middle);
    }
}

/* When a solution is interpolated, the rest of a cell's value beyond its share comes from the boundary value,
 * which is b over the sum of its sinks. That sum is found by subtraction, so weak sinks are ignored. */
ZS_INLINE run with_boundary_values(const zs_transfer_job *job, int dimension, run_place place, run shares,
                                   run value) {
    const run strong = if_positive(shares, all_of(0.999) - shares, all_of(0));
    const run sinks = diagonal_of(&job->fine, dimension, place) - links_of(&job->fine, dimension, place);
    const run tied = load(job->b + slot_of_run(dimension, place.brick, place)) /
                     if_positive(sinks, sinks, all_of(HUGE_VAL));
    return if_positive(strong, tied + shares * (value - tied), where_present(shares, value));
}

ZS_INLINE void interpolate_family(const zs_transfer_job *job, int dimension, unsigned halved, uint64_t item) {
    const family f = family_of(dimension, halved, item);
    const uint32_t stored_at = job->fine.bricks[f.brick].stored_at;
    coarse_lanes lanes = {{0}, {{0}}};
    ZS_UNROLL_SHORT for (int odd = 0; odd < 2; odd++) {
        if (!odd || !(halved & 1)) EACH_LANE(j)
        read_coarse(job, dimension, halved, parent_pos(&job->fine, dimension, halved, f, j, odd), j, &lanes);
        ZS_UNROLL_SHORT for (unsigned rows = 0; rows < 4; rows++) {
            const unsigned child = 2 * rows + odd;
            if (child & ~(halved | 1)) continue;
            const run_place place = child_run(dimension, f, child);
            run value = run_of(lanes.middle);
            ZS_UNROLL_SHORT for (int axis = 0; axis < dimension; axis++) if (halved >> axis & 1) value =
                value + run_of(lanes.deltas[2 * axis + (child >> axis & 1)]);
            if (stored_at != ZS_NO_INDEX) {
                const run shares =
                    stream(job->fine.shares + slot_of_run(dimension, stored_at, place), dimension);
                value = job->is_solution ? with_boundary_values(job, dimension, place, shares, value)
                                         : value * shares;
            }
            double *u = job->u + slot_of_run(dimension, f.brick, place);
            store(u, job->is_solution ? value : stream(u, dimension) + value);
        }
    }
}

/* Interpolates the coarse vector linearly. A correction is added to u, and a solution replaces it. */
ZS_KERNEL(interpolate, zs_transfer_job) {
    const unsigned every = (1u << dimension) - 1;
    if (job->fine.halved == every)
        interpolate_family(job, dimension, every, item);
    else
        interpolate_family(job, dimension, job->fine.halved & every, item);
}

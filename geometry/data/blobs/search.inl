/* Sums the blobs that are near some boxes, in one walk of the tree.
 *
 * The walk finds the blobs that may count for the boxes' hull. Each box then adds those that count for it, in
 * the order of the tree. So its sums do not depend on the other boxes. A GPU thread has only one.
 *
 * A processor overlaps the rounds of a loop only if each is short. So the host takes a run of leaves or blobs
 * through one step of the work at a time. */

#ifndef ZS_VECTORISED
enum { SV(blob_lanes) = 1, SV(leaf_run) = 1, SV(blob_run) = 1 };
#else
enum { SV(blob_lanes) = 256 / SVNA_BITS, SV(leaf_run) = 48, SV(blob_run) = 128 };
#endif

#define EACH_LANE(i) SVNA_NO_UNROLL for (int i = 0; i < SV(blob_lanes); i++)
#define EACH_PLACE(s, task) SVNA_UNROLL for (int s = 0; s < ZS_SUM_PLACES; s++) if (s < SV(blob_places)(task))

/* The members of blob_box, for each lane. Unused lanes repeat the first. */
typedef struct SV(blob_job) {
    SV(real) lo[3][SV(blob_lanes)], hi[3][SV(blob_lanes)], middle[3][SV(blob_lanes)], half[3][SV(blob_lanes)];
    SV(real) cutoff[SV(blob_lanes)], sums[ZS_SUM_PLACES][SV(blob_lanes)], grain;
    SV(real) far[SV(blob_lanes)]; /* exp(-cutoff), once an enclosure is summed */
    int count;
} SV(blob_job);

SVNA_INLINE SV(blob_box) SV(blob_box_of)(const SV(blob_job) * job, int lane) {
    SV(blob_box) box;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        box.lo[k] = job->lo[k][lane];
        box.hi[k] = job->hi[k][lane];
        box.middle[k] = job->middle[k][lane];
        box.half[k] = job->half[k][lane];
    }
    box.cutoff = job->cutoff[lane];
    box.grain = job->grain;
    return box;
}

/* A blob's name is the index of its first number, with the leaves taken as one array of numbers. */
SVNA_INLINE SV(blob) SV(blob_of)(const SV(real) * leaves, unsigned int name) {
    const SV(real) *column = leaves + name;
    SV(blob) b;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        b.centre[k] = column[ZS_LEAF_CENTRE + k * ZS_BVH_WIDTH];
        b.scale[k] = column[ZS_LEAF_SCALE + k * ZS_BVH_WIDTH];
    }
    b.weight = column[ZS_LEAF_WEIGHT];
    b.level = column[ZS_LEAF_LEVEL];
    return b;
}

/* Appends each of a branch's children that may hold a blob that counts, to the leaves or to the stack. */
SVNA_INLINE void SV(near_children)(int profile, const zs_blob_branch *branch, const SV(blob_box) * hull,
                                   unsigned int *leaves, unsigned int *leaf_count, unsigned int *stack,
                                   unsigned int *depth) {
    unsigned int is_leaf[ZS_BVH_WIDTH], is_branch[ZS_BVH_WIDTH];
    SVNA_NO_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) {
        const SV(real) from[3] = {branch->node.lo[0][i], branch->node.lo[1][i], branch->node.lo[2][i]};
        const SV(real) to[3] = {branch->node.hi[0][i], branch->node.hi[1][i], branch->node.hi[2][i]};
        const SV(real) scale[3] = {branch->scale[0][i], branch->scale[1][i], branch->scale[2][i]};
        const unsigned int is_near = SV(blob_limit)(profile, hull->cutoff, branch->level[i]) >=
                                     SV(blob_nearest)(hull, from, to, scale);
        is_leaf[i] = is_near & (branch->node.count[i] != 0);
        is_branch[i] = is_near ^ is_leaf[i];
    }
    SVNA_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) {
        leaves[*leaf_count] = branch->node.first[i];
        *leaf_count += is_leaf[i];
    }
    if (branch->node.count[0]) return; /* The first child is the largest. If it is a leaf, all are. */
    SVNA_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) {
        stack[*depth] = branch->node.first[i];
        *depth += is_branch[i];
    }
}

/* Lists the blobs of up to leaf_run leaves that may count, and returns their number. */
SVNA_INLINE unsigned int SV(near_blobs)(int profile, const SV(real) * leaves, const unsigned int *near_leaves,
                                        unsigned int count, const SV(blob_box) * hull, unsigned int *list) {
    unsigned int is_near[SV(leaf_run)][ZS_BVH_WIDTH], length = 0;
    SVNA_NO_UNROLL for (unsigned int n = 0; n < count; n++) {
        const unsigned int first = near_leaves[n] * ZS_LEAF_NUMBERS;
        SVNA_NO_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) {
            const SV(blob) b = SV(blob_of)(leaves + i, first);
            is_near[n][i] = SV(blob_limit)(profile, hull->cutoff, b.level) >=
                            SV(blob_nearest)(hull, b.centre, b.centre, b.scale);
        }
    }
    SVNA_NO_UNROLL for (unsigned int n = 0; n < count; n++) {
        const unsigned int first = near_leaves[n] * ZS_LEAF_NUMBERS;
        SVNA_UNROLL for (unsigned int i = 0; i < ZS_BVH_WIDTH; i++) {
            list[length] = first + i;
            length += is_near[n][i];
        }
    }
    return length;
}

/* Adds up to blob_run listed blobs for the job's one box, with the blobs side by side. */
SVNA_INLINE void SV(add_for_one)(int task, int profile, const SV(real) * leaves, const unsigned int *list,
                                 int length, const SV(blob_box) * box, SV(blob_job) * job) {
    SV(real) terms[ZS_SUM_PLACES][SV(blob_run)], numbers[8][SV(blob_run)];
    const int padded = (length + SV(blob_lanes) - 1) / SV(blob_lanes) * SV(blob_lanes);
    SVNA_NO_UNROLL for (int i = 0; i < padded; i++) {
        const SV(blob) b = SV(blob_of)(leaves, list[i < length ? i : 0]);
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            numbers[k][i] = b.centre[k];
            numbers[3 + k][i] = b.scale[k];
        }
        numbers[6][i] = b.weight;
        numbers[7][i] = b.level;
    }
    SVNA_NO_UNROLL for (int i = 0; i < padded; i++) {
        SV(blob) b;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            b.centre[k] = numbers[k][i];
            b.scale[k] = numbers[3 + k][i];
        }
        b.level = numbers[7][i];
        SV(real) q[2];
        b.weight = SV(blob_only_if)(SV(blob_reach)(task, profile, &b, box, q), numbers[6][i]);
        SV(real) out[ZS_SUM_PLACES];
        SV(blob_term)(task, profile, &b, box, q, out);
        EACH_PLACE(s, task) terms[s][i] = out[s];
    }
    SVNA_NO_UNROLL for (int i = 0; i < length; i++) EACH_PLACE(s, task) job->sums[s][0] += terms[s][i];
}

/* The same for all its boxes, with those side by side. */
SVNA_INLINE void SV(add_for_all)(int task, int profile, const SV(real) * leaves, const unsigned int *list,
                                 int length, SV(blob_job) * job) {
    const int last = task > ZS_BLOBS_GRADIENT;
    SV(real) weights[SV(blob_run)][SV(blob_lanes)], sums[ZS_SUM_PLACES][SV(blob_lanes)];
    SV(real) q[SV(blob_run)][2][SV(blob_lanes)];
    SVNA_NO_UNROLL for (int i = 0; i < length; i++) {
        const SV(blob) b = SV(blob_of)(leaves, list[i]);
        EACH_LANE(lane) {
            const SV(blob_box) box = SV(blob_box_of)(job, lane);
            SV(real) ends[2];
            weights[i][lane] = SV(blob_only_if)(SV(blob_reach)(task, profile, &b, &box, ends), b.weight);
            q[i][0][lane] = ends[0];
            q[i][last][lane] = ends[last];
        }
    }
    EACH_PLACE(s, task) EACH_LANE(lane) sums[s][lane] = job->sums[s][lane];
    SVNA_NO_UNROLL for (int i = 0; i < length; i++) {
        SV(blob) b = SV(blob_of)(leaves, list[i]);
        EACH_LANE(lane) {
            const SV(blob_box) box = SV(blob_box_of)(job, lane);
            const SV(real) ends[2] = {q[i][0][lane], q[i][last][lane]};
            SV(real) out[ZS_SUM_PLACES];
            b.weight = weights[i][lane];
            SV(blob_term)(task, profile, &b, &box, ends, out);
            EACH_PLACE(s, task) sums[s][lane] += out[s];
        }
    }
    EACH_PLACE(s, task) EACH_LANE(lane) job->sums[s][lane] = sums[s][lane];
}

SVNA_INLINE void SV(blobs_walk_as)(int task, int profile, const zs_blobs_data *data, SV(blob_job) * job) {
    const zs_blob_branch *branches = (const zs_blob_branch *)(data + 1);
    const SV(real) *leaves = (const SV(real) *)((const char *)data + data->leaves[SVNA_BITS / 64]);
    SV(blob_box) hull = SV(blob_box_of)(job, 0);
    for (int lane = 1; lane < job->count; lane++) {
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            hull.lo[k] = SV(min)(hull.lo[k], job->lo[k][lane]);
            hull.hi[k] = SV(max)(hull.hi[k], job->hi[k][lane]);
        }
        hull.cutoff = SV(max)(hull.cutoff, job->cutoff[lane]);
    }
    EACH_PLACE(s, task) EACH_LANE(lane) job->sums[s][lane] = 0;
    /* The adaptive mesher asks for one value or model at a time. */
    const int is_alone = SV(blob_lanes) > 1 && SVNA_BITS == 64 &&
                         (task == ZS_BLOBS_TAYLOR || (task == ZS_BLOBS_VALUE && job->count == 1));
    unsigned int stack[ZS_BVH_STACK + ZS_BVH_WIDTH], near_leaves[SV(leaf_run) + ZS_BVH_WIDTH];
    unsigned int list[SV(leaf_run) * ZS_BVH_WIDTH];
    stack[0] = 0;
    for (unsigned int depth = 1; depth;) {
        unsigned int count = 0;
        while (depth && count < SV(leaf_run)) {
            const zs_blob_branch *branch = branches + stack[--depth];
            SV(near_children)(profile, branch, &hull, near_leaves, &count, stack, &depth);
        }
        for (unsigned int first = 0; first < count; first += SV(leaf_run)) {
            const unsigned int some = count - first < SV(leaf_run) ? count - first : SV(leaf_run);
            const int length = (int)SV(near_blobs)(profile, leaves, near_leaves + first, some, &hull, list);
            for (int i = 0; i < length; i += SV(blob_run)) {
                const int run = length - i < SV(blob_run) ? length - i : SV(blob_run);
                if (is_alone)
                    SV(add_for_one)(task, profile, leaves, list + i, run, &hull, job);
                else
                    SV(add_for_all)(task, profile, leaves, list + i, run, job);
            }
        }
    }
}

/* The host has a copy of the loops for each profile, since a loop with a choice in it is not vectorised. */
SVNA_INLINE void SV(blobs_walk)(int task, const zs_blobs_data *data, SV(blob_job) * job) {
    if (SV(blob_lanes) == 1)
        SV(blobs_walk_as)(task, data->profile, data, job);
    else if (data->profile == ZS_PROFILE_GAUSSIAN)
        SV(blobs_walk_as)(task, ZS_PROFILE_GAUSSIAN, data, job);
    else if (data->profile == ZS_PROFILE_EXPONENTIAL)
        SV(blobs_walk_as)(task, ZS_PROFILE_EXPONENTIAL, data, job);
    else
        SV(blobs_walk_as)(task, ZS_PROFILE_COMPACT, data, job);
}

/* Sets the job's boxes, whose corners are `stride` apart. Beyond 2^60 every blob is far smaller than eta, so
 * a box is cut off there. An undefined end becomes the lowest. */
SVNA_INLINE void SV(blobs_begin)(int task, const zs_blobs_data *data, const SV(real) * lo,
                                 const SV(real) * hi, int stride, int count, SV(blob_job) * job) {
    const SV(real) end = SVNA_K(0x1p60), blur = SV(normal_above)(data->blur[SVNA_BITS / 64]);
    job->count = count;
    job->grain = data->doubt[SVNA_BITS / 64] + 8 * SV(unit)();
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        EACH_LANE(lane) {
            job->lo[k][lane] = lo[(lane < count ? lane * stride : 0) + k];
            job->hi[k][lane] = hi[(lane < count ? lane * stride : 0) + k];
        }
        EACH_LANE(lane) {
            SV(real) from = SV(min)(SV(max)(job->lo[k][lane], -end), end);
            SV(real) to = SV(min)(SV(max)(job->hi[k][lane], -end), end);
            if (task > ZS_BLOBS_GRADIENT) {
                from = SV(sub_down)(from, blur);
                to = SV(add_up)(to, blur);
            }
            const SV(real) middle = (from + to) / 2;
            job->lo[k][lane] = from;
            job->hi[k][lane] = to;
            job->middle[k][lane] = middle;
            job->half[k][lane] = SV(max)(to - middle, middle - from);
        }
    }
}

/* How far below the sum's mass a blob must be to be left out, as a logarithm. For a value that is 2^-48 in
 * f64, and 3e-7 in f32. An enclosure holds all the far blobs together to 2^-48, or 2^-14 in f32. But a box
 * with sides of h widths is enclosed to about h, h^2 with slopes or h^3 by a model, so they may be a small
 * share of that. */
SVNA_INLINE SV(real)
    SV(blobs_depth)(int task, const zs_blobs_data *data, const SV(blob_job) * job, int lane) {
    const SV(real) finest = SVNA_K(SVNA_PICK(9.71, 33.3));
    if (task <= ZS_BLOBS_GRADIENT) return SVNA_PICK(15, finest);
    const SV(real) h = data->usual_scale * (job->half[0][lane] + job->half[1][lane] + job->half[2][lane]);
    const SV(real) order = SVNA_K(task == ZS_BLOBS_TAYLOR ? 3 : task == ZS_BLOBS_PATCH ? 2 : 1);
    const SV(real) least = SVNA_K(task == ZS_BLOBS_PARTIALS ? 6 : task == ZS_BLOBS_RANGE ? 5 : 4);
    const SV(real) depth = least - 1 - order * SV(log_kernel)(h + SV(tiny)());
    return SV(min)(SV(max)(depth, least), finest) + data->log_count;
}

/* Sums a job. The first cutoff assumes a mass like that of one blob. Where the mass is below exp(-3.5) of
 * that, the cutoff is raised until it is deep enough, or until nothing but underflow is left out. So a sum
 * keeps its relative accuracy far from the blobs, as its logarithm needs. */
SVNA_INLINE void SV(blobs_sum)(int task, const zs_blobs_data *data, SV(blob_job) * job) {
    const SV(real) last = SVNA_K(SVNA_PICK(104, 745));
    const int is_compact = data->profile == ZS_PROFILE_COMPACT;
    SV(real) depth[SV(blob_lanes)];
    EACH_LANE(lane) {
        depth[lane] = SV(blobs_depth)(task, data, job, lane);
        job->cutoff[lane] = SV(select)(is_compact, 1, depth[lane] - data->usual_level);
    }
    for (int again = 1; again;) {
        SV(blobs_walk)(task, data, job);
        if (is_compact) break;
        again = 0;
        SV(real) needed[SV(blob_lanes)];
        EACH_LANE(lane)
        needed[lane] = depth[lane] - SV(log_kernel)(job->sums[ZS_SUM_MASS][lane] + SV(tiny)());
        for (int lane = 0; lane < job->count; lane++) {
            const SV(real) cutoff = job->cutoff[lane];
            if (!(cutoff < last && cutoff + SVNA_K(3.5) < needed[lane])) continue;
            const SV(real) doubled = cutoff + SV(max)(cutoff + data->usual_level, depth[lane]);
            job->cutoff[lane] = SV(min)(job->sums[ZS_SUM_MASS][lane] > 0 ? needed[lane] : doubled, last);
            again = 1;
        }
    }
    if (task > ZS_BLOBS_GRADIENT) EACH_LANE(lane) job->far[lane] = SV(exp_kernel)(-job->cutoff[lane]);
}

#undef EACH_LANE
#undef EACH_PLACE

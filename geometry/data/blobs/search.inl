/* Sums the blobs that are near some boxes, in one walk of the tree.
 *
 * The walk finds the blobs that may count for the boxes' hull. Each box then adds those that count for it, in
 * the order of the tree. So its sums do not depend on the other boxes. A GPU thread has only one. */

#ifndef ZS_VECTORISED
enum { SV(blob_lanes) = 1, SV(blob_list) = 2 * ZS_BVH_WIDTH };
#else
enum { SV(blob_lanes) = 256 / SVNA_BITS, SV(blob_list) = 128 };
#endif

#define EACH_LANE(i) SVNA_NO_UNROLL for (int i = 0; i < SV(blob_lanes); i++)
#define EACH_PLACE(s, task) SVNA_UNROLL for (int s = 0; s < ZS_SUM_PLACES; s++) if (s < SV(blob_places)(task))
#define LEAF SVNA_PICK(zs_blob_leaf32, zs_blob_leaf64)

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

SVNA_INLINE SV(blob) SV(blob_of)(const LEAF *leaf, unsigned int i) {
    const SV(blob) b = {{leaf->centre[0][i], leaf->centre[1][i], leaf->centre[2][i]},
                        {leaf->scale[0][i], leaf->scale[1][i], leaf->scale[2][i]},
                        leaf->weight[i],
                        leaf->level[i]};
    return b;
}

/* Appends first + i to a list for each place i that is near, and returns the list's new length.
 * It has no branch to be guessed wrongly. */
SVNA_INLINE int SV(blob_append)(unsigned int *list, int length, unsigned int first,
                                const int is_near[ZS_BVH_WIDTH]) {
    SVNA_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) {
        list[length] = first + (unsigned int)i;
        length += is_near[i];
    }
    return length;
}

/* Appends the children that may hold a blob that counts, each as ZS_BVH_WIDTH times its branch plus its
 * place. */
SVNA_INLINE int SV(near_children)(int profile, const zs_blob_branch *branches, unsigned int index,
                                  const SV(blob_box) * hull, unsigned int *list, int length) {
    const zs_blob_branch *branch = branches + index;
    int is_near[ZS_BVH_WIDTH];
    SVNA_NO_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) {
        const SV(real) from[3] = {branch->node.lo[0][i], branch->node.lo[1][i], branch->node.lo[2][i]};
        const SV(real) to[3] = {branch->node.hi[0][i], branch->node.hi[1][i], branch->node.hi[2][i]};
        const SV(real) scale[3] = {branch->scale[0][i], branch->scale[1][i], branch->scale[2][i]};
        is_near[i] = SV(blob_limit)(profile, hull->cutoff, branch->level[i]) >=
                     SV(blob_nearest)(hull, from, to, scale);
    }
    return SV(blob_append)(list, length, index * ZS_BVH_WIDTH, is_near);
}

/* The same for the blobs of a leaf. */
SVNA_INLINE int SV(near_blobs)(int profile, const LEAF *leaves, unsigned int index, const SV(blob_box) * hull,
                               unsigned int *list, int length) {
    int is_near[ZS_BVH_WIDTH];
    SVNA_NO_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) {
        const SV(blob) b = SV(blob_of)(leaves + index, (unsigned int)i);
        is_near[i] = SV(blob_limit)(profile, hull->cutoff, b.level) >=
                     SV(blob_nearest)(hull, b.centre, b.centre, b.scale);
    }
    return SV(blob_append)(list, length, index * ZS_BVH_WIDTH, is_near);
}

/* Adds the listed blobs for the job's one box, with the blobs side by side. */
SVNA_INLINE void SV(add_for_one)(int task, int profile, const LEAF *leaves, const unsigned int *list,
                                 int length, const SV(blob_box) * box, SV(blob_job) * job) {
    SV(real) terms[ZS_SUM_PLACES][SV(blob_list)], numbers[8][SV(blob_list)];
    const int padded = (length + SV(blob_lanes) - 1) / SV(blob_lanes) * SV(blob_lanes);
    SVNA_NO_UNROLL for (int i = 0; i < padded; i++) {
        const unsigned int name = list[i < length ? i : 0];
        const SV(blob) b = SV(blob_of)(leaves + name / ZS_BVH_WIDTH, name % ZS_BVH_WIDTH);
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            numbers[k][i] = b.centre[k];
            numbers[3 + k][i] = b.scale[k];
        }
        numbers[6][i] = b.weight;
        numbers[7][i] = b.level;
    }
    SVNA_NO_UNROLL for (int i = 0; i < padded; i++) {
        const SV(blob) b = {{numbers[0][i], numbers[1][i], numbers[2][i]},
                            {numbers[3][i], numbers[4][i], numbers[5][i]},
                            numbers[6][i],
                            numbers[7][i]};
        SV(real) out[ZS_SUM_PLACES];
        const SV(mask) counts = SV(blob_term)(task, profile, &b, box, out);
        EACH_PLACE(s, task) terms[s][i] = SV(select)(counts, out[s], 0);
    }
    SVNA_NO_UNROLL for (int i = 0; i < length; i++) EACH_PLACE(s, task) job->sums[s][0] += terms[s][i];
}

/* Adds that many of the listed blobs, with the boxes side by side. */
SVNA_INLINE void SV(add_for_all)(int task, int profile, const LEAF *leaves, const unsigned int *list,
                                 int count, SV(blob_job) * job) {
    SV(blob) b[2];
    SVNA_UNROLL for (int i = 0; i < count; i++) b[i] =
        SV(blob_of)(leaves + list[i] / ZS_BVH_WIDTH, list[i] % ZS_BVH_WIDTH);
    EACH_LANE(lane) {
        const SV(blob_box) box = SV(blob_box_of)(job, lane);
        SVNA_UNROLL for (int i = 0; i < count; i++) {
            SV(real) out[ZS_SUM_PLACES];
            const SV(mask) counts = SV(blob_term)(task, profile, &b[i], &box, out);
            EACH_PLACE(s, task) job->sums[s][lane] += SV(select)(counts, out[s], 0);
        }
    }
}

SVNA_INLINE void SV(blobs_walk_as)(int task, int profile, const zs_blobs_data *data, SV(blob_job) * job) {
    const zs_blob_branch *branches = (const zs_blob_branch *)(data + 1);
    const LEAF *leaves = (const LEAF *)((const char *)data + data->leaves[SVNA_BITS / 64]);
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
    unsigned int stack[ZS_BVH_STACK + ZS_BVH_WIDTH], list[SV(blob_list)];
    for (int depth = SV(near_children)(profile, branches, 0, &hull, stack, 0); depth;) {
        int length = 0;
        while (depth && length <= SV(blob_list) - ZS_BVH_WIDTH) {
            const unsigned int name = stack[--depth], place = name % ZS_BVH_WIDTH;
            const zs_bvh_node *node = &branches[name / ZS_BVH_WIDTH].node;
            if (node->count[place])
                length = SV(near_blobs)(profile, leaves, node->first[place], &hull, list, length);
            else
                depth = SV(near_children)(profile, branches, node->first[place], &hull, stack, depth);
        }
        if (is_alone) {
            SV(add_for_one)(task, profile, leaves, list, length, &hull, job);
            continue;
        }
        /* The shorter tasks wait on one chain of steps, so a processor does better with two at a time. */
        const int paired = SV(blob_lanes) > 1 && task <= ZS_BLOBS_RANGE ? length - length % 2 : 0;
        SVNA_NO_UNROLL for (int i = 0; i < paired; i += 2)
            SV(add_for_all)(task, profile, leaves, list + i, 2, job);
        SVNA_NO_UNROLL for (int i = paired; i < length; i++)
            SV(add_for_all)(task, profile, leaves, list + i, 1, job);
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
    const SV(real) depth = 3 - order * SV(log_kernel)(h + SV(tiny)());
    return SV(min)(SV(max)(depth, 4), finest) + data->log_count;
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
#undef LEAF

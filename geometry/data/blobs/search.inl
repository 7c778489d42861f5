/* Sums the blobs that are near some boxes, in one walk of the tree.
 *
 * The walk finds the blobs that may count for the boxes' hull. Each box then adds those that count for it, in
 * the order of the tree. So its sums do not depend on the other boxes. A GPU thread has only one. */

#ifdef __CUDACC__
enum { SV(blob_lanes) = 1 };
#else
enum { SV(blob_lanes) = 256 / SVNA_BITS };
#endif

#define EACH_LANE(i) SVNA_NO_UNROLL for (int i = 0; i < SV(blob_lanes); i++)
#define EACH_PLACE(s, task) SVNA_UNROLL for (int s = 0; s < ZS_SUM_PLACES; s++) if (s < SV(blob_places)(task))
#define LEAF SVNA_PICK(zs_blob_leaf32, zs_blob_leaf64)

/* The members of blob_box, for each lane. Unused lanes repeat the first. */
typedef struct SV(blob_job) {
    SV(real) lo[3][SV(blob_lanes)], hi[3][SV(blob_lanes)], middle[3][SV(blob_lanes)], half[3][SV(blob_lanes)];
    SV(real) cutoff[SV(blob_lanes)], sums[ZS_SUM_PLACES][SV(blob_lanes)], grain;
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

SVNA_INLINE SV(blob) SV(blob_of)(const LEAF *leaf, int i) {
    const SV(blob) b = {{leaf->centre[0][i], leaf->centre[1][i], leaf->centre[2][i]},
                        {leaf->scale[0][i], leaf->scale[1][i], leaf->scale[2][i]},
                        leaf->weight[i],
                        leaf->level[i]};
    return b;
}

/* A bit for each number that is not negative. */
SVNA_INLINE unsigned int SV(blob_bits)(const SV(real) room[ZS_BVH_WIDTH]) {
    const SV(scalar_bits) each[ZS_BVH_WIDTH] = {1, 2, 4, 8, 16, 32, 64, 128};
    SV(scalar_bits) bits = 0;
    SVNA_NO_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) bits |= each[i] & (0 - (SV(scalar_bits))(room[i] >= 0));
    return (unsigned int)bits;
}

SVNA_INLINE int SV(blob_first)(unsigned int bits) {
#ifdef __CUDA_ARCH__
    return __ffs((int)bits) - 1;
#else
    return __builtin_ctz(bits);
#endif
}

SVNA_INLINE unsigned int SV(near_children)(int profile, const zs_blob_branch *branch,
                                           const SV(blob_box) * hull) {
    SV(real) room[ZS_BVH_WIDTH];
    SVNA_NO_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) {
        const SV(real) from[3] = {branch->node.lo[0][i], branch->node.lo[1][i], branch->node.lo[2][i]};
        const SV(real) to[3] = {branch->node.hi[0][i], branch->node.hi[1][i], branch->node.hi[2][i]};
        const SV(real) scale[3] = {branch->scale[0][i], branch->scale[1][i], branch->scale[2][i]};
        room[i] =
            SV(blob_limit)(profile, hull->cutoff, branch->level[i]) - SV(blob_nearest)(hull, from, to, scale);
    }
    return SV(blob_bits)(room);
}

SVNA_INLINE unsigned int SV(near_blobs)(int profile, const LEAF *leaf, const SV(blob_box) * hull) {
    SV(real) room[ZS_BVH_WIDTH];
    SVNA_NO_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) {
        const SV(blob) b = SV(blob_of)(leaf, i);
        room[i] = SV(blob_limit)(profile, hull->cutoff, b.level) -
                  SV(blob_nearest)(hull, b.centre, b.centre, b.scale);
    }
    return SV(blob_bits)(room);
}

/* Adds the blobs of a leaf for the job's one box, with the blobs side by side. */
SVNA_INLINE void SV(add_leaf)(int task, int profile, const LEAF *leaf, const SV(blob_box) * box,
                              SV(blob_job) * job) {
    SV(real) terms[ZS_SUM_PLACES][ZS_BVH_WIDTH];
    SVNA_NO_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) {
        const SV(blob) b = SV(blob_of)(leaf, i);
        SV(real) out[ZS_SUM_PLACES];
        const SV(mask) counts = SV(blob_term)(task, profile, &b, box, out);
        EACH_PLACE(s, task) terms[s][i] = SV(select)(counts, out[s], 0);
    }
    EACH_PLACE(s, task) {
        SVNA_UNROLL for (int i = 0; i < ZS_BVH_WIDTH; i++) job->sums[s][0] += terms[s][i];
    }
}

SVNA_INLINE void SV(add_blob)(int task, int profile, SV(blob) b, SV(blob_job) * job) {
    EACH_LANE(lane) {
        const SV(blob_box) box = SV(blob_box_of)(job, lane);
        SV(real) out[ZS_SUM_PLACES];
        const SV(mask) counts = SV(blob_term)(task, profile, &b, &box, out);
        EACH_PLACE(s, task) job->sums[s][lane] += SV(select)(counts, out[s], 0);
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
    const int by_leaf = SV(blob_lanes) > 1 && SVNA_BITS == 64 &&
                        (task == ZS_BLOBS_TAYLOR || (task == ZS_BLOBS_VALUE && job->count == 1));
    unsigned int stack[ZS_BVH_STACK];
    stack[0] = 0;
    for (int depth = 1; depth;) {
        const zs_blob_branch *branch = branches + stack[--depth];
        for (unsigned int rest = SV(near_children)(profile, branch, &hull); rest; rest &= rest - 1) {
            const int child = SV(blob_first)(rest);
            if (!branch->node.count[child]) {
                stack[depth++] = branch->node.first[child];
                continue;
            }
            const LEAF *leaf = leaves + branch->node.first[child];
            if (by_leaf) {
                SV(add_leaf)(task, profile, leaf, &hull, job);
                continue;
            }
            for (unsigned int near = SV(near_blobs)(profile, leaf, &hull); near; near &= near - 1)
                SV(add_blob)(task, profile, SV(blob_of)(leaf, SV(blob_first)(near)), job);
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
SVNA_INLINE void SV(blobs_begin)(int task, const zs_blobs_data *data, const SV(real) * lo, const SV(real) * hi,
                                 int stride, int count, SV(blob_job) * job) {
    const SV(real) end = SVNA_K(0x1p60), blur = data->blur[SVNA_BITS / 64];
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

/* How far below the sum's mass the blobs that are left out must be, as a logarithm. Together they may be
 * 2^-48 of it in f64, and 2^-14 in an enclosure in f32. A value in f32 need not lie within any bounds. A box
 * with sides of h widths is enclosed to about h^2, or h^3 by a model, so it leaves out a small share of that.
 */
SVNA_INLINE SV(real) SV(blobs_depth)(int task, const zs_blobs_data *data, const SV(blob_job) * job, int lane) {
    const SV(real) finest = SVNA_K(SVNA_PICK(9.71, 33.3));
    if (task <= ZS_BLOBS_GRADIENT) return SVNA_PICK(15, finest + data->log_count);
    const SV(real) h = data->usual_scale * (job->half[0][lane] + job->half[1][lane] + job->half[2][lane]);
    const SV(real) depth = 2 - (task == ZS_BLOBS_TAYLOR ? 3 : 2) * SV(log_kernel)(h + SV(tiny)());
    return SV(min)(SV(max)(depth, 5), finest) + data->log_count;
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
        if (is_compact) return;
        again = 0;
        SV(real) needed[SV(blob_lanes)];
        EACH_LANE(lane) needed[lane] = depth[lane] - SV(log_kernel)(job->sums[ZS_SUM_MASS][lane] + SV(tiny)());
        for (int lane = 0; lane < job->count; lane++) {
            const SV(real) cutoff = job->cutoff[lane];
            if (!(cutoff < last && cutoff + SVNA_K(3.5) < needed[lane])) continue;
            const SV(real) doubled = cutoff + SV(max)(cutoff + data->usual_level, depth[lane]);
            job->cutoff[lane] = SV(min)(job->sums[ZS_SUM_MASS][lane] > 0 ? needed[lane] : doubled, last);
            again = 1;
        }
    }
}

#undef EACH_LANE
#undef EACH_PLACE
#undef LEAF

/* The loop kernel that decides the doubtful corners of each block, one after another. It encloses f at a
 * corner, and then at points further and further from it, until an enclosure decides the sign. */
#include "meshing/uniform/kernels/jobs.h"

typedef struct SV(settle_corners_state) {
    uint64_t parent;
    uint32_t block;
    uint32_t rest;      /* The corners that are still doubtful. The lowest is the current one. */
    uint32_t corner[3]; /* Its coordinates. */
    int nudges;         /* 0 while f is enclosed at the corner, and then the number of the nudge. */
    SV(interval) at;    /* f at the corner itself. */
} SV(settle_corners_state);

/* Moves to the next doubtful corner in the box. Returns false if there is none. */
ZS_INLINE bool SV(find_doubtful_corner)(const zs_corner_job *job, SV(settle_corners_state) * state) {
    state->nudges = 0;
    for (; state->rest; state->rest &= state->rest - 1)
        if (zs_block_corner(job->tree, state->parent, zs_lowest_bit(state->rest), state->corner)) return true;
    return false;
}

ZS_INLINE bool SV(settle_corners_start)(const zs_corner_job *job, uint64_t block,
                                        SV(settle_corners_state) * state, ZS_UNUSED zs_no_sums *sums) {
    if (!job->doubtful[block]) return false;
    state->parent = job->blocks.keys[block];
    state->block = (uint32_t)block;
    state->rest = job->doubtful[block];
    return SV(find_doubtful_corner)(job, state);
}

ZS_INLINE zs_corner_point SV(settle_corners_ask)(const zs_corner_job *job,
                                                 const SV(settle_corners_state) * state) {
    zs_corner_point probe;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        probe.corner[axis] = state->corner[axis];
        probe.nudge[axis] =
            state->nudges ? zs_nudge(job->tree, axis, state->corner[axis], state->nudges - 1) : 0;
    }
    return probe;
}

ZS_INLINE bool SV(settle_corners_use)(const zs_corner_job *job, SV(settle_corners_state) * state,
                                      const SV(corner_answer) * answer, ZS_UNUSED zs_no_sums *sums) {
    const SV(interval) beside = answer->f;
    if (!state->nudges) {
        state->at = beside;
        state->at.hi = (SV(real))zs_unproven_nonstrict(&job->context.frame, beside.hi);
    }
    const SV(interval) at = state->at;
    const bool decided = state->nudges ? zs_nudge_decides(beside.lo, beside.hi, beside.flags)
                                       : zs_sign_is_proven(at.lo, at.hi, at.flags);
    if (!decided && state->nudges++ < ZS_NUDGES) return true;

    const zs_blocks *blocks = &job->blocks;
    const float slack = zs_corner_slack(at.lo, at.hi, at.flags, answer->exact_range);
    if (blocks->slack && slack > blocks->slack[state->block]) blocks->slack[state->block] = slack;
    if (zs_corner_is_negative(job->tree, state->corner, at.lo, at.hi, at.flags, beside.hi, beside.flags))
        blocks->negative[state->block] |= 1u << zs_lowest_bit(state->rest);
    state->rest &= state->rest - 1;
    return SV(find_doubtful_corner)(job, state);
}

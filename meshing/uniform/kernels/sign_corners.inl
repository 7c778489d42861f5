/* The task kernel that gives corners the signs that one quick enclosure proves. A task is one of a block's 27
 * corners. */
#include "meshing/uniform/kernels/jobs.h"

/* found.bits[0] holds the negative corners, and found.bits[1] the doubtful ones. */
typedef struct SV(sign_corners_state) {
    zs_task_bits found;
    uint32_t wanted;
} SV(sign_corners_state);

ZS_INLINE int SV(sign_corners_start)(const zs_corner_job *job, uint32_t block, uint32_t length,
                                     SV(sign_corners_state) * state) {
    uint32_t negative = 0;
    state->wanted =
        job->own_only ? zs_wanted_corners(&job->blocks, job->tree, block, length, &negative) : (1u << 27) - 1;
    state->found.bits[0] = negative;
    state->found.bits[1] = 0;
    return 1;
}

ZS_INLINE unsigned SV(sign_corners_tasks)(ZS_UNUSED const zs_corner_job *job, ZS_UNUSED uint32_t block,
                                          const SV(sign_corners_state) * state, ZS_UNUSED int round) {
    return state->wanted;
}

ZS_INLINE zs_corner_point SV(sign_corners_ask)(const zs_corner_job *job, uint32_t block, unsigned corner,
                                               ZS_UNUSED int round) {
    zs_corner_point probe = {{0, 0, 0}, {0, 0, 0}};
    (void)zs_block_corner(job->tree, job->blocks.keys[block], corner, probe.corner);
    return probe;
}

ZS_INLINE zs_task_bits SV(sign_corners_use)(const zs_corner_job *job,
                                            ZS_UNUSED const SV(sign_corners_state) * state, unsigned corner,
                                            ZS_UNUSED int round, const SV(corner_answer) * answer) {
    const bool negative = SV(interval_is_deep)(answer->f, job->context.frame.shallow);
    const bool doubtful = !negative && !SV(interval_is_positive)(answer->f);
    const zs_task_bits found = {{(uint32_t)negative << corner, (uint32_t)doubtful << corner}};
    return found;
}

ZS_INLINE void SV(sign_corners_finish)(const zs_corner_job *job, uint32_t block,
                                       const SV(sign_corners_state) * state) {
    job->blocks.negative[block] = state->found.bits[0];
    job->doubtful[block] = state->found.bits[1];
    if (state->found.bits[1]) zs_store_shared_byte(job->any_doubt, 1);
}

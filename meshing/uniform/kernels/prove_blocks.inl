/* The task kernel that finds the unresolved cells of each block, by the test of proof.h. */
#include "meshing/uniform/kernels/jobs.h"

/* found.bits[0] holds the bits that the block's `passing` mask has lost, and found.bits[1] its `turning`
 * mask. */
typedef struct SV(prove_blocks_state) {
    zs_task_bits found;
    float slack;
} SV(prove_blocks_state);

ZS_INLINE int SV(prove_blocks_start)(const zs_proof_job *job, uint32_t block, ZS_UNUSED uint32_t length,
                                     SV(prove_blocks_state) * state) {
    const zs_block_shape shape = zs_block_shape_of(&job->blocks, job->blocks.keys[block]);
    state->found.bits[0] = ~zs_initially_passing(&job->blocks, block);
    state->found.bits[1] = 0;
    state->slack = zs_block_slack(&job->blocks, &job->proof, block);
    return shape.first | shape.last ? ZS_PROOF_ROUNDS : 2;
}

ZS_INLINE unsigned SV(prove_blocks_tasks)(const zs_proof_job *job, uint32_t block,
                                          const SV(prove_blocks_state) * state, int round) {
    return zs_tasks_in_round(&job->blocks, job->blocks.keys[block], ~state->found.bits[0], round);
}

ZS_INLINE zs_cell_part SV(prove_blocks_ask)(const zs_proof_job *job, uint32_t block, unsigned task,
                                            int round) {
    const zs_cell_part part = {job->blocks.keys[block], zs_part_in_round(task, round)};
    return part;
}

ZS_INLINE zs_task_bits SV(prove_blocks_use)(const zs_proof_job *job, const SV(prove_blocks_state) * state,
                                            unsigned task, int round, const zs_part_bounds *bounds) {
    const unsigned part = zs_part_in_round(task, round);
    const zs_task_bits found = {
        {zs_failed_bits(&job->proof, bounds, part, state->slack, bounds->exact_range, task),
         round == 1 ? zs_turning_bits(bounds, task) : 0}};
    return found;
}

ZS_INLINE void SV(prove_blocks_finish)(const zs_proof_job *job, uint32_t block,
                                       const SV(prove_blocks_state) * state) {
    zs_record_proof(&job->blocks, &job->proof, block, ~state->found.bits[0], state->found.bits[1]);
}

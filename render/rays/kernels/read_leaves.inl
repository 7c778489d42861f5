/* The loop kernel that stores the affine form of f on each leaf of a tree. */
#include "render/rays/kernels/view.h"

typedef struct SV(read_leaves_state) {
    uint64_t parent, leaf;
} SV(read_leaves_state);

ZS_INLINE bool SV(read_leaves_start)(const zs_leaves_job *job, uint64_t leaf, SV(read_leaves_state) * state,
                                     ZS_UNUSED zs_no_sums *sums) {
    state->parent = job->context.parents[leaf / 8];
    state->leaf = leaf;
    return true;
}

ZS_INLINE zs_cell_part SV(read_leaves_ask)(ZS_UNUSED const zs_leaves_job *job,
                                           const SV(read_leaves_state) * state) {
    const zs_cell_part child = {state->parent, (unsigned)state->leaf % 8};
    return child;
}

ZS_INLINE bool SV(read_leaves_use)(const zs_leaves_job *job, SV(read_leaves_state) * state,
                                   const SV(affine_bound) * f, ZS_UNUSED zs_no_sums *sums) {
    ((SV(affine_bound) *)job->forms)[state->leaf] = *f;
    return false;
}

/* The loop kernel that adds up the fills of a list of cells. */
#include "meshing/measure/kernels/fill_sums.h"

typedef struct SV(sum_fills_state) {
    uint64_t parent, index[3];
    unsigned child, cut;
} SV(sum_fills_state);

ZS_INLINE bool SV(sum_fills_start)(const zs_fill_job *job, uint64_t item, SV(sum_fills_state) * state,
                                   zs_fill_sums *sums) {
    const int dimension = zs_dimension_of(&job->context);
    const uint64_t key = job->context.parents[item];
    state->parent = key >> dimension;
    state->child = (unsigned)key & ((1u << dimension) - 1);
    state->cut = zs_locate_cell(job, dimension, key, state->index);
    if (!job->evaluates)
        zs_count_cell(job->worker_sums, sums, dimension, state->index, state->cut, job->fill);
    return job->evaluates;
}

ZS_INLINE zs_cell_part SV(sum_fills_ask)(ZS_UNUSED const zs_fill_job *job,
                                         const SV(sum_fills_state) * state) {
    const zs_cell_part cell = {state->parent, state->child | state->cut << 3};
    return cell;
}

ZS_INLINE bool SV(sum_fills_use)(const zs_fill_job *job, SV(sum_fills_state) * state, const zs_fill *fill,
                                 zs_fill_sums *sums) {
    zs_count_cell(job->worker_sums, sums, zs_dimension_of(&job->context), state->index, state->cut, *fill);
    return false;
}

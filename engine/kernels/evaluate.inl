/* The loop kernel that evaluates f at points. An item is a point. */
#include "engine/kernels/evaluate.h"

typedef struct SV(evaluate_state) {
    uint64_t parent, point;
} SV(evaluate_state);

ZS_INLINE bool SV(evaluate_start)(ZS_UNUSED const zs_evaluate_job *job, uint64_t point,
                                  SV(evaluate_state) * state, ZS_UNUSED zs_no_sums *sums) {
    state->parent = 0;
    state->point = point;
    return true;
}

ZS_INLINE SV(vector) SV(evaluate_ask)(const zs_evaluate_job *job, const SV(evaluate_state) * state) {
    const int dimension = zs_dimension_of(&job->context);
    const double *coordinates = job->points + state->point * (uint64_t)dimension;
    SV(vector) point;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) point.at[axis] =
        axis < dimension ? (SV(real))coordinates[axis] : 0;
    return point;
}

ZS_INLINE bool SV(evaluate_use)(const zs_evaluate_job *job, SV(evaluate_state) * state, const SV(real) * f,
                                ZS_UNUSED zs_no_sums *sums) {
    job->values[state->point] = *f;
    return false;
}

#include "geometry/data/vectorised.h"

#include "geometry/data/blobs/blobs.h"
#include "geometry/eval/taylor.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "geometry/data/blobs/body.inl"
#include "geometry/data/blobs/runs.inl"

#include "geometry/data/next_precision.inl"

#include "geometry/data/blobs/body.inl"
#include "geometry/data/blobs/runs.inl"

/* The model is made about the given centre and in the given symbols, and the box that holds it bounds q. */
SVNA_RARE bool expand(const void *block, const double centre[3], const double half[3], zs_taylor *model) {
    double lo[3], hi[3];
    for (int k = 0; k < 3; k++) {
        lo[k] = SV(sub_down)(centre[k], half[k]);
        hi[k] = SV(add_up)(centre[k], half[k]);
    }
    SV(blob_job) job;
    SV(blobs_begin)(ZS_BLOBS_TAYLOR, block, lo, hi, 0, 1, &job);
    for (int k = 0; k < 3; k++) {
        job.middle[k][0] = centre[k];
        job.half[k][0] = half[k];
    }
    SV(blobs_sum)(ZS_BLOBS_TAYLOR, block, &job);
    const SV(blob_slack) slack = SV(blobs_slack)(block, &job, 0);
    model->range = SV(blobs_range)(block, &job, 0, slack);
    model->centre = job.sums[ZS_SUM_CENTRE][0];
    model->err = SV(blobs_spread)(block, &job, 0, slack) + SV(max)(slack.below, slack.above);
    for (int k = 0; k < 3; k++) {
        model->slope[k] = job.sums[ZS_SUM_SLOPE + k][0];
        model->square[k] = job.sums[ZS_SUM_SQUARE + k][0];
        model->cross[k] = job.sums[ZS_SUM_CROSS + k][0];
    }
    if (!(2 * model->err < zs_width(model->range))) zs_taylor_constant(model, model->range);
    return true;
}

const zs_data_kind zs_blobs_kind = {
    "blobs",
    {svna_f32_patches_by_runs, svna_f32_partials_by_runs, svna_f32_values_by_runs},
    {svna_f64_patches_by_runs, svna_f64_partials_by_runs, svna_f64_values_by_runs},
    .expand = expand};

/* The functions of geometry/data/view.h for a sum of blobs. Those near the box are summed, and all the others
 * are bounded together. */
#include "geometry/data/blobs/data.h"
#include "geometry/data/decay.inl"

#include "geometry/data/blobs/term.inl"

#include "geometry/data/blobs/search.inl"

/* What a box's sums leave out. Each has enough to spare for the few roundings that apply it. */
typedef struct SV(blob_slack) {
    SV(real) share;        /* the rounding of a sum, relative to its terms' sizes */
    SV(real) underflow;    /* the rest of its rounding */
    SV(real) below, above; /* the far blobs of each sign */
} SV(blob_slack);

/* Rounding: a sum of n <= 2^22 terms is within 1.34 n u of their sizes, and each term within 8 grain.
 * Far:      each is below exp(-cutoff), or 1.001 of that since its limit was rounded.
 * Values:   a value in f64 must lie within these bounds too. The far blobs count twice, because adding one to
 *           it costs at most that blob's size. Each near blob that it leaves out is below tiny, or below
 *           2^-42.9 of its mass. 2^-42 for each pays for that, and for the value's own rounding. */
SVNA_INLINE SV(blob_slack) SV(blobs_slack)(const zs_blobs_data *data, const SV(blob_job) * job, int lane) {
    const SV(real) n = job->sums[ZS_SUM_COUNT][lane];
    const SV(real) far = data->profile == ZS_PROFILE_COMPACT
                             ? 0
                             : SVNA_K(2.1) * data->count * SV(flush_guard)(job->far[lane]) + 2 * SV(tiny)();
    const SV(blob_slack) slack = {n * (SVNA_K(1.5) * SV(unit)() + SVNA_K(0x1p-42)) + 8 * job->grain,
                                  64 * n * SV(underflow)() * (1 + data->most_weight),
                                  data->range[0] < 0 ? far : 0, data->range[1] > 0 ? far : 0};
    return slack;
}

/* Where all weights have one sign, the terms of each end have that end's own size. */
SVNA_INLINE SV(interval)
    SV(blobs_range)(const zs_blobs_data *data, const SV(blob_job) * job, int lane, SV(blob_slack) slack) {
    const SV(real) lo = job->sums[ZS_SUM_LO][lane], hi = job->sums[ZS_SUM_HI][lane];
    const SV(real) mass = job->sums[ZS_SUM_MASS][lane];
    const SV(real) below = slack.share * (data->range[0] < 0 ? mass : lo) + slack.underflow + slack.below;
    const SV(real) above = slack.share * (data->range[1] > 0 ? mass : -hi) + slack.underflow + slack.above;
    return SV(interval_of)(SV(max)(lo - below, data->range[0]), SV(min)(hi + above, data->range[1]));
}

/* How far the near blobs may be from their linear part or model: see blob_slopes. It is infinite for a box
 * that was cut off. */
SVNA_INLINE SV(real)
    SV(blobs_spread)(const zs_blobs_data *data, const SV(blob_job) * job, int lane, SV(blob_slack) slack) {
    SV(real) reach = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) reach =
        SV(max)(reach, SV(max)(job->hi[k][lane], -job->lo[k][lane]));
    const SV(real) share = 2 * slack.share + 2 * data->most_scale * data->blur[SVNA_BITS / 64];
    const SV(real) spread = job->sums[ZS_SUM_SPREAD][lane] * (1 + slack.share) +
                            share * job->sums[ZS_SUM_SIZE][lane] +
                            slack.underflow * (1 + reach) * (1 + data->most_scale);
    return reach < SVNA_K(0x1p60) ? spread : SV(infinity)();
}

SVNA_INLINE SV(patch)
    SV(blobs_patch_of)(const zs_blobs_data *data, const SV(blob_job) * job, int lane, int wants_slopes) {
    const SV(blob_slack) slack = SV(blobs_slack)(data, job, lane);
    const SV(interval) range = SV(blobs_range)(data, job, lane, slack);
    SV(patch) z = {range.lo, range.hi, range.lo, range.hi, {0, 0, 0}, {0, 0, 0}, 0};
    if (!wants_slopes) return z;
    const SV(real) centre = job->sums[ZS_SUM_CENTRE][lane], spread = SV(blobs_spread)(data, job, lane, slack);
    SV(real) rise = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) rise += SV(abs)(job->sums[ZS_SUM_SLOPE + k][lane]);
    if (!(2 * spread < range.hi - range.lo && SV(is_finite)(rise))) return z;
    z.rest_lo = centre - (spread + slack.below);
    z.rest_hi = centre + (spread + slack.above);
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        z.origin[k] = job->middle[k][lane];
        z.slope[k] = job->sums[ZS_SUM_SLOPE + k][lane];
    }
    return z;
}

/* A far blob's partial is at most 2 scale sqrt(q) times its size, or scale times that if it is exponential.
 * sqrt(q) exp(-q) falls from q = 1 on, so it is greatest at the blob's limit. An underflow in a near blob's
 * profile matters only within 30 widths of it. */
SVNA_INLINE SV(partials)
    SV(blobs_partials_of)(const zs_blobs_data *data, const SV(blob_job) * job, int lane) {
    const SV(blob_slack) slack = SV(blobs_slack)(data, job, lane);
    const SV(interval) range = SV(blobs_range)(data, job, lane, slack);
    const SV(real) widths = SV(sqrt)(SV(max)(job->cutoff[lane] + data->most_level, 1));
    const SV(real) err = slack.share * job->sums[ZS_SUM_SIZE][lane] +
                         slack.underflow * (1 + data->most_scale) +
                         SV(max)(slack.below, slack.above) * (data->most_scale * widths + SV(unit)());
    SV(partials) z = {range.lo, range.hi, {0}, {0}, 0};
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        z.least[k] = SV(max)(job->sums[ZS_SUM_LEAST + k][lane] - err, -SV(infinity)());
        z.most[k] = SV(min)(job->sums[ZS_SUM_MOST + k][lane] + err, SV(infinity)());
    }
    return z;
}

/* These three take up to blob_lanes boxes or points. A box is its low corner and then its high one. */

SVNA_RARE void SV(blobs_patches)(const zs_blobs_data *data, int count, const SV(real) * boxes,
                                 int wants_slopes, SV(patch) * out) {
    SV(blob_job) job;
    SV(blobs_begin)(ZS_BLOBS_RANGE, data, boxes, boxes + 3, 6, count, &job);
    if (wants_slopes)
        SV(blobs_sum)(ZS_BLOBS_PATCH, data, &job);
    else
        SV(blobs_sum)(ZS_BLOBS_RANGE, data, &job);
    for (int lane = 0; lane < count; lane++) out[lane] = SV(blobs_patch_of)(data, &job, lane, wants_slopes);
}

SVNA_RARE void SV(blobs_all_partials)(const zs_blobs_data *data, int count, const SV(real) * boxes,
                                      SV(partials) * out) {
    SV(blob_job) job;
    SV(blobs_begin)(ZS_BLOBS_PARTIALS, data, boxes, boxes + 3, 6, count, &job);
    SV(blobs_sum)(ZS_BLOBS_PARTIALS, data, &job);
    for (int lane = 0; lane < count; lane++) out[lane] = SV(blobs_partials_of)(data, &job, lane);
}

SVNA_RARE void SV(blobs_values)(const zs_blobs_data *data, int count, const SV(real) * points, SV(real) * out,
                                SV(real) * gradients) {
    SV(blob_job) job;
    SV(blobs_begin)(ZS_BLOBS_VALUE, data, points, points, 3, count, &job);
    if (gradients)
        SV(blobs_sum)(ZS_BLOBS_GRADIENT, data, &job);
    else
        SV(blobs_sum)(ZS_BLOBS_VALUE, data, &job);
    for (int lane = 0; lane < count; lane++, points += 3) {
        const int is_defined =
            SV(is_number)(points[0]) && SV(is_number)(points[1]) && SV(is_number)(points[2]);
        out[lane] = is_defined ? job.sums[ZS_SUM_VALUE][lane] : SV(nan)();
        for (int k = 0; k < 3 && gradients; k++)
            gradients[3 * lane + k] = job.sums[ZS_SUM_GRADIENT + k][lane];
    }
}

SVNA_INLINE SV(patch)
    SV(blobs_patch)(const void *block, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    const SV(real) box[6] = {lo[0], lo[1], lo[2], hi[0], hi[1], hi[2]};
    SV(patch) z;
    SV(blobs_patches)((const zs_blobs_data *)block, 1, box, wants_slopes, &z);
    return z;
}

SVNA_INLINE SV(partials)
    SV(blobs_partials)(const void *block, const SV(real) lo[3], const SV(real) hi[3], unsigned int axes) {
    const SV(real) box[6] = {lo[0], lo[1], lo[2], hi[0], hi[1], hi[2]};
    SV(partials) z;
    (void)axes;
    SV(blobs_all_partials)((const zs_blobs_data *)block, 1, box, &z);
    return z;
}

SVNA_INLINE SV(real) SV(blobs_at)(const void *block, const SV(real) p[3], SV(real) * gradient) {
    SV(real) value;
    SV(blobs_values)((const zs_blobs_data *)block, 1, p, &value, gradient);
    return value;
}

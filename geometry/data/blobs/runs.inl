/* The host's methods for a sum of blobs, which hand the body runs of boxes that are near each other. */

/* How many of the boxes or points, from the first on, should share a walk of the tree. */
static int SV(run_length)(const zs_blobs_data *data, int count, const SV(real) * first, int stride) {
    const SV(real) *last = first + stride - 3;
    const SV(real) reach = 6 / data->usual_scale + 2 * (last[0] - first[0]);
    int length = 1;
    for (const SV(real) *p = first + stride; length < count && length < SV(blob_lanes); length++, p += stride)
        if (SV(abs)(p[0] - first[0]) + SV(abs)(p[1] - first[1]) + SV(abs)(p[2] - first[2]) > reach) break;
    return length;
}

static void SV(patches_by_runs)(const void *block, int count, const SV(real) * boxes, int wants_slopes,
                                SV(patch) * out) {
    for (int run = 0; count; count -= run, boxes += (ptrdiff_t)6 * run, out += run) {
        run = SV(run_length)(block, count, boxes, 6);
        SV(blobs_patches)(block, run, boxes, wants_slopes, out);
    }
}

static void SV(partials_by_runs)(const void *block, int count, const SV(real) * boxes, unsigned axes,
                                 SV(partials) * out) {
    (void)axes;
    for (int run = 0; count; count -= run, boxes += (ptrdiff_t)6 * run, out += run) {
        run = SV(run_length)(block, count, boxes, 6);
        SV(blobs_all_partials)(block, run, boxes, out);
    }
}

static void SV(values_by_runs)(const void *block, int count, const SV(real) * points, SV(real) * out,
                               SV(real) * gradients) {
    for (ptrdiff_t i = 0, run = 0; i < count; i += run) {
        run = SV(run_length)(block, count - (int)i, points + 3 * i, 3);
        SV(blobs_values)(block, (int)run, points + 3 * i, out + i, gradients ? gradients + 3 * i : NULL);
    }
}

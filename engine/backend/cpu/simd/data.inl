/* Calls an item's methods on SIMD lanes, and defines SAMPLE by them. Each lane reads different data. */
#include "geometry/data/data.h"

#define METHODS(data) (data)->kind->SVNA_PICK(f32, f64)

typedef struct SV(patch) {
    SV(real) lo, hi, rest_lo, rest_hi, origin[3], slope[3];
    SV(flags) flags;
} SV(patch);

typedef struct SV(partials) {
    SV(real) lo, hi, least[3], most[3];
    SV(flags) flags;
} SV(partials);

/* Writes each lane's three coordinates in a row, and the rows that far apart. */
SVNA_INLINE void SV(write_rows)(SV(scalar) * rows, int stride, const SV(real) p[3]) {
    for (int lane = 0; lane < LANES; lane++)
        for (int k = 0; k < 3; k++) rows[lane * stride + k] = p[k][lane];
}

SVNA_RARE SV(patch)
    SV(data_patch)(const zs_data_view *data, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    SV(scalar) boxes[6 * LANES];
    SVNA_PICK(zs_patch32, zs_patch64) each[LANES];
    SV(write_rows)(boxes, 6, lo);
    SV(write_rows)(boxes + 3, 6, hi);
    METHODS(data).patches(data->block, LANES, boxes, wants_slopes, each);
    SV(patch) all = {0};
    SVNA_NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
        all.lo[lane] = each[lane].lo;
        all.hi[lane] = each[lane].hi;
        all.flags[lane] = each[lane].flags;
        if (!wants_slopes) continue;
        all.rest_lo[lane] = each[lane].rest_lo;
        all.rest_hi[lane] = each[lane].rest_hi;
        for (int k = 0; k < 3; k++) {
            all.origin[k][lane] = each[lane].origin[k];
            all.slope[k][lane] = each[lane].slope[k];
        }
    }
    return all;
}

SVNA_RARE SV(partials)
    SV(data_partials)(const zs_data_view *data, const SV(real) lo[3], const SV(real) hi[3], unsigned axes) {
    SV(scalar) boxes[6 * LANES];
    SVNA_PICK(zs_partials32, zs_partials64) each[LANES];
    SV(write_rows)(boxes, 6, lo);
    SV(write_rows)(boxes + 3, 6, hi);
    METHODS(data).partials(data->block, LANES, boxes, axes, each);
    SV(partials) all = {0};
    SVNA_NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
        all.lo[lane] = each[lane].lo;
        all.hi[lane] = each[lane].hi;
        all.flags[lane] = each[lane].flags;
        for (int k = 0; k < 3; k++) {
            if (!(axes >> k & 1)) continue;
            all.least[k][lane] = each[lane].least[k];
            all.most[k][lane] = each[lane].most[k];
        }
    }
    return all;
}

SVNA_RARE SV(real) SV(data_at)(const zs_data_view *data, const SV(real) p[3], SV(real) * gradient) {
    SV(scalar) points[3 * LANES], values[LANES], gradients[3 * LANES];
    SV(write_rows)(points, 3, p);
    METHODS(data).values(data->block, LANES, points, values, gradient ? gradients : NULL);
    SV(real) all = {0};
    for (int lane = 0; lane < LANES; lane++) all[lane] = values[lane];
    for (int k = 0; k < 3 && gradient; k++) {
        SV(real) partial = {0};
        for (int lane = 0; lane < LANES; lane++) partial[lane] = gradients[3 * lane + k];
        gradient[k] = partial;
    }
    return all;
}

#undef METHODS

#include "geometry/data/sample.inl"

/* Samples fields on SIMD lanes. Each lane reads different samples, so the scalar code runs once per lane. */
#include "geometry/data/field/enclose.h"

typedef struct SV(patch) {
    SV(real) lo, hi, rest_lo, rest_hi, origin[3], slope[3];
    SV(flags) flags;
} SV(patch);

SVNA_RARE SV(patch)
    SV(patch_on)(const zs_field_data *field, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    SV(patch) all = {0};
    SVNA_NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
        const SV(scalar) from[3] = {lo[0][lane], lo[1][lane], lo[2][lane]};
        const SV(scalar) to[3] = {hi[0][lane], hi[1][lane], hi[2][lane]};
        const SVNA_PICK(zs_patch32, zs_patch64) one =
            SVNA_PICK(zs_field_patch32, zs_field_patch64)(field, from, to, wants_slopes);
        all.lo[lane] = one.lo;
        all.hi[lane] = one.hi;
        all.flags[lane] = one.flags;
        if (!wants_slopes) continue;
        all.rest_lo[lane] = one.rest_lo;
        all.rest_hi[lane] = one.rest_hi;
        for (int k = 0; k < 3; k++) {
            all.origin[k][lane] = one.origin[k];
            all.slope[k][lane] = one.slope[k];
        }
    }
    return all;
}

SVNA_RARE SV(real) SV(field_at)(const zs_field_data *field, const SV(real) p[3]) {
    SV(real) all = {0};
    SVNA_NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
        const SV(scalar) point[3] = {p[0][lane], p[1][lane], p[2][lane]};
        all[lane] = SVNA_PICK(zs_field_at32, zs_field_at64)(field, point);
    }
    return all;
}

#include "geometry/data/field/sample.inl"

/* Calls an item's methods from the host's scalar code, and defines SAMPLE by them. Include this after svna,
 * once for each precision. */
#include "geometry/data/data.h"

#define METHODS(data) (data)->kind->SVNA_PICK(f32, f64)

SVNA_INLINE SV(patch)
    SV(data_patch)(const zs_data_view *data, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    SV(patch) patch;
    METHODS(data).patches(data->block, 1, (const SV(real)[]){lo[0], lo[1], lo[2], hi[0], hi[1], hi[2]},
                          wants_slopes, &patch);
    return patch;
}

SVNA_INLINE SV(partials)
    SV(data_partials)(const zs_data_view *data, const SV(real) lo[3], const SV(real) hi[3], unsigned axes) {
    SV(partials) partials;
    METHODS(data).partials(data->block, 1, (const SV(real)[]){lo[0], lo[1], lo[2], hi[0], hi[1], hi[2]}, axes,
                           &partials);
    return partials;
}

SVNA_INLINE SV(real) SV(data_at)(const zs_data_view *data, const SV(real) p[3], SV(real) * gradient) {
    SV(real) value;
    METHODS(data).values(data->block, 1, p, &value, gradient);
    return value;
}

#undef METHODS

#include "geometry/data/sample.inl"

/* Implements the operation SAMPLE, for models that have data. The bodies of their kinds come before this, and
 * ZS_DATA_KINDS lists the first item and the name of each. The host fills in zs_items. */
__constant__ const zs_data_view *zs_items;

SVNA_INLINE SV(patch)
    SV(data_patch)(const zs_data_view *data, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
#define CALL(first, name)                                                                                    \
    if (data->first_of_kind == (first)) return SV(name##_patch)(data->block, lo, hi, wants_slopes);
    ZS_DATA_KINDS(CALL)
#undef CALL
    __builtin_unreachable();
}

SVNA_INLINE SV(partials) SV(data_partials)(const zs_data_view *data, const SV(real) lo[3],
                                           const SV(real) hi[3], unsigned int axes) {
#define CALL(first, name)                                                                                    \
    if (data->first_of_kind == (first)) return SV(name##_partials)(data->block, lo, hi, axes);
    ZS_DATA_KINDS(CALL)
#undef CALL
    __builtin_unreachable();
}

SVNA_INLINE SV(real) SV(data_at)(const zs_data_view *data, const SV(real) p[3], SV(real) * gradient) {
#define CALL(first, name)                                                                                    \
    if (data->first_of_kind == (first)) return SV(name##_at)(data->block, p, gradient);
    ZS_DATA_KINDS(CALL)
#undef CALL
    __builtin_unreachable();
}

#include "geometry/data/sample.inl"

#define SVNA_CALL_DATA(function, a, b, c, integer) function(zs_items + (integer), a, b, c)

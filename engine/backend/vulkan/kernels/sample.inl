/* Implements the operation SAMPLE. The linker puts a kind of data, or nothing, in each of the slots here. */

#define ZS_DATA_SLOTS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define DECLARE(slot)                                                                                        \
    _Static_assert((slot) < ZS_MOST_DATA_KINDS, "the host fills no more");                                   \
    extern const uint32_t zs_slot##slot##_first;                                                             \
    ZS_DECLARE_DATA(zs_slot##slot)
ZS_DATA_SLOTS(DECLARE)
#undef DECLARE

/* An empty slot has no first item. Testing for that first lets the compiler drop the slot. */
#define ZS_IS_IN_SLOT(data, slot)                                                                            \
    (zs_slot##slot##_first != ~0u && (data)->first_of_kind == zs_slot##slot##_first)

ZS_INLINE zs_ends_words zs_ends_of(const SV(real) lo[3], const SV(real) hi[3]) {
    return zs_ends_pack((zs_ends){{lo[0], lo[1], lo[2]}, {hi[0], hi[1], hi[2]}});
}

#define CALL(slot)                                                                                           \
    if (ZS_IS_IN_SLOT(data, slot)) words = ZS_JOIN(zs_slot##slot, FUNCTION)(data->block, box, option);

#define FUNCTION _patch
ZS_INLINE SV(patch)
    SV(data_patch)(const zs_data_view *data, const SV(real) lo[3], const SV(real) hi[3], int option) {
    const zs_ends_words box = zs_ends_of(lo, hi);
    zs_patch_words words = 0;
    ZS_DATA_SLOTS(CALL)
    return zs_patch_unpack(words);
}
#undef FUNCTION

#define FUNCTION _partials
ZS_INLINE SV(partials)
    SV(data_partials)(const zs_data_view *data, const SV(real) lo[3], const SV(real) hi[3], unsigned option) {
    const zs_ends_words box = zs_ends_of(lo, hi);
    zs_partials_words words = 0;
    ZS_DATA_SLOTS(CALL)
    return zs_partials_unpack(words);
}
#undef FUNCTION

#define FUNCTION _at
ZS_INLINE SV(real) SV(data_at)(const zs_data_view *data, const SV(real) p[3], SV(real) * gradient) {
    const zs_ends_words box = zs_ends_of(p, p);
    const int option = gradient != 0;
    zs_tangent_words words = 0;
    ZS_DATA_SLOTS(CALL)
    const zs_tangent tangent = zs_tangent_unpack(words);
    SVNA_UNROLL for (int k = 0; k < 3; k++) if (gradient) gradient[k] = tangent.gradient[k];
    return tangent.value;
}
#undef FUNCTION
#undef CALL

#include "geometry/data/sample.inl"

#define SVNA_CALL_DATA(function, a, b, c, integer) function(ZS_LAUNCH.data + (integer), a, b, c)

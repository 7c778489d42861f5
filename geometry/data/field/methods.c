#include "geometry/data/methods.h"

#include "geometry/data/field/field.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "geometry/data/field/body.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/field/body.inl"

ZS_DEFINE_METHODS(field, 32, float)
ZS_DEFINE_METHODS(field, 64, double)

const zs_data_kind zs_field_kind = {
    "field", {patches32, partials32, values32}, {patches64, partials64, values64}, .expand = zs_field_expand};

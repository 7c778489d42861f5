#include "geometry/data/field/enclose.h"

#include "svna/svna.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "geometry/data/field/patch.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/field/patch.inl"

zs_patch32 zs_field_patch32(const zs_field_data *field, const float lo[3], const float hi[3],
                            int wants_slopes) {
    return svna_f32_patch_on(field, lo, hi, wants_slopes);
}

zs_patch64 zs_field_patch64(const zs_field_data *field, const double lo[3], const double hi[3],
                            int wants_slopes) {
    return svna_f64_patch_on(field, lo, hi, wants_slopes);
}

float zs_field_at32(const zs_field_data *field, const float p[3]) {
    return svna_f32_field_at(field, p);
}

double zs_field_at64(const zs_field_data *field, const double p[3]) {
    return svna_f64_field_at(field, p);
}

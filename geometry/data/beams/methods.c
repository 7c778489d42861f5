#include "geometry/data/methods.h"

#include "geometry/data/beams/beams.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "geometry/data/beams/body.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/beams/body.inl"

ZS_DEFINE_METHODS(beams, 32, float)
ZS_DEFINE_METHODS(beams, 64, double)

const zs_data_kind zs_beams_scalar_kind = {"beams",
                                           {patches32, partials32, values32},
                                           {patches64, partials64, values64},
                                           .expand = zs_beams_expand,
                                           .structure = &zs_beams_structure};

const zs_data_kind *zs_beams_kind(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return &zs_beams_avx2_kind;
#endif
    return &zs_beams_scalar_kind;
}

#include "geometry/data/methods.h"

#include "geometry/data/mesh/surface.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "geometry/data/mesh/body.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/mesh/body.inl"

ZS_DEFINE_METHODS(mesh, 32, float)
ZS_DEFINE_METHODS(mesh, 64, double)

const zs_data_kind zs_mesh_kind = {
    "mesh", {patches32, partials32, values32}, {patches64, partials64, values64}, NULL};

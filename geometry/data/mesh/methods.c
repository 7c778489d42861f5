#include "geometry/data/methods.h"

#include "geometry/data/mesh/packet.inl"
#include "geometry/data/mesh/surface.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "geometry/data/mesh/body.inl"

#include "geometry/data/mesh/batch.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/mesh/body.inl"

#include "geometry/data/mesh/batch.inl"

#include "geometry/data/mesh/expand.inl"

const zs_data_kind zs_mesh_kind = {"mesh",
                                   {svna_f32_patches, svna_f32_all_partials, svna_f32_values},
                                   {svna_f64_patches, svna_f64_all_partials, svna_f64_values},
                                   expand};

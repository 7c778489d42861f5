#include "geometry/data/methods.h"

#include "geometry/data/outline/outline.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "geometry/data/outline/body.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/outline/body.inl"

ZS_DEFINE_METHODS(outline, 32, float)
ZS_DEFINE_METHODS(outline, 64, double)

/* It needs no Taylor model, since the adaptive mesher takes its edges as planes. */
const zs_data_kind zs_outline_kind = {
    "outline", {patches32, partials32, values32}, {patches64, partials64, values64}, NULL};

/* The methods for processors with AVX2 and FMA. */
#include "geometry/data/beams/beams.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <stddef.h>
#include <string.h>

#include "svna/config.h"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

#define AVX(name) SVNA_PICK(_mm256_##name##_ps, _mm256_##name##_pd)
#define BEAMS_LANE(x, lane) ((x)[lane])
#define BEAMS_BITS(mask) ((unsigned int)AVX(movemask)(mask))
#define BEAMS_FIRST(bits) __builtin_ctz(bits)
#define BEAMS_MIDDLE(bits) ((bits)&8 ? 3 : __builtin_ctz(bits))
#define BEAMS_SHARES 1
#define BEAMS_ONLY(lane) SV(only)(lane)
#define BEAMS_CLIMB SVNA_RARE
#define BEAMS_WHOLE(x) AVX(floor)(x)

#define SVNA_BITS 32
#define SV(name) lanes32_##name
#include "geometry/data/beams/lanes.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) lanes64_##name
#include "geometry/data/beams/lanes.inl"

#ifdef __clang__
#pragma clang attribute pop
#endif

const zs_data_kind zs_beams_avx2_kind = {"beams",
                                         {lanes32_patches_of, lanes32_partials_of, lanes32_values_of},
                                         {lanes64_patches_of, lanes64_partials_of, lanes64_values_of},
                                         .expand = zs_beams_expand,
                                         .structure = &zs_beams_structure};
#endif

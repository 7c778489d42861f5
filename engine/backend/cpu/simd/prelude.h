/* Instantiates svna and the engine's lattice on SIMD lanes of LANE_BITS bits, with the prefix lane_.
 *
 * For each kind of number, the including file defines these, and then includes run.inl and the entry points:
 *     NUMBER         the number type, such as lane_af1; K(name) is its function, such as lane_af1_name
 *     OPS, LACKING   the lists of the operations that it has and that it lacks
 *     INLINE_COMMON  whether common operations are fully inlined
 *     SPECIALISE     whether each set of noise symbols gets its own loop
 *     FORM_OF(x)     only in AA: the affine form within x
 *     RUN_DIRECT     the function that runs a direct callback, if this kind supports one */
#ifndef ZS_ENGINE_BACKEND_CPU_SIMD_PRELUDE_H
#define ZS_ENGINE_BACKEND_CPU_SIMD_PRELUDE_H

#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

/* Inlining everything would take minutes to compile, so only HOT functions have their calls inlined. */
#ifdef SVNA_NO_FORCED_INLINE
#define HOT noinline
#else
#define HOT noinline, flatten
#define SVNA_NO_FORCED_INLINE
#endif
#define SVNA_LARGE static __attribute__((unused))

#include "engine/backend/cpu/cpu.h"
#if SVNA_SYMBOLS == 3
#include "zerosieve/direct.h"
#endif

#define SVNA_BITS LANE_BITS
#define SV(name) lane_##name
#define K(name) JOIN(NUMBER, _##name)
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b
#include "engine/backend/cpu/simd/lanes.inl"
#include "svna/formulas.inl"
#include "engine/kernels/lattice.inl"
#include "engine/kernels/child_prediction.inl"
#include "engine/kernels/affine_bound.inl"

#include "engine/backend/cpu/simd/slots.inl"
#include "engine/backend/cpu/simd/load.inl"
#include "engine/backend/cpu/simd/data.inl"

#endif

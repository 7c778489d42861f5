/* svna and the engine's lattice on SIMD lanes, under the prefix lane_, with LANE_BITS bits each.
 *
 * For each kind of number, the includer then defines these and includes run.inl and the entry points:
 *     K(name)      the kind's own lane_KIND_name, and NUMBER its type
 *     OPS, LACKING the operations that it has, and has not
 *     FAVOURED     whether common operations are inlined whole
 *     SPECIALISE   whether there are loops for particular sets of symbols
 *     FORM_OF(x)   in AA, the form within x
 *     RUN_DIRECT   what runs a direct callback, if it can */
#ifndef ZS_ENGINE_BACKEND_CPU_SIMD_PRELUDE_H
#define ZS_ENGINE_BACKEND_CPU_SIMD_PRELUDE_H

#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

/* Inlining everything would take minutes to compile, so only the functions marked HOT have their calls
 * inlined. */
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
#include "engine/kernels/reading.inl"

#include "engine/backend/cpu/simd/slots.inl"
#include "engine/backend/cpu/simd/load.inl"
#include "engine/backend/cpu/simd/field.inl"

#endif

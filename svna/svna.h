/* svna: self-validated arithmetic, for C11, C++17, CUDA and NVRTC. Header-only, with no allocation.
 *
 * For P in f32 and f64:
 *     svna_P_interval   bounds and flags                                    interval.inl
 *     svna_P_af1        an affine form with an interval beside it           af1.inl
 *     svna_P_form       the affine form alone, for polynomials              form.inl
 *     svna_P_real       a plain number, under the names svna_P_value_*      value.inl
 * with operations such as svna_f32_af1_mul(a, b).
 *
 * The guarantee: if each operand encloses a real function, the result encloses the exact result of the
 * operation at every point where that is defined, and its flags say where it may not be. Bounds are never
 * NaN. It assumes IEEE 754 arithmetic in round-to-nearest with subnormals on, unless SVNA_FLUSHING is set.
 * Contraction may be on. */
#ifndef SVNA_SVNA_H
#define SVNA_SVNA_H

#include "svna/config.h"
#include "svna/f64_interval.h"

/* NVRTC cannot save a macro, so there the includer defines its own SV afterwards. */
#ifndef __CUDACC_RTC__
#pragma push_macro("SV")
#endif
#undef SV

/* SVNA_ONLY_BITS, 32 or 64, leaves out the other precision and so halves the time to compile. */
#if !defined(SVNA_ONLY_BITS) || SVNA_ONLY_BITS == 32
#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "svna/scalar.inl"
#include "svna/formulas.inl"
#undef SV
#undef SVNA_BITS
#endif

#if !defined(SVNA_ONLY_BITS) || SVNA_ONLY_BITS == 64
#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#define SVNA_INTERVAL_IS_DECLARED
#include "svna/scalar.inl"
#include "svna/formulas.inl"
#undef SVNA_INTERVAL_IS_DECLARED
#undef SV
#undef SVNA_BITS
#endif

#ifndef __CUDACC_RTC__
#pragma pop_macro("SV")
#endif

#endif

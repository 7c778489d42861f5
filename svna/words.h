/* svna in double words: each number is the unevaluated sum of two floats, or of two doubles.
 *
 * For P in f32x2 and f64x2:
 *     svna_P_real       a plain number, under the names svna_P_value_*      words/number.inl, value.inl
 *     svna_P_interval   bounds and flags                                    words/interval.inl
 *     svna_P_form       an affine form alone, for polynomials               words/form.inl
 *     svna_P_af1        a form with an interval beside it                   words/af1.inl
 * with every operation of operations.h, such as svna_f64x2_af1_mul(a, b).
 *
 * The guarantee, its assumptions and the settings are those of svna.h. The bodies take one number at a time,
 * and so may branch. Every product goes through a primitive, so C's + and - are never fused with one. */
#ifndef SVNA_WORDS_H
#define SVNA_WORDS_H

#include "svna/operations.h"
#include "svna/svna.h"

#if SVNA_FLUSHING
#error "Double words need subnormals, and so a build without SVNA_FLUSHING"
#endif

#ifndef __CUDACC_RTC__
#pragma push_macro("SV")
#pragma push_macro("SW")
#pragma push_macro("SK")
#endif
#undef SV
#undef SW
#undef SK

/* SV names a thing of one word, and SW of two. */
#if !defined(SVNA_ONLY_BITS) || SVNA_ONLY_BITS == 32
#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#define SW(name) svna_f32x2_##name
#include "svna/words/formulas.inl"
#undef SW
#undef SV
#undef SVNA_BITS
#endif

#if !defined(SVNA_ONLY_BITS) || SVNA_ONLY_BITS == 64
#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#define SW(name) svna_f64x2_##name
#include "svna/words/formulas.inl"
#undef SW
#undef SV
#undef SVNA_BITS
#endif

#ifndef __CUDACC_RTC__
#pragma pop_macro("SK")
#pragma pop_macro("SW")
#pragma pop_macro("SV")
#endif

#endif

/* Affine arithmetic (Comba and Stolfi) for direct use: svna_f32_aa and svna_f64_aa, with every operation.
 *
 *     svna_counter counter = {0};
 *     svna_f32_aa x = svna_f32_aa_variable(&counter, svna_f32_interval_of(1, 2)), s = svna_f32_aa_sin(x);
 *
 * The formulas are those of af1, included once more under the private prefix svna_P_wide_, with a slope for
 * each symbol that three operands can hold. */
#ifndef SVNA_AA_H
#define SVNA_AA_H

#include "svna/operations.h"
#include "svna/svna.h"

#if SVNA_FLUSHING
#error "AA forms need subnormals, and so a build without SVNA_FLUSHING"
#endif

/* How many terms a form keeps. */
#ifndef SVNA_AA_CAPACITY
#define SVNA_AA_CAPACITY 8
#endif
#if SVNA_AA_CAPACITY < 1 || SVNA_AA_CAPACITY > 16
#error "SVNA_AA_CAPACITY must be from 1 to 16"
#endif

/* Where new symbols come from. It starts as {0} and serves one thread. Every form made from it points to it,
 * so it must neither go away nor be set back while one of them is in use. */
typedef struct svna_counter {
    unsigned int next;
} svna_counter;

/* A counter stops here, and errors then stay in the error term. */
#define SVNA_NO_SYMBOL 0xffffffffu

#ifdef __CUDACC_RTC__
enum { svna_af1_symbols = SVNA_SYMBOLS };
#else
#pragma push_macro("SV")
#pragma push_macro("SVNA_SYMBOLS")
#pragma push_macro("SVNA_UNROLL")
#pragma push_macro("SVNA_LARGE")
#endif
#undef SV
#undef SVNA_SYMBOLS
#undef SVNA_UNROLL
#undef SVNA_LARGE

/* Which slopes are in use is known only at run time, so unrolling and inlining would just add bulk. */
#define SVNA_SYMBOLS (SVNA_AA_CAPACITY > 10 ? 32 : 3 * SVNA_AA_CAPACITY)
#define SVNA_UNROLL SVNA_NO_UNROLL
#define SVNA_LARGE SVNA_RARE

#if !defined(SVNA_ONLY_BITS) || SVNA_ONLY_BITS == 32
#define SVNA_BITS 32
#define SV(name) svna_f32_wide_##name
#include "svna/scalar.inl"
#include "svna/formulas.inl"
#undef SV
#define SV(name) svna_f32_##name
#include "svna/aa.inl"
#undef SV
#undef SVNA_BITS
#endif

#if !defined(SVNA_ONLY_BITS) || SVNA_ONLY_BITS == 64
#define SVNA_BITS 64
#define SV(name) svna_f64_wide_##name
#include "svna/scalar.inl"
#include "svna/formulas.inl"
#undef SV
#define SV(name) svna_f64_##name
#include "svna/aa.inl"
#undef SV
#undef SVNA_BITS
#endif

#undef SVNA_SYMBOLS
#undef SVNA_UNROLL
#undef SVNA_LARGE

/* NVRTC cannot save a macro, so there these are spelled out again. */
#ifdef __CUDACC_RTC__
#define SVNA_SYMBOLS svna_af1_symbols
#define SVNA_UNROLL _Pragma("unroll")
#ifdef SVNA_SHARE_CODE
#define SVNA_LARGE SVNA_RARE
#else
#define SVNA_LARGE SVNA_INLINE
#endif
#else
#pragma pop_macro("SV")
#pragma pop_macro("SVNA_SYMBOLS")
#pragma pop_macro("SVNA_UNROLL")
#pragma pop_macro("SVNA_LARGE")
#endif

#endif

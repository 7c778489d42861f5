/* Settings of svna, and what all its number types share. */
#ifndef SVNA_CONFIG_H
#define SVNA_CONFIG_H

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||                     \
    defined(__NO_SIGNED_ZEROS__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)
#error "svna needs IEEE 754 arithmetic: build without fast-math"
#endif
#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16
#error "svna needs each operation rounded to its own type: on 32-bit x86, build with -msse2 -mfpmath=sse"
#endif

/* nvcc and NVRTC define no macro for --use_fast_math or --ftz=true, which flush f32's subnormals, but their
 * optimiser can be asked. What is then left is no instruction, and the assembler stops at it. */
#if defined(__CUDA_ARCH__) && (defined(__NVCC__) || defined(__CUDACC_RTC__))
extern "C" __device__ int __nvvm_reflect(const char *);
#define SVNA_NEED_SUBNORMALS                                                                                 \
    if (__nvvm_reflect("__CUDA_FTZ"))                                                                        \
    asm volatile("svna_needs_subnormals_so_build_without_fast_math_or_"                                      \
                 "ftz;")
#else
#define SVNA_NEED_SUBNORMALS
#endif

/* Define SVNA_ROUNDING as one of these before including svna. */
#define SVNA_NATIVE 0   /* rigorous: directed rounding in device code, emulated in host code */
#define SVNA_EMULATED 1 /* rigorous from round-to-nearest alone: the same bits everywhere */
#define SVNA_IGNORE 2   /* no rounding terms: not rigorous */
#ifndef SVNA_ROUNDING
#define SVNA_ROUNDING SVNA_NATIVE
#endif

/* Define SVNA_FLUSHING as 1 for a device that may flush subnormals to zero. round.inl has the model. */
#ifndef SVNA_FLUSHING
#define SVNA_FLUSHING 0
#endif
#if SVNA_FLUSHING && (SVNA_ROUNDING != SVNA_NATIVE || defined(__CUDACC__) || defined(__CUDACC_RTC__))
#error "SVNA_FLUSHING needs SVNA_NATIVE rounding, and is not for CUDA"
#endif

#if SVNA_ROUNDING == SVNA_NATIVE && defined(__CUDA_ARCH__)
#define SVNA_DIRECTED 1
#else
#define SVNA_DIRECTED 0
#endif

/* How many input symbols a form has. */
#ifndef SVNA_SYMBOLS
#define SVNA_SYMBOLS 3
#endif
#if SVNA_SYMBOLS < 1 || SVNA_SYMBOLS > 32
#error "SVNA_SYMBOLS must be from 1 to 32"
#endif

/* The flags of an enclosure. They pass through every operation but those of choice.inl. */
#define SVNA_MAYBE_UNDEFINED 1u /* the function may be undefined at some point */
#define SVNA_NOWHERE_DEFINED 2u /* it is undefined at every point, and the bounds mean nothing */
#define SVNA_MAYBE_JUMPS 4u     /* it may have a pole or a jump */

/* How far nonstrict lowers 0. It is normal in f32, with room to be scaled. */
#define SVNA_NONSTRICT_STEP 0x1p-100

#if defined(__CUDACC_RTC__)
#define SVNA_INLINE static __device__ __forceinline__
#elif defined(__CUDACC__)
#define SVNA_INLINE static __host__ __device__ __forceinline__
#elif defined(__OPTIMIZE__) && !defined(SVNA_NO_FORCED_INLINE)
#define SVNA_INLINE static inline __attribute__((always_inline, unused))
#else
#define SVNA_INLINE static inline __attribute__((unused))
#endif

/* For long work that is seldom needed: one copy, out of line. */
#if defined(__CUDACC_RTC__)
#define SVNA_RARE static __device__ __noinline__
#elif defined(__CUDACC__)
#define SVNA_RARE static __host__ __device__ __noinline__
#else
#define SVNA_RARE static __attribute__((noinline, unused))
#endif

/* For a large body that several operations call. An interpreter holds every operation in every kind, and
 * defines SVNA_SHARE_CODE to get one copy of each. */
#if defined(SVNA_LARGE)
#elif defined(SVNA_SHARE_CODE)
#define SVNA_LARGE SVNA_RARE
#else
#define SVNA_LARGE SVNA_INLINE
#endif

#if defined(__CUDA_ARCH__) || defined(__clang__)
#define SVNA_UNROLL _Pragma("unroll")
#define SVNA_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define SVNA_UNROLL
#define SVNA_NO_UNROLL
#else
#define SVNA_UNROLL _Pragma("GCC unroll 32")
#define SVNA_NO_UNROLL _Pragma("GCC unroll 1")
#endif

/* The .inl files are bodies, included once for each number type. Whoever includes them defines
 *     SVNA_BITS   32 or 64
 *     SV(name)    the name with that type's prefix
 * and these two then serve for constants. */
#define SVNA_PICK(for_f32, for_f64) SVNA_PICK_BITS(SVNA_BITS, for_f32, for_f64)
#define SVNA_PICK_BITS(bits, a, b) SVNA_PICK_PASTE(bits, a, b)
#define SVNA_PICK_PASTE(bits, a, b) SVNA_PICK_##bits(a, b)
#define SVNA_PICK_32(a, b) a
#define SVNA_PICK_64(a, b) b
#define SVNA_K(number) SV(splat)((SV(scalar))(number))

#endif

/* These compile a second copy of a function, for AVX2 or for FMA, and select a copy when the program loads.
 * Without the FMA instruction, each fused multiply-add is a library call. */
#ifndef ZS_BASE_CLONES_H
#define ZS_BASE_CLONES_H

#include <stdint.h> /* for __GLIBC__ */

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define ZS_CLONED __attribute__((target_clones("avx2", "default")))
#define ZS_WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define ZS_CLONED
#define ZS_WITH_FMA
#endif

#endif

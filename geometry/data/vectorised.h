/* As geometry/data/methods.h, for a body whose loops the compiler is to vectorise. Include this before svna,
 * and compile with -fno-trapping-math, without which no loop that chooses between floats is vectorised. */
#ifndef ZS_GEOMETRY_DATA_VECTORISED_H
#define ZS_GEOMETRY_DATA_VECTORISED_H

#define ZS_VECTORISED /* Without this, a body is for a thread that works on one number at a time. */
#define SVNA_NEVER_CONTRACTED
#define SVNA_ONLY_BITS 32 /* See next_precision.inl. */
#include "geometry/data/methods.h"

/* The exponential needs the integer instructions of AVX2. GCC names those together with FMA from 12 on. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#undef SVNA_RARE
#define SVNA_RARE static __attribute__((target_clones("arch=x86-64-v3", "default"), unused))
#endif

#endif

/* Affine bounds on f as plain data, for ray segments and cells. NVRTC compiles this header too. */
#ifndef ZS_ENGINE_KERNELS_AFFINE_BOUND_H
#define ZS_ENGINE_KERNELS_AFFINE_BOUND_H

#include "engine/kernels/lattice.h"

/* The facts that may be proven about f on a set. */
enum {
    ZS_NO_ZERO = 1,
    ZS_CONTINUOUS = 2,     /* f has no pole or jump. */
    ZS_DEFINED = 4,        /* f is defined on the whole set. */
    ZS_NEGATIVE = 8,       /* f is negative wherever it is defined. */
    ZS_NEVER_NEGATIVE = 16 /* f is nowhere negative. */
};

ZS_INLINE int zs_is_unbroken(unsigned facts) {
    return (facts & (ZS_CONTINUOUS | ZS_DEFINED)) == (ZS_CONTINUOUS | ZS_DEFINED);
}

#define ZS_DECLARE_AFFINE_BOUNDS(bits, T)                                                                    \
    /* The points in the box within zs_context.slack of centre + e radius, for e from -1 to 1. */            \
    typedef struct zs_segment##bits {                                                                        \
        T centre[3], radius[3];                                                                              \
    } zs_segment##bits;                                                                                      \
    /* Where f is defined, it is within doubt of centre + the sum of slope[k] e_k. A segment has one e, and  \
     * a cell one for each axis. A field that is not finite means that only the facts are known. */          \
    typedef struct __attribute__((aligned(8))) zs_affine_bound##bits {                                       \
        T centre, slope[3], doubt;                                                                           \
        unsigned int facts;                                                                                  \
    } zs_affine_bound##bits;
ZS_DECLARE_AFFINE_BOUNDS(32, float)
ZS_DECLARE_AFFINE_BOUNDS(64, double)
#undef ZS_DECLARE_AFFINE_BOUNDS

#endif

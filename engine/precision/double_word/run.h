/* Helpers for ends.inl, run.inl and their callers. NVRTC compiles this header too. */
#ifndef ZS_ENGINE_PRECISION_DOUBLE_WORD_RUN_H
#define ZS_ENGINE_PRECISION_DOUBLE_WORD_RUN_H

#include "engine/kernels/sparse.h"

/* Returns hi + lo as a double, rounded up or down. The error `miss` of the nearest sum is exact (Dekker). It
 * is nonzero only if the two floats are very far apart, and one relative step then covers it. */
ZS_INLINE double zs_f32x2_to_double(float hi, float lo, int up) {
    const double sum = (double)hi + lo, miss = lo - (sum - hi), step = (sum < 0 ? -sum : sum) * 0x1p-52;
    return up && miss > 0 ? sum + step : !up && miss < 0 ? sum - step : sum;
}

/* Returns ZS_INSIDE, ZS_OUTSIDE, or 0 if the enclosure proves neither. */
ZS_INLINE unsigned zs_enclosure_verdict(zs_enclosure f) {
    if (f.lo > 0 || f.flags & SVNA_NOWHERE_DEFINED) return ZS_OUTSIDE;
    return f.hi < 0 && !(f.flags & SVNA_MAYBE_UNDEFINED) ? ZS_INSIDE : 0;
}

#endif

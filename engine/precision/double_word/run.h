/* What ends.inl, run.inl and their callers share. NVRTC compiles it too. */
#ifndef ZS_ENGINE_PRECISION_DOUBLE_WORD_RUN_H
#define ZS_ENGINE_PRECISION_DOUBLE_WORD_RUN_H

#include "engine/kernels/sparse.h"

/* hi + lo as a double, rounded up or down. What the nearest sum misses is exact (Dekker). The two floats of a
 * double word seldom lie far enough apart for it to miss anything, and a relative step then covers it. */
ZS_INLINE double zs_float_sum(float hi, float lo, int up) {
    const double sum = (double)hi + lo, miss = lo - (sum - hi), step = (sum < 0 ? -sum : sum) * 0x1p-52;
    return up && miss > 0 ? sum + step : !up && miss < 0 ? sum - step : sum;
}

/* ZS_INSIDE, ZS_OUTSIDE or 0. */
ZS_INLINE unsigned zs_enclosure_verdict(zs_enclosure f) {
    if (f.lo > 0 || f.flags & SVNA_NOWHERE_DEFINED) return ZS_OUTSIDE;
    return f.hi < 0 && !(f.flags & SVNA_MAYBE_UNDEFINED) ? ZS_INSIDE : 0;
}

#endif

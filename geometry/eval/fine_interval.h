/* zs_fine as svna's own type. Include svna/words.h first. */
#ifndef ZS_GEOMETRY_EVAL_FINE_INTERVAL_H
#define ZS_GEOMETRY_EVAL_FINE_INTERVAL_H

#include "geometry/eval/fine.h"

static inline svna_f64x2_interval zs_fine_interval(zs_fine x) {
    return (svna_f64x2_interval){{x.lo[0], x.lo[1]}, {x.hi[0], x.hi[1]}, x.flags};
}

static inline zs_fine zs_fine_of(svna_f64x2_interval x) {
    return (zs_fine){{x.lo.hi, x.lo.lo}, {x.hi.hi, x.hi.lo}, x.flags};
}

#endif

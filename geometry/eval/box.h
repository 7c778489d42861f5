/* Boxes of f64 intervals, and svna's f64 arithmetic with gradients, for work on the host such as finding
 * roots. */
#ifndef ZS_GEOMETRY_EVAL_BOX_H
#define ZS_GEOMETRY_EVAL_BOX_H

#include <float.h>

#define SVNA_ONLY_BITS 64
#define SVNA_SHARE_CODE
#ifndef SVNA_NO_FORCED_INLINE
#define SVNA_NO_FORCED_INLINE
#endif
#include "geometry/graph/graph.h"
#include "svna/svna.h"

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/eval/gradient.inl"

/* Sides past the dimension are the point 0. */
typedef struct zs_box {
    zs_enclosure side[3];
} zs_box;

/* Interpolates from x.lo, for a part of 0, to x.hi, for a part of 1. */
static inline double zs_part_way(zs_enclosure x, double part) {
    return fmin(fmax((1 - part) * x.lo + part * x.hi, x.lo), x.hi);
}

static inline bool zs_is_zero(zs_enclosure x) {
    return x.lo == 0 && x.hi == 0 && !x.flags;
}

/* Whether the enclosure of a function at one point is far larger than its rounding error. */
static inline bool zs_is_clear_of_zero(zs_enclosure f) {
    return zs_magnitude(f) > 4 * zs_width(f);
}

static inline zs_box zs_box_part_way(const zs_box *box, double part) {
    zs_box point;
    for (int k = 0; k < 3; k++) point.side[k] = zs_point(zs_part_way(box->side[k], part));
    return point;
}

/* The point whose coordinates have the fewest binary digits: the likeliest to be a root or a pole exactly. */
static inline zs_box zs_box_simplest(const zs_box *box) {
    zs_box point;
    for (int k = 0; k < 3; k++) {
        const zs_enclosure size = svna_f64_interval_abs(box->side[k]);
        unsigned long long bits = svna_f64_to_bits(size.hi);
        while (bits && svna_f64_from_bits(bits & (bits - 1)) >= size.lo) bits &= bits - 1;
        point.side[k] = zs_point(box->side[k].hi < 0 ? -svna_f64_from_bits(bits) : svna_f64_from_bits(bits));
    }
    return point;
}

static inline zs_box zs_box_hull(zs_box a, const zs_box *b) {
    for (int k = 0; k < 3; k++) a.side[k] = svna_f64_interval_hull(a.side[k], b->side[k]);
    return a;
}

static inline bool zs_boxes_meet(const zs_box *a, const zs_box *b) {
    for (int k = 0; k < 3; k++)
        if (a->side[k].hi < b->side[k].lo || b->side[k].hi < a->side[k].lo) return false;
    return true;
}

/* Each end of the first `dimension` sides moves out by that part of its width, and by a few doubles more. */
static inline zs_box zs_box_widened(zs_box box, int dimension, double part) {
    for (int k = 0; k < dimension; k++) {
        zs_enclosure *x = &box.side[k];
        const double pad = part * zs_width(*x) + DBL_EPSILON * zs_magnitude(*x) + DBL_MIN;
        x->lo = fmax(x->lo - pad, -DBL_MAX);
        x->hi = fmin(x->hi + pad, DBL_MAX);
    }
    return box;
}

#endif

/* A ray within a box, and what an affine bound of f proves about a segment of it. This template is included
 * once per precision, after the engine's definitions of segments and their bounds.
 *
 * On a grid of N cells a side, a ray is at g + s v at time s, measured in tolerances. It crosses plane k at
 * the computed time T(k) = (k - g) (1 / v), which increases with k and has three rounding errors. The path
 * that is traced crosses every plane at exactly that time, and is straight in between. It has no gaps, it
 * lies in exactly the cells that the times say, and it stays within 3.01 u N of the true line. */

#ifndef ZS_RAY_FLAGS
#define ZS_RAY_FLAGS
enum {
    /* The side of the solid on which the ray was last proven to be. Neither is set at the start. */
    ZS_RAY_OUTSIDE = 1,
    ZS_RAY_INSIDE = 2,
    ZS_RAY_STRADDLES = 4, /* the ray has stepped over undecided segments, and has not yet found its side */
    ZS_RAY_AT_BREAK = 8,  /* f may be discontinuous or undefined on those segments, or at the hit */
    ZS_RAY_UNPROVEN = 16, /* the hit may be only a pole, a jump or a 0 / 0 */
    ZS_RAY_TOUCHED = 32   /* see zs_ray_counts.touches */
};
#endif

/* The state of a ray's traversal of a tree. */
typedef struct SV(walk) {
    SV(real) start[3], speed[3], inv_speed[3]; /* g, v and 1 / v */
    SV(real) resume, end; /* the times at which the ray leaves the current leaf, and the box */
    uint32_t mirrored, parent;
} SV(walk);

typedef struct SV(ray) {
    SV(real) origin[3], step[3]; /* in the model's coordinates */
    SV(real) at;                 /* there is no zero before this time */
    SV(real) stop;               /* the end of the stretch that is being searched */
    SV(real) length;             /* of the next segment */
    uint32_t steps;
    uint32_t undecided;  /* the last segment was not proven free */
    uint32_t pixel;      /* the index among the pass's pixels */
    uint32_t fine_steps; /* counts toward zs_pass.most_fine_steps */
    uint32_t flags;
    SV(real) straddled; /* the time at which ZS_RAY_STRADDLES was set */
    SV(walk) walk;
} SV(ray);

ZS_INLINE SV(real) SV(crossing_time)(const SV(walk) * walk, int axis, uint32_t plane) {
    return ((SV(real))plane - walk->start[axis]) * walk->inv_speed[axis];
}

ZS_INLINE void SV(ray_start)(SV(ray) * ray, const zs_pass *pass, const zs_clipped_ray *clipped,
                             int has_tree) {
    const uint32_t side = (uint32_t)pass->context.frame.side;
    SV(walk) *walk = &ray->walk;
    walk->end = (SV(real))clipped->length;
    walk->resume = 0;
    walk->mirrored = clipped->mirrored;
    walk->parent = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const SV(axis) *axis = SV(frame_axis)(&pass->context.frame, k);
        const SV(real) half = clipped->mirrored >> k & 1 ? -axis->half : axis->half;
        walk->start[k] = (SV(real))clipped->start[k];
        walk->speed[k] = (SV(real))clipped->speed[k];
        walk->inv_speed[k] = 1 / walk->speed[k];
        walk->end = SV(min)(SV(crossing_time)(walk, k, side), walk->end);
        ray->origin[k] = SV(fma)(2 * walk->start[k] - (SV(real))side, half, axis->mid);
        ray->step[k] = 2 * walk->speed[k] * half;
    }
    ray->at = 0;
    ray->stop = has_tree ? 0 : walk->end;
    ray->length = SV(max)(walk->end / 4, 1);
    ray->steps = ray->undecided = ray->fine_steps = ray->flags = 0;
    ray->straddled = 0;
}

/* The side of the solid on which those facts put a segment or cell, or 0 if a ray cannot skip it. For a ray
 * that looks only for zeros, everything that is free of them counts as outside. */
ZS_INLINE unsigned SV(side_of)(const zs_pass *pass, unsigned facts) {
    if (pass->sees == ZS_SEES_ZEROS) return facts & ZS_NO_ZERO ? ZS_RAY_OUTSIDE : 0;
    if (facts & ZS_NEVER_NEGATIVE)
        return facts & ZS_NO_ZERO || pass->sees == ZS_SEES_BOUNDARY ? ZS_RAY_OUTSIDE : 0;
    return facts & ZS_NEGATIVE && facts & ZS_DEFINED ? ZS_RAY_INSIDE : 0;
}

/* Records the side of the stretch just ahead of the ray, unless `side` is 0. Returns whether the ray has
 * thereby crossed the solid's boundary. If so, the ray is moved back to the crossing. */
ZS_INLINE int SV(ray_set_side)(SV(ray) * ray, const zs_pass *pass, unsigned side) {
    if (!side || pass->sees == ZS_SEES_ZEROS) return 0;
    const unsigned straddles = ray->flags & ZS_RAY_STRADDLES;
    if (straddles && (ray->flags & ZS_RAY_INSIDE) != (side & ZS_RAY_INSIDE)) {
        ray->at = ray->straddled;
        return 1;
    }
    ray->flags = side | (straddles ? ZS_RAY_TOUCHED : ray->flags & ZS_RAY_TOUCHED);
    return 0;
}

ZS_INLINE SV(real) SV(segment_end)(const SV(ray) * ray) {
    return SV(min)(ray->at + ray->length, ray->stop);
}

/* The next segment. Its noise symbol e runs from -1 to 1 exactly as the time runs from `at` to its end.
 * Given:    B = N half and A = |mid| + B. The context's grid is within err + N err_slope of the true grid.
 * Bound:    the path is within 6.1 u B of its line. Rounding the origin adds u B + u A, the step 2 u B over
 *           the whole box, the middle time 2 u B, the half length u B, the radius u B, and the centre u A:
 *           less than 16 u A in all. The pass's slack is that, plus the grid's error, plus the least normal
 *           number for underflows. */
ZS_INLINE SV(segment) SV(next_segment)(const SV(ray) * ray) {
    const SV(real) to = SV(segment_end)(ray), middle = (ray->at + to) / 2, half = (to - ray->at) / 2;
    SV(segment) segment;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        segment.centre[k] = SV(fma)(middle, ray->step[k], ray->origin[k]);
        segment.radius[k] = half * ray->step[k];
    }
    return segment;
}

/* A root window: the interval of times at which f may be zero. */
typedef struct SV(window) {
    SV(real) from, to;
    SV(real) zero;   /* the zero of the affine form's line; valid if `crossed` */
    int crossed;     /* f changes sign within the window, so the window holds a hit */
    unsigned before; /* the side of the solid before the window; 0 if nothing was cut off there */
} SV(window);

/* Given:    f is within error of centre + slope e, where e runs from -1 to 1 between the two times.
 * Bound:    a zero has e within w = error / |slope| of q = -centre / slope.
 * Rounding: q, w and their sum are off by less than 4 u (|q| + w) together. Turning e into a time rounds
 *           three times by u of a length of at most 2 in e, and once by u of the time. The margins are more
 *           than these.
 * If anything is not finite, both comparisons fail and the window is the whole segment. `crossed` only ends
 * a search sooner; no proof depends on it. */
ZS_INLINE SV(window) SV(root_window)(const zs_pass *pass, SV(real) from, SV(real) to, SV(real) centre,
                                     SV(real) slope, SV(real) error, unsigned facts) {
    const SV(real) u = SV(unit)(), half = (to - from) / 2;
    const SV(real) q = SV(is_finite)(slope) ? -centre / slope : SV(nan)(), w = error / SV(abs)(slope);
    const SV(real) spread = SV(fma)(8 * u, SV(abs)(q) + w + 1, w), first = q - spread, last = q + spread;
    /* The edge of f's domain also bounds a solid, and may lie anywhere in the segment. */
    const int applies = pass->sees == ZS_SEES_ZEROS || facts & ZS_DEFINED;
    const int cut_before = applies && first > -1, cut_after = applies && last < 1;
    SV(window) window = {from, to, from, 0, 0};
    if (cut_before) window.before = slope > 0 ? ZS_RAY_INSIDE : ZS_RAY_OUTSIDE;
    if (cut_before) window.from = SV(max)(SV(fma)(SV(min)(first, 2) + 1, half, from) * (1 - 4 * u), from);
    if (cut_after) window.to = SV(min)(SV(fma)(SV(max)(last, -2) + 1, half, from) * (1 + 4 * u), to);
    window.crossed = cut_before && cut_after && (zs_is_unbroken(facts) || pass->sees != ZS_SEES_ZEROS);
    if (window.crossed) window.zero = SV(fma)(q + 1, half, from);
    return window;
}

/* Whether the window decides the ray with no more evaluations. A shadow needs a zero but not its position. */
ZS_INLINE int SV(is_decisive)(const SV(window) * window, const zs_pass *pass) {
    return window->crossed && (pass->shadows || window->to - window->from <= 1);
}

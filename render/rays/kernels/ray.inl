/* A ray within a box, and what a reading says of a stretch of it. A body over svna's scalar primitives, after
 * engine/kernels/reading.inl.
 *
 * In the frame's N cells a side, a ray is at g + s v after s tolerances. It crosses the plane k at the
 * computed time T(k) = (k - g) (1 / v), which grows with k and is off by three roundings. What is traced is
 * the path that crosses every plane at exactly that time, and is straight in between. It has no gaps, it is
 * in just the cells that the times say, and it stays within 3.01 u N of the line. */

#ifndef ZS_RAY_NOTES
#define ZS_RAY_NOTES
enum {
    /* The side of the solid that a ray was last proven to be on. With neither, it has only just started. */
    ZS_RAY_OUTSIDE = 1,
    ZS_RAY_INSIDE = 2,
    ZS_RAY_STRADDLES =
        4, /* it has moved over a stretch whose side no reading tells, and has yet to see the far side */
    ZS_RAY_AT_BREAK = 8, /* f may be broken on that stretch, or at the hit */
    ZS_RAY_SUSPECT = 16, /* the hit may be only a pole, a jump or a 0 / 0 */
    ZS_RAY_TOUCHED = 32  /* see zs_ray_counts */
};
#endif

/* The part that only a walk through a tree needs. */
typedef struct SV(walk) {
    SV(real) start[3], speed[3], pace[3]; /* g, v and 1 / v */
    SV(real) resume, end;                 /* the times at which it leaves the present leaf, and the box */
    uint32_t mirrored, parent;
} SV(walk);

typedef struct SV(ray) {
    SV(real) origin[3], step[3]; /* in the model's coordinates */
    SV(real) at;                 /* there is no zero before this time */
    SV(real) stop;               /* of the stretch that is being searched */
    SV(real) length;             /* of the next segment */
    uint32_t steps;
    uint32_t suspicious; /* the last segment was not proven free */
    uint32_t pixel;      /* its place among those of the pass */
    uint32_t fine_steps; /* see zs_pass */
    uint32_t notes;
    SV(real) since; /* the start of the stretch that it straddles */
    SV(walk) walk;
} SV(ray);

ZS_INLINE SV(real) SV(crossing_time)(const SV(walk) * walk, int axis, uint32_t plane) {
    return ((SV(real))plane - walk->start[axis]) * walk->pace[axis];
}

ZS_INLINE void SV(ray_start)(SV(ray) * ray, const zs_pass *pass, const zs_entry *entry, int has_tree) {
    const uint32_t side = (uint32_t)pass->context.frame.side;
    SV(walk) *walk = &ray->walk;
    walk->end = (SV(real))entry->length;
    walk->resume = 0;
    walk->mirrored = entry->mirrored;
    walk->parent = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const SV(axis) *axis = SV(frame_axis)(&pass->context.frame, k);
        const SV(real) half = entry->mirrored >> k & 1 ? -axis->half : axis->half;
        walk->start[k] = (SV(real))entry->start[k];
        walk->speed[k] = (SV(real))entry->speed[k];
        walk->pace[k] = 1 / walk->speed[k];
        walk->end = SV(min)(SV(crossing_time)(walk, k, side), walk->end);
        ray->origin[k] = SV(fma)(2 * walk->start[k] - (SV(real))side, half, axis->mid);
        ray->step[k] = 2 * walk->speed[k] * half;
    }
    ray->at = 0;
    ray->stop = has_tree ? 0 : walk->end;
    ray->length = SV(max)(walk->end / 4, 1);
    ray->steps = ray->suspicious = ray->fine_steps = ray->notes = 0;
    ray->since = 0;
}

/* The side on which those facts put a set, or 0 if a ray cannot pass over it. To a ray that sees only zeros,
 * all that is free of them is outside. */
ZS_INLINE unsigned SV(side_of)(const zs_pass *pass, unsigned facts) {
    if (pass->sees == ZS_SEES_ZEROS) return facts & ZS_NO_ZERO ? ZS_RAY_OUTSIDE : 0;
    if (facts & ZS_NEVER_NEGATIVE)
        return facts & ZS_NO_ZERO || pass->sees == ZS_SEES_BOUNDARY ? ZS_RAY_OUTSIDE : 0;
    return facts & ZS_NEGATIVE && facts & ZS_DEFINED ? ZS_RAY_INSIDE : 0;
}

/* Tells a ray on which side the stretch just ahead is, unless that is 0. Returns whether it has thereby
 * crossed the solid's boundary, and then leaves it there. */
ZS_INLINE int SV(ray_arrives)(SV(ray) * ray, const zs_pass *pass, unsigned side) {
    if (!side || pass->sees == ZS_SEES_ZEROS) return 0;
    const unsigned straddles = ray->notes & ZS_RAY_STRADDLES;
    if (straddles && (ray->notes & ZS_RAY_INSIDE) != (side & ZS_RAY_INSIDE)) {
        ray->at = ray->since;
        return 1;
    }
    ray->notes = side | (straddles ? ZS_RAY_TOUCHED : ray->notes & ZS_RAY_TOUCHED);
    return 0;
}

ZS_INLINE SV(real) SV(segment_end)(const SV(ray) * ray) {
    return SV(min)(ray->at + ray->length, ray->stop);
}

/* The next segment. Its e runs from -1 to 1 exactly as the time runs from `at` to its end.
 * Given:    B = N half and A = |mid| + B. The frame is within err + N err_slope of the true grid.
 * Bound:    the path is within 6.1 u B of its line. The origin adds u B + u A, the step 2 u B over the
 *           whole box, the middle time 2 u B, the half length u B, the radius u B, and the centre u A: less
 *           than 16 u A in all. With the frame's error, and the least normal number for underflows, that is
 *           the pass's slack. */
ZS_INLINE SV(segment) SV(next_segment)(const SV(ray) * ray) {
    const SV(real) to = SV(segment_end)(ray), middle = (ray->at + to) / 2, half = (to - ray->at) / 2;
    SV(segment) segment;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        segment.centre[k] = SV(fma)(middle, ray->step[k], ray->origin[k]);
        segment.radius[k] = half * ray->step[k];
    }
    return segment;
}

/* The times at which f may be zero. */
typedef struct SV(window) {
    SV(real) from, to;
    SV(real) zero;   /* where the form's line has its own, if `crossed` */
    int crossed;     /* f changes sign within the window, so it does hold what the ray sees */
    unsigned before; /* the side of the solid that the times before it are on; 0 if there are none */
} SV(window);

/* Given:    f is within doubt of centre + slope e, where e runs from -1 to 1 between the two times.
 * Bound:    a zero has e within w = doubt / |slope| of q = -centre / slope.
 * Rounding: q, w and their sum are off by less than 4 u (|q| + w) together. Turning e into a time rounds
 *           three times by u of a length of at most 2 in e, and once by u of the time. The margins are more
 *           than these.
 * If anything is not finite, both comparisons fail and the window is the whole. Nothing else rests on
 * `crossed` than that a search ends sooner. */
ZS_INLINE SV(window) SV(root_window)(const zs_pass *pass, SV(real) from, SV(real) to, SV(real) centre,
                                     SV(real) slope, SV(real) doubt, unsigned facts) {
    const SV(real) u = SV(unit)(), half = (to - from) / 2;
    const SV(real) q = SV(is_finite)(slope) ? -centre / slope : SV(nan)(), w = doubt / SV(abs)(slope);
    const SV(real) reach = SV(fma)(8 * u, SV(abs)(q) + w + 1, w), first = q - reach, last = q + reach;
    /* The edge of f's domain bounds a solid too, and may be anywhere. */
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

/* Whether a window settles a ray without another look at f. A shadow needs a zero and not its place. */
ZS_INLINE int SV(is_decisive)(const SV(window) * window, const zs_pass *pass) {
    return window->crossed && (pass->spots || window->to - window->from <= 1);
}

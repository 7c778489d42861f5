/* Finds where a vertex lies on its edge, and its normal. Both back ends include this for each precision. */
#include "engine/kernels/bracket.inl"

/* The point at the fraction t of the way, but at least the fraction `margin` from either end. */
ZS_INLINE SV(real) SV(point_between)(SV(real) from, SV(real) to, SV(real) t, SV(real) margin) {
    t = SV(min)(SV(max)(t, margin), SV(sub)(SVNA_K(1), margin));
    return SV(add)(from, SV(mul)(t, SV(sub)(to, from)));
}

/* A root search for where an edge leaves the solid. Positions are fractions of the edge. */
typedef struct SV(search) {
    SV(bracket) bracket;
    int aside;        /* The search runs beside the edge: see search_offset. */
    int constant_end; /* It is -1 or 1 once f has been seen to be constant next to the low or the high end. */
} SV(search);

#undef ZS_BRACKET
#define ZS_BRACKET SVNA_K(0x1p-11)

ZS_INLINE SV(search) SV(search_start)(zs_site site, SV(real) f_from, SV(real) f_to) {
    const int aside = f_from == f_to;
    const SV(search) search = {
        {0, SVNA_K(site.along != ZS_ON_CORNER), aside ? SV(nan)() : f_from, aside ? SV(nan)() : f_to, 0},
        aside,
        0};
    return search;
}

ZS_INLINE int SV(search_is_done)(const SV(search) * s) {
    return SV(bracket_is_closed)(&s->bracket, ZS_BRACKET);
}

/* Where f is equal at both ends, the edge may lie in the surface. The search then runs beside the edge, on
 * the side that gave those corners their signs. This returns its offset along an axis. */
ZS_INLINE SV(real) SV(search_offset)(const zs_frame *frame, zs_site site, int axis) {
    if ((uint32_t)axis == site.along) return 0;
    return SV(mul)(zs_nudge_within((uint32_t)frame->last[axis], axis, site.corner[axis], 1),
                   SV(frame_axis)(frame, axis)->half);
}

/* A smooth f needs two or three evaluations, and 25 are enough for any f. */
ZS_INLINE SV(real) SV(search_next)(const SV(search) * s) {
    return SV(bracket_next)(&s->bracket, ZS_BRACKET, 2);
}

/* Narrows the bracket. Where f keeps an end's value, a stretch of the edge may lie in a face of the solid,
 * with f near 0. All of it then counts as on that end's side, so the vertex goes just past it, on the face
 * that the edge crosses. */
ZS_INLINE void SV(search_learn)(SV(search) * s, zs_site site, SV(real) t, SV(real) f) {
    const int constant_end = (f == s->bracket.f_hi) - (f == s->bracket.f_lo);
    const int low = (constant_end < 0) | (!constant_end & ((f < 0) == (site.negative != 0)));
    s->constant_end = constant_end ? constant_end : s->constant_end;
    SV(bracket_move)(&s->bracket, low, t, f);
}

ZS_INLINE SV(real) SV(search_result)(const SV(search) * s, zs_site *site) {
    const SV(bracket) *b = &s->bracket;
    site->undefined =
        !s->aside && !SV(is_number)(site->negative ? b->f_hi : b->f_lo) && site->along != ZS_ON_CORNER;
    if (s->constant_end) return s->constant_end < 0 ? b->hi : b->lo;
    return SV(add)(b->lo, SV(mul)(SV(crossing)(b->f_lo, b->f_hi), SV(sub)(b->hi, b->lo)));
}

/* Divides by the largest component first, so that no square overflows. Returns 0 if v has no direction. */
ZS_INLINE int SV(normalise)(SV(real) v[3]) {
    const SV(real) largest = SV(max)(SV(max)(SV(abs)(v[0]), SV(abs)(v[1])), SV(abs)(v[2]));
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) v[axis] = SV(div)(v[axis], largest);
    const SV(real) length =
        SV(sqrt)(SV(add)(SV(add)(SV(mul)(v[0], v[0]), SV(mul)(v[1], v[1])), SV(mul)(v[2], v[2])));
    const SV(real) scale = SV(div)(SVNA_K(1), length);
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) v[axis] = SV(mul)(v[axis], scale);
    return SV(is_number)(length);
}

/* Turns f's normalised gradient at a vertex into its normal; `directed` is what normalise returned. A cap's
 * corner takes the box's normal. The edge's direction is used if the gradient has no direction, or does not
 * fit a surface that the edge crosses on its way out of the solid. */
ZS_INLINE void SV(normal_from)(const zs_frame *frame, zs_site site, int directed, SV(real) n[3]) {
    if (site.along == ZS_ON_CORNER) {
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) n[axis] =
            (SV(real))((site.corner[axis] > frame->last[axis]) - (site.corner[axis] == 0));
        SV(normalise)(n);
        return;
    }
    const SV(real) outward = site.negative ? SVNA_K(1) : SVNA_K(-1);
    const int usable = directed && !site.undefined;
    const SV(real) rise = SV(mul)(outward, site.along == 0 ? n[0] : site.along == 1 ? n[1] : n[2]);
    if (usable && rise != 0 && rise > SVNA_K(-0.5)) return;
    SVNA_UNROLL for (uint32_t axis = 0; axis < 3; axis++) n[axis] = axis == site.along ? outward : SVNA_K(0);
}

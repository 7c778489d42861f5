/* The search along a ray for its first hit. A body over svna's scalar primitives, run by both back ends.
 *
 * A back end repeats: ray_seek, and while that says ZS_MARCHING, a reading of next_segment for ray_take. The
 * lengths that a ray tries are guesses. One that sees zeros moves only over what a reading has proven free of
 * them. One that sees a solid's boundary also straddles what is too short for the precision to settle, and
 * hits there if it comes out on the other side. */
#include "render/rays/kernels/ray.inl"
#include "render/rays/kernels/tree.inl"

/* Whether a pass that resumes has a ray for that pixel. */
ZS_INLINE int SV(ray_is_resumed)(const zs_pass *pass, uint32_t pixel) {
    const uint32_t state = pass->suspects[pixel].state;
    if (state != ZS_CONFIRMED) return state == ZS_RESUMED;
    if (pass->spots) pass->spots[pixel].shadow = ZS_HIT;
    pass->suspects[pixel].state = ZS_CLEARED;
    return 0;
}

/* The ray of a pass's pixel, unless it misses the box. Its record is started either way. */
ZS_INLINE int SV(ray_cast)(SV(ray) * ray, const zs_pass *pass, int x, int y, int has_tree) {
    const uint32_t pixel = ray->pixel = (uint32_t)y * (uint32_t)zs_pass_width(pass) + (uint32_t)x;
    if (pass->resumes && !SV(ray_is_resumed)(pass, pixel)) return 0;
    if (pass->suspects && !pass->resumes) pass->suspects[pixel].state = ZS_CLEARED;
    zs_entry entry;
    const int enters = zs_pass_enter(pass, x, y, &entry);
    if (enters) SV(ray_start)(ray, pass, &entry, has_tree);
    if (enters && pass->resumes) ray->at = ray->walk.resume = (SV(real))pass->suspects[pixel].time;
    if (!pass->spots) {
        const zs_hit hit = {enters ? entry.depth : ZS_FAR,
                            pass->resumes ? pass->layer.hits[pixel].steps : 0,
                            ZS_MISSED,
                            0,
                            {0, 0, 0},
                            0};
        pass->layer.hits[pixel] = hit;
    }
    return enters;
}

ZS_INLINE unsigned SV(ray_seek)(SV(ray) * ray, const zs_pass *pass, int has_tree) {
    const unsigned outcome = ray->at < ray->stop ? ZS_MARCHING
                             : has_tree          ? SV(walk_on)(ray, pass)
                                                 : ZS_MISSED;
    /* A face of the solid may lie in the face of the box. */
    if (outcome == ZS_MISSED && SV(ray_arrives)(ray, pass, ZS_RAY_OUTSIDE)) return ZS_HIT;
    return outcome == ZS_MARCHING && ray->steps >= pass->most_steps ? ZS_EXHAUSTED : outcome;
}

/* Whether the reading of the next segment takes a ray over it, and tells it nothing new. */
ZS_INLINE int SV(ray_only_passes)(const SV(ray) * ray, const zs_pass *pass, const SV(reading) * f) {
    const unsigned side = SV(side_of)(pass, f->facts);
    return side && (pass->sees == ZS_SEES_ZEROS || (ray->notes & ~(unsigned)ZS_RAY_TOUCHED) == side);
}

/* Moves over the next segment. */
ZS_INLINE void SV(ray_pass)(SV(ray) * ray) {
    ray->at = SV(segment_end)(ray);
    ray->steps++;
}

/* How much longer than a free segment the next may be. The doubt grows as the square of the length, and is
 * let grow to a quarter of the value that f has reached. */
ZS_INLINE SV(real) SV(lengthening)(const SV(ray) * ray, const zs_pass *pass, const SV(reading) * f) {
    const SV(real) plain = ray->suspicious ? 1 : 2;
    const SV(real) room = SV(abs)(f->centre + f->slope[0]) / f->doubt;
    if (!pass->windows || !(room > 0)) return plain;
    return SV(min)(SV(max)(SV(sqrt)(room) / 2, (1 + plain) / 2), 4);
}

/* Ends a ray on a segment from `from` that cannot be settled or divided, or takes it over that. */
ZS_INLINE unsigned SV(ray_straddle)(SV(ray) * ray, const zs_pass *pass, SV(real) from, unsigned facts) {
    if (!(ray->notes & ZS_RAY_STRADDLES)) ray->since = from;
    ray->notes |= ZS_RAY_STRADDLES | (zs_is_unbroken(facts) ? 0 : ZS_RAY_AT_BREAK);
    const int may_be_zero =
        pass->sees == ZS_SEES_ZEROS || (pass->sees & ZS_SEES_ZEROS && !(ray->notes & ZS_RAY_AT_BREAK));
    if (may_be_zero || ray->fine_steps > pass->most_fine_steps) {
        ray->at = ray->since;
        return ZS_HIT;
    }
    ray->at = SV(segment_end)(ray);
    ray->length = (SV(real))pass->finest;
    return ZS_MARCHING;
}

/* Acts on the reading of the next segment. At a hit, the ray is left at the best guess of its place. */
ZS_INLINE unsigned SV(ray_take)(SV(ray) * ray, const zs_pass *pass, const SV(reading) * f) {
    const SV(real) to = SV(segment_end)(ray), length = SV(min)(to - ray->at, ray->length);
    const unsigned side = SV(side_of)(pass, f->facts);
    if (side) {
        const SV(real) grown = length * SV(lengthening)(ray, pass, f);
        SV(ray_pass)(ray);
        ray->length = SV(max)(grown, ray->length);
        ray->suspicious = 0;
        if (length > 1) ray->fine_steps = 0;
        return SV(ray_arrives)(ray, pass, side) ? ZS_HIT : ZS_MARCHING;
    }
    ray->steps++;
    ray->suspicious = 1;
    if (!pass->windows && length > 1) {
        ray->length = SV(max)(length / 2, 1);
        return ZS_MARCHING;
    }
    const SV(window) window = SV(root_window)(pass, ray->at, to, f->centre, f->slope[0], f->doubt, f->facts);
    if (SV(ray_arrives)(ray, pass, window.before)) return ZS_HIT;
    const SV(real) from = SV(min)(window.from, to), left = window.to - from;
    ray->fine_steps += length <= 1;
    const SV(real) shortest = ray->fine_steps > pass->most_fine_steps ? 1 : (SV(real))pass->finest;
    const int is_shortest = length <= shortest;
    /* Where the window is much of the segment, the gradient turns within it, as it does near a multiple zero.
     */
    if (window.crossed &&
        (is_shortest || (SV(is_decisive)(&window, pass) && (pass->spots || 4 * left <= length)))) {
        ray->at = window.zero;
        ray->notes &= ~(unsigned)ZS_RAY_AT_BREAK;
        return ZS_HIT;
    }
    if (is_shortest) {
        /* A leap that is no more than f's change over a small part of a tolerance leaves nothing to see. */
        const int is_tall = !(f->doubt < 16 * SV(abs)(f->slope[0]));
        const int may_leap =
            pass->is_indeterminate || !SV(is_finite)(f->doubt) || (is_tall && !(f->facts & ZS_CONTINUOUS));
        const unsigned outcome = SV(ray_straddle)(ray, pass, from, f->facts);
        if (outcome == ZS_HIT && may_leap) ray->notes |= ZS_RAY_SUSPECT;
        return outcome;
    }
    ray->at = from;
    ray->length = SV(max)(left <= length / 2 ? left : left / 2, length > 1 ? 1 : shortest);
    return ZS_MARCHING;
}

/* Records and counts how the ray ended. Several objects may shade one spot at once; any of their words will
 * do. */
ZS_INLINE void SV(ray_finish)(const SV(ray) * ray, const zs_pass *pass, unsigned outcome,
                              zs_ray_counts *tally) {
    const int is_suspect = pass->suspects && ray->notes & ZS_RAY_SUSPECT;
    if (pass->suspects) {
        pass->suspects[ray->pixel].time = (double)ray->at;
        pass->suspects[ray->pixel].state = is_suspect ? ZS_SUSPECTED : ZS_CLEARED;
    }
    tally->steps += ray->steps;
    tally->exhausted += outcome == ZS_EXHAUSTED;
    if (is_suspect) zs_store_shared_byte(&pass->suspect_rows[ray->pixel / (uint32_t)zs_pass_width(pass)], 1);
    tally->suspects += (unsigned)is_suspect;
    tally->touches += (ray->notes & ZS_RAY_TOUCHED) != 0;
    if (pass->spots) {
        if (outcome != ZS_MISSED && !is_suspect) pass->spots[ray->pixel].shadow = ZS_HIT;
        return;
    }
    zs_hit *hit = &pass->layer.hits[ray->pixel];
    hit->depth =
        outcome == ZS_MISSED
            ? ZS_FAR
            : hit->depth +
                  (double)(outcome == ZS_EXHAUSTED && ray->notes & ZS_RAY_STRADDLES ? ray->since : ray->at) *
                      pass->tolerance;
    hit->steps += ray->steps;
    hit->outcome = (uint16_t)outcome;
    hit->gradient = ray->notes & ZS_RAY_AT_BREAK ? ZS_GRADIENT_AT_BREAK
                    : ray->fine_steps > 1        ? ZS_GRADIENT_TURNING
                                                 : ZS_GRADIENT_STEADY;
    hit->parent = ray->walk.parent;
    tally->hits += outcome == ZS_HIT && !is_suspect;
}

/* The search along a ray for its first hit. This template is included once per precision on both back ends.
 *
 * A back end calls ray_seek. While that returns ZS_MARCHING, it bounds f on next_segment and passes the bound
 * to ray_step. Segment lengths are only guesses. A ray that looks for zeros moves only over segments proven
 * free of them. A ray that looks for a solid's boundary also straddles segments that are too short for the
 * precision to decide, and hits there if it comes out on the other side of the boundary. */
#include "render/rays/kernels/ray.inl"
#include "render/rays/kernels/tree.inl"

/* Applies the host's check of a pixel's hit. Returns whether the ray must be traced further. */
ZS_INLINE int SV(ray_is_resumed)(const zs_pass *pass, uint32_t pixel) {
    const uint32_t state = pass->checks[pixel].state;
    if (state != ZS_CHECK_CONFIRMED) return state == ZS_CHECK_RESUME;
    if (pass->shadows) pass->shadows[pixel].outcome = ZS_HIT;
    pass->checks[pixel].state = ZS_CHECK_NONE;
    return 0;
}

/* Starts the ray of a pixel, and returns 0 if it misses the box. The hit record is initialised either way. */
ZS_INLINE int SV(ray_cast)(SV(ray) * ray, const zs_pass *pass, int x, int y, int has_tree) {
    const uint32_t pixel = ray->pixel = (uint32_t)y * (uint32_t)zs_pass_width(pass) + (uint32_t)x;
    if (pass->resumes && !SV(ray_is_resumed)(pass, pixel)) return 0;
    if (pass->checks && !pass->resumes) pass->checks[pixel].state = ZS_CHECK_NONE;
    zs_clipped_ray clipped;
    const int enters = zs_clip_ray(pass, x, y, &clipped);
    if (enters) SV(ray_start)(ray, pass, &clipped, has_tree);
    if (enters && pass->resumes) ray->at = ray->walk.resume = (SV(real))pass->checks[pixel].time;
    if (!pass->shadows) {
        const zs_hit hit = {enters ? clipped.depth : ZS_FAR,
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
    if (outcome == ZS_MISSED && SV(ray_set_side)(ray, pass, ZS_RAY_OUTSIDE)) return ZS_HIT;
    return outcome == ZS_MARCHING && ray->steps >= pass->most_steps ? ZS_EXHAUSTED : outcome;
}

/* Whether this bound on the next segment only lets the ray skip it, and changes none of the ray's flags. */
ZS_INLINE int SV(ray_can_skip)(const SV(ray) * ray, const zs_pass *pass, const SV(affine_bound) * f) {
    const unsigned side = SV(side_of)(pass, f->facts);
    return side && (pass->sees == ZS_SEES_ZEROS || (ray->flags & ~(unsigned)ZS_RAY_TOUCHED) == side);
}

ZS_INLINE void SV(ray_skip)(SV(ray) * ray) {
    ray->at = SV(segment_end)(ray);
    ray->steps++;
}

/* The factor by which a segment may grow after a free one. The bound's error term grows as the square of the
 * length, and is allowed to reach a quarter of f's value at the end of the free segment. */
ZS_INLINE SV(real) SV(growth_factor)(const SV(ray) * ray, const zs_pass *pass, const SV(affine_bound) * f) {
    const SV(real) usual = ray->undecided ? 1 : 2;
    const SV(real) ratio = SV(abs)(f->centre + f->slope[0]) / f->doubt;
    if (!pass->uses_window || !(ratio > 0)) return usual;
    return SV(min)(SV(max)(SV(sqrt)(ratio) / 2, (1 + usual) / 2), 4);
}

/* Handles an undecided segment at `from` that is too short to divide: the ray hits there or steps over it. */
ZS_INLINE unsigned SV(ray_straddle)(SV(ray) * ray, const zs_pass *pass, SV(real) from, unsigned facts) {
    if (!(ray->flags & ZS_RAY_STRADDLES)) ray->straddled = from;
    ray->flags |= ZS_RAY_STRADDLES | (zs_is_unbroken(facts) ? 0 : ZS_RAY_AT_BREAK);
    const int may_be_zero =
        pass->sees == ZS_SEES_ZEROS || (pass->sees & ZS_SEES_ZEROS && !(ray->flags & ZS_RAY_AT_BREAK));
    if (may_be_zero || ray->fine_steps > pass->most_fine_steps) {
        ray->at = ray->straddled;
        return ZS_HIT;
    }
    ray->at = SV(segment_end)(ray);
    ray->length = (SV(real))pass->finest;
    return ZS_MARCHING;
}

/* Advances the ray, given the bound of f on its next segment. After a hit, ray->at is the best estimate. */
ZS_INLINE unsigned SV(ray_step)(SV(ray) * ray, const zs_pass *pass, const SV(affine_bound) * f) {
    const SV(real) to = SV(segment_end)(ray), length = SV(min)(to - ray->at, ray->length);
    const unsigned side = SV(side_of)(pass, f->facts);
    if (side) {
        const SV(real) grown = length * SV(growth_factor)(ray, pass, f);
        SV(ray_skip)(ray);
        ray->length = SV(max)(grown, ray->length);
        ray->undecided = 0;
        if (length > 1) ray->fine_steps = 0;
        return SV(ray_set_side)(ray, pass, side) ? ZS_HIT : ZS_MARCHING;
    }
    ray->steps++;
    ray->undecided = 1;
    if (!pass->uses_window && length > 1) {
        ray->length = SV(max)(length / 2, 1);
        return ZS_MARCHING;
    }
    const SV(window) window = SV(root_window)(pass, ray->at, to, f->centre, f->slope[0], f->doubt, f->facts);
    if (SV(ray_set_side)(ray, pass, window.before)) return ZS_HIT;
    const SV(real) from = SV(min)(window.from, to), left = window.to - from;
    ray->fine_steps += length <= 1;
    const SV(real) shortest = ray->fine_steps > pass->most_fine_steps ? 1 : (SV(real))pass->finest;
    const int is_shortest = length <= shortest;
    /* A window that fills much of the segment means that the gradient turns, as near a multiple zero. */
    if (window.crossed &&
        (is_shortest || (SV(is_decisive)(&window, pass) && (pass->shadows || 4 * left <= length)))) {
        ray->at = window.zero;
        ray->flags &= ~(unsigned)ZS_RAY_AT_BREAK;
        return ZS_HIT;
    }
    if (is_shortest) {
        /* A jump is invisible if it is no larger than f's change over a small fraction of a tolerance. */
        const int is_tall = !(f->doubt < 16 * SV(abs)(f->slope[0]));
        const int may_jump =
            pass->is_indeterminate || !SV(is_finite)(f->doubt) || (is_tall && !(f->facts & ZS_CONTINUOUS));
        const unsigned outcome = SV(ray_straddle)(ray, pass, from, f->facts);
        if (outcome == ZS_HIT && may_jump) ray->flags |= ZS_RAY_UNPROVEN;
        return outcome;
    }
    ray->at = from;
    ray->length = SV(max)(left <= length / 2 ? left : left / 2, length > 1 ? 1 : shortest);
    return ZS_MARCHING;
}

/* Records and counts the ray's outcome. Objects may shadow one pixel concurrently, and all write ZS_HIT. */
ZS_INLINE void SV(ray_finish)(const SV(ray) * ray, const zs_pass *pass, unsigned outcome,
                              zs_ray_counts *counts) {
    const int is_unproven = pass->checks && ray->flags & ZS_RAY_UNPROVEN;
    if (pass->checks) {
        pass->checks[ray->pixel].time = (double)ray->at;
        pass->checks[ray->pixel].state = is_unproven ? ZS_CHECK_PENDING : ZS_CHECK_NONE;
    }
    counts->steps += ray->steps;
    counts->exhausted += outcome == ZS_EXHAUSTED;
    if (is_unproven) zs_store_shared_byte(&pass->check_rows[ray->pixel / (uint32_t)zs_pass_width(pass)], 1);
    counts->checks += (unsigned)is_unproven;
    counts->touches += (ray->flags & ZS_RAY_TOUCHED) != 0;
    if (pass->shadows) {
        if (outcome != ZS_MISSED && !is_unproven) pass->shadows[ray->pixel].outcome = ZS_HIT;
        return;
    }
    zs_hit *hit = &pass->layer.hits[ray->pixel];
    hit->depth =
        outcome == ZS_MISSED
            ? ZS_FAR
            : hit->depth + (double)(outcome == ZS_EXHAUSTED && ray->flags & ZS_RAY_STRADDLES ? ray->straddled
                                                                                             : ray->at) *
                               pass->tolerance;
    hit->steps += ray->steps;
    hit->outcome = (uint16_t)outcome;
    hit->gradient = ray->flags & ZS_RAY_AT_BREAK ? ZS_GRADIENT_AT_BREAK
                    : ray->fine_steps > 1        ? ZS_GRADIENT_TURNING
                                                 : ZS_GRADIENT_STEADY;
    hit->parent = ray->walk.parent;
    counts->hits += outcome == ZS_HIT && !is_unproven;
}

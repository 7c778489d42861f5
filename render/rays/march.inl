/* The search along a ray for its first zero. A body over svna's scalar primitives, run by both back ends.
 *
 * A back end repeats: ray_seek, and while that says ZS_MARCHING, a reading of next_segment for ray_take. The
 * ray moves only over what a reading has proven free of zeros; the lengths that it tries are guesses. */
#include "engine/reading.inl"
#include "render/rays/ray.inl"
#include "render/rays/tree.inl"

/* The ray of a pass's pixel, unless it misses the box. Its record is started either way. */
ZS_INLINE int SV(ray_cast)(SV(ray) * ray, const zs_pass *pass, int x, int y, int has_tree) {
    zs_entry entry;
    const int enters = zs_pass_enter(pass, x, y, &entry);
    ray->pixel = (uint32_t)y * (uint32_t)zs_pass_width(pass) + (uint32_t)x;
    if (enters) SV(ray_start)(ray, pass, &entry, has_tree);
    if (!pass->spots) {
        const zs_hit hit = {enters ? entry.depth : ZS_FAR, 0, ZS_MISSED, {0, 0, 0}, 0};
        pass->layer.hits[ray->pixel] = hit;
    }
    return enters;
}

ZS_INLINE unsigned SV(ray_seek)(SV(ray) * ray, const zs_pass *pass, int has_tree) {
    const unsigned outcome = ray->at < ray->stop ? ZS_MARCHING
                             : has_tree          ? SV(walk_on)(ray, pass)
                                                 : ZS_MISSED;
    return outcome == ZS_MARCHING && ray->steps >= pass->most_steps ? ZS_EXHAUSTED : outcome;
}

/* Moves over the next segment. */
ZS_INLINE void SV(ray_pass)(SV(ray) * ray) {
    ray->at = SV(segment_end)(ray), ray->steps++;
}

/* How much longer than a free segment the next may be. The doubt grows as the square of the length, and is
 * let grow to a quarter of the value that f has reached. */
ZS_INLINE SV(real) SV(lengthening)(const SV(ray) * ray, const zs_pass *pass, const SV(reading) * f) {
    const SV(real) plain = ray->suspicious ? 1 : 2;
    const SV(real) room = SV(abs)(f->centre + f->slope[0]) / f->doubt;
    if (!pass->windows || !(room > 0)) return plain;
    return SV(min)(SV(max)(SV(sqrt)(room) / 2, (1 + plain) / 2), 4);
}

/* Acts on the reading of the next segment. At a hit, the ray is left at the best guess of the zero. */
ZS_INLINE unsigned SV(ray_take)(SV(ray) * ray, const zs_pass *pass, const SV(reading) * f) {
    const SV(real) to = SV(segment_end)(ray), length = SV(min)(to - ray->at, ray->length);
    if (f->facts & ZS_NO_ZERO) {
        const SV(real) grown = length * SV(lengthening)(ray, pass, f);
        SV(ray_pass)(ray);
        ray->length = SV(max)(grown, ray->length), ray->suspicious = 0;
        return ZS_MARCHING;
    }
    ray->steps++, ray->suspicious = 1;
    if (!pass->windows && length > 1) return ray->length = SV(max)(length / 2, 1), ZS_MARCHING;
    const SV(window) window = SV(root_window)(ray->at, to, f->centre, f->slope[0], f->doubt, f->facts);
    const SV(real) from = SV(min)(window.from, to), left = window.to - from;
    if (length <= 1 || SV(is_decisive)(&window, pass))
        return ray->at = window.crossed ? window.zero : from, ZS_HIT;
    ray->at = from;
    ray->length = SV(max)(left <= length / 2 ? left : left / 2, 1);
    return ZS_MARCHING;
}

/* Records and counts how the ray ended. Several objects may shade one spot at once; any of their words will
 * do. */
ZS_INLINE void SV(ray_finish)(const SV(ray) * ray, const zs_pass *pass, unsigned outcome,
                              zs_ray_tally *tally) {
    tally->steps += ray->steps, tally->exhausted += outcome == ZS_EXHAUSTED;
    if (pass->spots) {
        if (outcome != ZS_MISSED) pass->spots[ray->pixel].shadow = ZS_HIT;
        return;
    }
    zs_hit *hit = &pass->layer.hits[ray->pixel];
    hit->depth = outcome == ZS_MISSED ? ZS_FAR : hit->depth + (double)ray->at * pass->tolerance;
    hit->steps = ray->steps, hit->outcome = outcome;
    hit->parent = ray->walk.parent, tally->hits += outcome == ZS_HIT;
}
